"""Writing a note's text: valid YAML, and no change to a line that an edit is not about."""

import re
from collections.abc import Callable, Mapping

from git_floppy.base import limits
from git_floppy.base.errors import FloppyError
from git_floppy.formats import frontmatter
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.note import ARCHIVED, ARCHIVED_FROM, ID_FIELDS, POINTER, SECTION, SUCCESSION, Note

# An empty value removes its field.
Fields = Mapping[str, Value]

_TOP_LEVEL = ("name", "description")
# Dates, numbers and switches, which YAML should read as such.
_TYPED = ("as_of", ARCHIVED, "confidence", "usefulness", "shared")
_YAML_WORDS = ("y", "n", "yes", "no", "true", "false", "on", "off", "null")


def new_text(fields: Fields, body: str) -> str:
    top = [_line(key, value) for key, value in fields.items() if value and key in _TOP_LEVEL]
    inner = [f"  {_line(key, value)}" for key, value in fields.items() if value and key not in _TOP_LEVEL]
    header = "\n".join(["---", *top, *(["metadata:", *inner] if inner else []), "---"])
    return _checked(f"{header}\n{body}\n", fields)


def with_body(text: str, body: str) -> str:
    header = frontmatter.parse(text)
    return text[: header.body_offset].removesuffix("\n") + f"\n{body}\n" if header else f"{body}\n"


def with_fields(text: str, fields: Fields) -> str:
    if frontmatter.parse(text) is None:
        return new_text(fields, text.removesuffix("\n")) if any(fields.values()) else text
    for key, value in fields.items():
        if Note("", text).field(key) or value:
            text = _with_field(text if key in _TOP_LEVEL else _with_block_metadata(text), key, value)
    return _checked(text, fields)


def without_fields(text: str, *keys: str) -> str:
    """The reverse of adding them: a `metadata:` line or a frontmatter that held nothing else goes too."""
    present = [key for key in keys if Note("", text).field(key)]
    rest = Note("", with_fields(text, dict.fromkeys(present, "")))
    fields = rest.frontmatter.fields if rest.frontmatter and present else {}
    if "metadata" not in fields or fields["metadata"].stop > fields["metadata"].start + 1:
        return rest.text
    if len(fields) == 1:
        return rest.text.removeprefix("---\nmetadata:\n---\n")
    lines = rest.text.split("\n")
    if lines[fields["metadata"].start] == "metadata:":
        del lines[fields["metadata"].start]
    return "\n".join(lines)


def indented(text: str, *, undo: bool = False) -> str:
    """A note with one more space before each line, which changes neither its YAML nor its Markdown.

    git then takes a note in the archive for a new file and not for a renamed one. So even a forge, which
    runs no merge driver, calls an edit that was made meanwhile a conflict, and does not bury it there.
    """
    header = frontmatter.parse(text)
    assert header
    rules = (header.first_line - 1, header.first_line + header.source.count("\n"))
    lines = enumerate(text.split("\n"))
    return "\n".join(
        line if n in rules or not line else line.removeprefix(" ") if undo else f" {line}"
        for n, line in lines
    )


def out_of_archive(note: Note) -> str:
    """A note's text without what `forget` or superseding did to it."""
    text = indented(note.text, undo=True) if note.value(ARCHIVED) else note.text
    own = {key: note.value(kept) for key, kept in SUCCESSION.items() if note.value("status") == "superseded"}
    text = with_fields(text, {key: value for key, value in own.items() if value not in ("", note.value(key))})
    added = (key for key, value in own.items() if not value)
    return without_fields(text, ARCHIVED, ARCHIVED_FROM, POINTER, SECTION, *SUCCESSION.values(), *added)


def _with_field(text: str, key: str, value: Value) -> str:
    note, lines = Note("", text), text.split("\n")
    assert note.frontmatter
    fields, first = note.frontmatter.fields, note.frontmatter.first_line
    margin = _indent(lines[min((field.start for field in fields.values()), default=first)])
    new = [_line(key, value)] if value else []
    if field := note.field(key):
        start, stop, indent = field.start, field.stop, _indent(lines[field.start])
        # In a name or a description, # is a part of the words.
        if key not in _TOP_LEVEL and "#" not in "".join(field.value):
            new = [line + "".join(re.findall(r"\s++#.*", lines[start])) for line in new]
            if not isinstance(field.value, str):  # the comments inside a list stay, above it
                new[:0] = (remark for x in lines[start + 1 : stop] for remark in re.findall(r"(?<!\S)#.*", x))
    elif key in _TOP_LEVEL:
        start = stop = fields["name"].stop if "name" in fields else first
        indent = margin
    elif metadata := fields.get("metadata"):
        if re.match(r"\s*+[^\s#&!]", lines[metadata.start].partition(":")[2]):
            raise FloppyError("this note's `metadata:` has a value, and no fields", "edit the file by hand")
        children = (field for name, field in fields.items() if name.startswith("metadata."))
        start = stop = metadata.stop
        indent = next((_indent(lines[child.start]) for child in children), f"{margin}  ")
    else:
        start = stop = first + note.frontmatter.source.count("\n")
        new, indent = ["metadata:", f"  {new[0]}"], margin
    return "\n".join([*lines[:start], *(indent + line for line in new), *lines[stop:]])


def _with_block_metadata(text: str) -> str:
    """`metadata: {a: b}` with a line for each key, spelled as it was."""
    metadata, lines = Note("", text).field("metadata"), text.split("\n")
    source = "\n".join(lines[metadata.start : metadata.stop]).partition(":")[2].strip() if metadata else ""
    if not metadata or not source.startswith("{") or frontmatter.yaml_problem(source):
        return text
    import yaml

    mapping = yaml.compose(source, Loader=yaml.BaseLoader)
    if not isinstance(mapping, yaml.MappingNode) or not mapping.flow_style:
        return text
    items = [source[key.start_mark.index : value.end_mark.index] for key, value in mapping.value]
    return "\n".join(
        [*lines[: metadata.start], "metadata:", *(f"  {i}" for i in items), *lines[metadata.stop :]]
    )


def _checked(text: str, fields: Fields) -> str:
    note = Note("", text)
    if note.frontmatter and frontmatter.is_oversized(note.frontmatter.source):
        message = f"the note's fields are past the limit of {limits.FRONTMATTER_BYTES >> 10} KiB"
        raise FloppyError(message, "move some of that into its text")
    for key, value in fields.items():
        if value and (note.value(key) if isinstance(value, str) else note.values(key)) != value:
            raise FloppyError(f"{key} cannot be set in this note's frontmatter", "edit the file by hand")
    return text


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _line(key: str, value: Value) -> str:
    if not isinstance(value, str):
        return f"{key}: [{', '.join(_spelled(item, ':,[]{}?') for item in value)}]"
    is_bare = key in _TYPED and re.fullmatch(r"[0-9a-z][0-9a-z.-]*", value)
    return f"{key}: {value if is_bare else _spelled(value)}"


def _spelled(text: str, special: str = "") -> str:
    is_plain = text[:1].isalpha() and text.isprintable() and not set(special) & set(text)
    if is_plain and text.lower() not in _YAML_WORDS and not re.search(r": |#|[: ]$", text):
        return text
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(char: str) -> str:
    if char in '"\\':
        return f"\\{char}"
    return char if char.isprintable() else char.encode("unicode_escape").decode()


def with_ids(text: str, id_for: Callable[[str], str | None]) -> str:
    """With the fields that name other notes following them. None takes an id out."""
    note = Note("", text)
    for key in ID_FIELDS:
        if (kept := list(filter(None, map(id_for, note.values(key))))) != note.values(key):
            text = with_fields(text, {key: kept if key == "used" else ", ".join(kept)})
    return text
