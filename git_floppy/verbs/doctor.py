"""Check the configuration, the wiring and the hooks, and give the command that mends each problem.

It exits 1 if there is a problem. Nothing changes, and the network is not used.
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from git_floppy.api.opening import open_memory
from git_floppy.base.errors import UsageError
from git_floppy.base.findings import ERROR, Finding, errors_in
from git_floppy.base.text import command, count
from git_floppy.commit.next_commit import NextCommit
from git_floppy.githooks.health import hook_findings, jj_findings
from git_floppy.memory.checkouts import Checkout, checkouts
from git_floppy.setup.found_notes import package_folders, unread_folders
from git_floppy.store.health import old_link, other_clones_notes, outside_git, store_findings, wiring_findings
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy doctor"


def add_arguments(parser: ArgumentParser) -> None:
    pass


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    try:
        layout = open_memory()
    except UsageError:
        out.notice(*jj_findings(os.getcwd()))
        raise
    problems = [*wiring_findings(layout), *outside_git(layout, ERROR)]
    problems += [] if layout.config.local_only else hook_findings(layout)
    findings = [*layout.config.findings, *old_link(layout), *(f._replace(severity=ERROR) for f in problems)]
    findings += [finding for store in layout.stores for finding in store_findings(layout, store)]
    findings += [*other_clones_notes(layout), *jj_findings(layout.repo.top)]
    findings += [] if layout.project.problem else [*package_folders(layout), *unread_folders(layout)]
    for checkout in checkouts(layout):
        findings += [*NextCommit(checkout).unseen(), *_obstacles_to_a_commit(checkout)]
    findings = list(dict.fromkeys(findings))
    out.report(findings)
    checked = f"the configuration, {count(len(layout.stores), 'store')} and the hooks"
    out.say(f"checked {checked}: {count(len(errors_in(findings)), 'problem')}")


def _obstacles_to_a_commit(checkout: Checkout) -> Iterator[Finding]:
    repo = checkout.repo
    if repo.git.attempt("var", "GIT_COMMITTER_IDENT").status:
        hint = "run: git config --global user.name NAME && git config --global user.email ADDRESS"
        yield Finding("identity", ERROR, None, f"git does not know who you are in {checkout.name}", hint)
    if not checkout.is_code and (operation := repo.operation_under_way()):
        hint = f"finish it, or run: {command(*checkout.git_command, operation, '--abort')}"
        yield Finding("unfinished", ERROR, None, f"a {operation} is under way in {checkout.name}", hint)
    if checkout.store and repo.branch() is None:
        hint = f"run: {command(*checkout.git_command, 'switch', '-')}"
        yield Finding("detached", ERROR, None, f"HEAD is detached in {checkout.name}", hint)
