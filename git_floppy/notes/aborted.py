"""Notes written during a merge or a rebase. Once they are staged, aborting it takes them away."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from git_floppy.base import files
from git_floppy.base.paths import fingerprint, join
from git_floppy.git import reflog
from git_floppy.git.repo import Repo
from git_floppy.layout.scope import NoteRef
from git_floppy.memory.interrupted import meanwhile_folder
from git_floppy.memory.transaction import Step
from git_floppy.notes.note_change import NoteChange

if TYPE_CHECKING:
    from git_floppy.notes.changeset import Changeset


class _Written(NamedTuple):
    typed: str
    when: int
    # How often HEAD had moved by then.
    moves: int
    before: str | None
    after: str


def records(notes: Sequence[NoteChange]) -> Iterator[Step]:
    """A copy of each note that a change writes during an operation, and none of one that it takes away."""
    written = {each.is_at: each for each in notes if each.is_at}
    refs = {*written, *(each.was_at for each in notes if each.was_at)}
    repos = {ref.scope.repo for ref in refs}
    busy = {
        repo for repo in repos if repo and repo.operation_under_way() and os.access(repo.git_dir, os.W_OK)
    }
    for ref in refs:
        if (repo := ref.scope.repo) and repo in busy:
            root, name = meanwhile_folder(repo), fingerprint(ref.real)
            old, new = files.read_bytes(f"{root}/{name}", limit=None), None
            if (each := written.get(ref)) and each.after:
                own = each.before.text if each.before and each.was_at == ref else None
                before = _parsed(old).before if old else own
                moment = int(time.time()), len(reflog.moves_of_head(repo))
                new = json.dumps(_Written(ref.typed, *moment, before, each.after.text)).encode()
            if old != new:
                yield Step(root, name, old, new, True)


def write_again(change: "Changeset", repo: Repo) -> None:
    """What an abort has undone, now that the operation is over."""
    root = meanwhile_folder(repo)
    for name in (each for each in os.listdir(root) if each[0] != "."):
        data = files.read_bytes(f"{root}/{name}", limit=None) or b""
        written = _parsed(data)
        ref = change.layout.scope_of(written.typed)
        # A store's clone serves other projects too.
        if not ref or fingerprint(ref.real) != name:
            continue
        change.records.append(Step(root, name, data, None, True))
        if change.files.text_before(ref.typed) == written.before and _was_aborted(repo, ref, written):
            if written.before is None:
                change.create(ref, written.after)
            else:
                change.edit(ref, written.after)


def _was_aborted(repo: Repo, ref: NoteRef, written: _Written) -> bool:
    """Not if it was never staged, or a branch or a stash has it: then someone meant it to go."""
    path, since = join(ref.scope.folder, ref.path), reflog.moves_of_head(repo)[written.moves :]
    # Only a rebase says so. Aborting a merge, a pick or a revert is a reset.
    if not (since and (since[0].startswith("reset: ") or any(" (abort): " in each for each in since))):
        return False
    blob = repo.git.text("hash-object", f"--path={path}", "--stdin", stdin=written.after.encode())
    if not repo.git.lookup("cat-file", "-t", blob):
        return False
    holders = (
        "--branches",
        "--glob=refs/stas[h]",
        "HEAD",
        f"--find-object={blob}",
        f"--since=@{written.when}",
    )
    return not repo.git.text("log", "-m", "-n1", "--format=%H", "--no-show-signature", *holders, "--")


def _parsed(data: bytes) -> _Written:
    return _Written(*json.loads(data))
