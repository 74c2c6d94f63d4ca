"""What follows notes that come, change, move or go: pointers, links, ids and selections."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from git_floppy.base.text import listing, one_line
from git_floppy.formats import compose, kinds
from git_floppy.formats.note import OUTDATES, Note
from git_floppy.formats.uid import is_random
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory.outdated_pointers import mark_for, put_back
from git_floppy.memory.pending_pointers import are_put_off
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.withdrawals import Withdrawals, lines_of
from git_floppy.notes import derived, mentions, reserving, selections
from git_floppy.notes.note_change import NoteChange
from git_floppy.notes.relink import Relinker, with_whole_ids
from git_floppy.notes.staged import StagedFiles

if TYPE_CHECKING:
    from git_floppy.notes.retraction import Retraction


class Followers:
    """Afterwards, `relinked` and `unlinked` have the other files whose links changed or became words."""

    def __init__(self, staged: StagedFiles) -> None:
        self._staged = staged
        self._layout = staged.layout
        self._editors: dict[str, IndexEditor] = {}
        # Notes that moved by hand or on another machine, and so are at their new paths already.
        self.moved_already: dict[NoteRef, NoteRef] = {}
        self.relinked: list[str] = []
        self.unlinked: set[str] = set()
        self._reworded: set[str] = set()
        self._respelled: list[str] = []
        self._telling: list[str] = []
        self._misnamed: list[str] = []
        self.reselections: list[selections.Reselection] = []

    @property
    def has_work(self) -> bool:
        return bool(self._editors or self.moved_already)

    @property
    def remarks(self) -> list[str]:
        """What has changed in files that the user did not name."""
        remarks = []
        if followed := [typed for typed in self.relinked if typed not in self.unlinked | self._reworded]:
            remarks.append(f"links now follow it in {listing(followed)}")
        if reworded := [typed for typed in self.relinked if typed in self._reworded]:
            remarks.append(f"words of its draft were taken out of the links in {listing(reworded)}")
        if unlinked := sorted(self.unlinked):
            remarks.append(f"links that other readers could not follow were taken out of {listing(unlinked)}")
        if self._respelled:
            remarks.append(
                f"links to another note of this name now give its whole id in {listing(self._respelled)}"
            )
        if self._telling:
            remarks.append(f"some words may still tell of it; reword them in {listing(self._telling)}")
        if self._misnamed:
            remarks.append(f"a name may tell of it too; use `update ID --name` for {listing(self._misnamed)}")
        rules = (line for editor in self._editors.values() for line in editor.kept_rules)
        remarks += (one_line(f"this rule stays as it is; see that it still holds: {line}") for line in rules)
        replaced = dict.fromkeys(line for editor in self._editors.values() for line in editor.replaced)
        return remarks + [one_line(f"this gave way in the index: {line}") for line in replaced]

    def indexes(self, scope: Scope) -> IndexEditor:
        """For edits of one's own. Write links as they are before the change; they then follow."""
        if scope.name not in self._editors:
            self._editors[scope.name] = IndexEditor(self._staged.before(scope))
        return self._editors[scope.name]

    def follow(self, notes: Sequence[NoteChange], retraction: "Retraction") -> None:
        unnamed, withdrawals = retraction.unnamed, retraction.withdrawals
        moves = {n.was_at: n.is_at for n in notes if n.was_at and n.is_at and n.was_at != n.is_at}
        moves |= self.moved_already
        heirs = {n.was_at: n.heir for n in notes if n.was_at and n.heir}
        left = [n.was_at for n in notes if n.was_at and not n.is_at]
        followed = moves | {old: heir for old, heir in heirs.items() if old in unnamed}
        # While a private note is there, a shared link to it is refused. Afterwards nothing would tell.
        gone = (unnamed.keys() - moves.keys()) | {ref for ref in left if ref.scope.is_private}
        relinker = self._relinker(followed, gone, retraction)
        for ref in unnamed.keys() - {each.old for each in notes}:  # it left by hand, without its pointer
            self.indexes(ref.scope).report_words(ref.path, unnamed[ref])
        lines = self._take_pointers(notes, [*left, *(unnamed.keys() - moves.keys())], relinker)
        arriving = {n.is_at for n in notes if n.is_at and n.is_at != n.was_at}
        if followed or gone or any(self.indexes(ref.scope).line_for(ref.path) for ref in arriving):
            self._drop_abandoned_pointers(moves, arriving, withdrawals)
        self._write_notes(notes, relinker, is_relinking=bool(followed or gone or retraction.unsaid))
        if followed or gone or retraction.unsaid:
            self._relink_the_rest(notes, relinker, withdrawals)
            self._drop_mentions(unnamed)
        if followed or any(withdrawals.staged.values()) or unnamed or any(n.is_being_shared for n in notes):
            mentions.follow_ids(self._staged, moves, unnamed, withdrawals)
        for old, new in moves.items():
            if old.scope == new.scope and kinds.stem(old.path) != kinds.stem(new.path):
                mentions.move_exemption(self._staged, old, new)
        for scope in dict.fromkeys(ref.scope for ref in arriving):
            self._keep_meanings(
                scope, notes, {kinds.stem(ref.path) for ref in arriving if ref.scope == scope}
            )
        self._place_pointers(notes, left, lines)
        for scope in dict.fromkeys(ref.scope for ref in (*left, *unnamed, *moves)):
            self._keep_listed(scope)
        for scope in dict.fromkeys(ref.scope for ref in retraction.drafts):
            drafts = [note for ref, each in retraction.drafts.items() if ref.scope == scope for note in each]
            self.indexes(scope).stop_quoting(drafts, self._staged.after(scope).notes)
        if places := {**dict.fromkeys([*left, *unnamed]), **heirs, **moves}:
            typed = {old.typed: new and new.typed for old, new in places.items()}
            self.reselections = selections.follow(self._staged, typed)
        for ref, note in unnamed.items():
            leftovers = self.indexes(ref.scope).leftovers(ref.path, note)
            withdrawals.staged |= dict.fromkeys(map(withdrawals.of_index_line, leftovers), True)
        self.unlinked, self._reworded = relinker.unlinked, relinker.reworded
        said = [line for ref in unnamed for each in retraction.drafts.get(ref, ()) for line in lines_of(each)]
        said += (line for lines in retraction.unsaid.values() for line in lines)
        indexes = self.indexes(self._layout.project).indexes if said else {}
        for quoting, phrases in mentions.quotations_of(self._staged, said, indexes).items():
            relinker.telling.setdefault(quoting, set()).update(phrases)
        self._withdraw_telling(relinker.telling, retraction)
        self._note_new_pointers(notes, retraction)
        for name, editor in self._editors.items():
            self._write_indexes(self._layout.scopes[name], editor)

    def _relinker(
        self, moves: dict[NoteRef, NoteRef], gone: Collection[NoteRef], retraction: "Retraction"
    ) -> Relinker:
        corpora = []
        for scope in self._layout.usable_scopes:
            corpus = self._staged.before(scope)
            earlier = {old.path: new.path for old, new in self.moved_already.items() if old.scope == scope}
            corpora.append(corpus.with_notes_back(earlier) if earlier else corpus)
        typed = {old.typed: new.typed for old, new in moves.items()}
        memory = self._layout.config.memory_dir
        drafts = {ref.typed: notes for ref, notes in retraction.drafts.items()}
        unsaid = {ref.typed: lines for ref, lines in retraction.unsaid.items()}
        return Relinker(
            corpora,
            typed,
            memory,
            {ref.typed for ref in gone},
            retraction.withdrawals.has_name,
            drafts,
            unsaid,
        )

    def _take_pointers(
        self, notes: Sequence[NoteChange], leaving: Sequence[NoteRef], relinker: Relinker
    ) -> dict[NoteRef, str]:
        """Take out the pointers that leave their index. Returns how those that go to another will read."""
        lines = {n.is_at: n.pointer for n in notes if n.is_at and n.pointer}
        dropped: dict[tuple[Scope, str | None], set[str]] = {}
        for ref in leaving:
            dropped.setdefault((ref.scope, None), set()).add(ref.path)
            self.indexes(ref.scope).report_leaving(ref.path)
        for each in notes:
            if not ((old := each.was_at) and (new := each.is_at)):
                continue
            source, target = (NoteRef(r.scope, self.indexes(r.scope).index_for(r.path)) for r in (old, new))
            # A curated section keeps its pointer, which then follows like a link.
            index = self.indexes(old.scope).indexes.get(source.path)
            if source != target and not (old.scope == new.scope and index and index.has_rule_about(old.path)):
                # A private pointer's words were not written for other readers.
                editor = self.indexes(old.scope)
                line = editor.line_for(old.path)
                if each.is_being_shared and each.before:
                    editor.replaced += [line] if line not in ("", editor.usual_line(each.before)) else []
                    line = ""
                elif index and index.has_rule_about(old.path):  # the team loses a rule
                    editor.replaced.append(index.words_about(old.path))
                lines[new] = relinker.rewritten(source.typed, line, target.typed)
                within = source.path if old.scope == new.scope else None
                dropped.setdefault((old.scope, within), set()).add(old.path)
        for (scope, within), paths in dropped.items():
            self.indexes(scope).drop_lines(paths, within)
        return lines

    def _drop_abandoned_pointers(
        self, moves: Collection[NoteRef], arriving: Collection[NoteRef], withdrawals: Withdrawals
    ) -> None:
        """A note moved by hand leaves its pointer behind. That is no mere link, and not the next note's."""
        for scope in (each for each in self._layout.usable_scopes if not each.is_private):
            editor, present = self.indexes(scope), set(self._staged.before(scope).files)
            pointed = {target for index in editor.indexes.values() for target in index.line_by_target}
            for path in sorted(pointed - present):
                ref = NoteRef(scope, path)
                if (ref in arriving or withdrawals.has_name(path)) and ref not in moves:
                    words = (i.words_about(path) for i in editor.indexes.values() if i.points_to(path))
                    editor.replaced += words
                    editor.drop_lines([path])

    def _write_notes(self, notes: Sequence[NoteChange], relinker: Relinker, *, is_relinking: bool) -> None:
        for each in notes:
            if each.old and each.old != each.new:
                self._staged.write_bytes(each.old.typed, None)
        for each in notes:
            if each.new and each.after:
                text, source = each.after.text, (each.was_at or each.new).typed
                if each.is_at and each.old not in (None, each.new):
                    text = relinker.rewritten(source, text, each.new.typed)
                elif each.is_at and is_relinking:
                    text = relinker.rewritten(source, text)
                self._staged.write(each.new.typed, text, like=each.old and each.old.typed)

    def _relink_the_rest(
        self, notes: Sequence[NoteChange], relinker: Relinker, withdrawals: Withdrawals
    ) -> None:
        own = {ref.typed for each in notes for ref in (each.old, each.new) if ref}
        for scope in self._layout.usable_scopes:
            editor = self.indexes(scope)
            for path, index in list(editor.indexes.items()):
                editor.replace(path, relinker.rewritten(scope.typed_path(path), index.text))
        for typed, text in mentions.prose(self._staged, archived=False):
            if typed not in own and (new := relinker.rewritten(typed, text)) != text:
                self._staged.write(typed, new)
                self.relinked.append(typed)
                if any(withdrawals.staged.values()) or typed in relinker.unlinked:
                    self._check_name(Note(typed, text), Note(typed, new), relinker, withdrawals)

    def _keep_meanings(self, scope: Scope, notes: Sequence[NoteChange], stems: Collection[str]) -> None:
        """A note that takes the name of one in another folder does not take the links to that."""
        before, after = self._staged.before(scope), self._staged.after(scope)
        leaving = {each.was_at for each in notes if each.was_at != each.is_at}
        taken = {kinds.stem(path) for path in before.note_paths}.intersection(stems)
        meant = (
            before.resolve_wiki_link(x)
            for x in taken
            if before.resolve_wiki_link(x) != after.resolve_wiki_link(x)
        )
        if not (paths := {path for path in meant if path and NoteRef(scope, path) not in leaving}):
            return
        editor, own = self.indexes(scope), {each.new.typed for each in notes if each.new and not each.old}
        for path, index in list(editor.indexes.items()):
            editor.replace(path, with_whole_ids(index.text, before, paths))
        for typed, text in mentions.prose(self._staged, archived=False):
            reader = ref.scope if (ref := self._layout.scope_of(typed)) else self._layout.project
            if reader == scope and typed not in own and (new := with_whole_ids(text, before, paths)) != text:
                self._staged.write(typed, new)
                self._respelled.append(typed)

    def _check_name(self, before: Note, after: Note, relinker: Relinker, withdrawals: Withdrawals) -> None:
        ref, refused = self._layout.scope_of(before.path), relinker.telling.get(before.path, set())
        is_shared = ref and kinds.is_note(ref.path) and not ref.scope.is_private
        if is_shared and (phrases := derived.telling_in_name(withdrawals, before, after, refused)):
            relinker.telling[before.path] = refused | phrases
            self._misnamed.append(before.path)

    def _drop_mentions(self, unnamed: dict[NoteRef, Note]) -> None:
        """The hook of a folder's index lists titles, and `quota.lock` lists large notes."""
        for ref, note in unnamed.items():
            indexes = self._staged.before(ref.scope).indexes.values()
            lines = (line for index in indexes if (line := index.line_by_target.get(ref.path)))
            # Its pointer still has a title that was changed by hand.
            for title in {note.title, *(line.partition("[")[2].partition("](")[0] for line in lines)} - {""}:
                self.indexes(ref.scope).retitle(title, "")
            mentions.move_exemption(self._staged, ref, None)

    def _place_pointers(
        self, notes: Sequence[NoteChange], left: Sequence[NoteRef], lines: dict[NoteRef, str]
    ) -> None:
        for gone in left:
            self.indexes(gone.scope).drop([gone.path])
        arrivals: dict[Scope, list[Note]] = {}
        for each in notes:
            if (ref := each.is_at) and kinds.is_note(ref.path):
                note = Note(ref.path, self._staged.text(ref.typed) or "")
                if each.was_at != ref:
                    arrivals.setdefault(ref.scope, []).append(note)
                if each.old and each.old.is_archived and are_put_off(self._layout, ref.scope):
                    put_back(ref.scope, self.indexes(ref.scope), note, each.pointer)
        for scope, arrived in arrivals.items():
            if are_put_off(self._layout, scope):
                arrived = [x for x in arrived if lines.get(NoteRef(scope, x.path)) or not is_random(x.uid)]
            self.indexes(scope).add_notes(
                arrived, {r.path: line for r, line in lines.items() if r.scope == scope}
            )
        for each in notes:
            if (ref := each.is_at) and each.was_at and each.before:
                editor, after = self.indexes(ref.scope), Note(ref.path, self._staged.text(ref.typed) or "")
                if each.was_at == ref and (
                    mark := mark_for(self._layout, ref.scope, editor, each.before, after)
                ):
                    self._staged.write(ref.typed, compose.with_fields(after.text, {OUTDATES: mark}))
                else:
                    editor.renew(each.before, after)
        for typed in self.relinked:  # a description may have had the link
            if (ref := self._layout.scope_of(typed)) and kinds.is_note(ref.path):
                texts = (self._staged.text_before(typed), self._staged.text(typed))
                self.indexes(ref.scope).renew(
                    *(Note(ref.path, text or "") for text in texts), is_rewritten=False
                )

    def _withdraw_telling(self, telling: dict[str, set[str]], retraction: "Retraction") -> None:
        """Also in each file's index: a description's link is plain words in its pointer."""
        self._telling = list(telling)
        for typed, phrases in telling.items():
            ref = self._layout.scope_of(typed)
            index = [ref.scope.typed_path(self.indexes(ref.scope).index_for(ref.path))] if ref else []
            retraction.withdraw_telling([typed, *index], phrases)

    def _note_new_pointers(self, notes: Sequence[NoteChange], retraction: "Retraction") -> None:
        for ref, before, after in ((each.is_at, each.before, each.after) for each in notes):
            if ref and after and not ref.scope.is_private and (before and before.summary) != after.summary:
                reserving.pointer(retraction.withdrawals, after, self.indexes(ref.scope).usual_line(after))

    def _keep_listed(self, scope: Scope) -> None:
        """A note whose only link was in another's pointer gets one of its own when that goes."""
        editor, before, after = self.indexes(scope), self._staged.before(scope), self._staged.after(scope)
        listed = {path for index in editor.indexes.values() for path in index.mentions}
        if lost := sorted(set(filter(kinds.is_note, before.mentioned - listed)).intersection(after.files)):
            pointers = (pointer for index in before.indexes.values() for pointer in index.pointers)
            editor.replaced += (each.text.strip() for each in pointers if set(each.targets) & set(lost))
            editor.add_notes(after.notes[path] for path in lost if path in after.notes)

    def _write_indexes(self, scope: Scope, editor: IndexEditor) -> None:
        for path, text in editor.changed.items():
            # Nothing leads to the index of a machine or a focus, and an empty one would only keep its name.
            if (folder := kinds.subscope(path)) and text.strip() == f"# {folder[:-1]}":
                self._staged.write_bytes(scope.typed_path(path), None)
            else:
                self._staged.write(scope.typed_path(path), text)
