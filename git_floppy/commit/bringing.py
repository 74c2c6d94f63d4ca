"""`wrap --from-main`: copying the main checkout's waiting notes to this branch, or moving some."""

from collections.abc import Iterator, Sequence

from git_floppy.base import files
from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import below, join
from git_floppy.commit.main_checkout import waiting_notes
from git_floppy.commit.next_commit import NextCommit
from git_floppy.formats import compose, kinds
from git_floppy.formats.index import Index, split_pointer
from git_floppy.formats.note import OUTDATES, Note
from git_floppy.formats.phrases import has_words_beyond
from git_floppy.formats.uid import is_random, new_uid
from git_floppy.git.repo import discover
from git_floppy.git.tree_merge import set_index_entries
from git_floppy.layout.resolver import Layout
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.outdated_pointers import mark_for
from git_floppy.memory.pending_pointers import are_put_off
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.transaction import Step
from git_floppy.notes import reserving
from git_floppy.notes.changeset import Changeset
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView, StagedView
from git_floppy.views.view import as_text


def bring_from_main(change: Changeset, next_commit: NextCommit, moving: Sequence[str] | None) -> list[str]:
    """Those that are `moving`, or a copy of each. Returns their paths here."""
    layout, brought = change.layout, []
    if not (root := layout.main_memory):
        return []
    there = Corpus(DiskView(root), "", layout.project.typed)
    # Read first, so that an edit which is made meanwhile stays there.
    change.records += _taken_out(layout, root, there, moving) if moving else ()
    for name, (content, record) in waiting_notes(layout, moving).items():
        typed = layout.project.typed_path(name)
        if content is None:
            message = (
                "the main checkout has another note of this name, or an edit that clashes with this branch's"
            )
            hint = f"merge its branch first, or bring the two in line by hand; the other is {root}/{name}"
            next_commit.remarks.append(Finding("conflict", ERROR, typed, message, hint))
            continue
        if isinstance(text := as_text(content), str):
            note = _pointed_to(change, Note(name, text), IndexEditor(there).line_for(name), bool(moving))
            content = content if note.text == text else files.encode_like(note.text, content)
        change.files.write_bytes(typed, content)
        change.records.append(record._replace(new=None) if moving else record)
        next_commit.remarks.append(f"{'moving' if moving else 'copying'} {typed} from the main checkout")
        brought.append(path := join(layout.project.folder, name))
        next_commit.take_staged(path, content)
    return brought


def _pointed_to(change: Changeset, note: Note, line: str, is_moving: bool) -> Note:
    """The note as it is to be here. Its pointer is put off, unless that says something of its own."""
    scope, withdrawals = change.layout.project, change.retraction.withdrawals
    present, editor = change.files.before(scope), change.followers.indexes(scope)
    reserving.copy(withdrawals, note)
    if note.path in present.mentioned:
        if old := present.notes.get(note.path):
            if is_moving and note.frontmatter and (mark := mark_for(change.layout, scope, editor, old, note)):
                return Note(note.path, compose.with_fields(note.text, {OUTDATES: mark}))
            editor.renew(old, note, is_rewritten=False)
        return note
    says_more = has_words_beyond(split_pointer(line)[1], note.text)
    if says_more or not are_put_off(change.layout, scope):
        editor.add_notes([note], {note.path: line})
    elif not is_random(note.uid):
        # The uid is what earns it a pointer later. A copy has to stay like its original.
        is_held = any(record in withdrawals for record in withdrawals.of_version(note))
        if is_moving and note.frontmatter and not (note.uid or is_held or note.path in present.files):
            return Note(note.path, compose.with_fields(note.text, {"uid": new_uid()}))
        editor.add_notes([note], {note.path: line})
    return note


def _taken_out(layout: Layout, root: str, there: Corpus, names: Sequence[str]) -> Iterator[Step]:
    """These notes and their pointers as the main checkout's last commit has them, so that it can pull."""
    main = discover(root)
    last = CommitView(main, main.commit())
    committed, editor = Corpus(last, layout.project.folder, ""), IndexEditor(there)
    for name in names:
        was, now = last.read_whole(join(layout.project.folder, name)), files.read_bytes(f"{root}/{name}")
        old = as_text(was)
        yield Step(root, name, now, files.encode_like(old, now) if isinstance(old, str) else was)
        if not (line := IndexEditor(committed).line_for(name)):
            editor.drop_lines([name])
        elif (path := editor.index_for(name)) in editor.indexes:
            editor.replace(path, editor.indexes[path].with_pointer_as(name, line))
    for path, text in editor.changed.items():
        now, old_text = files.read_bytes(f"{root}/{path}"), committed.text(path)
        # The first pointer brought a blank line along.
        text = old_text if old_text and old_text.split() == text.split() else text
        yield Step(root, path, now, files.encode_like(text, now))


def unstage_in_main(layout: Layout, names: Sequence[str]) -> None:
    """git's index there may have the notes that left, which would still be in the way of a pull."""
    if names and layout.main_memory:
        main, paths = discover(layout.main_memory), {join(layout.project.folder, name) for name in names}
        view = StagedView(main, head := main.commit())
        for path in (
            each for each in view.changes if kinds.is_index(below(each, layout.project.folder) or "")
        ):
            if isinstance(text := view.text(path), str) and paths & Index(path, text).mentions:
                paths.add(path)
        entries = {path: CommitView(main, head).entry(path) for path in paths & view.changes.keys()}
        set_index_entries(main.git, entries, main.id_length)
