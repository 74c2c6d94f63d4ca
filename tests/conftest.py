import os

import pytest
from hypothesis import HealthCheck, settings

from support.sandbox import SHARED, World

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def machine(world):
    return world.machine("laptop")


@pytest.fixture(autouse=True)
def sealed_environment(machine, monkeypatch):
    """Code that runs inside the test process sees the same HOME as the commands that it starts."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "FLOPPY_", "CLAUDE_", "CODEX_")):
            monkeypatch.delenv(name)
    for name, value in machine.env.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def git_repo(sealed_environment, git_repo):
    """pytest-git's repository, made in the sealed environment and without its leaked processes."""
    yield git_repo
    git_repo.api.close()


@pytest.fixture
def origin(world):
    return world.remote()


@pytest.fixture
def code(machine, origin):
    """A repository with one pushed commit of code, and no memory."""
    repo = machine.new_repo(remote=origin)
    repo.write("app.py", "print('hello')\n")
    repo.commit("Start")
    repo.git("push", "-q", "-u", "origin", "main")
    return repo


@pytest.fixture
def repo(code):
    """`code` after `git floppy init`, with the new files committed and pushed."""
    code.floppy("init")
    code.commit("Add the memory")
    code.git("push", "-q", "--no-verify")
    return code


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference data in ../shared is not there")
    return SHARED


@pytest.fixture
def store(world):
    return world.remote("notes")


@pytest.fixture
def stored(code, store):
    """`code` with its memory in `store`, as the project `acme`, and everything published."""
    code.floppy("init", "--memory-repo", store.path, "--memory-key", "acme")
    code.floppy("wrap")
    return code


@pytest.fixture(params=["repo", "stored"])
def layout(request):
    """A project in each layout, and the remote that gets its shared notes."""
    remote = "origin" if request.param == "repo" else "store"
    return request.getfixturevalue(request.param), request.getfixturevalue(remote)
