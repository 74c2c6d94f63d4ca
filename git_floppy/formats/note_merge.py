"""Merging two versions of one note: its frontmatter by field, and its text by line.

By line alone, a rename on one side would conflict with a new description on the next line.
"""

import re
from collections import Counter

from git_floppy.formats.copied_lines import is_edited_at_a_copy, is_misplaced, is_telling, merged_in_place
from git_floppy.formats.keyed_merge import OURS, THEIRS, Conflict
from git_floppy.formats.note import ARCHIVED, Note
from git_floppy.git.text_merge import merge_lines

_OPENING, _CLOSING, _BODY = "opening.", "closing.", "body."
_METADATA, _UID = "metadata", "metadata.uid"
_DATES = ("metadata.as_of", "as_of", f"metadata.{ARCHIVED}")
_DATE = re.compile(rf"(?:(?<=as_of: )|(?<={ARCHIVED}: ))\d{{4}}-\d\d-\d\d")


def merge_note(base: str, ours: str, theirs: str, favour: str | None = None) -> str:
    """Raises Conflict where both changed the same lines, unless `favour` is "ours" or "theirs"."""
    # A line that is added after a last line without an end does not change that one.
    was, mine, other = (text.endswith("\n") for text in (base, ours, theirs))
    base, ours, theirs = (text and text.removesuffix("\n") + "\n" for text in (base, ours, theirs))
    merged = _by_field(base, ours, theirs, favour)
    return merged if (other if mine == was else mine) else merged.removesuffix("\n")


def _by_field(base: str, ours: str, theirs: str, favour: str | None) -> str:
    was, mine, other = map(_parts, (base, ours, theirs))
    merged = {
        key: part
        for key in mine | other
        if (part := _merged(key, was.get(key, ""), mine.get(key, ""), other.get(key, ""), favour))
    }
    # A side that rewrote the file may have dropped what the other side's fields stand in.
    if any(key.startswith(f"{_METADATA}.") for key in merged):
        merged.setdefault(_METADATA, "metadata:\n")
    if merged.keys() - {_OPENING, _CLOSING, _BODY}:
        merged = {_OPENING: "---\n", _CLOSING: "---\n"} | merged
    text = _joined(merged)
    # With unlike indents, a field of one side would read as part of a field of the other.
    return text if _parts(text).keys() == merged.keys() else merge_text(base, ours, theirs, favour)


def _merged(key: str, base: str, ours: str, theirs: str, favour: str | None) -> str:
    if key == _UID and not (ours and theirs):
        return ours or theirs
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    sides = base, ours, theirs
    if key in _DATES and not any(re.search(r"#|\d\W+[^\W\d]|\n.", side) for side in sides):
        return max(ours, theirs)
    # With the later date on every side, only their remarks are left to merge.
    if key in _DATES and (dates := _DATE.findall(ours + theirs)):
        base, ours, theirs = (_DATE.sub(max(dates), side) for side in sides)
    return merge_text(base, ours, theirs, favour)


def merge_text(base: str, ours: str, theirs: str, favour: str | None) -> str:
    if is_edited_at_a_copy(texts := (base, ours, theirs)):
        return merged_in_place(texts, favour)
    merged, is_clean = merge_lines(base, ours, theirs, favour)
    if not is_clean:
        raise Conflict
    return (
        merged_in_place(texts, favour)
        if is_misplaced(texts, merged)
        else _without_moved(texts, merged, favour)
    )


def _without_moved(texts: tuple[str, str, str], merged: str, favour: str | None) -> str:
    """To a diff, a line that one side moved and the other deleted is deleted by both, and new elsewhere."""
    base, ours, theirs = (Counter(filter(is_telling, text.split("\n"))) for text in texts)
    lines = merged.split("\n")
    for side, own, other in ((OURS, ours, theirs), (THEIRS, theirs, ours)):
        for line in [x for x in base if not own[x] and other[x] == base[x] and x in lines]:
            if favour is None:
                raise Conflict
            lines = [each for each in lines if each != line or favour != side]
    return "\n".join(lines)


def _parts(text: str) -> dict[str, str]:
    """The whole text, cut up in order. A comment goes with the field below it."""
    note = Note("", text)
    if not note.frontmatter:
        return {_BODY: text} if text else {}
    header, fields = note.frontmatter, note.frontmatter.fields
    lines = [f"{line}\n" for line in text[: header.body_offset].removesuffix("\n").split("\n")]
    stops = {key: field.stop for key, field in fields.items()}
    if children := [field for key, field in fields.items() if key.startswith(f"{_METADATA}.")]:
        if children[0].start > fields[_METADATA].start:
            stops[_METADATA] = fields[_METADATA].start + 1
        else:  # in braces, they are one part
            stops = {key: stop for key, stop in stops.items() if not key.startswith(f"{_METADATA}.")}
    parts, start = {}, 0
    for key, stop in sorted({_OPENING: header.first_line, **stops}.items(), key=lambda item: item[1]):
        parts[key], start = "".join(lines[start:stop]), stop
    body = text[header.body_offset :]
    return parts | {_CLOSING: "".join(lines[start:])} | ({_BODY: body} if body else {})


def _joined(parts: dict[str, str]) -> str:
    children = [key for key in parts if key.startswith(f"{_METADATA}.")]
    order = [_OPENING]
    for key in parts:
        if "." not in key:
            order += [key, *children] if key == _METADATA else [key]
    return "".join(parts.get(key, "") for key in (*order, _CLOSING, _BODY))
