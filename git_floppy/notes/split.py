"""Making room in a full `MEMORY.md`: its notes move into halves that each have an index."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import count as counted
from git_floppy.formats import kinds
from git_floppy.formats.index import Index, pointer_line
from git_floppy.formats.outline import titles_above
from git_floppy.formats.quota import POINTERS
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.sizes import Use, loader_uses
from git_floppy.notes import naming, reserving
from git_floppy.notes.changeset import Changeset
from git_floppy.notes.relink import Relinker

# An index of this many pointers can be read whole, and so can one that points to this many halves.
_COMFORTABLE = 100
_MOST_HEADINGS = 40


class _Item(NamedTuple):
    """A pointer with the indented lines below it. Lines count from 1."""

    lines: range
    pointers: int
    notes: list[str]
    heading: str


def split_index(change: Changeset, scope: Scope) -> dict[str, str]:
    """The old and new typed path of each note whose pointer moved."""
    layout, corpus = change.layout, change.files.before(scope)
    editor = change.followers.indexes(scope)
    index = editor.indexes.get(kinds.ROOT_INDEX)
    ceiling = corpus.quota.ceilings.get(POINTERS) if corpus.quota else None
    if index is None or not _is_full(layout, index, ceiling):
        return {}
    items = list(_items(corpus, index, scope.ignored(corpus.note_paths)))
    halves = _assign(layout, corpus, editor, items, ceiling) if items else {}
    left = len(index.pointers) - sum(item.pointers for item in items) + len(halves)
    if not items or (ceiling and left > ceiling):
        message = f"splitting would leave {counted(left, 'pointer')} in {corpus.typed_path(index.path)}"
        raise FloppyError(message, "shorten its other text, or run: git floppy quota raise")
    _move_pointers(change, scope, halves)
    if not scope.is_private:
        reserving.titles(change.retraction.withdrawals, (corpus.notes[item.notes[0]].title for item in items))
    paths = _new_paths(layout, scope, corpus, halves)
    for old, new in paths.items():
        if old != new:
            change.move(NoteRef(scope, old), NoteRef(scope, new), corpus.notes[old].text)
    return {scope.typed_path(old): scope.typed_path(new) for old, new in paths.items()}


def _is_full(layout: Layout, index: Index, ceiling: int | None) -> bool:
    pointers = [Use(POINTERS, len(index.pointers), ceiling)] if ceiling else []
    return any(use.is_full for use in (*loader_uses(index, layout.config), *pointers))


def _items(corpus: Corpus, index: Index, ignored: list[str]) -> Iterator[_Item]:
    """The pointers that can leave. An ignored note stays, and so does one that a lifted section links to."""
    pinned = {link.target for link in index.links if index.is_lifted[link.line - 1]}.union(ignored)
    targets = {pointer.line: pointer.targets for pointer in index.pointers}
    lines_with_titles = zip(index.prose.split("\n"), titles_above(index.prose), strict=True)
    for number, (line, heading) in enumerate(lines_with_titles, start=1):
        if number in targets and not line[0].isspace():
            lines = range(number, index.end_of_item(number) + 1)
            linked = [target for each in lines for target in targets.get(each, ())]
            notes = [path for path in linked if path in corpus.notes and not kinds.subscope(path)]
            if notes and pinned.isdisjoint(linked) and not any(map(kinds.is_index, linked)):
                yield _Item(lines, sum(each in targets for each in lines), notes, heading)


def _assign(
    layout: Layout, corpus: Corpus, editor: IndexEditor, items: list[_Item], ceiling: int | None
) -> dict[str, list[_Item]]:
    """Each item's half: the one that its note is in, or one named for its heading or its type."""
    by_heading = (
        1 < len({item.heading for item in items}) <= min(_MOST_HEADINGS, (ceiling or _COMFORTABLE) // 2)
    )
    room = max(_COMFORTABLE, len(items) // _COMFORTABLE)
    room = min(room, max(1, ceiling * 3 // 4)) if ceiling else room
    held = Counter({path: len(index.pointers) for path, index in editor.indexes.items()})
    taken = {path.casefold() for path in corpus.files}
    filling: dict[str, tuple[str, Iterator[str]]] = {}
    halves: dict[str, list[_Item]] = {}
    for item in items:
        first = item.notes[0]
        label = item.heading if by_heading else corpus.notes[first].type
        group = kinds.half(first) if "/" in first else naming.slug(label, 4) if label else "notes"
        half, names = filling.get(group) or ("", _half_names(layout, group, taken))
        while not half or 0 < held[_index_of(editor, half)] > room - item.pointers:
            half = next(names)
        filling[group] = half, names
        held[_index_of(editor, half)] += item.pointers
        halves.setdefault(half, []).append(item)
    return halves


def _half_names(layout: Layout, group: str, taken: set[str]) -> Iterator[str]:
    base = (
        group if naming.is_half(layout, group) and group != kinds.ROOT_HALF else f"{naming.slug(group)}-notes"
    )
    names = (f"{base}-{number}" if number > 1 else base for number in count(1))
    return (name for name in names if name.casefold() not in taken)


def _index_of(editor: IndexEditor, half: str) -> str:
    paths = (f"{half}/{name}" for name in kinds.INDEX_NAMES)
    return next(filter(editor.indexes.__contains__, paths), f"{half}/{kinds.FOLDER_INDEX}")


def _new_paths(
    layout: Layout, scope: Scope, corpus: Corpus, halves: dict[str, list[_Item]]
) -> dict[str, str]:
    taken = {path.casefold() for path in corpus.files}
    paths: dict[str, str] = {}
    for half, items in halves.items():
        for old in (path for item in items for path in item.notes if path not in paths):
            folder = "/".join([half, *old.split("/")[1:-1]])
            free = naming.paths_for(layout, scope, folder, kinds.stem(old))
            is_there = old.startswith(f"{half}/")
            paths[old] = old if is_there else next(path for path in free if path.casefold() not in taken)
            taken.add(paths[old].casefold())
    return paths


def _move_pointers(change: Changeset, scope: Scope, halves: dict[str, list[_Item]]) -> None:
    """Each half's lines go to its index as they stand, and a pointer to that takes their place."""
    corpus, editor = change.files.before(scope), change.followers.indexes(scope)
    relinker = Relinker([corpus], {}, scope.typed)
    root, typed = editor.indexes[kinds.ROOT_INDEX], scope.typed_path(kinds.ROOT_INDEX)
    kept: dict[int, str] = dict(enumerate(root.lines, start=1))
    for half, items in halves.items():
        path = _index_of(editor, half)
        numbers = [number for item in items for number in item.lines]
        block = "".join(f"{root.lines[number - 1]}\n" for number in numbers)
        editor.append(path, relinker.rewritten(typed, block, scope.typed_path(path)))
        for number in numbers[1:]:
            del kept[number]
        kept[numbers[0]] = _half_pointer(corpus, half, path, items, editor.line_limit)
        if path in root.mentions:
            del kept[numbers[0]]
    editor.replace(root.path, "".join(f"{line}\n" for line in kept.values()))


def _half_pointer(corpus: Corpus, half: str, index: str, items: list[_Item], limit: int) -> str:
    """The hook is all that an agent sees of the half, so it names as many notes as fit."""
    titles = (corpus.notes[item.notes[0]].title for item in items)
    return pointer_line(kinds.ROOT_INDEX, index, half, ", ".join(titles), limit)
