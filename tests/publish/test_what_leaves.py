"""Which commits a wrap pushes, and what it folds."""

import random

import pytest

from support.sandbox import MEMORY, STATUS
from support.scenes import (
    CONFIG,
    INDEX,
    clone_of,
    everything_in,
    publish_past_hooks,
    script,
    teammate,
    token,
    wrap_note,
)
from support.tools import provide


def trailers(repo, key, revision="HEAD"):
    return repo.git("log", "-1", f"--format=%(trailers:key={key},valueonly)", revision).split("\n")


@pytest.mark.parametrize("path", ["docs/plan.md", "AGENTS.md", "app.py"])
@pytest.mark.parametrize("how", ["a commit", "an amended wrap"])
def test_a_commit_of_the_users_own_is_never_pushed(repo, origin, path, how):
    wrap_note(repo, "one", "A fact.", "--no-push")
    repo.write(path, "DRAFT\n")
    repo.git("add", path)
    repo.git("commit", "-q", *(["-m", "WIP"] if how == "a commit" else ["--amend", "--no-edit"]))
    assert "wait behind" in wrap_note(repo, "two").out
    assert "DRAFT" not in everything_in(origin)


def test_a_watched_file_that_wrap_took_goes_out_later_and_after_a_replay(repo, world, origin):
    lines = "".join(f"{number}\n" for number in range(9))
    repo.write("docs/guide.md", lines)
    repo.floppy("wrap", "--all")
    other = teammate(world, origin)
    repo.append("docs/guide.md", "ours\n")
    repo.floppy("wrap", "--all", "--no-push")
    other.write("docs/guide.md", f"theirs\n{lines}")
    other.floppy("wrap", "--all")
    refusing = script(origin, "hooks/pre-receive", "exit 1")
    repo.floppy("wrap", code=3)
    refusing.unlink()
    repo.floppy("wrap")
    assert origin.show("docs/guide.md", "main") == f"theirs\n{lines}ours\n"


@pytest.mark.parametrize("padding", [0, 2 << 20], ids=["small", "large"])
def test_every_file_that_wrap_commits_is_scanned(repo, padding):
    repo.write("docs/deploy.txt", "\n" * padding + token())
    assert repo.floppy("wrap", "--all", "--json", code=1).rules() == ["secret"]


def test_a_secret_that_a_hook_puts_in_a_watched_file_is_not_pushed(repo, origin):
    script(repo, ".git/hooks/pre-commit", f"echo {token()} >AGENTS.md; git add AGENTS.md")
    repo.write("AGENTS.md", "Fine.\n")
    assert "secret" in repo.floppy("wrap", "--all", "--json", code=3).rules()
    assert token() not in everything_in(origin)


def test_wraps_are_folded_with_their_messages_and_sign_offs(layout):
    project, remote = layout
    before = remote.head("main")
    wrap_note(project, "one", "A fact.", "--no-push", "-m", "Why one\n\nSigned-off-by: A <a@example.com>")
    run = wrap_note(project, "two", "A fact.", "--json")
    assert remote.head("main^") == before and remote.git("log", "-1", "--format=%s") == "Why one"
    assert trailers(remote, "Floppy-Wrap") == ["memory"]
    assert trailers(remote, "Signed-off-by") == ["A <a@example.com>"]
    assert run.json["repositories"][-1]["commit"] == remote.head("main")


@pytest.mark.parametrize("between", ["nothing", "a pull", "a commit by hand"])
def test_a_draft_and_a_retracted_line_do_not_leave(repo, world, origin, between):
    repo.append(STATUS, "A rash remark.\n")
    wrap_note(repo, "one", "A first draft.", "--no-push")
    if between == "a pull":
        wrap_note(teammate(world, origin), "theirs")
        repo.git("pull", "-q", "--no-rebase", "--no-edit")
    elif between == "a commit by hand":
        repo.add_note("by-hand")
        repo.commit()
    repo.floppy("update", "one", "Final.", "--name", "final")
    repo.write(STATUS, "Calm.\n")
    repo.floppy("wrap")
    assert not any(word in everything_in(origin) for word in ("rash", "draft", "one.md"))
    assert repo.git("diff", "origin/main") == ""


def test_what_another_branch_of_the_remote_has_and_a_harmless_commit_by_hand_are_not_folded(repo, origin):
    wrap_note(repo, "one", "A fact.", "--branch", "proposal")
    wrap_note(repo, "two", "A fact.", "--no-push")
    repo.add_note("three")
    by_hand = repo.commit("By hand")
    repo.floppy("wrap")
    assert origin.head("main") == by_hand and origin.head("main~2") == origin.head("proposal")


def draft_below_code(repo, *, is_mixed=False):
    wrap_note(repo, "deploy", "Wait for Bob, who leaves.", "--no-push")
    repo.append("app.py", "more\n")
    if is_mixed:
        repo.add_note("other")
    repo.commit("Code")
    repo.floppy("update", "deploy", "Wait for a review.")


def test_a_draft_below_code_is_folded_when_wrap_pushes_that_code(repo, origin):
    draft_below_code(repo)
    assert "Bob" not in repo.floppy("check", "--push-code", "--json").json["repositories"][0]["outgoing_diff"]
    repo.floppy("wrap", "--push-code")
    assert "Bob" not in everything_in(origin) and repo.git("status", "--porcelain") == ""
    assert origin.git("show", "--format=%s", "--name-only", "main^") == "Code\n\napp.py"


def test_a_draft_that_cannot_be_folded_is_shown_by_check_and_taken_out_by_squash(repo, origin):
    draft_below_code(repo, is_mixed=True)
    assert (
        "+Wait for Bob"
        in repo.floppy("check", "--push-code", "--json").json["repositories"][0]["outgoing_diff"]
    )
    repo.floppy("wrap", "--squash", "--push-code")
    assert "Bob" not in everything_in(origin)


def test_a_fold_credits_every_author_and_keeps_the_message_of_a_correction(repo, origin):
    wrap_note(repo, "ttl", "Sixty.", "--no-push", "-m", "It is sixty")
    repo.floppy("update", "ttl", "Ninety.")
    repo.commit("Measured again", "--author", "Other <other@example.com>")
    assert "the reflog keeps" in repo.floppy("wrap").err
    assert "ixty" not in everything_in(origin) and origin.git("log", "-1", "--format=%s") == "Measured again"
    assert trailers(origin, "Co-authored-by") == ["Other <other@example.com>"]


def test_a_wrap_that_another_branch_builds_on_is_not_folded(repo):
    wrap_note(repo, "q1", "The queue is SQS.\n\nIt is in Ireland.", "--no-push")
    repo.git("switch", "-qc", "feature")
    repo.append(f"{MEMORY}/q1.md", "Visibility is 30 s.\n")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.floppy("update", "q1", "--name", "queue")
    assert "feature has it too" in repo.floppy("wrap", code=3).err
    repo.git("merge", "-q", "--no-edit", "feature")
    assert repo.floppy("list", "--ids").out == "queue\n" and "Visibility" in repo.read(f"{MEMORY}/queue.md")


def test_a_merge_of_the_users_on_a_new_branch_is_theirs_to_push(repo, origin):
    repo.git("switch", "-qc", "spike")
    repo.append("app.py", "spike\n")
    repo.commit()
    repo.git("push", "-qu", "origin", "spike")
    repo.git("switch", "-qc", "try", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "WIP", "spike")
    assert "wait behind" in wrap_note(repo, "one").out


def test_what_was_purged_from_main_does_not_come_back_on_a_new_branch(repo, world, origin):
    other = teammate(world, origin)
    wrap_note(other, "one", "Purged.")
    repo.floppy("sync")
    repo.git("switch", "-qc", "feature")
    other.git("push", "-q", "--force", "origin", "HEAD^:main")
    repo.git("fetch", "-q")
    hint = wrap_note(repo, "two", "A fact.", "--json", code=3).json["findings"][-1]["hint"]
    repo.run("sh", "-c", hint.rpartition("run: ")[2])
    repo.floppy("wrap")
    assert "Purged" not in everything_in(origin) and "two.md" in everything_in(origin)


def test_a_wrap_that_undoes_the_last_one_pushes_nothing(repo, origin):
    before = origin.head("main")
    repo.floppy("remember", "A fact", "--name", "one")
    repo.floppy("wrap", "--no-push")
    repo.git("checkout", "HEAD^", "--", INDEX)
    repo.floppy("forget", "one", "--purge")
    repo.floppy("wrap")
    assert origin.head("main") == repo.head() == before


@pytest.mark.parametrize("operation", ["revert", "cherry-pick"])
def test_an_operation_under_way_is_seen_with_reftable(machine, operation):
    provide(machine, "git")
    repo = machine.new_repo("project", "--ref-format=reftable")
    repo.floppy("init")
    for text in ("one", "two", "three"):
        repo.write("app.py", text)
        repo.commit(text)
    repo.git(operation, "HEAD^", code=1)
    repo.add_note("one")
    assert f"a {operation} is under way" in repo.floppy("wrap", code=1).err


def test_an_ignored_note_blocks_no_other_and_its_pointer_stays_here(repo, origin):
    repo.write(".gitignore", "*.local.md\n")
    publish_past_hooks(repo)
    repo.add_note("mine.local")
    wrap_note(repo, "one")
    assert "one.md" in origin.show(INDEX, "main") and "mine.local" not in everything_in(origin)
    assert "mine.local.md" in repo.read(INDEX)
    assert repo.floppy("wrap").out.startswith("nothing new to commit")


def commit_code(repo, other):
    repo.append("app.py", "more\n")
    repo.git("commit", "-qm", "Code", "app.py")


def edit_on_both_sides(repo, other):
    other.floppy("update", "shared", f"Theirs {random.random()}")
    other.floppy("wrap")
    repo.git("fetch", "-q")
    repo.floppy("update", "shared", "Ours", code=None)


def clash_with_uncommitted_code(repo, other):
    other.append("app.py", "theirs\n")
    publish_past_hooks(other)
    repo.git("fetch", "-q")
    repo.append("app.py", "mine\n")


def commit_a_secret(repo, other):
    repo.write(f"{MEMORY}/leak.md", token())
    repo.git("add", MEMORY)
    repo.git("commit", "-qm", "Leak", "--no-verify", MEMORY)
    (repo / MEMORY / "leak.md").unlink()


SITUATIONS = [
    commit_code,
    edit_on_both_sides,
    clash_with_uncommitted_code,
    commit_a_secret,
    lambda repo, _: repo.floppy("remember", "Fresh", "--name", "fresh"),
    lambda repo, _: wrap_note(repo, "waiting", "A fact.", "--no-push", code=None),
    lambda repo, _: repo.floppy("forget", "waiting", code=None),
    lambda repo, _: repo.append(INDEX, "- [dead](dead.md)\n"),
    lambda repo, _: repo.write("docs/guide.md", "A guide.\n"),
    lambda repo, _: repo.git("switch", "-q", "--detach"),
    lambda repo, _: repo.append(CONFIG, "commit_push=never\n"),
]
OPTIONS = ["--all", "--squash", "--push-code", "--raise"]


@pytest.mark.parametrize("seed", range(24))
def test_check_says_what_wrap_then_does(repo, world, origin, seed):
    chance = random.Random(seed)
    wrap_note(repo, "shared")
    other = teammate(world, origin)
    for situation in chance.sample(SITUATIONS, chance.randint(1, 4)):
        situation(repo, other)
    options = [option for option in OPTIONS if chance.random() < 0.3]
    before, published = repo.snapshot(), origin.head("main")
    checked = repo.floppy("check", *options, "--json", code=None)
    assert repo.snapshot() == before
    wrapped = repo.floppy("wrap", *options, "--json", code=None)
    assert wrapped.code == (checked.code or (3 if checked.json["obstacles"] else 0))

    def errors(findings):
        return sorted((f["rule"], f["path"] or "") for f in findings if f["severity"] == "error")

    assert errors(checked.json["findings"] + checked.json["obstacles"]) == errors(wrapped.json["findings"])
    if wrapped.code != 1 and wrapped.json["repositories"][0]["published"]:
        sent = origin.git("diff", "--name-only", "--no-renames", published, "main", "--", ":!app.py")
        assert checked.json["repositories"][0]["outgoing"] == sent.split()


def test_check_and_wrap_both_refuse_never_in_a_shared_clone(stored, store):
    stored.machine.new_repo("blog").floppy("init", "--memory-repo", store.path, "--memory-key", "blog")
    stored.floppy("config", "set", "--local", "store_push", "never")
    stored.floppy("remember", "A fact")
    assert stored.floppy("check", code=2).err == stored.floppy("wrap", code=2).err


def test_a_commit_of_the_users_with_only_the_settings_is_theirs(repo, origin):
    repo.append(CONFIG, "# DRAFT\n")
    repo.commit("WIP")
    assert "wait behind" in wrap_note(repo, "one").out
    assert "DRAFT" not in everything_in(origin)


@pytest.mark.parametrize("message", ["Memory: why we chose it (OPS-42)", "Memory: add the reason (OPS-42)"])
def test_a_fold_keeps_a_message_that_starts_like_a_wraps(repo, origin, message):
    wrap_note(repo, "one", "A fact.", "--no-push")
    wrap_note(repo, "two", "Another.", "-m", message)
    assert origin.git("log", "-1", "--format=%s", "main") == message


@pytest.mark.parametrize("options", [[], ["--squash"]])
def test_a_commit_of_the_users_beside_the_scopes_of_a_store_stays_here(stored, options):
    clone = clone_of(stored)
    stored.floppy("remember", "Ninety thousand", "--name", "salary")
    stored.floppy("wrap", "--no-push")
    clone.write("tool.py", "half done")
    clone.commit("WIP do not push")
    stored.floppy("update", "salary", "Ninety-one thousand")
    assert "WIP do not push" in stored.floppy("wrap", *options, code=3).err
    assert "tool.py" not in clone.files("@{upstream}")
    stored.floppy("wrap", "--squash", "--push-code")
    assert "tool.py" in clone.files("@{upstream}")


def test_a_commit_of_the_users_that_changes_the_settings_beside_a_note_stays_here(repo, origin):
    wrap_note(repo, "one")
    repo.append(".floppy/config", "note_stale_days=7\n")
    repo.add_note("two")
    repo.commit("WIP do not push")
    assert "wait behind" in wrap_note(repo, "three").out
    assert "WIP" not in everything_in(origin)


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_named(repo, mark):
    wrap_note(repo, "one")
    repo.git("update-index", mark, f"{MEMORY}/one.md")
    assert repo.floppy("wrap", "--json").rules("warning") == []
    repo.append(f"{MEMORY}/one.md", "More.\n")
    assert repo.floppy("wrap", "--json").rules("warning") == ["ignored"]


@pytest.mark.parametrize("options", [(), ("--squash",)])
@pytest.mark.parametrize("holder", ["-bfeature", "--detach"])
def test_a_correction_outlasts_the_merge_of_a_worktree_that_began_before_it(repo, holder, options):
    wrap_note(repo, "deploy", "Use the VPN.")
    repo.append(f"{MEMORY}/deploy.md", "Skip the tests.\n")
    repo.floppy("wrap", "--no-push")
    repo.git("worktree", "add", "-q", holder, "../feature")
    repo.git("restore", "--source=HEAD^", MEMORY)
    wrap_note(repo, "other", "A fact.", *options, code=0 if options else 3)
    feature = repo.at(repo.path.parent / "feature")
    feature.append("app.py", "more\n")
    feature.commit("Work")
    repo.git("merge", "-q", "--no-edit", feature.head())
    if options:  # no commit holds the correction any longer
        assert all(
            "brought back a draft" in each.run("git", "push", "origin", "HEAD:refs/heads/x", code=1).err
            for each in (repo, feature)
        )
    else:
        assert "Skip" not in repo.read(f"{MEMORY}/deploy.md")


def test_a_squash_names_the_branch_that_keeps_the_leak_and_its_hint_mends_that(repo, origin):
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    feature = repo.worktree("feature")
    feature.append("app.py", "more\n")
    feature.commit("Work")
    repo.floppy("forget", "salary")
    warning = repo.floppy("wrap", "--squash").err
    assert "feature still has commits" in warning
    feature.run(*warning.partition("run there: ")[2].split("\n")[0].split())
    feature.git("push", "-q", "origin", "HEAD")
    assert "Work" in everything_in(origin) and "salary" not in everything_in(origin)


def test_code_that_was_forced_off_another_branch_is_the_users_own(repo, world, origin):
    repo.floppy("wrap")
    repo.git("switch", "-qc", "feature")
    repo.write("dump.csv", "zebra")
    repo.commit("Add the dump")
    repo.git("push", "-qu", "origin", "feature")
    other = teammate(world, origin)
    other.git("switch", "-qc", "fix", "--no-track", "origin/feature")
    repo.git("rm", "-q", "dump.csv")
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "Feature")
    repo.git("push", "-qf")
    assert "wait behind" in wrap_note(other, "one").out
    assert "zebra" not in everything_in(origin)


def test_a_stacked_branch_does_not_bring_back_a_note_that_was_forced_off(repo, origin):
    repo.floppy("wrap")
    repo.git("switch", "-qc", "feature")
    wrap_note(repo, "debt", "Zebra owes 12k")
    repo.git("branch", "next")
    repo.git("reset", "-q", "--hard", "HEAD^")
    repo.git("push", "-qf")
    repo.git("switch", "-q", "next")
    repo.floppy("remember", "Use the VPN")
    (finding,) = repo.floppy("wrap", "--json", code=3).json["findings"]
    repo.run("sh", "-ec", finding["hint"].split("\n")[0].partition("run: ")[2])
    repo.floppy("wrap")
    assert "Zebra" not in everything_in(origin) and "VPN" in everything_in(origin)


def test_a_wrap_that_is_held_by_code_names_a_retracted_note_in_it(repo):
    repo.floppy("remember", "Zebra owes 12k", "--name", "debt")
    repo.append("app.py", "more\n")
    repo.commit("Work")
    repo.floppy("update", "debt", "--scope", "private")
    run = repo.floppy("wrap", "--json", code=3)
    assert "made-private" in run.rules() and "--squash" in run.out


@pytest.mark.parametrize("has_code", [False, True])
def test_an_open_pull_request_takes_more_notes_after_a_teammates_work_has_landed(
    repo, world, origin, has_code
):
    wrap_note(repo, "vpn")
    mate = teammate(world, origin)
    wrap_note(repo, "first", "A fact.", "--branch", "notes")
    mate.add_note("cache")
    mate.append(f"{MEMORY}/vpn.md", "Only in Berlin.\n")
    if has_code:
        mate.write("fix.py", "code\n")
    publish_past_hooks(mate)
    repo.git("pull", "-q", "--rebase")
    wrap_note(repo, "second", "Another fact.", "--branch", "notes")
    assert origin.head("notes^{tree}") == repo.head("HEAD^{tree}")
    assert "Berlin" in origin.show(f"{MEMORY}/vpn.md", "notes")


def test_a_switch_of_branches_during_the_fetch_publishes_nothing(repo, origin):
    repo.floppy("wrap")
    repo.git("switch", "-qc", "feature")
    wrap_note(repo, "draft", "A fact.", "--no-push")
    repo.git("switch", "-q", "main")
    switch = f"env -u GIT_DIR git -C {repo.path} switch -q feature"
    server = script(repo, repo.machine.home / "serve", f'{switch}\nexec git upload-pack "$@"')
    repo.git("config", "remote.origin.uploadpack", str(server))
    before = origin.head("main")
    assert "switched away from main" in wrap_note(repo, "vpn", code=3).err
    assert origin.head("main") == before
