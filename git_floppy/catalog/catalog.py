"""Every note and episode of the memory, as seen from here: this machine, this worktree, one focus or none."""

from functools import cached_property
from typing import TYPE_CHECKING

from git_floppy.base.errors import Unreadable
from git_floppy.base.findings import WARNING, Finding
from git_floppy.catalog.cache import IN_MEMORY, Cache, cache_path
from git_floppy.catalog.entries import EPISODE, NOTE, TEXT, Entry
from git_floppy.catalog.sources import Source, current_sources
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE, Scope
from git_floppy.memory.usage import Event, Standing

if TYPE_CHECKING:
    from git_floppy.formats.note import Note
    from git_floppy.memory.focus import Focus

ACTIVE = "active"
DORMANT = "dormant"
ARCHIVED = "archived"
SUPERSEDED = "superseded"
STATES = (ACTIVE, DORMANT, SUPERSEDED, ARCHIVED)

COLUMNS = ", ".join(f"entries.{field}" for field in Entry._fields)


class Catalog:
    def __init__(self, layout: Layout, focus: "Focus | None", sources: list[Source], path: str) -> None:
        self.layout = layout
        self.focus = focus
        self.sources = {source.name: source for source in sources}
        self.cache = Cache(layout, sources, path)

    def refresh(self) -> None:
        """See what has been written since the last answer."""
        self.cache.refresh()
        self.__dict__.pop("_with_events", None)

    def select(self, condition: str, *values: object) -> list[Entry]:
        sql = f"SELECT {COLUMNS} FROM entries WHERE {condition} ORDER BY archived, id"
        return list(map(Entry._make, self.cache.rows(sql, *values)))

    def in_view(self, scope: str | None = None, type: str | None = None) -> tuple[str, list[str]]:
        """A condition and its values, for what the focus lets through. Episodes need asking for."""
        kind = EPISODE if type == EPISODE else NOTE
        general, values = f"focus = '' AND kind = '{kind}'", []
        if self.focus and self.focus.selection is not None:
            values = [f"{self.layout.config.memory_dir}/{path}" for path in self.focus.selection]
            general = f"entries.path IN ({', '.join('?' * len(values))})"
        if self.focus:
            own = f"focus = ? AND kind != '{TEXT}'"
            general = f"({general} AND kind != '{EPISODE}' OR {own})"
            values.append(self.focus.name)
        filters = {name: value for name, value in (("scope", scope), ("type", type)) if value}
        return " AND ".join([general, *(f"{name} = ?" for name in filters)]), [*values, *filters.values()]

    def notes(self, scope: str | None = None, type: str | None = None) -> list[Entry]:
        """The notes that recall may give."""
        condition, values = self.in_view(scope, type)
        found = self.select(f"{condition} AND applies AND NOT archived", *values)
        found = [entry for entry in found if entry.kind != EPISODE or type == EPISODE]
        return [entry for entry in found if self.state(entry) == ACTIVE]

    def everything(self) -> list[Entry]:
        """Every note, whatever its state, machine or focus."""
        return self.select("kind = ?", NOTE)

    def focus_facts(self) -> list[Entry]:
        name = self.focus.name if self.focus else None
        return self.select("focus = ? AND kind = ? AND applies AND NOT archived", name, NOTE)

    def standing(self, entry: Entry) -> Standing:
        sql = "SELECT event, at, detail FROM events WHERE id = ? ORDER BY record, rowid"
        rows = self.cache.rows(sql, entry.id) if entry.id in self._with_events else []
        return Standing(entry.confidence, entry.usefulness, [Event(entry.inner_id, *row) for row in rows])

    def state(self, entry: Entry) -> str:
        if entry.archived:
            return SUPERSEDED if entry.superseded else ARCHIVED
        return DORMANT if entry.id in self._with_events and self.standing(entry).dormant else ACTIVE

    def entry_at(self, scope: Scope, path: str) -> Entry:
        """The note that was just written."""
        self.refresh()
        for entry in self.select("source = ? AND within = ?", scope.name, path):
            return entry
        raise Unreadable(f"{scope.typed_path(path)} was written, but another process has taken it away")

    def records_naming(self, scope: Scope, inner_id: str) -> list[str]:
        note_id = scope.typed_path(inner_id).removeprefix(f"{self.layout.config.memory_dir}/")
        sql = "SELECT DISTINCT record FROM events JOIN files ON number = file WHERE id = ? AND source = ?"
        return [record for (record,) in self.cache.rows(sql, note_id, scope.name)]

    def scope(self, entry: Entry) -> Scope:
        return self.layout.scopes[entry.scope]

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
    def _with_events(self) -> set[str]:
        return {note_id for (note_id,) in self.cache.rows("SELECT DISTINCT id FROM events")}


def open_catalog(layout: Layout, focus: "Focus | None" = None, at: str | None = None) -> Catalog:
    """The files are checked at the first question, and again after `refresh`."""
    if at is None:
        return Catalog(layout, focus, current_sources(layout), cache_path(layout))
    from git_floppy.catalog.revisions import sources_at

    return Catalog(layout, focus, sources_at(layout, at), IN_MEMORY)
