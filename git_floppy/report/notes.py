"""The notes themselves, and lists that link to them."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from git_floppy.base.text import count
from git_floppy.layout.scope import PROJECT
from git_floppy.report.cards import Card
from git_floppy.report.markup import Child, Html, remark, section, tag


def note_list(cards: Iterable[Card], why: Callable[[Card], str] = lambda card: card.note.summary) -> Html:
    return tag("ul", (tag("li", _link(card), " ", tag("small", why(card))) for card in cards), class_="list")


def notes_section(cards: dict[str, Card], archived: int) -> Html:
    incoming = defaultdict(list)
    for card in cards.values():
        for path in card.links:
            incoming[path].append(card)
    search = tag("input", id="search", type="search", placeholder="Search the notes", aria_label="Search")
    return section(
        "notes",
        "Notes",
        remark(f"Not shown: {count(archived, 'archived note')}.") if archived else None,
        tag(
            "div",
            search,
            tag("output", count(len(cards), "note"), id="found", for_="search"),
            class_="search",
        ),
        (_note(card, [cards[path] for path in card.links], incoming[path]) for path, card in cards.items()),
    )


def _note(card: Card, outgoing: list[Card], incoming: list[Card]) -> Html:
    entry = card.entry
    warnings = {"stale": card.stale, "dormant": card.standing.dormant, entry.scope: entry.scope != PROJECT}
    badges = [
        tag("span", entry.type, class_="badge") if entry.type else None,
        tag("span", "main checkout", class_="badge") if entry.from_main else None,
        (tag("span", word, class_="badge marked") for word, applies in warnings.items() if applies),
    ]
    facts = [entry.path, entry.as_of and f"as of {entry.as_of}", count(entry.chars, "character"), *card.stale]
    facts += [usage_text(card) if card.standing.recalled else "", " ".join(entry.tags.split("\n"))]
    return tag(
        "details",
        tag(
            "summary",
            tag("b", entry.id, class_="id"),
            " ",
            badges,
            tag("span", card.note.summary, class_="about", dir="auto"),
        ),
        tag("pre", card.note.body.strip("\n"), dir="auto"),
        tag("p", " · ".join(filter(None, facts)), class_="remark facts"),
        _neighbours("Links to", outgoing, "outgoing"),
        _neighbours("Linked from", incoming, "incoming"),
        id=card.anchor,
        class_="note",
        data_name=card.note.name,
    )


def _neighbours(title: str, cards: list[Card], kind: str) -> Child:
    links = ([", " if number else " ", _link(card)] for number, card in enumerate(cards))
    return tag("p", f"{title}:", links, class_=f"remark {kind}") if cards else None


def _link(card: Card) -> Html:
    return tag("a", card.entry.id, href=f"#{card.anchor}")


def usage_text(card: Card) -> str:
    standing = card.standing
    dormant = ", dormant" if standing.dormant else ""
    return f"recalled {count(standing.recalled, 'time')}, used {standing.used:,}{dormant}"
