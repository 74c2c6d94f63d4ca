"""Our hooks in an application's JSON settings. Everything else in the file is kept."""

import json
import re
from typing import Any

from git_floppy.agents.apps import CODEX, COMPACT, CURSOR, GEMINI, PROMPT, START, STOP, App
from git_floppy.base.errors import FloppyError

Json = dict[str, Any]

_SECONDS = {START: 20, PROMPT: 60, STOP: 10, COMPACT: 10}
_NOT_INSTALLED = "git-floppy did not run, so the memory is not loaded. Is it installed and on PATH?"


def hook_command(moment: str) -> str:
    """The same for every application: Cursor also reads Claude's hooks, and skips those equal to its own."""
    fallback = f"echo '{json.dumps({'systemMessage': _NOT_INSTALLED})}'" if moment == START else "true"
    return f"git floppy agent-hook {moment} || {fallback}"


def with_hooks(app: App, text: str | None) -> str:
    """A hook that already calls us stays as it is, with whatever was added to its command."""
    settings = _parse(app, text)
    if app is CURSOR:
        settings.setdefault("version", 1)
    for moment, event in app.events.items():
        entries = settings.setdefault("hooks", {}).setdefault(event, [])
        if not _calls_us(entries):
            entries.append(_entry(app, moment))
    return text if text and settings == _parse(app, text) else _dump(settings, text)


def without_hooks(app: App, text: str | None) -> str | None:
    """None when nothing else is in the file. A hook whose command was edited stays."""
    settings = _parse(app, text)
    hooks = settings.get("hooks", {})
    events = [event for event, entries in hooks.items() if any(map(_is_unedited, _all_handlers(entries)))]
    if not events:
        return text
    for event in events:
        hooks[event] = [rest for entry in hooks[event] for rest in _without_ours(entry)]
        if not hooks[event]:
            del hooks[event]
    if not hooks:
        del settings["hooks"]
    return None if settings in ({}, {"version": 1}) else _dump(settings, text)


def installed_moments(app: App, text: str | None) -> list[str]:
    hooks = _parse(app, text).get("hooks", {})
    return [moment for moment, event in app.events.items() if _calls_us(hooks.get(event))]


def objection(app: App, text: str | None) -> str | None:
    """A setting in the file that makes the application ignore our hooks or our memory."""
    settings = _parse(app, text)
    if app is CODEX and (unknown := sorted(settings.keys() - {"hooks", "description"})):
        return f"the key {unknown[0]} makes Codex ignore this whole file"
    if settings.get("disableAllHooks") is True:
        return "disableAllHooks turns the hooks off"
    if settings.get("autoMemoryDirectory"):
        return "autoMemoryDirectory keeps Claude Code's own notes out of this memory"
    return None


def _entry(app: App, moment: str) -> Json:
    command, seconds = hook_command(moment), _SECONDS[moment]
    if app is CURSOR:
        return {"command": command, "timeout": seconds}
    if app is not GEMINI:
        return {"hooks": [{"type": "command", "command": command, "timeout": seconds}]}
    handler = {"name": f"floppy-{moment}", "type": "command", "command": command, "timeout": seconds * 1000}
    # Gemini CLI fires PreCompress with the trigger `auto` on every turn, whether or not it then compresses.
    return ({"matcher": "manual"} if moment == COMPACT else {}) | {"hooks": [handler]}


def _command(handler: object) -> str:
    return str(handler.get("command")) if isinstance(handler, dict) else ""


def _is_unedited(handler: object) -> bool:
    return _command(handler) in map(hook_command, _SECONDS)


def _calls_us(entries: object) -> bool:
    return any("floppy agent-hook" in _command(handler) for handler in _all_handlers(entries))


def _handlers(entry: object) -> list[Any]:
    """Cursor lists handlers directly; the others put them in groups."""
    return entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else [entry]


def _all_handlers(entries: object) -> list[Any]:
    return [handler for entry in entries for handler in _handlers(entry)] if isinstance(entries, list) else []


def _without_ours(entry: Any) -> list[Any]:
    handlers = _handlers(entry)
    others = [handler for handler in handlers if not _is_unedited(handler)]
    if len(others) == len(handlers):
        return [entry]
    return [entry | {"hooks": others}] if others else []


def _parse(app: App, text: str | None) -> Json:
    try:
        settings = json.loads(((text or "").strip() and text) or "{}", object_pairs_hook=_unique)
        hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
        if not isinstance(hooks, dict):
            raise ValueError("it is not an object whose `hooks` is an object")
        if wrong := [event for event in app.events.values() if not isinstance(hooks.get(event, []), list)]:
            raise ValueError(f"hooks.{wrong[0]} is not an array")
    except (ValueError, RecursionError) as error:
        hint = "correct it (plain JSON has no comments or trailing commas), then run the command again"
        raise FloppyError(f"{app.hooks_file} cannot be parsed: {error}", hint) from None
    return dict(settings)


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    """Writing the file back would drop one of two values without a word."""
    merged: Json = {}
    for key, value in pairs:
        if key in merged:
            raise ValueError(f"the key {key} is there twice")
        merged[key] = value
    return merged


def _dump(settings: Json, before: str | None) -> str:
    indent = re.search(r'^[ \t]++(?=")', before or "", re.MULTILINE)
    ending = "" if before and before.endswith("}") else "\n"
    return json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + ending
