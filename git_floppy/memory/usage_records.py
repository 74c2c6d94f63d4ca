"""Usage records: small files in `.usage/` that are written once, so that they never conflict."""

import json
import os
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from git_floppy.base import files
from git_floppy.base.errors import Unreadable
from git_floppy.formats.kinds import USAGE_FOLDER
from git_floppy.layout.scope import Scope
from git_floppy.memory.usage import Event

# A record is closed at this size too, which keeps it below the limit for a file in any script.
_DETAIL_CHARS = 64_000


def is_record(path: str) -> bool:
    return path.startswith(f"{USAGE_FOLDER}/") and path.endswith(".json")


def parse(text: str) -> list[Event]:
    try:
        items = json.loads(text)["events"]
        events = [Event(item["note"], item["event"], item["at"], item.get("detail", "")) for item in items]
        # Refuses what is not a string, and what is not Unicode.
        "".join(field for event in events for field in event).encode()
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Unreadable("it is not a usage record", "restore it from git, or delete it") from None
    return events


def write(scope: Scope, events: Sequence[Event]) -> None:
    """Names sort by time, which is the order that records are folded in."""
    now = datetime.now(UTC)
    parts: list[list[Event]] = [[]]
    size = 0
    for event in events:
        event = event._replace(
            at=event.at or f"{now:%Y-%m-%dT%H:%M:%SZ}", detail=event.detail[:_DETAIL_CHARS]
        )
        size += len(event.note) + len(event.detail) + 100
        parts[-1].append(event)
        if size > _DETAIL_CHARS:
            parts.append([])
            size = 0
    for number, part in enumerate(parts):
        _write(scope, f"{USAGE_FOLDER}/{now + timedelta(microseconds=number):%Y%m%dT%H%M%S.%f}", part)


def erase(scope: Scope, paths: Sequence[str], note: str) -> None:
    """Take a note's id and words out of a scope. The other events of a record keep their place in time."""
    for path in paths:
        real = scope.real_path(path)
        others = [event for event in parse(files.read_text(real) or "") if event.note != note]
        _write(scope, path.rpartition("-")[0] or path, others)
        os.unlink(real)


def _write(scope: Scope, stem: str, events: Sequence[Event]) -> None:
    if events:
        items = [{key: value for key, value in event._asdict().items() if value} for event in events]
        lines = ",\n".join(f"  {json.dumps(item, ensure_ascii=False)}" for item in items)
        path = scope.real_path(f"{stem}-{os.urandom(4).hex()}.json")
        files.write_text(path, f'{{"events": [\n{lines}\n]}}\n', private=scope.is_private)
