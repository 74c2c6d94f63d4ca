"""Edits that plain git merged into the archive. Format 1 archived by a pure rename, which asks no driver."""

from collections.abc import Iterator, Sequence

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.formats.note import ARCHIVED, Note
from git_floppy.git.changes import Commit
from git_floppy.memory.checkouts import Checkout
from git_floppy.views.stored import CommitView


def buried_edits(checkout: Checkout, commits: Sequence[Commit], tip: str) -> Iterator[Finding]:
    for commit in commits:
        arrived = {change.new for change in commit.changes}
        for path, old, new in commit.changes:
            place = checkout.note_at(path)
            # An archived note that makes way for another of its name arrives under a number.
            if not (place and kinds.is_archived(place[1]) and new) or (old and old in arrived):
                continue
            now, last, *earlier = (_words(checkout, oid, path) for oid in (commit.oid, tip, *commit.parents))
            if any(earlier) and last & now.difference(*earlier):
                ref = checkout.layout.scope_of(typed := checkout.typed(path))
                recover = command("git", "floppy", "recover", ref.id if ref else "ID")
                message = f"an edit was merged into this note after it was archived (commit {commit.title})"
                hint = f"bring it back with `{recover}`, forget it again if that is right, and wrap"
                yield Finding("buried-edit", ERROR, typed, message, hint, subject=path)


def _words(checkout: Checkout, commit: str, path: str) -> set[str]:
    text = CommitView(checkout.repo, commit).text(path)
    if not isinstance(text, str) or (note := Note("", text)).value(ARCHIVED):
        return set()
    return {note.description, *note.body.split("\n")} - {""}
