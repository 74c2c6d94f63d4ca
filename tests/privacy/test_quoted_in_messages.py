"""Words that are taken back before they are published stay out of commit messages too."""

import shutil
import textwrap

import pytest

from support.sandbox import MEMORY
from support.scenes import everything_in


def test_a_wraps_message_for_a_replaced_value_does_not_outlast_an_amend(repo, origin):
    repo.floppy("remember", "The lead earns 90k", "--key", "pay")
    repo.floppy("wrap", "--no-push", "-m", "Lead earns 90k")
    repo.floppy("remember", "Ask HR", "--key", "pay", "--replace")
    repo.git("commit", "-a", "--amend", "--no-edit")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash")
    assert "90k" not in everything_in(origin) and "Ask HR" in everything_in(origin)


def test_squash_takes_a_replaced_value_out_of_ones_own_message(repo, origin):
    repo.floppy("remember", "The lead earns 90k", "--key", "pay")
    repo.write("order.py", "print()\n")
    repo.commit("Order things\n\nThe lead earns 90k")
    repo.floppy("remember", "Ask HR", "--key", "pay", "--replace")
    repo.floppy("wrap", "--squash", "--push-code")
    assert "90k" not in everything_in(origin) and "Order things" in everything_in(origin)


def test_and_a_quotation_that_is_wrapped(repo, origin):
    text = "The lead earns 90k a year and gets a bonus of twenty percent in each December"
    repo.floppy("remember", f"{text}. Ask HR.", "--name", "pay")
    repo.write("order.py", "print()\n")
    repo.commit(f"Order things\n\n{textwrap.fill(text, 72)}")
    repo.floppy("forget", "pay")
    repo.floppy("wrap", "--squash", "--push-code")
    assert "Order things" in (sent := everything_in(origin)) and "90k" not in sent and "December" not in sent


def test_and_one_of_a_focus(repo, origin):
    repo.floppy("focus", "new", "deal", "Buy the competitor very quietly")
    repo.write("order.py", "print()\n")
    repo.commit("Order things\n\nBuy the competitor very quietly")
    shutil.move(repo / MEMORY / "focus", repo.real(f"{MEMORY}/private") / "focus")
    repo.floppy("wrap", "--squash", "--push-code")
    assert "Order things" in everything_in(origin) and "competitor" not in everything_in(origin)


def test_a_message_that_a_reset_parted_from_the_note_before_it_was_taken_back(repo):
    repo.floppy("remember", "The lead earns 90k", "--name", "pay")
    repo.write("order.py", "print()\n")
    repo.commit("Order things\n\nThe lead earns 90k")
    repo.git("reset", "-q", "HEAD~")
    repo.floppy("forget", "pay")
    repo.git("add", "order.py")
    repo.git("commit", "-q", "-C", "ORIG_HEAD")
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_a_quotation_in_a_commit_of_code_that_never_had_the_note(layout, origin):
    repo, _ = layout
    repo.floppy("sync", "--push-code", code=None)
    repo.write("order.py", "print()\n")
    repo.commit("Order things\n\nThe lead earns 90k a year")
    repo.floppy("remember", "The lead earns 90k a year", "--name", "pay")
    repo.floppy("wrap", "--no-push")
    repo.floppy("forget", "pay")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    repo.git("push", "-q")
    assert "90k" not in everything_in(origin) and "Order things" in everything_in(origin)


@pytest.mark.parametrize("is_cleaned", [False, True])
def test_sharing_a_note_again_frees_only_quotations_of_its_present_words(repo, origin, is_cleaned):
    repo.floppy("remember", "The lead earns 90k", "--name", "pay")
    repo.write("order.py", "print()\n")
    repo.commit("Order things\n\nThe lead earns 90k")
    repo.floppy("update", "pay", "--scope", "private")
    repo.floppy("update", "pay", *["Ask HR"] * is_cleaned, "--scope", "project")
    repo.floppy("wrap", "--squash", "--push-code")
    assert ("90k" in origin.git("log", "--format=%B")) != is_cleaned


@pytest.mark.parametrize("step", ["update pay --scope private", "forget pay", "forget pay --purge", ""])
def test_a_later_wraps_message_does_not_quote_it(repo, origin, step):
    scope = [] if step else ["--scope", "private"]
    repo.floppy("remember", "The lead earns ninety thousand", "--name", "pay", *scope)
    repo.floppy(*step.split()) if step else None
    repo.floppy("remember", "Budgets are set in May")
    assert "quotes a note" in repo.floppy("wrap", "-m", "Learned the lead earns ninety thousand", code=1).err
    repo.floppy("wrap", "-m", "Budgets are set in May")
    assert "ninety" not in everything_in(origin)


def test_a_wraps_message_may_have_the_words_that_a_successor_kept(repo):
    repo.floppy("remember", "The staging database resets on Monday", "--name", "old")
    repo.floppy("remember", "The staging database resets on Friday", "--supersedes", "old")
    repo.floppy("wrap", "-m", "The staging database resets on Friday")
