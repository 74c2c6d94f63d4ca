"""Lines that a merge has parted from what they were written under."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from git_floppy.formats.index import Index
from git_floppy.formats.outline import titles_above
from git_floppy.formats.task import read_task

_ITEM = re.compile(r"\s|(?:[-*+]|\d++[.)])\s")


def has_a_stray_line(texts: Sequence[str], merged: str) -> bool:
    """Whether a line that one side added now hangs below another item, or stands in another known section.

    `texts` are the base and the two sides. A retitled section has an old line, and its old title is gone.
    """
    base, *sides, now = (Counter(_places(text)) for text in (*texts, merged))
    unexpected = now - base - (sides[0] - base) - (sides[1] - base)
    for own in sides:
        titles = {title for _, _, title in base | own}
        added = {line for line, _, _ in own - base}
        for line, item, title in (place for place in unexpected if place[0] in added):
            written_in = {section for each, above, section in own if (each, above) == (line, item)}
            beside = {_words(x) for x, _, section in base if section in written_in and x[0] != "#"}
            has_old_line = any(_words(x) in beside for x, _, section in now if section == title)
            is_retitled = has_old_line and all(section not in written_in for _, _, section in now)
            if title in titles or not (written_in and is_retitled):
                return True
    return False


def _places(text: str) -> Iterator[tuple[str, str, str]]:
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
    """For each line, its heading and, in a list, the label above that, such as `**Done:**`."""
    label = ""
    for line, title in zip(text.split("\n"), titles_above(text), strict=True):
        if not line or _ITEM.match(line):
            yield f"{title}\n{label}" if label else title
        else:
            label = line if line.rstrip("*_ ").endswith(":") and line[0] != "#" else ""
            yield title


def _words(line: str) -> str:
    """A task is the same once it is ticked."""
    return task.text if (task := read_task(line)) else line
