import pytest

from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import INDEX, pointer_targets, publish_past_hooks, script, teammate, wrap_note


def race_and_check(ours, theirs, origin):
    """Both wrap a note and edit different lines of another, so that every step of publishing runs."""
    shared = f"{MEMORY}/shared.md"
    for repo, name, old in ((theirs, "theirs", "First."), (ours, "ours", "Last.")):
        repo.write(shared, repo.read(shared).replace(old, name))
        wrap_note(repo, name)
    assert "theirs\n\nMiddle.\n\nours" in origin.show(shared, "main")
    assert sorted(pointer_targets(origin.show(INDEX, "main"))) == ["ours.md", "shared.md", "theirs.md"]
    assert ours.git("status", "--porcelain") == "" and ours.head() == origin.head("main")
    ours.write(STATUS, "x" * 13000)
    assert "[status-size]" in ours.run("git", "commit", "-am", "x", code=1).err
    ours.commit()
    assert "[status-size]" in ours.run("git", "push", code=1).err


SHARED_BODY = "First.\n\nMiddle.\n\nLast."


@pytest.mark.parametrize(
    "options",
    [["--sparse"], ["--depth=1"], ["--filter=blob:none"], ["--config=core.autocrlf=true"]],
    ids=lambda options: options[0],
)
def test_kinds_of_clone(repo, world, origin, options):
    origin.git("config", "uploadpack.allowFilter", "true")
    wrap_note(repo, "shared", SHARED_BODY)
    race_and_check(teammate(world, origin, "desktop", *options), repo, origin)


def test_sha256_on_an_unborn_branch(world, machine):
    origin = world.remote("origin", "--object-format=sha256")
    repo = machine.new_repo("project", "--object-format=sha256", remote=origin)
    repo.floppy("init")
    repo.floppy("status")
    wrap_note(repo, "shared", SHARED_BODY)
    race_and_check(repo, teammate(world, origin), origin)


def test_two_first_commits_meet_on_an_empty_remote(world, origin):
    repos = [world.machine(name).clone(origin) for name in ("one", "two")]
    for repo in repos:
        repo.floppy("init")
        wrap_note(repo, repo.machine.home.name)
    assert origin.show(INDEX, "main").count("# Memory index") == 1
    assert pointer_targets(origin.show(INDEX, "main")) == ["one.md", "two.md"]


def test_a_sparse_checkout_without_the_memory_loses_none_of_it(repo, world, origin):
    wrap_note(repo, "old")
    sparse = world.machine("desktop").clone(origin, "project", "--sparse")
    assert sparse.floppy("lint", "--json").json["notes"] == 1
    sparse.floppy("remember", "A new fact", "--name", "new")
    sparse.floppy("wrap")
    assert sorted(pointer_targets(origin.show(INDEX, "main"))) == ["new.md", "old.md"]
    assert {f"{MEMORY}/old.md", STATUS} <= set(origin.files("main"))


@pytest.mark.parametrize("kind", ["linked worktree", "worktree of a bare repository", "submodule"])
def test_every_verb_works_from_a_subdirectory_of(repo, machine, origin, kind):
    if kind == "linked worktree":
        place = repo.worktree("feature")
    elif kind == "submodule":
        machine.new_repo("outer").git("submodule", "add", "-q", origin.path, "inner")
        place = machine.folder("outer/inner")
    else:
        place = machine.clone(origin, "bare.git", "--bare").worktree("checkout", "main")
    inside = place.at("docs")
    inside.floppy("init")
    place.add_note("one")
    for verb in (
        "status",
        "lint",
        "index",
        "quota",
        "guard",
        "check",
        "doctor",
        "env",
        "config",
        "start",
        "list",
    ):
        inside.floppy(verb)
    inside.floppy("wrap", f"../{MEMORY}/one.md")
    inside.floppy("sync")
    assert f"{MEMORY}/one.md" in origin.files(place.git("branch", "--show-current"))
    assert inside.floppy("path").out == f"{place / MEMORY}\n"


def test_notes_left_in_the_main_checkout_are_named_and_can_be_brought(repo, origin):
    worktree = repo.worktree("feature")
    repo.add_note("stray")
    before = repo.at(MEMORY).snapshot()
    assert "--from-main" in worktree.floppy("wrap").err
    worktree.floppy("wrap", "--from-main")
    assert pointer_targets(origin.show(INDEX, "feature")) == ["stray.md"]
    assert repo.at(MEMORY).snapshot() == before
    assert "--from-main" not in worktree.floppy("wrap").err


def test_a_worktree_older_than_the_config_uses_the_main_checkouts(code):
    code.floppy("init", "--memory-dir", "notes")
    publish_past_hooks(code)
    old = code.worktree("old", "-b", "old", "HEAD^")
    assert old.floppy("path").out == f"{old / 'notes'}\n"


def test_machine_only_notes_outlive_a_worktree_git_clean_and_a_move(repo, machine):
    worktree = repo.worktree("feature")
    worktree.write(worktree.real(f"{MEMORY}/private") / "mine.md", note_text("mine"))
    repo.git("worktree", "remove", "--force", worktree.path)
    repo.git("clean", "-qfdx")
    repo.path.rename(machine.home / "moved")
    assert (machine.folder("moved").real(f"{MEMORY}/private") / "mine.md").exists()


def test_memory_in_a_submodule_is_published_there_or_refused_by_name(code, world, origin, store):
    seed = world.machine("seed").clone(store)
    seed.write("MEMORY.md", "")
    publish_past_hooks(seed)
    code.git("submodule", "add", "-q", store.path, MEMORY)
    publish_past_hooks(code)
    code.floppy("init")
    wrap_note(code, "one")
    assert "one.md" in store.files("main")
    not_checked_out = world.machine("desktop").clone(origin)
    assert "submodule update --init" in wrap_note(not_checked_out, "two", code=1).err


def test_folders_that_are_symlinks_within_the_repository_are_guarded_and_wrapped(code, origin):
    for link in ("docs", ".claude"):
        code.write(f"site/{link}/keep", "")
        (code / link).symlink_to(f"site/{link}")
    publish_past_hooks(code)
    code.floppy("init", "--memory-dir", ".claude/memory")
    code.add_note("one", folder=".claude/memory")
    code.floppy("wrap")
    assert {f"site/{STATUS}", "site/.claude/memory/one.md"} <= set(origin.files("main"))
    code.append(STATUS, "x" * 13000)
    assert "[status-size]" in code.run("git", "commit", "-am", "x", code=1).err


def test_a_brought_note_may_be_edited_on_the_branch(repo):
    worktree = repo.worktree("feature")
    repo.add_note("stray")
    worktree.floppy("wrap", "--from-main")
    worktree.write(f"{MEMORY}/stray.md", note_text("stray", "Better."))
    assert "--from-main" not in worktree.floppy("wrap").err


@pytest.mark.parametrize("branch", ["main", "feature"])
def test_a_push_that_only_a_mirror_took_is_made_again(repo, world, origin, branch):
    repo.floppy("wrap")
    for remote in (origin, world.remote("mirror")):
        repo.git("remote", "set-url", "--add", "--push", "origin", str(remote.path))
    repo.git("switch", "-qC", branch)
    refusal = script(origin, "hooks/pre-receive", "exit 1")
    wrap_note(repo, "vpn", code=3)
    refusal.unlink()
    repo.floppy("wrap")
    assert origin.head(branch) == repo.head()
