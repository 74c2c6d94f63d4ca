"""Merging into the branch of a rolling pull request, which a squash may have landed and left standing."""

from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.git import changes
from git_floppy.git.branches import branch_point
from git_floppy.git.changes import Commit, History, tree_of
from git_floppy.git.committing import commit_tree
from git_floppy.guard import trailer
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.landed_work import clean_merge, landing_of

# How many pushes back a landing is looked for.
_TRIED_TIPS = 60


class Landed(NamedTuple):
    # What the branch was at, and the default branch's commit that has all of that.
    tip: str
    landing: str


def last_landed(checkout: Checkout, tip: str, trunk: str) -> Landed | None:
    walk = ("rev-list", "--first-parent", f"--max-count={_TRIED_TIPS}", tip, f"^{trunk}")
    for oid in checkout.repo.git.text(*walk).split():
        if landing := landing_of(checkout, oid, [trunk]):
            return Landed(oid, landing)
    return None


def merged_into(checkout: Checkout, pending: Sequence[Commit], proposal: str) -> str | None:
    """First the default branch, as far as we have it, and then our wraps. None if that is not clean."""
    repo, head = checkout.repo, pending[-1].oid
    if not (trunk := branch_point(repo, head)) or not (bases := repo.merge_bases(proposal, trunk)):
        return None
    tree: str | None = tree_of(repo, proposal)
    if trunk not in bases:
        found = last_landed(checkout, proposal, trunk)
        base = found.tip if found and not repo.is_ancestor(found.landing, proposal) else bases[0]
        tree = clean_merge(checkout, base, proposal, tree_of(repo, trunk))
    for commit in changes.commits(repo, [head], History([proposal, trunk])):
        if commit.is_merge and commit.subject not in trailer.OUR_MERGES:
            return None  # it may have more, by hand
        if tree and not commit.is_merge:
            tree = clean_merge(checkout, next(iter(commit.parents), None), commit.oid, tree)
    return tree and commit_tree(repo, tree, [proposal, head], f"{trailer.OUR_MERGE}\n".encode())


def merged_as_open(checkout: Checkout, head: str, trunk: str) -> str | None:
    """For wraps that are known not to have landed, whatever the default branch has that looks like them."""
    repo = checkout.repo
    tree = clean_merge(checkout, next(iter(repo.merge_bases(head, trunk)), None), head, tree_of(repo, trunk))
    return tree and commit_tree(repo, tree, [trunk, head], f"{trailer.OUR_MERGE}\n".encode())
