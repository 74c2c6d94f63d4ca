"""The unpublished notes and focuses that a revert or a merge removed, with no hook to see it."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_floppy.git import changes
from git_floppy.git.changes import Change, Commit, History
from git_floppy.git.repo import DEFAULT_BRANCHES
from git_floppy.guard.removed import came_and_went, is_focus, never_shared
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.withdrawals import Withdrawals
from git_floppy.views.stored import CommitView


class Removal(NamedTuple):
    """A commit that still had them, and their paths."""

    view: CommitView
    paths: set[str]


def unrecorded_removals(checkout: Checkout, head: str | None) -> list[Removal]:
    """On any branch. Each is on record once, so that lifting its refusal lasts."""
    repo = checkout.repo
    if not (head and repo.remotes):
        return []
    published = {repo.objects.commit(f"refs/remotes/origin/{name}") for name in ("HEAD", *DEFAULT_BRANCHES)}
    if not (tips := sorted({head, *changes.other_heads(repo).values()} - published)):
        return []
    unpushed = changes.commits(repo, tips, History(remotes=list(repo.remotes)), checkout.places_in_code)
    withdrawals, public = Withdrawals(checkout.layout), [CommitView(repo, each) for each in published]

    def on_branch(history: Sequence[Commit], tip: str) -> Iterator[Removal]:
        last = CommitView(repo, tip)

        def is_missing(change: Change) -> bool:
            """Only what was new: removing a published note leaves its edits on other branches alone."""
            path = change.path
            if change.old or not (checkout.note_at(path) or is_focus(checkout, path)):
                return False
            is_back = tip == head and os.path.lexists(f"{repo.top}/{path}")
            return not (is_back or any(view.exists(path) for view in (last, *public)))

        for place, commit in enumerate(history):
            view = CommitView(repo, commit.oid)
            texts = ((change.path, view.text(change.path)) for change in filter(is_missing, commit.changes))
            paths = {
                p
                for p, text in texts
                if isinstance(text, str) and withdrawals.of_removal(text) not in withdrawals
            }
            paths &= came_and_went(checkout, commit, history[place + 1 :]) if paths else set()
            if paths and commit.oid in never_shared(repo, history):
                yield Removal(view, paths)

    return [removal for tip in tips for removal in on_branch(changes.leading_to(unpushed, tip), tip)]


def record_removals(checkout: Checkout) -> None:
    """Before a push, or a fold or a squash that may take away the only sign of them."""
    if removals := unrecorded_removals(checkout, checkout.repo.objects.commit("HEAD")):
        from git_floppy.catalog.catalog import open_catalog
        from git_floppy.notes.changeset import Changeset

        change = Changeset(open_catalog(checkout.layout))
        for view, paths in removals:
            change.hand_moves.withdraw_reverted(checkout, view, paths)
        change.record_withdrawals()
