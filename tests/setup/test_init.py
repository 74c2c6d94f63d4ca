import pytest

from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import CONFIG, INDEX, LOCK, pointer_targets


def test_a_first_run_writes_the_starting_files_and_a_second_changes_nothing(code):
    written = code.floppy("init", "--json").json["written"]
    assert sorted(written) == [f"{MEMORY}/.gitignore", INDEX, CONFIG, STATUS]
    code.add_note("one")
    before = code.snapshot()
    code.floppy("init")
    assert code.snapshot() == before


def test_the_private_scopes_are_ignored_even_on_a_branch_without_the_memory(repo):
    repo.git("switch", "-q", "--detach", "HEAD^")
    for name in ("private", "common"):
        repo.git("check-ignore", f"{MEMORY}/{name}/a.md")


def test_options_choose_the_folder_and_the_language(code):
    code.at(".").floppy("init", "--memory-dir", "заметки [1]/", "--language", "ru", "--no-hooks")
    assert code.read(CONFIG) == "memory_dir=заметки [1]\nmemory_language=ru\n"
    assert not (code / ".git/hooks/pre-commit").exists()
    code.floppy("wrap")
    assert "заметки [1]/MEMORY.md" in code.files("origin/main")
    assert "git mv" in code.floppy("init", "--memory-dir", "other", code=2).err


def test_in_a_teammates_clone_it_only_installs_the_hooks(repo, world, origin):
    repo.add_note("one")
    (repo / STATUS).unlink()
    repo.floppy("wrap")
    clone = world.machine("desktop").clone(origin)
    clone.floppy("init")
    assert clone.git("status", "--porcelain") == ""
    clone.floppy("hooks", "status")


def test_adoption_measures_the_notes_and_rewrites_none(code):
    code.add_note("small", "x" * 1000)
    code.add_note("large one", "y" * 6000)
    code.append(INDEX, "- [Long](small.md) — " + "z" * 200 + "\n")
    before = code.at(MEMORY).snapshot()
    assert "lint finds nothing" in code.floppy("init").out
    assert list(filter(None, code.read(LOCK).splitlines()[1:])) == [
        "chars_max=20000",
        "note_chars_max=5000",
        "pointers_max=13",
        "pointer_line_max=221",
        "grandfathered=large one.md",
    ]
    assert before.items() <= code.at(MEMORY).snapshot().items()
    code.floppy("wrap")


def test_a_new_index_points_to_sub_indexes_and_loose_notes(code):
    code.add_note("deep", folder=f"{MEMORY}/reviewer")
    code.write(f"{MEMORY}/loose.md", note_text("loose"))
    code.floppy("init")
    assert sorted(pointer_targets(code.read(INDEX))) == ["loose.md", "reviewer/MEMORY.md"]


@pytest.mark.parametrize("half", ["common", "Private"])
def test_a_half_with_a_scopes_name_is_never_silently_dropped(code, origin, half):
    code.write(f"{MEMORY}/{half}/style.md", note_text("style"))
    assert "[reserved-name]" in code.floppy("init").err
    findings = code.floppy("wrap", "--json", code=1).json["findings"]
    (hint,) = [finding["hint"] for finding in findings if finding["rule"] == "reserved-name"]
    code.run("sh", "-c", hint.partition(": ")[2])
    code.floppy("wrap", "--raise")
    assert f"{MEMORY}/{half}-notes/style.md" in origin.files("main")


def test_memory_dir_cannot_leave_the_notes_behind_unnoticed(repo):
    assert "git mv" in repo.floppy("config", "set", "memory_dir", "typo", code=2).err
    repo.write(CONFIG, "memory_dir=typo\n")
    assert "memory-missing" in repo.floppy("lint", "--json").rules("warning")
