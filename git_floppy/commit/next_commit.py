"""What a wrap would commit to one repository."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from git_floppy.base import files, limits
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.paths import ancestors, below, is_within, join
from git_floppy.base.text import command
from git_floppy.commit.removals import Removal, unrecorded_removals
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.formats.markdown import link_target
from git_floppy.formats.phrases import has_words_beyond
from git_floppy.git.branches import branch_point, is_on_feature_branch
from git_floppy.git.changes import IGNORED, UNTRACKED, Change, files_with, overlooked, uncommitted
from git_floppy.git.objects import FILE, SUBMODULE, TreeEntry
from git_floppy.git.worktree_files import blobs_of_files
from git_floppy.memory.checkouts import Area, Checkout
from git_floppy.memory.identity import Version, versions_in
from git_floppy.memory.stale_pointers import StalePointer, stale_pointers
from git_floppy.memory.withdrawals import Withdrawals
from git_floppy.views.disk import closed_folders, is_closed, read_file
from git_floppy.views.stored import CommitView
from git_floppy.views.view import Content, Overlay, View, as_text


class NextCommit:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.repo = checkout.repo
        self.head = self.repo.commit()
        self.before = CommitView(self.repo, self.head)
        # The content to commit, by path; None deletes.
        self.taken: dict[str, Content] = {}
        # Indexes that are committed without their pointers to the notes that stay behind.
        self.thinned: dict[str, bytes] = {}
        self.remarks: list[str | Finding] = []
        self._unasked: set[str] = set()

    @cached_property
    def codes(self) -> dict[str, str]:
        """git's status of everything that could concern us."""
        checkout, config = self.checkout, self.checkout.config
        places = [""] if checkout.is_store else checkout.places
        if checkout.is_code:
            patterns = (re.sub(r"/?[^/]*[*?\[].*", "", pattern) for pattern in config.watched_files)
            places += [*checkout.watched_dirs, *patterns]
        codes = uncommitted(self.repo, places, ignored=True)
        # Many projects ignore `*.lock`, with no thought of this one.
        for lock in (join(area.folder, kinds.QUOTA_FILE) for area in checkout.areas):
            if codes.get(lock) == IGNORED:
                codes[lock] = UNTRACKED
        return codes

    @cached_property
    def changed(self) -> set[str]:
        """The files of ours that differ from the last commit."""
        paths = [path for path in self.codes if self._is_ours(path)]
        # A file can be staged and then put back, which leaves nothing to commit.
        doubtful = [path for path in paths if self.codes[path][0] != " "]
        committed = zip(doubtful, self.before.read_many(doubtful), strict=True)
        unchanged = {path for path, content in committed if self._is_on_disk(path, content)}
        changed = set(paths) - unchanged
        for path, thinned in self._without_ignored.items():
            changed.discard(path)
            changed |= {path} if as_text(thinned) != self.before.text(path) else set()
        return changed

    @cached_property
    def _without_ignored(self) -> dict[str, bytes]:
        """Each index that points to notes which git ignores, without those pointers."""
        indexes = {
            join(folder, name)
            for path in self._ignored
            for folder in ancestors(path)
            for name in kinds.INDEX_NAMES
        }
        contents = (
            (path, read_file(f"{self.repo.top}/{path}")) for path in indexes if not self._is_ignored(path)
        )
        thinned = {
            path: self.checkout.without_pointers(path, content, self._is_ignored, self.before)
            for path, content in contents
        }
        return {path: data for path, data in thinned.items() if data is not None}

    @property
    def changes(self) -> list[Change]:
        """As git will see them, but with the id of a file's content only outside the memory."""
        others = [path for path, content in self.taken.items() if self.checkout.is_code_path(path)]
        regular = [path for path in others if isinstance(self.taken[path], bytes)]
        blobs = dict(zip(regular, blobs_of_files(self.repo, regular), strict=True))
        return [
            Change(
                path,
                self.before.entry(path),
                None if content is None else TreeEntry(FILE, blobs.get(path, "")),
            )
            for path, content in sorted(self.taken.items())
            # git calls it deleted, though it was only meant to be added.
            if content is not None or self.before.exists(path)
        ]

    @property
    def untracked(self) -> list[str]:
        return [
            p
            for p, content in self.taken.items()
            if content is not None and not self.before.exists(p) and self.codes.get(p, UNTRACKED) == UNTRACKED
        ]

    @property
    def left(self) -> list[str]:
        return sorted(path for path in self.changed if path not in self.taken and not self.is_litter(path))

    @property
    def foreign(self) -> list[str]:
        """In a store, the changes of other projects."""
        paths = (path for path, code in self.codes.items() if code != IGNORED)
        return [path for path in paths if self.checkout.is_store and not self.checkout.is_memory(path)]

    @property
    def after(self) -> View:
        return Overlay(self.before, self.taken)

    @cached_property
    def removals(self) -> list[Removal]:
        return unrecorded_removals(self.checkout, self.head)

    def successors_of_purged(self, before: Sequence[Version], after: Sequence[Version]) -> list[Version]:
        """The new notes with no uid, at paths from which a verb has taken another."""
        withdrawals, committed = Withdrawals(self.checkout.layout), {was.path: was.note for was in before}
        return [
            now
            for now in after
            if now.path in self.taken and withdrawals.follows_a_purge(committed.get(now.path), now.note)
        ]

    @cached_property
    def copies(self) -> list[tuple[Version, Version]]:
        """Each new note that has the uid of one that stays as it is, with that one."""
        paths = [path for path in self.taken if not (self.before.exists(path) or kinds.is_archived(path))]
        new = [each for each in versions_in(self.checkout, self.after, paths) if each.note.uid]
        if not (new and self.head):
            return []
        holders = files_with(self.repo, {x.note.uid for x in new}, {x.area.folder for x in new})
        staying = (path for path in holders if path not in self.changed and not kinds.is_archived(path))
        originals = {(x.area.folder, x.note.uid): x for x in versions_in(self.checkout, self.before, staying)}
        return [(x, original) for x in new if (original := originals.get((x.area.folder, x.note.uid)))]

    @cached_property
    def stale_pointers(self) -> list[tuple[Area, str, StalePointer]]:
        """Each with its index: those that the remote lacks, and those whose note another replaces."""
        withdrawals, found = self._withdrawals, []
        for area in (each for each in self.checkout.areas if not each.is_private):
            taken = {within for path in self.taken if (within := below(path, area.folder))}
            before, after = (area.corpus(view) for view in (self.before, self.after))
            # One that has not changed can be stale only about a note that has.
            names = {
                spelling for path in taken for spelling in (kinds.stem(path), link_target(kinds.stem(path)))
            }
            for path, index in after.indexes.items() if taken and withdrawals.reserves else ():
                if path not in taken and not any(name in index.text for name in names):
                    continue
                old = set((before.text(path) or "").split("\n"))
                settled = old - {pointer.text for pointer in index.pointers if pointer.subject in taken}
                # The pointer of a note whose edit stays behind is ahead of it, not stale.
                waiting = self.changed - self.taken.keys()
                every = stale_pointers(after, index, settled, withdrawals)
                stale = (x for x in every if join(area.folder, x.note.path) not in waiting)
                found += [
                    (area, path, x)
                    for x in stale
                    if x.is_anothers or not (x.pointer.text in old and self._is_published(path, area, x))
                ]
        return found

    @cached_property
    def without_branch(self) -> list[Version]:
        """A store's new notes that were written as files, while the code is on a feature branch."""
        checkout, code = self.checkout, self.checkout.layout.repo
        new = (path for path in self.taken if not (checkout.is_code or self.before.exists(path)))
        notes = [
            each
            for each in versions_in(checkout, self.after, new)
            if each.area == checkout.project and kinds.is_note(each.note.path) and each.note.frontmatter
            if not (each.note.uid or each.note.branch_work)
        ]
        if not (notes and is_on_feature_branch(code)):
            return []
        # Those that the code had are only moving in.
        views = [CommitView(code, oid) for oid in (code.commit(), branch_point(code, code.commit()))]
        return [x for x in notes if not any(view.exists(checkout.typed(x.path)) for view in views)]

    @cached_property
    def outworded(self) -> list[Version]:
        """The shared notes whose description or name a verb made, of words that an edit by hand took out."""
        if not (withdrawals := self._withdrawals).reserves:
            return []

        def is_left(field: str, words: str, staying: str) -> bool:
            is_gone = has_words_beyond(words, staying)
            return is_gone and withdrawals.of_made(field, words) in withdrawals.reserves

        return [
            each
            for each in versions_in(self.checkout, self.after, self.taken)
            if each.area in self.checkout.areas and not each.area.is_private and kinds.is_note(each.note.path)
            if is_left("description", each.note.description, each.note.body)
            or is_left("name", kinds.stem(each.path), f"{each.note.description} {each.note.body}")
        ]

    @cached_property
    def _withdrawals(self) -> Withdrawals:
        return Withdrawals(self.checkout.layout)

    @cached_property
    def _last_pushed(self) -> list[CommitView]:
        from git_floppy.notes.unpublished import Unpublished

        return Unpublished(self.checkout, everywhere=False).last_pushed

    def _is_published(self, index: str, area: Area, stale: StalePointer) -> bool:
        texts = (area.corpus(view).text(index) or "" for view in self._last_pushed)
        return any(stale.pointer.text in text.split("\n") for text in texts)

    def is_litter(self, path: str) -> bool:
        found = self.checkout.area_of(path)
        return bool(found and kinds.is_litter(found[1])) and self.codes.get(path) == UNTRACKED

    def look_again(self) -> None:
        """See the files that were written since git's status was read."""
        del self.codes, self.changed, self._ignored, self._without_ignored

    def take(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path not in self.taken:
                # A watched file is scanned whole, whatever its size.
                limit = None if self.checkout.is_code_path(path) else limits.NOTE_BYTES
                content = read_file(f"{self.repo.top}/{path.rstrip('/')}", limit)
                self.taken[path] = self._without_ignored.get(path, content)
                if path in self._without_ignored:
                    self.thinned[path] = self._without_ignored[path]

    def take_staged(self, path: str, content: bytes | None) -> None:
        """Content that a changeset writes once the guard has allowed it."""
        self.taken[path] = content
        self.thinned.pop(path, None)
        thinned = self.checkout.without_pointers(path, content, self._stays, self.before)
        if (thinned := self._with_old_pointers(path, thinned or content) or thinned) is not None:
            self.taken[path] = self.thinned[path] = thinned
        elif content is None and not self.before.exists(path):
            del self.taken[path]

    def leave_out(self, index: str, notes: Iterable[str]) -> None:
        """Notes that nobody named stay behind, and so do their pointers in an index that is taken."""
        self._unasked.update(notes)
        if isinstance(content := self.taken.get(index), bytes):
            self.take_staged(index, content)
            if as_text(self.taken[index]) == self.before.text(index):
                del self.taken[index]
                self.thinned.pop(index, None)

    def _stays(self, path: str) -> bool:
        is_left = path in self._unasked and path not in self.taken
        return self._is_ignored(path) or (is_left and not self.before.exists(path))

    def _with_old_pointers(self, path: str, content: bytes | None) -> bytes | None:
        """An index whose pointers are not ahead of the edits that stay behind; None if none is."""
        edits = sorted(self._unasked - self.taken.keys()) if self.checkout.is_index(path) else []
        text, old = as_text(content), self.before.text(path) if edits else None
        if not (isinstance(text, str) and isinstance(old, str)):
            return None
        lines, reverted = Index(path, old).line_by_target, text
        for note in (each for each in edits if each in lines):
            if (index := Index(path, reverted)).line_by_target.get(note) != lines[note]:
                reverted = index.with_pointer_as(note, lines[note])
        return None if reverted == text else files.encode_like(reverted, content)

    def unsettled(self) -> Iterator[Finding]:
        """What git has half done: `rm --cached`, or a `stash pop` whose conflict no marker shows."""
        ignored = [path.rstrip("/") for path, code in self.codes.items() if code == IGNORED]
        for path in filter(self.checkout.is_memory, ignored):
            if self.before.entry(path):
                message = "this was taken out of git's index, but is still in the last commit"
                hint = "delete its pointer and commit both with git, or add it again"
                yield Finding("ignored", ERROR, self.checkout.typed(path), message, hint)
        unmerged = (path for path, code in self.codes.items() if code in ("DU", "UD"))
        for path in (path for path in unmerged if path in self.taken or self.checkout.is_memory(path)):
            if self.taken and os.path.lexists(f"{self.repo.top}/{path}"):
                git, spec = command(*self.checkout.git_command), command(f":(top,literal){path}")
                hint = f"keep it with `{git} add {spec}`, or save what is new in it, then `{git} rm {spec}`"
                message = "git has an open conflict here: one side changed this, and the other removed it"
                yield Finding("conflict", ERROR, self.checkout.typed(path), message, hint)

    def unreadable_folders(self) -> Iterator[Finding]:
        """git passes over these with a warning, as if nothing in them had changed."""
        checkout, top = self.checkout, self.repo.top
        closed = [
            join(area.typed, name)
            for area in checkout.areas
            for name in closed_folders(join(top, area.folder), area.excluded)
        ]
        above = (folder for path in checkout.lone_files for folder in ancestors(path) if folder)
        closed += (checkout.typed(folder) for folder in above if is_closed(join(top, folder)))
        for typed in dict.fromkeys(closed):
            hint = "give yourself access to it, as with chmod or chown"
            yield Finding("unreadable", ERROR, typed, "this folder cannot be read", hint)

    def unseen(self) -> Iterator[Finding]:
        """What git cannot see of the memory. A whole scope is an error; single files may be meant."""
        checkout = self.checkout
        areas = [area for area in checkout.areas if checkout.layout.scopes[area.scope].repo]
        areas = [area for area in areas if not checkout.is_code or checkout.layout.project.repo is self.repo]
        indexes = [join(area.folder, kinds.ROOT_INDEX) for area in areas]
        for path in (*indexes, *checkout.lone_files):
            if nested := self._submodule_above(path):
                message = f"this is inside {nested}, another repository, so it is never committed here"
                hint = f"check it out with `{command('git', 'submodule', 'update', '--init', '--', nested)}`"
                if path not in indexes:
                    hint = "set statuses_now to a file of this repository"
                yield Finding(
                    "nested", ERROR if path in indexes else WARNING, checkout.typed(path), message, hint
                )
        for path in overlooked(self.repo, checkout.places):
            if (content := read_file(f"{self.repo.top}/{path}")) and as_text(content) != self.before.text(
                path
            ):
                hint = "undo that with `git update-index --no-assume-unchanged` or `--no-skip-worktree`"
                message = "git is told to overlook changes to this; they are left out"
                yield Finding("ignored", WARNING, checkout.typed(path), message, hint)
        for path in (path.rstrip("/") for path, code in self.codes.items() if code == IGNORED):
            found = checkout.area_of(path)
            why = command(*checkout.git_command, "check-ignore", "-v", "--no-index", "--", path)
            hint = f"remove the ignore rule; this shows it: {why}"
            if checkout.is_forbidden(path):
                continue
            if any(is_within(file, path) for file in indexes):
                message = "git ignores this, so the memory would never be committed"
                yield Finding("ignored", ERROR, checkout.typed(path), message, hint)
            elif any(is_within(file, path) for file in checkout.lone_files) or (
                found and found[0] in areas and not kinds.is_litter(found[1])
            ):
                yield Finding(
                    "ignored", WARNING, checkout.typed(path), "git ignores this; it is left out", hint
                )

    @cached_property
    def _ignored(self) -> list[str]:
        paths = (path.rstrip("/") for path, code in self.codes.items() if code == IGNORED)
        return [
            path for path in paths if self.checkout.area_of(path) and not self.checkout.is_forbidden(path)
        ]

    def _is_ignored(self, path: str) -> bool:
        return any(is_within(path, each) for each in self._ignored) and os.path.isfile(
            f"{self.repo.top}/{path}"
        )

    def _submodule_above(self, path: str) -> str | None:
        if (
            self.checkout.is_code
            and self.checkout.area_of(path)
            and self.checkout.layout.project.repo is not self.repo
        ):
            return None  # the memory is that other repository's, which is wrapped too
        entries = ((folder, self.before.entry(folder)) for folder in ancestors(path) if folder)
        return self.repo.nested_at(path) or next((f for f, e in entries if e and e.mode == SUBMODULE), None)

    def _is_ours(self, path: str) -> bool:
        checkout, code = self.checkout, self.codes[path]
        if code == IGNORED or (code == UNTRACKED and checkout.is_forbidden(path)):
            return False
        return checkout.may_commit(path)

    def _is_on_disk(self, path: str, committed: Content) -> bool:
        if committed is None and self.codes[path] == UNTRACKED:
            return False
        return read_file(f"{self.repo.top}/{path}") == committed
