"""One side's edit of an entry, which the other side has taken to another index."""

import pytest

from support.sandbox import MEMORY
from support.scenes import INDEX, teammate

POINTER = "- [db](db.md) — the database\n"


@pytest.fixture
def behind(repo, world, origin):
    """A teammate has published the move of `db` to a half with an index of its own."""
    repo.floppy("remember", "The database", "--name", "db")
    repo.write(f"{MEMORY}/ops/INDEX.md", "# ops\n")
    notes = f"## Notes\n\n- [ops](ops/INDEX.md) — ops\n{POINTER}  - safe on prod\n"
    repo.write(INDEX, f"## Hard rules\n\n- Never force\n\n{notes}")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.floppy("update", "db", "--half", "ops")
    other.floppy("wrap")
    return repo


def test_a_pointer_that_became_a_rule_is_a_conflict(behind):
    behind.write(INDEX, behind.read(INDEX).replace(POINTER, "").replace("force\n", f"force\n{POINTER}"))
    behind.floppy("sync", code=3)
    assert "conflict" in behind.floppy("wrap", "--json", code=3).rules()
    behind.floppy("sync", "--keep", "ours", INDEX)
    assert "force\n- [db](ops/db.md)" in behind.read(INDEX)


@pytest.mark.parametrize("way", ["wrap", "sync", "git"])
def test_a_deleted_line_does_not_return_in_the_other_index(behind, way):
    behind.write(INDEX, behind.read(INDEX).replace("  - safe on prod\n", ""))
    if way == "git":
        behind.commit()
        assert "another index" in behind.run("git", "pull", "--no-rebase", code=1).text
    else:
        behind.floppy(way)
        assert behind.read(f"{MEMORY}/ops/INDEX.md") == f"# ops\n\n{POINTER}"


@pytest.mark.parametrize("line", ["- Ask first, see [vpn](vpn.md)", "## Hard rules\n- [vpn](vpn.md) — ask"])
def test_from_main_names_a_rule_about_a_note_that_it_copies(repo, line):
    repo.append(INDEX, "\n## Hard rules\n\n## Notes\n")
    repo.floppy("wrap")
    worktree = repo.worktree("feature")
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.append(INDEX, f"{line}\n")
    assert f"not here: {INDEX}" in worktree.floppy("wrap", "--from-main").err


def test_a_rebase_does_not_drop_words_of_a_pointer_that_the_other_side_moved(repo, world, origin):
    repo.floppy("remember", "Deploy from the bastion", "--name", "deploy")
    repo.write(f"{MEMORY}/ops/INDEX.md", "# Ops\n")
    repo.floppy("index")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.write(INDEX, other.read(INDEX).replace("the bastion", "the bastion, never on Fridays"))
    other.floppy("wrap", "--no-push")
    repo.floppy("update", "deploy", "--half", "ops")
    repo.floppy("wrap")
    other.run("git", "pull", "--rebase", code=1)
    other.git("rebase", "--abort")
    other.floppy("sync")
    assert "never on Fridays" in other.read(f"{MEMORY}/ops/INDEX.md")
