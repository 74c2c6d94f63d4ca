"""What a team has written and taken back, and whether the files and the remote agree with that.

Every piece of text is a unique word that has its note's number in it, such as `w3x7x`. So the ledger need
only know which words must exist, and where.
"""

import itertools
import re

_WORD = re.compile(r"w\d+x\d+x")
_NAME = re.compile(r"name\d+x")


def words_in(text):
    return set(_WORD.findall(text))


def number_of(word):
    return word[1:].partition("x")[0]


def is_index(path):
    return path.name in ("MEMORY.md", "INDEX.md")


def files_below(folder):
    """The text of each file in a scope, by its path there."""
    paths = (path for path in folder.rglob("*") if path.is_file() and ".floppy-change" not in path.parts)
    return {path.relative_to(folder): path.read_text() for path in paths}


def notes_below(folder, *, archived=False):
    files = files_below(folder).items()
    return {
        path: text
        for path, text in sorted(files)
        if words_in(text)
        and path.suffix == ".md"
        and {"episodes", "diary", "tasks.md", "focus"}.isdisjoint(path.parts)
        and not is_index(path)
        and (".archive" in path.parts) == archived
    }


class Ledger:
    def __init__(self):
        self._numbers = itertools.count()
        # Words that must stay in some file, and of those the ones that must stay in a live, shared note.
        self.kept, self.live = set(), set()
        # Words, names and pieces of code that the remote must never get.
        self.withheld = set()

    def word(self, text=None):
        """For a new note, or for an edit of the one that has `text`."""
        note = number_of(min(words_in(text))) if text else next(self._numbers)
        return f"w{note}x{next(self._numbers)}x"

    def name(self):
        return f"name{next(self._numbers)}x"

    def wrote(self, word, *, is_shared):
        self.kept.add(word)
        (self.live if is_shared else self.withheld).add(word)

    def dropped(self, text):
        self.kept -= words_in(text)
        self.live -= words_in(text)

    def took_back(self, text, public):
        """`public` has what the remote has, or may rightly get by another way."""
        self.live -= words_in(text)
        self.withheld |= {each for each in words_in(text) if each not in public}

    def took_name_back(self, path, public):
        self.withheld |= {name for name in _NAME.findall(path.stem) if name not in public}

    def shared(self, path, text):
        self.withheld -= words_in(text) | set(_NAME.findall(f"{path} {text}"))

    def check_no_leak(self, history):
        leaked = {each for each in self.withheld if each in history}
        assert not leaked, f"leaked {leaked}"

    def check_no_mix(self, notes):
        for path, text in notes.items():
            assert len(set(map(number_of, words_in(text)))) == 1, f"{path} has another note's words:\n{text}"
            assert "<<<<<<<" not in text, path
