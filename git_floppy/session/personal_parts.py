"""The parts of the start block about what else there is: other scopes and machines, tasks and detours."""

import os
from collections.abc import Iterator
from datetime import datetime

from git_floppy.base.findings import Finding
from git_floppy.base.text import command, count
from git_floppy.formats import kinds
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE, PROJECT
from git_floppy.personal import diary, reminders, tasks
from git_floppy.personal.files import read_private, typed_private
from git_floppy.session.block import SHOW_ALL, Part, Rank
from git_floppy.session.sections import tidy
from git_floppy.views.disk import walk

_TASKS_SHOWN = 10


def other_scopes(layout: Layout) -> Iterator[Part]:
    """The shared index may not point into these, so this is where an agent hears of them."""
    config = layout.config
    lines = []
    for scope in layout.scopes.values():
        if scope.name == PROJECT or scope.problem:
            continue
        paths = sorted(path for path, _ in walk(scope.root))
        here = (path for path in paths if kinds.applies_here(path, config.machine, config.workplace_key))
        notes = count(sum(map(kinds.is_note, here)), "note")
        lines.append(f"- {scope.name}: {notes}, typed {scope.typed}, really in {scope.root}")
        if scope.name == PRIVATE:
            lines += _status_lines(layout, [scope.typed_path(path) for path in paths])
    title = "Other scopes (git floppy list --scope NAME)"
    yield Part(Rank.SCOPES, "the other scopes", SHOW_ALL, title, lines)


def _status_lines(layout: Layout, private_files: list[str]) -> Iterator[str]:
    own = layout.personal_status
    if own not in private_files and not os.path.exists(real := layout.real_path(own)):
        yield f"  - your personal status is not written yet; its real path: {real}"
    for typed in private_files:
        if typed != own and os.path.basename(typed) == kinds.STATUS_FILE:
            yield f"  - the status of another machine or worktree: {typed}"


def open_tasks(layout: Layout, due: list[Finding], now: datetime) -> Iterator[Part]:
    """Adds the reminders about them to `due`."""
    today = now.date()
    still_open = [task for task in tasks.parse(read_private(layout, kinds.TASKS_FILE)) if not task.is_done]
    due += reminders.pressing_tasks(layout.config, still_open, today)
    lines = [task.describe(today) for task in still_open[:_TASKS_SHOWN]]
    if len(still_open) > _TASKS_SHOWN:
        lines.append(f"and {len(still_open) - _TASKS_SHOWN:,} more: git floppy task list")
    yield Part(Rank.TASKS, "the tasks", "git floppy task list", count(len(still_open), "open task"), lines)


def detours(layout: Layout, due: list[Finding]) -> Iterator[Part]:
    """Adds the reminder about their size to `due`."""
    text = read_private(layout, kinds.DETOURS_FILE)
    due += reminders.detour_size(layout.config, text)
    typed = typed_private(layout, kinds.DETOURS_FILE)
    show = command("cat", layout.real_path(typed))
    yield Part(Rank.DETOURS, "the detours", show, f"Recurring mistakes: {typed}", tidy(text.split("\n")))


def diary_reminders(layout: Layout, now: datetime) -> Iterator[Finding]:
    """None until a diary exists: whoever keeps none is not asked to."""
    if days := diary.days(layout):
        yield from reminders.cadence(layout.config, days[0][0], now.date())
        text = read_private(layout, diary.day_path(layout, now.date()))
        yield from reminders.diary_shape(layout.config, diary.entries(text), now)
