"""The commits that this clone has pushed for review. Once their branch is pruned, git no longer knows."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.git.changes import History, commit_ids
from git_floppy.git.repo import DEFAULT_BRANCHES, Repo

_KEPT = 500


def proposed(repo: Repo) -> list[str]:
    """With those whose push may have failed, which pre-push cannot know."""
    return list(dict.fromkeys(line.partition(" ")[0] for line in _lines(repo)))


def delivered(repo: Repo, remotes: Collection[str]) -> list[str]:
    """Those that surely reached one of these remotes."""
    return [oid for oid, _, remote in (line.partition(" ") for line in _lines(repo)) if remote in remotes]


def record_proposed(repo: Repo, tips: Mapping[str, str], delivered_to: str = "") -> None:
    """`tips` go by the remote's branches. A push does not fail for want of this record."""
    if new := [f"{oid} {delivered_to}".strip() for name, oid in tips.items() if name not in DEFAULT_BRANCHES]:
        with suppress(FloppyError, OSError):
            kept = list(dict.fromkeys([*_lines(repo), *new]))[-_KEPT:]
            files.write_text(f"{repo.state_dir}/proposed", "".join(f"{line}\n" for line in kept))


def _lines(repo: Repo) -> list[str]:
    return (files.read_text(f"{repo.state_dir}/proposed") or "").splitlines()


def was_pushed(repo: Repo, commit: str) -> bool:
    """Or was rebased since."""
    tips = proposed(repo)
    if not commit_ids(repo, [commit], History(tips, list(repo.remotes))):
        return True
    return has_the_like(repo, tips, commit)


def branch_delivered_to(repo: Repo, remote: str, commit: str) -> str | None:
    """One that is still where our push of that commit, or of a copy, has left it."""
    if not (tips := set(delivered(repo, [remote]))):
        return None
    prefix = f"refs/remotes/{remote}/"
    refs = map(
        str.split, repo.git.text("for-each-ref", "--format=%(objectname) %(refname)", prefix).splitlines()
    )
    found = (ref for oid, ref in refs if oid in tips and has_the_like(repo, [oid], commit))
    return next((ref.removeprefix(prefix) for ref in found), None)


def has_the_like(repo: Repo, tips: Collection[str], commit: str) -> bool:
    """Whether their history has a commit of this one's author, date and subject."""
    options = ("rev-list", "--encoding=UTF-8", "--format=%at %ae %s", "--ignore-missing")
    own = repo.git.text(*options, "-1", commit).split("\n")[1] if tips else ""
    return bool(own) and own in repo.git.text(*options, f"--max-age={own.split()[0]}", *tips).split("\n")
