"""The files beside the notes that a note links to or embeds."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from git_floppy.formats import kinds
from git_floppy.formats.markdown import links, prose, resolve, wiki_names
from git_floppy.formats.note import Note
from git_floppy.layout.scope import Scope
from git_floppy.memory.focus import SELECTION_FILE
from git_floppy.notes.unpublished import Unpublished
from git_floppy.views.disk import DiskView


def linked_from(scope: Scope, note: Note) -> Iterator[str]:
    """Their typed paths. It may embed them, as Obsidian and HTML do, or only spell their names."""
    typed, text = scope.typed_path(note.path), prose(note.text).replace(" src=", " href=")
    targets = [*(each.target for each in links(text, typed)), *(resolve(typed, x) for x in wiki_names(text))]
    spelled = {word.rstrip(".") for word in re.findall(r"[\w.-]++", note.text) if "." in word.rstrip(".")}
    files = DiskView(scope.root).paths("") if spelled else ()
    plain = (
        path
        for path in files
        if not kinds.is_hidden(path) and os.path.basename(path) not in (kinds.QUOTA_FILE, SELECTION_FILE)
    )
    targets += (scope.typed_path(path) for path in plain if os.path.basename(path) in spelled)
    return (each for each in targets if os.path.splitext(each)[1] and not kinds.is_markdown(each))


def only_of(scope: Scope, drafts: Iterable[Note], others: Sequence[str], work: Unpublished) -> Iterator[str]:
    """Those that the remote lacks, and that none of the `others` texts names."""
    for typed in {typed for draft in drafts for typed in linked_from(scope, draft)}:
        path, is_named = work.checkout.locate(typed), any(os.path.basename(typed) in text for text in others)
        if path and not (is_named or any(view.exists(path) for view in work.last_pushed)):
            yield typed
