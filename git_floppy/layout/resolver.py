"""The one mapping between the paths that users type and the real ones."""

import os
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.paths import below, is_within, join
from git_floppy.base.text import redacted
from git_floppy.config.layers import COMMITTED, USER, WIRING, Config, load_config
from git_floppy.git.repo import Repo, discover
from git_floppy.layout.identity import LOCAL_FOLDER, clone_id, pin_clone_id
from git_floppy.layout.scope import (
    COMMON,
    COMMON_PRIVATE,
    COMMON_SHARED,
    PRIVATE,
    PROJECT,
    NoteRef,
    Scope,
    contained,
)

if TYPE_CHECKING:
    from git_floppy.layout.wiring import Wiring


class Layout:
    """A repository, its configuration and its four scopes.

    A typed path is relative to the top of the working tree, and need not exist there.
    """

    def __init__(self, repo: Repo, config: Config, folder: str = "") -> None:
        """Relative paths start from `folder`; by default, from the current one."""
        self.repo = repo
        self.folder = folder
        self.config = config

    @cached_property
    def public_store(self) -> "Wiring | None":
        return self.wiring(private=False) if self.config.public_home and self.config.public_key else None

    @cached_property
    def private_store(self) -> "Wiring | None":
        if not self.config.private_repo:
            return None
        wiring = self.wiring(private=True)
        # A person's own store stays out of a project until `workplace` has run in it.
        is_personal = self.config.source("private_repo") == USER
        if is_personal and wiring.problem and not (os.path.islink(wiring.view) or wiring.earlier_folders):
            return None
        return wiring

    def wiring(self, *, private: bool) -> "Wiring":
        from git_floppy.layout.wiring import Wiring

        return Wiring(self.repo, self.config, private=private)

    @property
    def stores(self) -> "list[Wiring]":
        return [store for store in (self.public_store, self.private_store) if store]

    @cached_property
    def project(self) -> Scope:
        typed = self.config.memory_dir
        if self.public_store:
            return _in_store(PROJECT, typed, self.public_store, self.public_store.project_folder)
        if self.config.public_repo:
            hint = "run: git floppy config set project_key NAME && git floppy store"
            return Scope(
                PROJECT, typed, problem=UsageError("public_repo is set, but project_key is not", hint)
            )
        if self.memory_link:
            return self._linked_project(self.memory_link)
        contained(self.repo.top, typed, typed)
        folder = self.repo.resolved(typed)
        root = f"{self.repo.top}/{folder}"
        if self.repo.nested_at(folder) and os.path.isdir(root):
            return _in_another_repository(typed, root)
        return Scope(PROJECT, typed, root, self.repo, folder)

    @cached_property
    def scopes(self) -> dict[str, Scope]:
        """All four scopes by name, usable or not."""
        memory = self.config.memory_dir
        private, common_private = f"{memory}/{self.config.memory_private_dir}", f"{memory}/{COMMON_PRIVATE}"
        if store := self.private_store:
            own = _in_store(PRIVATE, private, store, store.project_folder)
            general = _in_store(COMMON_PRIVATE, common_private, store, store.common_folder)
        else:
            own = Scope(PRIVATE, private, self.machine_root(PRIVATE))
            general = Scope(COMMON_PRIVATE, common_private, self.machine_root(COMMON_PRIVATE))
        typed = f"{memory}/{COMMON_SHARED}"
        if store := self.public_store:
            shared = _in_store(COMMON_SHARED, typed, store, store.common_folder)
        else:
            hint = "set public_repo and project_key with `git floppy config set`, then run: git floppy store"
            shared = Scope(
                COMMON_SHARED, typed, problem=FloppyError("common/shared needs a public_repo", hint)
            )
        return {scope.name: scope for scope in (self.project, own, shared, general)}

    @property
    def usable_scopes(self) -> list[Scope]:
        """The scopes to read. A project scope that cannot be read is an error, never an empty memory."""
        self.project.require()
        return [scope for scope in self.scopes.values() if not scope.problem]

    @property
    def nested_folders(self) -> tuple[str, str]:
        """The folders of the project scope that stand for other scopes."""
        return self.config.memory_private_dir, COMMON

    def machine_root(self, name: str) -> str:
        """Where a private scope is kept while no `private_repo` is wired."""
        parent = os.path.realpath(self.config.agents_memory_dir)
        if self.config.source("agents_memory_dir") == COMMITTED and is_within(parent, self.repo.top):
            hint = "run: git floppy config unset agents_memory_dir"
            raise UsageError("agents_memory_dir would put private notes inside this repository", hint)
        return join(
            parent, LOCAL_FOLDER, COMMON if name == COMMON_PRIVATE else clone_id(self.repo), "private"
        )

    @cached_property
    def memory_link(self) -> str | None:
        """A symlink at `memory_dir`, here or in the main checkout."""
        tops = filter(None, (self.repo.top, self.repo.main_checkout))
        return next(filter(os.path.islink, (f"{top}/{self.config.memory_dir}" for top in tops)), None)

    @property
    def main_memory(self) -> str | None:
        """In a linked worktree, the main checkout's own copy of a memory that travels with the branch."""
        main = self.repo.main_checkout
        if main is None or self.project.repo is not self.repo:
            return None
        root = f"{main}/{self.project.folder}"
        return root if os.path.isdir(root) and os.path.realpath(root) == root else None

    @property
    def personal_status(self) -> str:
        """The typed path of this person's status file for this machine and worktree."""
        if self.config.statuses_personal:
            return self.config.statuses_personal
        linked = self.repo.git_dir != self.repo.common_dir
        worktree = f"worktrees/{os.path.basename(self.repo.git_dir)}" if linked else ""
        return join(self.scopes[PRIVATE].typed, "machines", self.config.machine, worktree, "NOW.md")

    def scope_of(self, typed: str) -> NoteRef | None:
        """The scope of a typed path, and the path within it."""
        if not is_within(typed, self.config.memory_dir):
            return None
        scope = max(
            (s for s in self.scopes.values() if is_within(typed, s.typed)), key=lambda s: len(s.typed)
        )
        return NoteRef(scope, typed[len(scope.typed) + 1 :])

    def real_path(self, typed: str) -> str:
        """Refuses a path that leads out of its scope or, outside the memory, out of the working tree."""
        if found := self.scope_of(typed):
            return found.real
        return contained(self.repo.top, typed, typed)

    def typed_path(self, argument: str) -> str:
        """The typed path for a path on the command line, which may also be a real one."""
        given = os.path.abspath(os.path.join(self.folder, argument))
        resolved = os.path.join(os.path.realpath(os.path.dirname(given)), os.path.basename(given))
        for path in (given, resolved):
            if (typed := below(path, self.repo.top)) is not None:
                return typed
            for scope in reversed(self.scopes.values()):
                if scope.root and (relative := below(path, scope.root)) is not None:
                    return scope.typed_path(relative)
        raise UsageError(f"{argument} is outside this repository and its memory")

    def prepare_to_write(self) -> None:
        """Fix the name of the machine-only folder, and tell the store of this clone, which its guard asks."""
        if self.config.public_home and self.config.source("left_store") == WIRING:
            raise UsageError(
                f"this branch keeps the memory in {redacted(self.config.public_home)}, which it has left",
                "merge the default branch; if you mean to go back there, run: git floppy store",
            )
        pin_clone_id(self.repo, self.config.agents_memory_dir)
        self.__dict__.pop("scopes", None)
        if (store := self.public_store) and store.clone and not store.problem:
            with suppress(OSError):
                store.grant(store.clone)

    def _linked_project(self, link: str) -> Scope:
        typed = self.config.memory_dir
        root = os.path.realpath(link)
        top = link.removesuffix(f"/{typed}")
        if not os.path.isdir(root):
            message = f"{typed} is a symlink to {root}, which is not a folder"
            return Scope(
                PROJECT, typed, problem=FloppyError(message, "restore that folder, or remove the link")
            )
        if (folder := below(root, top)) and ".git" not in folder.split("/"):
            return Scope(PROJECT, typed, contained(self.repo.top, folder, typed), self.repo, folder)
        contained(top, os.path.dirname(typed), typed)
        if discover(top).is_tracked(typed):
            message = f"{typed} is a committed symlink that leads out of the repository"
            raise UsageError(message, f"if you trust where it leads, untrack it: git rm --cached {typed}")
        return _in_another_repository(typed, root)


def _in_another_repository(typed: str, root: str) -> Scope:
    try:
        repo = discover(root)
    except UsageError:
        return Scope(PROJECT, typed, root)
    return Scope(PROJECT, typed, root, repo, below(root, repo.top) or "")


def _in_store(name: str, typed: str, store: "Wiring", folder: str) -> Scope:
    if store.problem or store.clone is None:
        return Scope(name, typed, problem=store.problem)
    root = f"{store.clone.top}/{folder}"
    if os.path.realpath(root) != root:
        message = f"{folder} is reached through a symlink in {store.clone.top}"
        return Scope(name, typed, problem=FloppyError(message, "replace the link with a real folder"))
    return Scope(name, typed, root, store.clone, folder)


def open_layout(repo: Repo | None = None, folder: str = "") -> Layout:
    """The layout of a repository, by default the one that we were started in. It must have a memory."""
    repo = repo or discover()
    layout = Layout(repo, load_config(repo), folder)
    check_same_wiring(layout)
    if not (layout.config.exists or layout.project.problem or layout.main_memory) and not os.path.isdir(
        layout.project.root
    ):
        raise UsageError("this repository has no memory yet", "run: git floppy init")
    return layout


def lenient_layout(*, may_be_bare: bool = False) -> Layout:
    """For judging commits, which bring their own config: the working tree's may be absent or broken."""
    repo = discover(may_be_bare=may_be_bare)
    return Layout(repo, load_config(repo, strict=False))


def check_same_wiring(layout: Layout) -> None:
    """Refuse a branch that would give its worktree another memory than the rest of the clone has."""
    wired = Config([layout.config.layers[WIRING]])
    config = layout.config
    if not wired.public_home:
        return
    from git_floppy.layout.urls import canonical

    places = [
        (x.public_repo and canonical(x.public_repo), x.memory_branch, x.public_key) for x in (wired, config)
    ]
    if places[0] != places[1]:
        raise UsageError(
            f"this branch keeps the memory in {config.public_home} as {config.public_key}, "
            f"but the rest of this clone in {wired.public_home} as {wired.public_key}",
            "bring .floppy/config in line; if the change is meant, run: git floppy store",
        )
