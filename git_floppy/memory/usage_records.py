"""The usage records of format 1: JSON files in `.usage/` that name notes by id. None is added any more."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.base.errors import Unreadable
from git_floppy.formats.kinds import USAGE_FOLDER


class Event(NamedTuple):
    # The note's id within the scope of the record.
    note: str
    event: str
    at: str = ""
    detail: str = ""


def is_record(path: str) -> bool:
    return path.startswith(f"{USAGE_FOLDER}/") and path.endswith(".json")


def time_of(path: str) -> str:
    """A record's name starts with its time, which a copy with fewer events keeps."""
    return path.rpartition("-")[0] or path


def parse(text: str) -> list[Event]:
    try:
        items = json.loads(text)["events"]
        events = [Event(item["note"], item["event"], item["at"], item.get("detail", "")) for item in items]
        # Refuses what is not a string, and what is not Unicode.
        "".join(field for event in events for field in event).encode()
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Unreadable("it is not a usage record", "restore it from git, or delete it") from None
    return events


def text_of(events: Sequence[Event]) -> str:
    items = [{key: value for key, value in event._asdict().items() if value} for event in events]
    lines = ",\n".join(f"  {json.dumps(item, ensure_ascii=False)}" for item in items)
    return f'{{"events": [\n{lines}\n]}}\n'
