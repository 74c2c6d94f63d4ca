"""The arguments of `check`, `wrap` and `sync`."""

import os
from collections.abc import Sequence

from git_floppy.base.errors import UsageError
from git_floppy.base.findings import ERROR, WARNING
from git_floppy.base.paths import below, is_within, join
from git_floppy.commit.request import Request
from git_floppy.formats.keyed_merge import BOTH, OURS, THEIRS
from git_floppy.layout.resolver import Layout
from git_floppy.publish import wrap
from git_floppy.publish.options import Options
from git_floppy.publish.remote import check_branch_name
from git_floppy.publish.wrap import Published
from git_floppy.store.health import wiring_findings
from git_floppy.store.strays import stray_findings

_Paths = Sequence[str | os.PathLike[str]]


def request_for(
    layout: Layout, paths: _Paths, with_watched: bool, raise_quota: bool, from_main: bool
) -> Request:
    given = [os.fspath(path) for path in paths]
    if from_main and (root := layout.main_memory):
        real = (os.path.realpath(os.path.join(layout.folder, path)) for path in given)
        here = (below(path, root) for path in real)
        given = [
            x if name is None else join(layout.project.root, name)
            for x, name in zip(given, here, strict=True)
        ]
    return Request(list(map(layout.typed_path, given)), with_watched, raise_quota, from_main)


def options_for(layout: Layout, no_push: bool, push_code: bool, branch: str | None, squash: bool) -> Options:
    if no_push and push_code:
        raise UsageError("--no-push and --push-code do not go together", "give one of them")
    if branch is not None:
        check_branch_name(layout.repo, branch)
    return Options(no_push, push_code, branch, squash)


def sync(
    layout: Layout, paths: _Paths, keep: str | None, push_code: bool, branch: str | None, rejoin: bool
) -> wrap.Published:
    if keep not in ((OURS, THEIRS, BOTH) if paths else (None,)):
        raise UsageError("--keep and PATH go together", "run: git floppy sync --keep ours|theirs|both PATH")
    kept = {_conflict_name(layout, os.fspath(path)): keep or "" for path in paths}
    options = options_for(layout, False, push_code, branch, False)._replace(
        bring_in=True, rejoin=rejoin, keep=kept
    )
    published = wrap.sync(layout, options)
    # Afterwards, as it may have brought notes into a folder that a store has replaced.
    wiring = [finding._replace(severity=WARNING) for finding in wiring_findings(layout)]
    return published._replace(findings=wiring + published.findings)


def _conflict_name(layout: Layout, argument: str) -> str:
    """Another project's conflict holds a shared clone too, and goes by its real path."""
    real = os.path.realpath(os.path.join(layout.folder, argument))
    is_in_a_clone = any(store.clone and is_within(real, store.clone.top) for store in layout.stores)
    if is_in_a_clone and not any(s.root and is_within(real, s.root) for s in layout.scopes.values()):
        return real
    return layout.typed_path(argument)


def keep_private_files(layout: Layout, published: Published) -> Published:
    """git ignores what was put at another scope's typed path, and so deletes it with a linked worktree."""
    typed = {scope.typed for scope in layout.scopes.values() if scope is not layout.project}
    forks = [each for each in published.findings if each.rule == "fork" and each.path in typed]
    if not forks or layout.repo.git_dir == layout.repo.common_dir or layout.private_store:
        return published
    from git_floppy.setup.connect import rescue_private_files

    moved = [f"moved {old} to {new}" for old, new in rescue_private_files(layout).items()]
    left = (
        each._replace(severity=ERROR, message=f"{each.message}; git would delete them with this worktree")
        for each in stray_findings(layout)
        if each.rule == "fork" and each.path in typed
    )
    findings = [*(each for each in published.findings if each not in forks), *left]
    return published._replace(findings=findings, remarks=[*published.remarks, *moved])
