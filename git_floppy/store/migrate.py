"""Moving stray notes into their scope. Nothing is overwritten, and no folder is removed."""

import os
from collections.abc import Sequence

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import count, one_line
from git_floppy.formats import kinds
from git_floppy.layout.resolver import Layout
from git_floppy.memory.pointers import scope_lock
from git_floppy.store.strays import Stray


def migrate(layout: Layout, strays: Sequence[Stray], out: Outcome) -> None:
    strays = [stray for stray in strays if not stray.scope.problem]
    if collisions := _collisions(strays):
        message = f"{count(len(collisions), 'name')} on both sides, so nothing was moved"
        raise FloppyError(message, None, collisions)
    moved: list[dict[str, str]] = []
    out.data["migrated"] = moved
    for stray in strays:
        with scope_lock(layout, stray.scope):
            for name in sorted(stray.names, key=kinds.is_index):
                source, target = f"{stray.folder}/{name}", stray.scope.real_path(name)
                out.say(one_line(f"moving {source} to {target}"))
                # A copy first: the two may be on different file systems.
                files.write_bytes(target, _content(source) or b"", private=stray.scope.is_private)
                os.unlink(source)
                moved.append({"from": source, "to": target})
    out.say(f"moved {count(len(moved), 'file')}" + ("; next, run: git floppy wrap" if moved else ""))


def _collisions(strays: Sequence[Stray]) -> list[Finding]:
    """Equal bytes do not collide, so a move that was interrupted can be finished."""
    findings = []
    claimed: dict[str, str] = {}
    for stray in strays:
        for name in stray.names:
            source, target = f"{stray.folder}/{name}", stray.scope.real_path(name)
            rival = target if os.path.lexists(target) else claimed.setdefault(target, source)
            if rival != source and _content(rival) != _content(source):
                hint = "merge the two by hand and remove this one, or rename it"
                if kinds.is_index(name):
                    hint = (
                        f"move this index away; afterwards run: git floppy index --scope {stray.scope.name}"
                    )
                findings.append(Finding("collision", ERROR, source, f"{rival} has other content", hint))
    return findings


def _content(path: str) -> bytes | None:
    return files.read_bytes(path, limit=None)
