"""Finding the commits whose changes a remote has in commits of its own, as after a squash merge."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats.uid import is_random
from git_floppy.git import changes
from git_floppy.git.changes import Change, Commit, History, tree_of
from git_floppy.git.objects import TreeEntry
from git_floppy.git.repo import Repo
from git_floppy.git.tree_merge import edited_tree
from git_floppy.guard import trailer
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import same_notes, versions_around
from git_floppy.merge.conflicts import Unmerged
from git_floppy.merge.trees import common_tree, merged_tree
from git_floppy.views.stored import CommitView


def landed(checkout: Checkout, ours: Sequence[Commit], tips: Sequence[str]) -> int:
    """How many of our commits, from the first on, the history of `tips` has taken in.

    Merged again, they would undo what was done to their notes since.
    """
    if not (ours and tips and all(commit.parents for commit in ours)):
        return 0
    theirs = changes.commits(checkout.repo, tips, History([ours[-1].oid]), checkout.places_in_code)
    changed = [(commit, {change.path for change in commit.changes}) for commit in theirs]

    def taker(run: Sequence[Commit], before: int, *, with_more: bool) -> int | None:
        """The place of their first commit that is made of these."""
        touched, among = {change.path for commit in run for change in commit.changes}, changed[:before]
        if all(touched.isdisjoint(its) for _, its in among) or not _has_one_end(run):
            return None
        paths = _telling_changes(checkout, run)
        places = (place for place, (_, its) in enumerate(among) if paths and paths <= its)
        return next((place for place in places if _is_made_of(checkout, theirs[place], run, with_more)), None)

    def longest_exact(start: int) -> tuple[int, int]:
        """Its end and its taker. The first taker counts: a later one may lack what undid a part of that."""
        found, before = 0, len(theirs)
        for end in range(len(ours), start, -1):
            if (place := taker(ours[start:end], before, with_more=False)) is not None:
                found, before = end, place
        return found, before

    start = 0
    while ends := range(start + 1, len(ours) + 1):
        exact, before = longest_exact(start)
        # The shortest, as a later commit that undoes a part would pass for a part of it too.
        amended = (end for end in ends if taker(ours[start:end], before, with_more=True) is not None)
        if not (end := next(amended, 0) or exact):
            break
        start = end
    return start


def landed_files(checkout: Checkout, ours: Sequence[Commit], tips: Sequence[str]) -> dict[str, list[Change]]:
    """For each of our commits, its changes to single files that the history of `tips` has taken in.

    A reviewer may have reworded or dropped the rest of it.
    """
    if not (ours and tips):
        return {}
    makers: dict[tuple[str, TreeEntry | None], list[Commit]] = {}
    for commit in changes.commits(checkout.repo, tips, History([ours[-1].oid]), checkout.places_in_code):
        for path, _, new in commit.changes:
            makers.setdefault((path, new), []).append(commit)
    found: dict[str, list[Change]] = {}
    for commit in ours:
        takers = {each.oid: each for path, _, new in commit.changes for each in makers.get((path, new), ())}
        for taker in (each for each in takers.values() if each.committed_at >= commit.written_at):
            if (alike := _made_alike(checkout, commit, taker)) and not _is_a_coincidence(
                checkout, taker, [commit], with_more=True
            ):
                found.setdefault(commit.oid, []).extend(alike)
    return found


def _made_alike(checkout: Checkout, ours: Commit, theirs: Commit) -> list[Change]:
    """A move counts whole or not at all."""
    made = {(path, new) for path, _, new in theirs.changes}
    paths = {path for path, _, new in ours.changes if (path, new) in made}
    paths = {path for path in paths if checkout.note_at(path) or checkout.is_list(path)}
    pairs = (same_notes(*versions_around(checkout, each.changes)) for each in (ours, theirs) if paths)
    moves = [{was.path, now.path} for each in pairs for was, now in each]
    while split := [ends for ends in moves if ends & paths and ends - paths]:
        paths.difference_update(*split)
    return [change for change in ours.changes if change.path in paths]


def with_landed(repo: Repo, base: str, taken: Iterable[Change]) -> str:
    """The tree to merge from, so that those changes are not made again, and their corrections count."""
    edits = {change.path: change.new for change in taken}
    return edited_tree(repo, base, edits) if edits else base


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
    if not commit.parents or commit.committed_at < run[-1].written_at:
        return False
    if _is_a_coincidence(checkout, commit, run, with_more):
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


def _is_a_coincidence(checkout: Checkout, commit: Commit, run: Sequence[Commit], with_more: bool) -> bool:
    """Someone else may have made the same edit, but cannot have drawn the same uid."""
    repo, last = checkout.repo, run[-1].oid
    ours, theirs = (changes.authors(repo, [c.oid for c in side]) for side in (run, [commit]))
    if not set(ours).isdisjoint(theirs):
        return False
    before, after = ({v.note.uid for v in each} for each in versions_around(checkout, commit.changes))
    has_new_uid = any(map(is_random, after - before))
    if trailer.is_wraps(checkout, commit):
        return with_more or not has_new_uid
    # Whoever squashed our commits must have had them, and a forge then names their author.
    is_credited = any(author in commit.message for author in ours)
    return not (has_new_uid or is_credited) and bool(
        changes.commit_ids(repo, [last], History(remotes=list(repo.remotes)))
    )


def returning_notes(
    checkout: Checkout, ours: Sequence[Commit], head: str, tip: str, is_withdrawn: Callable[[str], bool]
) -> Iterator[Finding]:
    """Notes that came and went here, and that `tip` brings back from a squash which someone amended."""
    created = set()
    for commit in ours:
        before, after = ({v.note.uid for v in each} for each in versions_around(checkout, commit.changes))
        created |= set(filter(is_random, after - before))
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
