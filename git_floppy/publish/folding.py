"""Folding a wrap's unpushed commits into their net change, so that no draft ever leaves."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command, spaced
from git_floppy.commit.message import default_message, is_default
from git_floppy.formats import kinds
from git_floppy.git import changes, reflog
from git_floppy.git.changes import Change, Commit, History, tree_of
from git_floppy.git.committing import copy_commit
from git_floppy.git.proposed import delivered, proposed, was_pushed
from git_floppy.guard import trailer
from git_floppy.guard.removed import came_and_went, made_here
from git_floppy.guard.retracted import Retracted
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.landed import landed
from git_floppy.merge.landed_parts import landed_parts
from git_floppy.publish.drafts import DraftFile, corrected, drafts_in
from git_floppy.publish.outgoing import is_users_own, watched_in
from git_floppy.views.stored import CommitView


def only_here(
    checkout: Checkout, pending: Sequence[Commit], known: History, *, is_squash: bool = False
) -> Sequence[Commit]:
    """The commits that may be made anew: the remote lacks them, and no other branch or pull request has them.

    Folded with a later removal, such a one would cancel it, and a merge would bring the note back. A squash
    also takes those whose push may have failed, and those on other local branches, which the guard knows.
    """
    repo, head = checkout.repo, pending[-1].oid
    others = changes.other_heads(repo).values()
    # A branch at `head` has the corrections too.
    elsewhere = [] if is_squash else [oid for oid in others if oid != head]
    lacking = changes.commit_ids(repo, [head], known.plus(elsewhere))
    rest, tips = [commit for commit in pending if commit.oid in lacking], _tips(checkout, known)
    parts = landed_parts(
        checkout, rest, [*(_default_tips(checkout, known) if is_squash else tips), *others], in_doubt=True
    )
    sent = (
        History(delivered(repo, repo.remotes), list(repo.remotes)) if is_squash else History(proposed(repo))
    )
    unsent = changes.commit_ids(repo, [head], sent)
    ends = (
        place + 1
        for place, commit in enumerate(rest)
        if _has_an_edit(checkout, commit, [part.change for part in parts.get(commit.oid, ())])
        or (commit.oid not in unsent and _has_an_edit(checkout, commit, commit.changes))
    )
    return rest[max([_sent_and_merged(checkout, rest, tips), *ends]) :]


def _sent_and_merged(checkout: Checkout, ours: Sequence[Commit], tips: Sequence[str]) -> int:
    """How many of our first commits. A fold of our own looks like a forge's squash, but sent no draft."""
    repo, count = checkout.repo, landed(checkout, ours, tips, in_doubt=True)
    for old, new in reflog.folds(repo) if count else ():
        replaced = changes.commit_ids(repo, [old], History([new]))
        count = next((at for at, commit in enumerate(ours[:count]) if commit.oid in replaced), count)
    return count


def _tips(checkout: Checkout, known: History) -> list[str]:
    return [*known.commits, *changes.remote_tips(checkout.repo, known.remotes)]


def _default_tips(checkout: Checkout, known: History) -> list[str]:
    return [tip for remote in known.remotes for tip in checkout.repo.default_tips(remote)]


def unsent_drafts(checkout: Checkout, pending: Sequence[Commit], known: History) -> list[DraftFile]:
    """The corrected words that nothing shows the remote to have had."""
    repo = checkout.repo
    sent = known.plus(delivered(repo, known.remotes))
    lacking = changes.commit_ids(repo, [pending[-1].oid], sent) if pending else set()
    rest = [commit for commit in pending if commit.oid in lacking]
    rest = rest[_sent_and_merged(checkout, rest, _tips(checkout, known)) :]
    drafts = corrected(checkout, rest, sent)
    # A push that may have failed got through, if a part of it has been merged.
    own = list(takewhile(lambda commit: not commit.is_merge, rest))
    merged = landed_parts(checkout, own, _default_tips(checkout, known), in_doubt=True) if drafts else {}
    return [x for x in drafts if not (x.commit.oid in merged and was_pushed(repo, x.commit.oid))]


def check_none_unfolded(checkout: Checkout, pending: Sequence[Commit], known: Callable[[], History]) -> None:
    """A draft that could not be folded away does not go out unasked either."""
    if not corrected(checkout, pending):
        return
    history, repo = known(), checkout.repo
    if not (drafts := unsent_drafts(checkout, pending, history)):
        return
    commit, path, _ = drafts[0]
    others = ((name, tip) for name, tip in changes.other_heads(repo).items() if tip != pending[-1].oid)
    holder = next((name for name, tip in others if repo.is_ancestor(commit.oid, tip)), None)
    cause, remedy = f", as {holder} has it too" if holder else "", "wrap again with --squash"
    git = command(*checkout.git_command)
    if commit not in only_here(checkout, pending, history, is_squash=True):
        cause = ", as another branch, here or on a remote, may have a copy"
        remedy = f"delete that branch and {remedy}, or edit the commit: {git} rebase -i {commit.oid[:9]}^"
    hint = f"to leave the draft out, {remedy}\nif everyone may read it, run: {git} push"
    raise FloppyError(f"a commit with a draft of {checkout.typed(path)} cannot be folded{cause}", hint)


def _has_an_edit(checkout: Checkout, commit: Commit, some: Sequence[Change]) -> bool:
    """Among some of its changes. An index that changes beside a note only follows that."""
    has_notes = any(checkout.note_at(change.path) for change in commit.changes)
    return any(
        old
        and (checkout.note_at(path) or path == checkout.status or (checkout.is_list(path) and not has_notes))
        for path, old, _ in some
    )


def foldable(checkout: Checkout, unpushed: Sequence[Commit]) -> list[Commit]:
    """From the first wrap or draft on, as far as no commit of the user's own is built on them."""
    built_on: set[str] = set()
    for commit in reversed(unpushed):
        if commit.oid in built_on or is_users_own(checkout, commit):
            built_on.update((commit.oid, *commit.parents))
    run: dict[str, Commit] = {}
    by_hand = [x for x in unpushed[:-1] if x.oid not in built_on and not trailer.is_wraps(checkout, x)]
    drafts = {each.commit.oid for each in corrected(checkout, unpushed)} if by_hand else set()
    for place, commit in enumerate(unpushed):
        if commit.oid not in built_on and (
            trailer.is_wraps(checkout, commit)
            or run.keys() & commit.parents
            or commit.oid in drafts
            or _brings_what_goes_again(checkout, commit, unpushed[place + 1 :])
        ):
            run[commit.oid] = commit
    return list(run.values()) if len(run) > 1 else []


def _brings_what_goes_again(checkout: Checkout, commit: Commit, later: Sequence[Commit]) -> bool:
    is_ours = later and len(commit.parents) == 1 and made_here(checkout.repo, [commit])
    return bool(is_ours and came_and_went(checkout, commit, later))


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
    written = [commit for commit in run if not (is_default(checkout, commit.message) or commit.is_merge)]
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
    credits += (line for line in lines if line.startswith(trailer.AGENT_KEY))
    change_ids = [line for line in lines if line.startswith("Change-Id:")]
    kept = {*credits, *change_ids}
    bodies = (
        "\n".join(
            line for line in each.split("\n") if line not in kept and not line.startswith(trailer.KEY)
        ).strip()
        for each in written
    )
    return trailer.with_trailers("\n\n".join(dict.fromkeys([*bodies, default])), credits + change_ids[:1])
