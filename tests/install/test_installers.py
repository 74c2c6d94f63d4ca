"""pip, pipx and uv each give a working program and working hooks, from a wheel and from a git URL."""

import os
import sys
import zipfile

import pytest

from support import tools
from support.hooking import assert_we_block, bare_path
from support.sandbox import PROJECT_ROOT


@pytest.mark.parametrize(("installer", "source"), [("pip", "git"), ("pipx", "wheel"), ("uv", "wheel")])
def test_an_install_works_hooks_included(newcomer, code, packages, installer, source):
    home = newcomer.folder(".")
    folder = home / ".local/bin"
    if installer == "pip":
        home.run(sys.executable, "-m", "venv", "--without-pip", "env")
        home.run(sys.executable, "-m", "pip", "--python", "env/bin/python", "install", packages[source])
        folder = home / "env/bin"
    elif installer == "pipx":
        install = ("install", "--python", newcomer.env["PYTHON"], packages[source])
        home.run(tools.require("pipx"), *install, env={"PATH": with_uv(newcomer)})
    else:
        home.run(tools.require("uv"), "tool", "install", "--python", newcomer.env["PYTHON"], packages[source])

    newcomer.env["PATH"] = f"{folder}{os.pathsep}{newcomer.env['PATH']}"
    code.floppy("init")
    code.floppy("wrap")
    assert code.floppy("hooks", "status").err == ""
    assert code.read(".git/floppy/hooks/program") == f"{folder}/git-floppy\n"
    assert_we_block(code, env=bare_path(newcomer))


def with_uv(machine):
    """pipx installs through uv where it finds it, which spares it fetching a pip of its own."""
    return f"{tools.require('uv').parent}{os.pathsep}{machine.env['PATH']}"


def test_the_wheel_has_every_module(packages):
    modules = {str(path.relative_to(PROJECT_ROOT)) for path in PROJECT_ROOT.glob("git_floppy/**/*.py")}
    assert modules - set(zipfile.ZipFile(packages["wheel"]).namelist()) == set()
