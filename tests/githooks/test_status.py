"""`hooks status` and `core.hooksPath`: what is reported is what git does."""

import shutil

import pytest

from support import tools
from support.hooking import commit
from support.sandbox import STATUS
from support.scenes import clone_of, script


def runs(repo, **options):
    status = repo.floppy("hooks", "status", "--json", code=None, **options)
    answers = [status.json["hooks"][hook]["runs"] for hook in ("pre-commit", "pre-push")]
    assert status.code == (0 if all(answers) else 1)
    return answers


def really_runs(repo, spy):
    commit(repo, STATUS, f"{repo.path.name}\n")
    repo.git("push", "-q", "origin", "HEAD")
    log = spy.take()
    assert log.count("pre-commit") <= 1
    return ["git-hook pre-commit" in log, "git-hook pre-push" in log]


def test_a_sound_install_has_nothing_to_report(hooked):
    status = hooked.floppy("hooks")
    assert status.err == ""
    assert status.out == (
        "pre-commit: runs from .git/hooks/pre-commit\n"
        "pre-push: runs from .git/hooks/pre-push\n"
        "merge driver: registered\n"
    )


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        ("chmod -x .git/hooks/pre-push", [True, False]),
        ("rm .git/hooks/pre-commit", [False, True]),
        ("rm -r .git/hooks", [False, False]),
        ("git config core.hooksPath .git/other", [False, False]),
        ("git config core.hooksPath '~/my hooks/'", [False, False]),
        ("git config core.hooksPath untracked/hooks", [False, False]),
        ("rm .git/floppy/hooks/gate.sh", [False, False]),
        ("sed -i.bak '1a\\\nexit 0\n' .git/hooks/pre-commit", [False, True]),
    ],
)
def test_damage_is_reported_and_install_mends_it(hooked, spy, spy_on, damage, expected):
    hooked.run("sh", "-c", damage)
    assert runs(hooked) == really_runs(hooked, spy) == expected
    hooked.floppy("hooks", "install")
    assert really_runs(hooked, spy_on(hooked)) == [True, True]


def test_a_stale_install_is_a_warning(hooked, spy):
    spy.program.unlink()
    hooked.append(".git/floppy/hooks/gate.sh", "# older\n")
    hooked.write(".floppy/config", "memory_dir=notes\n")
    warnings = hooked.floppy("hooks", "status").err
    for words in ("which is gone", "another version", "merge driver is not registered"):
        assert words in warnings
    hooked.floppy("hooks", "install")
    assert hooked.floppy("hooks", "status").err == ""


def test_status_and_doctor_name_a_dead_hook(repo):
    (repo / ".git/hooks/pre-push").unlink()
    assert "pre-push check would not run" in repo.floppy("status").text
    assert "git floppy hooks install" in repo.floppy("doctor", code=1).text


def test_one_install_serves_worktrees_of_a_bare_repository_and_submodules(project, origin, spy_on):
    bare = project.machine.clone(origin, "bare.git", "--bare")
    first, second = bare.worktree("first", "main"), bare.worktree("second", "-b", "second")
    first.floppy("hooks", "install")
    assert really_runs(second, spy_on(second)) == [True, True]

    project.git("submodule", "add", "-q", origin.path, "inner")
    inner = project.at("inner")
    inner.at("docs").floppy("hooks", "install")
    assert really_runs(inner, spy_on(inner)) == [True, True]


@pytest.mark.parametrize("place", ["global", "committed", "linked"])
def test_a_shared_folder_changes_only_with_write(file_hooks_only, project, spy_on, place):
    folder = project.machine.home / "hooks" if place == "global" else project / ".githooks"
    theirs = script(project, folder / "pre-push", "set -eu\ncat >>~/log\nexit 0", "#!/usr/bin/env bash")
    project.commit("hooks", "--allow-empty")
    if place == "linked":
        shutil.rmtree(project / ".git/hooks")
        (project / ".git/hooks").symlink_to("../.githooks")
    else:
        project.git("config", "--global" if place == "global" else "--local", "core.hooksPath", folder)
    original, settings = theirs.read_bytes(), project.read("../.gitconfig")

    printed = project.floppy("hooks", "install", code=3)
    assert "floppy/hooks/pre-push.sh" in printed.out
    assert "git floppy hooks install --write" in printed.err
    assert [(file, file.read_bytes()) for file in folder.iterdir()] == [(theirs, original)]
    assert runs(project) == [False, False]

    project.floppy("hooks", "install", "--write")
    project.floppy("hooks", "install", "--write")
    assert really_runs(project, spy_on(project)) == [True, True]
    assert project.head() in project.read("../log")

    assert "--write removes it" in project.floppy("hooks", "uninstall").err
    commit(project, STATUS)
    project.floppy("hooks", "uninstall", "--write")
    assert [(file, file.read_bytes()) for file in folder.iterdir()] == [(theirs, original)]
    assert project.read("../.gitconfig") == settings


def test_the_printed_line_works_by_hand_and_spares_other_repositories(file_hooks_only, project, spy_on):
    project.git("config", "--global", "core.hooksPath", "~/hooks")
    for path, line in project.floppy("hooks", "install", "--json", code=3).json["lines_to_add"].items():
        script(project, path, line)
    assert runs(project) == really_runs(project, spy_on(project)) == [True, True]
    assert commit(project.machine.new_repo("unrelated"), STATUS).err == ""


def test_write_leaves_alone_what_it_cannot_edit_safely(file_hooks_only, project):
    outside = project.write("../.profile", "mine\n")
    script(project, ".githooks/pre-push", "pass", "#!/usr/bin/env python3")
    (project / ".githooks/pre-commit").symlink_to(outside)
    project.commit()
    project.git("config", "core.hooksPath", ".githooks")
    assert "not a shell script" in project.floppy("hooks", "install", "--write", code=3).out
    assert project.git("status", "--porcelain") == ""
    assert outside.read_text() == "mine\n"


def test_hooks_switched_off(file_hooks_only, project):
    project.git("config", "core.hooksPath", "/dev/null")
    assert "not a folder" in project.floppy("hooks", "install", code=3).err


def test_a_current_git_needs_no_shared_file(project, spy_on):
    tools.provide(project.machine, "git")
    project.git("config", "--global", "core.hooksPath", "~/hooks")
    assert "git's configuration" in project.floppy("hooks", "install").out
    assert not (project.machine.home / "hooks").exists()
    spy = spy_on(project)
    assert really_runs(project.worktree("linked"), spy) == [True, True]

    project.git("config", "hook.floppy-pre-push.enabled", "false")
    assert runs(project) == really_runs(project, spy) == [True, False]

    project.floppy("hooks", "install", "--write")
    assert really_runs(project, spy_on(project)) == [True, True]
    assert "floppy-pre" not in project.read(".git/config")


def test_status_is_read_only_and_uninstall_needs_no_valid_configuration(hooked):
    before = hooked.snapshot()
    hooked.floppy("hooks", "status", env={"FLOPPY_READONLY": "1"})
    hooked.floppy("hooks", "uninstall", env={"FLOPPY_READONLY": "1"}, code=1)
    hooked.floppy("hooks", "status", "--write", code=2)
    assert hooked.snapshot() == before
    hooked.write(".floppy/config", "memory_dir=../outside\n")
    hooked.floppy("hooks", "uninstall")
    assert not (hooked / ".git/hooks/pre-commit").exists()


def test_the_hooks_of_a_stores_clone_are_kept_up_with_the_projects(stored):
    gate = (clone := clone_of(stored)) / ".git/floppy/hooks/gate.sh"
    clone.append(gate, "# older\n")
    assert "another version" in stored.floppy("doctor", code=None).text
    stored.floppy("hooks", "install")
    assert "# older" not in gate.read_text() and "another version" not in stored.floppy("doctor").text
