"""Reading a note's frontmatter.

Real notes often hold YAML that is invalid, or valid with another meaning (`PR #42` ends at the `#`).
So each key is read by its line, and only a value that needs YAML is given to PyYAML.
"""

import re
from functools import cached_property
from typing import NamedTuple

from git_floppy.base import limits

Value = str | list[str]

# Blank lines, a title, a blockquote banner or a comment may stand above it. There it takes a plain key to
# tell it from a rule, and on the first line any, such as `date created`.
_OPENING = re.compile(
    r"\n*+---[ \t]*+\n(?=\s*+(?:#.*+\s*+)*+[\w\"'][^:\n]*+:(?!\S))|"
    r"(?:[ \t]*+(?:>[^\n]*+|#[ \t][^\n]*+|<!--[^\n]*+)?\n)*+---[ \t]*+\n(?=\s*+(?:#.*+\s*+)*+[\w-]++ *:)"
)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*+(?:\n|\Z)", re.MULTILINE)
# A key such as `date created` is not read, but it ends the field above it.
_KEY = re.compile(r"([ \t]*+)(?:([\w-]++)[ \t]*+:[ \t]*+(.*)|(?!- |#)[^:]++:(?!\S))")
_SIMPLE_VALUE = r"""(?:\w(?:[^:\n]++|:(?=\S))*+|"(?:[^"\\\n]++|\\["\\n])*+" *+)"""
_SURELY_VALID = re.compile(rf"(?:\w++:(?: ++{_SIMPLE_VALUE}\n| *+\n(?:  \w++: ++{_SIMPLE_VALUE}\n)*+))*+")
_FREE_TEXT = ("name", "description")


class Field(NamedTuple):
    value: Value
    # The lines that the field occupies in the file, counted from 0; `stop` is one past the last.
    start: int
    stop: int


class Frontmatter:
    def __init__(self, source: str, first_line: int, body_offset: int) -> None:
        self.source = source
        # The line after the opening `---`, counted from 0, and the offset of the text after the closing one.
        self.first_line = first_line
        self.body_offset = body_offset

    @cached_property
    def fields(self) -> dict[str, Field]:
        """Keys are in lower case; those under `metadata:` are spelled `metadata.type`."""
        return {} if is_oversized(self.source) else _fields(self.source.split("\n")[:-1], self.first_line, "")


def parse(text: str) -> Frontmatter | None:
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        return None
    source = text[opening.end() : closing.start()]
    return Frontmatter(source, text.count("\n", 0, opening.end()), closing.end())


def is_oversized(source: str) -> bool:
    return len(source) * 4 > limits.FRONTMATTER_BYTES and len(source.encode()) > limits.FRONTMATTER_BYTES


def yaml_problem(source: str) -> tuple[str, int] | None:
    """Why a YAML reader would reject this frontmatter, and on which of its lines, counted from 0."""
    if _SURELY_VALID.fullmatch(source) and source.replace("\n", "").isprintable():
        return None
    try:
        _load(source)
    except _InvalidYaml as error:
        return error.args[0], error.args[1]
    return None


def _fields(lines: list[str], first_line: int, prefix: str) -> dict[str, Field]:
    keys = [(number, match) for number, line in enumerate(lines) if (match := _KEY.match(line))]
    keys = [(number, match) for number, match in keys if len(match[1]) <= len(keys[0][1][1])]
    fields: dict[str, Field] = {}
    for position, (start, match) in enumerate(keys, start=1):
        if not match[2]:
            continue
        stop = keys[position][0] if position < len(keys) else len(lines)
        while stop > start + 1 and lines[stop - 1].strip()[:1] in ("", "#"):
            stop -= 1
        key, rest, more = prefix + match[2].lower(), match[3].rstrip(), lines[start + 1 : stop]
        span = (first_line + start, first_line + stop)
        if key == "metadata":
            fields[key] = Field("", *span)
            if rest.startswith("{"):
                fields |= _flow_mapping("\n".join([rest, *more]), span)
            else:
                fields |= _fields(more, span[0] + 1, "metadata.")
        else:
            fields[key] = Field(_value(key, rest, more), *span)
    return fields


def _value(key: str, rest: str, more: list[str]) -> Value:
    if not more and len(rest) > 1 and rest[0] == rest[-1] == '"' and not re.search(r'["\\]', rest[1:-1]):
        return rest[1:-1]
    is_free_text = key in _FREE_TEXT
    needs_yaml = rest[:1] in ('"', "'", "|", ">") or (not is_free_text and (rest[:1] == "[" or more))
    if needs_yaml or (more and not rest):
        try:
            loaded = _load("\n".join([f"key: {rest}", *(f" {line}" for line in more)]))
        except _InvalidYaml:
            loaded = None
        if isinstance(loaded, dict) and (value := _flatten(loaded["key"])) is not None:
            return value
    if not is_free_text and "#" in rest:
        rest = re.split(r"(?:^|\s)#", rest, maxsplit=1)[0].rstrip()
    return " ".join([rest, *map(str.strip, more)]).strip() if more else rest


def _flow_mapping(source: str, span: tuple[int, int]) -> dict[str, Field]:
    try:
        loaded = _load(source)
    except _InvalidYaml:
        return {}
    items = loaded.items() if isinstance(loaded, dict) else ()
    return {f"metadata.{key.lower()}": Field(_flatten(value) or "", *span) for key, value in items}


def _flatten(loaded: object) -> Value | None:
    if isinstance(loaded, list):
        return [item for item in loaded if isinstance(item, str)]
    return loaded if isinstance(loaded, str) else None


class _InvalidYaml(Exception):
    pass


def _load(source: str) -> object:
    import yaml

    # The C loader recurses without a limit, and would crash the interpreter.
    if len(re.findall(r"[\[{]|[-?] (?=[-?] )", source)) > 1000:
        raise _InvalidYaml("it is nested too deeply", 0)
    try:
        # The base loader leaves every scalar as text: `no` stays a word, and a date stays as typed.
        return yaml.load(source, Loader=yaml.CBaseLoader)
    except (yaml.YAMLError, RecursionError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it cannot be parsed"
        raise _InvalidYaml(problem, mark.line if mark else 0) from None
