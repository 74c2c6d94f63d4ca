"""What a commit of the user's deletes before it was pushed does not leave in the earlier commits."""

import re

import pytest

from support.sandbox import MEMORY
from support.scenes import everything_in, wrap_note

NOTE = f"{MEMORY}/salary.md"


def delete(repo):
    repo.git("rm", "-qf", NOTE)
    repo.floppy("index")


def commit_with_code(repo):
    repo.append("app.py", "more()\n")
    repo.commit()


def commit_and_delete(repo):
    repo.add_note("salary", "Ninety thousand")
    commit_with_code(repo)
    delete(repo)
    commit_with_code(repo)


def commit_as_an_agent(repo):
    repo.git("config", "user.email", "agent@example.com")
    commit_with_code(repo)
    repo.git("config", "--unset", "user.email")


def is_held_until_squashed(repo, origin, *push):
    assert "[made-private]" in repo.run("git", "push", *push, code=1).err
    repo.floppy("wrap", "--squash", "--no-push")
    repo.git("push", "-q", "origin", "main")
    return "thousand" not in everything_in(origin)


def test_in_a_merge(repo, origin):
    repo.git("switch", "-qc", "feature")
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "feature")
    delete(repo)
    repo.commit()
    assert is_held_until_squashed(repo, origin)


def test_while_another_branch_of_the_push_still_has_it(repo, origin):
    repo.add_note("salary", "Ninety thousand")
    commit_with_code(repo)
    repo.git("branch", "feature")
    delete(repo)
    commit_with_code(repo)
    assert is_held_until_squashed(repo, origin, "--all")


def test_with_a_change_of_the_settings_in_between(repo, origin):
    repo.add_note("salary", "Ninety thousand")
    commit_with_code(repo)
    repo.floppy("config", "set", "note_stale_days", "90")
    delete(repo)
    commit_with_code(repo)
    assert is_held_until_squashed(repo, origin)


def test_after_a_merge_brought_it(repo, origin):
    repo.git("switch", "-qc", "feature")
    commit_with_code(repo)
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "feature")
    repo.add_note("salary", "Ninety thousand")
    repo.commit()
    delete(repo)
    commit_with_code(repo)
    assert is_held_until_squashed(repo, origin)


def test_in_another_worktree_that_has_not_committed_it_yet(repo):
    feature = repo.worktree("feature")
    wrap_note(feature, "salary", "Ninety thousand", "--no-push")
    (feature / NOTE).unlink()
    assert "[made-private]" in repo.run("git", "push", "origin", "feature", code=1).err


def test_after_an_agent_committed_it_under_its_own_address_and_made_a_backup(repo, world, origin):
    repo.add_note("salary", "Ninety thousand")
    commit_as_an_agent(repo)
    repo.git("remote", "add", "backup", world.remote("backup").path)
    repo.git("push", "-q", "backup", "main")
    delete(repo)
    commit_with_code(repo)
    assert is_held_until_squashed(repo, origin)


def test_before_the_first_push(machine, origin):
    repo = machine.new_repo(remote=origin)
    repo.floppy("init")
    commit_as_an_agent(repo)
    commit_and_delete(repo)
    assert is_held_until_squashed(repo, origin, "origin", "main")


def test_with_an_edit_that_the_remote_lacks(repo, origin):
    wrap_note(repo, "salary", "Ask HR")
    repo.append(NOTE, "Ninety thousand\n")
    repo.floppy("wrap", "--no-push")
    delete(repo)
    commit_with_code(repo)
    assert is_held_until_squashed(repo, origin)


@pytest.mark.parametrize("is_old_remote_kept", [False, True])
def test_a_history_that_was_published_may_go_to_a_new_home(repo, world, origin, is_old_remote_kept):
    wrap_note(repo, "salary", "Ninety thousand")
    delete(repo)
    repo.floppy("wrap")
    clone, home = repo.machine.clone(origin, "second"), world.remote("home")
    clone.floppy("init")
    if not is_old_remote_kept:
        clone.git("remote", "remove", "origin")
    clone.git("remote", "add", "home", home.path)
    clone.git("push", "-q", "home", "main")
    assert home.head("main") == origin.head("main")


@pytest.mark.parametrize("has_uid", [False, True])
def test_when_another_note_has_taken_its_name(repo, origin, has_uid):
    def write(text):
        if has_uid:
            repo.floppy("remember", text, "--name", "salary")
        else:
            repo.add_note("salary", text)
        commit_with_code(repo)

    write("Ninety thousand")
    delete(repo)
    if not has_uid:
        commit_with_code(repo)
    write("Ask HR")
    assert is_held_until_squashed(repo, origin)


def test_on_the_way_to_an_empty_fork(repo, world):
    commit_and_delete(repo)
    repo.git("remote", "add", "fork", world.remote("fork").path)
    assert "[made-private]" in repo.run("git", "push", "fork", "main", code=1).err


@pytest.mark.parametrize("what", ["edit", "focus", "note whose name is taken"])
def test_before_the_deletion_is_committed(layout, what):
    project, remote = layout
    wrap_note(project, "budget")
    if what == "edit":
        project.append(project.real() / "budget.md", "Ninety thousand\n")
    elif what == "focus":
        project.floppy("focus", "new", "pay", "Ninety thousand")
    else:
        project.floppy("remember", "Ninety thousand", "--name", "salary")
    project.floppy("wrap", "--no-push")
    (project.real() / {"edit": "budget.md", "focus": "focus/pay/FOCUS.md"}.get(what, "salary.md")).unlink()
    project.floppy("index")
    project.floppy("remember", "Ask HR", "--name", "salary")
    assert "made-private" in project.floppy("sync", "--json", code=3).rules()
    project.floppy("wrap")
    assert "thousand" not in everything_in(remote)


@pytest.mark.parametrize("is_archived", [False, True])
def test_after_a_rename_and_before_the_next_wrap(repo, is_archived):
    wrap_note(repo, "wages", "Ninety thousand", "--no-push")
    repo.floppy("update", "wages", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    if is_archived:
        repo.write(f"{MEMORY}/.archive/salary.md", repo.read(NOTE))
    (repo / NOTE).unlink()
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_in_a_project_that_began_as_a_clone_of_another(repo, world, origin):
    project, home = repo.machine.clone(origin, "second"), world.remote("home")
    project.floppy("init")
    project.git("remote", "remove", "origin")
    project.git("remote", "add", "origin", home.path)
    commit_and_delete(project)
    assert is_held_until_squashed(project, home, "origin", "main")


def test_a_focus_with_an_edit_that_the_remote_lacks(repo, origin):
    repo.floppy("focus", "new", "pay", "Ask HR")
    repo.floppy("wrap")
    repo.append(f"{MEMORY}/focus/pay/FOCUS.md", "Ninety thousand\n")
    commit_with_code(repo)
    repo.git("rm", "-qr", f"{MEMORY}/focus")
    commit_with_code(repo)
    assert is_held_until_squashed(repo, origin)


def test_in_the_checkout_that_a_worktree_was_made_from(repo):
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    feature = repo.worktree("feature")
    (repo / NOTE).unlink()
    assert "made-private" in feature.floppy("wrap", "--json", code=3).rules()


def test_a_published_note_may_still_be_edited_in_another_worktree(repo, origin):
    wrap_note(repo, "salary", "Ask HR")
    feature = repo.worktree("feature")
    (repo / NOTE).unlink()
    feature.append(NOTE, "Or the lead\n")
    feature.commit()
    feature.floppy("wrap")
    assert "Or the lead" in everything_in(origin)


def test_out_of_git_alone_and_ignored(repo):
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    repo.append(".git/info/exclude", f"{NOTE}\n")
    repo.git("rm", "-q", "--cached", NOTE)
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_with_a_name_that_the_remote_lacks(repo, origin):
    wrap_note(repo, "pay", "Ask HR")
    repo.floppy("update", "pay", "--name", "salary")
    commit_with_code(repo)
    delete(repo)
    commit_with_code(repo)
    assert is_held_until_squashed(repo, origin) and "salary" not in everything_in(origin)


@pytest.mark.parametrize("what", ["salary.md", "focus"])
@pytest.mark.parametrize("commit", ["git commit -qam Tidy", "git floppy wrap --no-push"])
def test_a_committed_deletion_holds_it_back_on_other_branches(repo, what, commit):
    if what == "focus":
        repo.floppy("focus", "new", "salary", "Ninety thousand")
    else:
        repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.git("branch", "feature")
    repo.git("rm", "-qr", f"{MEMORY}/{what}")
    repo.floppy("index")
    repo.run(*commit.split())
    refusal = repo.run("git", "push", "origin", "feature", code=1).err
    assert "[made-private]" in refusal and "if everyone may read it after all" in refusal


def test_a_link_does_not_send_the_name_of_a_deleted_focus(repo):
    repo.floppy("focus", "new", "salary", "Ninety thousand")
    wrap_note(repo, "budget", "See [the plan](focus/salary/FOCUS.md)", "--no-push")
    repo.git("rm", "-qr", f"{MEMORY}/focus")
    assert "made-private" in repo.floppy("wrap", "--json", code=3).rules()


def test_a_focus_is_not_published_in_the_archive(repo):
    repo.write(f"{MEMORY}/.archive/focus/salary/FOCUS.md", "Ninety thousand\n")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["archived-by-hand"]


def test_an_earlier_text_of_a_deleted_focus_is_held_and_its_name_may_be_used_again(repo, origin):
    repo.floppy("focus", "new", "pay", "Ninety thousand")
    repo.floppy("wrap", "--no-push")
    repo.git("branch", "feature")
    repo.append(f"{MEMORY}/focus/pay/FOCUS.md", "And a bonus\n")
    repo.floppy("wrap", "--no-push")
    repo.git("rm", "-qr", f"{MEMORY}/focus")
    repo.floppy("wrap", "--squash")
    assert "[made-private]" in repo.run("git", "push", "origin", "feature", code=1).err
    repo.git("branch", "-qD", "feature")
    repo.floppy("focus", "new", "pay", "Ask HR")
    repo.floppy("wrap")
    assert "Ask HR" in everything_in(origin) and "thousand" not in everything_in(origin)


def test_a_commit_of_half_a_forget_takes_nothing_back(repo, origin):
    repo.floppy("remember", "Ask HR", "--name", "salary")
    repo.floppy("wrap")
    repo.floppy("remember", "Ask the lead", "--name", "pay", "--supersedes", "salary")
    repo.git("commit", "-qam", "By hand")
    repo.floppy("wrap")
    assert f"{MEMORY}/.archive/salary.md" in origin.files("main")


@pytest.mark.parametrize("way", ["revert", "merge"])
def test_the_next_wrap_takes_back_what_git_removed_with_no_hook(repo, origin, way):
    repo.git("switch", "-qc", "feature")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.git("switch", "-q", "main")
    if way == "revert":
        repo.git("merge", "-q", "feature")
        repo.git("revert", "--no-edit", "HEAD")
    else:
        repo.git("merge", "-q", "--no-ff", "--no-commit", "feature")
        delete(repo)
        repo.commit()
    repo.floppy("wrap", "--squash")
    assert "[made-private]" in repo.run("git", "push", "origin", "feature", code=1).err
    repo.add_note("budget", "See [[salary]]")
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


def test_a_sync_after_a_revert_does_not_send_a_link(repo):
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    repo.git("revert", "--no-edit", "HEAD")
    repo.add_note("budget", "See [[salary]]")
    repo.commit()
    assert "made-private" in repo.floppy("sync", "--json", code=3).rules()


@pytest.mark.parametrize("is_indexed", [False, True])
def test_a_note_that_is_shared_does_not_name_a_deleted_private_one(repo, origin, is_indexed):
    repo.floppy("remember", "Ninety thousand", "--name", "salary", "--scope", "private")
    repo.floppy("remember", "Set in May, see [[salary]]", "--name", "budget", "--scope", "private")
    repo.real(f"{MEMORY}/private/salary.md").unlink()
    if is_indexed:
        repo.floppy("index")
    repo.floppy("update", "private/budget", "--scope", "project")
    repo.floppy("wrap")
    assert "salary" not in everything_in(origin) and "Set in May" in everything_in(origin)


@pytest.mark.parametrize("pushed_by", ["wrap", "git"])
@pytest.mark.parametrize("what", ["remember Ninety --name salary", "focus new salary"])
def test_a_revert_holds_on_other_branches_until_it_is_lifted(repo, origin, pushed_by, what):
    repo.floppy(*what.split())
    repo.floppy("wrap", "--no-push")
    repo.git("branch", "feature")
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("switch", "-q", "feature")
    push = ("git", "push", "origin", "feature") if pushed_by == "git" else ("git", "floppy", "wrap")
    refusal = repo.run(*push, code=1 if pushed_by == "git" else 3).err
    assert "[made-private]" in refusal and "salary" not in everything_in(origin)
    repo.run("sh", "-c", re.search(r"run: (rm .*)", refusal)[1])
    repo.run(*push)
    assert origin.head("feature") == repo.head()


def test_a_squash_of_a_reverted_wrap_does_not_name_its_note(repo, origin):
    repo.git("switch", "-qc", "feature")
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    repo.git("revert", "--no-edit", "HEAD")
    repo.write("app.py", "code\n")
    repo.commit("Code")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "feature")
    repo.git("commit", "-q", "--no-edit")
    repo.git("branch", "-qD", "feature")
    assert "[made-private]" in repo.run("git", "push", code=1).err


@pytest.mark.parametrize("then", ["reuse the name", "back up", "reset", "detach", "squash without it"])
def test_a_removal_by_git_holds_on_another_branch_whatever_follows(repo, world, origin, then):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.git("branch", "feature")
    if then == "back up":
        repo.git("remote", "add", "backup", world.remote("backup").path)
        repo.git("push", "-q", "backup", "main")
    if then == "detach":
        repo.git("switch", "-q", "--detach")
    if then != "squash without it":
        repo.git("revert", "--no-edit", "HEAD")
    if then == "reuse the name":
        repo.floppy("remember", "Paid monthly", "--name", "salary")
        repo.commit()
    if then in ("reset", "squash without it"):
        repo.git("reset", "-q", "--hard", "origin/main")
    if then == "squash without it":
        repo.git("merge", "-q", "--squash", "feature")
        delete(repo)
        repo.git("commit", "-qam", "Nothing is left", "--allow-empty")
    repo.git("switch", "-q", "feature")
    assert "made-private" in repo.floppy("wrap", "--json", code=3).rules()
    assert "Ninety" not in everything_in(origin)


def test_a_verb_on_another_note_does_not_turn_a_refused_link_into_its_label(repo):
    repo.floppy("remember", "Okapi is let go", "--name", "salary")
    repo.floppy("remember", "Use the VPN", "--name", "deploy")
    repo.append("docs/statuses/NOW.md", f"- [Okapi is let go](../../{NOTE})\n")
    (repo / NOTE).unlink()
    repo.floppy("index")
    repo.floppy("update", "deploy", "--name", "vpn")
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


def test_index_takes_a_deleted_successor_out_of_the_archive(repo, origin):
    repo.floppy("remember", "Paid monthly", "--name", "pay")
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety thousand", "--name", "salary", "--supersedes", "pay")
    (repo / NOTE).unlink()
    repo.floppy("index")
    repo.floppy("wrap")
    assert f"{MEMORY}/.archive/pay.md" in origin.files("main") and "salary" not in everything_in(origin)


@pytest.mark.parametrize("what", ["salary.md", "focus"])
def test_a_deletion_still_holds_while_it_is_in_a_stash(repo, origin, what):
    words = ["focus", "new", "salary"] if what == "focus" else ["remember", "--name", "salary"]
    repo.floppy(*words, "Ninety thousand")
    repo.floppy("wrap", "--no-push")
    repo.run("rm", "-r", f"{MEMORY}/{what}")
    repo.floppy("index")
    repo.git("stash")
    assert "stash@{0} deletes this" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", code=3)
    repo.git("stash", "pop")
    repo.floppy("wrap")
    assert "thousand" not in everything_in(origin)


@pytest.mark.parametrize("options", [[], ["--include-untracked"]])
def test_a_move_in_a_stash_holds_nothing_back(repo, options):
    repo.floppy("remember", "Ask HR", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.floppy("update", "salary", "--name", "pay")
    repo.git("stash", *options)
    repo.git("push")
