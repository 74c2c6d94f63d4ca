"""What must go with the paths that someone names, for the commit to be whole."""

from collections.abc import Collection, Iterator

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import ancestors, below, join
from git_floppy.commit.next_commit import NextCommit
from git_floppy.config.layers import COMMITTED, CONFIG_PATH, Config, parse_layer
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.formats.markdown import links, name_linked, prose, wiki_names
from git_floppy.formats.note import Note
from git_floppy.guard.regressions import ratchet
from git_floppy.guard.state import State
from git_floppy.memory.checkouts import Area
from git_floppy.memory.identity import same_notes, versions_in
from git_floppy.views.disk import DiskView, read_file
from git_floppy.views.view import as_text


def take_companions(next_commit: NextCommit, named: Collection[str]) -> None:
    """The rest of their moves, their indexes, and a raise they need. A named index brings its new notes."""
    moves = _moves(next_commit)
    named = [*named, *_take_predecessors(next_commit)]
    named += _take_rest_of_moves(next_commit, moves)
    moved = {path for ends in moves if len(ends) > 1 for path in ends}
    for area in next_commit.checkout.areas:
        inside = [name for path in named if (name := below(path, area.folder))]
        twins = (below(name, kinds.ARCHIVE_FOLDER) or join(kinds.ARCHIVE_FOLDER, name) for name in inside)
        next_commit.take({join(area.folder, twin) for twin in twins} & next_commit.changed)
        folders = {folder for name in inside for folder in ancestors(name)}
        pending = [join(folder, name) for folder in folders for name in kinds.INDEX_NAMES]
        while pending:
            pending += _take_index(next_commit, area, pending.pop(), named, moved)
        _take_rest_of_moves(next_commit, moves)
        if inside:
            _take_needed_lock(next_commit, join(area.folder, kinds.QUOTA_FILE))


def take_departed_status(next_commit: NextCommit) -> None:
    """The status file of the last commit's settings, once it has gone to the memory branch."""
    if isinstance(text := next_commit.before.text(CONFIG_PATH), str):
        path = Config([parse_layer(COMMITTED, CONFIG_PATH, text)]).statuses_now
        if next_commit.before.exists(path) and not DiskView(next_commit.repo.top).exists(path):
            next_commit.take([path])


def _take_predecessors(next_commit: NextCommit) -> set[str]:
    """With its successor alone, a superseded note would stay live for everybody else."""
    checkout, disk = next_commit.checkout, DiskView(next_commit.repo.top)
    ids = (
        x for each in versions_in(checkout, disk, next_commit.taken) for x in each.note.values("supersedes")
    )
    paths = (checkout.locate(f"{checkout.config.memory_dir}/{note_id}.md") for note_id in ids)
    next_commit.take(
        found := {path for path in paths if path and path in next_commit.changed and not disk.exists(path)}
    )
    return found


def _moves(next_commit: NextCommit) -> list[set[str]]:
    views = next_commit.before, DiskView(next_commit.repo.top)
    pairs = same_notes(*(versions_in(next_commit.checkout, view, next_commit.changed) for view in views))
    return [{was.path, now.path} for was, now in pairs]


def _take_rest_of_moves(next_commit: NextCommit, moves: list[set[str]]) -> set[str]:
    """With one end alone, a note would be in the commit twice or not at all. Moves may form a chain."""
    found = set(next_commit.taken)
    while rest := {path for ends in moves if ends & found for path in ends} - found:
        found |= rest
    next_commit.take(rest := found - next_commit.taken.keys())
    return rest


def _take_index(
    next_commit: NextCommit, area: Area, name: str, named: Collection[str], moved: Collection[str]
) -> list[str]:
    """Take an index if it changed, and what it cannot do without. Returns the indexes among those."""
    path = join(area.folder, name)
    next_commit.take({path} & next_commit.changed)
    text, old_text = next_commit.after.text(path), next_commit.before.text(path)
    if not isinstance(text, str):
        return []
    old = {link.target for link in Index(name, old_text).links} if isinstance(old_text, str) else set()
    indexes: list[str] = []
    unasked: list[str] = []
    for link in Index(name, text).links:
        target = join(area.folder, link.target)
        is_waiting = target in next_commit.changed and target not in next_commit.taken
        if not is_waiting:
            continue
        if link.target in old and next_commit.before.exists(target):
            unasked += [] if path in named else [target]
            continue
        typed = next_commit.checkout.typed(target)
        is_needed = path in named or target in moved or kinds.is_index(link.target)
        if not (is_needed or _is_linked(next_commit, named, target)):
            unasked += [] if next_commit.before.exists(target) else [target]
        elif _is_finished(as_text(read_file(f"{next_commit.repo.top}/{target}"))):
            next_commit.take([target])
            next_commit.remarks.append(f"also taking {typed}, which {join(area.typed, name)} now points to")
            indexes += filter(kinds.is_index, [link.target])
        else:
            message = "the index points to this note, which is not finished"
            hint = "finish it, or take its pointer out for now"
            next_commit.remarks.append(Finding("unfinished", ERROR, typed, message, hint))
    if unasked:
        next_commit.leave_out(path, unasked)
    return indexes


def _is_linked(next_commit: NextCommit, named: Collection[str], target: str) -> bool:
    texts = (as_text(next_commit.taken.get(path)) for path in named)
    return any(name_linked(target) in _names_linked(text) for text in texts if isinstance(text, str))


def _names_linked(text: str) -> Iterator[str]:
    return map(name_linked, (*wiki_names(text), *(link.target for link in links(prose(text)))))


def _take_needed_lock(next_commit: NextCommit, path: str) -> None:
    if path in next_commit.changed and path not in next_commit.taken:
        next_commit.take([path])
        if any(
            ratchet(
                State(next_commit.checkout, next_commit.before),
                State(next_commit.checkout, next_commit.after),
            )
        ):
            del next_commit.taken[path]


def _is_finished(text: object) -> bool:
    """False for a note that is empty, or stops inside its frontmatter."""
    if not isinstance(text, str):
        return False
    note = Note("", text)
    if note.frontmatter is None:
        return bool(text.strip()) and not text.startswith("---")
    return bool(note.body.strip() or note.description)
