"""A restore as its user meets it: the plan, the question, and the way back."""

import sys

from git_floppy.base.errors import FloppyError, PartlyDone
from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.terminal import is_interactive
from git_floppy.base.text import count, one_line, printable
from git_floppy.checkpoints.catalog import details
from git_floppy.checkpoints.journal import restore_command
from git_floppy.checkpoints.progress import on_stderr
from git_floppy.checkpoints.restore import Restore
from git_floppy.verbs._checkpoint_wording import left_alone
from git_floppy.verbs._outcome import Outcome


def run_restore(restore: Restore, out: Outcome, *, dry_run: bool, yes: bool) -> None:
    plan, target = restore.plan, restore.target.id
    out.data |= {
        "id": target,
        "dry_run": dry_run,
        "plan": plan.by_action(),
        "blocked": sorted(plan.blocked),
        "left_alone": {"memory": plan.memory, "ignored": plan.ignored, "nested": plan.nested},
        "saved": None,
        "undo": None,
    }
    steps = [f"{action:<9} {one_line(path)}" for action, paths in plan.by_action().items() for path in paths]
    if steps and not (dry_run or yes) and is_interactive():
        _ask([*steps, *_remarks(restore), *_blocked_lines(restore)], f"restore checkpoint {target}?")
    else:
        out.say(*steps)
        out.notice(*_remarks(restore))
        if steps and not (dry_run or yes):
            out.notice(*_blocked_lines(restore))
            raise FloppyError("nothing was restored: there is no terminal to ask at", "add --yes to go ahead")
    if dry_run:
        out.notice(*_blocked_lines(restore))
        out.say(f"a restore of {target} would change {count(len(steps), 'file')}")
    elif steps:
        _carry_out(restore, out)
    else:
        restore.settle()
        if plan.blocked:
            raise FloppyError("nothing was restored", _again(restore), _findings(plan.blocked))
        out.say(f"nothing to restore from checkpoint {target}")


def _carry_out(restore: Restore, out: Outcome) -> None:
    done = restore.carry_out(on_stderr)
    out.data |= {"saved": done.saved, "undo": done.undo, "failed": sorted(done.failed)}
    changed = len(restore.plan.changes) - len(done.failed)
    out.say(f"restored {count(changed, 'file')} from checkpoint {restore.target.id}")
    if done.saved != done.undo:
        out.say(f"the half-restored state is checkpoint {done.saved}")
    out.say(f"to come back: {restore_command(restore.store, done.undo, restore.paths)}")
    if missed := restore.plan.blocked | done.failed:
        raise PartlyDone(
            f"{count(len(missed), 'file')} could not be restored", _again(restore), _findings(missed)
        )


def _ask(lines: list[str], question: str) -> None:
    sys.stderr.write(printable("\n".join([*lines, f"{question} [y/N] "])))
    sys.stderr.flush()
    if sys.stdin.buffer.readline().strip().lower() not in (b"y", b"yes"):
        raise FloppyError("nothing was restored")


def _remarks(restore: Restore) -> list[str]:
    plan, repo = restore.plan, restore.store.repo
    remarks = [
        *left_alone("the memory (name a path in it to restore that)", plan.memory),
        *left_alone("ignored when the checkpoint was saved", plan.ignored),
        *left_alone("nested repositories", plan.nested),
    ]
    then = details(restore.store, restore.target)
    if then.head and (then.branch, then.head) != (repo.branch(), repo.commit()):
        remarks.append(f"HEAD stays where it is; it was at {then.head[:9]} on {then.branch or 'no branch'}")
    return remarks


def _blocked_lines(restore: Restore) -> list[str]:
    return [one_line(f"cannot restore {path}: {reason}") for path, reason in restore.plan.blocked.items()]


def _findings(reasons: dict[str, str]) -> list[Finding]:
    return [Finding("not-restored", ERROR, path, reason) for path, reason in sorted(reasons.items())]


def _again(restore: Restore) -> str:
    return f"clear the way, then run: {restore_command(restore.store, restore.target.id, restore.paths)}"
