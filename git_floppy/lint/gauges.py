"""How full each ceiling is, for `quota` and `status`."""

from git_floppy.base.text import one_line
from git_floppy.formats import kinds
from git_floppy.layout.resolver import Layout
from git_floppy.lint.rules import status_text
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.sizes import Sizes, Use, loader_uses, status_use


def gauges(layout: Layout, corpus: Corpus) -> list[Use]:
    """The ceilings of `quota.lock`, then those of the configuration. Paths are typed."""
    uses = Sizes(corpus).uses()
    if index := corpus.indexes.get(kinds.ROOT_INDEX):
        uses += loader_uses(index, layout.config)
    uses = [use._replace(path=use.path and corpus.typed_path(use.path)) for use in uses]
    if isinstance(status := status_text(layout), str):
        uses.append(status_use(status, layout.config))
    return uses


def gauge_line(use: Use) -> str:
    state = "over" if use.is_over else "full" if use.is_full else ""
    line = f"{use.key:<23}{use.size:>9,} of {use.ceiling:<9,}{use.percent:>4}% {state:<5}{use.path or ''}"
    return one_line(line.rstrip())


def gauge_json(use: Use) -> dict[str, object]:
    return {**use._asdict(), "percent": use.percent}
