"""`from git_floppy import Memory`."""

import os
import re
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from git_floppy import FloppyError, Memory, UsageError
from git_floppy.base.locks import locked
from support.sandbox import MEMORY, PROJECT_ROOT
from support.scenes import INDEX, pointer_targets, teammate, token, wrap_note


def test_a_notes_life(layout):
    project, remote = layout
    memory = Memory.open(project.path)
    written = memory.remember(
        "Staging is wiped each Sunday", name="staging", tag=["ops", "ci"], type="gotcha"
    )
    assert (written.action, written.id, written.tags) == ("created", "staging", ["ops", "ci"])
    assert [hit.id for hit in memory.recall("when is staging wiped?")] == ["staging"]
    assert memory.update("staging", "Staging is wiped each Friday", name="resets").previous_id == "staging"
    assert memory.show("resets").text == "Staging is wiped each Friday"
    assert "each Friday" in memory.start(offline=True).text
    assert f"{MEMORY}/resets.md" in memory.status().repositories[-1].unwrapped
    assert not memory.wrap(no_push=True).repositories[-1].published
    assert f"{MEMORY}/resets.md" in memory.check().repositories[-1].outgoing
    assert memory.sync().ok and "each Friday" in remote.git("log", "--patch")
    assert memory.forget("resets").action == "archived" and memory.recall("staging") == []
    assert memory.recover("resets").action == "recovered"


def test_paths_start_from_the_folder_that_was_opened_and_nothing_else_matters(repo, machine, monkeypatch):
    repo.write("src/client.py", "")
    monkeypatch.setenv("GIT_DIR", str(machine.new_repo("elsewhere") / ".git"))
    folder, environment = os.getcwd(), dict(os.environ)
    memory = Memory.open(repo / "src")
    memory.remember("Retries", name="retries", path=Path("client.py"))
    assert memory.show("retries").metadata["paths"] == ["src/client.py"]
    assert memory.wrap(f"../{MEMORY}/retries.md").repositories[0].published
    assert (os.getcwd(), dict(os.environ)) == (folder, environment)


def test_refusals_are_raised_and_a_push_that_is_held_is_not_ok(repo, tmp_path, monkeypatch):
    with pytest.raises(UsageError):
        Memory.open(tmp_path)
    memory = Memory.open(repo.path)
    with pytest.raises(FloppyError) as refusal:
        memory.remember(token())
    assert [finding.rule for finding in refusal.value.findings] == ["secret"]
    for wrong in ({"scope": "team"}, {"type": "rumour"}, {"name": "../up"}):
        with pytest.raises(UsageError):
            memory.remember("A fact", **wrong)
    repo.commit("Code", "--allow-empty")
    memory.remember("A fact")
    assert memory.wrap().ok and not memory.sync().ok
    monkeypatch.setenv("FLOPPY_READONLY", "1")
    with pytest.raises(FloppyError, match="FLOPPY_READONLY"):
        memory.remember("Another")


def test_it_sees_what_changed_between_calls(repo, world, origin):
    memory = Memory.open(repo.path)
    assert memory.recall("zebra") == [] and memory.wrap().ok
    wrap_note(teammate(world, origin), "theirs", "A zebra.")
    repo.git("pull", "-q")
    repo.floppy("remember", "Ninety thousand", "--name", "pay")
    repo.commit()
    repo.floppy("forget", "pay")
    assert [hit.id for hit in memory.recall("zebra")] == ["theirs"]
    assert "made-private" in {finding.rule for finding in memory.sync().findings}


def test_threads_lose_nothing_and_leave_nothing_open(layout):
    project, remote = layout
    memory = Memory.open(project.path)

    def work(writer):
        for number in range(4):
            memory.remember(f"Writer {writer} learned fact {number}", name=f"w{writer}-{number}")
            assert memory.recall(f"writer {writer}") and memory.check().ok and memory.wrap().ok

    def held():
        children = "".join(path.read_text() for path in Path("/proc/self/task").glob("*/children"))
        return len(os.listdir("/dev/fd")), children

    work("first")
    before = held()
    with warnings.catch_warnings(), ThreadPoolExecutor(4) as pool:
        warnings.simplefilter("error")
        list(pool.map(work, range(4)))
    index = remote.show("public/projects/acme/MEMORY.md" if project.real().name == "acme" else INDEX, "main")
    assert len(set(pointer_targets(index))) == 20 and held() == before


def test_the_manuals_example_runs(repo, origin):
    (example,) = re.findall(r"```python\n(.*?)```", (PROJECT_ROOT / "docs/api.md").read_text(), re.DOTALL)
    assert repo.run(sys.executable, "-W", "error", "-c", example).err == ""
    assert f"{MEMORY}/staging-resets.md" in origin.files("main")


@pytest.mark.parametrize("verb", ["check", "lint"])
def test_no_verdict_is_passed_on_half_of_a_change(repo, verb):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    note = repo.path / ".agent-memory/vpn.md"
    text = note.read_text()
    with ThreadPoolExecutor(1) as pool:
        with locked(str(note.parent), 0):
            note.unlink()
            verdict = pool.submit(repo.floppy, verb, "--json", code=None)
            wait([verdict], timeout=1)
            note.write_text(text)
        assert verdict.result().code == 0
