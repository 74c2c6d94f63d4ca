"""Showing that a long save is moving. It cannot wait for the outcome, which is printed at the end."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

# Takes the size of each file to be read, and yields their paths as the work goes on.
Progress = Callable[[dict[str, int]], Iterable[str]]

# Work is counted in bytes, and opening a file costs about as much as reading this many.
_FILE_COST = 8 << 10
_LONG = 32 << 20


def silent(sizes: dict[str, int]) -> Iterable[str]:
    return sizes


def on_stderr(sizes: dict[str, int]) -> Iterator[str]:
    """One line that is rewritten at a terminal; elsewhere a line for each quarter."""
    total = sum(sizes.values()) + _FILE_COST * len(sizes)
    if total < _LONG:
        yield from sizes
        return
    step, end = (1, "\r") if os.isatty(2) else (25, "\n")
    done = due = 0
    for number, (path, size) in enumerate(sizes.items()):
        if (percent := 100 * done // total) >= due:
            _show(percent, number, len(sizes), end)
            due = percent - percent % step + step
        yield path
        done += size + _FILE_COST
    _show(100, len(sizes), len(sizes), "\n")


def _show(percent: int, done: int, total: int, end: str) -> None:
    with suppress(OSError):  # a closed stderr must not cost the checkpoint
        os.write(2, f"saving files: {percent}% ({done:,}/{total:,}){end}".encode())
