"""Reading other tools' memories: the plain notes of Claude Code and Serena, and Agentry's records."""

import hashlib
import json
import os
import posixpath
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from git_floppy.base.errors import Unreadable, UsageError
from git_floppy.catalog.entries import EPISODE
from git_floppy.formats import compose, kinds
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.index import Index
from git_floppy.formats.note import TYPES, Note
from git_floppy.learning import episodes
from git_floppy.notes import naming
from git_floppy.views.disk import read_file, walk
from git_floppy.views.view import as_text

_HOMES = (".agentry/memory", ".serena/memories")
_AGENTRY_FILE = re.compile(r"(?:^|/)(facts|episodes)/(?:[^/]*-)?([0-9A-Z]{26})\.(?:md|json)$")
_AGENTRY_TYPES = {"learning": "gotcha", "gap": "gotcha", "limitation": "gotcha"}


class Item(NamedTuple):
    """A note or an episode as we would write it."""

    source: str
    path: str
    text: str
    # Tells the item from all others, so that a rerun passes over it.
    mark: str
    is_personal: bool = False
    is_archived: bool = False
    # The source's index that lists it, and its line there.
    index_path: str = ""
    pointer: str = ""


class Folder:
    """One tool's memory. `faults` are the files that cannot be read, by real path."""

    def __init__(self, root: str, only: str | None = None) -> None:
        self.root = root
        self.faults: dict[str, Unreadable] = {}
        self._paths = [only] if only else sorted(path for path, _ in walk(root) if not kinds.is_hidden(path))
        self.left_out = [path for path in self._paths if not (self._is_read(path) or kinds.is_litter(path))]
        self.indexes = [Index(path, text) for path, text in self._texts(kinds.is_index)]

    def items(self) -> Iterator[Item]:
        # A note's own pointer comes before a sentence that links to it.
        pointers = sorted(
            ((index.path, each) for index in self.indexes for each in index.pointers),
            key=lambda found: found[1].starts_with_its_link,
        )
        lines = {each.targets: (path, each.text.strip()) for path, each in pointers}
        marks: set[str] = set()
        for path, text in self._texts(lambda path: not kinds.is_index(path)):
            source = f"{self.root}/{path}"
            try:
                if match := _AGENTRY_FILE.search(source):
                    yield _from_agentry(source, text, match[2], is_episode=match[1] == "episodes")
                elif text.strip():
                    is_personal = Note(path, text).type == "user" or "private" in path.split("/")[:-1]
                    mark = _mark(f"{posixpath.basename(path)}\0{text.strip()}")
                    # In another folder, the same words are about something else.
                    marks.add(mark := _mark(f"{path}\0{mark}") if mark in marks else mark)
                    yield Item(source, path, text, mark, is_personal, False, *lines.get((path,), ("", "")))
            except Unreadable as error:
                self.faults[source] = error

    def _is_read(self, path: str) -> bool:
        return kinds.is_markdown(path) or bool(_AGENTRY_FILE.search(f"{self.root}/{path}"))

    def _texts(self, wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
        for path in filter(wanted, self._paths):
            source = f"{self.root}/{path}"
            if self._is_read(path):
                text = as_text(read_file(source))
                if isinstance(text, Unreadable):
                    self.faults[source] = text
                elif text is not None:
                    yield path, text


def folders_at(argument: str) -> list[Folder]:
    """The memory at a path, or those that a project or a tool's own folder holds."""
    path = os.path.realpath(os.path.expanduser(argument))
    hint = "give a folder of notes: ~/.claude/projects/NAME/memory, .agentry/memory or .serena/memories"
    if os.path.isfile(path):
        return [Folder(*os.path.split(path))]
    if not os.path.isdir(path):
        raise UsageError(f"{argument} does not exist", hint)
    inner = [f"{path}/{home}" for home in _HOMES if os.path.isdir(f"{path}/{home}")]
    if not inner and not os.path.exists(f"{path}/{kinds.ROOT_INDEX}"):
        is_tools = bool({".agentry", ".serena", ".claude"} & set(path.split("/")[-3:]))
        inner = [
            f"{path}/{name}"
            for name in ("memory", "memories")
            if is_tools and os.path.isdir(f"{path}/{name}")
        ]
        if not inner and os.path.exists(f"{path}/.git"):
            raise UsageError(f"{argument} is a repository with no memory of another tool", hint)
    return [Folder(os.path.realpath(root)) for root in inner or [path]]


def _mark(identity: str) -> str:
    return hashlib.sha256(identity.encode(errors="backslashreplace")).hexdigest()[:16]


def _from_agentry(source: str, text: str, ulid: str, *, is_episode: bool) -> Item:
    record = _as_note(text) if source.endswith(".json") else Note("", text)
    body = record.body.strip("\n")
    if record.frontmatter is None or not body.strip():
        raise Unreadable("it is not an Agentry record", "mend it, or remember its fact by hand")
    written = record.value("updatedat") or record.value("createdat")
    dated: dict[str, Value] = {"as_of": _moment(written).date().isoformat() if written else ""}
    if is_episode:
        fields = {"description": body, "type": EPISODE, **dated, **_episode_fields(record)}
        path = episodes.path_for("", _moment(record.value("createdat")))
        return Item(
            source, path, compose.new_text(fields, record.value("lesson")), _mark(ulid), is_personal=True
        )
    stem = naming.slug(body)
    fields = {"name": stem, "description": naming.described(body), **_fact_fields(record), **dated}
    why = f"\n\n**Why:** {record.value('why').strip()}" if record.value("why") else ""
    is_personal, is_archived = (
        record.value("scope") == "user",
        record.value("status") in ("archived", "superseded"),
    )
    return Item(
        source, f"{stem}.md", compose.new_text(fields, body + why), _mark(ulid), is_personal, is_archived
    )


def _fact_fields(record: Note) -> dict[str, Value]:
    kind = _AGENTRY_TYPES.get(record.type, record.type)
    return {
        "type": kind if kind in TYPES else "project",
        "tags": [*record.values("tags"), *([record.type] if record.type and kind != record.type else [])],
        "status": "superseded" if record.value("status") == "superseded" else "",
        "provenance": record.values("provenance"),
        **{key: record.value(key) for key in ("confidence", "usefulness", "subject")},
    }


def _episode_fields(record: Note) -> dict[str, Value]:
    is_distilled = record.value("distilled").lower() == "true"
    return {
        "distilled": episodes.ACCEPTED if is_distilled else "",
        **{key: record.value(key) for key in ("outcome", "shape", "retries")},
    }


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        return datetime.now(UTC)


def _as_note(text: str) -> Note:
    """Agentry's earliest records were JSON."""
    try:
        record = {key.lower(): value for key, value in json.loads(text).items() if re.fullmatch(r"\w+", key)}
    except (ValueError, AttributeError, RecursionError):
        raise Unreadable("it is not a JSON object", "mend it, or remember its fact by hand") from None
    body = str(record.pop("text", "") or record.pop("task", ""))
    lines = "".join(
        f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in record.items() if value
    )
    return Note("", f"---\n{lines}---\n{body}".encode(errors="replace").decode())
