"""Taking a note back holds for its drafts in other work, which need not descend from the version here."""

import pytest

from support.sandbox import MEMORY
from support.scenes import everything_in, wrap_note

PAY = f"{MEMORY}/pay.md"
STEPS = ["update pay --scope private", "forget pay --purge"]


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("has_uid", [False, True])
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_draft_that_began_at_an_older_version(repo, origin, step, has_uid, is_committed):
    if has_uid:
        repo.floppy("remember", "Ask HR.", "--name", "pay", "--description", "About pay")
        repo.floppy("wrap")
    else:
        wrap_note(repo, "pay", "Ask HR.")
    other = repo.worktree("other", "-b", "feature")
    other.write(PAY, f"{other.read(PAY)}The lead earns 90k.\n")
    other.floppy("wrap", "--no-push") if is_committed else None
    repo.write(PAY, f"{repo.read(PAY)}Or read the handbook.\n")
    repo.floppy("wrap")
    repo.floppy(*step.split())
    assert "made-private" in other.floppy("wrap", "--json", code=3 if is_committed else 1).rules()
    repo.floppy("wrap")
    assert "90k" not in everything_in(origin)


@pytest.mark.parametrize("step", [*STEPS, "forget pay"])
@pytest.mark.parametrize("is_committed", [False, True])
def test_the_same_note_written_again_in_another_worktree(repo, origin, step, is_committed):
    other = repo.worktree("other", "-b", "feature")
    for each in (other, repo):
        each.floppy("remember", "The lead earns 90k", "--name", "pay")
    other.floppy("wrap", "--no-push") if is_committed else None
    repo.floppy(*step.split())
    assert "made-private" in other.floppy("wrap", "--json", code=3 if is_committed else 1).rules()
    assert "90k" not in everything_in(origin)
