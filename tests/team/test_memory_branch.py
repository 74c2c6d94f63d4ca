"""The memory on a branch of the code's own remote, and moves into and out of a store."""

import pytest

from support.forge import WAYS, Forge, commit_code, person, remember
from support.sandbox import MEMORY, STATUS
from support.scenes import clone_of, everything_in, ids

BRANCH = "floppy-memory"


@pytest.fixture
def branched(code):
    code.floppy("init", "--memory-branch")
    code.floppy("wrap")
    return code


def test_a_teammate_needs_only_init_and_gets_no_code_twice(world, branched, origin):
    remember(branched, "cart")
    remember(branched, "salary", "--scope", "private")
    branched.floppy("wrap")
    bo = person(world, origin, "bo")
    remember(bo, "till")
    bo.floppy("wrap", "--no-push")
    remember(bo, "mail")
    bo.floppy("wrap")
    assert sorted(ids(bo.worktree("old", "--detach", "HEAD~"), "job queue")) == ["cart", "mail", "till"]
    assert origin.files("main") == [".floppy/config", "app.py"] and "salary" not in everything_in(origin)
    assert {path.rpartition("/")[2] for path in origin.files(BRANCH)} >= {"NOW.md", "MEMORY.md", "till.md"}
    origin.git("merge-base", "main", BRANCH, code=1)
    clone_of(bo).git("cat-file", "-e", origin.head("main"), code=1)
    assert bo.floppy("doctor", "--json").json["findings"] == []


@pytest.mark.parametrize("is_fetched", [False, True])
def test_init_finds_the_branch_before_its_setting_has_landed(world, code, origin, is_fetched):
    forge, bo = Forge(world, origin), world.machine("bo").clone(origin)
    code.git("switch", "-qc", "adopt")
    code.floppy("init", "--memory-branch")
    remember(code, "cart")
    code.floppy("wrap")
    if is_fetched:
        bo.git("fetch", "-q")
    for _ in range(2):
        bo.floppy("init")
    assert ids(bo, "cart") == ["cart"] and bo.git("status", "--porcelain") == ""
    forge.land("adopt")
    bo.git("pull", "-q")
    assert ids(bo, "cart") == ["cart"]


@pytest.mark.parametrize(("choice", "found"), [(0, ["cart"]), (1, [])])
def test_a_fork_chooses_whose_memory_it_has(world, branched, origin, choice, found):
    remember(branched, "cart")
    branched.floppy("wrap")
    branched.git("push", "-q", (fork := world.remote("fork")).path, "main")
    bo = world.machine("bo").clone(fork)
    bo.git("remote", "add", "-f", "upstream", origin.path)
    hints = [line for line in bo.floppy("init", code=2).err.splitlines() if "git config" in line]
    bo.run("sh", "-c", hints[choice][hints[choice].index("git config") :])
    assert ids(bo, "cart") == found


def test_notes_left_at_the_remotes_old_url_are_named(world, branched, origin):
    remember(branched, "cart")
    branched.floppy("wrap")
    remember(branched, "till")
    origin.git("push", "-q", "--mirror", (moved := world.remote("moved")).path)
    branched.git("remote", "set-url", "origin", moved.path)
    (finding,) = branched.floppy("init", "--json").json["findings"]
    branched.run("sh", "-c", finding["hint"].partition("run: ")[2])
    assert sorted(ids(branched, "job queue")) == ["cart", "till"]
    assert branched.floppy("doctor", "--json").json["findings"] == []


def test_the_private_scope_never_goes_there(branched, origin):
    assert "not private" in branched.floppy("workplace", origin.path, code=1).err
    assert branched.floppy("config", "get", "private_repo").out == "\n"


@pytest.mark.parametrize("name", ["main", "release", "a..b"])
def test_a_branch_of_code_is_refused(code, name):
    code.git("push", "-q", "origin", "main:release")
    code.floppy("init", "--memory-branch", name, code=2)
    assert code.git("status", "--porcelain") == ""


def test_it_commits_as_the_code_does(code, origin):
    code.git("config", "user.name", "At Work")
    code.floppy("init", "--memory-branch", "notes/team")
    code.floppy("wrap")
    assert origin.git("log", "--format=%an", "notes/team") == "At Work"


@pytest.fixture(params=["branch", "store"])
def settings(request, store):
    return (
        {"memory_branch": BRANCH}
        if request.param == "branch"
        else {"public_repo": store.path, "project_key": "acme"}
    )


def migrate(repo, settings):
    for key, value in settings.items():
        repo.floppy("config", "set", key, value)
    run = repo.floppy("store", "--migrate")
    repo.floppy("wrap")
    return run


def test_a_move_keeps_authors_and_names_open_branches(world, repo, origin, settings):
    bo = person(world, origin, "bo")
    remember(bo, "cart")
    bo.floppy("wrap")
    bo.git("switch", "-qc", "till")
    remember(bo, "till")
    bo.floppy("wrap")
    repo.git("pull", "-q", "origin", "main")
    assert "origin/till has notes that the store lacks: till.md" in migrate(repo, settings).err
    assert repo.git("status", "--porcelain") == "" and (STATUS in repo.files()) != (
        "memory_branch" in settings
    )
    repo.floppy("update", "cart", "--name", "basket")
    repo.floppy("wrap")
    assert "Bo" in repo.floppy("show", "basket", "--json").json["authors"]
    log = repo.floppy("log", "basket", "--json").json["changes"]
    assert [(x["action"], x["author"]) for x in log] == [
        ("moved", "Test"),
        ("moved", "Test"),
        ("added", "Bo"),
    ]
    bo.git("pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
    bo.floppy("store", "--migrate")
    assert ids(bo, "till") == ["till"]


def test_a_move_brings_the_pointers_that_were_put_off(repo, settings):
    remember(repo, "cart")
    repo.floppy("wrap")
    repo.git("switch", "-qc", "till")
    remember(repo, "till")
    repo.floppy("update", "cart", "Carts hold fifty")
    repo.floppy("wrap")
    migrate(repo, settings)
    index = (repo.real() / "MEMORY.md").read_text()
    assert "till.md" in index and "Carts hold fifty" in index


def test_agents_md_follows_a_move(repo, settings):
    repo.floppy("agents", "install", "codex")
    at_first = repo.read("AGENTS.md")
    assert "wrap --all" in migrate(repo, settings).out and "public/projects" in repo.read("AGENTS.md")
    repo.floppy("store", "--leave")
    assert repo.read("AGENTS.md") == at_first


def test_a_branch_from_before_the_leaving_writes_nothing_to_the_store(repo, settings):
    migrate(repo, settings)
    older = repo.worktree("older", "-b", "older")
    repo.floppy("store", "--leave")
    repo.floppy("wrap")
    assert "merge the default branch" in older.floppy("remember", "Carts hold fifty", code=2).err
    older.git("merge", "-q", "main")
    remember(older, "cart")
    migrate(repo, settings)
    assert "left_store" not in repo.read(".floppy/config")
    remember(repo, "till")


def test_leaving_brings_everybodys_notes(world, repo, origin, settings):
    migrate(repo, settings)
    bo = person(world, origin, "bo")
    remember(bo, "cart")
    remember(bo, "wrong")
    bo.floppy("wrap")
    remember(bo, "unwrapped")
    bo.floppy("forget", "wrong")
    repo.floppy("store", "--leave")
    repo.floppy("wrap")
    assert f"{MEMORY}/cart.md" in origin.files("main") and repo.git("status", "--porcelain") == ""
    bo.git("pull", "-q")
    assert bo.real() == bo / MEMORY and "unwrapped.md" in bo.floppy("start").out
    bo.floppy("store", "--leave")
    bo.floppy("wrap")
    assert sorted(ids(person(world, origin, "cy"), "job queue")) == ["cart", "unwrapped"]
    assert "left-in-store" not in bo.floppy("start").out
    bo.floppy("store", "--leave", code=2)


class TestLabels:
    @pytest.fixture
    def cart(self, branched):
        branched.git("switch", "-qc", "cart")
        commit_code(branched, "app", "print('a cart holds fifty items')")
        remember(branched, "cart", "--path", "app.py")
        branched.floppy("wrap")
        return branched

    @staticmethod
    def seen(repo):
        (hit,) = repo.floppy("recall", "cart", "--json").json["results"]
        return hit["branch"], hit["stale"]

    @pytest.mark.parametrize("way", WAYS)
    @pytest.mark.parametrize("is_rewritten", [False, True])
    def test_until_the_work_lands(self, world, cart, origin, way, is_rewritten):
        bo, forge = person(world, origin, "bo"), Forge(world, origin)
        assert (self.seen(cart), self.seen(bo)) == ((None, []), ("cart", []))
        assert "(branch cart)" in bo.floppy("start").out and "branch cart" in bo.floppy("list").out
        assert "stale-path" not in bo.floppy("lint", "--json").rules("warning")
        if is_rewritten:
            commit_code(cart, "app", "print('sixty')")
        cart.git("push", "-q", "origin", "cart")
        forge.land("cart", way)
        bo.git("fetch", "-q")
        assert self.seen(bo) == (None, [])
        bo.git("pull", "-q")
        assert self.seen(bo) == (None, [{"path": "app.py", "state": "changed"}] * is_rewritten)

    def test_other_work_on_the_same_file_is_no_landing(self, world, cart, origin):
        bo = person(world, origin, "bo")
        commit_code(bo, "app", "print('something else')")
        bo.git("push", "-q")
        assert self.seen(bo) == ("cart", [])
        bo.floppy("update", "cart", "--verified")
        assert self.seen(bo) == (None, [])

    def test_a_branch_with_nothing_of_its_own_is_not_recorded(self, branched):
        branched.git("switch", "-qc", "cart")
        remember(branched, "cart")
        assert "branch" not in branched.floppy("show", "cart", "--json").json["metadata"]

    def test_new_words_in_an_older_note(self, world, branched, origin):
        remember(branched, "cart")
        branched.git("switch", "-qc", "cart")
        commit_code(branched, "cart")
        branched.floppy("update", "cart", "--path", "cart.py")
        branched.floppy("wrap")
        assert self.seen(person(world, origin, "bo")) == ("cart", [])

    def test_before_the_branchs_first_commit(self, world, branched, origin):
        branched.git("switch", "-qc", "cart")
        branched.write("cart.py", "LIMIT = 50\n")
        remember(branched, "cart", "--path", "cart.py")
        branched.floppy("wrap")
        bo = person(world, origin, "bo")
        assert self.seen(bo) == ("cart", [])
        commit_code(branched, "cart", "LIMIT = 50")
        branched.git("push", "-q", "origin", "cart")
        Forge(world, origin).land("cart")
        bo.git("pull", "-q")
        assert self.seen(bo) == (None, [])

    def test_the_branch_below_it_is_no_landing(self, world, branched, origin):
        for name in ("base", "cart"):
            branched.git("switch", "-qc", name)
            commit_code(branched, name)
            branched.git("push", "-q", "origin", name)
        remember(branched, "cart", "--path", "cart.py")
        branched.floppy("wrap")
        Forge(world, origin).land("base")
        assert self.seen(person(world, origin, "bo")) == ("cart", [])

    def test_a_note_that_was_written_as_a_file(self, world, branched, origin):
        branched.git("switch", "-qc", "cart")
        commit_code(branched, "cart")
        branched.add_note("cart", folder=branched.real(), paths="[cart.py]")
        branched.floppy("wrap")
        assert self.seen(person(world, origin, "bo")) == ("cart", [])
