from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.personal import tasks
from support.sandbox import MEMORY

TASKS = f"{MEMORY}/private/tasks.md"


def listed(repo, *options):
    return {
        task["id"]: task["text"] for task in repo.floppy("task", "list", *options, "--json").json["tasks"]
    }


def test_a_task_keeps_its_number_and_is_never_deleted(repo):
    for text in ("Renew the certificate", "Renew the domain", "Write docs"):
        repo.floppy("task", "add", text)

    assert "already open" in repo.floppy("task", "add", "write  DOCS", code=1).err
    assert "matches tasks 1, 2" in repo.floppy("task", "done", "renew", code=1).err
    assert "no open task" in repo.floppy("task", "done", "2", "9", code=1).err
    assert repo.floppy("task", "done", "#1", "3.").out.count("ticked") == 2
    assert "already done" in repo.floppy("task", "done", "1", code=1).err

    assert repo.floppy("task").out == "2. Renew the domain\n"
    assert list(listed(repo, "--all")) == [1, 2, 3]
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_list_kept_by_hand_is_read_and_its_other_lines_stay(repo):
    text = "\ufeffMy list\n\n* [X] old\n* [ ] 2026/1/5 dated\n  a remark\n1. [] bare\n```\n- [ ] no\n```\n"
    text = text.replace("\n", "\r\n")
    file = repo.write(repo.real(TASKS), text)

    assert listed(repo) == {2: "dated", 3: "bare"}
    repo.floppy("task", "done", "bare")

    assert file.read_bytes().decode() == text.replace("[] bare", f"[x] done {date.today()}: bare")


@pytest.mark.parametrize(
    "dates",
    [
        "2026-10-25,\xa0due\xa02026-12-15:",
        "25.10.2026, Due 15/12/2026",
        "Oct 25, 2026, due 15 December 2026:",
        "2026年10月25日 due 2026/12/15:",
    ],
)
def test_dates_may_be_spelled_as_people_do(dates):
    (task,) = tasks.parse(f"- [ ] {dates} write docs")
    assert (task.text, task.since, task.due) == ("write docs", date(2026, 10, 25), date(2026, 12, 15))


def test_start_remarks_on_stale_and_due_tasks(repo):
    today = date.today()
    repo.write(
        repo.real(TASKS), f"- [ ] {today - timedelta(31)}: old\n- [ ] {today - timedelta(30)}: young\n"
    )
    repo.floppy("task", "add", "now", "--due", f"{today:%d %B %Y}")
    repo.floppy("task", "add", "later", "--due", today + timedelta(1))
    assert "YYYY-MM-DD" in repo.floppy("task", "add", "vague", "--due", "soon", code=2).err

    findings = repo.floppy("start", "--json").json["findings"]
    repo.append(".floppy/config", "task_stale_days=0\n")

    assert [(each["rule"], each["message"][:6]) for each in findings] == [
        ("task_stale_days", "task 1"),
        ("task_due", "task 3"),
    ]
    assert "task_stale_days" not in repo.floppy("start").out


WORDS = st.lists(st.sampled_from(["a", "字", "2026-01-02", "due", "done", ":", ",", " ", "\n", "[x]", "```"]))


@given(st.text("-[] x`\n#"), WORDS.map("".join).filter(str.strip), st.none() | st.dates(date(2000, 1, 1)))
def test_any_text_survives_adding_and_ticking(before, words, due):
    today = date(2026, 12, 31)
    if any(task.text.split() == words.split() for task in tasks.parse(before)):
        return
    text, added = tasks.add(before, words, today, due)
    text, _ = tasks.finish(text, str(added.number), today)
    assert tasks.parse(text)[-1][:-1] == (" ".join(words.split()), True, today, due, today, added.number)
