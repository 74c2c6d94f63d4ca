"""Changes to the files of a checkout: all are worked out first, so that a refusal changes nothing."""

import os
from contextlib import suppress
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import ancestors, below, join
from git_floppy.git.repo import Repo, discover
from git_floppy.layout.scope import contained

_EXCLUDE_MARK = "# git floppy agents"


class File(NamedTuple):
    """A path in a checkout, which is this one or the main one."""

    top: str
    path: str

    @property
    def real(self) -> str:
        """Through symlinks, such as AGENTS.md to CLAUDE.md, while they stay in the checkout."""
        return os.path.realpath(contained(self.top, self.path, self.path))

    @property
    def inner(self) -> str:
        return below(self.real, self.top) or self.path

    def read(self) -> str | None:
        return files.read_text(self.real, self.path)


class InstallPlan:
    """With `local`, no tracked file is changed."""

    def __init__(self, repo: Repo, *, local: bool) -> None:
        self._repo = repo
        self.local = local
        self._texts: dict[File, str | None] = {}
        self._hidden: dict[str, bool] = {}
        self._released: set[File] = set()
        self.findings: list[Finding] = []
        self.is_complete = True

    @property
    def changes(self) -> dict[str, bool]:
        """For each file that changes, whether it is there afterwards."""
        return {self.shown(file): text is not None for file, text in self._texts.items()}

    def shown(self, file: File) -> str:
        return file.path if file.top == self._repo.top else f"{file.top}/{file.path}"

    def put(self, file: File, text: str | None) -> None:
        """Give a file this text; None deletes it."""
        if text == file.read():
            return
        if self.local and self._is_tracked(file):
            hint = "make that change in a checkout where you may commit it"
            self.leave("agents-tracked", file, "it is tracked, and so is left as it is", hint)
            self.is_complete = False
        else:
            _require_writable(file)
            self._texts[file] = text

    def hide(self, file: File, hidden: bool) -> None:
        """Have git ignore a file in this clone, or stop it doing so."""
        self._hidden[file.inner] = hidden

    def release(self, file: File) -> None:
        """Stop ignoring a file that is no longer ours, unless another worktree has a copy to hide."""
        self._released.add(File(file.top, file.inner))
        places = {File(top, file.inner) for top in self._repo.worktrees()} - self._released
        if not any(os.path.lexists(f"{top}/{path}") for top, path in places):
            self.hide(file, False)

    def leave(self, rule: str, file: File, message: str, hint: str) -> None:
        self.findings.append(Finding(rule, WARNING, self.shown(file), message, hint))

    def _is_tracked(self, file: File) -> bool:
        repo = self._repo if file.top == self._repo.top else discover(file.top)
        return repo.is_tracked(file.inner)

    def apply(self) -> None:
        self._write_excludes()
        for file, text in self._texts.items():
            if text is None:
                _delete(file)
            else:
                files.write_text(file.real, text)

    def _write_excludes(self) -> None:
        """Each of our lines follows a marker, so that only ours are ever taken out."""
        path = os.path.realpath(f"{self._repo.common_dir}/info/exclude")
        before = text = files.read_text(path) or ""
        for inner, hidden in self._hidden.items():
            entry = f"{_EXCLUDE_MARK}\n/{inner}\n"
            if not hidden:
                text = text.replace(entry, "")
            elif entry not in text:
                text += ("\n" if text[-1:].strip("\n") else "") + entry
        if text != before:
            files.write_text(path, text)


def _require_writable(file: File) -> None:
    folder = next(each for each in ancestors(file.inner) if os.path.lexists(f"{file.top}/{each}"))
    place = join(file.top, folder)
    if not (os.path.isdir(place) and os.access(place, os.W_OK)):
        hint = "mend that, or run the command outside the agent's sandbox"
        raise FloppyError(f"{file.path} cannot be changed: {place} is not a folder that you may write", hint)


def _delete(file: File) -> None:
    """With the folders that it leaves empty."""
    inner = file.inner
    os.unlink(file.real)
    with suppress(OSError):
        for folder in ancestors(inner)[:-1]:
            os.rmdir(f"{file.top}/{folder}")
