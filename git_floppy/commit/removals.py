"""The unpublished notes and focuses that a revert or a merge removed. git runs no hook for a revert."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.reflog import in_reflogs
from git_floppy.guard.removed import came_and_went, is_focus, never_shared
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import new_notes, same_notes, versions_around, versions_in
from git_floppy.memory.withdrawals import Withdrawals
from git_floppy.privacy.audience import team_remotes
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View


class Removal(NamedTuple):
    """A commit that still had them, and their paths."""

    view: CommitView
    paths: set[str]


def unrecorded_removals(checkout: Checkout, head: str | None) -> list[Removal]:
    """Up to `head`, or to any revert in the reflogs. Each is on record once, so that lifting it lasts."""
    repo = checkout.repo
    if not (head and repo.remotes):
        return []
    published = repo.default_tips("origin")
    if not (tips := sorted({head, *in_reflogs(repo, "revert")} - published)):
        return []
    unpushed = changes.commits(repo, tips, History(remotes=team_remotes(repo)), checkout.places_in_code)
    withdrawals, public = Withdrawals(checkout.layout), [CommitView(repo, each) for each in published]

    def up_to(tip: str, history: Sequence[Commit]) -> Iterator[Removal]:
        holders = [CommitView(repo, tip), *public, *([DiskView(repo.top)] if tip == head else ())]
        for place, commit in enumerate(history[:-1]):
            view = CommitView(repo, commit.oid)
            texts = ((path, view.text(path)) for path in _brought(checkout, commit, holders))
            paths = {
                p
                for p, text in texts
                if isinstance(text, str) and withdrawals.of_removal(text) not in withdrawals
            }
            paths &= came_and_went(checkout, commit, history[place + 1 :]) if paths else set()
            if paths and commit.oid in never_shared(repo, history):
                yield Removal(view, paths)

    return [removal for tip in tips for removal in up_to(tip, changes.leading_to(unpushed, tip))]


def _brought(checkout: Checkout, commit: Commit, holders: Sequence[View]) -> list[str]:
    """What is new in a commit, and in no holder. Removing an older note leaves its edits alone."""
    notes = new_notes(*versions_around(checkout, commit.changes))
    for view in holders:
        held = same_notes(notes, versions_in(checkout, view, (each.path for each in notes)))
        notes = [each for each in notes if all(each is not was for was, _ in held)]
    focuses = (path for path, old, _ in commit.changes if not old and is_focus(checkout, path))
    return [*(each.path for each in notes), *(p for p in focuses if not any(v.exists(p) for v in holders))]


def record_removals(checkout: Checkout, head: str | None) -> None:
    """Before a push, or a fold or a squash that may take away the only sign of them."""
    if removals := unrecorded_removals(checkout, head):
        from git_floppy.catalog.catalog import open_catalog
        from git_floppy.notes.changeset import Changeset

        change = Changeset(open_catalog(checkout.layout))
        for view, paths in removals:
            change.hand_moves.withdraw_reverted(checkout, view, paths)
        change.record_withdrawals()
