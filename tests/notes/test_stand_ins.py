"""An id whose note is not here must not fall to another that answers to it."""

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import text_of

CHANGES = [("update", "Use 81"), ("update", "--description", "Ports"), ("forget",), ("forget", "--purge")]


@pytest.mark.parametrize("change", CHANGES)
def test_the_id_of_a_note_on_another_branch_changes_no_private_note(repo, change):
    repo.floppy("remember", "Mine is 8080", "--name", "port", "--scope", "private")
    repo.git("switch", "-qc", "feature")
    repo.floppy("remember", "Use 80", "--name", "port")
    repo.floppy("wrap")
    repo.git("switch", "-q", "main")
    assert "another branch" in repo.floppy(change[0], "port", *change[1:], code=2).err
    assert "8080" in text_of(repo, "private/port")
    repo.floppy(change[0], "private/port", *change[1:])


def test_nor_does_that_of_one_in_another_worktree(repo):
    repo.floppy("remember", "Mine is 8080", "--name", "port", "--scope", "private")
    repo.worktree("feature").floppy("remember", "Use 80", "--name", "port")
    assert "another note" in repo.floppy("update", "port", "Use 81", code=2).err


def test_an_old_id_does_not_reach_a_copy_that_kept_the_name(repo):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.write(f"{MEMORY}/proxy.md", note_text("vpn", "Builds need the proxy"))
    repo.floppy("wrap")
    repo.floppy("update", "vpn", "--name", "gateway")
    assert "proxy is another note" in repo.floppy("update", "vpn", "Use WireGuard", code=2).err


def test_a_short_name_does_not_pass_from_one_folder_to_another(repo):
    repo.floppy("remember", "The site uses rsync", "--name", "deploy", "--half", "web")
    repo.floppy("wrap")
    repo.floppy("update", "deploy", "The site uses scp")
    repo.floppy("update", "deploy", "--name", "hosting")
    repo.floppy("remember", "The API uses helm", "--name", "deploy", "--half", "api")
    assert "api/deploy is another note" in repo.floppy("update", "deploy", "Use vercel", code=2).err


@pytest.mark.parametrize("change", CHANGES)
def test_another_machines_note_changes_only_by_its_whole_id(repo, change):
    repo.floppy("config", "set", "--local", "machine_key", "desk")
    repo.floppy("remember", "Use 80", "--key", "port", "--machine")
    repo.floppy("config", "set", "--local", "machine_key", "laptop")
    assert "machines/desk/port" in repo.floppy(change[0], "port", *change[1:], code=2).err
    repo.floppy(change[0], "machines/desk/port", *change[1:])
