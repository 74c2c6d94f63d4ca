"""What each commit did to each note."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_floppy.formats import kinds
from git_floppy.formats.note import BRANCH
from git_floppy.git.changes import History
from git_floppy.git.log import LoggedCommit, log
from git_floppy.guard.trailer import AGENT_KEY
from git_floppy.layout.scope import NoteRef
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import Version, same_notes, versions_around

ADDED, CHANGED, MOVED, REMOVED = "added", "changed", "moved", "removed"
# A squash indents the messages that it takes in. Some applications sign as a co-author.
_AGENT = re.compile(
    rf"(?im)^\s*(?:{AGENT_KEY}: *(\w+)|Co-authored-by: *(claude|codex|gemini|cursor|copilot)\b.*"
    r"@(?:anthropic|openai|google|cursor|users\.noreply\.github)\.com>)"
)


class Event(NamedTuple):
    action: str
    before: Version | None
    after: Version | None
    commit: LoggedCommit
    checkout: Checkout

    @property
    def version(self) -> Version:
        """The note as it became or, if it went, as it last was."""
        version = self.before if self.action == REMOVED else self.after
        assert version
        return version

    def id_of(self, version: Version) -> str:
        return NoteRef(self.checkout.layout.scopes[version.area.scope], version.note.path).id

    @property
    def agent(self) -> str | None:
        found = _AGENT.search(self.commit.message)
        return (found[1] or found[2]).lower() if found else None

    @property
    def written_on(self) -> str | None:
        """The branch that a new note records."""
        note = self.version.note
        return note.value(BRANCH) if self.action == ADDED and note.branch_work else None


def events_in(checkout: Checkout, tips: Sequence[str], known: History) -> Iterator[Event]:
    """Newest first."""
    folders = [area.folder for area in checkout.areas]
    for commit in log(checkout.repo, tips, known, folders) if folders else ():
        before, after = versions_around(checkout, commit.changes)
        pairs = same_notes(before, after)
        old, new = ({pair[side].path for pair in pairs} for side in (0, 1))
        every: list[tuple[Version | None, Version | None]] = [
            *pairs,
            *((each, None) for each in before if each.path not in old),
            *((None, each) for each in after if each.path not in new),
        ]
        found = (Event(x, was, now, commit, checkout) for was, now in every if (x := _action(was, now)))
        yield from sorted(found, key=lambda event: event.version.path)


def _action(was: Version | None, now: Version | None) -> str | None:
    """To a reader, a note in the archive is gone."""
    old, new = (each if each and not kinds.is_archived(each.note.path) else None for each in (was, now))
    if not (old and new):
        return ADDED if new else REMOVED if old else None
    if old.path != new.path:
        return MOVED
    return CHANGED if old.note.text != new.note.text else None
