"""Who changed a note, and when."""

from typing import NamedTuple

from git_floppy.base.paths import join
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.formats import kinds
from git_floppy.git.run import literal


class Revision(NamedTuple):
    commit: str
    date: str
    author: str
    subject: str


def history(catalog: Catalog, entry: Entry) -> list[Revision]:
    """Newest first, across renames. Empty for a note that no repository has."""
    scope = catalog.scope(entry)
    if scope.repo is None:
        return []
    start = ["main-worktree/HEAD"] if entry.from_main else []
    options = ("-z", "--follow", "--no-show-signature", "--encoding=UTF-8", "--format=%H%x00%as%x00%aN%x00%s")
    found: dict[str, Revision] = {}
    # To git, a note in the archive is a new file.
    for path in dict.fromkeys([entry.within, kinds.live(entry.within)]):
        log = scope.repo.git.lookup("log", *options, *start, "--", *literal([join(scope.folder, path)]))
        fields = (log or "").split("\0")
        found |= {fields[at]: Revision(*fields[at : at + 4]) for at in range(0, len(fields) - 3, 4)}
    return list(found.values())
