"""Drafts that a fold replaced, and that work from a stash, a tag or a local clone brings back."""

from collections.abc import Iterator, Sequence

from git_floppy.base.findings import ERROR, Finding
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.formats import kinds
from git_floppy.git import changes, reflog
from git_floppy.git.changes import Commit
from git_floppy.guard import trailer
from git_floppy.memory.checkouts import Checkout
from git_floppy.views.stored import CommitView


def returning_drafts(checkout: Checkout, commits: Sequence[Commit], tip: str) -> Iterator[Finding]:
    """No commit holds their correction any longer, so git would take them for news."""
    repo = checkout.repo
    wraps = [each for each in commits if trailer.KEY in each.message]
    last, outgoing = CommitView(repo, tip), {each.oid for each in commits}
    folds = [(old, new) for old, new in reflog.folds(repo) if old not in outgoing] if wraps else []
    olds = [old for old, _ in folds]
    elsewhere = (
        changes.commit_ids(repo, [each.oid for each in wraps], changes.History(olds)) if olds else outgoing
    )
    for commit in (each for each in wraps if each.oid not in elsewhere):
        for old, new in folds:
            if repo.is_ancestor(commit.oid, old) and not repo.is_ancestor(commit.oid, new):
                corrected = CommitView(repo, old)
                for path, _, entry in commit.changes:
                    if last.entry(path) == entry != corrected.entry(path) and (
                        checkout.note_at(path) or _was_a_draft(checkout, commit, path, corrected)
                    ):
                        message = (
                            f"{commit.title} has brought back a draft of this, which a fold had left out"
                        )
                        again = "edit it again" if corrected.exists(path) else "take it out again"
                        hint = f"{again}, and wrap; {old[:9]} has your correction"
                        yield Finding("mismerged", ERROR, checkout.typed(path), message, hint, subject=path)


def _was_a_draft(checkout: Checkout, commit: Commit, path: str, corrected: CommitView) -> bool:
    """For a file that is no note: whether a wrap brought it a line that the correction lacks."""
    if checkout.is_index(path) or path == CONFIG_PATH or path.endswith(kinds.QUOTA_FILE):
        return False
    views = (*(CommitView(checkout.repo, oid) for oid in (commit.oid, *commit.parents)), corrected)
    brought, *others = (set((view.read_whole(path) or b"").splitlines()) for view in views)
    return bool(brought.difference(*others))
