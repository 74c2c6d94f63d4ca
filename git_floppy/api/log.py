"""`log`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from git_floppy.base.dates import parse_date
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import one_line
from git_floppy.catalog.catalog import open_catalog
from git_floppy.catalog.lookup import Lookup
from git_floppy.git.changes import History
from git_floppy.git.log import branch_as_of
from git_floppy.git.network import present_tip
from git_floppy.git.run import GitError
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import checkouts
from git_floppy.publish.route import find_route
from git_floppy.timeline import entries
from git_floppy.timeline.entries import LogEntry
from git_floppy.timeline.events import Event, events_in

_UNIT = r"(second|minute|hour|day|week|month|year)s?"
_UNITS = {"h": "hour", "d": "day", "w": "week"}


class Log(list[LogEntry]):
    """Newest first. `findings` name what it could not take into account."""

    def __init__(self, found: Iterable[LogEntry], findings: list[Finding]) -> None:
        super().__init__(found)
        self.findings = findings


def log(layout: Layout, note_id: str | None, since: str | None, patch: bool, incoming: bool) -> Log:
    layout.project.require()
    moment, findings = None if since is None else _moment(since), list[Finding]()
    if incoming:
        events = entries.newest_first(_incoming(layout, moment, findings))
    else:
        events = entries.past_events(layout, moment)
        shallow = (each.name for each in checkouts(layout) if each.areas and each.repo.is_shallow())
        for name in shallow:
            message = f"{name} is shallow, so its first commit stands for all that came before"
            findings.append(Finding("shallow", WARNING, None, message, "run: git fetch --unshallow"))
    events = (
        list(filter(entries.is_about_a_note, events)) if note_id is None else _about(layout, events, note_id)
    )
    return Log(entries.entries(events, with_patch=patch), findings)


def _about(layout: Layout, events: list[Event], given: str) -> list[Event]:
    """A note that is gone, or has yet to come, goes by its id or its file's name."""
    try:
        entry = Lookup(open_catalog(layout)).any(given)
    except UsageError:
        raise
    except FloppyError:
        name = given.removeprefix(f"{layout.config.memory_dir}/").removesuffix(".md")
        for event in events:
            ids = (event.id_of(each) for each in (event.before, event.after) if each)
            if any(name in (each, each.rpartition("/")[2]) for each in ids):
                return entries.of_note(events, event.id_of(event.version), event.version.note.uid)
        raise
    return entries.of_note(events, entry.id, "" if entry.uid == entry.place else entry.uid)


def _incoming(layout: Layout, moment: str | None, findings: list[Finding]) -> Iterator[Event]:
    for checkout in checkouts(layout):
        repo, usual = checkout.repo, find_route(checkout).usual
        if not usual or (checkout.is_code and layout.project.repo is not repo):
            continue
        try:
            tip = present_tip(repo, usual.url or usual.remote, usual.branch, layout.config.network_timeout_s)
        except GitError as error:
            cause = error.message.partition("\n")[0].rstrip(":")
            message = f"{checkout.name} is shown as of its last fetch: {cause}"
            findings.append(Finding("not-refreshed", WARNING, None, message))
            tip = usual.last_seen()
        if tip:
            known = History([*filter(None, [repo.commit()]), *branch_as_of(repo, tip, moment)])
            yield from events_in(checkout, [tip], known)


def _moment(when: str) -> str:
    """git takes any words that it cannot read for now, and a bare day for this time of it."""
    words = " ".join(when.lower().split())
    if words in ("today", "yesterday"):
        return f"{words} 00:00" if words == "yesterday" else "midnight"
    if found := re.fullmatch(rf"(\d{{1,6}}|last|an?)[ .]?(?:{_UNIT}|([hdw]))(?:[ .]ago)?", words):
        return f"{found[1] if found[1].isdigit() else 1} {found[2] or _UNITS[found[3]]}s ago"
    if re.fullmatch(r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d\S*( [+-]\d{4})?", words):
        return when
    with suppress(ValueError):
        return f"{parse_date(when)} 00:00"
    raise UsageError(
        f"{one_line(when)} is not one definite time", 'write it as 2030-01-31, yesterday or "2 weeks ago"'
    )
