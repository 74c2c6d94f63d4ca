"""The store under pruning, damage, contention and kills."""

import itertools
import os
import shutil
import signal
import sys

import pytest

from git_floppy.base.locks import locked
from support.workspaces import checkpoint, configure, files_of, ids, restore, save, store_of

# Runs the real command, and kills it with its children just before its Nth step that can change a file.
# It runs with -B, as Python saving its compiled modules would count as steps.
KILLED = """
import os, signal, sys
from git_floppy.cli import main
os.setsid()
left, events = int(sys.argv[1]), sys.argv[2].split()
group = os.getpid()
def hook(event, _):
    global left
    if event in events and (left := left - 1) == 0:
        os.killpg(group, signal.SIGKILL)
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
sys.exit(main(["checkpoint", *sys.argv[3:]]))
"""


def killed_at(repo, step, events, *args):
    status = repo.run(sys.executable, "-B", "-c", KILLED, step, events, *args, code=None).code
    assert status in (0, -signal.SIGKILL)
    return status != 0


def history(repo, length):
    saved = []
    for number in range(length):
        repo.write("noise", bytes([number]) + os.urandom(50_000))
        saved.insert(0, save(repo))
    return saved


def packs(repo):
    return set((store_of(repo) / "objects/pack").glob("*.pack"))


def test_nothing_expires_unless_pruned_and_gc_frees_what_was(code):
    newest, middle, oldest = history(code, 3)
    assert checkpoint(code, "gc", "--json").json["freed_bytes"] < 10_000
    checkpoint(code, "prune", code=2)
    assert (
        checkpoint(code, "prune", "--keep", "1", "-n").out == f"would prune {middle}\nwould prune {oldest}\n"
    )
    assert checkpoint(code, "prune", "--older-than", "1").out == "nothing to prune\n"
    assert checkpoint(code, "prune", "--keep", "2", "--older-than", "0").out == f"pruned {oldest}\n"
    checkpoint(code, "prune", newest)
    assert checkpoint(code, "gc", "--json").json["freed_bytes"] > 100_000
    before = files_of(code)
    undo = restore(code, middle)["undo"]
    assert code.read("app.py") and files_of(code)["noise"][0][0] == 1
    restore(code, undo)
    assert files_of(code) == before
    checkpoint(code, "prune", "--keep", "0")
    assert checkpoint(code, "gc", "--json").json["bytes"] < 2000
    assert ids(code) == [] and [save(code)] == ids(code)


def test_automatic_gc_runs_at_most_once_an_interval(code):
    history(code, 2)
    assert len(packs(code)) == 2
    store_of(code).write("last-gc", "1\n")
    configure(code, checkpoint_gc_interval_ms=0)
    history(code, 1)
    assert len(packs(code)) == 3
    configure(code)
    history(code, 2)
    assert len(packs(code)) == 2 and len(ids(code)) == 5


@pytest.mark.parametrize("damage", ["flip", "remove"])
def test_damage_is_found_refused_and_mended(code, damage):
    (sound,) = history(code, 1)
    earlier = packs(code)
    (broken,) = history(code, 1)
    (pack,) = packs(code) - earlier
    history(code, 1)
    data = pack.read_bytes()
    pack.unlink()
    if damage == "flip":
        pack.write_bytes(data[:9000] + bytes(100) + data[9100:])
    result = checkpoint(code, "verify", "--json", code=1).json
    assert result["damaged"] == [broken]
    assert result["findings"][0]["path"] == ("noise" if damage == "flip" else None)
    before = files_of(code)
    assert "damaged" in restore(code, broken, code=1)["error"]
    assert files_of(code) == before and broken in ids(code)
    restore(code, sound)
    code.run("sh", "-c", result["findings"][0]["hint"].partition("what is damaged: ")[2])
    checkpoint(code, "verify")


def test_a_newer_format_is_refused_untouched(code):
    saved, store = save(code), store_of(code)
    store.write("format", "2\n")
    store.write("future.lock", "")
    code.write("app.py", "changed")
    before = store.snapshot()
    for words in (
        ["save"],
        ["list"],
        ["diff"],
        ["restore", saved, "-y"],
        ["prune", saved],
        ["gc"],
        ["verify"],
    ):
        assert "have format 2" in checkpoint(code, *words, code=1).err
    assert store.snapshot() == before


def test_one_lock_a_workspace(code):
    saved = save(code)
    configure(code, lock_timeout_ms=20)
    with locked(str(store_of(code).path), 0):
        for words in (["save"], ["restore", saved, "-y"], ["gc"]):
            checkpoint(code, *words, code=4)
        save(code.worktree("other"))


def test_saves_at_once_make_one_checkpoint(code):
    processes = [code.start("git", "floppy", "checkpoint", "save") for _ in range(3)]
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert len(ids(code)) == 1


def test_the_leavings_of_a_killed_git_stop_nothing(code):
    history(code, 1)
    store = store_of(code)
    names = [
        "packed-refs.lock",
        "packed-refs.new",
        "refs/checkpoints/000000002.lock",
        "objects/pack/tmp_pack_x",
    ]
    left = [store.write(name, "") for name in names]
    history(code, 1)
    checkpoint(code, "gc")
    assert not any(path.exists() for path in left)


@pytest.mark.parametrize("action", ["save", "gc"])
def test_a_kill_leaves_earlier_checkpoints_and_a_nested_repository_whole(code, action):
    """A field report: a checkpoint is interrupted in a workspace with a nested repository."""
    code.git("init", "-q", "vendor/lib")
    code.write("vendor/lib/file", "theirs")
    code.at("vendor/lib").commit()
    before, saved = files_of(code), save(code)
    for step in itertools.count(3):
        code.write("noise", os.urandom(200_000))
        if not killed_at(code, step, "subprocess.Popen os.rename", action):
            break
    assert step > 4
    checkpoint(code, "verify")
    restore(code, saved)
    assert files_of(code) == before


def test_a_kill_while_the_store_is_made_is_healed(code):
    for step in (1, 2, 3):
        assert killed_at(code, step, "os.rename", "save")
    assert [save(code)] == ids(code)


@pytest.mark.parametrize("way", ["finish it: ", "or undo it: "])
def test_an_interrupted_restore_can_be_finished_or_undone(code, way):
    code.write(".gitignore", "*.tmp\n")
    code.write("thing/inner.txt", "a folder")
    code.write("z.log", "old")
    old, saved = files_of(code), save(code)
    interruptions = 0
    for step in itertools.count(2):
        shutil.rmtree(code / "thing", ignore_errors=True)
        (code / "z.log").unlink(missing_ok=True)
        for name, text in {".gitignore": "*.log\n", "thing": "a file", "app.py": str(step)}.items():
            code.write(name, text)
        new = files_of(code)
        if not killed_at(code, step, "os.rename", "restore", saved, "--yes"):
            break
        if not (findings := checkpoint(code, "list", "--json").json["findings"]):
            assert files_of(code) == new
            continue
        interruptions += 1
        if interruptions == 1:
            assert "interrupted" in checkpoint(code, "prune", "--keep", "0", code=1).err
        line = findings[0]["hint"].partition(way)[2].partition("\n")[0]
        assert "interrupted" not in code.run("sh", "-c", line).err
        assert files_of(code) == (old if way.startswith("finish") else new)
    assert interruptions == 5
