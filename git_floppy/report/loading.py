"""What an agent application loads of the index, and which notes that leads it to."""

from git_floppy.base.text import count
from git_floppy.config.layers import Config
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.sizes import first_unloaded_line
from git_floppy.report.cards import Card
from git_floppy.report.markup import Html, folded, remark, section, tag
from git_floppy.report.notes import note_list

LISTED = "In the loaded index"
BEHIND = "Behind another index"
FALLS_OFF = "Falls off"
UNREACHABLE = "Unreachable"
_CLASSES = {LISTED: "listed", BEHIND: "behind", FALLS_OFF: "cut", UNREACHABLE: "unreachable"}


class Loading:
    def __init__(self, corpus: Corpus, config: Config) -> None:
        self._config = config
        index = corpus.indexes.get(kinds.ROOT_INDEX) or Index(kinds.ROOT_INDEX, "")
        cut = first_unloaded_line(index, config) or len(index.lines) + 1
        self.loaded, self.lost = index.lines[: cut - 1], index.lines[cut - 1 :]
        head = Index(index.path, "\n".join(self.loaded))
        reach = {
            LISTED: head.mentions,
            BEHIND: corpus.reached_from(head),
            FALLS_OFF: corpus.reached_from(index),
        }
        self.groups: dict[str, list[str]] = {name: [] for name in _CLASSES}
        for path in corpus.notes:
            group = next((name for name, paths in reach.items() if path in paths), UNREACHABLE)
            # The notes of one machine, workplace or focus have an index of their own.
            group = BEHIND if group == UNREACHABLE and kinds.subscope(path) else group
            self.groups[group].append(corpus.typed_path(path))

    def section(self, cards: dict[str, Card]) -> Html:
        config = self._config
        verdict = (
            f"the last {count(len(self.lost), 'line')} will not load" if self.lost else "all of it loads"
        )
        lists = (
            folded(f"{name} ({len(paths):,})", note_list(cards[p] for p in paths if p in cards), open=is_open)
            for name, is_open in ((FALLS_OFF, True), (UNREACHABLE, False))
            if (paths := self.groups[name])
        )
        texts = (
            folded(f"The {count(len(lines), 'line')} {what}", tag("pre", "\n".join(lines)))
            for lines, what in ((self.loaded, "that the agent sees"), (self.lost, "past the cut"))
            if lines
        )
        return section(
            "loading",
            "What the agent loads",
            remark(
                f"An agent reads up to {config.index_lines_max:,} lines and {config.index_chars_max:,} "
                f"UTF-16 units of {kinds.ROOT_INDEX}, and opens notes from there: ",
                tag("b", verdict),
                ". Recall finds the other notes too.",
            ),
            self._bar(),
            lists,
            texts,
        )

    def _bar(self) -> list[Html]:
        start, parts, legend = 0, [], []
        for name, paths in self.groups.items():
            parts.append(tag("rect", x=start, width=len(paths), height=1, class_=_CLASSES[name]))
            legend.append(tag("li", f"{name}: ", tag("b", f"{len(paths):,}"), class_=_CLASSES[name]))
            start += len(paths)
        options = {"viewBox": f"0 0 {max(start, 1)} 1", "preserveAspectRatio": "none", "aria_hidden": "true"}
        return [tag("svg", parts, class_="bar", **options), tag("ul", legend, class_="legend")]
