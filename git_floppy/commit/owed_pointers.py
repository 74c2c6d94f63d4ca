"""The pointers that a wrap on the default branch adds, for the notes that other branches have brought."""

from typing import TYPE_CHECKING, NamedTuple

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import join
from git_floppy.base.text import count, listing
from git_floppy.commit.next_commit import NextCommit
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.formats.quota import POINTERS
from git_floppy.formats.uid import is_random
from git_floppy.git.branches import is_on_feature_branch
from git_floppy.memory.identity import versions_in
from git_floppy.memory.outdated_pointers import renewals
from git_floppy.memory.pending_pointers import are_put_off, owed
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.sizes import Sizes, loader_uses

if TYPE_CHECKING:
    from git_floppy.notes.changeset import Changeset


class Owed(NamedTuple):
    notes: list[Note]
    # The present line for each outdated one.
    lines: dict[str, str]


def owed_in(next_commit: NextCommit) -> Owed | None:
    """None while someone else's edit of an index stays behind, as the commit would take that along."""
    checkout, layout = next_commit.checkout, next_commit.checkout.layout
    if not (area := checkout.project) or layout.project.repo is not checkout.repo or not checkout.is_code:
        return None
    left, corpus = set(next_commit.left), area.corpus(next_commit.after)
    notes = [x for x in owed(corpus) if join(area.folder, x.path) not in left]
    if notes and any(map(checkout.is_index, next_commit.taken)):
        # A pointer that is being taken out is not owed: git may have put its note back.
        listed = area.corpus(next_commit.before).mentioned
        notes = [note for note in notes if note.path not in listed]
    if not any(found := Owed(notes, renewals(checkout.repo, corpus))) or any(map(checkout.is_index, left)):
        return None
    return None if are_put_off(layout, layout.project) else found


def is_short_of_room(next_commit: NextCommit) -> bool:
    """In a store, a feature branch's notes get their pointers at once, and the same room for them."""
    checkout, area = next_commit.checkout, next_commit.checkout.project
    if not area or checkout.is_code or not any(map(checkout.is_index, next_commit.taken)):
        return False
    corpus = area.corpus(next_commit.after)
    if not (corpus.quota and (ceiling := corpus.quota.ceilings.get(POINTERS))):
        return False
    new = (path for path in next_commit.taken if not next_commit.before.exists(path))
    is_from_a_verb = any(is_random(each.note.uid) for each in versions_in(checkout, next_commit.after, new))
    is_full = is_from_a_verb and Sizes(corpus).use(POINTERS, ceiling).is_full
    return is_full and is_on_feature_branch(checkout.layout.repo)


def add_pointers(change: "Changeset", next_commit: NextCommit, due: Owed) -> None:
    """As many as an agent would still load."""
    scope, config = change.layout.project, change.layout.config
    editor, present = change.followers.indexes(scope), change.files.before(scope)
    if due.lines:
        editor.replace_lines(due.lines)
        next_commit.remarks.append(f"renewing {count(len(due.lines), 'pointer')} to notes that have changed")
    added, waiting = [], []
    for note in (each for each in due.notes if each.path in present.files):
        trial = IndexEditor(present)
        trial.indexes = dict(editor.indexes)
        trial.add_notes([note])
        index = trial.indexes.get(kinds.ROOT_INDEX)
        is_in_root = editor.index_for(note.path) == kinds.ROOT_INDEX
        if is_in_root and index and any(use.is_over for use in loader_uses(index, config)):
            waiting.append(note.path)
        else:
            editor.indexes = trial.indexes
            added.append(note.path)
    if added:
        next_commit.remarks.append(f"adding {count(len(added), 'pointer')} to the index: {listing(added)}")
    if waiting:
        message = f"the index is too full for pointers to {listing(waiting)}"
        hint = "move notes into halves with: git floppy index --split"
        typed = scope.typed_path(kinds.ROOT_INDEX)
        next_commit.remarks.append(Finding("index-size-near", WARNING, typed, message, hint))


def make_room(change: "Changeset", next_commit: NextCommit) -> None:
    """The other ceilings bound what a feature branch adds. Its pointers need nobody's leave."""
    area = next_commit.checkout.project
    assert area
    path, typed = (join(folder, kinds.QUOTA_FILE) for folder in (area.folder, area.typed))
    corpus = area.corpus(next_commit.after)
    if corpus.quota and POINTERS in corpus.quota.ceilings and path not in next_commit.left:
        corpus.leave_unread(dict.fromkeys(corpus.note_paths, 0))
        if (text := Sizes(corpus).fitting_lock([POINTERS])) != corpus.quota.text:
            change.files.write(typed, text)
            next_commit.take_staged(path, change.files.changed[typed])
            next_commit.remarks.append(f"raising {POINTERS} in {typed}, for the pointers of feature branches")
