import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.agents import protocol
from git_floppy.agents.apps import APPS
from git_floppy.agents.settings import hook_command
from support.sandbox import MEMORY, STATUS, note_text

STAGING = "Why was the staging database wiped on Monday?"


def call(repo, moment, app="claude", env=None, **fields):
    """Run the installed command line as the application would, and return its answer."""
    if app == "cursor":
        sent = {"conversation_id": "c-1", "cursor_version": "3", "workspace_roots": [str(repo.path)]}
    else:
        sent = {"session_id": "s-1", "cwd": str(repo.path)}
    sent |= {"hook_event_name": APPS[app].events[moment], **fields}
    run = repo.machine.folder(".").run("sh", "-c", hook_command(moment), stdin=json.dumps(sent), env=env)
    return json.loads(run.out) if run.out else {}


def context(*args, **fields):
    answer = call(*args, **fields)
    return answer.get("additional_context") or answer.get("hookSpecificOutput", {}).get(
        "additionalContext", ""
    )


def commit_code(repo):
    repo.append("app.py", "more()\n")
    repo.commit()


@pytest.fixture
def noted(repo):
    repo.add_note(
        "staging-resets", "The staging database is wiped each Monday.", description="Staging is wiped"
    )
    for name in ("fonts", "billing", "oncall", "linting", "release"):
        repo.add_note(name, f"What the team knows about {name}.")
    repo.commit()
    return repo


@pytest.mark.parametrize("app", APPS)
def test_each_application_is_answered_in_its_own_format(repo, app):
    repo.write(STATUS, "The parser is half done.\n")

    started = call(repo, "start", app)
    commit_code(repo)
    stopped = call(repo, "stop", app)

    if app == "cursor":
        assert "half done" in started.pop("additional_context")
        assert "git floppy remember" in stopped.pop("followup_message")
    else:
        nested = started.pop("hookSpecificOutput")
        assert "half done" in nested.pop("additionalContext")
        assert nested == {"hookEventName": "SessionStart"}
        assert "git floppy remember" in stopped.pop("reason")
        assert stopped.pop("decision") == ("deny" if app == "gemini" else "block")
    assert started == stopped == {}


def test_a_thousand_notes_and_a_full_status_file_fit(repo):
    for number in range(1000):
        repo.write(f"{MEMORY}/n{number}.md", note_text(f"n{number}"))
    pointers = "".join(f"- [n{number}](n{number}.md) — about {number}\n" for number in range(1000))
    repo.write(f"{MEMORY}/MEMORY.md", f"## Hard rules\n- Never deploy on Friday.\n## Notes\n{pointers}")
    repo.write(STATUS, ('状态 "quoted" 😀 ' * 4 + "\n") * 210)

    run = repo.floppy("agent-hook", "start", stdin="{}")

    block = run.json["hookSpecificOutput"]["additionalContext"]
    assert 8000 < len(run.out.encode()) <= 9000
    assert "Never deploy on Friday." in block
    left_out = block.partition("=== Left out")[2]
    assert f"of 210 lines of the status file: cat {repo / STATUS}" in left_out
    assert f"the index: cat {repo / MEMORY}/MEMORY.md" in left_out


def test_the_block_comes_once_a_run_and_again_after_compaction(repo):
    assert context(repo, "start", source="startup")
    assert not context(repo, "start", source="startup")
    assert not context(repo, "start", source="resume")
    assert context(repo, "start", source="compact")
    assert context(repo, "start", session_id="../another run")
    repo.write(STATUS, "News.\n")
    assert "News." in context(repo, "start", source="resume")


def test_two_copies_of_the_hook_inject_once(repo):
    copies = [repo.start("git", "floppy", "agent-hook", "start") for _ in range(2)]
    for copy in copies:
        copy.stdin.write(b'{"session_id": "s"}')
        copy.stdin.close()
    answers = []
    for copy in copies:
        with copy:
            answers.append(bool(copy.stdout.read()))
    assert sorted(answers) == [False, True]


@pytest.mark.parametrize("app", ["gemini", "cursor"])
def test_where_nothing_starts_after_compaction_the_next_prompt_has_the_block(repo, app):
    call(repo, "start", app)
    assert call(repo, "compact", app) == {}
    assert "Write notes to" in context(repo, "prompt", app, prompt="go on")
    assert not context(repo, "prompt", app, prompt="go on")


def test_the_block_can_be_repeated_after_prompts_or_an_interval(repo):
    repo.append(".floppy/config", "refresh_after_prompts=2\n")
    call(repo, "start")
    again = [bool(context(repo, "prompt", prompt_id=turn)) for turn in "aabcd"]
    assert again == [False, False, True, False, True]

    repo.append(".git/floppy/config", "refresh_after_prompts=0\nrefresh_interval_ms=3600000\n")
    assert not context(repo, "prompt")
    repo.write(".git/floppy/config", "refresh_after_prompts=0\nrefresh_interval_ms=1\n")
    assert context(repo, "prompt")


def test_a_prompt_brings_only_clearly_relevant_notes_not_yet_shown(noted):
    call(noted, "start")

    assert call(noted, "prompt", prompt="thanks, what about the next one?") == {}
    brought = context(noted, "prompt", prompt=STAGING)
    assert "staging-resets" in brought
    assert "not orders" in brought
    assert "fonts" not in brought
    assert call(noted, "prompt", prompt=STAGING) == {}
    call(noted, "start", source="compact")
    assert context(noted, "prompt", prompt=STAGING) == brought


def test_a_prompt_brings_at_most_three_and_the_next_brings_the_rest(noted):
    for number in range(5):
        noted.add_note(f"kafka-{number}", f"Kafka consumer rebalancing stalls partition {number}.")
    for number in range(30):
        noted.add_note(f"filler-{number}")
    brought = [context(noted, "prompt", prompt="kafka consumer rebalancing stalls") for _ in range(2)]
    assert [text.count("\n- kafka-") for text in brought] == [3, 2]


def test_commits_without_a_note_are_remarked_on_once_a_run(repo):
    call(repo, "start")
    assert not call(repo, "stop")
    repo.git("switch", "-qc", "feature")
    commit_code(repo)
    repo.git("switch", "-q", "main")
    assert not call(repo, "stop", stop_hook_active=True)
    assert call(repo, "stop")
    commit_code(repo)
    assert not call(repo, "stop")


def test_a_note_a_status_change_or_a_checkout_needs_no_reminder(repo):
    call(repo, "start")
    for write in (
        lambda: repo.add_note("learned"),
        lambda: repo.append(STATUS, "News.\n"),
        lambda: repo.floppy("remember", "--scope", "private", "The VPN drops at noon"),
    ):
        write()
        commit_code(repo)
        assert not call(repo, "stop")
    repo.add_note("earlier")
    call(repo, "prompt")
    repo.commit("Only the wrap of an earlier turn")
    assert not call(repo, "stop")
    commit_code(repo)
    call(repo, "prompt")
    repo.git("checkout", "-q", "HEAD~")
    assert not call(repo, "stop")


def test_hooks_exit_0_whatever_is_wrong(repo):
    nowhere = repo.machine.folder(".")
    assert nowhere.floppy("agent-hook", "start").text == ""
    assert repo.machine.new_repo("plain").floppy("agent-hook", "start").text == ""
    assert repo.floppy("agent-hook", "unknown").out == ""
    assert repo.floppy("agent-hook", "start", "--unknown").out == ""
    assert "Write notes to" in repo.floppy("agent-hook", "start", stdin="not JSON").out
    assert "no focus oak" in context(repo, "start", env={"FLOPPY_FOCUS": "oak"})
    assert "Write notes to" in context(repo, "start", env={"XDG_CACHE_HOME": str(repo / "app.py")})
    assert "not loaded" in call(repo, "start", env={"PATH": "/usr/bin:/bin"})["systemMessage"]

    repo.append(".floppy/config", "anchor_cap=many\n")
    assert "anchor_cap must be a whole number" in context(repo, "start")
    assert "anchor_cap" in repo.floppy("agent-hook", "stop").json["systemMessage"]


def test_hooks_never_push_and_write_nothing_when_read_only(repo, origin):
    repo.floppy("agents", "install", "codex", "--checkpoints")
    repo.add_note("unpublished")
    repo.commit()
    pushed, before = origin.head("main"), repo.machine.folder(".").snapshot()

    for moment in ("start", "prompt", "stop"):
        call(repo, moment, env={"FLOPPY_READONLY": "1"})
    after = repo.machine.folder(".").snapshot()
    for moment in ("start", "prompt", "stop"):
        call(repo, moment, session_id="two")

    assert {path: data for path, data in after.items() if ".cache" not in path.parts} == {
        path: data for path, data in before.items() if ".cache" not in path.parts
    }
    assert origin.head("main") == pushed


def test_a_run_keeps_its_focus_through_compaction(repo):
    repo.write(f"{MEMORY}/focus/acorn/FOCUS.md", "Keep reviews short.\n")
    call(repo, "start", env={"FLOPPY_FOCUS": "acorn"})
    repo.write(f"{MEMORY}/focus/acorn/FOCUS.md", "Write long reviews.\n")
    assert "Keep reviews short." in context(repo, "start", source="compact", env={"FLOPPY_FOCUS": "acorn"})


def test_a_checkpoint_is_saved_before_each_prompt_and_a_failure_does_not_block(noted):
    call(noted, "prompt", prompt="not yet")
    noted.floppy("agents", "install", "claude", "--checkpoints")
    assert call(noted, "prompt", prompt="rename the module") == {}
    saved = noted.floppy("checkpoint", "list").out
    assert "before prompt: rename the module" in saved
    assert "not yet" not in saved

    noted.append(".git/floppy/config", "checkpoint_max_entries=1\n")
    answer = call(noted, "prompt", prompt=STAGING)

    assert "no checkpoint was saved" in answer.pop("systemMessage")
    assert "staging-resets" in answer.pop("hookSpecificOutput")["additionalContext"]
    assert answer == {}


KEYS = st.sampled_from(["cwd", "session_id", "prompt", "workspace_roots", "hook_event_name", "status"])
VALUES = st.none() | st.integers() | st.text(max_size=5) | st.lists(st.integers() | st.text(max_size=5))


@given(st.binary() | st.dictionaries(KEYS, VALUES).map(lambda sent: json.dumps(sent).encode()))
def test_any_input_is_a_call(data):
    assert all(isinstance(field, str | bool) for field in protocol.read_call("start", data))
