"""The private diary: one file a day and machine, of timed sections and summaries."""

import os
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from git_floppy.base.paths import join
from git_floppy.formats import kinds
from git_floppy.formats.outline import headings, with_fences_closed
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE

SUMMARY = "Summary"
_MACHINES_FOLDER = "machines"


class DiaryEntry(NamedTuple):
    """One `##` section of a day."""

    title: str
    body: str

    @property
    def is_summary(self) -> bool:
        return self.title.strip("0123456789:()- ").casefold() == SUMMARY.casefold()


def day_path(layout: Layout, day: date) -> str:
    """This machine's file for a day, within the private scope."""
    return join(_folder(layout.config.machine), f"{day.isoformat()}.md")


def days(layout: Layout) -> list[tuple[date, str]]:
    """Every day of every machine, newest first, each with its path within the private scope."""
    scope = layout.scopes[PRIVATE]
    if scope.problem:
        return []
    found = []
    for folder in (kinds.DIARY_FOLDER, *map(_folder, _names_in(join(scope.root, _MACHINES_FOLDER)))):
        for name in filter(kinds.is_markdown, _names_in(join(scope.root, folder))):
            with suppress(ValueError):
                found.append((date.fromisoformat(name[:-3]), join(folder, name)))
    return sorted(found, reverse=True)


def entries(text: str) -> list[DiaryEntry]:
    lines = text.split("\n")
    return [
        DiaryEntry(heading.title, "\n".join(lines[heading.start + 1 : heading.stop]).strip())
        for heading in headings(text)
        if heading.level == 2
    ]


def with_entry(diary: str, text: str, now: datetime, *, summary: bool) -> str:
    """`diary` with one more section. An earlier summary stays; the last one counts."""
    title = f"{SUMMARY} {now:%H:%M}" if summary else f"{now:%H:%M}"
    before = with_fences_closed(diary.rstrip()) or f"# {now.date()}"
    return f"{before}\n\n## {title}\n\n{_as_body(text)}\n"


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def _as_body(text: str) -> str:
    """`text` with the headings escaped that would begin a section of their own."""
    lines = text.split("\n")
    for heading in headings(text):
        if heading.level <= 2:
            lines[heading.start] = lines[heading.start].replace("#", "\\#", 1)
    return "\n".join(lines)


def _folder(machine: str) -> str:
    return join(_MACHINES_FOLDER, machine, kinds.DIARY_FOLDER)
