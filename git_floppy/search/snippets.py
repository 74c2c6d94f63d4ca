"""The part of a note that matches a query."""

import re
from collections.abc import Iterable, Iterator, Mapping

from git_floppy.base.text import shorten
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.catalog.terms import terms_by_chunk
from git_floppy.search.relevance import Query

WIDTH = 200


def snippet(text: str, weights: Mapping[str, float]) -> str:
    """The WIDTH characters, on one line, with the greatest weight of distinct terms; "" if it has none."""
    text = " ".join(text.split())
    # A script without spaces is cut into pieces as well.
    pieces = [(match.start(), match[0]) for match in re.finditer(r"[^ ]{1,40}", text)]
    terms = terms_by_chunk(piece for _, piece in pieces)
    matches = [(start, found) for start, piece in pieces if (found := weights.keys() & terms[piece])]

    def worth(first: int) -> float:
        near = (found for start, found in matches[first : first + 60] if start < matches[first][0] + 120)
        return sum(weights[term] for term in sorted(set().union(*near)))

    if not matches or len(text) <= WIDTH:
        return text if matches else ""
    anchor = matches[max(range(len(matches)), key=worth)][0]
    earliest = min(anchor - 40, len(text) - WIDTH + 2)
    begin = next(start for start, _ in pieces if start >= earliest)
    shown = text[begin : begin + WIDTH - 2]
    if begin + len(shown) < len(text):
        shown = shown[: max(shown.rfind(" "), WIDTH - 30)].rstrip() + "…"
    return f"…{shown}" if begin else shown


def best_snippets(catalog: Catalog, query: str, entries: Iterable[Entry]) -> Iterator[str]:
    """From each note's text or, where that has no match, from its description."""
    weights = Query(catalog, query).weights
    for entry in entries:
        matches = (snippet(text, weights) for text in (catalog.text(entry), entry.description))
        yield next(filter(None, matches), shorten(entry.description, WIDTH))
