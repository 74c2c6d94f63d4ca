"""One change to the memory. It happens whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import Finding
from git_floppy.base.paths import join
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.catalog.indexing import entry_of
from git_floppy.formats import compose, kinds
from git_floppy.formats.note import Note
from git_floppy.formats.uid import implied_uid, new_uid
from git_floppy.git.changes import lines_lately_changed
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory import discarded, reinforced, transaction
from git_floppy.memory.identity import may_be_another
from git_floppy.memory.interrupted import locked_memory
from git_floppy.notes import rules
from git_floppy.notes.following import Followers
from git_floppy.notes.hand_moves import HandMoves
from git_floppy.notes.note_change import NoteChange
from git_floppy.notes.retraction import Retraction
from git_floppy.notes.staged import StagedFiles
from git_floppy.views.stored import CommitView


@contextmanager
def changing(catalog: Catalog, *written: Scope) -> Iterator["Changeset"]:
    """Lock the memory, and apply what is staged by the end. `written` are the scopes that may be new."""
    with locked_memory(catalog.layout, written):
        catalog.refresh()
        change = Changeset(catalog)
        yield change
        change.apply()


class Changeset:
    """Say what becomes of notes; their pointers, links, selections and usage follow by themselves."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.layout = catalog.layout
        self.files = StagedFiles(self.layout)
        self.followers = Followers(self.files)
        self.retraction = Retraction(catalog, self.files)
        self.hand_moves = HandMoves(self.files, self.retraction)
        self.warnings: list[Finding | str] = []
        # Files outside the memory that stand or fall with this change.
        self.records: list[transaction.Step] = []
        self._notes: list[NoteChange] = []
        self._implied: dict[Scope, set[str]] = {}
        self._is_settled = False
        self._applied: list[transaction.Step] = []

    def read(self, ref: NoteRef) -> Note:
        """As it was before this change."""
        if (text := self.files.text_before(ref.typed)) is None or not os.path.lexists(ref.real):
            hint = "run the command again; a sparse checkout needs `git floppy init` first"
            raise FloppyError(f"{ref.typed} is not on disk", hint)
        return Note(ref.path, text)

    def create(self, ref: NoteRef, text: str, pointer: str = "") -> None:
        """`pointer` is a line for its index, in place of the usual one."""
        self._notes.append(NoteChange(None, None, ref, Note(ref.path, text), pointer))

    def edit(self, ref: NoteRef, text: str) -> None:
        before = self.read(ref)
        if may_be_another(before, Note(ref.path, text)):
            text = self.with_uid(ref, text)
        self._notes.append(NoteChange(ref, before, ref, Note(ref.path, text)))

    def move(
        self, old: NoteRef, new: NoteRef, text: str, pointer: str = "", heir: NoteRef | None = None
    ) -> None:
        """Also into the archive and out of it. Focuses that select the note then select its `heir`."""
        if (
            old.is_archived
            and not new.is_archived
            and Note("", text).uid == implied_uid(new.scope.name, new.path)
        ):
            text = compose.without_fields(text, "uid")  # back at the path that implies it
        elif not new.is_archived:
            text = self.with_uid(old, text)
        self._notes.append(NoteChange(old, self.read(old), new, Note(new.path, text), pointer, heir))
        if new.scope != old.scope and not old.scope.is_private:
            self._note_removal(old)
        elif old.scope.is_private and not (new.scope.is_private or new.is_archived):
            withdrawals = self.retraction.withdrawals
            signs = "", _committed(new), Note("", text).uid
            withdrawals.staged |= {withdrawals.of_purge(new.path, each): False for each in signs}

    def with_uid(self, ref: NoteRef, text: str) -> str:
        """For a note that is about to leave its path or lose its words, and so be known by neither."""
        return text if Note("", text).uid else compose.with_fields(text, {"uid": self._uid_for(ref)})

    def remove(self, ref: NoteRef) -> None:
        self._notes.append(NoteChange(ref, self.read(ref), None, None))
        self._note_removal(ref)

    def _note_removal(self, ref: NoteRef) -> None:
        if not ref.is_archived and (committed := _committed(ref)):
            withdrawals = self.retraction.withdrawals
            texts = committed, Note("", committed).uid
            withdrawals.staged |= {withdrawals.of_purge(ref.path, text): True for text in texts}

    def created(self) -> list[tuple[NoteRef, Note]]:
        """What this change has so far brought, and the catalog does not know yet."""
        return [(each.new, each.after) for each in self._notes if each.new and each.after and not each.old]

    def has_changed(self, ref: NoteRef) -> bool:
        return any(each.old == ref for each in self._notes)

    def record_said_again(self, ref: NoteRef) -> None:
        steps = {step[:2]: step for step in (*self.records, *reinforced.record(ref))}
        self.records = list(steps.values())

    def entry_at(self, ref: NoteRef) -> Entry:
        return entry_of(self.layout, ref, self.files.text(ref.typed) or "")

    def settle(self) -> None:
        """Work out all that follows, without writing it. Raises for what the guard would refuse."""
        if self._is_settled:
            return
        self._is_settled = True
        if not (self._notes or self.files.changed or self.followers.has_work or self.retraction.drafts):
            return
        for each in self._notes:
            self.hand_moves.consider(each)
            self.retraction.consider(each)
            self._tell_from_its_copies(each)
        self.followers.follow(self._notes, self.retraction)
        self.retraction.release_relinked(self._notes)
        self.hand_moves.withdraw_mentions()
        rules.refuse_faults(self.files, self._notes, self.retraction.withdrawals)
        self.warnings += rules.warnings(self.catalog, self.files, self._notes)

    def apply(self) -> None:
        self.settle()
        self._applied = self._steps()
        transaction.apply(self._applied, self.layout.config.lock_timeout_ms)
        self.catalog.refresh()

    def undo(self) -> None:
        steps = [step._replace(old=step.new, new=step.old) for step in self._applied]
        transaction.apply(steps, self.layout.config.lock_timeout_ms)

    def record_withdrawals(self) -> None:
        """With none of what follows from them, for a hook, which may change no file of the user's."""
        transaction.apply(self._withdrawals(), self.layout.config.lock_timeout_ms)

    def _steps(self) -> list[transaction.Step]:
        reserves = self.retraction.withdrawals.reserves.steps()
        copies = discarded.copies(self.layout, self.files.changed)
        return [*self.files.steps, *self._withdrawals(), *reserves, *copies, *self.records]

    def _withdrawals(self) -> list[transaction.Step]:
        return [*self.retraction.withdrawals.steps, *self.retraction.signs.values()]

    def _tell_from_its_copies(self, each: NoteChange) -> None:
        """Once a published note has left, a copy with its uid would pass for it in a teammate's merge."""
        old, uid = each.was_at, each.before.uid if each.before else ""
        if not old or old.scope.is_private or not uid:
            return
        # While it is private, that uid is what holds back the drafts that a copy has.
        if each.is_at and (each.is_at.scope == old.scope or old in self.retraction.drafts):
            return
        corpus, changing = self.files.before(old.scope), {other.old for other in self._notes}
        holders = (note for note in corpus.notes.values() if note.uid == uid)
        copies = [note for note in holders if NoteRef(old.scope, note.path) not in changing]
        work = self.retraction.unpublished(old.scope, everywhere=False) if copies else None
        if work and any(corpus.seen_in(view).has_uid(uid) for view in work.last_pushed):
            for note in copies:
                text = compose.with_fields(note.text, {"uid": new_uid()})
                self.files.write(old.scope.typed_path(note.path), text)

    def _uid_for(self, ref: NoteRef) -> str:
        """The one that an agent's rewrite dropped, or else the one that its path implies, if that is free."""
        uid, committed = implied_uid(ref.scope.name, ref.path), _committed(ref)
        if committed and self.retraction.withdrawals.follows_a_purge(Note("", committed), self.read(ref)):
            return new_uid()
        if (dropped := Note("", committed).uid) and not self.catalog.find(uid=dropped):
            return dropped
        # An earlier note may have left this path with it.
        holders = self.catalog.find(uid=uid, source=ref.scope.name)
        is_taken = any(entry.within != ref.path for entry in holders)
        return new_uid() if is_taken or uid in self._lately_implied(ref.scope) else uid

    def _lately_implied(self, scope: Scope) -> set[str]:
        """Another machine may still have a note that has since been removed here."""
        if scope not in self._implied:
            archive = join(scope.folder, kinds.ARCHIVE_FOLDER)
            lines = lines_lately_changed(scope.repo, "uid: p", scope.folder, archive) if scope.repo else []
            self._implied[scope] = {line.split()[-1] for line in lines}
        return self._implied[scope]


def _committed(ref: NoteRef) -> str:
    repo = ref.scope.repo if kinds.has_identity(ref.path) else None
    text = repo and CommitView(repo, repo.objects.commit("HEAD")).text(join(ref.scope.folder, ref.path))
    return text if isinstance(text, str) else ""
