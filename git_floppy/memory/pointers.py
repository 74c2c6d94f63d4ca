"""Keeping a scope's indexes in step with its notes."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import ancestors
from git_floppy.base.text import shorten
from git_floppy.formats import kinds
from git_floppy.formats.index import LIFTED_HEADINGS, Index, pointer_line, quotes, split_pointer
from git_floppy.formats.markdown import name_pattern
from git_floppy.formats.note import Note
from git_floppy.formats.outline import headings, with_lines_under
from git_floppy.formats.phrases import words_in
from git_floppy.formats.quota import DEFAULT_POINTER_LINE, POINTER_LINE
from git_floppy.memory.corpus import Corpus
from git_floppy.privacy.secrets import find_secrets


class IndexEditor:
    """Collects changes to the indexes of a corpus. `changed` has the new texts."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.indexes = dict(corpus.indexes)
        # Lines in someone's own words that gave way.
        self.replaced: list[str] = []
        # Rules in someone's own words, about a note whose description has changed.
        self.kept_rules: list[str] = []
        # By target, the section of rules that a pointer is to be added to.
        self.sections: dict[str, str] = {}
        self.line_limit = corpus.quota.ceilings[POINTER_LINE] if corpus.quota else DEFAULT_POINTER_LINE

    @property
    def changed(self) -> dict[str, str]:
        before = self._corpus.indexes
        return {p: i.text for p, i in self.indexes.items() if p not in before or i.text != before[p].text}

    def index_for(self, path: str) -> str:
        """The nearest index above a note or a sub-index, which may not exist yet."""
        subscope = kinds.subscope(path).removesuffix("/")
        for folder in ancestors(path)[1 if kinds.is_index(path) and "/" in path else 0 :]:
            if not folder:
                break
            for name in kinds.INDEX_NAMES:
                if f"{folder}/{name}" in self.indexes:
                    return f"{folder}/{name}"
            if folder == subscope:
                return f"{folder}/{kinds.FOLDER_INDEX}"
        return kinds.ROOT_INDEX

    def line_for(self, path: str) -> str:
        """The lines of the nearest index that are about this note, or ""."""
        index = self.indexes.get(self.index_for(path))
        return index.words_about(path) if index else ""

    def section_of(self, path: str) -> str:
        index = self.indexes.get(self.index_for(path))
        return index.rules_title(path) if index else ""

    def report_leaving(self, path: str) -> None:
        """For a note that leaves: all that was written of it, but its own plain pointer."""
        if note := self._corpus.notes.get(path):
            self.report_words(path, note)
        for name, index in self.indexes.items():
            if path in index.line_by_target and (name != self.index_for(path) or index.has_rule_about(path)):
                self.replaced.append(index.words_about(path))

    def report_words(self, path: str, note: Note) -> None:
        if (line := self.line_for(path)) not in ("", self.usual_line(Note(path, note.text))):
            self.replaced.append(line)

    def usual_line(self, note: Note) -> str:
        """A description that holds a secret is not copied; the guard will refuse the note itself."""
        is_safe = not find_secrets(f"{note.title}\n{note.summary}", note.path)
        words = (note.title, note.summary) if is_safe else (kinds.stem(note.path), "")
        return pointer_line(self.index_for(note.path), note.path, *words, self.line_limit)

    def add_notes(self, notes: Iterable[Note], lines: Mapping[str, str] | None = None) -> None:
        """Point to each note that has no pointer: with its line, if that is about it, or the usual."""
        listed = {
            t for i in self.indexes.values() for p in i.pointers if p.starts_with_its_link for t in p.targets
        }
        new = {}
        for note in notes:
            if note.path not in listed:
                line = (lines or {}).get(note.path, "")
                fits = note.path in Index(self.index_for(note.path), line).line_by_target
                new[note.path] = line if fits else self.usual_line(note)
        self.add(new)

    def add(self, lines: Mapping[str, str]) -> None:
        """Put each line in the nearest index of its target."""
        by_index: dict[str, list[tuple[str, str]]] = {}
        for target, line in lines.items():
            path = self.index_for(target)
            if (title := self.sections.get(target)) in LIFTED_HEADINGS:
                self.replace(path, with_lines_under(self.open(path).text, f"## {title}", [line]))
            else:
                by_index.setdefault(path, []).append((target, line))
        for path, new in by_index.items():
            self.replace(path, self.open(path).with_pointers(new))

    def append(self, path: str, lines: str) -> None:
        index = self.open(path)
        ends_in_a_list = bool(index.pointers) and index.pointers[-1].line == len(index.lines)
        self.replace(path, index.text.rstrip("\n") + ("\n" if ends_in_a_list else "\n\n") + lines)

    def renew(self, before: Note, after: Note, *, is_rewritten: bool = True) -> None:
        """A new description becomes the hook. A new name becomes the title, where the old name was that.

        If only a link in the description changed, a hook in other words stays.
        """
        if (before.title, before.summary) == (after.title, after.summary):
            return
        if before.title != after.title:
            self.retitle(before.title, after.title)
        for path, index in list(self.indexes.items()):
            lines = list(index.lines)
            for pointer in index.pointers if after.path in index.line_by_target else ():
                is_worded = not any(quotes(pointer.text, each.summary) for each in (before, after))
                if pointer.subject != after.path or (is_worded and not is_rewritten):
                    continue
                if is_worded and index.is_lifted[pointer.line - 1] and before.summary != after.summary:
                    self.kept_rules.append(pointer.text)
                else:
                    lines[pointer.line - 1] = self._renewed(pointer.text, before, after)
                    if is_worded and before.summary != after.summary and split_pointer(pointer.text)[1]:
                        self.replaced.append(pointer.text)
            if lines != index.lines:
                self.replace(path, "".join(f"{line}\n" for line in lines))

    def reset(self, note: Note) -> None:
        """Put the usual line in place of a pointer in someone's own words."""
        self.report_words(note.path, note)
        path = self.index_for(note.path)
        self.replace(path, self.indexes[path].with_pointer_as(note.path, self.usual_line(note)))

    def renew_line(self, path: str, line: str, note: Note) -> None:
        """The usual pointer in place of one line of an index."""
        self._make_usual(path, {line: note})
        self.replaced.append(line)

    def replace_lines(self, changes: Mapping[str, str]) -> None:
        if changes:
            lines = renewed(self.open(kinds.ROOT_INDEX).lines, changes)
            self.replace(kinds.ROOT_INDEX, "".join(f"{line}\n" for line in lines))

    def retitle(self, old: str, new: str) -> None:
        """In the hooks that list a folder's notes. Without a new title, the old one goes."""
        for path, index in list(self.indexes.items()) if len(self.indexes) > 1 else ():
            self.replace(path, index.retitled(old, new, self._titles, self.line_limit))

    @cached_property
    def _titles(self) -> set[str]:
        """Also of the notes that have been forgotten, which go by their files."""
        return {*(note.title for note in self._corpus.notes.values()), *map(kinds.stem, self._corpus.files)}

    def leftovers(self, target: str, note: Note) -> set[str]:
        """The lines besides its own that may have a note's entry, as they read before and by now."""
        before = self._corpus.indexes
        has_pointer = any(index.points_to(target) for index in before.values())
        found: set[str] = set()
        for path, was in before.items():
            named = {was.lines[number] for number in was.lines_naming(target)}
            if named := {line for line in named if not has_pointer or _looks_like_entry(line, note)}:
                now = self.indexes[path]
                pointers = {pointer.text for pointer in now.pointers if pointer.starts_with_its_link}
                found |= named | ({*now.lines} - {*was.lines} - pointers)
            found |= {line for line in self.indexes[path].lines if _is_bare_entry(line, target, note)}
            emptied = _empty_headings(self.indexes[path]) - _empty_headings(was)
            found |= {x for x in emptied if _is_heading_of(x, target, note)}
            for shared in (each for each in was.pointers if was.has_second_hook(each, target)):
                own = (each for each in self.indexes[path].pointers if each.targets[0] == shared.targets[0])
                found |= {shared.text, *(each.text for each in own)}
        return {line for line in found if line.strip()}

    def stop_quoting(self, drafts: Collection[Note], notes: Mapping[str, Note]) -> None:
        """A note that took another's file by hand still has that one's words in its pointer."""
        for path, index in list(self.indexes.items()):
            own = ((line, notes[target]) for target, line in index.line_by_target.items() if target in notes)
            stale = {
                line: note
                for line, note in own
                if any(draft.summary != note.summary and quotes(line, draft.summary) for draft in drafts)
            }
            if stale:
                self._make_usual(path, stale)

    def _make_usual(self, path: str, notes: Mapping[str, Note]) -> None:
        """`notes` has the note that each of some lines points to."""
        lines = (self.usual_line(notes[x]) if x in notes else x for x in self.indexes[path].lines)
        self.replace(path, "".join(f"{line}\n" for line in lines))

    def _renewed(self, line: str, before: Note, after: Note) -> str:
        if line == self.usual_line(Note(after.path, before.text)):
            return self.usual_line(after)
        title = pointer_line("", "", after.title, "").removeprefix("- ").partition("]()")[0]
        line = line.replace(f"[{before.title}](", f"{title}](", 1)
        return line if after.summary == before.summary else self.with_hook_of(line, after)

    def with_hook_of(self, line: str, note: Note) -> str:
        hook = pointer_line("", "", note.title, note.summary).partition("]()")[2]
        link, _ = split_pointer(line)
        return f"{link} — {shorten(hook.removeprefix(' — '), self.line_limit - len(link) - 3)}".removesuffix(
            " — "
        )

    def drop_lines(self, targets: Collection[str], within: str | None = None) -> None:
        """The pointers to these files, in all indexes or `within` one. Sentences that link to them stay."""
        for path, index in list(self.indexes.items()):
            if within in (None, path) and any(link.target in targets for link in index.links):
                self.replace(path, index.without_pointers(targets))

    def drop(self, targets: Collection[str], *, may_name: bool = True) -> None:
        for path, index in list(self.indexes.items()):
            if any(link.target in targets for link in index.links):
                self.replace(path, index.without_targets(targets, may_name=may_name))

    def open(self, path: str) -> Index:
        """An index to edit, started afresh if there is none. An unreadable one is never replaced."""
        if path not in self.indexes:
            if path in self._corpus.files:
                error = self._corpus.unreadable[path]
                raise FloppyError(f"{self._corpus.typed_path(path)}: {error.message}", error.hint)
            self.replace(path, f"# {path.rpartition('/')[0] or 'Memory index'}\n")
        return self.indexes[path]

    def replace(self, path: str, text: str) -> None:
        self.indexes[path] = Index(path, text)


def renewed(lines: list[str], changes: Mapping[str, str]) -> list[str]:
    """A line that changes to nothing goes."""
    return [changes.get(line, line) for line in lines if changes.get(line) != ""]


def _empty_headings(index: Index) -> set[str]:
    lines = index.lines
    return {lines[x.start] for x in headings(index.text) if not "".join(lines[x.start + 1 : x.stop]).strip()}


def _is_heading_of(line: str, target: str, note: Note) -> bool:
    """With its name or, below the index's title, with several words that are all the note's."""
    words, said = (set(words_in(text)) for text in (line, f"{note.summary} {note.body}"))
    is_told = line.startswith("##") and len(words) > 1 and words <= said
    return is_told or any(name_pattern(name).search(line) for name in (target, note.title))


def _looks_like_entry(line: str, note: Note) -> bool:
    """A table row, a line that opens with a link, or one with most of the words of the description."""
    words, said = ({*re.findall(r"\w+", text.casefold())} for text in (note.summary, line))
    return bool(re.match(r"\s*+\||[\W\d_]*?\[", line)) or 2 * len(words & said) > len(words)


def _is_bare_entry(line: str, target: str, note: Note) -> bool:
    """With no link, but the note's name."""
    is_named = "](" not in line and name_pattern(target).search(line)
    return bool(is_named) and _looks_like_entry(line, note)
