"""The parts of the start block that need the catalog of notes: a focus, and the best notes for a query."""

from collections.abc import Iterator, Sequence

from git_floppy.base.text import command, one_line, shorten
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.layout.resolver import Layout
from git_floppy.memory.focus import Focus, check_facts
from git_floppy.search.staleness import stale_paths
from git_floppy.session.block import Part, Rank
from git_floppy.session.sections import tidy

_DESCRIPTION = 160
_EXCERPT = 320


def focus_parts(catalog: Catalog, focus: Focus) -> Iterator[Part]:
    name, show = f"focus {focus.name}", command("git", "floppy", "start", "--focus", focus.name)
    instructions = tidy(focus.instructions.split("\n")) or ["(no instructions)"]
    yield Part(Rank.FOCUS, name, show, f"Focus {focus.name}: instructions", instructions)
    facts = [(entry, catalog.text(entry).strip()) for entry in catalog.focus_facts()]
    check_facts(focus.name, {entry.key or entry.id: text for entry, text in facts})
    yield Part(Rank.FOCUS, name, show, f"Focus {focus.name}: facts", _fact_lines(facts))
    if focus.selection is not None:
        selected = [f"- {path}" for path in focus.selection] or ["(none)"]
        yield Part(Rank.FOCUS, name, show, f"Focus {focus.name}: selected notes", selected)
    general = [(each, catalog.text(each).strip()) for each in catalog.notes() if each.key and not each.focus]
    title = "General facts (the focus's fact of the same key refines one)"
    yield Part(Rank.NOTES, "the general facts", show, title, _fact_lines(general))


def notes_part(layout: Layout, catalog: Catalog, entries: Sequence[Entry], title: str, show: str) -> Part:
    """One line a note, so that a budget keeps or drops it whole."""
    stale = stale_paths(layout, entries)
    lines = []
    for entry in entries:
        labels = [f"focus {entry.focus}"] if entry.focus else []
        labels += [f"as of {entry.as_of}"] if entry.as_of else []
        labels += [f"branch {branch}"] if (branch := catalog.unlanded_branch(entry)) else []
        labels += ["only in the main checkout"] if entry.from_main else []
        labels += [f"{each.path} has {each.state} since" for each in stale.get(entry.id, [])[:2]]
        description, excerpt = (
            shorten(entry.description, _DESCRIPTION),
            shorten(catalog.text(entry), _EXCERPT),
        )
        text = excerpt if excerpt.startswith(description.removesuffix("…")) else f"{description} — {excerpt}"
        lines.append(one_line(f"- {entry.id}{' (' + ', '.join(labels) + ')' if labels else ''}: {text}"))
    return Part(Rank.NOTES, "the best notes", show, title, lines)


def _fact_lines(facts: Sequence[tuple[Entry, str]]) -> list[str]:
    items = (f"- {entry.key or entry.id}: {text}".replace("\n", "\n  ") for entry, text in facts)
    return [line for item in items for line in item.split("\n")]
