"""A key's value that is replaced before it is published stays out of commit messages too."""

from support.scenes import everything_in


def test_a_wraps_message_for_it_does_not_outlast_an_amend(repo, origin):
    repo.floppy("remember", "The lead earns 90k", "--key", "pay")
    repo.floppy("wrap", "--no-push", "-m", "Lead earns 90k")
    repo.floppy("remember", "Ask HR", "--key", "pay", "--replace")
    repo.git("commit", "-a", "--amend", "--no-edit")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash")
    assert "90k" not in everything_in(origin) and "Ask HR" in everything_in(origin)


def test_squash_takes_a_quotation_out_of_ones_own_message(repo, origin):
    repo.floppy("remember", "The lead earns 90k", "--key", "pay")
    repo.write("order.py", "print()\n")
    repo.commit("Order things\n\nThe lead earns 90k")
    repo.floppy("remember", "Ask HR", "--key", "pay", "--replace")
    repo.floppy("wrap", "--squash", "--push-code")
    assert "90k" not in everything_in(origin) and "Order things" in everything_in(origin)
