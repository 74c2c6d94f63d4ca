"""The private task list: Markdown checkboxes, which are ticked and never deleted."""

from datetime import date

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import listing
from git_floppy.formats import markdown
from git_floppy.formats.outline import with_fences_closed
from git_floppy.formats.task import Task, read_task, spelling


def parse(text: str) -> list[Task]:
    lines = enumerate(map(read_task, markdown.without_fences(text).split("\n")))
    found = ((line, task) for line, task in lines if task)
    return [task._replace(number=number, line=line) for number, (line, task) in enumerate(found, start=1)]


def add(text: str, words: str, today: date, due: date | None) -> tuple[str, Task]:
    """The list with one more task at its end, and that task."""
    known = parse(text)
    words = " ".join(words.split())
    if twin := next((task for task in known if not task.is_done and _same(task.text, words)), None):
        raise FloppyError(f"that task is already open, as number {twin.number}", "see: git floppy task list")
    task = Task(words, False, today, due, number=len(known) + 1)
    before = with_fences_closed(text.rstrip()) or "# Tasks"
    gap = "\n" if read_task(before.rpartition("\n")[2]) else "\n\n"
    return f"{before}{gap}- [{spelling(task)}\n", task


def finish(text: str, which: str, today: date) -> tuple[str, Task]:
    """The list with one task ticked, and that task."""
    task = _find(parse(text), " ".join(which.split()))._replace(is_done=True, done=today)
    lines = text.split("\n")
    lines[task.line] = lines[task.line].partition("[")[0] + f"[{spelling(task)}"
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


def _same(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()
