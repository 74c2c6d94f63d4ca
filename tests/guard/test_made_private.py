import re

import pytest

from support.sandbox import MEMORY
from support.scenes import wrap_note

SALARY = f"{MEMORY}/salary.md"


@pytest.fixture(params=["repo", "stored"])
def layout(request):
    """A project, and the remote that gets its shared notes."""
    remote = "origin" if request.param == "repo" else "store"
    return request.getfixturevalue(request.param), request.getfixturevalue(remote)


def follow_the_hint(project, refusal):
    project.run("sh", "-c", re.search(r"`(git .*?reset .*?)`", refusal.err)[1])
    wrap_note(project, "other")


@pytest.mark.parametrize("verb", ["wrap", "sync"])
def test_no_unpushed_draft_of_it_is_published(layout, verb):
    project, remote = layout
    wrap_note(project, "salary", "A hundred thousand.", "--no-push")
    project.floppy("update", "salary", "Ninety thousand.", "--description", "Pay")
    project.floppy("wrap", "--no-push")
    project.floppy("update", "salary", "--scope", "private")
    follow_the_hint(project, project.floppy(verb, code=3))
    published = remote.git("log", "--patch", "main")
    assert "other.md" in published and "thousand" not in published
    assert "Ninety thousand." in project.floppy("show", "private/salary").out


def test_a_plain_push_does_not_publish_its_last_edit(repo, origin):
    wrap_note(repo, "salary", "Ask the lead.")
    repo.append(SALARY, "A hundred thousand.\n")
    repo.commit()
    repo.floppy("update", "salary", "--scope", "private")
    follow_the_hint(repo, repo.run("git", "push", code=1))
    assert "thousand" not in origin.git("log", "--patch", "main")


def test_a_private_copy_does_not_hold_back_a_note_that_stays_shared(repo, origin):
    repo.floppy("remember", "Ask the lead.", "--name", "salary", "--scope", "private")
    wrap_note(repo, "salary", "Ask the lead.")
    assert SALARY in origin.files("main")
