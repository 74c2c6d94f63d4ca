"""Whether a commit that makes the same change as others came from them, as a squash does."""

from collections.abc import Collection, Sequence

from git_floppy.formats.uid import is_random
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.proposed import was_pushed
from git_floppy.git.reflog import in_reflogs
from git_floppy.guard import trailer
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import versions_around

_CLOCK_ERROR_S = 24 * 3600


def came_from(
    checkout: Checkout,
    theirs: Sequence[Commit],
    run: Sequence[Commit],
    paths: Collection[str],
    *,
    with_more: bool,
    in_doubt: bool,
) -> bool:
    """For the first of `theirs`, which makes the change of `run` to these files. `in_doubt` is the guess.

    Dates prove little: clocks differ, an amend keeps the author's date, and a rebase renews the committer's.
    """
    repo, (commit, *since), last = checkout.repo, theirs, run[-1]
    is_later = commit.committed_at >= last.written_at
    if in_doubt:
        if last.written_at - commit.committed_at > _CLOCK_ERROR_S:
            return False
        # One that was fetched or rebased may have been on a branch that is pruned by now.
        if was_pushed(repo, last.oid) or (is_later and last.oid not in in_reflogs(repo, "commit")):
            return not are_independent(checkout, commit, last)
        return is_later and not is_a_coincidence(checkout, commit, run, with_more)
    if needs_proof := any(change.path in paths for each in since for change in each.changes):
        # A squash by `rebase` has the date of its first part.
        is_newer = commit.written_at >= last.written_at or commit.written_at in (x.written_at for x in run)
        is_later = is_newer and commit.committed_at >= last.committed_at
    if not is_later or is_a_coincidence(checkout, commit, run, with_more, needs_proof=needs_proof):
        return False
    return was_pushed(repo, last.oid) or any(
        commit.oid in in_reflogs(repo, x) for x in ("commit", "cherry-pick")
    )


def is_a_coincidence(
    checkout: Checkout, commit: Commit, run: Sequence[Commit], with_more: bool, *, needs_proof: bool = False
) -> bool:
    """Someone else may have made the same edit, but cannot have drawn the same uid."""
    repo, last = checkout.repo, run[-1].oid
    ours = changes.authors(repo, [each.oid for each in run])
    mine, other = _addresses(ours), _addresses(changes.authors(repo, [commit.oid]))
    is_wraps = trailer.is_wraps(checkout, commit)
    if mine & other and not (is_wraps and all(commit.written_at != each.written_at for each in run)):
        return False
    has_new_uid = not new_uids(checkout, [commit]).isdisjoint(new_uids(checkout, run))
    if mine & other:  # a wrap with a date of its own is a forge's squash, or was made on another machine
        return not (has_new_uid or was_pushed(repo, last))
    is_on_a_branch = not changes.commit_ids(repo, [last], History(remotes=list(repo.remotes)))
    was_pruned = not (needs_proof or is_on_a_branch) and was_pushed(repo, last)
    if is_wraps:
        return with_more or not (has_new_uid or was_pruned)
    # Whoever squashed our commits must have had them, and a forge then names their author.
    is_proven = has_new_uid or was_pruned or any(author in commit.message for author in ours)
    return not is_proven and (needs_proof or not is_on_a_branch)


def are_independent(checkout: Checkout, one: Commit, other: Commit) -> bool:
    """Whether they are the wraps of two people. A forge's squash has a trailer too, and follows a push."""
    repo = checkout.repo
    if not all(trailer.is_wraps(checkout, each) for each in (one, other)):
        return False
    if was_pushed(repo, one.oid) and was_pushed(repo, other.oid):
        return False
    authors = changes.authors(repo, [one.oid, other.oid])
    return len(_addresses(authors)) == 2 and not any(each in one.message + other.message for each in authors)


def _addresses(authors: Sequence[str]) -> set[str]:
    return {author.partition("<")[2].casefold() for author in authors}


def new_uids(checkout: Checkout, commits: Sequence[Commit]) -> set[str]:
    found = set()
    for commit in commits:
        before, after = ({v.note.uid for v in each} for each in versions_around(checkout, commit.changes))
        found |= set(filter(is_random, after - before))
    return found
