"""A bare name falls to another note that answers to it, when the note with that whole id is not there."""

from git_floppy.base.errors import UsageError
from git_floppy.base.paths import join
from git_floppy.base.text import command
from git_floppy.catalog.entries import Entry
from git_floppy.formats.note import Note
from git_floppy.formats.uid import implied_uid
from git_floppy.git.changes import last_written_in
from git_floppy.notes.changeset import Changeset
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View


def check_not_a_stand_in(change: Changeset, given: str, entry: Entry, verb: str) -> None:
    """Before a note is changed. It may be a retry, a stale id, or the id of another branch."""
    name = given.strip().removesuffix(".md")
    if "/" in name or name in (entry.id, entry.key) or entry.archived:
        return
    # A private note stands in for the shared one at its own path too.
    paths = {f"{name}.md"} | ({entry.within} if change.catalog.scope(entry).is_private else set())
    if any(_was_anothers(change, path, entry) for path in paths):
        message = (
            f"the note called {name} is gone, renamed or on another branch, and {entry.id} is another note"
        )
        raise UsageError(
            message, f"if you mean that one, give its whole id: git floppy {verb} {command(entry.id)}"
        )


def _was_anothers(change: Changeset, path: str, entry: Entry) -> bool:
    withdrawals, project = change.retraction.withdrawals, change.layout.project
    own = withdrawals.of_uid(entry.uid), withdrawals.of_purge(path, entry.uid)
    if any(record in withdrawals for record in own):
        return False
    repo, place = project.repo, join(project.folder, path)
    views: list[View] = [DiskView(top) for top in repo.other_worktrees] if repo else []
    views += [CommitView(repo, commit)] if repo and (commit := last_written_in(repo, place)) else []
    if not (notes := [Note(path, text) for view in views if isinstance(text := view.text(place), str)]):
        return withdrawals.has_name(path)
    own_text = change.catalog.text(entry).strip()
    return any(
        (x.uid or implied_uid(project.name, path)) != entry.uid and x.body.strip() != own_text for x in notes
    )
