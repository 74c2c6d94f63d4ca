"""Someone's own hook keeps running beside ours, and comes back when ours goes."""

import os
import sys

import pytest

from support.hooking import commit
from support.sandbox import STATUS
from support.scenes import script

PRE_COMMIT, PRE_PUSH = ".git/hooks/pre-commit", ".git/hooks/pre-push"


def ran(repo):
    log = repo.machine.home / "log"
    words = log.read_text().split() if log.exists() else []
    log.write_text("")
    return words


def hook_files(repo):
    files = {path: data for path, data in repo.snapshot().items() if "/.git/hooks" in str(path)}
    return files, sorted(repo.path.glob(".git/hooks*"))


def test_it_gets_the_same_arguments_and_input(project, origin, spy_on):
    script(project, PRE_PUSH, '{ echo "$@"; cat; } >>~/log')
    project.floppy("hooks", "install")
    project.floppy("hooks", "install")
    spy = spy_on(project)
    before = project.head()
    commit(project, STATUS)
    project.git("push", "-q")
    expected = ["origin", str(origin.path), "refs/heads/main", project.head(), "refs/heads/main", before]
    assert ran(project) == expected
    assert spy.take().split()[-6:] == expected
    project.git("push", "-q")
    assert (project.machine.home / "log").read_text() == f"origin {origin.path}\n"


def test_it_can_block_even_what_wrap_judged(project):
    script(project, PRE_COMMIT, "exit 7")
    script(project, PRE_PUSH, "exit 7")
    project.floppy("hooks", "install")
    commit(project, env={"FLOPPY_JUDGED": f"pre-commit {project.path}"}, code=1)
    project.commit()
    project.git("push", env={"FLOPPY_JUDGED": f"pre-push {project.path}"}, code=1)


def test_we_judge_what_it_stages_and_it_waits_for_our_verdict_on_a_push(project, spy_on):
    script(project, PRE_COMMIT, f"echo more >>{STATUS}; git add {STATUS}")
    script(project, PRE_PUSH, "echo uploaded >>~/log")
    project.floppy("hooks", "install")
    spy = spy_on(project)
    commit(project)
    assert spy.take()
    spy.answer("exit 1")
    project.git("push", code=1)
    assert ran(project) == []


def test_it_finds_its_helpers_and_its_name_from_dollar_zero(project):
    script(project, PRE_COMMIT, '. "$(dirname "$0")/$(basename "$0").d/lib"; "$(dirname "$0")/../../check"')
    script(project, "check", "echo top >>~/log")
    project.floppy("hooks", "install")
    project.write(f"{PRE_COMMIT}.d/lib", "echo helper >>~/log\n")
    commit(project)
    commit(project.worktree("linked"))
    assert ran(project) == ["helper", "top"] * 2


def test_a_python_hook_imports_its_neighbour(project):
    script(project, PRE_COMMIT, "import helper", shebang=f"#!{sys.executable} -B")
    project.write(".git/hooks/helper.py", "raise SystemExit('from the helper')\n")
    project.floppy("hooks", "install")
    assert "from the helper" in commit(project, code=1).err


def test_a_relative_symlink_to_a_committed_script(project):
    target = script(project, "scripts/hook", 'basename "$(readlink -f "$0")" >>~/log')
    project.commit()
    (project / PRE_COMMIT).symlink_to("../../scripts/hook")
    project.floppy("hooks", "install")
    commit(project)
    assert ran(project) == ["hook"]
    project.floppy("hooks", "uninstall")
    assert os.readlink(project / PRE_COMMIT) == "../../scripts/hook"
    assert project.git("status", "--porcelain", target) == ""


def test_hooks_that_are_links_to_one_dispatcher(project):
    script(project, PRE_COMMIT, 'basename "$0" >>~/log')
    for name in ("commit-msg", "pre-push"):
        (project / ".git/hooks" / name).symlink_to("pre-commit")
    before = hook_files(project)
    project.floppy("hooks", "install")
    commit(project)
    project.git("push", "-q")
    assert ran(project) == ["pre-commit", "commit-msg", "pre-push"]
    project.floppy("hooks", "uninstall")
    assert hook_files(project) == before


@pytest.mark.parametrize("mode", [0o750, 0o644])
def test_uninstall_restores_everything(project, mode):
    project.write(PRE_COMMIT, b"echo mine >>~/log # no shebang \xff\r\n").chmod(mode)
    project.write(".git/hooks/helper", "")
    before, config = hook_files(project), project.read(".git/config")
    project.floppy("hooks", "install")
    project.floppy("hooks", "install")
    commit(project)
    assert ran(project) == (["mine"] if mode == 0o750 else [])
    assert project.floppy("hooks", "uninstall", "--json").json["removed"]
    assert hook_files(project) == before
    assert (project / PRE_COMMIT).stat().st_mode & 0o777 == mode
    assert project.read(".git/config") == config
    assert not (project / ".git/info/attributes").exists()
    assert "not installed" in project.floppy("hooks", "uninstall").out


def test_a_second_foreign_hook_never_overwrites_the_first(project):
    for name in ("first", "second", "second"):
        script(project, PRE_COMMIT, f"echo {name} >>~/log")
        assert "does not call git-floppy" in project.floppy("hooks", "status", code=1).err
        project.floppy("hooks", "install")
    commit(project)
    assert ran(project) == ["first", "second"]
    kept = project.floppy("hooks", "uninstall").err.split()[-1]
    assert "second" in project.read(PRE_COMMIT)
    assert "first" in project.read(kept)


def test_a_tool_that_wraps_our_hook_makes_no_loop(hooked):
    (hooked / PRE_COMMIT).rename(hooked / f"{PRE_COMMIT}.wrapped")
    script(hooked, PRE_COMMIT, 'echo wrapper >>~/log; "$0.wrapped"')
    hooked.floppy("hooks", "install")
    commit(hooked)
    assert ran(hooked) == ["wrapper"]


def test_lines_appended_to_our_hook_run_and_stay(hooked):
    hooked.append(PRE_PUSH, "cat >>~/log\n")
    hooked.floppy("hooks", "install")
    commit(hooked)
    hooked.git("push", "-q")
    assert hooked.head() in ran(hooked)
    hooked.floppy("hooks", "uninstall")
    assert hooked.read(PRE_PUSH) == "#!/bin/sh\ncat >>~/log\n"
