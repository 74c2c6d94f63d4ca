"""A sync or a switch may bring a shared namesake of what is private. Words meant for that stay private."""

import pytest

from support.sandbox import MEMORY
from support.scenes import everything_in, teammate, text_of

PAY = "The lead earns 90k"


def after_a_teammates(layout, world, origin, *words):
    project, _ = layout
    other = teammate(world, origin)
    other.floppy(*words)
    other.floppy("wrap")
    project.floppy("sync")
    return layout


def test_a_private_focus_keeps_its_facts(layout, world, origin):
    layout[0].floppy("focus", "new", "billing", "My plan", "--scope", "private")
    project, remote = after_a_teammates(layout, world, origin, "focus", "new", "billing", "The team's plan")
    assert project.floppy("remember", PAY, "--focus", "billing", "--json").json["id"].startswith("private/")
    project.floppy("wrap")
    assert "90k" not in everything_in(remote)


def test_a_key_that_is_both_needs_a_scope(layout, world, origin):
    layout[0].floppy("remember", "--key", "pay", "Unknown", "--scope", "private")
    project, _ = after_a_teammates(layout, world, origin, "remember", "--key", "pay", "Ask HR")
    project.floppy("remember", "--key", "pay", "--replace", PAY, code=2)
    said = project.floppy("remember", "--key", "pay", "--replace", PAY, "--scope", "private").text
    assert "the shared note pay has this key" in said
    assert (text_of(project, "pay"), text_of(project, "private/pay")) == ("Ask HR", PAY)


@pytest.mark.parametrize("words", [["update", "{}", PAY], ["remember", PAY, "--supersedes", "{}"]])
def test_a_name_that_is_both_needs_a_path(repo, words):
    repo.floppy("remember", "Ask HR", "--name", "pay")
    repo.floppy("wrap")
    repo.git("branch", "old")
    repo.floppy("update", "pay", "--scope", "private")
    repo.floppy("wrap")
    repo.git("switch", "-q", "old")
    assert "private/pay" in repo.floppy(*(each.format("pay") for each in words), code=2).err
    assert text_of(repo, "pay") == "Ask HR"
    repo.floppy(*(each.format(f"{MEMORY}/pay.md") for each in words))


def test_a_private_fact_that_is_said_again_stays_private(repo):
    repo.floppy("remember", PAY, "--name", "pay", "--scope", "private")
    again = repo.floppy("remember", PAY, "--json").json
    assert (again["action"], again["id"]) == ("reinforced", "private/pay")
    assert repo.floppy("remember", PAY, "--scope", "project", "--json").json["action"] == "created"


@pytest.mark.parametrize("words", [f"{MEMORY}/private/pay.md", "`git floppy show private/pay`."])
def test_the_path_or_id_of_a_note_that_was_always_private_is_refused(repo, words):
    repo.floppy("remember", PAY, "--name", "pay", "--scope", "private")
    repo.floppy("remember", f"See {words}", code=1)
    repo.floppy("remember", "The code is in src/private/pay and private/pay.py")
    repo.floppy("wrap", "-m", f"See {words}", code=1)
    repo.floppy("wrap")
    repo.append("docs/statuses/NOW.md", f"See {words}\n")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


@pytest.mark.parametrize(
    ("first", "again", "status"),
    [
        ("--key pay", "--key pay", 0),
        ("--machine", "", 0),
        ("", "--half hr", 2),
        ("", "--key pay", 2),
        ("", "--supersedes old", 2),
    ],
)
def test_it_stays_private_however_it_is_filed(repo, origin, first, again, status):
    repo.floppy("remember", "Ask HR", "--name", "old")
    repo.floppy("remember", PAY, "--scope", "private", *first.split())
    repo.floppy("remember", PAY, *again.split(), code=status)
    repo.floppy("wrap")
    assert "90k" not in everything_in(origin)


@pytest.mark.parametrize("is_published", [False, True])
def test_a_repeated_purge_does_not_fall_to_a_private_namesake(repo, is_published):
    repo.floppy("remember", "Ask HR", "--name", "pay")
    repo.floppy("wrap") if is_published else None
    repo.floppy("remember", PAY, "--name", "pay", "--scope", "private")
    repo.floppy("forget", "pay", "--purge")
    assert "--purge private/pay" in repo.floppy("forget", "pay", "--purge", code=2).err
    assert text_of(repo, "private/pay").strip() == PAY
    repo.floppy("forget", "private/pay", "--purge")


@pytest.mark.parametrize("is_published", [False, True])
def test_a_note_that_was_made_private_is_still_purged_by_its_name(repo, is_published):
    repo.floppy("remember", PAY, "--name", "pay")
    repo.floppy("wrap") if is_published else None
    repo.floppy("update", "pay", "--scope", "private")
    assert repo.floppy("forget", "pay", "--purge", "--json").json["id"] == "private/pay"


def test_another_value_for_a_private_key_is_not_shared_unasked(repo):
    repo.floppy("remember", "Has zebra fever", "--key", "health", "--type", "user")
    assert "--scope" in repo.floppy("remember", "Has zebra fever on Mondays", "--key", "health", code=2).err
    repo.floppy("remember", "The health check is /ok", "--key", "health", "--scope", "project")


@pytest.mark.parametrize("is_published", [False, True])
def test_an_id_that_is_gone_does_not_fall_to_a_note_in_a_folder(repo, is_published):
    repo.floppy("remember", "The web app listens on 3000", "--name", "port")
    repo.floppy("remember", "The emulator listens on 5554", "--name", "port", "--half", "android")
    repo.floppy("wrap") if is_published else None
    repo.floppy("forget", "port", "--purge")
    for again in (
        ["forget", "port", "--purge"],
        ["update", "port", "It is 8080"],
        ["remember", "It is 8080", "--supersedes", "port"],
    ):
        assert "android/port" in repo.floppy(*again, code=2).err
    repo.floppy("update", "android/port", "The emulator listens on 5556")


@pytest.mark.parametrize("is_published", [False, True])
@pytest.mark.parametrize("move", [["--half", "web"], ["--scope", "private"]])
def test_a_note_that_was_moved_still_answers_to_its_name(repo, is_published, move):
    repo.floppy("remember", "The web app listens on 3000", "--name", "port")
    repo.floppy("wrap") if is_published else None
    repo.floppy("update", "port", *move)
    for number in ("8080", "9090"):
        assert repo.floppy("update", "port", f"It is {number}", "--json").json["id"] == f"{move[1]}/port"
