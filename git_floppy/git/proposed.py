"""The commits that this clone has pushed for review. Once their branch is pruned, git no longer knows."""

from collections.abc import Mapping
from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.git.changes import History, commit_ids
from git_floppy.git.repo import DEFAULT_BRANCHES, Repo

_KEPT = 500


def proposed(repo: Repo) -> list[str]:
    return (files.read_text(f"{repo.state_dir}/proposed") or "").split()


def record_proposed(repo: Repo, tips: Mapping[str, str]) -> None:
    """`tips` go by the remote's branches. A push does not fail for want of this record."""
    if new := [oid for name, oid in tips.items() if name not in DEFAULT_BRANCHES]:
        with suppress(FloppyError, OSError):
            kept = list(dict.fromkeys([*proposed(repo), *new]))[-_KEPT:]
            files.write_text(f"{repo.state_dir}/proposed", "".join(f"{oid}\n" for oid in kept))


def was_pushed(repo: Repo, commit: str) -> bool:
    """Or was rebased since. That keeps its author, date and subject."""
    tips = proposed(repo)
    if not commit_ids(repo, [commit], History(tips, list(repo.remotes))):
        return True
    options = ("rev-list", "--encoding=UTF-8", "--format=%at %ae %s", "--ignore-missing")
    own = repo.git.text(*options, "-1", commit).split("\n")[1] if tips else ""
    return bool(own) and own in repo.git.text(*options, f"--max-age={own.split()[0]}", *tips).split("\n")
