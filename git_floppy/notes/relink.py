"""Making links follow notes that move. Paths are typed, since a link may cross from scope to scope."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from git_floppy.base.paths import below, is_within, join
from git_floppy.base.text import spaced
from git_floppy.formats import kinds, markdown
from git_floppy.formats.note import Note
from git_floppy.layout.scope import PRIVATE
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.identity import text_lines
from git_floppy.memory.withdrawals import WITHHELD
from git_floppy.notes import labels
from git_floppy.privacy.audience import may_name

# A code span matches too, with no group, so that what it holds is passed over.
_LINK = re.compile(
    f"{markdown.CODE_SPAN.pattern}|"
    r"\[\[(?P<name>[^\[\]\n|#\\]++)(?P<rest>(?:[|#\\][^\[\]]*+)?)\]\]"
    r"|\[(?P<label>(?:[^\[\]\\]|\\.)*+)\]\((?P<target>(?:[^()\n]|\([^()\n]*+\))*+)\)"
    r"|^ {0,3}\[(?P<reference>(?!\^)[^\[\]\n]++)\]: *+(?P<definition>\S++)(?P<tail>.*+)$",
    re.MULTILINE,
)


class Move(NamedTuple):
    old: str
    new: str


class Relinker:
    """`corpora` are the scopes as they are before the moves, which map old paths to new.

    A file in none of them, such as a status file, counts as the first one's. `memory` is the folder that
    ids start from. Shared files lose their links to the notes that are `gone`, unless those have a move
    to a successor, and to `withdrawn` names. No label may tell of their `drafts`, and no link to a note
    that stays of its `unsaid` lines.
    """

    def __init__(
        self,
        corpora: Sequence[Corpus],
        moves: Mapping[str, str],
        memory: str,
        gone: Collection[str] = (),
        withdrawn: Callable[[str], bool] = lambda name: False,
        drafts: Mapping[str, Sequence[Note]] | None = None,
        unsaid: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        self._corpora = corpora
        self._moves = moves
        self._memory = memory
        self._gone = gone
        self._drafts = drafts or {}
        self._unsaid = unsaid or {}
        self._withdrawn = withdrawn
        # In the text at hand, the labels of the link definitions that were taken out, with their targets.
        self._undefined: dict[str, str] = {}
        # In the line at hand, the descriptions that may not follow its links.
        self._withheld: list[str] = []
        # And the notes that it linked to, of which the remote may lack a word.
        self._linked: set[str] = set()
        # In the text at hand, the words at such links that may tell of their notes. Nothing shows whether a
        # label quotes a draft that no commit had.
        self._telling: set[str] = set()
        # The same for each file.
        self.telling: dict[str, set[str]] = {}
        # The files in which a link became plain text, because their readers could not follow it.
        self.unlinked: set[str] = set()
        # Those in which a link may have lost words of a draft.
        self.reworded: set[str] = set()

    def rewritten(self, typed: str, text: str, moved_to: str | None = None) -> str:
        """Text from the file `typed`. `moved_to` is for text that goes to another file, or comes back."""
        file = Move(typed, moved_to or self._moves.get(typed, typed))
        is_arriving = moved_to is not None or typed in self._moves
        self._undefined.clear()
        self._telling.clear()
        text = _in_prose(text, lambda line, prose: self._line(line, prose, file, is_arriving))
        for reference, target in self._undefined.items():
            text = _without_uses(text, reference, partial(self._harmless_label, target=target))
        if self._telling:
            self.telling.setdefault(file.new, set()).update(self._telling)
        return text

    def _line(self, line: str, prose: str, file: Move, is_arriving: bool) -> str:
        self._withheld.clear()
        self._linked.clear()
        line = _in_line(line, prose, lambda match: self._replace(match, file, is_arriving))
        line = labels.without_hooks(line, self._withheld)
        for target in self._linked:
            # Two notes may well link to the same others.
            words = re.sub(r"\[\[[^\[\]|]*+|\]\([^()]*+\)", " ", line.replace(WITHHELD, " "))
            notes = self._versions(target) if self._is_unpublished(target) else []
            lines = {*self._unsaid.get(target, ()), *(each for note in notes for each in text_lines(note))}
            self._telling |= labels.quoted_phrases(words, lines, (note.summary for note in notes))
        return line

    def _replace(self, match: re.Match[str], file: Move, is_arriving: bool) -> str:
        old = self._note_named(match["name"], file.old) if match["name"] else _file_target(match, file.old)
        # People also write a path from the top of the repository.
        if (
            not match["name"]
            and (from_top := _file_target(match, ""))
            and (from_top in self._gone or from_top in self._moves)
        ):
            old = from_top
        if self._is_withdrawn(match["name"], old, file.new):
            # With no text to compare, nothing shows what a label tells. The guard refuses the link.
            is_known = is_arriving or any(note.text for note in self._versions(old or match["name"]))
            return (
                self._as_words(match, old or match["name"], file.new)
                if is_known or not _label(match)
                else match[0]
            )
        is_shared = not may_name(self._corpus(file.new).scope, PRIVATE)
        if old and old in self._unsaid and old not in self._moves and is_shared:
            return self._without_unsaid(match, file.new, old)
        is_foreign_path = not match["name"] and not is_within(file.old, self._memory)
        if old is None or (old not in self._moves and (is_foreign_path or not is_arriving)):
            return match[0]
        target = Move(old, self._moves.get(old, old))
        if not may_name(self._corpus(file.new).scope, self._corpus(target.new).scope):
            return self._as_words(match, old, file.new)
        if old in self._gone:
            return self._to_successor(match, file.new, target)
        # The old name does not outlast a rename as a label.
        is_telling = _label(match) == kinds.stem(old) != kinds.stem(target.new)
        if not match["name"]:
            link = _respelled(match, file.new, target.new)
            return (
                link.replace(f"[{match['label']}]", f"[{kinds.stem(target.new)}]", 1) if is_telling else link
            )
        name = self._wiki_name(match["name"], file.new, target)
        return f"[[{name}{'' if is_telling else match['rest']}]]"

    def _without_unsaid(self, match: re.Match[str], file: str, target: str) -> str:
        """Without the words of a draft in its label, anchor or title."""
        unsaid, label = self._unsaid[target], _label(match)
        self._withheld += unsaid
        self._linked.add(target)
        self.reworded.add(file)
        extras = re.split(
            r'[#"]', match["rest"].partition("|")[0] if match["name"] else match["target"] or ""
        )

        kept = labels.without_lines(label, unsaid)
        has_telling_extra = any(labels.is_quoted(spaced(x), unsaid, 2) for x in extras[1:] if x.strip())
        if match["reference"] or (kept == label and not has_telling_extra):
            return match[0]
        return _plain_link(match, match["name"], kept, file, target)

    def _to_successor(self, match: re.Match[str], file: str, target: Move) -> str:
        """With nothing of the withdrawn note: no anchor, title or reference, and only a harmless label."""
        if match["reference"]:
            return self._as_words(match, target.old, file)
        self._withhold(target.old)
        label = self._harmless_label(_label(match), target.old).replace(WITHHELD, "…")
        name = match["name"] and self._wiki_name(match["name"], file, target)
        link = _plain_link(match, name, label, file, target.new)
        return f"{link} ({title})" if (title := self._harmless_label(_title(match), target.old)) else link

    def _is_withdrawn(self, name: str | None, target: str | None, file: str) -> bool:
        reader = self._corpus(file).scope
        if may_name(reader, PRIVATE) or not (name or (target and is_within(target, self._memory))):
            return False
        if target in self._gone:
            return target not in self._moves
        if not self._withdrawn(name or target or ""):
            return False
        return not (target and self._text(target) and may_name(reader, self._corpus(target).scope))

    def _as_words(self, match: re.Match[str], target: str, file: str) -> str:
        self.unlinked.add(file)
        self._withhold(target)
        if match["reference"]:
            self._undefined[match["reference"]] = target
        title = self._harmless_label(_title(match), target)
        if match["definition"]:
            return title
        label = self._harmless_label(_label(match), target) or WITHHELD
        return f"{label} ({title})" if title else label

    def _harmless_label(self, label: str, target: str) -> str:
        kept = labels.without_note(label, self._versions(target), self._withdrawn)
        if self._is_unpublished(target):
            self._telling |= labels.telling_phrases(kept)
        elif WITHHELD in kept and not self._drafts.get(target):
            return label  # the remote has all of that note, so a gap in the sentence would hide nothing
        return kept

    def _withhold(self, target: str) -> None:
        self._withheld += (*(note.summary for note in self._versions(target)), *self._unsaid.get(target, ()))
        self._linked.add(target)

    def _is_unpublished(self, target: str) -> bool:
        is_private = may_name(self._corpus(target).scope, PRIVATE)
        return is_private or target in self._gone or self._withdrawn(target)

    def _versions(self, target: str) -> list[Note]:
        """`target` is a bare name where a link leads nowhere."""
        named = (
            typed for typed in self._drafts if markdown.name_linked(typed) == markdown.name_linked(target)
        )
        paths = [target] if is_within(target, self._memory) else named
        return [
            Note(target, self._text(target)),
            *(note for each in paths for note in self._drafts.get(each, ())),
        ]

    def _wiki_name(self, spelled: str, file: str, target: Move) -> str:
        """As it was where that still works; else the stem where that can mean nothing else; else the id."""
        stem, corpus = kinds.stem(target.new), self._corpus(target.new)
        if "/" in spelled:
            still_fits = corpus.typed_path(f"{spelled}.md") == target.new
        else:
            still_fits = kinds.stem(target.old) == stem
        if (still_fits or target.old == target.new) and self._note_named(spelled, file) == target.old:
            return spelled
        if self._note_named(stem, file) in (None, target.old):
            return stem
        folder = corpus.typed if corpus.scope == self._corpus(file).scope else self._memory
        return (below(target.new, folder) or "").removesuffix(".md")

    def _note_named(self, name: str, file: str) -> str | None:
        whole = join(self._memory, name.strip())
        for corpus in (self._corpus(file), *self._corpora):
            if path := corpus.resolve_wiki_link(below(whole, corpus.typed) or name):
                return corpus.typed_path(path)
        return None

    def _text(self, typed: str) -> str:
        corpus = self._corpus(typed)
        path = below(typed, corpus.typed)
        return (corpus.text(path) if path else None) or ""

    def _corpus(self, typed: str) -> Corpus:
        holders = (corpus for corpus in self._corpora if is_within(typed, corpus.typed))
        return max(holders, key=lambda corpus: len(corpus.typed), default=self._corpora[0])


def with_whole_ids(text: str, corpus: Corpus, paths: Collection[str]) -> str:
    """Each `[[name]]` that means one of these notes, spelled so that it can mean no other."""

    def respelled(match: re.Match[str]) -> str:
        path = match["name"] and "/" not in match["name"] and corpus.resolve_wiki_link(match["name"])
        return f"[[{path.removesuffix('.md')}{match['rest']}]]" if path and path in paths else match[0]

    return _in_prose(text, lambda line, prose: _in_line(line, prose, respelled))


def _in_prose(text: str, rewrite: Callable[[str, str], str]) -> str:
    """Rewrite each line that may have a link, given also as it is without code and comments."""
    if "]" not in text or not _LINK.search(text):
        return text
    lines: list[tuple[str, str]] = []
    for line, prose in zip(text.split("\n"), markdown.prose(text).split("\n"), strict=True):
        # A label may be wrapped.
        if lines and re.match(r"[^\[\]]*+\][(\]]", prose) and re.search(r"\[[^\[\]]*+\Z", lines[-1][1]):
            line, prose = (f"{above}\n{own}" for above, own in zip(lines.pop(), (line, prose), strict=True))
        lines.append((line, prose))
    return "\n".join(rewrite(line, prose) if "]" in prose else line for line, prose in lines)


def _without_uses(text: str, reference: str, harmless: Callable[[str], str]) -> str:
    """Each `[label][reference]` as its label. Code stays, and so does a subscript such as `argv[1]`."""
    use = rf"(?<![\w\])])(?P<use>(?:\[(?P<label>[^\[\]\n]++)\])?\[{re.escape(reference)}\](?:\[\])?)(?![(\[])"
    pattern = re.compile(f"{markdown.CODE_SPAN.pattern}|{use}", re.IGNORECASE)
    return "\n".join(
        pattern.sub(
            lambda match: (harmless(match["label"] or "") or WITHHELD) if match["use"] else match[0], line
        )
        if "]" in prose
        else line
        for line, prose in zip(text.split("\n"), markdown.prose(text).split("\n"), strict=True)
    )


def _in_line(line: str, prose: str, replace: Callable[[re.Match[str]], str]) -> str:
    shown = {_destination(match) for match in _LINK.finditer(prose)} - {None}
    return _LINK.sub(lambda match: replace(match) if _destination(match) in shown else match[0], line)


def _plain_link(match: re.Match[str], name: str | None, label: str, file: str, target: str) -> str:
    """In the style of another, with no anchor or title."""
    if not name:
        return f"[{label or kinds.stem(target)}]({_path_from(file, target)})"
    bar = "\\|" if "\\|" in match["rest"] else "|"
    return f"[[{name}{label and bar}{label}]]"


def _label(match: re.Match[str]) -> str:
    return match["rest"].partition("|")[2] if match["name"] else match["label"] or ""


def _title(match: re.Match[str]) -> str:
    """Or whatever else follows the target of a definition."""
    words = match["tail"] or "".join(re.findall(r"""\s["'].*""", match["target"] or ""))
    return words.strip(" \t\"'—–-")


def _destination(match: re.Match[str]) -> str | None:
    return match["name"] or match["target"] or match["definition"]


def _file_target(match: re.Match[str], file: str) -> str | None:
    link = None if match["name"] else next(markdown.links(match[0]), None)
    # A forge reads a leading slash as the top of the repository.
    return markdown.resolve(file, link.target).lstrip("/") if link else None


def _respelled(match: re.Match[str], file: str, target: str) -> str:
    """The link with another path. Its label, anchor and title stay."""
    if _file_target(match, file) == target:
        return match[0]
    group = "target" if match["definition"] is None else "definition"
    tail = re.search(rf"""((?:{markdown.PLACE_IN_FILE})?(?:#[^\s>]*+)?)>?(\s++["'].*)?\s*+$""", match[group])
    assert tail
    path = _path_from(file, target)
    start, stop = (position - match.start() for position in match.span(group))
    return f"{match[0][:start]}{path}{tail[1] or ''}{tail[2] or ''}{match[0][stop:]}"


def _path_from(file: str, target: str) -> str:
    return markdown.link_target(posixpath.relpath(f"/{target}", f"/{posixpath.dirname(file)}"))
