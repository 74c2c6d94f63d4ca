"""What differs between commits, the index and the working tree."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from git_floppy.git.objects import TreeEntry
from git_floppy.git.repo import Repo, open_clone
from git_floppy.git.run import literal

# Pinned, so that no diff or log setting of the user's changes what we see.
RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")

UNTRACKED = "??"
IGNORED = "!!"


class Change(NamedTuple):
    path: str
    old: TreeEntry | None
    new: TreeEntry | None


class Commit(NamedTuple):
    oid: str
    parents: tuple[str, ...]
    committer: str
    message: str
    # For a merge, only the paths that differ from every parent; `old` is then the first parent's.
    changes: list[Change]
    # In seconds since 1970.
    written_at: int
    committed_at: int

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def title(self) -> str:
        return f"{self.oid[:9]} {self.subject}"

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


class History(NamedTuple):
    """All that some commits, and the tracking refs of some remotes, lead back to."""

    commits: Sequence[str] = ()
    remotes: Sequence[str] = ()

    def plus(self, commits: Iterable[str]) -> "History":
        return self._replace(commits=[*self.commits, *commits])


def uncommitted(repo: Repo, paths: Sequence[str] = ("",), *, ignored: bool = False) -> dict[str, str]:
    """The two-letter `git status` code of each changed or untracked file at or below `paths`.

    With `ignored`, what git ignores is there too, as IGNORED; a whole folder ends with a slash.
    """
    options = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"]
    if ignored:
        options.append("--ignored=matching")
    return {line[3:]: line[:2] for line in repo.git.fields("status", *options, "--", *literal(paths))}


def overlooked(repo: Repo, paths: Sequence[str]) -> list[str]:
    """The files marked assume-unchanged, or skip-worktree other than by a sparse checkout."""
    listed = repo.git.fields("ls-files", "-z", "-v", "--", *literal(paths)) if paths else []
    return [line[2:] for line in listed if line[0].islower() or (line[0] == "S" and not repo.may_be_sparse)]


def between(repo: Repo, old: str | None, new: str) -> list[Change]:
    """The files that differ between two commits or trees; None is the empty tree."""
    return _changes(repo.git.fields("diff-tree", "-r", *RAW, old or empty_tree(repo), new))


def tree_of(repo: Repo, commit: str | None) -> str:
    return repo.objects.root_tree(commit) if commit else empty_tree(repo)


def staged(repo: Repo, head: str | None) -> list[Change]:
    options = ("--cached", "--ita-invisible-in-index", *RAW)
    return _changes(repo.git.fields("diff-index", *options, head or empty_tree(repo), "--"))


def empty_tree(repo: Repo) -> str:
    return repo.git.text("hash-object", "-t", "tree", "--stdin")


def commits(repo: Repo, tips: Sequence[str], known: History, within: Sequence[str] = ()) -> list[Commit]:
    """The commits that lead to `tips` and are not `known`, parents first, with changes `within` any paths."""
    paths = literal(within)
    options = ("--topo-order", "--reverse", "--encoding=UTF-8", "--format=%at %ct %P%x00%ce%x00%B%x00")
    words = _rev_list(repo, tips, known, *options).split("\0")
    found = {}
    for header, committer, message in zip(words[::3], words[1::3], words[2::3], strict=False):
        _, oid, written, committed, *parents = header.split()
        found[oid] = Commit(oid, tuple(parents), committer, message, [], int(written), int(committed))
    if found:
        git = repo.git.with_env(GIT_NO_REPLACE_OBJECTS="1")
        request = "".join(f"{oid}\n" for oid in found).encode()
        fields = iter(
            git.fields("diff-tree", "--stdin", "-r", "-c", "--root", *RAW, "--", *paths, stdin=request)
        )
        for field in fields:
            if not field.startswith(":"):
                current = found[field]
            else:
                current.changes.append(parse_change(field, next(fields)))
    return list(found.values())


def leading_to(commits: Sequence[Commit], tip: str) -> list[Commit]:
    """Of these, which have their parents first."""
    wanted, found = {tip}, []
    for commit in reversed(commits):
        if commit.oid in wanted:
            wanted.update(commit.parents)
            found.append(commit)
    return found[::-1]


def bases(repo: Repo, commits: Sequence[Commit]) -> list[str]:
    """The latest commits that these are built on."""
    inside = {commit.oid for commit in commits}
    parents = (parent for commit in commits for parent in commit.parents if parent not in inside)
    return repo.newest_of(list(dict.fromkeys(parents)))


def commit_ids(repo: Repo, tips: Sequence[str], known: History) -> set[str]:
    return set(_rev_list(repo, tips, known).split())


def last_changed(repo: Repo, head: str, path: str) -> int | None:
    """When the latest commit to a path was written, in seconds since 1970; None if there is none."""
    listed = repo.git.text("rev-list", "-1", "--encoding=UTF-8", "--format=%at", head, "--", *literal([path]))
    return int(listed.split()[-1]) if listed else None


def last_written(repo: Repo, folder: str, name: str) -> dict[str, str]:
    """For each file of a name below a folder, its latest commit of the last 90 days on any local branch."""
    log = (
        "-c",
        "log.follow=false",
        "log",
        "--format=%H",
        "--no-show-signature",
        "--no-renames",
        "--name-only",
    )
    options = ("-z", "--since=90.days", "--diff-filter=AM", "--ignore-missing", "--branches", "HEAD")
    pattern = "/**/".join(re.sub(r"[][*?\\]", r"\\\g<0>", each) for each in (folder, name)).removeprefix("/")
    found, commit = dict[str, str](), ""
    for field in repo.git.fields(*log, *options, "--", f":(glob){pattern}"):
        if field.endswith(name):
            found.setdefault(field.removeprefix("\n"), commit)
        else:
            commit = field
    return found


def lines_lately_changed(repo: Repo, words: str, folder: str, but: str) -> list[str]:
    """The lines with these words that the last 90 days of the branch added or removed in a folder."""
    log = (
        "log",
        "--format=",
        "--no-show-signature",
        "--no-color",
        "--no-ext-diff",
        "--no-textconv",
        "--no-renames",
    )
    options = ("--since=90.days", "--patch", "--unified=0", f"-G{words}", "--ignore-missing", "HEAD")
    patch = repo.git.text(*log, *options, "--", *literal([folder]), f":(exclude,literal){but}")
    return [line[1:] for line in patch.split("\n") if words in line and line.startswith(("+", "-"))]


def files_with(repo: Repo, words: Iterable[str], folders: Iterable[str]) -> list[str]:
    """The tracked files that have any of these words on disk. A commit is slower to search."""
    options = ("--files-with-matches", "-z", "--fixed-strings", "--no-color", "--no-recurse-submodules")
    request = "".join(f"{word}\n" for word in words).encode()
    found = repo.git.lookup("grep", *options, "-f", "-", "--", *literal(list(folders)), stdin=request)
    return list(filter(None, (found or "").split("\0")))


def local_tips(repo: Repo) -> list[str]:
    """What every branch, tag, worktree and stash is at."""
    return [
        *repo.git.text("rev-list", "--no-walk", "--exclude=refs/remotes/*", "--all").split(),
        *stashes(repo),
    ]


def stashes(repo: Repo) -> list[str]:
    """Latest first."""
    if not repo.objects.commit("refs/stash"):
        return []
    return (repo.git.lookup("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()


def is_deleted_elsewhere(repo: Repo, path: str) -> bool:
    """In a stash, or in the uncommitted work of another worktree."""
    options = ("--walk-reflogs", "--first-parent", "-m", "--no-renames", "--diff-filter=D", "--name-only")
    stashed = repo.git.lookup("log", *options, "--format=", "refs/stash", "--", *literal([path]))
    return bool(stashed) or any(
        "D" in uncommitted(open_clone(top), [path]).get(path, "") for top in repo.other_worktrees
    )


def sparse_files(repo: Repo, paths: Sequence[str]) -> list[str]:
    """Those at or below `paths` that git takes to be left out of the working tree."""
    listed = repo.git.fields("ls-files", "-z", "-t", "--", *literal(paths))
    return [line[2:] for line in listed if line[0] == "S"]


def other_heads(repo: Repo) -> dict[str, str]:
    """The commit of each other local branch, and of each other worktree that is on none, by name or path."""
    listed = repo.git.text("for-each-ref", "--format=%(HEAD)%(refname:lstrip=2) %(objectname)", "refs/heads")
    found = dict(re.findall(r"(?m)^ (\S+) (\w+)$", listed))
    if os.path.isdir(f"{repo.common_dir}/worktrees"):
        listed = repo.git.text("worktree", "list", "--porcelain")
        found |= dict(re.findall(r"(?m)^worktree (.*)\nHEAD (\w+)\ndetached$", listed))
    return {name: oid for name, oid in found.items() if name != repo.top}


def authors(repo: Repo, commits: Sequence[str]) -> list[str]:
    """Each once, as `Name <address>`, in the order of these commits."""
    request = "".join(f"{oid}\n" for oid in commits).encode()
    options = ("--no-walk=unsorted", "--encoding=UTF-8", "--format=%an <%ae>", "--stdin")
    return list(dict.fromkeys(repo.git.text("rev-list", *options, stdin=request).split("\n")[1::2]))


def commits_with(repo: Repo, blob: str, more_tips: Sequence[str], paths: Sequence[str]) -> list[str]:
    """The commits of any branch that bring in or take out a file's content, earliest first. No stash."""
    return _commits_anywhere(repo, paths, f"--find-object={blob}", *more_tips)


def commits_removing(repo: Repo, path: str) -> list[str]:
    return _commits_anywhere(repo, [path], "--diff-filter=D", "--no-renames")


def _commits_anywhere(repo: Repo, paths: Sequence[str], *arguments: str) -> list[str]:
    log = ("log", "--format=%H", "--no-show-signature", "--full-history", "--diff-merges=first-parent", "-s")
    tips = ("--topo-order", "--reverse", "--ignore-missing", "--branches", "--remotes", "HEAD")
    return repo.git.text("-c", "log.follow=false", *log, *tips, *arguments, "--", *literal(paths)).split()


def remote_tips(repo: Repo, remotes: Sequence[str]) -> list[str]:
    """What their branches were at when they were last fetched."""
    patterns = [f"refs/remotes/{name}" for name in remotes]
    return repo.git.text("for-each-ref", "--format=%(objectname)", *patterns).split() if patterns else []


def remote_branches_between(repo: Repo, remote: str, base: str, tip: str) -> dict[str, str]:
    """The commit of each branch of a remote that `tip` has and `base` lacks, by its name there."""
    prefix, limits = f"refs/remotes/{remote}/", (f"--merged={tip}", f"--no-merged={base}")
    listed = repo.git.text("for-each-ref", "--format=%(refname) %(objectname)", *limits, prefix)
    return {ref.removeprefix(prefix): oid for ref, oid in map(str.split, listed.splitlines())}


def changes_in(repo: Repo, history: History, paths: Sequence[str], *options: str) -> list[Change]:
    """Every change that a history made at or below `paths`, newest first. `options` are `git log`'s."""
    log = (
        "log",
        "--format=",
        "--no-show-signature",
        "--full-history",
        "--root",
        "--diff-merges=first-parent",
    )
    remotes = [f"--remotes={name}" for name in history.remotes]
    if not (remotes or history.commits):
        return []
    request = "".join(f"{commit}\n" for commit in history.commits).encode()
    arguments = (*log, *RAW, *options, "--ignore-missing", *remotes, "--stdin", "--", *literal(paths))
    return _changes(repo.git.fields("-c", "log.follow=false", *arguments, stdin=request))


def _rev_list(repo: Repo, tips: Sequence[str], known: History, *options: str) -> str:
    lines = [*tips, *(f"^{commit}" for commit in known.commits)]
    remotes = (f"--remotes={name}" for name in known.remotes)
    request = "".join(f"{line}\n" for line in lines).encode()
    git = repo.git.with_env(GIT_NO_REPLACE_OBJECTS="1")
    return git.text("rev-list", *options, "--ignore-missing", "--stdin", "--not", *remotes, stdin=request)


def _changes(fields: Sequence[str]) -> list[Change]:
    return [parse_change(summary, path) for summary, path in zip(fields[::2], fields[1::2], strict=True)]


def parse_change(summary: str, path: str) -> Change:
    """Parse `:mode mode oid oid status`, which has a further colon, mode and id for each further parent."""
    words = summary.lstrip(":").split()
    sides = len(words) // 2
    old, new = (TreeEntry(words[side], words[sides + side]) for side in (0, sides - 1))
    return Change(path, old if old.mode != "000000" else None, new if new.mode != "000000" else None)
