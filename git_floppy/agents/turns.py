"""Whether a turn made commits and wrote nothing down."""

import os
from contextlib import suppress
from itertools import takewhile

from git_floppy.base.errors import FloppyError
from git_floppy.formats import kinds
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.views.disk import walk

_MAKES_A_COMMIT = ("commit", "cherry-pick", "revert")
_MOST_MOVES = 500


def reflog_mark(repo: Repo) -> str:
    """Where HEAD's reflog stands now, for `left_no_record`."""
    return next(iter(_reflog(repo, 1)), "")


def left_no_record(layout: Layout, mark: str, began: float) -> bool:
    """`mark` and `began` are the reflog mark and the time at which the turn began."""
    # By the reflog: a pull or a checkout also moves HEAD, and a commit may be on a branch since left.
    moves = (line.split("\t") for line in takewhile(mark.__ne__, _reflog(layout.repo, _MOST_MOVES)))
    commits = [commit for commit, _, action, *_ in moves if action.startswith(_MAKES_A_COMMIT)]
    return bool(commits) and not _memory_changed_since(layout, began) and not _only_wraps(layout, commits)


def _reflog(repo: Repo, most: int) -> list[str]:
    options = ("--no-show-signature", "--date=unix", "--format=%H%x09%gd%x09%gs")
    log = repo.git.lookup("log", "-g", f"-{most}", *options, "HEAD", "--")
    return log.split("\n") if log else []


def _only_wraps(layout: Layout, commits: list[str]) -> bool:
    """Whether the commits hold nothing but memory, which an earlier turn wrote."""
    options = ("--stdin", "--root", "-r", "-z", "--name-only", "--no-commit-id")
    request = "".join(f"{commit}\n" for commit in commits).encode()
    paths = layout.repo.git.fields("diff-tree", *options, stdin=request)
    return bool(paths) and all(path == layout.config.statuses_now or layout.scope_of(path) for path in paths)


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
