"""A move to the private scope by hand leaves no record, and must hold whatever follows it."""

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import INDEX, everything_in, holder_of, wrap_note


def hide(project, path="salary.md", to=None):
    target = project.real(f"{MEMORY}/private") / (to or path)
    target.parent.mkdir(parents=True, exist_ok=True)
    (project.real() / path).rename(target)


def drop_pointer(project, name="salary"):
    lines = (index := project.real() / "MEMORY.md").read_text().splitlines(keepends=True)
    index.write_text("".join(line for line in lines if f"({name}.md)" not in line))


def test_plain_git_in_a_store_and_its_other_projects_hold_it_back(stored, store):
    blog = stored.machine.new_repo("blog")
    blog.floppy("init", "--memory-repo", store.path, "--memory-key", "blog")
    blog.floppy("wrap")
    stored.floppy("remember", "Ninety thousand", "--name", "salary")
    (clone := holder_of(stored)).commit()
    hide(stored)
    assert blog.floppy("wrap", "--json", code=3).rules() == ["made-private", "unpublished"]
    drop_pointer(stored)
    clone.commit()
    assert "[made-private]" in clone.run("git", "push", code=1).err
    blog.floppy("wrap")
    assert "thousand" not in everything_in(store)


def test_a_stores_hook_knows_the_private_names_of_its_project(stored):
    stored.floppy("remember", "Ninety thousand", "--name", "salary", "--scope", "private")
    stored.append(stored.real() / "NOW.md", "See [[salary]].\n")
    assert "[private-link]" in holder_of(stored).run("git", "commit", "-am", "Status", code=1).err


def test_it_holds_under_a_stash(layout):
    project, _ = layout
    wrap_note(project, "salary", "Ninety thousand", "--no-push")
    hide(project)
    holder_of(project).git("stash", "-q")
    assert "[made-private]" in holder_of(project).run("git", "push", code=1).err


def test_it_holds_in_another_worktree(repo, origin):
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    repo.git("worktree", "add", "-q", "../side")
    hide(repo)
    assert "made-private" in repo.at("../side").floppy("wrap", code=3).err
    assert "thousand" not in everything_in(origin)


@pytest.mark.parametrize(
    "step", ["index --scope private", "forget private/salary", "update private/salary More --name lead"]
)
@pytest.mark.parametrize("is_heir_first", [False, True])
def test_its_pointer_stays_behind_whatever_a_verb_does_to_the_private_note(repo, origin, step, is_heir_first):
    def write_heir():
        repo.write(f"{MEMORY}/ops/salary.md", note_text("salary", "Paid on the 25th"))

    repo.floppy("remember", "A lot", "--name", "salary")
    repo.write(INDEX, "- [Pay](salary.md) — ninety thousand\n")
    hide(repo)
    if is_heir_first:
        write_heir()
    reply = repo.floppy(*step.split()).text
    write_heir()
    repo.floppy("index")
    repo.floppy("wrap", code=int(is_heir_first))
    assert "thousand" not in everything_in(origin) and "thousand" in reply + repo.read(INDEX)


@pytest.mark.parametrize("by_verb", [False, True])
def test_a_pointer_that_still_spells_its_name_is_refused_or_renewed(repo, origin, by_verb):
    repo.floppy("remember", "Ninety thousand", "--name", "lead-salary")
    repo.floppy("remember", "Budgets, see [[lead-salary]]", "--name", "budget")
    repo.write(f"{MEMORY}/budget.md", repo.read(f"{MEMORY}/budget.md").replace(", see [[lead-salary]]", ""))
    if by_verb:
        repo.floppy("forget", "lead-salary")
    else:
        hide(repo, "lead-salary.md")
        drop_pointer(repo, "lead-salary")
    repo.git("add", "-A")
    assert "[made-private]" in repo.run("git", "commit", "-m", "Budgets", code=1).err
    repo.floppy("wrap")
    assert "salary" not in everything_in(origin) and "Budgets" in everything_in(origin)


@pytest.mark.parametrize("link", ["[this](salary.md)", '<a href="salary.md">this</a>'])
@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_link_to_it_stays_here_after_its_file_took_another_name(repo, origin, link, is_renamed):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.add_note("budget", f"Read {link} first.")
    hide(repo, to="plan.md")
    drop_pointer(repo)
    if is_renamed:
        repo.floppy("update", "private/plan", "--name", "lead")
    refused = repo.floppy("wrap", "--json", code=None).rules() == ["made-private"]
    assert (refused or "this first" in everything_in(origin)) and "salary" not in everything_in(origin)


def test_a_link_into_a_focus_that_is_private_now_is_refused(repo):
    repo.floppy("focus", "new", "initech", "Tell nobody")
    repo.add_note("plan", "Read [this](focus/initech/FOCUS.md).")
    hide(repo, "focus/initech")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_an_unrelated_rename_does_not_make_a_doubt_last(repo):
    repo.write(
        repo.real(f"{MEMORY}/private/deploy.md"), note_text("deploy", "My alias is dd", description="Mine")
    )
    repo.write(f"{MEMORY}/deploy.md", note_text("deploy", "Use Argo"))
    repo.append(INDEX, "- [Deploy](deploy.md) — never on Fridays\n")
    repo.floppy("remember", "Other", "--name", "other")
    repo.floppy("update", "other", "--name", "another")
    repo.append(f"{MEMORY}/deploy.md", "Never on Fridays.\n")
    assert "published 1 commit" in repo.floppy("wrap").out


@pytest.mark.parametrize("to", ["salary.md", ".archive/salary.md"])
def test_it_holds_when_git_puts_the_file_back(repo, origin, to):
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    hide(repo, to=to)
    repo.git("reset", "-q", "--hard")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    assert "move that copy" in repo.floppy("wrap", code=3).err
    (repo.real(f"{MEMORY}/private") / to).unlink()
    repo.floppy("wrap")
    assert "thousand" in everything_in(origin)


def test_a_published_note_that_was_copied_may_still_be_edited_and_moved(repo, origin):
    repo.floppy("remember", "Ask HR", "--name", "salary")
    repo.floppy("wrap")
    repo.write(repo.real(f"{MEMORY}/private/salary.md"), repo.read(f"{MEMORY}/salary.md") + "Mine is low.\n")
    repo.floppy("update", f"{MEMORY}/salary.md", "Ask the lead", "--half", "hr")
    repo.floppy("wrap")
    assert "Ask the lead" in everything_in(origin)


def test_another_projects_wrap_does_not_commit_its_pointer_in_the_common_scope(stored, store):
    blog = stored.machine.new_repo("blog")
    blog.floppy("init", "--memory-repo", store.path, "--memory-key", "blog")
    stored.floppy("remember", "Ninety thousand", "--name", "salary", "--scope", "common/shared")
    stored.floppy("remember", "See [[salary]]", "--name", "budget", "--scope", "common/shared")
    (private := stored.real(f"{MEMORY}/private")).mkdir(parents=True, exist_ok=True)
    stored.real(f"{MEMORY}/common/shared/salary.md").rename(private / "salary.md")
    refusal = blog.floppy("wrap", code=1).err
    assert "[private-link]" in refusal and "git floppy index --scope common/shared" in refusal


@pytest.mark.parametrize("step", ["forget pay", "forget pay --purge", "update pay --scope private"])
def test_the_drafts_of_a_note_that_was_renamed_and_edited_by_hand_are_held_back(repo, step):
    repo.add_note("salary", "Ninety thousand")
    repo.commit()
    (repo / MEMORY / "salary.md").unlink()
    repo.write(f"{MEMORY}/pay.md", note_text("pay", "Ninety thousand\nAnd a bonus"))
    repo.floppy(*step.split())
    repo.floppy("index")
    repo.commit()
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_a_link_in_a_note_that_was_archived_by_hand_is_refused(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.write(f"{MEMORY}/.archive/budget.md", note_text("budget", "See [[salary]]"))
    repo.floppy("update", "salary", "--scope", "private")
    assert repo.floppy("wrap", "--json", code=1).rules() == [
        "archived-by-hand",
        "made-private",
        "private-link",
    ]


def test_it_holds_for_another_clone_of_the_project(stored, origin):
    second = stored.machine.clone(origin, "second")
    second.floppy("remember", "Ninety thousand", "--name", "salary")
    second.floppy("remember", "See [[salary]]", "--name", "budget")
    hide(second)
    stored.floppy("index")
    assert "[private-link]" in stored.floppy("wrap", code=1).err


def test_a_move_to_the_typed_path_holds_in_another_worktree(repo):
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    repo.git("worktree", "add", "-q", "../side")
    (repo / MEMORY / "private").mkdir()
    (repo / MEMORY / "salary.md").rename(repo / MEMORY / "private/salary.md")
    assert "made-private" in repo.at("../side").floppy("wrap", code=3).err


@pytest.mark.parametrize(
    "step",
    ["forget private/salary", "forget private/salary --purge", "update private/salary More --name lead"],
)
def test_it_holds_on_its_branch_after_a_verb_changed_the_private_note(repo, step):
    repo.git("switch", "-qc", "feature")
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    hide(repo)
    repo.git("switch", "-q", "main")
    repo.floppy(*step.split())
    assert "[made-private]" in repo.run("git", "push", "origin", "feature", code=1).err


def test_it_holds_in_another_worktree_after_it_was_rewritten_by_hand(repo):
    repo.add_note("salary", "Ninety thousand")
    repo.floppy("wrap", "--no-push")
    repo.git("worktree", "add", "-q", "../side")
    hide(repo)
    repo.write(repo.real(f"{MEMORY}/private/salary.md"), note_text("salary", "More", description="Raised"))
    assert "made-private" in repo.at("../side").floppy("wrap", code=3).err


def test_it_holds_when_git_puts_back_a_file_that_was_only_staged(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.git("add", "-A")
    hide(repo)
    repo.git("restore", ".")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_a_wrap_takes_it_out_of_a_worktree_that_may_be_removed(repo):
    wrap_note(repo, "make")
    repo.git("worktree", "add", "-q", "../side")
    side = repo.at("../side")
    side.write(f"{MEMORY}/private/salary.md", note_text("salary", "Ninety thousand"))
    side.floppy("wrap")
    repo.git("worktree", "remove", "../side")
    assert "Ninety thousand" in repo.floppy("show", "private/salary").out


def test_a_name_that_is_taken_stays_in_the_worktree_as_an_error(repo):
    wrap_note(repo, "make")
    repo.floppy("remember", "Mine", "--name", "own", "--scope", "private")
    repo.git("worktree", "add", "-q", "../side")
    side = repo.at("../side")
    for name in ("own", "salary"):
        side.write(f"{MEMORY}/private/{name}.md", note_text(name, "Ninety thousand"))
    assert "(own.md)" in side.floppy("wrap", code=3).err
    assert "Ninety thousand" in repo.floppy("show", "private/salary").out


@pytest.mark.parametrize(("name", "text"), [("lead", "One\nTwo\nThree\nMore"), ("salary", "All new")])
def test_it_holds_under_a_stash_after_it_was_renamed_or_rewritten(repo, name, text):
    repo.add_note("salary", "One\nTwo\nThree")
    repo.floppy("wrap", "--no-push")
    (repo / MEMORY / "salary.md").unlink()
    repo.write(repo.real(f"{MEMORY}/private/{name}.md"), note_text(name, text, description="Raised"))
    repo.git("stash", "-q")
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_a_stores_hook_refuses_a_private_folder_below_a_project(stored):
    stored.write(stored.real() / "private/salary.md", note_text("salary"))
    holder_of(stored).git("add", "-Af")
    assert "[private-scope]" in holder_of(stored).run("git", "commit", "-m", "Notes", code=1).err


def test_a_focus_that_was_moved_to_the_typed_private_folder_stays_here(repo):
    repo.floppy("focus", "new", "layoffs", "Plan them")
    repo.commit()
    (repo / MEMORY / "private").mkdir()
    (repo / MEMORY / "focus").rename(repo / MEMORY / "private/focus")
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_a_note_is_known_by_its_description_after_it_was_hidden_renamed_and_edited(repo):
    repo.add_note("salary", "Ninety thousand", description="Pay of the lead")
    repo.commit()
    (repo / MEMORY / "salary.md").unlink()
    repo.write(
        f"{MEMORY}/private/comp.md", note_text("comp", "Ninety, and more", description="Pay of the lead")
    )
    repo.floppy("index")
    repo.commit()
    assert "[made-private]" in repo.run("git", "push", code=1).err


@pytest.mark.parametrize("name", ["plans", "layoffs"])
def test_the_unpublished_instructions_of_a_focus_go_private_with_it(repo, name):
    repo.floppy("focus", "new", "plans", "Plan the year")
    repo.floppy("wrap")
    repo.append(f"{MEMORY}/focus/plans/FOCUS.md", "Lay off the team.\n")
    repo.floppy("wrap", "--no-push")
    (repo / MEMORY / "private/focus").mkdir(parents=True)
    (repo / MEMORY / "focus/plans").rename(repo / MEMORY / "private/focus" / name)
    assert "[made-private]" in repo.run("git", "push", code=1).err


@pytest.mark.parametrize("options", [[], ["-m", "The lead earns ninety"]])
@pytest.mark.parametrize("made", ["salary.md", "focus"])
def test_a_wraps_message_does_not_outlast_what_was_amended_out_and_then_hidden(repo, origin, made, options):
    repo.floppy("wrap")
    repo.floppy(*("focus new salary Ninety" if made == "focus" else "remember Ninety --name salary").split())
    repo.add_note("lunch")
    repo.floppy("wrap", "--no-push", *options)
    repo.git("rm", "-rq", "--cached", f"{MEMORY}/{made}")
    drop_pointer(repo)
    repo.git("commit", "-qa", "--amend", "--no-edit")
    (repo / MEMORY / "private").mkdir()
    (repo / MEMORY / made).rename(repo / MEMORY / "private" / made)
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash")
    assert "lunch" in (sent := everything_in(origin)) and "salary" not in sent and "ninety" not in sent


def test_a_draft_is_held_back_after_a_rewrite_a_move_and_the_reuse_of_its_name(repo, origin):
    repo.floppy("remember", "The lead earns eighty thousand", "--name", "pay")
    repo.append("app.py", "more\n")
    repo.commit("Work")
    repo.write(repo.real(f"{MEMORY}/private/pay.md"), note_text("pay", "Ninety", description="Salary"))
    repo.write(f"{MEMORY}/pay.md", note_text("pay", "We use Stripe", description="Payments"))
    repo.write(f"{MEMORY}/MEMORY.md", "# Memory\n")
    repo.floppy("index")
    assert "made-private" in repo.floppy("wrap", "--push-code", "--json", code=3).rules()
    repo.floppy("wrap", "--squash", "--push-code")
    assert "eighty" not in everything_in(origin) and "Stripe" in everything_in(origin)


def test_a_link_to_a_note_that_was_deleted_before_any_commit_is_refused(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("remember", "Budgets, see [[salary]]", "--name", "budget")
    (repo / MEMORY / "salary.md").unlink()
    repo.floppy("index")
    assert "[made-private]" in repo.floppy("wrap", code=1).err


def test_a_squash_changes_nothing_while_the_note_is_still_in_the_last_wrap(repo):
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.worktree("feature").floppy("forget", "salary")
    head = repo.head()
    assert "squashed" not in repo.floppy("wrap", "--squash", code=3).text and repo.head() == head


def test_a_wrapped_note_that_is_then_typed_as_the_users_own_is_not_pushed(repo):
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    repo.write(f"{MEMORY}/salary.md", note_text("salary", "Ninety thousand", type="user"))
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_a_focus_that_was_moved_is_held_after_git_has_put_it_back(repo):
    repo.floppy("focus", "new", "layoffs", "Ninety people go")
    repo.floppy("wrap", "--no-push")
    hide(repo, "focus/layoffs")
    repo.git("stash", "-q")
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_an_attachment_that_was_made_private_does_not_leave_in_a_commit_of_code(repo, origin):
    repo.write(f"{MEMORY}/salaries.csv", "lead,90k\n")
    repo.write("app.py", "code\n")
    repo.commit("Code")
    hide(repo, "salaries.csv")
    repo.commit("Tidy")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert "app.py" in origin.files("main") and "90k" not in everything_in(origin)


def hide_with_its_pointer(repo):
    hide(repo)
    repo.write(INDEX, "".join(x for x in repo.read(INDEX).splitlines(keepends=True) if "salary" not in x))


@pytest.mark.parametrize("words", [f"{MEMORY}/salary.md", "salary.md", f"{MEMORY}/private/salary.md"])
def test_a_note_that_was_never_committed_keeps_its_path_back(repo, words):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.append("docs/statuses/NOW.md", f"See {words} for that.\n")
    hide_with_its_pointer(repo)
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


@pytest.mark.parametrize("is_moved", [True, False])
def test_the_shared_episode_of_a_private_note_is_held(repo, is_moved):
    repo.floppy(
        "episode",
        "--task",
        "A deal",
        "--outcome",
        "pass",
        "--lesson",
        "The lead earns ninety",
        "--scope",
        "project",
    )
    (episode,) = repo.floppy("distill", "--json").json["episodes"]
    repo.floppy(
        "distill",
        "--accept",
        episode["id"],
        "--name",
        "salary",
        "--scope",
        "project" if is_moved else "private",
    )
    if is_moved:
        hide_with_its_pointer(repo)
    assert "this episode has words that are private" in repo.floppy("wrap", code=1).err


@pytest.mark.parametrize("path", ["docs/statuses/NOW.md", "README.md"])
@pytest.mark.parametrize(
    "words", [f"{MEMORY}/focus/zebra/FOCUS.md", f"[it]({MEMORY}/focus/zebra/)", "[[focus/zebra/FOCUS]]"]
)
@pytest.mark.parametrize("is_moved", [True, False])
def test_the_path_of_a_focus_that_left_is_held(repo, origin, path, words, is_moved):
    repo.floppy("focus", "new", "zebra")
    repo.floppy("wrap", "--no-push")
    if is_moved:
        hide(repo, "focus/zebra/FOCUS.md")
    repo.git("rm", "-rqf", f"{MEMORY}/focus")
    repo.floppy("wrap")
    repo.append(path, f"See {words}\n")
    repo.commit()
    assert f"error: {path}:" in repo.run("git", "push", code=1).err


@pytest.mark.parametrize("words", ["[[salary]]", f"{MEMORY}/salary.md"])
@pytest.mark.parametrize("where", ["document", "message"])
def test_a_note_that_no_verb_ever_saw_keeps_its_name_back(repo, words, where):
    repo.write("AGENTS.md", f"See {words}\n" if where == "document" else "Be kind.\n")
    repo.commit(f"See {words}" if where == "message" else "Guide")
    repo.add_note("salary", "Ninety thousand")
    hide_with_its_pointer(repo)
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_a_few_words_that_a_private_note_has_too_do_not_refuse_a_pointer(layout):
    project, remote = layout
    (project.real() / "drain.md").write_text(note_text("drain", "A drain uses the labels of the workload"))
    (project.real() / "style.md").write_text(note_text("style", "She reads more than most. Rather ask"))
    project.append(
        project.real() / "MEMORY.md",
        "- [Drain](drain.md) — a drain reads the labels rather than the workload\n- [Style](style.md)\n",
    )
    project.floppy("update", "style", "--scope", "private")
    project.floppy("wrap")
    assert "rather than the workload" in everything_in(remote)
