"""The same words, remembered for oneself and for everybody."""

from collections.abc import Iterator, Sequence

from git_floppy.base.errors import UsageError
from git_floppy.base.text import command
from git_floppy.catalog.entries import Entry
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.formats.phrases import PHRASE_WORDS, words_in
from git_floppy.layout.scope import NoteRef
from git_floppy.notes import archive, edit
from git_floppy.notes.changeset import Changeset
from git_floppy.search.duplicates import is_duplicate


def take_back_shared(change: Changeset, text: str, alike: Sequence[Entry], path: str, key: str) -> None:
    """Saying it again in private corrects the scope, if that is in time. `alike` may say the same."""
    catalog, shared, retraction = change.catalog, change.layout.project, change.retraction
    if shared.problem:
        return
    same = [each for each in alike if _says(catalog.text(each), each.key, text, key)]
    holder = edit.holder_of_key(catalog, shared, path, key)
    # A word or two may be a value, which each scope has for its own reasons.
    is_telling = len(words_in(text)) >= PHRASE_WORDS
    for twin in dict.fromkeys([*same, *filter(None, [holder])]):
        ref = catalog.ref(twin)
        if change.has_changed(ref):
            continue
        if is_telling and twin in same and not twin.from_main and retraction.is_new(ref, change.read(ref)):
            archive.put_away(change, twin)
            what, verb = "said the same, and is taken back; to share it again", "recover"
        else:
            what, verb = f"{'says the same' if twin in same else 'has this key'}; to take it back", "forget"
        place = f" in {change.layout.repo.main_checkout}" if twin.from_main else ""
        run = command("git", "floppy", verb, twin.id)
        change.warnings.append(f"the shared note {twin.id} {what}, run{place}: {run}")
    if is_telling and all(each.from_main for each in same):
        for ref, note in dict(_drafts_elsewhere(change, text, key)).items():
            retraction.withdraw(ref, note, everywhere=True, may_unlink=False)
            change.warnings.append(
                f"a draft of {ref.id} on another branch or worktree says the same, and is held back"
            )


def _drafts_elsewhere(change: Changeset, text: str, key: str) -> Iterator[tuple[NoteRef, Note]]:
    shared = change.layout.project
    # With no remote, the whole history would be read.
    if not (
        shared.repo
        and shared.repo.remotes
        and (work := change.retraction.unpublished(shared, everywhere=True))
    ):
        return
    here = change.files.before(shared)
    for version in (each for each in work.latest if each.area.folder == shared.folder):
        note = version.note
        is_same = kinds.is_note(note.path) and _says(note.body, note.value("key"), text, key)
        if is_same and not (
            note.path in here.files or here.has_uid(note.uid) or work.past_of(version).published
        ):
            yield NoteRef(shared, note.path), note


def _says(own: str, own_key: str, text: str, key: str) -> bool:
    """A value means nothing without its key."""
    return is_duplicate(own, text) and not (own_key and key and own_key != key)


def check_no_private_sentence(change: Changeset, *texts: str) -> None:
    """For a text that is given no scope. An agent joins facts, whoever may read each."""
    whereabouts = change.retraction.withdrawals.whereabouts
    for sentence in whereabouts.private_sentences_in("\n".join(texts)):
        if not whereabouts.is_shared_phrase(sentence):
            message = f"this has a private sentence, of {whereabouts.holder_of(sentence)}"
            raise UsageError(message, "say who may read this one, with --scope")


def allow_private_sentences(change: Changeset, *texts: str) -> None:
    """For a text that is given a shared scope, so that the guard lets it go."""
    withdrawals = change.retraction.withdrawals
    if sentences := withdrawals.whereabouts.private_sentences_in("\n".join(texts)):
        withdrawals.reserves.keep([], map(withdrawals.of_allowed, sentences))
