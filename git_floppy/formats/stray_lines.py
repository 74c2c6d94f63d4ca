"""Lines that a merge has parted from what they were written under."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from git_floppy.formats.index import Index
from git_floppy.formats.keyed_merge import BOTH, OURS, THEIRS
from git_floppy.formats.outline import headings, titles_above, with_lines_under
from git_floppy.formats.tables import rows
from git_floppy.formats.task import read_task

_ITEM = re.compile(r"\s|(?:[-*+]|\d++[.)])\s")
_Place = tuple[str, str, str]


def has_a_stray_line(texts: Sequence[str], merged: str) -> bool:
    """Whether a line that one side added now hangs below another item, or stands in another known section.

    `texts` are the base and the two sides. A retitled section has an old line, and its old title is gone.
    """
    base, *sides, now = (Counter(_places(text)) for text in (*texts, merged))
    unexpected = now - base - (sides[0] - base) - (sides[1] - base)
    if _has_a_stray_old_line(base, sides, now):
        return True
    for own, other in (sides, sides[::-1]):
        titles = {title for _, _, title in base | own}
        added = {line for line, _, _ in own - base}
        for line, item, title in (place for place in unexpected if place[0] in added):
            written_in = {section for each, above, section in own if (each, above) == (line, item)}
            beside = {_words(x) for x, _, section in base if section in written_in and x[0] != "#"}
            has_old_line = any(_words(x) in beside for x, _, section in other if section == title)
            is_retitled = has_old_line and all(section not in written_in for _, _, section in now)
            if title in titles or not (written_in and is_retitled):
                return True
    return False


def without_orphans(texts: Sequence[str], merged: str, keep: str) -> str:
    """After a choice: a line that one side added to a section which the other removed.

    It brings its heading back, or goes with it if the other side was chosen.
    """
    base = set(texts[0].split("\n"))
    for side, own, other in ((OURS, texts[1], texts[2]), (THEIRS, texts[2], texts[1])):
        lines, titles, others = own.split("\n"), titles_above(own), set(other.split("\n"))
        in_tables = {row.line - 1 for row in rows(own)}
        for heading in (each for each in headings(own) if lines[each.start] in base - others):
            body = [at for at in range(heading.start + 1, heading.stop) if titles[at] == heading.title]
            words = (at for at in body if at in in_tables or (lines[at].strip() and "|" not in lines[at]))
            is_retitled = any(lines[at] in others for at in words)
            now = merged.split("\n")
            new = [
                at for at in body if lines[at].strip() and lines[at] in now and lines[at] not in base | others
            ]
            if new and not is_retitled and lines[heading.start] not in now:
                merged = "\n".join(line for line in now if line not in {lines[at] for at in new})
                if keep in (side, BOTH):
                    frame = (at for at in body if at in new or ("|" in lines[at] and at not in in_tables))
                    merged = with_lines_under(merged, lines[heading.start], [lines[at] for at in frame])
    return merged


def _has_a_stray_old_line(
    base: Counter[_Place], sides: Sequence[Counter[_Place]], now: Counter[_Place]
) -> bool:
    """Whether moves on both sides have doubled a line, or moved one that each side left in its place."""
    was, mine, other, merged = (Counter(line for line, _, _ in x.elements()) for x in (base, *sides, now))
    is_doubled = any(uses == mine[line] == other[line] < merged[line] for line, uses in was.items())
    return is_doubled or any(line in merged for line, _, _ in (base & sides[0] & sides[1]) - now)


def _places(text: str) -> Iterator[_Place]:
    """Each line, with the item that it is indented below and its section. A pointer goes by its target."""
    targets = {each.line: each.targets[0] for each in Index("", text).pointers if each.targets}
    items: list[tuple[int, str]] = []
    for number, (line, title) in enumerate(zip(text.split("\n"), _sections(text), strict=True), start=1):
        if any(map(str.isalnum, line)):
            depth = len(line) - len(line.lstrip())
            items = [each for each in items if each[0] < depth]
            # A pointer says what it is about, wherever it stands.
            if items or number not in targets:
                yield line, items[-1][1] if items else "", "" if items else title
            items.append((depth, targets.get(number) or _words(line)))


def _sections(text: str) -> Iterator[str]:
    """For each line, its heading and, in a list, the label above that, such as `**Done:**`.

    The body of a table is a section too, as a row means nothing without its header.
    """
    label, in_table = "", {row.line for row in rows(text)}
    for number, (line, title) in enumerate(zip(text.split("\n"), titles_above(text), strict=True), start=1):
        if number in in_table:
            yield f"{title}\n|"
        elif not line or _ITEM.match(line):
            yield f"{title}\n{label}" if label else title
        else:
            label = line if line.rstrip("*_ ").endswith(":") and line[0] != "#" else ""
            yield title


def _words(line: str) -> str:
    """A task is the same once it is ticked."""
    return task.text if (task := read_task(line)) else line
