"""Our own hook file, and the foreign hooks that it displaces and keeps running."""

import os
from contextlib import suppress

from git_floppy.githooks import blocks, scripts

_SAVED = ".before-floppy."


def _name(hook: str) -> str:
    return f"{hook} hook"


def _code(hook: str) -> str:
    return scripts.shipped("shim.sh").replace("@HOOK@", hook)


def is_in(text: str, hook: str) -> bool:
    return blocks.find(text, _name(hook)) is not None


def is_run_in(text: str, hook: str) -> bool:
    found = blocks.find(text, _name(hook))
    return found is not None and blocks.is_reached(text, found.start())


def is_outdated(text: str, hook: str) -> bool:
    return is_in(text, hook) and blocks.wrap(_name(hook), _code(hook)) not in text


def install(slot: str, hook: str) -> None:
    text = blocks.read(slot)
    if not is_in(text, hook):
        text = scripts.SHEBANG
        if os.path.lexists(slot):
            _save(slot, hook)
    elif not is_run_in(text, hook):
        text = blocks.without(text, _name(hook))
    blocks.write(slot, blocks.put(text, _name(hook), _code(hook), at=text.find("\n") + 1), mode=0o755)


def uninstall(slot: str, hook: str) -> bool:
    """Remove the shim and put back the hook that it displaced last. False if it was not there."""
    if not blocks.remove(slot, _name(hook), bare=scripts.SHEBANG):
        return False
    saved = saved_hooks(os.path.dirname(slot), hook)
    if saved and not os.path.lexists(slot):
        os.rename(saved[-1], slot)
        _clear_away(os.path.dirname(saved[-1]), os.path.dirname(slot))
    return True


def saved_hooks(folder: str, hook: str) -> list[str]:
    """The displaced hooks of this name, oldest first."""
    paths = (f"{folder}{_SAVED}{number}/{hook}" for number in _saved_numbers(folder))
    return list(filter(os.path.lexists, paths))


def _saved_numbers(folder: str) -> list[int]:
    parent, name = os.path.split(folder)
    siblings = os.listdir(parent) if os.path.isdir(parent) else []
    endings = (
        sibling.removeprefix(name + _SAVED) for sibling in siblings if sibling.startswith(name + _SAVED)
    )
    return sorted(int(ending) for ending in endings if ending.isdecimal())


def _save(slot: str, hook: str) -> None:
    """Move a hook to a sibling of its folder, where its name and any relative symlink still hold."""
    folder = os.path.dirname(slot)
    earlier = saved_hooks(folder, hook)
    number = int(os.path.dirname(earlier[-1]).rpartition(".")[2]) + 1 if earlier else 1
    # A tool that writes its hook again would otherwise run once more each time.
    repeats = [path for path in earlier if _content(path) == _content(slot)]
    target = f"{folder}{_SAVED}{number}"
    blocks.write(f"{target}/.gitignore", "*\n")
    os.rename(slot, f"{target}/{hook}")
    for path in repeats:
        os.unlink(path)
        _clear_away(os.path.dirname(path), folder)


def _content(path: str) -> str:
    return os.readlink(path) if os.path.islink(path) else blocks.read(path)


def _clear_away(saved: str, folder: str) -> None:
    """Remove a folder with no hook left in it. Files that a hook wrote beside itself follow it home."""
    names = os.listdir(saved)
    if not set(names).isdisjoint(scripts.HOOKS):
        return
    for name in names:
        if name == ".gitignore" or os.path.islink(f"{saved}/{name}"):
            os.unlink(f"{saved}/{name}")
        elif not os.path.lexists(f"{folder}/{name}"):
            os.rename(f"{saved}/{name}", f"{folder}/{name}")
    with suppress(OSError):
        os.rmdir(saved)
