"""What stands in or near a link may tell of a note that was taken back."""

import shutil

import pytest

from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import everything_in, holder_of, text_of

TAKE_BACK = {
    "private": ("update", "plan", "--scope", "private"),
    "forgotten": ("forget", "plan"),
    "superseded": ("remember", "Ask HR", "--name", "hr", "--supersedes", "plan"),
}


def link_with_a_label_that_no_commit_explains(project, link):
    project.floppy("remember", "Layoffs in Berlin", "--name", "plan")
    project.floppy(
        "remember", f"First, see\n{link}\nand so on", "--name", "budget", "--description", "Budget"
    )
    project.floppy("update", "plan", "Desks move upstairs", "--description", "Desks move upstairs")


@pytest.mark.parametrize("words", TAKE_BACK.values(), ids=TAKE_BACK)
@pytest.mark.parametrize(
    "link",
    [
        "[[plan|Layoffs in Berlin]]",
        "[Layoffs in\nBerlin](plan.md)",
        "[[plan|Layoffs in\nBerlin]]",
        "[Layoffs in Berlin][1]\n\n[1]: plan.md\n",
    ],
)
def test_a_telling_label_stays_in_the_file_and_waits_for_the_user(repo, origin, words, link):
    link_with_a_label_that_no_commit_explains(repo, link)
    assert "reword them in .agent-memory/budget.md" in repo.floppy(*words).text
    assert "Layoffs in" in text_of(repo, "budget")
    assert set(repo.floppy("wrap", "--json", code=1).rules()) == {"made-private"}
    repo.floppy("update", "budget", "First, ask")
    repo.floppy("wrap")
    assert "Layoffs" not in everything_in(origin)


def test_so_does_one_in_a_hard_rule(layout):
    project, _ = layout
    project.floppy("remember", "Something else", "--name", "plan")
    project.append(project.real() / "MEMORY.md", "\n## Hard rules\n\n- Hide [layoffs in Berlin](plan.md)\n")
    project.floppy("forget", "plan")
    assert project.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_recovering_the_note_frees_the_label(layout):
    project, remote = layout
    link_with_a_label_that_no_commit_explains(project, "[[plan|Layoffs in Berlin]]")
    project.floppy("forget", "plan")
    project.floppy("recover", "plan")
    project.floppy("wrap")
    assert "Layoffs in Berlin" in everything_in(remote)


@pytest.mark.parametrize(
    "text",
    [
        "See [we close the Berlin office][db].\n\n[db]: db.md",
        "- [db](db.md) —\n  we close the Berlin office",
        "- [db](db.md) — we close\n  the Berlin office",
    ],
)
def test_a_draft_is_refused_in_a_reference_link_and_a_wrapped_hook(layout, text):
    project, _ = layout
    project.floppy("remember", "The host is db1", "--name", "db")
    project.floppy("wrap")
    project.append(project.real() / "db.md", "We close the Berlin office\n")
    project.floppy("remember", text, "--name", "budget", "--description", "Budget")
    project.floppy("forget", "db")
    assert "made-private" in project.floppy("wrap", "--json", code=1).rules()


@pytest.mark.parametrize(("field", "status"), [("related: [plan]", 1), ("area: plan", 0), ("tags: plan", 0)])
def test_an_id_in_a_field_of_ones_own(layout, field, status):
    project, _ = layout
    project.floppy("remember", "Layoffs in Berlin", "--name", "plan")
    project.write(project.real() / "budget.md", f"---\nname: budget\n{field}\n---\n\nSet in May\n")
    project.floppy("forget", "plan")
    assert ("made-private" in project.floppy("wrap", "--json", code=status).rules()) == bool(status)


def test_a_path_in_a_markdown_file_with_the_long_ending(repo):
    repo.floppy("remember", "Layoffs in Berlin", "--name", "plan")
    repo.floppy("forget", "plan")
    repo.write("guide.markdown", f"See {MEMORY}/plan.md\n")
    repo.git("add", "guide.markdown")
    repo.git("commit", "-m", "A guide")
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_a_link_to_a_note_about_a_person_that_the_commit_leaves_out(layout):
    project, _ = layout
    project.write(project.real() / "ann.md", "---\nname: ann\ntype: user\n---\n\nAnn is ill\n")
    project.write(budget := project.real() / "budget.md", note_text("budget", "See [[ann]]"))
    (holder := holder_of(project)).git("add", budget)
    assert "[made-private]" in holder.run("git", "commit", "-m", "Budget", code=1).err


def test_the_label_waits_when_its_note_and_other_links_move(repo):
    repo.floppy("remember", "Use the VPN", "--name", "vpn")
    link_with_a_label_that_no_commit_explains(repo, "[[plan|Layoffs in Berlin]], [vpn](vpn.md)")
    repo.floppy("forget", "plan")
    repo.floppy("update", "vpn", "--name", "tunnel")
    repo.floppy("update", "budget", "--name", "costs")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_and_when_its_note_is_deleted_by_hand(layout):
    project, remote = layout
    link_with_a_label_that_no_commit_explains(project, "[[plan|Layoffs in Berlin]]")
    project.floppy("wrap", "--no-push")
    (project.real() / "plan.md").unlink()
    project.floppy("index")
    assert project.floppy("wrap", "--json", code=3).rules() == ["made-private", "unpublished"]
    project.floppy("update", "budget", "First, ask")
    project.floppy("wrap")
    assert "Layoffs" not in everything_in(remote)


@pytest.mark.parametrize("words", TAKE_BACK.values(), ids=TAKE_BACK)
@pytest.mark.parametrize("link", ['[it](plan.md "ask Bob in March")', "[1]: plan.md - ask Bob in March"])
def test_ones_own_words_after_the_target_stay_too(repo, words, link):
    link_with_a_label_that_no_commit_explains(repo, link)
    repo.floppy(*words)
    assert "ask Bob in March" in text_of(repo, "budget") and "plan.md" not in text_of(repo, "budget")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


@pytest.mark.parametrize("is_published", [False, True])
@pytest.mark.parametrize("words", TAKE_BACK.values(), ids=TAKE_BACK)
@pytest.mark.parametrize("line", ["As [[plan]] says, we close Berlin, so wait", "We close Berlin ([[plan]])"])
def test_a_quotation_at_a_link_waits_also_in_the_pointer(repo, origin, is_published, words, line):
    repo.floppy("remember", "A plan", "--name", "plan")
    if is_published:
        repo.floppy("wrap")
    repo.append(f"{MEMORY}/plan.md", "We close Berlin\n")
    repo.floppy("remember", line, "--name", "budget")
    repo.floppy(*words)
    assert set(repo.floppy("wrap", "--json", code=1).rules()) == {"made-private"}
    repo.write(f"{MEMORY}/budget.md", note_text("budget", "Wait"))
    repo.git("add", "-A")
    assert "MEMORY.md" in repo.run("git", "commit", "-m", "Wait", code=1).err
    repo.floppy("update", "budget", "--description", "Wait")
    repo.floppy("wrap")
    assert "Berlin" not in everything_in(origin)


def test_a_short_hook_leaves_a_quoted_description_too(repo, origin):
    repo.floppy("remember", "Berlin closes", "--name", "plan")
    repo.floppy("remember", "Budgets, see [[plan]]: Berlin closes", "--name", "budget")
    repo.floppy("forget", "plan")
    repo.floppy("wrap")
    assert "Berlin" not in everything_in(origin)


def test_sharing_a_note_holds_the_label_of_its_link_to_a_private_one(repo):
    repo.floppy("remember", "A plan", "--name", "plan", "--scope", "private")
    repo.floppy("remember", "See [layoffs in Berlin](plan.md)", "--name", "budget", "--scope", "private")
    repo.floppy("update", "budget", "--scope", "project")
    assert set(repo.floppy("wrap", "--json", code=1).rules()) == {"made-private"}


@pytest.mark.parametrize("line", ["[[plan|负责人的年薪]]", "见 [[plan]]，负责人的年薪是九十万元，所以"])
def test_so_do_words_in_a_script_without_spaces(repo, line):
    repo.floppy("remember", "负责人的年薪是九十万元", "--name", "plan")
    repo.append(STATUS, f"{line}\n")
    repo.floppy("forget", "plan")
    assert set(repo.floppy("wrap", "--json", code=1).rules()) == {"made-private"}


def test_two_notes_with_the_same_links_do_not_quote_each_other(repo):
    links = "See [[use-the-office-vpn]] and [[ask-ann-first]]"
    repo.floppy("remember", f"A plan.\n\n{links}", "--name", "plan")
    repo.floppy("remember", f"A budget.\n\n{links} and [[plan]]", "--name", "budget")
    repo.floppy("forget", "plan")
    repo.floppy("wrap")
    assert "[[ask-ann-first]] and (link removed)" in text_of(repo, "budget")


def test_a_link_to_a_note_that_was_deleted_with_its_pointer_before_any_commit(layout):
    project, _ = layout
    project.floppy("remember", "Layoffs in Berlin", "--name", "plan")
    project.floppy("remember", "See [[plan]]", "--name", "budget")
    (project.real() / "plan.md").unlink()
    project.write(project.real() / "MEMORY.md", "# Memory index\n\n- [budget](budget.md)\n")
    assert "made-private" in project.floppy("wrap", "--json", code=1).rules()


@pytest.mark.parametrize("away", [("stash", "-u"), ("switch", "main")], ids=str)
def test_but_not_one_to_a_note_in_a_stash_or_on_another_branch(repo, origin, away):
    repo.git("switch", "-c", "side")
    repo.floppy("remember", "Use the VPN", "--name", "vpn")
    if "switch" in away:
        repo.floppy("wrap", "--no-push")
    repo.git(*away)
    repo.floppy("remember", "See [[vpn]]", "--name", "budget")
    repo.floppy("wrap")
    assert "[[vpn]]" in everything_in(origin)


def test_a_link_to_a_focus_that_was_deleted_before_any_commit(repo):
    repo.floppy("focus", "new", "berlin")
    repo.floppy("remember", "See [it](focus/berlin/FOCUS.md)", "--name", "budget")
    shutil.rmtree(repo / MEMORY / "focus")
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


def test_the_usual_pointer_of_another_note_may_have_the_words_of_a_label(repo, origin):
    link_with_a_label_that_no_commit_explains(repo, "[[plan|office move]]")
    repo.floppy("forget", "plan")
    repo.floppy("update", "budget", "First, ask")
    repo.floppy("remember", "The office move is in May", "--name", "move")
    repo.floppy("wrap")
    assert "office move is in May" in everything_in(origin)


def test_a_pointer_with_a_draft_is_renewed_when_git_has_put_back_only_the_published_note(repo, origin):
    repo.floppy("remember", "Ask HR", "--name", "pay")
    repo.floppy("wrap")
    repo.floppy("update", "pay", "The lead earns 90k a year")
    repo.floppy("wrap", "--no-push")
    repo.floppy("forget", "pay")
    repo.git("restore", MEMORY)
    repo.git("checkout", "origin/main", "--", f"{MEMORY}/pay.md")
    repo.floppy("wrap")
    assert "90k" not in everything_in(origin)


@pytest.mark.parametrize("scope", ["project", "private"])
def test_a_label_with_a_notes_private_words_is_refused_after_both_were_shared(repo, scope):
    repo.floppy("remember", fact := "The lead earns 90k a year", "--name", "pay", "--scope", scope)
    repo.floppy("remember", f"See [[pay|{fact}]]", "--name", "budget", "--scope", "private")
    repo.floppy("update", "pay", "--scope", "private")
    repo.floppy("update", "pay", "Ask HR", "--scope", "project")
    repo.floppy("update", "budget", "--scope", "project")
    assert "quotes a draft" in repo.floppy("wrap", code=1).err
