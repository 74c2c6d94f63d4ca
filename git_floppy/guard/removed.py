"""What a commit brings and a later one removes by hand. That may have been a move to a private file."""

from collections.abc import Sequence

from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.repo import Repo
from git_floppy.guard.buried import is_old_archive
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import Version, fates, new_notes, same_notes, text_lines, versions_around
from git_floppy.privacy.audience import team_remotes


def made_here(repo: Repo, commits: Sequence[Commit]) -> set[str]:
    """Those that are the user's to rewrite. An agent may commit under an address of its own."""
    own = repo.own_address()
    others = {commit.oid for commit in commits if commit.committer != own}
    if others:
        others -= changes.commit_ids(repo, sorted(others), History(remotes=list(repo.remotes)))
    if others:
        others -= changes.in_reflogs(repo, "commit")
    return {commit.oid for commit in commits} - others


def is_moving_house(repo: Repo, unpushed: Sequence[Commit]) -> bool:
    """Whether a remote lacks a whole history that has been elsewhere, so that its past is no secret."""
    if not (roots := [commit.oid for commit in unpushed if not commit.parents]):
        return False
    if not changes.commit_ids(repo, roots, History(remotes=team_remotes(repo))):
        return True
    own, committed = repo.own_address(), changes.in_reflogs(repo, "commit")
    is_teamwork = any(each.committer != own and each.oid not in committed for each in unpushed)
    return is_teamwork or bool(changes.in_reflogs(repo, "clone"))


def may_remove(checkout: Checkout, commit: Commit) -> bool:
    """A merge shows no change where it drops what only one side had."""
    return commit.is_merge or any(
        not new and (checkout.note_at(path) or _is_focus(checkout, path)) for path, _, new in commit.changes
    )


def came_and_went(checkout: Checkout, commit: Commit, tip: str) -> set[str]:
    """The paths of the notes and focuses that a commit adds or adds to, and `tip` has nowhere."""
    before, after = versions_around(checkout, commit.changes)
    notes = {each.path for each in new_notes(before, after)}
    news = {now.path: _words(now) - _words(was) for was, now in same_notes(before, after)}
    later_notes = fates(checkout, commit.oid, tip) if notes or any(news.values()) else {}
    gone = {
        path
        for path, now in later_notes.items()
        if not now or (is_old_archive(now.note) and not kinds.is_archived(path))
    }
    if edited := {path for path in gone if news.get(path)}:
        # One without a uid may only have been moved and edited.
        _, arrived = versions_around(checkout, changes.between(checkout.repo, commit.oid, tip))
        kept = set().union(*(_words(each) for each in arrived if not is_old_archive(each.note)))
        notes |= {path for path in edited if news[path] - kept}
    focuses = {path for path, old, new in commit.changes if new and not old and _is_focus(checkout, path)}
    later = changes.between(checkout.repo, commit.oid, tip) if focuses else []
    return notes & gone | focuses & {change.path for change in later if not change.new}


def _words(version: Version) -> set[str]:
    return {word for line in text_lines(version.note) for word in line.split()}


def _is_focus(checkout: Checkout, path: str) -> bool:
    return path.endswith(f"/{kinds.FOCUS_FILE}") and checkout.any_area_of(path) is not None
