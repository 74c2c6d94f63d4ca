"""Install, remove or inspect the pre-commit and pre-push hooks and the merge driver.

One install serves every worktree. A hook that is already there keeps running, and `uninstall` puts
it back. A committed or global hook file, such as husky's, changes only with --write; without it,
the line to add is printed.

`install` exits 3, and `status` exits 1, if a hook would not run.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import Exit, UsageError
from git_floppy.config.layers import load_config
from git_floppy.git.repo import discover
from git_floppy.githooks import driver, health, scripts
from git_floppy.githooks.removal import uninstall_hooks
from git_floppy.githooks.site import Site
from git_floppy.layout.resolver import Layout
from git_floppy.verbs._hooks import install, report_states
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy hooks install\ngit floppy hooks status"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=("install", "uninstall", "status"),
        default="status",
        help="default: status",
    )
    parser.add_argument("--write", action="store_true", help="also edit committed or global hook files")


def writes(args: Namespace) -> bool:
    return bool(args.action != "status")


def run(args: Namespace, out: Outcome) -> None:
    if args.write and args.action == "status":
        raise UsageError("--write goes with install or uninstall", "run: git floppy hooks install --write")
    # No memory is needed: the clone of a store has none, and a broken configuration must not keep
    # anyone from removing the hooks.
    repo = discover()
    layout = Layout(repo, load_config(repo, strict=args.action == "install"))
    if args.action == "install":
        install(layout, out, write=args.write)
        if health.hook_findings(layout):
            out.exit = Exit.PARTIAL
    elif args.action == "uninstall":
        removed, left = uninstall_hooks(layout, write=args.write)
        out.say("removed the hooks and the merge driver" if removed else "the hooks were not installed")
        out.notice(*left)
        out.data["removed"] = removed
    else:
        _status(layout, out)


def _status(layout: Layout, out: Outcome) -> None:
    site = Site(layout.repo)
    dead = health.state_findings(report_states(site, out))
    registered = driver.is_registered(layout) and scripts.are_present(layout.repo)
    out.say(f"merge driver: {'registered' if registered else 'not registered'}")
    out.data["merge_driver"] = registered
    out.notice(*dead, *health.upkeep_findings(layout, site))
    if dead:
        out.exit = Exit.REFUSED
