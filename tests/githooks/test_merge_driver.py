"""Plain git merges the indexes through the driver, and never drops a side when the driver fails."""

import shutil

import pytest

from support.hooking import bare_path
from support.sandbox import MEMORY, STATUS

INDEX = f"{MEMORY}/MEMORY.md"


def diverge(repo, folder=MEMORY):
    repo.git("switch", "-qc", "theirs")
    repo.add_note("theirs", folder=folder)
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.add_note("ours", folder=folder)
    repo.commit()


@pytest.mark.parametrize("verb", ["merge", "rebase"])
def test_two_new_pointers_merge(either_git, hooked, verb):
    diverge(hooked)
    hooked.git(verb, "theirs", env=bare_path(hooked.machine))
    assert [hooked.read(INDEX).count(f"({name}.md)") for name in ("ours", "theirs")] == [1, 1]
    assert hooked.git("status", "--porcelain") == ""


def test_an_odd_folder_name_in_a_worktree(project):
    folder = "-my [notes] it's"
    project.write(".floppy/config", f"memory_dir={folder}\n")
    project.write(f"{folder}/MEMORY.md", "# Index\n")
    project.commit()
    project.floppy("hooks", "install")
    diverge(project, folder)
    linked = project.worktree("linked")
    linked.git("merge", "theirs")
    assert "(theirs.md)" in linked.read(f"{folder}/MEMORY.md")


def test_which_files_it_covers(hooked):
    covered = [INDEX, f"{MEMORY}/a/b/INDEX.md", f"{MEMORY}/a/note.md", f"{MEMORY}/quota.lock", STATUS]
    lines = hooked.git("check-attr", "merge", *covered, f"{MEMORY}/a.png", "docs/index.md").split("\n")
    assert [line.partition(":")[0] for line in lines if line.endswith(": floppy")] == covered
    assert hooked.git("status", "--porcelain") == ""


@pytest.mark.parametrize("failure", ["program gone", "scripts gone", "exit 1", 'echo half >"$5"; exit 2'])
def test_a_failure_falls_back_to_a_text_merge(hooked, spy, failure):
    diverge(hooked)
    spy.answer(failure)
    if failure == "program gone":
        spy.program.unlink()
    elif failure == "scripts gone":
        shutil.rmtree(hooked / ".git/floppy/hooks")
    hooked.git("merge", "theirs", env=bare_path(hooked.machine), code=1)
    for text in ("# Memory index", "<<<<<<< ours", "(ours.md)", "(theirs.md)"):
        assert text in hooked.read(INDEX)
    assert hooked.git("ls-files", "--others") == ""
