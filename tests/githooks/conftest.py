import pytest

from support import tools
from support.sandbox import MEMORY, STATUS


class Spy:
    """Stands where the hooks expect git-floppy, to show whether and how they start it."""

    def __init__(self, repo):
        self.log = repo.machine.home / "spy.log"
        self.program = repo.machine.home / "spy"
        self.answer(f'{{ echo "$@"; cat; }} >>"{self.log}"')
        common = repo.git("rev-parse", "--path-format=absolute", "--git-common-dir")
        repo.write(f"{common}/floppy/hooks/program", f"{self.program}\n")

    def answer(self, script):
        self.program.write_text(f"#!/bin/sh\n{script}\n")
        self.program.chmod(0o755)

    def take(self):
        """What it was given since the last call."""
        text = self.log.read_text() if self.log.exists() else ""
        self.log.write_text("")
        return text


@pytest.fixture
def spy_on():
    return Spy


@pytest.fixture
def project(code):
    """A pushed memory with no hooks, made without `init`, which would double the time of these tests."""
    code.write(".floppy/config", f"memory_dir={MEMORY}\n")
    code.write(f"{MEMORY}/MEMORY.md", "# Memory index\n")
    code.write(STATUS, "# Now\n")
    code.commit("Add the memory")
    code.git("push", "-q")
    return code


@pytest.fixture
def hooked(project):
    project.floppy("hooks", "install")
    return project


@pytest.fixture
def spy(hooked):
    return Spy(hooked)


@pytest.fixture(params=["machine's git", "current git"])
def either_git(request, machine):
    if request.param == "current git":
        tools.provide(machine, "git")


@pytest.fixture
def file_hooks_only(machine):
    if machine.folder(".").run("git", "hook", "list", "-h", code=None).text.count("git hook list"):
        pytest.skip("this machine's git runs hooks from its configuration")
