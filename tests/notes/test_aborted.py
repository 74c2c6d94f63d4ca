"""Notes that a verb writes while git is in the middle of something."""

import pytest

from support.sandbox import MEMORY
from support.scenes import INDEX, everything_in, text_of


def start(repo, operation):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.floppy("wrap")
    for branch in ("theirs", "ours"):
        repo.git("switch", "-qc", branch, "origin/main")
        repo.write("app.py", f"{branch}\n")
        repo.commit(branch)
    repo.run("git", operation, "theirs", code=1)
    repo.write("app.py", "both\n")


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_an_abort_takes_no_new_note_away(repo, operation):
    start(repo, operation)
    repo.floppy("remember", "The cache is in redis", "--name", "cache")
    repo.git("add", "-A")
    repo.git(operation, "--abort")
    repo.git("commit", "-q", "--allow-empty", "-m", "Go on")

    assert "redis" in text_of(repo, "cache") and repo.read(INDEX).count("cache.md") == 1
    (repo / f"{MEMORY}/cache.md").unlink()
    assert "cache" not in repo.floppy("list").out


def test_nor_an_edit_or_a_note_that_was_private(repo):
    repo.floppy("remember", "The cache is in redis", "--name", "cache", "--scope", "private")
    start(repo, "merge")
    repo.floppy("update", "vpn", "Deploys need wireguard")
    repo.floppy("update", "vpn", "Deploys need wireguard, port 443")
    repo.floppy("update", "private/cache", "--scope", "project")
    repo.git("add", "-A")
    repo.git("merge", "--abort")

    assert "443" in text_of(repo, "vpn") and "redis" in text_of(repo, "cache")


@pytest.mark.parametrize("way", ["forget", "rm", "rm once staged", "on a branch"])
def test_what_was_meant_to_go_stays_away(repo, origin, way):
    start(repo, "merge")
    repo.floppy("remember", "Zebra is buying us", "--name", "deal")
    if way != "rm":
        repo.git("add", "-A")
    if way == "forget":
        repo.floppy("forget", "deal")
    elif way.startswith("rm"):
        (repo / f"{MEMORY}/deal.md").unlink()
    repo.git("add", "-A")
    if way in ("forget", "rm"):
        repo.git("merge", "--abort")
    else:
        repo.git("commit", "-qm", "Merge", "--no-verify")
        repo.git("reset", "-q", "--hard")
    if way == "on a branch":
        repo.git("switch", "-q", "main")

    assert "deal" not in repo.floppy("list").out and "Zebra" not in everything_in(origin)
