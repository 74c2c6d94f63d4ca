"""A note that git ignores stays here, wherever a verb moves the others."""

from support.sandbox import MEMORY
from support.scenes import INDEX, LOCK, everything_in


def ignore(repo, name):
    repo.append(".git/info/exclude", f"/{MEMORY}/{name}.md\n")


def fill(repo):
    repo.write(LOCK, "pointers_max=8\n")
    for name in ("pay", *"abcdefg"):
        repo.add_note(name, f"About {name}.")


def test_a_migration_does_not_take_it_to_a_store(repo, store):
    repo.write(f"{MEMORY}/pay.md", "The lead earns 90k\n")
    ignore(repo, "pay")
    repo.floppy("config", "set", "public_repo", str(store.path))
    repo.floppy("config", "set", "project_key", "acme")
    for _ in range(2):
        assert repo.floppy("store", "--migrate", "--json", code=1).rules() == ["ignored"]
    (repo / f"{MEMORY}/pay.md").unlink()
    repo.floppy("store", "--migrate")


def test_a_split_leaves_it_and_a_move_is_refused(repo, origin):
    fill(repo)
    ignore(repo, "pay")
    assert repo.floppy("update", "pay", "--half", "hr", "--json", code=1).rules() == ["ignored"]
    assert f"{MEMORY}/pay.md" not in repo.floppy("index", "--split", "--json").json["moved"]
    repo.floppy("wrap", "--raise")
    assert "pay" not in everything_in(origin)


def test_the_hook_that_a_split_wrote_may_not_list_a_note_that_has_left_by_hand(repo, origin):
    fill(repo)
    repo.floppy("index", "--split")
    (repo / f"{MEMORY}/project/pay.md").unlink()
    half = f"{MEMORY}/project/INDEX.md"
    repo.write(half, "".join(x for x in repo.read(half).splitlines(keepends=True) if "pay" not in x))
    assert repo.floppy("wrap", "--raise", "--json", code=1).rules() == ["made-private"]
    repo.write(INDEX, repo.read(INDEX).replace("pay, ", ""))
    repo.floppy("wrap", "--raise")
    assert "pay" not in everything_in(origin)
