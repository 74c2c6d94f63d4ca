"""What only the history shows: that a file which passes for a note came after it, or stood beside it."""

from collections.abc import Iterable

from git_floppy.formats.note import Note
from git_floppy.formats.uid import is_random
from git_floppy.git import changes
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import versions_in
from git_floppy.memory.withdrawals import Withdrawals
from git_floppy.views.stored import CommitView


def follows_a_removal(
    checkout: Checkout, path: str, blob: str, was: Note, now: Note, moved_to: Iterable[str] = ()
) -> bool:
    """For a file with no uid. `was`, which the blob holds, left in a commit or, since then, by a verb."""
    if now.uid:
        return False
    is_purged = Withdrawals(checkout.layout).follows_a_purge(was, Note(path, now.text))
    return is_purged or _was_once_removed(checkout, path, blob, {path, *moved_to})


def was_a_copy(checkout: Checkout, old: str, new: str, uid: str) -> bool:
    """Whether what looks like a move is not, as both files were there with this uid before the old went."""
    repo = checkout.repo
    removals = changes.commits_removing(repo, old) if is_random(uid) and old != new else []
    views = (CommitView(repo, repo.objects.commit(f"{each}^")) for each in removals)
    return any([x.note.uid for x in versions_in(checkout, view, (old, new))] == [uid, uid] for view in views)


def _was_once_removed(checkout: Checkout, path: str, blob: str, places: set[str]) -> bool:
    """This version or a later one, other than by a move to one of the `places`."""
    repo = checkout.repo
    removals = changes.commits_removing(repo, path)
    first = changes.commits_with(repo, blob, (), [path])[:1] if removals else []
    views = (CommitView(repo, each) for each in removals if first and repo.is_ancestor(first[0], each))
    return any(not any(map(view.exists, places)) for view in views)
