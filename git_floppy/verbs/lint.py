"""Check the whole memory as it is on disk: notes, indexes, links and ceilings.

Errors exit 1. Warnings do not, unless --strict is given. The private and common scopes are checked
too, without the rules for indexes and ceilings.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.opening import open_memory
from git_floppy.base.errors import Exit
from git_floppy.base.findings import WARNING, errors_in
from git_floppy.base.text import count
from git_floppy.lint.rules import lint_memory
from git_floppy.search.staleness import stale_path_findings
from git_floppy.store.health import outside_git, wiring_findings
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy lint --strict"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    layout = open_memory()
    findings, corpora = lint_memory(layout)
    findings += [finding for corpus in corpora.values() for finding in stale_path_findings(layout, corpus)]
    findings += [*layout.config.findings, *wiring_findings(layout), *outside_git(layout, WARNING)]
    out.report(sorted(findings, key=lambda finding: (finding.severity != WARNING, finding.rule)))

    notes = [note for corpus in corpora.values() for note in corpus.notes.values()]
    indexes = [index for corpus in corpora.values() for index in corpus.indexes.values()]
    pointers = sum(len(index.pointers) for index in indexes)
    undated = sum(not note.value("as_of") for note in notes)
    errors = len(errors_in(findings))
    out.say(
        f"checked {count(len(notes), 'note')}{f' ({undated:,} undated)' if undated else ''}, "
        f"{count(len(indexes), 'index', 'indexes')} and {count(pointers, 'pointer')}: "
        f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}"
    )
    out.data |= {"notes": len(notes), "undated": undated, "indexes": len(indexes), "pointers": pointers}
    if args.strict and findings:
        out.exit = Exit.REFUSED
