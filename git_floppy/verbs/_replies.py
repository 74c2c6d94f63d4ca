"""What the verbs that write notes say about what they did."""

from collections.abc import Collection, Iterable

from git_floppy.base.outcome import Outcome
from git_floppy.base.text import command, listing, one_line
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.notes import remember
from git_floppy.notes.selections import Reselection
from git_floppy.verbs import _foresight


def report(catalog: Catalog, action: str, entry: Entry, out: Outcome) -> None:
    out.data |= entry.as_json() | {"action": action, "real_path": catalog.real_path(entry)}
    out.say(one_line(f"{action} {entry.id}  ({entry.path})"))
    _foresight.warn(catalog, [(catalog.scope(entry), catalog.read(entry))], out)


def report_capture(catalog: Catalog, captured: remember.Captured, out: Outcome) -> None:
    entry, similar = captured.entry, captured.similar
    report(catalog, captured.action, entry, out)
    report_superseded(captured.superseded, captured.reselections, out)
    out.data["similar"] = [similar.as_json()] if similar else []
    if similar:
        fix = command("git", "floppy", "update", entry.id, "--supersedes", similar.id)
        out.notice(one_line(f"similar to {similar.id}: {similar.description}"))
        out.notice(one_line(f"both are kept; if the new one replaces it, run: {fix}"))


def report_superseded(old: Entry | None, reselections: Iterable[Reselection], out: Outcome) -> None:
    out.data["superseded"] = old and old.id
    if old:
        out.say(one_line(f"archived {old.id}, which it supersedes"))
        report_reselections(old, reselections, out)


def report_reselections(gone: Entry, reselections: Iterable[Reselection], out: Outcome) -> None:
    for change in reselections:
        news = "no longer selects" if change.lost else "now selects the successor of"
        out.notice(one_line(f"{change.typed} {news} {gone.id}"))


def report_unlinked(paths: Collection[str], out: Outcome) -> None:
    out.data["unlinked"] = sorted(paths)
    if paths:
        out.notice(f"links that other readers could not follow were taken out of {listing(sorted(paths))}")


def report_main_copy(catalog: Catalog, gone: Entry, out: Outcome) -> None:
    """A linked worktree reads the notes that it lacks from the main checkout."""
    catalog.refresh()
    if any(entry.from_main for entry in catalog.select("id = ?", gone.id)):
        out.notice(one_line(f"the main checkout still has {gone.id}, so it shows here until this is merged"))
