"""Whether a file with no uid came to a path after the note there had left. It may then be another note."""

from collections.abc import Iterable

from git_floppy.formats.note import Note
from git_floppy.git import changes
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.withdrawals import Withdrawals
from git_floppy.views.stored import CommitView


def follows_a_removal(
    checkout: Checkout, path: str, blob: str, was: Note, now: Note, moved_to: Iterable[str] = ()
) -> bool:
    """`was` is what the blob holds. A commit may have removed it or, since the last one, a verb."""
    if now.uid:
        return False
    is_purged = Withdrawals(checkout.layout).follows_a_purge(was, Note(path, now.text))
    return is_purged or _was_once_removed(checkout, path, blob, {path, *moved_to})


def _was_once_removed(checkout: Checkout, path: str, blob: str, places: set[str]) -> bool:
    """This version or a later one, other than by a move to one of the `places`."""
    repo = checkout.repo
    removals = changes.commits_removing(repo, path)
    first = changes.commits_with(repo, blob, (), [path])[:1] if removals else []
    views = (CommitView(repo, each) for each in removals if first and repo.is_ancestor(first[0], each))
    return any(not any(map(view.exists, places)) for view in views)
