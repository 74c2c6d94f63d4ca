"""The real programs that .ci/install-tools provides. A test that needs an absent one skips."""

import os
import shutil

from support.sandbox import PROJECT_ROOT

TOOLS = PROJECT_ROOT / ".tools"
_PLACES = {
    "husky": "npm/node_modules/.bin/husky",
    # The native program; the one in .bin starts node first.
    "lefthook": "npm/node_modules/lefthook-*/bin/lefthook",
    "pre-commit": "pypi/bin/pre-commit",
    "pipx": "pypi/bin/pipx",
    "uv": "pypi/bin/uv",
    "git-lfs": "conda/bin/git-lfs",
    "git": "conda/bin/git",
}


def find(name):
    return next(TOOLS.glob(_PLACES[name]), None)


def require(name):
    path = find(name) or (name == "git-lfs" and shutil.which(name))
    if not path:
        import pytest  # late, because the benchmarks run without it

        pytest.skip(f"{'a current git' if name == 'git' else name} is not installed; run .ci/install-tools")
    return path


def provide(machine, *names):
    """Put just these tools first on a machine's PATH."""
    folder = machine.home / "tools"
    if not folder.exists():
        folder.mkdir()
        machine.env["PATH"] = f"{folder}{os.pathsep}{machine.env['PATH']}"
    for name in names:
        (folder / name).symlink_to(require(name))
