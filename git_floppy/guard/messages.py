"""Keeping the names of private focuses, and of notes that were taken back, out of commit messages."""

import re
from collections.abc import Iterable, Iterator
from itertools import product

from git_floppy.formats import kinds
from git_floppy.formats.markdown import name_linked, name_pattern, wiki_names
from git_floppy.formats.phrases import PHRASE_WORDS, QUOTATION_WORDS, runs, words_in
from git_floppy.git.changes import Commit
from git_floppy.guard import trailer
from git_floppy.guard.listing import without_listing
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.withdrawals import WITHHELD, Withdrawals

WORD = re.compile(r"\w(?:[\w.-]*\w)?")
_NAME = re.compile(r"\[\[([^\[\]|#]++)|`([^`]++)`|(?<![\w.-])(\w++(?:[.-]\w++)++|[^\W_]++_\w++)")
# gate.sh has these words too.
_TALK_OF_NOTES = r"private|forg[eo]t|purg|supersed|retract|focus|note\b"
# In the user's commits, what is removed is mostly code.
_TALK_IN_A_WRAP = f"{_TALK_OF_NOTES}|remov|delet|drop"
_NAME_WORDS = 6


class Messages:
    def __init__(self, layout: Layout, withdrawals: Withdrawals) -> None:
        self._memory = layout.config.memory_dir
        self._withdrawals = withdrawals

    def names_in(self, words: str) -> list[str]:
        """Of a wrap's message. Plain words count beside talk of notes."""
        return self._held([*_spelled(words), *_beside(_TALK_IN_A_WRAP, words)], words)

    def private_names_in(self, words: str) -> list[str]:
        """For a new message, which may be written for the private store too."""
        return list(filter(self._withdrawals.may_give_away, _spelled(words)))

    def quotation_in(self, words: str) -> str | None:
        """Words of a wrap's message that a private note has, or one taken back, and no shared note."""
        withdrawals = self._withdrawals
        if not withdrawals.has_names:
            return None
        said, whereabouts = words_in(words), withdrawals.whereabouts
        found = [
            x for x in runs(said) if any(r in withdrawals for r in withdrawals.of_phrases(WITHHELD, [x]))
        ]
        lengths = range(PHRASE_WORDS, QUOTATION_WORDS + 1)
        found += whereabouts.private_quotations(run for length in lengths for run in runs(said, length))
        return next((run for run in found if not whereabouts.is_shared_phrase(run)), None)

    def harmless(self, checkout: Checkout, commit: Commit, message: str) -> str:
        """A wrap's loses the lines that have such a name, or were written for such a note."""
        if checkout.store and checkout.store.private:
            return message
        if not (trailer.KEY in message or re.match(r'\w+! |Revert "', message)):
            return self._without_names(commit, message)
        # The lines that list files are judged by those files.
        own = set(without_listing(checkout.config, message).split("\n")) - {*trailer.trailers(message), ""}
        rest = "\n".join(line for line in message.split("\n") if not (line in own and self._tells(line)))
        has_subject = rest.partition("\n")[0] == message.partition("\n")[0]
        return rest if has_subject else f"{checkout.config.commit_prefix} update files\n\n{rest.strip()}\n"

    def _without_names(self, commit: Commit, message: str) -> str:
        """The user's is mostly about code, which may share a note's name. So it takes a sign of the note."""
        withdrawals = self._withdrawals
        if not withdrawals.has_names:
            return message
        paths = (c.path for c in commit.changes if c.path.startswith((f"{self._memory}/", "public/")))
        names = [_name_of(path) for path in paths if kinds.is_markdown(path)]
        for line in message.split("\n"):
            message = message.replace(line, "…") if withdrawals.of_quotation(line) in withdrawals else message
            names += _phrases(line) if withdrawals.of_message_line(line) in withdrawals else ()
            names += _beside(_TALK_OF_NOTES, line)
        for name in self._held(names, message):
            message = name_pattern(name).sub("…", message)
        return message

    def _tells(self, line: str) -> bool:
        if self._withdrawals.of_quotation(line) in self._withdrawals:
            return True
        record = self._withdrawals.of_message_line(line)
        return (
            record in self._withdrawals
            or record in self._withdrawals.of_hand_moves
            or bool(self.names_in(line))
        )

    def _held(self, names: Iterable[str], words: str) -> list[str]:
        """Of these names, and of the links and paths in some words."""
        withdrawals = self._withdrawals
        found = [
            *filter(withdrawals.holds_name, dict.fromkeys(names)),
            *filter(withdrawals.is_telling_link, wiki_names(words)),
            *(_name_of(each.target) for each in withdrawals.spelled_in(words, self._memory)),
        ]
        return list(dict.fromkeys(found))


def _spelled(words: str) -> Iterator[str]:
    return (name for groups in _NAME.findall(words) for name in groups if name)


def _name_of(path: str) -> str:
    return name_linked(path.removesuffix(f"/{kinds.FOCUS_FILE}"))


def _beside(talk: str, text: str) -> Iterator[str]:
    words = WORD.findall(text)
    for at in (at for at, word in enumerate(words) if re.match(talk, word, re.IGNORECASE)):
        for gap, length in product((0, 1), range(1, _NAME_WORDS + 1)):
            before, after = words[: max(at - gap, 0)], words[at + 1 + gap :]
            yield from (" ".join(each) for each in (before[-length:], after[:length]) if each)


def _phrases(line: str) -> Iterator[str]:
    words = WORD.findall(line)
    return (" ".join(words[at : at + n + 1]) for at, n in product(range(len(words)), range(_NAME_WORDS)))
