"""Pointers that wait for their note's new description. Two branches would change lines that touch."""

from git_floppy.base.paths import below, fingerprint, join
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.formats.note import OUTDATES, Note
from git_floppy.git.branches import is_on_feature_branch
from git_floppy.git.changes import files_with
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.pointers import IndexEditor
from git_floppy.views.stored import at_branch_point

_MARKS_KEPT = 4


def mark_for(layout: Layout, scope: Scope, editor: IndexEditor, before: Note, after: Note) -> str:
    """What a note records in place of a change to its published pointer, or to one that may be on its way."""
    repo, path = layout.repo, after.path
    is_reworded = before.title == after.title and before.summary != after.summary
    if not (is_reworded and scope.repo is repo and editor.index_for(path) == kinds.ROOT_INDEX):
        return ""
    if not any(map(repo.default_tips, repo.remotes)):
        return ""
    trunk = at_branch_point(repo)
    note, index = (trunk.text(join(scope.folder, name)) for name in (path, kinds.ROOT_INDEX))
    if not (isinstance(note, str) and isinstance(index, str)):
        return ""
    if line := editor.line_for(path):
        is_published = Index(kinds.ROOT_INDEX, index).line_by_target.get(path) == line
        if not (is_published and not editor.section_of(path) and is_on_feature_branch(repo)):
            return ""
    line = line or editor.usual_line(Note(path, note))
    # A wrap on the default branch may meanwhile have written any of its descriptions into the line.
    # The first mark is not carried on, as that line may be in someone's own words.
    written = [*before.values(OUTDATES)[1:][-_MARKS_KEPT:], fingerprint(editor.with_hook_of(line, before))]
    return ",".join([fingerprint(line), *dict.fromkeys(written)])


def _is_marked(line: str, note: Note) -> bool:
    return fingerprint(line) in note.values(OUTDATES)


def own_line(editor: IndexEditor, note: Note) -> str:
    """The note's pointer if someone worded it, so that it could not be made again from the note."""
    line = editor.line_for(note.path)
    due = editor.with_hook_of(line, note) if _is_marked(line, note) else line
    return "" if due == editor.usual_line(note) else line


def put_back(scope: Scope, editor: IndexEditor, note: Note, own: str) -> None:
    """A note that is recovered on the branch that forgot it leaves the index as the branch found it."""
    repo, path = scope.repo, editor.index_for(note.path)
    text = repo and at_branch_point(repo).text(join(scope.folder, path))
    if isinstance(text, str):
        line = (earlier := Index(path, text)).words_about(note.path)
        if line == (own or editor.usual_line(note)) or _is_marked(line, note):
            editor.replace(path, editor.open(path).with_pointer_from(earlier, note.path))


def renewals(repo: Repo, corpus: Corpus) -> dict[str, str]:
    """For each outdated line of the main index, the present one; empty if it has that too, or needs none."""
    index = corpus.indexes.get(kinds.ROOT_INDEX)
    if not (index and index.pointers):
        return {}
    editor, found = IndexEditor(corpus), dict[str, str]()
    for path in (below(each, corpus.folder) or "" for each in files_with(repo, [OUTDATES], [corpus.folder])):
        note = Note(path, corpus.text(path) or "")
        lines = list(dict.fromkeys(each.text for each in index.pointers if each.subject == path))
        marked = (line for line in lines if _is_marked(line, note))
        old = [line for line in marked if line != editor.with_hook_of(line, note)]
        found |= dict.fromkeys(old, "")
        if old and old == lines:
            found[old[0]] = editor.with_hook_of(old[0], note)
    archived = set(corpus.view.paths(join(corpus.folder, kinds.ARCHIVE_FOLDER)))
    for pointer in (each for each in index.pointers if each.subject in archived):
        path = pointer.subject or ""
        note = Note(path, corpus.text(join(kinds.ARCHIVE_FOLDER, path)) or "")
        is_ours = pointer.text == editor.usual_line(note) or _is_marked(pointer.text, note)
        is_continued = any(line[:1].isspace() for line in index.lines[pointer.line : pointer.line + 1])
        if not is_ours or is_continued:
            continue
        has_another = any(x.subject == path and x.text != pointer.text for x in index.pointers)
        if not corpus.view.exists(join(corpus.folder, path)):
            found[pointer.text] = ""
        elif (text := corpus.text(path)) and (line := editor.usual_line(Note(path, text))) != pointer.text:
            # A new note has taken the name.
            found.setdefault(pointer.text, "" if has_another else line)
    return found
