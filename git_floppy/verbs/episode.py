"""Record a run: its task, how it ended and its lesson, with feedback on the notes that it used.

An episode is private unless --scope says otherwise. `distill` turns lessons into notes.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.fields import clean
from git_floppy.api.writing import Written
from git_floppy.base.errors import UsageError
from git_floppy.checkpoints.latest import latest_checkpoint_id
from git_floppy.layout.scope import PRIVATE, SCOPE_NAMES
from git_floppy.learning import episodes, feedback
from git_floppy.notes.changeset import changing
from git_floppy.verbs import _reading, _writing
from git_floppy.verbs import feedback as feedback_verb
from git_floppy.verbs._outcome import Outcome

EXAMPLE = (
    'git floppy episode --task "Fix the demo" --outcome pass --lesson "Seed staging first" --used seed-data'
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--task", required=True, metavar="TEXT", help="what the run set out to do")
    parser.add_argument("--lesson", metavar="TEXT", help="what to remember; - reads it from standard input")
    feedback_verb.add_arguments(parser)
    _reading.add_scope(parser, f"{', '.join(SCOPE_NAMES)} (default: private)")


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    task = clean(args.task).strip()
    if not task:
        raise UsageError("the task is empty", "say in --task what the run set out to do")
    lesson = _writing.text_or_stdin(args.lesson) if args.lesson and args.lesson.strip() else ""
    catalog = _reading.catalog_for(args, writing=True)
    layout = catalog.layout
    scope = layout.scopes[args.scope or PRIVATE].require()
    checkpoint = latest_checkpoint_id(layout.repo, layout.config)
    with changing(catalog, scope, layout.scopes[PRIVATE]) as change:
        events = feedback.judge(catalog, args.outcome, args.used, args.recalled, args.missed)
        used = [entry for entry, event in events.items() if event == feedback.OUTCOMES[args.outcome]]
        fields = {"outcome": args.outcome, "checkpoint": checkpoint or ""}
        ref = episodes.record(change, scope, task, lesson, used, fields)
        dormant = feedback.record(change, events)
    _writing.report(Written(change, "recorded", ref), out)
    out.data |= {"outcome": args.outcome, "checkpoint": checkpoint}
    feedback_verb.report(events, [entry.id for entry in dormant], out)
