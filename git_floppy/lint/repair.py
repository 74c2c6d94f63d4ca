"""The changes that would give every note a pointer, and every pointer a note."""

from collections.abc import Collection
from typing import NamedTuple

from git_floppy.formats import kinds
from git_floppy.formats.index import pointer_line
from git_floppy.lint.pointers import dead_links, unlisted
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.pointers import IndexEditor


class Repair(NamedTuple):
    added: list[str]
    dropped: list[str]


def repair(
    editor: IndexEditor,
    corpus: Corpus,
    code_top: str,
    without: Collection[str] = (),
    unnamed: Collection[str] = (),
) -> Repair:
    """The notes `without` get no pointer, and a link to one of the `unnamed` does not leave its name."""
    dead = list(dead_links(corpus, code_top))
    dropped = sorted({link.target for _, link in dead})
    for path, link in dead:
        index = corpus.indexes[path]
        editor.retitle(index.title_of(link.target), "")
        if index.points_to(link.target) or link.target in unnamed:
            editor.replaced.append(index.words_about(link.target) or index.lines[link.line - 1])
    editor.drop(set(dropped).intersection(unnamed), may_name=False)
    editor.drop(set(dropped))
    missing = unlisted(corpus)
    notes = [path for path in missing if path in corpus.notes and path not in without]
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
    hook = "the index of this folder"
    editor.add({p: pointer_line(editor.index_for(p), p, _title(p), hook, editor.line_limit) for p in indexes})
    return Repair(notes + indexes, dropped)


def _title(path: str) -> str:
    return path.rpartition("/")[0] or kinds.stem(path)
