from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from git_floppy.base.errors import Unreadable
from git_floppy.memory import usage, usage_records
from support.sandbox import MEMORY
from support.scenes import ids


def standing(*events):
    return reduce(usage.Standing.after, events, usage.Standing(0.7))


def test_the_fold():
    assert standing("passed", "failed", "unused").as_json() == {
        "confidence": 0.65, "usefulness": 0.75, "strikes": 1, "recalled": 3, "used": 2,
    }  # fmt: skip
    assert not standing(*["unused"] * 3, "failed", "unused").dormant
    assert standing(*["unused"] * 4, "passed").dormant
    assert not standing(*["unused"] * 4, "recovered").dormant
    assert standing(*["passed"] * 10_000).weight < 2 * standing().weight


@given(st.text() | st.text('{}[]",:1 ').map(lambda text: f'{{"events": [{text}]}}'))
def test_a_record_is_read_or_refused(text):
    try:
        assert all(isinstance(event.note, str) for event in usage_records.parse(text))
    except Unreadable as error:
        assert "usage record" in error.message


def test_used_notes_gain_and_missing_ones_leave_until_recovered(repo):
    notes = [repo.add_note(name, "zebra").read_bytes() for name in ("one", "two")]
    repo.add_note("best", "A zebra has stripes and grazes.")
    for _ in range(4):
        assert "one" in repo.floppy("list", "--ids").out
        told = repo.floppy(
            "feedback", "--recalled", "one,two", "--used", "two", "--outcome", "pass", "--json"
        )
    assert told.json["dormant"] == ["one"]
    assert ids(repo, "zebra") == ids(repo, "--mode", "prime") == ["two", "best"]
    assert ids(repo, "do zebras with stripes graze?")[0] == "best"
    assert repo.floppy("stats", "--json").json["by_state"]["dormant"] == 1
    assert [(repo / MEMORY / f"{name}.md").read_bytes() for name in ("one", "two")] == notes
    repo.floppy("recover", "one")
    assert "one" in ids(repo, "zebra")


def test_a_private_id_reaches_no_shared_file(repo):
    repo.add_note("open")
    repo.floppy("remember", "Mine", "--scope", "private", "--name", "hush")
    repo.floppy("feedback", "--used", "open", "nothing", "--outcome", "pass", code=1)
    assert not (repo / MEMORY / ".usage").exists()
    repo.floppy("episode", "--task", "T", "--outcome", "pass", "--used", "open hush", "--scope", "project")
    assert not any(b"hush" in data for data in repo.at(MEMORY).snapshot().values())
    assert repo.floppy("show", "hush", "--json").json["usage"]["used"] == 1


def test_episodes_are_private_and_distill_with_provenance(repo):
    first, second = (
        repo.floppy("episode", "--task", task, "--outcome", "fail", "--lesson", lesson, "--json").json["id"]
        for task, lesson in (("Secret plan", "Seed staging first"), ("Other", "Nothing much"))
    )
    assert repo.git("status", "--porcelain") == ""
    assert [e["id"] for e in repo.floppy("recall", "--mode", "prime", "--json").json["episodes"]] == [
        second,
        first,
    ]
    drafts = [episode["draft"]["text"] for episode in repo.floppy("distill", "--json").json["episodes"]]
    assert drafts == ["Seed staging first", "Nothing much"]
    repo.floppy("distill", "--accept", first, "--dismiss", second, "--scope", "project")
    text = repo.read(f"{MEMORY}/seed-staging-first.md")
    assert first.rpartition("/")[2] in text and "ecret" not in text and "private" not in text
    assert repo.floppy("distill", "--json").json["episodes"] == []
    assert ids(repo, "seed staging") == ["seed-staging-first"]


def test_consolidate_proposes_and_changes_nothing(repo):
    repo.add_note("one", "The billing deploy needs a warm redis cache on port 1.", tags="deploy")
    repo.add_note("two", "The billing deploy needs a warm redis cache on port 2.", tags="deploy")
    repo.add_note("three", "Tag releases.", tags="deploy")
    old = repo.add_note("old", "Fax it.", as_of="2001-01-01")
    for _ in range(2):
        repo.floppy("feedback", "--used", "one,two,three", "--outcome", "pass")
    before = repo.snapshot()
    proposed = repo.floppy("consolidate", "--json").json
    assert [sorted(merge["ids"]) for merge in proposed["merges"]] == [["one", "two"]]
    (drop,) = proposed["drops"]
    assert (drop["reasons"], drop["frees"]) == (["stale: as of 2001-01-01", "never used"], old.stat().st_size)
    assert [skill["tag"] for skill in proposed["skills"]] == ["deploy"]
    assert repo.snapshot() == before


def test_distill_accepts_all_or_none(repo):
    repo.floppy("distill", "--text", "A fact", code=2)
    repo.floppy("remember", "Hush", "--scope", "private")
    run = ("episode", "--task", "T", "--outcome", "pass", "--json", "--lesson")
    ids = [repo.floppy(*run, lesson).json["id"] for lesson in ("Fine", "See [[hush]]")]
    repo.floppy("distill", "--accept", *ids, "--scope", "project", code=1)
    assert repo.git("status", "--porcelain") == ""
    assert len(repo.floppy("distill", "--json").json["episodes"]) == 2
