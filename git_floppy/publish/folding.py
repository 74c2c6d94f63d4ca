"""Folding a wrap's unpushed commits into their net change, so that no draft ever leaves."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command, spaced
from git_floppy.commit.message import default_message, is_default
from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.git.changes import Change, Commit, History, tree_of
from git_floppy.git.committing import copy_commit
from git_floppy.git.proposed import proposed
from git_floppy.guard import trailer
from git_floppy.guard.removed import came_and_went, made_here
from git_floppy.guard.retracted import Retracted
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import fates, versions_around
from git_floppy.merge.landed import landed
from git_floppy.merge.landed_parts import landed_parts
from git_floppy.publish.drafts import (
    DraftFile,
    drafts_in,
    first_corrected,
    is_corrected_by_a_wrap,
    with_other_branches,
)
from git_floppy.publish.outgoing import is_users_own, watched_in
from git_floppy.views.stored import CommitView


class Reach(Enum):
    """Which unpublished commits count, of those that something else has too."""

    # None. Folded with a later removal, one would cancel it, and a merge would bring the note back.
    FOLD = auto()
    # Those on other local branches, which the guard knows when they return, and those whose push failed.
    SQUASH = auto()
    # Also those with a copy on another local branch, or on another remote.
    ALL = auto()


def only_here(
    checkout: Checkout, pending: Sequence[Commit], known: History, reach: Reach = Reach.FOLD
) -> Sequence[Commit]:
    """The commits that the remote lacks, even squashed, and that no other branch or pull request has."""
    repo, head = checkout.repo, pending[-1].oid
    elsewhere = with_other_branches(checkout, head, known) if reach is Reach.FOLD else known
    lacking = changes.commit_ids(repo, [head], elsewhere)
    rest = [commit for commit in pending if commit.oid in lacking]
    tips = [*known.commits, *changes.remote_tips(repo, known.remotes)]
    others = () if reach is Reach.ALL else changes.other_heads(repo).values()
    parts = landed_parts(checkout, rest, [*tips, *others], in_doubt=True)
    unproposed = changes.commit_ids(repo, [head], known._replace(commits=[*known.commits, *proposed(repo)]))

    def is_proposed(commit: Commit) -> bool:
        """pre-push records that, and cannot know whether the push will get through."""
        if commit.oid in unproposed or not _has_an_edit(checkout, commit, commit.changes):
            return False
        if reach is Reach.SQUASH and not changes.commit_ids(
            repo, [commit.oid], History([], list(repo.remotes))
        ):
            return True
        return reach is Reach.FOLD or _may_have_landed(checkout, commit, tips)

    ends = (
        place + 1
        for place, commit in enumerate(rest)
        if _has_an_edit(checkout, commit, [part.change for part in parts.get(commit.oid, ())])
        or is_proposed(commit)
    )
    return rest[max([landed(checkout, rest, tips, in_doubt=True), *ends]) :]


def _may_have_landed(checkout: Checkout, commit: Commit, tips: Sequence[str]) -> bool:
    """Whether the remote has changed its notes since or, if it has none, its other files."""
    paths = {change.path for change in commit.changes}
    paths = set(filter(checkout.note_at, paths)) or paths
    later = changes.commits(checkout.repo, tips, History([commit.oid])) if tips else []
    return any(change.path in paths for each in later for change in each.changes)


def check_none_unfolded(checkout: Checkout, pending: Sequence[Commit], known: Callable[[], History]) -> None:
    """A wrap's draft that could not be folded away does not go out unasked either."""
    if not first_corrected(checkout, pending):
        return
    history, repo = known(), checkout.repo
    if not (draft := first_corrected(checkout, only_here(checkout, pending, history, Reach.ALL))):
        return
    others = ((name, tip) for name, tip in changes.other_heads(repo).items() if tip != pending[-1].oid)
    holder = next((name for name, tip in others if repo.is_ancestor(draft.commit.oid, tip)), None)
    cause, remedy = f", as {holder} has it too" if holder else "", "wrap again with --squash"
    if all(each.oid != draft.commit.oid for each in only_here(checkout, pending, history, Reach.SQUASH)):
        cause, remedy = (
            ", as a branch here or on another remote has a copy",
            f"delete that branch, and {remedy}",
        )
    push = command(*checkout.git_command, "push")
    hint = f"to leave the draft out, {remedy}\nif everyone may read it, run: {push}"
    raise FloppyError(f"a wrap with a draft of {checkout.typed(draft.path)} cannot be folded{cause}", hint)


def _has_an_edit(checkout: Checkout, commit: Commit, some: Sequence[Change]) -> bool:
    """Among some of its changes. An index that changes beside a note only follows that."""
    has_notes = any(checkout.note_at(change.path) for change in commit.changes)
    return any(
        old
        and (checkout.note_at(path) or path == checkout.status or (checkout.is_list(path) and not has_notes))
        for path, old, _ in some
    )


def foldable(checkout: Checkout, unpushed: Sequence[Commit]) -> list[Commit]:
    """From the first wrap or deleted draft on, as far as no commit of the user's own is built on them."""
    built_on: set[str] = set()
    for commit in reversed(unpushed):
        if commit.oid in built_on or is_users_own(checkout, commit):
            built_on.update((commit.oid, *commit.parents))
    run: dict[str, Commit] = {}
    for place, commit in enumerate(unpushed):
        if commit.oid not in built_on and (
            trailer.is_wraps(checkout, commit)
            or run.keys() & commit.parents
            or _brings_what_goes_again(checkout, commit, unpushed[place + 1 :])
        ):
            run[commit.oid] = commit
    return list(run.values()) if len(run) > 1 else []


def _brings_what_goes_again(checkout: Checkout, commit: Commit, later: Sequence[Commit]) -> bool:
    """What the `later` ones delete, or a wrap among them corrects. Edits by hand keep their history."""
    if not later or len(commit.parents) != 1 or not made_here(checkout.repo, [commit]):
        return False
    values = [each for each in versions_around(checkout, commit.changes)[1] if each.note.value("key")]
    fate = fates(checkout, commit.oid, later[-1].oid) if values else {}
    is_replaced = any((now := fate.get(was.path)) and now.note.body != was.note.body for was in values)
    return (
        is_replaced
        or is_corrected_by_a_wrap(checkout, commit, later)
        or bool(came_and_went(checkout, commit, later))
    )


def folded(checkout: Checkout, run: Sequence[Commit], retracted: Retracted) -> tuple[str, bool]:
    """The commit to put in place of the last of `run`, with the same files, and whether all messages stay."""
    repo, head, parents = checkout.repo, run[-1].oid, changes.bases(checkout.repo, run)
    first, *others = [changes.between(repo, parent, head) for parent in parents] or [
        changes.between(repo, None, head)
    ]
    differing = [{change.path for change in each} for each in others]
    net = [change for change in first if all(change.path in each for each in differing)]
    drafts = list(drafts_in(checkout, run))
    # A commit that someone made by hand stays as it is, unless that would publish a draft.
    is_ours = all(trailer.is_wraps(checkout, commit) for commit in run)
    code = {change.path for change in net if checkout.is_code_path(change.path)}
    if not (is_ours or drafts) or code - watched_in(checkout, run):
        return head, True
    written = [commit for commit in run if not (is_default(commit.message) or commit.is_merge)]
    if len(parents) == 1 and not net:
        return parents[0], not written
    last = CommitView(repo, head)
    kept = [
        commit.message
        for commit in written
        if not _may_tell_of(commit, drafts, last)
        and retracted.messages.harmless(checkout, commit, commit.message) == commit.message
    ]
    authors = changes.authors(repo, [commit.oid for commit in run if not commit.is_merge])[1:]
    message = _message(default_message(checkout, net), kept, run, authors)
    words = trailer.stamped(checkout, message, net)
    # With an earlier date, an older commit of the remote's could pass for its squash.
    tip = copy_commit(repo, run[0].oid, tree_of(repo, head), parents, words, run[-1].written_at)
    return tip, len(kept) == len(written)


def _may_tell_of(commit: Commit, drafts: Sequence[DraftFile], last: CommitView) -> bool:
    """Whether a commit has a draft or removes one, or its message has the name of one that is gone."""
    removed, said = {change.path for change in commit.changes if not change.new}, spaced(commit.message)
    return any(
        draft.commit.oid == commit.oid
        or draft.path in removed
        or (
            spaced(kinds.stem(draft.path.replace(f"/{kinds.FOCUS_FILE}", ".md"))) in said
            and not last.exists(draft.path)
        )
        for draft in drafts
    )


def _message(default: str, written: Sequence[str], run: Sequence[Commit], authors: Sequence[str]) -> str:
    """Sign-offs stay, and so does the id by which Gerrit knows a change."""
    found = (line for commit in run for line in trailer.trailers(commit.message))
    lines = list(dict.fromkeys([*found, *(f"Co-authored-by: {author}" for author in authors)]))
    credits = [line for line in lines if line.partition(":")[0].lower().endswith("-by")]
    change_ids = [line for line in lines if line.startswith("Change-Id:")]
    kept = {*credits, *change_ids}
    bodies = (
        "\n".join(
            line for line in each.split("\n") if line not in kept and not line.startswith(trailer.KEY)
        ).strip()
        for each in written
    )
    return trailer.with_trailers("\n\n".join(dict.fromkeys([*bodies, default])), credits + change_ids[:1])
