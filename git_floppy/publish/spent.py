"""Commits that went to a review, and add nothing to the upstream any more."""

from collections.abc import Sequence

from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.git.proposed import was_pushed
from git_floppy.memory.checkouts import Checkout
from git_floppy.views.stored import CommitView


def is_spent(checkout: Checkout, pending: Sequence[Commit], joined: str, upstream: str) -> bool:
    """`joined` has both them and the upstream. If so, the branch may simply become the upstream."""
    repo, written = checkout.repo, [commit for commit in pending if not commit.is_merge]
    if not written or (joined == pending[-1].oid and len(written) == len(pending)):
        return False

    def lines(commit: str | None, path: str) -> list[str]:
        text = CommitView(repo, commit).text(path)
        return sorted(filter(str.strip, text.split("\n"))) if isinstance(text, str) else []

    for path in (change.path for change in changes.between(repo, upstream, joined)):
        # Two merges of the same pointers may differ in their order. A commit that only sorts them is news.
        if not checkout.is_index(path) or lines(joined, path) != lines(upstream, path):
            return False
        edits = (commit for commit in written if any(each.path == path for each in commit.changes))
        if any(lines(each.oid, path) == lines(next(iter(each.parents), None), path) for each in edits):
            return False
    # One that undoes an earlier one adds nothing either, and has yet to reach the review.
    return all(was_pushed(repo, commit.oid) for commit in written)
