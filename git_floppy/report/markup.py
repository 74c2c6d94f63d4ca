"""Building HTML. Whatever was not made here is text, and is escaped."""

import html
from collections.abc import Iterable

from git_floppy.base.text import printable


class Html(str):
    """Finished markup."""


Child = str | None | Iterable["Child"]

_VOID = ("input", "meta", "link")


def tag(name: str, /, *children: Child, **attributes: object) -> Html:
    """`class_` stands for `class` and `data_x` for `data-x`. None or False omits an attribute."""
    pairs = ((key.rstrip("_").replace("_", "-"), value) for key, value in attributes.items())
    written = "".join(
        f" {key}" if value is True else f' {key}="{_escaped(str(value))}"'
        for key, value in pairs
        if value is not None and value is not False
    )
    return Html(f"<{name}{written}>" + ("" if name in _VOID else f"{_joined(children)}</{name}>"))


def remark(*children: Child) -> Html:
    return tag("p", children, class_="remark")


def section(anchor: str, title: str, *children: Child) -> Html:
    return tag("section", tag("h2", title), children, id=anchor)


def folded(title: str, *children: Child, open: bool = False) -> Html:
    return tag("details", tag("summary", title), children, class_="fold", open=open)


def _joined(child: Child) -> str:
    if isinstance(child, Html):
        return child
    if isinstance(child, str):
        return _escaped(child)
    return "".join(map(_joined, child or ()))


def _escaped(text: str) -> str:
    return html.escape(printable(text))
