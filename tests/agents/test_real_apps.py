"""The real Claude Code and Codex, with no login, a scratch HOME and an empty network namespace."""

import json
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from support.sandbox import MEMORY, PROJECT_ROOT, STATUS

NO_NETWORK = ("unshare", "--map-root-user", "--net")
SKILLS = ("floppy-start", "floppy-remember", "floppy-wrap", "floppy-consolidate")
POINTER = "[staging-resets](staging-resets.md)"


def offline(name):
    program = PROJECT_ROOT / ".tools/agents/node_modules/.bin" / name
    if not program.exists():
        pytest.skip(f"{name} is not installed; .ci/install-agents installs it")
    if not shutil.which("unshare") or subprocess.run([*NO_NETWORK, "true"], capture_output=True).returncode:
        pytest.skip("an empty network namespace cannot be made here")
    return ("timeout", "120", *NO_NETWORK, program)


@pytest.fixture
def project(repo):
    repo.add_note("staging-resets", "The staging database is wiped each Monday.")
    for name in ("fonts", "billing", "oncall", "linting", "release"):
        repo.add_note(name, f"What the team knows about {name}.")
    repo.write(
        STATUS, "The parser is half done.\n" + "A line that fills the status file to its limit.\n" * 240
    )
    repo.floppy("agents", "install", "claude", "codex")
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


def test_codex_loads_the_index_the_skills_and_the_hooks(project):
    project.write(STATUS, "The parser is half done.\n")
    settings = project.machine.home / ".codex/config.toml"
    project.write(settings, f'[projects."{project.path}"]\ntrust_level = "trusted"\n')
    with codex_server(project) as codex:
        (listed,) = codex.ask("hooks/list", cwds=[str(project.path)])["data"]
        (skills,) = codex.ask("skills/list", cwds=[str(project.path)])["data"]
    assert [hook["eventName"] for hook in listed["hooks"]] == ["sessionStart", "userPromptSubmit", "stop"]
    assert listed["warnings"] == listed["errors"] == []
    assert set(SKILLS) <= {skill["name"] for skill in skills["skills"]}

    for hook in listed["hooks"]:  # what approving them in /hooks records
        project.append(settings, f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')
    with codex_server(project) as codex:
        began = codex.ask("thread/start", cwd=str(project.path))
        prompt = {"type": "text", "text": "Why was the staging database wiped on Monday?"}
        codex.ask("turn/start", threadId=began["thread"]["id"], input=[prompt])
        runs = (each["params"]["run"] for each in codex.messages() if each.get("method") == "hook/completed")
        started, prompted = next(runs), next(runs)

    assert began["instructionSources"] == [str(project / "AGENTS.md")]
    assert started["status"] == prompted["status"] == "completed"
    assert [entry["kind"] for entry in started["entries"] + prompted["entries"]] == ["context"] * 2
    assert POINTER in started["entries"][0]["text"]
    assert "wiped each Monday" in prompted["entries"][0]["text"]
