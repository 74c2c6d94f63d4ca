"""Hooks declared in git's configuration, which git runs from 2.54 on, whoever owns the hook files."""

import re

from git_floppy.git.repo import Repo
from git_floppy.githooks import scripts


def _section(hook: str) -> str:
    return f"hook.floppy-{hook}"


def is_supported(repo: Repo) -> bool:
    version = tuple(map(int, re.findall(r"\d+", repo.git.text("version"))[:2]))
    return version >= (2, 54)


def is_declared(repo: Repo, hook: str) -> bool:
    return f"{_section(hook)}.command" in repo.settings


def runs(repo: Repo, hook: str) -> bool:
    if not is_declared(repo, hook):
        return False
    # An older git has no such command. A newer one marks a disabled hook on its line.
    return f"floppy-{hook}" in (repo.git.lookup("hook", "list", hook) or "").split("\n")


def install(repo: Repo, hook: str) -> None:
    uninstall(repo, hook)
    repo.git.run("config", "--local", f"{_section(hook)}.command", scripts.calling_line(hook))
    repo.git.run("config", "--local", f"{_section(hook)}.event", hook)


def uninstall(repo: Repo, hook: str) -> bool:
    if not is_declared(repo, hook):
        return False
    return repo.git.attempt("config", "--local", "--remove-section", _section(hook)).status == 0
