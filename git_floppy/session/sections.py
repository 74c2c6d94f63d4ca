"""Sections lifted into the start block: the `start_sections` setting, and cutting one out of its file."""

import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from git_floppy.base.text import count, shorten
from git_floppy.config import values
from git_floppy.formats import markdown
from git_floppy.formats.outline import Heading, headings
from git_floppy.session import anchors

_OPTIONS: dict[str, Callable[[str], object]] = {
    "file": values.inner_path,
    "label": values.text,
    "budget": values.number_in(1),
}


class Wanted(NamedTuple):
    heading: str
    file: str = ""
    label: str = ""
    budget: int = 0


class Lifted(NamedTuple):
    lines: list[str]
    # What is in the file but not in `lines`, such as "2 older bullets".
    left_out: list[str]


def split_setting(setting: str) -> list[str]:
    """The entries of `start_sections`."""
    return [entry.strip() for entry in re.split(r"(?<!\\),", setting) if entry.strip()]


def parse_entry(entry: str) -> Wanted:
    """Read `Heading | file=F | label=L | budget=N`. Raises ValueError with the cause."""
    heading, *options = (re.sub(r"\\([,|])", r"\1", part.strip()) for part in re.split(r"(?<!\\)\|", entry))
    if not (heading := re.sub(r"^#++ ++", "", heading)):
        raise ValueError("it names no heading")
    chosen = {}
    for option in options:
        name, equals, value = (part.strip() for part in option.partition("="))
        if not equals or name.lower() not in _OPTIONS:
            raise ValueError(f"after a | comes file=, label= or budget=, not {option or 'nothing'}")
        try:
            chosen[name.lower()] = _OPTIONS[name.lower()](value)
        except ValueError as error:
            raise ValueError(f"{name} {error}") from None
    return Wanted(heading, **chosen)  # type: ignore[arg-type]


def visible_lines(text: str) -> list[str]:
    """The lines of a file with its HTML comments emptied, except in code fences."""
    lines = text.split("\n")
    if "<!--" not in text:
        return lines
    prose = markdown.without_fences(text)
    pairs = zip(prose.split("\n"), markdown.without_comments(prose).split("\n"), strict=False)
    for number, (before, after) in enumerate(pairs):
        if before != after:
            lines[number] = after.rstrip()
    return lines


def find(lines: list[str], title: str) -> Heading | None:
    """The first heading with exactly this title."""
    return next((heading for heading in headings("\n".join(lines)) if heading.title == title), None)


def lift(
    body: list[str], budget: int, cap: int, diary: Callable[[], anchors.Diary], today: date, *, stretch: bool
) -> Lifted:
    """Sink the surplus bullets, then cut to `budget` characters; `stretch` makes room for those that stay."""
    every = anchors.anchors(body)
    sunk = anchors.sunk(every, cap, diary, today)
    hidden = {number for anchor in sunk for number in anchor.lines}
    lines = tidy([line for number, line in enumerate(body) if number not in hidden])
    if stretch and cap:
        held = sum(len(body[number]) + 1 for each in every for number in each.lines if number not in hidden)
        budget = max(budget, held + held // 4)
    kept = _first_lines(lines, budget)
    left_out = [count(len(sunk), "sunken bullet")] if sunk else []
    if lines and not kept:
        kept = [shorten(lines[0], budget)]
        left_out.append("the end of this line")
    if len(kept) < len(lines):
        left_out.append(f"{count(len(lines) - len(kept), 'line')} past its budget of {budget:,} characters")
    return Lifted(kept, left_out)


def tidy(lines: list[str]) -> list[str]:
    """Without blank lines at either end."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _first_lines(lines: list[str], budget: int) -> list[str]:
    used = -1
    for number, line in enumerate(lines):
        used += len(line) + 1
        if used > budget:
            return lines[:number]
    return lines
