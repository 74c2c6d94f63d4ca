"""Steps that the tests of hooks and of installs share."""

import shutil

from support.sandbox import MEMORY

TOKEN = "ghp" + "_" + "aB3dE5gH7jK9" * 3


def commit(repo, path="app.py", text="more\n", **options):
    """Append to one file and commit it through the hooks."""
    repo.append(path, text)
    repo.git("add", "-f", f":(literal){path}")
    return repo.run("git", "commit", "-q", "-m", "work", **options)


def bare_path(machine):
    """The PATH of a GUI client: git, and nothing else."""
    folder = machine.home / "only-git"
    if not folder.exists():
        folder.mkdir()
        (folder / "git").symlink_to(shutil.which("git", path=machine.env["PATH"]))
    return {"PATH": str(folder)}


def assert_we_block(repo, **options):
    """A token stops a commit and, after --no-verify, a push. The branch is left as it was."""
    refused = commit(repo, f"{MEMORY}/leak.md", f"Use {TOKEN}\n", code=1, **options)
    assert "[secret]" in refused.text
    repo.git("commit", "-q", "--no-verify", "-m", "leak")
    refused = repo.run("git", "push", "origin", "HEAD", code=1, **options)
    assert "[secret]" in refused.text
    assert TOKEN not in refused.text
    repo.git("reset", "-q", "--hard", "HEAD~")
