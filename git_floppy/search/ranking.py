"""The best notes for a query: relevance × confidence × (1 + usefulness)."""

from git_floppy.catalog.catalog import ACTIVE, Catalog, Filter
from git_floppy.catalog.entries import EPISODE, Document, Entry
from git_floppy.search.relevance import Query

LIMIT = 5
_CANDIDATES = 25


class Ranked:
    def __init__(
        self, entry: Entry, score: float, match: tuple[Query, Document, float] | None = None
    ) -> None:
        self.entry = entry
        self.score = score
        self._match = match

    @property
    def is_clear(self) -> bool:
        """Whether the note is plainly about the query, rather than merely the best there is."""
        if self._match is None:
            return False
        from git_floppy.search.prompt_match import is_about

        query, document, relevance = self._match
        return relevance >= 0.5 and is_about(query, document)


def recall(
    catalog: Catalog, query: str, limit: int = LIMIT, scope: str | None = None, type: str | None = None
) -> list[Ranked]:
    parsed = Query(catalog, query)
    found = _candidates(catalog, parsed, max(_CANDIDATES, limit + 15), catalog.in_view(scope, type))
    found.sort(key=lambda pair: pair[0].id)
    scores = parsed.scores([document for _, document in found])
    hits = [
        Ranked(entry, relevance * catalog.standing(entry).weight, (parsed, document, relevance))
        for (entry, document), relevance in zip(found, scores, strict=True)
    ]
    return sorted(hits, key=lambda hit: (-hit.score, hit.entry.id))[:limit]


def _candidates(catalog: Catalog, query: Query, wanted: int, chosen: Filter) -> list[tuple[Entry, Document]]:
    """The active notes that SQLite ranks first.

    It gives no weight to a term that most notes have, so those are asked for only if the others find few.
    """
    found: list[tuple[Entry, Document]] = []
    for terms in dict.fromkeys(map(tuple, (query.wanted(rare_only=True), query.wanted()))):
        most = wanted
        while True:
            rows = catalog.best_for(terms, chosen, most)
            found = [pair for pair in rows if catalog.state(pair[0]) == ACTIVE]
            if len(found) >= wanted:
                return found
            if len(rows) < most:
                break
            most += 2 * (len(rows) - len(found))
    return found


def prime(
    catalog: Catalog, limit: int = LIMIT, scope: str | None = None, type: str | None = None
) -> list[Ranked]:
    """The most useful notes, and among equals the newest."""
    hits = [Ranked(entry, catalog.standing(entry).weight) for entry in catalog.notes(scope, type)]
    return sorted(hits, key=lambda hit: (hit.score, hit.entry.as_of), reverse=True)[:limit]


def latest_episodes(catalog: Catalog, limit: int = LIMIT, scope: str | None = None) -> list[Entry]:
    """An episode's file is named for its time."""
    return sorted(catalog.notes(scope, EPISODE), key=lambda entry: entry.stem, reverse=True)[:limit]
