"""What a commit brings and a later one removes by hand. That may have been a move to a private file."""

from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.formats import kinds
from git_floppy.formats.uid import is_random
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.proposed import delivered
from git_floppy.git.reflog import in_reflogs
from git_floppy.git.repo import Repo
from git_floppy.guard.buried import is_old_archive
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import Version, fates, new_notes, same_notes, text_lines, versions_around
from git_floppy.privacy.audience import team_remotes


class Redaction(NamedTuple):
    was: Version
    now: Version
    lost: set[str]


def made_here(repo: Repo, commits: Sequence[Commit]) -> set[str]:
    """Those that are the user's to rewrite. An agent may commit under an address of its own."""
    own = repo.own_address()
    others = {commit.oid for commit in commits if commit.committer != own}
    if others:
        others -= changes.commit_ids(repo, sorted(others), History(remotes=list(repo.remotes)))
    if others:
        others -= in_reflogs(repo, "commit")
    return {commit.oid for commit in commits} - others


def never_shared(repo: Repo, unpushed: Sequence[Commit]) -> set[str]:
    """Of those made here. A new remote lacks a whole history, whose past may be no secret."""
    own = made_here(repo, unpushed)
    if all(commit.parents for commit in unpushed):
        return own
    address, committed = repo.own_address(), in_reflogs(repo, "commit")
    arrived = {each.oid for each in unpushed if each.committer != address} - committed
    shared = History(sorted(arrived | in_reflogs(repo, "clone")), team_remotes(repo))
    return own & changes.commit_ids(repo, [commit.oid for commit in unpushed], shared)


def may_remove(checkout: Checkout, commit: Commit) -> bool:
    """A merge shows no change where it drops what only one side had."""
    if commit.is_merge or any(not new and is_focus(checkout, path) for path, _, new in commit.changes):
        return True
    before, after = versions_around(checkout, [change for change in commit.changes if change.old])
    pairs = same_notes(before, after)
    return len(pairs) < len(before) or any(_is_redacted(was, now) for was, now in pairs)


def redactions(before: Sequence[Version], after: Sequence[Version]) -> list[Redaction]:
    """Lines that only went to another of these notes are not lost."""
    cut = [(was, now) for was, now in same_notes(before, after) if _is_redacted(was, now)]
    kept = {line for each in after for line in text_lines(each.note)} if cut else set()
    return [Redaction(was, now, lost) for was, now in cut if (lost := text_lines(was.note) - kept)]


def _is_redacted(was: Version, now: Version) -> bool:
    if text_lines(was.note) <= text_lines(now.note):
        return False
    from git_floppy.search.duplicates import is_a_redaction

    old, new = was.note, now.note
    is_described_less = is_a_redaction(f"{old.description} {old.body}", f"{new.description} {new.body}")
    return is_described_less or is_a_redaction(old.body, new.body)


def came_and_went(checkout: Checkout, commit: Commit, later: Sequence[Commit]) -> set[str]:
    """The notes and focuses that a commit adds or adds to, and `later` ones remove or redact."""
    if not later:
        return set()
    repo, tip = checkout.repo, later[-1].oid
    before, after = versions_around(checkout, commit.changes)
    notes = {each.path for each in new_notes(before, after)}
    pairs = same_notes(before, after)
    news = {now.path: _words(now) for now in after} | {
        now.path: _words(now) - _words(was) for was, now in pairs
    }
    focuses = {path for path, _, new in commit.changes if new and is_focus(checkout, path)}
    if not (notes or focuses or any(news.values())):
        return set()
    deleted = {change.path for each in later for change in each.changes if not change.new}
    since, fate = changes.between(repo, commit.oid, tip), fates(checkout, commit.oid, tip)
    gone = {
        path
        for path, now in fate.items()
        if not now or (is_old_archive(now.note) and not kinds.is_archived(path))
    }
    # Without a uid, a file that is deleted and written anew passes for the same note.
    anew = {
        p for p, now in fate.items() if now and now.path == p and p in deleted and not is_random(now.note.uid)
    }
    found = notes & gone | {c.path for c in since if c.path in focuses and (not c.new or c.path in deleted)}
    redacted = {was.path for was in after if (now := fate.get(was.path)) and _is_redacted(was, now)}
    # What is added afterwards does not bring the words back.
    for step in ([c for c in each.changes if news.get(c.path)] for each in later):
        edits = same_notes(*versions_around(checkout, step)) if step else ()
        redacted |= {was.path for was, now in edits if _is_redacted(was, now)}
    # A pull request may have brought them to the remote, in a reviewer's wording.
    if redacted and not changes.commit_ids(repo, [commit.oid], History(delivered(repo, repo.remotes))):
        redacted.clear()
    if doubtful := {path for path in (gone | anew | redacted) - found if news.get(path)}:
        # It may only have been moved and edited, or restored.
        kept = (_words(each) for each in versions_around(checkout, since)[1] if not is_old_archive(each.note))
        words = set().union(*kept)
        found |= {path for path in doubtful if news[path] - words}
    return found


def _words(version: Version) -> set[str]:
    return {kinds.stem(version.path), *(word for line in text_lines(version.note) for word in line.split())}


def is_focus(checkout: Checkout, path: str) -> bool:
    return kinds.is_focus(path) and checkout.any_area_of(path) is not None
