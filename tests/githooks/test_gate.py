"""The shell gate starts the program when, and only when, the memory is involved."""

import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from git_floppy.config.layers import COMMITTED, Config, parse_layer
from support.hooking import assert_we_block, bare_path, commit
from support.sandbox import MEMORY, STATUS


def push(repo, *arguments, **options):
    return repo.run("git", "push", "-q", *arguments, **options)


def test_a_commit_starts_the_program_only_for_memory(either_git, hooked, spy):
    for path in ("app.py", "docs/guide.md", f"{MEMORY}-old/note.md"):
        commit(hooked, path)
        assert spy.take() == ""
    for path in (f"{MEMORY}/a note.md", STATUS, ".floppy/config"):
        commit(hooked, path, "# more\n")
        assert spy.take() == "git-hook pre-commit\n"


def test_what_is_really_committed_counts(hooked, spy):
    hooked.append(STATUS, "unstaged\n")
    hooked.write(f"{MEMORY}/untracked.md", "draft\n")
    commit(hooked)
    assert spy.take() == ""
    hooked.git("commit", "-qam", "all")
    assert spy.take()

    hooked.git("add", MEMORY)
    hooked.append("app.py", "more\n")
    hooked.git("commit", "-qm", "one path", "--", "app.py")
    assert spy.take() == ""
    (hooked / MEMORY / "untracked.md").unlink()
    hooked.git("commit", "-qm", "staged, then deleted from the disk")
    assert spy.take()

    hooked.git("mv", STATUS, "elsewhere.md")
    hooked.git("commit", "-qm", "rename")
    assert spy.take()


def test_a_commit_of_code_costs_one_git_process(hooked):
    hooked.append(STATUS, "unstaged\n")
    trace = hooked.machine.home / "trace"
    commit(hooked, env={"GIT_TRACE": str(trace)})
    assert [line.split("built-in: git ")[1].split()[0] for line in trace.open() if "built-in" in line] == [
        "commit",
        "status",
    ]


def test_it_reads_a_setting_as_python_does(hooked, spy):
    space = st.sampled_from(["", " ", "\t ", "\u00a0"])
    lines = st.builds(
        "{}{}{}{}={}{q}{}{q}{}{}".format,
        st.sampled_from(["", "\ufeff", "# memory_dir=no\n", "agents_memory_dir=~/m\n\n"]),
        space,
        st.sampled_from(["memory_dir", "MEMORY_DIR", "Statuses_Now", "statuses_personal"]),
        space,
        space,
        st.sampled_from(["notes", "my notes", "./a//b/", "C#/m", "记忆", "[x]*", "it's", "a=b", "-n", ":x"]),
        st.sampled_from(["", "  ", " # why", '\t# it\'s "so"']),
        st.sampled_from(["", "\n", "\r\n"]),
        q=st.sampled_from(["", '"', "'"]),
    )

    @settings(max_examples=40)
    @given(lines)
    def check(text):
        config = Config([parse_layer(COMMITTED, "config", text.removeprefix("\ufeff").replace("\r\n", "\n"))])
        (key,) = set(config.sources) - {"agents_memory_dir"}
        hooked.git("rm", "-rqf", ".")
        hooked.write(".floppy/config", text)
        hooked.commit("Configure", "--allow-empty")
        commit(hooked, getattr(config, key) + ("/note.md" if key == "memory_dir" else ""))
        assert spy.take()

    check()


def test_a_messy_configuration_does_not_start_it_for_code(hooked, spy):
    text = '\ufeff Memory_Dir = "my notes" # why\r\nagents_memory_dir=~/m\r\nstatuses_now_chars_max=9\r\n'
    hooked.write(".floppy/config", text + "# statuses_now=app.py\r\nstatuses_personal= # none")
    hooked.commit()
    commit(hooked)
    assert spy.take() == ""


@pytest.mark.parametrize("layer", [".git/floppy/config", "../.config/floppy/config"])
def test_uncommitted_layers_count(hooked, spy, layer):
    hooked.write(layer, "statuses_now=STATE.md\n")
    commit(hooked, "STATE.md")
    assert spy.take()


def test_an_unstaged_edit_of_the_configuration_does_not_fool_it(hooked, spy):
    hooked.write(".floppy/config", "memory_dir=notes\n")
    hooked.commit()
    hooked.write(".floppy/config", "memory_dir=decoy\n")
    commit(hooked)
    assert spy.take() == ""
    commit(hooked, "notes/a.md")
    assert spy.take()
    (hooked / ".floppy/config").unlink()
    commit(hooked, "notes/a.md")
    assert spy.take()


def test_a_worktree_without_a_configuration_uses_the_main_checkouts(hooked, spy):
    old = hooked.worktree("old", "-b", "old", "HEAD~")
    hooked.write(".floppy/config", "memory_dir=notes\n")
    commit(old)
    assert spy.take() == ""
    commit(old, "notes/a.md")
    assert spy.take()
    push(old, "origin", "old")
    assert spy.take()


def test_symlinks_at_the_memory(hooked, spy):
    hooked.git("mv", MEMORY, "kept-here")
    (hooked / MEMORY).symlink_to("kept-here")
    hooked.git("add", MEMORY)
    hooked.git("commit", "-qm", "link")
    assert spy.take()
    commit(hooked, "kept-here/a.md")
    assert spy.take()

    (hooked / MEMORY).unlink()
    hooked.commit()
    (hooked / MEMORY).symlink_to(hooked.machine.home)
    commit(hooked)
    assert spy.take() == ""


@pytest.mark.parametrize("variable", ["LITERAL", "GLOB", "NOGLOB", "ICASE"])
def test_pathspec_variables_change_nothing(hooked, spy, variable):
    for path, expected in (("app.py", False), (STATUS, True)):
        hooked.append(path, "more\n")
        hooked.git("commit", "-qam", "work", env={f"GIT_{variable}_PATHSPECS": "1"})
        assert bool(spy.take()) == expected


def test_an_unborn_sha256_branch(world, machine, spy_on):
    repo = machine.new_repo(
        "new", "--object-format=sha256", remote=world.remote("new", "--object-format=sha256")
    )
    repo.floppy("hooks", "install")
    spy = spy_on(repo)
    commit(repo)
    push(repo, "origin", "main")
    assert spy.take() == ""
    commit(repo, STATUS)
    push(repo, "origin", "main:other")
    assert "0" * 64 in spy.take()


def test_it_survives_a_move_and_runs_from_a_subfolder(hooked, spy):
    hooked.path.rename(hooked.machine.home / "moved here")
    moved = hooked.machine.folder("moved here")
    commit(moved.at("docs"), "statuses/NOW.md")
    assert spy.take()


def test_a_store_clone_is_watched_whole(code, spy_on):
    code.write("public/projects/shop/MEMORY.md", "# Index\n")
    code.floppy("hooks", "install")
    spy = spy_on(code)
    commit(code, "README.md")
    assert spy.take() == ""
    commit(code, "private/common/a.md")
    assert spy.take()
    assert code.git("check-attr", "merge", "public/projects/shop/MEMORY.md").endswith("floppy")


def test_a_push_of_1000_commits_of_code_starts_nothing(either_git, hooked, spy):
    commits = (
        f"commit refs/heads/main\ncommitter T <t@example.com> {n} +0000\ndata 1\nx\n"
        + ("from refs/heads/main^0\n" if n == 0 else "")
        + f"M 644 inline app.py\ndata 4\n{n:04}\n"
        for n in range(1000)
    )
    hooked.git("fast-import", "--quiet", stdin="".join(commits))
    push(hooked)
    assert hooked.git("rev-list", "--count", "origin/main") == "1002"
    assert spy.take() == ""


def test_a_push_hands_on_every_ref(hooked, spy, origin):
    before = hooked.head()
    hooked.git("branch", "notes")
    hooked.append("app.py", "more\n")
    code = hooked.commit()
    hooked.git("switch", "-q", "notes")
    hooked.append(STATUS, "more\n")
    notes = hooked.commit()
    push(hooked, "origin", "main", "notes")
    assert spy.take().splitlines() == [
        f"git-hook pre-push origin {origin.path}",
        f"refs/heads/main {code} refs/heads/main {before}",
        f"refs/heads/notes {notes} refs/heads/notes {'0' * 40}",
    ]


def test_pushes_with_no_new_memory(hooked, spy, world, origin):
    hooked.git("tag", "-a", "v1", "-m", "one")
    hooked.git("tag", "blob", "HEAD:app.py")
    for arguments in ([], ["origin", "main:copy"], ["origin", ":copy"], ["--tags"]):
        push(hooked, *arguments)
    other = world.machine("other").clone(origin)
    commit(other)
    push(other)
    commit(hooked, text="mine\n")
    push(hooked, "--force")  # over a commit that this clone has never seen
    assert spy.take() == ""


def test_a_pushed_branch_is_read_by_its_own_configuration(hooked, spy):
    hooked.git("switch", "-qc", "other")
    hooked.write(".floppy/config", "memory_dir=notes\n")
    hooked.commit()
    push(hooked, "--no-verify", "origin", "other")
    hooked.write("notes/a.md", "A fact.\n")
    hooked.commit("A note with spaces")
    hooked.git("tag", "-a", "v1", "-m", "one")
    hooked.git("switch", "-q", "main")
    spy.answer("exit 1")
    for ref in ("other", "v1", "other^{/note with}:refs/heads/x"):
        push(hooked, "origin", ref, code=1)


def test_a_side_branch_that_removed_its_own_file_is_seen(either_git, hooked, spy):
    hooked.git("switch", "-qc", "side")
    hooked.write(f"{MEMORY}/gone.md", "A fact.\n")
    hooked.commit()
    (hooked / MEMORY / "gone.md").unlink()
    hooked.commit()
    hooked.git("switch", "-q", "main")
    commit(hooked)
    hooked.git("merge", "-q", "--no-ff", "side")
    push(hooked)
    assert spy.take()


def test_what_wrap_judged_is_not_judged_again(hooked, spy):
    commit(hooked, STATUS, env={"FLOPPY_JUDGED": f"pre-commit {hooked.path}"})
    push(hooked, env={"FLOPPY_JUDGED": f"pre-push {hooked.path}"})
    assert spy.take() == ""
    commit(hooked, STATUS, env={"FLOPPY_JUDGED": "pre-commit /another/repository"})
    assert spy.take()


def test_it_works_when_path_lacks_the_program(hooked):
    env = bare_path(hooked.machine)
    commit(hooked, STATUS, env=env)
    push(hooked, env=env)
    assert_we_block(hooked, env=env)


@pytest.mark.parametrize("breakage", ["removed", "lost its interpreter"])
def test_without_the_program_only_memory_is_refused(hooked, spy, breakage):
    spy.program.write_text("#!/gone/python\n")
    if breakage == "removed":
        spy.program.unlink()
    env = bare_path(hooked.machine)
    commit(hooked, env=env)
    hooked.git("commit", "-q", "--allow-empty", "-m", "Make a method private")
    push(hooked, env=env)
    assert "git floppy hooks install" in commit(hooked, STATUS, env=env, code=1).err
    hooked.commit()
    assert "this push involves the memory" in push(hooked, env=env, code=1).err


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_other_shells_as_sh(hooked, spy, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    sh = hooked.machine.home / "sh"
    os.symlink(shutil.which(shell), sh)
    for hook in (".git/hooks/pre-commit", ".git/hooks/pre-push"):
        hooked.write(hook, hooked.read(hook).replace("/bin/sh", str(sh), 1))
    hooked.write(".floppy/config", '\ufeffMemory_Dir = "my notes" # why\r\n')
    hooked.commit()
    push(hooked, "--no-verify")
    for path, starts in (("app.py", 0), ("my notes/a.md", 2)):
        assert commit(hooked, path).err + push(hooked).err == ""
        assert spy.take().count("git-hook") == starts
