"""Corrections that plain git undoes after a squash merge or a cherry-pick.

Both sides then have a change in commits of their own. When one takes it back, git compares the two ends with
a base that never had it, and takes it for news from the other.
"""

from collections.abc import Iterator
from typing import NamedTuple

from git_floppy.base.findings import ERROR, Finding
from git_floppy.formats.uid import is_random
from git_floppy.git.changes import Commit
from git_floppy.git.objects import TreeEntry
from git_floppy.guard.by_path import edits_bound_for_another
from git_floppy.guard.coincidence import are_independent, is_a_coincidence
from git_floppy.guard.joins import Join, Parting
from git_floppy.guard.toggled_lines import Line, Text, texts_changed_on_both
from git_floppy.memory.checkouts import Checkout

# The files that are wrong, and how.
Fault = tuple[list[str], str]


class _Place(NamedTuple):
    """A path that both sides filled with one note, or emptied, and that one has made as it was."""

    path: str
    entry: TreeEntry | None
    commits: tuple[Commit, Commit]


def undone_in(join: Join, tip: str) -> Iterator[Fault]:
    """What git has undone, and `tip` has not set right."""
    for place in _places_taken_back(join):
        result, last = (join.entry(each, place.path) for each in (join.commit.oid, tip))
        if result == last and _has(join, place, result):
            yield [place.path], "one side renamed, removed or recovered this, and git has undone that"
    for text in texts_changed_on_both(join):
        # The driver merges a list with no conflict where git would have one.
        lines = text.taken_back(if_clean=bool(text.note))
        if not (lines and (made := text.at(join.commit.oid)) and (now := text.at(tip))):
            continue
        for line in (line for line in lines if line in made.lines & now.lines):
            if are_independent(join.checkout, *lines[line]):
                continue
            # Two people may reword one line by chance. Whoever edits the other's words has seen them.
            if line not in text.base_lines or (
                any(_is_a_copy(join.checkout, *each) for each in (lines[line], lines[line][::-1]))
                and text.in_place_of(line, made) <= now.lines
            ):
                yield [now.path], _wording(text, line, is_toggled=True)
                break


def skipped_in(rebase: Join, tip: str) -> Iterator[Fault]:
    """git skips each commit whose patch the other side has, even one that makes it for the second time."""
    for path in filter(rebase.checkout.note_at, rebase.changed_on_both):
        commits = rebase.base, *rebase.sides, rebase.commit.oid, tip
        was, ours, theirs, result, last = (bool(rebase.entry(each, path)) for each in commits)
        if ours == theirs != was == result == last:
            yield [path], "the rebase has skipped a commit that renamed, removed or recovered this"
    for text in texts_changed_on_both(rebase):
        lines, taken_back = text.on_both_ends(), text.taken_back(if_clean=False)
        if not ((lines or taken_back) and (made := text.at(rebase.commit.oid)) and (now := text.at(tip))):
            continue
        for line in sorted(lines - made.lines - now.lines)[:1]:
            yield [now.path], _wording(text, line, is_toggled=False)
        # Taking back one's own edit says nothing about the same edit by someone else.
        lost = (x for x in taken_back if not (x.below or x in made.lines) and now.text == made.text)
        if own := next((x for x in lost if not _is_a_copy(rebase.checkout, *taken_back[x])), None):
            yield [now.path], f"each side made this edit, and the rebase has undone both: {own.text}"


def undone_by_merging(checkout: Checkout, tip: str, target: str, pull: str) -> Iterator[Finding]:
    """For a branch that a forge, which runs no hook, may merge into `target`. `pull` brings that in."""
    parting = Parting(checkout, (tip, target))
    if parting.base in (None, tip, target):
        return
    found = [
        (place.path, "renaming, removing or recovering this")
        for place in _places_taken_back(parting)
        if any(_has(parting, place, parting.entry(side, place.path)) for side in parting.sides)
        and _is_a_copy(checkout, *place.commits)
    ]
    for text in texts_changed_on_both(parting):
        lines = (
            line for line, commits in text.taken_back(if_clean=True).items() if _is_a_copy(checkout, *commits)
        )
        if line := next(lines, None):
            found.append((text.path, f"the correction of this line: {line.text}"))
    for path, what in found:
        message = f"a part of this branch was squash-merged, so merging it again would undo {what}"
        hint = f"run `{pull}`, make that change again, and wrap"
        yield Finding("mismerged", ERROR, checkout.typed(path), message, hint, subject=path)
    for path, other in edits_bound_for_another(checkout, parting.base or "", tip, target):
        where = "the one that has its name now" if other == path else checkout.typed(other)
        message = (
            f"the default branch has moved or removed this note, so a forge may put your edit into {where}"
        )
        hint = f"run `{pull}`, settle that, and wrap"
        yield Finding("mismerged", ERROR, checkout.typed(path), message, hint, subject=path)


def _is_a_copy(checkout: Checkout, original: Commit, copy: Commit) -> bool:
    is_later = copy.committed_at >= original.committed_at
    return is_later and not is_a_coincidence(checkout, copy, [original], with_more=True)


def _wording(text: Text, line: Line, *, is_toggled: bool) -> str:
    if line.below:
        return f"git has undone one side's correction at this line: {line.text}"
    if (line in text.base_lines) != is_toggled:
        return f"git has undone one side's correction of this line: {line.text}"
    return f"git has dropped a line that one side restored; put it back: {line.text}"


def _places_taken_back(parting: Parting) -> Iterator[_Place]:
    for path in filter(parting.checkout.note_at, parting.changed_on_both):
        was = parting.entry(parting.base, path)
        made = [[each for each in side if each.path == path] for side in parting.made]
        if not any(
            parting.entry(side, path) == was and any(each.entry == was for each in own)
            for side, own in zip(parting.sides, made, strict=True)
        ):
            continue
        ours, theirs = (
            {_uid(parting, path, m.entry) or m.entry: m for m in reversed(own) if bool(m.entry) != bool(was)}
            for own in made
        )
        for mark in [mark for mark in ours if mark in theirs][:1]:
            yield _Place(path, ours[mark].entry, (ours[mark].commit, theirs[mark].commit))


def _has(parting: Parting, place: _Place, entry: TreeEntry | None) -> bool:
    """Whether an entry is what both sides once had there, edited or not."""
    uids = {_uid(parting, place.path, each) for each in (entry, place.entry)}
    return bool(entry) == bool(place.entry) and len(uids - {""}) < 2


def _uid(parting: Parting, path: str, entry: TreeEntry | None) -> str:
    version = parting.version(path, entry)
    return version.note.uid if version and is_random(version.note.uid) else ""
