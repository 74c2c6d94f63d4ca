"""The line shapes of Markdown that matter here: fences, links and conflict markers."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = re.compile(r"^[ \t>]*+(?:[-*+] ++|\d++[.)] ++)?(`{3,}+(?![^\n]*`)|~{3,}+)([^\n]*)", re.MULTILINE)
CODE_SPAN = re.compile(r"``[^\n]{1,300}?``|`[^`\n]++`")
_TARGET = r"(?:<([^<>\n]*+)>|((?:[^()\n\\]++|\\.|\([^()\n]*+\))*+))"
_INLINE_LINK = rf"\]\( *+{_TARGET}[^()\n]*+\)"
_ANY_LINK = (
    rf"(?m){_INLINE_LINK}|^(?: {{0,3}}>)* {{0,3}}\[[^\[\]\n]++\]: *+<?([^\s>]++)|href=[\"']([^\"'\n]++)"
)
_NEEDS_READING = frozenset(" \t:#?%\\")
# A line number or a query, as agents and forges add them.
PLACE_IN_FILE = r"(?<=\.md)(?::\d[\d:-]*+|\?[^\s>#]*+)"
_FILE_NAME = re.compile(r"://\S++|(?<![\w.-])(\w[\w.-]{0,200}\.md)\b")
_WIKI_LINK = re.compile(r"\[\[([^\[\]\n|#\\]++)(?:[|#\\][^\[\]\n]*+\n?[^\[\]\n]*+)?\]\]")
_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


class Link(NamedTuple):
    target: str
    line: int


def without_fences(text: str) -> str:
    """`text` with each fenced code block emptied; every line keeps its number."""
    pieces, position = [], 0
    for start, stop in _fenced(text):
        pieces += [text[position:start], "\n" * text.count("\n", start, stop)]
        position = stop
    return "".join(pieces) + text[position:]


def fenced_lines(text: str) -> set[int]:
    """The lines of each fenced code block after its first, by their numbers from 1."""
    ends = ((text.count("\n", 0, start), text.count("\n", 0, stop)) for start, stop in _fenced(text))
    return {number for first, last in ends for number in range(first + 2, last + 2)}


def _fenced(text: str) -> Iterator[tuple[int, int]]:
    opening = None
    for match in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        if not opening:
            opening = match
        elif match[1].startswith(opening[1]) and not match[2].strip():
            yield opening.start(), match.end()
            opening = None
    if opening:
        yield opening.start(), len(text)


def without_comments(text: str) -> str:
    """`text` with each HTML comment emptied; every line keeps its number."""
    pieces = []
    position = 0
    while (start := text.find("<!--", position)) >= 0 and (end := text.find("-->", start)) >= 0:
        pieces += [text[position:start], "\n" * text.count("\n", start, end)]
        position = end + 3
    return "".join(pieces) + text[position:]


def prose(text: str) -> str:
    """`text` without its code and comments, where nothing is a link; every line keeps its number."""
    if "`" in text or "~" in text:
        text = CODE_SPAN.sub("``", without_fences(text))
    return without_comments(text) if "<" in text else text


def links(prose: str, source: str | None = None) -> Iterator[Link]:
    """The links to local files, with escapes, titles and anchors removed; resolved, given their file."""
    # A pattern with one fixed start is searched for several times faster.
    pattern = _ANY_LINK if "]:" in prose or "href=" in prose else _INLINE_LINK
    for match, line in _numbered(re.compile(pattern), prose):
        target = match[match.lastindex or 0]
        if not _NEEDS_READING.isdisjoint(target):
            if match[2]:
                target = re.sub(r""" (?:"[^"]*+"|'[^']*+')$""", "", target.strip())
            target = _local_path(target.strip())
        if target:
            yield Link(target if source is None else resolve(source, target), line)


def paths_below(text: str, folder: str) -> Iterator[Link]:
    """The Markdown files in a folder that a text spells out, also in code or as the end of a forge's URL."""
    pattern = re.compile(rf"{re.escape(folder)}/[\w./-]*\.md\b")
    return (Link(match[0], line) for match, line in _numbered(pattern, text))


def ids_below(text: str, scope: str) -> Iterator[Link]:
    """The ids that start with a scope's folder."""
    pattern = re.compile(rf"{re.escape(scope)}/(?<![\w./-].{{{len(scope) + 1}}})[\w./-]*\w")
    return (Link(match[0], line) for match, line in _numbered(pattern, text))


def folders_in(text: str, parent: str) -> Iterator[Link]:
    """The names that follow a folder of this name, in any path that a text spells out."""
    pattern = re.compile(rf"(?<![\w-]){re.escape(parent)}/(\w(?:[\w.-]*\w)?)")
    return (Link(match[1], line) for match, line in _numbered(pattern, text))


def ids_in_commands(text: str) -> Iterator[Link]:
    """The notes and focuses that a text's commands of git-floppy are about."""
    verbs = r"floppy (?:show|update|forget|recover|focus \w++) "
    options = r"--(?:focus|supersedes)[ =]|FLOPPY_FOCUS=|(?P<many>--(?:used|recalled|missed|select)[ =])"
    pattern = rf"""(?:{verbs}|{options})(?P<ids>(?:["']?\w[\w./-]*+["']?(?(many)[, ]*+))++)"""
    for match, line in _numbered(re.compile(pattern), text) if may_have_a_command(text) else ():
        yield from (Link(name, line) for name in re.findall(r"\w(?:[\w./-]*\w)?", match["ids"]))


def long_names(text: str) -> Iterator[Link]:
    """Three or more words with hyphens between. Two are often ordinary prose, or the name of a thing."""
    pattern = re.compile(r"(?<![\w./-])\w++(?:-\w++){2,}+(?![/-]|\.\w)")
    return (Link(match[0], line) for match, line in _numbered(pattern, text))


def may_have_a_command(text: str) -> bool:
    return "floppy " in text or "FLOPPY_FOCUS" in text


def file_names(text: str) -> Iterator[Link]:
    """The Markdown files that a text spells out, outside URLs."""
    return (Link(match[1], line) for match, line in _numbered(_FILE_NAME, text) if match[1])


def wiki_links(prose: str) -> Iterator[Link]:
    return (Link(match[1].strip(), line) for match, line in _numbered(_WIKI_LINK, prose, "["))


def wiki_names(text: str) -> list[str]:
    """Without their lines, which is several times faster."""
    start = text.find("[")
    return list(map(str.strip, _WIKI_LINK.findall(text, start))) if start >= 0 else []


def conflict_marker(text: str) -> int | None:
    """The line of the first marker that is not an example in a code fence."""
    # One character is found many times faster than seven.
    if not (("<" in text and "<<<<<<<" in text) or (">" in text and ">>>>>>>" in text)):
        return None
    # A fence that a conflict cut open would hide the rest of the file.
    visible = text if len(_FENCE.findall(text)) % 2 else without_fences(text)
    return next((line for _, line in _numbered(_MARKER, visible)), None)


def resolve(source: str, target: str) -> str:
    """Where a link in the file `source` leads. Starts with `../` when that is outside their tree."""
    if "/" not in target and not target.startswith("."):
        return source[: source.rfind("/") + 1] + target
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), target))


def link_target(path: str) -> str:
    """A path spelled so that it can stand between a link's parentheses."""
    return re.sub(
        r"""[\x00-\x20\x7f%()<>#?:\\`"'\[\]\udc80-\udcff]""",
        lambda match: f"%{ord(match[0]) & 0xFF:02X}",
        path,
    )


def _local_path(target: str) -> str:
    target = re.sub(PLACE_IN_FILE, "", target)
    if ":" in target and re.match(r"[A-Za-z][\w+.-]*+:", target):
        return ""
    path = target.partition("#")[0]
    if "\\" in path:
        path = re.sub(r"\\([^\w\s]|_)", r"\1", path)
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path, errors="surrogateescape")
    return path


def _numbered(pattern: re.Pattern[str], text: str, opening: str = "") -> Iterator[tuple[re.Match[str], int]]:
    line, position = 1, 0
    for match in pattern.finditer(text, max(text.find(opening), 0)):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield match, line


def folded_name(name: str) -> str:
    """One spelling for all that a `[[link]]` to a note may use."""
    return name.strip().casefold().removesuffix(".md").replace("_", "-").replace(" ", "-")


def name_linked(target: str) -> str:
    """The folded file name in a link's target."""
    return folded_name(target.rpartition("/")[2])


def name_pattern(name: str) -> re.Pattern[str]:
    """Finds a note's name in a text, in any of those spellings."""
    spelled = "[-_ ]".join(map(re.escape, name_linked(name).split("-")))
    return re.compile(rf"(?<![\w-]){spelled}(?![\w-])", re.IGNORECASE)
