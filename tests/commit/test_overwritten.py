"""Files that were written over by someone who did not see what they held."""

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import INDEX, wrap_note


@pytest.mark.parametrize("path", [INDEX, f"{MEMORY}/vpn.md"])
def test_a_file_that_a_sparse_checkout_hid_is_not_replaced(repo, origin, path):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.floppy("wrap")
    repo.git("sparse-checkout", "set", "src")
    repo.write(path, "- [Cache](vpn.md)\n" if path == INDEX else note_text("vpn", "In the wiki."))

    assert "sparse checkout had left out" in repo.floppy("wrap", code=1).err
    assert "Deploys need the VPN" in origin.show(path, "main")


def test_a_stale_save_does_not_replace_the_note_that_took_the_name(repo):
    repo.floppy("remember", "Deploy with make", "--name", "deploy")
    repo.floppy("wrap")
    in_the_editor = repo.read(f"{MEMORY}/deploy.md")
    repo.floppy("update", "deploy", "--name", "old")
    repo.floppy("remember", "Argo deploys now", "--name", "deploy")
    repo.floppy("wrap")
    repo.write(f"{MEMORY}/deploy.md", f"{in_the_editor}Never on Friday.\n")

    assert f"a version of {MEMORY}/old.md" in repo.floppy("wrap", code=1).err
    repo.git("restore", f"{MEMORY}/deploy.md")
    wrap_note(repo, "next")
