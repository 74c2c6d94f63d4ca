"""Runs of words, by which a quotation is known however it is wrapped, cased or punctuated."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

PHRASE_WORDS = 4
# For a note's whole text. Real notes on one subject often share fewer.
QUOTATION_WORDS = 6
# Thai, kana and Han put no space between words, so each character counts as one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"


def words_in(text: str) -> list[str]:
    if text.isascii():  # the other pattern is slow to compile
        return re.findall(r"[a-z\d]+", text.lower())
    return re.findall(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+", text.casefold())


def runs(words: Sequence[str], length: int = PHRASE_WORDS) -> list[str]:
    return [" ".join(words[at : at + length]) for at in range(len(words) - length + 1)]


def runs_or_whole(words: Sequence[str], length: int = PHRASE_WORDS) -> list[str]:
    return runs(words, length) or [" ".join(words)]


def runs_by_line(text: str, lengths: Iterable[int]) -> Iterator[tuple[slice, str]]:
    """Each run of these lengths, with the lines that it stands in."""
    numbered = [(number, word) for number, line in enumerate(text.split("\n")) for word in words_in(line)]
    words = [word for _, word in numbered]
    for length in lengths:
        for at, run in enumerate(runs(words, length)):
            yield slice(numbered[at][0], numbered[at + length - 1][0] + 1), run


def quotations(line: str) -> list[str]:
    """The runs that quote a line of a note. A short line may stand anywhere by chance."""
    words = words_in(line)
    return runs_or_whole(words, QUOTATION_WORDS) if len(words) >= PHRASE_WORDS else []


def is_mostly_in(phrase: str, text: str) -> bool:
    """At least half of its words, in any order."""
    words = set(words_in(phrase))
    return 2 * len(words.intersection(words_in(text))) >= len(words)


def has_words_beyond(phrase: str, text: str) -> bool:
    """A last word that an ellipsis has cut does not count."""
    return not set(words_in(phrase)[: -1 if phrase.endswith("…") else None]).issubset(words_in(text))


def places_of(phrases: Collection[str], text: str) -> dict[str, int]:
    """For each of these runs of words that a text has, a line in which it begins."""
    spaced = f" {' '.join(words_in(text))} " if phrases else ""
    found = {phrase for phrase in phrases if f" {phrase} " in spaced}
    lengths = sorted({phrase.count(" ") + 1 for phrase in found})
    return {run: span.start + 1 for span, run in runs_by_line(text, lengths) if run in found} if found else {}
