"""Links to a note that no commit has or should have, and that nothing has withdrawn."""

from collections.abc import Iterator
from functools import cached_property

from git_floppy.base.findings import ERROR, Finding
from git_floppy.formats import kinds, markdown
from git_floppy.git import changes
from git_floppy.git.changes import History
from git_floppy.layout.resolver import Layout
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.identity import names_of
from git_floppy.memory.whereabouts import corpora_of
from git_floppy.memory.withdrawals import MADE_PRIVATE, Withdrawals
from git_floppy.views.disk import DiskView


class LeftOut:
    def __init__(self, layout: Layout, withdrawals: Withdrawals) -> None:
        self._layout = layout
        self._withdrawals = withdrawals

    def links_in(self, corpus: Corpus, typed: str, text: str) -> Iterator[Finding]:
        prose = markdown.prose(text) if "]" in text else ""
        files = (link for link in markdown.links(prose, typed) if link.target.startswith(f"{corpus.typed}/"))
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

    def _was_deleted(self, name: str) -> bool:
        """A verb keeps the name of each shared note that it writes in reserve."""
        return self._withdrawals.of_name(name) in self._reserved and name not in self._names_in_use

    @cached_property
    def _personal_names(self) -> set[str]:
        notes = (note for each in corpora_of(self._layout, private=False) for note in each.notes.values())
        return {name for note in notes if note.is_personal for name in names_of(note)}

    @cached_property
    def _reserved(self) -> set[str]:
        return self._withdrawals.reserves.all_said()

    @cached_property
    def _names_in_use(self) -> set[str]:
        """In any worktree, ignored or not, and in any commit or stash."""
        paths: list[str] = []
        for scope in (each for each in self._layout.usable_scopes if not each.is_private):
            paths += DiskView(scope.root).paths("")
            if repo := scope.repo:
                paths += (path for top in repo.other_worktrees for path in DiskView(top).paths(scope.folder))
                everything = History(changes.local_tips(repo), list(repo.remotes))
                paths += (change.path for change in changes.changes_in(repo, everything, [scope.folder]))
        return set(map(markdown.name_linked, filter(kinds.is_markdown, paths)))
