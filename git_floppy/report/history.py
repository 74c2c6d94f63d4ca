"""How many notes the memory had, and how large they were, at each commit that changed it."""

from collections.abc import Iterator
from typing import NamedTuple

from git_floppy.base.paths import below
from git_floppy.formats import kinds
from git_floppy.git.repo import Repo
from git_floppy.git.run import literal
from git_floppy.memory.corpus import Corpus

# Pinned, so that no log setting of the user's changes what we see.
_LOG = (
    "-c", "log.follow=false", "log", "--first-parent", "--diff-merges=first-parent", "--reverse", "--root",
    "--raw", "-z", "--no-abbrev", "--no-renames", "--no-show-signature", "--no-color", "--format=%ct",
)  # fmt: skip


class Point(NamedTuple):
    time: int
    notes: int
    bytes: int


class History(NamedTuple):
    points: list[Point]
    # False in a shallow or partial clone.
    is_whole: bool


class _Edit(NamedTuple):
    time: int
    old: str | None
    new: str | None


def growth(sources: list[tuple[Repo, Corpus]]) -> History:
    """The sum over several scopes, which may be in several repositories."""
    steps: dict[int, Point] = {}
    is_whole = True
    for repo, corpus in sources:
        edits = list(_edits(repo, corpus)) if repo.commit() else []
        oids = {oid for edit in edits for oid in (edit.old, edit.new) if oid}
        sizes = _sizes(repo, oids)
        is_whole = is_whole and len(sizes) == len(oids) and not repo.is_shallow()
        for time, old, new in edits:
            _, notes, size = steps.get(time, Point(time, 0, 0))
            size += sizes.get(new or "", 0) - sizes.get(old or "", 0)
            steps[time] = Point(time, notes + bool(new) - bool(old), size)
    points = [Point(0, 0, 0)]
    for time, notes, size in sorted(steps.values()):
        points.append(Point(time, points[-1].notes + notes, points[-1].bytes + size))
    return History(points[1:], is_whole)


def _edits(repo: Repo, corpus: Corpus) -> Iterator[_Edit]:
    fields = iter(repo.git.fields(*_LOG, "HEAD", "--", *literal([corpus.folder])))
    time = 0
    for field in fields:
        if not field.lstrip().startswith(":"):
            # A commit is never put before its parent, whatever the committer's clock said.
            time = max(time, int(field or 0))
            continue
        path = below(next(fields), corpus.folder)
        if path and kinds.is_note(path) and not corpus.is_excluded(path):
            old, new = (oid if oid.strip("0") else None for oid in field.split()[2:4])
            yield _Edit(time, old, new)


def _sizes(repo: Repo, oids: set[str]) -> dict[str, int]:
    """Of the objects that are here. Listing them all is the one way that no git fetches the rest."""
    if any(key.endswith((".promisor", ".partialclone")) for key in repo.settings):
        listed = repo.git.text("cat-file", "--batch-check", "--batch-all-objects", "--unordered")
    else:
        listed = repo.git.text(
            "cat-file", "--batch-check", stdin="".join(f"{oid}\n" for oid in oids).encode()
        )
    rows = (line.split() for line in listed.splitlines())
    return {row[0]: int(row[2]) for row in rows if len(row) == 3 and row[0] in oids}
