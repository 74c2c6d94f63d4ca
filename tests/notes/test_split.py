import shutil

from support.sandbox import MEMORY, note_text

INDEX = f"{MEMORY}/MEMORY.md"


def fill(repo, names, **fields):
    for name in names:
        repo.write(f"{MEMORY}/{name}.md", note_text(name.rpartition("/")[2], **fields))
    return "".join(f"- [{name}]({name}.md) — hook of {name}\n" for name in names)


def test_an_index_with_room_is_left_alone(repo):
    repo.write(f"{MEMORY}/quota.lock", "pointers_max=10\n")
    repo.write(INDEX, fill(repo, ["a", "b"]))
    assert repo.floppy("index", "--split", "--json").json["moved"] == {}


def test_by_headings_with_links_usage_and_other_text(repo):
    repo.write(f"{MEMORY}/quota.lock", "pointers_max=8\n")
    rules, deploy = fill(repo, ["rule"]), fill(repo, [f"d{number}" for number in range(7)])
    private = fill(repo, ["p"], body="See [d0](d0.md), [[d6]] and [the rule](rule.md).")
    repo.write(
        INDEX, f"Intro.\n## Hard rules\n{rules}## Deploy notes\n{deploy}## Private\n{private}  more\nEnd.\n"
    )
    repo.floppy("feedback", "--used", "d0", "--outcome", "pass")
    moved = repo.floppy("index", "--split", "--json").json["moved"]
    assert moved[f"{MEMORY}/d6.md"] == f"{MEMORY}/deploy-notes-2/d6.md"
    assert repo.read(INDEX) == (
        f"Intro.\n## Hard rules\n{rules}## Deploy notes\n"
        "- [deploy-notes](deploy-notes/INDEX.md) — d0, d1, d2, d3, d4, d5\n"
        "- [deploy-notes-2](deploy-notes-2/INDEX.md) — d6\n"
        "## Private\n- [private-notes](private-notes/INDEX.md) — p\nEnd.\n"
    )
    assert repo.read(f"{MEMORY}/private-notes/INDEX.md") == f"# private-notes\n\n{private}  more\n"
    text = repo.floppy("show", "p", "--json").json["text"]
    assert text == "See [d0](../deploy-notes/d0.md), [[d6]] and [the rule](../rule.md)."
    assert repo.floppy("show", "d0", "--json").json["usage"]["used"] == 1
    assert repo.floppy("lint", "--json").json["findings"] == []


def test_by_type_overwriting_nothing(repo):
    repo.write(f"{MEMORY}/quota.lock", "pointers_max=5\n")
    lines = fill(repo, ["a", "b"], type="gotcha") + fill(repo, ["c", "d", "gotcha/a"], body="Other.")
    repo.write(INDEX, lines)
    repo.floppy("index", "--split")
    expected = ["gotcha/a", "gotcha/a-2", "gotcha/b", "project/c", "project/d"]
    assert repo.floppy("list", "--ids").out.split() == expected
    assert repo.read(f"{MEMORY}/gotcha/a.md").endswith("Other.\n")
    assert "- [gotcha/a](a.md) — hook of gotcha/a\n" in repo.read(f"{MEMORY}/gotcha/INDEX.md")
    assert repo.floppy("lint", "--json").json["findings"] == []


def test_a_real_memory(repo, shared):
    shutil.copytree(shared / "corpora/backstop", repo / MEMORY, dirs_exist_ok=True)
    repo.write(f"{MEMORY}/quota.lock", "pointers_max=116\npointer_line_max=1000\n")
    before = repo.floppy("lint", "--json", code=None).json["findings"]
    repo.floppy("index", "--split")
    after = repo.floppy("lint", "--json").json["findings"]
    assert len(repo.read(INDEX).splitlines()) < 30
    assert sum(f["rule"] == "dangling-link" for f in after) == sum(
        f["rule"] == "dangling-link" for f in before
    )
    assert not any(finding["rule"] == "orphan" for finding in after)
