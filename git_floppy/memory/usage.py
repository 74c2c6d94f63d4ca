"""How notes have been used: a note's standing, and each machine's tallies that it is summed from."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.errors import Unreadable
from git_floppy.formats.kinds import USAGE_FOLDER

PASSED = "passed"
FAILED = "failed"
UNUSED = "unused"
MISSED = "missed"
REINFORCED = "reinforced"
RECOVERED = "recovered"
STRIKES = 4
# In the private scope. Only its machine writes each file, so none ever conflicts.
TALLIES_FOLDER = f"{USAGE_FOLDER}/machines"

# Usefulness raises a score by less than this share, and by half of it after `_HALFWAY` good uses.
_MOST_USEFUL = 0.3
_HALFWAY = 3
# What each event adds to confidence and to usefulness.
_STEPS = {PASSED: (0.05, 1), REINFORCED: (0.05, 1), FAILED: (-0.1, 0), UNUSED: (0, -0.25), MISSED: (0.05, 0)}


class Standing(NamedTuple):
    # These add up from machine to machine.
    confidence: float = 0
    usefulness: float = 0
    used: int = 0
    unused: int = 0
    reinforced: int = 0
    # Of these, the latest counts.
    strikes: int = 0
    dormant: bool = False

    def after(self, event: str) -> "Standing":
        strikes, dormant = self.strikes, self.dormant
        confidence, usefulness = _STEPS.get(event, (0, 0))
        usefulness = max(0, self.usefulness + usefulness)
        if event == UNUSED:
            strikes += 1
            dormant = dormant or (strikes >= STRIKES and not usefulness)
        elif event in (PASSED, FAILED):
            strikes = 0
        elif event == RECOVERED or (event == REINFORCED and dormant):
            strikes, dormant = 0, False
        return Standing(
            _bounded(self.confidence + confidence),
            usefulness,
            self.used + (event in (PASSED, FAILED)),
            self.unused + (event == UNUSED),
            self.reinforced + (event == REINFORCED),
            strikes,
            dormant,
        )

    def plus(self, gain: "Standing", sign: int = 1) -> "Standing":
        """With the strikes and the dormancy of `gain` when adding, and its own when subtracting."""
        latest = gain if sign > 0 else self
        return Standing(
            round(self.confidence + sign * gain.confidence, 4),
            self.usefulness + sign * gain.usefulness,
            self.used + sign * gain.used,
            self.unused + sign * gain.unused,
            self.reinforced + sign * gain.reinforced,
            latest.strikes,
            latest.dormant,
        )

    def with_tallies(self, tallies: Iterable["Tally"]) -> "Standing":
        total = self
        for tally in sorted(tallies, key=lambda tally: tally.at):
            total = total.plus(tally.gain)
        return total._replace(confidence=_bounded(total.confidence), usefulness=max(0, total.usefulness))

    @property
    def weight(self) -> float:
        """What relevance is multiplied by."""
        return self.confidence * (1 + _MOST_USEFUL * self.usefulness / (self.usefulness + _HALFWAY))

    @property
    def recalled(self) -> int:
        return self.used + self.unused

    def as_json(self) -> dict[str, object]:
        names = ("confidence", "usefulness", "strikes", "recalled", "used")
        return {name: getattr(self, name) for name in names}


class Tally(NamedTuple):
    """What one machine has added to the standing of one note."""

    uid: str
    # The uid that its path implied, which finds it again if the note's own is dropped.
    place: str
    # In milliseconds since 1970.
    at: int
    # Whether it includes the note's records of format 1, which then count no more.
    has_records: bool
    gain: Standing


HEADER = "\t".join((*Tally._fields[:-1], *Standing._fields))


class Tallies:
    """The files of all machines. A line is parsed only when its note is asked for."""

    def __init__(self, private_root: str) -> None:
        folder = f"{private_root}/{TALLIES_FOLDER}"
        self._by_uid = []
        for name in os.listdir(folder) if private_root and os.path.isdir(folder) else ():
            with suppress(Unreadable):  # lint names it
                data = files.read_bytes(f"{folder}/{name}", limit=None) or b""
                self._by_uid.append(by_uid(files.decode(data, name)))

    def of(self, uid: str) -> list[Tally]:
        return parsed(lines[uid] for lines in self._by_uid if uid in lines)

    def at_place(self, place: str) -> list[Tally]:
        return parsed(self._by_place.get(place, ()))

    @cached_property
    def _by_place(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for uid, line in (item for lines in self._by_uid for item in lines.items()):
            if not line.startswith(uid, len(uid) + 1):
                found.setdefault(line[len(uid) + 1 :].partition("\t")[0], []).append(line)
        return found


def by_uid(text: str) -> dict[str, str]:
    return {line.partition("\t")[0]: line for line in text.split("\n") if line and line != HEADER}


def parsed(lines: Iterable[str]) -> list[Tally]:
    """Without any that were damaged: these are only counts."""
    tallies = []
    for line in lines:
        with suppress(ValueError):
            uid, place, at, has_records, confidence, usefulness, *counts = line.split("\t")
            used, unused, reinforced, strikes, dormant = map(int, counts)
            gain = Standing(
                float(confidence), float(usefulness), used, unused, reinforced, strikes, bool(dormant)
            )
            tallies.append(Tally(uid, place, int(at), has_records == "1", gain))
    return tallies


def line_of(tally: Tally) -> str:
    numbers: Sequence[float] = (tally.has_records, *tally.gain)
    return "\t".join([tally.uid, tally.place, str(tally.at), *(f"{number:.12g}" for number in numbers)])


def _bounded(confidence: float) -> float:
    return round(min(1, max(0, confidence)), 4)
