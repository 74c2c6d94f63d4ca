"""`recall` and `show`."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from git_floppy.api.notes import NoteInfo, catalog_in_focus
from git_floppy.api.opening import scope_named
from git_floppy.base.errors import UsageError
from git_floppy.base.findings import Finding
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.layout.resolver import Layout
from git_floppy.memory.usage import REINFORCED, Standing
from git_floppy.search import ranking

if TYPE_CHECKING:
    from git_floppy.catalog.history import Revision
    from git_floppy.formats.frontmatter import Value
    from git_floppy.search.staleness import Stale


class Hit(NoteInfo):
    def __init__(self, catalog: Catalog, entry: Entry, score: float, stale: list["Stale"]) -> None:
        super().__init__(catalog, entry)
        self.score: float = score
        # The paths that it is about, and that have changed or vanished.
        self.stale: list[Stale] = stale
        self.snippet: str | None = None


class EpisodeInfo(NoteInfo):
    def __init__(self, catalog: Catalog, entry: Entry) -> None:
        super().__init__(catalog, entry)
        note = catalog.read(entry)
        self.task: str = entry.description
        self.outcome: str = note.value("outcome")
        self.lesson: str | None = note.body.strip("\n") or None

    def as_json(self) -> dict[str, object]:
        return super().as_json() | {"task": self.task, "outcome": self.outcome, "lesson": self.lesson}


class Hits(list[Hit]):
    """Best first. `findings` and `remarks` name what the answer could not take into account."""

    def __init__(self, hits: Iterable[Hit], findings: list[Finding]) -> None:
        super().__init__(hits)
        self.findings = findings
        self.remarks: list[str] = []
        self.episodes: list[EpisodeInfo] = []


class Shown(NoteInfo):
    def __init__(self, catalog: Catalog, entry: Entry) -> None:
        from git_floppy.catalog.history import history

        super().__init__(catalog, entry)
        note = catalog.read(entry)
        fields = note.frontmatter.fields if note.frontmatter else {}
        self.name: str = note.name
        self.text: str = note.body.strip("\n")
        self.file_text: str = note.text
        self.metadata: dict[str, Value] = {
            key.removeprefix("metadata."): field.value
            for key, field in fields.items()
            if key.startswith("metadata.")
        }
        self.state: str = catalog.state(entry)
        self.stale: list[Stale] = _stale(catalog, [entry]).get(entry.id, [])
        self.usage: Standing = catalog.standing(entry)
        # How the fact was said again, as format 1 recorded it.
        self.wordings: list[str] = [
            w for event, w in catalog.recorded(entry.uid) if event == REINFORCED and w
        ]
        self.history: list[Revision] = history(catalog, entry)
        self.authors: list[str] = list(dict.fromkeys(change.author for change in self.history))
        namesakes = (fact for fact in catalog.focus_facts() if fact.stem == entry.stem and self.is_general)
        self.remarks: list[str] = [f"focus {fact.focus} has its own: {fact.id}" for fact in namesakes]


def recall(
    layout: Layout,
    query: str | None,
    mode: str,
    limit: int,
    scope: str | None,
    type: str | None,
    at: str | None,
    focus: str | None,
    snippets: bool,
) -> Hits:
    if mode not in ("query", "prime") or limit < 1:
        raise UsageError("mode is query or prime, and limit is 1 or more", "see: git floppy recall -h")
    if mode == "query" and query is None:
        raise UsageError("recall needs a query", "give a question, or use --mode prime")
    scope, type, query = scope and scope_named(layout, scope).name, type and type.lower(), query or ""
    catalog = catalog_in_focus(layout, focus, at)
    if query.strip() or mode == "query":
        ranked = ranking.recall(catalog, query, limit, scope, type)
    else:
        ranked = ranking.prime(catalog, limit, scope, type)
    stale = {} if at else _stale(catalog, [each.entry for each in ranked])
    hits = Hits(
        (Hit(catalog, r.entry, r.score, stale.get(r.entry.id, [])) for r in ranked), catalog.left_out()
    )
    if snippets:
        from git_floppy.search.snippets import best_snippets

        for hit, snippet in zip(
            hits, best_snippets(catalog, query, [each.entry for each in ranked]), strict=True
        ):
            hit.snippet = snippet
    if mode == "prime":
        hits.episodes = [
            EpisodeInfo(catalog, entry) for entry in ranking.latest_episodes(catalog, scope=scope)
        ]
    if at and (
        names := [
            s.name
            for s in layout.usable_scopes
            if not s.repo and os.path.isdir(s.root) and os.listdir(s.root)
        ]
    ):
        hits.remarks.append(f"left out, because no repository keeps their history: {', '.join(names)}")
    return hits


def show(layout: Layout, note_id: str, focus: str | None) -> Shown:
    from git_floppy.catalog.lookup import Lookup

    catalog = catalog_in_focus(layout, focus, orphaned=True)
    return Shown(catalog, Lookup(catalog).any(note_id))


def _stale(catalog: Catalog, entries: Sequence[Entry]) -> dict[str, list["Stale"]]:
    if not any(entry.paths for entry in entries):
        return {}
    from git_floppy.search.staleness import stale_paths

    return stale_paths(catalog.layout, entries)
