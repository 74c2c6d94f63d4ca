"""Every note and episode of the memory, as seen from here: this machine, this worktree, one focus or none."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from git_floppy.base.errors import Unreadable
from git_floppy.base.findings import WARNING, Finding
from git_floppy.catalog.cache import IN_MEMORY, Cache, cache_path
from git_floppy.catalog.entries import EPISODE, MAIN, NOTE, TEXT, Document, Entry
from git_floppy.catalog.sources import Source, current_sources
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE, NoteRef, Scope
from git_floppy.memory.usage import Standing, Tallies, Tally

if TYPE_CHECKING:
    from git_floppy.formats.note import Note
    from git_floppy.memory.branch_work import BranchWork
    from git_floppy.memory.focus import Focus

ACTIVE = "active"
DORMANT = "dormant"
ARCHIVED = "archived"
SUPERSEDED = "superseded"
STATES = (ACTIVE, DORMANT, SUPERSEDED, ARCHIVED)

_COLUMNS = ", ".join(f"entries.{field}" for field in Entry._fields)
_BEST = f"""
    WITH best AS (
        SELECT file FROM words JOIN entries ON file = words.rowid
        WHERE words MATCH ? AND applies AND {{}} ORDER BY bm25(words, 1.5), id LIMIT ?
    )
    SELECT head, body, extra, {_COLUMNS} FROM best CROSS JOIN entries USING (file) CROSS JOIN words
    WHERE words.rowid = file
"""
# A note of the main checkout that this worktree has moved, forgotten or made private is not shown twice.
_NOT_MOVED_HERE = f"(source != '{MAIN}' OR uid NOT IN (SELECT uid FROM entries WHERE source != '{MAIN}'))"
_TERMS_A_QUERY = 500


class Filter(NamedTuple):
    """A choice of entries, made by `where` or `Catalog.in_view`."""

    condition: str
    values: Sequence[object]

    def and_where(self, **columns: object) -> "Filter":
        other = where(**columns)
        return Filter(f"{self.condition} AND {other.condition}", [*self.values, *other.values])


def where(**columns: object) -> Filter:
    """Entries whose fields have these values."""
    return Filter(" AND ".join(f"entries.{name} = ?" for name in columns) or "1", list(columns.values()))


class Catalog:
    def __init__(self, layout: Layout, focus: "Focus | None", sources: list[Source], path: str) -> None:
        self.layout = layout
        self.focus = focus
        self.sources = {source.name: source for source in sources}
        self.cache = Cache(layout, sources, path)
        self._shown = _NOT_MOVED_HERE if MAIN in self.sources else "1"

    def unlanded_branch(self, entry: Entry) -> str | None:
        return self._branch_work.label(entry.branch_work) if entry.branch_work else None

    def unlanded_branches(self) -> dict[str, str]:
        """By each note's path in its scope."""
        entries = self.select(Filter("branch_work != '' AND NOT archived", ()))
        return {entry.within: branch for entry in entries if (branch := self.unlanded_branch(entry))}

    @cached_property
    def _branch_work(self) -> "BranchWork":
        from git_floppy.memory.branch_work import BranchWork

        return BranchWork(self.layout.repo)

    def refresh(self) -> None:
        """See what has been written since the last answer."""
        self.cache.refresh()
        for name in ("_with_records", "_tallies"):
            self.__dict__.pop(name, None)

    def find(self, **columns: object) -> list[Entry]:
        return self.select(where(**columns))

    def select(self, chosen: Filter) -> list[Entry]:
        sql = (
            f"SELECT {_COLUMNS} FROM entries WHERE {chosen.condition} AND {self._shown} ORDER BY archived, id"
        )
        return list(map(Entry._make, self.cache.rows(sql, *chosen.values)))

    def in_view(self, scope: str | None = None, type: str | None = None) -> Filter:
        """What the focus lets through. Episodes need asking for."""
        kind = EPISODE if type == EPISODE else NOTE
        general, values = f"focus = '' AND kind = '{kind}'", []
        if self.focus and self.focus.selection is not None:
            values = [f"{self.layout.config.memory_dir}/{path}" for path in self.focus.selection]
            general = f"entries.path IN ({', '.join('?' * len(values))})"
        if self.focus:
            own = f"focus = ? AND kind != '{TEXT}'"
            general = f"({general} AND kind != '{EPISODE}' OR {own})"
            values.append(self.focus.name)
        wanted = {name: value for name, value in (("scope", scope), ("type", type)) if value}
        return Filter(general, values).and_where(**wanted)

    def notes(self, scope: str | None = None, type: str | None = None) -> list[Entry]:
        """The notes that recall may give."""
        found = self.select(self.in_view(scope, type).and_where(applies=True, archived=False))
        found = [entry for entry in found if entry.kind != EPISODE or type == EPISODE]
        return [entry for entry in found if self.state(entry) == ACTIVE]

    def everything(self) -> list[Entry]:
        """Every note, whatever its state, machine or focus."""
        return self.find(kind=NOTE)

    def focus_facts(self) -> list[Entry]:
        return self.find(focus=self.focus and self.focus.name, kind=NOTE, applies=True, archived=False)

    def best_for(self, terms: Sequence[str], chosen: Filter, most: int) -> list[tuple[Entry, Document]]:
        """The notes that apply here and have any of the terms, as SQLite ranks them."""
        # A term has no quote in it, so nothing that was typed is syntax.
        expression = " OR ".join(f'"{term}"' for term in terms)
        rows = (
            self.cache.rows(
                _BEST.format(f"{chosen.condition} AND {self._shown}"), expression, *chosen.values, most
            )
            if terms
            else []
        )
        return [(Entry._make(row[3:]), Document._make(row[:3])) for row in rows]

    def totals(self) -> tuple[int, int]:
        """How many notes can be searched, and the length of all their terms."""
        ((notes, length),) = self.cache.rows("SELECT documents, length FROM state")
        return notes, length

    def term_counts(self, terms: Collection[str]) -> dict[str, tuple[int, int]]:
        """For each term that is used: the notes that have it, and its uses in all."""
        found: dict[str, tuple[int, int]] = {}
        every = list(terms)
        for start in range(0, len(every), _TERMS_A_QUERY):
            batch = every[start : start + _TERMS_A_QUERY]
            rows = self.cache.rows(
                f"SELECT * FROM terms WHERE term IN ({','.join('?' * len(batch))})", *batch
            )
            found |= {term: (notes, uses) for term, notes, uses in rows}
        return found

    def longer_terms(self, start: str, most: int) -> dict[str, tuple[int, int]]:
        """The same for the commonest terms that begin so."""
        sql = "SELECT * FROM terms WHERE term > ? AND term < ? ORDER BY documents DESC LIMIT ?"
        return {
            term: (notes, uses) for term, notes, uses in self.cache.rows(sql, start, f"{start}\uffff", most)
        }

    def terms_by_id(self) -> dict[str, str]:
        return dict(self.cache.rows("SELECT id, body FROM entries JOIN words ON words.rowid = file"))

    def standing(self, entry: Entry) -> Standing:
        standing, tallies = Standing(entry.confidence, entry.usefulness), self.tallies(entry)
        if not any(tally.has_records for tally in tallies):
            for event, _ in self.recorded(entry.uid):
                standing = standing.after(event)
        return standing.with_tallies(tallies) if tallies else standing

    def tallies(self, entry: Entry) -> list[Tally]:
        """A note whose uid was dropped is still the one that was counted at its path."""
        if entry.uid != entry.place:
            return self._tallies.of(entry.uid)
        placed = [tally for tally in self._tallies.at_place(entry.place) if tally.uid != entry.uid]
        return self._tallies.of(entry.uid) + [tally for tally in placed if not self.find(uid=tally.uid)]

    def recorded(self, uid: str) -> list[tuple[str, str]]:
        """Each event of format 1 with its words, since the note took its id. A copied record counts once."""
        sql = "SELECT time, file, event, detail FROM events WHERE uid = ? ORDER BY time, rowid"
        events, counted = [], dict[str, int]()
        for time, file, event, detail in self.cache.rows(sql, uid) if uid in self._with_records else ():
            if counted.setdefault(time, file) == file:
                events.append((event, detail))
            if event == "reset":
                events.clear()
        return events

    def state(self, entry: Entry) -> str:
        if entry.archived:
            return SUPERSEDED if entry.superseded else ARCHIVED
        return DORMANT if self.standing(entry).dormant else ACTIVE

    def scope(self, entry: Entry) -> Scope:
        return self.layout.scopes[entry.scope]

    def ref(self, entry: Entry) -> NoteRef:
        return NoteRef(self.scope(entry), entry.within)

    def real_path(self, entry: Entry) -> str:
        return f"{self.sources[entry.source].scope.root}/{entry.within}"

    def read(self, entry: Entry) -> "Note":
        from git_floppy.formats.note import Note
        from git_floppy.views.view import as_text

        (content,) = self.sources[entry.source].read_many([entry.within])
        text = as_text(content)
        if not isinstance(text, str):
            raise Unreadable(f"{entry.path} changed while it was being read", "run the command again")
        return Note(entry.within, text)

    def text(self, entry: Entry) -> str:
        return self.read(entry).body.strip("\n")

    def unreadable(self) -> list[Finding]:
        rows = self.cache.rows("SELECT path, message, hint FROM faults ORDER BY path")
        return [Finding("unreadable", WARNING, *row) for row in rows]

    def left_out(self) -> list[Finding]:
        """What an answer could not take into account."""
        found = self.unreadable()
        if problem := self.layout.scopes[PRIVATE].problem:
            message = f"the private scopes are left out: {problem.message}"
            found.append(Finding("scope-unwired", WARNING, None, message, problem.hint))
        return found

    @cached_property
    def _with_records(self) -> set[str]:
        return {uid for (uid,) in self.cache.rows("SELECT DISTINCT uid FROM events")}

    @cached_property
    def _tallies(self) -> Tallies:
        return Tallies(self.layout.scopes[PRIVATE].root)


def open_catalog(layout: Layout, focus: "Focus | None" = None, at: str | None = None) -> Catalog:
    """The files are checked at the first question, and again after `refresh`."""
    if at is None:
        return Catalog(layout, focus, current_sources(layout), cache_path(layout))
    from git_floppy.catalog.revisions import sources_at

    return Catalog(layout, focus, sources_at(layout, at), IN_MEMORY)
