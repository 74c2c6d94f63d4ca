"""Show or change settings. Without an action, list every value and the file that it comes from.

`set` and `unset` change one line of .floppy/config, which is committed and the team's. A personal key,
such as private_repo or machine_key, is set for this clone alone; add --user for all of yours.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import Exit, UsageError
from git_floppy.base.findings import WARNING, Finding, errors_in
from git_floppy.base.text import redacted
from git_floppy.config.edit import check_value, known_key, write_file, write_settings
from git_floppy.config.layers import (
    CLONE,
    COMMITTED,
    USER,
    WIRING,
    WIRING_KEYS,
    Config,
    load_config,
    read_layer,
    user_config_path,
)
from git_floppy.config.schema import KEYS, PERSONAL
from git_floppy.git.repo import discover
from git_floppy.privacy.secrets import refuse_secrets
from git_floppy.setup.settings import check_memory_follows
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy config set commit_push never\ngit floppy config set --user machine_key laptop"

_OPERANDS = {None: "", "get": "KEY", "set": "KEY VALUE", "unset": "KEY"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("get", "set", "unset"), help="default: list them all")
    parser.add_argument("key", nargs="?", metavar="KEY", help="the setting")
    parser.add_argument("value", nargs="?", metavar="VALUE", help="its new value")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--local", dest="layer", action="store_const", const=CLONE, help="this clone's file")
    group.add_argument("--user", dest="layer", action="store_const", const=USER, help="your own file")


def writes(args: Namespace) -> bool:
    return args.action in ("set", "unset")


def run(args: Namespace, out: Outcome) -> None:
    given = [operand for operand in (args.key, args.value) if operand is not None]
    if len(given) != len(_OPERANDS[args.action].split()):
        raise UsageError(f"config {args.action} takes {_OPERANDS[args.action]}", "see: git floppy config -h")
    if writes(args):
        _change(args, out)
        return
    config = _load(args.layer)
    out.notice(*config.findings)
    if args.action == "get":
        key = known_key(args.key)
        out.say(config.shown(key))
        out.data |= {"key": key, **_described(config, key)}
        return
    keys = list(config.sources if args.layer else KEYS)
    lines = {key: f"{key}={redacted(config.spelling(key))}" for key in keys}
    out.say(*(f"{line:<44} # {_described(config, key)['source']}" for key, line in lines.items()))
    out.data["config"] = {key: _described(config, key) for key in keys}


def _load(layer: str | None) -> Config:
    """One layer alone, when it is named. Your own file needs no repository."""
    if layer == USER:
        return Config([read_layer(USER, user_config_path())]).checked()
    config = load_config(discover())
    return Config([config.layers[layer]]) if layer else config


def _described(config: Config, key: str) -> dict[str, object]:
    layer = config.sources.get(key)
    return {
        "value": config.shown(key),
        "source": f"{layer.name}:{layer.settings[key].line}" if layer else "default",
    }


def _change(args: Namespace, out: Outcome) -> None:
    # An unknown key can be removed, which is how its warning is mended.
    key = args.key.lower() if args.action == "unset" else known_key(args.key)
    if args.layer == USER:
        is_changed = write_file(user_config_path(), USER, {key: args.value})
    else:
        is_changed = _change_in_repository(args.layer, key, args.value, out)
    if args.value is None and not is_changed:
        known_key(key)
        out.notice(f"{key} was not set in that file")
    out.data |= {"key": key, "value": args.value and redacted(args.value), "changed": is_changed}


def _change_in_repository(layer: str | None, key: str, value: str | None, out: Outcome) -> bool:
    repo = discover()
    before = load_config(repo, strict=False)
    layer = layer or _usual_layer(before, key, value)
    if key == "memory_dir" and value:
        check_value(layer, key, value)
        check_memory_follows(repo, before, value)
    if layer == COMMITTED and value:
        refuse_secrets(value, key)
    is_changed = write_settings(repo, layer, {key: value})
    if key in WIRING_KEYS and value is None:
        write_settings(repo, WIRING, {key: None})
    config = load_config(repo, strict=False)
    if value and config.source(key) != layer:
        out.notice(Finding("config-overridden", WARNING, config.sources[key].name, f"this file's {key} wins"))
    out.notice(*config.findings)
    if errors_in(config.findings):
        out.exit = Exit.PARTIAL if is_changed else Exit.USAGE
    return is_changed


def _usual_layer(config: Config, key: str, value: str | None) -> str:
    """The next wrap would give the team whatever the committed file has."""
    is_personal = key in KEYS and KEYS[key].owner == PERSONAL
    is_here = is_personal and (value is not None or key in config.layers[CLONE].settings)
    return CLONE if is_here or config.local_only else COMMITTED
