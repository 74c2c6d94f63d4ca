"""One line of the task list: a Markdown checkbox, its dates and its words."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from git_floppy.base.dates import parse_date
from git_floppy.base.dates_in_text import DAY
from git_floppy.base.text import count

_BOX = re.compile(r"(\s*+(?:[-*+]|\d++[.)])\s++\[)([ xX]?)\]\s++(\S.*)")
# The dates come before the text, so that no text can be taken for one of them.
_DATES = rf"(?i)({DAY})?(?:,?\s*+due\s({DAY}))?(?:,?\s*+done\s({DAY}))?(?::\s*+|\s++)(?=\S)"


class Task(NamedTuple):
    text: str
    is_done: bool
    since: date | None = None
    due: date | None = None
    done: date | None = None
    # Its place among all tasks, which stays the same when others are done.
    number: int = 0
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


def read_task(line: str) -> Task | None:
    if not (box := _BOX.match(line)):
        return None
    task = Task(box[3].rstrip(), box[2].lower() == "x")
    if (dates := re.match(_DATES, task.text)) and any(dates.groups()):
        with suppress(ValueError):
            since, due, done = (parse_date(day) if day else None for day in dates.groups())
            return task._replace(text=task.text[dates.end() :], since=since, due=due, done=done)
    return task


def spelling(task: Task) -> str:
    """A task's line from inside its box on."""
    dates = (("", task.since), ("due ", task.due), ("done ", task.done))
    spelled = ", ".join(f"{word}{day}" for word, day in dates if day)
    return f"{'x' if task.is_done else ' '}] {spelled}: {task.text}"
