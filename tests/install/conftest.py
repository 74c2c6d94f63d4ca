import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.sandbox import PROJECT_ROOT, SYSTEM_PATH, Machine

SOURCES = ("git_floppy", "hooks", "docs", "README.md", "setup.cfg", "pyproject.toml")
# Taken at import, before a test seals it: only here may pip reach the configured package index.
REAL_ENVIRONMENT = dict(os.environ)


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """This checkout as a git URL and as a wheel, with every dependency as a wheel beside it."""
    root = tmp_path_factory.mktemp("packages").resolve()
    source = Machine(root / "author").new_repo("git-floppy")
    for name in SOURCES:
        if (PROJECT_ROOT / name).is_dir():
            shutil.copytree(PROJECT_ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(PROJECT_ROOT / name, source / name)
    source.commit()
    command = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "-q",
        "-w",
        root / "wheels",
        source.path,
        "setuptools",
        "wheel",
    ]
    built = subprocess.run(command, env=REAL_ENVIRONMENT, capture_output=True, text=True)
    if "No matching distribution" in built.stderr and "Retrying" in built.stderr:
        pytest.skip("no package index can be reached")
    assert built.returncode == 0, built.stderr
    (wheel,) = root.glob("wheels/git_floppy-*.whl")
    return {"git": f"git+file://{source.path}", "wheel": wheel}


@pytest.fixture
def newcomer(machine, packages):
    """The test's machine without git-floppy, and with a package index that needs no network."""
    wheels = str(packages["wheel"].parent)
    (machine.home / "tmp").mkdir()
    folders = (folder for folder in SYSTEM_PATH.split(os.pathsep) if not Path(folder, "git-floppy").exists())
    machine.env |= {
        "PATH": os.pathsep.join(folders),
        "PYTHON": os.path.realpath(sys.executable),
        "TMPDIR": str(machine.home / "tmp"),
        "PIP_NO_INDEX": "1",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_FIND_LINKS": wheels,
        "UV_CONFIG_FILE": str(machine.home / "uv.toml"),
    }
    (machine.home / "uv.toml").write_text(f'no-index = true\nfind-links = ["{wheels}"]\n')
    return machine
