"""How well a note's text answers a query.

SQLite picks the candidates. Each is then scored by BM25, by its best passage, by the query's words that
stand side by side in it, and by the words that it shares with the best candidates. Terms are kept as one
string a note, so positions and lengths are in characters.
"""

from collections import Counter
from itertools import pairwise
from math import exp, log

from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Document
from git_floppy.catalog.languages import is_unspaced
from git_floppy.catalog.terms import query_terms

_SATURATION = 2.0
_LENGTH_EFFECT = 0.75
_HEAD_WEIGHT = 1.5
_PASSAGE_WEIGHT = 1.25
_PASSAGE_SATURATION = 1.2
_PASSAGE_CHARS = 140
_PAIR_WEIGHT = 0.75
# `config` also finds `configuration`: for less, unless no note has `config`.
_LONGER_WEIGHT = 0.1
_STAND_IN_WEIGHT = 0.7
_PREFIX_CHARS = 4
_LONE_CHARACTER_WEIGHT = 0.3
_FEEDBACK_WEIGHT = 0.4
_FEEDBACK_NOTES = 5
_FEEDBACK_TERMS = 24
# A pasted page is searched by its rarest words.
_QUERY_TERMS = 32


class Query:
    def __init__(self, catalog: Catalog, text: str) -> None:
        self._catalog = catalog
        self.terms = query_terms(text)
        self.notes, length = catalog.totals()
        self._mean_length = length / self.notes if length else 1
        self._passages = max(self.notes, length / _PASSAGE_CHARS)
        # For each term: the notes that have it, and its uses in all.
        self.counts = self._catalog.term_counts(set(self.terms))
        known = sorted(self.counts, key=lambda term: (self.counts[term], term))[:_QUERY_TERMS]
        weights = {term: _LONE_CHARACTER_WEIGHT if is_lone_character(term) else 1.0 for term in known}
        if len(self.terms) <= _QUERY_TERMS:
            weights = self._longer_terms() | weights
        self.weights = {term: w * rarity(self.counts[term][0], self.notes) for term, w in weights.items()}
        self._passage_weights = {term: w * self._rarity_in_passages(term) for term, w in weights.items()}
        pairs = ((a, b) for a, b in pairwise(self.terms) if a != b and a in weights and b in weights)
        self._pairs = {f" {a} {b} ": min(self.weights[a], self.weights[b]) for a, b in pairs}

    def wanted(self, *, rare_only: bool = False) -> list[str]:
        return [term for term in self.weights if not rare_only or self.counts[term][0] * 2 < self.notes]

    def scores(self, documents: list[Document]) -> list[float]:
        """From 0 to 1, the best being 1."""
        scores = _scaled(list(map(self._score, documents)))
        if len(documents) <= _FEEDBACK_NOTES:
            return scores
        shared = self._likeness_to_the_best(documents, scores)
        return _scaled([score + _FEEDBACK_WEIGHT * more for score, more in zip(scores, shared, strict=True)])

    def _score(self, document: Document) -> float:
        text, damping = document.text, self._damping(document)
        whole = 0.0
        passages: dict[int, float] = {}
        for term, weight in self.weights.items():
            uses, by_passage = _occurrences(text, f" {term} ", len(document.head))
            whole += weight * uses / (uses + damping)
            weight = self._passage_weights[term]
            for number, count in by_passage.items():
                passages[number] = passages.get(number, 0) + weight * count / (count + _PASSAGE_SATURATION)
        for pair, weight in self._pairs.items():
            count = text.count(pair)
            whole += _PAIR_WEIGHT * weight * count / (count + damping)
        best_passage = max(passages.values(), default=0) * (_PASSAGE_SATURATION + 1)
        return whole * (_SATURATION + 1) + _PASSAGE_WEIGHT * best_passage

    def _damping(self, document: Document) -> float:
        length = (len(document.head) + len(document.body)) / self._mean_length
        return _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length)

    def _likeness_to_the_best(self, documents: list[Document], scores: list[float]) -> list[float]:
        """Notes on one subject use the same words, also those that the query lacks."""
        uses = [Counter(f"{document.head} {document.body}".split()) for document in documents]
        shares: dict[str, float] = {}
        for best in sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[:_FEEDBACK_NOTES]:
            share = scores[best] ** 4 / (uses[best].total() or 1)
            for term, count in uses[best].items():
                shares[term] = shares.get(term, 0) + share * count
        counts = self._catalog.term_counts(
            sorted(shares, key=shares.__getitem__, reverse=True)[: 3 * _FEEDBACK_TERMS]
        )
        weighed = ((shares[term] * rarity(notes, self.notes), term) for term, (notes, _) in counts.items())
        telling = sorted(weighed, reverse=True)[:_FEEDBACK_TERMS]
        likeness = [
            sum([weight * own[term] / (own[term] + damping) for weight, term in telling if term in own])
            for own, damping in zip(uses, map(self._damping, documents), strict=True)
        ]
        return _scaled(likeness)

    def _longer_terms(self) -> dict[str, float]:
        weights = {}
        for term in dict.fromkeys(self.terms):
            if len(term) >= _PREFIX_CHARS and term.isalpha():
                weight = _LONGER_WEIGHT if term in self.counts else _STAND_IN_WEIGHT
                for longer, counts in self._catalog.longer_terms(term, 3).items():
                    self.counts[longer] = counts
                    weights[longer] = weight
        return weights

    def _rarity_in_passages(self, term: str) -> float:
        """Estimated from the term's uses, as if they fell at random."""
        return rarity(self._passages * (1 - exp(-self.counts[term][1] / self._passages)), self._passages)


def rarity(having: float, total: float) -> float:
    return log(1 + (total - having + 0.5) / (having + 0.5))


def is_lone_character(term: str) -> bool:
    return len(term) == 1 and is_unspaced(term)


def _occurrences(text: str, needle: str, head_length: int) -> tuple[float, dict[int, int]]:
    """How often a term is used, and how often in each passage. Passages overlap by half."""
    uses = 0.0
    by_passage: dict[int, int] = {}
    position = text.find(needle)
    while position >= 0:
        uses += _HEAD_WEIGHT if position < head_length else 1
        number = position // (_PASSAGE_CHARS // 2)
        by_passage[number] = by_passage.get(number, 0) + 1
        by_passage[number - 1] = by_passage.get(number - 1, 0) + 1
        position = text.find(needle, position + 1)
    return uses, by_passage


def _scaled(scores: list[float]) -> list[float]:
    best = max(scores, default=0) or 1
    return [score / best for score in scores]
