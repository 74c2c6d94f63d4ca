import json

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import everything_in

ULID = "01JABCDEFGHJKMNPQRSTVWXYZ"


def fact(number, text, **fields):
    lines = {"id": f"p:{ULID}{number}", "type": "gotcha", "scope": "repo", "status": "active"} | fields
    header = "".join(f"{key}: {value}\n" for key, value in lines.items())
    return f"---\n{header}createdAt: 2026-12-01T09:30:00.000Z\n---\n\n{text}\n"


def test_claude_memory_goes_to_the_private_scope_once(repo, machine):
    source = machine.folder(".claude/projects/-app/memory")
    source.write("MEMORY.md", "- [The title](one.md) — the hook\n")
    source.write("one.md", note_text("one", "Zebras graze."))
    source.write("plain.md", "No frontmatter.\r\n")
    source.write(".consolidate-lock", "")
    before = source.snapshot()
    assert "would import 2 files" in repo.floppy("import", source.path, "--dry-run").out
    assert repo.floppy("list", "--ids").out == ""
    repo.floppy("import", source.path.parent)
    assert repo.floppy("list", "--ids").out == "private/one\nprivate/plain\n"
    assert "- [The title](one.md) — the hook\n" in repo.real(f"{MEMORY}/private/MEMORY.md").read_text()
    repo.floppy("update", "one", "Edited.", "--name", "two")
    repo.floppy("forget", "plain")
    assert repo.floppy("import", source.path, "--json").json["imported"] == []
    assert (source.snapshot(), repo.git("status", "--porcelain")) == (before, "")


def test_agentry_keeps_fields_states_and_episodes(repo):
    root = ".agentry/memory"
    repo.write(
        f"{root}/facts/a-{ULID}0.md",
        fact(0, "Staging is wiped.", confidence=0.9, why=">\n  A cron\n  job", tags="\n  - ops"),
    )
    repo.write(f"{root}/facts/b-{ULID}1.md", fact(1, "Old news.", status="archived"))
    repo.write(f"{root}/facts/c-{ULID}2.md", fact(2, "Likes tea.", scope="user"))
    repo.write(f"{root}/facts/{ULID}3.json", json.dumps({"type": "gap", "text": "No docs.", "tags": ["x"]}))
    repo.write(f"{root}/episodes/d-{ULID}4.md", fact(4, "Fix the demo", outcome="pass", lesson="Seed first"))
    repo.floppy("import", ".")
    assert repo.floppy("list", "--ids").out.split() == ["no-docs", "private/likes-tea", "staging-is-wiped"]
    assert repo.floppy("list", "--ids", "--archived").out == "private/old-news\n"
    shown = repo.floppy("show", "staging-is-wiped", "--json").json
    assert shown["text"] == "Staging is wiped.\n\n**Why:** A cron job"
    assert (shown["tags"], shown["as_of"], shown["usage"]["confidence"]) == (["ops"], "2026-12-01", 0.9)
    assert repo.floppy("distill", "--json").json["episodes"][0]["draft"]["text"] == "Seed first"
    assert repo.floppy("import", root, "--json").json["already_here"] == 5


def test_serena_notes_overwrite_nothing_and_bad_files_are_named(repo):
    repo.add_note("style", "Ours.")
    repo.write(".serena/memories/style.md", "# Style\nTheirs.\n")
    repo.write(".serena/memories/tasks.md", "Run the tests.\n")
    repo.write(".serena/memories/latin.md", b"caf\xe9")
    repo.write(".serena/memories/key.md", "ghp_" + "x7Qm2LpR9sTv4WbN8cJd5FhK1gZy6AeU3oXi")
    assert repo.floppy("import", ".serena", "--json", code=3).rules() == ["secret", "unreadable"]
    assert repo.floppy("list", "--ids").out.split() == ["style", "style-2", "tasks-2"]
    repo.floppy("import", MEMORY, code=2)
    repo.floppy("import", "nowhere", code=2)


def test_links_follow_imported_notes_and_none_leads_into_the_private_scope(repo):
    repo.add_note("style", "Ours.")
    repo.floppy("remember", "Hush", "--scope", "private", "--name", "hush")
    kept = "[[sub/deep]] [code](../app.py) [[nothing]]"
    repo.write("old/MEMORY.md", "- [A](a.md) — as [[me]] likes\n")
    repo.write("old/a.md", note_text("a", f"[[style]] [s](style.md) [[me|I]] [my](me.md) [[hush|h]] {kept}"))
    repo.write("old/me.md", note_text("me", "[a](a.md) [[a]]", type="user"))
    repo.write("old/style.md", "Theirs.\n")
    repo.write("old/sub/deep.md", "Deep.\n")
    assert f"{MEMORY}/a.md" in repo.floppy("import", "old", "--json").json["unlinked"]
    assert repo.read(f"{MEMORY}/a.md").endswith(f"[[style-2]] [s](style-2.md) I my h {kept}\n")
    assert repo.floppy("show", "me", "--json").json["text"] == "[a](../a.md) [[a]]"
    repo.write("old/later.md", "[[style]] and [[me|I]]\n")
    assert repo.floppy("import", "old", "--json").json["already_here"] == 4
    assert repo.read(f"{MEMORY}/later.md").endswith("[[style-2]] and I\n")
    repo.floppy("lint")


def test_a_file_that_git_ignores_stays_private(repo):
    repo.write(".gitignore", "mine.md\n")
    for name in ("mine", "ours"):
        repo.write(f".serena/memories/{name}.md", f"A fact of {name}.\n")
    repo.floppy("import", ".serena/memories")
    assert sorted(note["id"] for note in repo.floppy("list", "--json").json["notes"]) == [
        "ours",
        "private/mine",
    ]


@pytest.mark.parametrize("step", ["update plan-2 --scope private", "forget plan-2", "forget plan-2 --purge"])
@pytest.mark.parametrize("options", [(), ("--scope", "project")], ids=str)
def test_a_rerun_does_not_share_what_was_taken_back(repo, origin, step, options):
    repo.floppy("remember", "Another note has the name", "--name", "plan")
    repo.write(".serena/memories/plan.md", "The office closes in March.\n")
    repo.floppy("import", ".serena", *options)
    repo.floppy(*step.split())
    repo.append(".serena/memories/plan.md", "Lunch is at noon.\n")
    assert "--scope project" in repo.floppy("import", ".serena", *options).err
    repo.floppy("wrap")
    assert "March" not in everything_in(origin)


def test_a_changed_file_follows_its_private_copy(repo):
    repo.write(".serena/memories/plan.md", "The office closes in March.\n")
    repo.floppy("import", ".serena", "--scope", "private")
    repo.floppy("update", "plan", "--name", "office")
    repo.append(".serena/memories/plan.md", "Lunch is at noon.\n")
    assert repo.floppy("import", ".serena", "--json").json["imported"][0]["scope"] == "private"


def test_each_line_of_the_sources_index_arrives_or_is_named(repo, tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for name in ("db", "ci"):
        (source / f"{name}.md").write_text(f"About {name}.\n")
    lines = [
        "- [db](db.md) — Postgres",
        "- Ask Dana, see [db](db.md)",
        f"- [ci](ci.md) — {'long ' * 40}zebra",
    ]
    (source / "MEMORY.md").write_text("\n".join(lines))
    said = repo.floppy("import", str(source)).err
    assert "has 1 line besides" in said and "zebra" in said
    assert lines[0] in (repo.real(f"{MEMORY}/private") / "MEMORY.md").read_text()


def test_like_files_in_two_folders_are_two_notes(repo):
    for folder in ("web", "api"):
        repo.write(f".serena/memories/{folder}/testing.md", "Run make test\n")
    for _ in range(2):
        repo.floppy("import", ".serena/memories")
        assert repo.floppy("list", "--ids").out == "api/testing\nweb/testing\n"


def test_a_file_that_is_not_markdown_is_named(repo, tmp_path):
    repo.write(tmp_path / "theirs/db.md", "Postgres 15\n")
    repo.write(tmp_path / "theirs/ports.txt", "80 and 443\n")
    assert "ports.txt" in repo.floppy("import", tmp_path / "theirs").text
