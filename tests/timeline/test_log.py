import pytest

from support.forge import Forge, person, remember
from support.sandbox import note_text
from support.scenes import publish_past_hooks, token


def log(repo, *options, fields=("action", "id")):
    changes = repo.floppy("log", "--json", *options).json["changes"]
    return [tuple(each[field] for field in fields) for each in changes]


def do(repo, *words, **run):
    repo.floppy(*words)
    repo.floppy("wrap", **run)


def test_each_kind_of_change_and_one_note_through_its_names(layout):
    repo, _ = layout
    do(repo, "remember", "A cart holds 50 items", "--name", "cart")
    do(repo, "update", "cart", "A cart holds 60 items")
    do(repo, "update", "cart", "--name", "basket")
    do(repo, "remember", "Trolleys need a coin", "--name", "cart")
    do(repo, "forget", "basket")
    own = [("removed", "basket"), ("moved", "basket"), ("changed", "cart"), ("added", "cart")]
    assert log(repo) == [own[0], ("added", "cart"), *own[1:]]
    assert log(repo, "basket") == own and log(repo, "cart") == [("added", "cart")]
    do(repo, "forget", "basket", "--purge")
    assert log(repo, "basket") == own
    shown = repo.floppy("log", "basket", "-p").out
    assert "cart -> basket" in shown and "    -A cart holds 50 items\n    +A cart holds 60 items\n" in shown
    repo.floppy("log", "never-was", code=1)


@pytest.mark.parametrize(("way", "branch"), [("merge", "cart"), ("squash", None)])
def test_author_branch_and_application(world, repo, origin, way, branch):
    bo, fields = person(world, origin, "bo"), ("author", "branch", "agent")
    bo.git("switch", "-qc", "cart")
    remember(bo, "cart")
    bo.floppy("wrap", "--no-push", env={"CLAUDECODE": "1"})
    do(bo, "update", "cart", "--tag", "shop")
    assert log(bo, fields=fields) == [("Bo", "cart", "claude")]
    Forge(world, origin).land("cart", way)
    repo.git("pull", "-q")
    assert log(repo, fields=fields) == [("Bo", branch, "claude")]


def test_since(repo):
    long_ago = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2020-03-04T12:00:00")
    do(repo, "remember", "An old fact", "--name", "old", env=long_ago)
    do(repo, "remember", "A new thing", "--name", "new")
    for when in ("yesterday", "2 weeks ago", "3d", "last month", "5 March 2020", "2020-03-04 13:00"):
        assert log(repo, "--since", when) == [("added", "new")], when
    assert len(log(repo, "--since", "2020-03-04")) == 2
    assert "not one definite time" in repo.floppy("log", "--since", "whenever", code=2).err


def test_incoming_changes_nothing_and_start_tells_of_it_once(world, layout, origin):
    repo, _ = layout
    bo = person(world, origin, "bo")
    do(repo, "remember", "My own fact", "--name", "own")
    assert "Since your last run" not in repo.floppy("start").out
    do(bo, "remember", "A cart holds 50 items", "--name", "cart")
    do(bo, "update", "cart", "--tag", "shop")
    assert log(repo, "--incoming") == [("changed", "cart"), ("added", "cart")] and len(log(repo)) == 1
    do(repo, "remember", "Another of mine", "--name", "more")
    assert log(repo, "--incoming") == []
    assert "Since your last run, Bo added cart (git floppy log)\n" in repo.floppy("start").out
    assert "Since your last run" not in repo.floppy("start").out


def test_incoming_without_a_network_says_so(repo, origin):
    origin.path.rename(origin.path.with_name("away"))
    assert repo.floppy("log", "--incoming", "--json").rules("warning") == ["not-refreshed"]


def test_a_secret_in_the_history_is_not_printed_and_text_stays_text(repo):
    repo.write(".agent-memory/key.md", note_text("key", description=f"Use {token()}"))
    repo.write(".agent-memory/bell.md", note_text("bell", "Rings \x1b[2J"))
    publish_past_hooks(repo)
    shown = repo.floppy("log", "-p").out
    assert "added   key" in shown and token() not in shown and "\x1b" not in shown


def test_since_counts_from_when_a_note_landed(repo):
    long_ago = {f"GIT_{who}_DATE": "2020-01-01 12:00" for who in ("AUTHOR", "COMMITTER")}
    repo.git("commit", "-q", "--allow-empty", "-m", "Then", env=long_ago)
    repo.git("switch", "-qc", "cart")
    remember(repo, "cart")
    repo.floppy("wrap", "--no-push", env=long_ago)
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "cart")
    assert log(repo, "--since", "1 week") == [("added", "cart")]
