"""The copy of a focus that a session keeps, so that its instructions do not change under it."""

import os

from git_floppy.base import files
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.locks import locked
from git_floppy.base.text import one_line
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE
from git_floppy.memory.focus import Focus, chosen_name, load_focus


def session_focus(layout: Layout, option: str | None, session: str | None) -> Focus | None:
    """The copy that the session has, or else the chosen focus as its files are now."""
    name = chosen_name(option)
    saved = _read(_path(layout, session)) if session else None
    if saved and name and name != saved.name:
        message = f"session {one_line(session or '')} began with focus {saved.name}, not {name}"
        raise UsageError(message, "use a new session id")
    return saved or (load_focus(layout, name) if name else None)


def pin(layout: Layout, session: str, focus: Focus) -> None:
    """Save the session's copy, unless it has one."""
    import json

    layout.prepare_to_write()
    path = _path(layout, session)
    files.make_folder(os.path.dirname(path), private=True)
    with locked(os.path.dirname(path), layout.config.lock_timeout_ms):
        if not os.path.exists(path):
            files.write_text(path, json.dumps(focus._asdict()) + "\n", private=True)


def safe_name(session: str) -> str:
    """A session id may be any text, of any length, and is never a path."""
    if len(session) <= 100 and session.isascii() and session.replace("-", "").isalnum() and session.islower():
        return session
    import hashlib

    return f"_{hashlib.sha256(session.encode(errors='backslashreplace')).hexdigest()}"


def _path(layout: Layout, session: str) -> str:
    return os.path.join(
        os.path.dirname(layout.machine_root(PRIVATE)), "sessions", f"{safe_name(session)}.json"
    )


def _read(path: str) -> Focus | None:
    text = files.read_text(path)
    if text is None:
        return None
    import json

    try:
        saved = json.loads(text)
        selection = None if saved["selection"] is None else tuple(map(str, saved["selection"]))
        return Focus(str(saved["name"]), str(saved["instructions"]), selection)
    except (ValueError, KeyError, TypeError):
        raise FloppyError(f"{path} is not a saved focus", "delete it, or use a new session id") from None
