"""Counts of use are personal: one file for each machine, by uid, with no words."""

import json
import re

import pytest

from support.sandbox import MEMORY
from support.scenes import everything_in, teammate, wrap_note

USED = ("feedback", "--outcome", "pass", "--used")


def used(repo, note):
    return repo.floppy("show", note, "--json").json["usage"]["used"]


def record(repo, name, *events):
    """As format 1 wrote them."""
    items = [
        {"note": note, "event": event, "at": "2026-01-01T00:00:00Z", "detail": words}
        for note, event, words in events
    ]
    repo.write(f"{MEMORY}/.usage/20260101T000000.00000{name}.json", json.dumps({"events": items}))


def test_feedback_leaves_the_branch_clean_and_keeps_no_words(repo):
    wrap_note(repo, "zebra", "Zebras graze.")
    for _ in range(3):
        repo.floppy(*USED, "zebra")
    repo.floppy("remember", "zebras graze!")
    (file,) = repo.real(f"{MEMORY}/private").rglob("*.tsv")
    assert repo.git("status", "--porcelain") == "" and "ebra" not in file.read_text()
    assert len(file.read_text().splitlines()) == 2 and used(repo, "zebra") == 3


def test_two_machines_add_up_and_the_latest_says_whether_a_note_is_dormant(repo, world, origin):
    repo.floppy("config", "set", "project_key", "acme")
    repo.append(".floppy/config", f"private_repo={world.remote('personal').path}\n")
    repo.floppy("workplace")
    wrap_note(repo, "a")
    other = teammate(world, origin)
    other.floppy("workplace")
    for machine in (repo, other):
        machine.floppy("feedback", "--used", "a", "--outcome", "fail")
    for machine in (repo, other, repo):
        machine.floppy("wrap")
        machine.floppy("sync")
    assert used(repo, "a") == used(other, "a") == 2
    for _ in range(4):
        repo.floppy("feedback", "--recalled", "a", "--outcome", "pass")
    repo.floppy("wrap")
    other.floppy("sync")
    assert other.floppy("recover", "a", "--json").json["action"] == "recovered"
    other.floppy("wrap")
    repo.floppy("sync")
    assert repo.floppy("show", "a", "--json").json["state"] == "active"


def test_counts_outlast_a_dropped_uid_and_do_not_pass_to_the_next_note_of_a_name(repo):
    repo.floppy("remember", "First", "--name", "a")
    repo.floppy(*USED, "a")
    repo.floppy("wrap")
    repo.write(f"{MEMORY}/a.md", re.sub("  uid: .*\n", "", repo.read(f"{MEMORY}/a.md")))
    assert used(repo, "a") == 1
    repo.floppy("update", "a", "--name", "b")
    repo.add_note("a", "Second.")
    assert (used(repo, "a"), used(repo, "b")) == (0, 1)


def test_the_words_in_an_unpushed_record_of_format_1_stay_behind_with_their_note(repo, origin):
    repo.add_note("salary", "Ninety thousand.")
    repo.add_note("other")
    record(repo, "1-a", ("pay", "reinforced", "ninety thousand!"), ("other", "passed", ""))
    record(repo, "2-b", ("salary", "reinforced", "ninety thousand!"))
    repo.floppy("update", "salary", "--scope", "private")
    repo.floppy("wrap")
    assert not any(word in everything_in(origin) for word in ("thousand", "salary", '"pay"'))
    assert repo.floppy("show", "salary", "--json").json["usage"]["usefulness"] == used(repo, "other") == 1


def test_two_thinned_copies_of_a_record_count_once(repo):
    repo.add_note("a")
    for name in ("1-x", "1-y"):
        record(repo, name, ("a", "passed", ""))
    assert used(repo, "a") == 1


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("is_moved", [False, True])
def test_old_records_do_not_send_a_note_that_was_taken_back_by_hand(repo, origin, is_committed, is_moved):
    wrap_note(repo, "zebra")
    note = repo.add_note("salary", "Ninety thousand")
    record(repo, "a", ("salary", "reinforced", "It is ninety thousand"), ("zebra", "passed", ""))
    if is_committed:
        repo.floppy("wrap", "--no-push")
    if is_moved:
        repo.write(repo.real(f"{MEMORY}/private/salary.md"), note.read_text())
    note.unlink()
    repo.floppy("index")
    repo.floppy("wrap")
    assert not re.search("salary|thousand", everything_in(origin)) and used(repo, "zebra") == 1
