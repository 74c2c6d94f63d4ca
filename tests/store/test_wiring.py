import os
import shutil

import pytest

from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import CONFIG, PRIVATE_FOLDER, PROJECT_FOLDER, clone_of, teammate, wrap_note


@pytest.fixture
def private(world):
    return world.remote("personal")


def configure(repo, **settings):
    repo.write(
        CONFIG, "".join(f"{key}={value}\n" for key, value in ({"project_key": "acme"} | settings).items())
    )


def test_the_layout_on_disk(stored, store, private, origin):
    stored.floppy("config", "set", "--user", "private_repo", private.path)
    assert f"everyone who can read {private.path}" in stored.floppy("workplace").out
    parent = stored.machine.home / "agents_memory"
    assert os.readlink(parent / "acme/shared") == f"../.clones/notes/{PROJECT_FOLDER}"
    assert os.readlink(parent / "acme/private") == f"../.clones/personal/{PRIVATE_FOLDER}"
    for scope in ("", "private", "common/shared", "common/private"):
        stored.write(stored.real(f"{MEMORY}/{scope}") / "a.md", note_text("a"))
    assert stored.floppy("wrap").out.splitlines()[-1] == (
        "this repository: nothing to publish; the public store: published 1 commit to origin/main; "
        "the private store: published 1 commit to origin/main"
    )
    assert store.files("main") == [
        "public/common/a.md",
        *(f"{PROJECT_FOLDER}/{n}.md" for n in ("MEMORY", "NOW", "a")),
    ]
    assert private.files("main") == ["private/common/a.md", f"{PRIVATE_FOLDER}/a.md"]
    assert origin.files("main") == [CONFIG, "app.py"] and not os.path.lexists(stored / MEMORY)
    for words in (["store", "--check"], ["workplace", "--check"], ["doctor"], ["store"], ["workplace"]):
        stored.floppy(*words)


def test_keys_and_folders_can_be_overridden(code, store, private):
    home = code.machine.home
    configure(
        code,
        public_repo=store.path,
        private_repo=private.path,
        memory_project_key="theirs",
        workplace_project_key="mine",
        agents_memory_dir="~/mem",
        memory_repo_dir="~/a",
        workplace_memory_dir="~/mem/.clones/b",
    )
    code.floppy("store")
    code.floppy("workplace")
    assert (home / "mem/acme/shared").resolve() == code.real() == home / "a/public/projects/theirs"
    assert (home / "mem/acme/private").resolve() == home / "mem/.clones/b/private/projects/mine"


@pytest.mark.parametrize(("second", "clones"), [("notes", 1), ("me/notes", 2)])
def test_one_clone_for_each_repository(code, world, store, second, clones):
    url = world.remote(second).path if clones == 2 else f"file://{store.path}/"
    configure(code, public_repo=store.path, private_repo=url)
    code.floppy("store")
    code.floppy("workplace")
    assert len(os.listdir(code.machine.home / "agents_memory/.clones")) == clones
    code.floppy("doctor", code=1)
    code.floppy("init")
    code.floppy("doctor")


def test_an_earlier_clone_is_used_only_if_its_origin_matches(code, store, private):
    code.machine.clone(store, "agents_memory/notes")
    code.machine.clone(store, "agents_memory/personal")
    configure(code, public_repo=store.path, private_repo=private.path)
    assert code.floppy("store", "--json").json["clone"].endswith("agents_memory/notes")
    assert code.floppy("workplace", "--json").json["clone"].endswith(".clones/personal")


def test_another_origin_at_the_path_stops_it_with_both_urls(code, store, private):
    code.machine.clone(private, "agents_memory/.clones/notes")
    configure(code, public_repo=store.path)
    refusal = code.floppy("store", code=1).err
    assert str(store.path) in refusal and str(private.path) in refusal


def test_a_link_that_resolves_is_never_repointed(stored):
    link = stored.machine.home / "agents_memory/acme/shared"
    link.unlink()
    link.symlink_to(stored.machine.home)
    assert f"rm {link}" in stored.floppy("store", code=1).err
    link.unlink()
    link.symlink_to("nowhere")
    stored.floppy("store")
    assert link.resolve() == stored.real()


def test_old_scope_names_stop_it_and_the_printed_commands_mend_them(code, world, store):
    old = world.machine("old").clone(store)
    old.write("projects/acme/a.md", note_text("a"))
    old.commit()
    old.git("push", "-q")
    configure(code, public_repo=store.path)
    hint = code.floppy("store", "--json", code=1).json["hint"]
    code.run("sh", "-ec", hint.partition("\n")[2])
    code.floppy("store")
    assert (code.real() / "a.md").exists()


def test_a_store_that_ignores_the_notes_is_not_wired(code, store):
    code.machine.folder(".").write(".config/git/ignore", "public/\n")
    configure(code, public_repo=store.path)
    assert "git ignores" in code.floppy("store", code=1).err


def test_a_store_that_is_not_cloned_is_never_an_empty_memory(stored, world, origin):
    clone = world.machine("desktop").clone(origin)
    for words in (["guard"], ["check"], ["lint"], ["wrap"], ["doctor"], ["store", "--check"]):
        assert "git floppy store" in clone.floppy(*words, code=1).text
    assert "NOT WIRED" in clone.floppy("status").out


def test_worktrees_and_second_clones_need_no_step(stored, origin):
    old = stored.worktree("old", "-b", "old", "HEAD^")
    second = stored.machine.clone(origin, "second")
    assert old.real() == second.real() == stored.real()
    wrap_note(old, "one")
    stored.git("worktree", "remove", old.path)
    stored.git("switch", "-q", "old")
    assert (stored.real() / "one.md").exists()


def test_a_branch_that_names_other_wiring_is_exit_2(stored):
    worktree = stored.worktree("feature")
    worktree.floppy("config", "set", "project_key", "other")
    assert "the rest of this clone" in worktree.floppy("lint", code=2).err


def test_a_real_folder_is_a_fork_until_it_is_migrated(stored, store):
    for name in ("a", "b"):
        stored.write(f"{MEMORY}/{name}.md", note_text(name))
    stored.write(stored.real() / "b.md", note_text("b", "Other."))
    for verb in ("guard", "wrap", "store"):
        assert "store --migrate" in stored.floppy(verb, code=1).text
    assert "b.md" in stored.floppy("store", "--migrate", code=1).err
    assert (stored / MEMORY / "a.md").exists()
    (stored / MEMORY / "b.md").rename(stored / MEMORY / "c.md")
    assert stored.floppy("store", "--migrate").out.count("moving ") == 2
    stored.floppy("wrap")
    assert f"{PROJECT_FOLDER}/c.md" in store.files("main") and os.listdir(stored / MEMORY) == []


def test_a_committed_memory_moves_into_a_store(repo, store, origin):
    wrap_note(repo, "one", "A fact.", "--raise")
    repo.append(CONFIG, f"public_repo={store.path}\nproject_key=acme\n")
    repo.floppy("store", "--migrate")
    repo.floppy("wrap")
    assert origin.files("main") == [f"{MEMORY}/.gitignore", CONFIG, "app.py", STATUS]
    assert store.files("main") == [
        f"{PROJECT_FOLDER}/{name}" for name in ("MEMORY.md", "one.md", "quota.lock")
    ]


def test_private_notes_from_before_migrate_the_same_way(repo, private):
    repo.write(f"{MEMORY}/private/by-hand.md", note_text("by-hand"))
    assert "workplace --migrate" in repo.floppy("wrap").err
    repo.floppy("workplace", "--migrate")
    repo.write(f"{MEMORY}/private/later.md", note_text("later"))
    configure(repo, private_repo=private.path)
    assert "workplace --migrate" in repo.floppy("workplace", code=1).err
    repo.floppy("workplace", "--migrate")
    repo.floppy("wrap")
    assert private.files("main") == [f"{PRIVATE_FOLDER}/by-hand.md", f"{PRIVATE_FOLDER}/later.md"]


def test_a_remote_of_the_code_is_not_private(repo, origin):
    configure(repo, private_repo=f"file://{origin.path}")
    assert "is not private" in repo.floppy("workplace", code=1).err


def test_an_unwired_private_store_refuses_only_private_writes(repo, private):
    configure(repo, private_repo=private.path)
    assert "git floppy workplace" in repo.floppy("status").out
    assert "git floppy workplace" in repo.floppy("remember", "--scope", "private", "Mine", code=1).err
    wrap_note(repo, "one")


def test_a_personal_store_stays_out_of_a_project_until_workplace_runs(repo, private):
    repo.floppy("config", "set", "--user", "private_repo", private.path)
    assert "/.local/" in str(repo.real(f"{MEMORY}/private"))


def test_local_touches_nothing_in_the_code_repository(code, world, origin, store):
    code.commit("Unpushed", "--allow-empty")
    code.write("docs/theirs.md", "watched\n")
    before = code.snapshot()
    out = code.floppy("init", "--local", "--memory-repo", store.path, "--memory-key", "acme").out
    code.floppy("config", "set", "memory_language", "de")
    wrap_note(code, "one", "A fact.", "--all", "--push-code")
    code.floppy("sync")
    assert {p: data for p, data in code.snapshot().items() if "/.git/floppy/" not in str(p)} == before
    second = world.machine("desktop").clone(origin)
    second.run("sh", "-c", out.partition("on a second machine, run: ")[2].splitlines()[0])
    assert (second.real() / "one.md").exists()


def test_what_the_shell_plugin_wired_works_as_it_is(code, store):
    clone = code.machine.clone(store, "agents_memory/.clones/notes")
    clone.write(f"{PROJECT_FOLDER}/quota.lock", "chars_max=5000\nnote_chars_max=900\ngrandfathered=\n")
    view = code.machine.home / "agents_memory/acme/shared"
    view.parent.mkdir()
    view.symlink_to(f"../.clones/notes/{PROJECT_FOLDER}")
    (code / MEMORY).symlink_to(view)
    configure(code, public_repo=store.path, agents_memory_dir="$HOME/agents_memory")
    code.add_note("one")
    code.floppy("commit", "-m", "One", f"{MEMORY}/one.md")
    code.floppy("wrap")
    assert f"{PROJECT_FOLDER}/one.md" in store.files("main") and MEMORY not in code.files()
    assert "old symlink" in code.floppy("status").err


def test_a_symlink_made_by_hand_is_guarded_and_published_like_a_store(code, store):
    clone = code.machine.clone(store, "notes")
    clone.write("acme/MEMORY.md", "")
    (code / MEMORY).symlink_to(clone / "acme")
    worktree = code.worktree("feature")
    wrap_note(worktree, "one")
    assert store.files("main") == ["acme/MEMORY.md", "acme/one.md"]
    code.add_note("me", type="user")
    code.floppy("wrap", code=1)


def test_memory_outside_any_repository_is_reported(code):
    code.machine.folder("loose").write("MEMORY.md", "")
    (code / MEMORY).symlink_to(code.machine.home / "loose")
    assert "outside any git repository" in code.floppy("status").err
    assert "outside any git repository" in wrap_note(code, "one", code=3).err


def test_a_second_machine_follows_the_branch_that_the_first_one_chose(code, world, origin, store):
    store.git("symbolic-ref", "HEAD", "refs/heads/master")
    code.floppy("init", "--memory-repo", store.path, "--memory-key", "acme")
    clone_of(code).git("symbolic-ref", "HEAD", "refs/heads/trunk")
    wrap_note(code, "one")
    wrap_note(teammate(world, origin), "two")
    assert store.git("branch", "--format=%(refname:short)") == "trunk"
    assert {f"{PROJECT_FOLDER}/one.md", f"{PROJECT_FOLDER}/two.md"} <= set(store.files("trunk"))


def test_an_alias_does_not_hide_that_the_private_repository_is_the_codes(repo, origin):
    repo.git("config", f"url.{origin.path.parent}/.insteadOf", "corp:")
    repo.git("remote", "set-url", "origin", "corp:origin.git")
    configure(repo, private_repo=origin.path)
    assert "is not private" in repo.floppy("workplace", code=1).err


def test_a_branch_from_before_the_migration_needs_no_step(repo, store):
    wrap_note(repo, "one")
    old = repo.worktree("old")
    repo.floppy("init", "--memory-repo", store.path, "--memory-key", "acme", code=3)
    repo.floppy("store", "--migrate")
    repo.floppy("wrap")
    wrap_note(old, "two")
    assert f"{PROJECT_FOLDER}/two.md" in store.files("main") and old.git("status", "--porcelain") == ""


@pytest.mark.parametrize("is_committed", [False, True])
def test_the_own_notes_of_such_a_branch_are_named_and_move_in(repo, store, is_committed):
    wrap_note(repo, "one")
    old = repo.worktree("old")
    old.floppy("remember", "Redis has no disk", "--name", "redis")
    old.floppy("wrap", "--no-push") if is_committed else None
    repo.floppy("init", "--memory-repo", store.path, "--memory-key", "acme", code=3)
    repo.floppy("store", "--migrate")
    repo.floppy("wrap")
    assert "redis.md" in old.floppy("wrap", code=1).err
    old.floppy("store", "--migrate")
    old.floppy("wrap")
    assert f"{PROJECT_FOLDER}/redis.md" in store.files("main")
    assert "redis" in repo.floppy("start").out and "orphan" not in repo.floppy("lint").text


def test_a_rule_that_such_a_branch_added_is_named_until_the_store_has_it(repo, store):
    wrap_note(repo, "one")
    old, index, rule = repo.worktree("old"), f"{MEMORY}/MEMORY.md", "\n## Hard rules\n- Never drop orders\n"
    old.write(index, old.read(index) + rule)
    old.floppy("wrap", "--no-push")
    repo.floppy("init", "--memory-repo", store.path, "--memory-key", "acme", code=3)
    repo.floppy("store", "--migrate")
    repo.floppy("wrap")
    for verb in (["store", "--migrate"], ["doctor"], ["wrap"]):
        assert "Never drop orders" in old.floppy(*verb, code=None).text
    old.write(home := old.real() / "MEMORY.md", old.read(home) + rule)
    assert "fork" not in old.floppy("wrap").text


def test_notes_under_an_earlier_key_are_named(stored):
    stored.floppy("config", "set", "project_key", "renamed")
    assert f"used to read {PROJECT_FOLDER}" in stored.floppy("store").err


def test_unpublished_notes_follow_to_a_clone_of_its_own(stored, store):
    stored.write(stored.real() / "one.md", note_text("one"))
    stored.floppy("config", "set", "--local", "memory_repo_dir", "~/own")
    for line in stored.floppy("store", "--json", code=1).json["hint"].splitlines():
        stored.run("sh", "-ec", line.partition(": ")[2])
    stored.floppy("wrap")
    assert f"{PROJECT_FOLDER}/one.md" in store.files("main")


def test_a_migration_that_fails_leaves_the_store_unwired(repo, private):
    repo.floppy("remember", "Mine", "--name", "own", "--scope", "private")
    repo.floppy("config", "set", "--user", "private_repo", private.path)
    repo.floppy("config", "set", "project_key", "acme")
    seed = repo.machine.clone(private, "seed")
    seed.write(f"{PRIVATE_FOLDER}/own.md", note_text("own", "Other."))
    seed.commit()
    seed.git("push", "-q", "origin", "HEAD")
    before = repo.floppy("list", "--json").json["notes"]
    assert "own.md" in repo.floppy("workplace", "--migrate", code=1).err
    assert repo.floppy("list", "--json").json["notes"] == before
    assert not (repo.machine.home / "agents_memory/acme/private").exists()


def test_a_new_clone_is_told_of_an_earlier_ones_private_notes(repo, origin):
    repo.floppy("remember", "I prefer tabs", "--type", "user")
    repo.floppy("wrap")
    shutil.rmtree(repo.path)
    again = repo.machine.clone(origin)
    assert "[other-clone]" in again.floppy("init").text
    (finding,) = again.floppy("doctor", "--json").json["findings"]
    again.run("sh", "-ec", finding["hint"].partition("run: ")[2])
    assert "tabs" in again.floppy("list", "--scope", "private").out
    assert "other-clone" not in again.floppy("doctor").text


def test_what_git_would_delete_with_a_worktree_is_moved_or_named(repo):
    repo.floppy("wrap")
    feature = repo.worktree("feature")
    feature.write(f"{MEMORY}/private/pay.md", note_text("pay"))
    feature.floppy("index")
    assert "private/pay" in repo.floppy("list", "--ids", "--scope", "private").out
    feature.write(f"{MEMORY}/common/shared/style.md", note_text("style"))
    assert "would delete them" in feature.floppy("wrap", code=3).err
