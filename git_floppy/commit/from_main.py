"""`wrap --from-main`."""

from git_floppy.base import files
from git_floppy.base.findings import ERROR, Finding
from git_floppy.commit.companions import take_companions
from git_floppy.commit.main_checkout import waiting_notes
from git_floppy.commit.next_commit import NextCommit
from git_floppy.layout.resolver import Layout
from git_floppy.memory.pointers import IndexEditor


def bring_from_main(layout: Layout, next_commit: NextCommit) -> None:
    """Copy the waiting notes into the next_commit, with pointers. The main checkout is not touched."""
    area = next_commit.checkout.project
    assert area
    brought = []
    for name, content in waiting_notes(layout).items():
        typed = layout.project.typed_path(name)
        if content is None:
            message = "this branch and the main checkout changed the same lines of this note"
            hint = f"bring the two in line by hand; the other is {layout.main_memory}/{name}"
            next_commit.remarks.append(Finding("conflict", ERROR, typed, message, hint))
        else:
            next_commit.draft(f"{area.folder}/{name}", content)
            next_commit.remarks.append(f"copying {typed} from the main checkout")
            brought.append(name)
    if not brought:
        return
    take_companions(next_commit, list(next_commit.drafts))
    corpus = area.corpus(next_commit.after)
    listed = corpus.mentioned
    editor = IndexEditor(corpus)
    editor.add_notes(corpus.notes[name] for name in brought if name in corpus.notes and name not in listed)
    for name, text in editor.changed.items():
        path = f"{area.folder}/{name}"
        next_commit.draft(path, files.encode_like(text, files.read_bytes(f"{next_commit.repo.top}/{path}")))
