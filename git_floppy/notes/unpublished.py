"""What the team's remote has of a note, and which of its versions exist only on this machine."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from git_floppy.base.paths import below
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.formats.note import Note
from git_floppy.formats.phrases import PHRASE_WORDS, QUOTATION_WORDS, quotations, runs_by_line, words_in
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.repo import Repo, open_clone
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import (
    Version,
    ids_of,
    lookalikes,
    new_notes,
    same_notes,
    text_lines,
    versions_around,
    versions_in,
)
from git_floppy.privacy.audience import team_histories
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView, StagedView
from git_floppy.views.view import View

# A version's path and text.
_Key = tuple[str, str]
# The notes that one change concerns, before and after it.
_Step = tuple[Sequence[Version], Sequence[Version]]


class Past(NamedTuple):
    # The versions that the remote has, latest first, each with a commit that holds it.
    published: list[tuple[Note, CommitView]]
    drafts: list[Note]

    @property
    def unpublished_names(self) -> set[str]:
        known = {name for note, _ in self.published for name in ids_of(note)}
        return {name for draft in self.drafts for name in ids_of(draft)} - known

    def quoted_in(self, messages: Iterable[str]) -> list[str]:
        """Their lines with a part in a line, or a long run of words, that only the drafts have."""
        known, drafted = (
            {run for note in notes for line in text_lines(note) for run in quotations(line)}
            for notes in ((note for note, _ in self.published), self.drafts)
        )
        quoting, news = dict[str, None](), drafted - known
        for message in dict.fromkeys(messages):
            for span, run in runs_by_line(message, range(PHRASE_WORDS, QUOTATION_WORDS + 1)):
                if run in news:
                    quoting |= dict.fromkeys(filter(words_in, message.split("\n")[span]))
        return list(quoting)


class Unpublished:
    """The uncommitted and unpushed work of a checkout: on its branch or, with `everywhere`, on all."""

    def __init__(self, checkout: Checkout, *, everywhere: bool) -> None:
        self.checkout = checkout
        self._repo = checkout.repo
        self._head, self._is_everywhere = self._repo.commit(), everywhere
        self._view = cache(partial(CommitView, self._repo))
        self._indexes: dict[str, list[Index]] = {}
        tips = [*filter(None, [self._head]), *(changes.local_tips(self._repo) if everywhere else ())]
        self._audiences = team_histories(self._repo, checkout.config.network_timeout_s)
        lacking = (changes.commits(self._repo, tips, known) for known in self._audiences or [History()])
        self._commits = {commit.oid: commit for commits in lacking for commit in commits}

    def past_of(self, version: Version) -> Past:
        """`version` is the note as it is on disk or, if it was removed by hand, in the last commit."""
        waiting = [version, *self._elsewhere(version)]
        lineage = {_key(each): each for each in waiting}
        while waiting:
            for neighbour in self._neighbours.get(_key(waiting.pop(0)), ()):
                if _key(neighbour) not in lineage:
                    lineage[_key(neighbour)] = neighbour
                    waiting.append(neighbour)
        past = Past([], [])
        for each in lineage.values():
            if commit := self.published_in(each.path, each.note.text):
                past.published.append((each.note, commit))
            else:
                past.drafts.append(each.note)
        return past

    def _elsewhere(self, version: Version) -> Iterator[Version]:
        """Other work may start from an older version of a note, or have written the same note again."""
        note, name = version.note, kinds.stem(version.path)
        for before, after in self._steps if self._is_everywhere else ():
            near = [x for x in before if x.path == version.path or (note.uid and x.note.uid == note.uid)]
            for was, _ in same_notes(near, [version]):
                yield from [was] if self.published_in(was.path, was.note.text) else ()
            alike = (x for x in after if kinds.stem(x.path) == name and x.area == version.area)
            twins = [x for x in alike if x.note.body.strip() and x.note.body.split() == note.body.split()]
            yield from new_notes(before, twins) if twins else ()

    def indexes(self, folder: str) -> list[Index]:
        """Each version of a scope's indexes that an unpushed commit brings."""
        if folder not in self._indexes:
            written = {(c.path, c.new) for commit in self._commits.values() for c in commit.changes if c.new}
            self._indexes[folder] = [
                Index(within, text)
                for path, entry in written
                if kinds.is_index(within := below(path, folder) or "")
                and isinstance(text := CommitView(self._repo, None, [(path, entry)]).text(path), str)
            ]
        return self._indexes[folder]

    @cached_property
    def versions(self) -> list[Version]:
        """Of the notes that the unpushed commits bring."""
        brought = (versions_around(self.checkout, commit.changes)[1] for commit in self._commits.values())
        return [version for versions in brought for version in versions]

    @property
    def latest(self) -> list[Version]:
        """What each line of work has made of its notes by now, committed or not."""
        replaced = ({*map(_key, before)} - {*map(_key, after)} for before, after in self._steps)
        earlier = set[_Key]().union(*replaced)
        return [now for _, after in self._steps for now in after if _key(now) not in earlier]

    @property
    def messages(self) -> list[str]:
        return [commit.message for commit in self._commits.values()]

    def said_with(self, is_about: Callable[[str], bool]) -> list[str]:
        """The messages of the unpushed commits that change such a path."""
        commits = self._commits.values()
        return [commit.message for commit in commits if any(is_about(c.path) for c in commit.changes)]

    def published_in(self, path: str, text: str) -> CommitView | None:
        """A pushed commit here that has it or, as after a squash, a tip, if every remote has such a one."""

        def holder(commits: Iterable[str | None]) -> CommitView | None:
            views = (self._view(oid) for oid in dict.fromkeys(commits) if oid and oid not in self._commits)
            return next((view for view in views if view.text(path) == text), None)

        if found := next((view for view in self.last_pushed if view.text(path) == text), None):
            return found
        holders = list(map(holder, self._tips))
        return holders[0] if holders and all(holders) else None

    @cached_property
    def last_pushed(self) -> list[CommitView]:
        """The commits that this work is built on."""
        heads = (self._head, *(repo.commit() for repo in self._worktrees[1:]))
        oids = dict.fromkeys([*heads, *(p for commit in self._commits.values() for p in commit.parents)])
        return [self._view(oid) for oid in oids if oid and oid not in self._commits]

    @cached_property
    def _tips(self) -> list[list[str]]:
        return [
            [*known.commits, *changes.remote_tips(self._repo, known.remotes)] for known in self._audiences
        ]

    @cached_property
    def _neighbours(self) -> dict[_Key, list[Version]]:
        """For each version, those that it was made from or into."""
        found: dict[_Key, list[Version]] = {}
        for before, after in self._steps:
            for was, now in lookalikes(before, after):
                found.setdefault(_key(now), []).append(was)
                found.setdefault(_key(was), []).append(now)
        return found

    @cached_property
    def _worktrees(self) -> list[Repo]:
        return [self._repo, *map(open_clone, self._repo.other_worktrees if self._is_everywhere else ())]

    @cached_property
    def _steps(self) -> list[_Step]:
        committed = (step for commit in self._commits.values() for step in self._steps_of(commit))
        return [*self._uncommitted_steps(), *committed]

    def _uncommitted_steps(self) -> Iterator[_Step]:
        checkout = self.checkout
        for repo in self._worktrees:
            dirty, head = changes.uncommitted(repo, [area.folder for area in checkout.areas]), repo.commit()
            views: list[View] = [CommitView(repo, head), StagedView(repo, head), DiskView(repo.top)]
            committed, staged, on_disk = (versions_in(checkout, view, dirty) for view in views)
            yield from ((committed, on_disk), (committed, staged), (staged, on_disk))

    def _steps_of(self, commit: Commit) -> Iterator[_Step]:
        if not commit.parents and commit.subject.startswith("untracked files on "):  # of a stash
            on_disk = versions_in(self.checkout, DiskView(self._repo.top), (c.path for c in commit.changes))
            yield versions_around(self.checkout, commit.changes)[1], on_disk
        elif not commit.is_merge:
            yield versions_around(self.checkout, commit.changes)
        elif any(self.checkout.note_at(change.path) for change in commit.changes):
            for parent in commit.parents:
                yield versions_around(self.checkout, changes.between(self._repo, parent, commit.oid))


def _key(version: Version) -> _Key:
    return version.path, version.note.text
