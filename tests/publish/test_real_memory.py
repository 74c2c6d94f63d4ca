"""Real memory folders, adopted and then used for a month by someone who only does what is printed."""

import re
import shlex
import shutil

import pytest

from support.sandbox import MEMORY, note_text


def follow(repo, *words):
    """Run a verb and, while it refuses, the first command of each hint."""
    for _ in range(4):
        run = repo.floppy(*words, "--json", code=None)
        if run.code == 0:
            return run
        hints = [finding["hint"] for finding in run.json["findings"] if finding["severity"] == "error"]
        for command in dict.fromkeys(re.search(r"git floppy ([^`\n]+)", hint)[1] for hint in hints):
            repo.floppy(*shlex.split(command), code=None)
    raise AssertionError(run.out)


def notes_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.md")}


@pytest.mark.parametrize("corpus", ["backstop", "compose-envkit", "orchestrator"])
def test_adoption_and_a_month_of_notes(shared, world, machine, origin, corpus):
    repo = machine.new_repo(remote=origin)
    shutil.copytree(shared / "corpora" / corpus, repo / MEMORY)
    original = notes_in(repo / MEMORY)
    repo.floppy("init")
    if corpus == "orchestrator":
        refused = [
            f for f in repo.floppy("wrap", "--json", code=1).json["findings"] if f["severity"] == "error"
        ]
        assert [finding["rule"] for finding in refused] == ["user-note"] * 2
        follow(repo, "wrap")
        private = notes_in(repo.real(f"{MEMORY}/private"))
        private = {
            path: re.sub(rb"(metadata:\n)?  uid: \w+\n(?(1)(?=---))", b"", data)
            for path, data in private.items()
        }
        assert sum(data in original.values() for data in private.values()) == 2
        original = {
            path: data
            for path, data in original.items()
            if path.name != "MEMORY.md" and data not in private.values() and not re.search(rb"\[\[user", data)
        }
    repo.floppy("wrap")
    clone = world.machine("desktop").clone(origin)
    assert original.items() <= notes_in(clone / MEMORY).items()

    for day in range(30):
        repo.write(f"{MEMORY}/day-{day}.md", note_text(f"day-{day}", "A fact of usual size. " * 105))
        repo.floppy("index")
        follow(repo, "wrap")
    clone.git("pull", "-q")
    assert len(list((clone / MEMORY).rglob("day-*.md"))) == 30
    clone.floppy("lint")


def test_a_long_note_that_is_taken_back_does_not_hold_other_notes_pointers(shared, repo, origin):
    shutil.copytree(shared / "corpora/orchestrator/reconciler-dev", repo / MEMORY, dirs_exist_ok=True)
    repo.floppy("forget", "project_observed-storage")
    repo.floppy("update", "feedback_audit-remedies-are-hypotheses", "--scope", "private")
    repo.floppy("wrap", "--raise")
    assert "[Drain against the container]" in origin.show(f"{MEMORY}/MEMORY.md", "main")
