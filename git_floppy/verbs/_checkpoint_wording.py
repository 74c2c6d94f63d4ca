"""Checkpoints in words."""

from git_floppy.base.text import count, listing, shorten
from git_floppy.checkpoints.catalog import Checkpoint, Details


def as_json(checkpoint: Checkpoint, details: Details | None) -> dict[str, object]:
    return {"id": checkpoint.id, **(details._asdict() if details else {"damaged": True})}


def as_row(checkpoint: Checkpoint, details: Details | None) -> str:
    from datetime import datetime

    if details is None:
        return f"{checkpoint.id}  damaged; run: git floppy checkpoint verify"
    local = datetime.fromisoformat(details.time).astimezone()
    place = f"{details.branch or 'detached'}@{(details.head or 'unborn')[:7]}"
    files = count(details.files, "file")
    return (
        f"{checkpoint.id}  {local:%Y-%m-%d %H:%M:%S}  {place}  {files}  {shorten(details.label, 72)}".rstrip()
    )


def left_alone(what: str, paths: list[str]) -> list[str]:
    return [f"left alone, {what}: {listing(paths)}"] if paths else []
