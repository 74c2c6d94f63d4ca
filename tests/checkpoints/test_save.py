import os
import shutil
import stat
import sys

import pytest

from git_floppy.checkpoints.latest import latest_checkpoint_id
from git_floppy.checkpoints.save import save_checkpoint
from git_floppy.config.layers import load_config
from git_floppy.git.repo import discover
from support.workspaces import checkpoint, configure, files_of, ids, restore, save, store_of


def held(repo, checkpoint_id):
    return store_of(repo).files(checkpoint_id)


def test_holds_tracked_and_unignored_files_and_records_where_head_was(code):
    code.write(".gitignore", "*.log\n")
    code.write("kept.log", "tracked though ignored")
    code.git("add", "-f", "kept.log")
    code.write("other.log", "ignored")
    code.write("new/draft.txt", "untracked")
    code.write("mine.txt", "excluded")
    code.write(".git/info/exclude", "mine.txt\n")
    saved = save(code.at("new"), "-m", 'a "label"\nof two lines')
    assert held(code, saved) == [".gitignore", "app.py", "kept.log", "new/draft.txt"]
    (row,) = checkpoint(code, "list", "--json").json["checkpoints"]
    assert (row["label"], row["branch"], row["head"]) == ('a "label"\nof two lines', "main", code.head())
    assert checkpoint(code).out.endswith(f'main@{code.head()[:7]}  4 files  a "label" of two lines\n')


def test_the_repository_is_never_touched_and_checkpoints_outlive_its_cleaning(code):
    code.write("app.py", "stashed")
    code.git("stash")
    code.write("staged.txt", "staged")
    code.git("add", "staged.txt")
    code.write("draft.txt", "never committed")
    before, git_dir = files_of(code), code.at(".git").snapshot()
    saved = save(code)
    code.write("draft.txt", "changed")
    restore(code, saved)
    checkpoint(code, "gc")
    assert code.at(".git").snapshot() == git_dir
    code.git("reset", "-q", "--hard")
    code.git("clean", "-qxffd")
    code.git("gc", "-q", "--prune=now")
    restore(code, saved)
    assert files_of(code) == before


def test_a_hooks_variables_do_not_redirect_the_store(code):
    git_dir = code.at(".git").snapshot()
    env = {"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/index", "GIT_OBJECT_DIRECTORY": ".git/objects"}
    checkpoint(code, "save", env=env)
    assert code.at(".git").snapshot() == git_dir
    assert "1 checkpoint checked, none damaged" in checkpoint(code, "verify").out


def test_bytes_are_exact_whatever_git_is_told_to_convert(code):
    for key, value in {"core.autocrlf": "true", "core.fileMode": "false", "core.symlinks": "false"}.items():
        code.git("config", "--global", key, value)
    for direction in ("clean", "smudge"):
        code.git("config", "--global", f"filter.lfs.{direction}", "tr a-z A-Z")
    code.write(".gitattributes", "* text=auto ident\n*.bin filter=lfs\n*.u16 working-tree-encoding=UTF-16\n")
    contents = {"mixed.txt": b"a\r\nb\nc\r$Id: x $", "model.bin": b"weights\0", "wide.u16": b"\xff\xfea\0"}
    for name, content in contents.items():
        code.write(name, content).chmod(0o755)
    (code / "link").symlink_to("nowhere")
    before = files_of(code)
    saved = save(code)
    for name in [*contents, "link"]:
        (code / name).unlink()
    restore(code, saved)
    assert files_of(code) == before


def test_an_unchanged_workspace_makes_no_new_checkpoint(code):
    first = save(code)
    code.write("app.py", code.read("app.py"))
    again = checkpoint(code, "save", "-m", "second", "--json").json
    assert (again["id"], again["created"]) == (first, False)
    assert again["notices"] == ['the label "second" was not recorded']
    (code / "app.py").chmod(0o755)
    assert [save(code), first] == ids(code)


def test_changes_that_leave_gits_list_of_paths_as_it_was_are_seen(code, machine):
    code.write("src/a.txt", "a")
    code.commit()
    code.write(".git/info/exclude", "src\n")
    code.git("switch", "-q", "--detach")
    assert checkpoint(code, "save", "--json").json["branch"] is None
    (code / "app.py").unlink()
    assert held(code, save(code)) == ["src/a.txt"]
    code.write("app.py", "back")
    (code / "src").rename(machine.home / "moved")
    (code / "src").symlink_to(machine.home / "moved")
    assert held(code, save(code)) == ["app.py"]
    (code / "src").unlink()
    (machine.home / "moved").rename(code / "src")
    assert held(code, save(code)) == ["app.py", "src/a.txt"]
    (code / "app.py").unlink()
    save(code)
    code.write("app.py", "back again")
    assert held(code, save(code)) == ["app.py", "src/a.txt"]


def test_an_edit_that_keeps_size_and_time_is_seen(code):
    first = save(code)
    before = (code / "app.py").stat()
    code.write("app.py", code.read("app.py").upper())
    os.utime(code / "app.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert save(code) != first


@pytest.mark.parametrize("cache", [b"", b"junk 3\n", None])
def test_the_cache_can_be_lost(code, cache):
    first = save(code)
    path = store_of(code) / "stat-cache"
    path.write_bytes(path.read_bytes()[:-3] if cache is None else cache)
    assert save(code) == first


@pytest.mark.parametrize("options", [(), ("--object-format=sha256",)])
def test_needs_no_memory_commit_file_or_identity(machine, options):
    repo = machine.new_repo("空 project", *options)
    (machine.home / ".gitconfig").unlink()
    empty = save(repo)
    repo.write("a.txt", "a")
    assert restore(repo, empty)["plan"]["delete"] == ["a.txt"]
    assert files_of(repo) == {}


def test_each_workspace_has_a_private_store_keyed_by_its_real_path(code, machine):
    saved = save(code)
    store = store_of(code).path
    assert store.parent == machine.home / ".local/share/floppy/checkpoints"
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [store, *store.rglob("*")])
    (machine.home / "alias").symlink_to(code.path)
    assert ids(machine.folder("alias")) == [saved]
    assert ids(code.worktree("other")) == []


def test_the_committed_config_cannot_move_the_store(code, machine):
    code.write(".floppy/config", f"checkpoint_dir={machine.home}/theirs\ncheckpoint_max_entries=1\n")
    assert "checkpoint_dir is not read from the committed file" in checkpoint(code, "save").err
    assert not (machine.home / "theirs").exists()
    configure(code, checkpoint_dir="~/mine")
    save(code)
    assert store_of(code).path.parent == machine.home / "mine"
    configure(code, checkpoint_dir=code / "inside")
    assert "inside the workspace" in checkpoint(code, "save", code=2).err


def test_nested_repositories_and_submodules_are_named_and_not_held(code, origin):
    code.git("submodule", "add", "-q", f"file://{origin.path}", "sub")
    code.git("submodule", "add", "-q", f"file://{origin.path}", "unused")
    code.commit()
    code.git("submodule", "deinit", "-q", "unused")
    code.git("init", "-q", "vendor/lib")
    code.write("vendor/lib/file.txt", "theirs")
    result = checkpoint(code, "save", "--json").json
    assert result["nested"] == ["sub", "unused", "vendor/lib"]
    assert held(code, result["id"]) == [".gitmodules", "app.py"]


def test_a_name_that_git_reserves_is_held_or_refused_by_name(code):
    (code / ".gitmodules").symlink_to("elsewhere")
    run = checkpoint(code, "save", code=None)
    if run.code:  # a recent git
        assert ".gitmodules" in run.err and "rename it" in run.err and ids(code) == []
    else:
        assert ".gitmodules" in held(code, *ids(code))


def test_like_saves_in_one_second_have_different_ids(code, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1e9)
    monkeypatch.setattr("time.gmtime", lambda: (2001, 9, 9, 1, 46, 40, 6, 252, 0))
    repo = discover(str(code.path))
    for text in "aba":
        code.write("app.py", text)
        save_checkpoint(repo, load_config(repo), "")
    assert len(set(ids(code))) == 3


def test_a_fifo_does_not_hang_a_save(code):
    (code / "app.py").unlink()
    os.mkfifo(code / "app.py")
    os.mkfifo(code / "pipe")
    assert held(code, save(code)) == []


@pytest.mark.parametrize(("path", "mode"), [("dir/file", 0o000), ("dir", 0o000), ("dir", 0o600)])
def test_what_cannot_be_read_whole_makes_no_checkpoint(code, path, mode):
    as_user = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.getuid() == 0 else []
    if as_user and (not shutil.which("setpriv") or code.run(*as_user, "true", code=None).code):
        pytest.skip("root reads everything, and setpriv cannot drop that right here")
    first = save(code)
    code.write("dir/file", "secret")
    (code / path).chmod(mode)
    run = code.run(*as_user, "git", "floppy", "checkpoint", "save", code=1)
    assert run.err.startswith("error: dir/") and "Permission denied" in run.err
    (code / path).chmod(0o700)
    assert ids(code) == [first]


def test_a_full_disk_makes_no_checkpoint(code):
    first = save(code)
    code.write("noise", os.urandom(600_000))
    run = code.run("sh", "-c", "ulimit -f 100; git floppy checkpoint save", code=1)
    assert "no checkpoint was made" in run.err
    assert [save(code), first] == ids(code)
    checkpoint(code, "verify")


@pytest.mark.parametrize(
    ("key", "value", "contents", "named"),
    [
        ("file_mib", 1, {"big.bin": (1 << 20) + 1}, "big.bin"),
        ("snapshot_mib", 1, {"one": 600_000, "two": 700_000}, "the largest is two"),
        ("entries", 2, {"many/a": 1, "many/b": 1}, "2 in many/"),
        ("path_bytes", 8, {"笔记本": 1}, "笔记本 is 9 bytes"),
        ("path_components", 2, {"a/b/c": 1}, "a/b/c has 3"),
        ("manifest_mib", 1, {f"deep/{('x' * 200 + '/') * 4}{n}": 0 for n in range(1250)}, "1,250 in deep/"),
    ],
)
def test_a_limit_names_the_path_and_never_bars_a_restore(code, key, value, contents, named):
    first, before = save(code), files_of(code)
    for path, length in contents.items():
        code.write(path, bytes(length))
    large = files_of(code)
    configure(code, **{f"checkpoint_max_{key}": value})
    error = checkpoint(code, "save", code=1).err
    assert named in error and f"checkpoint_max_{key}" in error
    assert ids(code) == [first]
    undo = restore(code, first)["undo"]
    assert files_of(code) == before
    restore(code, undo)
    assert files_of(code) == large


def test_a_workspace_at_its_limits_is_saved_and_a_hard_maximum_holds(code):
    code.write("a/bcde", bytes(1 << 20))
    limits = {"file_mib": 1, "entries": 2, "path_bytes": 6, "path_components": 2}
    configure(code, **{f"checkpoint_max_{key}": value for key, value in limits.items()})
    save(code)
    configure(code, checkpoint_max_entries=1_000_001)
    assert "at most 1000000" in checkpoint(code, "list", code=2).err


def test_a_large_workspace_shows_progress_once_and_is_compared_in_shares(code):
    for number in range(5200):
        code.write(f"src/{number % 50}/{number}", "")
    assert "saving files: 100% (5,201/5,201)" in checkpoint(code, "save").err
    save(code)
    code.write("src/0/0", "edited")
    (code / "src/9/959").unlink()
    assert checkpoint(code, "diff").out == "modified  src/0/0\ndeleted   src/9/959\n"
    assert checkpoint(code, "save").err == ""


def test_diff_shows_drift_or_two_checkpoints_and_changes_nothing(code):
    assert "no checkpoint yet" in checkpoint(code, "diff", code=1).err
    code.write("old.txt", "old\n")
    first = save(code)
    (code / "old.txt").unlink()
    code.write("new.bin", b"\0")
    code.append("app.py", "more \x1b[2J\n")
    stored = store_of(code).snapshot()
    drift = checkpoint(code, "diff").out
    assert drift == "modified  app.py\nadded     new.bin\ndeleted   old.txt\n"
    patch = checkpoint(code, "diff", "-p", env={"FLOPPY_READONLY": "1"}).out
    assert "+more \\x1b[2J\n" in patch and "binary content differs" in patch and "-old\n" in patch
    assert store_of(code).snapshot() == stored
    second = save(code)
    assert checkpoint(code, "diff", first[:6].upper(), second, "-p").out == patch
    assert checkpoint(code, "diff", "--json").json["changes"] == []
    assert "no checkpoint nonsense" in checkpoint(code, "diff", "nonsense", code=1).err


def test_the_latest_id_is_none_without_a_store(code):
    repo = discover(str(code.path))
    assert latest_checkpoint_id(repo, load_config(repo)) is None
    assert not store_of(code).path.exists()
    assert save(code) == latest_checkpoint_id(repo, load_config(repo))


def test_a_save_imports_nothing_heavy(code):
    script = "import sys, git_floppy.cli as c; old = set(sys.modules); c.main(['checkpoint', 'save'])"
    loaded = code.run(sys.executable, "-c", f"{script}; print(*set(sys.modules) - old)").out.split()
    assert "git_floppy.checkpoints.save" in loaded
    assert not {"pygit2", "yaml", "tempfile", "shutil", "pathlib", "dataclasses"} & set(loaded)
