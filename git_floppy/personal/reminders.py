"""Reminders about the diary, detours and tasks. They only report; the rule of each is its config key."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import count, listing, shorten
from git_floppy.config.layers import Config
from git_floppy.formats.task import Task
from git_floppy.personal.diary import DiaryEntry

_WRITE = 'run: git floppy diary "what happened"'
_SUMMARISE = 'run: git floppy diary --summary "the day in a few lines"'
_QUIET_DAYS = {"daily": 1, "weekly": 7}


def cadence(config: Config, last_entry: date, today: date) -> Iterator[Finding]:
    if config.diary_cadence in _QUIET_DAYS and (today - last_entry).days >= _QUIET_DAYS[config.diary_cadence]:
        period = "today" if config.diary_cadence == "daily" else "this week"
        yield _reminder(
            "diary_cadence", f"the diary has no entry {period}; the last is of {last_entry}", _WRITE
        )


def diary_shape(config: Config, entries: Sequence[DiaryEntry], now: datetime) -> Iterator[Finding]:
    """Remarks on today's entries."""
    if not config.diary_check or not entries:
        return
    sections = [entry for entry in entries if not entry.is_summary]
    if 0 < config.diary_sections_max < len(sections):
        message = f"today's diary has {len(sections)} sections, more than {config.diary_sections_max}"
        yield _reminder("diary_sections_max", message, "write fewer and fuller entries")
    required = config.diary_required_line
    if required and (lacking := [entry.title for entry in sections if not _has_line(entry, required)]):
        message = f'no line begins with "{required}" in today\'s diary at {listing(lacking)}'
        yield _reminder("diary_required_line", message, "add that line")
    yield from _summary(config, entries, now)


def detour_size(config: Config, text: str) -> Iterator[Finding]:
    if 0 < config.detour_chars_max < len(text):
        message = f"detours.md has {len(text):,} characters, more than {config.detour_chars_max:,}"
        yield _reminder("detour_chars_max", message, "keep the shape of each mistake, and drop the story")


def pressing_tasks(config: Config, open_tasks: Sequence[Task], today: date) -> Iterator[Finding]:
    for task in open_tasks:
        name = f'task {task.number}, "{shorten(task.text, 60)}",'
        close = f"git floppy task done {task.number}"
        if task.due and task.due <= today:
            state = "is due today" if task.due == today else f"is overdue since {task.due}"
            yield _reminder("task_due", f"{name} {state}", f"once it is finished, run: {close}")
        if 0 < config.task_stale_days < task.age(today):
            message = f"{name} is stale, open for {count(task.age(today), 'day')}"
            yield _reminder("task_stale_days", message, f"ask whether to keep it; if not: {close}")


def _summary(config: Config, entries: Sequence[DiaryEntry], now: datetime) -> Iterator[Finding]:
    summaries = [entry for entry in entries if entry.is_summary]
    is_due = (now.hour, now.minute) >= config.diary_summary_from
    if summaries and not summaries[-1].body:
        yield _reminder("diary_check", "today's diary summary is empty", _SUMMARISE)
    elif summaries and not entries[-1].is_summary:
        yield _reminder("diary_check", "today's diary has run on past its summary", _SUMMARISE)
    elif is_due and not summaries:
        yield _reminder("diary_summary_from", "today's diary has no summary yet", _SUMMARISE)


def _has_line(entry: DiaryEntry, beginning: str) -> bool:
    lines = entry.body.casefold().split("\n")
    beginning = beginning.casefold()
    return any(each.startswith(beginning) for line in lines for each in (line, line.lstrip("-*+> \t")))


def _reminder(key: str, message: str, hint: str) -> Finding:
    return Finding(key, WARNING, None, message, hint)
