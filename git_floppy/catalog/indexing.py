"""Filling the cache's tables from the files that changed."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from git_floppy.base import limits
from git_floppy.base.errors import Unreadable
from git_floppy.base.paths import is_within
from git_floppy.catalog.entries import DEFAULT_CONFIDENCE, EPISODE, NOTE, TEXT, Entry, day_of
from git_floppy.catalog.languages import MONTHS
from git_floppy.catalog.sources import Source, Stamps
from git_floppy.catalog.terms import COMMON, terms_by_chunk
from git_floppy.formats import kinds
from git_floppy.formats.note import ARCHIVED_FROM, Note
from git_floppy.formats.uid import implied_uid
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import NoteRef
from git_floppy.memory import usage_records
from git_floppy.memory.corpus import excluded_from
from git_floppy.memory.focus import OTHER_TEXT, focus_of
from git_floppy.views.view import as_text

_RECORD = "record"
_BATCH_CHARS = 4_000_000

# Each table's `file` or `rowid` is the number of a row of `files`.
_TABLES = {
    "state": "TABLE state (settings, digest, seal, documents, length)",
    "files": "TABLE files (number INTEGER PRIMARY KEY, source, path BLOB, stamp)",
    "entries": f"TABLE entries (file INTEGER PRIMARY KEY, {', '.join(Entry._fields)})",
    "events": "TABLE events (file, uid, time, event, at, detail)",
    "faults": "TABLE faults (file INTEGER PRIMARY KEY, path, message, hint)",
    "terms": "TABLE terms (term TEXT PRIMARY KEY, documents, uses) WITHOUT ROWID",
    "words": "VIRTUAL TABLE words USING fts5(head, body, extra, tokenize=ascii)",
}
_INDEXES = ("events_by_uid ON events (uid)", "events_by_file ON events (file)", "by_uid ON entries (uid)")


def create_tables(db: sqlite3.Connection) -> None:
    for name, definition in _TABLES.items():
        db.execute(f"DROP TABLE IF EXISTS {name}")
        db.execute(f"CREATE {definition}")
    for definition in _INDEXES:
        db.execute(f"CREATE INDEX {definition}")
    db.execute("INSERT INTO state VALUES ('', '', 0, 0, 0)")


def update(db: sqlite3.Connection, layout: Layout, scanned: Sequence[tuple[Source, Stamps]]) -> None:
    words = _Words(db)
    for source, stamps in scanned:
        _check_count(source, stamps)
        changed = dict(stamps)
        known = db.execute("SELECT number, path, stamp FROM files WHERE source = ?", (source.name,))
        for number, path, stamp in known.fetchall():
            if changed.get(name := os.fsdecode(path)) == stamp:
                del changed[name]
            else:
                words.remove(number)
                for table in ("entries", "events", "faults"):
                    db.execute(f"DELETE FROM {table} WHERE file = ?", (number,))
                db.execute("DELETE FROM files WHERE number = ?", (number,))
        _add_files(db, layout, source, changed, words)
    words.finish()


def _check_count(source: Source, stamps: Stamps) -> None:
    if len(stamps) > limits.NOTES and (count := sum(map(kinds.is_note, stamps))) > limits.NOTES:
        message = f"{source.scope.typed} has {count:,} notes, past the limit of {limits.NOTES:,}"
        raise Unreadable(message, "move some of them out of the memory")


def _add_files(
    db: sqlite3.Connection, layout: Layout, source: Source, stamps: Stamps, words: "_Words"
) -> None:
    excluded = excluded_from(layout, source.scope)
    wanted = {}
    for path, stamp in stamps.items():
        row = (source.name, os.fsencode(path), stamp)
        number = db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?)", row).lastrowid
        if number and (kind := _kind(path)) and not any(is_within(path, other) for other in excluded):
            wanted[path] = number, kind
    for (path, (number, kind)), content in zip(wanted.items(), source.read_many(list(wanted)), strict=True):
        try:
            if (text := _text(path, as_text(content))) is None:
                continue
            if kind == _RECORD:
                _add_events(db, number, source, path, text)
                continue
            note = Note(kinds.live(path), text)
            entry = entry_of(layout, NoteRef(source.scope, path), text, source.name)
            db.execute(f"INSERT INTO entries VALUES (?{', ?' * len(entry)})", (number, *entry))
            if not entry.archived:
                words.add(number, entry, note)
        except Unreadable as error:
            if kind != TEXT:
                typed = source.scope.typed_path(path).encode(errors="backslashreplace").decode()
                db.execute(
                    "INSERT INTO faults VALUES (?, ?, ?, ?)", (number, typed, error.message, error.hint)
                )


def _kind(path: str) -> str | None:
    if usage_records.is_record(path):
        return _RECORD
    live = kinds.live(path)
    if kinds.has_identity(path):
        return NOTE if kinds.is_note(live) else EPISODE
    return TEXT if live.endswith(OTHER_TEXT) and not kinds.is_hidden(live) else None


def _text(path: str, text: str | Unreadable | None) -> str | None:
    if isinstance(text, Unreadable):
        raise text
    if path != path.encode(errors="replace").decode():
        raise Unreadable("its name is not UTF-8", "rename it")
    return text


def _add_events(db: sqlite3.Connection, number: int, source: Source, path: str, text: str) -> None:
    """A note of format 1 has no uid, and so keeps the one that the id in these records implies."""
    time = usage_records.time_of(path)
    rows = [
        (number, implied_uid(source.scope.name, event.note), time, event.event, event.at, event.detail)
        for event in usage_records.parse(text)
    ]
    db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", rows)


def entry_of(layout: Layout, ref: NoteRef, text: str, source: str = "") -> Entry:
    path, note, kind = ref.path, Note(kinds.live(ref.path), text), _kind(ref.path) or TEXT
    # A note that was forgotten before it was published is in the private archive, under its own id.
    home = layout.scopes.get(note.value(ARCHIVED_FROM), ref.scope) if ref.is_archived else ref.scope
    place = implied_uid(ref.scope.name, path)
    return Entry(
        id=NoteRef(home, path).id,
        uid=note.uid if note.uid.isalnum() else place,
        place=place,
        source=source or ref.scope.name,
        scope=ref.scope.name,
        path=ref.typed,
        within=path,
        kind=kind,
        archived=path != note.path,
        superseded=path != note.path and note.value("status") == "superseded",
        applies=kinds.applies_here(note.path, layout.config.machine, layout.config.workplace_key),
        focus=focus_of(note.path),
        name=note.name,
        description=note.description.strip() or note.summary[:300],
        type=EPISODE if kind == EPISODE else note.type,
        key=note.value("key"),
        as_of=day_of(note),
        chars=note.size,
        confidence=_number(note.value("confidence"), DEFAULT_CONFIDENCE, 1),
        usefulness=_number(note.value("usefulness"), 0, 1000),
        tags="\n".join(note.values("tags")),
        paths="\n".join(note.values("paths")),
        verified="\n".join(note.values("verified")),
        imported=note.value("imported"),
        branch_work=note.branch_work,
    )


def _number(text: str, default: float, most: float) -> float:
    with suppress(ValueError):
        return float(text) if 0 <= float(text) <= most else default
    return default


class _Words:
    """The full-text table, and the counts of its terms. Notes are stemmed in batches."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._pending: list[tuple[int, list[str], list[str], list[str]]] = []
        self._pending_chars = 0
        self._documents: Counter[str] = Counter()
        self._uses: Counter[str] = Counter()
        self._added = 0

    def add(self, number: int, entry: Entry, note: Note) -> None:
        head = f"{note.description} {entry.name} {kinds.stem(note.path)} {entry.key} {entry.tags}"
        month = [MONTHS[int(entry.as_of[5:7]) - 1], entry.as_of[:4]] if entry.as_of else []
        self._pending.append((number, head.split(), f"{note.body} {entry.paths}".split(), month))
        self._pending_chars += entry.chars
        if self._pending_chars > _BATCH_CHARS:
            self._flush()

    def remove(self, number: int) -> None:
        for row in self._db.execute("SELECT * FROM words WHERE rowid = ?", (number,)).fetchall():
            terms = " ".join(row).split()
            self._documents.subtract(set(terms))
            self._uses.subtract(terms)
            self._added -= 1
            self._db.execute("DELETE FROM words WHERE rowid = ?", (number,))

    def finish(self) -> None:
        self._flush()
        counts = sorted((term, self._documents[term], uses) for term, uses in self._uses.items())
        self._db.executemany(
            "INSERT INTO terms VALUES (?1, ?2, ?3)"
            " ON CONFLICT (term) DO UPDATE SET documents = documents + ?2, uses = uses + ?3",
            counts,
        )
        fewer = [(term,) for term, documents, _ in counts if documents < 0]
        self._db.executemany("DELETE FROM terms WHERE term = ? AND documents = 0", fewer)
        length = sum((len(term) + 1) * uses for term, _, uses in counts if term[0] != COMMON)
        self._db.execute(
            "UPDATE state SET documents = documents + ?, length = length + ?", (self._added, length)
        )

    def _flush(self) -> None:
        self._db.executemany("INSERT INTO words (rowid, head, body, extra) VALUES (?, ?, ?, ?)", self._rows())
        self._pending, self._pending_chars = [], 0

    def _rows(self) -> Iterator[tuple[int, str, str, str]]:
        terms = terms_by_chunk(
            chain.from_iterable(head + body + month for _, head, body, month in self._pending)
        )
        telling = {chunk: [term for term in found if term[0] != COMMON] for chunk, found in terms.items()}
        with_common = {chunk for chunk, found in terms.items() if len(found) > len(telling[chunk])}
        for number, head_chunks, body_chunks, month in self._pending:
            head = list(dict.fromkeys(chain.from_iterable(map(telling.__getitem__, head_chunks))))
            body = list(chain.from_iterable(map(telling.__getitem__, body_chunks)))
            chunks = with_common.intersection(head_chunks + body_chunks)
            extra = sorted({term for chunk in chunks for term in terms[chunk] if term[0] == COMMON})
            extra += chain.from_iterable(map(terms.__getitem__, month))
            every = head + body + extra
            self._documents.update(set(every))
            self._uses.update(every)
            self._added += 1
            yield number, " ".join(head), " ".join(body), " ".join(extra)
