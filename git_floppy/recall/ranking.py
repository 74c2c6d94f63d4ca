"""The best notes for a query: relevance × confidence × (1 + usefulness)."""

from git_floppy.recall.catalog import ACTIVE, COLUMNS, Catalog
from git_floppy.recall.entries import EPISODE, Entry
from git_floppy.recall.languages import PROMPT_WORDS
from git_floppy.recall.relevance import Document, Query, is_lone_character, rarity
from git_floppy.recall.terms import COMMON

LIMIT = 5
_CANDIDATES = 25
# A memory of few notes says little about which words are rare, so it is judged as if it had these too.
_IMAGINED_NOTES = 20


class Hit:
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
        query, document, relevance = self._match
        return relevance >= 0.5 and _is_about(query, document)


def recall(
    catalog: Catalog, query: str, limit: int = LIMIT, scope: str | None = None, type: str | None = None
) -> list[Hit]:
    parsed = Query(catalog.cache, query)
    found = _candidates(catalog, parsed, max(_CANDIDATES, limit + 15), *catalog.in_view(scope, type))
    found.sort(key=lambda pair: pair[0].id)
    scores = parsed.scores([document for _, document in found])
    hits = [
        Hit(entry, relevance * catalog.standing(entry).weight, (parsed, document, relevance))
        for (entry, document), relevance in zip(found, scores, strict=True)
    ]
    return sorted(hits, key=lambda hit: (-hit.score, hit.entry.id))[:limit]


def _candidates(
    catalog: Catalog, query: Query, wanted: int, condition: str, values: list[str]
) -> list[tuple[Entry, Document]]:
    """The active notes that SQLite ranks first.

    It gives no weight to a term that most notes have, so those are asked for only if the others find few.
    """
    found: list[tuple[Entry, Document]] = []
    for expression in dict.fromkeys(filter(None, (query.expression(rare_only=True), query.expression()))):
        most = wanted
        while True:
            rows = catalog.cache.rows(_CANDIDATES_SQL.format(condition), expression, *values, most)
            pairs = ((Entry._make(row[3:]), Document._make(row[:3])) for row in rows)
            found = [pair for pair in pairs if catalog.state(pair[0]) == ACTIVE]
            if len(found) >= wanted:
                return found
            if len(rows) < most:
                break
            most += 2 * (len(rows) - len(found))
    return found


_CANDIDATES_SQL = f"""
    WITH best AS (
        SELECT file FROM words JOIN entries ON file = words.rowid
        WHERE words MATCH ? AND applies AND {{}} ORDER BY bm25(words, 1.5), id LIMIT ?
    )
    SELECT head, body, extra, {COLUMNS} FROM best CROSS JOIN entries USING (file) CROSS JOIN words
    WHERE words.rowid = file
"""


def prime(
    catalog: Catalog, limit: int = LIMIT, scope: str | None = None, type: str | None = None
) -> list[Hit]:
    """The most useful notes, and among equals the newest."""
    hits = [Hit(entry, catalog.standing(entry).weight) for entry in catalog.notes(scope, type)]
    return sorted(hits, key=lambda hit: (hit.score, hit.entry.as_of), reverse=True)[:limit]


def latest_episodes(catalog: Catalog, limit: int = LIMIT, scope: str | None = None) -> list[Entry]:
    """An episode's file is named for its time."""
    return sorted(catalog.notes(scope, EPISODE), key=lambda entry: entry.stem, reverse=True)[:limit]


def _is_about(query: Query, document: Document) -> bool:
    telling = {
        t for t in query.terms if t[0] != COMMON and t not in PROMPT_WORDS and not is_lone_character(t)
    }
    notes = query.notes + _IMAGINED_NOTES
    # A word that no note has counts as one that one note has.
    weights = {term: rarity(query.counts.get(term, (1, 1))[0], notes) for term in telling}
    head = {term for term in document.head.split() if not is_lone_character(term)}
    in_head = telling & head
    matched = in_head | telling.intersection(document.body.split())
    if not in_head:
        return len(matched) >= 3 and sum(map(weights.__getitem__, matched)) >= 0.75 * sum(weights.values())
    share = sum(map(weights.__getitem__, matched)) / sum(weights.values())
    evidence = sum(map(weights.__getitem__, in_head)) / rarity(1, notes)
    if len(matched) == 1:
        return share == 1 and evidence >= 0.6
    # A long prompt is about many things, so there it is enough to say much of what the note's head says.
    says_the_head = len(in_head) >= max(3, 0.35 * len(head))
    return (share >= 0.65 and evidence >= 0.5) or (evidence >= 1.2 and (share >= 0.33 or says_the_head))
