"""Finding the commits whose changes a remote has in commits of its own, as after a squash merge."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History, tree_of
from git_floppy.guard.coincidence import came_from, new_uids
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import versions_around
from git_floppy.merge.conflicts import Unmerged
from git_floppy.merge.trees import common_tree, merged_tree
from git_floppy.views.stored import CommitView


def landed(checkout: Checkout, ours: Sequence[Commit], tips: Sequence[str], *, in_doubt: bool) -> int:
    """How many of our first commits the history of `tips` has taken in or, `in_doubt`, may have.

    Merged again, they would undo what was done to their notes since.
    """
    if not (ours and tips and all(commit.parents for commit in ours)):
        return 0
    theirs = changes.commits(checkout.repo, tips, History([ours[-1].oid]), checkout.places_in_code)
    changed = [{change.path for change in commit.changes} for commit in theirs]

    def taker(run: Sequence[Commit], places: range, *, with_more: bool) -> int | None:
        """The first of these places whose commit is made of `run`."""
        touched = {change.path for commit in run for change in commit.changes}
        if all(touched.isdisjoint(changed[place]) for place in places) or not _has_one_end(run):
            return None
        paths = _telling_changes(checkout, run)
        likely = (place for place in places if paths and paths <= changed[place])
        copied = partial(came_from, checkout, run=run, paths=paths, with_more=with_more, in_doubt=in_doubt)
        likely = (place for place in likely if copied(theirs[place:]))
        return next((place for place in likely if _is_made_of(checkout, theirs[place], run, with_more)), None)

    # Their commits count in order, and each once, for the shortest run that makes it: our later commits
    # may undo a part of that run, or make it again.
    start, unused = 0, 0
    while start < len(ours):
        found, stop = 0, len(theirs)
        for with_more in (False, True):
            for end in range(start + 1, len(ours) + 1):
                if (place := taker(ours[start:end], range(unused, stop), with_more=with_more)) is not None:
                    found, stop, is_used_up = end, place, not with_more
        if not found:
            break
        start, unused = found, stop + is_used_up
    return start


def _has_one_end(run: Sequence[Commit]) -> bool:
    parents = {parent for commit in run for parent in commit.parents}
    return all(commit.oid in parents for commit in run[:-1])


def _telling_changes(checkout: Checkout, run: Sequence[Commit]) -> set[str]:
    """The notes that differ after these commits or, if none does, the indexes and the status file."""
    if any(commit.is_merge for commit in run):
        diffs = (
            changes.between(checkout.repo, base, run[-1].oid) for base in changes.bases(checkout.repo, run)
        )
        net = set.intersection(*({change.path for change in each} for each in diffs))
    else:
        every = [change for commit in run for change in commit.changes]
        first, last = {c.path: c.old for c in reversed(every)}, {c.path: c.new for c in every}
        net = {path for path in first if first[path] != last[path]}
    return set(filter(checkout.note_at, net)) or set(filter(checkout.is_list, net))


def _is_made_of(checkout: Checkout, commit: Commit, run: Sequence[Commit], with_more: bool) -> bool:
    """Whether a later commit is just what `run` makes of its parent or, `with_more`, has all of that."""
    repo = checkout.repo
    if not commit.parents:
        return False
    ours, parent, result = (tree_of(repo, oid) for oid in (run[-1].oid, commit.parents[0], commit.oid))
    start, has_merges = run[0].parents[0], any(each.is_merge for each in run)

    def onto(theirs: str) -> str | None:
        with suppress(Unmerged):
            base = (
                common_tree(checkout, run[-1].oid, commit.parents[0], start)
                if has_merges
                else tree_of(repo, start)
            )
            tree, warnings = merged_tree(checkout, base, ours, theirs, None)
            return None if warnings else tree
        return None

    return onto(result) == result and onto(parent) != parent if with_more else onto(parent) == result


def returning_notes(
    checkout: Checkout, ours: Sequence[Commit], head: str, tip: str, is_withdrawn: Callable[[str], bool]
) -> Iterator[Finding]:
    """Notes that came and went here, and that `tip` brings back from a squash which someone amended."""
    created = new_uids(checkout, ours)
    had, has = versions_around(checkout, changes.between(checkout.repo, head, tip))
    for uid, (path, area, _) in {each.note.uid: each for each in has}.items():
        ref = checkout.layout.scope_of(checkout.typed(path))
        is_new = ref and not ref.is_archived and all(uid != each.note.uid for each in had)
        if not (ref and is_new and (uid in created or is_withdrawn(uid))):
            continue
        # If not, it is a copy of a note that we still have.
        if not area.corpus(CommitView(checkout.repo, head)).has_uid(uid):
            message = "you took this back, but the remote had it already, so it is here again"
            hint = f"to remove it there too, wrap after: git floppy forget {command(ref.id)}"
            yield Finding("published-already", ERROR, ref.typed, message, hint)
