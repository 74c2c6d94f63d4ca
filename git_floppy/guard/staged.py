"""A commit that someone makes with git: making its memory whole, and judging it.

`git commit -a` takes an index, which is tracked, and leaves a new note, which is not.
"""

import os
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.findings import Finding
from git_floppy.base.paths import ancestors, join
from git_floppy.base.text import listing
from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.git.objects import FILE, TreeEntry
from git_floppy.git.repo import Repo
from git_floppy.git.tree_merge import set_index_entries, write_blob
from git_floppy.guard.judge import judge_change
from git_floppy.guard.owners import judged_by_owners, other_owners
from git_floppy.guard.removed import redactions
from git_floppy.guard.retracted import Retracted
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import same_notes, versions_in
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView, StagedView
from git_floppy.views.view import Overlay, View


class Verdict(NamedTuple):
    findings: list[Finding]
    # What is to be staged in place of, or beside, what is; and a line about each.
    amendments: dict[str, bytes]
    remarks: list[str]
    # Those whose notes the commit may remove or redact.
    removing_from: list[Checkout]
    # For a merge or a squash, a commit of what is staged, with both sides as its parents.
    as_merge: str | None


def judge_staged(checkout: Checkout) -> Verdict:
    repo = checkout.repo
    head = repo.objects.commit("HEAD")
    merging = (files.read_text(os.path.join(repo.git_dir, "MERGE_HEAD")) or "").split()
    staged = StagedView(repo, head)
    parents = [CommitView(repo, commit) for commit in (head, *merging)]
    # What a merge takes unchanged from the other side was judged on that side.
    changed = [p for p, entry in staged.changes.items() if all(v.entry(p) != entry for v in parents[1:])]
    removed = [path for path in changed if not staged.changes[path]]
    amendments = _rest_of_moves(checkout, parents[0], removed)
    remarks = (
        [f"also committing what moved: {listing(map(checkout.typed, amendments))}"] if amendments else []
    )
    view = Overlay(staged, amendments)

    # With `-a`, nobody chose to stage the index.
    takes_all = os.path.basename(os.environ.get("GIT_INDEX_FILE", "")) == "index.lock"

    def is_left_behind(target: str) -> bool:
        is_new_pointer = takes_all and not parents[0].exists(target)
        return not view.exists(target) and (is_new_pointer or os.path.isfile(f"{repo.top}/{target}"))

    for path in [path for path in (*changed, *amendments) if path.endswith(kinds.INDEX_NAMES)]:
        if (data := checkout.without_pointers(path, view.read(path), is_left_behind, parents[0])) is not None:
            amendments[path] = data
            remarks.append(
                f"{checkout.typed(path)} goes in without its pointers to notes that are not staged"
            )
    changed = list(dict.fromkeys([*changed, *amendments]))
    findings = judge_change(checkout, parents, view, changed, Retracted(checkout.layout))
    findings = judged_by_owners(checkout, parents, view, changed, findings)
    squashed = repo.staged_squash()
    as_merge = (
        _as_merge(repo, head, *others) if head and (others := [squashed] if squashed else merging) else None
    )
    # Only git's own message says what was squashed, and the commit may get another.
    if head and squashed and as_merge:
        from git_floppy.guard.mismerged import mismerged_in_squash

        findings += mismerged_in_squash(checkout, as_merge, (head, squashed))
    taken_out = [path for path in removed if checkout.note_at(path) or kinds.is_focus(path)]
    taken_out += (
        x.was.path for x in redactions(*(versions_in(checkout, v, changed) for v in (parents[0], view)))
    )
    owners = [checkout, *other_owners(checkout, taken_out)] if taken_out else []
    return Verdict(findings, amendments, remarks, owners, as_merge)


def _as_merge(repo: Repo, *parents: str) -> str:
    options = ("--no-gpg-sign", "-m", "Staged", *(word for parent in parents for word in ("-p", parent)))
    return repo.git.text("commit-tree", *options, repo.git.text("write-tree"))


def amend_index(checkout: Checkout, amendments: dict[str, bytes]) -> None:
    repo = checkout.repo
    entries = {path: TreeEntry(FILE, write_blob(repo, data, path)) for path, data in amendments.items()}
    set_index_entries(repo.git, entries, repo.id_length)
    # `git commit -- PATH` commits from a second index, and has the real one waiting under its lock.
    if os.path.basename(os.environ.get("GIT_INDEX_FILE", "")).startswith("next-index-"):
        new = {
            path: entry for path, entry in entries.items() if not CommitView(repo, repo.commit()).exists(path)
        }
        set_index_entries(repo.git.with_env(GIT_INDEX_FILE=f"{repo.git_dir}/index.lock"), new, repo.id_length)


def _rest_of_moves(checkout: Checkout, head: View, removed: list[str]) -> dict[str, bytes]:
    """The untracked files that a verb moved these notes to, their successors, and the new indexes above."""
    if not (gone := versions_in(checkout, head, removed)):
        return {}
    disk = DiskView(checkout.repo.top)
    status = changes.uncommitted(checkout.repo, sorted({each.area.folder for each in gone}))
    untracked = {path for path, code in status.items() if code == changes.UNTRACKED}.difference(removed)
    new = versions_in(checkout, disk, untracked)
    pairs = same_notes(gone, new)
    arrived = [now for was, now in pairs if now.note.uid and now.note.uid in (was.note.uid, was.implied_uid)]
    heirs = (f"{checkout.config.memory_dir}/{each.note.value('superseded_by')}.md" for each in arrived)
    # The archive may be private, and then only the successor tells.
    ids = {checkout.typed(each.path).removeprefix(f"{checkout.config.memory_dir}/")[:-3] for each in gone}
    moved = [
        *(each.path for each in arrived),
        *(
            x.path
            for x in new
            if not kinds.is_archived(x.path) and ids.intersection(x.note.values("supersedes"))
        ),
        *(p for p in map(checkout.locate, heirs) if p and p in untracked),
    ]
    indexes = {
        join(folder, name) for path in moved for folder in ancestors(path) for name in kinds.INDEX_NAMES
    }
    paths = [*moved, *sorted(indexes & untracked)]
    return {
        path: data for path, data in zip(paths, disk.read_many(paths), strict=True) if isinstance(data, bytes)
    }
