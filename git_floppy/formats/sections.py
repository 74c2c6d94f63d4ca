"""Which section of one side of a merge is which of the base."""

from collections.abc import Sequence

from git_floppy.formats import tables
from git_floppy.formats.outline import titles_above


def sections_of(texts: Sequence[str]) -> list[list[str]]:
    """For each line of the base and of each side, by its number from 1: its section as the base calls it."""
    sections = [_sections(text) for text in texts]
    return [_named_as_before(sections[0], each) for each in sections]


def has_a_row_in_doubt(texts: Sequence[str]) -> bool:
    """Whether one side changed a row, and the other has a new table that may just as well be that row's."""
    sections, lines = sections_of(texts), [["", *text.split("\n")] for text in texts]
    rows = [[(row.key, row.line) for row in tables.rows(text) if row.key] for text in texts]

    def holders(version: int, key: str) -> set[str]:
        return {sections[version][line] for each, line in rows[version] if each == key}

    def content(version: int, section: str) -> set[str]:
        return {x for x, each in zip(lines[version], sections[version], strict=True) if each == section}

    for key, line in rows[0]:
        section = sections[0][line]
        for side, other in ((1, 2), (2, 1)):
            rivals = holders(other, key) - holders(0, key)
            if rivals and lines[0][line] not in content(side, section):
                own, *others = (len(content(0, section) & content(other, x)) for x in (section, *rivals))
                is_retitled = section not in _sections(texts[other])
                if own < max(others) or (is_retitled and own == max(others)):
                    return True
    return False


def has_a_row_without_a_column(texts: Sequence[str]) -> bool:
    """Whether one side wrote a row for a table whose columns the other has added to, cut or reordered."""
    sections, found = sections_of(texts), [list(tables.rows(text)) for text in texts]
    headers = [{sections[v][row.line]: row.header for row in rows} for v, rows in enumerate(found)]
    known = [row.cells for row in found[0]]
    for side, other in ((1, 2), (2, 1)):
        for row in (each for each in found[side] if each.cells not in known):
            was, now = (headers[version].get(sections[side][row.line]) for version in (0, other))
            if was and now and now not in (was, row.header) and not _are_in_step(row.header, now):
                return True
    return False


def _are_in_step(one: list[str], other: list[str]) -> bool:
    """A column may have another title, in the same place."""
    return len(one) == len(other) and all(a == b or a not in other for a, b in zip(one, other, strict=True))


def _sections(text: str) -> list[str]:
    """For each line, by its number from 1: the heading above it, and the first line of its table."""
    sections = [""]
    table = ""
    for line, heading in zip(text.split("\n"), titles_above(text), strict=True):
        table = (table or line.replace(" ", "")) if "|" in line else ""
        sections.append(heading + table)
    return sections


def _named_as_before(base: list[str], side: list[str]) -> list[str]:
    """A section that took the place of another was only retitled."""
    from difflib import SequenceMatcher

    old, new = list(dict.fromkeys(base)), list(dict.fromkeys(side))
    earlier: dict[str, str] = {}
    for step, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        if step == "replace":
            earlier |= {now: was for now, was in zip(new[k:m], old[i:j], strict=False) if was not in new}
    return [earlier.get(section, section) for section in side]
