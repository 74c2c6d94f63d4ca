"""Notes with the code: a branch adds its notes and nothing else."""

import pytest

from support.forge import Forge, commit_code, remember
from support.sandbox import MEMORY, note_text
from support.scenes import INDEX, LOCK, everything_in, pointer_targets, publish_past_hooks


def with_notes(code, number):
    for n in range(number):
        code.add_note(f"shelf{n}")
    code.floppy("init")
    code.floppy("wrap")
    return code


def test_a_note_is_one_new_file_that_every_reader_sees(repo):
    repo.git("switch", "-qc", "cart")
    remember(repo, "cart")
    repo.write(f"{MEMORY}/by-hand.md", note_text("by-hand"))
    repo.floppy("update", "cart", "--name", "basket")
    repo.floppy("wrap")
    assert repo.git("diff", "--name-only", "main").split() == [f"{MEMORY}/basket.md", f"{MEMORY}/by-hand.md"]
    assert pointer_targets(repo.floppy("start").out) == ["basket.md", "by-hand.md"]
    assert "orphan" not in repo.floppy("lint", "--json").rules("warning")


def test_the_default_branch_adds_the_pointers_of_what_remember_wrote(repo):
    repo.git("switch", "-qc", "cart")
    remember(repo, "cart")
    repo.floppy("index")
    repo.write(f"{MEMORY}/by-hand.md", note_text("by-hand"))
    repo.floppy("wrap")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "cart")
    orphans = [x["path"] for x in repo.floppy("lint", "--json").json["findings"] if x["rule"] == "orphan"]
    assert orphans == [f"{MEMORY}/by-hand.md"]
    assert "adding 1 pointer" in repo.floppy("wrap").err
    assert pointer_targets(repo.show(INDEX, "origin/main")) == ["cart.md"]
    assert "nothing new to commit" in repo.floppy("wrap").out


def test_a_default_branch_of_any_name_gets_pointers_at_once(machine, world):
    repo = machine.new_repo("other", "--initial-branch=trunk", remote=world.remote("other"))
    repo.floppy("init")
    repo.floppy("wrap")
    remember(repo, "cart")
    assert pointer_targets(repo.read(INDEX)) == ["cart.md"]


def landed_notes(repo, *names):
    repo.git("switch", "-qc", "many")
    for name in names:
        remember(repo, name)
    repo.floppy("wrap")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "many")


def test_owed_pointers_bring_their_own_room_and_stop_where_an_agent_would(repo):
    repo.write(LOCK, "pointers_max=1\n")
    repo.append(".floppy/config", "index_lines_max=5\n")
    publish_past_hooks(repo)
    landed_notes(repo, "a", "b", "c", "d")
    run = repo.floppy("wrap")
    assert pointer_targets(repo.show(INDEX)) == ["a.md", "b.md", "c.md"] and "index --split" in run.err
    assert repo.show(LOCK) == "pointers_max=15\n" and "d.md" in repo.floppy("start").out


def test_owed_pointers_do_not_take_along_an_index_that_was_not_named(repo, origin):
    landed_notes(repo, "a")
    repo.append(INDEX, "\nHalf a thought.\n")
    repo.write("docs/statuses/NOW.md", "# Now\n\nCarts.\n")
    repo.floppy("wrap", "docs/statuses/NOW.md")
    assert "Half a thought" not in everything_in(origin)


class TestWaiting:
    @pytest.fixture
    def behind_code(self, repo):
        repo.git("switch", "-qc", "cart")
        commit_code(repo, "cart")
        remember(repo, "cart")
        return repo

    def test_it_is_no_failure_but_to_sync(self, behind_code, origin):
        (result,) = behind_code.floppy("wrap", "--json").json["repositories"]
        assert result["commit"] and result["published"] is False and "next push" in result["summary"]
        assert "cart" not in everything_in(origin)
        assert f"waiting: {MEMORY}/cart.md" in behind_code.floppy("status").out
        assert "waiting for your next push" in behind_code.floppy("start").out
        behind_code.floppy("sync", code=3)
        behind_code.floppy("wrap", "--branch", "other", code=3)
        behind_code.git("push", "-qu", "origin", "cart")
        assert "waiting" not in behind_code.floppy("status").out

    def test_with_no_network(self, behind_code, origin):
        origin.path.rename(origin.path.with_name("away"))
        assert "next push" in behind_code.floppy("wrap").out

    def test_wraps_that_wait_together_are_folded_for_that_push(self, behind_code, origin):
        behind_code.floppy("wrap")
        behind_code.floppy("update", "cart", "The cart job runs in the main process")
        behind_code.floppy("wrap")
        behind_code.git("push", "-qu", "origin", "cart")
        assert "own queue" not in everything_in(origin)

    @pytest.mark.parametrize("way", ["rebase", "merge"])
    def test_after_taking_in_main(self, behind_code, way):
        repo = behind_code
        repo.floppy("wrap")
        repo.git("push", "-qu", "origin", "cart")
        repo.git("switch", "-q", "main")
        commit_code(repo, "other")
        repo.git("push", "-q")
        repo.git("switch", "-q", "cart")
        repo.git(way, "main")
        remember(repo, "basket")
        assert "next push" in repo.floppy("wrap").out


class TestQuota:
    @pytest.mark.parametrize(("notes", "ceiling"), [(3, 13), (150, 165)])
    def test_the_first_lock_has_room(self, code, notes, ceiling):
        repo = with_notes(code, notes)
        assert f"pointers_max={ceiling}\n" in repo.read(LOCK)
        remember(repo, "cart")
        assert repo.floppy("wrap", "--json").rules("warning") == []

    def test_branches_that_raise_it_by_different_needs_merge(self, world, code, origin):
        repo = with_notes(code, 3)
        repo.write(LOCK, repo.read(LOCK).replace("chars_max=15000", "chars_max=300"))
        publish_past_hooks(repo)
        forge = Forge(world, origin)
        for branch, sizes in (("small", [40]), ("large", [900, 2000, 3000]), ("huge", [5200])):
            repo.git("switch", "-qc", branch, "main")
            for size in sizes:
                repo.floppy("remember", f"{branch}{size} " + "x" * size, "--name", f"{branch}{size}")
            repo.floppy("wrap", "--raise")
        for branch in ("large", "huge", "small"):
            forge.land(branch)
        assert "\nchars_max=15000\n" in origin.show(LOCK, "main")


def test_two_branches_reword_notes_whose_pointers_touch(world, repo, origin):
    for name in ("cart", "till"):
        remember(repo, name)
    repo.floppy("wrap")
    forge = Forge(world, origin)
    for name in ("cart", "till"):
        repo.git("switch", "-qc", name, "main")
        for days in ("Mondays", "Fridays"):
            repo.floppy("update", name, f"The {name} job runs on {days}")
            repo.floppy("wrap")
        assert repo.git("diff", "--name-only", "main") == f"{MEMORY}/{name}.md"
    for name in ("cart", "till"):
        forge.land(name)
    repo.git("switch", "-q", "main")
    repo.git("pull", "-q")
    assert repo.floppy("start").out.count("runs on Fridays") == 2
    assert "renewing 2 pointers" in repo.floppy("wrap", "--no-push").err
    assert repo.show(INDEX).count("runs on Fridays") == 2 and "renewing" not in repo.floppy("check").text


class TestFromMain:
    @pytest.fixture
    def cart(self, repo):
        repo.add_note("old")
        repo.floppy("wrap")
        return repo.worktree("cart", "-b", "cart")

    @pytest.mark.parametrize("is_staged", [False, True])
    def test_named_notes_move_so_that_the_main_checkout_can_pull(self, world, repo, origin, cart, is_staged):
        repo.add_note("mine")
        repo.append(f"{MEMORY}/old.md", "More.\n")
        if is_staged:
            repo.git("add", "-A")
        cart.floppy("wrap", "--from-main", f"{MEMORY}/mine.md", repo / MEMORY / "old.md")
        assert cart.git("diff", "--name-only", "main").split() == [f"{MEMORY}/mine.md", f"{MEMORY}/old.md"]
        assert repo.git("status", "--porcelain") == ""
        Forge(world, origin).land("cart")
        repo.git("pull", "-q")
        assert "adding 1 pointer" in repo.floppy("wrap", "--no-push").err

    def test_a_new_description_leaves_the_index_alone(self, repo, cart):
        repo.floppy("update", "old", "--description", "Newer words")
        cart.floppy("wrap", "--from-main", f"{MEMORY}/old.md")
        assert cart.git("diff", "--name-only", "main") == f"{MEMORY}/old.md"
        assert "Newer words" in cart.floppy("start").out and repo.git("status", "--porcelain") == ""

    def test_another_branchs_note_stays(self, repo, cart):
        repo.add_note("mine")
        repo.add_note("theirs")
        run = cart.floppy("wrap", "--from-main", f"{MEMORY}/mine.md")
        assert "theirs.md" in run.err and f"{MEMORY}/theirs.md" not in cart.files()
        assert pointer_targets(repo.read(INDEX)) == ["old.md", "theirs.md"]

    def test_a_pointer_with_words_of_its_own_comes_along(self, repo, cart):
        repo.write(f"{MEMORY}/mine.md", note_text("mine"))
        repo.append(INDEX, "- [mine](mine.md) — read before any refund\n")
        cart.floppy("wrap", "--from-main", f"{MEMORY}/mine.md")
        assert "read before any refund" in cart.show(INDEX)

    @pytest.mark.parametrize("obstacle", ["namesake", "hook"])
    def test_a_refusal_moves_nothing(self, repo, cart, obstacle):
        repo.add_note("mine")
        before = repo.git("status", "--porcelain")
        if obstacle == "hook":
            repo.write(".git/hooks/commit-msg", "#!/bin/sh\nexit 1\n").chmod(0o755)
        else:
            cart.add_note("mine", "Another fact.")
        cart.floppy("wrap", "--from-main", f"{MEMORY}/mine.md", code=1)
        assert repo.git("status", "--porcelain") == before
