"""Changing a note's text and fields where it stands."""

import posixpath
import re
from datetime import date

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command, listing, one_line
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import NOTE, Entry
from git_floppy.catalog.languages import STOP_WORDS
from git_floppy.formats import compose, kinds
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.note import Note
from git_floppy.formats.phrases import words_in
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory import focus
from git_floppy.notes import derived, naming
from git_floppy.notes.changeset import Changeset


def edit(change: Changeset, entry: Entry, body: str | None, fields: compose.Fields) -> NoteRef:
    ref = change.catalog.ref(entry)
    before = change.read(ref)
    if (text := edited(before, body, fields)) != before.text:
        check_focus_limits(change.catalog, ref.path, Note(ref.path, text), entry)
        change.edit(ref, text)
    if body and body.split() == before.body.split():
        change.record_said_again(ref)
    return ref


def edited(note: Note, body: str | None, fields: compose.Fields) -> str:
    """A new text is dated today, and renews a description that was only the start of the old one."""
    if body is None:
        return compose.with_fields(note.text, fields)
    if re.match(r"\s*+\+\+\+[ \t]*+\n", note.body):
        raise FloppyError(f"a new text would replace the TOML header of {note.path}", "edit the file by hand")
    implied = {"as_of": date.today().isoformat()}
    if derived.has_made_description(note):
        implied["description"] = naming.described(body)
    if note.frontmatter is None:
        return compose.new_text({"name": kinds.stem(note.path), **implied, **fields}, body)
    return compose.with_fields(compose.with_body(note.text, body), {**implied, **fields})


def renewed_description(
    change: Changeset, note: Note, body: str | None, *, is_sharing: bool
) -> dict[str, Value]:
    """Where `edited` would keep words of an earlier text: private ones, or ones that a verb took."""
    if not note.description or derived.has_made_description(note) or not (body or is_sharing):
        return {}
    if (body and is_sharing) or derived.has_stale_description(change.retraction.withdrawals, note):
        change.warnings.append(one_line(f"this description gave way with the old text: {note.description}"))
        return {"description": naming.described(body or note.body)}
    return {}


def renewed_for_sharing(
    change: Changeset, scope: Scope, note: Note, body: str | None, fields: compose.Fields, *, is_named: bool
) -> tuple[dict[str, Value], str | None]:
    """A private note's fields without what a verb made of its earlier words, and its new name, if any."""
    withdrawals = change.retraction.withdrawals
    described = {} if "description" in fields else renewed_description(change, note, body, is_sharing=True)
    renewed = {**fields, **described}
    if is_named:
        return renewed, None
    stem = derived.fitting_stem(withdrawals, note, Note(note.path, edited(note, body, renewed)))
    stem = stem and free_stem(change, scope, note, stem)
    if stem or derived.has_stale_name_field(withdrawals, note):
        renewed["name"] = stem or kinds.stem(note.path)
    return renewed, stem


def free_stem(change: Changeset, scope: Scope, note: Note, stem: str) -> str:
    return kinds.stem(naming.free_path(change.layout, scope, posixpath.dirname(note.path), stem))


def name_tells_a_draft(change: Changeset, ref: NoteRef, after: Note) -> bool:
    """Whether its name would be all that the remote learns of some words, which the note has lost."""
    named = set(words_in(re.sub(r"-\d$", "", kinds.stem(ref.path)))) - STOP_WORDS
    kept = "".join(words_in(f"{after.description} {after.body}"))
    is_telling = any(word not in kept for word in named) and not after.value("key")
    return is_telling and change.retraction.is_unnamed(ref, change.read(ref))


def holder_of_key(
    catalog: Catalog, scope: Scope, path: str, key: str, *, is_sole: bool = False
) -> Entry | None:
    """The note that has a key among those with the same readers as one at `path`."""
    holders = catalog.find(key=key, scope=scope.name, archived=False) if key else []
    holders = [entry for entry in holders if kinds.subscope(entry.within) == kinds.subscope(path)]
    if is_sole and len(holders) > 1:  # as after a merge
        hint = f"keep one, and forget the rest: git floppy forget {command(holders[-1].id)}"
        raise FloppyError(f"several notes have the key {key}: {listing([each.id for each in holders])}", hint)
    return next(iter(holders), None)


def check_key_is_free(catalog: Catalog, scope: Scope, path: str, arriving: Entry) -> None:
    if (holder := holder_of_key(catalog, scope, path, arriving.key)) and holder.path != arriving.path:
        hint = f"forget that one first: git floppy forget {command(holder.id)}"
        raise FloppyError(f"{holder.id} has the key {arriving.key} already", hint)


def check_focus_limits(catalog: Catalog, path: str, note: Note, instead_of: Entry | None) -> None:
    """Refuse a note at `path` that is too long for a keyed fact, or that would overfill its focus."""
    text = note.body.strip("\n")
    if key := note.value("key"):
        focus.check_fact(key, text)
    if name := focus.focus_of(path):
        facts = facts_of(catalog, name, instead_of)
        try:
            focus.check_facts(name, facts | {_fact_key(facts, key or kinds.stem(path)): text})
        except FloppyError:
            # A focus that is overfull already must still be able to shrink.
            if not instead_of or instead_of.focus != name or len(text) > len(catalog.text(instead_of)):
                raise


def facts_of(catalog: Catalog, name: str, but: Entry | None = None) -> dict[str, str]:
    facts: dict[str, str] = {}
    for entry in catalog.find(focus=name, kind=NOTE, archived=False):
        if not but or entry.id != but.id:
            facts[_fact_key(facts, entry.key or entry.stem)] = catalog.text(entry)
    return facts


def _fact_key(facts: dict[str, str], key: str) -> str:
    """Two scopes may each hold a key."""
    return _fact_key(facts, f"{key}'") if key in facts else key
