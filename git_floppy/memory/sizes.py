"""Measuring a corpus against its ceilings, and the `quota.lock` that would fit it."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from git_floppy.config import syntax
from git_floppy.config.layers import Config
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.formats.quota import (
    CHARS,
    DEFAULT_POINTER_LINE,
    GRANDFATHERED,
    HALF_CHARS,
    NOTE_CHARS,
    POINTER_LINE,
    POINTERS,
)
from git_floppy.memory.corpus import Corpus

BAND_PERCENT = 96
SEEDED_NOTE_CHARS = 5000
_LADDER = (10, 15, 20, 30, 50, 70)
# The least room that a ceiling on many notes gains: enough for what one branch adds.
_ROOM_POINTERS = 10
_ROOM_CHARS = 10_000
INDEX_CHARS = "index_chars_max"
INDEX_LINES = "index_lines_max"

_LOCK_HEADER = "# Ceilings measured from this memory. `git floppy quota raise` lifts those that are full.\n"


class Use(NamedTuple):
    """How much of one ceiling something takes. `path` is None for the corpus or a half."""

    key: str
    size: int
    ceiling: int
    path: str | None = None

    @property
    def is_over(self) -> bool:
        return self.size > self.ceiling

    @property
    def is_full(self) -> bool:
        """Over the ceiling or in the band below it. A pointer line has no band: it fits or it does not."""
        return self.is_over or (self.key != POINTER_LINE and in_band(self.size, self.ceiling))

    @property
    def percent(self) -> int:
        return self.size * 100 // max(self.ceiling, 1)


def in_band(size: int, ceiling: int) -> bool:
    return size > 0 and size * 100 >= ceiling * BAND_PERCENT


class Sizes:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus

    @property
    def notes(self) -> dict[str, int]:
        return self.corpus.note_sizes

    @cached_property
    def halves(self) -> Counter[str]:
        """The characters in each half. Names are in lower case, as the keys of `quota.lock` are."""
        sizes: Counter[str] = Counter()
        for path, size in self.notes.items():
            sizes[kinds.half(path).lower()] += size
        return sizes

    def measures(self, key: str) -> list[tuple[int, str | None]]:
        """The size and path of each thing that a ceiling bounds."""
        indexes = self.corpus.indexes.items()
        if key == CHARS:
            return [(sum(self.notes.values()), None)]
        if key == NOTE_CHARS:
            exempt = self.corpus.quota.exempted(self.notes) if self.corpus.quota else ()
            return [(size, path) for path, size in self.notes.items() if path not in exempt]
        if key == POINTERS:
            return [(len(index.pointers), path) for path, index in indexes]
        if key == POINTER_LINE:
            return [(pointer.length, path) for path, index in indexes for pointer in index.pointers]
        return [(self.halves[key.removeprefix(HALF_CHARS)], None)]

    def use(self, key: str, ceiling: int = 0) -> Use:
        """The largest thing that a ceiling bounds."""
        size, path = max(self.measures(key), key=lambda measure: measure[0], default=(0, None))
        return Use(key, size, ceiling, path)

    def uses(self) -> list[Use]:
        """The fullest use of each ceiling in `quota.lock`."""
        quota = self.corpus.quota
        return [self.use(key, ceiling) for key, ceiling in sorted(quota.ceilings.items())] if quota else []

    def fitting_lock(self, keys: Collection[str] = ()) -> str:
        """`quota.lock` with the full ceilings lifted, or those among `keys`; or a first one."""
        if self.corpus.quota is None:
            return self._first_lock()
        text = self.corpus.quota.text
        for use in self.uses():
            if use.is_full and (use.key in keys or not keys):
                text = syntax.assign(text, use.key, str(_raised(use)))
        return text

    def _first_lock(self) -> str:
        settings = {
            CHARS: _rung(_with_room(CHARS, self.use(CHARS).size)),
            NOTE_CHARS: SEEDED_NOTE_CHARS,
            POINTERS: _with_room(POINTERS, self.use(POINTERS).size),
            POINTER_LINE: max(self.use(POINTER_LINE).size, DEFAULT_POINTER_LINE),
        }
        # To git, changes of two lines that touch are a conflict.
        text = _LOCK_HEADER + "".join(f"\n{key}={value}\n" for key, value in settings.items())
        large = [path for path, size in self.notes.items() if size > SEEDED_NOTE_CHARS]
        return syntax.assign(text, GRANDFATHERED, ",".join(large)) if large else text


def loader_uses(index: Index, config: Config) -> Iterator[Use]:
    """How much of the main index an agent application would load."""
    lines = index.loaded_lines()
    yield Use(INDEX_CHARS, lines[-1][1] if lines else 0, config.index_chars_max, index.path)
    yield Use(INDEX_LINES, len(lines), config.index_lines_max, index.path)


def status_use(text: str, config: Config) -> Use:
    return Use("statuses_now_chars_max", len(text), config.statuses_now_chars_max, config.statuses_now)


def first_unloaded_line(index: Index, config: Config) -> int | None:
    for position, (number, units) in enumerate(index.loaded_lines(), start=1):
        if position > config.index_lines_max or units > config.index_chars_max:
            return number
    return None


def _raised(use: Use) -> int:
    """It climbs from the ceiling and not from the size, so that two branches write the same line."""
    ceiling = _rung(_with_room(use.key, use.ceiling))
    while in_band(use.size, ceiling):
        ceiling = _rung(ceiling + 1)
    return ceiling


def _with_room(key: str, size: int) -> int:
    least = {POINTERS: _ROOM_POINTERS, NOTE_CHARS: 1, POINTER_LINE: 1}.get(key, _ROOM_CHARS)
    return size + max(-(-size // 10), least)


def _rung(least: int) -> int:
    return next(rung for power in count() for step in _LADDER if (rung := step * int(10**power)) >= least)
