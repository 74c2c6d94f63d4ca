"""Merging two versions of a memory file, by what kind of file it is."""

from collections.abc import Callable, Mapping
from functools import partial

from git_floppy.base import files
from git_floppy.base.errors import Unreadable
from git_floppy.config import syntax, values
from git_floppy.git.text_merge import merge_lines
from git_floppy.memory import kinds, tables
from git_floppy.memory.indexes import Index
from git_floppy.memory.quota import GRANDFATHERED
from git_floppy.memory.weave import BOTH, OURS, THEIRS, Conflict, Settle, Version, weave

INDEX = "index"
QUOTA = "quota"
STATUS = "status"
LOG = "log"
TEXT = "text"


def merge_kind(path: str) -> str:
    """How a file merges, going by its path within a scope."""
    name = path.rpartition("/")[2]
    if kinds.is_index(path):
        return INDEX
    if name == kinds.QUOTA_FILE:
        return QUOTA
    if name == kinds.STATUS_FILE:
        return STATUS
    return LOG if kinds.is_log(path) else TEXT


def merge_bytes(
    kind: str,
    sides: tuple[bytes, bytes, bytes],
    keep: str | None = None,
    kept_notes: Mapping[str, str] | None = None,
) -> bytes:
    """Merge (base, ours, theirs), or raise Conflict.

    `keep` decides the parts that conflict. In an index, `kept_notes` does so for single link targets.
    """
    try:
        base, ours, theirs = (files.decode(side, "it") for side in sides)
    except Unreadable:
        if keep is None:
            raise Conflict from None
        return sides[2] if keep == THEIRS else sides[1]
    if kind == TEXT:
        merged, is_clean = merge_lines(base, ours, theirs, favour=OURS if keep == BOTH else keep)
        if not is_clean:
            raise Conflict
    else:
        keys = _KEYS[kind]
        settle: Settle = partial(_settle_row, keep)
        if kind == INDEX:
            settle = partial(_settle_pointer, keep, kept_notes or {})
        elif kind == QUOTA:
            settle = partial(_settle_ceiling, keep)
        was, mine, other = (Version(text, keys(text)) for text in (base, ours, theirs))
        merged = weave(was, mine, other, settle, keep)
    return files.encode_like(merged, sides[1])


_KEYS: dict[str, Callable[[str], dict[int, str]]] = {
    INDEX: lambda text: {pointer.line: pointer.targets[0] for pointer in Index("", text).pointers},
    QUOTA: lambda text: {setting.line: key for key, setting in syntax.parse(text)[0].items()},
    STATUS: lambda text: {row.line: row.key for row in tables.rows(text)},
    LOG: lambda text: {},
}


def _settle_row(
    keep: str | None, key: str, base: str | None, ours: str | None, theirs: str | None
) -> str | None:
    """An edit outweighs a deletion, as it may be what makes the row a protected one."""
    if ours is None or theirs is None:
        return ours or theirs
    if keep is None:
        raise Conflict
    return {OURS: ours, THEIRS: theirs, BOTH: f"{ours}\n{theirs}"}[keep]


def _settle_pointer(
    keep: str | None,
    kept_notes: Mapping[str, str],
    target: str,
    base: str | None,
    ours: str | None,
    theirs: str | None,
) -> str | None:
    """A deletion outweighs an edit: the pointer's note has usually gone or moved with it."""
    if target in kept_notes:
        return theirs if kept_notes[target] == THEIRS else ours
    if ours is None or theirs is None:
        return None
    return _settle_row(keep or (THEIRS if base is None else None), target, base, ours, theirs)


def _settle_ceiling(
    keep: str | None, key: str, base: str | None, ours: str | None, theirs: str | None
) -> str | None:
    if ours is None or theirs is None:
        return ours or theirs
    was, mine, other = (syntax.parse(line)[0][key].value if line else "" for line in (base, ours, theirs))
    if key == GRANDFATHERED:
        before, *after = (set(values.words(value)) for value in (was, mine, other))
        names = (after[0] & after[1]) | ((after[0] | after[1]) - before)
        return syntax.assign(ours, key, ",".join(sorted(names))).removesuffix("\n")
    try:
        return ours if values.number(mine) > values.number(other) else theirs
    except ValueError:
        return _settle_row(OURS if keep == BOTH else keep, key, base, ours, theirs)
