"""Taking back what left the shared memory by hand, as a verb would have."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from git_floppy.base.paths import join
from git_floppy.formats import kinds
from git_floppy.formats.markdown import name_linked
from git_floppy.formats.note import Note
from git_floppy.formats.uid import is_random
from git_floppy.git.changes import History, commits, uncommitted
from git_floppy.git.proposed import delivered
from git_floppy.guard.removed import redactions
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory.checkouts import Checkout, checkout_of
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.doubtful_pointers import doubtful_pointers
from git_floppy.memory.identity import Version, may_be_another, names_of, same_notes, text_lines, versions_in
from git_floppy.notes.note_change import NoteChange
from git_floppy.notes.retraction import Retraction
from git_floppy.notes.staged import StagedFiles
from git_floppy.privacy.audience import team_remotes
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View


class HandMoves:
    def __init__(self, staged: StagedFiles, retraction: Retraction) -> None:
        self._staged = staged
        self._layout = staged.layout
        self._retraction = retraction
        self._withdrawals = retraction.withdrawals
        self._whereabouts = retraction.withdrawals.whereabouts
        self._has_looked_for_moves = False

    def consider(self, each: NoteChange) -> None:
        """A private note that changes or goes may be the only sign that a shared one was made private."""
        if each.was_at and each.before:
            self._keep_signs_of_a_move(each, each.was_at, each.before)
        if each.old and each.is_being_shared:  # it may link to a private note that was deleted by hand
            corpus = self._staged.before(each.old.scope)
            for path in sorted(corpus.mentioned.difference(corpus.files)):
                self.withdraw_name_if_never_committed(NoteRef(each.old.scope, path))
        if each.old and each.old.scope.is_private:
            if not each.is_being_shared:
                self._withdraw_uncommitted()
            if each.before and each.was_at:
                self._withdraw_twins(each.before)

    def withdraw_removed(
        self,
        checkout: Checkout,
        before: Sequence[Version],
        after: Sequence[Version],
        *,
        wrapped: Collection[str] | None = None,
    ) -> None:
        """Notes that were made private by hand and, among the `wrapped` paths, deleted or redacted ones."""
        staying = {was.path: now.note for was, now in same_notes(before, after)}
        old_paths, new_paths = ({each.path for each in side} for side in (before, after))
        # What looks deleted may have been moved and rewritten. Links to it are then refused, and not edited.
        may_have_moved = any(not (is_random(now.note.uid) or now.path in old_paths) for now in after)
        for was in (each for each in before if _is_shared_here(checkout, each)):
            now = staying.get(was.path)
            if (now and not may_be_another(was.note, now)) or not (wrapped is None or was.path in wrapped):
                continue
            is_private = self._whereabouts.is_private_now(was.note)
            if is_private or (wrapped and not now):
                ref = NoteRef(self._layout.scopes[was.area.scope], was.note.path)
                self._retraction.withdraw(
                    ref,
                    was.note,
                    everywhere=is_private,
                    with_names=was.path not in new_paths,
                    may_unlink=is_private or not may_have_moved,
                )
                self._retraction.withdraw_records(ref, was.note)
        if wrapped:
            for each in redactions(before, after):
                if each.was.path in wrapped and _is_shared_here(checkout, each.was):
                    self._withdraw_cut(checkout, each.was, each.now)

    def _withdraw_cut(self, checkout: Checkout, was: Version, now: Version) -> None:
        """A pull request may have brought the words to the remote, in a reviewer's wording."""
        team = team_remotes(checkout.repo)
        sent = History(delivered(checkout.repo, team), team)
        if any(each.changes for each in commits(checkout.repo, ["HEAD"], sent, [was.path])):
            ref = NoteRef(self._layout.scopes[was.area.scope], was.note.path)
            self._retraction.withdraw_value(ref, was.note, now.note)

    def withdraw_reverted(self, checkout: Checkout, view: View, paths: Collection[str]) -> None:
        """What an earlier commit had, and a revert or a merge removed with no hook to see it."""
        for was in (each for each in versions_in(checkout, view, paths) if _is_shared_here(checkout, each)):
            ref = NoteRef(self._layout.scopes[was.area.scope], was.note.path)
            # This branch may still have the note itself.
            present = self._staged.before(ref.scope).text(ref.path)
            is_free = present == was.note.text or not self._is_shared_name(name_linked(ref.path))
            self._retraction.withdraw(ref, was.note, with_names=is_free, may_unlink=False)
        self._withdraw_focuses(checkout, view, paths)
        texts = (text for text in map(view.text, paths) if isinstance(text, str))
        self._withdrawals.staged |= dict.fromkeys(map(self._withdrawals.of_removal, texts), True)

    def withdraw_deleted_focuses(self, checkout: Checkout, before: View, paths: Iterable[str]) -> None:
        """Among the `paths` of a commit."""
        disk = DiskView(checkout.repo.top)
        self._withdraw_focuses(checkout, before, (path for path in paths if not disk.exists(path)))

    def _withdraw_focuses(self, checkout: Checkout, before: View, paths: Iterable[str]) -> None:
        """One that was only renamed keeps its text."""
        for path in filter(kinds.is_focus, paths):
            ref, text = self._layout.scope_of(checkout.typed(path)), before.text(path)
            if ref and isinstance(text, str) and not ref.scope.is_private and checkout.area_of(path):
                corpus = self._staged.before(ref.scope)
                others = (
                    p for p in corpus.files if kinds.is_focus(p) and not kinds.is_hidden(p) and p != ref.path
                )
                self._retraction.withdraw_focus(ref, text, stays=text in map(corpus.text, others))

    def withdraw_if_private(self, ref: NoteRef) -> None:
        """For a shared note that is missing. Even if no commit here has it, another worktree may."""
        repo = ref.scope.repo
        if ref.scope.is_private or not repo:
            return
        if CommitView(repo, repo.commit()).exists(join(ref.scope.folder, ref.path)):
            self._withdraw_uncommitted()
            return
        indexes = self._staged.before(ref.scope).indexes.values()
        lines = (line for index in indexes if (line := index.line_by_target.get(ref.path)))
        described = (note for line in lines for note in self._whereabouts.private_notes_described_in(line))
        for note in dict.fromkeys([*self._whereabouts.private_namesakes(ref.path), *described]):
            if self._whereabouts.is_private_now(note):
                self._retraction.withdraw(ref, Note(ref.path, note.text), everywhere=True)
                self._retraction.withdraw_records(ref, note)

    def withdraw_name_if_never_committed(self, ref: NoteRef) -> None:
        """For a missing note that no shared commit had. Once its pointer has gone, nothing tells of it."""
        repo, name = ref.scope.repo, name_linked(ref.path)
        if not kinds.is_note(ref.path) or self._is_shared_name(name):
            return
        if ref.scope.is_private:
            self._withdrawals.staged[self._withdrawals.of_name(name)] = True
        elif repo:
            committed = self._staged.before(ref.scope).seen_in(CommitView(repo, repo.commit()))
            if ref.path not in committed.mentioned and ref.path not in committed.files:
                self._withdrawals.staged |= dict.fromkeys(self._withdrawals.of_name_in(ref.scope, name), True)
                self._retraction.withdraw_records(ref, Note(ref.path, ""))

    def withdraw_pointers_left_by(self, private: Collection[Note]) -> None:
        """For notes that may have come into a private scope by hand."""
        names = {name for note in private for name in names_of(note)}
        for scope, _ in self._shared_checkouts() if private else ():
            corpus = self._staged.before(scope)
            for path in sorted(corpus.mentioned.difference(corpus.files)):
                if name_linked(path) in names and not self._is_shared_name(name_linked(path)):
                    self.withdraw_if_private(NoteRef(scope, path))
        self._withdraw_doubtful(private, self._staged.before)

    def withdraw_mentions(self) -> None:
        """Once the links to the unnamed notes are out, the pointers that still spell their names."""
        notes = self._retraction.unnamed.values()
        gone = [n for n in notes if not any(self._is_shared_name(x, is_after=True) for x in names_of(n))]
        self._withdraw_doubtful(gone, self._staged.after)

    def _keep_signs_of_a_move(self, each: NoteChange, old: NoteRef, note: Note) -> None:
        """The guard knows of a move by hand from the names and words that this change may alter."""
        lost = names_of(note) - (names_of(each.after) if each.is_at and each.after else set())
        if old.scope.is_private and not each.is_being_shared:
            if any(note.text == other.text for other in self._whereabouts.placed_by_hand):
                self.withdraw_pointers_left_by([note])
                free = (name for name in lost if not self._is_shared_name(name))
                self._withdrawals.staged |= dict.fromkeys(map(self._withdrawals.of_name, free), True)
        elif lost and self._whereabouts.has_private_notes:
            self.withdraw_pointers_left_by(
                [n for n in self._whereabouts.placed_by_hand if lost & names_of(n)]
            )

    def _withdraw_uncommitted(self) -> None:
        if self._has_looked_for_moves:
            return
        self._has_looked_for_moves = True
        for scope, checkout in self._shared_checkouts():
            repo = checkout.repo
            paths = uncommitted(repo, [scope.folder])
            views = CommitView(repo, repo.commit()), DiskView(repo.top)
            self.withdraw_removed(checkout, *(versions_in(checkout, view, paths) for view in views))

    def _withdraw_twins(self, private: Note) -> None:
        """The unpushed versions, on any branch, that the guard holds back only because this note is so."""
        for scope, _ in self._shared_checkouts():
            work = self._retraction.unpublished(scope, everywhere=True)
            for version in work.versions if work else ():
                twins = (
                    self._whereabouts.private_twins(version.note)
                    if version.area.folder == scope.folder
                    else ()
                )
                if work and any(twin.text == private.text for twin in twins):
                    published = [note for note, _ in work.past_of(version).published]
                    news = text_lines(version.note).difference(*map(text_lines, published))
                    if not published or news & text_lines(private):
                        ref = NoteRef(scope, version.note.path)
                        self._retraction.withdraw(ref, version.note, everywhere=True, may_unlink=False)

    def _withdraw_doubtful(self, gone: Collection[Note], corpus_of: Callable[[Scope], Corpus]) -> None:
        for scope, _ in self._shared_checkouts() if gone else ():
            corpus, work = corpus_of(scope), self._retraction.unpublished(scope, everywhere=False)
            pushed = (corpus.seen_in(view) for view in (work.last_pushed if work else ()))
            known = {line for each in pushed for index in each.indexes.values() for line in index.lines}
            for index in corpus.indexes.values():
                for pointer in doubtful_pointers(corpus, index, known, lambda: gone):
                    lines = (line for line in index.lines_of(pointer) if line not in known)
                    self._withdrawals.staged |= dict.fromkeys(
                        map(self._withdrawals.of_index_line, lines), True
                    )

    def _is_shared_name(self, name: str, *, is_after: bool = False) -> bool:
        corpus_of = self._staged.after if is_after else self._staged.before
        scopes = (scope for scope in self._layout.usable_scopes if not scope.is_private)
        return any(name in names_of(note) for scope in scopes for note in corpus_of(scope).notes.values())

    def _shared_checkouts(self) -> Iterator[tuple[Scope, Checkout]]:
        for scope in self._layout.usable_scopes:
            if not scope.is_private and (checkout := checkout_of(self._layout, scope)):
                yield scope, checkout


def _is_shared_here(checkout: Checkout, version: Version) -> bool:
    """Not so for the notes that leave the code because they have moved into a store."""
    holder = checkout.layout.scopes[version.area.scope].repo
    is_here = version.area in checkout.areas and holder is not None and holder.top == checkout.repo.top
    return is_here and not version.area.is_private
