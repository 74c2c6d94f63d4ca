"""Moved or purged notes that git put back, as a pull does with a deleted file that it updates."""

from collections.abc import Iterator, Sequence

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import join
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
    """A note that stays, although a verb moved it, or its pointer went. A copy takes no pointer."""
    yield from _moved_by_a_verb(before, after, changed, withdrawals)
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
            message, hint = _moved_to(places[0])
        elif withdrawals.of_purge(note.path, note.uid) in withdrawals:
            message = "git has put this back after it was purged or forgotten, perhaps with someone's edit"
            purge = command("git", "floppy", "forget", "--purge", checkout.id_at(path))
            hint = f"to keep it, run: git floppy index\nif it should still go: {purge}"
        else:
            continue
        if note.path not in area.corpus(after.view).mentioned:
            yield Finding("mismerged", ERROR, checkout.typed(path), message, hint, subject=path)


def _moved_by_a_verb(
    before: State, after: State, changed: Sequence[str], withdrawals: Withdrawals
) -> Iterator[Finding]:
    checkout = after.checkout
    arrived = (path for path in changed if checkout.note_at(path) and not before.view.exists(path))
    for new, area, moved in versions_in(checkout, after.view, arrived):
        if not moved.uid or withdrawals.of_move(moved.uid, moved.path) not in withdrawals.reserves:
            continue
        for note in area.corpus(after.view).notes.values():
            path = join(area.folder, note.path)
            is_same = moved.uid == (note.uid or implied_uid(area.scope, note.path)) and path not in changed
            if is_same and withdrawals.of_move(moved.uid, moved.path, note.path) in withdrawals.reserves:
                message, hint = _moved_to(checkout.typed(new))
                yield Finding("mismerged", ERROR, checkout.typed(path), message, hint, subject=path)


def _moved_to(place: str) -> tuple[str, str]:
    message = f"git has put this back after it was moved to {place}, perhaps with someone's edit"
    return message, "bring what is new into one of the two, delete the other, and run: git floppy index"


def _unpointed(before: State, after: State, changed: Sequence[str]) -> Iterator[str]:
    for path in changed:
        if kinds.is_index(path.rpartition("/")[2]) and isinstance(old := before.view.text(path), str):
            kept = set(new.split("\n")) if isinstance(new := after.view.text(path), str) else set()
            yield from Index(
                path, "\n".join(line for line in old.split("\n") if line not in kept)
            ).line_by_target
