"""Links that plain git has led to another note, as it shows no driver a file that one side wrote."""

from collections.abc import Iterator

from git_floppy.base import paths
from git_floppy.base.findings import ERROR, Finding
from git_floppy.formats import kinds, markdown
from git_floppy.git import changes
from git_floppy.guard.joins import Join
from git_floppy.memory.checkouts import Area
from git_floppy.memory.identity import fates
from git_floppy.views.stored import CommitView


def links_astray(join: Join, tip: str) -> Iterator[Finding]:
    """One side's new links to a note that the other has moved, while `tip` has another of that name."""
    checkout, last = join.checkout, CommitView(join.checkout.repo, tip)
    for side, other, pairs in zip(join.sides, join.sides[::-1], join.pairs, strict=True):
        moved = {was.path for was, now in pairs if was.path != now.path}
        if not (linking := list(_new_links(join, side, other)) if moved else []):
            continue
        ends = {old: now.path for old, now in fates(checkout, side, tip).items() if now}
        for area, path, line in linking:
            if line not in _lines(last, place := ends.get(path, path)) or kinds.is_archived(place):
                continue
            then, now = (
                _targets(area, CommitView(checkout.repo, side), path, line),
                _targets(area, last, place, line),
            )
            for meant, reached in zip(then, now, strict=True):
                end = ends.get(meant) if meant in moved else None
                if end and reached not in ("", end) and not kinds.is_archived(end):
                    message = f"a link here was written for what is now {checkout.typed(end)}"
                    hint = f"another note has taken that name, so change this line: {line.strip()}"
                    yield Finding("link-astray", ERROR, checkout.typed(place), message, hint, subject=meant)


def _new_links(join: Join, side: str, other: str) -> Iterator[tuple[Area, str, str]]:
    """The lines with a link that only one side has added to a note or the status file."""
    checkout, repo = join.checkout, join.checkout.repo
    for path, _, new in changes.between(repo, join.base, side):
        area = checkout.project if path == checkout.status else (checkout.note_at(path) or [None])[0]
        if area and new and not kinds.is_archived(path):
            own, *known = (_lines(CommitView(repo, each), path) for each in (side, other, join.base))
            yield from ((area, path, line) for line in sorted(own.difference(*known)))


def _lines(view: CommitView, path: str) -> set[str]:
    """Those that may have a link."""
    text = view.text(path)
    lines = markdown.prose(text).split("\n") if isinstance(text, str) and "]" in text else []
    return {line for line in lines if "]" in line}


def _targets(area: Area, view: CommitView, path: str, line: str) -> list[str]:
    """Where each link of a line leads; "" for nowhere."""
    named = map(area.corpus(view).resolve_wiki_link, markdown.wiki_names(line))
    files = (link.target for link in markdown.links(line, path))
    return [
        *(paths.join(area.folder, within) if within else "" for within in named),
        *(target if view.exists(target) else "" for target in files),
    ]
