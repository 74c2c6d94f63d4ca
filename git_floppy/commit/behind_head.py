"""Files that `git reset` has left behind. They differ from the last commit, though nobody changed them."""

from collections.abc import Iterator

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command, listing
from git_floppy.commit.next_commit import NextCommit
from git_floppy.git import changes, reflog
from git_floppy.git.changes import History
from git_floppy.views.stored import CommitView
from git_floppy.views.view import as_text


def left_behind_by_a_reset(next_commit: NextCommit) -> Iterator[Finding]:
    """The reflog does not say whether a reset was hard. If not, all that it brought is missing on disk."""
    checkout, repo, head = next_commit.checkout, next_commit.repo, next_commit.head
    notes = [path for path in next_commit.taken if checkout.note_at(path) and next_commit.before.exists(path)]
    if not (notes and head and (old := reflog.before_a_reset(repo))):
        return
    unseen = changes.commits(repo, [head], History(reflog.visited(repo)[1:]))
    theirs = {change.path for commit in unseen for change in commit.changes}
    brought = {
        c.path for c in changes.between(repo, old, head) if c.path in theirs and checkout.is_memory(c.path)
    }
    was = CommitView(repo, old)
    undone = [
        path for path in notes if path in brought and as_text(next_commit.taken[path]) == was.text(path)
    ]
    if undone and brought <= next_commit.changed:
        git, names = command(*checkout.git_command), listing(map(checkout.typed, undone))
        message = f"a reset has left the files behind, so a wrap would undo newer work in {names}"
        hint = (
            f"run `{git} reset {old[:12]}` and `{git} pull --no-rebase`, then wrap\n"
            "if you mean to undo that work, commit it with git"
        )
        yield Finding("mismerged", ERROR, None, message, hint)
