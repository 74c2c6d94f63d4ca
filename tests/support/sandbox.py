"""Machines, checkouts and remotes for tests: real git and the installed command, in a sealed HOME."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PROJECT_ROOT = Path(__file__).resolve().parents[2]
SHARED = PROJECT_ROOT.parent / "shared"
MEMORY = ".agent-memory"
STATUS = "docs/statuses/NOW.md"
SYSTEM_PATH = os.environ["PATH"]

GIT_CONFIG = """\
[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
[gc]
auto = 0
[maintenance]
auto = false
"""


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err

    @property
    def json(self):
        return json.loads(self.out)

    def rules(self, severity="error"):
        """The rules that reported, from a run with --json."""
        return sorted(
            {finding["rule"] for finding in self.json["findings"] if finding["severity"] == severity}
        )


def note_text(name, body="A fact.", type="project", description=None, **metadata):
    fields = "".join(f"  {key}: {value}\n" for key, value in {"type": type, **metadata}.items())
    return (
        f"---\nname: {name}\ndescription: {description or f'About {name}'}\nmetadata:\n{fields}---\n{body}\n"
    )


class Machine:
    """One person's computer: a HOME of its own, and nothing of the real environment but PATH."""

    def __init__(self, home):
        self.home = home
        home.mkdir(parents=True)
        (home / ".gitconfig").write_text(GIT_CONFIG)
        self.env = {
            "HOME": str(home),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), SYSTEM_PATH]),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CEILING_DIRECTORIES": str(home.parent),
            "GIT_EDITOR": "true",
            "LANG": "C.UTF-8",
        }

    def folder(self, path):
        """Any folder, as a place to run commands."""
        return Checkout(self, self.home / path)

    def new_repo(self, name="project", *options, remote=None):
        repo = self.folder(name)
        self.folder(".").git("init", "-q", *options, repo.path)
        if remote:
            repo.git("remote", "add", "origin", remote.path)
        return repo

    def clone(self, remote, name="project", *options):
        self.folder(".").git("clone", "-q", *options, f"file://{remote.path}", name)
        return self.folder(name)


class Checkout:
    """A working tree or a bare repository. Commands must exit 0 unless `code` says otherwise."""

    def __init__(self, machine, path):
        self.machine = machine
        self.path = path

    def __truediv__(self, path):
        return self.path / path

    def at(self, path):
        return Checkout(self.machine, self.path / path)

    def start(self, *argv, env=None, **options):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        environment = self.machine.env | (env or {})
        return subprocess.Popen(list(map(str, argv)), cwd=self.path, env=environment, **streams | options)

    def run(self, *argv, code=0, stdin="", env=None):
        """`code=None` accepts any exit status."""
        with self.start(*argv, env=env) as process:
            try:
                out, err = process.communicate(stdin.encode(), timeout=180)
            finally:
                process.kill()
        run = Run(process.returncode, out.decode(errors="replace"), err.decode(errors="replace"))
        assert "Traceback (most recent call last)" not in run.err, run.err
        assert code is None or run.code == code, f"{argv} exited {run.code}\n{run.text}"
        return run

    def floppy(self, *args, **options):
        return self.run("git", "floppy", *args, **options)

    def git(self, *args, **options):
        return self.run("git", "-c", "core.quotePath=false", *args, **options).out.rstrip("\n")

    def write(self, path, content):
        file = self.path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def append(self, path, text):
        self.write(path, (self.read(path) if (self / path).exists() else "") + text)

    def read(self, path):
        return (self.path / path).read_bytes().decode()

    def real(self, typed=MEMORY):
        return Path(self.floppy("path", typed).out.rstrip("\n"))

    def add_note(self, name, body="A fact.", folder=MEMORY, **fields):
        """Write a note and append its pointer, as an agent application would. `folder` is a real path."""
        self.append(f"{folder}/MEMORY.md", f"- [{name}]({name}.md) — about {name}\n")
        return self.write(f"{folder}/{name}.md", note_text(name, body, **fields))

    def commit(self, message="work", *options):
        """Commit everything with plain git, past the hooks."""
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "-m", message, *options)
        return self.head()

    def head(self, revision="HEAD"):
        return self.git("rev-parse", revision)

    def files(self, revision="HEAD"):
        return self.git("ls-tree", "-r", "-z", "--name-only", revision).split("\0")[:-1]

    def show(self, path, revision="HEAD"):
        return self.run("git", "show", f"{revision}:{path}").out

    def worktree(self, name, *options):
        self.git("worktree", "add", "-q", self.machine.home / name, *options)
        return self.machine.folder(name)

    def snapshot(self):
        """Every file below this folder, `.git` included, to show that a command changed nothing."""
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}


class World:
    """The machines and bare remotes of one test."""

    def __init__(self, root):
        self.root = root.resolve()
        self._server = self.machine("server")

    def machine(self, name):
        return Machine(self.root / name)

    def remote(self, name="origin", *options):
        return self._server.new_repo(f"{name}.git", "--bare", *options)
