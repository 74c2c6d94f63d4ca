"""Checking what is given for a note."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.base import files, limits
from git_floppy.base.errors import UsageError
from git_floppy.base.paths import below
from git_floppy.base.text import one_line
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.note import EVIDENCE, TYPES
from git_floppy.layout.resolver import Layout
from git_floppy.memory.digests import verify
from git_floppy.notes import naming

_Text = str | os.PathLike[str]


class Given(NamedTuple):
    """Where a note is to be, and its fields. None is for what was not given."""

    scope: str | None
    name: str | None
    half: str | None
    type: str | None
    description: str | None
    tag: str | Sequence[str] | None
    evidence: str | None
    path: _Text | Sequence[_Text] | None
    shared: bool

    @property
    def stem(self) -> str | None:
        return None if self.name is None else naming.stem_for(clean(self.name))

    def checked_half(self, layout: Layout) -> str | None:
        return None if self.half is None else naming.checked_half(layout, clean(self.half))

    def fields(self, layout: Layout) -> dict[str, Value]:
        """An empty one is there too, for `update` to remove it."""
        fields: dict[str, Value] = {}
        if self.description is not None:
            fields["description"] = clean(self.description).strip()
        for key, value, known in (("type", self.type, TYPES), ("evidence", self.evidence, EVIDENCE)):
            if value and value.lower() not in known:
                raise UsageError(
                    f"{one_line(value)} is not a kind of {key}", f"choose from {', '.join(known)}"
                )
            fields |= {key: value.lower()} if value else {}
        if self.tag is not None:
            tags = (" ".join(tag.split()) for given in _several(self.tag) for tag in clean(given).split(","))
            fields["tags"] = list(dict.fromkeys(filter(None, tags)))
        if self.path is not None:
            paths = list(
                dict.fromkeys(path for given in _several(self.path) for path in _code_paths(layout, given))
            )
            fields |= {"paths": paths, "verified": verify(layout, paths)}
        return fields | {"shared": "true"} if self.shared else fields


def clean(text: str) -> str:
    """Held to the rules for text in a file."""
    return files.decode(text.encode(errors="surrogatepass"), "the text")


def note_text(text: str) -> str:
    if len(text.encode(errors="replace")) > limits.NOTE_BYTES:
        raise files.too_large("the text", limits.NOTE_BYTES)
    if not (text := clean(text).strip("\n")).strip():
        raise UsageError("the text is empty", "give the fact as an argument, or - to read standard input")
    return text


def missing_paths(paths: Value, verified: Value) -> list[str]:
    """A remark for each path that has no digest."""
    present = {item.partition(" ")[2] for item in verified}
    return [f"{one_line(path)} does not exist, so the note is stale" for path in paths if path not in present]


def _several(given: _Text | Sequence[_Text]) -> list[str]:
    return [os.fspath(each) for each in ([given] if isinstance(given, str | os.PathLike) else given)]


def _code_paths(layout: Layout, given: str) -> list[str]:
    """Commas part several, unless a file has that very name."""
    paths = []
    for part in [given] if os.path.lexists(os.path.join(layout.folder, given)) else given.split(","):
        if part.strip():
            typed = layout.typed_path(clean(part).strip())
            if not typed.isprintable() or below(typed, ".git") is not None:
                raise UsageError(
                    f"{one_line(part)} is not a path of the code", "give --path a file or a folder"
                )
            paths.append(typed or ".")
    return paths
