"""Names and descriptions that were made of a note's words, and would go on telling them after an edit."""

import re

from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.formats.phrases import words_in
from git_floppy.memory.withdrawals import Withdrawals
from git_floppy.notes import naming


def has_made_description(note: Note) -> bool:
    """Of its present text, also once a line has been added to that by hand."""
    words = note.description
    return bool(words) and (
        words == naming.described(note.body) or note.body.strip().startswith(f"{words}\n")
    )


def has_made_name(note: Note) -> bool:
    """Of its present words. A name that was taken has a number."""
    stem, made = kinds.stem(note.path), map(naming.stem_from, (note.description, naming.described(note.body)))
    return not {stem, re.sub(r"-\d+$", "", stem)}.isdisjoint(made)


def name_with_lost_words(before: Note, after: Note) -> str:
    """A note's name, if that was made of words which have since been taken out of it."""
    name = kinds.stem(before.path)
    was, now = ({*words_in(f"{each.description} {each.body}")} for each in (before, after))
    return name if has_made_name(before) and (was - now).intersection(words_in(name)) else ""


def record(withdrawals: Withdrawals, note: Note) -> None:
    """Once the words have changed, the file no longer shows it."""
    made = [withdrawals.of_made("description", note.description)] if has_made_description(note) else []
    made += [withdrawals.of_made("name", kinds.stem(note.path))] if has_made_name(note) else []
    if made:
        withdrawals.reserves.keep([withdrawals.of_note(note)], made)


def has_stale_description(withdrawals: Withdrawals, note: Note) -> bool:
    was_made = withdrawals.of_made("description", note.description) in withdrawals.reserves.all_said
    return was_made and not has_made_description(note)


def fitting_stem(withdrawals: Withdrawals, before: Note, after: Note) -> str | None:
    """Another name, if a note's own was made of words that it no longer has."""
    said = withdrawals.reserves.said_of([withdrawals.of_note(before)])
    was_made = has_made_name(before) or withdrawals.of_made("name", kinds.stem(before.path)) in said
    return naming.stem_from(after.description) if was_made and not has_made_name(after) else None
