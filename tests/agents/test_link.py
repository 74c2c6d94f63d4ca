import pytest

from git_floppy.agents.link import slug
from support.sandbox import MEMORY


def claude_memory(repo, home=".claude"):
    return repo.machine.home / home / "projects" / slug(str(repo.path)) / "memory"


def second_project(repo):
    other = repo.machine.new_repo("other")
    other.write(".floppy/config", "")
    other.write(f"{MEMORY}/MEMORY.md", "# Index\n")
    return other


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/home/dev/my_app.v2", "-home-dev-my-app-v2"),
        ("/srv/x😀y", "-srv-x--y"),
        ("/" + "a" * 200, "-" + "a" * 199 + "-b6ymvl"),
        ("/srv/" + "é" * 10 + "b" * 200, "-srv-" + "-" * 10 + "b" * 185 + "-qd58ih"),
    ],
)
def test_slugs_are_claude_codes(path, name):
    assert slug(path) == name


def test_nothing_is_linked_but_the_projects_that_you_consent_to(repo):
    other = second_project(repo)
    assert "stay on this machine" in repo.floppy("agents", "install").out
    repo.floppy("start")
    other.floppy("task", "add", "one")
    assert not (repo.machine.home / ".claude").exists()

    repo.floppy("agents", "install", "claude", "--share")
    other.floppy("start")
    assert claude_memory(repo).resolve() == repo / MEMORY
    assert not claude_memory(other).exists()

    other.floppy("config", "set", "--user", "agent_link", "auto")
    claude_memory(other).unlink()
    assert "linked Claude Code's memory folder" in other.floppy("task", "add", "two").err
    assert claude_memory(other).resolve() == other / MEMORY
    assert other.floppy("task", "add", "three").err == ""


def test_a_folder_with_notes_is_never_touched(repo):
    other = second_project(repo)
    notes = [each.write(claude_memory(each) / "MEMORY.md", "- mine\n") for each in (repo, other)]

    assert (
        f"git floppy import {claude_memory(repo)}"
        in repo.floppy("agents", "install", "claude", "--share").err
    )
    other.write(repo.machine.home / ".config/floppy/config", "agent_link=auto\n")
    assert "git floppy import" in other.floppy("start").err
    assert "git floppy import" not in other.floppy("start").err
    repo.floppy("agents", "uninstall", "claude")

    assert [note.read_text() for note in notes] == ["- mine\n"] * 2
    assert not claude_memory(repo).is_symlink()


def test_a_link_that_leads_nowhere_is_named_as_such(repo):
    claude_memory(repo).parent.mkdir(parents=True)
    claude_memory(repo).symlink_to("/unmounted/notes")

    advice = repo.floppy("agents", "install", "claude", "--share").err

    assert "a link to a place without notes" in advice and "git floppy import" not in advice
    assert str(claude_memory(repo).readlink()) == "/unmounted/notes"


def test_housekeeping_files_are_moved_aside(repo):
    folder = claude_memory(repo, "elsewhere")
    repo.write(folder / ".memdir-lock", "1")

    repo.floppy(
        "agents",
        "install",
        "claude",
        "--share",
        env={"CLAUDE_CONFIG_DIR": str(repo.machine.home / "elsewhere")},
    )

    assert folder.resolve() == repo / MEMORY
    assert len(list(folder.parent.glob("memory.before-floppy-*/.memdir-lock"))) == 1


def test_a_worktree_links_to_a_memory_that_outlives_it(repo):
    repo.worktree("feature").floppy("agents", "install", "claude", "--share")
    assert claude_memory(repo).resolve() == repo / MEMORY


def test_the_link_follows_the_memory_into_a_store(repo, world):
    repo.add_note("moved")
    repo.floppy("agents", "install", "claude", "--share")
    repo.append(".floppy/config", f"public_repo={world.remote('store').path}\nproject_key=acme\n")

    repo.floppy("store", "--migrate")

    assert claude_memory(repo).resolve() == repo.real()
    assert (claude_memory(repo) / "moved.md").exists()


def test_uninstall_withdraws_the_consent_and_keeps_the_notes(repo):
    note = repo.add_note("kept")
    repo.floppy("agents", "install", "claude", "--share")

    repo.floppy("agents", "uninstall", "claude")
    repo.floppy("task", "add", "one")

    assert not claude_memory(repo).exists()
    assert note.exists()


def test_only_the_person_can_consent(repo):
    repo.append(".floppy/config", "agent_link=auto\n")

    repo.floppy("agents", "install", "claude")
    repo.floppy("start")

    assert not claude_memory(repo).exists()


def test_share_needs_claude_code_among_the_applications(repo):
    assert "--share is for" in repo.floppy("agents", "install", "codex", "--share", code=2).err
    assert not (repo / ".codex").exists()
