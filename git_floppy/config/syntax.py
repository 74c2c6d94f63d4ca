"""The `key=value` syntax of configuration files and of `quota.lock`."""

import re
from typing import NamedTuple

from configobj import ConfigObj, ConfigObjError

from git_floppy.base.errors import UsageError

_ASSIGNMENT = re.compile(r"""(\s*+([^=\s#\["'][^=]*+)=)(?:(\s*)(["'])(.*?)\4(?=\s++#|\s*+$))?""")
_COMMENT = re.compile(r"(?<!\s)\s++(?:#|$)|$")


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
    split = {}
    bad = []
    for number, line in enumerate(text.split("\n"), start=1):
        if parts := _split(line):
            split[number] = parts
        elif line.strip() and not line.lstrip().startswith("#"):
            bad.append(BadLine(number, "this line is not key=value"))

    # configobj cuts a bare value at any `#` and stops at a repeated key, so it is given each value
    # in triple quotes under its line number.
    wrapped = [f"{number}='''{parts.value}'''" for number, parts in split.items()]
    try:
        read = ConfigObj(wrapped, list_values=False, interpolation=False)
    except ConfigObjError as error:
        read = error.config

    settings: dict[str, Setting] = {}
    for number, parts in split.items():
        value = read.get(str(number))
        if value != parts.value:
            bad.append(BadLine(number, f"the value of {parts.key} cannot contain three quotes in a row"))
        elif (first := settings.setdefault(parts.key, Setting(value, number))).value != value:
            bad.append(BadLine(number, f"{parts.key} already has another value on line {first.line}"))
    return settings, sorted(bad)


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


def _split(line: str) -> _Line | None:
    match = _ASSIGNMENT.match(line)
    if not match:
        return None
    key, rest = match[2].strip().lower(), line[match.end() :]
    if match[4]:
        return _Line(match[1] + match[3], key, match[5], rest)
    comment = _COMMENT.search(rest)
    assert comment
    value = rest[: comment.start()]
    padding = value[: len(value) - len(value.lstrip())]
    return _Line(match[1] + padding, key, value.strip(), rest[comment.start() :])


def _spell(key: str, value: str) -> str:
    for spelling in (value, f'"{value}"', f"'{value}'"):
        # The probe has a space and a comment, as the line that receives the value may have.
        if "\r" not in value and parse(f"k= {spelling} # \"' #") == ({"k": Setting(value, 1)}, []):
            return spelling
    raise UsageError(
        f"this value for {key} cannot be written on one line", "remove its line breaks or quotes"
    )
