"""Check the memory, commit it and publish it, in every repository that holds a part of it.

Without paths it takes the changed memory, the status files and .floppy/config. With paths it takes
those and their index, less its pointers to new notes that they do not link to. Your other work, staged or
not, stays as it is, and your own unpushed commits go out only if you say so. Earlier wraps that were
not pushed are folded into one, so that no draft leaves.
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from git_floppy.api import Memory
from git_floppy.base.errors import Exit
from git_floppy.base.text import listing
from git_floppy.git.repo import discover
from git_floppy.publish.wrap import Published
from git_floppy.verbs._outcome import Outcome

EXAMPLE = 'git floppy wrap\ngit floppy wrap -m "Note how staging resets" .agent-memory/staging-resets.md'


def add_arguments(parser: ArgumentParser, *, are_required: bool = False) -> None:
    parser.add_argument("paths", nargs="+" if are_required else "*", metavar="PATH", help="what to take")
    parser.add_argument("-m", "--message", metavar="MSG", required=are_required, help="the commit message")
    add_options(parser)


def add_options(parser: ArgumentParser) -> None:
    """Those that `check` has too."""
    parser.add_argument("--all", action="store_true", help="also take the changed watched files")
    parser.add_argument(
        "--raise", dest="raise_quota", action="store_true", help="lift the ceilings that these notes fill"
    )
    parser.add_argument(
        "--from-main",
        action="store_true",
        help="move the named notes here from the main checkout, or copy all",
    )
    parser.add_argument("--squash", action="store_true", help="drop a removed leak from unpushed commits")
    pushing = parser.add_mutually_exclusive_group()
    pushing.add_argument("--no-push", action="store_true", help="commit, and publish nothing")
    pushing.add_argument("--push-code", action="store_true", help="publish your unpushed code as well")
    parser.add_argument("--branch", metavar="NAME", help="publish to this branch, if yours is protected")


def writes(args: Namespace) -> bool:
    return True


def options(args: Namespace) -> dict[str, Any]:
    names = ("all", "raise_quota", "from_main", "squash", "no_push", "push_code", "branch")
    return {name: getattr(args, name) for name in names}


def run(args: Namespace, out: Outcome) -> None:
    published = Memory(discover()).wrap(*args.paths, message=args.message, **options(args))
    for each in published.repositories:
        if each.commit:
            out.say(f"committed {each.commit[:9]} to {each.name}: {listing(each.files, 6)}")
    if not any(each.commit for each in published.repositories):
        out.say("nothing new to commit")
    report(published, out)


def report(published: Published, out: Outcome) -> None:
    out.notice(*published.remarks, *published.findings)
    out.say(published.summary)
    out.data["repositories"] = [each._asdict() for each in published.repositories]
    if not published.ok:
        out.exit = Exit.PARTIAL
