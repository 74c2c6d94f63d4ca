"""Fetching, and telling a branch that was deleted from one that was renamed or has yet to be made."""

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command
from git_floppy.memory.checkouts import Checkout
from git_floppy.publish.remote import Destination


def fetch(checkout: Checkout, destination: Destination, timeout_s: float) -> tuple[Destination, str | None]:
    """The branch to publish to, and its commit; None when the remote has no such branch."""
    upstream = destination.fetch(timeout_s)
    if upstream or not destination.local or not (checkout.store or destination.is_upstream):
        return destination, upstream
    seen, others = destination.last_seen(), destination.branches(timeout_s)
    if destination.branch in others:  # another machine has just filled the empty remote
        return destination, destination.fetch(timeout_s)
    if checkout.store and others:
        # A store has one branch, whatever the remote or the first machine chose to call it.
        destination = destination._replace(branch=others[0])
        destination.make_upstream()
        if seen:  # so that a history which was not merely renamed is found to be rewritten
            checkout.repo.git.run("update-ref", "--create-reflog", destination.tracking_ref, seen)
        return destination, destination.fetch(timeout_s)
    if (seen or others) and not checkout.store:
        again = command(*checkout.git_command, "push", "-u", destination.remote, "HEAD")
        hint = f"publish to another with `git floppy wrap --branch NAME`, or make it again: {again}"
        raise FloppyError(f"the branch {destination} was deleted on the remote", hint)
    return destination, None
