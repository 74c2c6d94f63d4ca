"""The notes that other branches still hold, once the memory has moved into a store."""

from collections.abc import Iterator

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import below
from git_floppy.base.text import listing
from git_floppy.formats import kinds
from git_floppy.git.branches import home_remote
from git_floppy.git.changes import between, uncommitted
from git_floppy.git.network import Unreachable, fetch_objects, remote_refs
from git_floppy.git.repo import open_clone
from git_floppy.git.run import GitError
from git_floppy.layout.resolver import Layout
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View


def held_by_open_branches(layout: Layout) -> Iterator[Finding]:
    """Also what other worktrees have not committed."""
    repo, folder, head = layout.repo, layout.config.memory_dir, layout.repo.commit()
    holders: dict[str, tuple[View, list[str]]] = {}
    query = ("--no-merged=HEAD", "--format=%(refname:short) %(objectname)", "refs/heads", "refs/remotes")
    tips = dict(map(str.split, repo.git.text("for-each-ref", *query).splitlines() if head else ()))
    try:
        tips |= _on_the_remote(layout)
    except GitError as error:
        message = f"branches are known as of the last fetch only: {error.message}"
        yield Finding("open-branch", WARNING, None, message, "later, run: git floppy store --migrate")
    for name, tip in tips.items():
        for base in repo.merge_bases(tip, head)[:1] if head else ():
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
            hint = (
                "there, merge the default branch once it has this move, then run: git floppy store --migrate"
            )
            yield Finding("open-branch", WARNING, None, message, hint)


def _on_the_remote(layout: Layout) -> dict[str, str]:
    """Its branches as they are now. No tracking ref moves."""
    repo, timeout_s = layout.repo, layout.config.network_timeout_s
    if not (remote := home_remote(repo)):
        return {}
    refs = remote_refs(repo.git, remote, timeout_s)
    refs.pop(f"refs/heads/{layout.config.memory_branch}", None)
    heads = {ref: oid for ref, oid in refs.items() if ref.startswith("refs/heads/")}
    new = [ref for ref, oid in heads.items() if not repo.objects.commit(oid)]
    if new and (done := fetch_objects(repo.git, remote, new, timeout_s)).status:
        raise Unreachable(done.complaint)
    return {ref.replace("refs/heads", remote, 1): oid for ref, oid in heads.items()}
