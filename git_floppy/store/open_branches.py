"""The notes that other branches still hold, once the memory has moved into a store."""

from collections.abc import Iterator

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import below
from git_floppy.base.text import listing
from git_floppy.formats import kinds
from git_floppy.git.changes import between, uncommitted
from git_floppy.git.repo import open_clone
from git_floppy.layout.resolver import Layout
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View


def held_by_open_branches(layout: Layout) -> Iterator[Finding]:
    """As of the last fetch, and with what other worktrees have not committed."""
    repo, folder, head = layout.repo, layout.config.memory_dir, layout.repo.commit()
    holders: dict[str, tuple[View, list[str]]] = {}
    query = (
        "for-each-ref",
        "--no-merged=HEAD",
        "--format=%(refname:short) %(objectname)",
        "refs/heads",
        "refs/remotes",
    )
    for name, tip in map(str.split, repo.git.text(*query).splitlines() if head else ()):
        for base in repo.merge_bases(tip, head or "")[:1]:
            holders[name] = CommitView(repo, tip), [each.path for each in between(repo, base, tip)]
    for top in repo.other_worktrees:
        holders[top] = DiskView(top), list(uncommitted(open_clone(top), [folder]))
    store, said = DiskView(layout.project.root), set[tuple[str, str]]()
    for holder, (view, paths) in holders.items():
        names = (name for path in paths if kinds.is_note(name := below(path, folder) or ""))
        news = {(x, text) for x in names if isinstance(text := view.text(f"{folder}/{x}"), str)}
        news = {(name, text) for name, text in news - said if text != store.text(name)}
        said |= news
        if news:
            message = (
                f"{holder} has notes that the store lacks: {listing(sorted(name for name, _ in news), 10)}"
            )
            yield Finding("open-branch", WARNING, None, message, "there, run: git floppy store --migrate")
