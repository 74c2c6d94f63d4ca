"""What a worktree or a stash has removed by hand since its last commit. Only a wrap can fold that away."""

from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.base.paths import is_within, join
from git_floppy.git.changes import between, stashes, uncommitted
from git_floppy.git.repo import Repo, open_clone
from git_floppy.guard.buried import is_old_archive
from git_floppy.guard.removed import Redaction, is_focus, redactions
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import Version, same_notes, text_lines, versions_around, versions_in
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView


class _Removed(NamedTuple):
    notes: list[Version]
    # The text of each focus, by its path.
    focuses: dict[str, object]
    redactions: Sequence[Redaction] = ()

    def has_cut(self, version: Version, news: set[str] | None = None) -> bool:
        lines = text_lines(version.note) if news is None else news
        return any(each.lost & lines and same_notes([version], [each.was]) for each in self.redactions)


class Leaving:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str | None, str], _Removed] = {}
        self._others: dict[str, list[Repo]] = {}
        self._stashed: dict[tuple[str, str], list[_Removed]] = {}

    def has_note(self, checkout: Checkout, version: Version, news: set[str] | None = None) -> bool:
        """For an edit, `news` are its lines. Another worktree must have had one: it may lack the edit."""
        for repo in self._worktrees(checkout):
            removed = self._in(checkout, repo, version.area.folder)
            for _, last in same_notes([version], removed.notes):
                if news is None or repo is checkout.repo or news & text_lines(last.note):
                    return True
            if removed.has_cut(version, news):
                return True
        return any(each.has_cut(version, news) for each in self._in_stashes(checkout, version.area.folder))

    def has_focus(self, checkout: Checkout, folder: str, path: str, text: str) -> bool:
        removed = ((repo, self._in(checkout, repo, folder).focuses) for repo in self._worktrees(checkout))
        return any(path in each and (repo is checkout.repo or each[path] == text) for repo, each in removed)

    def stash_without(
        self, checkout: Checkout, folder: str, path: str, version: Version | None
    ) -> str | None:
        """The one that deletes a note or, for no `version`, the focus at a path."""
        for number, each in enumerate(self._in_stashes(checkout, folder)):
            if same_notes([version], each.notes) if version else path in each.focuses:
                return f"stash@{{{number}}}"
        return None

    def _in_stashes(self, checkout: Checkout, folder: str) -> list[_Removed]:
        if (key := (checkout.repo.top, folder)) not in self._stashed:
            self._stashed[key] = [_stashed(checkout, each, folder) for each in stashes(checkout.repo)]
        return self._stashed[key]

    def _worktrees(self, checkout: Checkout) -> list[Repo]:
        repo = checkout.repo
        if repo.top not in self._others:
            self._others[repo.top] = list(map(open_clone, repo.other_worktrees))
        return [repo, *self._others[repo.top]]

    def _in(self, checkout: Checkout, repo: Repo, folder: str) -> _Removed:
        key = repo.top, (head := repo.objects.commit("HEAD")), folder
        if key not in self._known:
            self._known[key] = _removed(checkout, repo, CommitView(repo, head), folder)
        return self._known[key]


def _removed(checkout: Checkout, repo: Repo, head: CommitView, folder: str) -> _Removed:
    """Deleted, taken out of git and ignored, archived without a verb, or typed as the user's own."""
    states, disk = uncommitted(repo, [folder]), DiskView(repo.top)
    ignored = repo.ignored([path for path, state in states.items() if state == "D " and disk.exists(path)])
    before = versions_in(checkout, head, states)
    after = versions_in(checkout, disk, states.keys() - ignored)
    staying = {
        was.path
        for was, now in same_notes(before, after)
        if (was.note.is_personal or not now.note.is_personal)
        and (was.path == now.path or not is_old_archive(now.note))
    }
    focuses = (
        path for path in states if is_focus(checkout, path) and (path in ignored or not disk.exists(path))
    )
    return _Removed(
        [was for was in before if was.path not in staying],
        {path: head.text(path) for path in focuses if head.exists(path)},
        redactions(before, after),
    )


def _stashed(checkout: Checkout, stash: str, folder: str) -> _Removed:
    """The other end of a move may be in it, among its untracked files, or still on disk."""
    repo = checkout.repo
    base, untracked = repo.objects.commit(f"{stash}^"), CommitView(repo, repo.objects.commit(f"{stash}^3"))
    changed = [change for change in between(repo, base, stash) if is_within(change.path, folder)]
    deleted = [change.path for change in changed if not change.new]
    before, after = versions_around(checkout, changed)
    if not deleted:
        return _Removed([], {}, redactions(before, after))
    elsewhere = (
        *versions_in(checkout, untracked, (join(folder, path) for path in untracked.paths(folder))),
        *versions_in(checkout, DiskView(repo.top), uncommitted(repo, [folder]).keys() - deleted),
    )
    staying = {was.path for was, _ in same_notes(before, [*after, *elsewhere])}
    focuses = dict.fromkeys(path for path in deleted if is_focus(checkout, path))
    gone = [was for was in before if was.path in deleted and was.path not in staying]
    return _Removed(gone, focuses, redactions(before, after))
