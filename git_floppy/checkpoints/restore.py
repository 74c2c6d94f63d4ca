"""Restoring a checkpoint: save the present, record the intent, then change the files."""

import os
from contextlib import ExitStack
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.locks import locked
from git_floppy.base.paths import is_within
from git_floppy.checkpoints import journal
from git_floppy.checkpoints.apply import apply_changes, remove_emptied, remove_temporaries
from git_floppy.checkpoints.catalog import Checkpoint, checkpoints, find
from git_floppy.checkpoints.journal import Journal
from git_floppy.checkpoints.plan import RestorePlan, make_plan
from git_floppy.checkpoints.progress import Progress
from git_floppy.checkpoints.save import save_surveyed
from git_floppy.checkpoints.snapshot import Snapshot, Survey, survey, take_snapshot
from git_floppy.checkpoints.store import Store
from git_floppy.checkpoints.verify import Verifier


class Restored(NamedTuple):
    # The checkpoint of the state just before, and the one to come back to. They differ only
    # when this finished an interrupted restore.
    saved: str
    undo: str
    failed: dict[str, str]


class Restore:
    """`plan` looks and `carry_out` acts. The lock is free in between, while a person decides."""

    def __init__(self, store: Store, name: str, paths: list[str]) -> None:
        self.store = store
        self.paths = paths
        with store.reading():
            self.target: Checkpoint = find(checkpoints(store), name)
            self._interrupted = journal.interrupted(store)
            self._earlier = self._interrupted or journal.last_finished(store)
            if self._earlier and self.target.id not in self._ends_of(self._earlier):
                self._earlier = None
            self.plan = self._plan(take_snapshot(self._survey()))

    def carry_out(self, progress: Progress) -> Restored:
        store = self.store
        with store.writing(), ExitStack() as memory_lock:
            if folder := self._memory_folder():
                memory_lock.enter_context(locked(folder, store.config.lock_timeout_ms))
            # No limit applies: one that the workspace has outgrown must not stand in the way back.
            saved = save_surveyed(store, self._survey(), f"before restoring {self.target.id}", progress)
            shown, self.plan = self.plan, self._plan(saved.snapshot)
            if self.plan.by_action() != shown.by_action():
                raise FloppyError("the workspace changed after the plan was made", "run the command again")
            self._require_sound()
            self._tidy_interrupted()
            intent = self._intent(saved.id)
            journal.begin(store, intent)
            failed = apply_changes(store, self.plan.changes)
            journal.finish(store)
        return Restored(saved.id, intent.undo, failed)

    def settle(self) -> None:
        """With nothing left to change, close an interrupted restore that this one finishes or undoes."""
        if self._interrupted and self._earlier:
            with self.store.writing():
                self._tidy_interrupted()
                journal.finish(self.store)

    def _ends_of(self, earlier: Journal) -> tuple[str, ...]:
        return (earlier.target, earlier.undo) if self._interrupted else (earlier.undo,)

    def _survey(self) -> Survey:
        """What the restore that we finish or undo has written counts, even if it is ignored by now."""
        earlier = self._earlier
        return survey(self.store, [*earlier.created, *earlier.replaced] if earlier else ())

    def _plan(self, present: Snapshot) -> RestorePlan:
        restored = set(self._earlier.created if self._earlier else ())
        return make_plan(self.store, self.target, self.paths, present, restored)

    def _memory_folder(self) -> str | None:
        """The memory's folder, if the plan writes there: its lock guards the index."""
        typed = self.store.config.memory_dir
        folder = f"{self.store.repo.top}/{typed}"
        touched = any(is_within(change.path, typed) for change in self.plan.changes)
        return folder if touched and os.path.isdir(folder) else None

    def _require_sound(self) -> None:
        """Both what is to be written and what is to be lost must read back from the store."""
        verifier = Verifier(self.store)
        for path, old, new in self.plan.changes:
            if not all(verifier.is_sound(entry.oid) for entry in (old, new) if entry):
                raise FloppyError(
                    f"the stored copy of {path} is damaged, so nothing was restored",
                    "run: git floppy checkpoint verify",
                )

    def _tidy_interrupted(self) -> None:
        if cut := self._interrupted:
            remove_temporaries(self.store.repo.top, [*cut.created, *cut.replaced])
            remove_emptied(self.store.repo.top, [*cut.created, *cut.replaced])

    def _intent(self, saved: str) -> Journal:
        actions = self.plan.by_action()
        created, replaced = actions["create"], actions["overwrite"] + actions["delete"]
        cut = self._interrupted
        if cut and (cut.target, cut.paths) == (self.target.id, self.paths):
            return cut._replace(
                created=sorted({*cut.created, *created}), replaced=sorted({*cut.replaced, *replaced})
            )
        return Journal(self.target.id, saved, self.paths, created, replaced)
