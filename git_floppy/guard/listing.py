"""The lines in which a wrap's message names its files, wherever `--amend` or a squash has carried them."""

import re

from git_floppy.config.layers import Config
from git_floppy.config.schema import KEYS
from git_floppy.guard.trailer import KEY

_FILE = re.compile(r"^ *(?:add|update|remove) (\S*/.+|\S+\.md)$\n?", re.MULTILINE)
_FORMAT_1_PREFIX = r"Memory(?: of \S+)?:"
_CARRIED = r'(?:\w+! |Revert ")'


def prefix_pattern(config: Config) -> str:
    """What the subject of a wrap may open with, today or in an earlier commit."""
    prefixes = {config.commit_prefix, KEYS["commit_prefix"].read(KEYS["commit_prefix"].default)}
    return f"(?:{'|'.join([_FORMAT_1_PREFIX, *map(re.escape, sorted(prefixes))])})"


def listed_paths(config: Config, message: str) -> list[str]:
    return _FILE.findall(message) if _is_from_a_wrap(config, message) else []


def without_listing(config: Config, message: str) -> str:
    if not _is_from_a_wrap(config, message):
        return message
    subject = _subject(config, message)
    rest = _FILE.sub("", subject.sub("", message))
    if not subject.match(message):
        return rest
    return f"{config.commit_prefix} update watched files\n\n{rest.strip()}".strip() + "\n"


def _subject(config: Config, message: str) -> re.Pattern[str]:
    """The user's own commits may open as ours do, so it takes the trailer, or a quotation by git."""
    prefix = prefix_pattern(config)
    if KEY in message:
        opening = f"{_CARRIED}*{prefix}"
    else:
        opening = rf"{_CARRIED}*{_FORMAT_1_PREFIX}|{_CARRIED}+docs\(memory\):"
    return re.compile(rf"^ *(?:{opening}) (?:add|update|remove) .*\n?", re.MULTILINE)


def _is_from_a_wrap(config: Config, message: str) -> bool:
    return KEY in message or bool(_subject(config, message).search(message))
