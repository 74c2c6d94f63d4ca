"""The same faults at all three gates: wrap, `git commit`, and `git push` after `commit --no-verify`."""

import pytest

from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import CONFIG, INDEX, LOCK, TRENDS, publish_past_hooks, token


@pytest.fixture
def guarded(repo):
    repo.write(STATUS, TRENDS)
    repo.write(LOCK, "chars_max=2000\npointers_max=10\nnote_chars_max=1000\n")
    repo.add_note("one")
    publish_past_hooks(repo)
    return repo


FAULTS = {
    "status-size": (STATUS, TRENDS + "x" * 12000),
    "trend-row": (STATUS, TRENDS.replace("| latency | 9 | better |\n", "")),
    "ratchet": (LOCK, "chars_max=9000\npointers_max=10\nnote_chars_max=1000\n"),
    "private-scope": (f"{MEMORY}/private/mine.md", note_text("mine")),
    "user-note": (f"{MEMORY}/me.md", note_text("me", type="User")),
    "secret": (f"{MEMORY}/one.md", note_text("one", f"Use {token()}")),
    "ceiling": (f"{MEMORY}/one.md", note_text("one", "x" * 1000)),
    "dead-pointer": (INDEX, "- [gone](gone.md)\n"),
    "unreadable": (STATUS, TRENDS.encode("utf-16")),
}


@pytest.mark.parametrize("rule", FAULTS)
def test_each_gate_refuses(guarded, origin, rule):
    path, content = FAULTS[rule]
    published = origin.head("main")
    guarded.write(path, content)
    runs = [guarded.floppy("wrap", path, code=1)]
    guarded.git("add", "--force", path)
    runs += [guarded.floppy(*words, code=1) for words in (["wrap"], ["check"], ["guard", "--staged"])]
    runs.append(guarded.run("git", "commit", "-m", "x", code=1))
    assert guarded.head() == published
    guarded.commit()
    runs += [guarded.run("git", "push", code=1), guarded.floppy("guard", "--range", "origin/main..", code=1)]
    runs.append(guarded.floppy("wrap", "--push-code", code=3))
    for run in runs:
        assert f"[{rule}]" in run.text and path in run.text and token() not in run.text
    assert origin.head("main") == published


def refused(repo, *words):
    return repo.floppy("guard", "--json", *words, code=None).rules()


def test_an_old_problem_warns_and_blocks_only_when_it_grows(guarded):
    guarded.write(STATUS, TRENDS + "x" * 13000)
    guarded.append(INDEX, "- [gone](gone.md)\n")
    guarded.add_note("leaky", token())
    guarded.add_note("me", type="user")
    publish_past_hooks(guarded)
    guarded.write(STATUS, TRENDS + "x" * 12500)
    guarded.write(INDEX, "# Moved down\n" + guarded.read(INDEX))
    guarded.append(f"{MEMORY}/leaky.md", "More.\n")
    guarded.append(f"{MEMORY}/me.md", "More.\n")
    assert {"dead-pointer", "secret", "status-size"} <= set(guarded.floppy("wrap", "--json").rules("warning"))
    guarded.append(STATUS, "x")
    guarded.append(f"{MEMORY}/leaky.md", token("b"))
    assert refused(guarded) == ["secret", "status-size"]


@pytest.mark.parametrize(
    "lock",
    [
        "pointers_max=10\nnote_chars_max=1000\n",
        "chars_max=2000\npointers_max=10\nnote_chars_max=1000\ngrandfathered=one.md\n",
        "chars_max=2000\npointers_max=10\nnote_chars_max=1000\npointer_line_max=171\n",
        None,
    ],
)
def test_every_way_of_lifting_a_ceiling_is_a_raise(guarded, lock):
    guarded.write(LOCK, lock) if lock else (guarded / LOCK).unlink()
    assert refused(guarded) == ["ratchet"]


def test_a_ceiling_may_fall_or_rise_with_the_notes_that_need_it(guarded):
    guarded.write(LOCK, "chars_max=2000\npointers_max=5\nnote_chars_max=1500\n")
    guarded.write(f"{MEMORY}/one.md", note_text("one").ljust(959))
    assert refused(guarded) == ["ratchet"]
    guarded.append(f"{MEMORY}/one.md", "x")
    assert refused(guarded) == []


def test_marks_choose_the_protected_rows_and_a_row_is_known_by_its_first_cell(guarded):
    guarded.append(CONFIG, "statuses_regress_marks=Worse, хуже\n")
    guarded.write(STATUS, "M|T\r\n-|-\r\n**Coverage**|better\r\n")
    assert refused(guarded) == []
    guarded.write(STATUS, "```\n" + TRENDS + "```\n")
    assert refused(guarded) == ["trend-row"]
    (guarded / STATUS).unlink()
    assert refused(guarded) == ["trend-row"]


def test_a_user_note_passes_when_it_says_that_it_is_shared(guarded):
    guarded.add_note("me", type="user", shared="true")
    assert refused(guarded) == []


def test_guard_wants_each_path_changed_and_its_own_to_commit(guarded):
    guarded.write("app.py", "changed\n")
    guarded.write("AGENTS.md", "watched\n")
    guarded.add_note("two")
    assert refused(guarded, "app.py") == ["outside"]
    assert refused(guarded, STATUS) == ["unchanged"]
    assert refused(guarded, f"{MEMORY}/typo.md") == ["missing"]
    assert f"left alone: {INDEX}, {MEMORY}/two.md" in guarded.floppy("guard", "AGENTS.md").err


def test_a_memory_that_git_ignores_is_an_error(code):
    code.write(".gitignore", ".claude/\n")
    code.floppy("init", "--memory-dir", ".claude/memory")
    assert refused(code) == ["ignored"]
    code.floppy("doctor", code=1)


def test_pre_commit_judges_what_is_really_being_committed(guarded):
    guarded.write(STATUS, TRENDS + "fine\n")
    guarded.git("add", STATUS)
    guarded.write(STATUS, "x" * 13000)
    for words in (["-a"], ["--", STATUS]):
        guarded.run("git", "commit", "-m", "x", *words, code=1)
    guarded.git("commit", "-m", "x")
    guarded.git("push")
    assert guarded.show(STATUS, "origin/main") == TRENDS + "fine\n"


SLIPS = {
    "moving the memory": ("memory_dir=elsewhere\n", f"{MEMORY}/private/mine.md"),
    "renaming the private scope": ("memory_private_dir=other\n", f"{MEMORY}/private/mine.md"),
    "into a renamed private scope": ("memory_private_dir=other\n", f"{MEMORY}/other/mine.md"),
    "moving the status file": ("statuses_now=other.md\n", STATUS),
}


@pytest.mark.parametrize(("config", "path"), SLIPS.values(), ids=SLIPS)
def test_a_commit_cannot_slip_past_by_changing_the_config(guarded, config, path):
    guarded.write(CONFIG, config)
    guarded.write(path, TRENDS + "x" * 13000)
    guarded.git("add", "--force", ".")
    guarded.run("git", "commit", "-m", "x", code=1)
    guarded.commit()
    assert path in guarded.run("git", "push", code=1).err


def test_nor_by_deleting_it(code):
    code.floppy("init", "--memory-dir", "notes")
    code.floppy("wrap")
    code.git("rm", "-q", CONFIG)
    code.write("notes/a.md", token())
    code.git("add", ".")
    code.run("git", "commit", "-m", "x", code=1)
    code.git("reset", "-q", "notes")
    code.git("commit", "-m", "no config")
    code.commit("later")
    assert "notes/a.md" in code.run("git", "push", code=1).err


def test_changing_a_limit_or_moving_the_memory_whole_is_allowed(guarded):
    guarded.git("mv", MEMORY, "notes")
    guarded.write(CONFIG, "memory_dir=notes\nstatuses_now_chars_max=20000\n")
    guarded.append(STATUS, "x" * 13000)
    guarded.git("commit", "-am", "move")
    guarded.write(CONFIG, "memory_dir=notes\nstatuses_now_chars_max=100\n")
    guarded.git("commit", "-am", "tighten")
    assert "[status-size]" not in guarded.floppy("guard", "--range", "HEAD~2..HEAD^").out


def test_a_row_counts_in_each_table_and_one_with_a_secret_may_go(guarded):
    guarded.append(CONFIG, "statuses_regress_marks=worse\n")
    second = "\n| Other | Trend |\n|-|-|\n| latency | worse |\n"
    guarded.append(STATUS, f"{second}| {token()} | worse |\n")
    publish_past_hooks(guarded)
    guarded.write(STATUS, TRENDS + second)
    assert refused(guarded) == []
    guarded.write(STATUS, TRENDS)
    assert refused(guarded) == ["trend-row"]
