"""The real agent applications, with no login, a scratch HOME and an empty network namespace."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from support import scripted_model
from support.sandbox import MEMORY, PROJECT_ROOT, STATUS

NO_NETWORK = ("unshare", "--map-root-user", "--net")
SKILLS = ("floppy-start", "floppy-remember", "floppy-wrap", "floppy-consolidate")
PROMPT = "Why was the staging database wiped on Monday?"
REMINDER = "this turn made commits"
POINTER = "[staging-resets](staging-resets.md)"


def offline(name, *wrapper):
    program = PROJECT_ROOT / ".tools/agents/node_modules/.bin" / name
    if not program.exists():
        pytest.skip(f"{name} is not installed; .ci/install-agents installs it")
    if not shutil.which("unshare") or subprocess.run([*NO_NETWORK, "true"], capture_output=True).returncode:
        pytest.skip("an empty network namespace cannot be made here")
    return ("timeout", "120", *NO_NETWORK, *wrapper, program)


@pytest.fixture
def project(repo):
    repo.add_note("staging-resets", "The staging database is wiped each Monday.")
    for name in ("fonts", "billing", "oncall", "linting", "release"):
        repo.add_note(name, f"What the team knows about {name}.")
    repo.write(
        STATUS, "The parser is half done.\n" + "A line that fills the status file to its limit.\n" * 240
    )
    repo.floppy("agents", "install", "claude", "codex", "gemini", "--share")
    repo.commit()
    return repo


def test_claude_code_loads_the_index_the_skills_and_the_hooks(project):
    claude = offline("claude")

    run = (
        project.worktree("feature")
        .at("docs")
        .run(*claude, "-p", "/context", "--output-format", "stream-json", "--verbose")
    )

    events = {event.get("subtype"): event for event in map(json.loads, run.out.splitlines())}
    assert events["hook_response"]["outcome"] == "success"
    assert "The parser is half done." in events["hook_response"]["stdout"]
    assert set(SKILLS) <= set(events["init"]["skills"])
    folder = events["init"]["memory_paths"]["auto"].rstrip("/")
    assert (project / folder).resolve() == project / MEMORY
    assert f"| AutoMem | {folder}/MEMORY.md" in events["success"]["result"]
    assert "AGENTS.md" in events["success"]["result"]


class Codex:
    """A client of `codex app-server`."""

    def __init__(self, process):
        self._process = process
        self.ask("initialize", clientInfo={"name": "test", "version": "1"})

    def ask(self, method, **params):
        self._process.stdin.write(
            json.dumps({"id": method, "method": method, "params": params}).encode() + b"\n"
        )
        self._process.stdin.flush()
        return next(message for message in self.messages() if message.get("id") == method)["result"]

    def messages(self):
        return map(json.loads, self._process.stdout)


@contextmanager
def codex_server(project):
    with project.start(*offline("codex"), "app-server", stderr=subprocess.DEVNULL) as process:
        try:
            yield Codex(process)
        finally:
            process.terminate()


def trust_in_codex(project):
    """What a person's answers to the trust question and to /hooks record. Returns the listing of hooks."""
    settings = project.machine.home / ".codex/config.toml"
    project.write(settings, f'[projects."{project.path}"]\ntrust_level = "trusted"\n')
    with codex_server(project) as codex:
        (listed,) = codex.ask("hooks/list", cwds=[str(project.path)])["data"]
    for hook in listed["hooks"]:
        project.append(settings, f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')
    return listed


def test_codex_loads_the_index_the_skills_and_the_hooks(project):
    project.write(STATUS, "The parser is half done.\n")
    listed = trust_in_codex(project)
    with codex_server(project) as codex:
        (skills,) = codex.ask("skills/list", cwds=[str(project.path)])["data"]
        began = codex.ask("thread/start", cwd=str(project.path))
        codex.ask("turn/start", threadId=began["thread"]["id"], input=[{"type": "text", "text": PROMPT}])
        runs = (each["params"]["run"] for each in codex.messages() if each.get("method") == "hook/completed")
        started, prompted = next(runs), next(runs)

    assert [hook["eventName"] for hook in listed["hooks"]] == ["sessionStart", "userPromptSubmit", "stop"]
    assert listed["warnings"] == listed["errors"] == []
    assert set(SKILLS) <= {skill["name"] for skill in skills["skills"]}
    assert began["instructionSources"] == [str(project / "AGENTS.md")]
    assert started["status"] == prompted["status"] == "completed"
    assert [entry["kind"] for entry in started["entries"] + prompted["entries"]] == ["context"] * 2
    assert POINTER in started["entries"][0]["text"]
    assert "wiped each Monday" in prompted["entries"][0]["text"]


def claude_turn(project):
    return ("-p", PROMPT), {"ANTHROPIC_BASE_URL": scripted_model.URL, "ANTHROPIC_API_KEY": "none"}


def codex_turn(project):
    trust_in_codex(project)
    provider = f'model_providers.scripted={{name="scripted", base_url="{scripted_model.URL}"}}'
    return ("exec", "-c", provider, "-c", "model_provider=scripted", PROMPT), {}


def gemini_turn(project):
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    project.write(project.machine.home / ".gemini/settings.json", json.dumps(settings))
    trusted = {str(project.path): "TRUST_FOLDER"}
    project.write(project.machine.home / ".gemini/trustedFolders.json", json.dumps(trusted))
    env = {"GOOGLE_GEMINI_BASE_URL": scripted_model.URL, "GEMINI_API_KEY": "none"}
    return ("--model", "scripted", "-p", PROMPT), env


TURNS = {"claude": claude_turn, "codex": codex_turn, "gemini": gemini_turn}


@pytest.mark.parametrize("name", TURNS)
def test_the_model_gets_the_block_then_a_note_then_one_reminder(project, name):
    application = offline(name, sys.executable, scripted_model.__file__)
    arguments, env = TURNS[name](project)
    project.write("app.py", "print('changed')\n")
    project.git("add", "app.py")

    first, second = project.run(*application, *arguments, env=env).json

    assert second.count("The parser is half done.") == second.count("wiped each Monday") == 1
    assert "The parser is half done." in first and "wiped each Monday" in first
    assert all(skill in first for skill in SKILLS)
    assert REMINDER in second and REMINDER not in first


def test_claude_code_has_the_block_once_after_a_resume_and_after_compaction(project):
    script = 'for prompt; do "$0" --continue -p "$prompt"; done'
    application = offline("claude", sys.executable, scripted_model.__file__, "sh", "-c", script)

    run = project.run(*application, "Hello", "Go on", "/compact", "And then", env=claude_turn(project)[1])

    assert "And then" in run.json[-1] and "Go on" not in run.json[-1]
    assert {request.count("The parser is half done.") for request in run.json} == {1}
