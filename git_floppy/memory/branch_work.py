"""The unmerged work that a note in a store was written beside, and whether it has landed since.

Whoever reads the note may never have had that branch, and a squash keeps none of its commits. So the note
holds fingerprints of a few of the branch's changes, by which any clone knows them. It only labels.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.errors import FloppyError, Unreadable
from git_floppy.base.paths import fingerprint, xdg_folder
from git_floppy.formats.note import BRANCH, BRANCH_WORK
from git_floppy.git import changes
from git_floppy.git.branches import branch_point, is_on_feature_branch, trunk_tips
from git_floppy.git.changes import Commit, History
from git_floppy.git.objects import TreeEntry
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT, Scope
from git_floppy.memory.digests import covers, fixed_part, is_inner
from git_floppy.views.disk import read_file

_SAMPLED_FILES = 4
_FILE_BYTES = 1 << 20
_ADDED, _DELETED = "+", "-"
_RECORD = re.compile(r"(\S+) ([0-9a-f]{12}) ([0-9a-f]{12}) ([0-9a-f]{8})((?: [0-9a-f]{8}:\S+)*)")


class _Work(NamedTuple):
    branch: str
    base: str
    tip: str
    # Fingerprints: of the tip's subject, and by each sampled path's, of what the branch did to it.
    subject: str
    marks: dict[str, str]


def branch_fields(layout: Layout, scope: Scope, paths: Sequence[str]) -> dict[str, str]:
    """For new words about `paths`. None where they travel with their branch, or it has nothing of its own."""
    repo = layout.repo
    if scope.name != PROJECT or scope.repo in (None, repo) or not is_on_feature_branch(repo):
        return {}
    if not ((head := repo.commit()) and (base := branch_point(repo, head))):
        return {}
    marks = _uncommitted_marks(repo, paths) if base == head else _committed_marks(repo, base, head)
    if base == head and not marks:
        return {}
    subject = repo.objects.read(head).partition(b"\n\n")[2].partition(b"\n")[0].decode(errors="replace")
    work = [base[:12], head[:12], fingerprint(subject), *(f"{fingerprint(x)}:{marks[x]}" for x in marks)]
    return {BRANCH: repo.branch() or head[:12], BRANCH_WORK: " ".join(work)}


def _committed_marks(repo: Repo, base: str, head: str) -> dict[str, str]:
    """The latest first, as the earlier ones may be those of a branch that this one is stacked on."""
    latest = {
        each.path for commit in changes.commits(repo, [head], History([base]))[-1:] for each in commit.changes
    }
    code = [each for each in changes.between(repo, base, head) if not each.path.startswith(".floppy/")]
    sample = sorted(code, key=lambda each: (each.path not in latest, each.old is not None))[:_SAMPLED_FILES]
    return {
        path: _mark(repo, old, _data(repo, new) if new else None) or (new.oid[:8] if new else "")
        for path, old, new in sample
    }


def _uncommitted_marks(repo: Repo, paths: Sequence[str]) -> dict[str, str]:
    """A lesson is often written down before the branch's first commit."""
    dirty = changes.uncommitted(repo, list(map(fixed_part, filter(is_inner, paths)))) if paths else {}
    sample = [name for name in dirty if any(covers(path, name) for path in paths)][:_SAMPLED_FILES]
    tree, disk = repo.objects.root_tree("HEAD"), {name: read_file(f"{repo.top}/{name}") for name in sample}
    marks = {
        name: _mark(repo, repo.objects.entry(tree, name), b"" if isinstance(data, Unreadable) else data)
        for name, data in disk.items()
    }
    return {name: mark for name, mark in marks.items() if mark}


class BranchWork:
    """A `record` is a note's branch, a space, and its `branch_work`."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._cache = f"{xdg_folder('XDG_CACHE_HOME', '.cache')}/landed/{fingerprint(repo.common_dir)}"
        self._is_here: dict[str, bool] = {}

    def label(self, record: str) -> str | None:
        """The branch, unless its work has landed or is in this working tree."""
        work = _parsed(record)
        return work.branch if work and not (self._has_landed(record, work) or self.is_here(record)) else None

    def is_here(self, record: str) -> bool:
        if record not in self._is_here:
            work, head = _parsed(record), self._repo.objects.commit("HEAD")
            is_its_own = not work or work.branch == self._branch
            self._is_here[record] = is_its_own or bool(work and head and self._is_in(work, head))
        return self._is_here[record]

    def _has_landed(self, record: str, work: _Work) -> bool:
        """Once true it stays so, and is noted, as the history to search only grows."""
        if record not in self._landed:
            self._landed[record] = any(self._is_in(work, tip) for tip in self._trunk)
            if self._landed[record]:
                with suppress(FloppyError, OSError):
                    lines = "".join(f"{each}\n" for each, has in self._landed.items() if has)
                    files.write_text(self._cache, lines, private=True)
        return self._landed[record]

    @cached_property
    def _landed(self) -> dict[str, bool]:
        with suppress(FloppyError, OSError):
            return dict.fromkeys((files.read_text(self._cache) or "").splitlines(), True)
        return {}

    @cached_property
    def _trunk(self) -> list[str]:
        return trunk_tips(self._repo)

    @cached_property
    def _branch(self) -> str | None:
        return self._repo.branch()

    def _is_in(self, work: _Work, tip: str) -> bool:
        repo = self._repo
        base, own = map(repo.objects.commit, (work.base, work.tip))
        has_commits = work.base != work.tip
        if has_commits and own and repo.is_ancestor(own, tip):
            return True
        paths = [
            each.path for each in changes.between(repo, base, tip) if fingerprint(each.path) in work.marks
        ]
        if not paths:
            return False
        # The branch may have rewritten its changes since. Where it is gone, a message may still name it.
        refs = (f"refs/heads/{work.branch}", *(f"refs/remotes/{x}/{work.branch}" for x in repo.remotes))
        later = [repo.objects.root_tree(oid) for ref in refs if (oid := repo.objects.commit(ref))]
        seen = set()
        for commit in changes.commits(repo, [tip], History([base] if base else []), paths):
            if has_commits and not later and _names(commit, work):
                return True
            seen |= {
                path
                for path, old, new in commit.changes
                if path in paths
                and (
                    work.marks[fingerprint(path)] in _signs(repo, new)
                    or any(old != new == repo.objects.entry(tree, path) for tree in later)
                )
            }
            # Other work may happen to add one of the same files.
            if 2 * len(seen) > len(work.marks):
                return True
        return False


def _parsed(record: str) -> _Work | None:
    if not (found := _RECORD.fullmatch(record)):
        return None
    return _Work(found[1], found[2], found[3], found[4], {x[:8]: x[9:] for x in found[5].split()})


def _mark(repo: Repo, old: TreeEntry | None, new: bytes | None) -> str:
    """For an edit, its longest new line, if it has any."""
    if old is None or new is None:
        return _DELETED if new is None else _ADDED
    added = set(_lines(new)).difference(_lines(_data(repo, old)))
    return fingerprint(max(sorted(added), key=len)) if added else ""


def _signs(repo: Repo, entry: TreeEntry | None) -> Iterator[str]:
    yield from (_ADDED, entry.oid[:8]) if entry else (_DELETED,)
    yield from map(fingerprint, _lines(_data(repo, entry)) if entry else ())


def _data(repo: Repo, entry: TreeEntry) -> bytes:
    return (next(repo.objects.read_many([entry.oid], _FILE_BYTES)) if entry.is_file else None) or b""


def _lines(data: bytes) -> list[str]:
    return list(filter(None, map(str.strip, data.decode(errors="replace").split("\n"))))


def _names(commit: Commit, work: _Work) -> bool:
    """As the message of a squash does, by git or by a forge."""
    lines = [re.sub(r"^\* | \(#\d+\)$", "", line.strip()) for line in commit.message.split("\n")]
    return work.tip in commit.message or work.branch in lines or work.subject in map(fingerprint, lines)
