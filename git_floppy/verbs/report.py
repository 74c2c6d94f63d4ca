"""Write the state of the memory as one HTML page that needs no network, and print its path.

It shows the quota, growth over git history, what an agent loads and what falls off, stale and
unused notes, the links between notes, and every note with a search box.
"""

import os
from argparse import ArgumentParser, Namespace

from git_floppy.api.opening import open_memory
from git_floppy.report.destination import check_destination, default_path, write_page
from git_floppy.report.page import build_page
from git_floppy.verbs._outcome import Outcome, Verbatim

EXAMPLE = "git floppy report -o memory.html"

_STDOUT = "-"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="where to write it, or - for stdout (default: the cache folder)",
    )
    parser.add_argument("--private", action="store_true", help="include the private scopes")


def writes(args: Namespace) -> bool:
    return args.output not in (None, _STDOUT)


def run(args: Namespace, out: Outcome) -> None:
    layout = open_memory()
    if writes(args):
        out.notice(*check_destination(layout, args.output, private=args.private))
    page = build_page(layout, private=args.private)
    out.notice(*page.left_out)
    out.data |= {"path": None, "scopes": page.scopes, "notes": page.notes, "private": args.private}
    if args.output == _STDOUT:
        out.say(Verbatim(page.html))
        out.data["html"] = page.html
        return
    path = os.path.abspath(args.output or default_path(layout, private=args.private))
    write_page(path, page.html, private=args.private or not args.output)
    out.say(Verbatim(path))
    out.data["path"] = path
