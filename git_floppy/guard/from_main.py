"""`wrap --from-main`."""

from git_floppy.base import files
from git_floppy.base.findings import ERROR, Finding
from git_floppy.guard.companions import take_companions
from git_floppy.guard.main_checkout import waiting_notes
from git_floppy.guard.parcel import Parcel
from git_floppy.layout.resolver import Layout
from git_floppy.memory.pointers import IndexEditor


def bring_from_main(layout: Layout, parcel: Parcel) -> None:
    """Copy the waiting notes into the parcel, with pointers. The main checkout is not touched."""
    area = parcel.territory.project
    assert area
    brought = []
    for name, content in waiting_notes(layout).items():
        typed = layout.project.typed_path(name)
        if content is None:
            message = "this branch and the main checkout changed the same lines of this note"
            hint = f"bring the two in line by hand; the other is {layout.main_memory}/{name}"
            parcel.remarks.append(Finding("conflict", ERROR, typed, message, hint))
        else:
            parcel.draft(f"{area.folder}/{name}", content)
            parcel.remarks.append(f"copying {typed} from the main checkout")
            brought.append(name)
    if not brought:
        return
    take_companions(parcel, list(parcel.drafts))
    corpus = area.corpus(parcel.after)
    listed = corpus.mentioned
    editor = IndexEditor(corpus)
    editor.add_notes(corpus.notes[name] for name in brought if name in corpus.notes and name not in listed)
    for name, text in editor.changed.items():
        path = f"{area.folder}/{name}"
        parcel.draft(path, files.encode_like(text, files.read_bytes(f"{parcel.repo.top}/{path}")))
