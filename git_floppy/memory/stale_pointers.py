"""Pointers that a verb made of a description which their note does not have, after a change by hand."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from git_floppy.formats.index import Index, Pointer, quotes
from git_floppy.formats.note import Note
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.withdrawals import Withdrawals


class StalePointer(NamedTuple):
    pointer: Pointer
    note: Note
    # Whether it was made for another note, or for this one before it lost its uid.
    is_anothers: bool


def stale_pointers(
    corpus: Corpus, index: Index, known: Collection[str], withdrawals: Withdrawals
) -> Iterator[StalePointer]:
    """Of the lines that are not `known`."""
    pointers = index.pointers if withdrawals.reserves else ()
    for pointer in (each for each in pointers if each.text not in known and each.subject):
        text = corpus.text(pointer.subject or "")
        if text is not None and not quotes(pointer.text, (note := Note(pointer.subject or "", text)).summary):
            record, reserves = withdrawals.of_index_line(pointer.text), withdrawals.reserves
            if record in reserves:
                yield StalePointer(pointer, note, record not in reserves.said_of([withdrawals.of_note(note)]))
