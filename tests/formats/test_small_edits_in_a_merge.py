"""Where a merge settles a line by a rule, nobody's words give way."""

import pytest

from git_floppy.formats.file_merge import INDEX, NOTE, STATUS, TASKS, Preferences, merge_bytes
from git_floppy.formats.keyed_merge import Conflict


def task(box, day):
    return f"- [{box}] due 2027-01-{day}: Rotate keys\n".encode()


def test_two_due_dates_conflict_and_a_new_one_outlasts_a_tick():
    with pytest.raises(Conflict):
        merge_bytes(TASKS, (task(" ", 10), task(" ", 11), task(" ", 12)))
    assert merge_bytes(TASKS, (task(" ", 10), task("x", 10), task(" ", 12))) == task("x", 10) + task(" ", 12)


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


def test_tasks_of_the_same_words_are_told_apart_by_their_section():
    def tasks(api, web, cli):
        return f"## api\n{api}\n## web\n{web}\n## cli\n{cli}".encode()

    todo, done = "- [ ] Write tests\n", "- [x] done 2026-03-01: Write tests\n"
    assert merge_bytes(TASKS, (tasks("", "", ""), tasks(todo, "", ""), tasks("", todo, ""))) == tasks(
        todo, todo, ""
    )
    sides = tasks("", todo, todo), tasks(todo, todo, todo), tasks("", todo, done)
    assert merge_bytes(TASKS, sides) == tasks(todo, todo, done)


STAGES = "## Doing\n- api\n- web\n\n## Done\n- docs\n"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (STAGES.replace("- web\n", "- web\n  - do not deploy\n"), STAGES.replace("- web\n", "") + "- web\n"),
        (
            STAGES.replace("- web\n", "- web\n  - do not deploy\n"),
            STAGES.replace("- web\n", "- web\n- cli\n"),
        ),
        (STAGES + "Nothing else is done.\n", STAGES.partition("\n## Done")[0]),
        (STAGES.replace("- web\n", "- web\n- cli\n"), STAGES.replace("- web", "\n## Dropped\n- web")),
        (STAGES + "- tests\n", STAGES.replace("## Done\n- docs", "## Blocked\n- cli")),
    ],
)
def test_a_line_is_not_parted_from_what_it_was_written_under(ours, theirs):
    with pytest.raises(Conflict):
        merge_bytes(STATUS, (STAGES.encode(), ours.encode(), theirs.encode()))


def test_a_new_line_follows_a_retitled_section_and_a_ticked_item():
    base = "## Doing\n- [ ] web\n"
    ours, theirs = base + "  - on Monday\n- [ ] api\n", "## In progress\n- [x] web\n"
    merged = merge_bytes(STATUS, (base.encode(), ours.encode(), theirs.encode()))
    assert merged.decode() == theirs + "  - on Monday\n- [ ] api\n"


def test_two_new_blocks_of_code_stay_whole():
    ours, theirs = (f"```sh\n# To deploy {where}\nreset {where}\n```\n" for where in ("prod", "staging"))
    merged = merge_bytes(STATUS, (b"# Now\n", f"# Now\n{ours}".encode(), f"# Now\n{theirs}".encode()))
    assert merged.decode() == f"# Now\n{theirs}{ours}"


def test_a_reworded_pointer_follows_a_document_that_moved():
    base, ours, theirs = (
        f"- [Run](../{path}.md) — {hook}\n".encode()
        for path, hook in (("a", "how"), ("a", "why"), ("b", "how"))
    )
    merged = merge_bytes(INDEX, (base, ours, theirs), Preferences(are_moves_followed=True))
    assert merged.decode() == "- [Run](../b.md) — why\n"


@pytest.mark.parametrize("columns", ["Metric | Owner | Value", "Value | Metric", "Metric"])
def test_a_new_row_does_not_come_under_other_columns(columns):
    def table(header, *rows):
        lines = header, " | ".join("---" for _ in header.split("|")), *rows
        return "".join(f"| {line} |\n" for line in lines).encode()

    base, ours = table("Metric | Value", "a | 1"), table("Metric | Value", "a | 1", "b | 2")
    with pytest.raises(Conflict):
        merge_bytes(STATUS, (base, ours, table(columns, columns.replace("Metric", "a"))))
    retitled = table("Metric | Now", "a | 1")
    assert merge_bytes(STATUS, (base, ours, retitled)) == retitled + b"| b | 2 |\n"


def test_keeping_both_where_a_line_was_copied_has_their_lines_in_their_section():
    base = "## Billing\nOwner: nobody\nNext: tests\n"
    ours = "## Billing\nOwner: Ann\nNext: tests\n\n## Search\nOwner: Ann\nNext: tests\n"
    theirs = "## Billing\nOwner: Bob\nNext: tests\nBlocked: legal\n"
    merged = merge_bytes(STATUS, (base.encode(), ours.encode(), theirs.encode()), Preferences("both"))
    assert merged.decode() == ours.replace(
        "Owner: Ann\nNext: tests\n", "Owner: Bob\nOwner: Ann\nNext: tests\nBlocked: legal\n", 1
    )


def test_a_line_of_a_note_that_one_side_moved_and_the_other_deleted_conflicts():
    sides = tuple("".join(f"- {x}\n" for x in order).encode() for order in ("abcdef", "acdefb", "acdef"))
    with pytest.raises(Conflict):
        merge_bytes(NOTE, sides)
    assert [merge_bytes(NOTE, sides, Preferences(keep)) for keep in ("ours", "theirs")] == list(sides[1:])


@pytest.mark.parametrize(("kind", "title"), [(STATUS, "**{}:**"), (STATUS, "{}:"), ("log", "## {}")])
def test_an_item_does_not_come_under_another_label(kind, title):
    done, blocked = (f"{title.format(name)}\n- {name} item\n" for name in ("Done", "Blocked"))
    base = f"{done}\n{blocked}"
    with pytest.raises(Conflict):
        merge_bytes(kind, (base.encode(), f"{base}- migration\n".encode(), done.encode()))
    sides = base, f"{base}- migration\n", base.replace("Done item", "Done item\n- login")
    assert merge_bytes(kind, tuple(map(str.encode, sides))).decode() == f"{sides[2]}- migration\n"


def test_realigning_a_table_does_not_bring_a_deleted_row_back():
    base = b"| Task | State |\n|---|---|\n| a | open |\n| b | open |\n"
    ours, theirs = base.replace(b"| a | open |\n", b""), base.replace(b"| a |", b"| a    |")
    assert merge_bytes(STATUS, (base, ours, theirs), Preferences()) == ours


def table(title, row):
    return f"## {title}\n\n| What | State |\n|---|---|\n| {row} |\n".encode()


@pytest.mark.parametrize("rest", [b"## Blocked\n", table("Done", "login | shipped")])
def test_an_edited_row_does_not_outlast_its_table(rest):
    base, edited = table("Blocked", "search | waits"), table("Blocked", "search | waits for Dana")
    for sides in ((edited, rest), (rest, edited)):
        with pytest.raises(Conflict):
            merge_bytes(STATUS, (base, *sides))


def test_an_edited_row_follows_its_table_to_a_new_title():
    sides = (
        table("Blocked", "search | waits"),
        table("Blocked", "search | soon"),
        table("On hold", "search | waits"),
    )
    assert merge_bytes(STATUS, sides) == table("On hold", "search | soon")


@pytest.mark.parametrize(
    "texts",
    [
        ("## A/- a/- b/## B/- c/- d", "## A/- a/- b/## B/- d/- c", "## A/- d/- a/## B/- c"),
        ("## A//a//b//c", "## N//b//x//## A//a2//c", "## A//a//c//b"),
    ],
    ids=["in two sections", "in a section where nobody put it"],
)
def test_moves_on_both_sides_do_not_leave_a_line(texts):
    with pytest.raises(Conflict):
        merge_bytes(STATUS, tuple(f"{text}/".replace("/", "\n").encode() for text in texts))


@pytest.mark.parametrize(
    ("head", "old", "new"),
    [("", "- ledger\n", "- blocked\n"), ("| a | b |\n|-|-|\n", "| x | 1 |\n", "| y | 2 |\n")],
)
@pytest.mark.parametrize("keep", ["ours", "theirs", "both"])
def test_a_choice_keeps_a_line_with_its_removed_section_or_not_at_all(keep, head, old, new):
    rest, billing = "## Search\n- index\n", f"\n## Billing\n{head}"
    sides = (rest + billing + old, rest + billing + old + new, rest)
    merged = merge_bytes(STATUS, tuple(each.encode() for each in sides), Preferences(keep)).decode()
    assert merged.strip() == (rest if keep == "theirs" else rest + billing + new).strip()
