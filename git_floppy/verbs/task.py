"""Keep a private list of tasks. Without a subcommand, list the open ones.

`start` shows them, and remarks on those that are due or stale. A task that is done is ticked, never
deleted, so every task keeps its number.
"""

from argparse import ArgumentParser, Namespace
from datetime import date

from git_floppy.base import files
from git_floppy.base.dates import parse_date
from git_floppy.base.errors import UsageError
from git_floppy.base.outcome import Outcome
from git_floppy.layout.resolver import open_layout
from git_floppy.memory.kinds import TASKS_FILE
from git_floppy.session import tasks
from git_floppy.session.private import editing_private, read_private, typed_private

EXAMPLE = 'git floppy task add "Renew the staging certificate" --due 2027-03-01\ngit floppy task done 1'


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(all=False)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    add = actions.add_parser("add", help="add a task")
    add.add_argument("text", nargs="+", metavar="TEXT", help="what is to be done")
    add.add_argument("--due", metavar="DATE", help="the day from which `start` calls it due")
    done = actions.add_parser("done", help="tick a task")
    done.add_argument("text", nargs="+", metavar="TASK", help="its number, or words that only it has")
    listing = actions.add_parser("list", help="list the open tasks")
    listing.add_argument("--all", action="store_true", help="include those that are done")


def writes(args: Namespace) -> bool:
    return args.action in ("add", "done")


def run(args: Namespace, out: Outcome) -> None:
    if writes(args):
        _change(args, out)
        return
    layout = open_layout()
    chosen = [task for task in tasks.parse(read_private(layout, TASKS_FILE)) if args.all or not task.is_done]
    out.say(*(task.describe(date.today()) for task in chosen))
    out.data |= {"path": typed_private(layout, TASKS_FILE), "tasks": [task.as_json() for task in chosen]}
    if not chosen:
        out.notice('no task is open; add one: git floppy task add "TEXT"')


def _change(args: Namespace, out: Outcome) -> None:
    words = files.decode(" ".join(args.text).encode(errors="surrogateescape"), "the task").strip()
    if not words:
        raise UsageError("the task is empty", f"see: git floppy task {args.action} -h")
    adding, today = args.action == "add", date.today()
    due = _due(args.due) if adding and args.due is not None else None
    layout = open_layout(writing=True)
    with editing_private(layout, TASKS_FILE, words if adding else "") as draft:
        if adding:
            draft.text, task = tasks.add(draft.text, words, today, due)
        else:
            draft.text, task = tasks.finish(draft.text, words, today)
    out.say(f"{'added' if adding else 'ticked'} task {task.describe(today)}")
    out.data |= {"path": typed_private(layout, TASKS_FILE), **task.as_json()}


def _due(text: str) -> date:
    try:
        return parse_date(text)
    except ValueError as error:
        raise UsageError(f"--due {text}: {error}", "write it as YYYY-MM-DD") from None
