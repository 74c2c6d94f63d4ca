"""Record a run: its task, how it ended and its lesson, with feedback on the notes that it used.

An episode is private unless --scope says otherwise. `distill` turns lessons into notes.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import UsageError
from git_floppy.base.outcome import Outcome
from git_floppy.checkpoints.latest import latest_checkpoint_id
from git_floppy.formats.kinds import EPISODES_FOLDER
from git_floppy.layout.scope import PRIVATE, SCOPE_NAMES
from git_floppy.learning import episodes, feedback
from git_floppy.notes.writing import text_or_stdin, typed_text
from git_floppy.verbs import _foresight, _reading, _replies
from git_floppy.verbs import feedback as feedback_verb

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
    task = typed_text(args.task).strip()
    if not task:
        raise UsageError("the task is empty", "say in --task what the run set out to do")
    lesson = text_or_stdin(args.lesson) if args.lesson and args.lesson.strip() else ""
    catalog = _reading.catalog_for(args, writing=True)
    layout = catalog.layout
    scope = layout.scopes[args.scope or PRIVATE].require()
    _foresight.refuse_closed_links(layout, scope, f"{EPISODES_FOLDER}/new-episode.md", task, lesson)
    events = feedback.judge(catalog, args.outcome, args.used, args.recalled, args.missed)
    used = [entry for entry, event in events.items() if event == feedback.OUTCOMES[args.outcome]]
    checkpoint = latest_checkpoint_id(layout.repo, layout.config)
    fields = {"outcome": args.outcome, "checkpoint": checkpoint or ""}
    entry = episodes.record(catalog, scope, task, lesson, used, fields)
    _replies.report(catalog, "recorded", entry, out)
    out.data |= {"outcome": args.outcome, "checkpoint": checkpoint}
    feedback_verb.record(catalog, events, out)
