import os
import pty
import shutil
import sys

import pytest

from support.sandbox import MEMORY, STATUS
from support.workspaces import checkpoint, files_of, ids, restore, save, store_of


@pytest.fixture
def saved(code):
    """A checkpoint, and after it a file of each kind of change."""
    code.write("docs/gone.txt", "gone")
    saved = save(code)
    (code / "docs/gone.txt").unlink()
    code.write("app.py", "broken")
    code.write("build/junk.txt", "junk")
    return saved


PLAN = "create    docs/gone.txt\noverwrite app.py\ndelete    build/junk.txt\n"


def test_shows_the_plan_and_needs_yes_without_a_terminal(code, saved):
    before, stored = files_of(code), store_of(code).snapshot()
    assert checkpoint(code, "restore", saved, "--dry-run", env={"FLOPPY_READONLY": "1"}).out.startswith(PLAN)
    refused = checkpoint(code, "restore", saved, code=1, stdin="y\n")
    assert refused.out == PLAN and "--yes" in refused.err
    checkpoint(code, "restore", saved, "--yes", code=1, env={"FLOPPY_READONLY": "1"})
    assert (files_of(code), store_of(code).snapshot()) == (before, stored)


def test_prints_a_way_back_that_works(code, saved):
    before = files_of(code)
    out = checkpoint(code, "restore", saved, "--yes").out
    assert out.startswith(PLAN)
    assert sorted(os.listdir(code.path)) == [".git", "app.py", "docs"]
    assert "nothing to restore" in checkpoint(code, "restore", saved).out
    code.run("sh", "-c", out.partition("to come back: ")[2].strip())
    assert files_of(code) == before


def answer(repo, saved, reply, meanwhile=lambda: None):
    ours, theirs = pty.openpty()
    with repo.start("git", "floppy", "checkpoint", "restore", saved, stdin=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"[y/N]" not in shown:
            shown += os.read(ours, 4096)
        meanwhile()
        os.write(ours, reply)
        process.communicate()
    os.close(ours)
    assert PLAN in shown.decode().replace("\r", "")
    return process.returncode


@pytest.mark.parametrize(("reply", "status"), [(b"Y\n", 0), (b"\n", 1), (b"\x04", 1)])
def test_asks_at_a_terminal(code, saved, reply, status):
    assert answer(code, saved, reply) == status
    assert (code.read("app.py") == "broken") == bool(status)


def test_a_plan_that_went_stale_while_asking_is_not_carried_out(code, saved):
    def work():
        code.write("late.txt", "written meanwhile")
        save(code)

    assert answer(code, saved, b"y\n", work) == 1
    assert code.read("late.txt") and code.read("app.py") == "broken"


def test_paths_narrow_it_and_are_relative_to_the_current_folder(code, saved):
    run = checkpoint(code.at("build"), "restore", saved, ".", "../docs/", "--yes")
    assert set(files_of(code)) == {"app.py", "docs/gone.txt"}
    assert code.read("app.py") == "broken"
    assert run.out.endswith(" . ../docs --yes\n")
    assert "holds nothing at typo" in restore(code, saved, "typo", code=1)["error"]
    assert "outside this workspace" in restore(code, saved, "../elsewhere", code=2)["error"]


def test_the_memory_stays_unless_it_is_named(code):
    code.add_note("old", "First wording.")
    saved = save(code)
    code.add_note("lesson")
    code.write(f"{MEMORY}/old.md", "Second wording.")
    code.write("app.py", "broken")
    memory = code.at(MEMORY).snapshot()
    assert restore(code, saved)["plan"] == {"create": [], "overwrite": ["app.py"], "delete": []}
    assert "left alone, the memory" in checkpoint(code, "restore", saved, ".", "--yes").err
    assert code.at(MEMORY).snapshot() == memory
    restore(code, saved, f"{MEMORY}/old.md")
    assert "First wording." in code.read(f"{MEMORY}/old.md") and (code / MEMORY / "lesson.md").exists()
    assert "run: git floppy index" in checkpoint(code, "restore", saved, f"{MEMORY}/lesson.md", "-y").err


def test_the_status_file_and_the_config_stay_but_come_back_when_lost(code):
    before_init = save(code)
    code.write(".floppy/config", "")
    code.write(STATUS, "Trying the upgrade.")
    saved = save(code)
    code.write(STATUS, "The upgrade failed.")
    assert restore(code, before_init)["left_alone"]["memory"] == [".floppy/config", STATUS]
    assert restore(code, saved)["left_alone"]["memory"] == [STATUS]
    assert restore(code, saved, "--dry-run", STATUS)["plan"]["overwrite"] == [STATUS]
    code.git("clean", "-qfd")
    undo = restore(code, saved)["undo"]
    assert code.read(STATUS) == "Trying the upgrade."
    restore(code, undo)
    assert set(files_of(code)) == {"app.py"}


def test_a_memory_behind_a_symlink_or_a_lost_setting_stays_too(code):
    code.write(".floppy/config", "memory_dir=brain\n")
    code.write("notes/old.md", "old")
    (code / "brain").symlink_to("notes")
    saved = save(code)
    code.write("notes/lesson.md", "lesson")
    code.write(".floppy/config", "<<<<<<< HEAD\n")
    checkpoint(code, "save", code=2)
    assert restore(code, saved)["plan"] == {"create": [], "overwrite": [".floppy/config"], "delete": []}


def test_a_changed_gitignore_costs_no_file(code):
    """A field report: `.gitignore` changed since a checkpoint, then a restore."""
    code.write(".gitignore", ".env\n:odd\nnode_modules/\n")
    for name in (".env", ":odd", "node_modules/pad/index.js"):
        code.write(name, "was ignored, so in no checkpoint")
    saved = save(code)
    code.write(".gitignore", "data/\n")
    code.write("data/results.csv", "is ignored, so in no checkpoint")
    before = files_of(code)
    result = restore(code, saved)
    assert result["left_alone"]["ignored"] == [".env", ":odd", "node_modules/pad/index.js"]
    assert files_of(code) == before | {".gitignore": (b".env\n:odd\nnode_modules/\n", False)}
    restore(code, result["undo"])
    assert files_of(code) == before


def test_a_file_that_is_ignored_now_is_not_overwritten(code):
    code.write("same.ini", "same")
    code.write("local.ini", "old")
    saved = save(code)
    code.write(".git/info/exclude", "*.ini\n")
    code.write("local.ini", "precious")
    code.write("app.py", "broken")
    result = restore(code, saved, code=3)
    assert [finding["path"] for finding in result["findings"]] == ["local.ini"]
    assert code.read("local.ini") == "precious" and code.read("app.py") != "broken"
    assert restore(code, saved, code=1)["blocked"] == ["local.ini"]


def test_undo_takes_back_a_restored_file_that_is_ignored(code):
    code.write("out.log", "old")
    saved = save(code)
    (code / "out.log").unlink()
    code.write(".git/info/exclude", "*.log\n")
    undo = restore(code, saved)["undo"]
    assert code.read("out.log") == "old"
    restore(code, undo)
    assert not (code / "out.log").exists()


def test_a_file_that_became_a_folder_comes_back_unless_the_folder_hides_something(code):
    code.write(".gitignore", "*.key\n")
    before, saved = files_of(code), save(code)
    (code / "app.py").unlink()
    code.write("app.py/inner/part.py", "part")
    (code / "app.py/empty").mkdir()
    key = code.write("app.py/inner/secret.key", "ignored")
    result = restore(code, saved, code=3)
    assert "app.py/inner/secret.key is in the way" in result["findings"][0]["message"]
    key.unlink()
    restore(code, saved)
    assert files_of(code) == before


@pytest.mark.parametrize("ignored", [False, True])
def test_never_writes_through_a_symlink(code, machine, ignored):
    code.write("src/a.txt", "ours")
    code.commit()
    before, saved = files_of(code), save(code)
    outside = machine.folder("outside")
    shutil.move(code / "src", outside.path)
    theirs = outside.write("b.txt", "theirs")
    (code / "src").symlink_to(outside.path)
    (code / "app.py").unlink()
    (code / "app.py").symlink_to(theirs)
    code.write(".git/info/exclude", "src\n" if ignored else "")
    untouched = files_of(outside)
    result = restore(code, saved, code=3 if ignored else 0)
    assert files_of(outside) == untouched
    assert result["blocked"] == ["src/a.txt"] if ignored else files_of(code) == before


def test_a_hard_link_is_not_written_through_and_a_private_file_stays_private(code, machine):
    saved = save(code)
    code.write("app.py", "private").chmod(0o700)
    os.link(code / "app.py", machine.home / "twin")
    restore(code, saved)
    assert (code / "app.py").stat().st_mode & 0o777 == 0o600
    assert (machine.home / "twin").read_text() == "private"


@pytest.mark.parametrize("ignored", [False, True])
def test_nested_repositories_are_left_alone(code, ignored):
    code.write("lib/ours.txt", "ours")
    code.git("init", "-q", "former")
    code.write("former/theirs.txt", "never held")
    saved = save(code)
    shutil.rmtree(code / "former/.git")
    (code / "lib/ours.txt").unlink()
    code.git("init", "-q", "lib")
    code.write("lib/theirs.txt", "theirs")
    code.write(".git/info/exclude", "lib\n" if ignored else "")
    before = files_of(code)
    result = restore(code, saved, code=1)
    assert (result["blocked"], result["left_alone"]["nested"]) == (["lib/ours.txt"], ["former", "lib"])
    assert files_of(code) == before


def test_works_again_after_git_itself_is_deleted(code):
    before, saved = files_of(code), save(code)
    shutil.rmtree(code / ".git")
    (code / "app.py").unlink()
    code.git("init", "-q")
    restore(code, saved)
    assert files_of(code) == before


def test_a_file_written_during_the_restore_is_left(code, saved):
    script = """if True:
        import sys
        from git_floppy.cli import main
        def write_late(event, args):
            if event == "os.remove" and args[0] == "junk.txt":
                with open("app.py", "w") as file:
                    file.write("written late")
        sys.addaudithook(write_late)
        sys.exit(main(sys.argv[1:]))
    """
    run = code.run(sys.executable, "-c", script, "checkpoint", "restore", saved, "--yes", code=3)
    assert "app.py: it changed during the restore" in run.err and "to come back" in run.out
    assert code.read("app.py") == "written late" and code.read("docs/gone.txt") == "gone"


def test_head_stays_and_the_difference_is_told(code):
    first, saved = code.head(), save(code)
    code.git("switch", "-qc", "work")
    code.write("app.py", "committed since")
    second = code.commit()
    assert f"it was at {first[:9]} on main" in checkpoint(code, "restore", saved, "-y").err
    assert code.head() == second and len(ids(code)) == 2
