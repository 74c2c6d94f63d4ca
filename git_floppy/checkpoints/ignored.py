"""Which paths were ignored when a checkpoint was saved."""

import os
import tempfile

from git_floppy.base.files import write_bytes
from git_floppy.checkpoints.store import Store
from git_floppy.git.objects import TreeEntry
from git_floppy.git.run import Git, GitError, nul_terminated


def ignored_then(store: Store, held: dict[str, TreeEntry], paths: list[str]) -> set[str]:
    """Ask git about `paths` in a working tree that has only the checkpoint's `.gitignore` files."""
    if not paths:
        return set()
    with tempfile.TemporaryDirectory(prefix="floppy-") as tree:
        for path, entry in held.items():
            if path.rpartition("/")[2] == ".gitignore" and entry.is_file:
                write_bytes(f"{tree}/{path}", store.objects.read(entry.oid))
        git = Git(tree, foreign=True).with_env(GIT_DIR=store.repo.git_dir, GIT_WORK_TREE=tree)
        # "./" keeps a leading colon from being read as pathspec magic.
        request = nul_terminated([f"./{path}" for path in paths])
        done = git.attempt("check-ignore", "--no-index", "--stdin", "-z", stdin=request)
    if done.status > 1:
        raise GitError(f"git check-ignore failed in {store.repo.top}:\n{done.complaint}")
    return {os.fsdecode(field[2:]) for field in done.stdout.split(b"\0")[:-1]}
