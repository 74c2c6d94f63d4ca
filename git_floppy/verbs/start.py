"""Print what an agent needs to begin work, as one block.

It brings the stores up to date, and then prints problems, the status files, lifted sections, the
index, the other scopes, the best notes for --query, and reminders. A part that is broken is reported,
and the rest still prints.
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from git_floppy.agents.link import link_if_allowed
from git_floppy.base.errors import Exit, UsageError
from git_floppy.base.findings import Finding, errors_in
from git_floppy.base.outcome import Outcome
from git_floppy.base.readonly import is_readonly
from git_floppy.config import values
from git_floppy.layout.resolver import Layout, open_layout
from git_floppy.session.block import Budget, render
from git_floppy.session.pinned import pin, session_focus
from git_floppy.session.problems import reported
from git_floppy.session.start import Start

EXAMPLE = 'git floppy start --query "fix the flaky login test"'

_REFRESH_SECONDS = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--query", default="", metavar="TEXT", help="also give the best notes for this task")
    parser.add_argument("--budget", type=_budget, metavar="CHARS", help="fit the block to so many characters")
    parser.add_argument("--offline", action="store_true", help="do not fetch the stores")
    parser.add_argument("--focus", metavar="NAME", help="work under this focus (default: $FLOPPY_FOCUS)")
    parser.add_argument("--session", metavar="ID", help="keep the focus as it is now, for calls with this ID")


def writes(args: Namespace) -> bool:
    """Under FLOPPY_READONLY the block is still printed, and the stores are left as they are."""
    return args.session is not None


def run(args: Namespace, out: Outcome) -> None:
    if args.session == "":
        raise UsageError("the session id is empty", "give one, or leave out --session")
    layout = open_layout()
    problems = survey(layout, refresh=not args.offline)
    focus = session_focus(layout, args.focus, args.session)
    start = Start(layout, problems, focus, args.query)
    block = render(start.parts, args.budget)
    if focus and args.session:
        pin(layout, args.session, focus)
    out.say(block.text.removesuffix("\n"))
    out.data |= {
        "text": block.text,
        "repository": layout.repo.top,
        "memory_path": layout.project.root or None,
        "personal_status": layout.personal_status,
        "memory_language": layout.config.memory_language,
        "focus": focus and focus.name,
        "left_out": [cut._asdict() for cut in block.cuts],
    }
    if args.json:  # as text they are in the block already
        out.notice(*start.problems, *start.reminders)
    if errors_in(start.problems):
        out.exit = Exit.REFUSED
    link_if_allowed(layout, out)


def survey(layout: Layout, refresh: bool) -> list[Finding]:
    """What is wrong with the memory, after the stores have been brought up to date."""
    from git_floppy.publish.survey import open_problems

    findings: list[Finding] = []
    if refresh and not is_readonly() and (layout.stores or layout.memory_link):
        from git_floppy.publish.refresh import refresh_stores

        with reported(findings, "refreshing the stores"):
            findings += refresh_stores(layout, _REFRESH_SECONDS)
    with reported(findings, "looking for unpublished work"):
        findings += open_problems(layout)
    return findings


def _budget(text: str) -> Budget:
    try:
        return Budget(values.number_in(1)(text))
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
