"""What a verb wrote, and git took away before any commit had it."""

import pytest

from support.sandbox import MEMORY
from support.scenes import everything_in, text_of


@pytest.fixture
def clashing(repo):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.floppy("wrap")
    for branch in ("theirs", "ours"):
        repo.git("switch", "-qc", branch, "origin/main")
        repo.write("app.py", f"{branch}\n")
        repo.commit(branch)
    return repo


def write(repo):
    repo.floppy("remember", "The cache is in redis", "--name", "cache")
    repo.floppy("update", "vpn", "Deploys need wireguard")
    repo.floppy("focus", "new", "billing", "Amounts are in cents")


def warnings(repo):
    findings = repo.floppy("wrap", "--no-push", "--json").json["findings"]
    return [each for each in findings if each["rule"] == "discarded"]


@pytest.mark.parametrize(
    ("operation", "end", "when"),
    [
        ("merge", "--abort", "before"),
        ("merge", "--abort", "during"),
        ("cherry-pick", "--abort", "during"),
    ],
)
def test_what_an_abort_takes_is_named_once_and_can_be_had_back(clashing, operation, end, when):
    repo = clashing
    if when == "before":
        write(repo)
    repo.run("git", operation, "theirs", code=1)
    if when == "during":
        write(repo)
    repo.append(f"{MEMORY}/cache.md", "And a line by hand.\n")
    repo.git("add", "-A")
    repo.git(operation, end)

    assert "was never committed" in repo.floppy("start").text
    found = warnings(repo)
    assert len(found) == 3 and not warnings(repo)
    for each in found:
        repo.run("sh", "-c", each["hint"].removeprefix("to have it back: "))
    assert "redis" in text_of(repo, "cache") and "wireguard" in text_of(repo, "vpn")
    assert "cents" in repo.read(f"{MEMORY}/focus/billing/FOCUS.md")
    repo.floppy("wrap", "--no-push")


@pytest.mark.parametrize("end", ["--abort", "--skip"])
def test_so_is_what_a_rebase_takes(clashing, end):
    repo = clashing
    repo.run("git", "rebase", "theirs", code=1)
    repo.floppy("remember", "The cache is in redis", "--name", "cache")
    repo.git("add", "-A")
    repo.git("rebase", end)
    assert [each["path"] for each in warnings(repo)] == [f"{MEMORY}/cache.md"]


@pytest.mark.parametrize("way", ["forget", "purge", "edit", "stash", "stash -u", "branch"])
def test_what_was_meant_to_go_or_is_elsewhere_is_not(repo, origin, way):
    repo.floppy("remember", "Zebra is buying us", "--name", "deal", "--description", "The deal")
    if way in ("forget", "purge"):
        repo.floppy("forget", "deal", *["--purge"] * (way == "purge"))
        repo.git("reset", "-q", "--hard")
    elif way == "edit":
        repo.write(f"{MEMORY}/deal.md", repo.read(f"{MEMORY}/deal.md").replace("Zebra", "Someone"))
    elif way == "branch":
        repo.git("switch", "-qc", "other")
        repo.commit("Note")
        repo.git("switch", "-q", "main")
        repo.git("reset", "-q", "--hard")
    else:
        repo.git("add", "-u" if "-u" in way else "-A")
        repo.git(*way.split())

    assert not warnings(repo) and "Zebra" not in everything_in(origin)
    assert not [each for each in (repo / ".git/floppy/written").rglob("*") if each.is_file()]
