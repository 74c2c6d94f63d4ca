import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from git_floppy.formats.file_merge import (
    CONFIG,
    INDEX,
    LOG,
    NOTE,
    QUOTA,
    STATUS,
    TASKS,
    TEXT,
    Preferences,
    merge_bytes,
)
from git_floppy.formats.keyed_merge import Conflict


def merge(kind, base, ours, theirs, keep=None):
    return merge_bytes(kind, (base.encode(), ours.encode(), theirs.encode()), Preferences(keep)).decode()


def index(spec):
    """`a b2 #H` is a pointer to a, an edited pointer to b, and a heading."""
    lines = (w if w[0] == "#" else f"- [{w[0]}]({w[0]}.md) — {w}" for w in spec.split())
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a b", "a b x", "a b y", "a b y x"),
        ("a b", "a", "a b y", "a y"),
        ("a b", "a b2", "a b y", "a b2 y"),
        ("a b c d", "a c d", "a b d", "a d"),
        ("a b", "a b x z", "a b y x", "a b y x z"),
        ("a b", "a b2", "a", "a"),
        ("#1 a b #2 c", "#1 a #2 c b", "#1 a b2 #2 c", "#1 a #2 c b2"),
        ("#1 a", "#1 a x", "#1 a #2 y", "#1 a x #2 y"),
        ("#1 a", "#1 a #2 x", "#1 a #2 y", "#1 a #2 y x"),
        ("#1 a #2 b", "#1 a #3 b", "#1 a y #2 b", "#1 a y #3 b"),
        ("", "#1 a #2 x", "#1 b #2 y", "#1 b a #2 y x"),
    ],
)
def test_indexes_merge_by_pointer(base, ours, theirs, merged):
    assert merge(INDEX, index(base), index(ours), index(theirs)) == index(merged)


@pytest.mark.parametrize("sides", [("a", "a2", "a3"), ("", "a2", "a3"), ("#1 a", "#2 a", "#3 a")])
def test_two_rewrites_of_one_line_need_a_choice(sides):
    base, ours, theirs = map(index, sides)
    with pytest.raises(Conflict):
        merge(INDEX, base, ours, theirs)
    assert merge(INDEX, base, ours, theirs, "ours") == ours
    assert merge(INDEX, base, ours, theirs, "theirs") == theirs
    assert set(merge(INDEX, base, ours, theirs, "both").splitlines()) == set((ours + theirs).splitlines())


def test_our_line_ends_stay():
    ours = "\ufeff" + index("a x").replace("\n", "\r\n")
    assert merge(INDEX, index("a"), ours, index("a y")) == "\ufeff" + index("a y x").replace("\n", "\r\n")


def test_quota_merges_by_key_and_the_larger_raise_wins():
    base = "chars_max=100\npointers_max=10\ngrandfathered=a.md,b.md\n"
    ours = "# why\nchars_max=900\npointers_max=10\ngrandfathered=a.md,c.md\n"
    theirs = "chars_max=1100\npointers_max=9\ngrandfathered=a.md,b.md,d.md\n"
    assert (
        merge(QUOTA, base, ours, theirs)
        == "# why\nchars_max=1100\npointers_max=9\ngrandfathered=a.md,c.md,d.md\n"
    )


def test_status_tables_merge_by_row():
    head = "| M | T |\n|---|---|\n"
    base = head + "| a | 1 |\n| b | 1 |\n| c | 1 |\n"
    ours = head + "| a | 2 |\n| b | 1 |\n| x | 1 |\n"
    theirs = head + "| a | 1 |\n| b | 2 |\n| c | 1 |\n\nNext: ship.\n"
    assert merge(STATUS, base, ours, theirs) == head + "| a | 2 |\n| b | 2 |\n| x | 1 |\n\nNext: ship.\n"


def test_a_log_keeps_both_additions_but_a_note_does_not_guess():
    assert merge(LOG, "- [ ] a\n", "- [x] a\n- [ ] b\n", "- [ ] a\n- [ ] c\n").count("\n") == 3
    with pytest.raises(Conflict):
        merge(TEXT, "a\n", "a\nb\n", "a\nc\n")


@st.composite
def edited(draw, base, mark):
    """A side that deletes, edits, moves and adds pointers, and adds headings."""
    words = [w + mark if w[0] != "#" and draw(st.integers(0, 5)) == 0 else w for w in base]
    words = [w for w in words if w[0] == "#" or draw(st.integers(0, 4))]
    moved = [w for w in words if w[0] != "#" and draw(st.integers(0, 7)) == 0]
    words = [w for w in words if w not in moved]
    for word in moved + draw(st.lists(st.sampled_from([*"uvwxyz", f"#new{mark}"]), unique=True, max_size=3)):
        words.insert(draw(st.integers(0, len(words))), word)
    return words


@settings(max_examples=400)
@given(st.data())
def test_any_two_edits_of_an_index_keep_every_addition_deletion_and_edit(data):
    base = data.draw(st.lists(st.sampled_from([*"abcdefgh", "#1", "#2"]), unique=True))
    ours, theirs = data.draw(edited(base, "2")), data.draw(edited(base, "2"))
    lines = merge(INDEX, *(index(" ".join(side)) for side in (base, ours, theirs))).splitlines()
    was, mine, other = ({w[0]: w for w in side if w[0] != "#"} for side in (base, ours, theirs))
    expected = [
        max(mine.get(key, ""), other.get(key, ""))
        for key in mine | other
        if key not in was or (key in mine and key in other)
    ]
    assert sorted(line for line in lines if line[0] != "#") == sorted(index(" ".join(expected)).splitlines())
    assert {line for line in lines if line[0] == "#"} == {w for w in ours + theirs if w[0] == "#"}


LINES = st.lists(
    st.sampled_from(["", "# H", "text", "  more", "- [a](a.md)", "- [b](b.md) x", "|a|b|", "|-|-|"])
)


@settings(max_examples=300)
@given(st.sampled_from([INDEX, STATUS, LOG]), LINES, LINES)
def test_a_change_on_one_side_or_the_same_on_both_arrives_as_it_is(kind, base, side):
    base, side = ("".join(f"{line}\n" for line in lines) for lines in (base, side))
    assert (
        merge(kind, base, side, base)
        == merge(kind, base, base, side)
        == merge(kind, base, side, side)
        == side
    )


def test_a_repeated_first_cell_is_known_by_its_table():
    def status(api, web):
        return f"## API\n| M | T |\n|-|-|\n| size | 1 |\n{api}\n## Web\n| M | T |\n|-|-|\n{web}"

    base = status("", "| coverage | 70 |\n")
    ours, theirs = status("| coverage | 90 |\n", "| coverage | 70 |\n"), status("", "| coverage | 20 |\n")
    assert merge(STATUS, base, ours, theirs) == status("| coverage | 90 |\n", "| coverage | 20 |\n")


def test_sentences_that_link_to_one_note_are_all_kept():
    base = "# Hard rules\n\n# Notes\n" + index("a")
    ours = base.replace("\n\n", "\n- Use the VPN, see [a](a.md)\n\n")
    theirs = base.replace("\n\n", "\n- Never on Fridays, see [a](a.md)\n\n").replace("— a", "— better")
    merged = merge(INDEX, base, ours, theirs)
    assert "VPN" in merged and "Fridays" in merged and merged.endswith("— better\n")


def test_a_task_that_two_machines_ticked_is_done_once():
    base = "- [ ] 2026-12-01: Ship\n"
    ours, theirs = (f"- [x] 2026-12-01, done 2026-12-0{day}: Ship\n" for day in (2, 3))
    assert merge(TASKS, base, ours + "- [ ] New\n", theirs) == theirs + "- [ ] New\n"


def test_a_retitled_section_keeps_its_repeated_keys():
    base = "# Index\n" + index("a b") + "## Hard rules\n" + index("a")
    retitled, forgotten = base.replace("Index", "Notes"), base.replace(index("a"), "")
    assert merge(INDEX, base, retitled, forgotten) == forgotten.replace("Index", "Notes")


def test_a_config_merges_by_key():
    assert merge(CONFIG, "a=1\n", "a=1\nb=2\n", "a=1\nc=3\n") == "a=1\nc=3\nb=2\n"
    with pytest.raises(Conflict):
        merge(CONFIG, "a=1\n", "b = 30\na=1\n", "a=1\nb=60\n")


def test_a_task_is_the_same_however_its_date_is_typed():
    base = "- [ ] 2026-03-01: Renew\n"
    ticked = "- [x] 2026-03-01, done 2026-03-04: Renew\n"
    assert merge(TASKS, base, "* [] 1 March 2026: Renew\n", ticked) == ticked


@pytest.mark.parametrize("kind", [INDEX, STATUS, LOG])
def test_deleting_a_line_that_the_other_side_moved_needs_a_choice(kind):
    first, second = "## Next\n\n- ship\n- drop the table\n\n", "## Done\n\n- one\n- two\n- three\n\n"
    base, swapped = first + second, second + first
    deleted, wanted = (text.replace("- drop the table\n", "") for text in (base, swapped))
    for sides in ((deleted, swapped), (swapped, deleted)):
        with pytest.raises(Conflict):
            merge(kind, base, *sides)
    assert merge(kind, base, deleted, swapped, "ours") == wanted
    assert merge(kind, base, deleted, swapped, "theirs") == swapped


@pytest.mark.parametrize("line", ["- NOTE: [a](a.md) — a\n", "- [a](a.md), [b](b.md)\n", "| a.md |\n"])
def test_a_pointer_that_became_a_sentence_is_not_deleted(line):
    with pytest.raises(Conflict):
        merge(INDEX, index("a"), index("a2"), line)
    assert merge(INDEX, index("a"), index("a2"), line, "theirs") == line
    assert index("a2") in merge(INDEX, index("a"), index("a2"), line, "ours")


def release(title, tests="pending", docs="done"):
    return f"## {title}\n\n| Step | State |\n|---|---|\n| tests | {tests} |\n| docs | {docs} |\n\n"


@pytest.mark.parametrize(
    "theirs", [release("1.5") + release("1.4, frozen"), release("1.4", docs="open") + release("Previous")]
)
def test_an_edit_of_a_row_never_lands_in_a_new_table(theirs):
    with pytest.raises(Conflict):
        merge(STATUS, release("1.4"), release("1.4", "green"), theirs)


def test_a_new_table_with_the_same_rows_is_no_conflict():
    merged = merge(STATUS, release("1.4"), release("1.4", "green"), release("1.5") + release("1.4"))
    assert merged == release("1.5") + release("1.4", "green")


def checklist(title, ticked=""):
    steps = (f"- [{'x' if step in ticked else ' '}] {step}\n" for step in ("tag", "changelog", "deploy"))
    return f"## {title}\n\n{''.join(steps)}\n"


@pytest.mark.parametrize("kind", [STATUS, NOTE])
def test_a_tick_never_lands_in_a_like_list(kind):
    old = checklist("1.3", "tag changelog deploy")
    sides = checklist("1.4"), checklist("1.4", "deploy"), checklist("1.4", "tag") + checklist("1.5")
    with pytest.raises(Conflict):
        merge(kind, *(old + side for side in sides))


@pytest.mark.parametrize(
    "sides",
    [
        ("- api\n", "- api\n  - waiting\n", "- api\n- cli\n  - waiting\n"),
        ("# A\n- x\n# B\n- y\n- z\n", "# A\n- x\n# B\n- y\n- z\n- x\n", "# A\n- x\n# B\n- y\n# C\n- z\n"),
    ],
)
def test_a_new_line_does_not_stray_because_its_words_stand_elsewhere_too(sides):
    with pytest.raises(Conflict):
        merge(STATUS, *sides)


@pytest.mark.parametrize("kind", [NOTE, STATUS, TEXT])
@pytest.mark.parametrize("title", ["## {}", "On {}:"])
@pytest.mark.parametrize("edit", ["- migrate\n- wipe\n", "- wipe\n", ""])
def test_an_edit_never_lands_in_a_copy_of_its_section(kind, title, edit):
    steps = "- tag\n- build\n- test\n- migrate\n- restart\n- check\n"
    staging, production = (f"{title.format(name)}\n\n{steps}" for name in ("Staging", "Production"))
    ours, theirs = staging.replace("- migrate\n", edit), staging.replace("- tag", "- sign")
    with pytest.raises(Conflict):
        merge(kind, staging, ours, f"{theirs}\n{production}")
    for keep in ("ours", "theirs"):
        merged = merge(kind, staging, ours, f"{theirs}\n{production}", keep)
        assert merged == f"{ours.replace('- tag', '- sign')}\n{production}"


def test_an_edit_stays_out_of_a_like_section_that_took_the_place_of_its_own():
    staging, production = checklist("Staging"), checklist("Production")
    base, edited = staging + production, checklist("Staging", "changelog") + production
    with pytest.raises(Conflict):
        merge(NOTE, base, edited, production + staging)
    other = checklist("Production", "deploy")
    assert merge(NOTE, base, edited, staging + other) == checklist("Staging", "changelog") + other


def test_words_added_to_a_cut_hook_are_an_edit():
    lines = "- [a](a.md) — ask…\n", "- [A](a.md) — ask Ann first\n", "- [a](a.md) — ask Bob\n"
    with pytest.raises(Conflict):
        merge(INDEX, *lines)


def test_a_remark_after_a_date_outlasts_a_later_date():
    days = "2026-11-01", "2026-12-01 (on prod)", "2026-12-30"
    merged = merge(NOTE, *(f"---\nname: a\nas_of: {day}\n---\nA fact.\n" for day in days))
    assert "as_of: 2026-12-30 (on prod)" in merged
