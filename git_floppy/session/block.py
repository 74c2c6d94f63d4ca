"""Laying out the start block, and fitting it to a budget."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import one_line, printable

SHOW_ALL = "git floppy start"


class Rank(IntEnum):
    """The order in which parts are given room."""

    LABEL = 0
    PROBLEMS = 1
    FOCUS = 2
    PERSONAL = 3
    PLACE = 4
    STATUS = 5
    SECTION = 6
    REMINDERS = 7
    NOTES = 8
    SCOPES = 9
    TASKS = 10
    DETOURS = 11
    NEW_NOTES = 12
    INDEX = 13


class Part(NamedTuple):
    rank: Rank
    # What the part is called where it is left out, and the command that shows it whole.
    name: str
    command: str
    title: str
    lines: Sequence[str]


class Budget(NamedTuple):
    most: int
    unit: str = "characters"
    # Must add up: the size of two texts joined is the sum of their sizes.
    size: Callable[[str], int] = len


class Cut(NamedTuple):
    name: str
    lines_shown: int
    lines: int
    command: str


class Block(NamedTuple):
    text: str
    cuts: list[Cut]


def render(parts: Sequence[Part], budget: Budget | None = None) -> Block:
    """The parts in their order. Under a budget they are cut at line ends, and the last lines say where."""
    pieces = [_pieces(part) for part in parts]
    if budget is None:
        return Block("".join(piece for each in pieces for piece in each), [])
    sizes = [[budget.size(piece) for piece in each] for each in pieces]
    # The account of what is left out takes room itself, and so may leave out more.
    reserved = 0
    while True:
        shown = _share(parts, sizes, budget.most - reserved)
        cuts = [
            Cut(one_line(part.name), lines, len(part.lines), one_line(part.command))
            for part, lines in zip(parts, shown, strict=True)
            if lines < len(part.lines)
        ]
        account = _account(cuts, budget)
        if budget.size(account) <= reserved:
            break
        reserved = budget.size(account)
    for part, lines in reversed(list(zip(parts, shown, strict=True))):
        if part.rank in (Rank.LABEL, Rank.FOCUS) and lines < len(part.lines):
            first = (sum(each) for other, each in zip(parts, sizes, strict=True) if other.rank <= part.rank)
            raise _too_small(part, budget, reserved + sum(first))
    body = "".join(piece for each, lines in zip(pieces, shown, strict=True) for piece in each[:lines])
    return Block(body + account, cuts)


def _pieces(part: Part) -> list[str]:
    """One piece a line. The title goes with the first, so it is never shown alone."""
    pieces = [f"{printable(line)}\n" for line in part.lines]
    if part.title and pieces:
        pieces[0] = f"\n=== {one_line(part.title)} ===\n{pieces[0]}"
    return pieces


def _share(parts: Sequence[Part], sizes: Sequence[Sequence[int]], room: int) -> list[int]:
    """How many lines of each part fit."""
    shown = [0] * len(parts)
    for position in sorted(range(len(parts)), key=lambda position: parts[position].rank):
        rank, spared = parts[position].rank, 0
        # A status that is cut in any case does not crowd out the next rank too: the paths, or the hard rules.
        if rank in (Rank.PERSONAL, Rank.STATUS) and sum(sizes[position]) > room:
            wanted = sum(sum(each) for part, each in zip(parts, sizes, strict=True) if part.rank == rank + 1)
            spared = min(wanted, max(room, 0) // 3)
        for size in sizes[position]:
            if size > room - spared:
                break
            room -= size
            shown[position] += 1
    return shown


def _account(cuts: Sequence[Cut], budget: Budget) -> str:
    """What is left out, in as much detail as the budget can afford."""
    if not cuts:
        return ""
    full = f"\n=== Left out to fit {budget.most:,} {budget.unit} ===\n" + "".join(map(_cut_line, cuts))
    brief = f"\nLeft out or cut: {', '.join(cut.name for cut in cuts)}. See: {SHOW_ALL}\n"
    if budget.size(full) <= budget.most // 4:
        return full
    return brief if budget.size(brief) <= budget.most * 2 // 3 else f"\nMore is left out. See: {SHOW_ALL}\n"


def _cut_line(cut: Cut) -> str:
    extent = f"the last {cut.lines - cut.lines_shown:,} of {cut.lines:,} lines of " if cut.lines_shown else ""
    return f"- {extent}{cut.name}: {cut.command}\n"


def _too_small(part: Part, budget: Budget, needed: int) -> FloppyError:
    return FloppyError(
        f"{part.name} does not fit the budget of {budget.most:,} {budget.unit}, and is never trimmed; "
        f"about {needed:,} are needed",
        f"read the block without a budget: {part.command}",
    )
