"""The configuration files, and which of them decides each key."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from git_floppy.base import files, limits
from git_floppy.base.errors import Unreadable, UsageError
from git_floppy.base.findings import ERROR, WARNING, Finding, errors_in
from git_floppy.base.paths import is_within, xdg_folder
from git_floppy.base.posix import host_name
from git_floppy.base.text import nearest, redacted
from git_floppy.config import syntax
from git_floppy.config.schema import KEYS, PERSONAL, UNCOMMITTED, Settings
from git_floppy.git.repo import Repo

CONFIG_PATH = ".floppy/config"

# The keys that say where the project's memory is. A clone remembers them once it is wired.
WIRING_KEYS = ("public_repo", "memory_branch", "project_key", "memory_project_key")
# A memory branch has one project, which so needs no key of its own.
_KEY_ON_A_BRANCH = "notes"

USER = "user"
WIRING = "wiring"
COMMITTED = "committed"
CLONE = "clone"


class Layer(NamedTuple):
    kind: str
    name: str
    settings: dict[str, syntax.Setting]
    findings: list[Finding]
    exists: bool


class Config(Settings):
    """The effective settings. Lines with errors are left out, and listed in `findings`."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = {layer.kind: layer for layer in layers}
        self.findings = [finding for layer in layers for finding in layer.findings]
        self.sources: dict[str, Layer] = {}
        for layer in layers:
            for name in layer.settings:
                if not (layer.kind == COMMITTED and KEYS[name].owner == PERSONAL and name in self.sources):
                    self.sources[name] = layer
        self.chosen = {name: KEYS[name].read(self.spelling(name)) for name in self.sources}
        if self.memory_branch and "statuses_now" not in self.sources:
            self.chosen["statuses_now"] = f"{self.memory_dir}/NOW.md"

    def spelling(self, name: str) -> str:
        """A value as it is written in its file, or the default."""
        return self.sources[name].settings[name].value if name in self.sources else KEYS[name].default

    def shown(self, name: str) -> str:
        """A value for printing: `~/` expanded, and without the credentials of a URL."""
        value = getattr(self, name)
        return redacted(value if isinstance(value, str) else self.spelling(name))

    def source(self, name: str) -> str | None:
        """The kind of layer that set a key; None for a default."""
        return self.sources[name].kind if name in self.sources else None

    @property
    def exists(self) -> bool:
        return self.layers[COMMITTED].exists or self.layers[CLONE].exists

    @property
    def public_home(self) -> str:
        """The store or the memory branch that has the project's notes; empty if the code has them."""
        return self.public_repo or self.memory_branch

    @property
    def public_key(self) -> str:
        if self.memory_branch and not self.public_repo:
            return _KEY_ON_A_BRANCH
        return self.memory_project_key or self.project_key

    @property
    def private_key(self) -> str:
        return self.workplace_project_key or self.project_key

    @property
    def machine(self) -> str:
        return self.machine_key or host_name().partition(".")[0]

    def checked(self) -> "Config":
        """Raises the first error in any of the files."""
        if errors := errors_in(self.findings):
            place = f"{errors[0].path}:{errors[0].line}: " if errors[0].line else ""
            raise UsageError(place + errors[0].message, errors[0].hint)
        return self

    def assuming(self, kind: str, values: Mapping[str, str]) -> "Config":
        """This configuration as it would be with some values written to one layer."""
        layer = self.layers[kind]
        settings = layer.settings | {name: syntax.Setting(value, 0) for name, value in values.items()}
        return self.with_layer(layer._replace(settings=settings))

    def borrowing(self, other: "Config", names: Sequence[str]) -> "Config":
        """This configuration, with some values taken from another."""
        mixed = Config(list(self.layers.values()))
        mixed.chosen = self.chosen | {name: getattr(other, name) for name in names}
        return mixed

    def with_layer(self, replacement: Layer) -> "Config":
        return Config(list((self.layers | {replacement.kind: replacement}).values()))


def layer_path(repo: Repo, kind: str) -> str:
    return {
        USER: user_config_path(),
        WIRING: f"{repo.state_dir}/wiring",
        COMMITTED: f"{repo.top}/{CONFIG_PATH}",
        CLONE: f"{repo.state_dir}/config",
    }[kind]


def user_config_path() -> str:
    return os.path.join(xdg_folder("XDG_CONFIG_HOME", ".config"), "config")


def load_config(repo: Repo, *, strict: bool = True) -> Config:
    """The configuration of a working tree. `strict` raises the first error in it."""
    user, wiring, clone = (read_layer(kind, layer_path(repo, kind)) for kind in (USER, WIRING, CLONE))
    committed = _committed_layer(repo)
    if repo.main_checkout and not (committed.exists and wiring.exists):
        main = _checkout_layer(repo.main_checkout, f"{repo.main_checkout}/{CONFIG_PATH}")
        committed = committed if committed.exists else main
        if not wiring.exists and {"public_repo", "memory_branch"} & main.settings.keys():
            settings = {name: main.settings[name] for name in WIRING_KEYS if name in main.settings}
            wiring = Layer(WIRING, main.name, settings, [], True)
    if "left_store" in committed.settings:
        wiring = wiring._replace(settings={})
    config = Config([user, wiring, committed, clone])
    return config.checked() if strict else config


def read_layer(kind: str, path: str, name: str | None = None) -> Layer:
    name = name or path
    try:
        return parse_layer(kind, name, files.read_text(path, name, limits.CONFIG_BYTES))
    except Unreadable as error:
        return unreadable_layer(kind, name, error)


def unreadable_layer(kind: str, name: str, error: Unreadable) -> Layer:
    return Layer(kind, name, {}, [Finding("config", ERROR, name, error.message, error.hint)], True)


def parse_layer(kind: str, name: str, text: str | None) -> Layer:
    if not text:
        return Layer(kind, name, {}, [], text is not None)
    parsed, bad_lines = syntax.parse(text)
    findings = [
        Finding("config", ERROR, name, bad.problem, "correct that line", bad.line) for bad in bad_lines
    ]
    settings = {}
    for key, setting in parsed.items():
        if finding := _fault(kind, key, setting.value):
            findings.append(finding._replace(path=name, line=setting.line))
        elif setting.value or KEYS[key].may_be_empty:
            settings[key] = setting
    return Layer(kind, name, settings, findings, True)


def _fault(kind: str, key: str, value: str) -> Finding | None:
    if key not in KEYS:
        guess = nearest(key, KEYS)
        hint = f"did you mean {guess}?" if guess else "`git floppy config` lists the keys"
        return Finding("config-unknown-key", WARNING, None, f"unknown key {key}", hint)
    if kind == COMMITTED and KEYS[key].owner == UNCOMMITTED:
        hint = f"set it for yourself: git floppy config set --local {key} VALUE"
        return Finding(
            "config-ignored-key", WARNING, None, f"{key} is not read from the committed file", hint
        )
    try:
        if value:
            KEYS[key].read(value)
    except ValueError as error:
        hint = f"correct that line, or remove it: git floppy config unset {scope_flag(kind)}{key}"
        return Finding("config", ERROR, None, f"{key} {error}", hint)
    return None


def scope_flag(kind: str) -> str:
    return {USER: "--user ", CLONE: "--local "}.get(kind, "")


def _committed_layer(repo: Repo) -> Layer:
    layer = _checkout_layer(repo.top, CONFIG_PATH)
    if not layer.exists and repo.may_be_sparse:
        done = repo.git.attempt("cat-file", "blob", f":{CONFIG_PATH}")
        if done.status == 0:
            return parse_layer(COMMITTED, CONFIG_PATH, files.decode(done.stdout, CONFIG_PATH))
    return layer


def _checkout_layer(top: str, name: str) -> Layer:
    path = f"{top}/{CONFIG_PATH}"
    real = os.path.realpath(path)
    if not is_within(real, top) or is_within(real, f"{top}/.git"):
        error = Unreadable(f"{name} leads out of the working tree through a symlink", "make it a real file")
        return unreadable_layer(COMMITTED, name, error)
    return read_layer(COMMITTED, path, name)
