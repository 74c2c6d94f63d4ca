"""The commit message that a wrap writes when it is given none."""

import re
from collections.abc import Iterable

from git_floppy.base.text import listing, one_line
from git_floppy.formats import kinds
from git_floppy.git.changes import Change
from git_floppy.memory.checkouts import Checkout

PREFIX = "Memory"
_SUBJECT_CHARS = 72
_LISTED_FILES = 50
_DEFAULT = re.compile(
    rf"{PREFIX}(?: of \S+)?: (?:merge\n|.+\n\n(?:(?:add|update|remove) \S*[/.].+\n)+(?:and [\d,]+ more\n)?)"
    r"(?:\n(?:[\w-]+: .*\n)+)*"
)


_FIXUP = re.compile(rf"(?:\w+! )+{PREFIX}(?: of \S+)?: (?:add|update|remove) .*\n")


def default_message(checkout: Checkout, changes: Iterable[Change]) -> str:
    """Names this repository's files only, so that a private note's name stays out of a shared log."""
    notes: dict[str, list[str]] = {}
    others: dict[str, list[str]] = {}
    body = []
    for path, old, new in changes:
        verb = "remove" if new is None else "update" if old else "add"
        found = checkout.any_area_of(path)
        if found and kinds.is_note(found[1]):
            notes.setdefault(verb, []).append(kinds.stem(path))
        else:
            others.setdefault(verb, []).append(path.rpartition("/")[2])
        body.append(f"{verb} {one_line(path)}")
    groups = sorted((notes or others).items())
    prefix = f"{PREFIX} of {checkout.store.key}" if checkout.store else PREFIX
    for most in (5, 3, 2, 1):
        subject = f"{prefix}: " + (
            "; ".join(f"{verb} {listing(names, most)}" for verb, names in groups) or "merge"
        )
        if len(subject) <= _SUBJECT_CHARS:
            break
    if len(body) > _LISTED_FILES:
        body[_LISTED_FILES:] = [f"and {len(body) - _LISTED_FILES:,} more"]
    return "\n".join([subject, "", *body])


def is_default(message: str) -> bool:
    """Whether it has no words of the user's, who may well start a subject as we do."""
    return any(pattern.fullmatch(message.rstrip() + "\n") for pattern in (_DEFAULT, _FIXUP))
