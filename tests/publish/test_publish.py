import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import (
    CONFIG,
    INDEX,
    LOCK,
    pointer_targets,
    publish_past_hooks,
    script,
    teammate,
    wrap_note,
)

ONE = f"{MEMORY}/one.md"


@pytest.fixture
def other(repo, world, origin):
    return world.machine("desktop").clone(origin)


def push_code(repo, path="theirs.py", text="theirs\n"):
    repo.write(path, text)
    publish_past_hooks(repo)


def test_it_rebases_past_uncommitted_code(repo, other, origin):
    wrap_note(other, "theirs")
    push_code(other)
    repo.write("app.py", "dirty\n")
    repo.write("staged.py", "staged\n")
    repo.git("add", "staged.py")
    wrap_note(repo, "ours")
    assert repo.head() == origin.head("main") and repo.git("rev-list", "--merges", "HEAD") == ""
    assert pointer_targets(repo.read(INDEX)) == ["theirs.md", "ours.md"]
    assert repo.git("status", "--porcelain") == " M app.py\nA  staged.py"
    assert repo.git("stash", "list") == ""


@pytest.mark.parametrize("path", ["app.py", "untracked.py", "ignored.env", "ignored/inside"])
def test_uncommitted_code_that_the_upstream_touched_stops_it_and_is_kept(repo, other, origin, path):
    push_code(other, path.removesuffix("/inside"))
    repo.append(".git/info/exclude", "ignored*\n")
    repo.write(path, "mine\n")
    assert path.removesuffix("/inside") in wrap_note(repo, "one", code=3).err
    assert repo.read(path) == "mine\n" and ONE in repo.files() and ONE not in origin.files("main")


def test_unpushed_code_is_listed_and_held(repo, origin):
    repo.write("app.py", "not ready\n")
    repo.commit("Half a feature")
    repo.floppy("wrap")
    assert "wait behind" in wrap_note(repo, "one").out
    assert "Half a feature" in repo.floppy("sync", code=3).err
    assert ONE in repo.files() and origin.head("main") == repo.head("HEAD~2")
    repo.floppy("wrap", "--push-code")
    assert origin.head("main") == repo.head()


def test_a_merge_that_undoes_the_remotes_code_is_held_too(repo, other):
    push_code(other)
    wrap_note(repo, "one", "A fact.", "--no-push")
    repo.git("pull", "-q", "--no-rebase", "--no-edit", "--strategy=ours")
    assert "wait behind" in repo.floppy("wrap").out


def test_pushing_code_rebases_it_and_stops_at_a_conflict(repo, other, origin):
    repo.floppy("hooks", "uninstall")
    repo.append(CONFIG, "commit_push=all\n")
    repo.write("app.py", "ours\n")
    repo.commit()
    wrap_note(other, "theirs")
    wrap_note(repo, "one")
    assert origin.show("app.py", "main") == "ours\n" and len(pointer_targets(repo.read(INDEX))) == 2
    other.git("pull", "-q")
    push_code(other, "app.py")
    repo.write("app.py", "ours again\n")
    before = repo.commit()
    assert "app.py" in repo.floppy("wrap", code=3).err
    assert (repo.head(), repo.git("status", "--porcelain"), repo.git("branch", "--show-current")) == (
        before,
        "",
        "main",
    )


def test_a_real_conflict_keeps_the_commit_and_writes_no_marker(repo, other, origin):
    wrap_note(repo, "one")
    other.floppy("sync")
    other.write(ONE, note_text("one", "Theirs."))
    other.floppy("wrap")
    repo.write(ONE, note_text("one", "Ours."))
    refusal = repo.floppy("wrap", code=3).err
    assert "+Ours." in refusal and "+Theirs." in refusal and f"sync --keep ours|theirs|both {ONE}" in refusal
    assert repo.read(ONE) == repo.show(ONE) == note_text("one", "Ours.")
    repo.floppy("sync", "--keep", "both", ONE)
    assert origin.show(f"{MEMORY}/one-theirs.md", "main") == note_text("one", "Theirs.")
    assert origin.show(ONE, "main") == note_text("one", "Ours.")
    assert sorted(pointer_targets(repo.read(INDEX))) == ["one-theirs.md", "one.md"]


def test_an_edit_follows_a_note_that_the_other_side_renamed(repo, other):
    wrap_note(repo, "one", "".join(f"Line {number}.\n" for number in range(20)))
    other.floppy("sync")
    other.git("mv", ONE, f"{MEMORY}/uno.md")
    other.write(INDEX, other.read(INDEX).replace("one.md", "uno.md"))
    other.floppy("wrap")
    repo.append(ONE, "Added.\n")
    repo.floppy("wrap")
    assert repo.read(f"{MEMORY}/uno.md").endswith("Added.\n")


def test_a_ceiling_passed_only_by_merging_warns(repo, other):
    repo.write(LOCK, "chars_max=1000\n")
    repo.floppy("wrap")
    other.floppy("sync")
    wrap_note(other, "theirs", "x" * 500)
    assert "passed only by merging" in wrap_note(repo, "ours", "x" * 500).err


def test_a_protected_branch_is_passed_with_branch(repo, origin):
    script(origin, "hooks/update", '[ "$1" != refs/heads/main ] || { echo protected; exit 1; }')
    assert "--branch NAME" in wrap_note(repo, "one", code=3).err
    repo.floppy("wrap", "--branch", "memory/notes")
    wrap_note(repo, "two", "A fact.", "--branch", "memory/notes")
    assert origin.head("memory/notes") == repo.head() and ONE not in origin.files("main")
    assert repo.git("rev-parse", "--abbrev-ref", "@{upstream}") == "origin/main"


def test_offline_it_keeps_the_commit_and_a_later_wrap_publishes_it(repo, origin):
    origin.path.rename(origin.path.with_name("away"))
    run = wrap_note(repo, "one", "A fact.", "--json", code=3)
    assert run.rules() == ["unpublished"] and not run.json["repositories"][0]["published"]
    origin.path.with_name("away").rename(origin.path)
    assert "nothing new to commit" in repo.floppy("wrap").out
    assert ONE in origin.files("main")


def test_a_detached_head(repo, origin):
    repo.git("switch", "-q", "--detach")
    assert "HEAD is detached" in wrap_note(repo, "one", code=3).err
    repo.add_note("two")
    assert "[detached]" in repo.floppy("wrap", "--no-push").text
    repo.floppy("wrap", "--branch", "rescued")
    assert ONE in origin.files("rescued")


def test_a_new_branch_gets_an_upstream_and_a_deleted_one_is_not_made_again(repo, origin):
    repo.git("switch", "-q", "-c", "feature")
    wrap_note(repo, "one")
    assert repo.git("rev-parse", "--abbrev-ref", "@{upstream}") == "origin/feature"
    origin.git("branch", "-D", "feature")
    assert "was deleted" in wrap_note(repo, "two", code=3).err
    repo.git("fetch", "-q", "--prune")
    repo.floppy("wrap", code=3)
    assert origin.git("branch", "--list", "feature") == ""


def test_a_branch_that_only_tracks_main_does_not_publish_to_it(repo, origin):
    repo.git("switch", "-q", "-c", "feature", "origin/main")
    wrap_note(repo, "one")
    assert ONE in origin.files("feature") and ONE not in origin.files("main")


def test_a_branch_rewritten_on_either_side_is_reported(repo, origin):
    wrap_note(repo, "one")
    published = repo.head()
    repo.git("commit", "-q", "--amend", "-m", "Reworded")
    assert "--force-with-lease" in repo.floppy("wrap", code=3).err
    repo.git("reset", "-q", "--hard", published)
    origin.git("update-ref", "refs/heads/main", "main^")
    for _ in range(2):
        assert "was rewritten" in wrap_note(repo, "two", code=3).err
    assert ONE in repo.files() and ONE not in origin.files("main")


@pytest.mark.parametrize("how", ["--no-push", "never", "no remote"])
def test_not_publishing_on_purpose_is_exit_0_and_says_so(repo, origin, how):
    if how == "never":
        repo.append(CONFIG, "commit_push=never\n")
    elif how == "no remote":
        repo.git("remote", "remove", "origin")
    assert "nothing published" in wrap_note(repo, "one", "A fact.", *[how] * (how == "--no-push")).out
    assert ONE in repo.files() and ONE not in origin.files("main")


def test_tags_are_not_published_unasked(repo, origin):
    repo.git("config", "push.followTags", "true")
    repo.git("tag", "-a", "-m", "mine", "v1")
    wrap_note(repo, "one")
    assert origin.git("tag") == ""


def test_an_ssh_that_waits_is_timed_out_and_leaves_no_child(repo):
    ssh = script(repo, "../ssh", 'echo $$ >"$HOME/pid"; trap "" TERM; exec sleep 60')
    repo.git("config", "core.sshCommand", ssh)
    repo.git("config", "ssh.variant", "simple")
    repo.git("remote", "set-url", "origin", "git@example.invalid:project.git")
    repo.append(CONFIG, "network_timeout_s=1\n")
    assert "timed out" in wrap_note(repo, "one", code=3).err
    state = repo.run("sh", "-c", 'cat "/proc/$(cat "$HOME/pid")/stat" 2>/dev/null', code=None).out
    assert state == "" or ") Z " in state


def test_a_job_that_a_hook_leaves_running_is_not_waited_for(code, origin):
    script(code, ".git/hooks/pre-push", "sleep 8 &")
    code.floppy("init")
    code.append(CONFIG, "network_timeout_s=6\n")
    code.floppy("wrap")
    assert CONFIG in origin.files("main")


def test_a_raise_stays_valid_when_the_remote_has_freed_the_room(repo, other):
    wrap_note(repo, "one", "x" * 500, "--raise")
    start = repo.head()
    other.floppy("sync")
    other.floppy("forget", "one")
    other.floppy("wrap")
    wrap_note(repo, "two", "y" * 100, "--raise")
    assert repo.floppy("guard", "--range", f"{start}..origin/main", "--json").rules() == []


def test_a_sparse_index_survives_a_new_note_outside_its_cone(repo, origin):
    for folder in ("near", "far"):
        repo.write(f"{folder}/code.py", "code\n")
    publish_past_hooks(repo)
    if repo.run("git", "sparse-checkout", "init", "--cone", "--sparse-index", code=None).code:
        pytest.skip("this git has no sparse index")
    repo.git("sparse-checkout", "set", "near")
    repo.write(ONE, note_text("one"))
    repo.floppy("wrap")
    assert ONE in origin.files("main") and "far/code.py" in origin.files("main")
    assert repo.git("status", "--porcelain") == ""


def test_a_shallow_fetch_is_not_taken_for_a_rewrite(repo, world, origin):
    wrap_note(repo, "one")
    shallow = world.machine("sandbox").clone(origin, "project", "--depth=1")
    wrap_note(repo, "two")
    shallow.git("fetch", "--quiet", "--depth=1")
    assert "too shallow" in wrap_note(shallow, "three", code=3).err
    shallow.git("fetch", "--quiet", "--unshallow")
    assert "published 1 commit" in shallow.floppy("wrap").out


@pytest.mark.parametrize("is_amended", [True, False])
def test_a_refused_wrap_leaves_a_lease_its_hold_on_what_others_pushed(repo, origin, world, is_amended):
    repo.git("switch", "-qc", "feature")
    repo.write("app.py", "code\n")
    repo.commit("Code")
    repo.git("push", "-qu", "origin", "feature")
    other = teammate(world, origin)
    other.git("switch", "-q", "feature")
    wrap_note(other, "cache")
    repo.write("more.py", "code\n")
    repo.git("add", "more.py")
    repo.git("commit", "-qm", "More", *["--amend"] * is_amended)

    wrap_note(repo, "logs")

    assert "stale info" in repo.run("git", "push", "--force-with-lease", code=1).err
    repo.git("pull", "-q", "--rebase")
    repo.git("push", "-q")
    assert {f"{MEMORY}/cache.md", f"{MEMORY}/logs.md"} <= set(origin.files("feature"))
