import os
from datetime import date, timedelta

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import CONFIG, INDEX, LOCK


@pytest.fixture
def memory(code):
    code.write(CONFIG, "")
    code.write(LOCK, "chars_max=100000\n")
    code.add_note("one")
    return code


def findings(repo):
    return [(f["severity"], f["rule"]) for f in repo.floppy("lint", "--json", code=None).json["findings"]]


def test_a_clean_run_says_what_it_checked(memory):
    assert memory.floppy("lint", "--strict").text == (
        "checked 1 note (1 undated), 1 index and 1 pointer: 0 errors, 0 warnings\n"
    )


FAULTS = {
    "markers": (note_text("one", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x"), "error", "conflict-markers"),
    "utf-16": (note_text("one").encode("utf-16"), "error", "unreadable"),
    "1 MiB": ("x" * (1024 * 1024 + 1), "error", "unreadable"),
    "64 KiB": (note_text("one", description="x" * 70_000), "error", "unreadable"),
    "private": (note_text("one", "[a](private/a.md)"), "error", "private-link"),
    "private, round about": (
        note_text("one", f"[a](../{MEMORY}/x/../Private/a.md)"),
        "error",
        "private-link",
    ),
    "private, by reference": (note_text("one", "[a]: ./private/a.md"), "error", "private-link"),
    "common": (note_text("one", "[[common/shared/a]]"), "error", "private-link"),
    "no frontmatter": ("Just text.\n", "warning", "frontmatter-missing"),
    "colon": (note_text("one", description="a: b"), "warning", "frontmatter-yaml"),
    "dangling": (note_text("one", "[[nowhere]]"), "warning", "dangling-link"),
    "stale": (note_text("one", as_of=date.today() - timedelta(181)), "warning", "stale"),
    "ambiguous date": (note_text("one", as_of="01/02/2026"), "warning", "date"),
}


@pytest.mark.parametrize(("content", "severity", "rule"), FAULTS.values(), ids=FAULTS)
def test_each_fault_in_a_note_is_found(memory, content, severity, rule):
    memory.write(f"{MEMORY}/one.md", content)
    run = memory.floppy("lint", "--json", code=int(severity == "error"))
    assert [(f["severity"], f["rule"], f["path"]) for f in run.json["findings"]] == [
        (severity, rule, f"{MEMORY}/one.md")
    ]


def test_strict_fails_on_a_warning(memory):
    (memory / LOCK).unlink()
    assert memory.floppy("lint", "--json", "--strict", code=1).rules("warning") == ["quota-missing"]


def test_the_shapes_of_real_notes_are_accepted(memory):
    shapes = {
        "banner": "> Exported\n\n" + note_text("banner"),
        "top_level": "---\nname: A free title\ndescription: PR #42\ntype: feedback\n---\nNo final newline",
        "feedback_prefixed": "---\nname: p\ndescription: d\nmetadata: \n  node_type: memory\n---\n",
        "windows": "\ufeff" + note_text("windows", as_of=f"{date.today():%d.%m.%Y}").replace("\n", "\r\n"),
        "笔记 1": note_text("links", "[[a free title]] [[Top-Level]] [[prefixed]] [[one|alias]]"),
        "fenced": note_text("fenced", "```\n[[nowhere]] [a](private/a.md)\n<<<<<<< HEAD\n```\n`[[nowhere]]`"),
    }
    for name, text in shapes.items():
        memory.write(f"{MEMORY}/{name}.md", text)
    memory.append(INDEX, "\n## Heading\nProse.\n- ⭐ [B](banner.md) - x, [T](./top_level.md#part)\n")
    memory.append(INDEX, "* feedback_prefixed.md\n- [W](windows.md)\n- [C](<笔记 1.md>)\n1. [F](fenced.md)\n")
    memory.append(INDEX, "- [Code](../app.py) [Web](https://example.com/a.md)\n```\n- [x](gone.md)\n```\n")
    assert findings(memory) == []


def test_dead_pointers_and_orphans(memory):
    (memory / MEMORY / "one.md").rename(memory / MEMORY / "One.md")
    run = memory.floppy("lint", code=1)
    assert f"{INDEX}:1: points to one.md, but the file is spelled One.md" in run.out
    assert findings(memory) == [("warning", "orphan"), ("error", "dead-pointer")]


def test_a_wiki_link_to_a_private_note_is_an_error_and_private_notes_are_checked_too(memory):
    memory.write(memory.real(f"{MEMORY}/private") / "mine.md", note_text("mine", "[[one]]\n<<<<<<< x"))
    memory.write(f"{MEMORY}/one.md", note_text("one", "[[mine]]"))
    assert findings(memory) == [("error", "conflict-markers"), ("error", "private-link")]


def test_the_notes_that_fall_off_the_index_are_named(memory):
    for number in range(201):
        memory.add_note(f"n{number}")
    assert "would not load: n199.md, n200.md [index-size]" in memory.floppy("lint", code=1).out


def test_the_index_is_measured_in_utf16_units(memory):
    memory.write(CONFIG, "index_chars_max=100\n")
    memory.write(INDEX, "😀" * 45 + "\n- [one](one.md)\n")
    assert "106 UTF-16 units, past index_chars_max (100); an agent would not load: one.md" in (
        memory.floppy("lint", code=1).out
    )


@pytest.mark.parametrize("key", ["chars_max", "note_chars_max", "half_chars_max.Ops"])
def test_a_ceiling_warns_from_96_percent_and_fails_once_passed(memory, key):
    memory.write(INDEX, "- [a](ops/a.md)\n")
    (memory / MEMORY / "one.md").unlink()
    memory.write(LOCK, f"\ufeff {key} = 1000 \r\n")
    near, past = [("warning", "ceiling-near")], [("error", "ceiling")]
    for size, expected in ((959, []), (960, near), (1000, near), (1001, past)):
        memory.write(f"{MEMORY}/ops/a.md", note_text("a").ljust(size, "é").replace("\n", "\r\n"))
        assert findings(memory) == expected
    if key == "chars_max":
        assert "(ops 1,001)" in memory.floppy("lint", code=1).out


def test_a_pointer_line_has_no_band(memory):
    for length, expected in ((170, []), (171, [("error", "ceiling")])):
        memory.write(INDEX, "- [one](one.md) ".ljust(length, "x") + "\n")
        assert findings(memory) == expected


def test_odd_files_among_the_notes_are_named_and_never_opened(memory):
    os.mkfifo(memory / MEMORY / "pipe.md")
    (memory / MEMORY / "loop.md").symlink_to("loop.md")
    (memory / MEMORY / "up").symlink_to("..")
    run = memory.floppy("lint", "--json", code=1)
    assert [f["path"] for f in run.json["findings"]] == [
        f"{MEMORY}/{n}" for n in ("loop.md", "pipe.md", "up")
    ]
