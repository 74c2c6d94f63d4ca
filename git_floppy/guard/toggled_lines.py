"""Which lines of a note or a list came or went on each of two lines of work, and which were put back."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from git_floppy.formats import compose, kinds
from git_floppy.formats.index import Index
from git_floppy.formats.keyed_merge import OURS
from git_floppy.formats.note_merge import merge_note
from git_floppy.git.changes import Commit
from git_floppy.git.objects import TreeEntry
from git_floppy.git.text_merge import merge_lines
from git_floppy.guard.joins import Made, Parting
from git_floppy.memory.identity import same_notes
from git_floppy.views.stored import CommitView


class Line(NamedTuple):
    """The nth line with this text or, so that a move shows, this text right `below` another."""

    below: str
    text: str
    nth: int = 0


class Toggled(NamedTuple):
    """Where a text is in one commit, and its lines that came or went since the base."""

    path: str
    text: str
    lines: set[Line]


def texts_changed_on_both(parting: Parting) -> Iterator["Text"]:
    checkout = parting.checkout
    for path in parting.changed_on_both:
        is_live = not kinds.is_archived(path) and parting.version(path, parting.entry(parting.base, path))
        if is_live or checkout.is_list(path):
            yield Text(parting, path)


class Text:
    """A note, wherever it moves, or a list."""

    def __init__(self, parting: Parting, path: str) -> None:
        self._parting, self.path = parting, path
        entry = parting.entry(parting.base, path)
        self.note = parting.version(path, entry)
        self._base = self._read(path, entry)
        self.base_lines = self._lines(self._base)

    def at(self, commit: str) -> Toggled | None:
        """None where it is not live."""
        parting = self._parting
        if self.note:
            now = parting.followed(self.note, parting.base, commit)
            return now and Toggled(now.path, now.note.text, self._toggled(now.note.text))
        text = self._read(self.path, entry := parting.entry(commit, self.path))
        return entry and Toggled(self.path, text, self._toggled(text))

    def taken_back(self, *, if_clean: bool) -> dict[Line, tuple[Commit, Commit]]:
        """What both sides toggled, with those commits, and one toggled back; `if_clean`, in no conflict."""
        ours, theirs = map(self._ever_toggled, self._parting.made)
        both, found = set(filter(self._counts, ours.keys() & theirs.keys())), set()
        for own, other in (self._ends, self._ends[::-1]) if both and self._ends else ():
            lines = both & other.lines - own.lines
            if lines and if_clean:
                texts = self._base, own.text, other.text
                lines &= self._toggled(
                    merge_note(*texts, OURS) if self.note else merge_lines(*texts, OURS)[0]
                )
            found |= lines
        return {line: (ours[line], theirs[line]) for line in sorted(found)}

    def on_both_ends(self) -> set[Line]:
        lines = self._ends[0].lines & self._ends[1].lines if self._ends else set()
        return {line for line in lines if not line.below and self._counts(line)}

    def in_place_of(self, line: Line, later: Toggled) -> set[Line]:
        """What a later text has where the base had a line."""
        above = {each.below for each in self.base_lines if each.below and each.text == line.text}
        return {each for each in later.lines if each.below in above}

    @cached_property
    def _ends(self) -> list[Toggled]:
        found = list(filter(None, map(self.at, self._parting.sides)))
        return found if len(found) == 2 else []

    def _lines(self, text: str) -> set[Line]:
        """Those that say something. Two people may well add the same rule, fence or heading of a list."""
        if not self.note:
            return {Line("", line) for line in text.split("\n") if " " in line.strip() and line[0] != "#"}
        every = compose.without_fields(text, "as_of", "uid", "name").split("\n")
        lines = [line for line in every if re.search(r"\w", line) and not line.lstrip().startswith("```")]
        counted = {Line("", line, nth) for line, uses in Counter(lines).items() for nth in range(uses)}
        return counted | {Line(*pair) for pair in pairwise(lines)}

    def _toggled(self, text: str) -> set[Line]:
        """Any edit parts two lines, so only new neighbours count."""
        lines = self._lines(text)
        return (lines - self.base_lines) | {line for line in self.base_lines - lines if not line.below}

    def _counts(self, line: Line) -> bool:
        """A pointer comes and goes with its note, which is judged by itself."""
        parting, targets = self._parting, () if self.note else Index(self.path, line.text).line_by_target
        if line in self.base_lines:
            return not targets
        return all(parting.entry(each, t) for t in targets for each in (parting.base, *parting.sides))

    def _ever_toggled(self, made: list[Made]) -> dict[Line, Commit]:
        """Each with the first commit that had it so."""
        has_moved = self.note and any(each.path == self.path and not each.entry for each in made)
        return {
            line: commit
            for path, entry, commit in reversed(made)
            if entry and (has_moved or path == self.path) and self._is_a_version(path, entry)
            for line in self._toggled(self._read(path, entry))
        }

    def _is_a_version(self, path: str, entry: TreeEntry) -> bool:
        version = None if kinds.is_archived(path) else self._parting.version(path, entry)
        return not self.note or bool(version and same_notes([self.note], [version]))

    def _read(self, path: str, entry: TreeEntry | None) -> str:
        text = CommitView(self._parting.checkout.repo, None, [(path, entry)]).text(path)
        return text if isinstance(text, str) else ""
