"""The store that a memory has moved out of, on a machine that may still have notes of its own there."""

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import join
from git_floppy.base.text import listing
from git_floppy.config.layers import WIRING, Config, layer_path, read_layer
from git_floppy.formats import kinds
from git_floppy.layout.resolver import Layout
from git_floppy.layout.wiring import Wiring
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView


def former_layout(layout: Layout) -> Layout | None:
    """As this clone was wired, until `store --leave` has run in it."""
    wiring = read_layer(WIRING, layer_path(layout.repo, WIRING))
    if layout.config.public_home or not Config([wiring]).public_home:
        return None
    former = Layout(layout.repo, layout.config.with_layer(wiring))
    return None if former.project.problem else former


def changed_since(store: Wiring, commit: str) -> list[str]:
    """The files that this machine's clone has changed since that commit. It may also lag behind."""
    clone, folder = store.clone, store.project_folder
    assert clone
    head, left = clone.commit(), clone.commit(commit)
    base = next(iter(clone.merge_bases(head, left)), None) if head and left else None
    if not left:
        base = clone.commit("@{upstream}")
    disk, before = DiskView(clone.top), CommitView(clone, base)
    names = (name for name in disk.paths(folder) if not kinds.is_litter(name))
    return [x for x in names if disk.read(join(folder, x)) != before.read(join(folder, x))]


def left_in_store(layout: Layout) -> list[Finding]:
    if not ((former := former_layout(layout)) and (store := former.public_store)):
        return []
    here, there = DiskView(layout.project.root), DiskView(former.project.root)
    names = [x for x in changed_since(store, layout.config.left_store) if here.read(x) != there.read(x)]
    if not (notes := list(filter(kinds.is_note, names))):
        return []
    message = f"the memory has left {store}, where this machine still has {listing(notes)}"
    return [Finding("left-in-store", WARNING, None, message, "bring them along: git floppy store --leave")]
