import fcntl
import os

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import (
    CONFIG,
    PROJECT_FOLDER,
    clone_of,
    pointer_targets,
    script,
    teammate,
    token,
    wrap_note,
)

FOREIGN = "public/projects/other"
LINES = "".join(f"line {number}\n" for number in range(12))


@pytest.fixture
def other(stored, world, origin):
    return teammate(world, origin)


def edit(repo, name, body):
    repo.write(repo.real() / f"{name}.md", note_text(name, body))


def push_foreign(repo, files):
    clone = clone_of(repo)
    clone.git("pull", "-q", "--no-rebase")
    for name, text in files.items():
        clone.write(f"{FOREIGN}/{name}", text)
    clone.commit()
    clone.git("push", "-q")


def test_another_projects_work_is_never_committed_and_keeps_no_clone_stale(stored, other, store):
    push_foreign(other, {"dirty.md": LINES, "staged.md": LINES, "MEMORY.md": "- [a](a.md)\n"})
    stored.floppy("sync")
    clone = clone_of(stored)
    clone.append(f"{FOREIGN}/staged.md", "staged\n")
    clone.git("add", ".")
    clone.append(f"{FOREIGN}/staged.md", "and more\n")
    clone.append(f"{FOREIGN}/dirty.md", "half writ")
    clone.append(f"{FOREIGN}/MEMORY.md", "- [draft](draft.md)\n")
    clone.write(f"{FOREIGN}/draft.md", "untracked")
    top = "top\n" + LINES
    push_foreign(other, {"dirty.md": top, "staged.md": top, "MEMORY.md": "- [a](a.md)\n- [b](b.md)\n"})
    stored.add_note("one", folder=stored.real())
    assert stored.floppy("check", "--json").json["repositories"][1]["other_changes"] == 4
    stored.floppy("wrap")
    assert clone.head() == store.head("main") and store.show(f"{FOREIGN}/dirty.md", "main") == top
    assert clone.read(f"{FOREIGN}/dirty.md") == top + "half writ"
    assert clone.show(f"{FOREIGN}/staged.md", "") == top + "staged\n"
    assert clone.read(f"{FOREIGN}/staged.md") == top + "staged\nand more\n"
    assert pointer_targets(clone.read(f"{FOREIGN}/MEMORY.md")) == ["a.md", "b.md", "draft.md"]
    assert clone.read(f"{FOREIGN}/draft.md") == "untracked"


def test_a_clash_with_their_draft_publishes_ours_and_brings_no_deleted_note_back(stored, other, store):
    clone = clone_of(stored)
    clone.write(f"{FOREIGN}/draft.md", "mine\n")
    push_foreign(other, {"draft.md": "theirs\n"})
    assert "behind the remote" in wrap_note(stored, "one").out
    other.floppy("sync")
    other.floppy("forget", "--purge", "one")
    other.floppy("wrap")
    wrap_note(stored, "two")
    assert pointer_targets(store.show(f"{PROJECT_FOLDER}/MEMORY.md", "main")) == ["two.md"]
    assert f"{PROJECT_FOLDER}/one.md" not in store.files("main")
    assert "draft.md" in stored.floppy("sync", code=3).err
    assert clone.read(f"{FOREIGN}/draft.md") == "mine\n"


def test_conflicts_are_settled_one_by_one_and_the_rest_of_each_edit_stays(stored, other, store):
    for name in "abc":
        wrap_note(stored, name, LINES)
    other.floppy("sync")
    for name in "ab":
        edit(other, name, LINES.replace("line 0", "theirs") + "their addition")
        edit(stored, name, LINES.replace("line 0", "ours"))
    other.floppy("forget", "--purge", "c")
    edit(stored, "c", "Still needed.")
    other.floppy("wrap")
    findings = stored.floppy("wrap", "--json", code=3).json["findings"]
    assert [f["path"] for f in findings if f["rule"] == "conflict"] == [f"{MEMORY}/{n}.md" for n in "abc"]
    stored.floppy("sync", "--keep", "theirs", f"{MEMORY}/b.md", code=3)
    stored.floppy("sync", "--keep", "ours", f"{MEMORY}/a.md", f"{MEMORY}/c.md")
    for name, word in (("a", "ours"), ("b", "theirs")):
        expected = note_text(name, LINES.replace("line 0", word) + "their addition")
        assert store.show(f"{PROJECT_FOLDER}/{name}.md", "main") == expected
    assert pointer_targets((stored.real() / "MEMORY.md").read_text()) == ["a.md", "b.md", "c.md"]


def test_a_pointer_follows_the_choice_for_its_note(stored, other):
    for repo, words in ((other, "Theirs"), (stored, "Ours")):
        repo.floppy("remember", "--name", "same", words)
        repo.floppy("wrap", code=None)
    stored.floppy("sync", "--keep", "ours", f"{MEMORY}/same.md")
    assert "Ours" in (stored.real() / "MEMORY.md").read_text()


def test_a_rewritten_remote_costs_no_note_and_is_not_pushed_over(stored, other, store):
    wrap_note(stored, "lost")
    dropped = store.head("main")
    store.git("update-ref", "refs/heads/main", "main^")
    wrap_note(other, "after")
    for words in (["sync"], ["wrap"]):
        assert "was rewritten" in stored.floppy(*words, code=3).err
    assert (stored.real() / "lost.md").exists() and f"{PROJECT_FOLDER}/lost.md" not in store.files("main")
    stored.floppy("sync", "--rejoin")
    assert sorted(pointer_targets(store.show(f"{PROJECT_FOLDER}/MEMORY.md", "main"))) == [
        "after.md",
        "lost.md",
    ]
    assert dropped not in store.git("rev-list", "main")
    wrap_note(stored, "next")


def test_an_emptied_remote_is_reported_too(stored, store):
    store.git("update-ref", "-d", "refs/heads/main")
    assert "--rejoin" in stored.floppy("sync", code=3).err
    stored.floppy("sync", "--rejoin")
    assert f"{PROJECT_FOLDER}/MEMORY.md" in store.files("main")
    wrap_note(stored, "one")


@pytest.fixture
def private(stored, world):
    remote = world.remote("personal")
    stored.floppy("config", "set", "--local", "private_repo", remote.path)
    stored.floppy("workplace")
    stored.write(stored.real(f"{MEMORY}/private") / "salary.md", note_text("salary", type="user"))
    return remote


def test_an_unreachable_private_store_sends_nothing_elsewhere(stored, store, origin, private):
    private.path.rename(private.path.with_name("away"))
    last = wrap_note(stored, "one", code=3).out.splitlines()[-1]
    assert last.endswith(
        "the public store: published 1 commit to origin/main; the private store: not published"
    )
    for remote in (store, origin):
        assert "salary" not in remote.git("log", "--all", "--patch")
    assert "salary.md" in stored.floppy("status").out


def test_every_repository_is_guarded_before_any_is_committed(stored, private):
    before = clone_of(stored).head()
    stored.write(stored.real(f"{MEMORY}/private") / "key.md", token())
    assert "[secret]" in wrap_note(stored, "one", code=1).err
    assert clone_of(stored).head() == before


def test_notes_do_not_follow_a_changed_origin(stored, world):
    elsewhere = world.remote("elsewhere")
    clone_of(stored).git("remote", "set-url", "origin", elsewhere.path)
    wrap_note(stored, "one", code=3)
    assert elsewhere.git("for-each-ref") == ""


@pytest.mark.parametrize("path", [f"{FOREIGN}/leak.md", "private/projects/acme/mine.md"])
def test_plain_git_in_a_store_is_guarded_too(stored, path):
    clone = clone_of(stored)
    clone.write(path, token() if "leak" in path else "Mine.")
    clone.git("add", ".")
    clone.run("git", "commit", "-m", "x", code=1)
    clone.commit()
    clone.run("git", "push", code=1)
    stored.floppy("sync", code=3)


def test_store_push_overrides_commit_push(stored, store, origin):
    stored.append(CONFIG, "store_push=never\n")
    assert "store_push=never" in wrap_note(stored, "one").out
    stored.floppy("sync")
    assert f"{PROJECT_FOLDER}/one.md" not in store.files("main") and origin.head("main") == stored.head()
    assert "only delays" in stored.floppy("wrap", "--no-push").out


def test_a_protected_store_is_passed_with_branch(stored, store):
    script(store, "hooks/update", '[ "$1" != refs/heads/main ]')
    wrap_note(stored, "one", code=3)
    stored.floppy("wrap", "--branch", "proposal")
    assert f"{PROJECT_FOLDER}/one.md" in store.files("proposal")


def test_run_from_a_worktrees_hook_it_leaves_the_code_repository_alone(stored, store):
    worktree = stored.worktree("feature")
    script(stored, ".git/hooks/commit-msg", "git floppy wrap && git floppy sync && git floppy store")
    worktree.add_note("one", folder=stored.real())
    worktree.write("app.py", "changed\n")
    worktree.git("commit", "-am", "Code", "--author=Someone <else@example.com>")
    assert worktree.git("show", "--name-status", "--format=%s") == "Code\n\nM\tapp.py"
    assert f"{PROJECT_FOLDER}/one.md" in store.files("main")
    assert store.git("log", "-1", "--format=%an", "main") == "Test"


def test_a_lock_that_is_held_too_long_is_exit_4(stored):
    stored.floppy("config", "set", "--local", "lock_timeout_ms", "50")
    held = os.open(clone_of(stored) / ".git", os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    wrap_note(stored, "one", code=4)
    stored.floppy("sync", code=4)
    os.close(held)
    stored.floppy("wrap")


def both_have(stored, other, name="n"):
    wrap_note(stored, name, LINES)
    other.floppy("sync")


@pytest.mark.parametrize(
    ("theirs", "ours", "path"),
    [
        ("forget n", "update n Edited", "n"),
        ("update n --scope private", "update n --name m", "m"),
        ("forget n", "update n --name m", "m"),
        ("update n --name k", "update n --name m", "m"),
    ],
)
@pytest.mark.parametrize("keep", ["ours", "theirs"])
def test_a_change_to_a_note_that_they_removed_or_moved_is_a_conflict(
    stored, other, store, theirs, ours, path, keep
):
    both_have(stored, other)
    other.floppy(*theirs.split())
    other.floppy("wrap")
    stored.floppy(*ours.split())
    assert "conflict" in stored.floppy("wrap", "--json", code=3).rules()
    stored.floppy("sync", "--keep", keep, f"{MEMORY}/{path}.md")
    expected = [f"{path}.md"] if keep == "ours" else ["k.md"] * theirs.endswith("k")
    assert pointer_targets(store.show(f"{PROJECT_FOLDER}/MEMORY.md", "main")) == expected
    assert [file.name for file in stored.real().glob("?.md")] == expected


def test_an_edit_never_lands_in_a_note_that_is_merely_alike(stored, other):
    both_have(stored, other)
    other.floppy("forget", "--purge", "n")
    wrap_note(other, "unrelated", LINES + "But another fact.")
    edit(stored, "n", "Safe to wipe.\n" + LINES)
    assert "conflict" in stored.floppy("wrap", "--json", code=3).rules()


def test_a_pointer_that_gives_way_is_quoted(stored, other):
    both_have(stored, other)
    other.floppy("forget", "n")
    other.floppy("wrap")
    stored.write(stored.real() / "MEMORY.md", "# Memory index\n\n- [n](n.md) — in better words\n")
    assert "in better words [pointer-dropped]" in stored.floppy("wrap").err


def test_an_uncommitted_deletion_is_not_undone(stored, other):
    both_have(stored, other)
    edit(other, "n", "Edited.")
    other.floppy("wrap")
    (stored.real() / "n.md").unlink()
    stored.floppy("sync", code=3)
    assert not (stored.real() / "n.md").exists()


def test_a_renamed_branch_is_followed_and_only_origin_gets_the_notes(stored, store, world):
    fork = world.remote("fork")
    clone_of(stored).git("remote", "add", "fork", fork.path)
    stored.git("config", "--global", "remote.pushDefault", "fork")
    store.git("branch", "-m", "main", "trunk")
    wrap_note(stored, "one")
    assert f"{PROJECT_FOLDER}/one.md" in store.files("trunk")
    assert (store.git("branch", "--list", "main"), fork.git("for-each-ref")) == ("", "")
    clone_of(stored).git("remote", "remove", "origin")
    wrap_note(stored, "two", code=3)


def test_never_holds_in_a_shared_clone(stored, store):
    stored.append(CONFIG, "store_push=never\n")
    wrap_note(stored, "held")
    neighbour = stored.machine.new_repo("neighbour")
    neighbour.floppy("init", "--memory-repo", store.path, "--memory-key", "other")
    assert "holds them back" in neighbour.floppy("wrap", code=3).err
    assert "a clone of its own" in wrap_note(stored, "more", code=2).err
    assert f"{PROJECT_FOLDER}/held.md" not in store.files("main")


@pytest.mark.parametrize("theirs", ["ops/n.md", "dev/n.md", "renamed.md"])
def test_a_note_that_both_sides_moved_keeps_both_edits(stored, other, theirs):
    both_have(stored, other)
    for repo, place, old, new in (
        (other, theirs, "project", "gotcha"),
        (stored, "dev/n.md", "line 11", "ours"),
    ):
        text = (repo.real() / "n.md").read_text()
        (repo.real() / "n.md").unlink()
        repo.write(repo.real() / place, text.replace(old, new))
        repo.floppy("index")
    other.floppy("wrap")
    if stored.floppy("wrap", code=3 * (theirs == "renamed.md")).code:
        stored.floppy("sync", "--keep", "theirs", f"{MEMORY}/dev/n.md")
    text = (stored.real() / theirs).read_text()
    assert "gotcha" in text and "ours" in text
    assert pointer_targets((stored.real() / "MEMORY.md").read_text()) == [theirs]


def test_an_edit_that_was_archived_outlives_the_other_sides_purge(stored, other):
    both_have(stored, other)
    other.floppy("forget", "--purge", "n")
    other.floppy("wrap")
    stored.append(stored.real() / "n.md", "An edit.\n")
    stored.floppy("forget", "n")
    stored.floppy("wrap")
    stored.floppy("recover", "n")
    assert "An edit." in stored.floppy("show", "n").out


def test_a_move_does_not_land_on_a_new_note(stored, other):
    both_have(stored, other)
    other.floppy("update", "n", "--half", "ops")
    other.floppy("wrap")
    stored.floppy("update", "n", "--half", "dev")
    stored.floppy("remember", "Another fact", "--half", "ops", "--name", "n")
    assert "ops/n-2.md [renamed]" in stored.floppy("wrap").err
    assert "Another fact" in stored.floppy("show", "ops/n-2").out
    assert "line 11" in stored.floppy("show", "ops/n").out
    assert sorted(pointer_targets((stored.real() / "MEMORY.md").read_text())) == ["ops/n-2.md", "ops/n.md"]


def test_an_edit_does_not_land_on_the_note_that_took_the_name(stored, other):
    both_have(stored, other)
    other.floppy("update", "n", "--name", "old")
    other.add_note("n", "Another fact.", folder=other.real())
    other.floppy("wrap")
    stored.floppy("update", "n", "--evidence", "measured")
    stored.floppy("wrap")
    ours, theirs = ((stored.real() / name).read_text() for name in ("old.md", "n.md"))
    assert "measured" in ours and "Another fact." in theirs and "measured" not in theirs


def test_notes_that_went_to_two_machines_are_not_made_one(stored, other):
    both_have(stored, other)
    for repo, machine in ((other, "desk"), (stored, "lap")):
        os.renames(repo.real() / "n.md", repo.real() / f"machines/{machine}/n.md")
        repo.floppy("index")
    other.floppy("wrap")
    stored.floppy("wrap", code=3)
    stored.floppy("sync", "--keep", "both", f"{MEMORY}/machines/lap/n.md")
    assert len(list(stored.real().glob("machines/*/n.md"))) == 2
