"""Judge a change as `wrap` and the hooks would, and change nothing.

An error is what the change brings in or makes worse; a problem that was already there is a warning.
Without options the change is what `wrap` would take. Each PATH must be changed, and be memory, a
status file or a watched file.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.opening import open_memory
from git_floppy.base.errors import UsageError
from git_floppy.base.findings import Finding, condensed, errors_in
from git_floppy.base.text import count, listing
from git_floppy.commit.plan import Plan
from git_floppy.commit.request import Request
from git_floppy.guard.push import judge_range
from git_floppy.guard.staged import judge_staged
from git_floppy.layout.resolver import lenient_layout
from git_floppy.memory.checkouts import checkouts, code_checkout
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy guard\ngit floppy guard --range origin/main..HEAD"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="the files of the change")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--staged", action="store_true", help="judge the index, as pre-commit does")
    group.add_argument("--range", metavar="A..B", help="judge these commits, as pre-push does")


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    if args.paths and (args.staged or args.range):
        raise UsageError("paths cannot go with --staged or --range", "see: git floppy guard -h")
    if args.staged:
        _report(judge_staged(code_checkout(lenient_layout())).findings, "the staged change", out)
    elif args.range is not None:
        _report(judge_range(code_checkout(lenient_layout()), args.range), args.range, out)
    else:
        layout = open_memory()
        request = Request(list(map(layout.typed_path, args.paths)), must_be_changed=True)
        plan = Plan(layout, checkouts(layout), request)
        out.notice(*plan.remarks)
        out.data["files"] = plan.files
        _report(plan.findings, listing(plan.files) or "no change", out)


def _report(findings: list[Finding], subject: str, out: Outcome) -> None:
    out.report(condensed(findings))
    errors = errors_in(findings)
    out.say(f"refused, for {count(len(errors), 'error')}: {subject}" if errors else f"allowed: {subject}")
