"""Bringing the stores up to date at the start of work: briefly, and never pushing."""

import time

from git_floppy.base.errors import FloppyError, as_failure
from git_floppy.base.findings import WARNING, Finding
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import Checkout, checkouts
from git_floppy.publish import rewrites
from git_floppy.publish.checkout import check_out, locked_repositories
from git_floppy.publish.remote import fetch, find_destination

_LEAST_S = 0.5


def refresh_stores(layout: Layout, timeout_s: float) -> list[Finding]:
    """A store that cannot be refreshed is a warning, and its notes are read as they are."""
    deadline = time.monotonic() + timeout_s
    findings = []
    for checkout in checkouts(layout):
        try:
            if not checkout.is_code:
                refresh(checkout, max(deadline - time.monotonic(), _LEAST_S))
        except (FloppyError, OSError) as error:
            cause = as_failure(error).message.partition("\n")[0].rstrip(":")
            message = f"{checkout.name} was not refreshed, so its notes may be old: {cause}"
            findings.append(Finding("not-refreshed", WARNING, None, message, "later, run: git floppy sync"))
    return findings


def refresh(checkout: Checkout, timeout_s: float) -> None:
    """Fast-forward only; a store with commits of its own waits for `sync`."""
    repo = checkout.repo
    with locked_repositories([checkout], int(timeout_s * 1000)):
        _, usual = find_destination(checkout)
        if not usual or repo.operation_under_way():
            return
        destination, upstream = fetch(checkout, usual, timeout_s)
        head = repo.commit()
        if upstream is None or upstream == head:
            return
        if head is None or repo.is_ancestor(head, upstream):
            if head:
                rewrites.check_branch_not_rewritten(checkout, destination, head, upstream, has_commits=False)
            check_out(checkout, head, upstream)
        else:
            rewrites.check_remote_not_rewritten(checkout, destination, head, upstream)
            rewrites.check_branch_not_rewritten(checkout, destination, head, upstream, has_commits=True)
