"""Start a memory in this repository."""

import os
from argparse import ArgumentParser, Namespace

from git_floppy.base import files
from git_floppy.base.outcome import Outcome
from git_floppy.config.edit import write_settings
from git_floppy.config.layers import COMMITTED, load_config
from git_floppy.git.repo import discover
from git_floppy.layout.resolver import open_layout

EXAMPLE = "git floppy init"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--no-hooks", action="store_true", help="do not install the git hooks")


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    repo = discover()
    write_settings(repo, COMMITTED, {"memory_dir": load_config(repo).memory_dir})
    layout = open_layout(writing=True)
    memory = layout.config.memory_dir
    starters = {
        f"{memory}/MEMORY.md": "# Memory index\n",
        f"{memory}/.gitignore": "/private\n/common\n",
        layout.config.statuses_now: "# Now\n",
    }
    for typed, text in starters.items():
        if not os.path.lexists(path := layout.real_path(typed)):
            files.write_text(path, text)
