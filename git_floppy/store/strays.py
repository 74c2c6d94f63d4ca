"""Notes that stand where nothing reads or publishes them."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.paths import below
from git_floppy.base.text import command, count, listing, one_line
from git_floppy.config.layers import WIRING, Config
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.git.branches import branch_point
from git_floppy.git.changes import between, uncommitted
from git_floppy.git.run import literal
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON, COMMON_SHARED, PROJECT, Scope
from git_floppy.views.disk import DiskView, read_file, walk
from git_floppy.views.stored import at_branch_point
from git_floppy.views.view import as_text


class Stray(NamedTuple):
    """Files in `folder` that belong in `scope`, by their paths within both."""

    scope: Scope
    folder: str
    names: list[str]
    was_machine_only: bool = False

    @property
    def verb(self) -> str:
        return "workplace" if self.scope.is_private else "store"


def find_strays(layout: Layout, *, has_private_store: bool) -> list[Stray]:
    found = []
    project = layout.project
    for scope in layout.scopes.values():
        folders = [f"{layout.repo.top}/{scope.typed}"] if scope is not project or layout.public_store else []
        if scope is not project and project.root:
            folders.append(project.root + scope.typed.removeprefix(project.typed))
        for folder in dict.fromkeys(folders):
            # A symlink is the shell plugin's wiring; what it leads to is in its proper place.
            if os.path.realpath(folder) == folder != scope.root:
                skipped = layout.nested_folders if scope.name == PROJECT else ()
                names = _files(folder, skipped)
                if names and scope is project:
                    names = sorted(set(names) - _not_ours_to_move(layout, folder))
                found.append(Stray(scope, folder, names))
        if scope.is_private and has_private_store:
            folder = layout.machine_root(scope.name)
            found.append(Stray(scope, folder, _files(folder, ()), was_machine_only=True))
    return [stray for stray in found if stray.names]


def stray_findings(layout: Layout) -> list[Finding]:
    strays = find_strays(layout, has_private_store=layout.private_store is not None)
    return [
        *(stray_finding(layout, stray) for stray in strays),
        *lines_left_behind(layout),
        *_reserved_halves(layout),
    ]


def stray_finding(layout: Layout, stray: Stray) -> Finding:
    """An error where a store should have the files, since they would silently fork the memory."""
    scope = stray.scope
    files = f"{count(len(stray.names), 'file')} ({listing(stray.names, 3)})"
    hint = f"move them there: git floppy {stray.verb} --migrate"
    if stray.was_machine_only:
        severity, message = WARNING, f"private_repo lacks {files} kept on this machine alone"
    elif scope.name == COMMON_SHARED and not layout.public_store:
        severity, message = WARNING, f"nothing reads or publishes the {files} here"
        hint = "move them into the project's memory, or wire a store: git floppy store"
    else:
        severity = ERROR if scope.repo or scope.name == PROJECT else WARNING
        home = scope.root or "a store"
        message = f"a real folder with {files} stands here, but this scope is kept in {home}"
    return Finding("fork", severity, scope.typed, message, hint)


def _not_ours_to_move(layout: Layout, folder: str) -> set[str]:
    """What is committed in a checkout that is not yours, or what a branch older than the store began with."""
    config, repo = layout.config, layout.repo
    if not (config.local_only or _is_older_than_store(config)):
        return set()
    paths = repo.git.fields("ls-files", "-z", "--", *literal([config.memory_dir]))
    tracked = {below(path, config.memory_dir) or "" for path in paths}
    if config.local_only:
        return tracked

    def is_news(name: str) -> bool:
        """The store has its own index and limits."""
        here, there = (read_file(x, None) for x in (f"{folder}/{name}", layout.project.real_path(name)))
        return not (kinds.is_index(name) or name == kinds.QUOTA_FILE or here == there)

    return tracked - {name for name in _changed_on_this_branch(layout) if is_news(name)}


def _is_older_than_store(config: Config) -> bool:
    return WIRING in map(config.source, ("public_repo", "memory_branch"))


def _changed_on_this_branch(layout: Layout) -> list[str]:
    """In the old folder, committed or not."""
    repo = layout.repo
    base = branch_point(repo, head := repo.commit())
    committed = [change.path for change in between(repo, base, head)] if base and head else []
    paths = (*uncommitted(repo, [layout.config.memory_dir]), *committed)
    return [name for path in dict.fromkeys(paths) if (name := below(path, layout.config.memory_dir))]


def lines_left_behind(layout: Layout) -> Iterator[Finding]:
    """The rules and prose that a branch older than the store added to an index, which no verb moves."""
    config, repo = layout.config, layout.repo
    folder = f"{repo.top}/{config.memory_dir}"
    if not _is_older_than_store(config) or os.path.islink(folder) or not os.path.isdir(folder):
        return
    for name in filter(kinds.is_index, _changed_on_this_branch(layout)):
        path, home = f"{config.memory_dir}/{name}", layout.project.real_path(name)
        texts = (
            DiskView(folder).text(name),
            at_branch_point(repo).text(path),
            as_text(read_file(home)),
        )
        own, *others = (Index(name, text if isinstance(text, str) else "") for text in texts)
        known = {line for each in others for line in each.lines} | {each.text for each in own.pointers}
        if lines := [line for line in own.lines if line.strip() and line[0] != "#" and line not in known]:
            message = f"this branch added {count(len(lines), 'line')} here that the store lacks: {lines[0]}"
            yield Finding(
                "fork",
                WARNING,
                path,
                one_line(message),
                f"nothing reads this file; copy what still holds to {home}",
            )


def _reserved_halves(layout: Layout) -> Iterator[Finding]:
    """Notes in a folder that has another scope's name, and belongs to no scope."""
    root = layout.project.root
    reserved = {name.casefold() for name in layout.nested_folders}
    for name in sorted(os.listdir(root)) if os.path.isdir(root) else ():
        if name.casefold() in reserved and name != layout.config.memory_private_dir:
            folder = f"{root}/{name}"
            if not os.path.islink(folder) and (
                names := _files(folder, ("shared", "private") if name == COMMON else ())
            ):
                message = (
                    f"this name is reserved for a scope, so nothing reads or publishes {listing(names, 3)}"
                )
                hint = f"rename the folder: {command('mv', folder, f'{folder}-notes')} && git floppy index"
                yield Finding("reserved-name", ERROR, layout.project.typed_path(name), message, hint)


def _files(folder: str, skipped: tuple[str, ...]) -> list[str]:
    names = (name for name, entry in walk(folder) if entry.is_file(follow_symlinks=False))
    return sorted(
        name
        for name in names
        if not kinds.is_litter(name) and name != ".gitignore" and name.partition("/")[0] not in skipped
    )
