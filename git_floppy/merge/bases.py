"""The tree to merge from, once a side has commits of the other's as a squash or a copy.

Often nothing proves that. So there are two: with what has surely landed, and with all that may have.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from git_floppy.git import changes, reflog
from git_floppy.git.changes import Commit, History
from git_floppy.git.proposed import proposed, was_pushed
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.landed import landed
from git_floppy.merge.landed_parts import Part, landed_parts, with_landed
from git_floppy.merge.trees import common_tree


class Sides(NamedTuple):
    pending: Sequence[Commit]
    # The upstream's own commits, if it is the branch of a pull request.
    proposal: Sequence[Commit]
    upstream: str

    @property
    def head(self) -> str:
        return self.pending[-1].oid


class Landing(NamedTuple):
    """How many of some commits have landed whole, and what has of each."""

    whole: int
    parts: dict[str, list[Part]]


def landing(checkout: Checkout, own: Sequence[Commit], other: str, *, in_doubt: bool) -> Landing:
    whole = landed(checkout, own, [other], in_doubt=in_doubt)
    return Landing(whole, landed_parts(checkout, own, [other], in_doubt=in_doubt))


def sure_base(checkout: Checkout, sides: Sides) -> str:
    theirs = landing(checkout, sides.proposal, sides.head, in_doubt=False)
    return _base(checkout, sides, theirs, landing(checkout, sides.pending, sides.upstream, in_doubt=False))


def doubtful_base(checkout: Checkout, sides: Sides) -> str:
    theirs = _with_the_rest(checkout, sides.proposal, sides.head, in_doubt=True)
    # A proposal's commits would pass for copies of their own squashes.
    find = landing if sides.proposal and _has_pulled(checkout, sides) else _with_the_rest
    ours = find(checkout, sides.pending, sides.upstream, in_doubt=not sides.proposal)
    if any(ours) and (original := _before_an_amend(checkout, sides)):
        return common_tree(checkout, sides.head, sides.upstream, original)
    return _base(checkout, sides, theirs, ours)


def _has_pulled(checkout: Checkout, sides: Sides) -> bool:
    """Commits of a default branch below ours are news to a proposal, and nothing that it has taken back."""
    repo = checkout.repo
    tips = [tip for remote in repo.remotes for tip in repo.default_tips(remote)]
    own = changes.commit_ids(repo, [sides.head], History(tips))
    return any(commit.oid not in own for commit in sides.pending)


def _with_the_rest(checkout: Checkout, own: Sequence[Commit], other: str, *, in_doubt: bool) -> Landing:
    """Where a part of pushed commits has landed, a reviewer or an amend may have taken back the rest."""
    whole, parts = landing(checkout, own, other, in_doubt=in_doubt)
    earlier = {change.path for commit in own[:whole] for change in commit.changes}
    # A squash cannot show the correction of what an earlier one brought.
    is_new = (not any(c.path in earlier and checkout.note_at(c.path) for c in x.changes) for x in own[whole:])
    stop = whole + len(list(takewhile(bool, is_new)))
    for count, commit in reversed(list(enumerate(own, start=1))[whole:stop]):
        paths = (part.change.path for part in parts.get(commit.oid, ()))
        has_words = any(checkout.note_at(path) or path == checkout.status for path in paths)
        if has_words and was_pushed(checkout.repo, commit.oid):
            return Landing(count, parts)
    return Landing(whole, parts)


def _before_an_amend(checkout: Checkout, sides: Sides) -> str | None:
    """The last commit that we pushed for review, if it has landed, and we have since made it anew."""
    repo, pushed = checkout.repo, proposed(checkout.repo)
    tip = next((oid for oid in reflog.visited(repo) if oid in pushed), None) if pushed else None
    own = changes.commits(repo, [tip], History([sides.head, sides.upstream])) if tip else []
    is_beside = own and any(each.parents == own[0].parents for each in sides.pending)
    is_made_anew = is_beside and _with_the_rest(checkout, own, sides.head, in_doubt=True).whole
    return (
        tip if is_made_anew and landed(checkout, own, [sides.upstream], in_doubt=True) == len(own) else None
    )


def _base(checkout: Checkout, sides: Sides, theirs: Landing, ours: Landing) -> str:
    taken, parts = list[str](), list[Part]()
    for own, (whole, found) in ((sides.proposal, theirs), (sides.pending, ours)):
        taken += [own[whole - 1].oid] if whole else []
        parts += (part for commit in own[whole:] for part in found.get(commit.oid, ()))
    return with_landed(checkout.repo, common_tree(checkout, sides.head, sides.upstream, *taken), parts)
