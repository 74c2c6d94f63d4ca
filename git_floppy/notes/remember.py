"""Remembering a fact: as a new note, as support for one that says the same, or as a key's new value."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.paths import join
from git_floppy.base.text import command, one_line
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import NOTE, Entry
from git_floppy.catalog.lookup import Lookup
from git_floppy.formats import compose, kinds
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.note import Note
from git_floppy.layout.scope import Scope
from git_floppy.learning.feedback import start_afresh
from git_floppy.memory import focus, usage, usage_records
from git_floppy.memory.corpus import open_corpus
from git_floppy.memory.pointing import PointerEditor
from git_floppy.notes import archive, edit, naming
from git_floppy.notes.relink import may_name
from git_floppy.notes.selections import Reselection
from git_floppy.notes.writing import check_note, memory_locks, scope_locks, write_note
from git_floppy.search import duplicates
from git_floppy.search.relevance import Query

CREATED = "created"
REINFORCED = "reinforced"
REPLACED = "replaced"
_NEIGHBOURS = 20


class Draft(NamedTuple):
    text: str
    scope: Scope
    # The folder within the scope, and the file stem if the user chose one.
    folder: str
    stem: str | None
    fields: dict[str, Value]
    supersedes: Entry | None = None
    replace: bool = False

    @property
    def path(self) -> str:
        """A stand-in for checks and messages: a name made from the words could show a secret."""
        return join(self.folder, f"{self.stem or 'new-note'}.md")


class Captured(NamedTuple):
    action: str
    entry: Entry
    similar: Entry | None = None
    superseded: Entry | None = None
    reselections: Sequence[Reselection] = ()


def remember(catalog: Catalog, draft: Draft) -> Captured:
    # First of all, since a reinforcement keeps the words too.
    for text in (draft.text, str(draft.fields.get("description", ""))):
        check_note(draft.scope, draft.path, text)
    old = draft.supersedes
    with memory_locks(catalog.layout, draft.scope) if old else scope_locks(catalog.layout, [draft.scope]):
        catalog.refresh()
        if old:
            return _supersede(catalog, draft, Lookup(catalog).to_change_live(old.id))
        if draft.fields.get("key"):
            return _remember_keyed(catalog, draft)
        same, similar = _compare(catalog, draft)
        return (
            _reinforce(catalog, draft, same) if same else Captured(CREATED, _create(catalog, draft), similar)
        )


def checked_key(key: str) -> str:
    if not naming.is_stem(key) or len(key) > focus.NAME_CHARS:
        hint = (
            f"use up to {focus.NAME_CHARS} letters, digits, dots, hyphens or underscores, as in test.command"
        )
        raise UsageError(f"'{one_line(key)}' is not a key", hint)
    return key


def _remember_keyed(catalog: Catalog, draft: Draft) -> Captured:
    key = str(draft.fields["key"])
    focus.check_fact(key, draft.text)
    holder = edit.holder_of_key(catalog, draft.scope, draft.path, key)
    if holder is None:
        return Captured(CREATED, _create(catalog, draft))
    if draft.replace:
        entry = Lookup(catalog).to_change_live(holder.id)
        return Captured(REPLACED, edit.edit(catalog, entry, draft.text, draft.fields))
    if duplicates.is_duplicate(catalog.text(holder), draft.text):
        return _reinforce(catalog, draft, holder)
    hint = f"see it with `git floppy show {command(holder.id)}`; to change it, add --replace"
    raise FloppyError(f"the key {key} already has another value", hint)


def _compare(catalog: Catalog, draft: Draft) -> tuple[Entry | None, Entry | None]:
    """The note that says the same, or else the one that comes nearest to it."""
    nearest, best = None, duplicates.SIMILAR
    for entry in _neighbours(catalog, draft):
        for text in filter(None, (catalog.text(entry), _own_description(catalog, entry))):
            shorter, longer = sorted((len(text), len(draft.text)))
            if longer > 3 * shorter + 100:
                continue
            if duplicates.is_duplicate(text, draft.text):
                return entry, None
            if (share := duplicates.likeness(text, draft.text)) >= best:
                nearest, best = entry, share
    return None, nearest


def _own_description(catalog: Catalog, entry: Entry) -> str:
    """A description that someone wrote states the fact as well as the text does."""
    return "" if entry.description == naming.described(catalog.text(entry)) else entry.description


def _neighbours(catalog: Catalog, draft: Draft) -> list[Entry]:
    place = (draft.scope.name, focus.focus_of(draft.path), NOTE)
    condition = "scope = ? AND focus = ? AND kind = ? AND applies AND NOT archived"
    found = catalog.select(f"{condition} AND description = ?", *place, naming.described(draft.text))
    if expression := Query(catalog.cache, draft.text).expression():
        ranked = f"""file IN (SELECT file FROM words JOIN entries ON file = words.rowid
            WHERE words MATCH ? AND {condition} ORDER BY bm25(words) LIMIT {_NEIGHBOURS})"""
        found += catalog.select(ranked, expression, *place)
    return [
        entry for entry in dict.fromkeys(found) if kinds.subscope(entry.within) == kinds.subscope(draft.path)
    ]


def _reinforce(catalog: Catalog, draft: Draft, entry: Entry) -> Captured:
    usage_records.write(draft.scope, [usage.Event(entry.inner_id, usage.REINFORCED, detail=draft.text)])
    return Captured(REINFORCED, entry)


def _supersede(catalog: Catalog, draft: Draft, old: Entry) -> Captured:
    key = str(draft.fields.get("key") or (old.key if may_name(draft.scope, catalog.scope(old)) else ""))
    if edit.holder_of_key(catalog, draft.scope, draft.path, key) not in (None, old):
        raise FloppyError(f"another note has the key {key}", "use --replace for that one")
    inherited: dict[str, Value] = {"key": key, "type": old.type or "project"}
    fields = inherited | draft.fields | archive.supersedes_field(catalog, draft.scope, old)
    entry = _create(catalog, draft._replace(fields=fields), old)
    return Captured(CREATED, entry, superseded=old, reselections=archive.supersede(catalog, old, entry))


def _create(catalog: Catalog, draft: Draft, instead_of: Entry | None = None) -> Entry:
    layout, scope = catalog.layout, draft.scope
    description = draft.fields.get("description") or naming.described(draft.text)
    chosen = draft.stem or str(draft.fields.get("key", ""))
    stem = chosen or naming.slug(str(description))
    # A name that we make up also leaves the archived notes free to come back.
    others = catalog.select("scope = ? AND (source != scope OR archived AND ?)", scope.name, not chosen)
    path = naming.free_path(layout, scope, draft.folder, stem, [f"{other.inner_id}.md" for other in others])
    known: dict[str, Value] = {"name": kinds.stem(path), "description": description, "type": "project"}
    text = compose.new_text(known | draft.fields | {"as_of": date.today().isoformat()}, draft.text)
    edit.check_focus_limits(catalog, path, Note(path, text), instead_of)
    editor = PointerEditor(open_corpus(layout, scope))
    editor.add_lines([(Note(path, text), "")])
    write_note(scope, path, text)
    editor.save(scope)
    start_afresh(catalog, scope, {path: ()})
    return catalog.entry_at(scope, path)
