import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import INDEX, LOCK, pointer_targets, publish_past_hooks, token


def test_index_adds_by_name_drops_the_dead_and_keeps_the_rest(repo):
    for name in "acm":
        repo.write(f"{MEMORY}/{name}.md", note_text(name, description=f"{name} [x](y.md) " + "word " * 60))
    repo.write(
        INDEX,
        "# Title\r\n\r\nProse.\r\n- [A](a.md) — mine\r\n- [Gone](gone.md)\r\n- [M](m.md)\r\n\r\nEnd.\r\n",
    )
    before = repo.read(INDEX)
    assert repo.floppy("index", "--check", "--json", code=1).json["added"] == [f"{MEMORY}/c.md"]
    assert repo.read(INDEX) == before
    repo.floppy("index")
    new = repo.read(INDEX).split("\r\n")[4]
    assert repo.read(INDEX) == before.replace("- [Gone](gone.md)", new)
    assert new.startswith("- [c](c.md) — c x word") and len(new) <= 170
    repo.floppy("index", "--check")


def test_two_branches_that_add_notes_merge_with_no_driver(repo):
    for name in "bdfhkm":
        repo.add_note(name)
    repo.commit()
    repo.floppy("hooks", "uninstall")
    for name in "cj":
        repo.git("switch", "-q", "-c", name, "main")
        repo.write(f"{MEMORY}/{name}.md", note_text(name))
        repo.floppy("index")
        repo.commit()
    repo.git("merge", "-q", "c")
    assert pointer_targets(repo.read(INDEX)) == [f"{name}.md" for name in "bcdfhjkm"]


def test_raise_lifts_just_the_full_ceilings_and_ignores_grandfathered_notes(repo):
    repo.write(f"{MEMORY}/old.md", note_text("old").ljust(9000))
    repo.write(f"{MEMORY}/new.md", note_text("new").ljust(1000))
    lock = (
        "# ours\r\nchars_max = {} # why\r\nnote_chars_max={}\r\npointers_max=50\r\ngrandfathered=old.md\r\n"
    )
    repo.write(LOCK, lock.format(10400, 900))
    assert repo.floppy("quota", "raise", "--json").json["raised"] == {
        "chars_max": 30000,
        "note_chars_max": 1500,
    }
    assert repo.read(LOCK) == lock.format(30000, 1500)
    assert "none was raised" in repo.floppy("quota", "raise").out
    gauges = {use["key"]: use["percent"] for use in repo.floppy("quota", "--json").json["quota"]}
    assert (gauges["chars_max"], gauges["note_chars_max"]) == (33, 66)


def test_raise_seeds_a_missing_lock_once_there_are_notes(repo):
    repo.floppy("quota", "raise", code=1)
    repo.add_note("one")
    repo.floppy("wrap", "--raise")
    assert "note_chars_max=5000" in repo.show(LOCK, "origin/main")


def test_a_quota_refusal_offers_a_raise_and_a_refused_raise_writes_nothing(repo):
    repo.write(LOCK, "chars_max=50\n")
    publish_past_hooks(repo)
    repo.add_note("one")
    refusal = repo.floppy("wrap", code=1).err
    assert "git floppy wrap --raise" in refusal and "prune" not in refusal
    repo.add_note("me", type="user")
    repo.floppy("wrap", "--raise", code=1)
    assert repo.read(LOCK) == "chars_max=50\n"


def test_a_named_note_takes_a_raise_only_if_it_needs_it(repo):
    repo.write(LOCK, "chars_max=500\n")
    publish_past_hooks(repo)
    repo.write(f"{MEMORY}/small.md", note_text("small"))
    repo.write(f"{MEMORY}/large.md", note_text("large", "x" * 600))
    repo.floppy("quota", "raise")
    repo.floppy("wrap", f"{MEMORY}/small.md")
    assert repo.show(LOCK) == "chars_max=500\n"
    repo.floppy("wrap", f"{MEMORY}/large.md")
    assert repo.git("status", "--porcelain") == ""


def test_index_drops_only_what_is_a_dead_pointer(repo):
    repo.write("docs/design.md", "")
    kept = "- [Design](docs/design.md)\n- [Home](~/notes/x.md)\n\nFor example:\n\n    - [Title](file.md)\n\n"
    repo.write(INDEX, kept + "- [Gone](gone.md) — a hook\n  that was wrapped\n")
    repo.floppy("index")
    assert repo.read(INDEX) == kept


def test_index_does_not_copy_a_secret(repo):
    repo.write(f"{MEMORY}/key.md", note_text("key", description=token()))
    repo.floppy("index")
    assert repo.read(INDEX).endswith("- [key](key.md)\n")


def test_the_lock_is_committed_although_the_project_ignores_lock_files(repo, origin):
    repo.append(".git/info/exclude", "*.lock\n")
    repo.add_note("one")
    repo.floppy("wrap", "--raise")
    assert LOCK in origin.files("main")


@pytest.mark.parametrize(("is_published", "label"), [(True, "why"), (False, "…")])
def test_a_rule_outlives_the_note_that_it_refers_to(repo, is_published, label):
    if is_published:
        repo.add_note("gone")
        repo.floppy("wrap")
        repo.git("rm", "--quiet", f"{MEMORY}/gone.md")
    repo.write(INDEX, "- Never deploy on Friday, see [why](gone.md)\n")
    repo.floppy("index")
    assert repo.read(INDEX) == f"- Never deploy on Friday, see {label}\n"


def test_a_hard_rule_is_one_again_when_it_is_recovered_and_so_is_its_successor(repo):
    repo.floppy("remember", "Never drop orders", "--name", "orders")
    line = "- [orders](orders.md) — Never drop orders\n"
    repo.write(INDEX, f"# Memory\n\n## Hard rules\n{line}\n## Ops\n")
    repo.floppy("remember", "Use the VPN", "--name", "vpn")
    repo.floppy("wrap")
    index, note = repo.read(INDEX), repo.read(f"{MEMORY}/orders.md")
    repo.floppy("forget", "orders")
    repo.floppy("recover", "orders")
    assert (repo.read(INDEX), repo.read(f"{MEMORY}/orders.md")) == (index, note)
    repo.floppy("remember", "Never drop tables", "--name", "tables", "--supersedes", "orders")
    assert repo.read(INDEX) == index.replace("orders", "tables")


@pytest.mark.parametrize("verb", ["forget vpn", "forget vpn --purge", "remember Tailscale --supersedes vpn"])
def test_lines_below_a_pointer_are_quoted_when_they_go(repo, verb):
    repo.floppy("remember", "Use the VPN", "--name", "vpn")
    repo.append(INDEX, "  - Never on Fridays\n")
    assert "Never on Fridays" in repo.floppy(*verb.split()).text
