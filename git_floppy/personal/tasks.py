"""The private task list: Markdown checkboxes, which are ticked and never deleted."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from git_floppy.base.dates import parse_date
from git_floppy.base.errors import FloppyError
from git_floppy.base.text import count, listing
from git_floppy.formats import markdown
from git_floppy.formats.outline import with_fences_closed
from git_floppy.personal.dates_in_text import DAY

_BOX = re.compile(r"(\s*+(?:[-*+]|\d++[.)])\s++\[)([ xX]?)\]\s++(\S.*)")
# The dates come before the text, so that no text can be taken for one of them.
_DATES = rf"(?i)({DAY})?(?:,?\s*+due\s({DAY}))?(?:,?\s*+done\s({DAY}))?(?::\s*+|\s++)(?=\S)"


class Task(NamedTuple):
    # Its place among all tasks, which stays the same when others are done.
    number: int
    text: str
    is_done: bool
    since: date | None = None
    due: date | None = None
    done: date | None = None
    line: int = 0

    def age(self, today: date) -> int:
        return (today - self.since).days if self.since else 0

    def describe(self, today: date) -> str:
        if self.is_done:
            remarks = [f"done {self.done or ''}".strip()]
        else:
            remarks = [f"open {count(self.age(today), 'day')}"] if self.age(today) > 0 else []
            remarks += [f"due {self.due}"] if self.due else []
        return f"{self.number}. {self.text}" + (f" ({', '.join(remarks)})" if remarks else "")

    def as_json(self) -> dict[str, object]:
        dates = {"since": self.since, "due": self.due, "done_on": self.done}
        fields = {"id": self.number, "text": self.text, "done": self.is_done}
        return fields | {key: day and day.isoformat() for key, day in dates.items()}


def parse(text: str) -> list[Task]:
    boxes = ((line, _BOX.match(each)) for line, each in enumerate(markdown.without_fences(text).split("\n")))
    found = ((line, box) for line, box in boxes if box)
    return [_task(number, line, box) for number, (line, box) in enumerate(found, start=1)]


def add(text: str, words: str, today: date, due: date | None) -> tuple[str, Task]:
    """The list with one more task at its end, and that task."""
    known = parse(text)
    words = " ".join(words.split())
    if twin := next((task for task in known if not task.is_done and _same(task.text, words)), None):
        raise FloppyError(f"that task is already open, as number {twin.number}", "see: git floppy task list")
    task = Task(len(known) + 1, words, False, today, due)
    before = with_fences_closed(text.rstrip()) or "# Tasks"
    gap = "\n" if _BOX.match(before.rpartition("\n")[2]) else "\n\n"
    return f"{before}{gap}- [{_spelling(task)}\n", task


def finish(text: str, which: str, today: date) -> tuple[str, Task]:
    """The list with one task ticked, and that task."""
    task = _find(parse(text), " ".join(which.split()))._replace(is_done=True, done=today)
    lines = text.split("\n")
    lines[task.line] = lines[task.line].partition("[")[0] + f"[{_spelling(task)}"
    return "\n".join(lines), task


def named(words: str) -> list[str]:
    """The tasks that the words of `task done` name: several numbers, or else one task."""
    numbers = words.replace(",", " ").split()
    return list(dict.fromkeys(numbers)) if numbers and all(map(_is_number, numbers)) else [words]


def _is_number(word: str) -> bool:
    return word.strip("#.").isdigit()


def _find(tasks: list[Task], which: str) -> Task:
    """By number, by its whole text, or by words that only one open task has."""
    hint = "see: git floppy task list"
    still_open = [task for task in tasks if not task.is_done]
    if numbered := next((task for task in tasks if str(task.number) == which.strip("#.")), None):
        if numbered.is_done:
            raise FloppyError(f"task {numbered.number} is already done", hint)
        return numbered
    found = [task for task in still_open if _same(task.text, which)][:1]
    if not found and not _is_number(which):
        found = [task for task in still_open if which.casefold() in task.text.casefold()]
    if not found:
        raise FloppyError(f"no open task matches {which}", hint)
    if len(found) > 1:
        numbers = listing(str(task.number) for task in found)
        raise FloppyError(f"{which} matches tasks {numbers}", "give the number: git floppy task done N")
    return found[0]


def _task(number: int, line: int, box: re.Match[str]) -> Task:
    task = Task(number, box[3].rstrip(), box[2].lower() == "x", line=line)
    if (dates := re.match(_DATES, task.text)) and any(dates.groups()):
        with suppress(ValueError):
            since, due, done = (parse_date(day) if day else None for day in dates.groups())
            return task._replace(text=task.text[dates.end() :], since=since, due=due, done=done)
    return task


def _spelling(task: Task) -> str:
    """A task's line from inside its box on."""
    dates = (("", task.since), ("due ", task.due), ("done ", task.done))
    spelled = ", ".join(f"{word}{day}" for word, day in dates if day)
    return f"{'x' if task.is_done else ' '}] {spelled}: {task.text}"


def _same(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()
