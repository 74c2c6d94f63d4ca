"""The outline of a Markdown text: its `#` headings, and the code fences that hide them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.formats import markdown

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]++(.*))?")


class Heading(NamedTuple):
    title: str
    level: int
    # Lines counted from 0: the heading's own, and one past the last of its section, subsections included.
    start: int
    stop: int


def headings(text: str) -> list[Heading]:
    """In order, without those in code fences."""
    lines = markdown.without_fences(text).split("\n")
    found: list[Heading] = []
    unfinished: list[int] = []
    for number, line in enumerate(lines):
        if match := _HEADING.fullmatch(line):
            level = len(match[1])
            while unfinished and found[unfinished[-1]].level >= level:
                position = unfinished.pop()
                found[position] = found[position]._replace(stop=number)
            unfinished.append(len(found))
            found.append(Heading(_title(match[2] or ""), level, number, len(lines)))
    return found


def titles_above(text: str) -> list[str]:
    """For each line, the title of the nearest heading at or above it."""
    titles = [""] * (text.count("\n") + 1)
    for heading in headings(text):
        titles[heading.start : heading.stop] = [heading.title] * (heading.stop - heading.start)
    return titles


def with_lines_under(text: str, heading: str, new: Sequence[str]) -> str:
    """At the end of what stands directly under a heading's title. A missing heading is added at the end."""
    lines, title = text.removesuffix("\n").split("\n"), headings(heading)[0].title
    own = [
        at
        for at, above in enumerate(titles_above(text)[: len(lines)])
        if above == title and lines[at].strip()
    ]
    if own:
        lines[own[-1] + 1 : own[-1] + 1] = new
    else:
        lines += [*([""] if lines[-1].strip() else []), heading, *new]
    return "".join(f"{line}\n" for line in lines)


def with_fences_closed(text: str) -> str:
    """`text` with its last code fence closed, since an open one would swallow what is added after it."""
    closings = ("", *(f"\n{fence}" for fence in re.findall(r"`{3,}|~{3,}", text)))
    closed = (text + closing for closing in dict.fromkeys(closings))
    return next((each for each in closed if markdown.without_fences(f"{each}\n.").endswith(".")), text)


def _title(rest: str) -> str:
    """Without the optional closing marks of `## Title ##`; the `#` of `C#` stays."""
    title = rest.rstrip()
    bare = title.rstrip("#")
    return bare.rstrip() if bare[-1:].isspace() else title
