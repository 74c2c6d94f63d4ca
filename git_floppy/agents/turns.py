"""Whether a turn made commits and wrote nothing down."""

import os
from contextlib import suppress

from git_floppy.base.errors import FloppyError
from git_floppy.git.changes import between
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.memory import kinds
from git_floppy.views.disk import walk

_MAKES_A_COMMIT = ("commit", "cherry-pick", "revert")


def left_no_record(layout: Layout, head: str, began: float) -> bool:
    """`head` is the commit that the turn began on, "" on an unborn branch, and `began` the time."""
    return (
        _committed_since(layout.repo, head)
        and not _memory_changed_since(layout, began)
        and not _only_wrapped_since(layout, head)
    )


def _only_wrapped_since(layout: Layout, head: str) -> bool:
    """Whether the commits hold nothing but memory, which an earlier turn wrote."""
    paths = [change.path for change in between(layout.repo, head or None, "HEAD")]
    return bool(paths) and all(path == layout.config.statuses_now or layout.scope_of(path) for path in paths)


def _committed_since(repo: Repo, head: str) -> bool:
    """By the reflog, since a pull or a checkout also moves HEAD and is nobody's work."""
    log = repo.git.lookup("log", "-g", "-n", "500", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
    for line in (log or "").split("\n"):
        commit, _, action = line.partition(" ")
        if commit == head:
            break
        if action.startswith(_MAKES_A_COMMIT):
            return True
    return False


def _memory_changed_since(layout: Layout, moment: float) -> bool:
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
