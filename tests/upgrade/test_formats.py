"""Each format opens whole, in both layouts. tools/make_format_fixture.sh made the fixtures."""

import hashlib
import json
import os
import subprocess
from pathlib import Path

import pytest

from git_floppy.agents.link import slug
from support.sandbox import MEMORY

FIXTURES = Path(__file__).parent / "fixtures"
MADE_IN = "/tmp/floppy-fixture"


def relocate(home, old_home):
    """Put right what names the place where the fixture was made."""
    old, new = f"{old_home}/project", f"{home}/project"
    checkpoints, projects = home / ".local/share/floppy/checkpoints", home / ".claude/projects"
    old_store, new_store = (hashlib.sha256(path.encode()).hexdigest() for path in (old, new))
    (checkpoints / old_store).rename(checkpoints / new_store)
    (projects / slug(old)).rename(projects / slug(new))
    for path in list(home.rglob("*")):
        if path.is_symlink():
            target = os.readlink(path).replace(old_home, str(home))
            path.unlink()
            path.symlink_to(target)
        elif path.is_file() and old_home.encode() in (data := path.read_bytes()):
            path.write_bytes(data.replace(old_home.encode(), bytes(home)))


@pytest.fixture(params=[1, 2], ids="format {}".format)
def version(request):
    return request.param


@pytest.fixture(params=["with-the-code", "in-a-store"])
def old(request, world, version):
    machine, fixture = world.machine(request.param), FIXTURES / f"format-{version}.tar.gz"
    subprocess.run(["tar", "-xzf", fixture, "--no-same-owner", "-C", world.root, request.param], check=True)
    relocate(machine.home, f"{MADE_IN}/{request.param}")
    return machine.folder("project")


def shown_by_the_release(repo):
    return [json.loads(line) for line in repo.read("../shown.jsonl").splitlines()]


def notes_remote(repo):
    return repo.at(f"../remotes/{'notes' if repo.real().name == 'acme' else 'origin'}.git")


def stored_files(repo):
    return {path: data for path, data in repo.at("..").snapshot().items() if ".cache" not in path.parts}


def test_every_note_reads_as_it_did_and_reading_changes_no_byte(old):
    before, then = stored_files(old), shown_by_the_release(old)
    assert len(then) == 15
    for expected in then:
        now = old.floppy("show", expected["id"], "--json").json
        assert {key: now[key] for key in expected} == expected
    assert old.floppy("lint", "--json").rules() == []
    assert "Never rewrite a paid invoice" in old.floppy("focus", "show", "billing").out
    assert "Run make ledger" in old.floppy("start", "--offline", "--focus", "billing").out
    assert "Renew the certificate" in old.floppy("task").out
    (day,) = old.real(f"{MEMORY}/private/machines/laptop/diary").iterdir()
    assert "flaky login test" in day.read_text()
    assert "Demos need fresh fixtures" in old.floppy("distill").out
    assert stored_files(old) == before


def test_the_unpushed_wrap_is_published(old):
    old.floppy("wrap")
    assert "ends in March" in notes_remote(old).git("log", "--patch")


def test_a_withdrawn_text_is_still_held_back(old):
    holder = old.at(old.real())
    assert "[made-private]" in holder.run("git", "push", "origin", "before-it-was-private", code=1).err


def test_the_archive_gives_notes_back_with_their_pointers(old):
    old.floppy("recover", "runner")
    old.floppy("recover", "releases")
    assert "(runner.md) — words chosen by hand" in (old.real() / "MEMORY.md").read_text()
    assert old.floppy("show", "releases", "--json").json["state"] == "active"


@pytest.mark.parametrize("move", [("--name", "resets"), ("--scope", "private")])
def test_usage_counts_once_after_a_move(old, move):
    before = old.floppy("show", "staging", "--json").json["usage"]
    moved = old.floppy("update", "staging", *move, "--json").json["id"]
    old.floppy("feedback", "--used", moved, "--outcome", "pass")
    after = old.floppy("show", moved, "--json").json["usage"]
    assert (after["used"], after["usefulness"]) == (before["used"] + 1, before["usefulness"] + 1)


@pytest.mark.parametrize("version", [1])
def test_a_note_of_an_unpushed_wrap_is_taken_back_with_its_other_wordings(old):
    old.floppy("update", "supplier", "--scope", "private")
    assert old.floppy("sync", "--json", code=3).rules() == ["made-private", "unpublished"]
    old.floppy("wrap")
    assert "upplier" not in notes_remote(old).git("log", "--patch")


def test_the_first_wrap_gives_the_merge_driver_the_notes(old):
    old.floppy("wrap")
    assert old.at(old.real()).git("check-attr", "merge", "staging.md") == "staging.md: merge: floppy"


def test_the_checkpoint_restores(old):
    old.write("client.py", "broken\n")
    old.floppy("checkpoint", "restore", "latest", "--yes")
    assert old.read("client.py") == "retries = 3\n"


def test_the_hooks_and_the_agents_set_up_still_work(old):
    status = old.floppy("agents", "status", "--json").json
    assert {app["hooks"] for app in status["apps"].values()} == {"installed"}
    assert status["link"] == "linked"
    assert all(hook["runs"] for hook in old.floppy("hooks", "status", "--json").json["hooks"].values())
