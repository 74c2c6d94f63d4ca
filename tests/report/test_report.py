"""What the page holds, and where it may go. See test_in_browser.py for how it behaves."""

import html
import re
from pathlib import Path

import pytest

from support.sandbox import MEMORY, note_text


def report(repo, *options):
    return repo.floppy("report", "-o", "-", *options).out


def words(page, section):
    """The text of one section, with single spaces where the tags were."""
    markup = re.search(f'<section id="{section}">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def commit_on(repo, day):
    repo.git("add", "-A")
    repo.git("commit", "-qm", day, "--no-verify", env={"GIT_COMMITTER_DATE": f"{day}T12:00:00"})


@pytest.fixture
def memory(code):
    code.add_note("first")
    return code


def test_by_default_it_goes_to_the_cache_and_changes_nothing_else(memory, machine):
    before = memory.snapshot()
    path = Path(memory.floppy("report", env={"FLOPPY_READONLY": "1"}).out.strip())
    assert path.is_relative_to(machine.home / ".cache") and "About first" in path.read_text()
    assert str(machine.home) not in path.read_text()
    assert memory.snapshot() == before
    assert memory.floppy("report", "-o", "out/page.html", "--json").json["path"] == str(
        memory / "out/page.html"
    )
    assert memory.floppy("report", "-o", "/dev/stdout").out.startswith("<!DOCTYPE html>")
    memory.floppy("report", "-o", "out", code=2)
    assert "inside the memory" in memory.floppy("report", "-o", f"{MEMORY}/first.md", code=1).err


def test_an_empty_memory_without_commits_has_a_page(machine):
    repo = machine.new_repo()
    assert "git floppy init" in repo.floppy("report", code=2).err
    (repo / MEMORY).mkdir()
    page = report(repo)
    assert "No note has been committed" in words(page, "growth") and "0 notes" in words(page, "notes")


def test_private_scopes_need_asking_for(memory):
    for scope in ("private", "common/private"):
        memory.floppy(
            "remember", f"Salary talks in {scope} see [[first]] and [[salary-gap]]", "--scope", scope
        )
    memory.write(memory.real(f"{MEMORY}/private") / "salary.md", b"\xff")
    shared = memory.floppy("report", "-o", "-")
    assert "salary" not in shared.text.lower() and "Do not share" not in shared.out
    page = report(memory, "--private")
    assert "Do not share" in page and "2 links among 3 notes" in words(page, "links")


def test_a_private_page_is_kept_from_what_is_shared(memory):
    for path in ("docs/memory.html", "app.py"):
        assert "is a shared file" in memory.floppy("report", "--private", "-o", path, code=1).err
    assert "git does not ignore it" in memory.floppy("report", "--private", "-o", "mine.html").err
    assert (memory / "mine.html").stat().st_mode & 0o777 == 0o600
    memory.write(".gitignore", "*.html\n")
    assert memory.floppy("report", "--private", "-o", "docs/memory.html").err == ""


def test_gauges_and_what_falls_off(code):
    for name in ("kept", "lost"):
        code.write(f"{MEMORY}/{name}/INDEX.md", "- [deep](deep.md)\n")
        code.write(f"{MEMORY}/{name}/deep.md", note_text("deep"))
    code.add_note("first")
    code.append(f"{MEMORY}/MEMORY.md", "- [kept](kept/INDEX.md)\n- [lost](lost/INDEX.md)\n")
    code.add_note("last")
    code.write(f"{MEMORY}/stray.md", note_text("stray"))
    code.write(".floppy/config", "index_lines_max=2\n")
    code.write(f"{MEMORY}/quota.lock", "pointers_max=4\nhalf_chars_max.kept=1000\n")
    page = report(code)
    quota, loading = words(page, "quota"), words(page, "loading")
    assert "Index length 200%, over 4 of 2 lines" in quota and "Fullest index 100%, full" in quota
    assert f"{len(note_text('deep'))} of 1,000 characters" in quota
    assert "the last 2 lines will not load" in loading
    assert "In the loaded index: 1 Behind another index: 1 Falls off: 2 Unreachable: 1" in loading
    assert "Falls off (2) last About last lost/deep About deep Unreachable (1) stray" in loading
    assert "index-size: 1 error" in words(page, "lint")


def test_growth_follows_the_branch_through_merges_and_deletions(machine, origin):
    repo = machine.new_repo(remote=origin)
    repo.git("config", "log.showRoot", "false")
    repo.write(f"{MEMORY}/MEMORY.md", "# Not a note\n")
    repo.write(f"{MEMORY}/笔记 one.md", "x" * 100)
    commit_on(repo, "2020-01-01")
    repo.git("switch", "-qc", "side")
    repo.write(f"{MEMORY}/two.md", "x" * 50)
    commit_on(repo, "2020-06-01")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "side")
    commit_on(repo, "2021-01-01")
    (repo / MEMORY / "笔记 one.md").unlink()
    commit_on(repo, "2022-01-01")
    growth = words(report(repo), "growth")
    assert "2020-01-01: 1 note 2021-01-01: 2 notes 2022-01-01: 1 note" in growth
    assert "2020-01-01: 100 bytes 2021-01-01: 150 bytes 2022-01-01: 50 bytes" in growth
    assert "lacks part" not in growth
    repo.git("push", "-q", "origin", "main")
    origin.git("config", "uploadpack.allowFilter", "true")
    for name, option in (("shallow", "--depth=1"), ("partial", "--filter=blob:none")):
        assert "lacks part of the history" in words(report(machine.clone(origin, name, option)), "growth")


def test_stale_unused_archived_and_unreadable_notes(memory):
    memory.add_note("old", as_of="2001-01-01")
    memory.add_note("moved", paths="gone.py")
    memory.add_note("dropped", "Forgotten words.")
    memory.floppy("wrap")
    memory.floppy("feedback", "--recalled", "first,old", "--used", "old", "--outcome", "pass")
    memory.floppy("forget", "dropped")
    memory.write(f"{MEMORY}/broken.md", b"\xff")
    run = memory.floppy("report", "-o", "-")
    care = words(run.out, "care")
    assert re.search(r"Stale \(2\) .* moved gone.py vanished old last verified [\d,]+ days ago Unused", care)
    assert re.search(r"Unused \(1\) .* first recalled 1 time, used 0 No feedback yet \(1\) moved$", care)
    assert "1 archived note" in run.out and "Forgotten words" not in run.out
    assert "broken.md" in run.err and "left out of the page" in run.err


def test_a_memory_in_a_store_shows_that_stores_history(code, world):
    code.floppy("init", "--memory-repo", world.remote("notes").path, "--memory-key", "shop")
    code.floppy("remember", "Staging is wiped each Monday")
    code.floppy("remember", "Every team tags its releases", "--scope", "common/shared")
    code.floppy("wrap")
    page = report(code)
    assert "Memory of shop" in page and "Notes 2 notes" in words(page, "growth")
    assert "common/shared/every-team" in words(page, "notes")
    assert "inside the memory" in code.floppy("report", "-o", code.real().parent / "page.html", code=1).err
