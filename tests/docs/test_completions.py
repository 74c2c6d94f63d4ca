"""Tab is pressed in a real shell at a terminal, with git's own completion loaded."""

import os
import pty
import re
import select
import shlex
import shutil
from pathlib import Path

import pytest

from support.sandbox import MEMORY, PROJECT_ROOT, note_text

SCRIPTS = PROJECT_ROOT / "docs/completions"
BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")
ODD = "odd name $(touch ran)"

# What is typed after `git`, and the last word once Tab has been pressed.
CASES = {
    "floppy checkp": "checkpoint",
    "floppy help rememb": "remember",
    "floppy report --priv": "--private",
    "floppy report -o app.": "app.py",
    "floppy checkpoint rest": "restore",
    "floppy checkpoint restore --dry": "--dry-run",
    "floppy remember --scope priv": "private",
    "floppy config set checkpoint_d": "checkpoint_dir",
    "floppy show stag": "staging-resets",
    "floppy forget --json ops/d": "ops/deploy",
    "floppy feedback --used ops/deploy stag": "staging-resets",
    "floppy feedback --used ops/deploy --outc": "--outcome",
    "floppy recover ": "dropped",
    "floppy show od": ODD,
    "--no-pager floppy show stag": "staging-resets",
    "floppy git-hoo": "git-hoo",
    "cherry-p": "cherry-pick",
}


def bash(repo):
    if not BASH_COMPLETION.exists():
        pytest.skip("bash-completion is not installed")
    home = repo.machine.folder(".")
    home.write(
        ".local/share/bash-completion/completions/git-floppy", (SCRIPTS / "git-floppy.bash").read_text()
    )
    return ["bash", "--rcfile", home.write(".bashrc", f". {BASH_COMPLETION}\nPS1='ready> '\n"), "-i"]


def zsh(repo):
    if not shutil.which("zsh"):
        pytest.skip("zsh is not on PATH")
    home = repo.machine.folder(".")
    folder = home.write("functions/_git-floppy", (SCRIPTS / "_git-floppy").read_text()).parent
    setup = f"fpath+=({shlex.quote(str(folder))})\nautoload -Uz compinit\ncompinit -u -D\nbindkey -e\n"
    home.write(".zshrc", f"{setup}PS1='ready> '\n")
    return ["zsh", "--no-globalrcs", "-i"]


def read_until(terminal, pattern):
    seen = b""
    while not (match := re.search(pattern, seen, re.DOTALL)):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 65536)
    return match


def last_word(terminal, typed):
    """Press Tab, then have the shell print the words of the line instead of running it."""
    os.write(terminal, f"git {typed}\t\x01printf '<<%s>>' \n".encode())
    return read_until(terminal, rb"<<git>>.*<<(.*?)>>[^<]*ready> ")[1].decode()


@pytest.mark.parametrize("shell", [bash, zsh])
def test_verbs_options_and_ids(code, shell):
    argv = shell(code)
    for name in ("staging-resets", "ops/deploy", ODD, "dropped"):
        code.write(f"{MEMORY}/{name}.md", note_text("note"))
    code.floppy("forget", "dropped")
    cases = CASES | {"floppy checkpoint restore ": code.floppy("checkpoint", "save", "--json").json["id"]}
    if shell is bash:
        cases |= {
            "floppy list --scope=priv": "--scope=private",
            "-C ../project floppy show st": "staging-resets",
        }
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with code.start(*argv, env={"TERM": "vt100"}, preexec_fn=lambda: os.login_tty(0), **streams) as process:
        try:
            read_until(ours, b"ready> ")
            assert {typed: last_word(ours, typed) for typed in cases} == cases
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert not (code / "ran").exists()
