"""Notes that wait for their pointers. Every branch would change the index, so only the default one does."""

from collections.abc import Collection

from git_floppy.base.paths import join
from git_floppy.formats.note import Note
from git_floppy.formats.uid import is_random
from git_floppy.git.branches import is_on_feature_branch
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory.corpus import Corpus
from git_floppy.views.stored import at_branch_point


def are_put_off(layout: Layout, scope: Scope) -> bool:
    """Whether a note that comes to a scope now goes without a pointer."""
    return scope.repo is layout.repo and is_on_feature_branch(layout.repo)


def owed(corpus: Corpus) -> list[Note]:
    """The notes that a verb wrote and no index mentions. A wrap on the default branch points to them."""
    return [note for note in _unmentioned(corpus) if is_random(note.uid)]


def pending(layout: Layout, corpus: Corpus, among: Collection[str] | None = None) -> list[Note]:
    """Those, and all that the feature branch has added without a pointer. None of them is an orphan."""
    scope, repo = layout.scopes[corpus.scope], layout.repo
    notes = _unmentioned(corpus, among) if scope.repo is repo else []
    if all(is_random(note.uid) for note in notes) or not is_on_feature_branch(repo):
        return [note for note in notes if is_random(note.uid)]
    base = at_branch_point(repo)
    return [note for note in notes if is_random(note.uid) or not base.exists(join(scope.folder, note.path))]


def _unmentioned(corpus: Corpus, among: Collection[str] | None = None) -> list[Note]:
    linked = {link.target for index in corpus.indexes.values() for link in index.links}
    # Links come first, which mostly spares the search for bare names.
    paths = [path for path in (corpus.note_paths if among is None else among) if path not in linked]
    texts = ((path, corpus.text(path)) for path in paths if path not in corpus.mentioned)
    return [Note(path, text) for path, text in texts if text is not None]
