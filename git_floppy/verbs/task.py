"""Keep a private list of tasks. Without a subcommand, list the open ones.

`start` shows them, and remarks on those that are due or stale. A task that is done is ticked, never
deleted. Its number is its place in the list, which only a task from another machine can shift.
"""

from argparse import ArgumentParser, Namespace
from datetime import date

from git_floppy.api.fields import clean
from git_floppy.api.opening import open_memory
from git_floppy.base.dates import parse_date
from git_floppy.base.errors import UsageError
from git_floppy.formats.kinds import TASKS_FILE
from git_floppy.layout.resolver import Layout
from git_floppy.personal import tasks
from git_floppy.personal.editing import editing_private
from git_floppy.personal.files import read_private, typed_private
from git_floppy.verbs._outcome import Outcome

EXAMPLE = 'git floppy task add "Renew the staging certificate" --due 2027-03-01\ngit floppy task done 1'


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(all=False)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    add = actions.add_parser("add", help="add a task")
    add.add_argument("text", nargs="+", metavar="TEXT", help="what is to be done")
    add.add_argument("--due", metavar="DATE", help="the day from which `start` calls it due")
    done = actions.add_parser("done", help="tick a task")
    done.add_argument("text", nargs="+", metavar="TASK", help="words that only it has, or numbers")
    listing = actions.add_parser("list", help="list the open tasks")
    listing.add_argument("--all", action="store_true", help="include those that are done")


def writes(args: Namespace) -> bool:
    return args.action in ("add", "done")


def run(args: Namespace, out: Outcome) -> None:
    layout = open_memory(writing=writes(args))
    out.data["path"] = typed_private(layout, TASKS_FILE)
    action = {"add": _add, "done": _finish}.get(args.action, _list)
    action(layout, args, out)


def _list(layout: Layout, args: Namespace, out: Outcome) -> None:
    chosen = [task for task in tasks.parse(read_private(layout, TASKS_FILE)) if args.all or not task.is_done]
    out.say(*(task.describe(date.today()) for task in chosen))
    out.data["tasks"] = [task.as_json() for task in chosen]
    if not chosen:
        out.notice('no task is open; add one: git floppy task add "TEXT"')


def _add(layout: Layout, args: Namespace, out: Outcome) -> None:
    words, due = _words(args), None if args.due is None else _due(args.due)
    with editing_private(layout, TASKS_FILE) as draft:
        draft.text, task = tasks.add(draft.text, words, date.today(), due)
    out.say(f"added task {task.describe(date.today())}")
    out.data |= task.as_json()


def _finish(layout: Layout, args: Namespace, out: Outcome) -> None:
    ticked = []
    with editing_private(layout, TASKS_FILE) as draft:
        for which in tasks.named(_words(args)):
            draft.text, task = tasks.finish(draft.text, which, date.today())
            ticked.append(task)
    out.say(*(f"ticked task {task.describe(date.today())}" for task in ticked))
    out.data |= ticked[0].as_json() | {"tasks": [task.as_json() for task in ticked]}


def _words(args: Namespace) -> str:
    if words := clean(" ".join(args.text)).strip():
        return words
    raise UsageError("the task is empty", f"see: git floppy task {args.action} -h")


def _due(text: str) -> date:
    try:
        return parse_date(text)
    except ValueError as error:
        raise UsageError(f"--due {text}: {error}", "write it as YYYY-MM-DD") from None
