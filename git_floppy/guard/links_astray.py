"""Links that plain git has led to another note, as it shows no driver a file that one side wrote."""

from collections.abc import Iterator, Sequence

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import join
from git_floppy.formats import kinds, markdown
from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.memory.checkouts import Area, Checkout
from git_floppy.memory.identity import same_notes, versions_around
from git_floppy.views.stored import CommitView


def links_astray(checkout: Checkout, commits: Sequence[Commit], tip: str) -> Iterator[Finding]:
    """New links to a name that the other side has meanwhile given to another note."""
    repo, last = checkout.repo, CommitView(checkout.repo, tip)
    if not (linking := list(_new_links(checkout, commits, last))):
        return
    own = {change.path for commit in commits for change in commit.changes}
    originals = changes.as_first_made(repo, commits)
    # A plain line of commits that was never rebased has met no other side.
    has_merges = any(commit.is_merge for commit in commits)
    moves: dict[str, dict[str, str]] = {}
    for commit, area, path, line in linking:
        having = (oid for oid in originals[commit.oid] if line in _lines(CommitView(repo, oid), path))
        first = next(having, commit.oid)
        if first == commit.oid and not has_merges:
            continue
        if first not in moves:
            pairs = same_notes(*versions_around(checkout, changes.between(repo, first, tip)))
            moved = ((was.path, now.path) for was, now in pairs if was.path != now.path)
            moves[first] = {old: new for old, new in moved if not (kinds.is_archived(new) or new in own)}
        if not moves[first]:
            continue
        then, now = (_targets(area, view, path, line) for view in (CommitView(repo, first), last))
        for meant, reached in zip(then, now, strict=True):
            if (moved_to := moves[first].get(meant)) and reached not in ("", moved_to):
                message = f"a link here was written for what is now {checkout.typed(moved_to)}"
                hint = f"another note has taken that name, so change this line: {line.strip()}"
                yield Finding("link-astray", ERROR, checkout.typed(path), message, hint, subject=meant)


def _new_links(
    checkout: Checkout, commits: Sequence[Commit], last: CommitView
) -> Iterator[tuple[Commit, Area, str, str]]:
    """The lines with a link that a commit adds to a note or the status file, and `last` still has."""
    for commit in commits:
        for path, old, new in commit.changes:
            area = checkout.project if path == checkout.status else (checkout.note_at(path) or [None])[0]
            if area and new and not kinds.is_archived(path):
                was, now = (CommitView(checkout.repo, None, [(path, entry)]) for entry in (old, new))
                if added := _lines(now, path):
                    added = added.difference(_lines(was, path)) & _lines(last, path)
                    yield from ((commit, area, path, line) for line in sorted(added))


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
        *(join(area.folder, within) if within else "" for within in named),
        *(target if view.exists(target) else "" for target in files),
    ]
