"""Random trees and edits come back byte for byte, and the restore can be undone."""

import itertools
import os
import shutil
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from git_floppy.base.errors import FloppyError
from git_floppy.checkpoints.restore import Restore
from git_floppy.checkpoints.save import save_checkpoint
from git_floppy.checkpoints.store import Store
from git_floppy.config.layers import load_config
from git_floppy.git.repo import discover
from git_floppy.verbs._outcome import Outcome
from git_floppy.verbs._restore_dialogue import run_restore
from support.workspaces import files_of

ODD = ["a b", "笔记", '"q\\', "new\nline", "-x", ":(top)*", ".gitattributes", "git~1", "a.b"]
if sys.platform == "linux":
    ODD += ["A", os.fsdecode(b"\xff\xfe")]

NAMES = st.sampled_from(["a", "b"]) | st.sampled_from(ODD)
PATHS = st.lists(NAMES, min_size=1, max_size=3).map("/".join)
BYTES = st.binary(max_size=20) | st.sampled_from([b"a\r\nb\n", b"* text eol=crlf\n", b"done\n"])
LINKS = st.sampled_from(["a", "..", "../b", "nowhere", "."])
# A file with its executable bit, a symlink, or a deletion.
EDITS = st.lists(
    st.tuples(PATHS, st.tuples(BYTES, st.booleans()) | LINKS | st.none()), min_size=1, max_size=8
)


def remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def edit(workspace, edits):
    for name, content in edits:
        path = workspace.path
        for part in name.split("/"):
            if path.is_symlink() or not path.is_dir():
                remove(path)
                path.mkdir()
            path /= part
        remove(path)
        if isinstance(content, str):
            path.symlink_to(content)
        elif content:
            path.write_bytes(content[0])
            path.chmod(0o755 if content[1] else 0o644)


class Workspace:
    """A new repository whose checkpoints are driven in this process, for speed."""

    numbers = itertools.count()

    def __init__(self, machine):
        self.checkout = machine.new_repo(f"workspace-{next(self.numbers)}")
        repo = discover(str(self.checkout.path))
        self.store = Store(repo, load_config(repo))

    def save(self):
        return save_checkpoint(self.store.repo, self.store.config, "").id

    def restore(self, name):
        """The checkpoint to come back to, and the paths that were refused."""
        out = Outcome()
        try:
            run_restore(Restore(self.store, name, []), out, dry_run=False, yes=True)
        except FloppyError:
            assert out.data["blocked"]
        return out.data["undo"], out.data["blocked"]


def test_a_restore_is_exact_and_can_be_undone(machine):
    @settings(max_examples=25)
    @given(tracked=EDITS, untracked=EDITS, later=EDITS)
    def check(tracked, untracked, later):
        workspace = Workspace(machine)
        checkout = workspace.checkout
        edit(checkout, tracked)
        checkout.git("add", "-A", "--ignore-errors", code=None)
        edit(checkout, untracked)
        first, saved = files_of(checkout), workspace.save()
        edit(checkout, later)
        second = files_of(checkout)
        undo, blocked = workspace.restore(saved)
        assert (files_of(checkout), blocked) == (first, [])
        workspace.restore(undo or saved)
        assert files_of(checkout) == second

    check()


def test_an_undo_is_exact_whatever_is_ignored(machine):
    rules = st.lists(st.sampled_from(["a", "b/", "/a/*", "!b", "*", "a b"]), max_size=3).map("\n".join)

    @settings(max_examples=15)
    @given(first=EDITS, later=EDITS, old_rules=rules, new_rules=rules)
    def check(first, later, old_rules, new_rules):
        workspace = Workspace(machine)
        checkout = workspace.checkout
        edit(checkout, [*first, (".gitignore", (old_rules.encode(), False))])
        saved = workspace.save()
        edit(checkout, [*later, (".gitignore", (new_rules.encode(), False))])
        before = files_of(checkout)
        if undo := workspace.restore(saved)[0]:
            workspace.restore(undo)
        assert files_of(checkout) == before

    check()
