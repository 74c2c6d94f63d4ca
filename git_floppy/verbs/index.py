"""Add a pointer for each note that has none, and drop the pointers to missing files. Other text stays.

A new pointer is placed by its name rather than at the end, so that two branches rarely conflict.
"""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from git_floppy.base.errors import Exit
from git_floppy.base.findings import WARNING
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import one_line
from git_floppy.layout.resolver import Layout, open_layout
from git_floppy.layout.scope import PROJECT, SCOPE_NAMES, Scope
from git_floppy.lint.ceilings import index_size
from git_floppy.lint.repair import plan_repair
from git_floppy.memory.corpus import open_corpus
from git_floppy.memory.pointers import scope_lock

EXAMPLE = "git floppy index\ngit floppy index --split"


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--check", action="store_true", help="only report; exit 1 if something would change")
    group.add_argument("--split", action="store_true", help="also move the notes of a full index into halves")
    parser.add_argument("--scope", choices=SCOPE_NAMES, default=PROJECT, help="default: project")


def writes(args: Namespace) -> bool:
    return not args.check


def run(args: Namespace, out: Outcome) -> None:
    layout = open_layout(writing=not args.check)
    scope = layout.scopes[args.scope].require()
    with nullcontext() if args.check else scope_lock(layout, scope):
        _repair(layout, scope, args.check, out)
    if args.split:
        _split(layout, scope, out)
    out.notice(*(f._replace(severity=WARNING) for f in index_size(open_corpus(layout, scope), layout.config)))


def _repair(layout: Layout, scope: Scope, only_check: bool, out: Outcome) -> None:
    editor, added, dropped = plan_repair(open_corpus(layout, scope), layout.repo.top)
    if not only_check:
        editor.save(scope)
    elif added or dropped:
        out.exit = Exit.REFUSED
    added, dropped = ([scope.typed_path(path) for path in paths] for paths in (added, dropped))
    out.say(*(f"{'missing' if only_check else 'added'} a pointer to {one_line(typed)}" for typed in added))
    out.say(
        *(
            f"{'would drop' if only_check else 'dropped'} the pointer to {one_line(typed)}"
            for typed in dropped
        )
    )
    if not (added or dropped):
        out.say("every note has a pointer, and every pointer a note")
    out.data |= {"added": added, "dropped": dropped}


def _split(layout: Layout, scope: Scope, out: Outcome) -> None:
    from git_floppy.notes.split import split_index

    moved = split_index(layout, scope.name)
    out.say(*(one_line(f"moved {old} to {new}") for old, new in moved.items() if old != new))
    out.say("next, run: git floppy wrap" if moved else "the index is not full, so no note was moved")
    out.data["moved"] = moved
