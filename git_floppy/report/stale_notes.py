"""The notes that need care: stale ones and unused ones."""

from git_floppy.base.text import count
from git_floppy.report.cards import Card
from git_floppy.report.markup import Html, folded, remark, section, tag
from git_floppy.report.notes import note_list, usage_text


def stale_section(cards: list[Card], stale_days: int) -> Html:
    undated = sum(not card.entry.as_of for card in cards)
    stale = [card for card in cards if card.stale]
    unused = [card for card in cards if card.is_unused]
    unrated = [card for card in cards if not card.standing.recalled]
    left = [
        tag("h3", f"Stale ({len(stale):,})"),
        remark(
            f"Last verified over {count(stale_days, 'day')} ago, or about code that has changed since.",
            f" With no date to judge by: {count(undated, 'note')}." if undated else None,
        ),
        note_list(stale, lambda card: "; ".join(card.stale)),
    ]
    right = [
        tag("h3", f"Unused ({len(unused):,})"),
        remark("Recalled and never used, as recorded by ", tag("code", "git floppy feedback"), "."),
        note_list(unused, usage_text),
        folded(f"No feedback yet ({len(unrated):,})", note_list(unrated, lambda _: "")) if unrated else None,
    ]
    return section(
        "care", "Stale and unused", tag("div", tag("div", left), tag("div", right), class_="columns")
    )
