"""The charts of growth."""

import time
from collections.abc import Callable

from git_floppy.base.text import count, size
from git_floppy.report.history import History, Point
from git_floppy.report.markup import Html, remark, section, tag

_WIDTH = 400
_HEIGHT = 100


def growth_section(history: History) -> Html:
    points = history.points
    if not points:
        return section("growth", "Growth", remark("No note has been committed yet."))
    charts = [
        _chart("Notes", points, [point.notes for point in points], lambda number: count(number, "note")),
        _chart("Size", points, [point.bytes for point in points], size),
    ]
    partial = "" if history.is_whole else " This clone lacks part of the history, so early figures are off."
    return section(
        "growth",
        "Growth",
        remark(f"Committed notes, along the history of the current branch.{partial}"),
        tag("div", charts, class_="columns"),
    )


def _chart(title: str, points: list[Point], values: list[int], worded: Callable[[int], str]) -> Html:
    """A step for each commit. Commits that share a column are drawn as the last of them."""
    start, end = points[0].time, max(points[-1].time, int(time.time()))
    top = max(*values, 1)
    columns = {
        (point.time - start) * (_WIDTH - 4) // max(end - start, 1): (point.time, value)
        for point, value in zip(points, values, strict=True)
    }
    steps = "".join(f"H{x}V{_HEIGHT - value * _HEIGHT / top:.1f}" for x, (_, value) in columns.items())
    line = f"M0 {_HEIGHT}{steps}H{_WIDTH}"
    edges = [*columns, _WIDTH]
    bands = (
        tag("rect", tag("title", f"{_day(when)}: {worded(value)}"), x=x, width=right - x, height=_HEIGHT)
        for (x, (when, value)), right in zip(columns.items(), edges[1:], strict=True)
    )
    drawing = tag(
        "svg",
        tag("path", d=f"{line}V{_HEIGHT}Z", class_="area"),
        tag("path", d=line, class_="line"),
        bands,
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"{title}: from {worded(values[0])} on {_day(start)} to {worded(values[-1])}",
    )
    return tag(
        "figure",
        tag("figcaption", tag("b", title), tag("span", worded(values[-1])), class_="ends"),
        tag("div", f"peak: {worded(max(values))}", class_="axis"),
        drawing,
        tag("div", tag("span", _day(start)), tag("span", _day(end)), class_="axis ends"),
        class_="chart",
    )


def _day(moment: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(moment))
