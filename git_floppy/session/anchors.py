"""Which bold-titled bullets of a section stay in view: those that the diary keeps coming back to."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from git_floppy.memory import markdown

# The text of each diary day, in lower case and with single spaces.
Diary = Sequence[tuple[date, str]]

_ANCHOR = re.compile(r" ?(?:[-*+]|\d++[.)])[ \t]++(\*\*|__)(.+?)\1")
_DATE = re.compile(r"(\d{4})[-./](\d\d?)[-./](\d\d?)")
_MOST_MENTIONS = 4
# With neither a date nor a mention, a bullet ranks below fresh ones and above forgotten ones.
_UNDATED = 0.5


class Anchor(NamedTuple):
    title: str
    day: date | None
    # Its own line and the indented ones below it.
    lines: range


def anchors(lines: Sequence[str]) -> list[Anchor]:
    found = []
    for start, line in enumerate(markdown.without_fences("\n".join(lines)).split("\n")):
        if match := _ANCHOR.match(line):
            found.append(
                Anchor(match[2].strip(), _first_date(line), range(start, _end_of_item(lines, start)))
            )
    return found


def sunk(every: Sequence[Anchor], cap: int, diary: Callable[[], Diary], today: date) -> list[Anchor]:
    """All but the `cap` best. Of two that are equal the younger stays, and then the one that is first."""
    if not cap or len(every) <= cap:
        return []
    days = diary()
    ranked = sorted(
        every, key=lambda each: (log_retention(each, days, today), each.day or date.min), reverse=True
    )
    return ranked[cap:]


def log_retention(anchor: Anchor, diary: Diary, today: date) -> float:
    """The logarithm of exp(-t / 2^n), which ranks alike and does not underflow after two years."""
    title = folded(_DATE.sub("", anchor.title)).strip(" :.,;·—–-()：。")
    mentions = {day for day, text in diary if title and title in text}
    last = max(mentions, default=anchor.day)
    if last is None:
        return math.log(_UNDATED)
    return -max((today - last).days, 0) / (1 << min(len(mentions), _MOST_MENTIONS))


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _first_date(line: str) -> date | None:
    for match in _DATE.finditer(line):
        with suppress(ValueError):
            return date(*map(int, match.groups()))
    return None


def _end_of_item(lines: Sequence[str], start: int) -> int:
    stop = start + 1
    for number in range(stop, len(lines)):
        if lines[number].strip():
            if not lines[number].startswith(("  ", "\t")):
                break
            stop = number + 1
    return stop
