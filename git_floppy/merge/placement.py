"""Where each note ends up in a merge, going by which note it is and not by its path."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count

from git_floppy.base.findings import WARNING, Finding
from git_floppy.formats import compose, kinds
from git_floppy.formats.keyed_merge import BOTH, OURS, THEIRS
from git_floppy.formats.note import ARCHIVED
from git_floppy.formats.uid import is_random
from git_floppy.git.changes import Change
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import (
    Version,
    may_be_two,
    rivalled_paths,
    same_notes,
    versions_around,
)
from git_floppy.memory.successors import follows_a_removal, was_a_copy
from git_floppy.views.view import View

_INCIDENTAL = ("uid", "as_of", ARCHIVED)


class MergedNote:
    """One note as the base and the two sides have it. `path` is where it ends up; None is nowhere."""

    def __init__(self, base: Version | None, ours: Version | None, theirs: Version | None) -> None:
        self.base, self.ours, self.theirs = base, ours, theirs
        self.path: str | None = None
        # The versions that are merged into it, where a choice leaves one side out.
        self.sides = [side for side, version in ((OURS, ours), (THEIRS, theirs)) if version]
        self.keep: str | None = None
        # For a version that is kept beside the other, as a second note.
        self.is_second = False
        # The sides on which another file may just as well be this note.
        self.rivalled: list[str] = []

    def version(self, side: str) -> Version | None:
        return self.ours if side == OURS else self.theirs

    @property
    def shown_path(self) -> str:
        """What `--keep` calls it."""
        versions = [version for version in (self.ours, self.theirs) if version]
        return min(versions, key=is_archived).path

    def take(self, side: str) -> None:
        version = self.version(side)
        self.path, self.sides = version and version.path, [side] if version else []

    def split(self) -> "MergedNote":
        """Make theirs a note of its own, and return that."""
        second = MergedNote(None, None, self.theirs)
        second.take(THEIRS)
        second.keep = THEIRS
        if self.base or (self.ours and self.theirs and self.ours.note.uid == self.theirs.note.uid):
            # The uid stays with ours, unless only theirs is live
            (self if self.ours and is_archived(self.ours) else second).is_second = True
        self.theirs = None
        self.take(OURS)
        return second


def is_archived(version: Version) -> bool:
    return kinds.is_archived(version.note.path)


def are_twins(one: str, other: str) -> bool:
    """Whether two people wrote the very same note."""
    return compose.without_fields(one, *_INCIDENTAL) == compose.without_fields(other, *_INCIDENTAL)


def changed_notes(
    checkout: Checkout, base: View, changes: Mapping[str, Sequence[Change]]
) -> list[MergedNote]:
    """The notes that either side added, changed, moved or removed. `changes` are from the base, by side."""
    around = {side: versions_around(checkout, changes[side]) for side in (OURS, THEIRS)}
    readable = {(side, end): {v.path for v in around[side][end]} for side in around for end in (0, 1)}
    # What is no text in some version is merged by its path, like any other file.
    opaque = {
        change.path
        for side in around
        for change in changes[side]
        for end, entry in enumerate((change.old, change.new))
        if entry and change.path not in readable[side, end]
    }
    bases: dict[str, Version] = {}
    fates: dict[str, dict[str, Version | None]] = {}
    arrivals: dict[str, dict[str, Version]] = {}
    rivalled: dict[str, list[str]] = {}
    for side in around:
        before, after = ([each for each in versions if each.path not in opaque] for versions in around[side])
        pairs = same_notes(before, after)
        later = {was.path: now for was, now in pairs}
        bases |= {was.path: was for was in before}
        fates[side] = {was.path: later.get(was.path) for was in before}
        matched = {now.path for now in later.values()}
        arrivals[side] = {now.path: now for now in after if now.path not in matched}
        for path in rivalled_paths(before, after):
            rivalled.setdefault(path, []).append(side)
    new = _new_notes(base, arrivals[OURS], arrivals[THEIRS])
    kept = [MergedNote(was, fates[OURS].get(p, was), fates[THEIRS].get(p, was)) for p, was in bases.items()]
    blobs = {change.path: change.old.oid for side in changes.values() for change in side if change.old}
    for note, path in zip(kept, bases, strict=True):
        note.rivalled = rivalled.get(path, [])
        if all(path in fate for fate in fates.values()):
            versions = {side: version for side in fates if (version := note.version(side))}
            places = [version.path for version in versions.values()]
            note.rivalled += (
                side
                for side, now in versions.items()
                if was_a_copy(checkout, path, now.path, now.note.uid)
                or (
                    now.path == path
                    and follows_a_removal(checkout, path, blobs[path], bases[path].note, now.note, places)
                )
            )
    return [*kept, *_apart_in_the_archive(new)]


def _new_notes(base: View, ours: dict[str, Version], theirs: dict[str, Version]) -> Iterator[MergedNote]:
    """Both sides bring one uid if a commit was copied, as by a cherry-pick or an amended squash.

    If the base has that uid, each has used that note as a template.
    """
    by_uid = {v.note.uid: v for v in theirs.values() if is_random(v.note.uid) and not is_archived(v)}
    for version in list(ours.values()):
        other = None if is_archived(version) else by_uid.pop(version.note.uid, None)
        if other and not version.area.corpus(base).has_uid(version.note.uid):
            yield MergedNote(None, ours.pop(version.path), theirs.pop(other.path))
    yield from (MergedNote(None, ours.get(path), theirs.get(path)) for path in ours | theirs)


def _apart_in_the_archive(new: Iterable[MergedNote]) -> Iterator[MergedNote]:
    """Two forgotten notes of one name need no choice: one takes a number."""
    for note in new:
        ours, theirs = note.ours, note.theirs
        if ours and theirs and is_archived(ours) and words(ours) != words(theirs):
            yield note.split()
        yield note


def place(note: MergedNote, is_edited: Callable[[MergedNote, str], bool]) -> bool:
    """Set its path, and return whether that takes no choice."""
    base, ours, theirs = note.base, note.ours, note.theirs
    if not (ours and theirs):
        side = OURS if ours else THEIRS
        if not (left := ours or theirs) or not base:
            note.take(side)
        elif is_archived(left):
            # A removal may be a `forget` too, whose archive is private.
            note.path = left.path if not is_archived(base) or words(left) != words(base) else None
        else:
            return left.path == base.path and not is_edited(note, side)
        return True
    note.path = ours.path if base and base.path == theirs.path else theirs.path
    if not base:
        note.sides = [THEIRS]
        return is_archived(ours) or (ours.path == theirs.path and are_twins(ours.note.text, theirs.note.text))
    if is_archived(ours) != is_archived(theirs):
        if is_archived(base):  # one side brought it back
            note.take(THEIRS if is_archived(ours) else OURS)
            left = ours if is_archived(ours) else theirs
            heirs = {each.note.value("superseded_by") for each in (left, base)}
            return words(left) == words(base) and len(heirs) == 1
        side, live = (THEIRS, theirs) if is_archived(ours) else (OURS, ours)
        note.take(OURS if side == THEIRS else THEIRS)
        return live.path == base.path and not is_edited(note, side)
    if is_archived(ours):
        # Two sides that forgot or superseded it need not agree on how, if they agree on its words.
        if not is_archived(base) and words(base) in (words(ours), words(theirs)):
            note.take(THEIRS if words(ours) == words(base) else OURS)
        return True
    if _may_be_two(note):
        return False
    if base.path in (ours.path, theirs.path):
        return True
    # Two splits may put many notes in different halves, and choosing for each would be a chore.
    return _less_its_half(ours) == _less_its_half(theirs)


def overruled_moves(checkout: Checkout, notes: Iterable[MergedNote]) -> Iterator[Finding]:
    """Ours, where both sides moved a note and only the half differs."""
    for note in notes:
        live = [v.path for v in (note.base, note.ours, note.theirs) if v and not is_archived(v)]
        if len(set(live)) == 3 and note.path and not note.keep:
            message = f"the other side moved this too, so it is now {checkout.typed(note.path)}"
            yield Finding("renamed", WARNING, checkout.typed(live[1]), message)


def place_as_chosen(note: MergedNote, keep: str) -> list[MergedNote]:
    """Returns the second note, if `both` makes one."""
    note.keep = keep
    live = [side for side in (OURS, THEIRS) if (version := note.version(side)) and not is_archived(version)]
    # A side may have edited a note before it archived it.
    archived = {words(version) for version in (note.ours, note.theirs) if version and is_archived(version)}
    has_two = len(live) == 2 or (note.ours and note.theirs and note.base and archived - {words(note.base)})
    if keep == BOTH and (has_two or not note.base):
        return [note.split()]
    side = next(iter(live), OURS) if keep == BOTH else keep
    note.take(side)
    if note.base and len(live) == 2 and not _may_be_two(note):
        note.sides = live
    return []


def _may_be_two(note: MergedNote) -> bool:
    base, ours, theirs = note.base, note.ours, note.theirs
    assert base and ours and theirs
    return may_be_two(base.note, ours.note, theirs.note, lambda side: (OURS, THEIRS)[side] in note.rivalled)


def give_way(
    checkout: Checkout, notes: Iterable[MergedNote], is_taken: Callable[[str], bool]
) -> list[Finding]:
    """Of two notes that want one path, the chosen one has it, or else the one that is published there."""
    placed = [note for note in notes if note.path]
    wanted = {note.path for note in placed}
    given: set[str | None] = set()
    warnings = []
    for note in sorted(
        placed, key=lambda n: (n.keep not in (OURS, BOTH), not n.theirs or n.theirs.path != n.path)
    ):
        if (path := note.path or "") in given or is_taken(path):
            stem, ending = posixpath.splitext(path)
            is_theirs = note.theirs is not None and note.theirs.path == path and not kinds.is_archived(path)
            stem += "-theirs" if is_theirs else ""
            names = (f"{stem}{f'-{n}' if n > 1 else ''}{ending}" for n in count(1 if is_theirs else 2))
            note.path = next(n for n in names if n not in wanted and n not in given and not is_taken(n))
            if not kinds.is_archived(path):
                message = f"another note has this name, so this one is now {checkout.typed(note.path)}"
                warnings.append(Finding("renamed", WARNING, checkout.typed(path), message))
        given.add(note.path)
    return warnings


def words(version: Version) -> str:
    """All that someone wrote in a note, the same in the archive as out of it."""
    text = compose.out_of_archive(version.note) if is_archived(version) else version.note.text
    return compose.without_fields(text, "uid")


def _less_its_half(version: Version) -> tuple[str, str, str]:
    return version.area.folder, kinds.subscope(version.note.path), kinds.stem(version.path)
