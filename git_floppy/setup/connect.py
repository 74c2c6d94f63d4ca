"""Wiring a store on this machine: what `store`, `workplace` and `init --memory-repo` do."""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import redacted
from git_floppy.config.edit import write_settings
from git_floppy.config.layers import WIRING, WIRING_KEYS, Config, load_config, parse_layer
from git_floppy.git.repo import Repo
from git_floppy.githooks.setup import install_hooks
from git_floppy.layout import urls
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON_PRIVATE
from git_floppy.layout.wiring import Wiring
from git_floppy.memory.checkouts import Checkout
from git_floppy.publish.refresh import refresh
from git_floppy.store import health, links
from git_floppy.store.cloning import ensure_clone
from git_floppy.store.migrate import migrate
from git_floppy.store.strays import Stray, find_strays, stray_finding


class NeedsMigration(FloppyError):
    pass


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--check", action="store_true", help="only report; exit 1 if it is not wired")
    group.add_argument("--migrate", action="store_true", help="also move stray notes to where they belong")


def wire_or_check(repo: Repo, args: Namespace, out: Outcome, *, private: bool) -> None:
    layout = Layout(repo, _config_to_wire(repo))
    if private and args.migrate and not layout.config.private_repo:
        layout.prepare_to_write()
        migrate(layout, _strays(layout, private=True), out)
    elif args.check:
        store = _configured(layout, private)
        strays = [stray_finding(layout, stray) for stray in _strays(layout, private)]
        out.report(health.store_findings(layout, store) + strays)
        if not store.problem:
            _describe(layout, store, out)
    else:
        connect(layout, out, private=private, with_migration=args.migrate)


def connect(layout: Layout, out: Outcome, *, private: bool, with_migration: bool = False) -> None:
    store = _configured(layout, private)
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
    clone = ensure_clone(layout, store, out)
    if was_cloned or clone.commit() is None:
        _bring_up_to_date(Checkout(layout, clone, [], store), out)
    links.check_layout(store, clone)
    links.check_link(layout, store, clone)
    links.make_link(store, clone)
    links.prove_link(store, clone)
    store.grant(clone)
    if not private:
        _remember_wiring(layout)
    install_hooks(Layout(clone, load_config(clone, strict=False)), Outcome())

    layout = Layout(layout.repo, layout.config)  # the old one remembers that nothing was wired
    store = layout.wiring(private=private)
    _describe(layout, store, out)
    out.notice(*health.left_under_another_key(store))
    if with_migration:
        migrate(layout, _strays(layout, private), out)
    else:
        out.notice(*(stray_finding(layout, stray) for stray in _strays(layout, private)))


def _config_to_wire(repo: Repo) -> Config:
    """What the files say now, rather than what this clone was last wired to."""
    config = load_config(repo)
    afresh = config.with_layer(parse_layer(WIRING, "", None))
    return afresh if afresh.public_repo else config


def _configured(layout: Layout, private: bool) -> Wiring:
    store = layout.wiring(private=private)
    set_key = "git floppy config set project_key NAME"
    if not store.url:
        set_url = f"git floppy config set {'--user ' if private else ''}{store.setting} URL"
        raise UsageError(
            f"{store.setting} is not set", f"run: {set_url}" + ("" if store.key else f" && {set_key}")
        )
    if not store.key:
        raise UsageError(f"{store.setting} is set, but project_key is not", f"run: {set_key}")
    return store


def _strays(layout: Layout, private: bool) -> list[Stray]:
    strays = find_strays(layout, has_private_store=bool(layout.config.private_repo))
    return [stray for stray in strays if stray.scope.is_private == private]


def _bring_up_to_date(checkout: Checkout, out: Outcome) -> None:
    try:
        refresh(checkout, checkout.config.network_timeout_s)
    except FloppyError as error:
        out.notice(Finding("not-refreshed", WARNING, None, error.message, error.hint))


def _remember_wiring(layout: Layout) -> None:
    """For worktrees on a branch that is older than the config."""
    config = layout.config
    write_settings(layout.repo, WIRING, {key: config.spelling(key) or None for key in WIRING_KEYS})


def _describe(layout: Layout, store: Wiring, out: Outcome) -> None:
    assert store.clone
    url = redacted(store.url)
    typed = layout.config.memory_dir + (f"/{layout.config.memory_private_dir}" if store.private else "")
    out.say(
        f"{typed} is {store.project_folder} of {url}", f"  link:  {store.view}", f"  clone: {store.clone.top}"
    )
    out.data |= {"url": url, "clone": store.clone.top, "view": store.view, "folder": store.project_folder}
    if not store.private:
        out.notice(*health.old_link(layout))
        return
    out.say(f"everyone who can read {url} can read these notes, on every machine that wires it")
    if layout.public_store and urls.canonical(layout.public_store.url) == urls.canonical(store.url):
        out.say("that is also public_repo, so they are not hidden from the project's team")
