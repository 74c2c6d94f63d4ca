"""Properties of the parsers that the core reads users' files with."""

from contextlib import suppress
from datetime import date

import yaml
from hypothesis import assume, given
from hypothesis import strategies as st

from git_floppy.base import files
from git_floppy.base.dates import parse_date
from git_floppy.base.errors import UsageError
from git_floppy.base.text import printable, redacted
from git_floppy.config import syntax
from git_floppy.formats import frontmatter, markdown, tables
from git_floppy.formats.index import Index, pointer_line
from git_floppy.formats.note import Note
from git_floppy.formats.quota import Quota
from git_floppy.layout import urls

PIECES = [
    *"ab1 \t\n\n#=:'\"`[]()<>|-\\,{}&*!%é笔",
    "---\n",
    "```",
    "[[",
    "]]",
    "<!--",
    "-->",
    "name: ",
    "metadata:\n  ",
    ".md",
]
NOISE = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
LINE = NOISE.map(lambda text: text.replace("\n", " "))
WORD = st.text("abcXYZ019é笔", min_size=1, max_size=8)


@given(NOISE)
def test_no_text_crashes_a_parser_or_moves_a_line(text):
    note = Note("a.md", f"---\nname: a\n{text}\n---\n")
    assert isinstance(note.summary + note.type, str)
    assert note.frontmatter and frontmatter.yaml_problem(note.frontmatter.source) != ""
    assert markdown.prose(text).count("\n") == text.count("\n")
    lines = range(1, text.count("\n") + 2)
    assert all(link.line in lines for link in Index("MEMORY.md", text).links)
    assert all(row.line in lines for row in tables.rows(text))
    assert all(bad.line in lines for bad in Quota(text).bad_lines)
    with suppress(ValueError):
        assert isinstance(parse_date(text), date)


@given(NOISE, LINE)
def test_a_setting_reads_back_as_written_and_leaves_the_others(text, value):
    try:
        written = syntax.assign(text, "key", value)
    except UsageError:
        assume(False)
    before, after = (syntax.parse(version)[0] for version in (text, written))
    assert after.pop("key").value == value
    assert after == before


@given(WORD, LINE)
def test_an_unquoted_description_runs_to_the_end_of_its_line(start, rest):
    assert Note("a.md", f"---\ndescription: {start}{rest}\n---\n").description == (start + rest).strip()


@given(LINE, st.lists(LINE, max_size=3), st.sampled_from([None, '"', "'"]))
def test_frontmatter_that_a_yaml_library_wrote_reads_the_same(description, tags, style):
    source = yaml.safe_dump(
        {"description": description, "metadata": {"tags": tags}}, allow_unicode=True, width=30
    )
    if style:
        source = source.replace("description: ", "was: ", 1)
        source += "description: " + yaml.safe_dump(description, default_style=style, width=1000)
    note = Note("a.md", f"---\n{source}---\n")
    assert (note.description, note.field("tags").value) == (description, tags)


@given(NOISE)
def test_the_quick_yaml_test_never_passes_what_yaml_rejects(text):
    source = f"name: a{text}\n"
    if frontmatter.yaml_problem(source) is None:
        assert yaml.load(source, Loader=yaml.CBaseLoader) is not None


@given(NOISE.filter(lambda name: name.strip() == name and "\t" not in name), NOISE, NOISE)
def test_any_name_title_and_hook_make_exactly_one_pointer(name, title, hook):
    index = Index("MEMORY.md", pointer_line("MEMORY.md", f"n{name}.md", title, hook) + "\n")
    assert [pointer.targets for pointer in index.pointers] == [(f"n{name}.md",)]
    assert not list(markdown.wiki_links(index.prose))


@given(
    st.lists(st.lists(WORD, min_size=2, max_size=2), max_size=5), st.booleans(), st.sampled_from(["", " "])
)
def test_table_rows_are_found_however_they_are_drawn(cells, has_edges, gap):
    edge = "|" if has_edges else ""
    lines = (
        edge + gap + f"{gap}|{gap}".join(row) + gap + edge for row in [["a", "b"], [":-", "--:"], *cells]
    )
    assert [row.cells for row in tables.rows("\n".join(lines))] == cells


@given(st.dates(date(1990, 1, 1), date(2100, 1, 1)))
def test_a_date_reads_the_same_in_every_spelling(day):
    spellings = (
        "%Y-%m-%d",
        "%Y.%m.%d",
        "%d.%m.%Y",
        "%Y-%m-%dT10:00:00.000Z",
        "%d %B %Y",
        "%b %d, %Y",
        "%Y年%m月%d日",
    )
    assert {parse_date(day.strftime(spelling)) for spelling in spellings} == {day}


@given(NOISE, st.sampled_from([b"a\n", b"a\r\n", b"\xef\xbb\xbfa\r\nb\n"]))
def test_text_survives_being_saved_like_another_file(text, original):
    assert files.decode(files.encode_like(text, original), "it") == text


@given(WORD, WORD)
def test_a_repository_is_the_same_by_any_protocol_and_no_password_is_shown(path, password):
    spellings = (
        f"git@Host.example:{path}.git",
        f"ssh://git@host.example:22/{path}",
        f"https://u:-{password}@host.example/{path}/",
    )
    assert len(set(map(urls.canonical, spellings))) == 1
    assert f"-{password}" not in redacted(" ".join(spellings))


@given(st.text())
def test_no_control_character_is_printable(text):
    assert not any(char < " " and char not in "\t\n" for char in printable(text))
