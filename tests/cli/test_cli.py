import os
import subprocess

import pytest

from git_floppy import verbs
from git_floppy.cli.parser import overview, verb_parser
from support.sandbox import MEMORY


@pytest.mark.parametrize("name", verbs.SUMMARIES)
def test_every_verb_has_help_with_an_example_and_exit_codes(name):
    text = verb_parser(name).format_help()
    assert f"git floppy {name}" in text.partition("example:")[2]
    assert "exit codes:" in text


def test_help_is_the_same_however_it_is_asked_for(machine):
    anywhere = machine.folder(".")
    assert {anywhere.floppy(*words).out for words in ((), ("help",), ("-h",))} == {overview() + "\n"}
    assert anywhere.floppy("help", "wrap").out == anywhere.floppy("wrap", "-h").out


def test_a_mistyped_verb_gets_a_suggestion(machine):
    assert "did you mean `git floppy wrap`?" in machine.folder(".").floppy("warp", code=2).err


def test_errors_are_one_json_object_too(machine, code):
    for run in (
        machine.folder(".").floppy("lint", "--json", code=2),
        code.floppy("wrap", "-x", "--json", code=2),
    ):
        assert (run.json["ok"], run.err) == (False, "")
        assert run.json["error"] and run.json["hint"]


def test_without_a_memory_verbs_name_init(git_repo, machine):
    assert "git floppy init" in machine.folder(git_repo.workspace).floppy("wrap", code=2).err


def test_a_closed_pipe_is_quiet(repo):
    reader, writer = os.pipe()
    os.close(reader)
    with repo.start("git", "floppy", "config", stdout=writer, stdin=subprocess.DEVNULL) as process:
        os.close(writer)
        assert (process.communicate()[1], process.returncode) == (b"", 0)


def test_control_characters_never_reach_the_terminal(repo):
    repo.write(f"{MEMORY}/a\x1b[31m\nb.md", "[[\x1b]0;title\x07]]\n")
    for verb in ("lint", "check", "status", "index", "wrap"):
        text = repo.floppy(verb).text
        assert "\x1b" not in text and "\\x1b" in text


def test_reading_verbs_change_no_file_and_readonly_refuses_the_rest(repo):
    repo.add_note("one")
    before = repo.snapshot()
    readonly = {"FLOPPY_READONLY": "1"}
    for words in (
        "check",
        "lint",
        "guard",
        "status",
        "doctor",
        "quota",
        "index --check",
        "config",
        "env",
        "path",
    ):
        repo.floppy(*words.split(), env=readonly)
    for words in ("wrap", "sync", "init", "index", "quota raise", "config set memory_language de", "store"):
        assert "FLOPPY_READONLY" in repo.floppy(*words.split(), env=readonly, code=1).err
    assert repo.snapshot() == before
