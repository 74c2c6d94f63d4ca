"""One module for each verb, loaded only when that verb runs."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Protocol, cast

from git_floppy.verbs._outcome import Outcome

GROUPS = {
    "Set up": {
        "init": "start a memory in this repository, or adopt the notes that it has",
        "store": "wire the repository or branch that holds the project's memory",
        "workplace": "wire the repository that holds your private notes",
        "hooks": "install, remove or inspect the git hooks",
        "agents": "connect Claude Code, Codex, Gemini CLI or Cursor",
        "import": "copy in the memory of another tool",
        "config": "show or change settings",
        "env": "print the settings as shell variables",
        "path": "print the real path behind a typed one",
        "doctor": "check the wiring and the hooks, and say how to mend them",
    },
    "Open and close work": {
        "start": "print what an agent needs to begin work",
        "status": "show what is unwrapped, unpublished or nearly full",
        "check": "show what wrap would do, and change nothing",
        "wrap": "check, commit and publish the memory",
        "sync": "bring in and publish, committing nothing new",
    },
    "Gates": {
        "lint": "check the notes, indexes and ceilings",
        "guard": "check what a change may not do",
        "commit": "wrap the paths given, with your message",
        "quota": "show the ceilings, or raise those that are full",
        "index": "add missing pointers and drop dead ones",
    },
    "Notes": {
        "remember": "write a note and its pointer",
        "recall": "find the best notes for a task",
        "search": "find notes and show the matching text",
        "list": "list the notes",
        "show": "show a note and its history",
        "log": "list who added, changed, moved or removed which note",
        "update": "change, move or rename a note",
        "forget": "archive a note",
        "recover": "bring a note back",
        "resync": "rebuild the search cache",
        "stats": "count the notes by scope, type and state",
    },
    "Learning": {
        "feedback": "record which recalled notes helped",
        "episode": "record a run and its lesson",
        "distill": "turn episodes into notes",
        "consolidate": "propose notes to merge or drop",
    },
    "Personal": {
        "diary": "write or show today's private diary",
        "task": "keep a private list of tasks",
        "focus": "keep instructions and facts for one strand of work",
    },
    "Workspace": {
        "checkpoint": "save and restore the files of the workspace",
        "report": "write the state of the memory as one HTML page",
    },
}
# Called by hooks rather than by people, so help does not list them.
PLUMBING = {
    "git-hook": "run as a git hook or merge driver",
    "agent-hook": "run as an agent application's hook",
}
ALIASES = {"write": "remember"}
SUMMARIES = {name: summary for group in GROUPS.values() for name, summary in group.items()} | PLUMBING


class Verb(Protocol):
    """A verb's module. Its docstring is the description in its help."""

    EXAMPLE: str

    def add_arguments(self, parser: ArgumentParser) -> None: ...

    def writes(self, args: Namespace) -> bool:
        """Whether this call may change anything but the cache; FLOPPY_READONLY refuses those."""

    def run(self, args: Namespace, out: Outcome) -> None: ...


def load(name: str) -> Verb:
    module = f"{__name__}.{'import_' if name == 'import' else name.replace('-', '_')}"
    __import__(module)
    return cast(Verb, sys.modules[module])
