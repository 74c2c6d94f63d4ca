"""A store's clone holds the notes of several projects, and only each one knows what it has made private."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import Finding, errors_in
from git_floppy.base.paths import is_within
from git_floppy.git.repo import discover
from git_floppy.guard.judge import judge_change
from git_floppy.guard.retracted import Retracted
from git_floppy.layout.identity import clone_id
from git_floppy.layout.resolver import open_layout
from git_floppy.layout.wiring import grants
from git_floppy.memory.checkouts import Checkout, checkouts
from git_floppy.memory.withdrawals import MADE_PRIVATE
from git_floppy.views.view import View

_PRIVACY_RULES = (MADE_PRIVATE, "private-scope", "private-link", "dead-pointer")


def other_owners(checkout: Checkout, paths: Iterable[str]) -> Iterator[Checkout]:
    """The same store as each other project on this machine sees it, if some of these paths may be its own."""
    repo, seen = checkout.repo, {clone_id(checkout.layout.repo)}
    shared = {path for path in paths if is_within(path, "public")} if checkout.is_store else ()
    for _, folder, holder in grants(repo) if shared else ():
        top = holder.removeprefix("remote ")
        is_concerned = any(is_within(path, folder) or is_within(path, "public/common") for path in shared)
        if (
            is_concerned
            and os.path.isabs(top)
            and top != checkout.layout.repo.top
            and os.path.exists(f"{top}/.git")
        ):
            with suppress(FloppyError):  # it may have been moved, or have left the store
                layout = open_layout(discover(top))
                own = [each for each in checkouts(layout) if each.store and each.repo.top == repo.top]
                if own and (name := clone_id(layout.repo)) not in seen:
                    seen.add(name)
                    # With our own git, which may be reading the index of a commit under way.
                    yield Checkout(layout, repo, [layout.scopes[a.scope] for a in own[0].areas], own[0].store)


def with_owners_findings(
    checkout: Checkout, findings: list[Finding], owner: Checkout, theirs: Iterable[Finding]
) -> list[Finding]:
    """Of what an owner finds, only what concerns privacy holds back the whole clone."""
    refused, added = {(f.rule, f.path) for f in errors_in(findings)}, []
    for finding in errors_in(theirs):
        path = checkout.typed(at) if finding.path and (at := owner.locate(finding.path)) else finding.path
        if finding.rule in _PRIVACY_RULES and (finding.rule, path) not in refused:
            remedy = finding.hint or "run: git floppy wrap"
            hint = f"go to {owner.layout.repo.top}, whose memory this is, and\n{remedy}"
            added.append(finding._replace(path=path, hint=hint))
    return added + findings


def judged_by_owners(
    checkout: Checkout, parents: Sequence[View], view: View, changed: Sequence[str], findings: list[Finding]
) -> list[Finding]:
    """`findings` about a change, with those of its other owners."""
    for owner in other_owners(checkout, changed):
        theirs = judge_change(owner, parents, view, changed, Retracted(owner.layout))
        findings = with_owners_findings(checkout, findings, owner, theirs)
    return findings
