from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.config.layers import COMMITTED, Config, parse_layer
from git_floppy.personal import diary, reminders
from support.sandbox import MEMORY

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
EVENING = datetime(2026, 12, 31, 17, 30)
NOON = datetime(2026, 12, 31, 12, 0)


def config(text=""):
    return Config([parse_layer(COMMITTED, "config", text)])


def test_entries_go_to_one_private_file_a_day_and_machine(repo):
    repo.append(".floppy/config", "machine_key=laptop\n")
    repo.commit()
    path = repo.floppy("diary", "First", "entry", "--json").json["path"]
    repo.floppy("diary", "-", stdin="Second\r\nentry 字\r\n")
    repo.floppy("diary", "--summary", "A good day")

    assert path == f"{MEMORY}/private/machines/laptop/diary/{date.today()}.md"
    bodies = [entry.body for entry in diary.entries(repo.floppy("diary").out)]
    assert bodies == ["First entry", "Second\nentry 字", "A good day"]
    assert repo.floppy("diary", "--summary").out == "A good day\n"
    assert repo.real(path).stat().st_mode & 0o077 == 0
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_entries_written_at_once_all_arrive(repo):
    writers = [repo.start("git", "floppy", "diary", f"entry {number}") for number in range(5)]
    for writer in writers:
        writer.communicate()
    assert sorted(entry.body for entry in diary.entries(repo.floppy("diary").out)) == [
        f"entry {number}" for number in range(5)
    ]


def test_what_must_not_be_written_is_refused(repo):
    assert "secret" in repo.floppy("diary", f"the token is {TOKEN}", code=1).err
    assert "secret" in repo.floppy("task", "add", f"rotate {TOKEN}", code=1).err
    assert "empty" in repo.floppy("diary", " ", code=2).err
    assert "1 MiB" in repo.floppy("diary", "-", stdin="word " * 300_000, code=1).err
    repo.floppy("diary", "entry", env={"FLOPPY_READONLY": "1"}, code=1)
    assert "no entry yet" in repo.floppy("diary").err


def test_reminders_begin_once_a_diary_exists_and_only_report(repo):
    assert "Reminders" not in repo.floppy("start").out
    private = repo.real(f"{MEMORY}/private")
    repo.write(private / f"machines/desk/diary/{date.today() - timedelta(2)}.md", "## 10:00\nWork\n")
    repo.write(private / "detours.md", "- Edited the generated file\n" * 120)
    before = repo.at(private).snapshot()

    run = repo.floppy("start", "--json")

    assert run.rules("warning") == ["detour_chars_max", "diary_cadence"]
    assert "Edited the generated file" in run.json["text"]
    assert repo.at(private).snapshot() == before


@pytest.mark.parametrize(
    ("cadence", "days", "speaks"),
    [("daily", 0, False), ("daily", 1, True), ("weekly", 6, False), ("weekly", 7, True), ("off", 99, False)],
)
def test_cadence(cadence, days, speaks):
    today = NOON.date()
    assert (
        any(reminders.cadence(config(f"diary_cadence={cadence}"), today - timedelta(days), today)) == speaks
    )


@pytest.mark.parametrize(
    ("settings", "text", "now", "rules"),
    [
        ("", "## 09:00\na\n" * 20, NOON, []),
        ("", "## 09:00\na\n", EVENING, ["diary_summary_from"]),
        ("diary_summary_from=11:00", "## 09:00\na\n", NOON, ["diary_summary_from"]),
        ("diary_check=false", "## 09:00\na\n", EVENING, []),
        ("", "## 09:00\na\n## summary\nb\n", EVENING, []),
        ("", "## 09:00\na\n## Summary 17:00\n", EVENING, ["diary_check"]),
        ("", "## Summary 17:00\nb\n## 17:10\na\n", EVENING, ["diary_check"]),
        ("diary_sections_max=2", "## 09:00\na\n" * 2 + "## Summary\nb\n", NOON, []),
        ("diary_sections_max=2", "## 09:00\na\n" * 3, NOON, ["diary_sections_max"]),
        ("diary_required_line=Mood:", "## 09:00\n- mood: fine\n## Summary\nb\n", NOON, []),
        ("diary_required_line=Mood:", "## 09:00\nno Mood: here\n", NOON, ["diary_required_line"]),
    ],
)
def test_remarks_on_the_day(settings, text, now, rules):
    assert [each.rule for each in reminders.diary_shape(config(settings), diary.entries(text), now)] == rules


@given(
    st.lists(st.lists(st.sampled_from(["## Summary", "# x", "```", "~~~~", "word"]), min_size=1), max_size=5)
)
def test_no_text_adds_or_hides_an_entry(texts):
    day = ""
    for lines in texts:
        day = diary.with_entry(day, "\n".join(lines), NOON, summary=False)
    assert [entry.title for entry in diary.entries(day)] == ["12:00"] * len(texts)
