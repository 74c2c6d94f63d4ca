"""A copy of what the verbs write, until it is committed. git discards staged files as it aborts a merge.

That cannot be told from a `git reset --hard` that was meant, so the copy is named, and not put back.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import join
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.git import reflog
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.transaction import Step
from git_floppy.views.disk import DiskView, walk
from git_floppy.views.stored import CommitView
from git_floppy.views.view import as_text


def copies(layout: Layout, changed: Mapping[str, bytes | None]) -> Iterator[Step]:
    """For these typed paths, where they lie with the code. Some sandboxes deny the git directory."""
    repo = layout.repo
    for typed, data in changed.items() if os.access(repo.git_dir, os.W_OK) else ():
        ref = layout.scope_of(typed)
        is_words = ref and kinds.is_markdown(typed) and not (ref.is_archived or kinds.is_index(ref.path))
        if ref and is_words and ref.scope.repo is repo:
            root, path = _folder(repo), join(ref.scope.folder, ref.path)
            yield Step(root, path, files.read_bytes(f"{root}/{path}", limit=None), data, True)


def discarded(checkout: Checkout, *, once: bool = False) -> Iterator[Finding]:
    """With `once`, the copies that have served are deleted, and what is reported is not reported again."""
    repo, root = checkout.repo, _folder(checkout.repo)
    paths = [path for path, _ in walk(root) if kinds.is_markdown(path)]
    if not paths or repo.operation_under_way():
        return
    views = DiskView(repo.top), CommitView(repo, repo.objects.commit("HEAD"))
    for path in sorted(filter(checkout.area_of, paths)):
        with suppress(OSError, FloppyError):  # the next command tries again
            copy = f"{root}/{path}"
            data = files.read_bytes(copy, limit=None) or b""
            here, committed = (_lines(as_text(data)) <= _lines(view.text(path)) for view in views)
            if not (here or committed) and _has_git_taken(repo, path, data, int(os.stat(copy).st_mtime)):
                kept = f"{repo.state_dir}/discarded/{os.stat(copy).st_mtime_ns}/{os.path.basename(path)}"
                if once:
                    files.write_bytes(kept, data, private=True)
                home = f"{repo.top}/{path}"
                put_back = command("cp", kept if once else copy, home)
                again = f"{command('mkdir', '-p', os.path.dirname(home))} && {put_back} && git floppy index"
                message = "what a verb wrote here was never committed, and is gone since a reset or a rebase"
                yield Finding(
                    "discarded", WARNING, checkout.typed(path), message, f"to have it back: {again}"
                )
            if once and (committed or not here):
                os.unlink(copy)


def _has_git_taken(repo: Repo, path: str, data: bytes, written_at: int) -> bool:
    """Not if a branch or a stash has it."""
    if not reflog.has_reset_since(repo, written_at):
        return False
    blob = repo.git.text("hash-object", f"--path={path}", "--stdin", stdin=data)
    holders = ("--branches", "--glob=refs/stas[h]", "HEAD", f"--find-object={blob}", f"--since=@{written_at}")
    return not repo.git.text("log", "-m", "-n1", "--format=%H", "--no-show-signature", *holders, "--")


def _lines(text: object) -> set[str]:
    return set(text.split("\n")) if isinstance(text, str) else set()


def _folder(repo: Repo) -> str:
    return f"{repo.git_dir}/floppy/written"
