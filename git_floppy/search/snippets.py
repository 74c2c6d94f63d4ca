"""The part of a note that matches a query."""

import re
from collections.abc import Mapping

from git_floppy.catalog.terms import terms_by_chunk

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
