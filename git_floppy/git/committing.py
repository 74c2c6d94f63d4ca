"""Making commits without disturbing the user's other work."""

import os
from collections.abc import Collection, Sequence

from git_floppy.base import files
from git_floppy.git.changes import sparse_files
from git_floppy.git.locking import uninterrupted, wait_for_index
from git_floppy.git.repo import Repo
from git_floppy.git.run import Git, GitError, literal, nul_terminated

_PATHS_ON_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
# git 2.39 crashes on an intent to add a file that lies outside a sparse index's cone.
_FULL_INDEX = ("-c", "index.sparse=false")


def judged(git: Git, hook: str) -> Git:
    """A git whose `hook` skips our own check, which has just been made, and runs everyone else's."""
    return git.with_env(FLOPPY_JUDGED=f"{hook} {git.folder}")


def commit_only(repo: Repo, paths: Collection[str], new: Sequence[str], message: str) -> None:
    """Commit `paths` as they are on disk, of which `new` are untracked. Hooks and signing apply.

    `git commit --only` holds the index's lock throughout. A private index would not, and would
    silently revert a commit that someone made in the meantime.
    """
    wait_for_index(repo)
    # Any commit discards the message that `git merge --squash` prepared for the user's own.
    squash_file = f"{repo.git_dir}/SQUASH_MSG"
    squash_message = files.read_bytes(squash_file, limit=None)
    with uninterrupted(repo) as git:
        if new:
            # A sparse checkout would refuse a file outside its patterns.
            add = (*_FULL_INDEX, "-c", "core.sparseCheckout=false", "add", "--intent-to-add", "--force")
            git.run(*add, *_PATHS_ON_STDIN, stdin=nul_terminated(literal(new)))
        commit = (
            *_FULL_INDEX,
            "commit",
            "--quiet",
            "--only",
            "--allow-empty",
            "-m",
            message,
            *_PATHS_ON_STDIN,
        )
        done = judged(git, "pre-commit").attempt(*commit, stdin=nul_terminated(literal(list(paths))))
        if done.status:
            git.attempt("update-index", "--force-remove", "-z", "--stdin", stdin=nul_terminated(new))
    if squash_message is not None:
        files.write_bytes(squash_file, squash_message)
    if done.status:
        raise GitError(
            f"git commit failed in {repo.top}:\n{done.complaint}",
            "mend that and wrap again; -m gives another message",
        )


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


def copy_commit(
    repo: Repo,
    original: str,
    tree: str,
    parents: Sequence[str],
    message: str | None = None,
    written_at: int = 0,
) -> str:
    """With its author and, unless others are given, its message and date."""
    headers, _, own = repo.objects.read(original).partition(b"\n\n")
    author = next(line for line in headers.split(b"\n") if line.startswith(b"author "))
    if written_at:
        person, _, zone = author.rsplit(b" ", 2)
        author = b"%s %d %s" % (person, written_at, zone)
    words = own if message is None else os.fsencode(message)
    return commit_tree(repo, tree, parents, words, author.removeprefix(b"author "))


def reveal_sparse_files(repo: Repo, paths: Sequence[str]) -> None:
    """Before 2.36, git does not see an edit to a file that a sparse checkout had left out."""
    if repo.may_be_sparse and paths:
        skipped = sparse_files(repo, paths)
        if present := [path for path in skipped if os.path.lexists(f"{repo.top}/{path}")]:
            with uninterrupted(repo) as git:
                git.run("update-index", "--no-skip-worktree", "-z", "--stdin", stdin=nul_terminated(present))
