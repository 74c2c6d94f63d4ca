"""Notes that become private before they are published, and `wrap --squash`, which is the way out."""

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import publish_past_hooks, teammate, wrap_note

PAY = f"{MEMORY}/pay.md"
HIDE = ("update", "pay", "--scope", "private")


def commit_pay(project):
    project.floppy("remember", "The lead earns ninety thousand", "--name", "pay")
    project.floppy("wrap", "--no-push")


def is_published(remote):
    history = remote.git("log", "--all", "--patch", "-m")
    return "thousand" in history or "pay" in history


@pytest.mark.parametrize(
    "steps",
    [
        [("update", "pay", "Eighty thousand"), HIDE, ("forget", "pay")],
        [("update", "pay", "--name", "sum"), ("wrap", "--no-push"), ("update", "sum", "--scope", "private")],
        [("remember", "Eighty thousand", "--supersedes", "pay", "--scope", "private")],
    ],
    ids=["edited and forgotten", "renamed", "superseded"],
)
def test_no_draft_of_it_is_published(layout, steps):
    project, remote = layout
    commit_pay(project)
    for step in steps:
        project.floppy(*step)
    assert "made-private" in project.floppy("sync", "--json", code=3).rules()
    wrap_note(project, "other")
    assert "other.md" in remote.git("log", "--patch") and not is_published(remote)
    assert any("thousand" in file.read_text() for file in project.real(f"{MEMORY}/private").rglob("*.md"))


def test_a_plain_push_does_not_publish_its_last_edit(repo, origin):
    wrap_note(repo, "pay", "Ask the lead.")
    repo.append(PAY, "Ninety thousand.\n")
    repo.commit()
    repo.floppy(*HIDE)
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash")
    assert PAY not in origin.files("main") and "thousand" not in origin.git("log", "--patch")


def test_another_branch_does_not_publish_it(repo):
    commit_pay(repo)
    repo.git("switch", "-q", "-c", "topic")
    repo.floppy(*HIDE)
    repo.floppy("wrap", "--squash")
    assert "[made-private]" in repo.run("git", "push", "origin", "main", code=1).err


def test_another_project_of_the_clone_does_not_publish_it(stored, store):
    neighbour = stored.machine.new_repo("blog")
    neighbour.floppy("init", "--memory-repo", store.path, "--memory-key", "blog")
    commit_pay(stored)
    stored.floppy(*HIDE)
    wrap_note(neighbour, "theirs", code=3)
    stored.floppy("wrap", "--squash")
    assert "public/projects/blog/theirs.md" in store.files("main") and not is_published(store)


def test_a_staged_copy_is_not_committed(repo):
    repo.add_note("pay")
    repo.git("add", PAY)
    repo.floppy(*HIDE)
    repo.run(
        "sh", "-c", repo.run("git", "commit", "-m", "Work", code=1).err.split("copy: ")[1].split("\n")[0]
    )
    assert repo.git("ls-files", PAY) == ""


def test_it_may_be_shared_again(repo, origin):
    commit_pay(repo)
    repo.floppy(*HIDE)
    repo.floppy("update", "pay", "--scope", "project")
    repo.floppy("wrap")
    assert PAY in origin.files("main")


def test_what_was_published_may_go_to_a_second_remote(repo, world):
    wrap_note(repo, "pay")
    repo.floppy(*HIDE)
    repo.floppy("wrap")
    backup = world.remote("backup")
    repo.git("push", "-q", backup.path, "main")
    assert backup.head("main") == repo.head()


def test_a_shared_episode_stops_naming_it(repo, origin):
    repo.add_note("pay")
    repo.add_note("other")
    repo.floppy(
        "episode", "--task", "Budget", "--outcome", "pass", "--used", "pay,other", "--scope", "project"
    )
    repo.floppy(*HIDE)
    repo.floppy("wrap")
    assert "Budget" in origin.git("log", "--patch") and not is_published(origin)


def test_a_forgotten_note_about_a_person_has_a_way_out(repo):
    repo.write(f"{MEMORY}/.archive/pay.md", note_text("pay", type="user"))
    refusal = repo.floppy("wrap", code=1).err
    for step in (("recover", "pay"), HIDE):
        assert " ".join(step) in refusal
        repo.floppy(*step)
    repo.floppy("wrap")


def test_a_squash_keeps_the_commits_of_code_and_every_file(repo, world, origin):
    repo.write("app.py", "before\n")
    before = repo.commit("Before")
    repo.write("app.py", "with\n")
    repo.add_note("pay", "Ninety thousand.")
    repo.commit("With", "--author", "Another <another@example.com>")
    other = teammate(world, origin)
    other.write(f"{MEMORY}/theirs.md", note_text("theirs"))
    publish_past_hooks(other)
    repo.git("pull", "-q", "--no-rebase", "--no-edit")
    repo.write("app.py", "after\n")
    repo.commit("After")
    repo.write("app.py", "unfinished\n")
    repo.floppy(*HIDE)

    repo.floppy("wrap", "--squash", "--push-code")

    assert origin.git("log", "--format=%s %an", "--", "app.py").split("\n")[:2] == [
        "After Test",
        "With Another",
    ]
    assert before in origin.git("rev-list", "main") and not is_published(origin)
    assert f"{MEMORY}/theirs.md" in origin.files("main")
    assert repo.git("status", "--porcelain") == " M app.py"


def test_a_squash_reaches_the_first_commit_of_a_store(code, store):
    code.floppy("init", "--memory-repo", store.path, "--memory-key", "acme")
    commit_pay(code)
    code.floppy(*HIDE)
    code.floppy("wrap", "--squash")
    assert store.files("main") and not is_published(store)


def test_without_a_leak_nothing_is_squashed(repo, origin):
    commit_pay(repo)
    head = repo.head()
    repo.floppy("wrap", "--squash")
    assert origin.head("main") == head


def test_a_rebase_after_a_squash_undoes_nothing(repo, world, origin):
    wrap_note(repo, "vpn")
    other = teammate(world, origin)
    repo.floppy("forget", "vpn")
    repo.floppy("wrap", "--no-push")
    commit_pay(repo)
    repo.floppy("recover", "vpn")
    repo.floppy("wrap", "--no-push")
    other.write("app.py", "first\n")
    publish_past_hooks(other)
    repo.git("pull", "-q", "--no-rebase", "--no-edit")
    repo.floppy(*HIDE)
    repo.floppy("wrap", "--squash", "--no-push")
    other.write("app.py", "second\n")
    publish_past_hooks(other)
    repo.git("pull", "-q", "--rebase")
    assert f"{MEMORY}/vpn.md" in repo.files()


def test_a_squash_takes_the_name_out_of_our_message(repo, origin):
    repo.write("docs/guide.md", "A guide.\n")
    repo.add_note("pay")
    repo.floppy("wrap", "--all", "--no-push")
    repo.floppy(*HIDE)
    repo.floppy("wrap", "--squash")
    assert "docs/guide.md" in origin.files("main") and not is_published(origin)


def test_a_squash_finds_a_leak_where_the_memory_once_was(repo, origin):
    commit_pay(repo)
    repo.floppy(*HIDE)
    (repo / MEMORY).rename(repo / "notes")
    repo.floppy("config", "set", "memory_dir", "notes")
    repo.commit()
    repo.floppy("wrap", "--squash", "--push-code")
    assert "notes/MEMORY.md" in origin.files("main") and not is_published(origin)


def test_a_private_successor_keeps_back_the_last_edit(layout):
    project, remote = layout
    wrap_note(project, "pay", "Ask the lead.")
    project.floppy("update", "pay", "Ninety thousand")
    project.floppy("remember", "Eighty", "--supersedes", "pay", "--scope", "private")
    project.floppy("wrap")
    assert "thousand" not in remote.git("log", "--patch")
    project.floppy("recover", "private/pay")


def test_a_published_note_that_goes_private_leaves_labels_whole_and_its_rule_is_quoted(repo, origin):
    repo.floppy("remember", "Run make release", "--name", "deploy")
    repo.floppy("remember", "Never [deploy on Fridays](deploy.md).", "--name", "rule")
    repo.append(f"{MEMORY}/MEMORY.md", "\n## Hard rules\n- [Deploys](deploy.md): ask Dana first\n")
    repo.floppy("wrap")

    assert "ask Dana first" in repo.floppy("update", "deploy", "--scope", "private").err
    repo.floppy("wrap")
    assert "Never deploy on Fridays." in origin.show(f"{MEMORY}/rule.md", "main")
