"""Folding the events of a note's use into its standing."""

from collections.abc import Iterable
from typing import NamedTuple

PASSED = "passed"
FAILED = "failed"
UNUSED = "unused"
MISSED = "missed"
# `detail` has the words in which the fact was said again.
REINFORCED = "reinforced"
# `detail` has the note's line in its index, for `recover` to put back.
FORGOTTEN = "forgotten"
RECOVERED = "recovered"
# Another note takes the id, and does not inherit what came before.
RESET = "reset"

STRIKES = 4
# Usefulness raises a score by less than this share, and by half of it after `_HALFWAY` good uses.
_MOST_USEFUL = 0.3
_HALFWAY = 3

# What each event adds to confidence and to usefulness.
_STEPS = {PASSED: (0.05, 1), REINFORCED: (0.05, 1), FAILED: (-0.1, 0), UNUSED: (0, -0.25), MISSED: (0.05, 0)}


class Event(NamedTuple):
    # The note's id within its scope.
    note: str
    event: str
    at: str = ""
    detail: str = ""


class Standing:
    """`events` are in the order of their records."""

    def __init__(self, confidence: float, usefulness: float, events: Iterable[Event] = ()) -> None:
        self.confidence = confidence
        self.usefulness = usefulness
        self.strikes = 0
        self.dormant = False
        self.events: list[Event] = []
        for event in events:
            self.events = [] if event.event == RESET else self.events
            self.events.append(event)
        for event in self.events:
            self._apply(event.event)

    def _apply(self, event: str) -> None:
        confidence, usefulness = _STEPS.get(event, (0, 0))
        self.confidence = round(min(1, max(0, self.confidence + confidence)), 4)
        self.usefulness = max(0, self.usefulness + usefulness)
        if event == UNUSED:
            self.strikes += 1
            self.dormant = self.dormant or (self.strikes >= STRIKES and not self.usefulness)
        elif event in (PASSED, FAILED):
            self.strikes = 0
        elif event == RECOVERED or (event == REINFORCED and self.dormant):
            self.strikes, self.dormant = 0, False

    @property
    def weight(self) -> float:
        """What relevance is multiplied by."""
        return self.confidence * (1 + _MOST_USEFUL * self.usefulness / (self.usefulness + _HALFWAY))

    @property
    def used(self) -> int:
        return len(self.of(PASSED, FAILED))

    @property
    def recalled(self) -> int:
        return len(self.of(PASSED, FAILED, UNUSED))

    def of(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.event in kinds]

    def as_json(self) -> dict[str, object]:
        names = ("confidence", "usefulness", "strikes", "recalled", "used")
        return {name: getattr(self, name) for name in names}
