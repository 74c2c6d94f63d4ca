"""Words that were corrected before the remote had them."""

import time

import pytest

from support.sandbox import MEMORY
from support.scenes import INDEX, everything_in, teammate, text_of, wrap_note

STATUS = "docs/statuses/NOW.md"
SLIP = "Zebra is being fired"


def correct(repo, path):
    repo.write(path, repo.read(path).replace(SLIP, "The team changes soon"))


def test_a_draft_is_folded_away_where_you_committed_it_and_its_correction(repo, origin):
    repo.add_note("team", SLIP)
    repo.commit("Note the team")
    correct(repo, f"{MEMORY}/team.md")
    correct(repo, INDEX)
    repo.commit("Reword it")
    assert "the reflog keeps" in repo.floppy("wrap").err
    assert "changes soon" in everything_in(origin) and "Zebra" not in everything_in(origin)


def test_a_draft_in_a_commit_of_code_holds_back_push_code(repo, origin):
    repo.floppy("remember", SLIP, "--name", "team")
    repo.write("app.py", "code\n")
    repo.commit("Code")
    repo.floppy("update", "team", "The team changes soon")
    repo.floppy("wrap")
    assert "--squash" in repo.floppy("sync", "--push-code", code=3).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert "app.py" in origin.files("main") and "Zebra" not in everything_in(origin)


def test_the_history_of_your_commits_of_code_goes_as_you_made_it(repo, origin):
    for step in ("Next: tests", "Next: docs"):
        repo.write(STATUS, f"# Now\n\n{step}\n")
        repo.write("app.py", step)
        repo.commit(step)
    head = repo.head()
    repo.floppy("sync", "--push-code")
    assert origin.head("main") == head


def test_a_push_that_sent_nothing_frees_no_draft(repo, world, origin):
    mate = teammate(world, origin)
    mate.git("switch", "-qc", "login")
    mate.append(STATUS, "Working on the login\n")
    mate.floppy("wrap")
    repo.git("fetch", "-q")
    repo.git("switch", "-qc", "feature")
    repo.append(STATUS, f"{SLIP}\n")
    repo.floppy("wrap", "--no-push")
    repo.git("push", "--dry-run", "origin", "feature")
    correct(repo, STATUS)
    repo.floppy("wrap", code=3)
    repo.floppy("wrap", "--squash")
    assert "changes soon" in everything_in(origin) and "Zebra" not in everything_in(origin)


def test_an_edit_that_a_teammate_also_made_frees_no_other_line_of_its_wrap(repo, world, origin):
    repo.write(STATUS, "# Now\n\n- [ ] ship\n\nNotes\n\nmore\n")
    repo.floppy("wrap")
    mate = teammate(world, origin)
    repo.git("switch", "-qc", "feature")
    repo.write(STATUS, repo.read(STATUS).replace("[ ]", "[x]") + f"{SLIP}\n")
    repo.floppy("wrap", "--no-push")
    mate.write(STATUS, mate.read(STATUS).replace("[ ]", "[x]"))
    mate.floppy("wrap")
    correct(repo, STATUS)
    repo.floppy("wrap", code=None)
    assert "Zebra" not in everything_in(origin)


def test_what_a_wrap_delivered_is_no_draft_once_its_branch_is_pruned(repo, origin):
    wrap_note(repo, "team")
    repo.append(f"{MEMORY}/team.md", f"{SLIP}\n")
    repo.floppy("wrap", "--branch", "first")
    origin.git("branch", "-D", "first")
    repo.git("fetch", "-q", "--prune")
    correct(repo, f"{MEMORY}/team.md")
    repo.floppy("wrap", "--branch", "second")
    assert "changes soon" in origin.show(f"{MEMORY}/team.md", "second")


def test_the_side_that_you_give_up_is_kept_and_not_sent(repo, world, origin):
    repo.floppy("remember", "Deploys need the VPN", "--name", "deploy")
    repo.floppy("wrap")
    mate = teammate(world, origin)
    mate.floppy("update", "deploy", "Deploys need a ticket")
    mate.floppy("wrap")
    repo.floppy("update", "deploy", SLIP)
    repo.floppy("remember", "Staging is wiped on Sunday", "--name", "staging")
    repo.floppy("wrap", code=3)
    ref = repo.floppy("sync", "--keep", "theirs", f"{MEMORY}/deploy.md").err.partition("\n")[0].split()[-1]
    assert "Zebra" not in everything_in(origin) and f"{MEMORY}/staging.md" in origin.files("main")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert SLIP in repo.show(f"{MEMORY}/deploy.md", ref) and "ticket" in text_of(repo, "deploy")


def test_the_pointer_of_an_edit_that_stays_behind_stays_too(repo, origin):
    repo.floppy("remember", "The team is five", "--name", "team")
    repo.floppy("wrap")
    repo.floppy("update", "team", SLIP)
    repo.floppy("remember", "Builds use make", "--name", "builds")
    repo.floppy("wrap", f"{MEMORY}/builds.md")
    assert "builds.md" in origin.show(INDEX, "main") and "Zebra" not in everything_in(origin)
    repo.floppy("wrap")
    assert SLIP in origin.show(INDEX, "main")


@pytest.mark.parametrize("is_published", [False, True])
def test_your_own_words_for_a_fact_go_with_it_while_the_remote_lacks_them(repo, origin, is_published):
    repo.floppy("remember", f"{SLIP}, and two join in May", "--name", "team", "--description", SLIP)
    repo.write(INDEX, repo.read(INDEX).replace("[team]", "[About Zebra]"))
    repo.floppy("wrap", *([] if is_published else ["--no-push"]))
    reply = repo.floppy("update", "team", "Two join in May").err
    repo.floppy("wrap")
    assert (SLIP in reply) != is_published
    assert ("Zebra" in everything_in(origin)) == (SLIP in repo.read(f"{MEMORY}/team.md")) == is_published


def test_a_description_that_still_fits_stays(repo):
    repo.floppy("remember", f"{SLIP}, and two join in May", "--name", "team", "--description", "Who joins")
    repo.floppy("update", "team", "Two join in May")
    assert "Who joins" in repo.read(INDEX)


def test_your_own_commit_of_the_status_file_is_yours_to_push(repo, origin):
    repo.append(STATUS, f"{SLIP}\n")
    repo.commit("WIP do not push")
    assert "wait behind" in wrap_note(repo, "builds").out
    assert "Zebra" not in everything_in(origin)


@pytest.mark.parametrize(
    ("text", "is_held"), [("Two join in May", True), ("Zebra is being fired, and two join in June", False)]
)
def test_words_that_an_update_takes_out_are_held_back_from_a_plain_push(repo, origin, text, is_held):
    repo.floppy("remember", f"{SLIP}, and two join in May", "--name", "team")
    repo.write("app.py", "code\n")
    repo.commit("Code")
    repo.floppy("update", "team", text)
    repo.commit("Note")
    assert ("made-private" in repo.run("git", "push", code=int(is_held)).err) == is_held
    repo.floppy("wrap", "--squash", "--push-code")
    assert ("Zebra" in everything_in(origin)) != is_held and text in origin.show(f"{MEMORY}/team.md", "main")


def test_and_from_the_wrap_of_another_branch(repo, origin):
    repo.floppy("remember", f"{SLIP}, and two join in May", "--name", "team")
    repo.floppy("wrap", "--no-push")
    other = repo.worktree("feature")
    repo.floppy("update", "team", "Two join in May")
    assert "made-private" in other.floppy("wrap", code=3).err
    assert "Zebra" not in everything_in(origin)


def test_a_private_note_that_is_cleaned_and_then_shared_brings_no_old_description(repo, origin):
    text = f"{SLIP}, and two join in May"
    repo.floppy("remember", text, "--name", "team", "--description", SLIP, "--scope", "private")
    assert SLIP in repo.floppy("update", "private/team", "Two join in May").err
    repo.floppy("update", "private/team", "--scope", "project")
    repo.floppy("wrap")
    assert "Two join" in everything_in(origin) and "Zebra" not in everything_in(origin)


@pytest.mark.parametrize("way", ["edit", "revert"])
def test_a_line_that_was_deleted_by_hand_is_held_back_from_a_plain_push(repo, origin, way):
    wrap_note(repo, "team", "Two join in May")
    repo.append(f"{MEMORY}/team.md", f"{SLIP}\n")
    repo.write("app.py", "code\n")
    repo.commit("Code")
    if way == "revert":
        repo.git("revert", "--no-edit", "HEAD")
    else:
        repo.git("checkout", "HEAD^", "--", MEMORY)
        repo.commit("Trim")
    repo.append(f"{MEMORY}/team.md", "Desks move upstairs when the lease ends\n")
    repo.commit("More")
    assert "wrap --squash" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert "app.py" in everything_in(origin) and "Zebra" not in everything_in(origin)


def test_a_published_line_may_be_deleted_in_any_commit(repo, origin):
    wrap_note(repo, "team", f"Two join in May\n{SLIP}")
    repo.append(f"{MEMORY}/team.md", "Desks\n")
    repo.commit("More")
    repo.write(f"{MEMORY}/team.md", repo.read(f"{MEMORY}/team.md").replace(f"{SLIP}\n", ""))
    repo.commit("Trim")
    repo.git("push", "-q")
    assert origin.head("main") == repo.head()


def test_sync_sends_no_line_of_your_commit_that_the_file_has_lost(repo, origin):
    repo.add_note("team", f"Two join in May\n{SLIP}", description="The team")
    repo.commit("Note the team")
    repo.write(f"{MEMORY}/team.md", repo.read(f"{MEMORY}/team.md").replace(SLIP, "Desks move upstairs"))
    assert "since taken out" in repo.floppy("sync", code=3).err
    repo.floppy("wrap")
    assert "Two join" in everything_in(origin) and "Zebra" not in everything_in(origin)


@pytest.mark.parametrize("way", ["wrap", "commit", "uncommitted"])
def test_a_line_that_is_deleted_by_hand_is_held_back_on_every_branch(repo, origin, way):
    repo.add_note("team", f"Two join in May\n{SLIP}", description="The team")
    repo.floppy("wrap", "--no-push")
    other = repo.worktree("other")
    other.write(f"{MEMORY}/team.md", other.read(f"{MEMORY}/team.md").replace(SLIP, ""))
    if way == "wrap":
        other.floppy("wrap", "--no-push")
    elif way == "commit":
        other.git("commit", "-qam", "Trim")

    assert "made-private" in repo.run("git", "push", code=1).err
    assert "made-private" in repo.floppy("wrap", code=3).err
    other.floppy("wrap", "--squash")
    assert "Two join" in everything_in(origin) and "Zebra" not in everything_in(origin)


def test_a_status_line_that_a_squash_took_out_does_not_leave_from_another_branch(repo, origin):
    # Only within one second does the squash pass for a copy of the correction. Later, the wrap folds.
    repo.machine.env |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{int(time.time())} +0000")
    repo.append(STATUS, f"{SLIP}\n")
    repo.floppy("wrap", "--no-push")
    repo.git("switch", "-qc", "feature")
    correct(repo, STATUS)
    repo.floppy("wrap", "--no-push")
    correction = repo.head()
    repo.floppy("wrap", "--squash")
    repo.git("switch", "-q", "main")

    assert "edit it again" in repo.floppy("wrap", code=3).err
    repo.git("cherry-pick", "--ff", correction)
    assert "cannot be folded" in repo.floppy("wrap", code=3).err
    assert "changes soon" in origin.show(STATUS, "feature") and "Zebra" not in everything_in(origin)


@pytest.mark.parametrize("instead", ["", "[REDACTED]"])
def test_a_push_that_did_not_happen_publishes_no_words(repo, origin, instead):
    repo.git("switch", "-qc", "feature")
    repo.add_note("team", f"Two join in May\n{SLIP}", description="The team")
    repo.write("app.py", "code\n")
    repo.commit("Code")
    repo.git("push", "--dry-run", "origin", "feature")
    repo.write(f"{MEMORY}/team.md", repo.read(f"{MEMORY}/team.md").replace("Zebra", instead))
    repo.commit("Trim")
    assert "made-private" in repo.run("git", "push", "origin", "feature", code=1).err


def commit_with_code(repo, description="The team", more=f"\n{SLIP}"):
    repo.add_note("team", f"Two join in May{more}", description=description)
    repo.write("app.py", "code\n")
    repo.commit("Code")


def test_push_code_sends_no_text_that_the_file_has_lost(repo, origin):
    commit_with_code(repo)
    correct(repo, f"{MEMORY}/team.md")
    assert "since taken out" in repo.floppy("sync", "--push-code", code=3).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert "changes soon" in everything_in(origin) and "Zebra" not in everything_in(origin)


def test_a_redaction_holds_under_a_stash(repo, origin):
    commit_with_code(repo)
    repo.write(f"{MEMORY}/team.md", repo.read(f"{MEMORY}/team.md").replace(SLIP, ""))
    repo.git("stash", "-q")
    assert "made-private" in repo.run("git", "push", code=1).err
    repo.git("stash", "drop", "-q")
    repo.git("push", "-q")


def test_so_does_a_cut_in_the_description(repo):
    commit_with_code(repo, description=f"The team, of which {SLIP}", more="")
    repo.floppy("update", "team", "--description", "The team")
    repo.floppy("wrap", "--no-push")
    assert "made-private" in repo.run("git", "push", code=1).err


def test_the_status_file_may_not_keep_a_line_that_was_cut_by_hand(repo):
    commit_with_code(repo)
    repo.write(f"{MEMORY}/team.md", repo.read(f"{MEMORY}/team.md").replace(SLIP, ""))
    repo.append(STATUS, f"Next: say that {SLIP}\n")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]
