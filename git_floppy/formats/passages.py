"""The lines of a text, each with what it links to. A pointer's hook may be wrapped, and stays with it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from git_floppy.formats import markdown

# A list item that opens with a link, or with the words in parentheses that took the place of one.
_POINTER = re.compile(r"\s*+(?:[-*+]|\d++[.)])\s++[*_]*+[\[(]")
_CONTINUATION = re.compile(r"\s++(?![-*+]\s|\d++[.)]\s)\S")
_DEFINITION = re.compile(r"(?m)^ {0,3}(\[[^\[\]\n]++\]): *+(\S++)")


class Passage(NamedTuple):
    # The number of its first line, from 1.
    line: int
    text: str
    # The names and file names in its links, also by reference, and in those of what it stands under.
    linked: set[str]


def passages(text: str, stand_in: str) -> Iterator[Passage]:
    """The words `stand_in` count as a link of that name."""
    found: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if found and _POINTER.match(found[-1][1]) and _CONTINUATION.match(line):
            found[-1] = found[-1][0], f"{found[-1][1]}\n{line}"
        else:
            found.append((number, line))
    definitions = {reference.casefold(): target for reference, target in _DEFINITION.findall(text)}
    # Each enclosing item's indent and links. A heading encloses all up to the next.
    above: list[tuple[int, set[str]]] = []
    for number, words in found:
        linked = _linked(words, definitions) if "]" in words else set()
        linked.update([stand_in] if stand_in in words else ())
        if words.strip():
            depth = -1 if words.startswith("#") else len(words) - len(words.lstrip())
            above = [*(each for each in above if each[0] < depth), (depth, linked)]
            yield Passage(number, words, set().union(*(each for _, each in above)))


def _linked(words: str, definitions: dict[str, str]) -> set[str]:
    referred = (target for reference, target in definitions.items() if reference in words.casefold())
    files = markdown.file_names(" ".join([words, *referred]))
    return {*markdown.wiki_names(words), *(each.target for each in files)}
