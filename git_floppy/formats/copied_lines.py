"""Merging where one side has copied lines. A diff cannot tell the copy from the original."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from git_floppy.formats.keyed_merge import BOTH, OURS, Conflict
from git_floppy.formats.outline import titles_above
from git_floppy.git.text_merge import merge_lines

_ITEM = re.compile(r"\s|[-*+|]|\d++[.)]")
_MARK = "\x1f"


def is_edited_at_a_copy(texts: Sequence[str]) -> bool:
    """Whether one side edited at lines that the other has copied, and whose section that has changed too."""
    base, *sides = (text.split("\n") for text in texts)
    titles = titles_above(texts[0])
    for own, other in (sides, sides[::-1]):
        copied = Counter(filter(is_telling, other)) - Counter(base)
        for number in _edited_at(base, own) if own != other and copied.keys() & set(base) else ():
            section = "\n".join(x for x, title in zip(base, titles, strict=True) if title == titles[number])
            if base[number] in copied and section.strip() not in "\n".join(other):
                return True
    return False


def is_misplaced(texts: Sequence[str], merged: str) -> bool:
    """Whether an edit at a line that stands twice would go elsewhere if each line were tied to its place."""
    base, *sides = (text.split("\n") for text in texts)
    twice = {line for line, uses in Counter(filter(is_telling, base)).items() if uses > 1}
    if not (twice and any(base[number] in twice for side in sides for number in _edited_at(base, side))):
        return False
    return _merged_tied(texts, None) != merged


def merged_in_place(texts: Sequence[str], favour: str | None) -> str:
    """With each line tied to what it stands under. As that is a guess, it takes a side to favour."""
    if favour is None:
        raise Conflict
    if favour == BOTH:
        return _with_their_lines(texts, _merged_tied(texts, OURS))
    return _merged_tied(texts, favour)


def _with_their_lines(texts: Sequence[str], merged: str) -> str:
    """Each new line of theirs that gave way goes below the one that it followed, under the same title."""
    base, theirs, lines = (
        list(zip(titles_above(text), text.split("\n"), strict=True)) for text in (texts[0], texts[2], merged)
    )
    place, before, below = 0, set(base), ("", "")
    for title, line in theirs:
        if line.strip() and (title, line) in lines:
            place = lines.index((title, line), place if (title, line) in lines[place:] else 0) + 1
        elif line.strip() and (title, line) not in before:
            new = [below, (title, line)] if place and not below[1].strip() else [(title, line)]
            lines[place:place] = new
            place += len(new)
        below = title, line
    return "\n".join(line for _, line in lines)


def _merged_tied(texts: Sequence[str], favour: str | None) -> str:
    base, ours, theirs = map(_tied, texts)
    return re.sub(f"{_MARK}.*", "", merge_lines(base, ours, theirs, favour)[0])


def _edited_at(base: list[str], side: list[str]) -> Iterator[int]:
    """The lines that a side changed or, where it only added some, the one above."""
    from difflib import SequenceMatcher

    for step, start, stop, _, _ in SequenceMatcher(None, base, side, autojunk=False).get_opcodes():
        if step == "insert":
            yield from [number for number in range(start) if is_telling(base[number])][-1:]
        elif step != "equal":
            yield from range(start, stop)


def is_telling(line: str) -> bool:
    return any(map(str.isalnum, line)) and not line.lstrip().startswith(("```", "~~~"))


def _tied(text: str) -> str:
    """A list belongs to the words above it."""
    lines, opening = [], ""
    for line, title in zip(text.split("\n"), titles_above(text), strict=True):
        opening = line if line and not _ITEM.match(line) else opening
        lines.append(line and f"{line}{_MARK}{title}{_MARK}{opening}")
    return "\n".join(lines)
