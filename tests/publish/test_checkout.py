"""Bringing the files level: a checkout that stops is never taken for the user's edit."""

import itertools
import shutil

import pytest

from support.disks import filled, small_disk
from support.kills import KILLED, killed_at
from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import as_a_user, everything_in, holder_of, publish_past_hooks, teammate, wrap_note

RUNBOOK = f"{MEMORY}/runbook.md"
STEPS = "".join(f"step {number} of the deploy\n" for number in range(400)) + "LAST\n"


def restore(folder, copy):
    shutil.rmtree(folder)
    shutil.copytree(copy, folder, symlinks=True)


def test_a_full_disk_cuts_no_file_short_for_good(repo, world, origin):
    wrap_note(repo, "runbook")
    machine = world.machine("small")
    with small_disk(machine.home / "disk") as disk:
        small = machine.clone(origin, "disk/project")
        repo.write(RUNBOOK, note_text("runbook", STEPS))
        repo.write("docs/guide.md", STEPS)
        repo.write("app.py", STEPS)
        publish_past_hooks(repo)
        small.git("fetch", "-q")
        copy = shutil.copytree(small.path, machine.home / "copy")
        for blocks in itertools.count():
            restore(small.path, copy)
            with filled(disk, but_for=blocks):
                code = small.floppy("sync", code=None).code
            assert small.read(RUNBOOK) in (note_text("runbook"), repo.read(RUNBOOK))
            assert small.floppy("wrap", "--all").out.startswith("nothing new to commit")
            small.floppy("sync")
            assert (small.head(), small.git("status", "--porcelain")) == (repo.head(), "")
            if code == 0:
                break
        assert blocks > 5


@pytest.mark.parametrize("afterwards", [(), ("reset", "-q", "--hard")], ids=["nothing", "a reset"])
def test_a_kill_at_any_step_publishes_no_revert(layout, world, origin, afterwards):
    ours, remote = layout
    wrap_note(ours, "gone")
    theirs = teammate(world, origin)
    theirs.floppy("update", "gone", "--name", "moved")
    theirs.write("app.py", "theirs\n")
    theirs.git("commit", "-qm", "Code", "app.py")
    wrap_note(theirs, "new", "Theirs.", "--push-code")
    home, published = ours.machine.home, remote.head("main")
    holder_of(ours).git("fetch", "-q")
    copy = shutil.copytree(home, home.with_name("copy"), symlinks=True)
    for step in itertools.count(12, 3):
        restore(home, copy)
        if killed_at(ours, step, "sync").code != KILLED:
            break
        if afterwards:
            holder_of(ours).run("git", *afterwards, code=None)
        assert ours.floppy("wrap").out.startswith("nothing new to commit"), step
        ours.floppy("sync")
        assert (holder_of(ours).head(), holder_of(ours).git("status", "--porcelain")) == (published, "")
    assert step > 30


def test_files_are_written_through_gits_line_ends_and_an_edit_hidden_from_git_is_kept(repo, world, origin):
    wrap_note(repo, "runbook", STEPS)
    other = teammate(world, origin, "windows", "--config", "core.autocrlf=true")
    other.git("update-index", "--assume-unchanged", RUNBOOK)
    other.append(RUNBOOK, "Mine\r\n")
    repo.write(RUNBOOK, note_text("runbook", f"First\n{STEPS}"))
    wrap_note(repo, "new")
    other.floppy("sync")
    assert other.read(f"{MEMORY}/new.md") == note_text("new").replace("\n", "\r\n")
    assert other.read(RUNBOOK) == repo.read(RUNBOOK).replace("\n", "\r\n") + "Mine\r\n"


@pytest.mark.parametrize("mode", [0o000, 0o444])
def test_a_folder_that_cannot_be_read_is_not_nothing_to_commit(layout, mode):
    project, remote = layout
    project.floppy("remember", "Deploys need the VPN", "--name", "vpn", "--half", "ops")
    project.floppy("wrap")
    project.append(project.real() / "ops/vpn.md", "And a key.\n")
    (project.real() / "ops").chmod(mode)
    for verb in ("check", "wrap"):
        assert project.run(*as_a_user(), "git", "floppy", verb, "--json", code=1).rules() == ["unreadable"]
    assert "a key" not in everything_in(remote)


def test_code_that_is_shortened_after_a_sync_stopped_stays_as_it_was_edited(repo, world, origin):
    other = teammate(world, origin)
    other.write("app.py", "keep\ndebug()\n")
    publish_past_hooks(other)
    lock = repo.write(".git/refs/heads/main.lock", "")
    repo.floppy("sync", code=3)
    lock.unlink()
    repo.write("app.py", "keep\n")
    repo.floppy("list")
    assert repo.read("app.py") == "keep\n"


def test_the_folder_of_the_status_file_must_be_readable_too(repo):
    repo.append(STATUS, "Mine\n")
    (repo / STATUS).parent.chmod(0o000)
    assert "unreadable" in repo.run(*as_a_user(), "git", "floppy", "wrap", "--json", code=1).rules()
