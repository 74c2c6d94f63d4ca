import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.base.errors import FloppyError
from git_floppy.session.block import Budget, Part, Rank, render

LINES = st.lists(st.text("ab é字\x1b", min_size=1, max_size=80), max_size=30)
RANKS = st.sampled_from([rank for rank in Rank if rank not in (Rank.LABEL, Rank.FOCUS)])


def part(rank, lines, name="part"):
    return Part(rank, name, f"show {name}", name, lines)


@given(st.lists(st.tuples(RANKS, LINES), max_size=8), st.integers(60, 3000), st.booleans())
def test_a_block_fits_and_accounts_for_every_line(contents, most, in_bytes):
    parts = [part(rank, lines, f"part{number}") for number, (rank, lines) in enumerate(contents)]
    size = (lambda text: len(text.encode())) if in_bytes else len

    block = render(parts, Budget(most, size=size))

    assert size(block.text) <= most
    shown = {cut.name: cut.lines_shown for cut in block.cuts}
    expected = render([each._replace(lines=each.lines[: shown.get(each.name)]) for each in parts]).text
    assert block.text.startswith(expected)
    assert ("left out" in block.text.removeprefix(expected).lower()) == bool(block.cuts)
    assert bool(block.cuts) == (size(render(parts).text) > most)


def test_a_status_file_that_fits_is_not_cut_for_a_section():
    parts = [part(Rank.STATUS, ["s" * 99] * 8, "status"), part(Rank.SECTION, ["r" * 99] * 5, "rules")]
    assert [cut.name for cut in render(parts, Budget(1000)).cuts] == ["rules"]


def test_a_focus_is_whole_or_an_error():
    with pytest.raises(FloppyError, match="never trimmed"):
        render([part(Rank.FOCUS, ["f" * 99] * 8)], Budget(500))


def test_the_personal_status_comes_before_the_paths_but_a_long_one_leaves_them_room():
    paths = Part(Rank.PLACE, "paths", "x", "", ["p" * 90])
    for lines, budget, has_paths in ((1, 160, False), (50, 600, True)):
        personal = Part(Rank.PERSONAL, "mine", "y", "", ["m" * 90] * lines)
        text = render([paths, personal], Budget(budget)).text
        assert ("m" * 90 in text, "p" * 90 in text) == (True, has_paths)
