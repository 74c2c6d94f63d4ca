"""Choosing between two results of one merge, where nothing shows whether a commit has landed."""

from git_floppy.base import files
from git_floppy.formats.index import Index
from git_floppy.formats.keyed_merge import BOTH, OURS, THEIRS
from git_floppy.git import changes
from git_floppy.git.changes import Change
from git_floppy.git.objects import TreeEntry
from git_floppy.git.patch import changed_lines
from git_floppy.git.repo import Repo
from git_floppy.git.tree_merge import Sides, edited_tree
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.choices import Choices
from git_floppy.merge.conflicts import Unmerged, conflict, shown_edit
from git_floppy.merge.trees import merged_tree
from git_floppy.views.stored import TreeView


def chosen_tree(checkout: Checkout, ours: str, results: tuple[str, str], choices: Choices | None) -> str:
    """One of them whole, so that no move is torn, or all of both. The choice goes by the first note."""
    repo = checkout.repo
    differing = sorted(changes.between(repo, *results), key=lambda each: not checkout.note_at(each.path))
    if all(_only_follows_notes(checkout, each) for each in differing):
        return results[0]
    path, *entries = differing[0]
    own = _read(repo, TreeView(repo, ours).entry(path))
    distances = [len(changed_lines(own or b"", _read(repo, entry) or b"", 0)) for entry in entries]
    mine, other = (0, 1) if distances[0] <= distances[1] else (1, 0)
    keep = choices and choices.pick(path, Sides(None, entries[mine], entries[other]))
    if keep in (OURS, THEIRS):
        return results[mine if keep == OURS else other]
    if choices and keep == BOTH:
        shared = edited_tree(repo, results[0], {each.path: None for each in differing})
        always = Choices(checkout, {checkout.typed(each.path): BOTH for each in differing}, choices.command)
        return merged_tree(checkout, shared, results[mine], results[other], always)[0]
    shown: tuple[list[str], list[str]] = [], []
    for each, *versions in differing:
        texts = [_read(repo, entry) for entry in versions]
        for side in (0, 1):
            title = [] if each == path else [f"and in {checkout.typed(each)}:"]
            shown[side].extend([*title, *shown_edit(texts[1 - side], texts[side])])
    finding = conflict(checkout.typed(path), shown[mine], shown[other], choices.command if choices else "")
    raise Unmerged("both sides have had one change, and one of them may have taken it back", None, [finding])


def _only_follows_notes(checkout: Checkout, change: Change) -> bool:
    """Whether an index differs in nothing but which pointers it has, and their order."""
    if change.path == checkout.status or not checkout.is_list(change.path):
        return False
    texts = (files.decode(_read(checkout.repo, entry) or b"", change.path) for entry in change[1:])
    one, other = (Index(change.path, text) for text in texts)
    unshared = one.line_by_target.keys() ^ other.line_by_target.keys()
    rests = (set(index.without_pointers(unshared).split("\n")) - {""} for index in (one, other))
    return next(rests) == next(rests)


def _read(repo: Repo, entry: TreeEntry | None) -> bytes | None:
    return entry and repo.objects.read(entry.oid)
