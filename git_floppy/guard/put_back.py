"""Moved or purged notes that git put back, as a pull does with a deleted file that it updates."""

from collections.abc import Iterator, Sequence

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.formats.uid import implied_uid
from git_floppy.guard.state import State
from git_floppy.memory.identity import versions_in
from git_floppy.memory.withdrawals import Withdrawals


def put_back(
    before: State, after: State, changed: Sequence[str], withdrawals: Withdrawals
) -> Iterator[Finding]:
    """A note that stays, but whose pointer went in a purge or a move. A copy takes no pointer."""
    checkout, whereabouts = after.checkout, withdrawals.whereabouts
    # One that changes too is being worked on where it is.
    if not (
        bereft := versions_in(checkout, after.view, set(_unpointed(before, after, changed)) - set(changed))
    ):
        return
    new = versions_in(checkout, after.view, (path for path in changed if not before.view.exists(path)))
    for path, area, note in bereft:
        uid = note.uid or implied_uid(area.scope, note.path)
        private = () if area.is_private else whereabouts.private_notes_with(uid)
        places = [
            *(checkout.typed(each.path) for each in new if each.note.uid == uid),
            *map(whereabouts.typed_path, private),
        ]
        if places:
            message = f"git has put this back after it was moved to {places[0]}, perhaps with someone's edit"
            hint = "bring what is new into one of the two, delete the other, and run: git floppy index"
        elif withdrawals.of_purge(note.path, note.uid) in withdrawals:
            message = "git has put this back after it was purged, perhaps with someone's edit"
            purge = command("git", "floppy", "forget", "--purge", checkout.id_at(path))
            hint = f"to keep it, run: git floppy index\nif it should still go: {purge}"
        else:
            continue
        if note.path not in area.corpus(after.view).mentioned:
            yield Finding("mismerged", ERROR, checkout.typed(path), message, hint, subject=path)


def _unpointed(before: State, after: State, changed: Sequence[str]) -> Iterator[str]:
    for path in changed:
        if kinds.is_index(path.rpartition("/")[2]) and isinstance(old := before.view.text(path), str):
            kept = set(new.split("\n")) if isinstance(new := after.view.text(path), str) else set()
            yield from Index(
                path, "\n".join(line for line in old.split("\n") if line not in kept)
            ).line_by_target
