"""Finding the note that a user means."""

from collections.abc import Callable, Iterable
from functools import cached_property

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.paths import below
from git_floppy.base.text import command, listing, nearest, one_line
from git_floppy.catalog.catalog import ACTIVE, Catalog
from git_floppy.catalog.entries import EPISODE, NOTE, Entry

ID_FORMS = "an id, a path, or a file stem, key or name that only one note has"


class Lookup:
    """Takes any of ID_FORMS. A focus hides what is not in its view."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def any(self, given: str) -> Entry:
        return self._one(given, self._visible)

    def note(self, given: str) -> Entry:
        return self._one(given, [entry for entry in self._visible if entry.kind != EPISODE])

    def episode(self, given: str) -> Entry:
        return self._one(given, [entry for entry in self._visible if entry.kind == EPISODE], EPISODE)

    def notes(self, lists: Iterable[str]) -> list[Entry]:
        """Ids with commas or spaces between them."""
        found: list[Entry] = []
        for listed in lists:
            for part in [listed] if self._matches(listed, self._visible) else listed.split(","):
                found += map(self.note, [part] if self._matches(part, self._visible) else part.split())
        return list(dict.fromkeys(found))

    def to_change(self, given: str) -> Entry:
        entry = self._one(given, self._changeable(given))
        if entry.from_main:
            hint = f"run it again in {self._catalog.layout.repo.main_checkout}"
            raise FloppyError(f"{entry.id} is only in the main checkout", hint)
        return entry

    def to_recover(self, given: str) -> Entry:
        """Prefers a note that is out of recall to an active one of the same name."""
        entries = self._changeable(given)
        inactive = [entry for entry in entries if self._catalog.state(entry) != ACTIVE]
        return self._one(given, inactive if self._matches(given, inactive) else entries)

    def to_change_live(self, given: str) -> Entry:
        entry = self.to_change(given)
        if entry.archived:
            raise FloppyError(f"{entry.id} is archived", f"run: git floppy recover {command(entry.id)}")
        return entry

    def check_no_private_namesake(self, given: str, entry: Entry) -> None:
        """Before new words go to a shared note, which a sync or a switch may have brought unseen."""
        live = (each for each in self._visible if not each.archived and each.focus == entry.focus)
        private = [each for each in live if self._catalog.scope(each).is_private]
        if entry not in private and "/" not in given and (found := self._matches(given, private)):
            message = f"{one_line(given)} could be the shared note, or {listing(each.id for each in found)}"
            raise UsageError(message, f"give that id, or for the shared note its path: {command(entry.path)}")

    def to_supersede(self, given: str) -> Entry:
        entry = self.to_change_live(given)
        if entry.kind != NOTE:
            raise UsageError(f"{entry.id} is not a note", "`git floppy distill` turns an episode into one")
        return entry

    @cached_property
    def _visible(self) -> list[Entry]:
        if self._catalog.focus:
            return self._catalog.select(self._catalog.in_view())
        return self._catalog.find(kind=NOTE) + self._catalog.find(kind=EPISODE)

    def _changeable(self, given: str) -> list[Entry]:
        """Under a focus, only its own facts. Another machine's or workplace's note, only by its whole id."""
        focus = self._catalog.focus
        own = [entry for entry in self._visible if not focus or entry.focus == focus.name]
        if focus and not self._matches(given, own) and self._matches(given, self._visible):
            message = f"{one_line(given)} is a general note, and focus {focus.name} may change only its own"
            raise FloppyError(message, "run it again without --focus and FLOPPY_FOCUS")
        here = [entry for entry in own if entry.applies]
        if "/" not in given and not self._matches(given, here) and (away := self._matches(given, own)):
            message = f"{one_line(given)} is a note of another machine or workplace"
            raise UsageError(message, f"to change it, give its whole id: {listing(each.id for each in away)}")
        return own if "/" in given else here

    def _one(self, given: str, among: list[Entry], noun: str = NOTE) -> Entry:
        found = self._matches(given, among)
        if len(found) > 1 and len({entry.id for entry in found}) == 1:  # it is in two archives
            message = f"{one_line(given)} could be {listing(entry.path for entry in found)}"
            raise UsageError(message, "give the path; `git floppy show PATH` tells them apart")
        if len(found) > 1:
            message = f"{one_line(given)} could be {listing(entry.id for entry in found)}"
            raise UsageError(message, "give the whole id")
        bare = given.removesuffix(".md")
        # A note that cannot be read keeps its id, and no other answers to that.
        wanted = f"{self._catalog.layout.config.memory_dir}/{bare}.md" if found else f"/{bare}.md"
        for fault in self._catalog.unreadable() if not found or found[0].id != bare else ():
            if fault.path and fault.path.endswith(wanted):
                raise FloppyError(f"{fault.path}: {fault.message}", fault.hint)
        if found:
            return found[0]
        focus = self._catalog.focus
        guess = nearest(given, (entry.id for entry in among if focus or not entry.focus))
        raise FloppyError(
            f"there is no {noun} {one_line(given)}{f' in view of focus {focus.name}' if focus else ''}",
            f"did you mean {guess}?" if guess else "`git floppy list` gives the ids",
        )

    def _matches(self, given: str, among: list[Entry]) -> list[Entry]:
        bare = given.strip().removesuffix(".md")
        folded = _folded(bare)
        # Outside a focus, its facts answer only to their whole id.
        near = [entry for entry in among if self._catalog.focus or not entry.focus]
        from_path, memory = self._id_of_path(given), self._catalog.layout.config.memory_dir
        tests: list[tuple[list[Entry], Callable[[Entry], bool]]] = [
            (among, lambda entry: entry.archived and entry.path == f"{memory}/{from_path}.md"),
            (among, lambda entry: entry.id == from_path and given.endswith(".md")),
            (among, lambda entry: entry.id == bare),
            (among, lambda entry: entry.id == from_path),
            (near, lambda entry: bare in (entry.stem, entry.key)),
            (near, lambda entry: folded in map(_folded, (entry.id, entry.stem, entry.name))),
        ]
        for entries, test in tests if bare else ():
            if found := list(filter(test, entries)):
                archived = {(entry.id, entry.scope): entry for entry in found}
                return [entry for entry in found if not entry.archived] or list(archived.values())
        return []

    def _id_of_path(self, given: str) -> str | None:
        if not given.endswith(".md") and "/" not in given:
            return None
        layout = self._catalog.layout
        try:
            typed = given if below(given, layout.config.memory_dir) else layout.typed_path(given)
        except UsageError:
            return None
        return (below(typed, layout.config.memory_dir) or "").removesuffix(".md")


def _folded(name: str) -> str:
    return name.casefold().removesuffix(".md")
