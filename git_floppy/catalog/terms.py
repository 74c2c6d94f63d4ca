"""Turning text into the terms that search compares. Notes and queries go the same way.

Plain words take no regular expression: compiling one would cost a query more than ranking does.
"""

import re
from _sqlite3 import connect
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, pairwise

from git_floppy.catalog import languages

# Marks a stop word. These are searched only by a query that has nothing else.
COMMON = "¬"
_PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
_LONGEST_WORD = 64


def terms_by_chunk(chunks: Iterable[str]) -> dict[str, list[str]]:
    """The terms of each piece of text between white space, stop words included."""
    words = {chunk: _words(chunk) for chunk in set(chunks)}
    stems = _stems({word for found in words.values() for word in found})
    return {chunk: [stems[word] for word in found] for chunk, found in words.items()}


def terms_of(text: str) -> list[str]:
    chunks = text.split()
    terms = terms_by_chunk(chunks)
    return [term for chunk in chunks for term in terms[chunk]]


def query_terms(query: str) -> list[str]:
    terms = terms_of(query)
    return [term for term in terms if term[0] != COMMON] or terms


def _words(chunk: str) -> list[str]:
    word = chunk.strip(_PUNCTUATION)
    if word.isascii() and (word.isdigit() or (word.isalpha() and (word[1:].islower() or len(word) == 1))):
        return [word[:_LONGEST_WORD].lower()]
    if not word.isascii():
        from unicodedata import normalize

        word = normalize("NFKC", word)
    if word[4:5] == "-" and (date := re.match(r"(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?!\d)", word)):
        # So that a question about "March 2026" finds 2026-03-08.
        return [date[3].lstrip("0") or "0", languages.MONTHS[int(date[2]) - 1], date[1]]
    found: list[str] = []
    for script, chars in groupby(word, _script):
        if script:
            found += (_pairs if script == "unspaced" else _with_parts)("".join(chars))
    return found


def _script(char: str) -> str:
    return "unspaced" if languages.is_unspaced(char) and char != "・" else "spaced" if char.isalnum() else ""


def _with_parts(word: str) -> list[str]:
    """`parseHTTPHeader2` whole, and as parse, http, header and 2."""
    word = word[:_LONGEST_WORD]
    cuts = [0, *(position for position in range(1, len(word)) if _starts_part(word, position))]
    parts = [word[start:stop] for start, stop in pairwise([*cuts, len(word)])] if len(cuts) > 1 else []
    return [part.casefold() for part in (word, *parts)]


def _starts_part(word: str, position: int) -> bool:
    before, char, after = word[position - 1], word[position], word[position + 1 : position + 3]
    if char.isupper():
        # Two small letters after it, so that the plural in `URLs` is not a part.
        return before.islower() or (len(after) == 2 and after.isalpha() and after.islower())
    return char.isdigit() and position > 2 and word[position - 3 : position].isalpha()


def _pairs(run: str) -> Iterator[str]:
    """Each character and each pair of neighbours, which stand in for words that no space marks."""
    for position, char in enumerate(run):
        if len(run) == 1 or char >= "\u3400":
            yield char
        if position + 1 < len(run):
            yield run[position : position + 2]


def _stems(words: Collection[str]) -> dict[str, str]:
    stems = {}
    others = []
    for word in words:
        if word in languages.STOP_WORDS:
            stems[word] = COMMON + word
        elif "а" <= word[-1] <= "ё":
            stems[word] = languages.russian_stem(word)
        else:
            stems[word] = word
            if word[0] < "\u0250" and not word.isdigit():
                others.append(word)
    return stems | _porter(others) if others else stems


def _porter(words: list[str]) -> dict[str, str]:
    """SQLite's stemmer, which also drops accents. Only a full-text table gives access to it."""
    db = connect(":memory:")
    try:
        db.execute(
            "CREATE VIRTUAL TABLE t USING fts5(w, tokenize='porter unicode61', content='', columnsize=0)"
        )
        db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(t, instance)")
        rows = enumerate(languages.BASE_FORMS.get(word, word) for word in words)
        db.executemany("INSERT INTO t (rowid, w) VALUES (?, ?)", rows)
        return {words[row]: stem for row, stem in db.execute("SELECT doc, term FROM stems")}
    finally:
        db.close()
