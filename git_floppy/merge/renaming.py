"""One tree's files as they would read if its notes had been where the merge puts them.

With the base and both sides renamed alike, a link or a pointer merges as if no note had moved.
"""

from collections.abc import Iterable
from functools import cached_property

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import below
from git_floppy.formats import compose, kinds
from git_floppy.formats.index import Index
from git_floppy.memory import focus
from git_floppy.memory.checkouts import Area, Checkout
from git_floppy.memory.identity import Version
from git_floppy.notes.relink import Relinker
from git_floppy.notes.selections import selection_text
from git_floppy.views.view import View, as_text


class Renaming:
    def __init__(
        self, checkout: Checkout, view: View, places: Iterable[tuple[Version | None, str | None]]
    ) -> None:
        """`places` has each changed note as this tree has it, with its path in the end."""
        self._checkout, self._view = checkout, view
        ends = {old.path: new for old, new in places if old and not kinds.is_archived(old.path)}
        self._moves = {
            old: new for old, new in ends.items() if new and new != old and not kinds.is_archived(new)
        }
        # A pointer to one of these would be taken for that of the note which now has its path.
        self._replaced = {old for old, new in ends.items() if new != old} - self._moves.keys()
        self._replaced &= set(self._moves.values())
        self._relinkers: dict[str, Relinker] = {}

    @property
    def unlinked(self) -> set[str]:
        """The files that have so far lost a link."""
        return {path for relinker in self._relinkers.values() for path in relinker.unlinked}

    def of(self, path: str, data: bytes) -> bytes:
        found = self._checkout.any_area_of(path)
        area = found[0] if found else self._checkout.project if path == self._checkout.status else None
        if not (self._moves and area and isinstance(text := as_text(data), str)):
            return data
        new = (
            compose.with_ids(text, lambda each: self._ids.get(each, each))
            if self._checkout.note_at(path)
            else text
        )
        if path.endswith(f"/{focus.SELECTION_FILE}"):
            new = self._selection(text)
        elif kinds.is_markdown(path) and not kinds.is_archived(path):
            if self._replaced and kinds.is_index(found[1] if found else ""):
                new = Index(path, text).without_pointers(self._replaced)
            new = self._relinker(area).rewritten(path, new)
        return data if new == text else files.encode_like(new, data)

    @cached_property
    def _ids(self) -> dict[str, str]:
        checkout = self._checkout
        return {
            checkout.id_at(old): checkout.id_at(new)
            for old, new in self._moves.items()
            if any(below(old, area.folder) and below(new, area.folder) for area in checkout.areas)
        }

    def _relinker(self, area: Area) -> Relinker:
        if area.folder not in self._relinkers:
            inside = {
                old: new
                for old, new in self._moves.items()
                if below(old, area.folder) and below(new, area.folder)
            }
            # No link may lead out of a shared scope.
            left = [old for old in self._moves if below(old, area.folder) and old not in inside]
            corpus = area._replace(typed=area.folder).corpus(self._view)
            self._relinkers[area.folder] = Relinker([corpus], inside, area.folder, left)
        return self._relinkers[area.folder]

    def _selection(self, text: str) -> str:
        try:
            before = focus.parse_selection(text, "")
        except FloppyError:
            return text  # whatever uses that focus says so
        memory, checkout = self._checkout.config.memory_dir, self._checkout
        moves = {checkout.typed(old): checkout.typed(new) for old, new in self._moves.items()}
        after = tuple(below(moves.get(f"{memory}/{path}", ""), memory) or path for path in before)
        return text if after == before else selection_text(after)
