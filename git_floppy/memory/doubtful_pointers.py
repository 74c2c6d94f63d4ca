"""Pointers that may be about a note which has left the shared memory.

A move by hand leaves the pointer to whichever note takes the place, and words cannot tell whose it is.
So none is guessed at: such a pointer may say only what the shared memory says already.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from git_floppy.formats.index import Index, Pointer, quotes
from git_floppy.formats.markdown import name_linked
from git_floppy.formats.note import Note
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.identity import QUOTED_WORDS, names_of

_CLOSE_WORDS = 40


def doubtful_pointers(
    corpus: Corpus, index: Index, known: Collection[str], gone: Callable[[], Collection[Note]]
) -> Iterator[Pointer]:
    """`known` are the lines that the indexes had before. `gone` is called only if need be."""
    moved = set(_words(" ".join({*known} - {*index.lines})))
    for pointer in (each for each in index.pointers if each.starts_with_its_link and each.subject):
        said = _words("\n".join(line for line in index.lines_of(pointer) if line not in known))
        notes = _notes_meant(corpus, pointer.subject or "") if said else []
        if not (notes and (new := set(said) - _words_of(notes) - moved)):
            continue
        names = {name for note in notes for name in names_of(note)}
        is_suspect = any(
            names & names_of(other)
            or quotes(pointer.text, other.summary)
            or _are_from(other, new, [word for word in said if word not in moved])
            or any(_spells(said, name, new) and not _called(corpus, name) for name in names_of(other))
            for other in gone()
        )
        # After two shared notes swapped files, each pointer quotes the other.
        if is_suspect and new - _words_of(
            n for n in corpus.notes.values() if quotes(pointer.text, n.summary)
        ):
            yield pointer


def _are_from(note: Note, new: set[str], said: list[str]) -> bool:
    """A long note has any few words by chance. So they must stand close together, and outweigh the rest."""
    if len(new) < QUOTED_WORDS or not new <= _words_of([note]):
        return False
    words = _words(f"{note.path} {note.description} {note.body}")
    stretches = (set(words[start : start + _CLOSE_WORDS]) for start in range(len(words)))
    return any(new <= each and len(new) >= len(set(said) - each) for each in stretches)


def _words_of(notes: Iterable[Note]) -> set[str]:
    return {word for note in notes for word in _words(f"{note.path} {note.text}")}


def _notes_meant(corpus: Corpus, target: str) -> list[Note]:
    """`index` gives the pointer of a missing note to its namesake."""
    text = corpus.text(target)
    return [Note(target, text)] if text else _called(corpus, name_linked(target))


def _called(corpus: Corpus, name: str) -> list[Note]:
    return [note for note in corpus.notes.values() if name in names_of(note)]


def _spells(said: list[str], name: str, new: set[str]) -> bool:
    """A description's link is plain words in the pointer, and stays there when the link is taken out."""
    parts = _words(name)
    return not new.isdisjoint(parts) and f" {' '.join(parts)} " in f" {' '.join(said)} "


def _words(text: str) -> list[str]:
    """Without where links lead, and the word at which a line was cut short."""
    return re.findall(r"[^\W_]++(?!…)", re.sub(r"\]\([^()]*+\)", " ", text).casefold())
