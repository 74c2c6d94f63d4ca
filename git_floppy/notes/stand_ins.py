"""A bare name falls to another note that answers to it, when the note with that whole id is not there."""

from git_floppy.base.errors import UsageError
from git_floppy.base.paths import below, join
from git_floppy.base.text import command
from git_floppy.catalog.entries import Entry
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.formats.uid import implied_uid
from git_floppy.git.changes import last_written
from git_floppy.notes.changeset import Changeset
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View


def check_not_a_stand_in(change: Changeset, given: str, entry: Entry, verb: str) -> None:
    """Before a note is changed. It may be a retry, a stale id, or the id of another branch."""
    name = given.strip().removesuffix(".md")
    if "/" in name or name in (entry.id, entry.key) or entry.archived:
        return
    if _was_anothers(change, f"{name}.md", entry):
        message = (
            f"the note called {name} is gone, renamed or on another branch, and {entry.id} is another note"
        )
        raise UsageError(
            message, f"if you mean that one, give its whole id: git floppy {verb} {command(entry.id)}"
        )


def _was_anothers(change: Changeset, name: str, entry: Entry) -> bool:
    """Whether another shared note, in any folder, has lately had this file name."""
    withdrawals, project = change.retraction.withdrawals, change.layout.project
    own = withdrawals.of_uid(entry.uid), withdrawals.of_purge(name, entry.uid)
    if any(record in withdrawals for record in own):
        return False
    repo, places = project.repo, list[tuple[View, str]]()
    if repo:
        written = last_written(repo, project.folder, name)
        places += ((CommitView(repo, commit), path) for path, commit in written.items())
        places += ((DiskView(top), join(project.folder, name)) for top in repo.other_worktrees)
    texts = ((below(path, project.folder) or path, view.text(path)) for view, path in places)
    notes = [Note(path, text) for path, text in texts if isinstance(text, str) and kinds.is_note(path)]
    own_text = change.catalog.text(entry).strip()
    # A focus's facts, and another machine's notes, do not answer to a short name.
    others = (x for x in notes if not kinds.subscope(x.path) and x.body.strip() != own_text)
    is_own_place = entry.scope == project.name
    return any(
        (x.uid or implied_uid(project.name, x.path)) != entry.uid
        and not (is_own_place and x.path == entry.within)
        for x in others
    ) or (not notes and withdrawals.has_name(name))
