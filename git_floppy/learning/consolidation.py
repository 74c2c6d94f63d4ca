"""Proposals for keeping the memory small. Nothing here changes a file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_floppy.base.dates import days_since
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry, lines_of
from git_floppy.formats import kinds
from git_floppy.search import duplicates
from git_floppy.search.staleness import stale_paths

_SKILL_NOTES = 3
_SKILL_USEFULNESS = 2
# A note that nothing has recalled is given this long to be needed.
_GRACE_DAYS = 30
# Each note is compared only with the few that last had one of its rarest terms, so time grows in line.
_RARE_TERMS = 12
_RECENT_HOLDERS = 8
_COMPARISONS = 8


class Merge(NamedTuple):
    # The one to keep comes first.
    notes: tuple[Entry, Entry]
    overlap: float

    @property
    def frees(self) -> int:
        return min(entry.chars for entry in self.notes)


class Drop(NamedTuple):
    note: Entry
    reasons: list[str]


class Skill(NamedTuple):
    tag: str
    notes: list[Entry]
    usefulness: float


def merges(catalog: Catalog, notes: Sequence[Entry]) -> list[Merge]:
    bodies = catalog.terms_by_id()
    groups: dict[tuple[str, str], list[Entry]] = {}
    for entry in notes:
        groups.setdefault((entry.scope, kinds.subscope(entry.within)), []).append(entry)
    found = []
    for group in groups.values():
        for first, second, share in _overlapping([bodies.get(entry.id, "") for entry in group]):
            pair = sorted(
                (group[first], group[second]), key=lambda e: (-catalog.standing(e).weight, -e.chars)
            )
            found.append(Merge((pair[0], pair[1]), share))
    return sorted(found, key=lambda merge: -merge.overlap)


def _overlapping(bodies: list[str]) -> Iterator[tuple[int, int, float]]:
    """Each body with the earlier one that it overlaps most, if they overlap enough."""
    spread = Counter(term for body in bodies for term in set(body.split()))
    holders: dict[str, list[int]] = {}
    for number, body in enumerate(bodies):
        terms = set(body.split())
        rare = sorted((spread[term], term) for term in terms if spread[term] > 1)[:_RARE_TERMS]
        met = Counter(other for _, term in rare for other in holders.get(term, [])[-_RECENT_HOLDERS:])
        shares = [
            (duplicates.overlap(terms, set(bodies[o].split())), o) for o, _ in met.most_common(_COMPARISONS)
        ]
        if shares and (best := max(shares))[0] >= duplicates.SIMILAR:
            yield best[1], number, best[0]
        for _, term in rare:
            holders.setdefault(term, []).append(number)


def drops(catalog: Catalog, notes: Sequence[Entry]) -> list[Drop]:
    """The largest first."""
    standings = {entry: catalog.standing(entry) for entry in notes}
    # Where nobody gives feedback, having none says nothing about a note.
    has_feedback = any(standing.recalled for standing in standings.values())
    stale = stale_paths(catalog.layout, notes)
    days = catalog.layout.config.note_stale_days
    found = []
    for entry, standing in standings.items():
        age = days_since(entry.as_of) if entry.as_of else None
        reasons = [f"stale: {path}" for path in stale.get(entry.id, ())]
        if age and age > days:
            reasons.append(f"stale: as of {entry.as_of}")
        had_its_chance = standing.recalled or (has_feedback and (age is None or age > _GRACE_DAYS))
        if standing.dormant:
            reasons.append("keeps being recalled and not used")
        elif had_its_chance and not (standing.used or standing.reinforced or entry.usefulness):
            reasons.append("never used")
        if reasons:
            found.append(Drop(entry, reasons))
    return sorted(found, key=lambda drop: -drop.note.chars)


def skills(catalog: Catalog, notes: Sequence[Entry]) -> list[Skill]:
    """Tags whose facts recur and keep helping."""
    tagged: dict[str, list[Entry]] = {}
    for entry in notes:
        for tag in dict.fromkeys(lines_of(entry.tags.casefold())):
            tagged.setdefault(tag, []).append(entry)
    found = (
        Skill(tag, group, sum(catalog.standing(entry).usefulness for entry in group) / len(group))
        for tag, group in sorted(tagged.items())
        if len(group) >= _SKILL_NOTES
    )
    return [skill for skill in found if skill.usefulness >= _SKILL_USEFULNESS]
