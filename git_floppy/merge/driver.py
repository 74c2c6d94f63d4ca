"""Our merge, as the driver of a plain `git merge`, `rebase` or `pull`.

git pairs files by similarity and shows a driver one pair at a time. So the driver cannot carry an edit
to another file: where git has paired the wrong notes, it makes that a conflict.
"""

import os
from collections.abc import Mapping

from git_floppy.base import files
from git_floppy.base.findings import ERROR, Finding
from git_floppy.formats import kinds
from git_floppy.formats.file_merge import INDEX, NOTE, Preferences, merge_bytes
from git_floppy.formats.index import Index, split_pointer
from git_floppy.formats.keyed_merge import Conflict
from git_floppy.formats.note import ARCHIVED, Note
from git_floppy.formats.phrases import has_words_beyond
from git_floppy.git import changes
from git_floppy.git.changes import History
from git_floppy.git.text_merge import merge_lines
from git_floppy.git.tree_merge import write_blob
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import (
    Version,
    differs,
    may_be_two,
    rivalled_paths,
    same_notes,
    versions_around,
    versions_in,
)
from git_floppy.memory.successors import follows_a_removal, was_a_copy
from git_floppy.merge.conflicts import dropped_pointer
from git_floppy.merge.files import kind_of
from git_floppy.merge.placement import are_twins
from git_floppy.merge.pointers import remarks_in
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView

_WAY_OUT = (
    "settle it by hand or, in a merge or rebase, --abort and run `git floppy sync`, which knows each note"
)


def merge_for_git(
    checkout: Checkout, base: str, ours: str, theirs: str, path: str
) -> tuple[bool, list[Finding]]:
    """Writes the result over `ours`, and says whether it is clean. If not it has git's markers."""
    sides = was, mine, other = [files.read_bytes(file, limit=None) or b"" for file in (base, ours, theirs)]
    kind, preferences, typed = kind_of(checkout, path), Preferences(), checkout.typed(path)
    texts = [files.decode(side, path) for side in sides]
    if kind == NOTE and not was and are_twins(*texts[1:]):
        # The published one keeps its uid, and a rebase calls that ours.
        files.write_bytes(ours, mine if checkout.repo.operation_under_way() == "rebase" else other)
        return True, []
    checks = {NOTE: [_mismatch], INDEX: [_unseen_move, _moved_remark]}.get(kind, [])
    cause = next(filter(None, (check(checkout, path, sides) for check in checks)), None)
    try:
        if cause:
            raise Conflict
        merged = merge_bytes(kind, (was, mine, other), preferences)
        # A line may give way only if a commit keeps it, which is not so for what comes out of a stash.
        if preferences.dropped and not all(_commits_with(checkout, side) for side in (mine, other)):
            raise Conflict
        if preferences.dropped and _rebase_would_lose(checkout, path, other, preferences.dropped):
            raise Conflict
        files.write_bytes(ours, merged)
    except Conflict:
        text, is_clean = merge_lines(*texts)
        # What merges by line is wrong here, so all that differs is marked.
        text = merge_lines("", *texts[1:])[0] if is_clean or cause else text
        files.write_bytes(ours, files.encode_like(text, mine))
        return False, [Finding("conflict", ERROR, typed, cause, _WAY_OUT)] if cause else []
    return True, [dropped_pointer(typed, line) for line in preferences.dropped]


def _rebase_would_lose(
    checkout: Checkout, path: str, replayed: bytes, dropped: Mapping[str, str | None]
) -> bool:
    """A rebase discards the commit that it replays, and with it the words that only a pointer there has."""
    if checkout.repo.operation_under_way() != "rebase":
        return False
    view = CommitView(checkout.repo, _commits_with(checkout, replayed)[0])
    for pointer in Index(path, files.decode(replayed, path)).pointers:
        if was := dropped.get(pointer.text):
            hook, note = split_pointer(pointer.text)[1], view.text(pointer.targets[0])
            if not pointer.titles and has_words_beyond(hook, f"{was} {note}"):
                return True
    return False


def _mismatch(checkout: Checkout, path: str, sides: list[bytes]) -> str | None:
    """Why these may not be merged as three versions of one note."""
    base, ours, theirs = notes = [Note("", files.decode(side, path)) for side in sides]
    if not base.text:
        # With no base, a field that one side removed would pass for one that the other added.
        return (
            "each side has its own version of this"
            if ours.uid == theirs.uid
            else "each side wrote another note of this name"
        )
    if not (base.uid and base.uid == ours.uid == theirs.uid):
        was, *now = (_versions(checkout, path, data, note) for data, note in zip(sides, notes, strict=True))
        # A text that has been at two paths was moved as it is, and is the note that it started as.
        starts = (
            (was[:1] if len(side) > 1 and side[0].path != was[0].path else was, side[0]) for side in now
        )
        are_alike = all(any(same_notes([each], [start]) for each in earlier) for earlier, start in starts)
        if (
            not are_alike
            or any(_is_elsewhere(checkout, sides[0], side) for side in sides[1:])
            or (differs(base, ours) and _is_untracked_now(checkout, was[-1], now[1][-1], sides[2]))
        ):
            return "git has paired two different notes, and would put the edit of one into the other"
    elif path not in (places := [each.path for each in _versions(checkout, path, sides[0], base)]):
        if any(was_a_copy(checkout, each, path, base.uid) for each in places):
            return "one side edited a note, and the other removed that and kept this copy of it"
        base, ours, theirs = Note(places[-1], base.text), Note(path, ours.text), Note(path, theirs.text)
    unmarked = () if ours.uid or theirs.uid else (ours, theirs)
    if may_be_two(base, ours, theirs, lambda side: _is_rivalled(checkout, sides[0], sides[1 + side])) or any(
        follows_a_removal(checkout, path, write_blob(checkout.repo, sides[0]), base, each)
        for each in unmarked
    ):
        return "one side edited this note, and the other may have put another note in its place"
    if kinds.is_archived(path) and not _is_forgotten(base) and _is_forgotten(ours) != _is_forgotten(theirs):
        return "one side edited this note, and the other forgot or superseded it"
    return None


def _unseen_move(checkout: Checkout, path: str, sides: list[bytes]) -> str | None:
    """git sees no move from or to a name that is in use before and after, and may ask about neither note.

    But what the other side did to such a note shows in its pointer.
    """
    base, *indexes = (Index(path, files.decode(side, path)) for side in sides)
    touched = [
        {target for target in base.line_by_target if base.words_about(target) != each.words_about(target)}
        for each in indexes
    ]
    if not any(touched):
        return None
    fates = [_fate(checkout, sides[0], side) for side in sides[1:]]
    ends = [{was.path: now.path for was, now in same_notes(*fate)} for fate in fates]
    for own, other in ((0, 1), (1, 0)):
        before, after = ({each.path for each in versions} for versions in fates[own])
        for target in sorted(touched[other] & before):
            end = ends[own].get(target)
            is_unseen = end != target and (target in after or end in before)
            is_alike = any(was.path == target for was in fates[other][0]) and ends[other].get(target) == end
            if is_unseen and not is_alike:
                return (
                    f"one side reused a note's name, so git may misplace a change to {checkout.typed(target)}"
                )
    return None


def _moved_remark(checkout: Checkout, path: str, sides: list[bytes]) -> str | None:
    """To git, a line that one side deleted and the other took to another index is deleted by both."""
    base, *indexes = (Index(path, files.decode(side, path)) for side in sides)
    gone, place = remarks_in([base]) - remarks_in(indexes), checkout.any_area_of(path)
    if not (gone and place):
        return None
    views = (CommitView(checkout.repo, next(iter(_commits_with(checkout, each)), None)) for each in sides[1:])
    ours, theirs = (gone & remarks_in(place[0].corpus(view).indexes.values()) for view in views)
    return "one side deleted a line that the other took to another index" if ours != theirs else None


def _is_elsewhere(checkout: Checkout, base: bytes, side: bytes) -> bool:
    """Whether the commit that has one side's text has the base's note in another file, or another in this."""
    pairs = [(_has(was, base), _has(now, side)) for was, now in same_notes(*_fate(checkout, base, side))]
    return (True, True) not in pairs and any(map(any, pairs))


def _is_untracked_now(checkout: Checkout, was: Version, now: Version, stashed: bytes) -> bool:
    """A stash has the file that took a moved note's name, and merges no untracked file."""
    repo = checkout.repo
    if _commits_with(checkout, stashed):
        return False
    status = changes.uncommitted(repo, [was.area.folder])
    others = versions_in(checkout, DiskView(repo.top), (p for p in status if status[p] == changes.UNTRACKED))
    if untracked := repo.commit("refs/stash^3"):
        view = CommitView(repo, untracked)
        others += versions_in(
            checkout, view, (change.path for change in changes.between(repo, None, untracked))
        )
    after = [*others, now]
    pairs = same_notes([was], after)
    return any(new is not now for _, new in pairs) or any(rivalled_paths([was], after))


def _is_rivalled(checkout: Checkout, base: bytes, side: bytes) -> bool:
    before, after = _fate(checkout, base, side)
    return not {was.path for was in before if _has(was, base)}.isdisjoint(rivalled_paths(before, after))


def _fate(checkout: Checkout, base: bytes, side: bytes) -> tuple[list[Version], list[Version]]:
    """The notes that changed from the last commit with the base's text up to the one with a side's."""
    before, after = (_commits_with(checkout, data) for data in (base, side))
    if not (before and after):
        return [], []
    repo = checkout.repo
    ending = (f"{oid}^" for oid in reversed(before[1:]) if repo.is_ancestor(oid, after[0]))
    blob = write_blob(repo, base)
    for start in (*ending, before[0]):
        differing = changes.between(repo, start, after[0])
        if any(change.old and change.old.oid == blob for change in differing):
            break
    return versions_around(checkout, differing)


def _has(version: Version, data: bytes) -> bool:
    return version.note.text == files.decode(data, "")


def _commits_with(checkout: Checkout, data: bytes) -> list[str]:
    return changes.commits_with(
        checkout.repo, write_blob(checkout.repo, data), _merged_heads(), checkout.places or [""]
    )


def _merged_heads() -> list[str]:
    return [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]


def _is_forgotten(note: Note) -> bool:
    return bool(note.value(ARCHIVED) or note.value("superseded_by"))


def _versions(checkout: Checkout, path: str, data: bytes, note: Note) -> list[Version]:
    """A text at each path where the history has had it, earliest first. git tells a driver only the last."""
    repo = checkout.repo
    oid = write_blob(repo, data)
    everything = History([*changes.local_tips(repo), *_merged_heads()], list(repo.remotes))
    found = changes.changes_in(
        repo, everything, checkout.places or [""], "--topo-order", f"--find-object={oid}"
    )
    paths = [c.path for c in reversed(found) if c.new and c.new.oid == oid and checkout.any_area_of(c.path)]
    places = ((each, checkout.any_area_of(each)) for each in dict.fromkeys(paths or [path]))
    return [Version(each, place[0], Note(place[1], note.text)) for each, place in places if place]
