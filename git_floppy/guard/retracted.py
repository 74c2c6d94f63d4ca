"""Recognising in a change what was made private, forgotten or purged before it was published."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import is_within
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.formats.index import Index, split_pointer
from git_floppy.formats.markdown import name_linked, wiki_links
from git_floppy.formats.note import ID_FIELDS, Note
from git_floppy.formats.passages import passages
from git_floppy.formats.phrases import PHRASE_WORDS, QUOTATION_WORDS, places_of, runs_by_line, words_in
from git_floppy.git.changes import Commit
from git_floppy.guard.leaving import Leaving
from git_floppy.guard.left_out import LeftOut
from git_floppy.guard.listing import listed_paths
from git_floppy.guard.messages import WORD, Messages
from git_floppy.layout.resolver import Layout
from git_floppy.lint.links import Links
from git_floppy.memory import focus
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.doubtful_pointers import doubtful_pointers
from git_floppy.memory.identity import text_lines
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.whereabouts import quotations_of
from git_floppy.memory.withdrawals import MADE_PRIVATE, WITHHELD, Withdrawals, lines_of, lines_quoting
from git_floppy.views.view import View

_OWN_WORDS = ("name", "description", "type", "tags", "key", "paths")
_RELATION = re.compile("relat|see|link|ref|depend|parent|replace|based|source|id$")
_TAKEN_BACK = "this was made private, forgotten, purged or superseded before it was published"


class Retracted:
    def __init__(self, layout: Layout, withdrawals: Withdrawals | None = None) -> None:
        self._layout = layout
        self.withdrawals = Withdrawals(layout) if withdrawals is None else withdrawals
        self.whereabouts = self.withdrawals.whereabouts
        self.leaving = Leaving()
        self._left_out = LeftOut(layout, self.withdrawals)
        self.messages = Messages(layout, self.withdrawals)

    def in_file(self, text: str) -> list[str]:
        """The records that hold back a file of the shared memory."""
        withdrawals = self.withdrawals
        return (
            [record for record in [withdrawals.of_text(text)] if record in withdrawals] if withdrawals else []
        )

    def in_note(self, note: Note, earlier: Callable[[], list[Note]]) -> list[str]:
        """Only the change that brings a uid or a line in is held back: what the remote has may be edited."""
        withdrawals = self.withdrawals
        if not withdrawals:
            return []

        def records(each: Note) -> list[str]:
            return [withdrawals.of_uid(each.uid), *withdrawals.of_lines(each, lines_of(each))]

        held = [record for record in records(note) if record in withdrawals]
        known = {record for each in earlier() for record in records(each)} if held else ()
        return [record for record in held if record not in known]

    def in_twin(self, typed: str, note: Note, earlier: Callable[[], list[Note]]) -> Iterator[Finding]:
        """A copy cannot be told from a move that git has undone, so what a private twin has is not news."""
        for twin in self.whereabouts.private_twins(note):
            was = [
                each
                for each in earlier()
                if twin in self.whereabouts.private_twins(each) or each.path == note.path
            ]
            known = {line for each in was for line in text_lines(each)}
            if not was or (text_lines(note) & text_lines(twin)) - known:
                message = (
                    f"{self.whereabouts.typed_path(twin)} is a copy of this, so it counts as made private"
                )
                hint = "if everyone may read it after all, move that copy out of the memory"
                yield Finding(MADE_PRIVATE, ERROR, typed, message, hint)
                return

    def is_source_of_a_private_note(self, episode: Note, earlier: Callable[[], list[Note]]) -> bool:
        """Whether a private note was distilled from it, and has words that it brings in."""
        citing = self.whereabouts.private_notes_citing(kinds.citation_of_episode(episode.path))
        words = {line for note in citing for line in lines_quoting(episode, note)}
        return bool(words and words.difference(*map(lines_of, earlier())))

    def quotations(self, typed: str, text: str, earlier: Callable[[], list[str]]) -> Iterable[Finding]:
        """One for each line that brings in words of a draft."""
        found = (*self._telling_words(typed, text, earlier), *self.beside_links(typed, text, earlier))
        return {finding.line: finding for finding in found}.values()

    def private_words(
        self, typed: str, text: str, earlier: Callable[[], list[str]], *, whole_sentences_only: bool
    ) -> Iterator[Finding]:
        """An agent reads private notes too, and may still have in mind one that it has just taken back."""
        if not self.has_names:
            return
        withdrawals, whereabouts = self.withdrawals, self.whereabouts
        found = dict(sentences := whereabouts.private_sentences_in(text))
        # Texts on one subject share phrases by chance, so that mostly only a whole sentence counts.
        if withdrawals and not whole_sentences_only:
            found |= places_of(quotations_of(whereabouts.made_private(self.has_uid)), text)
        # A forgotten note may have been promoted to a document of the code.
        if withdrawals and typed == self._layout.config.statuses_now:
            runs = runs_by_line(text, range(PHRASE_WORDS, QUOTATION_WORDS + 1))
            found |= {x: at.start + 1 for at, x in runs if withdrawals.of_unsaid(x) in withdrawals.reserves}
        known = {run for each in (earlier() if found else ()) for run in places_of(found, each)}
        if run := next((x for x in found if x not in known and not whereabouts.is_shared_phrase(x)), None):
            source = "a note that is private, or was taken back before it was published"
            message = f'"{run}" quotes {whereabouts.holder_of(run) if run in sentences else source}'
            yield Finding(MADE_PRIVATE, ERROR, typed, message, "remove or reword it", found[run])

    def private_sentences(self, typed: str, text: str, earlier: Callable[[], list[str]]) -> Iterator[Finding]:
        """For a shared note, which may be the only one that has them. `earlier` gives all the old notes."""
        withdrawals = self.withdrawals
        found = self.whereabouts.private_sentences_in(text) if self.has_names else {}
        unasked = [each for each in found if withdrawals.of_allowed(each) not in withdrawals.reserves]
        known = {run for each in (earlier() if unasked else ()) for run in places_of(unasked, each)}
        if sentence := next((each for each in unasked if each not in known), None):
            ref = self._layout.scope_of(typed)
            assert ref
            message = f"this sentence is private, as {self.whereabouts.holder_of(sentence)} has it too"
            share = command("git", "floppy", "update", ref.id, "--scope", ref.scope.name)
            hint = f"take it out here or, if everyone may read it, run: {share}"
            yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, found[sentence])

    def beside_links(self, typed: str, text: str, earlier: Callable[[], list[str]]) -> Iterator[Finding]:
        """The new lines that have a link to a note, or had one, and words of it that were taken back."""
        withdrawals = self.withdrawals
        if not (withdrawals and ("]" in text or WITHHELD in text)):
            return
        known = {line for each in earlier() for line in each.split("\n")}
        for number, words, names in passages(text, WITHHELD):
            is_new = names and not known.issuperset(words.split("\n"))
            phrases = (withdrawals.of_phrases(name, [words]) for name in names if is_new)
            if records := sorted(record for each in phrases for record in each if record in withdrawals):
                message = "this quotes a draft that was taken back before it was published"
                hint = f"remove or reword it\n{self.finding(typed, records).hint}"
                yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, number, records[0])

    def _telling_words(self, typed: str, text: str, earlier: Callable[[], list[str]]) -> Iterator[Finding]:
        """Those that stood at a link to a withdrawn note, and that a change brings in."""
        withdrawals = self.withdrawals
        keys = withdrawals.keys_of_file(typed, text) if withdrawals else []

        def held(phrases: Iterable[str]) -> list[str]:
            return [each for each in withdrawals.of_telling(keys, phrases) if each in withdrawals]

        if not held([""]):
            return
        known = [f" {' '.join(words_in(each))} " for each in earlier()]
        found: dict[int, dict[str, list[str]]] = {}
        for span, run in runs_by_line(text, range(2, PHRASE_WORDS + 1)):
            if (records := held([run])) and not any(f" {run} " in each for each in known):
                found.setdefault(span.start + 1, {})[run] = records
        for number, phrases in sorted(found.items()):
            records = [record for each in phrases.values() for record in each]
            message = f'"{next(iter(phrases))}" tells of a note that is private or was taken back'
            is_name = number == Note("", text).line_of("name")
            remedy = "rename it: git floppy update ID --name NAME" if is_name else "remove or reword it"
            hint = f"{remedy}\n{self.finding(typed, records).hint}"
            yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, number, records[0])

    def in_index(self, corpus: Corpus, path: str, earlier: Callable[[], list[str]]) -> Iterator[Finding]:
        """Only a person can tell whether such a line is about that note. `earlier` gives the old indexes."""
        withdrawals, typed = self.withdrawals, corpus.typed_path(path)
        index, known = Index(path, corpus.text(path) or ""), {x for t in earlier() for x in t.split("\n")}
        yield from self._left_out.pointers_in(corpus, index, known)
        if not withdrawals.has_names:
            return

        def is_usual(line: str) -> bool:
            """Such a pointer says only what its note does, which is judged by itself."""
            about = (n for n in corpus.notes.values() if index.line_by_target.get(n.path) == line)
            return line in map(IndexEditor(corpus).usual_line, about)

        telling = self.quotations(typed, index.text, earlier)
        yield from (each for each in telling if not is_usual(index.lines[(each.line or 1) - 1]))
        for number, line in enumerate(index.lines if withdrawals else (), start=1):
            if line in known or (record := withdrawals.of_index_line(line)) not in withdrawals:
                continue
            if not is_usual(line):
                message = "this line may be about a note that was taken back or is private"
                hint = f"remove or reword it\n{self.finding(typed, [record]).hint}"
                yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, line=number, subject=record)
        for pointer in (each for each in index.pointers if withdrawals and each.text not in known):
            # A description's link is a plain word in its pointer, and stays when the link is taken out.
            own = pointer.subject and corpus.text(pointer.subject)
            hook = split_pointer(pointer.text)[1]
            extra = set(WORD.findall(hook)) - set(WORD.findall(own)) if own else set()
            extra.update(pointer.titles)
            if name := next((word for word in sorted(extra) if withdrawals.holds_name(word)), None):
                message = f"this pointer names {name}, which is private or was taken back"
                hint = "take that word out, or delete the pointer and run: git floppy index"
                yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, pointer.line, name)
        for pointer in doubtful_pointers(corpus, index, known, lambda: self.whereabouts.placed_by_hand):
            message = f"this pointer says more than {pointer.subject} does, and may be about a private note"
            hint = "if it is, delete it and run: git floppy index\nif not, add its words to the note"
            yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, pointer.line, pointer.subject or "")

    def attachment(self, typed: str) -> Iterator[Finding]:
        if self.withdrawals and (record := self.withdrawals.of_attachment(typed)) in self.withdrawals:
            message = "only a note that was taken back before it was published had a link to this"
            hint = f"delete it, or move it to the private scope\n{self.finding(typed, [record]).hint}"
            yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, subject=record)

    def is_named_after_one(self, path: str) -> bool:
        """As an editor's `.pay.md.swp` is, whatever it holds."""
        name = kinds.original_of(path).rpartition("/")[2].lstrip(".#")
        return not kinds.is_markdown(path) and kinds.is_note(name) and self.withdrawals.may_give_away(name)

    @property
    def has_names(self) -> bool:
        return self.withdrawals.has_names

    def in_document(self, view: View, path: str, text: str) -> Iterator[tuple[str, Finding]]:
        """For a file of the code: each link to such a note or spelling of its path, with the finding."""
        withdrawals, config = self.withdrawals, self._layout.config
        # The user's own document may say where a private note is kept.
        private = tuple(f"{top}{config.memory_private_dir}/" for top in ("", f"{config.memory_dir}/"))
        spelled = withdrawals.spelled_in(text, config.memory_dir)
        found = [x for x in spelled if not x.target.startswith(private) or withdrawals.holds_name(x.target)]
        if links := [each for each in wiki_links(text) if withdrawals.is_telling_link(each.target)]:
            others = (each for each in view.paths("") if not is_within(each, config.memory_dir))
            documents = set(map(name_linked, filter(kinds.is_markdown, others)))
            found += (each for each in links if name_linked(each.target) not in documents)
        for target, line in found:
            record = withdrawals.of_name(target)
            finding = self.finding(path, [record] if record in withdrawals else [])
            message = f"line {line} names what is private, or was taken back before it was published"
            yield target, finding._replace(message=message, subject=record)

    def has_uid(self, uid: str) -> bool:
        return bool(self.withdrawals) and self.withdrawals.of_uid(uid) in self.withdrawals

    def finding(self, typed: str, records: list[str]) -> Finding:
        paths = (path for record in records for path in self.withdrawals.records.paths_of(record))
        allow = f"if everyone may read it after all, run: {command('rm', *paths)}" if records else None
        return Finding(MADE_PRIVATE, ERROR, typed, _TAKEN_BACK, allow)

    def links(self, corpus: Corpus, typed: str, text: str, *, is_archived: bool) -> Iterator[Finding]:
        """lint finds the links into closed scopes, but does not read the archive."""
        links = Links(self._layout, corpus)
        yield from links.to_withdrawn_notes(typed, text, self.withdrawals)
        yield from links.into_closed_scopes(typed, text) if is_archived else ()
        yield from self._left_out.links_in(corpus, typed, text)

    def ids(self, corpus: Corpus, typed: str, text: str) -> list[str]:
        """The ids in a note's fields, or in a focus's selection, that give away a note that is not there."""
        if not self.withdrawals.has_names:
            return []
        note = Note("", text)
        named = [note_id for key in ID_FIELDS for note_id in note.values(key)]
        named += filter(self.withdrawals.holds_name, _possible_ids(note))
        if typed.endswith(f"/{focus.SELECTION_FILE}"):
            with suppress(FloppyError):
                named = [path.removesuffix(".md") for path in focus.parse_selection(text, typed)]
        present = {kinds.stem(path) for path in corpus.files} if named else set()
        missing = (note_id for note_id in named if note_id.rpartition("/")[2] not in present)
        return list(filter(self.withdrawals.may_have_name, missing))

    def in_message(self, checkout: Checkout, view: View, commit: Commit) -> Iterator[Finding]:
        """The words of a wrap, wherever git has carried them, and a name in anyone's."""
        withdrawals, changed = self.withdrawals, {change.path for change in commit.changes}
        if self.messages.harmless(checkout, commit, commit.message) != commit.message:
            signs = withdrawals.of_message_line, withdrawals.of_quotation
            records = [sign(line) for line in commit.message.split("\n") for sign in signs]
            message = "a commit's message was written for a note that was taken back before it was published"
            yield self.finding(checkout.config.memory_dir, [r for r in records if r in withdrawals])._replace(
                message=message
            )
        for path in (path for path in listed_paths(checkout.config, commit.message) if path not in changed):
            # It may have any name there.
            is_focus = withdrawals.has_focus(path) or (
                kinds.is_focus(path) and self.whereabouts.private_instructions
            )
            is_note = checkout.note_at(path) and withdrawals.may_have_name(path)
            if (is_note or is_focus) and not (view.exists(path) or path.startswith("private/")):
                message = "a commit's message names this note, which was taken back before it was published"
                yield Finding(MADE_PRIVATE, ERROR, checkout.typed(path), message, subject=path)

    def in_instructions(self, typed: str, path: str, text: str, earlier: list[str]) -> Iterator[Finding]:
        """A focus has no uid. Once it has left, the new lines that a private one has are that one's.

        While a shared file is there, as when git has put it back, that takes the same name or the same text.
        """
        name = focus.focus_of(path)
        if path != focus.instructions_of(name):
            return
        withdrawals = self.withdrawals
        signs = [text] if earlier else [text, ""]
        if records := [
            withdrawals.of_focus(path, each) for each in signs if withdrawals.has_focus(path, each)
        ]:
            yield self.finding(typed, records)._replace(subject=path)
            return
        is_there = focus.locate(self._layout, name) and not focus.is_private(self._layout, name)
        private = self.whereabouts.private_instructions
        if is_there:
            private = [text] if text in private else self.whereabouts.private_texts_at(path)
        news = text_lines(Note("", text)).difference(*(text_lines(Note("", each)) for each in earlier))
        if any(news & text_lines(Note("", each)) for each in private):
            yield self.finding(typed, [])._replace(subject=path)

    def private_focus(self, typed: str, path: str, corpus: Corpus) -> Iterator[Finding]:
        """For a new file. A focus that was shared before may go on being filled."""
        name = focus.focus_of(path)
        instructions, withdrawals = focus.instructions_of(name), self.withdrawals
        if path != instructions and corpus.text(instructions):
            return
        if focus.is_private(self._layout, name):
            hint = "move it out of that folder, or into the private scope"
            yield Finding(MADE_PRIVATE, ERROR, typed, "this path has the name of a private focus", hint)
        elif path != instructions and (withdrawals.has_focus(instructions) or self._left_out.had_focus(name)):
            message = "this path has the name of a focus that was deleted before it was published"
            yield Finding(MADE_PRIVATE, ERROR, typed, message, "delete it, or move it out of that folder")


def _possible_ids(note: Note) -> Iterator[str]:
    """In a field of the user's own. A single word there may mean anything, unless its key says otherwise."""
    for key in (each.rpartition(".")[2] for each in (note.frontmatter.fields if note.frontmatter else ())):
        if key not in _OWN_WORDS:
            yield from (x for x in note.values(key) if re.search(r"\w[-_/]\w", x) or _RELATION.search(key))
