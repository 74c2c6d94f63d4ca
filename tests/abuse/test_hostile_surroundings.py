import os
import shutil

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import CONFIG, INDEX, wrap_note

# One gigabyte of address space and a minute of processor time.
CAPPED = ("sh", "-c", 'ulimit -v 1000000; ulimit -t 60; exec git floppy "$@"', "-")
MIB = 1024 * 1024


def in_mount_namespace(repo, setup, commands):
    """Root ignores permissions and has the whole disk, so these need mounts of their own."""
    unshare = ("unshare", "--map-root-user", "--mount", "sh", "-ec")
    if not shutil.which("unshare") or repo.run(*unshare, setup, code=None).code:
        pytest.skip("this machine does not allow a private mount namespace")
    return repo.run(*unshare, f"{setup}\nset +e\n{commands}")


def test_a_full_disk_is_an_error_that_tears_no_file(repo, origin):
    wrap_note(repo, "one")
    setup = "mkdir -p ../small; mount -t tmpfs -o size=2m none ../small; cp -a . ../small; cd ../small"
    commands = f"""
        echo 'By hand.' >{MEMORY}/by-hand.md; cat /dev/zero >filler 2>/dev/null
        git floppy remember --name two 'Another fact'; echo "remember $?"
        git floppy index; echo "index $?"
        git floppy wrap; echo "wrap $?"
        git show HEAD:{INDEX} | cmp - {INDEX}; echo "torn $?"
        rm filler; git floppy wrap >&2; echo "again $?"
    """
    run = in_mount_namespace(repo, setup, commands)
    assert run.out.splitlines() == ["remember 1", "index 1", "wrap 1", "torn 0", "again 0"], run.err
    assert f"{MEMORY}/by-hand.md" in origin.files("main")


def test_a_read_only_home_stops_only_what_is_kept_there(repo, origin):
    setup = "mkdir -p ../locked; cp ~/.gitconfig ../locked; mount --bind -o ro ../locked ../locked"
    commands = """
        HOME=$PWD/../locked
        git floppy remember --name one 'Deploys need the VPN' >&2; echo $?
        git floppy recall deploys | grep -c VPN
        git floppy start >&2 && git floppy status >&2 && git floppy wrap >&2; echo $?
        git floppy remember --scope private 'Mine'; echo $?
    """
    run = in_mount_namespace(repo, setup, commands)
    assert run.out.split() == ["0", "1", "0", "1"], run.err
    assert "Mine" not in origin.git("log", "--patch", "main")


def test_a_symlink_loop_at_the_memory_or_the_config(code):
    (code / MEMORY).symlink_to(MEMORY)
    assert MEMORY in code.floppy("init", code=1).err
    (code / MEMORY).unlink()
    (code / ".floppy").symlink_to(".floppy")
    assert CONFIG in code.floppy("init", code=2).err


def test_a_fifo_among_the_notes_hangs_nothing(repo):
    os.mkfifo(repo / MEMORY / "pipe.md")
    for words in (["remember", "A fact"], ["recall", "fact"], ["start"], ["index"], ["status"], ["wrap"]):
        repo.floppy(*words)
    assert "pipe.md" in repo.floppy("stats", code=None).text


def test_no_git_identity(repo):
    repo.machine.folder(".").write(".gitconfig", "[user]\nuseConfigOnly = true\n")
    assert "user.email" in wrap_note(repo, "one", code=1).err
    assert "user.email" in repo.floppy("doctor", code=1).out
    assert repo.git("status", "--porcelain") == f" M {INDEX}\n?? {MEMORY}/one.md"


@pytest.mark.parametrize(
    "env", [{"LC_ALL": "C"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}]
)
def test_the_c_locale_changes_nothing(repo, origin, env):
    repo.add_note("部署 заметка", "部署需要 VPN")
    repo.floppy("lint", env=env)
    assert "部署 заметка" in repo.floppy("wrap", env=env).out
    assert f"{MEMORY}/部署 заметка.md" in origin.files("main")
    assert "部署 заметка" in repo.floppy("recall", "部署", env=env).out


def test_a_name_that_is_not_utf8(repo, origin):
    (repo / MEMORY / os.fsdecode(b"caf\xe9.md")).write_text(note_text("cafe"))
    for words in (["lint"], ["index"], ["lint"], ["recall", "fact", "--json"], ["check", "--json"], ["wrap"]):
        repo.floppy(*words)
    assert len(origin.files("main")) == len(origin.files("main^")) + 1


def test_the_worst_text_within_the_limits_takes_little_time_and_memory(repo):
    shapes = [
        "[",
        "[[",
        "](",
        "`",
        "<!--",
        "```\n",
        "- [a](a.md)\n",
        "a/",
        "a.",
        "| ",
        "\n",
        "password=",
        "://a:",
    ]
    for number, shape in enumerate(shapes):
        text = shape * (MIB // len(shape))
        repo.write(f"{MEMORY}/{number}/a.md", text)
        repo.write(f"{MEMORY}/{number}/INDEX.md", text)
    repo.write(f"{MEMORY}/nested.md", "---\nname: a\nmetadata: " + "[" * 60_000 + "\n---\n")
    repo.write(CONFIG, "start_header=" + "a # " * 60_000 + "\n")
    assert repo.run(*CAPPED, "guard", "--json").json["ok"]


@pytest.mark.parametrize("limit", ["1 MiB", "32 folder levels", "100,000"])
def test_each_stated_limit_is_refused_by_name(repo, limit):
    if limit == "1 MiB":
        os.truncate(repo.write(f"{MEMORY}/huge.md", ""), 8 * 1024 * MIB)
    elif limit == "32 folder levels":
        repo.write(f"{MEMORY}/{'a/' * 33}deep.md", "Deep.")
    else:
        for number in range(100_001):
            if number % 50_000 == 0:
                original = repo.write(f"{MEMORY}/{number}.md", "")
            else:
                os.link(original, f"{repo.path}/{MEMORY}/{number}.md")
    for verb in ("lint", "wrap"):
        assert limit in repo.run(*CAPPED, verb, code=1).text
