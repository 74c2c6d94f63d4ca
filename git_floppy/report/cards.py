"""Everything that the page says about each note, gathered from the catalog."""

from collections.abc import Iterator
from typing import NamedTuple

from git_floppy.base.dates import days_since
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.formats import markdown
from git_floppy.formats.note import Note
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.usage import Standing
from git_floppy.search.staleness import stale_paths


class Card(NamedTuple):
    # The note's place in the page. A number, so that no name of a user's becomes an element's id.
    anchor: str
    entry: Entry
    note: Note
    standing: Standing
    # Why it may no longer be true.
    stale: list[str]
    # The typed paths of the notes in the page that it links to.
    links: list[str]

    @property
    def is_unused(self) -> bool:
        """It has been offered to an agent, and has never been taken up."""
        return self.standing.dormant or bool(self.standing.recalled and not self.standing.used)


def make_cards(catalog: Catalog, entries: list[Entry], corpora: dict[str, Corpus]) -> dict[str, Card]:
    """By typed path."""
    changed = stale_paths(catalog.layout, entries)
    shown = {entry.path for entry in entries}
    cards = {}
    for number, entry in enumerate(entries):
        note = catalog.read(entry)
        stale = [*_age(catalog.layout, entry), *map(str, changed.get(entry.id, ()))]
        links = sorted(shown.intersection(_targets(entry, note, corpora)) - {entry.path})
        cards[entry.path] = Card(f"n{number}", entry, note, catalog.standing(entry), stale, links)
    return cards


def _age(layout: Layout, entry: Entry) -> Iterator[str]:
    days = days_since(entry.as_of) if entry.as_of else 0
    if days > layout.config.note_stale_days:
        yield f"last verified {days:,} days ago"


def _targets(entry: Entry, note: Note, corpora: dict[str, Corpus]) -> Iterator[str]:
    prose = markdown.prose(note.body)
    yield from (markdown.resolve(entry.path, link.target) for link in markdown.links(prose))
    for link in markdown.wiki_links(prose):
        for corpus in (corpora[entry.scope], *corpora.values()):
            # A link to another scope may start with that scope's folder.
            if path := corpus.resolve_wiki_link(link.target.removeprefix(f"{_folder(corpus, corpora)}/")):
                yield corpus.typed_path(path)
                break


def _folder(corpus: Corpus, corpora: dict[str, Corpus]) -> str:
    return corpus.typed.removeprefix(f"{corpora[PROJECT].typed}/")
