"""Taking back what the remote does not have yet, when a note leaves the shared memory."""

from collections.abc import Collection, Iterable

from git_floppy.base.paths import join
from git_floppy.catalog.catalog import Catalog
from git_floppy.formats import compose
from git_floppy.formats.markdown import name_linked
from git_floppy.formats.note import ARCHIVED, Note
from git_floppy.formats.phrases import quotations
from git_floppy.formats.uid import implied_uid, is_random
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory.checkouts import checkout_of, code_checkout
from git_floppy.memory.identity import Version, names_of
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.transaction import Step
from git_floppy.memory.withdrawals import WITHHELD, Withdrawals, lines_of, lines_quoting
from git_floppy.notes import attachments, counting, derived, releasing, reserving, said_of
from git_floppy.notes.note_change import NoteChange
from git_floppy.notes.staged import StagedFiles
from git_floppy.notes.unpublished import Past, Unpublished

_MOST_LINES = 100
_OPENING_WORDS = 10


class Retraction:
    def __init__(self, catalog: Catalog, staged: StagedFiles) -> None:
        self._catalog = catalog
        self._staged = staged
        self._layout = catalog.layout
        self._unpublished: dict[tuple[str, bool], Unpublished] = {}
        self.withdrawals = Withdrawals(self._layout)
        # For each clone, the file that has its gate start Python for a push of code alone.
        self.signs: dict[str, Step] = {}
        # The notes whose very name the remote does not have.
        self.unnamed: dict[NoteRef, Note] = {}
        # The versions that it does not have, of all that is taken back.
        self.drafts: dict[NoteRef, list[Note]] = {}
        # Of a note whose name stays, the lines that only those have.
        self.unsaid: dict[NoteRef, set[str]] = {}

    def is_published(self, ref: NoteRef, note: Note, pointer: str) -> bool:
        """Whether the team's remote has a note just as it is, and this line in an index too."""
        if (work := self.unpublished(ref.scope, everywhere=False)) is None:
            return True
        commit = work.published_in(join(ref.scope.folder, ref.path), note.text)
        if commit is None or not pointer:
            return commit is not None
        indexes = self._staged.before(ref.scope).seen_in(commit).indexes.values()
        return any(index.words_about(ref.path) == pointer for index in indexes)

    def has_published(self, ref: NoteRef, note: Note, field: str) -> bool:
        past = self._past(ref, note, everywhere=False)
        return not past.drafts or any(each.value(field) == note.value(field) for each, _ in past.published)

    def is_new(self, ref: NoteRef, note: Note) -> bool:
        """Whether the remote has no version of a note."""
        past = self._past(ref, note, everywhere=False)
        return bool(past.drafts) and not past.published

    def is_in_a_commit(self, ref: NoteRef) -> bool:
        """Whether an unpushed commit of this branch has a draft of a note that is taken back."""
        work = self.unpublished(ref.scope, everywhere=False)
        texts = {draft.text for draft in self.drafts.get(ref, ())}
        return bool(work and any(each.note.text in texts for each in work.versions))

    def is_unnamed(self, ref: NoteRef, note: Note) -> bool:
        """Whether a note is shared under a name that the remote does not have yet."""
        past = Past([], []) if ref.scope.is_private else self._past(ref, note, everywhere=False)
        return name_linked(ref.path) in past.unpublished_names

    def consider(self, each: NoteChange) -> None:
        if each.was_at and each.before and each.was_at.scope.is_private:
            self._withdraw_episodes(each.before, set())  # only its present words held those back
        if each.is_at and each.after and not each.is_at.scope.is_private and self.withdrawals:
            releasing.release(self.withdrawals, self._staged, each, each.after)
        if each.after and each.after.text != (each.before and each.before.text):
            derived.record(self.withdrawals, each.after, each.before)
        if not (each.old and each.before):
            return
        if each.was_at and each.new and each.after:
            reserving.move(self.withdrawals, each.was_at, each.new, each.after)
        if each.was_at and each.is_at and each.after:
            reserving.former_name(self.withdrawals, each.was_at, each.is_at, each.after)
        if each.is_being_shared and each.is_at and each.after:
            self._unsay(each.is_at, [each.before], [each.after])
        is_leaving = not each.old.scope.is_private and (each.new is None or each.new.scope.is_private)
        # A note that the remote has just as it is may still have drafts in between.
        if is_leaving or (each.was_at and not each.is_at and not each.old.scope.is_private):
            self.withdraw(each.old, each.before, everywhere=each.is_at is not None or each.new is None)
        if each.old.scope.is_private and each.was_at and not each.is_at:
            self._withdraw_private_names(each.before)
        if is_leaving or each.new is None:
            for entry in self._catalog.find(source=each.old.scope.name, within=each.old.path):
                thinned = counting.leave_records(
                    self._catalog, self._staged, entry, is_kept=each.new is not None
                )
                for record in thinned if is_leaving else ():
                    self._withdraw_file(record)

    def release_relinked(self, notes: Iterable[NoteChange]) -> None:
        """A note that is shared again was withdrawn with its links as they read in the shared scope."""
        for each in (each for each in notes if each.is_being_shared and self.withdrawals):
            if each.is_at and each.after and (text := self._staged.text(each.is_at.typed)) != each.after.text:
                releasing.release(self.withdrawals, self._staged, each, Note(each.is_at.path, text or ""))

    def withdraw(
        self,
        ref: NoteRef,
        note: Note,
        *,
        everywhere: bool = False,
        with_names: bool = True,
        may_unlink: bool = True,
    ) -> None:
        """Record its unpublished versions. Of a published note, those on other branches only `everywhere`."""
        past, others = self._past(ref, note, everywhere), self._other_shared_notes(ref, note)
        if not (everywhere or past.published):
            past = self._past(ref, note, everywhere=True)
        if past.drafts:
            self.drafts.setdefault(ref, []).extend(past.drafts)
        if past.published:
            self._unsay(ref, past.drafts, [each for each, _ in past.published])
        # A copy has the uid of its original, and perhaps its text; the original may still go out.
        texts = {draft.text for draft in past.drafts} - {other.text for other in others}
        # Another note with the same words may just have gone to the archive.
        corpus = self._staged.before(ref.scope)
        texts -= {corpus.text(x.path) for x in past.drafts if x.value(ARCHIVED) and x.path != ref.path}
        # Nor is a published note a draft for having been in the archive.
        published_texts = {compose.without_fields(each.text, "uid") for each, _ in past.published}
        texts -= {
            draft.text
            for draft in past.drafts
            if draft.value(ARCHIVED)
            and not draft.value("superseded_by")
            and compose.without_fields(compose.out_of_archive(draft), "uid") in published_texts
        }
        uids = (
            set() if past.published else {draft.uid for draft in past.drafts} - {each.uid for each in others}
        )
        records = [
            *map(self.withdrawals.of_text, texts),
            *(self.withdrawals.of_removal(draft.text) for draft in past.drafts),
            *map(self.withdrawals.of_uid, filter(is_random, uids)),
        ]
        known_lines = {line for each in (*others, *(n for n, _ in past.published)) for line in lines_of(each)}
        for draft in past.drafts:
            # A new note of the same name may well have the same description.
            is_known = past.published or is_random(draft.uid)
            told = lines_of(draft if is_known else Note(draft.path, draft.body))
            lines = sorted(told - known_lines, key=len)[-_MOST_LINES:]
            # An agent that rewrites the file may drop its uid.
            for holder in (draft, Note(draft.path, "")):
                records += self.withdrawals.of_lines(holder, lines)
            self._withdraw_episodes(draft, known_lines)
            if not past.published:
                self._reserve_quotations(lines)
        work = self.unpublished(ref.scope, everywhere=False)
        records += map(
            self.withdrawals.of_index_line, said_of.unpublished_hooks(corpus, work, ref, note, past)
        )
        records += self._own_attachments(ref, past.drafts, others)
        signs = [self.withdrawals.of_text(draft.text) for draft in past.drafts]
        signs += () if past.published else map(self.withdrawals.of_note, past.drafts)
        records += self.withdrawals.reserves.said_of(signs)
        if with_names:
            self._withdraw_names(ref, past, everywhere=everywhere or not past.published)
            # What stood beside a link outlasts it.
            summaries = {each.summary for each in past.drafts} - {each.summary for each, _ in past.published}
            records += self.withdrawals.of_phrases(WITHHELD, summaries)
            records += () if past.published else self.withdrawals.of_phrases(ref.path, summaries)
            if may_unlink and name_linked(ref.path) in past.unpublished_names and not ref.is_archived:
                self.unnamed[ref] = note
        self.withdrawals.staged |= dict.fromkeys(records, True)

    def withdraw_name(self, ref: NoteRef, note: Note) -> None:
        """Of a note that stays under another. An amend keeps the wrap's message, which has the old one."""
        self._withdraw_names(
            ref, self._past(ref, note, everywhere=False)._replace(drafts=[note]), everywhere=False
        )

    def withdraw_records(self, ref: NoteRef, note: Note) -> None:
        """The usage records of format 1 about a note that left by hand, and so has no entry."""
        uid = note.uid or implied_uid(ref.scope.name, ref.path)
        for record in counting.thin_records(self._staged, ref.scope, uid):
            self._withdraw_file(record)

    def withdraw_telling(self, files: Iterable[str], phrases: Collection[str]) -> None:
        """In these files, unless the note that they linked to is shared after all."""
        withdrawals, records = self.withdrawals, list[str]()
        for typed in files:
            keys = withdrawals.keys_of_file(typed, self._staged.text(typed) or "")
            records += withdrawals.of_telling(keys, phrases)
            withdrawals.staged |= dict.fromkeys([*withdrawals.of_telling(keys, [""]), *records], True)
        notes = map(withdrawals.of_words, self.unnamed.values())
        withdrawals.reserves.keep(notes, records)

    def withdraw_focus(self, ref: NoteRef, text: str, *, stays: bool) -> None:
        work, path = self.unpublished(ref.scope, everywhere=False), join(ref.scope.folder, ref.path)
        if work and not work.published_in(path, text):
            records = [self.withdrawals.of_removal(text)]
            records += [] if stays else [self.withdrawals.of_focus(ref.path, text)]
            if not any(view.exists(path) for view in work.last_pushed):
                records.append(self.withdrawals.of_focus(ref.path))
                drafts = [] if stays else [Note(ref.path, text)]
                self._withdraw_said(ref, Past([], drafts), (), everywhere=False)
            self.withdrawals.staged |= dict.fromkeys(records, True)

    def release_focus(self, path: str, text: str) -> None:
        self.withdrawals.staged |= {self.withdrawals.of_focus(path, each): False for each in ("", text)}
        name = self.withdrawals.of_focus(path)  # a link may keep it after a deletion by hand
        self.withdrawals.reserves.keep([name], [name])

    def drafts_of(self, ref: NoteRef, note: Note) -> list[Note]:
        return [] if ref.scope.is_private else self._past(ref, note, everywhere=False).drafts

    def withdraw_value(self, ref: NoteRef, note: Note, successor: Note) -> None:
        """A key's value, or a redacted text, supersedes the earlier ones, while its note stays."""
        past = self._past(ref, note, everywhere=False) if not ref.scope.is_private else Past([], [])
        work = self.unpublished(ref.scope, everywhere=True) if past.drafts and not past.published else None
        for other in (each.note for each in (work.versions if work and is_random(note.uid) else ())):
            if (other.uid, other.value("key")) == (note.uid, note.value("key")):
                past.drafts.append(other)
        known = {line for each, _ in past.published for line in lines_of(each)} | lines_of(successor)
        values = {each.body.strip() for each in (successor, *(note for note, _ in past.published))}
        for draft in past.drafts:
            lost = lines_of(draft) - known
            records = self.withdrawals.of_lines(draft, lost)
            self._reserve_quotations(lost)
            is_gone = draft.body.strip() not in values
            self.withdrawals.staged |= dict.fromkeys(records, True) | {
                self.withdrawals.of_text(draft.text): is_gone
            }
        self.withdrawals.staged[self.withdrawals.of_text(successor.text)] = False
        self._unsay(ref, past.drafts, [successor, *(each for each, _ in past.published)])
        if gone := [draft for draft in past.drafts if draft.body.strip() not in values]:
            said = self.withdrawals.reserves.said_of([self.withdrawals.of_text(each.text) for each in gone])
            editor, staying = (
                IndexEditor(self._staged.before(ref.scope)),
                (successor, *(n for n, _ in past.published)),
            )
            hooks = (editor.usual_line(x) for x in gone if all(x.summary != each.summary for each in staying))
            said += map(self.withdrawals.of_index_line, hooks)
            said += self._own_attachments(ref, gone, [successor, *self._other_shared_notes(ref, note)])
            self.withdrawals.staged |= dict.fromkeys(said, True)
            self._withdraw_said(ref, past._replace(drafts=gone), (), everywhere=False)

    def _reserve_quotations(self, lines: Iterable[str]) -> None:
        runs = {run for line in lines for run in quotations(line)}
        self.withdrawals.reserves.keep([], map(self.withdrawals.of_unsaid, runs))

    def _unsay(self, ref: NoteRef, drafts: list[Note], known: list[Note]) -> None:
        def said(notes: list[Note]) -> set[str]:
            return {line.strip("# ") for note in notes for line in (note.summary, *note.body.split("\n"))}

        if lines := said(drafts) - said(known) - {""}:
            self.unsaid.setdefault(ref, set()).update(lines)
            # Each record is a file, and a link quotes no more than an opening.
            openings = (" ".join(line.split()[:_OPENING_WORDS]) for line in sorted(lines)[:_MOST_LINES])
            new, old = (self.withdrawals.of_phrases(ref.path, each) for each in (openings, said(known)))
            self.withdrawals.staged |= dict.fromkeys(new - old, True)

    def _withdraw_names(self, ref: NoteRef, past: Past, *, everywhere: bool) -> None:
        records = (r for name in past.unpublished_names for r in self.withdrawals.of_name_in(ref.scope, name))
        self.withdrawals.staged |= dict.fromkeys(records, True)
        self._withdraw_said(ref, past, past.unpublished_names, everywhere=everywhere)

    def _withdraw_said(self, ref: NoteRef, past: Past, names: Collection[str], *, everywhere: bool) -> None:
        if (work := self.unpublished(ref.scope, everywhere=everywhere)) and past.drafts:
            works = [work] if work.checkout.is_code else [work, self._code_work(everywhere)]
            self.signs |= said_of.withdraw_messages(self.withdrawals, works, ref, past, names)

    def _code_work(self, everywhere: bool) -> Unpublished:
        if ("", everywhere) not in self._unpublished:
            self._unpublished["", everywhere] = Unpublished(
                code_checkout(self._layout), everywhere=everywhere
            )
        return self._unpublished["", everywhere]

    def _withdraw_episodes(self, note: Note, known: set[str]) -> None:
        for episode in releasing.episodes_behind(self._staged, note):
            records = self.withdrawals.of_lines(episode, lines_quoting(episode, note) - known)
            self.withdrawals.staged |= dict.fromkeys(records, True)

    def _withdraw_private_names(self, note: Note) -> None:
        """Other private notes keep their links to it, and one of them may be shared later."""
        names = (name for name in names_of(note) if not self.withdrawals.whereabouts.is_shared_name(name))
        self.withdrawals.staged |= dict.fromkeys(map(self.withdrawals.of_name, names), True)

    def _own_attachments(self, ref: NoteRef, drafts: list[Note], others: list[Note]) -> list[str]:
        """The records for the unpublished files that these drafts link to, and no other note names."""
        work = self.unpublished(ref.scope, everywhere=False)
        texts = [*(each.text for each in others), self._staged.text(self._layout.config.statuses_now) or ""]
        found = attachments.only_of(ref.scope, drafts, texts, work) if work else ()
        return list(map(self.withdrawals.of_attachment, found))

    def _withdraw_file(self, ref: NoteRef) -> None:
        work, text = self.unpublished(ref.scope, everywhere=False), self._staged.text_before(ref.typed) or ""
        if work and not work.published_in(join(ref.scope.folder, ref.path), text):
            self.withdrawals.staged[self.withdrawals.of_text(text)] = True

    def _past(self, ref: NoteRef, note: Note, everywhere: bool) -> Past:
        work, path = self.unpublished(ref.scope, everywhere=everywhere), join(ref.scope.folder, ref.path)
        found = work and work.checkout.note_at(path)
        return work.past_of(Version(path, found[0], note)) if work and found else Past([], [])

    def unpublished(self, scope: Scope, *, everywhere: bool) -> Unpublished | None:
        """None for a memory that no repository publishes."""
        key = scope.name, everywhere
        if key not in self._unpublished and (checkout := checkout_of(self._layout, scope)):
            self._unpublished[key] = Unpublished(checkout, everywhere=everywhere)
        return self._unpublished.get(key)

    def _other_shared_notes(self, ref: NoteRef, own: Note) -> list[Note]:
        """But for a spare copy of its very text, which unlike the note has no pointer."""
        found, is_listed = [], ref.path in self._staged.before(ref.scope).mentioned
        for scope in (each for each in self._layout.usable_scopes if not each.is_private):
            corpus = self._staged.before(scope)
            for path, note in corpus.notes.items():
                is_spare = is_listed and path not in corpus.mentioned
                if note.text != own.text or not (is_spare or NoteRef(scope, path) == ref):
                    found.append(note)
        return found
