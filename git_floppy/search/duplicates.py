"""Whether two texts state one fact. A doubt keeps both: a copy can be merged, but a lost fact is lost."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache

from git_floppy.catalog.languages import BASE_FORMS, FILLERS, russian_stem
from git_floppy.catalog.terms import COMMON, terms_of

SIMILAR = 0.5
_PLACEHOLDERS = "redacted removed withheld omitted hidden confidential x xx xxx xxxx"
_ENDINGS = {"s": [""], "es": [""], "ies": ["y"], "ied": ["y"], "ed": ["", "e"], "ing": ["", "e"]}
# `pipes` is not of `pip`, nor `noted` of `not`: one short syllable would double its last letter.
_NOT_SHORT = r"^(?![^aeiou]*[aeiou][^aeiouwxy]$)"
_TAKES_AS_IT_IS = {"es": r"(?:[osxz]|[cs]h)$", "ed": _NOT_SHORT, "ing": _NOT_SHORT}
_UNINFLECTED = ("https", "ftps", "news", "windows", "staging")
# Fillers only at the start: a release note is not a release.
_OPENERS = ("note", "remember")
_AFTERTHOUGHTS = ("please", "really", "also", "actually", "indeed")
# An option, a path, a file's name or an identifier.
_VERBATIM = re.compile(r"^[-$]|[/_%=]|\w\w\.\w|^[a-z]++[A-Z]")
_SENTENCE_MARKS = str.maketrans(dict.fromkeys("。、，！？；：「」『』“”«»—…", " ") | {"’": "'"})


def overlap(first: Set[str], second: Set[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 0


@lru_cache(maxsize=256)  # a range of commits has each version twice
def telling_terms(text: str) -> frozenset[str]:
    return frozenset(term for term in terms_of(text) if term[0] != COMMON)


def is_a_redaction(old: str, new: str) -> bool:
    """Whether a text is the old one with words taken out, and little or nothing in their place."""
    was, now = telling_terms(old), telling_terms(new)
    return len(was - now) > 2 * len(now - was - telling_terms(_PLACEHOLDERS))


def likeness(first: str, second: str) -> float:
    """The share of their terms in common. One changed word is SIMILAR, however short the texts."""
    share = overlap(telling_terms(first), telling_terms(second))
    ours, theirs = ({word.lower() for word in _words(text)} for text in (first, second))
    is_one_change = len(ours - theirs) <= 1 and len(theirs - ours) <= 1
    return max(share, SIMILAR) if share and is_one_change else share


def is_duplicate(first: str, second: str, *, with_endings: bool = False) -> bool:
    """Whether they have the same words in the same order, but for case, punctuation, endings and fillers.

    What either has as code must be in the other letter for letter.
    """
    ours, theirs = _words(first), _words(second)
    if not (ours and theirs):
        return first.split() == second.split()
    if not (_has_code_of(first, second) and _has_code_of(second, first)) or len(ours) != len(theirs):
        return False
    if any(marks(first) != marks(second) for marks in (_indents, _telling_marks)):
        return False
    return all(_is_same_word(*pair, with_endings) for pair in zip(ours, theirs, strict=True))


def _telling_marks(text: str) -> list[str]:
    """Where case or punctuation is meaning: `5 Mb`, `500m`, `save!` within a sentence, and `a, b and c`.

    So it is in a question, and in an interval that is open at one end.
    """
    units = r"(?<=\d) ?[KMGTkmgt]i?[Bb]|(?<=\d)[Mm]\b"
    intervals = r"\[[^][()]*+\)|\([^][()]*+\]"
    return re.findall(rf"{units}|{intervals}|\?(?=\s*+$)|(?<=\w)[!?](?= [a-z])|\ba(?=,| and | or )", text)


def _indents(text: str) -> list[tuple[str, str]]:
    """Each with its first word. In YAML or a list, depth is meaning."""
    return re.findall(r"\n([ \t]++)(\S++)", text.strip())


def _has_code_of(text: str, other: str) -> bool:
    """One word in quotes or brackets is code too."""
    found = re.findall(r"`([^`]++)`|[\"“](\w++)[\"”]|(?<![\w\[])(\[\w++\])(?![(\]])", other)
    spans = ("".join(groups).strip() for groups in found)
    return all(re.search(rf"(?<![\w/.-]){re.escape(span)}(?![\w/-]|\.[\w.])", text) for span in spans)


def _is_same_word(one: str, other: str, with_endings: bool) -> bool:
    if _VERBATIM.search(one) or _VERBATIM.search(other):
        return one == other
    if one.lower() == other.lower() or {one.lower(), other.lower()} == {"each", "every"}:
        return True
    # A word with a capital may be a name, which keeps its ending.
    are_plain = not with_endings and all(word.isalpha() and word.islower() for word in (one, other))
    return are_plain and not _base_forms(one).isdisjoint(_base_forms(other))


def _base_forms(word: str) -> set[str]:
    """What a word may be an inflection of. A stemmer goes too far: `production` is not `product`."""
    forms = {word, BASE_FORMS.get(word, word), russian_stem(word)}
    for ending, replacements in _ENDINGS.items():
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= 3 and word not in _UNINFLECTED:
            forms |= {stem + x for x in replacements if x or re.search(_TAKES_AS_IT_IS.get(ending, ""), stem)}
            if ending in ("ed", "ing") and stem[-1] == stem[-2]:
                forms.add(stem[:-1])
    return forms


def _split(text: str) -> list[str]:
    """Symbols stay with their word: `C++`, `-f`, `>=` and `1.2` are not `C`, `f`, `<=` and `1,2`."""
    chunks = unicodedata.normalize("NFC", text).translate(_SENTENCE_MARKS).split()
    words = (chunk.lstrip("\"'`([").rstrip("\"'`)],;:!?") for chunk in chunks)
    bare = (word if word.endswith("..") else word.rstrip("\"'`)].,;:!?") for word in words)
    # A mark that stands alone may be what the text is about.
    return [word or chunk for word, chunk in zip(bare, chunks, strict=True)]


def _words(text: str) -> list[str]:
    """A filler is a name in capitals, as in `GET`, `IT` or plan `A`. So are most when they come last."""
    has_case, words = not text.isupper(), _split(text)
    return [
        word
        for at, word in enumerate(words)
        if word.lower() not in FILLERS
        or (
            word.lower() in _OPENERS
            and not {each.lower() for each in words[:at]} <= {*_OPENERS, *_AFTERTHOUGHTS}
        )
        or (has_case and word.isupper() and (at or len(word) > 1))
        or (at == len(words) - 1 and word.lower() not in _AFTERTHOUGHTS)
    ]
