"""Keeping each focus valid when a note that it selects moves or leaves."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import below
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory import focus
from git_floppy.notes.staged import StagedFiles
from git_floppy.privacy.audience import may_name

# The old and new typed path of each note. None is for one that leaves.
Moves = Mapping[str, str | None]


class Reselection(NamedTuple):
    """A `notes.json` that changed. `lost` says that it selects fewer notes."""

    typed: str
    lost: bool


def selection_text(paths: Iterable[str]) -> str:
    return json.dumps(list(paths), ensure_ascii=False) + "\n"


def follow(staged: StagedFiles, moves: Moves) -> list[Reselection]:
    layout, changes = staged.layout, []
    memory = layout.config.memory_dir
    for scope, name, typed, before in _selections(staged):
        moved = (moves.get(old, old) for old in (f"{memory}/{path}" for path in before))
        kept = (below(new, memory) or "" for new in moved if new)
        after = tuple(dict.fromkeys(p for p in kept if p in before or _may_select(layout, scope, name, p)))
        if after != before:
            staged.write(typed, selection_text(after))
            changes.append(Reselection(typed, len(after) < len(before)))
    return changes


def _selections(staged: StagedFiles) -> Iterator[tuple[Scope, str, str, tuple[str, ...]]]:
    layout = staged.layout
    for name in sorted(focus.names(layout)):
        path = f"{focus.folder_of(name)}/{focus.SELECTION_FILE}"
        for scope in layout.usable_scopes:
            typed = scope.typed_path(path)
            with suppress(FloppyError):  # an invalid focus is named by whatever uses it
                if text := staged.text(typed):
                    yield scope, name, typed, focus.parse_selection(text, typed)


def _may_select(layout: Layout, scope: Scope, name: str, path: str) -> bool:
    found = layout.scope_of(f"{layout.config.memory_dir}/{path}")
    return (
        found is not None
        and may_name(scope.name, found.scope.name)
        and focus.focus_of(found[1]) in ("", name)
    )
