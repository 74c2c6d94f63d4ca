"""Wiring a store on this machine: what `store`, `workplace` and `init --memory-repo` do."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.config.edit import write_settings
from git_floppy.config.layers import COMMITTED, WIRING, WIRING_KEYS, load_config, parse_layer
from git_floppy.git.repo import Repo
from git_floppy.githooks.setup import install_hooks
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON_PRIVATE
from git_floppy.layout.wiring import Wiring, grants
from git_floppy.memory.checkouts import Checkout
from git_floppy.publish.refresh import refresh
from git_floppy.setup.migrate import migrate, move_status_file
from git_floppy.store import health, links
from git_floppy.store.branch_clone import inherit_settings
from git_floppy.store.cloning import ensure_clone
from git_floppy.store.open_branches import held_by_open_branches
from git_floppy.store.strays import Stray, find_strays, lines_left_behind, stray_finding


class NeedsMigration(FloppyError):
    pass


class Connection(NamedTuple):
    layout: Layout
    store: Wiring
    # The old and new path of each file that was migrated.
    moved: dict[str, str]
    said: list[str | Finding]


def inspect(layout: Layout, *, private: bool) -> tuple[Wiring, list[Finding]]:
    store = _configured(layout, private)
    strays = [stray_finding(layout, stray) for stray in _strays(layout, private)]
    return store, health.store_findings(layout, store) + strays


def migrate_to_this_machine(layout: Layout) -> dict[str, str]:
    layout.prepare_to_write()
    return migrate(layout, _strays(layout, private=True))


def rescue_private_files(layout: Layout) -> dict[str, str]:
    """Those that git would delete with a linked worktree. One by one, so that a clash holds back no other."""
    moved: dict[str, str] = {}
    is_at_risk = layout.repo.git_dir != layout.repo.common_dir and not layout.private_store
    for stray in _strays(layout, private=True) if is_at_risk else ():
        for name in stray.names:
            with suppress(FloppyError, OSError):
                moved |= migrate(layout, [stray._replace(names=[name])])
    return moved


def connect(layout: Layout, *, private: bool, with_migration: bool = False) -> Connection:
    store = _configured(layout, private)
    if not private and layout.config.public_repo and layout.config.memory_branch and store.problem:
        raise store.problem
    health.check_audience(layout, store)
    # Other projects read the machine's common notes too, so those need not move now.
    strays = [
        s for s in _strays(layout, private) if not (s.was_machine_only and s.scope.name == COMMON_PRIVATE)
    ]
    if strays and not with_migration:
        findings = [stray_finding(layout, stray)._replace(severity=ERROR) for stray in strays]
        raise NeedsMigration("those files may be the only copies, so nothing was moved", None, findings)
    layout.prepare_to_write()
    was_cloned = store.clone is not None
    clone, cloning = ensure_clone(layout, store)
    said: list[str | Finding] = list(cloning)
    if store.branch and was_cloned:
        inherit_settings(layout.repo, clone)
    if was_cloned or clone.commit() is None:
        said += _bring_up_to_date(Checkout(layout, clone, [], store))
    links.check_layout(store, clone)
    links.check_link(layout, store, clone)
    with _unwired_on_failure(store, clone):
        links.make_link(store, clone)
        links.prove_link(store, clone)
        store.grant(clone)
        install_hooks(Layout(clone, load_config(clone, strict=False)))
        layout = Layout(layout.repo, layout.config)  # the old one remembers that nothing was wired
        moved = migrate(layout, _strays(layout, private)) if with_migration else {}
        moved |= move_status_file(layout) if store.branch and with_migration else {}
    if not private:
        _remember_wiring(layout)
    store = layout.wiring(private=private)
    said += [
        *health.left_elsewhere(store),
        *(stray_finding(layout, s) for s in _strays(layout, private)),
        *(() if private else lines_left_behind(layout)),
        *(held_by_open_branches(layout) if with_migration and not private else ()),
    ]
    return Connection(layout, store, moved, said)


def layout_to_wire(repo: Repo) -> Layout:
    """What the files say now, rather than what this clone was last wired to."""
    config = load_config(repo)
    afresh = config.with_layer(parse_layer(WIRING, "", None))
    return Layout(repo, afresh if afresh.public_home else config)


def _configured(layout: Layout, private: bool) -> Wiring:
    store = layout.wiring(private=private)
    set_key = "git floppy config set project_key NAME"
    if store.branch and store.problem and not store.url:
        raise store.problem
    if not store.url:
        set_url = "git floppy config set public_repo URL"
        hint = "git floppy workplace URL" if private else set_url + ("" if store.key else f" && {set_key}")
        hint += "" if private else "\nif a teammate has moved the memory, merge the default branch instead"
        raise UsageError(f"{store.setting} is not set", f"run: {hint}")
    if not store.key:
        raise UsageError(f"{store.setting} is set, but project_key is not", f"run: {set_key}")
    return store


def _strays(layout: Layout, private: bool) -> list[Stray]:
    strays = find_strays(layout, has_private_store=bool(layout.config.private_repo))
    return [stray for stray in strays if stray.scope.is_private == private]


@contextmanager
def _unwired_on_failure(store: Wiring, clone: Repo) -> Iterator[None]:
    """A store that is wired hides the notes that did not move into it."""
    had_link, granted = os.path.exists(store.view), grants(clone)
    try:
        yield
    except (FloppyError, OSError):
        store.revoke(clone, but=granted)
        if not had_link and os.path.islink(store.view):
            os.unlink(store.view)
        raise


def _bring_up_to_date(checkout: Checkout) -> list[Finding]:
    try:
        refresh(checkout, checkout.config.network_timeout_s)
    except FloppyError as error:
        return [Finding("not-refreshed", WARNING, None, error.message, error.hint)]
    return []


def _remember_wiring(layout: Layout) -> None:
    """For worktrees on a branch that is older than the config."""
    config = layout.config
    settings = {key: config.spelling(key) or None for key in WIRING_KEYS}
    write_settings(layout.repo, WIRING, settings | {"left_store": None})
    if config.source("left_store") == COMMITTED and not config.local_only:
        write_settings(layout.repo, COMMITTED, {"left_store": None})
