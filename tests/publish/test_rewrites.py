"""A branch or a remote that lacks what it once had, and a memory that has moved."""

import re

import pytest

from support.sandbox import MEMORY
from support.scenes import clone_of, holder_of, publish_past_hooks, teammate, text_of, wrap_note


@pytest.mark.parametrize("has_a_note", [False, True])
def test_an_undone_pull_costs_no_teammates_note(repo, world, origin, has_a_note):
    wrap_note(teammate(world, origin), "theirs")
    repo.git("pull", "-q")
    repo.git("reset", "-q", "--hard", "ORIG_HEAD")
    if has_a_note:
        said = wrap_note(repo, "ours", code=3).err
        assert "pull --no-rebase" in said and "--soft" not in said
        repo.git("pull", "-q", "--no-rebase", "--no-edit")
    repo.floppy("sync")
    assert f"{MEMORY}/theirs.md" in origin.files("main") and repo.head() == origin.head("main")


def test_sync_does_not_undo_a_correction_that_followed_the_reset_of_a_pushed_wrap(layout):
    project, _ = layout
    project.floppy("remember", "The timeout is 30", "--name", "timeout")
    project.floppy("wrap")
    project.floppy("update", "timeout", "The timeout is 90")
    project.floppy("wrap")
    holder_of(project).git("reset", "-q", "HEAD~")
    project.floppy("update", "timeout", "The timeout is 30")
    project.floppy("start")
    hint = re.search(r"reset --soft \w+", project.floppy("sync", code=3).err)[0]
    holder_of(project).git(*hint.split())
    assert "published 1 commit" in project.floppy("wrap").out
    assert text_of(project, "timeout") == "The timeout is 30"


@pytest.mark.parametrize("options", [[], ["--purge"]])
def test_a_rejoin_keeps_what_was_removed_here_removed(stored, store, options):
    wrap_note(stored, "old")
    wrap_note(stored, "kept")
    reworded = clone_of(stored).git("commit-tree", "-m", "Reworded", "HEAD^{tree}")
    clone_of(stored).git("push", "-qf", "--no-verify", str(store.path), f"{reworded}:main")
    stored.floppy("forget", "old", *options)
    stored.floppy("wrap", code=3)
    assert stored.floppy("sync", "--rejoin", "--json").rules("warning") == []
    assert stored.floppy("list", "--ids").out == "kept\n"


@pytest.mark.parametrize("mover", ["theirs", "ours"])
def test_a_new_note_is_not_left_in_the_folder_that_the_other_side_moved(repo, world, origin, mover):
    wrap_note(repo, "first")
    other = teammate(world, origin)
    moving, writing = (other, repo) if mover == "theirs" else (repo, other)
    moving.git("mv", MEMORY, "notes")
    moving.floppy("config", "set", "memory_dir", "notes")
    moving.commit()
    writing.floppy("remember", "Locks are per folder", "--name", "locks")
    if mover == "theirs":
        other.git("push", "-q")
        assert "locks.md" in repo.floppy("sync", code=3).err
        repo.floppy("wrap", code=3)
    else:
        publish_past_hooks(other)
    assert "moved the memory to notes" in repo.floppy("sync", "--push-code", code=3).err
    repo.git("pull", "-q", "--no-rebase", code=1)
    repo.commit()
    repo.floppy("sync", "--push-code")
    assert "notes/locks.md" in origin.files("main") and repo.floppy("list", "--ids").out == "first\nlocks\n"


def test_a_rejoin_after_a_rewind_keeps_a_published_removal(stored, store):
    wrap_note(stored, "old")
    wrap_note(stored, "kept")
    stored.floppy("forget", "old", "--purge")
    stored.floppy("wrap")
    store.git("update-ref", "refs/heads/main", "main^")
    stored.floppy("sync", "--rejoin")
    assert stored.floppy("list", "--ids").out == "kept\n"


def test_a_draft_that_a_fold_left_out_does_not_return_with_work_that_was_built_on_it(repo, origin):
    repo.floppy("remember", "The timeout is 30", "--name", "timeout")
    repo.floppy("wrap")
    repo.floppy("update", "timeout", "The timeout is 99")
    repo.floppy("wrap", "--no-push")
    repo.git("tag", "v1")
    repo.floppy("update", "timeout", "The timeout is 30")
    repo.floppy("wrap")
    repo.git("merge", "-q", "v1")
    assert "mismerged" in repo.run("git", "push", code=1).err
    repo.floppy("update", "timeout", "The timeout is 30")
    repo.floppy("wrap")
    assert "is 30" in origin.show(f"{MEMORY}/timeout.md", "main")


def test_no_abort_is_advised_that_would_discard_an_edit(repo, world, origin):
    wrap_note(repo, "deploy")
    other = teammate(world, origin)
    for each in (other, repo):
        each.write("app.py", f"print('{each.machine.home.name}')\n")
    publish_past_hooks(other)
    repo.commit()
    repo.git("pull", "-q", "--rebase", code=1)
    assert "run: git rebase --abort" in repo.floppy("wrap", code=1).err
    repo.append(f"{MEMORY}/deploy.md", "Learned in the conflict\n")
    assert f"discard your uncommitted edits of {MEMORY}/deploy.md" in repo.floppy("wrap", code=1).err


def test_start_says_that_a_stores_branch_was_rewritten(stored):
    wrap_note(stored, "one")
    clone_of(stored).git("commit", "-q", "--amend", "-m", "Reworded")
    assert "this branch was rewritten" in stored.floppy("start").text
