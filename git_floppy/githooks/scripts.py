"""The clone's copy of the shell scripts, which keeps working when the program is gone."""

import os
import sys
from importlib import import_module

from git_floppy.base import files
from git_floppy.git.repo import Repo
from git_floppy.githooks import blocks

HOOKS = ("pre-commit", "pre-push")
SHEBANG = "#!/bin/sh\n"
_COPIED = ("gate.sh", "program.sh", "merge.sh", "pre-commit.sh", "pre-push.sh")


def folder(repo: Repo) -> str:
    return f"{repo.state_dir}/hooks"


def shipped(name: str) -> str:
    # By name, because only an installed package has hooks/ below git_floppy.
    return blocks.read(os.path.join(import_module("git_floppy.hooks").__path__[0], name))


def locate(name: str) -> str:
    """Shell code that sets $floppy to a script. It names no machine's path, so it can be committed."""
    return f'floppy="$(git rev-parse --path-format=absolute --git-common-dir)/floppy/hooks/{name}"'


def calling_line(hook: str) -> str:
    """The line that runs our check from someone else's hook; it does nothing in a clone without it."""
    return f'{locate(f"{hook}.sh")}; [ ! -f "$floppy" ] || . "$floppy"'


def install(repo: Repo) -> None:
    for name in _COPIED:
        blocks.write(f"{folder(repo)}/{name}", shipped(name))
    blocks.write(f"{folder(repo)}/program", f"{_this_program()}\n")


def uninstall(repo: Repo) -> None:
    import shutil

    if os.path.isdir(folder(repo)):
        shutil.rmtree(folder(repo))


def are_present(repo: Repo) -> bool:
    return all(os.path.isfile(f"{folder(repo)}/{name}") for name in _COPIED)


def are_current(repo: Repo) -> bool:
    return all(blocks.read(f"{folder(repo)}/{name}") == shipped(name) for name in _COPIED)


def recorded_program(repo: Repo) -> str:
    return os.fsdecode(files.read_bytes(f"{folder(repo)}/program") or b"").removesuffix("\n")


def _this_program() -> str:
    # Not resolved: the link that pipx, uv or install.sh makes outlives the environment behind it.
    if os.path.basename(sys.argv[0]) == "git-floppy":
        return os.path.abspath(sys.argv[0])
    return os.path.join(os.path.dirname(sys.executable), "git-floppy")
