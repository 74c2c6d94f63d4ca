"""Names and descriptions that were made of a note's words, and would go on telling them after an edit."""

import re
from collections.abc import Iterable

from git_floppy.catalog.languages import STOP_WORDS
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.formats.phrases import words_in
from git_floppy.formats.uid import is_random
from git_floppy.memory.withdrawals import Withdrawals
from git_floppy.notes import labels, naming


def has_made_description(note: Note) -> bool:
    """Of its present text."""
    return note.description == naming.described(note.body)


def has_made_name(note: Note) -> bool:
    """Of its present words. A name that was taken has a number."""
    stem, made = kinds.stem(note.path), map(naming.stem_from, (note.description, naming.described(note.body)))
    return not {stem, re.sub(r"-\d+$", "", stem)}.isdisjoint(made)


def record(withdrawals: Withdrawals, note: Note, before: Note | None) -> None:
    """Once the words have changed, the file no longer shows it."""
    versions = [note, *filter(None, [before])]
    made = {withdrawals.of_made("description", x.description) for x in versions if has_made_description(x)}
    made |= {withdrawals.of_made("name", kinds.stem(x.path)) for x in versions if has_made_name(x)}
    if made:
        withdrawals.reserves.keep([withdrawals.of_note(note)], sorted(made))


def has_stale_name_field(withdrawals: Withdrawals, note: Note) -> bool:
    """One that a verb made, and that a rename by hand has left behind."""
    return note.name not in ("", kinds.stem(note.path)) and _was_made(withdrawals, note, note.name)


def has_stale_description(withdrawals: Withdrawals, note: Note) -> bool:
    reserves = withdrawals.reserves
    said = reserves.said_of([withdrawals.of_note(note)]) if is_random(note.uid) else reserves
    was_made = withdrawals.of_made("description", note.description) in said
    return was_made and not has_made_description(note)


def fitting_stem(withdrawals: Withdrawals, before: Note, after: Note) -> str | None:
    """Another name, if a note's own was made of words that it no longer has."""
    is_stale = _had_made_name(withdrawals, before) and not has_made_name(after)
    return naming.stem_from(after.description) if is_stale else None


def telling_in_name(withdrawals: Withdrawals, before: Note, after: Note, refused: Iterable[str]) -> set[str]:
    """The phrases of a note's name with words that a retraction took out, or that are `refused` in it."""
    name = kinds.stem(before.path)
    was, now = ({*words_in(f"{each.description} {each.body}")} for each in (before, after))
    lost, words = was - now, set(words_in(name)) - STOP_WORDS
    telling = words & lost.union(*map(str.split, refused))
    if len(telling) > 1 or (words & lost and _had_made_name(withdrawals, before)):
        return {phrase for phrase in labels.telling_phrases(name) if telling.intersection(phrase.split())}
    return set()


def _had_made_name(withdrawals: Withdrawals, note: Note) -> bool:
    """Of any words that it has had. Format 1 made names of links too."""
    stem = kinds.stem(note.path)
    return has_made_name(note) or stem == naming.slug(note.description) or _was_made(withdrawals, note, stem)


def _was_made(withdrawals: Withdrawals, note: Note, name: str) -> bool:
    return withdrawals.of_made("name", name) in withdrawals.reserves.said_of([withdrawals.of_note(note)])
