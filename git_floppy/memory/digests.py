"""Digests of the code that a note is about: of a file, a folder or a pattern.

They are of the content, so a rebase, a clone or a touch changes nothing.
"""

import os
import zlib
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from git_floppy.base.paths import fingerprint, is_within
from git_floppy.git.run import literal
from git_floppy.layout.resolver import Layout


def verify(layout: Layout, paths: Sequence[str]) -> list[str]:
    """The value of `verified` for paths as they are now. One that does not exist has no item."""
    return [f"{digest} {path}" for path, digest in digests_of(layout, paths).items() if digest]


def digests_of(layout: Layout, paths: Sequence[str]) -> dict[str, str | None]:
    """None for a path that leads to nothing in the working tree."""
    digests: dict[str, str | None] = dict.fromkeys(paths)
    top = layout.repo.top
    groups = []
    for path in digests:
        real = os.path.realpath(f"{top}/{path}") if is_inner(path) else ""
        if not is_within(real, top):
            continue
        if os.path.isfile(real):
            digests[path] = _file_digest(real)
        elif os.path.isdir(real) or _is_pattern(path):
            groups.append(path)
    blobs = _blobs(layout, groups) if groups else {}
    for path in groups:
        members = sorted(f"{name}\0{oid}" for name, oid in blobs.items() if covers(path, name))
        digests[path] = fingerprint("\0".join(members)) if members or not _is_pattern(path) else None
    return digests


def _file_digest(real: str) -> str:
    digest = 0
    try:
        with open(real, "rb") as file:
            while data := file.read(1 << 20):
                digest = zlib.crc32(data.replace(b"\r", b""), digest)
    except PermissionError:
        return "unreadable"
    return f"{digest:08x}"


def _blobs(layout: Layout, groups: list[str]) -> dict[str, str]:
    """The blob id that each file in these folders and patterns would have if it were added now."""
    git = layout.repo.git
    blobs: dict[str, str] = {}
    dirty = []
    for line in git.fields(
        "ls-files", "-z", "-t", "-s", "-m", "-o", "--exclude-standard", "--", *pathspecs(groups)
    ):
        summary, _, name = ("", "", line[2:]) if line[0] == "?" else line.partition("\t")
        if is_within(name, layout.config.memory_dir):
            continue
        if line[0] in "?C":
            blobs.pop(name, None)
            dirty.append(name)
        else:
            blobs[name] = summary.split()[2]
    places = {name: f"{layout.repo.top}/{name}" for name in dirty if "\n" not in name}
    names = [name for name, real in places.items() if os.path.isfile(real) and not os.path.islink(real)]
    if names:
        request = os.fsencode("".join(f"./{name}\n" for name in names))
        oids = git.attempt("hash-object", "--stdin-paths", stdin=request).stdout.decode().split()
        blobs |= zip(names, oids, strict=False)
    return blobs


def is_inner(path: str) -> bool:
    return path.isprintable() and not path.startswith(("/", ":")) and ".." not in path.split("/")


def _is_pattern(path: str) -> bool:
    return "*" in path or "?" in path


def fixed_part(path: str) -> str:
    """The folder in which a pattern matches, or any other path as it is."""
    if _is_pattern(path):
        path = path.replace("?", "*").partition("*")[0].rpartition("/")[0]
    path = os.path.normpath(path)
    return "" if path == "." else path


def pathspecs(paths: Iterable[str]) -> list[str]:
    return literal(sorted(set(map(fixed_part, paths))))


def covers(path: str, name: str) -> bool:
    if _is_pattern(path):
        return fnmatchcase(name, os.path.normpath(path).replace("**/", "*"))
    return is_within(name, fixed_part(path))
