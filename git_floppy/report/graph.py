"""The frame in which page.js draws the links between notes."""

from git_floppy.base.text import count
from git_floppy.report.cards import Card
from git_floppy.report.markup import Html, remark, section, tag

# A larger graph is a blot, and slow to lay out.
GRAPH_NOTES = 300


def graph_section(cards: list[Card]) -> Html:
    linked = {path for card in cards if card.links for path in (card.entry.path, *card.links)}
    if not linked:
        return section("links", "Links", remark("No note links to another."))
    links, alone = sum(len(card.links) for card in cards), len(cards) - len(linked)
    return section(
        "links",
        "Links",
        remark(
            f"{count(links, 'link')} among {count(len(linked), 'note')}",
            f"; not drawn: {count(alone, 'note')} with no link. " if alone else ". ",
            f"Only {GRAPH_NOTES} are drawn, round the most linked. " if len(linked) > GRAPH_NOTES else None,
            "Point at a note to see its neighbours, and choose it to read it.",
        ),
        tag("svg", id="graph", data_most=GRAPH_NOTES, role="group", aria_label="The links between notes"),
    )
