"""Where a merge settles a line by a rule, nobody's words give way."""

import pytest

from git_floppy.formats.file_merge import INDEX, NOTE, STATUS, TASKS, Preferences, merge_bytes
from git_floppy.formats.keyed_merge import Conflict


def task(box, day):
    return f"- [{box}] due 2027-01-{day}: Rotate keys\n".encode()


def test_two_due_dates_conflict_unless_the_task_is_done():
    with pytest.raises(Conflict):
        merge_bytes(TASKS, (task(" ", 10), task(" ", 11), task(" ", 12)))
    assert merge_bytes(TASKS, (task(" ", 10), task("x", 10), task(" ", 12))) == task("x", 10)


@pytest.mark.parametrize("lines", ["# Dana says\nas_of: {}", "as_of: {} # Dana says"])
def test_a_comment_outlasts_a_later_date(lines):
    def note(lines, day):
        return f"---\nname: db\n{lines.format(f'2027-01-{day}')}\n---\nText\n".encode()

    sides = note("as_of: {}", 10), note(lines, 10), note("as_of: {}", 11)
    assert merge_bytes(NOTE, sides) == note(lines, 11)


def test_words_that_continue_a_shortened_pointer_are_an_edit():
    hooks = ("Deploys go…", "Deploys go out, never on Friday", "About deploys")
    with pytest.raises(Conflict):
        merge_bytes(INDEX, tuple(f"- [db](db.md) — {hook}\n".encode() for hook in hooks))


@pytest.mark.parametrize("added", [b"- b\n", b"\nMore soon.\n"])
def test_a_line_does_not_come_under_the_other_sides_new_heading(added):
    base, section = b"## Ready\n- a\n", b"\n## Blocked\n- c\n"
    for sides in ((base + added, base + section), (base + section, base + added)):
        assert merge_bytes(STATUS, (base, *sides)) == base + added + section


def test_a_pointer_that_each_side_took_to_another_section_conflicts():
    def index(section):
        return "".join(f"## {each}\n\n" + "- [x](x.md) — y\n" * (each == section) for each in "ABC").encode()

    sides = tuple(map(index, "ABC"))
    with pytest.raises(Conflict):
        merge_bytes(INDEX, sides)
    assert merge_bytes(INDEX, sides, Preferences("theirs")) == index("C")


def test_a_task_that_is_added_again_outlasts_two_ticks_of_the_first():
    is_open, is_done = b"- [ ] 2026-03-01: Rotate keys\n", b"- [x] 2026-03-01, done 2026-03-01: Rotate keys\n"
    assert merge_bytes(TASKS, (is_open, is_done + is_open, is_done)) == is_done + is_open
