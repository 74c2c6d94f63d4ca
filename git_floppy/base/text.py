"""Putting values into messages safely."""

import re
from collections.abc import Iterable

_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def printable(text: str) -> str:
    """`text` with control characters, other than tab and newline, spelled as escapes."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def redacted(text: str) -> str:
    """`text` without the credentials of any URL in it. A bare user name stays only for ssh."""
    if "@" not in text:
        return text
    return re.sub(r"(?<!ssh)://[^/\s]+@|://[^/\s:]*:[^/\s]*@", "://***@", text)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def size(number: int) -> str:
    for unit, shift in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if number >> shift:
            return f"{number / (1 << shift):,.1f} {unit}"
    return count(number, "byte")


def listing(names: Iterable[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    every = list(names)
    shown = ", ".join(map(one_line, every[:most]))
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def shorten(text: str, width: int) -> str:
    """`text` on one line of at most `width` characters, cut at a space where one is near."""
    text = " ".join(text.split())
    if len(text) <= width:
        return text
    if width < 2:
        return ""
    head = text[: width - 1]
    words = head.rpartition(" ")[0]
    return (words if len(words) > width // 2 else head).rstrip(" ,;:") + "…"


def utf16_length(text: str) -> int:
    """The length that agent applications, being JavaScript, measure."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def command(*words: str) -> str:
    """A command line to paste into a shell."""
    import shlex

    return " ".join(shlex.quote(word) for word in words)


def nearest(word: str, known: Iterable[str]) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(word, list(known), n=1)), None)


def spaced(text: str) -> str:
    """Its words in lower case, each between spaces, so that `in` finds only whole ones."""
    return re.sub(r"[\W_]+", " ", f" {text.casefold()} ")
