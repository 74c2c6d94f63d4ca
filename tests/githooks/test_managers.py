"""The real husky, lefthook, pre-commit framework and git-lfs, installed before or after us."""

import shutil

import pytest
import yaml

from support import tools
from support.hooking import assert_we_block, bare_path, commit
from support.sandbox import MEMORY, PROJECT_ROOT, STATUS
from support.scenes import script

# Each manager's own check refuses while this file exists.
THEIR_CHECK = 'if [ -e "$HOME/veto" ]; then echo "their veto"; exit 1; fi'
LEFTHOOK = "".join(
    f"{hook}:\n  commands:\n    check:\n      run: ./check\n" for hook in ("pre-commit", "pre-push")
)
FRAMEWORK = """\
default_install_hook_types: [pre-commit, pre-push]
repos:
  - repo: local
    hooks:
      - {id: check, name: check, entry: ./check, language: system, always_run: true}
"""
SETUPS = {
    "husky": (
        {".husky/pre-commit": "./check\n", ".husky/pre-push": './check\ngit lfs pre-push "$@"\n'},
        ["husky"],
    ),
    "lefthook": ({"lefthook.yml": LEFTHOOK}, ["lefthook", "install"]),
    "pre-commit": ({".pre-commit-config.yaml": FRAMEWORK}, ["pre-commit", "install"]),
}


def adopt(repo, manager):
    tools.provide(repo.machine, manager)
    script(repo, "check", THEIR_CHECK)
    for path, text in SETUPS[manager][0].items():
        repo.write(path, text)
    repo.commit(f"Use {manager}")


def activate(repo, manager):
    repo.run(*SETUPS[manager][1])


def track_large_files(repo):
    tools.provide(repo.machine, "git-lfs")
    repo.git("lfs", "install", "--skip-repo")
    repo.write(".gitattributes", "*.bin filter=lfs diff=lfs merge=lfs -text\n")


def assert_they_block_and_lfs_uploads(repo, origin):
    veto = repo.write("../veto", "")
    repo.add_note("fine")
    repo.write("model.bin", "large\n")
    repo.git("add", "-A")
    assert "their veto" in repo.run("git", "commit", "-m", "work", code=1).text
    repo.commit()
    assert "their veto" in repo.run("git", "push", code=1).text
    veto.unlink()
    assert_lfs_uploads(repo, origin)


def assert_lfs_uploads(repo, origin):
    commit(repo, "model.bin", "larger\n")
    repo.git("push")
    assert origin.head("main") == repo.head()
    assert repo.read("model.bin") in [file.read_text() for file in origin.path.glob("lfs/objects/*/*/*")]


@pytest.mark.parametrize(
    ("either_git", "order"),
    [("machine's git", "before"), ("machine's git", "after"), ("current git", "after")],
    indirect=["either_git"],
)
@pytest.mark.parametrize("manager", SETUPS)
def test_both_checks_block_and_lfs_uploads(either_git, project, origin, manager, order):
    track_large_files(project)
    if order == "after":
        project.floppy("hooks", "install")
    adopt(project, manager)
    activate(project, manager)
    if order == "after":
        # The framework keeps the hook that it finds; the others silence it, and we say so.
        status = project.floppy("hooks", "status", code=0 if manager == "pre-commit" else 1)
        assert manager in status.text
    if order == "before" or manager != "pre-commit":
        install = project.floppy("hooks", "install", code=None)
        assert project.git("status", "--porcelain") == ""
        if install.code:
            assert (manager, install.code) == ("husky", 3)
            project.floppy("hooks", "install", "--write")
            project.commit("Call git-floppy")
    activate(project, manager)  # as every `npm install` does
    assert_we_block(project)
    assert_they_block_and_lfs_uploads(project, origin)


@pytest.mark.parametrize("manager", ["husky", "lefthook"])
def test_a_fresh_clone_is_ready_for_the_projects_manager(project, spy_on, manager):
    adopt(project, manager)
    project.floppy("hooks", "install", *(["--write"] if manager == "husky" else []))
    spy = spy_on(project)
    activate(project, manager)
    project.floppy("hooks", "status")
    commit(project, STATUS)
    assert spy.take() == "git-hook pre-commit\n"


def test_husky_is_dead_in_a_new_worktree_and_when_switched_off(project):
    adopt(project, "husky")
    activate(project, "husky")
    project.floppy("hooks", "install", "--write")
    project.commit()
    assert "npx husky" in project.worktree("linked").floppy("hooks", "status", code=1).err
    assert "HUSKY=0" in project.floppy("hooks", "status", env={"HUSKY": "0"}, code=1).err
    project.write("../.config/husky/init.sh", "export HUSKY=0\n")
    assert "init.sh" in project.floppy("hooks", "status", code=1).err


def test_a_lefthook_that_is_gone_is_reported(project):
    adopt(project, "lefthook")
    activate(project, "lefthook")
    project.floppy("hooks", "install", "--write")
    hook = project.read(".git/hooks/pre-push")
    project.write(".git/hooks/pre-push", hook.replace(str(tools.TOOLS.resolve()), "/gone"))
    program = shutil.which("git-floppy")
    assert "no longer installed" in project.run(program, "hooks", env=bare_path(project.machine), code=1).err


def test_lefthook_runs_us_for_a_deletion_another_branch_and_a_worktree(file_hooks_only, project, spy_on):
    adopt(project, "lefthook")
    activate(project, "lefthook")
    project.git("push", "-q")
    linked = project.worktree("linked")
    project.floppy("hooks", "install")
    spy = spy_on(project)
    linked.git("rm", "-q", STATUS)
    linked.git("commit", "-m", "Only delete")
    assert spy.take()
    project.git("push", "origin", "linked")
    assert "refs/heads/linked" in spy.take()
    assert "no job" in project.worktree("later").floppy("hooks", "status", code=1).err

    project.floppy("hooks", "uninstall")
    assert project.git("status", "--porcelain", "--ignored") == ""
    commit(project, STATUS)
    assert spy.take() == ""


def test_a_personal_lefthook_file_keeps_its_jobs(file_hooks_only, project, spy_on):
    adopt(project, "lefthook")
    activate(project, "lefthook")
    mine = "pre-commit:\n  commands:\n    mine:\n      run: echo my own job\n"
    project.write("lefthook-local.yml", mine)
    project.floppy("hooks", "install")
    spy = spy_on(project)
    assert "my own job" in commit(project, STATUS).text
    assert spy.take()
    project.floppy("hooks", "uninstall")
    assert project.read("lefthook-local.yml") == mine

    project.write("lefthook-local.yml", "extends: [other.yml]\n")
    assert "git-floppy.yml" in project.floppy("hooks", "install", code=3).out
    assert project.read("lefthook-local.yml") == "extends: [other.yml]\n"


def test_the_framework_keeps_the_hook_that_it_displaced(project):
    adopt(project, "pre-commit")
    script(project, ".git/hooks/pre-commit", "echo the first hook")
    activate(project, "pre-commit")
    before = project.read(".git/hooks/pre-commit.legacy")
    project.floppy("hooks", "install")
    assert "the first hook" in commit(project).text
    project.floppy("hooks", "uninstall")
    assert project.read(".git/hooks/pre-commit.legacy") == before


def test_the_shipped_framework_hooks(project):
    tools.provide(project.machine, "pre-commit")
    manifest = PROJECT_ROOT / ".pre-commit-hooks.yaml"
    project.run("pre-commit", "validate-manifest", manifest)
    # From PATH, which spares the test the framework's own download and build.
    hooks = [hook | {"language": "system"} for hook in yaml.safe_load(manifest.read_text())]
    project.write(".pre-commit-config.yaml", yaml.dump({"repos": [{"repo": "local", "hooks": hooks}]}))
    project.commit()
    project.run("pre-commit", "install", "-t", "pre-commit", "-t", "pre-push")
    assert "pre-push: runs from .pre-commit-config.yaml" in project.floppy("hooks", "status").out
    assert_we_block(project)
    commit(project, f"{MEMORY}/MEMORY.md", "\n")
    project.git("push")


@pytest.mark.parametrize("order", ["before", "after", "global hooks"])
def test_lfs_alone(project, origin, order):
    track_large_files(project)
    if order == "before":
        project.git("lfs", "install", "--local")
    elif order == "global hooks":
        project.git("config", "--global", "core.hooksPath", "~/hooks")
    project.floppy("hooks", "install", "--write")
    project.git("lfs", "install", "--local", code=2)  # it never replaces a hook that it does not know
    project.commit()
    assert_lfs_uploads(project, origin)
    assert_we_block(project)
