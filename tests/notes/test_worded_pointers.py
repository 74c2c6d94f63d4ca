"""A pointer in someone's own words is kept, or else quoted in the reply."""

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import INDEX

WORDED = "- [cache](cache.md) — read this first,\n  and then ask\n- [The TTL](cache.md) — sixty\n"


@pytest.fixture
def curated(repo):
    repo.write(f"{MEMORY}/cache.md", note_text("cache", pointer="mine", archived="no"))
    repo.write(f"{MEMORY}/ops/INDEX.md", "# ops\n")
    repo.append(INDEX, f"- [ops](ops/INDEX.md)\n{WORDED}")
    return repo


def test_forget_and_recover_keep_all_its_lines_and_the_notes_own_fields(curated):
    before = curated.read(f"{MEMORY}/cache.md")
    curated.floppy("forget", "cache")
    curated.floppy("recover", "cache")
    assert WORDED in curated.read(INDEX) and curated.read(f"{MEMORY}/cache.md") == before


def test_all_its_lines_go_along_to_another_index(curated):
    curated.floppy("update", "cache", "--half", "ops")
    assert WORDED in curated.read(f"{MEMORY}/ops/INDEX.md")


def test_it_stays_when_a_link_in_the_description_follows_a_move(repo):
    repo.floppy("remember", "The cache is redis", "--name", "cache")
    repo.floppy("remember", "Roll back as in [[cache]]", "--name", "rollback")
    repo.write(INDEX, repo.read(INDEX).replace("Roll back as in cache", "only with approval"))
    repo.floppy("update", "cache", "--name", "redis")
    assert "(rollback.md) — only with approval" in repo.read(INDEX)


def test_the_reply_quotes_it_when_a_new_description_takes_its_place(curated):
    assert "read this first" in curated.floppy("update", "cache", "--description", "New words").err


def test_a_rule_stays_in_its_section_through_a_move_and_is_quoted_when_its_note_goes(curated):
    curated.write(f"{MEMORY}/wipe.md", note_text("wipe"))
    curated.append(INDEX, "\n## Hard rules\n\n- [Never wipe](wipe.md) — ever\n")
    curated.floppy("update", "wipe", "--half", "ops")
    assert curated.read(INDEX).endswith("## Hard rules\n\n- [Never wipe](ops/wipe.md) — ever\n")
    assert "[Never wipe](ops/wipe.md) — ever" in curated.floppy("forget", "wipe").err


def test_a_folders_hook_in_someones_own_words_is_left_alone(repo):
    repo.floppy("remember", "Deploys need the VPN", "--name", "deploys", "--half", "ops")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.write(f"{MEMORY}/ops/INDEX.md", "- [deploys](deploys.md) — Deploys need the VPN\n")
    line = "- [Ops](ops/INDEX.md) — deploys, the rota, never restart the primary, …\n"
    repo.write(f"{MEMORY}/MEMORY.md", f"{line}- [salary](salary.md) — Ninety thousand\n")
    repo.floppy("update", "deploys", "--name", "production-deploy-checklist")
    repo.floppy("forget", "salary")
    assert repo.read(f"{MEMORY}/MEMORY.md") == line


def test_a_new_note_that_is_moved_by_hand_keeps_it_and_a_deleted_one_has_it_quoted(repo):
    for name in ("vpn", "seed"):
        repo.floppy("remember", f"About {name}", "--name", name)
    index = f"{MEMORY}/MEMORY.md"
    repo.write(
        index, "- [Seed](seed.md) — Omar has the dump\n- [VPN](vpn.md) — via Zurich\n  - not on Friday\n"
    )
    (repo / MEMORY / "vpn.md").rename(repo / MEMORY / "tunnel.md")
    (repo / MEMORY / "seed.md").unlink()
    assert "Omar has the dump" in repo.floppy("index").out
    assert repo.read(index) == "- [VPN](tunnel.md) — via Zurich\n  - not on Friday\n"


def test_a_new_note_does_not_take_over_the_pointer_or_links_of_one_that_was_moved_by_hand(repo):
    repo.floppy("remember", "Deploys need the VPN", "--name", "deploy")
    repo.floppy("remember", "See [[deploy]]", "--name", "guide")
    index = f"{MEMORY}/MEMORY.md"
    repo.write(index, repo.read(index).replace("Deploys need the VPN", "ask ops first"))
    repo.floppy("wrap")
    (repo / MEMORY / "deploy.md").rename(repo / MEMORY / "vpn.md")
    repo.floppy("remember", "Ship with make", "--name", "deploy")
    assert "(vpn.md) — ask ops first" in repo.read(index) and "(deploy.md) — Ship with make" in repo.read(
        index
    )
    assert "See [[vpn]]" in repo.read(f"{MEMORY}/guide.md")


def test_a_pointer_does_not_come_back_as_a_rule_because_a_rule_linked_to_its_note(repo):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.append(INDEX, "\n## Hard rules\n- Never deploy without [the VPN](vpn.md) on Fridays\n")
    repo.floppy("forget", "vpn")
    repo.floppy("recover", "vpn")
    assert "[vpn](vpn.md)" in repo.read(INDEX).partition("# Notes")[2]


@pytest.mark.parametrize("options", [("update", "db"), ("remember", "--key", "db", "--replace")])
def test_a_rule_in_your_own_words_outlasts_its_notes_text(repo, options):
    repo.floppy("remember", "Migrations run on production at night", "--key", "db")
    rule = "## Hard rules\n- [db](db.md) — NEVER drop a production table\n  - not even an empty one\n"
    repo.write(INDEX, f"# Memory index\n\n{rule}")
    assert "see that it still holds" in repo.floppy(*options, "Migrations run by day").err
    assert rule in repo.read(INDEX)


def test_one_word_that_a_text_loses_takes_no_lines_from_its_pointer(repo):
    repo.floppy("remember", "Migrations run on production", "--name", "db", "--description", "Migrations")
    entry = "- [db](db.md) — ask Dana before you drop a production table\n  - even an empty one\n"
    repo.write(INDEX, f"# Memory index\n\n{entry}")
    repo.floppy("update", "db", "Migrations run on prod")
    assert entry in repo.read(INDEX)
