"""A file that the start block quotes, found even where this working tree lacks it."""

from git_floppy.base import files
from git_floppy.base.paths import below
from git_floppy.base.text import command
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import contained
from git_floppy.views.disk import worktree_view


class Source:
    """`text` is None when there is no such file, and `cat` is a command that prints it."""

    def __init__(self, layout: Layout, typed: str) -> None:
        repo, path = layout.repo, layout.real_path(typed)
        self.name, self.cat, self.is_from_main = typed, command("cat", path), False
        data = files.read_bytes(path, typed)
        inner = below(path, repo.top) if data is None else None
        if inner and repo.may_be_sparse:
            staged = worktree_view(repo, inner).read(inner)
            if isinstance(staged, bytes):
                data, self.cat = staged, command("git", "show", f":{inner}")
        # A branch from before the memory has neither a status file nor an index.
        if inner and data is None and layout.main_memory and repo.main_checkout:
            path = contained(repo.main_checkout, inner, typed)
            if (data := files.read_bytes(path)) is not None:
                self.name, self.cat = f"{typed} in the main checkout", command("cat", path)
                self.is_from_main = True
        self.text = None if data is None else files.decode(data, self.name)
