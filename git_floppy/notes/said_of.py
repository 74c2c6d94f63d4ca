"""What was said of a note that is taken back, in commit messages and in its pointers."""

import os
from collections.abc import Collection, Sequence

from git_floppy.base.paths import join
from git_floppy.formats.index import quotes, split_pointer
from git_floppy.formats.markdown import name_linked, name_pattern
from git_floppy.formats.note import Note
from git_floppy.git import reflog
from git_floppy.layout.scope import NoteRef
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.identity import names_of
from git_floppy.memory.transaction import Step
from git_floppy.memory.withdrawals import Withdrawals
from git_floppy.notes.unpublished import Past, Unpublished


def withdraw_messages(
    withdrawals: Withdrawals, works: Sequence[Unpublished], ref: NoteRef, past: Past, names: Collection[str]
) -> dict[str, Step]:
    """An amend or a squash may part a message from its note, and leave no other sign.

    The first of `works` has the note. Returns, by clone, the file that has its gate look at messages.
    """
    checkout, place = works[0].checkout, join(ref.scope.folder, ref.path)
    own = {name for each in past.drafts for name in names_of(each)}

    def is_about(path: str) -> bool:
        return path == place or bool(checkout.note_at(path) and name_linked(path) in own)

    # An amend or a reset may have parted them already.
    messages = works[0].said_with(is_about) + reflog.messages_changing(checkout.repo, place)
    said = (line for message in messages for line in message.split("\n"))
    named = [line for line in said if any(name_pattern(name).search(line) for name in names)]
    # Unlike a name, a quotation means the note in any commit.
    messages += (message for each in works for message in each.messages)
    quoted = list(map(withdrawals.of_quotation, past.quoted_in(messages)))
    lines = [*map(withdrawals.of_message_line, named), *quoted]
    withdrawals.staged |= dict.fromkeys(lines, True)
    for draft in past.drafts if quoted else ():  # for `recover` to release
        own_lines = past._replace(drafts=[draft]).quoted_in(messages)
        withdrawals.reserves.keep([withdrawals.of_words(draft)], map(withdrawals.of_quotation, own_lines))
    states = (each.checkout.repo.state_dir for each in works if lines)
    return {
        x: Step(f"{x}/named-in-messages", lines[0], None, b"", True) for x in states if os.access(x, os.W_OK)
    }


def unpublished_hooks(
    corpus: Corpus, work: Unpublished | None, ref: NoteRef, note: Note, past: Past
) -> set[str]:
    """Its pointers in someone's own words, which would outlast it in a commit or beside another note."""
    present = corpus.notes.get(ref.path, note)
    if not past.published and present.text == note.text:
        return set()  # a pointer is refused by the note's name then, and its words stay free
    indexes = [*corpus.indexes.values(), *(work.indexes(ref.scope.folder) if work else ())]
    lines = {line for i in indexes if i.points_to(ref.path) for line in i.words_about(ref.path).split("\n")}
    versions = (
        note,
        present,
        *past.drafts,
        *(each for each, _ in past.published),
    )
    worded = {line for line in lines if not any(quotes(line, each.summary) for each in versions)}
    if not worded:
        return set()
    known = [index.without_pointers([ref.path]) for index in corpus.indexes.values()]
    known += (i.text for _, commit in past.published for i in corpus.seen_in(commit).indexes.values())
    hooks = {line: split_pointer(line)[1] if "](" in line else line.strip() for line in worded}
    return {line for line, hook in hooks.items() if hook and not any(hook in text for text in known)}
