"""A wrap goes where `git push` would, and says truly why a push was refused."""

import re

import pytest

from support.forge import commit_code, person, remember
from support.sandbox import MEMORY
from support.scenes import script


def wrap(repo, name, *options, **run):
    remember(repo, name)
    return repo.floppy("wrap", *options, **run)


@pytest.fixture
def fork(world, repo, origin):
    fork = world.remote("fork")
    origin.git("push", "-q", fork.path, "main")
    return fork


@pytest.mark.parametrize("branch", ["main", "cart"])
@pytest.mark.parametrize("setting", ["pushurl", "pushRemote", "pushInsteadOf"])
def test_a_fork_gets_every_wrap(world, repo, origin, fork, setting, branch):
    repo.git("checkout", "-qB", branch)
    repo.git("remote", "add", "mine", fork.path)
    key, value = {
        "pushurl": ("remote.origin.pushurl", fork.path),
        "pushRemote": (f"branch.{branch}.pushRemote", "mine"),
        "pushInsteadOf": (f"url.{fork.path}.pushInsteadOf", origin.path),
    }[setting]
    repo.git("config", key, value)
    wrap(repo, "one")
    bo = person(world, origin, "bo")
    commit_code(bo, "mail")
    bo.git("push", "-q")
    repo.git("fetch", "-q")
    wrap(repo, "two")
    repo.floppy("sync")
    assert {f"{MEMORY}/one.md", f"{MEMORY}/two.md"} <= set(fork.files(branch))
    assert origin.git("for-each-ref", "--format=%(objectname)") == bo.head()


@pytest.mark.parametrize("branch", ["main", "cart"])
@pytest.mark.parametrize("refspec", ["HEAD:refs/for/main", "refs/heads/*:refs/for/*"])
def test_a_review_refspec_is_never_gone_round(repo, origin, refspec, branch):
    repo.git("checkout", "-qB", branch)
    repo.git("config", "remote.origin.push", refspec)
    repo.floppy("config", "set", "--local", "wrap_branch", "notes")
    before, ref = origin.git("for-each-ref", "refs/heads"), f"refs/for/{branch if '*' in refspec else 'main'}"
    assert ref in wrap(repo, "one").out
    wrap(repo, "two")
    repo.floppy("sync")
    assert origin.head(ref) == repo.head()
    assert "go round" in wrap(repo, "three", "--branch", "main", code=3).err
    assert origin.git("for-each-ref", "refs/heads") == before


def test_each_branch_has_its_own_changes_in_review(repo, origin):
    repo.git("config", "remote.origin.push", "HEAD:refs/for/main")
    script(origin, "hooks/post-receive", "git update-ref -d refs/for/main")
    wrap(repo, "one")
    repo.git("switch", "-qc", "topic", "origin/main")
    wrap(repo, "two")
    repo.git("switch", "-q", "main")
    assert "published 1 commit" in wrap(repo, "three").out


def test_a_branch_that_no_refspec_sends_stays(repo, origin):
    repo.git("config", "remote.origin.push", "refs/heads/release:refs/for/release")
    assert "does not send main" in wrap(repo, "one", code=3).err
    assert f"{MEMORY}/one.md" not in origin.files("main")


def test_a_permanent_refusal_is_tried_once(repo, origin):
    origin.git("branch", "memory", "main")
    script(origin, "hooks/pre-receive", "echo >>tried")
    run = wrap(repo, "one", "--branch", "memory/update", code=3)
    assert (
        origin.read("tried") == "\n" and "another name" in run.err and "--branch memory/update" not in run.err
    )


def test_a_lock_that_stays_on_the_remote_is_named(repo, origin):
    origin.write("refs/heads/main.lock", "")
    run = wrap(repo, "one", code=3)
    assert "main.lock" in run.err and "others kept pushing" not in run.err


def test_push_protection_is_not_sent_to_another_branch(repo, origin):
    said = "GH013: Repository rule violations found. GITHUB PUSH PROTECTION. Push cannot contain secrets"
    refuses = f'read -r _ new _; ! git log -p "$new" | grep -q sesame || {{ echo "{said}" >&2; exit 1; }}'
    script(origin, "hooks/pre-receive", refuses)
    repo.floppy("remember", "The door opens to sesame", "--name", "door")
    run = repo.floppy("wrap", code=3)
    assert "--branch" not in run.err and "wrap_branch" not in run.err and "revoke" in run.err
    repo.floppy("update", "door", "The door opens to the word in the vault")
    repo.floppy("wrap", "--squash")


def test_sync_does_not_advise_itself(repo, origin):
    origin.path.rename(origin.path.with_name("away"))
    assert "git floppy sync" not in repo.floppy("sync", code=3).err


def test_messages_pass_the_conventional_rules(layout):
    repo, remote = layout
    for name in ("Fonts", "long-" * 18 + "name"):
        wrap(repo, name)
        subject, blank, *body = remote.git("log", "-1", "--format=%B", "main").split("\n")
        assert re.fullmatch(r"docs\(memory\): [a-z].*[^.]", subject) and blank == ""
        assert max(map(len, [subject, *body])) <= 100


@pytest.mark.parametrize(("prefix", "opening"), [("chore", "chore: add"), ("[notes]", "[notes] add")])
def test_the_prefix_is_a_setting_and_its_wraps_still_fold(repo, origin, prefix, opening):
    repo.floppy("config", "set", "--local", "commit_prefix", prefix)
    wrap(repo, "one", "--no-push")
    wrap(repo, "two")
    assert origin.git("log", "-1", "--format=%B", "main").count(opening) == 1


def test_doctor_says_that_jj_runs_no_hook(repo, machine):
    (repo / ".jj").mkdir()
    assert repo.floppy("doctor", "--json").rules("warning") == ["jj"]
    machine.folder("pure").write(".jj/repo", "")
    assert "jj runs no git hook" in machine.folder("pure").floppy("doctor", code=2).err
