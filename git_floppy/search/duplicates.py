"""Whether two texts state one fact. A doubt keeps both: a copy can be merged, but a lost fact is lost."""

import unicodedata
from collections import Counter

from git_floppy.catalog.languages import FILLERS, QUALIFIERS
from git_floppy.catalog.terms import COMMON, terms_by_chunk, terms_of

_DUPLICATE = 0.82
SIMILAR = 0.5
_SENTENCE_MARKS = str.maketrans(dict.fromkeys("。、，！？；：「」『』“”«»—…", " ") | {"’": "'"})


def overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 0


def likeness(first: str, second: str) -> float:
    """The share of their terms in common. One changed word is SIMILAR, however short the texts."""
    share = overlap(*({term for term in terms_of(text) if term[0] != COMMON} for text in (first, second)))
    ours, theirs = ({word.lower() for word in _words(text)} for text in (first, second))
    is_one_change = len(ours - theirs) <= 1 and len(theirs - ours) <= 1
    return max(share, SIMILAR) if share and is_one_change else share


def is_duplicate(first: str, second: str) -> bool:
    """True when they differ only in spelling, in filler words, or by a few plain words that one adds.

    No word may stand in place of another, since nothing tells a synonym from `redis` against `postgres`.
    """
    spelled = _words(first), _words(second)
    every = {word for words in spelled for word in words}
    # A word that is ever written with a capital may be a name, which keeps its ending.
    names = {word.lower() for word in every if not word.islower()}
    terms = terms_by_chunk(word for word in every - names - QUALIFIERS if word.isalpha() and word.islower())
    shorter, longer = sorted(([_key(word, terms) for word in words] for words in spelled), key=len)
    if not shorter:
        return first.split() == second.split()
    added = Counter(longer) - Counter(shorter)
    if not added:
        return shorter == longer or (_is_rotation(shorter, longer) and QUALIFIERS.isdisjoint(shorter))
    harmless = {_key(word, terms) for word in terms}
    remaining = iter(longer)
    return (
        all(key in remaining for key in shorter)
        and added.keys() <= harmless
        and (len(shorter) + (fillers := _fewest_fillers(first, second))) / (len(longer) + fillers)
        >= _DUPLICATE
    )


def _split(text: str) -> list[str]:
    """Symbols stay with their word: `C++`, `-f`, `>=` and `1.2` are not `C`, `f`, `<=` and `1,2`."""
    chunks = unicodedata.normalize("NFC", text).translate(_SENTENCE_MARKS).split()
    words = (chunk.lstrip("\"'`([").rstrip("\"'`)].,;:!?") for chunk in chunks)
    return [word for word in words if word not in ("", "-")]


def _words(text: str) -> list[str]:
    words = _split(text)
    return [word for at, word in enumerate(words) if word.lower() not in FILLERS or (word == "A" and at)]


def _fewest_fillers(*texts: str) -> int:
    return min(sum(word.lower() in FILLERS for word in _split(text)) for text in texts)


def _key(word: str, terms: dict[str, list[str]]) -> str:
    if word in terms:
        return " ".join(terms[word])
    return word if word.startswith("-") or "/" in word else word.lower()


def _is_rotation(first: list[str], second: list[str]) -> bool:
    """A clause moved from one end to the other."""
    return len(first) > 2 and f"\0{chr(0).join(first)}\0" in f"\0{chr(0).join(second * 2)}\0"
