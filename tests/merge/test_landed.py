"""Commits that the remote took in by a squash merge are not merged a second time."""

import pytest

from support.scenes import holder_of, teammate, text_of


@pytest.fixture
def squashed(layout, world):
    """A project whose last wrap is on the remote's main as another commit, and on no branch there."""
    project, remote = layout
    project.floppy("remember", "Deploys go out on Tuesday", "--name", "deploy")
    project.floppy("wrap")
    project.floppy("remember", "The cache is redis", "--name", "cache")
    project.floppy("remember", "The queue is SQS", "--name", "q1")
    project.append(project.real() / "deploy.md", "Friday is fine too.\n")
    project.floppy("wrap", "--no-push")
    holder_of(project).git("push", "-q", "origin", "HEAD:refs/heads/notes")
    forge = world.machine("forge").clone(remote)
    forge.git("merge", "-q", "--squash", "origin/notes")
    forge.git("commit", "-qm", "Notes (#1)")
    forge.git("push", "-q", "origin", "main", ":notes")
    holder_of(project).git("fetch", "-q", "--prune")
    return project


def tidy(repo):
    repo.floppy("forget", "cache")
    repo.floppy("update", "q1", "--name", "queue")
    repo.floppy("update", "deploy", "Deploys go out on Tuesday")
    repo.floppy("wrap")


def is_tidy(repo):
    return repo.floppy("list", "--ids").out == "deploy\nqueue\n" and "Friday" not in text_of(repo, "deploy")


def test_what_a_teammate_did_to_those_notes_since_stands(squashed, world, origin):
    tidy(teammate(world, origin))
    squashed.floppy("sync")
    assert is_tidy(squashed)


def test_ones_own_changes_to_them_are_published(squashed, world, origin):
    tidy(squashed)
    other = teammate(world, origin)
    assert is_tidy(squashed) and is_tidy(other)
    assert other.floppy("list", "--archived", "--ids").out == "cache\n"


def test_a_commit_of_which_the_remote_has_only_a_part_is_still_merged(repo, world, origin):
    other = teammate(world, origin)
    other.add_note("same")
    other.floppy("wrap")
    repo.add_note("same")
    repo.append("docs/statuses/NOW.md", "Only here.\n")
    repo.floppy("wrap")
    assert "Only here." in origin.show("docs/statuses/NOW.md", "main")
