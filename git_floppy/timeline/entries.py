"""The log of the memory: the events of all its repositories, as one list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from git_floppy.formats import kinds
from git_floppy.git.branches import is_on_feature_branch, trunk_tips
from git_floppy.git.changes import History, commit_ids
from git_floppy.git.log import branch_as_of, merged_branches
from git_floppy.git.patch import changed_lines
from git_floppy.git.repo import DEFAULT_BRANCHES
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import Checkout, checkouts
from git_floppy.privacy.secrets import holds_a_secret
from git_floppy.timeline.events import ADDED, MOVED, REMOVED, Event, events_in


class LogEntry(NamedTuple):
    """`action` is added, changed, moved or removed. `branch` and `agent` are None where nothing tells."""

    action: str
    id: str
    previous_id: str | None
    uid: str | None
    scope: str
    description: str
    author: str
    date: str
    branch: str | None
    agent: str | None
    commit: str
    subject: str
    patch: str | None


def past_events(layout: Layout, since: str | None) -> list[Event]:
    """The code's history counts for a memory that has moved into a store, and so keeps its authors."""
    every: list[Event] = []
    for checkout in checkouts(layout):
        if head := checkout.repo.commit():
            every += events_in(checkout, [head], History(branch_as_of(checkout.repo, head, since)))
    return _without_repeats(_with_moves_between_repositories(newest_first(every)))


def newest_first(events: Iterable[Event]) -> list[Event]:
    """Each repository's stay in their own order, whatever their clocks said."""
    import heapq

    by_repository: dict[str, list[Event]] = {}
    for event in events:
        by_repository.setdefault(event.checkout.repo.top, []).append(event)
    stores_first = reversed(by_repository.values())
    return list(heapq.merge(*stores_first, key=lambda event: -event.commit.written_at))


def of_note(events: Sequence[Event], note_id: str, uid: str = "") -> list[Event]:
    """Under all its names. An earlier note that had its name is another."""
    found, ids = [], {note_id}
    for event in events:
        own_uid = event.version.note.uid
        if own_uid == uid if own_uid and uid else event.id_of(event.version) in ids:
            found.append(event)
            uid = uid or own_uid
            if event.before and event.action == MOVED:
                ids = {event.id_of(event.before)}
    return found


def entries(events: Sequence[Event], *, with_patch: bool) -> Iterator[LogEntry]:
    branches: dict[str, Mapping[str, str]] = {}
    for event in events:
        version, commit, top = event.version, event.commit, event.checkout.repo.top
        if top not in branches:
            branches[top] = _branches(event.checkout)
        note_id, previous = event.id_of(version), event.before and event.id_of(event.before)
        is_safe = not holds_a_secret(None, version.note.summary.encode(errors="replace"))
        yield LogEntry(
            event.action,
            note_id,
            previous if event.action == MOVED and previous != note_id else None,
            version.note.uid or None,
            version.area.scope,
            version.note.summary if is_safe else "",
            commit.author,
            commit.date,
            event.written_on or branches[top].get(commit.oid),
            event.agent,
            commit.oid,
            commit.subject,
            _patch(event) if with_patch else None,
        )


def is_about_a_note(event: Event) -> bool:
    return kinds.is_note(event.version.note.path)


def _branches(checkout: Checkout) -> dict[str, str]:
    repo, head = checkout.repo, checkout.repo.commit()
    if not (checkout.is_code and head):
        return {}
    found = {oid: x for oid, x in merged_branches(repo, head).items() if x not in DEFAULT_BRANCHES}
    if (branch := repo.branch()) and is_on_feature_branch(repo):
        found = dict.fromkeys(commit_ids(repo, [head], History(trunk_tips(repo))), branch) | found
    return found


def _patch(event: Event) -> str:
    sides = (
        None if event.action == ADDED else event.before,
        None if event.action == REMOVED else event.after,
    )
    old, new = (each and each.note.text.encode(errors="replace") for each in sides)
    lines = ["(not shown, as it holds a secret)"] if holds_a_secret(old, new) else changed_lines(old, new)
    return "".join(f"{line}\n" for line in lines)


def _with_moves_between_repositories(events: list[Event]) -> list[Event]:
    """A note that left the code for a store was neither removed nor written anew."""
    left = {(x.id_of(x.version), x.version.note.text): x for x in events if x.checkout.is_code}
    arrived = {
        key: x
        for x in events
        if x.action == ADDED
        and not x.checkout.is_code
        and (key := (x.id_of(x.version), x.version.note.text)) in left
    }
    return [
        x._replace(action=MOVED, before=left[key].version) if arrived.get(key) is x else x
        for x in events
        if not (
            (key := (x.id_of(x.version), x.version.note.text)) in arrived
            and x.checkout.is_code
            and x.action == REMOVED
        )
    ]


def _without_repeats(events: list[Event]) -> list[Event]:
    """A history may have a commit and its squash. The earlier one has the author."""
    kept, last = [], dict[str, tuple[str, str]]()
    for event in reversed(events):
        note_id, change = event.id_of(event.version), (event.action, event.version.note.text)
        if last.get(note_id) != change:
            kept.append(event)
        last[note_id] = change
    return kept[::-1]
