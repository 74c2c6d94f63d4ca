"""Making Claude Code's own memory folder a symlink to this memory."""

import os
import re
import sys

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import fingerprint, xdg_folder
from git_floppy.base.readonly import is_readonly
from git_floppy.base.text import command
from git_floppy.layout.resolver import Layout

LINKED = "linked"
FREE = "not linked"
TAKEN = "in other use"
NO_TARGET = "has no lasting folder to link to"

_SLUG_UNITS = 200
_RULE = "agent-link"


def link_if_allowed(layout: Layout) -> list[str | Finding]:
    """Link where the person has agreed to it, and return what to tell them. Never fails its caller."""
    if layout.config.agent_link != "auto" or is_readonly():
        return []
    try:
        state, said = link(layout)
        return [taken_advice(layout)] if state == TAKEN and _is_news(memory_folder(layout)) else [*said]
    except (OSError, FloppyError) as error:
        message = f"Claude Code's memory folder could not be linked: {error}"
        return [Finding(_RULE, WARNING, None, message, "run: git floppy agents install claude --share")]


def link(layout: Layout) -> tuple[str, list[str]]:
    """The state afterwards, and what was done. A folder that holds notes is never touched."""
    if (before := link_state(layout)) != FREE:
        return before, []
    folder, target = memory_folder(layout), _target(layout)
    files.make_folder(target)
    files.make_folder(os.path.dirname(folder), private=True)
    if os.path.isdir(folder) and not os.path.islink(folder):
        if os.listdir(folder):  # only housekeeping dotfiles
            os.rename(folder, f"{folder}.before-floppy-{os.urandom(3).hex()}")
        else:
            os.rmdir(folder)
    draft = f"{folder}.{os.getpid()}"
    os.symlink(target, draft)
    os.replace(draft, folder)
    return LINKED, [f"linked Claude Code's memory folder {folder} to {target}"]


def unlink(layout: Layout) -> list[str]:
    folder = memory_folder(layout)
    if link_state(layout) == LINKED and os.path.islink(folder) and not _leads_through(layout, folder):
        os.unlink(folder)
        return [f"removed the link {folder}; the notes stay in {_target(layout)}"]
    return []


def link_state(layout: Layout) -> str:
    folder, target = memory_folder(layout), _target(layout)
    if not target:
        return NO_TARGET
    if not os.path.lexists(folder):
        return FREE
    if os.path.realpath(folder) == os.path.realpath(target):
        return LINKED
    # Our own link is left leading nowhere when the memory moves to a store; any other is not ours to change.
    if os.path.islink(folder) and os.readlink(folder) != f"{_project(layout)}/{layout.config.memory_dir}":
        return TAKEN
    return TAKEN if os.path.isfile(folder) or _holds_notes(folder) else FREE


def taken_advice(layout: Layout) -> Finding:
    folder = memory_folder(layout)
    if _holds_notes(folder):
        cause = "already holds notes"
        first = f"copy them in with `{command('git', 'floppy', 'import', folder)}`, "
    else:
        cause, first = "is a file, or a link to a place without notes", ""
    message = f"Claude Code's memory folder {folder} {cause}, so it is not linked"
    return Finding(
        _RULE,
        WARNING,
        None,
        message,
        f"{first}move it away, then run: git floppy agents install claude --share",
    )


def memory_folder(layout: Layout) -> str:
    home = os.environ.get("CLAUDE_CONFIG_DIR")
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "") if home else ""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        name = slug(_project(layout))
    return os.path.join(os.path.abspath(home or os.path.expanduser("~/.claude")), "projects", name, "memory")


def slug(path: str) -> str:
    """Claude Code's name for a project. Being JavaScript, it works on UTF-16 units."""
    if sys.platform == "darwin":
        import unicodedata

        path = unicodedata.normalize("NFC", path)
    data = path.encode("utf-16-be", "surrogatepass")
    units = [int.from_bytes(data[offset : offset + 2]) for offset in range(0, len(data), 2)]
    name = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(name) <= _SLUG_UNITS:
        return name
    digest = 0
    for unit in units:
        digest = (digest * 31 + unit + 2**31) % 2**32 - 2**31
    return f"{name[:_SLUG_UNITS]}-{_base36(abs(digest))}"


def _base36(number: int) -> str:
    higher, digit = divmod(number, 36)
    return (_base36(higher) if higher else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[digit]


def _project(layout: Layout) -> str:
    """All worktrees of a repository are one project to Claude Code."""
    repo = layout.repo
    return repo.main_checkout or (repo.top if repo.git_dir == repo.common_dir else repo.common_dir)


def _target(layout: Layout) -> str:
    """Never a folder in a linked worktree, which would take the notes with it when it is removed."""
    if layout.project.repo is layout.repo and _project(layout) != layout.repo.top:
        return layout.main_memory or ""
    return layout.project.root


def _leads_through(layout: Layout, folder: str) -> bool:
    """Whether the memory is itself reached through that folder, so that the link is not ours."""
    return layout.memory_link is not None and os.readlink(layout.memory_link).rstrip("/") == folder


def _holds_notes(folder: str) -> bool:
    return any(not name.startswith(".") for _, _, names in os.walk(folder) for name in names)


def _is_news(folder: str) -> bool:
    """True once for each folder, so that not every command repeats the advice."""
    mark = f"{xdg_folder('XDG_CACHE_HOME', '.cache')}/agent-link/{fingerprint(folder)}"
    if os.path.exists(mark):
        return False
    files.write_text(mark, f"{folder}\n", private=True)
    return True
