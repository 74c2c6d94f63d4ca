"""The memory as it was at a revision."""

from git_floppy.base.errors import UsageError
from git_floppy.base.paths import join
from git_floppy.base.text import one_line
from git_floppy.catalog.sources import Source, Stamps
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View


class Revision(Source):
    def __init__(self, scope: Scope, view: CommitView) -> None:
        super().__init__(scope)
        self._commit = view

    def stamps(self) -> Stamps:
        folder = self.scope.folder
        entries = {path: self._commit.entry(join(folder, path)) for path in self._commit.paths(folder)}
        return {path: int(entry.oid[:15], 16) for path, entry in entries.items() if entry}

    def _view(self) -> tuple[View, str]:
        return self._commit, self.scope.folder


def sources_at(layout: Layout, revision: str) -> list[Source]:
    """Every scope that a repository holds. Those in another repository are taken at the same time."""
    origin, commit = _find(layout, revision)
    sources: list[Source] = []
    for scope in layout.usable_scopes:
        if scope.repo:
            then = commit if scope.repo.top == origin.top else _commit_as_of(scope.repo, origin, commit)
            sources.append(Revision(scope, CommitView(scope.repo, then)))
    return sources


def _find(layout: Layout, revision: str) -> tuple[Repo, str]:
    for repo in filter(None, (layout.project.require().repo, layout.repo)):
        if commit := repo.commit(revision):
            return repo, commit
    raise UsageError(f"{one_line(revision)} is not a revision", "give a commit, a branch or a tag to --at")


def _commit_as_of(repo: Repo, origin: Repo, commit: str) -> str | None:
    seconds = origin.git.text("rev-list", "-1", "--timestamp", commit).split()[0]
    return repo.git.lookup("rev-list", "-1", "--first-parent", f"--min-age={seconds}", "HEAD", "--") or None
