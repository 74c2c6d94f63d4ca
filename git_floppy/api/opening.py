"""Opening the memory for one operation."""

import os
from contextlib import suppress

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.readonly import is_readonly
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout, open_layout
from git_floppy.layout.scope import SCOPE_NAMES, Scope
from git_floppy.memory.interrupted import checkout_record, finish_changes, roots_left_staged


def open_memory(repo: Repo | None = None, folder: str = "", *, writing: bool = False) -> Layout:
    """With whatever a killed command left half done finished first."""
    layout = open_layout(repo, folder)
    # Whatever goes on to write tries again under its locks, and reports a failure.
    with suppress(FloppyError, OSError):
        if not is_readonly() and _finish_interrupted(layout, layout.config.lock_timeout_ms if writing else 0):
            layout = open_layout(layout.repo, folder)
    if writing:
        layout.prepare_to_write()
    return layout


def scope_named(layout: Layout, name: str) -> Scope:
    if name.lower() not in SCOPE_NAMES:
        raise UsageError(f"{name} is not a scope", f"choose from {', '.join(SCOPE_NAMES)}")
    return layout.scopes[name.lower()].require()


def _finish_interrupted(layout: Layout, timeout_ms: int) -> bool:
    """Returns whether there was a checkout, which may have brought other settings."""
    finish_changes(roots_left_staged(layout), timeout_ms)
    repos = (layout.repo, *(scope.repo for scope in layout.scopes.values()))
    if stopped := {repo.top for repo in repos if repo and os.path.exists(checkout_record(repo))}:
        from git_floppy.memory.checkouts import checkouts
        from git_floppy.publish.checkout import locked_repositories

        with locked_repositories(
            [each for each in checkouts(layout) if each.repo.top in stopped], timeout_ms
        ):
            pass
    return bool(stopped)
