"""Whether a note is plainly about a prompt. A ranking cannot say: some note always comes first."""

from itertools import pairwise

from git_floppy.catalog.entries import Document
from git_floppy.catalog.languages import PROMPT_WORDS
from git_floppy.catalog.terms import COMMON
from git_floppy.search.relevance import Query, is_lone_character, rarity

# A memory of few notes says little about which words are rare, so it is judged as if it had these too.
_IMAGINED_NOTES = 20
# With its name and description, so many terms of its text say what a note is about.
_OPENING_TERMS = 15


def is_about(query: Query, document: Document) -> bool:
    telling = [
        t for t in query.terms if t[0] != COMMON and t not in PROMPT_WORDS and not is_lone_character(t)
    ]
    notes = query.notes + _IMAGINED_NOTES
    # A term weighs 1 when one note has it, or none.
    weights = {term: rarity(query.counts.get(term, (1, 1))[0], notes) / rarity(1, notes) for term in telling}
    head, body = ([t for t in text.split() if not is_lone_character(t)] for text in document[:2])
    front = head + body[:_OPENING_TERMS]
    in_front, matched = weights.keys() & front, weights.keys() & {*head, *body}
    if not matched:
        return False
    share = sum(weights[term] for term in matched) / sum(weights.values())
    evidence = sum(weights[term] for term in in_front)
    if len(matched) == 1:
        is_its_subject = front[0] in matched
        return evidence >= 0.6 and share >= (0.5 if is_its_subject else 1)
    has_a_phrase = not set(pairwise(telling)).isdisjoint(pairwise(front))
    # A long prompt is about many things, so there it is enough to say much of what the note opens with.
    says_the_front = len(in_front) >= max(3, 0.3 * len(set(front)))
    return (
        (share >= 0.75 and len(matched) >= 3)
        or (share >= 0.65 and evidence >= 0.7)
        or (evidence >= 1.3 and (share >= 0.4 or says_the_front or (has_a_phrase and share >= 0.15)))
    )
