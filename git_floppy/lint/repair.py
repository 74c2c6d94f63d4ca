"""The changes that would give every note a pointer, and every pointer a note."""

from typing import NamedTuple

from git_floppy.formats import kinds
from git_floppy.lint.pointers import dead_links, unlisted
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.pointers import IndexEditor


class Repair(NamedTuple):
    editor: IndexEditor
    added: list[str]
    dropped: list[str]


def plan_repair(corpus: Corpus, code_top: str, *, with_notes: bool = True) -> Repair:
    editor = IndexEditor(corpus)
    dropped = sorted({link.target for _, link in dead_links(corpus, code_top)})
    editor.drop(set(dropped))
    missing = unlisted(corpus)
    notes = [path for path in missing if with_notes and path in corpus.notes]
    editor.add_notes(corpus.notes[path] for path in notes)
    indexes = [path for path in missing if path in corpus.indexes]
    # One that another unlisted index mentions is reached as soon as that one is.
    nested = {
        name
        for path in indexes
        for name in corpus.indexes[path].mentions
        if name.count("/") > path.count("/")
    }
    indexes = [path for path in indexes if path not in nested]
    editor.add((path, _title(path), "the index of this folder") for path in indexes)
    return Repair(editor, notes + indexes, dropped)


def _title(path: str) -> str:
    return path.rpartition("/")[0] or kinds.stem(path)
