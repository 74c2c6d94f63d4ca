import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.base.errors import FloppyError
from git_floppy.layout.resolver import open_layout
from git_floppy.memory import focus
from support.sandbox import MEMORY, note_text

ACORN = f"{MEMORY}/focus/acorn"


def found(repo, *args, **options):
    return sorted(
        result["id"] for result in repo.floppy("recall", "zebra", "--json", *args, **options).json["results"]
    )


def test_a_focus_sees_its_own_and_its_selection_and_never_another(repo):
    repo.add_note("one", "Zebra one.")
    repo.add_note("two", "Zebra two.")
    repo.write(f"{MEMORY}/plan.txt", "Zebra plan.")
    for name in ("acorn", "birch"):
        repo.floppy("focus", "new", name)
        repo.floppy("remember", f"Zebra {name}", "--name", "fact", env={"FLOPPY_FOCUS": name})
    assert found(repo) == ["one", "two"]
    assert found(repo, "--focus", "acorn") == ["focus/acorn/fact", "one", "two"]
    repo.write(f"{ACORN}/notes.json", '["two.md", "plan.txt"]')
    assert found(repo, "--focus", "acorn") == ["focus/acorn/fact", "plan.txt", "two"]
    for hidden in ("focus/birch/fact", "one"):
        repo.floppy("show", hidden, "--focus", "acorn", code=1)
    repo.write(f"{ACORN}/notes.json", "[]")
    episode = repo.floppy(
        "episode", "--task", "Zebra run", "--outcome", "pass", "--focus", "acorn", "--json"
    ).json
    assert found(repo, env={"FLOPPY_FOCUS": "acorn"}) == ["focus/acorn/fact", episode["id"]]
    assert "Zebra run" not in repo.floppy("recall", "--mode", "prime", "--focus", "birch").out
    assert "fact" not in repo.read(f"{MEMORY}/MEMORY.md")
    assert repo.floppy("lint", "--json").rules() == []


def test_one_key_in_and_out_of_a_focus_and_orphaned_facts(repo):
    repo.floppy("focus", "new", "acorn", "Be brief.")
    repo.floppy("focus", "new", "acorn", code=1)
    repo.floppy("remember", "--key", "review.format", "Decisions first")
    repo.floppy("remember", "--key", "review.format", "Blockers first", "--focus", "acorn")
    assert repo.floppy("list", "--focus", "acorn").out.splitlines() == [
        "focus/acorn/review.format  (project; focus acorn; key review.format)  Blockers first",
        "review.format  (project; general; key review.format)  Decisions first",
    ]
    shown = repo.floppy("focus", "show", "acorn").out
    assert shown == "Be brief.\n\nnotes: all general notes\nfacts:\n  review.format: Blockers first\n"
    (repo / ACORN / "FOCUS.md").unlink()
    repo.floppy("recall", "review", "--focus", "acorn", code=1)
    assert repo.floppy("list", "--focus", "acorn", "--json").json["orphaned"]
    assert repo.floppy("focus", "list", "--json").json["focuses"][0]["orphaned"]
    for _ in range(2):
        repo.floppy("forget", "review.format", "--focus", "acorn")
    assert repo.floppy("list", "--ids").out == "review.format\n"


def test_limits_on_facts(repo):
    repo.floppy("focus", "new", "acorn")
    add = ("remember", "--focus", "acorn", "--key")
    assert "4096" in repo.floppy(*add, "a", "é" * 2049, code=1).err
    repo.floppy(*add, "a", "x" * 4096)
    assert "8192" in repo.floppy(*add, "b", "y" * 4090, code=1).err
    for number in range(127):
        repo.write(f"{ACORN}/k{number}.md", note_text(f"k{number}", "v"))
    assert "128" in repo.floppy(*add, "b", "y", code=1).err
    repo.floppy(*add, "a", "z", "--replace")


def test_an_invalid_focus_fails(repo, monkeypatch):
    repo.floppy("focus", "new", "../x", code=2)
    repo.floppy("remember", "x", env={"FLOPPY_FOCUS": "nowhere"}, code=1)
    repo.write(f"{MEMORY}/focus/birch/fact.md", "x")
    monkeypatch.chdir(repo.path)
    layout = open_layout()

    def refused(cause):
        with pytest.raises(FloppyError, match=cause):
            focus.load_focus(layout, "acorn")

    for content, cause in (("x" * 8193, "8192"), (b"\xff", "UTF-8"), (b"a\0", "UTF-8")):
        file = repo.write(f"{ACORN}/FOCUS.md", content)
        refused(cause)
    for link, cause in ((os.symlink, "symlink"), (os.link, "hard link")):
        file.unlink()
        link(repo / "app.py", file)
        refused(cause)
    file.unlink()
    file.write_text("x" * 8192)
    selections = {
        "not an array": {},
        "limit of 8": [f"{number}.md" for number in range(9)],
        "twice": ["a.md", "a.md"],
        "absolute": ["/a.md"],
        "backslash": ["a\\b.md"],
        "empty part": ["../a.md"],
        "does not end": ["a.py"],
        "does not exist": ["a.md"],
        "another focus": ["focus/birch/fact.md"],
    }
    for cause, selection in selections.items():
        repo.write(f"{ACORN}/notes.json", json.dumps(selection))
        refused(cause)


@given(
    st.lists(st.text("a./\\", max_size=5).map(lambda path: f"{path}.md"), max_size=9).map(json.dumps)
    | st.text()
)
def test_a_selection_is_refused_or_stays_inside_the_memory(text):
    try:
        paths = focus.parse_selection(text, "notes.json")
    except FloppyError:
        return
    assert all(os.path.normpath(f"/memory/{path}") == f"/memory/{path}" for path in paths)


def test_a_selection_stays_valid_when_its_notes_move_or_leave(repo):
    for name in "abcd":
        repo.add_note(name)
    repo.floppy("focus", "new", "acorn", "--select", "a,b,c,d")
    assert "notes.json no longer selects a" in repo.floppy("forget", "a").err
    assert "successor of b" in repo.floppy("remember", "New", "--name", "b2", "--supersedes", "b").err
    assert "notes.json" in repo.floppy("update", "c", "--name", "c2").err
    repo.floppy("remember", "Hush", "--scope", "private", "--supersedes", "d")
    assert repo.floppy("focus", "show", "--json", env={"FLOPPY_FOCUS": "acorn"}).json["notes"] == [
        "b2.md",
        "c2.md",
    ]
    repo.floppy("update", "c2", "--supersedes", "b2")
    assert repo.read(f"{ACORN}/notes.json") == '["c2.md"]\n'


def test_a_private_focus_keeps_its_facts_private(repo):
    repo.floppy("focus", "new", "acorn", "--scope", "private", "--select", "")
    repo.floppy("focus", "new", "Acorn", code=1)
    assert repo.floppy("remember", "The plan", "--focus", "acorn", "--json").json["scope"] == "private"
    assert repo.floppy("focus", "show", "acorn", "--json").json["notes"] == []
    assert repo.git("status", "--porcelain") == ""


def test_a_key_has_one_holder_and_a_private_one_is_not_inherited(repo):
    repo.floppy("remember", "Old", "--key", "k", "--name", "old")
    repo.floppy("forget", "old")
    repo.floppy("remember", "New", "--key", "k", "--name", "new")
    assert "forget new" in repo.floppy("recover", "old", code=1).err
    repo.floppy("remember", "Mine", "--key", "k", "--name", "mine", "--scope", "private")
    assert "forget new" in repo.floppy("update", "mine", "--scope", "project", code=1).err
    shared = repo.floppy("remember", "Ours", "--supersedes", "mine", "--scope", "project", "--json")
    assert shared.json["key"] is None
