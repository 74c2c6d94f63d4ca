"""One side's words in an index, about a note that the other side has moved, removed or replaced."""

import re
from collections.abc import Iterable, Iterator, Sequence

from git_floppy.base.paths import below, join
from git_floppy.formats import kinds
from git_floppy.formats.copied_lines import is_telling
from git_floppy.formats.file_merge import pointer_by_halves
from git_floppy.formats.index import Index, split_pointer
from git_floppy.formats.keyed_merge import Conflict
from git_floppy.memory.checkouts import Area
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.pointers import IndexEditor
from git_floppy.merge.placement import MergedNote
from git_floppy.views.view import View


def reword(editor: IndexEditor, area: Area, index: str, line: str, base: str | None) -> bool:
    """A pointer that one side reworded, and the other only took to another index, gets those words there."""
    own = below(index, area.folder)
    for target in Index(own, line).line_by_target if own else ():
        for path, other in editor.indexes.items():
            present = other.line_by_target.get(target) if path != own else None
            if base and present and (merged := pointer_by_halves(base, present, line)):
                editor.replace(path, other.text.replace(present, merged, 1))
                return True
    return False


def new_words_about(
    gone: set[str], editor: IndexEditor, area: Area, base: View
) -> Iterator[tuple[str, str, None]]:
    """The entries for removed notes that say more than the base did, each with its index."""
    lines = (line for index in area.corpus(base).indexes.values() for line in index.lines)
    known = {split_pointer(line)[1] if "](" in line else line for line in lines}
    for name, index in editor.indexes.items():
        for pointer in (each for each in index.pointers if each.subject in gone):
            first, *more = entry = index.lines_of(pointer)
            if not known >= {split_pointer(first)[1], *filter(None, more)}:
                yield join(area.folder, name), "\n".join(entry), None


def check_none_replaced(notes: Sequence[MergedNote], base: Index, ours: Index, theirs: Index) -> None:
    """Raises Conflict if one side changed a pointer, and the other gave that note's path to a new one."""
    new = {note.path for note in notes if not note.base}
    for note in notes:
        has_left = not note.keep and (not note.path or kinds.is_archived(note.path))
        if has_left and note.base and (path := note.base.path) in new:
            for version, index in ((note.ours, ours), (note.theirs, theirs)):
                if version and version.path == path and index.words_about(path) != base.words_about(path):
                    raise Conflict


def remarks_in(indexes: Iterable[Index]) -> set[str]:
    """The lines that are neither pointers nor headings, as they read in any index."""
    found = set()
    for index in indexes:
        pointers = {pointer.line for pointer in index.pointers if pointer.starts_with_its_link}
        lines = (line for number, line in enumerate(index.lines, start=1) if number not in pointers)
        found |= {_placeless(line) for line in lines if is_telling(line) and not line.startswith("#")}
    return found


def drop_deleted_remarks(editor: IndexEditor, base: Corpus, sides: Iterable[Corpus]) -> None:
    """A line that one side deleted stays deleted, though the other took it to another index."""
    before = remarks_in(base.indexes.values())
    deleted = set().union(*(before - remarks_in(side.indexes.values()) for side in sides))
    for path, index in list(editor.indexes.items()) if deleted else ():
        had = remarks_in(filter(None, [base.indexes.get(path)]))
        if moved := deleted & remarks_in([index]) - had:
            editor.replace(
                path, "".join(f"{line}\n" for line in index.lines if _placeless(line) not in moved)
            )


def _placeless(line: str) -> str:
    """A link's target changes with the folder of its index."""
    return re.sub(r"\]\([^()]*+\)", "]", line)
