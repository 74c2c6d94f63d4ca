"""Links to a note that no commit has or should have, and that nothing has withdrawn."""

from collections.abc import Collection, Iterator
from functools import cached_property

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import below, join
from git_floppy.formats import kinds, markdown
from git_floppy.formats.index import Index, split_pointer
from git_floppy.formats.phrases import is_mostly_in
from git_floppy.git import changes
from git_floppy.git.changes import History
from git_floppy.layout.resolver import Layout
from git_floppy.memory import focus
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.identity import names_of
from git_floppy.memory.stale_pointers import stale_pointers
from git_floppy.memory.whereabouts import corpora_of
from git_floppy.memory.withdrawals import MADE_PRIVATE, Withdrawals
from git_floppy.views.disk import DiskView


class LeftOut:
    def __init__(self, layout: Layout, withdrawals: Withdrawals) -> None:
        self._layout = layout
        self._withdrawals = withdrawals

    def links_in(self, corpus: Corpus, typed: str, text: str) -> Iterator[Finding]:
        for name, line in markdown.folders_in(text, kinds.FOCUS_FOLDER):
            if self.had_focus(name):
                record = self._withdrawals.of_focus(focus.instructions_of(name))
                message = "this names a focus that was deleted before any commit had it"
                yield Finding(MADE_PRIVATE, ERROR, typed, message, "remove the name", line, record)
        prose = markdown.prose(text) if "]" in text else ""
        inside = ((link, below(link.target, corpus.typed)) for link in markdown.links(prose, typed))
        files = (link for link, path in inside if path and not corpus.view.exists(join(corpus.folder, path)))
        for target, line in (*markdown.wiki_links(prose), *files):
            name = markdown.name_linked(target)
            if corpus.resolve_wiki_link(name):
                continue
            if name in self._personal_names:
                message = "this names a note of type user, which is not shared"
                hint = "remove the link, or have that done: git floppy update ID --scope private"
            elif self._was_deleted(name):
                message = "this names a note that was deleted or renamed before any commit had it"
                hint = "remove the name, or write a note of that name first"
            else:
                continue
            yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, line, self._withdrawals.of_name(name))

    def pointers_in(self, corpus: Corpus, index: Index, known: Collection[str]) -> Iterator[Finding]:
        for pointer, note, is_anothers in stale_pointers(corpus, index, known, self._withdrawals):
            # An index may be committed ahead of its note's edit.
            ref = self._layout.scope_of(corpus.typed_path(note.path))
            on_disk = ref and DiskView(ref.scope.root).text(ref.path)
            texts = (note.text, on_disk if isinstance(on_disk, str) else "")
            if is_anothers or not any(is_mostly_in(split_pointer(pointer.text)[1], text) for text in texts):
                whose = "an earlier note of that name" if is_anothers else "a draft that its note has lost"
                message = f"this pointer has the words of {whose}"
                hint, typed = "delete it and run: git floppy index", corpus.typed_path(index.path)
                yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, pointer.line, pointer.subject or "")
        for pointer in (each for each in index.pointers if each.text not in known):
            new = (title for title in pointer.titles if not any(title in line for line in known))
            listed = {x for x in new if self._withdrawals.of_made("title", x) in self._withdrawals.reserves}
            if listed and (gone := listed.difference(note.title for note in corpus.notes.values())):
                message = f"this lists {min(gone)}, which no note here is called any longer"
                typed = corpus.typed_path(index.path)
                yield Finding(MADE_PRIVATE, ERROR, typed, message, "take that out", pointer.line, min(gone))

    def had_focus(self, name: str) -> bool:
        """Whether a verb made one, and it was deleted before any commit had it."""
        record = self._withdrawals.of_focus(focus.instructions_of(name))
        return record in self._withdrawals.reserves and name not in self._focuses_in_use

    def _was_deleted(self, name: str) -> bool:
        """A verb keeps the name of each shared note that it writes in reserve."""
        is_reserved = self._withdrawals.of_name(name) in self._withdrawals.reserves
        return is_reserved and name not in self._names_in_use

    @cached_property
    def _personal_names(self) -> set[str]:
        notes = (note for each in corpora_of(self._layout, private=False) for note in each.notes.values())
        return {name for note in notes if note.is_personal for name in names_of(note)}

    @cached_property
    def _names_in_use(self) -> set[str]:
        return set(map(markdown.name_linked, filter(kinds.is_markdown, self._paths_in_use)))

    @cached_property
    def _focuses_in_use(self) -> set[str]:
        return {path.split("/")[-2] for path in self._paths_in_use if kinds.is_focus(path)}

    @cached_property
    def _paths_in_use(self) -> list[str]:
        """In any worktree, ignored or not, and in any commit or stash."""
        paths: list[str] = []
        for scope in (each for each in self._layout.usable_scopes if not each.is_private):
            paths += DiskView(scope.root).paths("")
            if repo := scope.repo:
                paths += (path for top in repo.other_worktrees for path in DiskView(top).paths(scope.folder))
                everything = History(changes.local_tips(repo), list(repo.remotes))
                paths += (change.path for change in changes.changes_in(repo, everything, [scope.folder]))
        return paths
