import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from git_floppy.formats import compose
from git_floppy.formats.keyed_merge import Conflict
from git_floppy.formats.note import Note
from git_floppy.formats.note_merge import merge_note
from git_floppy.formats.outline import headings

BASES = [
    "Only text.\n",
    "---\nname: a\ndescription: b\n---\nText.\n",
    "# Title\n\n---\nname: a\n# why\nmetadata:\n    origin: kept\n    deep:\n      a: 1\n---\nText.\n",
]
KEYS = ["name", "description", "tags", "evidence", "uid"]


@given(st.sampled_from(BASES), st.permutations(KEYS), st.integers(0, len(KEYS)), st.booleans())
def test_edits_of_different_fields_both_arrive(base, keys, split, is_rewritten):
    ours = compose.with_fields(base, dict.fromkeys(keys[:split], "ours"))
    theirs = compose.with_fields(base, dict.fromkeys(keys[split:], "theirs"))
    theirs = theirs.replace("ext.", "ext, rewritten.") if is_rewritten else theirs
    merged = Note("", merge_note(base, ours, theirs))
    assert [merged.value(key) for key in keys] == ["ours"] * split + ["theirs"] * (len(KEYS) - split)
    assert merged.body == Note("", theirs).body
    assert all(line in merged.text for line in base.splitlines() if line.startswith(("#", "    ")))


def test_one_field_changed_by_both_is_a_conflict_but_the_later_date_wins():
    def edited(**fields):
        return compose.with_fields(BASES[1], fields)

    with pytest.raises(Conflict):
        merge_note(BASES[1], edited(tags="x"), edited(tags="y"))
    assert merge_note(BASES[1], edited(tags="x"), edited(tags="y"), "theirs") == edited(tags="y")
    assert merge_note(BASES[1], edited(as_of="2026-02-01"), edited(as_of="2026-01-01")) == edited(
        as_of="2026-02-01"
    )


@given(st.sampled_from(BASES), st.text(" \t\n-#>a", max_size=20))
def test_a_note_comes_out_of_the_archive_as_it_went_in(base, more):
    text = f"{base}{more}\n"
    archived = Note(
        "",
        compose.indented(
            compose.with_fields(text, {"floppy_archived": "2026-01-01", "floppy_pointer": "- x"})
        ),
    )
    assert (archived.body, compose.out_of_archive(archived)) == (Note("", text).body, text)


LINES = [
    "# A",
    "## B ##",
    "  ### C#",
    "#nothing",
    "```",
    "~~~",
    "Text",
    "",
    "####### seven",
    "#",
    "## Hard rules  ",
]


@given(st.lists(st.sampled_from(LINES), max_size=10))
def test_the_outline_is_commonmarks(lines):
    tokens = MarkdownIt().parse("\n".join(lines))
    expected = [
        (inline.content, int(opening.tag[1]), opening.map[0])
        for opening, inline in itertools.pairwise(tokens)
        if opening.type == "heading_open"
    ]
    assert [heading[:3] for heading in headings("\n".join(lines))] == expected


def test_a_comment_or_an_unread_key_above_a_date_is_not_settled_with_it():
    base = "---\nname: a\ndue by: 1\nas_of: 2026-01-01\n---\nText.\n"
    ours, theirs = base.replace("01-01", "01-03"), base.replace("01-01", "01-02").replace("by: 1", "by: 0")
    assert merge_note(base, ours, theirs) == ours.replace("by: 1", "by: 0")
