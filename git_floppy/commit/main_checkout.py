"""Notes that an agent in a linked worktree wrote to the main checkout, where this wrap would miss them."""

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import below
from git_floppy.base.text import count, listing
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.git.changes import uncommitted
from git_floppy.git.repo import Repo, discover
from git_floppy.git.run import literal
from git_floppy.layout.resolver import Layout
from git_floppy.memory.corpus import excluded_from
from git_floppy.views.disk import read_file
from git_floppy.views.stored import CommitView
from git_floppy.views.view import as_text


def waiting_findings(layout: Layout) -> list[Finding]:
    typed = [layout.project.typed_path(name) for name in waiting_notes(layout)]
    if not typed:
        return []
    message = f"{count(len(typed), 'note')} left unwrapped in the main checkout: {listing(typed)}"
    hint = "wrap there, or copy them to this branch: git floppy wrap --from-main"
    return [Finding("waiting-in-main", WARNING, None, message, hint)]


def waiting_notes(layout: Layout) -> dict[str, bytes | None]:
    """What each waiting note would become here; None where it conflicts with this branch's version."""
    if layout.main_memory is None:
        return {}
    main = discover(layout.main_memory)
    folder = layout.project.folder
    excluded = tuple(f"{name}/" for name in excluded_from(layout, layout.project))
    waiting = {}
    for path in uncommitted(main, [folder]):
        name = below(path, folder) or ""
        if not kinds.is_note(name) or f"{name}/".startswith(excluded):
            continue
        theirs, ours = read_file(f"{main.top}/{path}"), read_file(f"{layout.repo.top}/{path}")
        if isinstance(theirs, bytes) and theirs != ours and not _was_brought(layout.repo, main, path):
            merged = _merged(main, path, ours, theirs) if isinstance(ours, bytes) else theirs
            if merged is None or merged != ours:
                waiting[name] = merged
    return waiting


def _was_brought(repo: Repo, main: Repo, path: str) -> bool:
    """Whether this branch once committed that very content, and has since edited or removed it."""
    since = f"{main.commit()}.."
    objects = repo.git.lookup("rev-list", "--objects", "--no-object-names", since, "--", *literal([path]))
    return objects is not None and main.git.text("hash-object", "--", path) in objects.split()


def _merged(main: Repo, path: str, ours: bytes, theirs: bytes) -> bytes | None:
    from git_floppy.formats.file_merge import NOTE, merge_bytes
    from git_floppy.formats.keyed_merge import Conflict

    base = CommitView(main, main.commit()).read(path)
    if len({Note("", text).uid for text in map(as_text, (ours, theirs)) if isinstance(text, str)} - {""}) > 1:
        return None  # two notes of one name
    try:
        return merge_bytes(NOTE, (base if isinstance(base, bytes) else b"", ours, theirs))
    except Conflict:
        return None
