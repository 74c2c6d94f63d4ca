"""Which bold-titled bullets of a section stay in view: those that the diary keeps coming back to."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from git_floppy.base.dates_in_text import DAY, first_day
from git_floppy.formats import markdown

# The text of each diary day, in lower case and with single spaces.
Diary = Sequence[tuple[date, str]]

_ANCHOR = re.compile(r" ?(?:[-*+]|\d++[.)])[ \t]++(\*\*|__)(.+?)\1")
_MOST_MENTIONS = 4
# With neither a date nor a mention, a bullet ranks below fresh ones and above forgotten ones.
_UNDATED = 0.5


class Anchor(NamedTuple):
    title: str
    # The text of its first line.
    text: str
    # Its own line and the indented ones below it.
    lines: range

    @property
    def day(self) -> date | None:
        return first_day(self.text)


def anchors(lines: Sequence[str]) -> list[Anchor]:
    found = []
    for start, line in enumerate(markdown.without_fences("\n".join(lines)).split("\n")):
        if match := _ANCHOR.match(line):
            found.append(Anchor(match[2].strip(), line, range(start, _end_of_item(lines, start))))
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
    title = folded(re.sub(DAY, "", anchor.title)).strip(" :.,;·—–-()：。")
    mentions = {day for day, text in diary if title and title in text and _has_words(text, title)}
    last = max(mentions, default=anchor.day)
    if last is None:
        return math.log(_UNDATED)
    return -max((today - last).days, 0) / (1 << min(len(mentions), _MOST_MENTIONS))


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _has_words(text: str, title: str) -> bool:
    """Rule 1 is not mentioned by rule 12, nor CI by a decision. Scripts without spaces match anywhere."""
    before = "(?<![a-z0-9])" if title[0].isascii() else ""
    after = "(?:e?s)?(?![a-z0-9])" if title[-1].isascii() else ""
    return re.search(before + re.escape(title) + after, text) is not None


def _end_of_item(lines: Sequence[str], start: int) -> int:
    stop = start + 1
    for number in range(stop, len(lines)):
        if lines[number].strip():
            if not lines[number].startswith(("  ", "\t")):
                break
            stop = number + 1
    return stop
