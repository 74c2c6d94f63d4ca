"""Remembering a fact: as a new note, as support for one that says the same, or as a key's new value."""

import os
from datetime import date
from typing import NamedTuple

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.paths import is_within, join
from git_floppy.base.text import command, one_line
from git_floppy.catalog.catalog import Catalog, Filter, where
from git_floppy.catalog.entries import MAIN, NOTE, Entry, lines_of
from git_floppy.catalog.lookup import Lookup
from git_floppy.formats import compose, kinds
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.note import Note
from git_floppy.formats.phrases import PHRASE_WORDS, has_words_beyond
from git_floppy.formats.uid import new_uid
from git_floppy.layout.scope import PRIVATE, PROJECT, NoteRef, Scope
from git_floppy.memory import focus, usage
from git_floppy.memory.branch_work import branch_fields
from git_floppy.notes import archive, counting, edit, naming, outdated, reserving, rules, twins
from git_floppy.notes.changeset import Changeset
from git_floppy.notes.reindex import follow_earlier_moves
from git_floppy.privacy.audience import may_name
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
    # If no scope was asked for, a private note that says the same keeps the fact private.
    may_be_private: bool = False

    @property
    def texts(self) -> tuple[str, str]:
        return self.text, str(self.fields.get("description", ""))

    @property
    def path(self) -> str:
        """A stand-in for checks and messages: a name made from the words could show a secret."""
        return join(self.folder, f"{self.stem or 'new-note'}.md")


class Captured(NamedTuple):
    action: str
    ref: NoteRef
    similar: Entry | None = None


def remember(change: Changeset, draft: Draft) -> Captured:
    # First of all, since the words may become the file's name.
    for text in draft.texts:
        typed = draft.scope.typed_path(draft.path)
        rules.refuse(typed, list(rules.faults(typed, text)))
    draft = draft._replace(folder=focus.folder_in(change.layout, draft.scope, draft.folder))
    if draft.scope.is_private and not draft.supersedes:
        alike = _candidates(change.catalog, draft, where(scope=PROJECT, kind=NOTE, archived=False))
        twins.take_back_shared(change, draft.text, alike, draft.path, str(draft.fields.get("key", "")))
    if draft.may_be_private and not draft.scope.is_private and (twin := _private_twin(change, draft)):
        return _reinforce(change, twin)
    if not (draft.may_be_private or draft.scope.is_private):
        twins.allow_private_sentences(change, *draft.texts)
    if draft.supersedes:
        return _supersede(change, draft, Lookup(change.catalog).to_change_live(draft.supersedes.id))
    if draft.fields.get("key"):
        return _remember_keyed(change, draft)
    for ref, note in change.created():
        is_beside = (ref.scope.name, kinds.subscope(ref.path)) == (
            draft.scope.name,
            kinds.subscope(draft.path),
        )
        if is_beside and duplicates.is_duplicate(note.body, draft.text):
            return Captured(REINFORCED, ref)
    same, similar = _compare(change.catalog, draft)
    return _reinforce(change, same) if same else Captured(CREATED, _create(change, draft), similar)


def checked_key(key: str) -> str:
    if not naming.is_stem(key) or len(key) > focus.NAME_CHARS:
        hint = (
            f"use up to {focus.NAME_CHARS} letters, digits, dots, hyphens or underscores, as in test.command"
        )
        raise UsageError(f"'{one_line(key)}' is not a key", hint)
    return key


def _remember_keyed(change: Changeset, draft: Draft) -> Captured:
    key, catalog = str(draft.fields["key"]), change.catalog
    focus.check_fact(key, draft.text)
    holder = edit.holder_of_key(catalog, draft.scope, draft.path, key, is_sole=True)
    if holder is None and draft.may_be_private and not draft.scope.is_private:
        others = catalog.find(key=key, archived=False)
        if private := next((each for each in others if catalog.scope(each).is_private), None):
            hint = "give it a new value with --replace, or say who may read this one, with --scope"
            raise UsageError(f"the private note {private.id} has the key {key}", hint)
    if holder is None:
        return Captured(CREATED, _create(change, draft))
    if draft.folder and not is_within(holder.within, draft.folder):
        hint = "a key has one value in a scope, so choose another key; to change that note, leave out --half"
        raise FloppyError(f"{holder.id} has the key {key}, in another folder", hint)
    if draft.replace:
        entry = Lookup(catalog).to_change_live(holder.id)
        ref, fields = catalog.ref(entry), draft.fields
        if "description" not in fields:
            fields = outdated.renewed_description(change, ref, draft.text, is_a_value=True) | fields
        edit.edit(change, entry, draft.text, fields | _branch_of(change, draft))
        old = change.read(ref)
        new = Note(ref.path, edit.edited(old, draft.text, fields))
        outdated.renew_pointer(change, ref, draft.text, is_a_value=True)
        outdated.name_telling_labels(change, ref, new)
        change.retraction.withdraw_value(ref, old, new)
        if gone := [x for x in old.body.strip().split("\n")[1:] if x.strip() and x not in new.body]:
            change.warnings.append(one_line(f"these lines went with the old value: {' '.join(gone)}"))
        return Captured(REPLACED, ref)
    if duplicates.is_duplicate(catalog.text(holder), draft.text, with_endings=True):
        return (
            Captured(CREATED, _create(change, draft), holder)
            if holder.from_main
            else _reinforce(change, holder)
        )
    hint = f"see it with `git floppy show {command(holder.id)}`; to change it, add --replace"
    raise FloppyError(f"the key {key} already has another value", hint)


def _private_twin(change: Changeset, draft: Draft) -> Entry | None:
    """The private note with these words, wherever it is filed. Raises if it cannot stand in for the draft."""
    catalog, key = change.catalog, draft.fields.get("key")
    private = [
        where(scope=x.name, kind=NOTE, archived=False) for x in change.layout.usable_scopes if x.is_private
    ]
    alike = (x for among in private for x in _candidates(catalog, draft, among))
    # A short value means nothing without its key.
    is_telling = not key or len(draft.text.split()) >= PHRASE_WORDS
    same = (
        x
        for x in alike
        if (is_telling or x.key == key) and duplicates.is_duplicate(catalog.text(x), draft.text)
    )
    if not (twin := next(same, None)):
        twins.check_no_private_sentence(change, *draft.texts)
    if not twin or _compare(catalog, draft)[0]:
        return None
    if (
        draft.supersedes
        or draft.replace
        or key not in (None, twin.key)
        or not _may_stand_in(catalog, twin, draft)
    ):
        raise UsageError(
            f"the private note {twin.id} says the same", "say who may read this one, with --scope"
        )
    share = command("git", "floppy", "update", twin.id, "--scope", draft.scope.name)
    change.warnings.append(f"a private note says this, so it stays private; to share it, run: {share}")
    return twin


def _compare(catalog: Catalog, draft: Draft) -> tuple[Entry | None, Entry | None]:
    """The note that says the same, or else the one that comes nearest. A description may be out of date."""
    nearest, best = None, duplicates.SIMILAR
    for entry in _neighbours(catalog, draft):
        fact = catalog.text(entry) or entry.description
        for text in dict.fromkeys((fact, entry.description)):
            shorter, longer = sorted((len(text), len(draft.text)))
            if longer > 3 * shorter + 100:
                continue
            if (
                text == fact
                and duplicates.is_duplicate(text, draft.text)
                and _may_stand_in(catalog, entry, draft)
            ):
                return entry, None
            if (share := duplicates.likeness(text, draft.text)) >= best:
                nearest, best = entry, share
    return None, nearest


def _may_stand_in(catalog: Catalog, entry: Entry, draft: Draft) -> bool:
    """Not if it is filed, named or described as something else, or may never reach this branch."""
    description = str(draft.fields.get("description", ""))
    labels = " ".join([draft.stem or "", *draft.fields.get("tags", [])])
    return not (
        entry.from_main
        or entry.focus not in ("", focus.focus_of(draft.path))
        or not set(draft.fields.get("paths", [])) <= set(lines_of(entry.paths))
        or (draft.folder and not is_within(entry.within, draft.folder))
        or (description and not duplicates.is_duplicate(description, entry.description))
        or has_words_beyond(labels, f"{entry.id} {entry.tags} {entry.description} {draft.text}")
        or draft.scope.ignored([entry.within])
    )


def _neighbours(catalog: Catalog, draft: Draft) -> list[Entry]:
    beside = where(scope=draft.scope.name, focus=focus.focus_of(draft.path), kind=NOTE, archived=False)
    found = _candidates(catalog, draft, beside)
    return [each for each in found if kinds.subscope(each.within) == kinds.subscope(draft.path)]


def _candidates(catalog: Catalog, draft: Draft, among: Filter) -> list[Entry]:
    found = catalog.select(among.and_where(applies=True, description=naming.described(draft.text)))
    found += (entry for entry, _ in catalog.best_for(Query(catalog, draft.text).wanted(), among, _NEIGHBOURS))
    return list(dict.fromkeys(found))


def _reinforce(change: Changeset, entry: Entry) -> Captured:
    private = change.layout.scopes[PRIVATE]
    # The fact is on record already, so a sandbox that denies the private scope is no reason to fail.
    if private.problem or not os.access(private.root, os.W_OK):
        change.warnings.append("its use is not counted, as the private scope cannot be written")
    else:
        counting.count(change.catalog, change.files, {entry: usage.REINFORCED})
    change.record_said_again(ref := change.catalog.ref(entry))
    return Captured(REINFORCED, ref)


def _supersede(change: Changeset, draft: Draft, old: Entry) -> Captured:
    key = str(draft.fields.get("key") or _inherited_key(change, draft.scope, old))
    if edit.holder_of_key(change.catalog, draft.scope, draft.path, key) not in (None, old):
        raise FloppyError(f"another note has the key {key}", "use --replace for that one")
    fields = {
        "key": key,
        "type": old.type or "project",
        **draft.fields,
        **archive.supersedes_field(change, draft.scope, old),
    }
    ref = _create(change, draft._replace(fields=fields), old)
    archive.put_away(change, old, heir=ref)
    return Captured(CREATED, ref)


def _inherited_key(change: Changeset, scope: Scope, old: Entry) -> str:
    """A key is a name, so it is carried over only if the new note's readers may know it."""
    if not (old.key and may_name(scope.name, old.scope)):
        return ""
    ref = change.catalog.ref(old)
    if scope.is_private or change.retraction.has_published(ref, change.read(ref), "key"):
        return old.key
    change.warnings.append(
        one_line(f"the key {old.key} was never published, so it is not carried over; --key does that")
    )
    return ""


def _branch_of(change: Changeset, draft: Draft) -> dict[str, str]:
    return branch_fields(change.layout, draft.scope, draft.fields.get("paths", []))


def _create(change: Changeset, draft: Draft, instead_of: Entry | None = None) -> NoteRef:
    catalog, scope = change.catalog, draft.scope
    description = draft.fields.get("description") or naming.described(draft.text)
    chosen = draft.stem or str(draft.fields.get("key", ""))
    # A name that we make up also leaves the archived notes free to come back.
    others = catalog.find(source=MAIN, scope=scope.name) + ([] if chosen else catalog.find(archived=True))
    taken = [kinds.live(e.within) for e in others if NoteRef(scope, e.within).id == e.id]
    taken += [ref.path for ref, _ in change.created()]
    path = naming.free_path(
        change.layout, scope, draft.folder, chosen or naming.stem_from(str(description)), taken
    )
    known: dict[str, Value] = {
        "name": kinds.stem(path),
        "description": description,
        "uid": new_uid(),
        "type": "project",
    }
    when: dict[str, Value] = {"as_of": date.today().isoformat(), **_branch_of(change, draft)}
    text = compose.new_text(known | draft.fields | when, draft.text)
    edit.check_focus_limits(catalog, path, Note(path, text), instead_of)
    if change.followers.indexes(scope).line_for(path):  # its last note may have been renamed by hand
        follow_earlier_moves(change, scope)
    change.create(ref := NoteRef(scope, path), text)
    reserving.first_name(change.retraction.withdrawals, ref, Note(path, text))
    return ref
