"""Slash-separated paths as strings; `pathlib` costs too much to import in a hook."""

import os
import zlib


def join(*parts: str) -> str:
    """Join the parts that are not empty; "" stands for the top of a tree."""
    return "/".join(part for part in parts if part)


def below(path: str, folder: str) -> str | None:
    """`path` relative to `folder`: "" for the folder itself, None when it is outside."""
    if not folder:
        return path
    if path == folder:
        return ""
    return path[len(folder) + 1 :] if path.startswith(folder + "/") else None


def is_within(path: str, folder: str) -> bool:
    return below(path, folder) is not None


def ancestors(path: str) -> list[str]:
    """The folders above a relative path, nearest first, ending with ""."""
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(len(parts) - 1, -1, -1)]


def is_plain_segment(name: str) -> bool:
    """Whether `name` is safe as one folder name and as one command-line argument."""
    return bool(name) and name.isprintable() and name[0] not in ".-" and not {"/", "\\"} & set(name)


def fingerprint(text: str) -> str:
    """Eight hex digits that tell similar names apart. Not for secrets."""
    return f"{zlib.crc32(os.fsencode(text)):08x}"


def xdg_folder(variable: str, default: str) -> str:
    """Our folder below an XDG base directory, such as `xdg_folder("XDG_CACHE_HOME", ".cache")`."""
    base = os.environ.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser(f"~/{default}"), "floppy")
