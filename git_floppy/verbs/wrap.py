"""Check the memory, commit it and publish it, in every repository that holds a part of it.

Without paths it takes the changed memory, the status files and .floppy/config. With paths it takes
those, their index, and any finished note that the index newly points to. Your other work, staged or
not, stays as it is, and your unpushed code goes out only if you say so.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import UsageError
from git_floppy.base.outcome import Outcome
from git_floppy.commit.plan import Request
from git_floppy.layout.resolver import open_layout
from git_floppy.publish.options import Options
from git_floppy.publish.remote import check_branch_name
from git_floppy.publish.wrap import wrap

EXAMPLE = 'git floppy wrap\ngit floppy wrap -m "Note how staging resets" .agent-memory/staging-resets.md'


def add_arguments(parser: ArgumentParser, *, are_required: bool = False) -> None:
    parser.add_argument("paths", nargs="+" if are_required else "*", metavar="PATH", help="what to take")
    parser.add_argument("-m", "--message", metavar="MSG", required=are_required, help="the commit message")
    parser.add_argument("--all", action="store_true", help="also take the changed watched files")
    parser.add_argument(
        "--raise", dest="raise_quota", action="store_true", help="lift the ceilings that these notes fill"
    )
    parser.add_argument("--from-main", action="store_true", help="copy in notes left in the main checkout")
    parser.add_argument("--squash", action="store_true", help="drop a removed leak from unpushed commits")
    pushing = parser.add_mutually_exclusive_group()
    pushing.add_argument("--no-push", action="store_true", help="commit, and publish nothing")
    pushing.add_argument("--push-code", action="store_true", help="publish your unpushed code as well")
    parser.add_argument("--branch", metavar="NAME", help="publish to this branch, if yours is protected")


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    if args.message is not None and not args.message.strip():
        raise UsageError("the commit message is empty", "write one, or leave out -m")
    layout = open_layout(writing=True)
    if args.branch is not None:
        check_branch_name(layout.repo, args.branch)
    request = Request(list(map(layout.typed_path, args.paths)), args.all, args.raise_quota, args.from_main)
    wrap(layout, request, args.message, Options(args.no_push, args.push_code, args.branch, args.squash), out)
