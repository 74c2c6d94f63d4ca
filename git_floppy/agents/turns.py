"""Whether a turn made commits and wrote nothing down."""

import os
from contextlib import suppress

from git_floppy.base.errors import FloppyError
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.memory import kinds
from git_floppy.views.disk import walk

_MAKES_A_COMMIT = ("commit", "cherry-pick", "revert")


def committed_since(repo: Repo, head: str) -> bool:
    """By the reflog, since a pull or a checkout also moves HEAD and is nobody's work."""
    log = repo.git.lookup("log", "-g", "-n", "500", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
    for line in (log or "").split("\n"):
        commit, _, action = line.partition(" ")
        if commit == head:
            break
        if action.startswith(_MAKES_A_COMMIT):
            return True
    return False


def memory_changed_since(layout: Layout, moment: float) -> bool:
    """An index counts, because it is all that shows of a note that was forgotten."""
    roots = filter(None, (*(scope.root for scope in layout.scopes.values()), layout.main_memory))
    paths = [
        file.path
        for root in roots
        for name, file in walk(root)
        if kinds.is_note(name) or kinds.is_index(name)
    ]
    for typed in (layout.config.statuses_now, layout.personal_status):
        with suppress(FloppyError):
            paths.append(layout.real_path(typed))
    return any(os.path.exists(path) and os.path.getmtime(path) >= moment for path in paths)
