"""A change is whole or not at all: on a read-only folder, on a full disk, and after a kill."""

import bisect
import itertools
import os
import re
import shutil

import pytest

from git_floppy import FloppyError, Memory
from support.disks import filled, small_disk
from support.kills import KILLED, killed_at
from support.ledger import files_below
from support.sandbox import MEMORY, STATUS
from support.scenes import INDEX, as_a_user, pointer_targets, teammate

CHANGES = {
    "to another scope": ("update", "ops/vpn", "--scope", "private"),
    "to the archive": ("forget", "ops/vpn"),
    "a successor": ("remember", "Use the bastion", "--supersedes", "ops/vpn", "--name", "bastion"),
}


def fill(repo):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn", "--half", "ops")
    repo.floppy("remember", "See [[vpn]]", "--name", "release")
    repo.append(STATUS, "Next: [[vpn]]\n")
    repo.floppy("wrap")


def state(repo):
    """Without the random parts of a new note and its reserve."""
    folders = (repo / MEMORY, repo.machine.home / "agents_memory", repo / "docs")
    files = {path: text for folder in folders for path, text in files_below(folder).items()}
    reserves = [files.pop(path) for path in list(files) if path.parent.name == "reserved"]
    kept = {path: [line for line in text.split("\n") if "uid:" not in line] for path, text in files.items()}
    return kept, len(reserves)


def restore(home, copy):
    shutil.rmtree(home)
    shutil.copytree(copy, home, symlinks=True)


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_kill_at_any_step_is_finished_or_undone_by_the_next_command(repo, change):
    fill(repo)
    home, before = repo.machine.home, state(repo)
    copy = shutil.copytree(home, home.with_name("copy"), symlinks=True)
    repo.floppy(*change)
    after, outcomes = state(repo), []
    for step in itertools.count():
        restore(home, copy)
        if killed_at(repo, step, *change).code != KILLED:
            break
        assert not re.search(r"\.floppy-change/(?!\.gitignore)", repo.git("status", "--porcelain", "-uall"))
        repo.floppy("list")
        outcomes.append([before, after].index(state(repo)))
    assert outcomes == sorted(outcomes) and {0, 1} == set(outcomes)


def test_what_is_edited_after_a_kill_is_kept_when_the_change_is_finished(repo):
    fill(repo)
    home = repo.machine.home
    copy = shutil.copytree(home, home.with_name("copy"), symlinks=True)
    for step in itertools.count():
        restore(home, copy)
        assert killed_at(repo, step, "update", "ops/vpn", "--name", "network").code == KILLED
        if list((repo / MEMORY).glob(".floppy-change/*.committed")):
            break
    repo.add_note("late")
    repo.append(f"{MEMORY}/ops/vpn.md", "And a key.\n")
    repo.floppy("list")
    assert pointer_targets(repo.read(INDEX)) == ["ops/network.md", "release.md", "late.md"]
    assert (
        "And a key." in repo.read(f"{MEMORY}/ops/network.md") and not (repo / MEMORY / "ops/vpn.md").exists()
    )


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
@pytest.mark.parametrize("folder", [MEMORY, f"{MEMORY}/ops"])
def test_a_read_only_folder_changes_nothing(repo, change, folder):
    fill(repo)
    before = state(repo)
    (repo / folder).chmod(0o555)
    assert "cannot be written" in repo.run(*as_a_user(), "git", "floppy", *change, code=1).err
    assert state(repo) == before


def test_a_rename_that_fails_takes_the_others_back(repo, monkeypatch):
    fill(repo)
    before, replace = state(repo), os.replace
    for failing in range(4):
        calls = itertools.count()

        def flaky(source, target, calls=calls, failing=failing):
            if next(calls) == failing:
                raise PermissionError(1, "Operation not permitted", target)
            replace(source, target)

        monkeypatch.setattr(os, "replace", flaky)
        with pytest.raises(FloppyError, match="not permitted") as refusal:
            Memory.open(repo.path).update("ops/vpn", name="network")
        assert (refusal.value.exit, state(repo)) == (1, before)


def test_a_full_disk_changes_nothing(repo, world, origin):
    fill(repo)
    machine = world.machine("small")
    with small_disk(machine.home / "disk") as disk:
        small = machine.clone(origin, "disk/project")
        before = files_below(small / MEMORY)
        for blocks in itertools.count():
            with filled(disk, but_for=blocks):
                run = small.floppy("update", "ops/vpn", "--name", "network", code=None)
            if run.code == 0:
                break
            assert (run.code, files_below(small / MEMORY)) == (1, before)
            assert "No space left" in run.err and small.git("status", "--porcelain", "--ignored") == ""
        assert blocks > 2 and small.floppy("lint", "--json").rules("warning") == ["quota-missing"]


def test_a_plan_that_came_with_the_repository_cannot_write_outside_its_scope(repo):
    for number, path in enumerate(["../.git/hooks/post-checkout", "../app.py"]):
        shutil.rmtree(repo / MEMORY / ".floppy-change", ignore_errors=True)
        repo.write(f"{MEMORY}/.floppy-change/{number}.committed", f"+{path}")
        repo.write(f"{MEMORY}/.floppy-change/0.new", "planted")
        repo.floppy("list")
    assert not (repo / ".git/hooks/post-checkout").exists() and repo.read("app.py") == "print('hello')\n"


def test_a_note_that_git_ignores_is_refused_as_it_is_written(repo):
    repo.write(".gitignore", "build/\n")
    repo.floppy("remember", "Fine", "--name", "fine")
    for words in (("remember", "The build needs node"), ("update", "fine")):
        assert repo.floppy(*words, "--half", "build", "--json", code=1).rules() == ["ignored"]
    assert not (repo / MEMORY / "build").exists()


def test_a_pointer_does_not_land_among_hard_rules_with_closing_marks(repo):
    repo.write(INDEX, "# Index\n\n## Hard rules ##\n\n- Never push to prod\n")
    repo.floppy("remember", "Lunch is at noon", "--name", "lunch")
    assert repo.read(INDEX).endswith("prod\n\n# Notes\n\n- [lunch](lunch.md) — Lunch is at noon\n")


def test_a_move_is_not_finished_once_git_has_cleared_away_its_first_half(repo):
    fill(repo)
    home, (before, _) = repo.machine.home, state(repo)
    copy = shutil.copytree(home, home.with_name("copy"), symlinks=True)
    for step in itertools.count():
        restore(home, copy)
        assert killed_at(repo, step, "update", "ops/vpn", "--name", "network").code == KILLED
        if (repo / MEMORY / "ops/network.md").exists():
            break
    repo.git("stash", "-qu")
    repo.floppy("list")
    assert before.items() <= state(repo)[0].items() and repo.git("status", "--porcelain") == ""


def test_a_rename_and_a_worded_wrap_work_where_the_home_folder_is_read_only(repo):
    fill(repo)
    folders = [
        repo.machine.home,
        *(path for path in repo.machine.home.glob("agents_memory/**") if path.is_dir()),
    ]
    for folder in folders:
        folder.chmod(0o555)
    for words in (("update", "ops/vpn", "--name", "network"), ("wrap", "-m", "Rename it")):
        repo.run(*as_a_user(), "git", "floppy", *words)
    assert f"{MEMORY}/ops/network.md" in repo.files()


def test_an_edit_that_only_a_waiting_file_has_is_written_though_git_cleared_up(repo, world, origin):
    for name in ("db", "web"):
        repo.floppy("remember", f"About {name}", "--name", name)
    repo.floppy("wrap")
    other = teammate(world, origin)
    for step in (
        "update db --name spare",
        "update web --name db",
        "update spare --name web",
        "remember New",
        "wrap",
    ):
        other.floppy(*step.split())
    repo.git("fetch", "-q")
    repo.append(f"{MEMORY}/db.md", "Never wipe it.\n")
    home = repo.machine.home
    copy = shutil.copytree(home, home.with_name("copy"), symlinks=True)

    def has_edit():
        return any("Never wipe" in file.read_text() for file in (repo / MEMORY).glob("*.md"))

    # The steps are many, and the window comes after all of those that leave the files alone.
    def is_touched(step):
        restore(home, copy)
        killed_at(repo, step, "sync")
        return "About web" in repo.read(f"{MEMORY}/db.md")

    assert is_touched(bisect.bisect(range(256), False, key=is_touched)) and not has_edit()
    repo.git("stash", "-qu")
    repo.floppy("sync", code=None)
    assert has_edit()
