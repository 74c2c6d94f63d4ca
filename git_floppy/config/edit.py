"""Changing a configuration file, one line for each key."""

import os
from collections.abc import Mapping

from git_floppy.base import files, limits
from git_floppy.base.errors import UsageError
from git_floppy.base.paths import is_within
from git_floppy.base.text import nearest
from git_floppy.config import syntax
from git_floppy.config.layers import COMMITTED, CONFIG_PATH, layer_path
from git_floppy.config.schema import KEYS, UNCOMMITTED
from git_floppy.git.repo import Repo


def known_key(name: str) -> str:
    if name.lower() not in KEYS:
        guess = nearest(name.lower(), KEYS)
        hint = f"did you mean {guess}?" if guess else "`git floppy config` lists the keys"
        raise UsageError(f"unknown key {name}", hint)
    return name.lower()


def check_value(kind: str, name: str, value: str) -> None:
    if kind == COMMITTED and KEYS[name].owner == UNCOMMITTED:
        raise UsageError(f"{name} is not read from the committed file", "add --local or --user")
    try:
        if value:
            KEYS[name].read(value)
    except ValueError as error:
        raise UsageError(f"{name} {error}") from None


def write_settings(repo: Repo, kind: str, changes: Mapping[str, str | None]) -> bool:
    """Set keys in one layer, or remove those given None. Returns whether the file changed."""
    path = layer_path(repo, kind)
    if kind == COMMITTED and not is_within(os.path.realpath(path), repo.top):
        raise UsageError(
            f"{CONFIG_PATH} leads out of the working tree through a symlink", "make it a real file"
        )
    return write_file(path, kind, changes)


def write_file(path: str, kind: str, changes: Mapping[str, str | None]) -> bool:
    path = os.path.realpath(path)  # a personal file is often a link into a dotfiles repository
    before = files.read_text(path, limit=limits.CONFIG_BYTES) or ""
    text = before
    for name, value in changes.items():
        if value is not None:
            check_value(kind, name, value)
        text = syntax.assign(text, name, value)
    if text != before:
        files.write_text(path, text)
    return text != before
