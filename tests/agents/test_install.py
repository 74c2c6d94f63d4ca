import json
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.agents import settings, texts
from git_floppy.agents.apps import APPS
from git_floppy.cli.parser import parse
from git_floppy.config.layers import Config
from support.sandbox import PROJECT_ROOT

SKILL = ".agents/skills/floppy-wrap/SKILL.md"
THEIRS = {"hooks": [{"type": "command", "command": "make lint"}]}


def work_files(repo):
    return {path: data for path, data in repo.snapshot().items() if ".git" not in path.parts}


@pytest.mark.parametrize("name", APPS)
def test_install_keeps_other_settings_and_uninstall_restores_them(repo, name):
    app = APPS[name]
    start = app.events["start"]
    theirs = {"description": "é 字", "hooks": {start: [THEIRS], "Other": []}} | (
        {"version": 1} if name == "cursor" else {}
    )
    repo.write(app.hooks_file, json.dumps(theirs, indent=4, ensure_ascii=False).replace("\n", "\r\n"))
    repo.write("AGENTS.md", "# Ours\r\n\r\nUse tabs.\r\n")
    before = work_files(repo)

    repo.floppy("agents", "install", name)
    installed = repo.snapshot()
    again = repo.floppy("agents", "install", name, "--json").json

    written = json.loads(repo.read(app.hooks_file))
    assert written["hooks"][start][0] == THEIRS
    assert all("git floppy agent-hook" in str(written["hooks"][event]) for event in app.events.values())
    assert repo.read("AGENTS.md").startswith("# Ours\r\n\r\nUse tabs.\r\n\r\n<!-- git-floppy:begin -->\r\n")
    assert again["changed"] == []
    assert repo.snapshot() == installed
    assert str(repo.machine.home / "agents_memory") in again["sandbox"][name]
    status = repo.floppy("agents", "status", "--json").json["apps"]
    assert [each for each in status if status[each]["hooks"] == "installed"] == [name]

    repo.floppy("agents", "uninstall", name)
    assert work_files(repo) == before


def test_all_four_come_and_go_without_a_trace(repo):
    before, excludes = set(repo.path.iterdir()), repo.read(".git/info/exclude")

    repo.floppy("agents", "install")
    gemini = json.loads(repo.read(".gemini/settings.json"))["hooks"]
    assert gemini["SessionStart"][0]["hooks"][0]["timeout"] == 20_000
    assert json.loads(repo.read(".codex/hooks.json")).keys() == {"hooks"}
    assert "settings.local.json" not in repo.git("status", "--porcelain", "-uall")
    repo.floppy("agents", "uninstall", "claude", "codex", "cursor")
    assert (repo / SKILL).exists()
    assert (repo / "AGENTS.md").exists()
    repo.floppy("agents", "uninstall")

    assert set(repo.path.iterdir()) == before
    assert repo.read(".git/info/exclude") == excludes


@pytest.mark.parametrize("text", ['{"a": 1,}', "// note\n{}", "[]", '{"hooks": []}', '{"a": 1, "a": 2}'])
def test_settings_that_cannot_be_parsed_stop_everything(repo, text):
    repo.write(".gemini/settings.json", text)
    before = work_files(repo)

    assert ".gemini/settings.json cannot be parsed" in repo.floppy("agents", "install", code=1).err
    assert "cannot be parsed" in repo.floppy("agents", "status", code=1).out

    assert work_files(repo) == before
    assert not (repo.machine.home / ".config").exists()


def test_a_place_that_cannot_be_written_stops_everything(repo):
    repo.write(".agents", "a file")
    before = work_files(repo)
    assert "is not a folder that you may write" in repo.floppy("agents", "install", code=1).err
    assert work_files(repo) == before


@pytest.mark.parametrize("how", ["flag", "setting"])
def test_local_touches_no_tracked_file(repo, how):
    repo.write("AGENTS.md", "Theirs.\n")
    repo.write(".cursor/hooks.json", '{"version": 1}')
    repo.commit()
    if how == "setting":
        repo.append(".git/floppy/config", "local_only=true\n")
    flags = ["--local"] if how == "flag" else []

    repo.floppy("agents", "install", "claude", "codex", "gemini", *flags)
    refused = repo.floppy("agents", "install", "cursor", *flags, code=3)

    assert ".cursor/hooks.json: it is tracked" in refused.err
    assert (repo / SKILL).exists()
    assert repo.git("status", "--porcelain") == ""
    repo.floppy("agents", "uninstall", *flags)
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_local_uninstall_in_one_worktree_leaves_the_files_of_another_hidden(repo):
    worktree = repo.worktree("feature")
    for each in (repo, worktree):
        each.floppy("agents", "install", "gemini", "--local")
    worktree.floppy("agents", "uninstall", "gemini", "--local")
    assert repo.git("status", "--porcelain") == ""


def test_a_local_install_can_be_shared_later(repo):
    repo.floppy("agents", "install", "codex", "--local")
    repo.floppy("agents", "install", "codex")
    assert repo.git("status", "--porcelain") == "?? .agents/\n?? .codex/\n?? AGENTS.md"


def test_an_edited_text_is_kept(repo):
    repo.floppy("agents", "install", "codex")
    repo.write(SKILL, repo.read(SKILL).replace("# Wrap up", "# Our wrap"))
    repo.write("AGENTS.md", repo.read("AGENTS.md").replace("## Memory", "## Our memory"))
    repo.write(".codex/hooks.json", repo.read(".codex/hooks.json").replace("stop || true", "stop; make lint"))

    for action in ("install", "uninstall"):
        assert repo.floppy("agents", action, "codex", "--json").rules("warning") == ["agents-edited"]
        assert "# Our wrap" in repo.read(SKILL)
        assert "## Our memory" in repo.read("AGENTS.md")
        assert repo.read(".codex/hooks.json").count("agent-hook stop") == 1
        assert "make lint" in repo.read(".codex/hooks.json")


def test_symlinks_are_followed_only_inside_the_checkout(repo):
    repo.write("CLAUDE.md", "Theirs.\n")
    (repo / "AGENTS.md").symlink_to("CLAUDE.md")
    (repo / ".codex").symlink_to(repo.machine.home)

    assert "leads out" in repo.floppy("agents", "install", "codex", code=2).err
    repo.floppy("agents", "install", "gemini")

    assert (repo / "AGENTS.md").is_symlink()
    assert "git floppy start" in repo.read("CLAUDE.md")
    assert not (repo.machine.home / "hooks.json").exists()


def test_from_a_worktree_the_hooks_go_where_they_are_read(repo):
    worktree = repo.worktree("feature")
    worktree.floppy("agents", "install", "claude", "codex")
    assert (worktree / ".codex").is_dir()
    assert "agent-hook start" in repo.read(".codex/hooks.json")
    assert "agent-hook start" in repo.read(".claude/settings.local.json")


def test_a_setting_that_defeats_the_hooks_is_named(repo):
    repo.write(".codex/hooks.json", '{"version": 1}')
    assert "ignore this whole file" in repo.floppy("agents", "install", "codex").err
    assert "did you mean claude?" in repo.floppy("agents", "install", "cluade", code=2).err


def test_the_skills_are_valid(repo):
    skills_ref = pytest.importorskip("skills_ref")
    repo.floppy("agents", "install", "codex")
    folders = [*(repo / ".agents/skills").iterdir(), *(PROJECT_ROOT / "git_floppy/agents/skills").iterdir()]
    assert [skills_ref.validate(folder) for folder in folders] == [[]] * 8


def test_every_command_in_the_skills_parses():
    text = "\n".join([*texts.skills().values(), texts.section(Config([]))]).replace("\\\n", "")
    commands = {match.strip() for match in re.findall(r"git floppy ([^`|\n]+)", text)}
    assert len(commands) > 20
    for verb, *arguments in map(shlex.split, commands):
        parse(verb, arguments)


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["hooks", "command", "x"]), inner)
    ),
    max_leaves=6,
)


@given(st.sampled_from(list(APPS.values())), VALUES, st.lists(VALUES, min_size=1, max_size=3))
def test_any_other_entries_survive(app, other, entries):
    theirs = {"version": 1, "other": other, "hooks": {app.events["stop"]: entries}}
    installed = settings.with_hooks(app, json.dumps(theirs))
    assert settings.with_hooks(app, installed) == installed
    assert json.loads(settings.without_hooks(app, installed)) == theirs


@given(st.text("a#\n <!->").map(lambda text: f"{text}\n"))
def test_the_section_leaves_any_instructions_as_they_were(text):
    installed = texts.with_section(text, Config([]))
    assert texts.with_section(installed, Config([])) == installed
    assert texts.without_section(installed) == text
