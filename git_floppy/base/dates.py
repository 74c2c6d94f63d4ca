"""Dates as people type them."""

import re
from datetime import date

_MONTHS = "january february march april may june july august september october november december"
_YEAR_FIRST = r"(\d{4})\s*[-./年년]\s*(\d{1,2})\s*[-./月월]\s*(\d{1,2})(?:[日일.]|[t ].*)?"
_YEAR_LAST = r"(\d{1,2})([-./])(\d{1,2})\2(\d{4})(?: .*)?"
_DAY_FIRST = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?[ -](?P<month>[a-z]{3,9})\.?,?[ -](?P<year>\d{4})"
_MONTH_FIRST = r"(?P<month>[a-z]{3,9})\.? (?P<day>\d{1,2})(?:st|nd|rd|th)?,? (?P<year>\d{4})"


def parse_date(text: str) -> date:
    """Raises ValueError, with the cause, for anything that is not one definite day."""
    text = " ".join(text.lower().split())
    if match := re.fullmatch(_YEAR_FIRST, text) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return date(*map(int, match.groups()))
    if match := re.fullmatch(_YEAR_LAST, text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if second > 12:
            return date(year, first, second)
        if match[2] == "." or first > 12 or first == second:
            return date(year, second, first)
        raise ValueError("the day and the month could be either way round")
    if match := re.fullmatch(_DAY_FIRST, text) or re.fullmatch(_MONTH_FIRST, text):
        for number, name in enumerate(_MONTHS.split(), start=1):
            if name.startswith(match["month"]):
                return date(int(match["year"]), number, int(match["day"]))
    raise ValueError("it is not a date")


def days_since(text: str) -> int:
    return (date.today() - parse_date(text)).days
