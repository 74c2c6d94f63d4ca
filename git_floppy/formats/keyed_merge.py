"""A three-way merge of lines, some of which have an identity that outlasts edits and moves.

A text merge calls two additions at one place a conflict, and a union merge brings deleted lines back.
Here each keyed line is settled by its key alone, and the diff decides only where it stands.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from git_floppy.formats import markdown

OURS = "ours"
THEIRS = "theirs"
BOTH = "both"

# Prose stands for itself, and a keyed line for its key.
_Token = str | tuple[str]
# The line to keep, or None, when both sides changed a key differently: (key, base, ours, theirs).
Settle = Callable[[str, str | None, str | None, str | None], str | None]


class Conflict(Exception):
    """Both sides changed the same lines, differently."""


class Version:
    """One side of a merge. `keys` gives the key of each keyed line, by its number from 1; none repeats."""

    def __init__(self, text: str, keys: Mapping[int, str]) -> None:
        lines = list(enumerate(text.removesuffix("\n").split("\n") if text else (), start=1))
        self.keyed = {(keys[number],): line for number, line in lines if number in keys}
        self.tokens: list[_Token] = []
        # A block of code is one piece of prose.
        continuing = markdown.fenced_lines(text)
        for number, line in lines:
            if number in continuing and number not in keys and isinstance(last := self.tokens[-1], str):
                self.tokens[-1] = f"{last}\n{line}"
            else:
                self.tokens.append((keys[number],) if number in keys else line)


class _Hunk(NamedTuple):
    replaced: range
    new: list[_Token]
    # The places of prose that stays after all, as this hunk's gave way.
    spared: set[int]


def merge_keyed(
    base: Version, ours: Version, theirs: Version, settle: Settle, keep: str | None = None
) -> str:
    """The merged text. `keep` says whose prose stays where both rewrote it; without it that is a Conflict."""
    keyed = {}
    for key in ours.keyed | theirs.keyed:
        was, mine, other = (side.keyed.get(key) for side in (base, ours, theirs))
        if mine in (was, other):
            keyed[key] = other
        else:
            keyed[key] = mine if other == was else settle(key[0], was, mine, other)

    frame = base.tokens or _in_common(ours.tokens, theirs.tokens)
    our_hunks, their_hunks = _hunks(frame, ours.tokens), _hunks(frame, theirs.tokens)
    _settle_prose(frame, our_hunks, their_hunks, keep)
    _settle_moved_prose(frame, {OURS: our_hunks, THEIRS: their_hunks}, {OURS: ours, THEIRS: theirs}, keep)
    gone = _vacated(frame, our_hunks, ours) | _vacated(frame, their_hunks, theirs)
    our_new, their_new = ({h.replaced.start: h.new for h in hunks} for hunks in (our_hunks, their_hunks))

    lines = []
    for position in range(len(frame) + 1):
        tokens = _side_by_side(their_new.get(position, []), our_new.get(position, []))
        for token in tokens if position in gone else [*tokens, *frame[position : position + 1]]:
            line = token if isinstance(token, str) else keyed.pop(token, None)
            if line is not None:
                lines.append(f"{line}\n")
    return "".join(lines)


def _steps(old: Sequence[_Token], new: list[_Token]) -> Iterator[tuple[bool, _Hunk]]:
    """A diff: each run of `new` against the run of `old` that it replaces, and whether they are equal."""
    from difflib import SequenceMatcher

    for step, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        yield step == "equal", _Hunk(range(i, j), new[k:m], set())


def _hunks(frame: Sequence[_Token], side: list[_Token]) -> list[_Hunk]:
    return [hunk for is_equal, hunk in _steps(frame, side) if not is_equal]


def _in_common(ours: list[_Token], theirs: list[_Token]) -> list[_Token]:
    """A base for two files that have none. Blank lines alone would pair unrelated sections."""
    return [token for is_equal, run in _steps(ours, theirs) if is_equal and any(run.new) for token in run.new]


def _vacated(frame: Sequence[_Token], hunks: Sequence[_Hunk], side: Version) -> set[int]:
    """The places that a side emptied. A key that it dropped holds its place until it is settled."""
    positions = (position for hunk in hunks for position in hunk.replaced if position not in hunk.spared)
    tokens = set(side.tokens)
    return {p for p in positions if isinstance(frame[p], str) or frame[p] in tokens}


def _settle_prose(frame: Sequence[_Token], ours: list[_Hunk], theirs: list[_Hunk], keep: str | None) -> None:
    """Where both sides replaced one line of prose, take the prose out of the hunk that gives way."""
    covering = {position: hunk for hunk in theirs for position in hunk.replaced}
    for mine in ours:
        rivals = {id(covering[p]): covering[p] for p in mine.replaced if p in covering and _prose([frame[p]])}
        wording = _prose(mine.new)
        for other in rivals.values():
            if mine.new == other.new:
                mine.new.clear()
            elif wording == _prose(other.new):
                _drop_prose(mine)
            elif keep == OURS:
                _give_way(frame, other, theirs)
            elif keep == THEIRS:
                _give_way(frame, mine, ours)
            elif keep is None:
                raise Conflict


def _give_way(frame: Sequence[_Token], loser: _Hunk, side: Sequence[_Hunk]) -> None:
    """Without its prose, a hunk replaces none, and the lines that were moved into it stay where they were."""
    moved = set(_prose(loser.new))
    loser.spared.update(p for p in loser.replaced if isinstance(frame[p], str))
    for hunk in side:
        hunk.spared.update(p for p in hunk.replaced if frame[p] in moved)
    _drop_prose(loser)


def _settle_moved_prose(
    frame: Sequence[_Token], hunks: Mapping[str, list[_Hunk]], sides: Mapping[str, Version], keep: str | None
) -> None:
    """To a diff, a line that one side moved and the other deleted is deleted by both, and new elsewhere."""
    emptied = ({position for hunk in each for position in hunk.replaced} for each in hunks.values())
    by_both = Counter(_prose([frame[position] for position in set.intersection(*emptied)]))
    deleted = {side: Counter(_prose(frame)) - Counter(_prose(each.tokens)) for side, each in sides.items()}
    for side, other in ((OURS, THEIRS), (THEIRS, OURS)):
        for line in (by_both & (deleted[side] - deleted[other])).elements():
            if holder := next((hunk for hunk in hunks[other] if line in hunk.new), None):
                if keep is None:
                    raise Conflict
                if keep == side:
                    holder.new.remove(line)


def _prose(tokens: Sequence[_Token]) -> list[str]:
    return [token for token in tokens if isinstance(token, str) and token.strip()]


def _drop_prose(hunk: _Hunk) -> None:
    hunk.new[:] = [token for token in hunk.new if not isinstance(token, str)]


def _side_by_side(first: list[_Token], second: list[_Token]) -> list[_Token]:
    """Two insertions at one place. Neither may come under a heading of the other."""
    if not first or not second:
        return first or second
    shared = [a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))]
    if not any(shared) and first != second:
        shared = []
    first, second = first[len(shared) :], second[len(shared) :]
    parts = zip(_in_parts(first), _in_parts(second), strict=True)
    return shared + [token for pair in parts for part in pair for token in part]


def _in_parts(tokens: list[_Token]) -> list[list[_Token]]:
    """What continues the list above, the rest of that section, and new sections with the gap above them."""
    listed = len(
        list(takewhile(lambda t: not isinstance(t, str) or re.match(r"\s|[-*+] |\d+[.)] ", t), tokens))
    )
    end = len(list(takewhile(lambda t: not (isinstance(t, str) and re.match(r"#{1,6} ", t)), tokens)))
    while listed < end < len(tokens) and tokens[end - 1] == "":
        end -= 1
    return [tokens[:listed], tokens[listed:end], tokens[end:]]
