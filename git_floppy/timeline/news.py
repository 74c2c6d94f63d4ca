"""What others have changed since this person's last run."""

from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import fingerprint, xdg_folder
from git_floppy.base.text import listing
from git_floppy.formats import kinds
from git_floppy.git.changes import History
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import Checkout, checkout_of

# Enough for the branches that a person goes back and forth between.
_KEPT_COMMITS = 50


def news(layout: Layout) -> str | None:
    """One line, and only once. The first run has none. What was seen is kept in the cache."""
    checkout = checkout_of(layout, layout.project)
    if not (checkout and (head := checkout.repo.commit())):
        return None
    clones = fingerprint(f"{layout.repo.common_dir}\0{checkout.repo.common_dir}")
    record, seen = f"{xdg_folder('XDG_CACHE_HOME', '.cache')}/seen/{clones}", list[str]()
    with suppress(FloppyError, OSError):
        seen = (files.read_text(record) or "").split()
        if head not in seen:
            files.write_text(record, "\n".join([*seen, head][-_KEPT_COMMITS:]), private=True)
    return _line(checkout, head, seen) if seen and head not in seen else None


def _line(checkout: Checkout, head: str, seen: list[str]) -> str | None:
    from git_floppy.timeline.events import ADDED, CHANGED, events_in

    if not (seen := [oid for oid in seen if oid.isalnum() and checkout.repo.objects.commit(oid)]):
        return None
    every = list(events_in(checkout, [head], History(seen)))
    # A forge's squash may give the same person another address.
    own, name = (
        (checkout.repo.own_address().casefold(), checkout.repo.settings.get("user.name"))
        if every
        else ("", "")
    )
    theirs = (x for x in every if x.commit.address.casefold() != own and x.commit.author != name)
    others = [x for x in theirs if kinds.is_note(x.version.note.path)]
    actions: dict[str, str] = {}
    for event in reversed(others):
        note = event.id_of(event.version)
        actions[note] = ADDED if (actions.get(note), event.action) == (ADDED, CHANGED) else event.action
    parts = [
        f"{action} {listing((name for name, did in actions.items() if did == action), 4)}"
        for action in sorted(set(actions.values()))
    ]
    authors = listing(dict.fromkeys(event.commit.author for event in others), 3)
    return f"Since your last run, {authors} {'; '.join(parts)} (git floppy log)" if others else None
