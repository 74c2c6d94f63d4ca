"""Add a pointer for each note that has none, and drop the pointers to missing files. Other text stays.

Links and pointers follow a note that was moved by hand or by a merge. A note that `remember` wrote on a
feature branch gets its pointer on the default branch, and is no fault to --check.
"""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from git_floppy.api.opening import open_memory
from git_floppy.base.errors import Exit
from git_floppy.base.findings import WARNING
from git_floppy.base.text import one_line
from git_floppy.catalog.catalog import open_catalog
from git_floppy.layout.scope import PROJECT, SCOPE_NAMES, Scope
from git_floppy.lint.ceilings import index_size
from git_floppy.lint.repair import Repair
from git_floppy.memory.corpus import open_corpus
from git_floppy.notes.changeset import Changeset, changing
from git_floppy.notes.reindex import follow_earlier_moves, repair_pointers
from git_floppy.notes.split import split_index
from git_floppy.setup.connect import rescue_private_files
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy index\ngit floppy index --split"


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--check", action="store_true", help="only report; exit 1 if something would change")
    group.add_argument("--split", action="store_true", help="also move the notes of a full index into halves")
    parser.add_argument("--scope", choices=SCOPE_NAMES, default=PROJECT, help="default: project")


def writes(args: Namespace) -> bool:
    return not args.check


def run(args: Namespace, out: Outcome) -> None:
    layout = open_memory(writing=not args.check)
    scope = layout.scopes[args.scope].require()
    catalog = open_catalog(layout)
    with nullcontext(Changeset(catalog)) if args.check else changing(catalog, scope) as change:
        follow_earlier_moves(change, scope)
        repair = repair_pointers(change, scope, with_owed=not args.check)
        split = split_index(change, scope) if args.split else {}
    _report_repair(change, scope, repair, args.check, out)
    if not args.check:
        out.say(*(one_line(f"moved {old} to {new}") for old, new in rescue_private_files(layout).items()))
    if args.split:
        out.say(*(one_line(f"moved {old} to {new}") for old, new in split.items() if old != new))
        out.say("next, run: git floppy wrap" if split else "the index is not full, so no note was moved")
        out.data["moved"] = split
    out.notice(*(f._replace(severity=WARNING) for f in index_size(open_corpus(layout, scope), layout.config)))


def _report_repair(change: Changeset, scope: Scope, repair: Repair, only_check: bool, out: Outcome) -> None:
    (added, dropped), moves = repair, change.followers.moved_already
    if only_check and (added or dropped or moves):
        out.exit = Exit.REFUSED
    follow = "would follow" if only_check else "now follow"
    out.say(*(one_line(f"links to {old.typed} {follow} it to {new.typed}") for old, new in moves.items()))
    out.data["followed"] = {old.typed: new.typed for old, new in moves.items()}
    added, dropped = ([scope.typed_path(path) for path in paths] for paths in (added, dropped))
    out.say(*(f"{'missing' if only_check else 'added'} a pointer to {one_line(typed)}" for typed in added))
    out.say(
        *(
            f"{'would drop' if only_check else 'dropped'} the pointer to {one_line(typed)}"
            for typed in dropped
        )
    )
    if not only_check and (dropped or change.retraction.unnamed or change.followers.unlinked):
        out.say(*change.followers.remarks)
    if not (added or dropped or moves):
        out.say("every note has a pointer, and every pointer a note")
    out.data |= {"added": added, "dropped": dropped}
