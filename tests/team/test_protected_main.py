"""One rolling pull request, and a branch that is level again once its content has landed."""

import re

import pytest

from support.forge import WAYS, Forge, commit_code, person, remember
from support.sandbox import MEMORY, STATUS
from support.scenes import everything_in, ids


@pytest.fixture
def forge(world, repo, origin):
    return Forge(world, origin)


@pytest.fixture
def rolling(repo, forge):
    repo.floppy("config", "set", "--local", "wrap_branch", "notes")
    return repo


def wrap(repo, name, *options):
    remember(repo, name)
    return repo.floppy("wrap", *options)


def other_work_lands(repo, forge, name):
    forge.clone.git("checkout", "-q", "-B", name, "origin/main")
    commit_code(forge.clone, name)
    forge.clone.git("push", "-q", "origin", name)
    forge.land(name)


def test_the_refusal_offers_a_command_that_works(repo, forge):
    remember(repo, "cart")
    offered = re.search(r"git floppy config set wrap_branch .*", repo.floppy("wrap", code=3).err)[0]
    repo.run("sh", "-c", offered)
    assert f"in review: {MEMORY}/MEMORY.md, {MEMORY}/cart.md" in repo.floppy("status").out
    assert "unpublished" not in repo.floppy("start").out
    forge.land("memory-updates")
    repo.floppy("sync")
    assert repo.head() == forge.origin.head("main")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("delete", [True, False])
def test_sync_is_level_once_the_content_has_landed(rolling, forge, way, delete):
    wrap(rolling, "cart")
    other_work_lands(rolling, forge, "mail")
    rolling.floppy("sync")
    rolling.floppy("update", "cart", "The cart job runs on its own queue, at night")
    rolling.floppy("wrap")
    forge.land("notes", way, delete)
    rolling.floppy("sync")
    assert rolling.head() == forge.origin.head("main") and forge.has("notes") != delete


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("delete", [True, False])
def test_the_next_pull_request_has_only_what_is_new(rolling, forge, way, delete):
    wrap(rolling, "cart")
    other_work_lands(rolling, forge, "mail")
    wrap(rolling, "basket")
    forge.land("notes", way, delete)
    wrap(rolling, "till")
    proposed = forge.origin.git("diff", "--name-only", "main...notes").split()
    assert proposed == [f"{MEMORY}/MEMORY.md", f"{MEMORY}/till.md"]
    forge.land("notes")
    rolling.floppy("sync")
    assert rolling.head() == forge.origin.head("main")


@pytest.mark.parametrize("pull", [(), ("--no-rebase",)])
def test_also_after_a_branch_that_was_named_once(repo, forge, pull):
    wrap(repo, "cart", "--branch", "once")
    repo.floppy("update", "cart", "The cart job runs on its own queue, at night")
    repo.floppy("wrap", "--branch", "once")
    forge.land("once")
    assert "has landed" in repo.floppy("wrap", "--branch", "once").out and not forge.has("once")
    if pull:
        repo.git("pull", "-q", "--no-edit", *pull)
    repo.floppy("sync")
    assert repo.head() == forge.origin.head("main")


def test_two_people_share_it_and_a_removal_reaches_it(world, rolling, forge):
    bo = person(world, forge.origin, "bo")
    bo.floppy("config", "set", "--local", "wrap_branch", "notes")
    wrap(rolling, "cart")
    wrap(bo, "till")
    other_work_lands(rolling, forge, "mail")
    wrap(rolling, "basket")
    rolling.floppy("forget", "cart", "--purge")
    rolling.floppy("wrap")
    forge.land("notes")
    for each in (rolling, bo):
        each.floppy("sync")
        assert each.head() == forge.origin.head("main") and sorted(ids(each, "job queue")) == [
            "basket",
            "till",
        ]


def test_the_removal_of_its_only_note_reaches_it(rolling, forge):
    wrap(rolling, "cart")
    other_work_lands(rolling, forge, "mail")
    rolling.floppy("forget", "cart", "--purge")
    rolling.floppy("wrap")
    assert f"{MEMORY}/cart.md" not in forge.origin.files("notes")


def test_a_feature_branch_does_not_go_there(rolling, forge):
    rolling.git("switch", "-qc", "cart")
    assert "origin/cart" in wrap(rolling, "cart").out and not forge.has("notes")


def test_unpushed_code_does_not_go_there(rolling, forge):
    commit_code(rolling, "unfinished")
    assert "next push" in wrap(rolling, "cart").out
    rolling.floppy("sync", code=3)
    assert "unfinished" not in everything_in(forge.origin)


@pytest.mark.parametrize("way", ["squash", "rebase"])
def test_code_that_has_landed_is_not_unpushed(repo, forge, way):
    repo.git("switch", "-qc", "cart")
    commit_code(repo, "cart", "one")
    commit_code(repo, "cart", "two")
    repo.git("push", "-qu", "origin", "cart")
    other_work_lands(repo, forge, "mail")
    forge.land("cart", way)
    forge.clone.git("checkout", "-q", "-B", "later", "origin/main")
    commit_code(forge.clone, "cart", "three")
    forge.clone.git("push", "-q", "origin", "later")
    forge.land("later")
    assert "has landed" in repo.floppy("sync").out
    repo.git("fetch", "-q", "--prune")
    remember(repo, "cart")
    offered = re.search(r"git floppy wrap --branch [\w-]+", repo.floppy("wrap", code=3).err)[0]
    assert "waiting" not in repo.floppy("status").out
    repo.run("sh", "-c", offered)
    wrap(repo, "basket", "--branch", "cart-notes")
    forge.land("cart-notes")
    assert {f"{MEMORY}/cart.md", f"{MEMORY}/basket.md"} <= set(forge.origin.files("main"))
    assert forge.origin.show("cart.py", "main") == "three\n"


def test_main_is_level_after_its_own_code_went_through_a_pull_request(repo, forge):
    commit_code(repo, "cart", "one")
    commit_code(repo, "cart", "two")
    repo.git("push", "-q", "origin", "main:cart")
    forge.land("cart")
    repo.floppy("sync")
    assert repo.head() == forge.origin.head("main")


def reviewed(forge, change):
    forge.clone.git("fetch", "-q")
    forge.clone.git("checkout", "-q", "--detach", "origin/notes")
    forge.clone.run("sh", "-c", f"cd {MEMORY} && {change}")
    forge.clone.git("commit", "-qam", "Review")
    forge.clone.git("push", "-q", "origin", "HEAD:notes")


@pytest.mark.parametrize("delete", [True, False])
@pytest.mark.parametrize(
    "change", ["sed -i.bak s/own/OWN/ cart.md", "rm till.md && sed -i.bak /till/d MEMORY.md"]
)
def test_what_a_reviewer_changed_holds(rolling, forge, change, delete):
    remember(rolling, "till")
    wrap(rolling, "cart")
    reviewed(forge, change)
    forge.land("notes", delete=delete)
    wrap(rolling, "later", "--no-push")
    rolling.floppy("sync")
    assert rolling.head("HEAD~") == forge.origin.head("main") and ids(rolling, "later") == ["later"]


def test_a_later_edit_of_ours_still_conflicts_with_the_reviewers(rolling, forge):
    wrap(rolling, "cart")
    reviewed(forge, "sed -i.bak s/own/OWN/ cart.md")
    forge.land("notes")
    rolling.floppy("update", "cart", "The cart job runs on the mail queue")
    assert "conflict" in rolling.floppy("wrap", "--json", code=3).rules()
    assert "mail queue" in rolling.read(f"{MEMORY}/cart.md")


def test_a_branch_that_carries_its_wraps_is_told_how_to_drop_them(rolling, forge):
    wrap(rolling, "cart")
    rolling.git("switch", "-qc", "fix")
    commit_code(rolling, "fix")
    (finding,) = (x for x in wrap(rolling, "fix", "--json").json["findings"] if x["rule"] == "carried")
    rolling.run("sh", "-c", finding["hint"].partition("run: ")[2])
    assert rolling.git("diff", "--name-only", "origin/main").split() == [f"{MEMORY}/fix.md", "fix.py"]
    assert "carried" not in rolling.floppy("start").out


def test_a_note_sent_to_another_branch_is_in_review(repo, forge):
    wrap(repo, "cart", "--branch", "once")
    assert "(on origin/once)" in repo.floppy("status").out and "unpublished" not in repo.floppy("start").out


def test_a_pointer_in_review_gives_way_to_a_newer_one(world, rolling, forge):
    rolling.git("switch", "-qc", "cart")
    wrap(rolling, "cart")
    forge.land("cart")
    rolling.git("switch", "-q", "main")
    bo = person(world, forge.origin, "bo")
    bo.floppy("wrap", "--branch", "notes")
    rolling.floppy("sync")
    rolling.floppy("update", "cart", "Carts share the mail queue")
    rolling.floppy("wrap")
    forge.land("notes")
    rolling.floppy("sync")
    assert "own queue" not in rolling.floppy("start").out
    rolling.floppy("wrap")
    assert rolling.read(f"{MEMORY}/MEMORY.md").count("cart.md") == 1


def test_a_pointer_that_is_added_late_gives_way_to_a_newer_one(world, rolling, forge):
    rolling.git("switch", "-qc", "cart")
    wrap(rolling, "cart")
    forge.land("cart")
    rolling.git("switch", "-q", "main")
    bo = person(world, forge.origin, "bo")
    bo.floppy("config", "set", "--local", "wrap_branch", "notes")
    rolling.floppy("sync")
    wrap(rolling, "mail")
    rolling.floppy("update", "cart", "Carts share the mail queue")
    rolling.floppy("wrap")
    wrap(bo, "till")
    forge.land("notes")
    wrap(rolling, "tax")
    index = rolling.read(f"{MEMORY}/MEMORY.md")
    assert index.count("cart.md") == 1 and "Carts share the mail queue" in index


@pytest.mark.parametrize("is_rolling", [False, True])
def test_a_forks_main_is_level_with_where_it_pulls_from(world, repo, forge, is_rolling):
    forge.origin.git("push", "-q", (fork := world.remote("fork")).path, "main")
    repo.git("remote", "add", "mine", fork.path)
    repo.git("config", "remote.pushDefault", "mine")
    if is_rolling:
        repo.floppy("config", "set", "--local", "wrap_branch", "notes")
    other_work_lands(repo, forge, "mail")
    repo.git("pull", "-q")
    assert "published" in wrap(repo, "cart").out
    fork.git("push", "-q", forge.origin.path, f"{'notes' if is_rolling else 'main'}:refs/heads/proposed")
    forge.land("proposed")
    repo.floppy("sync")
    assert repo.head() == forge.origin.head("main")


@pytest.mark.parametrize("side", ["ours", "theirs"])
@pytest.mark.parametrize("how", ["removed in review", "forced off", "closed"])
def test_what_was_turned_down_is_sent_again_only_if_asked(rolling, forge, how, side):
    wrap(rolling, "cart")
    wrap(rolling, "zebra")
    if how == "removed in review":
        reviewed(forge, "rm zebra.md && sed -i.bak /zebra/d MEMORY.md")
        forge.land("notes")
    else:
        forge.origin.git("branch", *(["-f", "notes", "notes~"] if how == "forced off" else ["-D", "notes"]))
    rolling.git("fetch", "-q", "--prune")
    remember(rolling, "later")
    said = rolling.floppy("wrap", code=3).err
    assert "zebra job" not in forge.origin.git("log", "-p", "--all") and "zebra.md" in said
    rolling.run("sh", "-c", re.search(f"git floppy sync --keep {side} .*", said)[0])
    assert f"{MEMORY}/later.md" in forge.origin.files("notes")
    assert (f"{MEMORY}/zebra.md" in forge.origin.files("notes")) == (side == "ours")
    wrap(rolling, "last")


def test_a_note_after_code_that_a_reviewer_changed_goes_by_itself(repo, forge):
    repo.git("switch", "-qc", "notes")
    commit_code(repo, "cart")
    wrap(repo, "till")
    repo.git("push", "-qu", "origin", "notes")
    reviewed(forge, "echo other >../cart.py && sed -i.bak s/own/OWN/ till.md")
    forge.land("notes")
    remember(repo, "cart")
    repo.floppy("wrap", "--branch", "later")
    assert forge.origin.git("diff", "--name-only", "main", "later") == f"{MEMORY}/cart.md"
    wrap(repo, "mail", "--branch", "later")
    assert forge.origin.git("diff", "--name-only", "main", "later").count(".md") == 2


class TestSeveralPeople:
    @pytest.fixture
    def bo(self, world, rolling, forge):
        wrap(rolling, "cart")
        forge.land("notes")
        rolling.floppy("sync")
        bo = person(world, forge.origin, "bo")
        bo.floppy("config", "set", "--local", "wrap_branch", "notes")
        return bo

    @staticmethod
    def update(repo, name, words):
        repo.floppy("update", name, words)
        repo.floppy("wrap")

    def test_a_landed_edit_gives_way_to_the_next(self, rolling, forge, bo):
        for repo, words in ((rolling, "Carts hold fifty"), (bo, "Carts hold sixty")):
            repo.floppy("sync")
            self.update(repo, "cart", words)
            forge.land("notes")
        rolling.floppy("sync")
        assert rolling.head() == forge.origin.head("main")

    def test_lines_of_the_status_file_land_once(self, rolling, forge, bo):
        rolling.append(STATUS, "- Al is on carts\n")
        rolling.floppy("wrap")
        bo.append(STATUS, "- Bo is on tills\n")
        bo.floppy("wrap")
        rolling.write(STATUS, rolling.read(STATUS).replace("is on carts", "has finished"))
        rolling.floppy("wrap")
        forge.land("notes")
        for repo in (rolling, bo):
            repo.floppy("sync")
            assert repo.head() == forge.origin.head("main")

    def test_a_branch_that_was_kept_takes_further_edits(self, rolling, forge, bo):
        self.update(bo, "cart", "Carts hold fifty")
        forge.land("notes", delete=False)
        wrap(rolling, "till")
        self.update(bo, "cart", "Carts hold sixty")
        self.update(rolling, "till", "Tills close at nine")
        self.update(bo, "cart", "Carts hold seventy")
        forge.land("notes")
        assert "seventy" in forge.origin.show(f"{MEMORY}/cart.md", "main")

    @pytest.mark.parametrize("delete", [True, False])
    def test_an_edit_after_a_squash_that_has_only_a_title(self, rolling, forge, bo, delete):
        for words in ("Carts hold fifty", "Carts hold sixty", "Carts hold fifty", "Carts hold ten"):
            wrap(bo, words.split()[-1] + str(len(forge.origin.files("main"))))
            self.update(rolling, "cart", words)
            forge.land("notes", "bare squash", delete=delete)
            assert words in forge.origin.show(f"{MEMORY}/cart.md", "main")
        rolling.floppy("sync")
        assert rolling.head() == forge.origin.head("main")

    def test_the_same_change_by_another_lands_none_of_ours(self, rolling, forge, bo):
        wrap(rolling, "till")
        bo.git("switch", "-qc", "tidy")
        for repo in (rolling, bo):
            repo.floppy("forget", "cart", "--purge")
            repo.floppy("wrap")
        forge.land("tidy")
        rolling.floppy("sync")
        assert ids(rolling, "till") == ["till"]
        wrap(rolling, "mail")
        forge.land("notes")
        assert f"{MEMORY}/till.md" in forge.origin.files("main")


@pytest.fixture
def pair(world, rolling, forge):
    """Two people on main, which has the note `cart` from a feature branch, and no pointer to it."""
    from_a_branch(rolling, forge, "first", "remember", "Carts have a queue", "--name", "cart")
    bo = person(world, forge.origin, "bo")
    bo.floppy("config", "set", "--local", "wrap_branch", "notes")
    return rolling, bo


def from_a_branch(repo, forge, branch, *verb):
    repo.git("fetch", "-q")
    repo.git("switch", "-qc", branch, "--no-track", "origin/main")
    repo.floppy(*verb)
    repo.floppy("wrap")
    forge.land(branch)
    repo.git("switch", "-q", "main")
    repo.floppy("sync")


def cart_pointers(repo):
    return [line for line in repo.read(f"{MEMORY}/MEMORY.md").splitlines() if "cart.md" in line]


def test_a_pointer_follows_two_updates_around_one_pull_request(pair, forge):
    al, bo = pair
    wrap(al, "mail")
    forge.land("notes")
    from_a_branch(bo, forge, "second", "update", "cart", "Carts have two queues")
    wrap(bo, "till")
    from_a_branch(bo, forge, "third", "update", "cart", "Carts have three queues")
    forge.land("notes")
    al.floppy("sync")
    assert "three queues" in al.floppy("start").out
    wrap(al, "tax")
    assert cart_pointers(al) == ["- [cart](cart.md) — Carts have three queues"]


def test_a_pointer_that_is_renewed_late_gives_way_to_a_newer_one(pair, forge):
    al, bo = pair
    wrap(al, "mail")
    forge.land("notes")
    from_a_branch(bo, forge, "second", "update", "cart", "Carts have two queues")
    al.floppy("sync")
    wrap(al, "tax")
    al.floppy("update", "cart", "Carts have three queues")
    al.floppy("wrap")
    wrap(bo, "till")
    forge.land("notes")
    bo.floppy("sync")
    assert cart_pointers(bo) == ["- [cart](cart.md) — Carts have three queues"]


def test_two_people_add_one_pointer_around_an_update(pair, forge):
    al, bo = pair
    wrap(al, "mail")
    from_a_branch(bo, forge, "second", "update", "cart", "Carts have two queues")
    wrap(bo, "till")
    forge.land("notes")
    bo.floppy("sync")
    assert cart_pointers(bo) == ["- [cart](cart.md) — Carts have two queues"]


def test_a_pointer_that_lands_after_its_note_was_forgotten_goes(pair, forge):
    al, bo = pair
    wrap(al, "mail")
    from_a_branch(bo, forge, "second", "forget", "cart")
    forge.land("notes")
    bo.floppy("sync")
    assert "cart.md" not in bo.floppy("start").out
    wrap(bo, "till")
    assert cart_pointers(bo) == [] and bo.floppy("lint").code == 0


def test_a_remark_below_a_pointer_keeps_it_from_going(pair, forge):
    al, bo = pair
    wrap(al, "mail")
    index = f"{MEMORY}/MEMORY.md"
    al.write(index, al.read(index).replace("Carts have a queue\n", "Carts have a queue\n  - Ask Dana\n"))
    al.floppy("wrap")
    from_a_branch(bo, forge, "second", "forget", "cart")
    forge.land("notes")
    bo.floppy("sync")
    wrap(bo, "till")
    assert "Carts have a queue\n  - Ask Dana\n" in bo.read(index)


def test_a_pointer_in_own_words_that_is_put_back_stays(pair, forge):
    al, bo = pair
    warning = "- [cart](cart.md) — NEVER empty it"
    al.append(f"{MEMORY}/MEMORY.md", f"{warning}\n")
    for number in ("two", "three"):
        wrap(al, f"mail-{number}")
        forge.land("notes")
        from_a_branch(bo, forge, number, "update", "cart", f"Carts have {number} queues")
        al.floppy("sync")
    wrap(al, "tax")
    al.write(f"{MEMORY}/MEMORY.md", al.read(f"{MEMORY}/MEMORY.md").replace(cart_pointers(al)[0], warning))
    al.floppy("wrap")
    assert cart_pointers(al) == [warning]


def test_a_wrap_of_pointers_alone_is_known_in_a_squash(pair, forge):
    bo, al = pair  # the squash's author is not the wrap's
    al.floppy("wrap")
    forge.land("notes", "bare squash")
    bo.floppy("sync")
    index = f"{MEMORY}/MEMORY.md"
    bo.write(index, bo.read(index).replace("Carts have a queue", "read this first"))
    bo.floppy("wrap")
    forge.land("notes", "bare squash")
    al.floppy("sync")
    assert al.head() == forge.origin.head("main")
    assert cart_pointers(al) == ["- [cart](cart.md) — read this first"]


def test_a_pointer_follows_a_new_note_of_the_same_name(pair, forge):
    al, bo = pair
    wrap(al, "mail")
    from_a_branch(bo, forge, "second", "forget", "cart")
    from_a_branch(bo, forge, "third", "remember", "Baskets are emptied at midnight", "--name", "cart")
    forge.land("notes")
    bo.floppy("sync")
    assert "have a queue" not in bo.floppy("start").out
    wrap(bo, "till")
    assert cart_pointers(bo) == ["- [cart](cart.md) — Baskets are emptied at midnight"]


def test_a_note_forgotten_while_its_pointer_waits_is_recovered_without_one(pair, forge):
    al, bo = pair
    wrap(al, "mail")
    forge.land("notes")
    from_a_branch(bo, forge, "second", "update", "cart", "Carts have two queues")
    from_a_branch(bo, forge, "third", "forget", "cart")
    from_a_branch(bo, forge, "fourth", "recover", "cart")
    assert cart_pointers(bo) == []
    wrap(bo, "till")
    assert cart_pointers(bo) == ["- [cart](cart.md) — Carts have two queues"]


def test_a_name_taken_on_main_has_one_pointer(pair, forge):
    al, bo = pair
    wrap(al, "mail")
    from_a_branch(bo, forge, "second", "forget", "cart")
    bo.floppy("remember", "Baskets are emptied at midnight", "--name", "cart")
    forge.land("notes")
    bo.floppy("wrap")
    bo.floppy("wrap")
    assert cart_pointers(bo) == ["- [cart](cart.md) — Baskets are emptied at midnight"]


def test_a_reviewer_rewords_a_wrap_of_pointers_alone(pair, forge):
    _, bo = pair
    bo.floppy("wrap")
    reviewed(forge, "sed -i.bak 's/Carts have a queue/read this first/' MEMORY.md")
    forge.land("notes", "bare squash")
    bo.floppy("sync")
    assert bo.head() == forge.origin.head("main")
    assert cart_pointers(bo) == ["- [cart](cart.md) — read this first"]


def test_words_in_the_index_that_were_turned_down_are_not_sent_again(rolling, forge):
    wrap(rolling, "cart")
    forge.land("notes")
    rolling.floppy("sync")
    index = f"{MEMORY}/MEMORY.md"
    rolling.write(index, rolling.read(index).replace("its own queue", "the moon"))
    rolling.floppy("wrap")
    forge.origin.git("branch", "-D", "notes")
    said = rolling.floppy("sync", code=3).err
    rolling.run("sh", "-c", re.search("git floppy sync --keep theirs .*", said)[0])
    assert not forge.has("notes") and rolling.head() == forge.origin.head("main")


@pytest.mark.parametrize("is_updated", [False, True])
@pytest.mark.parametrize("later", [(), ("mail", "till")])
def test_a_forget_that_is_undone_leaves_the_index_as_it_was(rolling, forge, is_updated, later):
    for name in ("cart", *later):
        wrap(rolling, name)
    forge.land("notes")
    if is_updated:
        from_a_branch(rolling, forge, "second", "update", "cart", "Carts have two queues")
    rolling.git("fetch", "-q")
    rolling.git("switch", "-qc", "third", "--no-track", "origin/main")
    rolling.floppy("forget", "cart")
    rolling.floppy("recover", "cart")
    assert rolling.git("status", "--porcelain") == ""
