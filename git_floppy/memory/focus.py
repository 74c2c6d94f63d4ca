"""A focus: one strand of work's own instructions, facts and choice of notes, in `focus/NAME/`."""

import os
import stat
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.text import one_line
from git_floppy.formats import kinds
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope, contained

VARIABLE = "FLOPPY_FOCUS"
SELECTION_FILE = "notes.json"
OTHER_TEXT = (".markdown", ".txt")

NAME_CHARS = 128
FILE_BYTES = 8192
SELECTED_NOTES = 8
FACTS = 128
FACT_BYTES = 4096
ALL_FACTS_BYTES = 8192


class Focus(NamedTuple):
    """Plain values, so that a session can keep a copy. The facts are always read afresh."""

    name: str
    # Empty only for an orphaned focus.
    instructions: str
    # Paths below `memory_dir`, such as `private/plan.md`. None selects every general note.
    selection: tuple[str, ...] | None


def chosen_name(option: str | None) -> str | None:
    """The name given by `--focus`, or else by FLOPPY_FOCUS. A focus is never guessed."""
    name = option if option is not None else os.environ.get(VARIABLE) or None
    return None if name is None else checked_name(name)


def checked_name(name: str) -> str:
    if not 0 < len(name) <= NAME_CHARS or not all(char.isalnum() or char in "_-" for char in name):
        raise UsageError(
            f"'{one_line(name)}' is not a focus name",
            f"use 1 to {NAME_CHARS} letters, digits, underscores or hyphens",
        )
    return name


def folder_of(name: str) -> str:
    return f"{kinds.FOCUS_FOLDER}/{name}"


def instructions_of(name: str) -> str:
    return f"{folder_of(name)}/{kinds.FOCUS_FILE}"


def focus_of(path: str) -> str:
    """The focus that a path within a scope belongs to, or ""."""
    parts = kinds.subscope(path).split("/")
    return dict(zip(parts[::2], parts[1::2], strict=False)).get(kinds.FOCUS_FOLDER, "")


def _homes(layout: Layout) -> list[tuple[str, str]]:
    """The typed and real folders that may hold `focus/`, in the order that they are tried."""
    found = [(scope.typed, scope.root) for scope in layout.usable_scopes]
    return [*found, (layout.project.typed, layout.main_memory)] if layout.main_memory else found


def names(layout: Layout) -> set[str]:
    """Every focus that has instructions, valid or not."""
    folders = [f"{root}/{kinds.FOCUS_FOLDER}" for _, root in _homes(layout)]
    found = ((folder, name) for folder in filter(os.path.isdir, folders) for name in os.listdir(folder))
    return {name for folder, name in found if os.path.lexists(f"{folder}/{name}/{kinds.FOCUS_FILE}")}


def locate(layout: Layout, name: str) -> tuple[str, str] | None:
    """The typed and real folder that holds the instructions of a focus."""
    folder = folder_of(name)
    for typed, root in _homes(layout):
        if os.path.lexists(f"{root}/{folder}/{kinds.FOCUS_FILE}"):
            if os.path.realpath(f"{root}/{folder}") != f"{os.path.realpath(root)}/{folder}":
                raise FloppyError(f"{typed}/{folder} is reached through a symlink", "make it a real folder")
            return f"{typed}/{folder}", f"{root}/{folder}"
    return None


def usual_scope(layout: Layout, focus: Focus | None) -> Scope:
    """Where a new note goes. A private focus keeps its facts private, even if a shared one has its name."""
    homes = (scope for scope in layout.usable_scopes if scope.is_private)
    return next(
        (x for x in homes if focus and os.path.lexists(x.real_path(instructions_of(focus.name)))),
        layout.project,
    )


def is_private(layout: Layout, name: str) -> bool:
    if place := locate(layout, name):
        home = layout.scope_of(place[0])
        return home is not None and home.scope.is_private
    from git_floppy.memory.whereabouts import corpora_of

    # Moved by hand to a folder that only stands for a private scope.
    return any(instructions_of(name) in corpus.files for corpus in corpora_of(layout, private=True))


def folder_in(layout: Layout, scope: Scope, folder: str) -> str:
    """The folder for a note that arrives in a scope. A shared one never learns a private focus's name."""
    name = focus_of(f"{folder}/")
    if not name or scope.is_private or (locate(layout, name) and not is_private(layout, name)):
        return folder
    return f"/{folder}/".replace(f"/{folder_of(name)}/", "/", 1).strip("/")


def load_focus(layout: Layout, name: str) -> Focus:
    """Raises for a focus that is missing or invalid: work never goes on without it."""
    place = locate(layout, checked_name(name))
    if place is None:
        hint = f"see `git floppy focus list`, or make it: git floppy focus new {name}"
        raise FloppyError(f"there is no focus {name}: {folder_of(name)}/{kinds.FOCUS_FILE} is missing", hint)
    typed, real = place
    instructions = _read(f"{real}/{kinds.FOCUS_FILE}", f"{typed}/{kinds.FOCUS_FILE}")
    if not os.path.lexists(f"{real}/{SELECTION_FILE}"):
        return Focus(name, instructions, None)
    listed = f"{typed}/{SELECTION_FILE}"
    selection = parse_selection(_read(f"{real}/{SELECTION_FILE}", listed), listed)
    check_selection(layout, name, selection, listed)
    return Focus(name, instructions, selection)


def parse_selection(text: str, typed: str) -> tuple[str, ...]:
    import json

    hint = f'write a JSON array of up to {SELECTED_NOTES} paths below the memory, such as ["plans/q3.md"]'
    try:
        paths = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FloppyError(f"{typed} is not JSON: {error}", hint) from None
    if not isinstance(paths, list) or not all(isinstance(path, str) for path in paths):
        raise FloppyError(f"{typed} is not an array of paths", hint)
    if len(paths) > SELECTED_NOTES:
        raise FloppyError(f"{typed} selects {len(paths)} notes, past the limit of {SELECTED_NOTES}", hint)
    for path in paths:
        if fault := "is there twice" if paths.count(path) > 1 else _path_fault(path):
            raise FloppyError(f"{typed}: '{one_line(path)}' {fault}", hint)
    return tuple(paths)


def check_selection(layout: Layout, name: str, selection: tuple[str, ...], typed: str) -> None:
    """Each selected path must be a file now, and not one of another focus."""
    for path in selection:
        found = layout.scope_of(f"{layout.config.memory_dir}/{path}")
        assert found
        scope, inner = found
        roots = [scope.require().root, layout.main_memory if scope is layout.project else None]
        places = [contained(root, inner, path) for root in roots if root]
        if focus_of(inner) not in ("", name):
            fault = "belongs to another focus"
        elif kinds.is_hidden(inner) or not (kinds.is_note(inner) or inner.endswith(OTHER_TEXT)):
            fault = "is not a note"
        elif any(map(os.path.islink, places)):
            fault = "is a symlink"
        elif not any(map(os.path.isfile, places)):
            fault = "does not exist"
        else:
            continue
        raise FloppyError(f"{typed} selects {path}, which {fault}", "correct that path, or take it out")


def check_facts(name: str, facts: dict[str, str]) -> None:
    """`facts` has the text of every fact of a focus, by key."""
    import json

    hint = f"make room: git floppy forget ID --focus {name}"
    if len(facts) > FACTS:
        raise FloppyError(f"{len(facts)} facts in focus {name} are past the limit of {FACTS}", hint)
    for key, text in facts.items():
        check_fact(key, text)
    size = len(json.dumps(facts, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"))
    if size > ALL_FACTS_BYTES:
        message = f"{size} bytes of facts in focus {name} are past the limit of {ALL_FACTS_BYTES}"
        raise FloppyError(message, hint)


def check_fact(key: str, text: str) -> None:
    if (size := len(text.encode())) > FACT_BYTES:
        raise FloppyError(f"the fact {key} has {size} bytes, past the limit of {FACT_BYTES}", "shorten it")


def check_size(typed: str, size: int) -> None:
    if size > FILE_BYTES:
        raise FloppyError(f"{typed} has {size} bytes, past the limit of {FILE_BYTES}", "shorten it")


def _path_fault(path: str) -> str | None:
    if "\\" in path or not path.isprintable():
        return "has a backslash or a control character"
    if path.startswith("/"):
        return "is an absolute path"
    if {"", ".", ".."} & set(path.split("/")):
        return "has an empty part, . or .."
    if not path.endswith((".md", *OTHER_TEXT)):
        return "does not end in .md, .markdown or .txt"
    return None


def _read(path: str, typed: str) -> str:
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        raise FloppyError(f"{typed} is a symlink", "replace it with a real file")
    if stat.S_ISREG(status.st_mode) and status.st_nlink > 1:
        raise FloppyError(f"{typed} is a hard link", "replace it with a copy")
    check_size(typed, status.st_size)
    return files.read_text(path, typed) or ""
