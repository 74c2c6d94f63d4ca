"""Our lines in a file that others also write, between two marker comments."""

import os
import re

from git_floppy.base import files


def read(path: str) -> str:
    """The content of a hook or a setting file, whatever its encoding; "" if there is none."""
    return os.fsdecode(files.read_bytes(path, limit=None) or b"") if os.path.isfile(path) else ""


def write(path: str, text: str, *, mode: int | None = None) -> None:
    if text != read(path) or (mode is not None and not os.access(path, os.X_OK)):
        files.write_bytes(os.path.realpath(path), os.fsencode(text), mode=mode)


def wrap(name: str, lines: str) -> str:
    return f"# git-floppy {name}: begin\n{lines}# git-floppy {name}: end\n"


def find(text: str, name: str) -> re.Match[str] | None:
    return re.search(rf"(?ms)^# git-floppy {name}: begin\r?$.*?^# git-floppy {name}: end\r?$\n?", text)


def is_reached(script: str, offset: int) -> bool:
    """False if a shell script plainly ends before this place."""
    return not re.search(r"(?m)^(?:exit\b|exec +[^\s<>\d])", script[:offset])


def put(text: str, name: str, lines: str, at: int | None = None) -> str:
    """`text` with the block replaced, or else inserted at the offset `at`, by default the end."""
    if found := find(text, name):
        start, end = found.span()
    else:
        start = end = len(text) if at is None else at
    head = text[:start]
    return head + ("\n" if head[-1:] not in ("", "\n") else "") + wrap(name, lines) + text[end:]


def without(text: str, name: str) -> str:
    found = find(text, name)
    return text[: found.start()] + text[found.end() :] if found else text


def remove(path: str, name: str, bare: str = "") -> bool:
    """Take the block out of a file, and delete the file if that leaves only `bare`. False if it had none."""
    text = read(path)
    rest = without(text, name)
    if rest == text:
        return False
    if rest == bare and not os.path.islink(path):
        os.unlink(path)
    else:
        write(path, rest)
    return True
