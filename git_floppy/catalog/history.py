"""Who changed a note, and when."""

from typing import NamedTuple

from git_floppy.base.paths import below, join
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.formats import kinds
from git_floppy.git.run import literal
from git_floppy.layout.scope import PROJECT, Scope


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
    names = list(dict.fromkeys([entry.within, kinds.live(entry.within)]))
    places = [(scope.repo, join(scope.folder, name)) for name in names]
    # A note that moved into a store has its earlier authors in the code's history.
    if scope.name == PROJECT and scope.repo is not catalog.layout.repo:
        places += (
            (catalog.layout.repo, scope.typed_path(name))
            for name in dict.fromkeys([*names, *_earlier(entry, scope)])
        )
    for repo, path in places:
        kept = () if repo is scope.repo else ("--diff-filter=d",)
        fields = (repo.git.lookup("log", *options, *kept, *start, "--", *literal([path])) or "").split("\0")
        found |= {fields[at]: Revision(*fields[at : at + 4]) for at in range(0, len(fields) - 3, 4)}
    return list(found.values())


def _earlier(entry: Entry, scope: Scope) -> list[str]:
    """The names that it has had in the store."""
    assert scope.repo
    options = ("-z", "--follow", "--no-show-signature", "--format=", "--name-only")
    log = scope.repo.git.lookup("log", *options, "--", *literal([join(scope.folder, entry.within)])) or ""
    return [name for path in log.split("\0") if (name := below(path.strip("\n"), scope.folder))]
