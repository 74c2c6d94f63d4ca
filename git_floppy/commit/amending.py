"""What a wrap itself changes in the memory before it commits. All of it goes into one changeset."""

from collections.abc import Sequence
from contextlib import suppress

from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import join
from git_floppy.catalog.catalog import open_catalog
from git_floppy.commit.bringing import bring_from_main
from git_floppy.commit.companions import take_companions
from git_floppy.commit.next_commit import NextCommit
from git_floppy.commit.owed_pointers import Owed, add_pointers, is_short_of_room, make_room
from git_floppy.commit.request import Request
from git_floppy.commit.stale_words import stale_words
from git_floppy.config import syntax
from git_floppy.formats import compose, kinds
from git_floppy.formats.note import Note
from git_floppy.formats.uid import new_uid
from git_floppy.git import changes
from git_floppy.guard.regressions import ratchet
from git_floppy.guard.state import State
from git_floppy.layout.resolver import Layout
from git_floppy.memory.branch_work import branch_fields
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import (
    Version,
    versions_around,
    versions_in,
)
from git_floppy.memory.sizes import Sizes
from git_floppy.notes.changeset import Changeset
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView


def amend(
    layout: Layout, commits: Sequence[NextCommit], request: Request, owed: Owed | None, moving: Sequence[str]
) -> Changeset:
    """Stages the changes and adds them to the commits. Nothing is written."""
    change = Changeset(open_catalog(layout))
    project = next((each for each in commits if each.repo is layout.project.repo), None)
    for next_commit in commits:
        checkout, views = next_commit.checkout, (next_commit.before, DiskView(next_commit.repo.top))
        before, after = (versions_in(checkout, view, next_commit.changed) for view in views)
        change.hand_moves.withdraw_removed(checkout, before, after, wrapped=next_commit.taken)
        change.hand_moves.withdraw_deleted_focuses(checkout, next_commit.before, next_commit.taken)
        for view, paths in next_commit.removals:
            change.hand_moves.withdraw_reverted(checkout, view, paths)
        _tell_from_purged(change, next_commit, before, after)
        _tell_from_originals(change, next_commit)
        _record_branch(change, next_commit)
        next_commit.remarks += filter(None, (stale_words(change, each) for each in next_commit.outworded))
        for area, index, stale in next_commit.stale_pointers:
            editor = change.followers.indexes(layout.scopes[area.scope])
            editor.renew_line(index, stale.pointer.text, stale.note)
    brought = []
    if project and request.from_main:
        brought = bring_from_main(change, project, moving if request.paths else None)
    if project and owed:
        add_pointers(change, project, owed)
    change.settle()
    commits[0].remarks += change.followers.remarks
    for typed, content in change.files.changed.items():
        holder = ref.scope.repo if (ref := layout.scope_of(typed)) else layout.repo
        for next_commit in (each for each in commits if holder and each.repo.top == holder.top):
            path = next_commit.checkout.locate(typed)
            # Another writer's new note is theirs to wrap, even where a link in it has changed.
            if path and (
                path in next_commit.taken
                or path not in next_commit.changed
                or next_commit.before.exists(path)
            ):
                next_commit.take_staged(path, content)
    if project and brought:
        take_companions(project, brought)
    if project and request.raise_quota:
        _raise_quota(change, project)
    elif project and (owed or is_short_of_room(project)):
        make_room(change, project)
    elif project and None in project.taken.values():
        _lower_needless_raises(change, project)
    return change


def withdraw_made_private(checkout: Checkout, *, is_allowed: bool) -> None:
    """For a commit of the user's that removes notes, words or a focus, which other branches may still have.

    A move to the private scope counts at once, and a deletion if the commit `is_allowed`.
    """
    change, repo = Changeset(open_catalog(checkout.layout)), checkout.repo
    staged = changes.staged(repo, head := repo.commit())
    paths = [each.path for each in staged] if is_allowed else None
    before, after = versions_around(checkout, staged)
    # `git commit -a` leaves out the file that a note was moved to.
    untracked = (
        p for p, code in changes.uncommitted(repo, checkout.places).items() if code == changes.UNTRACKED
    )
    after = [*after, *versions_in(checkout, DiskView(repo.top), untracked)]
    change.hand_moves.withdraw_removed(checkout, before, after, wrapped=paths)
    change.hand_moves.withdraw_deleted_focuses(checkout, CommitView(repo, head), paths or ())
    change.record_withdrawals()


def _tell_from_purged(
    change: Changeset, next_commit: NextCommit, before: Sequence[Version], after: Sequence[Version]
) -> None:
    """Without a uid of its own, the file would pass for the purged note in a merge."""
    for path, area, note in next_commit.successors_of_purged(before, after):
        if area in next_commit.checkout.areas:
            _give_own_uid(change, next_commit.checkout.typed(path), note)


def _tell_from_originals(change: Changeset, next_commit: NextCommit) -> None:
    """Should its original go, a copy would pass for it. A draft's copy keeps the uid that holds it back."""
    for (path, area, note), original in next_commit.copies:
        ref = change.layout.scope_of(next_commit.checkout.typed(original.path))
        # Without its pointer, it may be a moved note that git has put back.
        is_listed = original.note.path in area.corpus(next_commit.after).mentioned
        withdrawals = change.retraction.withdrawals
        if withdrawals.of_move(note.uid, note.path, original.note.path) in withdrawals.reserves:
            continue
        is_published = ref and is_listed and change.retraction.is_published(ref, original.note, "")
        if ref and is_published and _give_own_uid(change, typed := next_commit.checkout.typed(path), note):
            next_commit.remarks.append(f"{typed} had the uid of {ref.typed}, and gets its own")


def _record_branch(change: Changeset, next_commit: NextCommit) -> None:
    for path, _, note in next_commit.without_branch:
        typed = next_commit.checkout.typed(path)
        if fields := branch_fields(change.layout, change.layout.project, note.values("paths")):
            with suppress(FloppyError):  # a header that cannot be edited is lint's to name
                change.files.write(typed, compose.with_fields(change.files.text(typed) or "", fields))


def _lower_needless_raises(change: Changeset, next_commit: NextCommit) -> None:
    """Folded with the removal of the note that it was for, an unpushed raise would be refused."""
    checkout, area = next_commit.checkout, next_commit.checkout.project
    work = area and change.retraction.unpublished(change.layout.project, everywhere=False)
    if not (area and work and work.checkout.repo.top == checkout.repo.top and len(work.last_pushed) == 1):
        return
    before, after = State(checkout, work.last_pushed[0]), State(checkout, next_commit.after)
    old, new = (state.project and state.project.quota for state in (before, after))
    path, typed = (join(folder, kinds.QUOTA_FILE) for folder in (area.folder, area.typed))
    if not (old and new) or old.text == new.text or path in next_commit.changed:
        return
    text = new.text
    for key in (each.subject for each in ratchet(before, after) if each.subject in old.ceilings):
        text = syntax.assign(text, key, str(old.ceilings[key]))
    if text != new.text:
        change.files.write(typed, text)
        next_commit.take_staged(path, change.files.changed[typed])
        next_commit.remarks.append(f"lowering {typed} again, as the notes no longer need the raise")


def _give_own_uid(change: Changeset, typed: str, note: Note) -> bool:
    """Unless it has words that were taken back. The guard knows those by its present uid, or its name."""
    withdrawals = change.retraction.withdrawals
    if any(record in withdrawals for record in withdrawals.of_version(note)):
        return False
    change.files.write(typed, compose.with_fields(note.text, {"uid": new_uid()}))
    return True


def _raise_quota(change: Changeset, next_commit: NextCommit) -> None:
    area = next_commit.checkout.project
    assert area
    path, typed = (join(folder, kinds.QUOTA_FILE) for folder in (area.folder, area.typed))
    next_commit.take({path} & next_commit.changed)
    corpus = area.corpus(next_commit.after)
    if not corpus.notes or (corpus.quota and corpus.quota.unreadable):
        return
    text = Sizes(corpus).fitting_lock()
    if corpus.quota is None or text != corpus.quota.text:
        change.files.write(typed, text)
        next_commit.take_staged(path, change.files.changed[typed])
        next_commit.remarks.append(f"{'raising' if corpus.quota else 'seeding'} {typed}")
