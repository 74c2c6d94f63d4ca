"""`--push-code` when the remote has moved on."""

import pytest

from support.sandbox import MEMORY
from support.scenes import CONFIG, publish_past_hooks, teammate, wrap_note

ONE = f"{MEMORY}/one.md"
PROGRAM = "".join(f"print({number})\n" for number in range(20))


@pytest.fixture
def other(repo, world, origin):
    repo.write("app.py", PROGRAM)
    repo.add_note("one")
    publish_past_hooks(repo)
    return teammate(world, origin)


def edit_code(repo, old, new):
    repo.write("app.py", PROGRAM.replace(old, new))
    repo.commit()


def forget_one(repo):
    repo.floppy("forget", "one")
    repo.floppy("wrap", "--push-code")


def test_git_does_not_guess_where_a_note_went(repo, other):
    forget_one(other)
    edit_code(repo, "(1)", "(mine)")
    repo.append(ONE, "Still true.\n")
    assert "conflict" in repo.floppy("wrap", "--push-code", "--json", code=3).rules()
    repo.floppy("sync", "--push-code", "--keep", "ours", ONE)
    assert repo.show(ONE, "origin/main").endswith("Still true.\n")


def test_an_edit_of_code_follows_its_renamed_file(repo, other, origin):
    other.git("mv", "app.py", "main.py")
    other.commit()
    forget_one(other)
    edit_code(repo, "(1)", "(mine)")
    wrap_note(repo, "two", "Another.", "--push-code")
    assert "mine" in origin.show("main.py", "main") and "app.py" not in origin.files("main")
    assert repo.head() == origin.head("main") and repo.git("status", "--porcelain") == ""


def test_code_is_merged_as_its_attributes_say(repo, other, origin):
    for side in (repo, other):
        side.write(".gitattributes", "app.py merge=binary\n")
    edit_code(other, "(19)", "(theirs)")
    forget_one(other)
    edit_code(repo, "(1)", "(mine)")
    assert "git pull --no-rebase" in wrap_note(repo, "two", "Another.", "--push-code", code=3).err
    assert "mine" not in origin.show("app.py", "main") and repo.git("status", "--porcelain") == ""


def test_a_merge_of_the_users_is_kept_with_what_was_added_to_it(repo, other, origin):
    repo.git("switch", "-q", "-c", "topic")
    edit_code(repo, "(1)", "(mine)")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "topic")
    repo.add_note("during")
    merge = repo.commit("Merge topic")
    wrap_note(other, "theirs")
    repo.floppy("sync", "--push-code")
    assert f"{MEMORY}/during.md" in origin.files("main") and merge in origin.git("rev-list", "main")


def test_memory_merges_as_it_does_without_code(repo, other, origin):
    for side, setting in ((other, "note_stale_days=50"), (repo, "lock_timeout_ms=9000")):
        side.append(CONFIG, f"{setting}\n")
        side.append(ONE, f"{setting}\n")
    other.floppy("wrap")
    edit_code(repo, "(1)", "(mine)")
    assert "--keep" in repo.floppy("sync", "--push-code", code=3).err
    repo.floppy("sync", "--push-code", "--keep", "theirs", ONE)
    assert {"note_stale_days=50", "lock_timeout_ms=9000"} <= set(origin.show(CONFIG, "main").split())
    assert "mine" in origin.show("app.py", "main") and "9000" not in origin.show(ONE, "main")


@pytest.mark.parametrize("path", ["app.py", ONE])
def test_a_revert_stands_when_both_sides_merged_the_same_branches(repo, other, origin, path):
    before = other.read(path)
    other.append(path, "# for a day\n")
    temporary = other.commit()
    other.git("push", "-q", "origin", "HEAD:theirs")
    repo.write("mine.py", "mine\n")
    repo.git("add", "mine.py")
    repo.git("commit", "-qm", "Mine", env={"GIT_COMMITTER_DATE": "2099-01-01T00:00:00"})
    repo.git("push", "-q", "origin", "HEAD:mine")
    for side, branch in ((repo, "theirs"), (other, "mine")):
        side.git("pull", "-q", "--no-rebase", "--no-edit", "origin", branch)
    other.git("revert", "--no-edit", temporary)
    forget_one(other)
    wrap_note(repo, "two", "Another.", "--push-code")
    published = origin.show(path.replace("one.md", ".archive/one.md"), "main")
    assert "for a day" not in published and before.splitlines()[-1] in published
