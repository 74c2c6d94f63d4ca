"""The lines in which a wrap's message names its files, wherever `--amend` or a squash has carried them."""

import re

_FILE = re.compile(r"^ *(?:add|update|remove) (\S*/.+|\S+\.md)$\n?", re.MULTILINE)
_SUBJECT = re.compile(r'^ *(?:\w+! |Revert ")*Memory(?: of \S+)?: (?:add|update|remove) .*\n?', re.MULTILINE)


def listed_paths(message: str) -> list[str]:
    return _FILE.findall(message) if _SUBJECT.search(message) else []


def without_listing(message: str) -> str:
    if not _SUBJECT.search(message):
        return message
    rest = _FILE.sub("", _SUBJECT.sub("", message))
    return f"Update watched files\n\n{rest.strip()}".strip() + "\n" if _SUBJECT.match(message) else rest
