import math
from contextlib import suppress
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.formats.outline import headings
from git_floppy.session import anchors, sections
from support.sandbox import MEMORY

TODAY = date(2026, 12, 31)
MARKDOWN = st.lists(
    st.sampled_from(
        ["# a", "## b", "### a ##", "#no", "```", "~~~", "text", "", "<!--", "-->", "- **t** x", "  more"]
    )
)


def ago(days, today=TODAY):
    return today - timedelta(days)


@pytest.mark.parametrize(
    ("mentioned", "own", "retention"),
    [
        ([6, 7, 8], 50, 0.47),
        ([1, 1, 9], 50, 0.78),
        ([16, 17, 18, 19, 20, 21], 50, 0.37),
        ([], 2, 0.14),
        ([], -5, 1),
        ([], None, 0.5),
    ],
)
def test_retention(mentioned, own, retention):
    anchor = anchors.Anchor("Flaky  Clock:", "" if own is None else f"on {ago(own):%d %b %Y}", range(1))
    diary = [(ago(days), "the flaky clock again") for days in mentioned] + [(TODAY, "unrelated")]
    assert math.exp(anchors.log_retention(anchor, diary, TODAY)) == pytest.approx(retention, abs=0.005)


@pytest.mark.parametrize(
    ("title", "text", "is_mention"),
    [
        ("Rule 1", "broke rule 12", False),
        ("CI", "a decision", False),
        ("Flaky test (2026-01-05)", "two flaky tests.", True),
        ("时钟", "修好了时钟问题", True),
        ("CI", "修好了ci问题", True),
    ],
)
def test_a_mention_is_of_whole_words(title, text, is_mention):
    assert (
        anchors.log_retention(anchors.Anchor(title, "", range(1)), [(TODAY, text)], TODAY) == 0
    ) == is_mention


def test_bullets_past_the_cap_sink_until_the_diary_mentions_them(repo):
    today = date.today()
    bullets = [
        f"- **Topic {n:02}** {ago(1000 + n, today)} {'word ' * 20}\n  detail {n:02}\n" for n in range(10)
    ]
    index = repo.write(f"{MEMORY}/MEMORY.md", "## Oft-told\n\n" + "".join(bullets) + "- plain bullet\n")
    before = index.read_bytes()

    first = repo.floppy("start").out
    repo.floppy("diary", "Came back to topic 09 today")
    second = repo.floppy("start").out
    repo.append(".floppy/config", "anchor_cap=0\nstart_section_chars=5000\n")
    uncapped = repo.floppy("start").out

    def visible(block):
        return [number for number, bullet in enumerate(bullets) if bullet in block]

    assert visible(first) == [0, 1, 2, 3, 4, 5, 6, 7]
    assert visible(second) == [0, 1, 2, 3, 4, 5, 6, 9]
    assert visible(uncapped) == list(range(10))
    assert "- plain bullet\n(left out: 2 sunken bullets" in first
    assert "detail 09" not in first
    assert index.read_bytes() == before


def test_the_default_budget_is_600_characters(repo):
    repo.write(f"{MEMORY}/MEMORY.md", "## Hard rules\n" + f"- {'x' * 97}\n" * 10)
    assert repo.floppy("start").out.count("x" * 97) == 6


def test_a_first_line_past_the_budget_is_shortened():
    lifted = sections.lift(["word " * 50], 40, 8, list, TODAY, stretch=False)
    assert len(lifted.lines[0]) <= 40
    assert lifted.left_out == ["the end of this line"]


def test_a_short_fence_does_not_close_a_long_one():
    text = "````\n```\n# Hidden\n````\n# C#\n## Closed ##\n"
    assert [heading.title for heading in headings(text)] == ["C#", "Closed"]


@given(MARKDOWN)
def test_a_section_ends_at_the_next_heading_that_is_not_deeper(lines):
    visible = sections.visible_lines("\n".join(lines))
    found = headings("\n".join(visible))
    assert len(visible) == max(len(lines), 1)
    for heading in found:
        ends = (
            other.start for other in found if other.start > heading.start and other.level <= heading.level
        )
        assert heading.stop == next(ends, len(visible))


@given(MARKDOWN, st.integers(1, 3))
def test_lifting_keeps_the_order_and_at_most_the_cap(lines, cap):
    kept = sections.lift(lines, 10_000, cap, list, TODAY, stretch=True).lines
    source = iter(lines)
    assert all(line in source for line in kept)
    assert len(anchors.anchors(kept)) == min(cap, len(anchors.anchors(lines)))


@given(st.lists(st.text("ab ,|=字", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_any_headings_can_be_named(titles):
    setting = " , ".join(title.replace(",", r"\,").replace("|", r"\|") + " | BUDGET = 5" for title in titles)
    parsed = [sections.parse_entry(entry) for entry in sections.split_setting(setting)]
    assert parsed == [sections.Wanted(title, budget=5) for title in titles]


@given(st.lists(st.sampled_from(["a", " ", "|", "\\", "=", "file=", "budget=", "1", "..", "#"])).map("".join))
def test_a_bad_entry_is_only_ever_a_value_error(entry):
    with suppress(ValueError):
        assert sections.parse_entry(entry).heading
