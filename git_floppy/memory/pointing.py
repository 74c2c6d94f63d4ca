"""Edits to one note's pointer that keep the words which someone chose for it."""

import re
from collections.abc import Iterable

from git_floppy.base.text import shorten
from git_floppy.formats.index import Index, pointer_line
from git_floppy.formats.note import Note
from git_floppy.memory.pointers import IndexEditor

_UP_TO_THE_LINK = re.compile(r".*?\]\((?:[^()]|\([^()]*+\))*+\)[*_]*+")


class PointerEditor(IndexEditor):
    def line_for(self, path: str) -> str:
        """The line of the nearest index that is about this note alone, or ""."""
        index = self.indexes.get(self.index_for(path))
        return next((p.text.strip() for p in index.pointers if p.targets == (path,)), "") if index else ""

    def usual_line(self, note: Note) -> str:
        return pointer_line(self.index_for(note.path), note.path, note.title, note.summary, self.line_limit)

    def add_lines(self, wanted: Iterable[tuple[Note, str]]) -> None:
        """Point to each note with its line, or with the usual one if that does not lead there alone."""
        listed = {p.targets for index in self.indexes.values() for p in index.pointers}
        new: dict[str, list[tuple[str, str]]] = {}
        for note, line in wanted:
            path, alone = self.index_for(note.path), (note.path,)
            fits = "\n" not in line and [p.targets for p in Index(path, line).pointers] == [alone]
            if alone not in listed:
                new.setdefault(path, []).append((note.path, line if fits else self.usual_line(note)))
        for path, lines in new.items():
            self.replace(path, self.open(path).with_pointers(lines))

    def append(self, path: str, lines: str) -> None:
        index = self.open(path)
        ends_in_a_list = bool(index.pointers) and index.pointers[-1].line == len(index.lines)
        self.replace(path, index.text.rstrip("\n") + ("\n" if ends_in_a_list else "\n\n") + lines)

    def renew(self, before: Note, after: Note) -> None:
        """A new description becomes the hook. A new name becomes the title, where the old name was that."""
        for path, index in list(self.indexes.items()):
            lines = list(index.lines)
            for pointer in index.pointers:
                if pointer.targets == (after.path,):
                    lines[pointer.line - 1] = self._renewed(pointer.text, before, after)
            if lines != index.lines:
                self.replace(path, "".join(f"{line}\n" for line in lines))

    def _renewed(self, line: str, before: Note, after: Note) -> str:
        if line == self.usual_line(Note(after.path, before.text)):
            return self.usual_line(after)
        usual = pointer_line("", "", after.title, after.summary)
        title, _, hook = usual.removeprefix("- ").partition("]()")
        hook = hook.removeprefix(" — ")
        line = line.replace(f"[{before.title}](", f"{title}](", 1)
        if after.summary != before.summary and (head := _UP_TO_THE_LINK.match(line)):
            return f"{head[0]} — {shorten(hook, self.line_limit - len(head[0]) - 3)}".removesuffix(" — ")
        return line
