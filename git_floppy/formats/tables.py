"""The rows of the Markdown tables in a status file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_floppy.formats import markdown

_DELIMITER_CELL = re.compile(r":?-++:?")
_BAR = re.compile(r"(?<!\\)\|")


class Row(NamedTuple):
    table: int
    line: int
    cells: list[str]
    header: list[str]

    @property
    def key(self) -> str:
        """What a row is known by: its first cell, whatever the spacing, case or emphasis."""
        return " ".join(self.cells[0].strip("*_`~ ").casefold().split())

    def is_protected(self, marks: Sequence[str]) -> bool:
        return not marks or any(mark.casefold() in self.cells[-1].casefold() for mark in marks)


def rows(text: str) -> Iterator[Row]:
    """The body rows of every table outside code fences and comments."""
    table, in_table, header = 0, False, list[str]()
    for number, line in enumerate(markdown.without_comments(markdown.without_fences(text)).split("\n"), 1):
        if "|" not in line:
            in_table = False
            continue
        cells = [cell.strip() for cell in _BAR.split(line.strip("> \t").removeprefix("|").removesuffix("|"))]
        if all(map(_DELIMITER_CELL.fullmatch, cells)):
            table, in_table = table + 1, True
        elif not in_table:
            header = cells
        elif any(cells):
            yield Row(table, number, cells, header)
