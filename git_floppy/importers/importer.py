"""Copying another tool's memory into ours."""

import os
import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from git_floppy.base import files, limits
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.paths import below, is_within, join
from git_floppy.base.text import command, count, listing, one_line
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import EPISODE
from git_floppy.formats import compose, kinds
from git_floppy.formats.index import Index
from git_floppy.formats.note import Note
from git_floppy.formats.uid import new_uid
from git_floppy.git.run import nul_terminated
from git_floppy.importers.readers import Folder, Item
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE, PROJECT, NoteRef, Scope
from git_floppy.lint.links import Links
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.withdrawals import MADE_PRIVATE, Withdrawals
from git_floppy.notes import naming, rules
from git_floppy.notes.changeset import Changeset
from git_floppy.notes.relink import Relinker
from git_floppy.privacy.secrets import find_secrets
from git_floppy.views.stored import CommitView
from git_floppy.views.view import Overlay

# Where the source's files stand while their links are followed. No typed path starts so.
_SOURCE = "<source>"


class Copy(NamedTuple):
    item: Item
    scope: Scope
    note: Note


class Importer:
    """`stage` fills `copies`, and `known` counts what is here already."""

    def __init__(self, catalog: Catalog, folders: list[Folder], scope: str | None) -> None:
        self._catalog, self._layout = catalog, catalog.layout
        self.findings: list[Finding] = []
        self.copies: list[Copy] = []
        self.known = 0
        self._moves: dict[str, str] = {}
        self._withdrawals = Withdrawals(self._layout)
        # The sources that would be shared, had an earlier copy not been taken back.
        self._held: set[str] = set()
        self._items = [found for folder in folders for found in self._items_of(folder, scope)]

    @cached_property
    def relinker(self) -> Relinker:
        """Links follow a file that takes another name or scope, as they do when a note moves."""
        texts = {f"{_SOURCE}/{item.path}": item.text.encode() for item, _ in self._items}
        source = Corpus(Overlay(CommitView(self._layout.repo, None), texts), _SOURCE, _SOURCE)
        ours = [open_corpus(self._layout, scope) for scope in self._layout.usable_scopes]
        return Relinker([source, *ours], self._moves, self._layout.config.memory_dir)

    @property
    def scopes(self) -> list[Scope]:
        return list(dict.fromkeys(scope for _, scope in self._items))

    def stage(self, change: Changeset) -> None:
        # Every file has its place before any text is made, since a link may lead to a later one.
        places = list(self._places())
        for scope in self.scopes:
            ignored = scope.ignored(path for _, other, path in places if other == scope)
            links = Links(self._layout, change.files.before(scope))
            for item, path in ((item, path) for item, other, path in places if other == scope):
                self._add(item, NoteRef(scope, path), links, is_ignored=path in ignored)
        for copy in self.copies:
            pointer = self._pointer(copy, change.followers.indexes(copy.scope))
            change.create(NoteRef(copy.scope, copy.note.path), copy.note.text, pointer)
            withdrawals = change.retraction.withdrawals
            withdrawals.reserves.keep(
                [withdrawals.of_note(copy.note)], [withdrawals.of_source(copy.item.path)]
            )

    def _pointer(self, copy: Copy, editor: IndexEditor) -> str:
        """The source's own line, as it must read in our index."""
        index = copy.scope.typed_path(editor.index_for(copy.note.path))
        line = self.relinker.rewritten(f"{_SOURCE}/{copy.item.index_path}", copy.item.pointer, index)
        if find_secrets(line, index):
            return ""
        if len(line) > editor.line_limit:
            message = one_line(f"its pointer is too long, so it gets the usual one in place of: {line}")
            hint = "add what matters to the note, with `git floppy update`"
            self.findings.append(Finding("index-prose", WARNING, copy.item.source, message, hint))
            return ""
        return line

    def _items_of(self, folder: Folder, chosen: str | None) -> Iterator[tuple[Item, Scope]]:
        for scope in self._layout.usable_scopes:
            if is_within(folder.root, scope.root):
                raise UsageError(
                    f"{folder.root} is part of this memory already", "give another tool's folder"
                )
        items = list(folder.items())
        # What was forgotten before any commit had it is not shared now.
        offered = (x for x in items if not x.is_archived or self._is_tracked(x.source))
        shared = _the_teams(self._layout, [item.source for item in offered if not item.is_personal])
        for item in items:
            scope = self._layout.scopes[chosen or (PROJECT if item.source in shared else PRIVATE)]
            if not scope.is_private and self._was_taken_back(item, is_told=chosen is not None):
                scope = self._layout.scopes[PRIVATE]
                self._held.add(item.source)
            yield item, scope.require()
        for source, error in folder.faults.items():
            self.findings.append(Finding("unreadable", ERROR, source, error.message, error.hint))
        if folder.left_out:
            message = f"these are not Markdown, and were not imported: {listing(folder.left_out)}"
            self.findings.append(
                Finding("import", WARNING, folder.root, message, "copy what matters by hand")
            )
        for index in folder.indexes:
            if lines := _prose_lines(index, {item.pointer for item in items}):
                message = f"has {count(lines, 'line')} besides pointers and headings, not imported"
                hint = "keep what matters with `git floppy remember`"
                self.findings.append(
                    Finding("index-prose", WARNING, f"{folder.root}/{index.path}", message, hint)
                )

    def _is_tracked(self, source: str) -> bool:
        path = below(source, self._layout.repo.top)
        return bool(path and self._layout.repo.is_tracked(path))

    def _was_taken_back(self, item: Item, *, is_told: bool) -> bool:
        """As an earlier copy. A source that has changed since has another mark, and a purge leaves none."""
        withdrawals, whereabouts = self._withdrawals, self._withdrawals.whereabouts
        source = withdrawals.of_source(item.path)
        if source in withdrawals or withdrawals.has_name(item.path):
            return True
        twins = whereabouts.private_twins(Note(item.path, item.text))
        is_alike = any(note.value("imported") for note in (*twins, *whereabouts.private_namesakes(item.path)))
        return not is_told and (is_alike or source in self._private_sources)

    @cached_property
    def _private_sources(self) -> set[str]:
        """Of the copies that are private, also in the archive."""
        entries = (entry for entry in self._catalog.find() if entry.imported)
        private = [self._withdrawals.of_uid(e.uid) for e in entries if self._catalog.scope(e).is_private]
        return set(self._withdrawals.reserves.said_of(private))

    def _places(self) -> Iterator[tuple[Item, Scope, str]]:
        """A free path for each item that is not here yet."""
        entries = self._catalog.find()
        marks = {entry.imported: entry.path for entry in entries}
        by_place = {(entry.scope, kinds.live(entry.within)): entry for entry in entries}
        taken: dict[str, set[str]] = {}
        for item, scope in self._items:
            namesake = by_place.get((scope.name, item.path))
            if namesake and self._catalog.read(namesake).text == item.text:
                marks.setdefault(item.mark, namesake.path)
            if item.mark in marks:
                self.known += 1
            else:
                if scope.name not in taken:
                    taken[scope.name] = {path.casefold() for path in open_corpus(self._layout, scope).files}
                path = self._free_path(item, scope, taken[scope.name])
                taken[scope.name].add(path.casefold())
                marks[item.mark] = scope.typed_path(path)
                yield item, scope, path
            self._moves[f"{_SOURCE}/{item.path}"] = marks[item.mark]

    def _add(self, item: Item, ref: NoteRef, links: Links, *, is_ignored: bool) -> None:
        try:
            if is_ignored:
                raise FloppyError(f"git ignores {ref.typed}", "remove the ignore rule, or rename the file")
            rules.refuse(ref.typed, list(rules.faults(ref.typed, item.text)))
            note = Note(ref.path, self.relinker.rewritten(f"{_SOURCE}/{item.path}", item.text, ref.typed))
            named = (
                {} if note.frontmatter else {"name": kinds.stem(ref.path), "description": note.summary[:200]}
            )
            text = compose.with_fields(note.text, {**named, "uid": new_uid(), "imported": item.mark})
            if len(text.encode()) > limits.NOTE_BYTES:
                raise files.too_large(ref.typed, limits.NOTE_BYTES)
            rules.refuse(ref.typed, list(rules.faults(ref.typed, text, links)))
        except FloppyError as error:
            found = error.findings or [Finding("import", ERROR, None, error.message, error.hint)]
            self.findings += [finding._replace(path=item.source) for finding in found]
        else:
            self.copies.append(Copy(item, ref.scope, Note(ref.path, text)))
            if item.source in self._held:
                message = "this is private, as an earlier copy was made so or was taken back"
                hint = f"to share it, run: {command('git', 'floppy', 'update', ref.id, '--scope', PROJECT)}"
                self.findings.append(Finding(MADE_PRIVATE, WARNING, ref.typed, message, hint))

    def _free_path(self, item: Item, scope: Scope, taken: set[str]) -> str:
        if Note("", item.text).type == EPISODE and kinds.is_log(item.path):
            return item.path
        folder = posixpath.dirname(item.path)
        if folder and not naming.is_half(self._layout, folder.partition("/")[0]):
            folder = f"imported-{folder}"
        archive = kinds.ARCHIVE_FOLDER if item.is_archived else ""
        paths = (
            join(archive, p) for p in naming.paths_for(self._layout, scope, folder, kinds.stem(item.path))
        )
        return next(path for path in paths if path.casefold() not in taken)


def _the_teams(layout: Layout, sources: list[str]) -> set[str]:
    """The files that lie in the repository, where git does not ignore them. All else is machine-local."""
    inside = {
        f"./{path}": source
        for top in filter(None, (layout.repo.main_checkout, layout.repo.top))
        for source in sources
        if (path := below(source, top)) and "/.claude/projects/" not in source
    }
    done = layout.repo.git.attempt("check-ignore", "-z", "--stdin", stdin=nul_terminated(list(inside)))
    ignored = {inside.get(path) for path in os.fsdecode(done.stdout).split("\0")}
    return {source for source in inside.values() if source not in ignored and done.status in (0, 1)}


def _prose_lines(index: Index, taken: set[str]) -> int:
    own = (each for each in index.pointers if each.text.strip() in taken or each.titles)
    pointers = {pointer.line for pointer in own}
    lines = enumerate(index.prose.split("\n"), start=1)
    return sum(line.strip()[:1] not in ("", "#") and number not in pointers for number, line in lines)
