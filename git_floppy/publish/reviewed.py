"""Our commits on the default branch, once their pull request has landed with a reviewer's changes."""

import re
from collections.abc import Sequence

from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.proposed import was_pushed
from git_floppy.guard.coincidence import new_uids
from git_floppy.merge.landed_work import carried_onto, landing_of
from git_floppy.publish import outgoing
from git_floppy.publish.actions import Actions
from git_floppy.publish.remote import Destination

_CHANGE_ID = re.compile(r"^Change-Id: I\w+$", re.MULTILINE)


def past_review(
    actions: Actions, review: Destination, pending: Sequence[Commit], upstream: str
) -> str | None:
    """The remote's commit, with ours that came after those. None unless the landing is sure."""
    checkout = actions.checkout
    ours = [commit for commit in pending if commit.changes or not commit.is_merge]
    if any(outgoing.is_users_own(checkout, commit) for commit in ours):
        return None
    places = reversed(range(1, len(ours) + 1))
    taken = next((end for end in places if _is_taken(actions, review, ours[end - 1], upstream)), 0)
    return carried_onto(checkout, ours[taken:], upstream) if taken else None


def _is_taken(actions: Actions, review: Destination, commit: Commit, upstream: str) -> bool:
    checkout, repo = actions.checkout, actions.checkout.repo
    if not was_pushed(repo, commit.oid):
        return False
    if not review.ref and (tip := actions.fetch(review)[1]) and repo.is_ancestor(commit.oid, tip):
        return bool(landing_of(checkout, tip, [upstream]))
    # Its branch is gone, which a closed pull request would explain too.
    theirs = changes.commits(repo, [upstream], History([commit.oid]), checkout.places_in_code)
    signs = _CHANGE_ID.findall(commit.message)
    is_named = any(sign in each.message for sign in signs for each in theirs)
    return is_named or not new_uids(checkout, [commit]).isdisjoint(new_uids(checkout, theirs))
