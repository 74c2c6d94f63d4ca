"""How full each ceiling is."""

from git_floppy.config.layers import Config
from git_floppy.formats import kinds
from git_floppy.formats.quota import CHARS, HALF_CHARS, NOTE_CHARS, POINTER_LINE, POINTERS
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.sizes import INDEX_CHARS, INDEX_LINES, Sizes, Use, loader_uses
from git_floppy.report.markup import Html, remark, section, tag

_STATUS = "statuses_now_chars_max"
_NAMES = {
    INDEX_CHARS: ("Index size", "UTF-16 units"),
    INDEX_LINES: ("Index length", "lines"),
    CHARS: ("All notes", "characters"),
    NOTE_CHARS: ("Largest note", "characters"),
    POINTERS: ("Fullest index", "pointers"),
    POINTER_LINE: ("Longest pointer", "characters"),
    _STATUS: ("Status file", "characters"),
}


def quota_section(corpus: Corpus, config: Config, status: str | None) -> Html:
    index = corpus.indexes.get(kinds.ROOT_INDEX)
    uses = [*(loader_uses(index, config) if index else ()), *Sizes(corpus).uses()]
    if status is not None:
        uses.append(Use(_STATUS, len(status), config.statuses_now_chars_max, config.statuses_now))
    unbounded = remark(
        "There is no quota.lock, so nothing bounds the notes. Make one with ",
        tag("code", "git floppy quota raise"),
        ".",
    )
    gauges = tag("div", map(_gauge, uses), class_="gauges")
    return section("quota", "Quota", None if corpus.quota else unbounded, gauges)


def _gauge(use: Use) -> Html:
    name, unit = _NAMES.get(use.key) or (f"Half {use.key.removeprefix(HALF_CHARS)}", "characters")
    state = "over" if use.is_over else "full" if use.is_full else None
    return tag(
        "div",
        tag("div", tag("b", name), tag("span", f"{use.percent}%", state and f", {state}"), class_="ends"),
        tag("progress", value=min(use.percent, 100), max=100, aria_label=name),
        tag("div", f"{use.size:,} of {use.ceiling:,} {unit}"),
        tag("small", tag("code", use.key), use.path and f" · {use.path}"),
        class_=f"gauge {state or 'fine'}",
    )
