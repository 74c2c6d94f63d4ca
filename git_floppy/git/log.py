"""The commits that changed some folders, with who wrote them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.git.changes import RAW, Change, History, parse_change
from git_floppy.git.repo import Repo
from git_floppy.git.run import literal

_FORMAT = "--format=%H%x00%aI%x00%at%x00%aN%x00%aE%x00%B"
_PINNED = (
    "--no-show-signature",
    "--no-notes",
    "--no-color",
    "--encoding=UTF-8",
    "--root",
    "--ignore-missing",
)
# As GitHub, GitLab and git word it. A pull's merge has "of URL".
_MERGE = re.compile(
    r"Merge (?:pull request #\d+ from [^/\s]+/(\S+)|branch '([^']+)'(?! of)|remote-\S+ branch '[^/]+/(.+?)')"
)


class LoggedCommit(NamedTuple):
    oid: str
    # In ISO 8601, and in seconds since 1970.
    date: str
    written_at: int
    author: str
    address: str
    message: str
    changes: list[Change]

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def log(repo: Repo, tips: Sequence[str], known: History, folders: Sequence[str]) -> list[LoggedCommit]:
    """Newest first, and without merges, whose changes are those of other commits."""
    request = "".join(f"{line}\n" for line in (*tips, *(f"^{oid}" for oid in known.commits))).encode()
    walk = ("--no-merges", "--full-history", "--date-order", "--stdin", "--", *literal(folders))
    command = ("-c", "log.follow=false", "log", _FORMAT, *_PINNED, *RAW, *walk)
    fields = iter(repo.git.fields(*command, stdin=request) if tips else ())
    found: list[LoggedCommit] = []
    for field in map(str.lstrip, fields):
        if field.startswith(":"):
            found[-1].changes.append(parse_change(field, next(fields)))
        else:
            date, seconds, author, address, message = (next(fields) for _ in range(5))
            found.append(LoggedCommit(field, date, int(seconds), author, address, message, []))
    return found


def branch_as_of(repo: Repo, tip: str, moment: str | None) -> list[str]:
    """Its last commit before then, if any. What a later merge has brought may have been written earlier."""
    return (
        repo.git.text("rev-list", "-1", "--first-parent", f"--until={moment}", tip).split() if moment else []
    )


def merged_branches(repo: Repo, tip: str) -> dict[str, str]:
    """For each commit that a merge brought to this branch, the branch that its message names."""
    listed = repo.git.text("rev-list", "--encoding=UTF-8", "--format=%P%x00%s", tip).split("\n")
    commits = {x[7:]: rest.split("\0", 1) for x, rest in zip(listed[::2], listed[1::2], strict=False)}
    line, oid = [], tip
    while oid in commits:
        line.append(oid)
        oid = commits[oid][0].partition(" ")[0]
    found = dict.fromkeys(line, "")
    for parents, subject in (commits[oid] for oid in reversed(line)):
        named = _MERGE.match(subject)
        waiting = parents.split()[1:]
        while waiting:
            if (oid := waiting.pop()) not in found and oid in commits:
                found[oid] = next(filter(None, named.groups())) if named else ""
                waiting += commits[oid][0].split()
    return {oid: name for oid, name in found.items() if name}
