"""Keeping edits out of the archive. A pure rename asks no driver, so plain git would take an edit along."""

from collections.abc import Iterator, Sequence

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.formats.note import ARCHIVED, Note
from git_floppy.git.changes import Commit
from git_floppy.guard.state import State
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import new_notes, versions_in
from git_floppy.memory.withdrawals import MADE_PRIVATE
from git_floppy.views.stored import CommitView


def archived_by_hand(befores: Sequence[State], after: State, changed: Sequence[str]) -> Iterator[Finding]:
    """Only `forget` archives a shared note so that git does not follow it, and privately if it is a draft."""
    checkout = after.checkout
    archived = [path for path in changed if kinds.is_archived(path)]
    # A `forget` of format 1 was a pure rename too, and came with a usage record.
    if not archived or any(f"/{kinds.USAGE_FOLDER}/" in f"/{path}" for path in changed):
        return
    earlier = [each for before in befores for each in versions_in(checkout, before.view, archived)]
    later = versions_in(checkout, after.view, archived)
    known = {each.path for each in earlier}
    for path, area, note in new_notes(earlier, later):
        is_by_a_verb = any(map(note.value, (ARCHIVED, "superseded_by", "imported")))
        if is_by_a_verb or area.is_private or path in known:
            continue
        # A memory that is adopted, or moves into a store, brings its archive along.
        if any(before.view.paths(area.folder) for before in befores):
            message = "this was put in the archive by hand or by 0.1.0, and an edit of it could land there"
            hint = _forget_again(checkout, path)
            yield Finding("archived-by-hand", ERROR, checkout.typed(path), message, hint, subject=path)


def is_old_archive(note: Note) -> bool:
    """Archived in format 1, or by hand, with no thought of whether the remote had it."""
    return kinds.is_archived(note.path) and not any(map(note.value, (ARCHIVED, "imported")))


def archived_unpublished(checkout: Checkout, path: str) -> Finding:
    message = "this was archived before it was published"
    return Finding(MADE_PRIVATE, ERROR, checkout.typed(path), message, _forget_again(checkout, path))


def _forget_again(checkout: Checkout, path: str) -> str:
    steps = (_verb(verb, checkout, path) for verb in ("recover", "forget"))
    return f"read it once more and forget it: {' && '.join(steps)}"


def buried_edits(checkout: Checkout, commits: Sequence[Commit], tip: str) -> Iterator[Finding]:
    """For the archives of format 1."""
    for commit in commits:
        arrived = {change.new for change in commit.changes}
        for path, old, new in commit.changes:
            place = checkout.note_at(path)
            # An archived note that makes way for another of its name arrives under a number.
            if not (place and kinds.is_archived(place[1]) and new) or (old and old in arrived):
                continue
            now, last, *earlier = (_words(checkout, oid, path) for oid in (commit.oid, tip, *commit.parents))
            if any(earlier) and last & now.difference(*earlier):
                typed, recover = checkout.typed(path), _verb("recover", checkout, path)
                message = f"an edit was merged into this note after it was archived (commit {commit.title})"
                hint = f"bring it back with `{recover}`, forget it again if that is right, and wrap"
                yield Finding("buried-edit", ERROR, typed, message, hint, subject=path)


def _verb(verb: str, checkout: Checkout, path: str) -> str:
    return command("git", "floppy", verb, checkout.id_at(path))


def _words(checkout: Checkout, commit: str, path: str) -> set[str]:
    text = CommitView(checkout.repo, commit).text(path)
    if not isinstance(text, str) or (note := Note("", text)).value(ARCHIVED):
        return set()
    return {note.description, *note.body.split("\n")} - {""}
