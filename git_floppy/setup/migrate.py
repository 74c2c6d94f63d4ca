"""Moving stray notes into their scope. Nothing is overwritten."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import below, is_within
from git_floppy.base.text import count
from git_floppy.catalog.catalog import open_catalog
from git_floppy.config.edit import write_settings
from git_floppy.config.layers import CLONE, COMMITTED, WIRING
from git_floppy.config.schema import KEYS
from git_floppy.formats import kinds
from git_floppy.formats.file_merge import INDEX, LOG, TASKS, merge_bytes, merge_kind
from git_floppy.formats.keyed_merge import Conflict
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import NoteRef
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.outdated_pointers import renewals
from git_floppy.memory.pending_pointers import owed
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.transaction import Step, apply
from git_floppy.notes.changeset import Changeset, changing
from git_floppy.store.strays import Stray
from git_floppy.views.disk import DiskView


def migrate(layout: Layout, strays: Sequence[Stray]) -> dict[str, str]:
    """The old and new real path of each file."""
    strays = [stray for stray in strays if not stray.scope.problem]
    moved = {}
    with changing(open_catalog(layout), *(stray.scope for stray in strays)) as change:
        merged = dict(_merged_lists(strays))
        if collisions := [each for each in _collisions(strays) if each.path not in merged]:
            message = f"{count(len(collisions), 'name')} on both sides, so nothing was moved"
            raise FloppyError(message, None, collisions)
        if ignored := [finding for stray in strays for finding in _ignored(layout, stray)]:
            raise FloppyError(
                "a store would publish what git ignores here, so nothing was moved", None, ignored
            )
        for stray in strays:
            merged |= _with_owed_pointers(layout, stray) if stray.scope is layout.project else {}
            for ref in (NoteRef(stray.scope, name) for name in stray.names):
                change.files.take_in(stray.folder, ref, merged.get(f"{stray.folder}/{ref.path}"))
                moved[f"{stray.folder}/{ref.path}"] = ref.real
            if stray.scope is layout.project and not any(map(kinds.is_index, stray.names)):
                _move_pointers(change, stray)
    return moved


def move_status_file(layout: Layout) -> dict[str, str]:
    """A memory branch has that too. One that an older branch has is out of date, and stays."""
    config, repo = layout.config, layout.repo
    if config.local_only or config.source("memory_branch") == WIRING:
        return {}
    old = config.statuses_now if config.source("statuses_now") else KEYS["statuses_now"].default
    source, target = f"{repo.top}/{old}", layout.project.real_path(kinds.STATUS_FILE)
    if is_within(old, config.memory_dir) or os.path.lexists(target) or not (data := _content(source)):
        return {}
    steps = [Step(*os.path.split(target), None, data), Step(*os.path.split(source), data, None)]
    apply(steps, config.lock_timeout_ms)
    if layer := config.source("statuses_now"):
        write_settings(
            repo,
            COMMITTED if layer == COMMITTED else CLONE,
            {"statuses_now": layout.project.typed_path(kinds.STATUS_FILE)},
        )
    return {source: target}


def _merged_lists(strays: Sequence[Stray]) -> Iterator[tuple[str, bytes]]:
    """Each of a person's machines has begun an index, tasks and a diary. For each source, both in one."""
    refs = [(stray.folder, NoteRef(stray.scope, name)) for stray in strays for name in stray.names]
    sources = Counter(ref for _, ref in refs)
    for folder, ref in refs:
        if ref.scope.is_private and sources[ref] == 1 and merge_kind(ref.path) in (INDEX, TASKS, LOG):
            source = f"{folder}/{ref.path}"
            ours, theirs = _content(ref.real), _content(source)
            if ours and theirs and ours != theirs:
                with suppress(Conflict):
                    yield source, merge_bytes(merge_kind(ref.path), (b"", ours, theirs))


def _move_pointers(change: Changeset, stray: Stray) -> None:
    """For notes that come without their index, as those of a branch from before the store do."""
    listed, source = change.files.before(stray.scope).mentioned, Corpus(DiskView(stray.folder), "", "")
    notes, left = [source.notes[name] for name in stray.names if name in source.notes], IndexEditor(source)
    lines = {note.path: line for note in notes if (line := left.line_for(note.path))}
    change.followers.indexes(stray.scope).add_notes([x for x in notes if x.path not in listed], lines)
    left.drop(stray.names)
    for path, text in left.changed.items():
        old = _content(f"{stray.folder}/{path}")
        change.records.append(Step(stray.folder, path, old, files.encode_like(text, old or b"")))


def _with_owed_pointers(layout: Layout, stray: Stray) -> dict[str, bytes]:
    """The indexes, by their real paths. In a store no pointer waits for a wrap on the default branch."""
    corpus = Corpus(DiskView(layout.repo.top), stray.scope.typed, stray.scope.typed)
    editor = IndexEditor(corpus)
    editor.replace_lines(renewals(layout.repo, corpus))
    editor.add_notes(note for note in owed(corpus) if note.path in stray.names)
    texts = {f"{stray.folder}/{path}": text for path, text in editor.changed.items()}
    return {path: files.encode_like(text, _content(path)) for path, text in texts.items()}


def _ignored(layout: Layout, stray: Stray) -> Iterator[Finding]:
    """The rule would stay behind. One for the whole folder only kept the memory out of the code."""
    if not stray.scope.is_private and (folder := below(stray.folder, layout.repo.top)):
        ignored = layout.repo.ignored([folder, *(f"{folder}/{name}" for name in stray.names)])
        hint = "move it out of the memory, or into its private scope; to share it, remove the ignore rule"
        for path in () if folder in ignored else ignored:
            yield Finding("ignored", ERROR, path, "git ignores this", hint)


def _collisions(strays: Sequence[Stray]) -> list[Finding]:
    """Equal bytes do not collide."""
    findings = []
    claimed: dict[str, str] = {}
    for stray in strays:
        for name in stray.names:
            source, target = f"{stray.folder}/{name}", stray.scope.real_path(name)
            rival = target if os.path.lexists(target) else claimed.setdefault(target, source)
            if rival != source and _content(rival) != _content(source):
                hint = "merge the two by hand and remove this one, or rename it"
                if kinds.is_index(name):
                    hint = (
                        f"move this index away; afterwards run: git floppy index --scope {stray.scope.name}"
                    )
                findings.append(Finding("collision", ERROR, source, f"{rival} has other content", hint))
    return findings


def _content(path: str) -> bytes | None:
    return files.read_bytes(path, limit=None)
