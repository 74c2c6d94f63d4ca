"""Fetching, and telling a branch that was deleted from a remote that is still empty."""

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command
from git_floppy.guard.territory import Territory
from git_floppy.sync.remote import Destination


def fetch(
    territory: Territory, destination: Destination, timeout_s: float, rejoin: bool = False
) -> tuple[Destination, str | None]:
    """The branch to publish to, and its commit; None when publishing will create it."""
    upstream = destination.fetch(timeout_s)
    is_store = territory.store is not None
    if upstream or not destination.local or not (is_store or destination.is_upstream):
        return destination, upstream
    was_there = destination.last_seen() is not None
    others = [] if was_there else destination.branches(timeout_s)
    if others and (is_store or destination.branch in others):
        # Another machine filled the empty remote first, perhaps with another name for its branch.
        if destination.branch not in others:
            destination = destination._replace(branch=others[0])
        destination.make_upstream()
        return destination, destination.fetch(timeout_s)
    if (was_there or others) and not (is_store and rejoin):
        again = command(*territory.git_command, "push", "-u", destination.remote, "HEAD")
        hint = f"publish to another with `git floppy wrap --branch NAME`, or make it again: {again}"
        if is_store:
            hint = "to publish the notes here again, run: git floppy sync --rejoin"
        raise FloppyError(f"the branch {destination} was deleted on the remote", hint)
    return destination, None
