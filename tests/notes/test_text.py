"""The functions that compose and compare a note's text."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.formats import compose
from git_floppy.formats.note import Note
from git_floppy.notes import naming
from git_floppy.search.duplicates import is_duplicate

PIECES = st.sampled_from([*"\"'#:[]{},\\\n\t -|>&*!%@`aé猫\x85\u2028\ufeff\x1b", "---", "no", "1.5", ": "])
VALUES = st.lists(PIECES | st.characters(codec="utf-8"), max_size=8).map("".join).map(str.strip).filter(bool)
HEADERS = [
    "",
    "---\nname: a\n---\n",
    "---\ndescription: PR #42: odd\ntype: user\nmetadata: \n    other: kept  # why\n---\n",
    "> banner\n\n---\nmetadata: {type: user, other: kept, deep: {a: [1]}}\n---\n",
    "---\nmetadata:\n  tags:\n  - a\n  - b\n  other: kept\ndescription: >\n  two\n  lines\n---\n",
]


@given(VALUES, st.lists(VALUES, min_size=1, max_size=3), VALUES)
def test_a_new_note_reads_back_the_same_here_and_as_yaml(description, tags, body):
    note = Note("", compose.new_text({"name": "a", "description": description, "tags": tags}, body))
    assert (note.description, note.values("tags"), note.body) == (description, tags, f"{body}\n")
    expected = {"name": "a", "description": description, "metadata": {"tags": tags}}
    assert yaml.safe_load(note.frontmatter.source) == expected


@given(st.sampled_from(HEADERS), VALUES, st.lists(VALUES, max_size=2))
def test_an_edit_keeps_what_it_does_not_own(header, description, tags):
    before = Note("", f"{header}Body\n")
    after = Note("", compose.with_fields(before.text, {"description": description, "tags": tags}))
    assert (after.description, after.values("tags"), after.body) == (description, tags, "Body\n")
    assert (after.value("other"), after.type) == (before.value("other"), before.type)
    assert all(kept in after.text for kept in ("# why", "> banner", "deep: {a: [1]}") if kept in header)


@given(st.text())
def test_a_slug_is_a_safe_file_name(text):
    assert naming.is_stem(naming.slug(text))


LONG = "The nightly deploy job for the billing service must use {} when it runs on the shared build host"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Use pnpm, not npm.", "use pnpm not npm"),
        ("The job retries failed uploads", "the jobs retried failing uploads!"),
        (LONG.format("retries"), LONG.format("a retry")),
        ("部署前必须运行测试。", "部署前必须运行测试"),
        ("🎉", "🎉"),
    ],
)
def test_duplicates(first, second):
    assert is_duplicate(first, second) and is_duplicate(second, first)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *(
            (LONG.format(a), LONG.format(b))
            for a, b in [
                ("port 5432", "port 5433"),
                ("retries", "three retries"),
                ("redis", "postgres"),
                ("redis", "redis with Alice"),
                ("redis", "no redis"),
                ("redis", "redis but don't"),
                ("C++", "C#"),
                ("staging", "staging and production"),
                ("redis", "redis always"),
                ("product", "production"),
                ("http", "https"),
                ("-f", "-F"),
                ("docker build .", "docker build .."),
                ("','", "';'"),
                ("%m", "%M"),
                ("cd", "cd -"),
                ("a worker", "every worker"),
                ("getUser", "getuser"),
                ("a:\n  b:\n  c:", "a:\n  b:\n    c:"),
                (">= 2", "<= 2"),
                ("plan A", "plan"),
                ("Robert", "Roberts"),
                ("pnpm not npm", "npm not pnpm"),
                ("3 of 5", "5 of 3"),
            ]
        ),
        ("部署前必须运行测试", "部署前不必须运行测试"),
        (
            "Сборка на общем сервере всегда падает по ночам",
            "Сборка на общем сервере не всегда падает по ночам",
        ),
        ("Staging is wiped each Monday", "Each Monday, staging is wiped!"),
        ("Alice reviews Bob", "Bob reviews Alice"),
    ],
)
def test_not_duplicates(first, second):
    assert not is_duplicate(first, second) and not is_duplicate(second, first)


@pytest.mark.parametrize(("one", "other"), [("5 MB", "5 Mb"), ("500m", "500M"), ("save!", "save")])
def test_case_and_punctuation_count_where_they_are_meaning(one, other):
    assert not is_duplicate(f"Use {one} in jobs", f"Use {other} in jobs")
    assert is_duplicate(f"Use {one} in jobs", f"use {one} in jobs!")


def test_a_is_no_filler_in_a_list():
    assert not is_duplicate("Subnets are in zones a, b and c", "Subnets are in zones b and c")


def test_nor_is_note_within_a_sentence():
    assert not is_duplicate("Publish the release note before tagging", "Publish the release before tagging")
    assert is_duplicate("Please note that tags come last", "Tags come last")
