"""Our commits on the default branch, once a reviewer has changed them or turned them down."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command, listing
from git_floppy.formats.index import Index
from git_floppy.formats.keyed_merge import OURS, THEIRS
from git_floppy.formats.kinds import ARCHIVE_FOLDER
from git_floppy.git import changes
from git_floppy.git.changes import Change, Commit, History
from git_floppy.git.proposed import delivered, has_the_like
from git_floppy.guard import trailer
from git_floppy.guard.coincidence import new_uids
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.choices import Choices
from git_floppy.merge.landed_work import carried_onto
from git_floppy.merge.rolling import last_landed, merged_as_open
from git_floppy.publish import outgoing
from git_floppy.publish.actions import Actions
from git_floppy.publish.remote import Destination

_CHANGE_ID = re.compile(r"^Change-Id: I\w+$", re.MULTILINE)


def past_review(
    actions: Actions, review: Destination, pending: Sequence[Commit], upstream: str
) -> str | None:
    """The remote's commit, with those of ours that have not landed. None if that is not known."""
    checkout, repo = actions.checkout, actions.checkout.repo
    ours = [commit for commit in pending if not commit.is_merge]
    by_hand = (commit for commit in pending if commit.is_merge and commit.subject not in trailer.OUR_MERGES)
    if any(outgoing.is_users_own(checkout, commit) for commit in ours) or any(x.changes for x in by_hand):
        return None
    sent = was_sent(actions, review, ours)
    if not sent or sent != ours[: len(sent)]:
        return None
    tip = None if review.ref else actions.fetch(review)[1]
    if tip and repo.is_ancestor(sent[0].oid, tip):
        found = last_landed(checkout, tip, upstream)
        taken = len(list(takewhile(lambda commit: found and repo.is_ancestor(commit.oid, found.tip), sent)))
        if not taken:
            return merged_as_open(checkout, pending[-1].oid, upstream)
    else:
        gone = takewhile(lambda commit: not (tip and has_the_like(repo, [tip], commit.oid)), sent)
        taken = _count_landed(checkout, review, list(gone), upstream)
    return carried_onto(checkout, ours[taken:], upstream) if taken else None


def _count_landed(checkout: Checkout, review: Destination, gone: Sequence[Commit], upstream: str) -> int:
    """Of commits whose branch is gone, which a closed pull request would explain too."""
    known = History([commit.oid for commit in gone[:1]])
    theirs = changes.commits(checkout.repo, [upstream], known, checkout.places_in_code) if gone else []
    if review.ref:  # each commit is reviewed by itself
        return len(list(takewhile(lambda commit: _shows(checkout, theirs, [commit]), gone)))
    runs = (gone[:end] for end in range(len(gone), 0, -1))
    return next((len(run) for run in runs if _shows(checkout, theirs, run)), 0)


def _shows(checkout: Checkout, theirs: Sequence[Commit], run: Sequence[Commit]) -> bool:
    """Whether these commits have the last of a `run`: its Change-Id, a note that it added, or its lines."""
    last = run[-1:]
    if any(sign in each.message for sign in _CHANGE_ID.findall(run[-1].message) for each in theirs):
        return True
    # Someone else may have added the same pointers, so an index shows nothing of a run with more in it.
    is_indexes = not _net(checkout, run)
    nets = [_net(checkout, commits, with_indexes=is_indexes) for commits in (last, run)]
    has_lines = any(_has_lines(checkout, each, net) for each in theirs for net in nets)
    return has_lines or not new_uids(checkout, last).isdisjoint(new_uids(checkout, theirs))


def _net(checkout: Checkout, commits: Sequence[Commit], *, with_indexes: bool = False) -> list[Change]:
    every = [x for commit in commits for x in commit.changes if with_indexes or not checkout.is_index(x.path)]
    first, last = {x.path: x.old for x in reversed(every)}, {x.path: x.new for x in every}
    return [Change(path, first[path], last[path]) for path in last if first[path] != last[path]]


def _lines(checkout: Checkout, change: Change) -> tuple[Counter[str], Counter[str]]:
    """Those that it adds, and those that it removes."""
    blobs = (checkout.repo.objects.read(x.oid) if x and x.is_file else b"" for x in change[1:])
    old, new = (Counter(blob.decode(errors="surrogateescape").splitlines()) for blob in blobs)
    return new - old, old - new


def _has_lines(checkout: Checkout, squash: Commit, net: Sequence[Change]) -> bool:
    """A squash has others' wraps too. A pointer counts by its note, as a reviewer may have reworded it."""
    theirs = {change.path: change for change in squash.changes}

    def signs(change: Change) -> list[Counter[str]]:
        both = _lines(checkout, change)
        if not checkout.is_index(change.path):
            return list(both)
        parts = (Index(change.path, "\n".join(lines)) for lines in both)
        return [Counter(list(part.line_by_target) or part.lines) for part in parts]

    def has(change: Change) -> bool:
        ours, other = signs(change), signs(theirs[change.path])
        return any(ours) and ours[0] <= other[0] and ours[1] <= other[1]

    return bool(net) and all(change.path in theirs and has(change) for change in net)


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
    unsent = {change.path: change for change in changes.between(repo, upstream, head) if change.new}
    written = {change.path for change in _net(checkout, gone) if change.new}
    for change in () if written else _net(checkout, gone, with_indexes=True):
        if change.path in unsent and _lines(checkout, change)[0] & _lines(checkout, unsent[change.path])[0]:
            written.add(change.path)
    # A note that has since gone to the archive would be sent there.
    paths = [checkout.typed(x) for x in unsent if {x, x.replace(f"/{ARCHIVE_FOLDER}/", "/")} & written]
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
