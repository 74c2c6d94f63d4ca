"""Merging two lists of tasks."""

import pytest

from git_floppy.formats.file_merge import TASKS, merge_bytes
from git_floppy.formats.keyed_merge import Conflict


def task(box, day):
    return f"- [{box}] due 2027-01-{day}: Rotate keys\n".encode()


def test_two_due_dates_conflict_unless_the_task_is_done():
    with pytest.raises(Conflict):
        merge_bytes(TASKS, (task(" ", 10), task(" ", 11), task(" ", 12)))
    assert merge_bytes(TASKS, (task(" ", 10), task("x", 10), task(" ", 12))) == task("x", 10)
