"""What a commit brings and a later one removes by hand. That may have been a move to a private file."""

from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.guard.buried import is_old_archive
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import fates, new_notes, versions_around


def may_remove(checkout: Checkout, commit: Commit) -> bool:
    return any(
        not new and (checkout.note_at(path) or _is_focus(checkout, path)) for path, _, new in commit.changes
    )


def came_and_went(checkout: Checkout, commit: Commit, tip: str) -> set[str]:
    """The paths of the notes and focuses that a commit adds, and `tip` has nowhere."""
    notes = {each.path for each in new_notes(*versions_around(checkout, commit.changes))}
    later_notes = fates(checkout, commit.oid, tip) if notes else {}
    gone = {
        path
        for path, now in later_notes.items()
        if not now or (is_old_archive(now.note) and not kinds.is_archived(path))
    }
    focuses = {path for path, old, new in commit.changes if new and not old and _is_focus(checkout, path)}
    later = changes.between(checkout.repo, commit.oid, tip) if focuses else []
    return notes & gone | focuses & {change.path for change in later if not change.new}


def _is_focus(checkout: Checkout, path: str) -> bool:
    return path.endswith(f"/{kinds.FOCUS_FILE}") and checkout.any_area_of(path) is not None
