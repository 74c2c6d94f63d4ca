"""The text of an index: reading its pointers, adding and dropping them, and what an agent loads of it."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from git_floppy.base.text import shorten, utf16_length
from git_floppy.formats import frontmatter, kinds, markdown
from git_floppy.formats.note import Note
from git_floppy.formats.outline import headings

# Sections that `start` lifts by default. They are curated, so no new pointer lands in one.
LIFTED_HEADINGS = ("Hard rules", "Oft-told")
# Agent applications advise about this length.
_COMFORTABLE_LINE = 150
_BULLET = re.compile(r"\s*+(?:[-*+]|\d++[.)])\s")

# What follows a link that has words of its own.
_HOOK = r"\s*+[—–:(-]++\s*+[^\[]"
_BARE_NAME = re.compile(r"(?<![\w./(-])[\w./-]+?\.md\b")


class Pointer(NamedTuple):
    """A list item that links to Markdown files. Targets are paths within the scope."""

    line: int
    text: str
    targets: tuple[str, ...]

    @property
    def starts_with_its_link(self) -> bool:
        """False for a sentence, such as a rule, that only refers to a note."""
        return re.match(r"(?:(?!\[)[\W\d_])*+\[(?!\[[^\]]*+\]\])", self.text) is not None

    @property
    def subject(self) -> str | None:
        """The one file that it is about, though its hook may refer to others."""
        has_hook = self.starts_with_its_link and re.match(_HOOK, split_pointer(self.text)[1])
        return self.targets[0] if len(self.targets) == 1 or has_hook else None

    @property
    def titles(self) -> list[str]:
        """What the hook of a folder's index lists."""
        is_folder = kinds.is_index(self.subject or "")
        return split_pointer(self.text)[1].strip(" —").split(", ") if is_folder else []

    @property
    def length(self) -> int:
        return len(self.text.rstrip())


class Index:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.lines = text.removesuffix("\n").split("\n") if text else []

    @cached_property
    def prose(self) -> str:
        """Without code of any kind: here an indented example could pass for a pointer."""
        text = markdown.prose(self.text)
        if "\n\n    " not in text:
            return text
        lines = text.split("\n")
        is_in_list = is_code = False
        for number, line in enumerate(lines):
            if line.strip() and not line.startswith("    "):
                is_in_list, is_code = bool(_BULLET.match(line)) or (is_in_list and line[0].isspace()), False
            elif line.strip() and not is_in_list and (is_code or (number and not lines[number - 1].strip())):
                lines[number], is_code = "", True
        return "\n".join(lines)

    @cached_property
    def links(self) -> list[markdown.Link]:
        """Every link to a Markdown file, in a pointer or not."""
        return [link for link in markdown.links(self.prose, self.path) if kinds.is_markdown(link.target)]

    @cached_property
    def wiki_links(self) -> list[markdown.Link]:
        """Each with the file that it would mean beside the index."""
        links = markdown.wiki_links(self.prose)
        return [link._replace(target=markdown.resolve(self.path, f"{link.target}.md")) for link in links]

    @cached_property
    def pointers(self) -> list[Pointer]:
        targets: dict[int, list[str]] = {}
        for link in self.links:
            targets.setdefault(link.line, []).append(link.target)
        lines = ((number, self.lines[number - 1]) for number in targets)
        return [
            Pointer(number, text, tuple(targets[number])) for number, text in lines if _BULLET.match(text)
        ]

    @cached_property
    def mentions(self) -> set[str]:
        """Every file that a reader of the index is led to: by a link, a `[[link]]` or its bare name."""
        return {target for targets in self._mentions_by_line.values() for target in targets}

    @cached_property
    def _mentions_by_line(self) -> dict[int, set[str]]:
        """Lines count from 0."""
        found: dict[int, set[str]] = {}
        for link in (*self.links, *self.wiki_links):
            found.setdefault(link.line - 1, set()).add(link.target)
        for number, line in enumerate(markdown.without_fences(self.text).split("\n")):
            for name in _BARE_NAME.findall(line):
                found.setdefault(number, set()).add(markdown.resolve(self.path, name))
        return found

    def with_pointers(self, new: Iterable[tuple[str, str]]) -> str:
        """The text with a line added for each (target, line), after the pointer that precedes it by name.

        Two branches that both appended would conflict on a forge, where no merge driver runs.
        """
        from bisect import bisect

        neighbours = sorted((p.targets[0].casefold(), p.line) for p in self._open_pointers())
        added: dict[int, list[str]] = {}
        for target, line in sorted(new, key=lambda pointer: pointer[0].casefold()):
            position = bisect(neighbours, (target.casefold(), 0))
            if not neighbours:
                added.setdefault(len(self.lines), self._opening_for_a_list()).append(line)
            elif position == 0:
                added.setdefault(neighbours[0][1] - 1, []).append(line)
            else:
                added.setdefault(self.end_of_item(neighbours[position - 1][1]), []).append(line)
        lines = added.get(0, [])
        for number, line in enumerate(self.lines, start=1):
            lines += [line, *added.get(number, ())]
        return "".join(f"{line}\n" for line in lines)

    def with_pointer_from(self, earlier: "Index", target: str) -> str:
        """With a file's pointer where an earlier text had it, unless there is one."""
        from difflib import SequenceMatcher

        own = {n for p in earlier.pointers if p.subject == target for n in earlier._span(p.line)}
        if not own or target in self.line_by_target:
            return self.text
        lines, steps = [], SequenceMatcher(None, self.lines, earlier.lines, autojunk=False).get_opcodes()
        for tag, at, stop, start, end in steps:
            if tag != "equal" and not own.isdisjoint(missing := range(start, end)):
                lines += [earlier.lines[n] for n in missing if n in own or not earlier.lines[n].strip()]
            lines += self.lines[at:stop]
        return "".join(f"{line}\n" for line in lines)

    def without_targets(self, targets: Collection[str], *, may_name: bool = True) -> str:
        """The text without the pointers to these files. On a line with other uses, only the link goes."""
        rest = Index(self.path, self.without_pointers(targets))
        linking = {link.line for link in rest.links if link.target in targets}
        lines = enumerate(rest.lines, start=1)
        return "".join(
            f"{self._unlinked(line, targets, may_name) if n in linking else line}\n" for n, line in lines
        )

    def without_pointers(self, targets: Collection[str]) -> str:
        """The text without the lines that are about these files."""
        lines: list[str | None] = list(self.lines)
        for pointer in self.pointers:
            is_theirs = pointer.subject in targets or all(target in targets for target in pointer.targets)
            if pointer.starts_with_its_link and is_theirs:
                for number in self._span(pointer.line):
                    lines[number] = None
        return "".join(f"{line}\n" for line in lines if line is not None)

    def with_pointer_as(self, target: str, line: str) -> str:
        """The text with this line in place of a file's pointer, and of what is indented below that."""
        lines: list[str | None] = list(self.lines)
        for pointer in (p for p in self.pointers if p.subject == target and p.starts_with_its_link):
            for number in self._span(pointer.line):
                lines[number] = line if number == pointer.line - 1 else None
        return "".join(f"{each}\n" for each in lines if each is not None)

    def title_of(self, target: str) -> str:
        label = re.search(r"\[(.+?)\]\(", self.line_by_target.get(target, ""))
        return label[1] if label else kinds.stem(target)

    def retitled(self, old: str, new: str, titles: Collection[str], limit: int) -> str:
        """The text with another title, or none, in each hook that lists the notes of a folder.

        A hook is such a list if most of it is `titles`. Others are someone's own words.
        """
        lines, old = list(self.lines), _inert(old)
        for pointer in (each for each in self.pointers if kinds.is_index(each.targets[0])):
            link, hook = split_pointer(pointer.text)
            listed = f", {hook.removeprefix(' — ')}, ".replace(f", {old}, ", ", \0, ").split(", ")[1:-1]
            if listed[-1][1:].endswith("…") and old.startswith(listed[-1][:-1]):
                listed[-1] = "\0"
            known = [each for each in listed if each == "\0" or each.removesuffix("…") in titles]
            if "\0" in listed and 2 * len(known) >= len(listed):
                fits = pointer.length - len(old) + len(new) <= limit
                kept = [_inert(new) * fits if each == "\0" else each for each in listed]
                lines[pointer.line - 1] = f"{link} — {', '.join(filter(None, kept))}".removesuffix(" — ")
        return self.text if lines == self.lines else "".join(f"{line}\n" for line in lines)

    def words_about(self, target: str) -> str:
        """All that `without_pointers` would take out for one file, or else the sentence that is about it."""
        own = [p for p in self.pointers if p.subject == target and p.starts_with_its_link]
        items = ("\n".join(self.lines_of(pointer)).strip() for pointer in own)
        return "\n".join(items) or self.line_by_target.get(target, "")

    def lines_of(self, pointer: Pointer) -> list[str]:
        return [self.lines[number] for number in self._span(pointer.line)]

    def points_to(self, target: str) -> bool:
        own = (p for p in self.pointers if p.starts_with_its_link and target in p.targets)
        return any(p.subject in (target, None) for p in own)

    def has_second_hook(self, pointer: Pointer, target: str) -> bool:
        """Whether another file's pointer goes on with a link to this one, and words for it."""
        link, rest = split_pointer(pointer.text)
        while pointer.subject != target and target in pointer.targets[1:] and rest:
            link, rest = split_pointer(rest)
            if any(each.target == target for each in markdown.links(link, self.path)) and re.match(
                _HOOK, rest
            ):
                return True
        return False

    def lines_naming(self, target: str) -> list[int]:
        """The lines that name a file, in any way, with what is indented below. They count from 0.

        Rules and pointers are left out, as those are known to be about something else.
        """
        name, others = kinds.stem(target), {p.line - 1 for p in self.pointers if p.starts_with_its_link}
        return [
            each
            for number, targets in sorted(self._mentions_by_line.items())
            if name in map(kinds.stem, targets) and number not in others and not self.is_lifted[number]
            for each in self._span(number + 1)
        ]

    def without_entries(self, targets: Iterable[str], known: Collection[str]) -> str:
        """The text without the new lines that may stand in for the pointers of these files.

        One that is an edit of a `known` line goes back to that.
        """
        from difflib import get_close_matches

        lines: list[str | None] = list(self.lines)
        vanished = sorted({*known} - {*self.lines} - {""})
        for target in (each for each in targets if not self.points_to(each)):
            for number in (n for n in self.lines_naming(target) if self.lines[n] not in known):
                line = self.lines[number]
                earlier = [each for each in vanished if each.rstrip(".") in line]
                lines[number] = next(iter(earlier or get_close_matches(line, vanished, 1)), None)
        return (
            self.text if lines == self.lines else "".join(f"{line}\n" for line in lines if line is not None)
        )

    def has_rule_about(self, target: str) -> bool:
        return any(p.subject == target and self.is_lifted[p.line - 1] for p in self.pointers)

    def rules_title(self, target: str) -> str:
        """The section, such as "Hard rules", in which a file's pointer stands; or ""."""
        about = [pointer for pointer in self.pointers if pointer.subject == target]
        own = [each.line - 1 for each in [p for p in about if p.starts_with_its_link] or about]
        lifted = (each for each in headings(self.prose) if each.title in LIFTED_HEADINGS)
        return next((each.title for each in lifted if any(each.start < at < each.stop for at in own)), "")

    def _span(self, line: int) -> list[int]:
        """An item with what is indented below it, but for what leads to a file. Counted from 0."""
        span, number, end = [line - 1], line, self.end_of_item(line)
        while number < end:
            is_item = _BULLET.match(self.lines[number])
            if number in self._mentions_by_line and (is_item or "](" in self.lines[number]):
                depth = _indent(self.lines[number])
                later = (n for n in range(number + 1, end) if self.lines[n].strip())
                number = next((n for n in later if _indent(self.lines[n]) <= depth), end)
            elif self.lines[number].strip() and _indent(self.lines[number]) <= _indent(self.lines[line - 1]):
                break
            else:
                span.append(number)
                number += 1
        while not self.lines[span[-1]].strip():
            span.pop()
        return span

    @cached_property
    def line_by_target(self) -> dict[str, str]:
        """The first line that is about each file."""
        return {p.subject: p.text.strip() for p in reversed(self.pointers) if p.subject}

    def loaded_lines(self) -> list[tuple[int, int]]:
        """For each line that an agent application counts: its number, and the UTF-16 units up to its end."""
        header = frontmatter.parse(self.text) if self.text.startswith("---") else None
        skipped = self.text.count("\n", 0, header.body_offset) if header else 0
        counted: list[tuple[int, str]] = []
        in_comment = False
        for number, line in enumerate(self.lines[skipped:], start=skipped + 1):
            if in_comment or (line.lstrip().startswith("<!--") and "-->" not in line.rstrip()[:-1]):
                in_comment = "-->" not in line
            elif counted or line.strip():
                counted.append((number, line))
        while counted and not counted[-1][1].strip():
            counted.pop()
        total = -1
        return [(number, total := total + 1 + utf16_length(line)) for number, line in counted]

    def _open_pointers(self) -> list[Pointer]:
        return [p for p in self.pointers if p.text[0] not in " \t" and not self.is_lifted[p.line - 1]]

    @cached_property
    def is_lifted(self) -> list[bool]:
        flags = [False] * (self.prose.count("\n") + 1)
        for heading in headings(self.prose):
            if heading.title in LIFTED_HEADINGS:
                flags[heading.start : heading.stop] = [True] * (heading.stop - heading.start)
        return flags

    def _opening_for_a_list(self) -> list[str]:
        gap = [""] if self.lines and self.lines[-1].strip() else []
        if self.is_lifted[-1]:
            return [*gap, "# Notes", ""]
        return [] if self.lines and _BULLET.match(self.lines[-1]) else gap

    def end_of_item(self, number: int) -> int:
        """An item goes on after a blank line, if what follows is indented."""
        for at in range(number, len(self.lines)):
            if (line := self.lines[at]).strip():
                if not line[0].isspace():
                    break
                number = at + 1
        return number

    def _unlinked(self, line: str, targets: Collection[str], may_name: bool) -> str:
        def replace(match: re.Match[str]) -> str:
            leads_to = [markdown.resolve(self.path, link.target) for link in markdown.links(match[0])]
            if not (leads_to and leads_to[0] in targets):
                return match[0]
            return match[1] if may_name else "…"

        return re.sub(r"\[((?:[^\[\]\\]|\\.)*+)\]\((?:[^()]|\([^()]*+\))*+\)", replace, line)


def split_pointer(line: str) -> tuple[str, str]:
    """A line up to the end of its first link, and the rest: its hook."""
    link = re.match(r".*?\]\((?:[^()]|\([^()]*+\))*+\)[*_]*+", line)
    return (link[0], line[link.end() :]) if link else (line, "")


def quotes(line: str, description: str) -> bool:
    """Whether a pointer's hook is a description, or the start of it."""
    _, hook = split_pointer(line)
    _, words = split_pointer(pointer_line("", "", "", description))
    return bool(hook) and (hook == words or (hook.endswith("…") and words.startswith(hook[:-1])))


def describes(line: str, note: Note) -> bool:
    """Whether a pointer has a note's description as its hook, or its name as its title."""
    return quotes(line, note.summary) or bool(note.name and f"[{note.name}](" in split_pointer(line)[0])


def pointer_line(index_path: str, target: str, title: str, hook: str, limit: int | None = None) -> str:
    """`- [Title](file.md) — hook`, shortened to fit. `target` is in the index's folder or below it."""
    width = min(limit or _COMFORTABLE_LINE, _COMFORTABLE_LINE)
    link = markdown.link_target(target[index_path.rfind("/") + 1 :])
    title = shorten(
        _inert(title).replace("[", "(").replace("]", ")"), max(12, min(60, width - len(link) - 6))
    )
    line = f"- [{title}]({link})"
    hook = shorten(_inert(hook), width - len(line) - 3)
    return f"{line} — {hook}" if hook else line


def _inert(text: str) -> str:
    """Text that cannot become a link, a comment or the start of a code span in a pointer."""
    text = re.sub(r"\[([^\[\]]*+)\]\([^()]*+\)", r"\1", text)
    text = "".join(char if char.isprintable() or char in "\u200c\u200d" else " " for char in text)
    for shape, harmless in (
        ("[[", ""),
        ("]]", ""),
        ("](", "] ("),
        ("<!--", "<! --"),
        ("href=", "href ="),
        ("`", ""),
    ):
        while shape in text:
            text = text.replace(shape, harmless)
    return text.replace("\\", "\\\\") if text.endswith("\\") else text


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
