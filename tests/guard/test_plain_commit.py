"""`git commit -a` takes the index, which is tracked, and not a new note."""

import shutil

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import INDEX, pointer_targets, wrap_note


@pytest.mark.parametrize("words", [["-a"], ["app.py", INDEX]], ids=["all", "paths"])
def test_a_pointer_stays_behind_with_its_note(repo, origin, words):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.append("app.py", "more\n")
    repo.git("commit", "-qm", "Code", *words)
    repo.git("push", "-q")
    assert "more" in origin.show("app.py", "main") and "vpn" not in origin.git("log", "--patch")
    repo.floppy("wrap")
    assert pointer_targets(origin.show(INDEX, "main")) == ["vpn.md"]


@pytest.mark.parametrize(
    ("change", "path"),
    [(("update", "vpn", "--half", "ops"), "ops/vpn.md"), (("forget", "vpn"), ".archive/vpn.md")],
)
def test_a_note_that_moved_is_not_committed_as_deleted(repo, change, path):
    wrap_note(repo, "vpn")
    repo.floppy(*change)
    repo.git("commit", "-qam", "Work")
    assert f"{MEMORY}/{path}" in repo.files() and repo.git("status", "--porcelain") == ""


def test_a_pointer_to_nothing_is_refused_only_if_someone_staged_it(repo):
    repo.append(INDEX, "- [dead](dead.md)\n")
    repo.append("app.py", "more\n")
    repo.git("commit", "-qam", "Work")
    assert "dead" not in repo.git("show") and "dead" in repo.read(INDEX)
    repo.git("add", INDEX)
    assert "[dead-pointer]" in repo.run("git", "commit", "-m", "Work", code=1).err


def test_the_verdict_is_the_same_with_a_warm_cache_and_with_none(repo):
    for number in range(40):
        repo.add_note(f"n{number}", "See [[pay]]." if number == 1 else "A fact.")
    repo.add_note("pay")
    repo.floppy("wrap")
    wrap_note(repo, "more")
    private = repo.real(f"{MEMORY}/private")
    private.mkdir(parents=True)
    (repo / MEMORY / "pay.md").rename(private / "pay.md")
    repo.floppy("index")
    warm = repo.floppy("guard", "--json", code=1)
    shutil.rmtree(repo.machine.home / ".cache/floppy/lint")
    assert warm == repo.floppy("guard", "--json", code=1) and warm.rules() == ["private-link"]


def test_a_note_that_is_only_untracked_is_not_put_back(repo):
    repo.floppy("remember", "A fact", "--name", "vpn")
    repo.floppy("wrap")
    repo.append(f"{MEMORY}/vpn.md", "For my eyes only.\n")
    repo.git("rm", "-q", "--cached", f"{MEMORY}/vpn.md")
    repo.run("git", "commit", "-qm", "Stop sharing", code=None)
    assert "my eyes" not in repo.git("log", "--patch")


def test_a_commit_of_paths_that_completes_a_move_leaves_nothing_staged(repo):
    repo.floppy("remember", "A fact", "--name", "vpn")
    repo.floppy("wrap")
    repo.floppy("update", "vpn", "--name", "network")
    repo.git("commit", "-qm", "Rename", "--", MEMORY)
    assert repo.git("status", "--porcelain") == ""


def test_lines_that_came_to_name_a_note_that_stays_behind_go_in_without_it(repo):
    index, rule = f"{MEMORY}/MEMORY.md", "Releases are cut on Tuesdays."
    repo.floppy("remember", "Budgets are set in May", "--name", "budget")
    repo.append(index, f"\n{rule}\n")
    repo.floppy("wrap")
    repo.write(f"{MEMORY}/pay.md", note_text("pay"))
    text = repo.read(index).replace(rule, f"{rule} See [the note](pay.md).")
    repo.write(index, text := text.replace("in May", "in May (see [pay](pay.md))"))
    repo.git("commit", "-qam", "Work")
    committed = repo.git("show", f"HEAD:{index}")
    assert committed.endswith(rule) and "pay" not in committed and repo.read(index) == text
