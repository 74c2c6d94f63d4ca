"""One note."""

import re
from functools import cached_property

from git_floppy.config.values import YES
from git_floppy.formats import kinds
from git_floppy.formats.frontmatter import Field, Frontmatter, parse

TYPES = ("user", "feedback", "project", "reference", "gotcha", "decision", "preference", "repo-fact")
EVIDENCE = ("measured", "read", "decided", "sourced")
# The fields that name other notes by id.
ID_FIELDS = ("supersedes", "superseded_by", "distilled_into", "used")
# The day on which a note was forgotten. Such a file is indented; see `compose.indented`.
ARCHIVED = "floppy_archived"
# In the archive: the scope that it came from, and its lines of the index.
ARCHIVED_FROM, POINTER, SECTION = "floppy_scope", "floppy_pointer", "floppy_section"
# What superseding sets, each with the field in which the archive keeps the note's own value.
SUCCESSION = {"status": "floppy_status", "superseded_by": "floppy_superseded_by"}
# In a store: the branch that it was written on, and what that had yet to merge.
BRANCH, BRANCH_WORK = "branch", "branch_work"
# With the code: a fingerprint of the pointer that has its earlier description.
OUTDATES = "floppy_outdates"
_UID = re.compile(r"^metadata:\n(?:  \w.*+\n)*?  uid: (\w++)$", re.MULTILINE)


class Note:
    """`path` is within the note's scope; `text` has LF line ends and no BOM."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def frontmatter(self) -> Frontmatter | None:
        return parse(self.text)

    @property
    def body(self) -> str:
        if not self.frontmatter:
            return self.text
        body = self.text[self.frontmatter.body_offset :]
        return re.sub("(?m)^ ", "", body) if body.lstrip("\n")[:1] == " " and self.field(ARCHIVED) else body

    def field(self, key: str) -> Field | None:
        """A field from under `metadata:` or from the top level; agent applications write both."""
        header = self.frontmatter
        if header is None or key not in header.source.lower():
            return None
        fields = header.fields
        if key in ("name", "description"):
            return fields.get(key)
        if key == "uid":  # at the top level it is another tool's
            return fields.get("metadata.uid")
        return fields.get(f"metadata.{key}") or fields.get(key)

    def value(self, key: str) -> str:
        field = self.field(key)
        if field is None:
            return ""
        return field.value if isinstance(field.value, str) else ", ".join(field.value)

    def values(self, key: str) -> list[str]:
        """A list, whether it was written as YAML or with commas."""
        field = self.field(key)
        if field is None:
            return []
        items = field.value.split(",") if isinstance(field.value, str) else field.value
        return [item.strip() for item in items if item.strip()]

    def line_of(self, key: str) -> int | None:
        field = self.field(key)
        return field.start + 1 if field else None

    @property
    def uid(self) -> str:
        """Empty for a note that is known by its path."""
        # Lint asks every note, so no uid, and one in the usual spelling, spare the parsing of all fields.
        if not (header := self.frontmatter) or "uid" not in header.source.lower():
            return ""
        usual = _UID.search(header.source)
        return usual[1] if usual else self.value("uid").strip()

    @property
    def size(self) -> int:
        """What ceilings count. A move that adds a uid must not take a note past one."""
        line = self.text.find("\n  uid: ")
        return len(self.text) - (self.text.find("\n", line + 1) - line if line >= 0 else 0)

    @property
    def name(self) -> str:
        return self.value("name")

    @property
    def description(self) -> str:
        return self.value("description")

    @property
    def type(self) -> str:
        return self.value("type").strip().lower()

    @property
    def branch_work(self) -> str:
        """The branch and its work, as one record; empty for most notes."""
        work = self.value(BRANCH_WORK)
        return work and f"{self.value(BRANCH)} {work}"

    @property
    def is_personal(self) -> bool:
        """It describes a person, and does not say that it may be shared."""
        outer = self.type and self.frontmatter and self.frontmatter.fields.get("type")
        types = self.type, "".join(outer.value).strip().lower() if outer else ""
        return "user" in types and self.value("shared").strip().lower() not in YES

    @property
    def title(self) -> str:
        return self.name.strip() or kinds.stem(self.path)

    @property
    def summary(self) -> str:
        """The description or, failing that, the first line of text, on one line."""
        lines = (line.strip("#>-* \t") for line in self.body.split("\n"))
        return " ".join((self.description or next(filter(None, lines), "")).split())
