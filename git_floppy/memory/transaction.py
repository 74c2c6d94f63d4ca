"""Changing many files as one: all of them or none, also on a full disk or after a kill.

Every new file is first written to a staging folder in its root, with a plan. Renaming one plan commits
the whole. From then on only renames are left, which the next command finishes if this one cannot.
"""

import errno
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.errors import PartlyDone, as_failure
from git_floppy.base.locks import locked_folders
from git_floppy.base.paths import ancestors
from git_floppy.formats.kinds import is_archived
from git_floppy.layout.scope import contained
from git_floppy.memory.interrupted import STAGING

# The endings of a plan's name, before and after the commit.
_PREPARED, _COMMITTED = ".prepared", ".committed"


class Step(NamedTuple):
    """One file below a root: as it was seen, and as it is to be. None is no file."""

    root: str
    path: str
    old: bytes | None
    new: bytes | None
    private: bool = False
    # None keeps the permissions that the file has.
    executable: bool | None = None


def apply(steps: Sequence[Step], timeout_ms: int) -> None:
    """An OSError means that nothing changed."""
    steps = [step for step in steps if step.old != step.new or step.executable is not None]
    for step in steps:
        _check_writable(step)
    roots = sorted({step.root for step in steps})
    for root, private in {(step.root, step.private) for step in steps}:
        files.make_folder(root, private=private)
    with locked_folders(roots, timeout_ms):
        for root in roots:
            finish(root, timeout_ms)
        name = os.urandom(8).hex()
        with _discarded_on_failure(roots):
            for root in roots:
                _prepare(root, name, roots, [step for step in steps if step.root == root])
        _play(name, roots, may_undo=True)


def finish(root: str, timeout_ms: int) -> None:
    """Carry out a change that was committed and then interrupted, or drop one that was not. Hold the lock."""
    if os.path.islink(staging := f"{root}/{STAGING}"):
        raise NotADirectoryError(errno.ENOTDIR, "this name is reserved, so remove the link", staging)
    if not os.path.isdir(staging):
        return
    plans = [
        each.rpartition(".")[0] for each in os.listdir(staging) if each.endswith((_PREPARED, _COMMITTED))
    ]
    name = next(iter(plans), "")
    # By where this root is now, in case its folder was moved or copied meanwhile.
    others = _read_plan(root, name)[0] if name else []
    with locked_folders(others, timeout_ms):
        roots = [each for each in (root, *others) if name and _plan_file(each, name)]
        if any(os.path.exists(f"{each}/{STAGING}/{name}{_COMMITTED}") for each in roots):
            _play(name, roots, may_undo=False)
        else:
            _discard({root, *roots})


def _check_writable(step: Step) -> None:
    target = contained(step.root, step.path, f"{step.root}/{step.path}")
    folder = files.nearest_folder(os.path.dirname(target))
    if not os.access(folder, os.W_OK | os.X_OK):
        raise PermissionError(errno.EACCES, "this folder cannot be written", folder)


def _prepare(root: str, name: str, roots: Sequence[str], steps: Sequence[Step]) -> None:
    staging = f"{root}/{STAGING}"
    os.mkdir(staging, 0o700)
    files.create(f"{staging}/.gitignore", b"*\n")
    for number, step in enumerate(steps):
        mode = files.permissions(f"{root}/{step.path}")
        for ending, data in (("old", step.old), ("new", step.new)):
            if data is not None:
                files.create(f"{staging}/{number}.{ending}", data, private=step.private, mode=mode)
        if step.new is not None and step.executable is not None:
            plain = (files.permissions(new := f"{staging}/{number}.new") or 0) & 0o666
            os.chmod(new, plain | (plain & 0o444) >> 2 if step.executable else plain)
    actions = (f"{'-' if step.new is None else 'p' if step.private else '+'}{step.path}" for step in steps)
    plan = "\0".join([*(f"@{other}" for other in roots if other != root), *actions])
    files.create(f"{staging}/{name}{_PREPARED}", os.fsencode(plan))
    for each in (*os.listdir(staging), ""):
        files.flush_to_disk(f"{staging}/{each}")


def _plan_file(root: str, name: str) -> str | None:
    paths = (f"{root}/{STAGING}/{name}{ending}" for ending in (_COMMITTED, _PREPARED))
    return next(filter(os.path.exists, paths), None)


def _read_plan(root: str, name: str) -> tuple[list[str], list["_Staged"]]:
    """The other roots of a change, and its steps in this one."""
    lines = os.fsdecode(files.read_bytes(_plan_file(root, name) or "", limit=None) or b"").split("\0")
    actions = [line for line in lines if line[:1] not in ("", "@")]
    steps = [_Staged(root, number, line[0], line[1:]) for number, line in enumerate(actions)]
    return [line[1:] for line in lines if line.startswith("@")], steps


def _play(name: str, roots: Sequence[str], *, may_undo: bool) -> None:
    done: list[_Staged] = []
    try:
        _rename_plans(name, roots, _PREPARED, _COMMITTED)
        steps = _in_order([step for root in roots for step in _read_plan(root, name)[1]])
        for step in _still_to_take(steps):
            if step.take() or step.hand_edit_over(steps):
                done.append(step)
        for folder in filter(os.path.isdir, {os.path.dirname(step.target) for step in done}):
            files.flush_to_disk(folder)
    except OSError as error:
        if not may_undo:
            raise
        _undo(name, roots, done, error)
        raise
    with suppress(OSError):  # the next command clears what is left
        _discard(roots)


def _still_to_take(steps: Sequence["_Staged"]) -> list["_Staged"]:
    """After a kill, git may have cleared away a note's new file. Its old one must then stay."""
    waiting = [step for step in steps if step.is_waiting()]
    taken = set(steps).difference(waiting)
    if all(step.is_removal or os.path.lexists(step.target) for step in taken):
        return waiting
    # What is already removed or replaced may live on only in the files that wait.
    has_displaced = any(os.path.exists(f"{step.staged}.old") for step in taken)
    return [step for step in waiting if has_displaced and not step.is_removal]


def _undo(name: str, roots: Sequence[str], done: Sequence["_Staged"], cause: OSError) -> None:
    try:
        _rename_plans(name, roots, _COMMITTED, _PREPARED)
        for step in reversed(done):
            step.take_back()
    except OSError:
        with suppress(OSError):
            _rename_plans(name, roots, _PREPARED, _COMMITTED)
        hint = "mend that; the next git floppy command then finishes it"
        raise PartlyDone(f"the change stopped half way: {as_failure(cause).message}", hint) from cause
    with suppress(OSError):
        _discard(roots)


def _rename_plans(name: str, roots: Iterable[str], old: str, new: str) -> None:
    for staging in (f"{root}/{STAGING}" for root in roots):
        if os.path.exists(f"{staging}/{name}{old}"):
            os.rename(f"{staging}/{name}{old}", f"{staging}/{name}{new}")
            files.flush_to_disk(staging)


def _in_order(steps: Sequence["_Staged"]) -> list["_Staged"]:
    """So that a reader meets no pointer before its note, and no note is ever in neither place."""
    written = {step.target.casefold() for step in steps if not step.is_removal}
    folders = {folder for target in written for folder in ancestors(target)}

    def rank(step: _Staged) -> int:
        if not step.is_removal:
            return 2 if os.path.exists(f"{step.staged}.old") else 1
        # First go a name that changes only its letter case, and a file that swaps with a folder.
        target = step.target.casefold()
        is_in_the_way = target in written or target in folders or not written.isdisjoint(ancestors(target))
        return 0 if is_in_the_way else 3

    return sorted(steps, key=rank)


class _Staged:
    def __init__(self, root: str, number: int, action: str, path: str) -> None:
        self._root, self._path = root, path
        self._is_private = action == "p"
        self.is_removal = action == "-"
        self.staged = f"{root}/{STAGING}/{number}"
        self.target = contained(root, path, f"{root}/{path}")

    def is_waiting(self) -> bool:
        if self.is_removal:
            return not os.path.exists(f"{self.staged}.gone")
        return os.path.exists(f"{self.staged}.new")

    def take(self) -> bool:
        """Agents and editors take no lock, so the file may have changed since it was seen."""
        old, new, current = map(_content, (f"{self.staged}.old", f"{self.staged}.new", self.target))
        if self.is_removal:
            if current is None or current != old:
                return False
            os.replace(self.target, f"{self.staged}.gone")
            self._remove_emptied_folders()
        elif current is None:
            files.make_folder(os.path.dirname(self.target), private=self._is_private)
            os.replace(f"{self.staged}.new", self.target)
        else:
            self._replace(old or b"", new or b"")
        return True

    def hand_edit_over(self, steps: Sequence["_Staged"]) -> bool:
        """A note that was edited in the middle of its move goes too, once its new file has the edit."""
        old, edited = _content(f"{self.staged}.old"), _content(self.target)
        if not (old and edited):
            return False
        from git_floppy.memory.late_edits import moved_with_edit

        for step in steps:
            is_arrival = not (
                step.is_removal or is_archived(step.target) or os.path.exists(f"{step.staged}.old")
            )
            moved = _content(step.target) if is_arrival else None
            if merged := moved and moved_with_edit(self._path, old, edited, moved):
                files.write_bytes(step.target, merged)
                files.write_bytes(f"{self.staged}.old", edited)
                return self.take()
        return False

    def take_back(self) -> None:
        if not self.is_removal:
            os.replace(self.target, f"{self.staged}.new")
        if os.path.exists(former := f"{self.staged}.{'gone' if self.is_removal else 'old'}"):
            files.make_folder(os.path.dirname(self.target))
            os.replace(former, self.target)
        else:
            self._remove_emptied_folders()

    def _replace(self, old: bytes, new: bytes) -> None:
        """The replaced file is read once more, as a writer that had it open may have reached it."""
        with open(self.target, "rb", buffering=0) as replaced:
            if (current := replaced.read()) != old:
                new = self._with_edit(old, current, new)
                files.write_bytes(f"{self.staged}.new", new)
                files.write_bytes(f"{self.staged}.old", current)
            os.replace(f"{self.staged}.new", self.target)
            replaced.seek(0)
            if (late := replaced.read()) != current:
                files.write_bytes(self.target, self._with_edit(current, late, _content(self.target) or b""))

    def _with_edit(self, old: bytes, edited: bytes, new: bytes) -> bytes:
        """Both changes or, where they clash, the other writer's; ours then stands beside it."""
        from git_floppy.memory.late_edits import with_edit

        if (merged := with_edit(self._path, old, edited, new)) is not None:
            return merged
        stem, ending = os.path.splitext(self.target)
        beside = (f"{stem}-{number}{ending}" for number in count(2))
        files.write_bytes(next(path for path in beside if not os.path.lexists(path)), new)
        return edited

    def _remove_emptied_folders(self) -> None:
        """git keeps no empty folder, so neither do we."""
        with suppress(OSError):
            for folder in ancestors(self._path)[:-1]:
                os.rmdir(f"{self._root}/{folder}")


def _content(path: str) -> bytes | None:
    return files.read_bytes(path, limit=None, flags=os.O_NOFOLLOW) if os.path.isfile(path) else None


@contextmanager
def _discarded_on_failure(roots: Iterable[str]) -> Iterator[None]:
    try:
        yield
    except BaseException:
        with suppress(OSError):
            _discard(roots)
        raise


def _discard(roots: Iterable[str]) -> None:
    """The plan goes first, and the rule that hides the rest from git last."""
    for staging in filter(os.path.isdir, (f"{root}/{STAGING}" for root in roots)):
        names = os.listdir(staging)
        for name in sorted(names, key=lambda n: (not n.endswith((_PREPARED, _COMMITTED)), n == ".gitignore")):
            os.unlink(f"{staging}/{name}")
        os.rmdir(staging)
