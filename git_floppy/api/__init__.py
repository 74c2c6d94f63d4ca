"""The Python API. Each method does what the verb of its name does, and the verbs call them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from git_floppy.api.opening import open_memory
from git_floppy.base.operation import operation
from git_floppy.base.readonly import refuse_if_readonly
from git_floppy.git.repo import Repo, discover
from git_floppy.layout.resolver import Layout

if TYPE_CHECKING:
    from git_floppy.api.log import Log
    from git_floppy.api.reading import Hits, Shown
    from git_floppy.api.starting import Started
    from git_floppy.api.status import Status
    from git_floppy.api.writing import Forgotten, Written
    from git_floppy.publish.preview import Checked
    from git_floppy.publish.wrap import Published

# One word or several, where the verb has an option that may be repeated.
Words = str | Sequence[str]
Path = str | os.PathLike[str]
Paths = Path | Sequence[Path]


class Memory:
    """The memory of one working tree. It keeps nothing between calls, so threads may share it.

    A method imports its own code: all of it would take longer to load than `recall` takes to run.
    """

    def __init__(self, repo: Repo, folder: str = "") -> None:
        self._repo = repo
        self._folder = folder

    @classmethod
    def open(cls, folder: Path = ".") -> "Memory":
        """`folder` is any in the working tree. Relative paths in later calls start from it."""
        folder = os.path.realpath(folder)
        with operation():
            return cls(open_memory(discover(folder)).repo, folder)

    def remember(
        self,
        text: str,
        *,
        scope: str | None = None,
        name: str | None = None,
        half: str | None = None,
        type: str | None = None,
        description: str | None = None,
        tag: Words | None = None,
        evidence: str | None = None,
        path: Paths | None = None,
        shared: bool = False,
        machine: bool = False,
        workplace: bool = False,
        supersedes: str | None = None,
        key: str | None = None,
        replace: bool = False,
        focus: str | None = None,
    ) -> "Written":
        from git_floppy.api import writing
        from git_floppy.api.fields import Given

        given = Given(scope, name, half, type, description, tag, evidence, path, shared)
        with self._opened("remember") as layout:
            return writing.remember(layout, text, given, machine, workplace, supersedes, key, replace, focus)

    def update(
        self,
        id: str,
        text: str | None = None,
        *,
        scope: str | None = None,
        name: str | None = None,
        half: str | None = None,
        type: str | None = None,
        description: str | None = None,
        tag: Words | None = None,
        evidence: str | None = None,
        path: Paths | None = None,
        shared: bool = False,
        verified: bool = False,
        supersedes: str | None = None,
        focus: str | None = None,
    ) -> "Written":
        from git_floppy.api import writing
        from git_floppy.api.fields import Given

        given = Given(scope, name, half, type, description, tag, evidence, path, shared)
        with self._opened("update") as layout:
            return writing.update(layout, id, text, given, verified, supersedes, focus)

    def forget(self, id: str, *, purge: bool = False, focus: str | None = None) -> "Forgotten":
        from git_floppy.api import writing

        with self._opened("forget") as layout:
            return writing.forget(layout, id, purge, focus)

    def recover(self, id: str, *, focus: str | None = None) -> "Written":
        from git_floppy.api import writing

        with self._opened("recover") as layout:
            return writing.recover(layout, id, focus)

    def recall(
        self,
        query: str | None = None,
        *,
        mode: str = "query",
        limit: int = 5,
        scope: str | None = None,
        type: str | None = None,
        at: str | None = None,
        focus: str | None = None,
        snippets: bool = False,
    ) -> "Hits":
        from git_floppy.api import reading

        with self._opened() as layout:
            return reading.recall(layout, query, mode, limit, scope, type, at, focus, snippets)

    def show(self, id: str, *, focus: str | None = None) -> "Shown":
        from git_floppy.api import reading

        with self._opened() as layout:
            return reading.show(layout, id, focus)

    def log(
        self, id: str | None = None, *, since: str | None = None, patch: bool = False, incoming: bool = False
    ) -> "Log":
        from git_floppy.api.log import log

        with self._opened() as layout:
            return log(layout, id, since, patch, incoming)

    def start(
        self,
        *,
        query: str = "",
        budget: int | None = None,
        offline: bool = False,
        focus: str | None = None,
        session: str | None = None,
    ) -> "Started":
        from git_floppy.api import starting

        if session is not None:
            refuse_if_readonly("start")
        with self._opened() as layout:
            return starting.start(layout, query, budget, offline, focus, session)

    def status(self) -> "Status":
        from git_floppy.api.status import status

        with self._opened() as layout:
            return status(layout)

    def check(
        self,
        *paths: Path,
        all: bool = False,
        raise_quota: bool = False,
        from_main: bool = False,
        squash: bool = False,
        no_push: bool = False,
        push_code: bool = False,
        branch: str | None = None,
    ) -> "Checked":
        from git_floppy.api.publishing import options_for, request_for
        from git_floppy.publish.preview import check

        with self._opened() as layout:
            options = options_for(layout, no_push, push_code, branch, squash)
            return check(layout, request_for(layout, paths, all, raise_quota, from_main), options)

    def wrap(
        self,
        *paths: Path,
        message: str | None = None,
        all: bool = False,
        raise_quota: bool = False,
        from_main: bool = False,
        squash: bool = False,
        no_push: bool = False,
        push_code: bool = False,
        branch: str | None = None,
    ) -> "Published":
        from git_floppy.api.publishing import keep_private_files, options_for, request_for
        from git_floppy.publish.wrap import wrap

        with self._opened("wrap") as layout:
            options = options_for(layout, no_push, push_code, branch, squash)
            request = request_for(layout, paths, all, raise_quota, from_main)
            return keep_private_files(layout, wrap(layout, request, message, options))

    def sync(
        self,
        *paths: Path,
        keep: str | None = None,
        push_code: bool = False,
        branch: str | None = None,
        rejoin: bool = False,
    ) -> "Published":
        from git_floppy.api.publishing import sync

        with self._opened("sync") as layout:
            return sync(layout, paths, keep, push_code, branch, rejoin)

    @contextmanager
    def _opened(self, writing_verb: str = "") -> Iterator[Layout]:
        if writing_verb:
            refuse_if_readonly(writing_verb)
        with operation():
            yield open_memory(self._repo.reopened(), self._folder, writing=bool(writing_verb))
