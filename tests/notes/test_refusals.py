"""A verb that writes a note refuses, or warns of, what `wrap` would refuse."""

from support.sandbox import MEMORY


def test_no_verb_writes_a_private_link_or_conflict_markers_into_shared_memory(repo):
    repo.add_note("a")
    repo.floppy("remember", "--text", "Likes tea", "--type", "user", "--name", "tea")
    run = ("episode", "--task", "T", "--outcome", "pass", "--lesson", "Ask [[tea]]")
    episode = repo.floppy(*run, "--json").json["id"]
    before = repo.at(MEMORY).snapshot()
    for words in (
        ("remember", "See [it](private/tea.md)"),
        ("update", "a", "--description", "See [[tea]]"),
        (*run, "--scope", "project"),
        ("distill", "--accept", episode, "--scope", "project"),
        ("focus", "new", "acorn", "Mind [[tea]]"),
    ):
        assert repo.floppy(*words, "--json", code=1).rules() == ["private-link"]
    assert "code fence" in repo.floppy("remember", "Look:\n<<<<<<< HEAD", code=1).err
    for half in ("quota.lock", "b.md"):
        repo.floppy("remember", "x", "--half", half, code=2)
    assert repo.at(MEMORY).snapshot() == before
    repo.floppy("remember", "`[[tea]]` is a link, and this a marker:\n```\n<<<<<<< HEAD\n```")
    repo.floppy("wrap")


def test_a_private_note_that_a_dangling_link_now_means_is_warned_of(repo):
    repo.add_note("a", "See [[tea]].")
    written = repo.floppy("remember", "Likes tea", "--type", "user", "--name", "tea", "--json")
    assert written.rules("warning") == ["private-link"]


def test_a_passed_ceiling_and_a_shared_note_about_a_person_are_warned_of(repo):
    repo.add_note("a")
    assert "update a --shared" in repo.floppy("update", "a", "--type", "user").err
    assert repo.floppy("update", "a", "--shared").err == ""
    repo.write(f"{MEMORY}/quota.lock", "pointers_max=1\n")
    repo.append(".floppy/config", "index_lines_max = 2\n")
    assert repo.floppy("remember", "One more", "--json").rules("warning") == ["ceiling", "index-size"]
    assert repo.floppy("remember", "Mine", "--scope", "private", "--json").rules("warning") == []
