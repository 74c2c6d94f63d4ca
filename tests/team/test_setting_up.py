"""What `init` finds, and private notes on a second machine."""

import shutil

import pytest

from support.forge import person, remember
from support.sandbox import MEMORY, note_text
from support.scenes import CONFIG, everything_in, ids


@pytest.mark.parametrize("folder", [".claude/memory", ".claude-memory", ".serena/memories", "memory-bank"])
def test_the_only_folder_of_notes_is_adopted(code, folder):
    code.write(f"{folder}/refunds.md", "# Refunds\n\nThey take nine days.\n")
    assert f"adopting {folder}" in code.floppy("init").err
    code.floppy("wrap")
    assert ids(code, "refunds") == ["refunds"] and not (code / MEMORY).exists()


def test_several_are_named_and_either_hint_works(code):
    code.write(".claude/memory/refunds.md", note_text("refunds"))
    code.write("memory-bank/progress.md", "# Progress\n\nCarts work.\n")
    said = code.floppy("init").err
    assert "init --memory-dir .claude/memory" in said and "import memory-bank" in said
    code.floppy("init", "--memory-dir", ".claude/memory")
    code.floppy("import", "memory-bank")
    code.floppy("wrap")
    assert sorted(ids(code, "refunds carts")) == ["progress", "refunds"]
    assert code.git("status", "--porcelain") == "?? memory-bank/"
    assert "other-notes" not in code.floppy("doctor").err


def test_a_branch_older_than_the_memory_starts_no_second_one(world, repo, origin):
    bo = world.machine("bo").clone(origin)
    bo.git("switch", "-qc", "older", "HEAD~")
    hint = bo.floppy("init", code=2).err.partition("run: ")[2]
    bo.run("sh", "-c", hint)
    assert bo.git("status", "--porcelain") == "" and bo.head() == origin.head("main")


@pytest.mark.parametrize("has_its_own", [False, True])
def test_workplace_names_an_earlier_clones_notes(repo, machine, origin, store, has_its_own):
    remember(repo, "editor", "--scope", "private")
    again = machine.clone(origin, "another-name")
    if has_its_own:
        remember(again, "shell", "--scope", "private")
    (finding,) = again.floppy("workplace", store.path, "--json").json["findings"]
    again.run("sh", "-c", finding["hint"].partition("run: ")[2])
    assert ids(again, "editor") == ["private/editor"] and "other-clone" not in again.floppy("init").err


def test_what_git_ignores_is_only_named(code, origin):
    code.write(".gitignore", ".serena/\n")
    code.write(".serena/memories/salary.md", "Salaries rise in June.\n")
    assert ".serena/memories" in code.floppy("init").err
    code.floppy("wrap")
    assert "June" not in everything_in(origin)


@pytest.mark.parametrize("folder", [MEMORY, ".claude/memory", "memory-bank"])
def test_doctor_names_a_memory_in_a_package(repo, folder):
    repo.write(f"packages/api/{folder}/retry.md", note_text("retry"))
    (finding,) = repo.floppy("doctor", "--json").json["findings"]
    assert finding["path"] == f"packages/api/{folder}"
    repo.at("packages/api").run("sh", "-c", finding["hint"].split("`")[1])
    assert ids(repo, "retry") == ["retry"] and repo.floppy("doctor", "--json").json["findings"] == []


def test_private_notes_take_one_command_on_each_machine(world, repo, origin, store):
    assert "this machine only" in remember(repo, "editor", "--scope", "private").err
    repo.floppy("workplace", store.path)
    assert "this machine" not in remember(repo, "shell", "--scope", "private").err
    repo.floppy("wrap")
    assert repo.read(CONFIG) == f"memory_dir={MEMORY}\n"
    repo.floppy("config", "set", "project_key", "chosen-later")
    repo.floppy("wrap")
    desktop = person(world, origin, "desktop")
    desktop.floppy("workplace", store.path)
    assert sorted(ids(desktop, "job queue")) == ["private/editor", "private/shell"]
    assert desktop.floppy("config", "get", "--user", "private_repo").out == f"{store.path}\n"


def test_two_projects_of_one_name_keep_their_private_notes_apart(world, repo, machine, store):
    remember(repo, "editor", "--scope", "private")
    repo.floppy("workplace", store.path)
    other = machine.new_repo("elsewhere/project", remote=world.remote("elsewhere/origin"))
    other.floppy("init")
    other.floppy("workplace")
    assert ids(other, "editor") == []


def test_a_store_that_cannot_be_cloned_is_not_recorded(repo):
    repo.floppy("workplace", "../nowhere.git", code=1)
    assert repo.floppy("config", "get", "private_repo").out == "\n"


@pytest.mark.parametrize("has_store", [False, True])
def test_an_earlier_clones_private_notes_are_named(repo, machine, origin, store, has_store):
    remember(repo, "editor", "--scope", "private")
    if has_store:
        repo.floppy("workplace", store.path)
    shutil.rmtree(repo.path)
    again = machine.clone(origin, "another-name")
    (finding,) = again.floppy("init", "--json").json["findings"]
    again.run("sh", "-c", finding["hint"].partition("run: ")[2])
    assert ids(again, "editor") == ["private/editor"]


@pytest.mark.parametrize("options", [(), ("--memory-branch",)])
def test_agents_md_leads_someone_without_the_tool_to_the_notes(world, code, origin, options):
    code.floppy("init", *options)
    remember(code, "cart")
    code.floppy("agents", "install", "codex")
    code.floppy("wrap", "--all")
    plain = world.machine("plain").clone(origin, "project", "--single-branch")
    how, _, where = plain.read("AGENTS.md").partition("plain Markdown")
    spans = where.split("`")[1::2]
    commands = " && ".join(spans) if options else f"cat {spans[0]}"
    assert "install.sh" in how and "cart.md" in plain.run("sh", "-c", commands).out
