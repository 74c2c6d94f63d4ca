"""Finding a date among other words."""

import re
from contextlib import suppress
from datetime import date

from git_floppy.base.dates import parse_date

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}+\.?"
# What has the shape of a date; `parse_date` says whether it is one.
DAY = (
    r"(?:\d{4}[-./]\d\d?[-./]\d\d?|\d{4}年\d\d?月\d\d?日|\d\d?[-./]\d\d?[-./]\d{4}"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{4}}|{_MONTH} \d\d?,? \d{{4}})"
)


def first_day(line: str) -> date | None:
    for spelling in re.findall(DAY, line):
        with suppress(ValueError):
            return parse_date(spelling)
    return None
