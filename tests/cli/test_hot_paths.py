"""What the most frequent commands start and import. `recall` and `start` have such tests beside their own."""

import pytest

from support.counting import git_calls, imports
from support.sandbox import MEMORY, note_text
from support.scenes import LOCK, publish_past_hooks

SLOW_TO_IMPORT = {
    *("configobj", "pygit2", "yaml", "sqlite3", "json", "pathlib", "dataclasses"),
    *("shutil", "tempfile", "hashlib", "difflib"),
}


@pytest.mark.parametrize("words", ["git-hook pre-commit", "lint", "wrap", "status"])
def test_nothing_slow_is_imported(repo, words):
    repo.add_note("one")
    repo.git("add", ".")
    assert imports(repo, *words.split()) & SLOW_TO_IMPORT == set()


def test_the_git_processes_of_a_commit_a_lint_and_a_wrap(repo):
    repo.add_note("one")
    repo.git("add", ".")
    assert git_calls(repo, "git", "commit", "-m", "One") == [
        "cat-file",
        "commit",
        "diff-index",
        "rev-parse",
        "status",
    ]
    assert git_calls(repo, "git", "floppy", "lint") == ["rev-parse"]
    repo.git("push", "-q")
    repo.add_note("two")
    ours = [
        call
        for call in git_calls(repo, "git", "floppy", "wrap")
        if not call.endswith(("-pack", "-objects", "gc", "maintenance"))
    ]
    assert len(ours) <= 25, ours


def test_notes_that_a_commit_skips_reading_still_count_and_faulty_ones_still_warn(repo):
    for number in range(40):
        repo.add_note(f"n{number}", "x" * 100)
    repo.write(f"{MEMORY}/n0.md", note_text("By another name", "<<<<<<< HEAD"))
    repo.write(f"{MEMORY}/n1.md", note_text("Known by name"))
    total = sum(len(path.read_text()) for path in (repo / MEMORY).glob("n*.md"))
    repo.write(LOCK, f"chars_max={total + 50}\n")
    publish_past_hooks(repo)
    repo.add_note("new", "See [[known by name]].")
    cold, warm = (repo.floppy("guard", "--json", code=1) for _ in range(2))
    assert cold == warm and (warm.rules(), warm.rules("warning")) == (["ceiling"], ["conflict-markers"])
    (cache,) = (repo.machine.home / ".cache/floppy/lint").iterdir()
    cache.write_text("torn")
    assert repo.floppy("guard", "--json", code=1) == cold
