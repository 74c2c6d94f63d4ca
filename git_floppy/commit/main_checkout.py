"""Notes that an agent in a linked worktree wrote to the main checkout, where this wrap would miss them."""

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import below
from git_floppy.base.text import count, listing
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.git.changes import between, uncommitted
from git_floppy.git.repo import Repo, discover
from git_floppy.git.run import literal
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import Checkout, code_checkout
from git_floppy.memory.corpus import excluded_from
from git_floppy.memory.identity import may_be_two, same_notes, versions_in
from git_floppy.views.disk import DiskView, read_file
from git_floppy.views.stored import CommitView
from git_floppy.views.view import Content, as_text


def waiting_findings(layout: Layout) -> list[Finding]:
    typed = [layout.project.typed_path(name) for name in waiting_notes(layout)]
    if not typed:
        return []
    message = f"{count(len(typed), 'note')} left unwrapped in the main checkout: {listing(typed)}"
    hint = "wrap there, or copy them to this branch: git floppy wrap --from-main"
    return [Finding("waiting-in-main", WARNING, None, message, hint)]


def left_in_main(layout: Layout) -> list[Finding]:
    """The moves and removals that `--from-main` does not repeat here."""
    if layout.main_memory is None:
        return []
    main, checkout = discover(layout.main_memory), code_checkout(layout)
    dirty = uncommitted(main, [layout.project.folder])
    before, after = (
        versions_in(checkout, v, dirty) for v in (CommitView(main, main.commit()), DiskView(main.top))
    )
    stayed = {was.path for was, now in same_notes(before, after) if was.path == now.path}
    if not (typed := [checkout.typed(was.path) for was in before if was.path not in stayed]):
        return []
    message = f"moved, forgotten or superseded in the main checkout, and not here: {listing(typed)}"
    return [Finding("waiting-in-main", WARNING, None, message, "wrap there, or do the same here")]


def waiting_notes(layout: Layout) -> dict[str, bytes | None]:
    """What each waiting note would become here; None where it conflicts with this branch's version."""
    if layout.main_memory is None:
        return {}
    main = discover(layout.main_memory)
    folder = layout.project.folder
    excluded = tuple(f"{name}/" for name in excluded_from(layout, layout.project))
    dirty = [
        path
        for path in uncommitted(main, [folder])
        if kinds.is_note(name := below(path, folder) or "") and not f"{name}/".startswith(excluded)
    ]
    if not dirty:
        return {}
    checkout, commit = code_checkout(layout), main.commit()
    committed = CommitView(main, commit)
    pairs = same_notes(*(versions_in(checkout, view, dirty) for view in (committed, DiskView(main.top))))
    edited = {now.path: was.path for was, now in pairs}
    places = _places_here(checkout, commit) if commit and edited else {}
    waiting: dict[str, bytes | None] = {}
    for path in dirty:
        if (was := edited.get(path)) not in (None, path):
            continue  # its new text without its move would be half a change
        here = places.get(path, path) if was else path
        theirs, ours = read_file(f"{main.top}/{path}"), here and read_file(f"{layout.repo.top}/{here}")
        if isinstance(theirs, bytes) and theirs != ours and not _was_brought(layout.repo, main, path):
            base = committed.read(path) if was else None
            merged = (
                None if here is None else _merged(base, ours, theirs) if isinstance(ours, bytes) else theirs
            )
            if merged is None or merged != ours:
                name = below(here if here and merged else path, folder) or ""
                waiting[name] = None if name in waiting else merged
    return waiting


def _places_here(checkout: Checkout, main: str) -> dict[str, str | None]:
    """Where the notes of the main checkout's commit are in this worktree; None if they left it."""
    repo, head = checkout.repo, checkout.repo.commit()
    changed = [change.path for change in between(repo, main, head)] if head else []
    paths = list(dict.fromkeys([*changed, *uncommitted(repo, checkout.places)]))
    before = versions_in(checkout, CommitView(repo, main), paths)
    shared = CommitView(repo, next(iter(repo.merge_bases(main, head)), None) if head else None)
    places: dict[str, str | None] = {was.path: None for was in before if shared.exists(was.path)}
    for was, now in same_notes(before, versions_in(checkout, DiskView(repo.top), paths)):
        places[was.path] = None if kinds.is_archived(now.note.path) else now.path
    return places


def _was_brought(repo: Repo, main: Repo, path: str) -> bool:
    """Whether this branch once committed that very content, and has since edited or removed it."""
    since = f"{main.commit()}.."
    objects = repo.git.lookup("rev-list", "--objects", "--no-object-names", since, "--", *literal([path]))
    return objects is not None and main.git.text("hash-object", "--", path) in objects.split()


def _merged(base: Content, ours: bytes, theirs: bytes) -> bytes | None:
    from git_floppy.formats.file_merge import NOTE, merge_bytes
    from git_floppy.formats.keyed_merge import Conflict

    was, mine, other = (
        Note("", text if isinstance(text, str) else "") for text in map(as_text, (base, ours, theirs))
    )
    are_one = mine.uid == other.uid if not was.text else len({mine.uid, other.uid} - {""}) < 2
    if not are_one or (was.text and may_be_two(was, mine, other)):
        return None
    try:
        return merge_bytes(NOTE, (base if isinstance(base, bytes) else b"", ours, theirs))
    except Conflict:
        return None
