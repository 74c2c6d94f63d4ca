"""What a teammate changes while a move or an answer is still under way here."""

import time

import pytest

from support.sandbox import MEMORY
from support.scenes import teammate, text_of, wrap_note

NOTE = f"{MEMORY}/port.md"


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_an_answer_holds_only_for_the_version_that_was_shown(repo, world, origin, side):
    repo.floppy("remember", "Use 80", "--name", "port", "--description", "The port")
    repo.floppy("wrap")
    mate = teammate(world, origin)
    for each, port in ((mate, "Use 81"), (repo, "Use 82")):
        each.floppy("update", "port", port)
        each.floppy("wrap", code=0 if each is mate else 3)
    mate.floppy("update", "port", "Use 83, as 81 is taken")
    mate.floppy("wrap")
    again = repo.floppy("sync", "--keep", side, NOTE, "--json", code=3)
    assert "changed-again" in again.rules("warning") and "Use 83" in again.out
    repo.floppy("sync", "--keep", side, NOTE)
    assert ("82" if side == "ours" else "83") in text_of(repo, "port")


@pytest.mark.parametrize("step", ["forget port", "update port --name listen"])
@pytest.mark.parametrize("has_uid", [False, True])
def test_a_moved_note_that_a_pull_put_back_is_not_taken_for_a_copy(repo, world, origin, step, has_uid):
    if has_uid:
        repo.floppy("remember", "Use 80.", "--name", "port")
        repo.floppy("wrap")
    else:
        wrap_note(repo, "port", "Use 80.")
    mate = teammate(world, origin)
    mate.write(NOTE, f"{mate.read(NOTE)}Or 8080.\n")
    mate.floppy("wrap")
    repo.floppy(*step.split())
    repo.git("pull", "-q", "--ff-only")
    repo.floppy("index")
    assert "mismerged" in repo.floppy("wrap", "--json", code=1).rules()
    repo.run("rm", f"{MEMORY}/listen.md" if "listen" in step else f"{MEMORY}/.archive/port.md")
    repo.floppy("index")
    repo.floppy("wrap")
    assert "8080" in text_of(repo, "port")


@pytest.mark.parametrize("step", [["forget", "port"], ["update", "port", "Use 81"]])
def test_a_fact_that_is_said_again_after_a_teammate_took_it_out_is_named(repo, world, origin, step):
    repo.floppy("remember", "Use 80", "--name", "port")
    repo.floppy("wrap")
    mate = teammate(world, origin)
    mate.floppy(*step)
    mate.floppy("wrap")
    assert repo.floppy("remember", "Use 80", "--json").json["action"] == "reinforced"
    assert "reinforced-meanwhile" in repo.floppy("sync", "--json").rules("warning")


@pytest.mark.parametrize("again", [["remember", "Use 80"], ["update", "port", "Use 80"]])
def test_so_it_is_after_a_plain_pull_until_a_wrap_has_said_it(repo, world, origin, again):
    repo.floppy("remember", "Use 80", "--name", "port")
    repo.floppy("wrap")
    mate = teammate(world, origin)
    mate.floppy("forget", "port")
    mate.floppy("wrap")
    repo.floppy(*again)
    repo.git("pull", "-q")
    said = ["reinforced-meanwhile" in repo.floppy(verb).text for verb in ("start", "wrap", "start")]
    assert said == [True, True, False]


def test_so_it_is_where_another_branch_of_this_clone_had_taken_it_out(repo):
    repo.floppy("remember", "Use 80", "--name", "port")
    repo.floppy("wrap")
    older = repo.worktree("older")
    repo.floppy("forget", "port")
    repo.floppy("wrap", env={"GIT_AUTHOR_DATE": f"{int(time.time()) - 60} +0000"})
    older.floppy("remember", "Use 80")
    older.git("merge", "-q", "main")
    assert "reinforced-meanwhile" in older.floppy("start").text


def test_your_own_removal_of_it_is_not_named(repo):
    repo.floppy("remember", "Use 80", "--name", "port")
    repo.floppy("wrap")
    repo.floppy("remember", "Use 80")
    repo.floppy("forget", "port")
    assert "reinforced-meanwhile" not in repo.floppy("wrap").text


def test_no_new_text_is_written_where_aborting_a_rebase_would_discard_it(repo):
    wrap_note(repo, "port", "Use 80")
    repo.git("-c", "sequence.editor=echo break >", "rebase", "-q", "-i", "HEAD")
    assert "finish the rebase" in repo.floppy("update", "port", "Use 81", code=1).err
    assert "finish the rebase" in repo.floppy("update", "port", "Use 81", "--name", "web", code=1).err
    repo.floppy("forget", "port")
    assert "finish the rebase" in repo.floppy("remember", "Use 81", "--name", "port", code=1).err
    repo.floppy("remember", "Builds use make", "--name", "builds")
    repo.git("rebase", "--abort")
    assert "80" in text_of(repo, "port") and "make" in text_of(repo, "builds")


def test_a_note_is_not_published_to_the_folder_that_the_memory_has_left_for_a_store(
    repo, world, origin, store
):
    mate = teammate(world, origin)
    repo.floppy("config", "set", "public_repo", str(store.path))
    repo.floppy("config", "set", "project_key", "acme")
    repo.floppy("store", "--migrate")
    repo.floppy("wrap")
    assert "store --migrate" in wrap_note(mate, "redis", code=3).err
    mate.floppy("sync", "--keep", "theirs", f"{MEMORY}/MEMORY.md", code=3)
    assert f"{MEMORY}/redis.md" not in origin.files("main")


def test_commit_all_takes_the_last_of_a_chain_of_successors(repo):
    wrap_note(repo, "first", "Use 80")
    repo.append(f"{MEMORY}/first.md", "Or 8080\n")
    repo.floppy("remember", "Use 81", "--name", "second", "--supersedes", "first")
    repo.floppy("remember", "Use 82", "--name", "third", "--supersedes", "second")
    repo.git("commit", "-qam", "Work")
    assert "82" in repo.show(f"{MEMORY}/third.md") and "second" not in repo.git("show")


def test_no_hint_forces_a_push_over_a_teammates_note(repo, world, origin):
    wrap_note(repo, "port")
    wrap_note(teammate(world, origin), "redis")
    repo.git("commit", "--amend", "-qm", "Reworded")
    said = repo.floppy("wrap", code=3).err
    assert "--force" not in said and "add redis" in said.partition("do not force a push")[2]


@pytest.mark.parametrize("mode", ["--mixed", "--soft", "--hard"])
def test_files_that_a_reset_left_behind_do_not_undo_a_teammates_work(repo, world, origin, mode):
    wrap_note(repo, "vpn")
    mate = teammate(world, origin)
    wrap_note(repo, "logs", "A fact.", "--no-push")
    mate.append(f"{MEMORY}/vpn.md", "Only in Berlin.\n")
    wrap_note(mate, "cache")
    old = repo.head()
    repo.git("fetch", "-q")
    repo.git("reset", "-q", mode, "origin/main")
    if mode == "--hard":
        repo.floppy("update", "cache", "Use Redis")
    else:
        assert f"git reset {old[:12]}" in repo.floppy("wrap", code=1).err
        repo.git("reset", "-q", old)
        repo.git("pull", "-q", "--no-rebase", "--no-edit")
    repo.floppy("wrap")
    assert f"{MEMORY}/cache.md" in origin.files("main") and "Berlin" in origin.show(
        f"{MEMORY}/vpn.md", "main"
    )
