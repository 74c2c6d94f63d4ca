"""Bringing the files to a new commit, without a stash and without losing anyone's uncommitted byte.

We write the memory's files ourselves, as one transaction, and git writes the code. A record of the two
commits stands until the branch has moved, so that the next command knows what it finds half done.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.errors import FloppyError, PartlyDone
from git_floppy.base.findings import Finding
from git_floppy.base.locks import locked_folders
from git_floppy.base.paths import ancestors, join
from git_floppy.base.text import listing
from git_floppy.git import changes
from git_floppy.git.changes import Change, tree_of
from git_floppy.git.locking import move_head, repository_lock, uninterrupted, wait_for_index
from git_floppy.git.objects import EXECUTABLE, FILE, TreeEntry
from git_floppy.git.tree_merge import Edits, edited_tree, set_index_entries
from git_floppy.git.worktree_files import blobs_of_files, files_of_blobs
from git_floppy.memory import transaction
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.interrupted import checkout_record, finish_changes
from git_floppy.publish import code_files
from git_floppy.views.disk import read_file, walk
from git_floppy.views.stored import CommitView


class Blocked(FloppyError):
    """Uncommitted work is in the way. Nothing was touched."""


class Update(NamedTuple):
    """What a checkout does to the memory's files, to their entries in the index, and to the code."""

    steps: list[transaction.Step]
    entries: Edits
    code: list[Change]


def check_out(checkout: Checkout, old: str | None, new: str) -> None:
    """Hold the repository's lock."""
    repo, timeout_ms = checkout.repo, checkout.config.lock_timeout_ms
    incoming = changes.between(repo, old, new)
    roots = {_place(checkout, change.path)[0] for change in incoming if _is_ours_to_write(checkout, change)}
    with locked_folders(roots, timeout_ms):
        finish_changes(roots, timeout_ms)
        if not wait_for_index(repo):
            hint = "if no git is running, remove it; then run: git floppy sync"
            raise Blocked(f"{repo.git_dir}/index.lock is in the way", hint)
        update = plan_update(checkout, old, new)
        if repo.commit() != old:
            raise Blocked("another commit was made here meanwhile", "run: git floppy sync")
        record = checkout_record(repo)
        is_new = not os.path.exists(record)
        if is_new:
            files.write_bytes(record, f"{old or ''} {new}\n".encode())
        try:
            code_files.write(repo, old, update.code)
            transaction.apply(update.steps, timeout_ms)
        except (OSError, FloppyError) as error:
            if is_new and not isinstance(error, PartlyDone):
                with suppress(OSError, FloppyError):  # with the record left, the next command does this
                    code_files.take_back(repo, update.code)
                    os.unlink(record)
            raise
        with uninterrupted(repo) as git:
            set_index_entries(git, update.entries, repo.id_length)
            git.attempt("update-index", "-q", "--refresh")
        move_head(repo, old, new, "bring in the remote")
        os.unlink(record)


def resume(checkout: Checkout) -> None:
    """Finish a checkout that stopped, from the files as they are now. Hold the repository's lock."""
    repo, record = checkout.repo, checkout_record(checkout.repo)
    if (words := files.read_text(record)) is None:
        return
    old, _, new = words.strip().partition(" ")
    if (repo.commit() or "") == old and repo.commit(new) and not repo.operation_under_way():
        incoming = changes.between(repo, old or None, new)
        code = [change for change in incoming if not _is_ours_to_write(checkout, change)]
        code_files.take_back(repo, code, is_later=True)
        # What was edited since may clash. It is then committed and merged like any other edit.
        with suppress(Blocked):
            check_out(checkout, old or None, new)
    with suppress(FileNotFoundError):
        os.unlink(record)


@contextmanager
def locked_repositories(checkouts: Sequence[Checkout], timeout_ms: int) -> Iterator[None]:
    """In one order, before any scope's lock, and with no checkout left half done."""
    with ExitStack() as stack:
        for checkout in sorted(checkouts, key=lambda each: each.repo.common_dir):
            # A hook that calls us back finds its parent's checkout, which has not stopped.
            if stack.enter_context(repository_lock(checkout.repo, timeout_ms)):
                resume(checkout)
        yield


def plan_update(checkout: Checkout, old: str | None, new: str, committed: Collection[str] = ()) -> Update:
    """Raises Blocked. `committed` has the paths that `old` holds and git's HEAD does not yet."""
    repo = checkout.repo
    incoming = changes.between(repo, old, new)
    dirty = {path: code for path, code in changes.uncommitted(repo).items() if path not in committed}
    memory = {change.path: change for change in incoming if _is_ours_to_write(checkout, change)}
    code = [change for change in incoming if change.path not in memory]
    leaving = {change.path for change in incoming if change.new is None}
    blocked = [c.path for c in code if c.path in dirty and ("D" not in dirty[c.path] or c.new)]
    blocked += [
        c.path for c in incoming if not c.old and _collides(repo.top, c.path, leaving, c.path in memory)
    ]
    seen, respelled = {}, {path.casefold() for path in leaving}
    for path in {*memory, *(path for path in dirty if memory and _is_memory(checkout, path))}:
        content = read_file(f"{repo.top}/{path}", None)
        if path in memory and not memory[path].old and path.casefold() in respelled and path not in dirty:
            continue  # on a disk that ignores case, this is the file that leaves
        if isinstance(content, bytes) or (content is None and path in dirty):
            seen[path] = content
        elif content is not None and path in memory and memory[path].old:
            blocked.append(path)
    if blocked:
        raise _clash(checkout, blocked)
    if not memory:
        return Update([], {}, code)
    staged = [
        c for c in changes.staged(repo, repo.commit()) if c.path in dirty and _is_ours_to_write(checkout, c)
    ]
    edited = _edits(checkout, old, {path: data for path, data in seen.items() if path not in committed})
    to_write = _carry(checkout, old, new, edited, memory)
    contents = files_of_blobs(repo, {change.path: change.new.oid for change in to_write if change.new})
    steps = [_step(checkout, change, seen, contents.get(change.path)) for change in to_write]
    to_stage = _carry(checkout, old, new, {change.path: change.new for change in staged}, memory)
    return Update(steps, {change.path: change.new for change in to_stage}, code)


def _carry(
    checkout: Checkout, old: str | None, new: str, edits: Edits, incoming: dict[str, Change]
) -> list[Change]:
    """What must change in the memory for its uncommitted edits to stand on the new commit."""
    if not edits:
        return list(incoming.values())
    from git_floppy.merge.conflicts import Unmerged
    from git_floppy.merge.files import merged_memory

    repo = checkout.repo
    base = tree_of(repo, old)
    ours = edited_tree(repo, base, edits)
    try:
        merged, warnings = merged_memory(checkout, base, ours, tree_of(repo, new), None)
    except Unmerged as error:
        raise _clash(checkout, [] if error.findings else list(edits), _paths_of(error.findings)) from None
    if warnings:  # no commit holds what would give way
        raise _clash(checkout, [], _paths_of(warnings))
    return [change for change in changes.between(repo, ours, merged) if _is_ours_to_write(checkout, change)]


def _edits(checkout: Checkout, old: str | None, seen: dict[str, bytes | None]) -> Edits:
    """How files differ from a commit. Their content decides, as git can be told not to look at a file."""
    repo, present = checkout.repo, [path for path, content in seen.items() if content is not None]
    blobs = dict(zip(present, blobs_of_files(repo, present, write=True), strict=True))
    view = CommitView(repo, old)
    edits: dict[str, TreeEntry | None] = {}
    for path in seen:
        entry = view.entry(path)
        if (entry and entry.oid) != blobs.get(path) and not (entry and view.read_whole(path) == seen[path]):
            edits[path] = (
                TreeEntry(entry.mode if entry and entry.is_file else FILE, blobs[path])
                if path in blobs
                else None
            )
    return edits


def _step(
    checkout: Checkout, change: Change, seen: dict[str, bytes | None], content: bytes | None
) -> transaction.Step:
    path, old, new = change
    before = seen.get(path)
    if (
        path not in seen
        and old
        and isinstance(found := read_file(f"{checkout.repo.top}/{path}", None), bytes)
    ):
        before = found
    is_new_mode = new and new.mode != (old.mode if old else FILE)
    executable = new.mode == EXECUTABLE if new and is_new_mode else None
    return transaction.Step(*_place(checkout, path), before, content, executable=executable)


def _place(checkout: Checkout, path: str) -> tuple[str, str]:
    """The root in which a file is staged, and its path there."""
    found = checkout.any_area_of(path)
    folder, name = (found[0].folder, found[1]) if found else os.path.split(path)
    return join(checkout.repo.top, folder), name


def _is_memory(checkout: Checkout, path: str) -> bool:
    return not (checkout.is_code_path(path) or checkout.is_forbidden(path))


def _is_ours_to_write(checkout: Checkout, change: Change) -> bool:
    return _is_memory(checkout, change.path) and all(entry.is_file for entry in change[1:] if entry)


def _collides(top: str, path: str, leaving: set[str], is_merged: bool) -> bool:
    """Whether a new file would replace something untracked. git does not mind when that is ignored."""
    place = f"{top}/{path}"
    if os.path.isdir(place) and not os.path.islink(place):
        return any(f"{path}/{name}" not in leaving for name, _ in walk(place))
    if os.path.lexists(place):
        is_respelled = any(gone.casefold() == path.casefold() for gone in leaving)
        return not (is_respelled or (is_merged and os.path.isfile(place) and not os.path.islink(place)))
    above = (f"{top}/{folder}" for folder in ancestors(path) if folder not in leaving)
    return any(os.path.islink(folder) or os.path.isfile(folder) for folder in above)


def _clash(checkout: Checkout, paths: Sequence[str], typed: Sequence[str] = ()) -> Blocked:
    names = dict.fromkeys([*map(checkout.typed, paths), *typed])
    hint = "wrap or commit those changes, in the project that made them, then run: git floppy sync"
    return Blocked(f"uncommitted changes to {listing(names)} clash with what the remote has", hint)


def _paths_of(findings: Sequence[Finding]) -> list[str]:
    return [finding.path or "" for finding in findings]
