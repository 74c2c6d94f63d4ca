"""The `key=value` syntax of configuration files and of `quota.lock`."""

import re
from typing import NamedTuple

from git_floppy.base.errors import UsageError

_NEEDS_PARSING = frozenset(" #\"'")


class Setting(NamedTuple):
    value: str
    line: int


class BadLine(NamedTuple):
    line: int
    problem: str


class _Line(NamedTuple):
    head: str
    key: str
    value: str
    comment: str


def parse(text: str) -> tuple[dict[str, Setting], list[BadLine]]:
    """The settings by lower-case key, and the lines that could not be used."""
    settings: dict[str, Setting] = {}
    bad = []
    for number, line in enumerate(text.split("\n"), start=1):
        if "\r" in line.rstrip():
            bad.append(BadLine(number, "lines end with CR alone here; save the file with LF or CRLF"))
        elif parts := _split(line):
            first = settings.setdefault(parts.key, Setting(parts.value, number))
            if first.value != parts.value:
                bad.append(BadLine(number, f"{parts.key} already has another value on line {first.line}"))
        elif not _is_blank(line):
            bad.append(
                BadLine(number, "this line is not key=value" + ", or a quote is not closed" * ("=" in line))
            )
    return settings, bad


def assign(text: str, key: str, value: str | None) -> str:
    """`text` with one key set, or removed for None. Its comment and all other lines stay as they are."""
    lines = []
    pending = value
    for line in text.removesuffix("\n").split("\n") if text else ():
        parts = _split(line)
        if parts is None or parts.key != key.lower():
            lines.append(line)
        elif pending is not None:
            lines.append(parts.head + _spell(key, pending) + parts.comment)
            pending = None
    if pending is not None:
        lines.append(f"{key}={_spell(key, pending)}")
    return "".join(f"{line}\n" for line in lines)


def _is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _split(line: str) -> _Line | None:
    name, equals, rest = line.partition("=")
    if not equals or _is_blank(name):
        return None
    # Nearly every line is plain, which spares most runs the import of configobj.
    if line.isprintable() and _NEEDS_PARSING.isdisjoint(line):
        return _Line(name + equals, name.lower(), rest, "")
    if (read := _value_and_comment(rest)) is None:
        return None
    spelling = rest.removesuffix(read[1]).rstrip()
    padding = spelling.removesuffix(spelling.lstrip())
    return _Line(name + equals + padding, name.strip().lower(), read[0], rest[len(spelling) :])


def _value_and_comment(text: str) -> tuple[str, str] | None:
    """One line at a time, since configobj stops at a repeated key and lets `[x]` swallow the rest."""
    from configobj import ConfigObj, ConfigObjError

    if re.search(r"(?<!\s)\s{1000}", text):  # its patterns take quadratic time over white space
        return None
    try:
        # It starts a comment at any `#`. Those within a word are masked by NUL, which no text has.
        read = ConfigObj(["key=" + re.sub(r"(?<!\s)#", "\0", text)], list_values=False, interpolation=False)
    except ConfigObjError:
        return None
    value, comment = ((part or "").replace("\0", "#") for part in (read["key"], read.inline_comments["key"]))
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1] if is_quoted else value, comment


def _spell(key: str, value: str) -> str:
    for spelling in (value, f'"{value}"', f"'{value}'"):
        # The probe has a space and a comment, as the line that receives the value may have.
        if "\r" not in value and parse(f"k= {spelling} # \"' #") == ({"k": Setting(value, 1)}, []):
            return spelling
    raise UsageError(
        f"this value for {key} cannot be written on one line", "remove its line breaks or quotes"
    )
