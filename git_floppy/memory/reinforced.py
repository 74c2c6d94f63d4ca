"""Facts that were said again here after they were taken out elsewhere. No merge sees a reinforcement."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import fingerprint, join
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.git.changes import History
from git_floppy.git.reflog import in_reflogs
from git_floppy.layout.scope import NoteRef
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import fates, text_lines, versions_in
from git_floppy.memory.transaction import Step
from git_floppy.views.stored import CommitView

_FOLDER = "reinforced"
_KEPT_S = 30 * 24 * 3600


def record(ref: NoteRef) -> Iterator[Step]:
    """When a note was said again, and at which commit."""
    repo = ref.scope.repo
    if repo and os.access(repo.state_dir, os.W_OK) and (head := repo.commit()):
        root, path = f"{repo.state_dir}/{_FOLDER}", join(ref.scope.folder, ref.path)
        name, words = fingerprint(path), f"{int(time.time())} {head} {path}"
        yield Step(root, name, files.read_bytes(f"{root}/{name}", limit=None), os.fsencode(words), True)


def reinforced_meanwhile(checkout: Checkout, *, once: bool = False) -> Iterator[Finding]:
    """However that change has arrived. With `once`, what is reported is not reported again."""
    root = f"{checkout.repo.state_dir}/{_FOLDER}"
    for name in sorted(os.listdir(root)) if os.path.isdir(root) else ():
        with suppress(ValueError, OSError):  # the record is only a reminder
            when, then, path = os.fsdecode(files.read_bytes(f"{root}/{name}", limit=None) or b"").split(
                " ", 2
            )
            is_old = time.time() - int(when) > _KEPT_S
            is_gone = not is_old and checkout.area_of(path) and _had_gone(checkout, path, then, int(when))
            if is_gone:
                message = "someone had changed or removed this when you remembered it again"
                show = command(*checkout.git_command, "show", f"{then[:12]}:{path}")
                hint = f"if it still holds, remember it again; `{show}` has its words"
                yield Finding("reinforced-meanwhile", WARNING, checkout.typed(path), message, hint)
            if once and (is_old or is_gone):
                os.unlink(f"{root}/{name}")


def _had_gone(checkout: Checkout, path: str, then: str, when: int) -> bool:
    repo, head = checkout.repo, checkout.repo.commit()
    if not (head and repo.objects.commit(then)):
        return False
    view = CommitView(repo, then)
    if view.entry(path) == CommitView(repo, head).entry(path):
        return False
    since = changes.commits(repo, [head], History([then]), [path])
    dates = {commit.oid: commit.written_at for commit in since if commit.changes}
    # Within one second, a commit that was made here came after.
    is_earlier = any(
        at < when or (at == when and oid not in in_reflogs(repo, "commit")) for oid, at in dates.items()
    )
    if not is_earlier:
        return False
    now = fates(checkout, then, head).get(path)
    kept = text_lines(now.note) if now and not kinds.is_archived(now.path) else set()
    return any(text_lines(was.note) - kept for was in versions_in(checkout, view, [path]))
