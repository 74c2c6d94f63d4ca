"""Making commits without disturbing the user's other work."""

import os
import time
from collections.abc import Collection, Sequence
from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.shield import shielded
from git_floppy.git import changes
from git_floppy.git.repo import Repo
from git_floppy.git.run import Git, GitError, literal, nul_terminated
from git_floppy.git.tree_merge import edited_tree

_PATHS_ON_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
# git 2.39 crashes on an intent to add a file that lies outside a sparse index's cone.
_FULL_INDEX = ("-c", "index.sparse=false")
_INDEX_WAIT_S = 3


def judged_git(repo: Repo, hook: str) -> Git:
    """A git whose `hook` skips our own check, which has just been made, and runs everyone else's."""
    return repo.git.with_env(FLOPPY_JUDGED=f"{hook} {repo.top}")


def commit_only(
    repo: Repo, head: str | None, paths: Collection[str], new: Sequence[str], message: str
) -> str:
    """Commit `paths` as they are on disk, of which `new` are untracked. Hooks and signing apply.

    `git commit --only` holds the index's lock throughout. A private index would not, and would
    silently revert a commit that someone made in the meantime.
    """
    wait_for_index(repo)
    return shielded(lambda: _commit_only(repo, head, paths, new, message))


def commit_tree(repo: Repo, tree: str, parents: Sequence[str], message: bytes, author: bytes = b"") -> str:
    """`author` is the header of a commit that is being copied: `Name <address> time zone`."""
    git = repo.git
    if author:
        name, _, rest = os.fsdecode(author).partition("<")
        address, _, when = rest.partition("> ")
        git = git.with_env(GIT_AUTHOR_NAME=name.strip(), GIT_AUTHOR_EMAIL=address, GIT_AUTHOR_DATE=f"@{when}")
    options = [word for parent in parents for word in ("-p", parent)]
    if repo.is_enabled("commit.gpgsign"):  # which commit-tree ignores
        options.append("-S")
    return git.text("commit-tree", *options, tree, stdin=message)


def copy_commit(repo: Repo, original: bytes, tree: str, parents: Sequence[str]) -> str:
    headers, _, message = original.partition(b"\n\n")
    author = next(line for line in headers.split(b"\n") if line.startswith(b"author "))
    return commit_tree(repo, tree, parents, message, author.removeprefix(b"author "))


def reveal_sparse_files(repo: Repo, paths: Sequence[str]) -> None:
    """Before 2.36, git does not see an edit to a file that a sparse checkout had left out."""
    if repo.may_be_sparse and paths:
        skipped = (
            line[2:]
            for line in repo.git.fields("ls-files", "-z", "-t", "--", *literal(paths))
            if line[0] == "S"
        )
        if present := [path for path in skipped if os.path.lexists(f"{repo.top}/{path}")]:
            shielded(
                lambda: repo.git.run(
                    "update-index", "--no-skip-worktree", "-z", "--stdin", stdin=nul_terminated(present)
                )
            )


def wait_for_index(repo: Repo) -> None:
    """An editor's `git status` holds the lock briefly. One that stays is for git to report, never removed."""
    deadline = time.monotonic() + _INDEX_WAIT_S
    while os.path.exists(f"{repo.git_dir}/index.lock") and time.monotonic() < deadline:
        time.sleep(0.02)


def _commit_only(
    repo: Repo, head: str | None, paths: Collection[str], new: Sequence[str], message: str
) -> str:
    git = judged_git(repo, "pre-commit")
    if new:
        # A sparse checkout would refuse a file outside its patterns.
        add = (*_FULL_INDEX, "-c", "core.sparseCheckout=false", "add", "--intent-to-add", "--force")
        git.run(*add, *_PATHS_ON_STDIN, stdin=nul_terminated(literal(new)))
    # Any commit discards the message that `git merge --squash` prepared for the user's own.
    squash_file = f"{repo.git_dir}/SQUASH_MSG"
    squash_message = files.read_bytes(squash_file, limit=None)
    done = git.attempt(
        *_FULL_INDEX,
        "commit",
        "--quiet",
        "--only",
        "-m",
        message,
        *_PATHS_ON_STDIN,
        stdin=nul_terminated(literal(list(paths))),
    )
    if squash_message is not None:
        files.write_bytes(squash_file, squash_message)
    if done.status:
        with suppress(GitError):
            git.run("update-index", "--force-remove", "-z", "--stdin", stdin=nul_terminated(new))
        raise GitError(
            f"git commit failed in {repo.top}:\n{done.complaint}",
            "mend that and wrap again; -m gives another message",
        )
    return _without_strays(repo, head, paths)


def _without_strays(repo: Repo, parent: str | None, paths: Collection[str]) -> str:
    """A hook of the user's that runs `git add -u` sweeps their unfinished work into our commit."""
    (made,) = changes.commits(repo, "-1", "HEAD")
    strays = {change.path: change.old for change in made.changes if change.path not in paths}
    if not strays or made.parents != tuple(filter(None, [parent])):
        return made.oid
    original = repo.git.run("cat-file", "commit", made.oid)
    trimmed = copy_commit(repo, original, edited_tree(repo, made.oid, strays), made.parents)
    repo.git.run("update-ref", "-m", "floppy: leave out what a hook added", "HEAD", trimmed, made.oid)
    return trimmed
