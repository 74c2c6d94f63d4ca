"""A store that the memory has left, on a machine that may still have notes of its own there."""

from collections.abc import Iterator

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import join
from git_floppy.base.text import command, listing, redacted
from git_floppy.config.layers import WIRING, Config, layer_path, read_layer
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.git.repo import Repo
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


def changed_since(store: Wiring, commit: str) -> dict[str, bytes | None]:
    """The files that this machine's clone has changed since that commit, as they were. It may lag behind."""
    clone = store.clone
    assert clone
    head, left = clone.commit(), clone.commit(commit)
    base = next(iter(clone.merge_bases(head, left)), None) if head and left else None
    return _changed(clone, store.project_folder, base if left else clone.commit("@{upstream}"))


def _changed(clone: Repo, folder: str, base: str | None) -> dict[str, bytes | None]:
    disk, before = DiskView(clone.top), CommitView(clone, base)
    names = {*disk.paths(folder), *before.paths(folder)}
    paths = {name: join(folder, name) for name in sorted(names) if not kinds.is_litter(name)}
    ignored = clone.ignored(list(paths.values()))
    changed = (x for x, path in paths.items() if path not in ignored and disk.read(path) != before.read(path))
    return {name: before.read_whole(paths[name]) for name in changed}


def left_at_another_url(store: Wiring) -> Iterator[Finding]:
    """A memory branch is cloned anew when the code's remote changes. The old clone may still be in use."""
    if not (store.branch and store.clone):
        return
    present, folder = DiskView(f"{store.clone.top}/{store.project_folder}"), store.project_folder
    for clone in store.earlier_clones:
        base, root = store.clone.commit() and clone.commit("@{upstream}"), f"{clone.top}/{folder}"
        texts = {x: DiskView(root).text(x) for x in _changed(clone, folder, base) if kinds.is_note(x)}
        names = [x for x, text in texts.items() if text and _body(text) != _body(present.text(x))]
        if names:
            url = redacted(clone.remotes.get("origin", ""))
            message = f"the remote used to be {url}, whose clone still has {listing(names)}"
            sources = [f"{root}/{name}" for name in names] if base else [root]
            copies = (command("git", "floppy", "import", x, "--scope", "project") for x in sources)
            yield Finding(
                "old-remote", WARNING, None, message, f"if they belong here, run: {' && '.join(copies)}"
            )


def _body(text: object) -> str | None:
    return Note("", text).body if isinstance(text, str) else None


def left_in_store(layout: Layout) -> list[Finding]:
    if not ((former := former_layout(layout)) and (store := former.public_store)):
        return []
    here, there = DiskView(layout.project.root), DiskView(former.project.root)
    names = [x for x in changed_since(store, layout.config.left_store) if here.read(x) != there.read(x)]
    if not (notes := list(filter(kinds.is_note, names))):
        return []
    message = f"the memory has left {store}, where this machine still has {listing(notes)}"
    return [Finding("left-in-store", WARNING, None, message, "bring them along: git floppy store --leave")]
