"""Notes that an agent in a linked worktree wrote to the main checkout, where this wrap would miss them."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from git_floppy.base import files
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import below, fingerprint, is_within, join
from git_floppy.base.text import count, listing
from git_floppy.formats import compose, kinds
from git_floppy.formats.index import Index
from git_floppy.formats.note import Note
from git_floppy.formats.uid import is_random
from git_floppy.git.changes import between, uncommitted
from git_floppy.git.repo import Repo, discover
from git_floppy.git.run import literal
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import code_checkout
from git_floppy.memory.corpus import excluded_from
from git_floppy.memory.identity import (
    Version,
    may_be_another,
    may_be_two,
    new_notes,
    same_notes,
    versions_in,
)
from git_floppy.memory.successors import follows_a_removal
from git_floppy.memory.transaction import Step
from git_floppy.views.disk import DiskView, read_file
from git_floppy.views.stored import CommitView
from git_floppy.views.view import Content, as_text

if TYPE_CHECKING:
    from git_floppy.merge.renaming import Renaming


class Waiting(NamedTuple):
    # What the note would become here; None if it conflicts with this branch's version.
    content: bytes | None
    # Keeps the main checkout's version, as the base for the next copy.
    record: Step


def waiting_findings(layout: Layout, but: Collection[str] = ()) -> list[Finding]:
    typed = [layout.project.typed_path(name) for name in waiting_notes(layout) if name not in but]
    if not typed:
        return []
    message = f"{count(len(typed), 'note')} left unwrapped in the main checkout: {listing(typed)}"
    hint = "wrap there, or move yours to this branch: git floppy wrap --from-main PATH..."
    return [Finding("waiting-in-main", WARNING, None, message, hint)]


def named_in_main(layout: Layout, named: Sequence[str]) -> list[str]:
    """Its new and edited notes at or below these typed paths, by their paths in the scope."""
    if not (named and layout.main_memory):
        return []
    notes = _MainCheckout(layout, layout.main_memory).notes
    return [name for name in notes if any(is_within(layout.project.typed_path(name), x) for x in named)]


def left_in_main(layout: Layout) -> list[Finding]:
    """What `--from-main` does not repeat here: moves, removals, and edits of what is no note."""
    if layout.main_memory is None:
        return []
    main = _MainCheckout(layout, layout.main_memory)
    stayed = {was.path for was, now in main.pairs if was.path == now.path}
    left = {
        "moved, forgotten or superseded": [
            *(was.path for was in main.before if was.path not in stayed),
            *main.archived_copies(),
        ],
        "edited": list(main.other_edits()),
    }
    hint = "wrap there, or do the same here"
    messages = (
        f"{how} in the main checkout, and not here: {listing(map(main.here.typed, paths))}"
        for how, paths in left.items()
        if paths
    )
    return [Finding("waiting-in-main", WARNING, None, message, hint) for message in messages]


def waiting_notes(layout: Layout, only: Collection[str] | None = None) -> dict[str, Waiting]:
    """By their paths in this worktree's scope. `only` has their paths there."""
    if layout.main_memory is None:
        return {}
    main, folder = _MainCheckout(layout, layout.main_memory), layout.project.folder
    found: dict[str, Waiting] = {}
    for own_name in (name for name in main.notes if only is None or name in only):
        if arrival := main.arrival(join(folder, own_name)):
            name, waiting = below(arrival[0], folder) or "", arrival[1]
            found[name] = waiting._replace(content=None) if name in found else waiting
    return found


class _MainCheckout:
    """Its uncommitted notes, beside those of the worktree `here`."""

    def __init__(self, layout: Layout, memory: str) -> None:
        self.here, self._main = code_checkout(layout), discover(memory)
        self.dirty = list(uncommitted(self._main, [layout.project.folder]))
        self._committed = CommitView(self._main, self._main.commit() if self.dirty else None)
        self._disk = DiskView(self._main.top)
        self.before, self._after = (
            versions_in(self.here, v, self.dirty) for v in (self._committed, self._disk)
        )
        self.pairs = same_notes(self.before, self._after)

    @property
    def notes(self) -> list[str]:
        """The new and the edited ones. The new text of a note without its move would be half a change."""
        layout = self.here.layout
        excluded = tuple(f"{name}/" for name in excluded_from(layout, layout.project))
        moved = {now.path for was, now in self.pairs if was.path != now.path}
        paths = (path for path in self.dirty if path not in moved and self._disk.exists(path))
        names = (below(path, layout.project.folder) or "" for path in paths)
        return [name for name in names if kinds.is_note(name) and not f"{name}/".startswith(excluded)]

    def arrival(self, path: str) -> tuple[str, Waiting] | None:
        """Where a note goes here, and as what. None if it has nothing new."""
        repo, theirs = self.here.repo, self._disk.read(path)
        is_edit = any(now.path == path for _, now in self.pairs)
        base = self._committed.read(path) if is_edit else None
        record = self._record(path, base)
        if not isinstance(theirs, bytes) or theirs == record.old:
            return None
        if base and self._would_return(path, _lines(_note(base)) - _lines(_note(theirs))):
            return path, Waiting(None, record)
        if theirs == read_file(f"{repo.top}/{path}"):
            return None
        if record.old is None and _was_brought(repo, self._main, path):
            return None
        place = self._places.get(path, path) if is_edit else self._place_of_new(path, record.old)
        ours = place and read_file(f"{repo.top}/{place}")
        base, brought, renamed = (self._renamed(path, each) for each in (base, record.old, theirs))
        merged = (
            _merged_since(base, brought, ours, renamed or b"")
            if isinstance(ours, bytes)
            else place and renamed
        )
        if merged and merged == ours:
            return None
        return place if place and merged else path, Waiting(merged or None, record._replace(new=theirs))

    def archived_copies(self) -> list[str]:
        """The notes here that were copied from there, and have since gone to its archive."""
        archived = [each for each in new_notes(self.before, self._after) if kinds.is_archived(each.path)]
        live = [each for each in self._new_here if not kinds.is_archived(each.path)] if archived else []
        return [copy.path for copy, _ in same_notes(live, archived)]

    def _would_return(self, path: str, deleted: set[str]) -> bool:
        """Whether this branch has yet to get a line that was deleted there. A merge would then keep it."""
        place = self._places.get(path, path) if deleted else None
        ours = place and read_file(f"{self.here.repo.top}/{place}")
        return bool(ours and deleted.difference(_lines(_note(ours)), _lines(_note(self._shared.read(path)))))

    def other_edits(self) -> Iterator[str]:
        """The files there that are no notes and have something new, but for the pointers of new notes."""
        checkout, here = self.here, DiskView(self.here.repo.top)
        arriving = {each.path for each in new_notes(self.before, self._after) if not here.exists(each.path)}
        for path in uncommitted(self._main, checkout.places):
            within = (checkout.area_of(path) or (None, ""))[1]
            if checkout.note_at(path) or checkout.is_forbidden(path) or kinds.is_litter(within):
                continue
            new, *known = (view.read(path) for view in (self._disk, self._committed, here))
            if kinds.is_index(within):
                index = Index(path, _note(new).text)
                copied = (
                    each.text.strip()
                    for each in index.pointers
                    if each.subject in arriving
                    and each.starts_with_its_link
                    and not index.is_lifted[each.line - 1]
                )
                if _lines(_note(new)).difference(copied, *(_lines(_note(each)) for each in known)):
                    yield path
            elif new not in known:
                yield path

    def _record(self, path: str, base: Content) -> Step:
        """It lapses on another branch, after a reset, and once the main checkout has committed that note."""
        repo = self.here.repo
        folder, name = f"{repo.git_dir}/floppy-brought", fingerprint(f"{self._branch}\0{path}\0{base!r}")
        return Step(folder, name, files.read_bytes(f"{folder}/{name}", limit=None), None, private=True)

    def _place_of_new(self, path: str, brought: bytes | None) -> str | None:
        """An earlier copy may have been moved here, or removed."""
        version = next((each for each in self._after if each.path == path), None)
        if version and (brought or is_random(version.note.uid)):
            copied = (
                version._replace(note=Note(version.note.path, files.decode(brought, path)))
                if brought
                else version
            )
            for _, now in same_notes([copied], self._new_here):
                return None if kinds.is_archived(now.path) else now.path
        return None if brought else path

    @cached_property
    def _branch(self) -> tuple[str | None, list[str]]:
        """Its name, and when it was made or set to another commit by hand."""
        repo = self.here.repo
        options = ("--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd %gs")
        log = repo.git.lookup("log", *options, repo.branch() or "HEAD", "--")
        return repo.branch(), re.findall(r"(?m)^(\S+) (?:reset|branch): ", log or "")

    @cached_property
    def _since_main(self) -> tuple[list[Version], list[Version]]:
        """The notes that differ, in the main checkout's commit and in this worktree."""
        repo, main, head = self.here.repo, self._committed.commit, self.here.repo.commit()
        changed = [change.path for change in between(repo, main, head)] if head else []
        paths = list(dict.fromkeys([*changed, *uncommitted(repo, self.here.places)]))
        return versions_in(self.here, CommitView(repo, main), paths), versions_in(
            self.here, DiskView(repo.top), paths
        )

    @cached_property
    def _new_here(self) -> list[Version]:
        return new_notes(*self._since_main)

    @cached_property
    def _shared(self) -> CommitView:
        """Where the two branches parted."""
        repo, main, head = self.here.repo, self._committed.commit, self.here.repo.commit()
        return CommitView(repo, next(iter(repo.merge_bases(main, head)), None) if main and head else None)

    @cached_property
    def _places(self) -> dict[str, str | None]:
        """Where the notes of the main checkout's commit are in this worktree; None if they left it."""
        shared = self._shared
        places: dict[str, str | None] = {
            was.path: None for was in self._since_main[0] if shared.exists(was.path)
        }
        for was, now in same_notes(*self._since_main):
            # Without a uid, two notes that came after the branches parted may share only their name.
            is_known = shared.exists(was.path) or is_random(now.note.uid) or was.note.body == now.note.body
            if was.path in self.dirty and was.path == now.path and (entry := self._committed.entry(was.path)):
                is_known &= not follows_a_removal(self.here, was.path, entry.oid, was.note, now.note)
            places[was.path] = now.path if is_known and not kinds.is_archived(now.note.path) else None
        return places

    def _renamed(self, path: str, content: Content) -> bytes | None:
        """With its links following the notes that this branch has moved."""
        if not isinstance(content, bytes):
            return None
        return self._renaming.of(path, content) if b"]" in content else content

    @cached_property
    def _renaming(self) -> "Renaming":
        from git_floppy.merge.renaming import Renaming

        places = [(was, self._places.get(was.path, was.path)) for was in self._since_main[0]]
        for new in new_notes(self.before, self._after):
            places.append((new, self._place_of_new(new.path, self._record(new.path, None).old)))
        return Renaming(self.here, self._disk, places)


def _was_brought(repo: Repo, main: Repo, path: str) -> bool:
    """Whether this branch once committed that very content, and has since edited or removed it."""
    since = f"{main.commit()}.."
    objects = repo.git.lookup("rev-list", "--objects", "--no-object-names", since, "--", *literal([path]))
    return objects is not None and main.git.text("hash-object", "--", path) in objects.split()


def _merged_since(base: bytes | None, brought: bytes | None, ours: bytes, theirs: bytes) -> bytes | None:
    """From the version that was `brought` here, unless the main checkout may since have discarded that."""
    afresh = _merged(base, ours, theirs)
    if brought is None:
        return afresh
    was, copy, now = map(_note, (base, brought, theirs))
    onward = _merged(brought, ours, theirs)
    if base is None and is_random(now.uid):
        return None if may_be_another(copy, now) else onward
    # Lines that are gone there may have been tidied away once they were safe here.
    is_built_on = _lines(copy) - _lines(was) <= _lines(now) and _lines(was) & _lines(now) <= _lines(copy)
    return onward if afresh == onward or is_built_on else None


def _lines(note: Note) -> set[str]:
    return {*map(str.strip, compose.without_fields(note.text, "as_of", "uid").split("\n"))} - {""}


def _merged(base: bytes | None, ours: bytes, theirs: bytes) -> bytes | None:
    from git_floppy.formats.file_merge import NOTE, merge_bytes
    from git_floppy.formats.keyed_merge import Conflict

    was, mine, other = map(_note, (base, ours, theirs))
    are_one = mine.uid == other.uid if not was.text else len({mine.uid, other.uid} - {""}) < 2
    if not are_one or (was.text and may_be_two(was, mine, other)):
        return None
    try:
        return merge_bytes(NOTE, (base or b"", ours, theirs))
    except Conflict:
        return None


def _note(content: Content) -> Note:
    return Note("", text if isinstance(text := as_text(content), str) else "")
