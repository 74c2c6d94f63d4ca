"""What the shell hooks and the merge driver run. It prints nothing when all is well."""

import os
import sys
from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import Exit, FloppyError, UsageError
from git_floppy.base.findings import condensed, errors_in
from git_floppy.base.text import count
from git_floppy.layout.resolver import lenient_layout
from git_floppy.memory.checkouts import code_checkout
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy git-hook pre-commit"

_OPERANDS = {"pre-commit": 0, "pre-push": 2, "merge": 4}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("event", choices=_OPERANDS)
    parser.add_argument("operands", nargs="*", help="pre-push: REMOTE URL; merge: BASE OURS THEIRS PATH")


def writes(args: Namespace) -> bool:
    return False  # it writes only what the git that called it is about to


def run(args: Namespace, out: Outcome) -> None:
    if len(args.operands) != _OPERANDS[args.event]:
        raise UsageError(f"{args.event} takes {count(_OPERANDS[args.event], 'argument')}")
    checkout = code_checkout(lenient_layout(may_be_bare=args.event == "pre-push"))
    if args.event == "merge":
        from git_floppy.merge.driver import merge_for_git

        is_clean, findings = merge_for_git(checkout, *args.operands)
        out.exit = Exit.OK if is_clean else Exit.REFUSED
        out.notice(*findings)
        return
    if args.event == "pre-commit":
        from git_floppy.guard.staged import amend_index, judge_staged

        findings, amendments, remarks, removing_from, as_merge = judge_staged(checkout)
        if as_merge and not errors_in(findings):
            from git_floppy.commit.removals import record_removals

            record_removals(checkout, as_merge)
        for each in removing_from:
            from git_floppy.commit.amending import withdraw_made_private

            withdraw_made_private(each, is_allowed=not errors_in(findings))
        # The pre-commit framework fails a hook that changes the index. pre-push then stops the pointer.
        if amendments and not errors_in(findings) and "PRE_COMMIT" not in os.environ:
            amend_index(checkout, amendments)
            out.notice(*remarks)
    else:
        from git_floppy.commit.removals import record_removals
        from git_floppy.guard.push import judge_push

        record_removals(checkout, checkout.repo.objects.commit("HEAD"))
        ref_lines = sys.stdin.buffer.read().decode(errors="replace")
        findings = judge_push(checkout, args.operands[0], args.operands[1], ref_lines)
    out.notice(*condensed(findings))
    if errors := errors_in(findings):
        raise FloppyError(f"git floppy stopped this {args.event[4:]}, for {count(len(errors), 'error')}")
