"""How commits came to be here, as long as the reflogs tell."""

import re
from collections.abc import Collection, Iterator, Sequence

from git_floppy.git.changes import Commit, History, commit_ids
from git_floppy.git.repo import Repo
from git_floppy.git.run import literal

FOLD = "fold the unpushed memory"
SQUASH = "squash the memory"


def as_first_made(repo: Repo, commits: Sequence[Commit]) -> dict[str, list[str]]:
    """For each commit, those in the reflog that it may be a rebased copy of, earliest first.

    A copy keeps its date and subject. Commits that share both are told apart by their order.
    """
    listed = repo.git.lookup("rev-list", "--walk-reflogs", "-n1000", "--format=%at %s", "HEAD", "--") or ""
    entries: dict[str, dict[str, None]] = {}
    for oid, words in reversed(re.findall(r"(?m)^commit (\w+)\n(?:Reflog.*\n)*(\d.*)", listed)):
        entries.setdefault(words, {})[oid] = None
    alike: dict[str, list[str]] = {}
    for commit in commits:
        alike.setdefault(f"{commit.written_at} {commit.subject}", []).append(commit.oid)
    found: dict[str, list[str]] = {}
    for words, oids in alike.items():
        others = [
            oid for oid in entries.get(words, ()) if oid not in oids and not repo.is_ancestor(oid, oids[-1])
        ]
        step = 1 if len(others) % len(oids) else len(oids)
        found |= {oid: others[number % step :: step] for number, oid in enumerate(oids)}
    return found


def in_reflogs(repo: Repo, command: str) -> set[str]:
    """The commits that this command of git's has made here."""
    walk = ("--walk-reflogs", "--ignore-missing", "--branches", "HEAD", f"--grep-reflog=^{command}")
    return set((repo.git.lookup("log", "--format=%H", "--no-show-signature", *walk, "--") or "").split())


def visited(repo: Repo) -> list[str]:
    """The commits that this worktree has been at, latest first."""
    return (repo.git.lookup("rev-list", "--walk-reflogs", "-n1000", "HEAD", "--") or "").split()


def before_a_reset(repo: Repo) -> str | None:
    """The commit that this worktree was at, if the last thing that moved it was a reset."""
    log = ("log", "--format=%H %gs", "--no-show-signature", "--walk-reflogs", "-n2", "HEAD", "--")
    found = re.match(r"\w+ reset: .*\n(\w+)", repo.git.lookup(*log) or "")
    return found[1] if found else None


def has_reset_since(repo: Repo, when: int) -> bool:
    """Aborting a merge, a pick or a revert is a reset. A rebase does not log what it skips."""
    log = ("log", "--format=%gd %gs", "--date=unix", "--no-show-signature", "--walk-reflogs", "-n1000")
    entries = repo.git.lookup(*log, "HEAD", "--") or ""
    times = re.findall(r"(?m)^HEAD@\{(\d+)\} (?:reset:|.*\((?:abort|finish)\):)", entries)
    return any(int(each) >= when for each in times)


def messages_changing(repo: Repo, path: str) -> list[str]:
    """Of the commits that this worktree has lately been at."""
    log = ("-c", "log.follow=false", "log", "--format=%B", "-z", "--no-show-signature", "--walk-reflogs")
    return (repo.git.lookup(*log, "--since=90.days", "HEAD", "--", *literal([path])) or "").split("\0")


def rebases(repo: Repo) -> dict[str, tuple[str, str]]:
    """For the last commit of each rebase: what its branch was at before, and what it went onto."""
    return {new: (old, found[1]) for old, new, found in _branch_moves(repo, r".*finish.* onto (\w+)")}


def folds(repo: Repo) -> list[tuple[str, str]]:
    """What a branch was at before and after each fold or squash."""
    return [(old, new) for old, new, _ in _branch_moves(repo, f"floppy: (?:{FOLD}|{SQUASH})")]


def _branch_moves(repo: Repo, reason: str) -> Iterator[tuple[str, str, re.Match[str]]]:
    log = ("log", "--format=%H %gD %gs", "--no-show-signature", "--walk-reflogs", "--branches", "-n1000")
    entries = re.findall(r"(?m)^(\w+) (\S+)@\{(\d+)\} (.*)", repo.git.lookup(*log) or "")
    at = {(ref, int(age)): oid for oid, ref, age, _ in entries}
    for oid, ref, age, words in entries:
        if (found := re.fullmatch(reason, words)) and (before := at.get((ref, int(age) + 1))):
            yield before, oid, found


def once_tracked(repo: Repo, remote: str) -> dict[str, str]:
    """The commits that a remote's branches have been at, each with that branch's tracking ref."""
    log = ("log", "--format=%H %gD", "--no-show-signature", "--walk-reflogs", f"--remotes={remote}", "-n1000")
    return dict(re.findall(r"(?m)^(\w+) (\S+)@\{\d+\}$", repo.git.lookup(*log) or ""))


def pushed_from_here(repo: Repo, tracking_ref: str, among: Collection[str]) -> set[str]:
    """The commits that this clone brought to a remote's branch, by pushes that ended `among` these."""
    log = ("log", "--format=%H %gs", "--no-show-signature", "--walk-reflogs", tracking_ref, "--")
    entries = [line.partition(" ")[::2] for line in (repo.git.lookup(*log) or "").split("\n")]
    found = set()
    for place, (tip, reason) in enumerate(entries):
        if tip in among and reason == "update by push":
            found |= commit_ids(repo, [tip], History([oid for oid, _ in entries[place + 1 : place + 2]]))
    return found
