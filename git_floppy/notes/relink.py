"""Making links follow notes that move. Paths are typed, since a link may cross from scope to scope."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from git_floppy.base.paths import below
from git_floppy.formats import kinds, markdown
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON_SHARED, PROJECT, Scope
from git_floppy.memory.corpus import Corpus

# A code span matches too, with no group, so that what it holds is passed over.
_LINK = re.compile(
    f"{markdown.CODE_SPAN.pattern}|"
    r"\[\[(?P<name>[^\[\]\n|#]++)(?P<rest>[^\[\]\n]*+)\]\]"
    r"|\[(?P<label>(?:[^\[\]\\\n]|\\.)*+)\]\((?P<target>(?:[^()\n]|\([^()\n]*+\))*+)\)"
    r"|^ {0,3}\[(?P<reference>[^\[\]\n]++)\]: *+(?P<definition>\S++).*+$",
    re.MULTILINE,
)


class Move(NamedTuple):
    old: str
    new: str


def may_name(source: Scope, target: Scope) -> bool:
    """Whether every reader of `source` has `target` too."""
    return (
        source.is_private
        or source.name == target.name
        or (source.name, target.name) == (COMMON_SHARED, PROJECT)
    )


class Relinker:
    """`corpora` are the scopes, by name, as they are before the moves, which map old paths to new.

    Notes may also come from outside the memory. Their corpus then stands in the project's place.
    """

    def __init__(self, layout: Layout, corpora: Mapping[str, Corpus], moves: Mapping[str, str]) -> None:
        self._layout = layout
        self._corpora = corpora
        self._moves = moves
        # The files in which a link became plain text, because their readers could not follow it.
        self.unlinked: set[str] = set()

    def rewritten(self, typed: str, text: str, moved_to: str | None = None) -> str:
        """Text from the file `typed`. `moved_to` is for a part of it that goes to another file."""
        file = Move(typed, moved_to or self._moves.get(typed, typed))
        return _in_prose(text, lambda match: self._replace(match, file))

    def _replace(self, match: re.Match[str], file: Move) -> str:
        old = self._note_named(match["name"], file.old) if match["name"] else _file_target(match, file.old)
        is_foreign_path = not match["name"] and not self._layout.scope_of(file.old)
        if old is None or (old not in self._moves and (file.old == file.new or is_foreign_path)):
            return match[0]
        target = Move(old, self._moves.get(old, old))
        if not may_name(self._scope(file.new), self._scope(target.new)):
            self.unlinked.add(file.new)
            alias = match["name"] and (match["rest"].partition("|")[2] or match["name"])
            return alias or match["label"] or ""
        if not match["name"]:
            return _respelled(match, file.new, target.new)
        name = self._wiki_name(match["name"], file.new, target)
        return f"[[{name}{match['rest']}]]"

    def _wiki_name(self, spelled: str, file: str, target: Move) -> str:
        """As it was where that still works; else the stem where that can mean nothing else; else the id."""
        stem, scope = kinds.stem(target.new), self._scope(target.new)
        if "/" in spelled:
            still_fits = scope.typed_path(f"{spelled}.md") == target.new
        else:
            still_fits = kinds.stem(target.old) == stem
        if (still_fits or target.old == target.new) and self._note_named(spelled, file) == target.old:
            return spelled
        if self._note_named(stem, file) in (None, target.old):
            return stem
        folder = scope.typed if scope is self._scope(file) else self._layout.config.memory_dir
        return target.new[len(folder) + 1 : -3]

    def _note_named(self, name: str, file: str) -> str | None:
        own = self._corpora[self._scope(file).name]
        whole = f"{self._layout.config.memory_dir}/{name.strip()}"
        for corpus in (own, *self._corpora.values()):
            if path := corpus.resolve_wiki_link(below(whole, corpus.typed) or name):
                return corpus.typed_path(path)
        return None

    def _scope(self, typed: str) -> Scope:
        found = self._layout.scope_of(typed)
        return found[0] if found else self._layout.project


def _in_prose(text: str, replace: Callable[[re.Match[str]], str]) -> str:
    """Replace each link that is not in code or in a comment."""
    if "]" not in text or not _LINK.search(text):
        return text
    lines = text.split("\n")
    for number, prose in enumerate(markdown.prose(text).split("\n")):
        if "]" in prose:
            lines[number] = _in_line(lines[number], prose, replace)
    return "\n".join(lines)


def _in_line(line: str, prose: str, replace: Callable[[re.Match[str]], str]) -> str:
    shown = {_destination(match) for match in _LINK.finditer(prose)} - {None}
    return _LINK.sub(lambda match: replace(match) if _destination(match) in shown else match[0], line)


def _destination(match: re.Match[str]) -> str | None:
    return match["name"] or match["target"] or match["definition"]


def _file_target(match: re.Match[str], file: str) -> str | None:
    link = None if match["name"] else next(markdown.links(match[0]), None)
    return markdown.resolve(file, link.target) if link and not link.target.startswith("/") else None


def _respelled(match: re.Match[str], file: str, target: str) -> str:
    """The link with another path. Its label, anchor and title stay."""
    if _file_target(match, file) == target:
        return match[0]
    group = "target" if match["definition"] is None else "definition"
    tail = re.search(r"""(#[^\s>]*+)?>?(\s++["'].*)?\s*+$""", match[group])
    assert tail
    path = markdown.link_target(posixpath.relpath(f"/{target}", f"/{posixpath.dirname(file)}"))
    start, stop = (position - match.start() for position in match.span(group))
    return f"{match[0][:start]}{path}{tail[1] or ''}{tail[2] or ''}{match[0][stop:]}"
