"""A bare name falls to a note in a folder, or to a private one, once the note with that whole id is gone."""

from git_floppy.base.errors import UsageError
from git_floppy.base.paths import join
from git_floppy.base.text import command
from git_floppy.catalog.entries import Entry
from git_floppy.formats.note import Note
from git_floppy.formats.uid import implied_uid
from git_floppy.git.changes import last_written_in
from git_floppy.notes.changeset import Changeset
from git_floppy.views.stored import CommitView


def check_not_a_stand_in(change: Changeset, given: str, entry: Entry, verb: str) -> None:
    """Before a note's words are replaced, superseded or purged. It may be a retry, or a stale id."""
    if given.removesuffix(".md") != entry.stem or entry.id == entry.stem or entry.archived:
        return
    # A private note stands in for the shared one at its own path too.
    paths = {f"{entry.stem}.md"} | ({entry.within} if change.catalog.scope(entry).is_private else set())
    if any(_was_anothers(change, path, entry) for path in paths):
        message = f"the note that was called {entry.stem} is gone or renamed, and {entry.id} is another note"
        raise UsageError(
            message, f"if you mean that one, give its whole id: git floppy {verb} {command(entry.id)}"
        )


def _was_anothers(change: Changeset, path: str, entry: Entry) -> bool:
    withdrawals, project = change.retraction.withdrawals, change.layout.project
    own = withdrawals.of_uid(entry.uid), withdrawals.of_purge(path, entry.uid)
    if any(record in withdrawals for record in own):
        return False
    repo, place = project.repo, join(project.folder, path)
    head = repo and repo.commit()
    if not (repo and head and (commit := last_written_in(repo, head, place))):
        return withdrawals.has_name(path)
    was = Note(path, text if isinstance(text := CommitView(repo, commit).text(place), str) else "")
    uid = was.uid or implied_uid(project.name, path)
    return uid != entry.uid and was.body.strip() != change.catalog.text(entry).strip()
