"""The lines in which a wrap's message names its files, wherever `--amend` or a squash has carried them."""

import re

from git_floppy.guard.trailer import KEY

_FILE = re.compile(r"^ *(?:add|update|remove) (\S*/.+|\S+\.md)$\n?", re.MULTILINE)
_SUBJECT = re.compile(r'^ *(?:\w+! |Revert ")*Memory(?: of \S+)?: (?:add|update|remove) .*\n?', re.MULTILINE)


def listed_paths(message: str) -> list[str]:
    return _FILE.findall(message) if _is_from_a_wrap(message) else []


def without_listing(message: str) -> str:
    if not _is_from_a_wrap(message):
        return message
    rest = _FILE.sub("", _SUBJECT.sub("", message))
    return f"Update watched files\n\n{rest.strip()}".strip() + "\n" if _SUBJECT.match(message) else rest


def _is_from_a_wrap(message: str) -> bool:
    return KEY in message or bool(_SUBJECT.search(message))
