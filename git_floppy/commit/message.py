"""The commit message that a wrap writes when it is given none."""

import re
from collections.abc import Iterable

from git_floppy.base.text import count, listing, one_line
from git_floppy.formats import kinds
from git_floppy.git.changes import Change
from git_floppy.guard.listing import prefix_pattern
from git_floppy.memory.checkouts import Checkout

_SUBJECT_CHARS = 72
# commitlint's conventional rules allow no longer line.
_LINE_CHARS = 100
_LISTED_FILES = 50
_LISTING = r"(?:(?:add|update|remove) \S*[/.].+\n|and [\d,]+ more\n)+"
_TRAILERS = r"(?:\n(?:[\w-]+: .*\n)+)*"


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
    listed = [line for line in body if len(line) <= _LINE_CHARS][:_LISTED_FILES]
    more = [f"and {len(body) - len(listed):,} more"] if len(listed) < len(body) else []
    subject = _subject(checkout, sorted((notes or others).items()), "note" if notes else "file")
    return "\n".join([subject, "", *listed, *more])


def _subject(checkout: Checkout, groups: list[tuple[str, list[str]]], noun: str) -> str:
    is_among_others = checkout.store and not checkout.store.branch
    project = f" ({checkout.store.key})" if checkout.store and is_among_others and groups else ""
    for most in (5, 3, 2, 1, 0):
        parts = (
            f"{verb} {listing(names, most) if most else count(len(names), noun)}" for verb, names in groups
        )
        subject = f"{checkout.config.commit_prefix} {'; '.join(parts) or 'merge'}{project}"
        if len(subject) <= (_LINE_CHARS if most == 1 else _SUBJECT_CHARS):
            break
    return subject


def is_default(checkout: Checkout, message: str) -> bool:
    """Whether it has no words of the user's, who may well start a subject as we do."""
    prefix = prefix_pattern(checkout.config)
    whole = rf"{prefix} (?:merge\n|.+\n\n{_LISTING}){_TRAILERS}"
    fixup = rf"(?:\w+! )+{prefix} (?:add|update|remove) .*\n"
    return bool(re.fullmatch(f"{whole}|{fixup}", message.rstrip() + "\n"))
