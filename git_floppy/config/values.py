"""The types of settings. Each reader raises ValueError with the rest of a sentence about the key."""

import os
import re
from collections.abc import Callable

from git_floppy.base.paths import is_plain_segment

YES = ("true", "yes", "on", "1")


def text(value: str) -> str:
    return value


def number(value: str) -> int:
    digits = value if value.isdigit() else re.sub(r"(?<=\d)[,_ ](?=\d{3}(?!\d))", "", value)
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 15):
        raise ValueError("must be a whole number")
    return int(digits)


def number_in(least: int, most: int = 10**12) -> Callable[[str], int]:
    def read(value: str) -> int:
        result = number(value)
        if result < least:
            raise ValueError(f"must be at least {least}")
        if result > most:
            raise ValueError(f"must be at most {most}")
        return result

    return read


def switch(value: str) -> bool:
    if value.lower() not in (*YES, "false", "no", "off", "0"):
        raise ValueError("must be true or false")
    return value.lower() in YES


def choice(*choices: str) -> Callable[[str], str]:
    def read(value: str) -> str:
        if value.lower() not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}")
        return value.lower()

    return read


def words(value: str) -> tuple[str, ...]:
    return tuple(filter(None, (word.strip().strip("\"'") for word in value.split(","))))


def segment(value: str) -> str:
    if not is_plain_segment(value):
        raise ValueError("must be one plain name, with no slash and no leading dot or dash")
    return value


def branch(value: str) -> str:
    """By the rules of `git check-ref-format --branch`."""
    is_bad = re.search(r"^-|^HEAD$|^@$|[ ~^:?*\[\\]|\.\.|@\{|(?:^|/)(?:[./]|$)|\.lock(?:/|$)|\.$", value)
    if is_bad or not value.isprintable():
        raise ValueError("must be the name of a branch")
    return value


def subject_prefix(value: str) -> str:
    """With the colon that a word, or a type with its scope, needs before the rest."""
    if not value.isprintable() or value.startswith("#"):
        raise ValueError("must be one line, which git does not take for a comment")
    return re.sub(r"[\w)!]$", r"\g<0>:", value.strip())


def inner_path(value: str) -> str:
    """A path that cannot leave the repository or enter its git directory."""
    parts = [part for part in value.split("/") if part not in ("", ".")]
    escapes = value.startswith(("/", "~/", "$HOME/")) or {"..", ".git"} & {part.lower() for part in parts}
    if escapes or not parts or not value.isprintable():
        raise ValueError("must be a relative path inside the repository")
    return "/".join(parts)


def inner_paths(value: str) -> tuple[str, ...]:
    return tuple(map(inner_path, words(value)))


def folder(value: str) -> str:
    path = _expand_home(value)
    if not os.path.isabs(path):
        raise ValueError("must be an absolute path, or start with ~/ or $HOME/")
    return os.path.normpath(path)


def url(value: str) -> str:
    host = value.partition("://")[2].rpartition("@")[2] or value.rpartition("@")[2]
    if value.startswith("-") or host.startswith("-") or re.match(r"[\w+.-]+::|(?i:ext|fd)://", value):
        raise ValueError("must be a git URL or path, not an option or a transport command")
    if not value.isprintable():
        raise ValueError("must not contain control characters")
    return _expand_home(value)


def time_of_day(value: str) -> tuple[int, int]:
    match = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", value)
    if not match:
        raise ValueError("must be a time of day such as 17:30")
    return int(match[1]), int(match[2])


def _expand_home(value: str) -> str:
    if value.startswith(("~/", "$HOME/")):
        return os.path.expanduser("~/" + value.partition("/")[2])
    return value
