"""What an index says of a note outlasts a change of that note by hand, and must not be published."""

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import INDEX, everything_in


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_wrap_renews_the_pointer_of_a_note_that_another_replaced(layout, is_wrapped):
    project, remote = layout
    project.floppy("remember", "Layoffs in Berlin", "--name", "plan")
    if is_wrapped:
        project.floppy("wrap", "--no-push")
    project.write(project.real() / "plan.md", note_text("plan", "Lunch is at noon"))
    assert "Layoffs in Berlin" in project.floppy("wrap").err
    assert "Berlin" not in everything_in(remote) and "(plan.md)" in everything_in(remote)


def test_a_plain_commit_of_it_is_refused(repo):
    repo.floppy("remember", "Layoffs in Berlin", "--name", "plan")
    repo.write(f"{MEMORY}/plan.md", note_text("plan", "Lunch is at noon"))
    repo.git("add", "-A")
    assert "[made-private]" in repo.run("git", "commit", "-m", "Lunch", code=1).err


def test_an_edit_that_git_restored_does_not_stay_in_the_pointer(repo, origin):
    repo.floppy("remember", "Lunch is at noon", "--name", "plan")
    repo.floppy("wrap")
    repo.floppy("update", "plan", "Layoffs in Berlin")
    repo.git("restore", f"{MEMORY}/plan.md")
    repo.floppy("wrap")
    assert "Berlin" not in everything_in(origin) + repo.read(INDEX)


def test_a_pointer_in_ones_own_words_stays(repo):
    repo.floppy("remember", "Lunch is at noon", "--name", "plan")
    repo.write(INDEX, repo.read(INDEX).replace("Lunch is at noon", "when we eat"))
    repo.floppy("wrap")
    assert "when we eat" in repo.read(INDEX)


@pytest.mark.parametrize("entry", ["| `plan` | secret |", "- plan: layoffs in Berlin"])
def test_an_entry_with_a_bare_name_is_refused(repo, entry):
    repo.floppy("remember", "Layoffs in Berlin", "--name", "plan")
    repo.append(INDEX, f"\n{entry}\n")
    repo.floppy("forget", "plan")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_a_name_that_was_made_of_a_private_text_is_not_shared_with_another(layout):
    project, remote = layout
    project.floppy("remember", "The lead earns 90k", "--scope", "private")
    project.append(project.real(f"{MEMORY}/private/the-lead-earns-90k.md"), "And a bonus\n")
    project.floppy("update", "private/the-lead-earns-90k", "Pay is reviewed in May", "--scope", "project")
    project.floppy("wrap")
    assert "pay-is-reviewed-in-may.md" in everything_in(remote) and "90k" not in everything_in(remote)


def test_nor_does_a_description_keep_a_value_that_was_changed_by_hand(repo, origin):
    repo.floppy("remember", "zorblat", "--key", "host")
    repo.floppy("wrap", "--no-push")
    repo.write(f"{MEMORY}/host.md", repo.read(f"{MEMORY}/host.md").removesuffix("zorblat\n") + "db2\n")
    repo.floppy("remember", "db3", "--key", "host", "--replace")
    repo.floppy("wrap")
    assert "zorblat" not in everything_in(origin) and "db3" in everything_in(origin)


@pytest.mark.parametrize(
    "words", [("remember", "Ask HR", "--key", "pay", "--replace"), ("update", "pay", "Ask HR")], ids=str
)
def test_not_even_one_that_no_commit_had(repo, origin, words):
    repo.floppy("remember", "Zebra earns 90k", "--key", "pay")
    repo.write(f"{MEMORY}/pay.md", repo.read(f"{MEMORY}/pay.md").removesuffix("Zebra earns 90k\n") + "Well\n")
    repo.floppy(*words)
    repo.floppy("wrap")
    assert "90k" not in everything_in(origin) and "Ask HR" in everything_in(origin)


def test_sharing_a_note_with_a_new_text_leaves_its_private_description_behind(repo, origin):
    repo.floppy("remember", "A lot", "--description", "Zebra earns 90k", "--scope", "private")
    shared = repo.floppy("update", "private/zebra-earns-90k", "Ask HR", "--scope", "project")
    assert "gave way with the old text: Zebra earns 90k" in shared.err
    repo.floppy("wrap")
    assert "90k" not in everything_in(origin) and "ask-hr.md" in everything_in(origin)
