"""The settings that carry a person's private notes between their machines. The team's file gets none."""

import os
from typing import NamedTuple

from git_floppy.config.edit import check_value, write_settings
from git_floppy.config.layers import CLONE, USER, Config, layer_path, load_config
from git_floppy.layout import urls
from git_floppy.layout.identity import key_by_remote
from git_floppy.layout.resolver import Layout
from git_floppy.setup.connect import Connection, connect
from git_floppy.store.cloning import ensure_clone
from git_floppy.store.health import check_audience, other_clones_notes


class _Setting(NamedTuple):
    layer: str
    key: str
    value: str


def connect_workplace(layout: Layout, url: str | None, *, with_migration: bool) -> Connection:
    """Nothing is written unless the store can be wired. To name it is to ask for the notes to go there."""
    repo, config = layout.repo, layout.config
    settings = list(_for_url(config, url)) if url is not None else []
    config = _assuming(config, settings)
    if config.private_repo and not config.workplace_project_key and (key := _key(Layout(repo, config))):
        settings.append(_Setting(CLONE, "workplace_project_key", key))
    layout = Layout(repo, _assuming(config, settings))
    connection = connect(layout, private=True, with_migration=with_migration or url is not None)
    for layer, key, value in settings:
        write_settings(repo, layer, {key: value})
    said = [f"set {key} in {layer_path(repo, layer)}" for layer, key, _ in settings]
    layout = Layout(repo, load_config(repo))
    return connection._replace(layout=layout, said=[*said, *connection.said, *other_clones_notes(layout)])


def _for_url(config: Config, url: str) -> list[_Setting]:
    if urls.is_local(url) and "://" not in url and not url.startswith(("~/", "$HOME/", "-")):
        url = os.path.abspath(url)
    check_value(USER, "private_repo", url)
    if config.private_repo and urls.canonical(config.private_repo) == urls.canonical(url):
        return []
    # A person's other projects stay with the store that they have.
    return [_Setting(CLONE if config.source("private_repo") in (USER, CLONE) else USER, "private_repo", url)]


def _key(layout: Layout) -> str:
    """The one by which every machine knows a project without a key. Empty where `project_key` will do."""
    key, named = key_by_remote(layout.repo), layout.config.project_key
    if not named:
        return key
    # The team may have chosen one after another machine had begun.
    store = layout.wiring(private=True)
    check_audience(layout, store)
    folders = f"{ensure_clone(layout, store)[0].top}/private/projects"
    return key if os.path.isdir(f"{folders}/{key}") and not os.path.isdir(f"{folders}/{named}") else ""


def _assuming(config: Config, settings: list[_Setting]) -> Config:
    for layer, key, value in settings:
        config = config.assuming(layer, {key: value})
    return config
