"""A choice settles the lines in conflict, and costs no other."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.formats.file_merge import INDEX, LOG, STATUS, Preferences, merge_bytes

KEEPS = ("ours", "theirs", "both")


def merged(kind, keep, *sides):
    texts = tuple("".join(f"{line}\n" for line in side).encode() for side in sides)
    return merge_bytes(kind, texts, Preferences(keep)).decode().splitlines()


@pytest.mark.parametrize("keep", ["ours", "theirs"])
def test_the_chosen_side_keeps_the_neighbours_that_the_other_reworded(keep):
    base, chosen, other = ["- a", "- b", "- c"], ["- a", "- b (Ann)", "- c"], ["- A", "- B", "- C"]
    assert merged(STATUS, keep, base, *((chosen, other) if keep == "ours" else (other, chosen))) == chosen


@pytest.mark.parametrize("keep", KEEPS)
def test_pointers_stay_under_either_new_heading(keep):
    pointers = [f"- [{name}]({name}.md) — about {name}" for name in "abc"]
    sides = (["# Index", *title, *pointers] for title in ([], ["## Infra"], ["## Operations"]))
    assert merged(INDEX, keep, *sides)[-3:] == pointers


def test_a_line_that_was_moved_into_the_losing_lines_stays():
    sides = ["- a", "- b", "- c", "- d"], ["- A", "- b", "- c", "- d"], ["- d", "- b", "- c"]
    assert merged(STATUS, "ours", *sides) == sides[1]


@st.composite
def edited(draw, base, mark):
    lines = list(base)
    for number in range(draw(st.integers(1, 4))):
        at, how = draw(st.integers(0, len(lines) - 1)), draw(st.sampled_from("dmrih"))
        if how == "d":
            del lines[at]
        elif how == "m":
            lines.insert(draw(st.integers(0, len(lines) - 1)), lines.pop(at))
        elif how == "r":
            lines[at] += f" {mark}{number}"
        else:
            lines.insert(at, f"{'-' if how == 'i' else '##'} new {mark}{number}")
    return lines


BASE = [
    "## One",
    "- a",
    "- b",
    "- [p](p.md) — p",
    "- [q](q.md) — q",
    "## Two",
    "- c",
    "- [r](r.md) — r",
    "- d",
]


@given(edited(BASE, "x"), edited(BASE, "y"), st.sampled_from(KEEPS), st.sampled_from([INDEX, STATUS, LOG]))
def test_a_line_that_both_sides_have_stays(ours, theirs, keep, kind):
    assert set(ours) & set(theirs) <= set(merged(kind, keep, BASE, ours, theirs))
