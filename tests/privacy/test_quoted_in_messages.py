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
