"""install.sh, run as a user runs it."""

import os
import sys

import pytest

from support.hooking import assert_we_block, bare_path, commit
from support.sandbox import PROJECT_ROOT, STATUS
from support.scenes import script

INSTALL = PROJECT_ROOT / "install.sh"
DOCUMENTS = (
    "share/man/man1/git-floppy.1",
    "share/bash-completion/completions/git-floppy",
    "share/zsh/site-functions/_git-floppy",
)


def test_install_demo_repeat_and_uninstall(newcomer, code):
    home = newcomer.folder(".")
    prefix = newcomer.home / ".local"
    settings = home.read(".gitconfig")

    demo = home.run(INSTALL, "--demo")
    assert f"export PATH={prefix}/bin:" in demo.err
    session, _, second_clone = demo.out.partition("A second clone")
    assert "$ git floppy wrap" in session
    assert "this looks like a GitHub token" in session
    assert "wipes staging each Sunday" in second_clone
    assert all((prefix / path).is_file() for path in DOCUMENTS)
    assert home.read(".gitconfig") == settings
    assert not (home / "agents_memory").exists()
    assert not list(home.path.glob("tmp/git-floppy.*"))

    newcomer.env["PATH"] = f"{prefix}/bin{os.pathsep}{newcomer.env['PATH']}"
    assert "PATH" not in home.run(INSTALL, "--prefix=~/.local/", "project").err
    code.floppy("wrap")
    assert_we_block(code, env=bare_path(newcomer))

    home.run(INSTALL, "--uninstall")
    assert [path for path in prefix.rglob("*") if not path.is_dir()] == []
    assert "nothing" in home.run(INSTALL, "--uninstall").out
    commit(code, env=bare_path(newcomer))
    assert "install git-floppy again" in commit(code, STATUS, env=bare_path(newcomer), code=1).err


@pytest.mark.parametrize(
    ("fake", "body", "message"),
    [
        ("git", "echo 'git version 2.30.9 (Apple Git-1)'", "git 2.30.9 (Apple Git-1) is too old"),
        ("git", "exit 127", "git is not on PATH"),
        ("python", '[ "$1" = --version ] && echo Python 3.9.2', "Python 3.9.2 is too old"),
        ("python", "exit 127", "was not found"),
        ("python", '[ "$1" = -c ]', "python3-venv"),
    ],
)
def test_it_says_what_is_missing(machine, fake, body, message):
    home = machine.folder(".")
    path = script(home, f"fakes/{fake}", body)
    env = {
        "PATH": f"{path.parent}{os.pathsep}{machine.env['PATH']}",
        "PYTHON": str(path) if fake == "python" else sys.executable,
    }
    assert message in home.run(INSTALL, env=env, code=1).err
    assert not (home / ".local/bin/git-floppy").exists()


@pytest.mark.parametrize(
    "arguments", [["--frobnicate"], ["--prefix"], ["--prefix="], ["a", "b"], ["--uninstall", "--demo"], ["."]]
)
def test_bad_usage_changes_nothing(machine, arguments):
    home = machine.folder(".")
    assert "hint:" in home.run(INSTALL, *arguments, code=2).err
    assert not (home / ".local").exists()


def test_it_never_replaces_or_removes_another_install(machine):
    home = machine.folder(".")
    other = home.write("my tools/bin/git-floppy", "from pipx\n")
    assert "did not make it" in home.run(INSTALL, "--prefix", "my tools", code=1).err
    home.run(INSTALL, "--prefix", "my tools", "--uninstall")
    assert other.read_text() == "from pipx\n"
