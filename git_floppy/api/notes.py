"""A note as the API gives it, and the catalog that it is found in."""

from git_floppy.catalog.catalog import Catalog, open_catalog
from git_floppy.catalog.entries import Entry, lines_of
from git_floppy.layout.resolver import Layout
from git_floppy.memory import focus


class NoteInfo:
    def __init__(self, catalog: Catalog, entry: Entry) -> None:
        self.id: str = entry.id
        self.uid: str = entry.uid
        self.path: str = entry.path
        self.real_path: str = catalog.real_path(entry)
        self.description: str = entry.description
        self.scope: str = entry.scope
        self.type: str | None = entry.type or None
        self.tags: list[str] = lines_of(entry.tags)
        self.as_of: str | None = entry.as_of or None
        self.key: str | None = entry.key or None
        self.focus: str | None = entry.focus or None
        self.from_main_checkout: bool = entry.from_main
        # In a store, the branch whose work it was written beside, while that has not landed.
        self.branch: str | None = catalog.unlanded_branch(entry)
        # False for what is true only on another machine or at another workplace.
        self.applies: bool = entry.applies
        # Whether it was asked for under a focus that it does not belong to.
        self.is_general: bool = bool(catalog.focus and not entry.focus)

    def as_json(self) -> dict[str, object]:
        keys = ("id", "uid", "path", "description", "scope", "type", "tags", "as_of", "key", "focus")
        return {key: getattr(self, key) for key in (*keys, "from_main_checkout", "branch")}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"


def catalog_in_focus(
    layout: Layout, option: str | None, at: str | None = None, *, orphaned: bool = False
) -> Catalog:
    """`orphaned` accepts a focus whose instructions are gone, as long as it has facts."""
    name = focus.chosen_name(option)
    if name and orphaned and not focus.locate(layout, name):
        catalog = open_catalog(layout, focus.Focus(name, "", ()))
        if catalog.find(focus=name):
            return catalog
    return open_catalog(layout, focus.load_focus(layout, name) if name else None, at)
