"""Save the files of the workspace, and bring them back as they were.

A checkpoint holds tracked and untracked, unignored files byte for byte. It is kept outside the
repository and is never pushed. An ID is what `list` shows, its first four or more digits, or `latest`.
"""

import os
from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import UsageError
from git_floppy.base.findings import ERROR
from git_floppy.base.paths import below
from git_floppy.checkpoints.catalog import LATEST
from git_floppy.checkpoints.journal import interruption_warnings
from git_floppy.checkpoints.store import Store
from git_floppy.config.layers import COMMITTED, Config, load_config
from git_floppy.config.values import number
from git_floppy.formats import kinds
from git_floppy.git.repo import Repo, discover
from git_floppy.verbs import _checkpoint_actions as actions
from git_floppy.verbs._outcome import Outcome

EXAMPLE = """\
git floppy checkpoint save -m "before the upgrade"
git floppy checkpoint diff
git floppy checkpoint restore latest"""


def add_arguments(parser: ArgumentParser) -> None:
    subparsers = parser.add_subparsers(dest="action", metavar="ACTION", prog=parser.prog)

    def action(name: str, summary: str) -> ArgumentParser:
        return subparsers.add_parser(name, help=summary, description=f"{summary.capitalize()}.")

    save = action("save", "save the workspace, unless nothing has changed")
    save.add_argument("-m", "--message", "--label", default="", metavar="LABEL", help="shown in the list")
    action("list", "list the checkpoints, newest first (the default)")
    diff = action("diff", "show which files differ")
    diff.add_argument("old", nargs="?", default=LATEST, metavar="ID", help="the old side (default: latest)")
    diff.add_argument("new", nargs="?", metavar="ID", help="the new side (default: the workspace)")
    diff.add_argument("-p", "--patch", action="store_true", help="show the changed lines too")
    restore = action("restore", "save the present state, then bring back the files of a checkpoint")
    restore.add_argument("id", metavar="ID", help="the checkpoint")
    restore.add_argument("paths", nargs="*", metavar="PATH", help="only these (default: all but the memory)")
    restore.add_argument("-n", "--dry-run", action="store_true", help="show the plan and change nothing")
    restore.add_argument("-y", "--yes", action="store_true", help="do not ask; needed without a terminal")
    prune = action("prune", "drop the checkpoints that meet every condition given")
    prune.add_argument("ids", nargs="*", metavar="ID", help="only these")
    prune.add_argument("--keep", type=number, metavar="N", help="spare the newest N")
    prune.add_argument("--older-than", type=number, metavar="DAYS", help="only those older than this")
    prune.add_argument("-n", "--dry-run", action="store_true", help="show what would be dropped")
    action("gc", "free the space that no checkpoint uses")
    action("verify", "check that every checkpoint can be read back")


def writes(args: Namespace) -> bool:
    return args.action in ("save", "gc") or (args.action in ("restore", "prune") and not args.dry_run)


def run(args: Namespace, out: Outcome) -> None:
    repo = discover()
    store = Store(repo, _config(repo, args.action, out))
    match args.action:
        case "save":
            actions.save(store, args.message, out)
        case "diff":
            actions.diff(store, args.old, args.new, args.patch, out)
        case "restore":
            _restore(store, args, out)
        case "prune":
            actions.prune(store, args.ids, args.keep, args.older_than, args.dry_run, out)
        case "gc":
            actions.gc(store, out)
        case "verify":
            actions.verify(store, out)
        case _:
            actions.show_list(store, out)
    out.notice(*interruption_warnings(store))


def _restore(store: Store, args: Namespace, out: Outcome) -> None:
    from git_floppy.checkpoints.restore import Restore
    from git_floppy.verbs._restore_dialogue import run_restore

    restore = Restore(store, args.id, [_in_workspace(store.repo, path) for path in args.paths])
    run_restore(restore, out, dry_run=args.dry_run, yes=args.yes)
    memory = {below(change.path, store.config.memory_dir) or "": change for change in restore.plan.changes}
    came_or_went = (path for path, change in memory.items() if not (change.old and change.new))
    if any(map(kinds.is_note, came_or_went)) and not any(map(kinds.is_index, memory)):
        out.notice(
            "this restore leaves the index as it is; to make it match the notes, run: git floppy index"
        )


def _config(repo: Repo, action: str | None, out: Outcome) -> Config:
    """A broken `.floppy/config` may be the very thing to undo, so it does not bar the way back."""
    config = load_config(repo, strict=False)
    errors = [finding for finding in config.findings if finding.severity == ERROR]
    committed = config.layers[COMMITTED].findings
    if errors and (action in ("save", "prune", "gc") or any(error not in committed for error in errors)):
        return load_config(repo)
    out.notice(*(error.as_warning("the line is skipped") for error in errors))
    out.notice(*(each for each in config.findings if each not in errors and "checkpoint" in each.message))
    return config


def _in_workspace(repo: Repo, argument: str) -> str:
    """Below the top, the path is taken as typed: a symlink on it may be what is to be undone."""
    if not argument:
        raise UsageError("an empty PATH names nothing", "leave it out to restore the whole workspace")
    given = os.path.abspath(argument)
    parts = given.split("/")
    for length in range(1, len(parts) + 1):
        start = os.path.realpath("/".join(parts[:length]) or "/")
        if (inside := below(start, repo.top)) is not None:
            return "/".join(filter(None, [inside, *parts[length:]]))
    raise UsageError(f"{argument} is outside this workspace")
