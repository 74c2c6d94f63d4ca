"""What the cache knows about one note or episode."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from git_floppy.formats.note import Note

NOTE = "note"
EPISODE = "episode"
# A .txt or .markdown file, seen only by a focus that selects it.
TEXT = "text"

# The source of the notes that a linked worktree reads from the main checkout.
MAIN = "main"
DEFAULT_CONFIDENCE = 0.7


class Entry(NamedTuple):
    id: str
    # Its own or, for a note that has none, the same as `place`: the one that its path implies.
    uid: str
    place: str
    # A scope's name, or MAIN.
    source: str
    scope: str
    # The typed path, and the path within the scope. An archived note's are below `.archive/`.
    path: str
    within: str
    kind: str
    archived: bool
    superseded: bool
    # False for what is true only on another machine or at another workplace.
    applies: bool
    focus: str
    name: str
    description: str
    type: str
    key: str
    as_of: str
    chars: int
    # Where usage starts from.
    confidence: float
    usefulness: float
    # Lists, one item a line.
    tags: str
    paths: str
    verified: str
    # What `import` made it from.
    imported: str
    branch_work: str

    @property
    def from_main(self) -> bool:
        return self.source == MAIN

    @property
    def stem(self) -> str:
        return self.id.rpartition("/")[2]


class Document(NamedTuple):
    """A note's terms, with spaces between them."""

    head: str
    body: str
    # Its stop words, and the month that it is as of.
    extra: str

    @property
    def text(self) -> str:
        return f" {self.head} {self.body} {self.extra} "


def lines_of(field: str) -> list[str]:
    return field.split("\n") if field else []


def day_of(note: "Note") -> str:
    """The ISO day that a note is as of, or "" where it gives none that can be read."""
    from git_floppy.base.dates import parse_date

    written = note.value("as_of") or note.value("modified")
    try:
        return parse_date(written).isoformat() if written else ""
    except ValueError:
        return ""
