"""Usage records: small files in `.usage/` that are written once, so that they never conflict."""

import json
import os
from collections.abc import Sequence
from datetime import UTC, datetime

from git_floppy.base import files
from git_floppy.base.errors import Unreadable
from git_floppy.layout.scope import Scope
from git_floppy.memory.kinds import USAGE_FOLDER
from git_floppy.recall.usage import Event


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
    dated = [event._replace(at=event.at or f"{now:%Y-%m-%dT%H:%M:%SZ}") for event in events]
    _write(scope, f"{USAGE_FOLDER}/{now:%Y%m%dT%H%M%S.%f}", dated)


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
