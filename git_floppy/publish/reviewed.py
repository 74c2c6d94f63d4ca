"""Our commits on the default branch, once a reviewer has changed them or turned them down."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command, listing
from git_floppy.formats.keyed_merge import OURS, THEIRS
from git_floppy.formats.kinds import ARCHIVE_FOLDER
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.proposed import delivered, has_the_like
from git_floppy.guard.coincidence import new_uids
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.choices import Choices
from git_floppy.merge.landed_work import carried_onto, landing_of
from git_floppy.publish import outgoing
from git_floppy.publish.actions import Actions
from git_floppy.publish.remote import Destination
from git_floppy.views.stored import CommitView

_CHANGE_ID = re.compile(r"^Change-Id: I\w+$", re.MULTILINE)


class Reviewed(NamedTuple):
    # The remote's commit, with ours that came after those that have landed.
    tip: str
    has_some_in_review: bool


def past_review(
    actions: Actions, review: Destination, pending: Sequence[Commit], upstream: str
) -> Reviewed | None:
    """None unless something that we sent has surely landed."""
    checkout = actions.checkout
    ours = [commit for commit in pending if commit.changes or not commit.is_merge]
    if any(outgoing.is_users_own(checkout, commit) for commit in ours):
        return None
    sent = was_sent(actions, review, ours)
    if not (last := next((x for x in reversed(sent) if _is_taken(actions, review, x, upstream)), None)):
        return None
    tip = carried_onto(checkout, ours[ours.index(last) + 1 :], upstream)
    return Reviewed(tip, last != sent[-1]) if tip else None


def _is_taken(actions: Actions, review: Destination, commit: Commit, upstream: str) -> bool:
    checkout, repo = actions.checkout, actions.checkout.repo
    theirs = changes.commits(repo, [upstream], History([commit.oid]), checkout.places_in_code)
    if not theirs or any(_has_its_words(checkout, each, commit) for each in theirs):
        return bool(theirs)
    if not review.ref and (tip := actions.fetch(review)[1]) and repo.is_ancestor(commit.oid, tip):
        return bool(landing_of(checkout, tip, [upstream]))
    # Its branch is gone, which a closed pull request would explain too.
    is_named = any(sign in each.message for sign in _CHANGE_ID.findall(commit.message) for each in theirs)
    return is_named or not new_uids(checkout, [commit]).isdisjoint(new_uids(checkout, theirs))


def _has_its_words(checkout: Checkout, squash: Commit, commit: Commit) -> bool:
    """By lines, as the squash has others' wraps too."""
    paths = {change.path for change in commit.changes if not checkout.is_index(change.path)}
    if not paths or not paths <= {change.path for change in squash.changes}:
        return False

    def net(each: Commit, path: str) -> tuple[Counter[bytes], Counter[bytes]]:
        views = (CommitView(checkout.repo, oid) for oid in (next(iter(each.parents), None), each.oid))
        old, new = (Counter((view.read_whole(path) or b"").splitlines()) for view in views)
        return new - old, old - new

    sides = [(net(commit, path), net(squash, path)) for path in paths]
    is_telling = all(added or removed for (added, removed), _ in sides)
    return is_telling and all(ours[0] <= theirs[0] and ours[1] <= theirs[1] for ours, theirs in sides)


class TurnedDown(NamedTuple):
    # The typed paths that they would bring back, and our other commits.
    paths: list[str]
    others: list[Commit]


def was_sent(actions: Actions, review: Destination, commits: Sequence[Commit]) -> list[Commit]:
    repo = actions.checkout.repo
    tips = delivered(repo, [review.remote])
    return [commit for commit in commits if not commit.is_merge and has_the_like(repo, tips, commit.oid)]


def turned_down(actions: Actions, review: Destination, upstream: str) -> TurnedDown | None:
    """What we sent for review, and has neither landed nor stayed on a branch. Bring in `upstream` first."""
    checkout, repo, head = actions.checkout, actions.checkout.repo, actions.head()
    if review.ref or not head:
        return None
    ours = [each for each in changes.commits(repo, [head], History([upstream])) if not each.is_merge]
    if not (sent := was_sent(actions, review, ours)):
        return None
    tips = list(filter(None, [actions.fetch(review)[1]]))
    if gone := [commit for commit in sent if not has_the_like(repo, tips, commit.oid)]:
        tips = list(actions.present_at(review.remote).commits)
        gone = [commit for commit in gone if not has_the_like(repo, tips, commit.oid)]
    written = {c.path for commit in gone for c in commit.changes if c.new and not checkout.is_index(c.path)}
    # A note that has since gone to the archive would be sent there.
    differing = (c.path for c in changes.between(repo, upstream, head) if c.new)
    paths = [checkout.typed(x) for x in differing if {x, x.replace(f"/{ARCHIVE_FOLDER}/", "/")} & written]
    return TurnedDown(paths, [commit for commit in ours if commit not in gone]) if paths else None


def without_turned_down(
    actions: Actions, review: Destination, upstream: str, found: TurnedDown, choices: Choices
) -> str | None:
    """The commit to go on from, if the user gives them up. None if they are to be sent again."""
    checkout, side = actions.checkout, choices.for_all(found.paths)
    if side == OURS:
        return None
    is_wraps = not any(outgoing.is_users_own(checkout, commit) for commit in found.others)
    tip = carried_onto(checkout, found.others, upstream) if is_wraps else None
    if tip and side == THEIRS:
        return tip
    again, drop = (f"{choices.command} {command('--keep', each, *found.paths)}" for each in (OURS, THEIRS))
    drop = drop if tip else command("git", "rebase", "-i", upstream[:12])
    message = f"{review} no longer has what you sent it, and that has not landed: {listing(found.paths)}"
    raise FloppyError(
        message, f"if it was turned down, drop it: {drop}\nto send it again, as it was: {again}"
    )
