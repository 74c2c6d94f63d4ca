"""`store --leave`: the memory goes back to the code. The store keeps its copy, and the history."""

import os
from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import join
from git_floppy.base.text import command
from git_floppy.config import syntax
from git_floppy.config.edit import write_settings
from git_floppy.config.layers import CLONE, CONFIG_PATH, WIRING, WIRING_KEYS, load_config
from git_floppy.formats import kinds
from git_floppy.formats.file_merge import merge_bytes, merge_kind
from git_floppy.formats.keyed_merge import Conflict
from git_floppy.layout.resolver import Layout
from git_floppy.layout.wiring import Wiring
from git_floppy.memory import transaction
from git_floppy.memory.checkouts import checkout_of
from git_floppy.memory.interrupted import locked_memory
from git_floppy.memory.transaction import Step
from git_floppy.publish.refresh import refresh
from git_floppy.publish.remote import find_destination
from git_floppy.setup.scaffold import ignore_other_scopes
from git_floppy.store.left import changed_since, former_layout
from git_floppy.views.disk import walk


def leave(layout: Layout) -> tuple[Wiring, list[str]]:
    """Returns the store, and the typed paths that were written."""
    config, repo = layout.config, layout.repo
    former = former_layout(layout) or layout
    if not (store := former.public_store):
        raise UsageError("this memory is in no store", "`git floppy status` shows where it is")
    if config.local_only or layout.memory_link:
        cause = (
            "this checkout is not yours to change"
            if config.local_only
            else f"{config.memory_dir} is a symlink"
        )
        hint = "unset local_only" if config.local_only else f"run: {command('rm', layout.memory_link or '')}"
        raise UsageError(f"the memory cannot move here, as {cause}", hint)
    scope, root = former.project.require(), f"{repo.top}/{config.memory_dir}"
    if former is layout:
        _catch_up(layout)
    with locked_memory(former):
        if former is layout:
            names = _files(layout)
            steps = [_carry(scope.root, root, name, None) for name in names] + [_settings(layout)]
        else:
            names = list(before := changed_since(store, config.left_store))
            steps = [_carry(scope.root, root, name, before[name]) for name in names]
        transaction.apply(steps, config.lock_timeout_ms)
    # A branch from before the move is then told of it.
    write_settings(repo, WIRING, dict.fromkeys(WIRING_KEYS) | {"left_store": _last_commit(former)})
    write_settings(repo, CLONE, dict.fromkeys(("public_repo", "memory_branch")))
    written = [join(config.memory_dir, name) for name in names]
    return store, [*written, *ignore_other_scopes(Layout(repo, load_config(repo)))]


def _catch_up(layout: Layout) -> None:
    """Or what teammates have published would stay behind."""
    checkout = checkout_of(layout, layout.project)
    assert checkout
    refresh(checkout, layout.config.network_timeout_s)
    usual, head = find_destination(checkout)[1], checkout.repo.commit()
    if (tip := usual and usual.last_seen()) and not (head and checkout.repo.is_ancestor(tip, head)):
        raise FloppyError(f"{checkout.name} lacks notes that its remote has", "first run: git floppy sync")


def _files(layout: Layout) -> list[str]:
    """What the store's git ignores stays, as the code's would not."""
    scope = layout.project
    names = [name for name, entry in walk(scope.root) if entry.is_file(follow_symlinks=False)]
    skipped = {*scope.ignored(names), *filter(kinds.is_litter, names)}
    return sorted(x for x in names if x not in skipped and x.partition("/")[0] not in layout.nested_folders)


def _carry(source: str, root: str, name: str, base: bytes | None) -> Step:
    """What the store has made of `base`. A change here outlasts a removal there."""
    there, here = (files.read_bytes(f"{folder}/{name}", limit=None) for folder in (source, root))
    if here in (None, there, base) or there is None:
        return Step(root, name, here, here if here not in (None, base) else there)
    with suppress(Conflict):
        if base is not None:
            return Step(root, name, here, merge_bytes(merge_kind(name), (base, here, there)))
    hint = "merge the two by hand until they are the same, or move one away"
    finding = Finding("collision", ERROR, f"{root}/{name}", f"{source}/{name} has other content", hint)
    raise FloppyError("a name is on both sides, so nothing was moved", None, [finding])


def _last_commit(layout: Layout) -> str:
    assert layout.project.repo
    return (layout.project.repo.commit() or "none")[:12]


def _settings(layout: Layout) -> Step:
    """`left_store` tells a teammate's clone, which remembers its wiring, that the move is meant."""
    config, path = layout.config, f"{layout.repo.top}/{CONFIG_PATH}"
    old = files.read_bytes(path)
    text = files.decode(old or b"", CONFIG_PATH)
    settings = {
        "public_repo": None,
        "memory_branch": None,
        "statuses_now": config.statuses_now,
        "left_store": _last_commit(layout),
    }
    for key, value in settings.items():
        text = syntax.assign(text, key, value)
    return Step(*os.path.split(path), old, files.encode_like(text, old))
