"""What must never be in a commit at all: secrets, private scopes and notes, and notes about a person."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from git_floppy.base.errors import Unreadable
from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import is_within, join
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.formats.note import ARCHIVED, Note
from git_floppy.formats.uid import is_random
from git_floppy.git.changes import Commit, is_deleted_elsewhere, last_changed
from git_floppy.guard import trailer
from git_floppy.guard.buried import archived_unpublished, is_old_archive
from git_floppy.guard.retracted import Retracted
from git_floppy.guard.state import State
from git_floppy.layout.scope import COMMON_SHARED
from git_floppy.lint.notes import unreadable
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.focus import SELECTION_FILE, focus_of
from git_floppy.memory.identity import Version, may_be_another, same_notes, text_lines, versions_in
from git_floppy.memory.withdrawals import MADE_PRIVATE
from git_floppy.privacy.secrets import find_secrets, secrets_in_file
from git_floppy.views.disk import read_file
from git_floppy.views.stored import CommitView, StagedView
from git_floppy.views.view import Content, View, as_text

USER_NOTE = "user-note"
ALREADY_THERE = "already there before this change"
_IN_EACH_SCOPE = (kinds.QUOTA_FILE, SELECTION_FILE)


def leaks(
    befores: Sequence[State],
    after: State,
    changed: Sequence[str],
    retracted: Retracted,
    *,
    is_wraps: bool = False,
) -> Iterator[Finding]:
    """A path counts if this configuration or a parent's guards it, so moving the memory hides nothing.

    Where a commit `is_wraps`, its other files are scanned for secrets and withdrawn names too. In the user's
    own commits, other Markdown files are scanned for those names.
    """
    checkouts = list({s.checkout.locations: s.checkout for s in (*befores, after)}.values())
    guarded = {path for path in changed if any(checkout.is_guarded(path) for checkout in checkouts)}
    paths = [path for path in changed if is_wraps or path in guarded]
    earlier = _Earlier(befores, paths)
    if not is_wraps and after.checkout.is_code:
        yield from _names_in_documents(befores, after, [p for p in changed if p not in guarded], retracted)
    for path, content in zip(paths, after.view.read_many(paths), strict=True):
        typed = after.checkout.typed(path)
        if path not in guarded:
            content = _whole(after.view, path, content)
        if content is None:
            continue
        if any(checkout.is_forbidden(path) for checkout in checkouts):
            yield private_file(typed, path, after.checkout.git_command)
        elif isinstance(content, Unreadable):
            yield unreadable(typed, content)
        else:
            for finding in find_secrets(path, os.path.dirname(typed)):
                if not earlier.had_file(path):
                    yield finding._replace(message=f"in a file's name, {finding.message}", line=None)
            for finding in secrets_in_file(content, typed):
                yield finding.as_warning(ALREADY_THERE) if finding.subject in earlier.secrets else finding
            holder = next((each for each in checkouts if is_shared_memory(each, path)), None)
            if holder and is_personal(path, content) and not earlier.had_personal(path, content):
                yield _user_note(after.checkout, path)
            if holder and not (kinds.is_markdown(path) or earlier.had_file(path)):
                yield from retracted.attachment(typed)
            if (
                holder
                and _is_private_file(holder, after.view, path, retracted)
                and not earlier.had_file(path)
            ):
                yield retracted.finding(typed, [])._replace(subject=path)
            elif isinstance(text := as_text(content), str):
                if holder:
                    yield from _taken_back(holder, after.view, path, text, earlier, retracted)
                elif (
                    (place := after.checkout.note_at(path))
                    and _is_a_commit(after.view)
                    and retracted.leaving.has_note(
                        after.checkout, Version(path, place[0], Note(place[1], text))
                    )
                ):  # a private note, purged since its last wrap
                    yield retracted.finding(typed, [])._replace(subject=path)
                if holder or path not in guarded:
                    yield from _names(holder or after.checkout, after.view, path, text, earlier, retracted)


def leaks_in_message(
    checkout: Checkout, view: View, commit: Commit, retracted: Retracted
) -> Iterator[Finding]:
    """Secrets count in the commits that a wrap would push."""
    yield from retracted.in_message(checkout, view, commit)
    if secrets := find_secrets(commit.message, checkout.config.memory_dir):
        is_memory = commit.changes and not any(checkout.is_code_path(each.path) for each in commit.changes)
        for each in secrets if is_memory or trailer.is_wraps(checkout, commit) else ():
            yield each._replace(message=f"in a commit's message, {each.message}", line=None)


def _is_private_file(checkout: Checkout, view: View, path: str, retracted: Retracted) -> bool:
    """Of those that are not Markdown: an editor's copy of such a note, or an attachment that was moved."""
    if retracted.is_named_after_one(path):
        return True
    found = checkout.area_of(path)
    if not found or kinds.is_markdown(path) or kinds.is_hidden(found[1]) or not _is_a_commit(view):
        return False
    is_gone = not os.path.lexists(f"{checkout.repo.top}/{path}")
    name = os.path.basename(path)
    return is_gone and name not in _IN_EACH_SCOPE and retracted.whereabouts.has_private_file(name)


def _taken_back(
    checkout: Checkout,
    view: View,
    path: str,
    text: str,
    earlier: "_Earlier",
    retracted: Retracted,
) -> Iterator[Finding]:
    typed, found, place = checkout.typed(path), checkout.area_of(path), checkout.note_at(path)
    note = Note(place[1] if place else kinds.original_of(path), text)
    records = retracted.in_file(text) + retracted.in_note(note, lambda: earlier.notes)
    if records or (
        place and _is_taken_by_hand(checkout, view, Version(path, place[0], note), earlier, retracted)
    ):
        finding = retracted.finding(typed, records)._replace(subject=path)
        is_source = place and kinds.is_episode(note.path) and not retracted.has_uid(note.uid)
        yield _episode_of_a_note(checkout, finding) if is_source else finding
    elif (
        place
        and kinds.is_episode(note.path)
        and retracted.is_source_of_a_private_note(note, lambda: earlier.notes)
    ):
        yield _episode_of_a_note(checkout, retracted.finding(typed, [])._replace(subject=path))
    elif place and is_old_archive(note) and earlier.lacks(checkout, Version(path, place[0], note)):
        yield archived_unpublished(checkout, path)
    elif found and (place or note.path != path):
        for finding in retracted.in_twin(typed, note, lambda: earlier.notes):
            # git cannot have put back a file that it never had. Without the uid, that may only be alike.
            is_same = is_random(note.uid) and retracted.whereabouts.private_notes_with(note.uid)
            if is_same or isinstance(view, CommitView) or checkout.repo.is_tracked(path):
                yield finding._replace(subject=path)
    if found and (place or kinds.is_focus(path)) and _is_a_commit(view):
        version = Version(path, place[0], note) if place else None
        stash = retracted.leaving.stash_without(checkout, found[0].folder, path, version)
        if stash and not (earlier.had_note(version) if version else earlier.had_file(path)):
            git, message = command(*checkout.git_command), f"{stash} deletes this, and it was never published"
            hint = f"`{git} stash pop` takes it out; if everyone may read it after all, drop that stash"
            yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, subject=path)
    if found and kinds.is_focus(path) and kinds.is_archived(path) and not earlier.had_file(path):
        message, hint = "a focus has no archive", "delete it, or move it to the private scope"
        yield Finding("archived-by-hand", ERROR, typed, message, hint, subject=path)
    if found and _may_be_an_index(found[1]):
        yield from retracted.in_index(found[0].corpus(view), found[1], lambda: earlier.indexes)
    if found and focus_of(found[1]):
        yield from retracted.in_instructions(typed, found[1], text, earlier.texts_at(path))
        if _is_a_commit(view) and retracted.leaving.has_focus(checkout, found[0].folder, path, text):
            yield retracted.finding(typed, [])._replace(subject=path)
        if not earlier.texts_at(path):
            yield from retracted.private_focus(typed, found[1], found[0].corpus(view))


def _episode_of_a_note(checkout: Checkout, finding: Finding) -> Finding:
    forget = (
        f"to keep it back too, run: {command('git', 'floppy', 'forget', checkout.id_at(finding.subject))}"
    )
    message = "this episode has words that are private, or were taken back before they were published"
    return finding._replace(message=message, hint="\n".join(filter(None, (forget, finding.hint))))


def _is_taken_by_hand(
    checkout: Checkout, view: View, version: Version, earlier: "_Earlier", retracted: Retracted
) -> bool:
    """Moved to a private scope, or deleted before it was published. Of another project's, only the latter."""
    path, _, note = version
    whereabouts, is_ours = retracted.whereabouts, checkout.area_of(path) is not None

    def has_namesake() -> bool:
        """Rewritten before its move, it may have nothing left in common but its name."""
        return is_ours and any(not is_random(each.uid) for each in whereabouts.private_namesakes(path))

    if (on_disk := as_text(read_file(f"{checkout.repo.top}/{path}"))) == note.text:
        if has_namesake() and is_deleted_elsewhere(checkout.repo, path):
            return True
        if not _is_a_commit(view):
            return False
    elif is_ours and whereabouts.is_private_now(note):
        return True
    if is_ours and earlier.had_note(version):
        news = text_lines(note).difference(*map(text_lines, earlier.notes))
        return bool(news) and _is_a_commit(view) and retracted.leaving.has_note(checkout, version, news)
    if isinstance(on_disk, str) and may_be_another(note, Note(note.path, on_disk)) and has_namesake():
        return True
    return _is_a_commit(view) and retracted.leaving.has_note(checkout, version)


def _is_a_commit(view: View) -> bool:
    return isinstance(view, CommitView) and not isinstance(view, StagedView)


def _names(
    checkout: Checkout, view: View, path: str, text: str, earlier: "_Earlier", retracted: Retracted
) -> Iterator[Finding]:
    """The links and ids that a change brings in, and that name a note which was taken back."""
    typed, found = checkout.typed(path), checkout.area_of(path)
    area = found[0] if found else checkout.project
    if not area or (checkout.is_store and not found):
        return
    corpus = area.corpus(view)
    is_archived = kinds.is_archived(found[1] if found else path)
    # A verb archives here only what the remote has.
    has_links = not found or kinds.is_markdown(kinds.original_of(path)) or _may_be_an_index(found[1])
    if has_links and not (is_archived and Note(path, text).value(ARCHIVED)):
        for finding in retracted.links(corpus, typed, text, is_archived=is_archived):
            texts = earlier.texts if is_archived else earlier.texts_at(path)
            olds = (retracted.links(corpus, typed, old, is_archived=is_archived) for old in texts)
            if all(finding.subject != old.subject for each in olds for old in each):
                yield finding
    if not (found and kinds.is_index(found[1])):
        quotations = list(retracted.quotations(typed, text, lambda: earlier.texts))
        if not quotations:
            is_note = checkout.note_at(path) is not None
            quotations += retracted.private_words(
                typed,
                text,
                # A note that this very change takes back does not make its words old.
                lambda: earlier.texts if is_note else earlier.documents,
                whole_sentences_only=bool(found),
            )
        place = checkout.note_at(path) if found and not (quotations or is_archived) else None
        if place and (new := list(retracted.private_sentences(typed, text, lambda: earlier.all_notes))):
            version = Version(path, place[0], Note(place[1], text))
            quotations += new if earlier.had_note(version) or earlier.lacks(checkout, version) else ()
        yield from quotations
    else:
        yield from retracted.private_words(typed, text, lambda: earlier.indexes, whole_sentences_only=True)
    ids = retracted.ids(corpus, typed, text) if found else []
    for note_id in (each for each in ids if not earlier.had(each)):
        line = text.partition(note_id)[0].count("\n") + 1
        message = "this has the id of a note that was taken back before it was published"
        yield Finding(MADE_PRIVATE, ERROR, typed, message, "take that id out of the file", line, path)


def _names_in_documents(
    befores: Sequence[State], after: State, paths: Sequence[str], retracted: Retracted
) -> Iterator[Finding]:
    documents = [path for path in paths if kinds.is_document(path)]
    if not (documents and retracted.has_names):
        return
    earlier = _Earlier(befores, documents)
    for path, text in zip(documents, map(as_text, after.view.read_many(documents)), strict=True):
        if isinstance(text, str):
            yield from retracted.beside_links(path, text, lambda: earlier.texts)
            for spelled, finding in retracted.in_document(after.view, path, text):
                if not earlier.had(spelled):
                    yield finding


def _may_be_an_index(path: str) -> bool:
    """Or a copy of one, by whatever name."""
    return kinds.is_index(path) or not (kinds.is_markdown(path) or f"/{kinds.USAGE_FOLDER}/" in f"/{path}")


def _whole(view: View, path: str, content: Content) -> bytes | None:
    """Outside the memory a file may be of any size, or a symlink."""
    if isinstance(content, Unreadable):
        return view.read_whole(path) if isinstance(view, CommitView) else None
    return content


def private_file(typed: str, path: str, git: Sequence[str] = ("git",)) -> Finding:
    message = "this belongs to a private or common scope, and must not be committed here"
    unstage = command(*git, "rm", "-r", "--cached", "--ignore-unmatch", "--", f":(top,literal){path}")
    verb = "store" if f"/{COMMON_SHARED}/" in f"{typed}/" else "workplace"
    hint = f"move it to where that scope is kept: {unstage} && git floppy {verb} --migrate"
    return Finding("private-scope", ERROR, typed, message, hint)


def is_personal(path: str, content: Content) -> bool:
    """Whether a file is a note of type `user` that does not say it may be shared."""
    if not (kinds.is_markdown(path) and isinstance(content, bytes) and b"user" in content.lower()):
        return False
    text = as_text(content)
    return isinstance(text, str) and Note(path, text).is_personal


def _user_note(checkout: Checkout, path: str) -> Finding:
    note_id = checkout.id_at(path)
    move = command("git", "floppy", "update", note_id, "--scope", "private")
    share = command("git", "floppy", "update", note_id, "--shared")
    hint = f"keep it private: {move}\nor, if everyone may read it, set `metadata.shared: true`: {share}"
    if kinds.is_archived(path):
        hint = f"first bring it back: {command('git', 'floppy', 'recover', note_id)}\n{hint}"
    message = "a note of type user describes a person, and this repository is shared"
    return Finding(USER_NOTE, ERROR, checkout.typed(path), message, hint, subject=path)


def is_shared_memory(checkout: Checkout, path: str) -> bool:
    if found := checkout.any_area_of(path):
        return not found[0].is_private
    return path == checkout.status or (checkout.is_store and is_within(path, "public"))


class _Earlier:
    """What the changed files held before. All of them count, so that a rename brings in nothing new."""

    def __init__(self, befores: Sequence[State], paths: Sequence[str]) -> None:
        self._befores = befores
        self._paths = paths

    @cached_property
    def secrets(self) -> set[str]:
        return {found.subject for _, _, content in self._files for found in secrets_in_file(content)}

    @cached_property
    def notes(self) -> list[Note]:
        texts = ((path, as_text(content)) for _, path, content in self._files)
        return [Note(path, text) for path, text in texts if isinstance(text, str)]

    @property
    def texts(self) -> list[str]:
        return [note.text for note in self.notes]

    @cached_property
    def documents(self) -> list[str]:
        """The texts that are neither notes nor indexes."""
        others = (data for c, path, data in self._files if not (c.note_at(path) or c.is_index(path)))
        return [text for text in map(as_text, others) if isinstance(text, str)]

    @cached_property
    def all_notes(self) -> list[str]:
        """The texts of the shared ones, changed or not."""
        areas = ((x.view, area) for x in self._befores for area in x.checkout.areas if not area.is_private)
        return [note.text for view, area in areas for note in area.corpus(view).notes.values()]

    @cached_property
    def indexes(self) -> list[str]:
        shared = (data for c, path, data in self._files if c.is_index(path) and is_shared_memory(c, path))
        return [text for text in map(as_text, shared) if isinstance(text, str)]

    def texts_at(self, path: str) -> list[str]:
        return [text for before in self._befores if isinstance(text := before.view.text(path), str)]

    def had_file(self, path: str) -> bool:
        return any(before.view.exists(path) for before in self._befores)

    def had_note(self, version: Version) -> bool:
        versions = (versions_in(each.checkout, each.view, self._paths) for each in self._befores)
        return any(same_notes(each, [version]) for each in versions)

    def lacks(self, checkout: Checkout, version: Version) -> bool:
        """Whether a note is news. A memory that is adopted, or moves into a store, brings its past along."""
        if self.had_note(version) or not any(each.view.paths(version.area.folder) for each in self._befores):
            return False
        code = checkout.layout.repo
        origin = join(checkout.config.memory_dir, version.note.path)
        return not (checkout.store and (head := code.commit()) and last_changed(code, head, origin))

    def had(self, words: str) -> bool:
        return any(words.encode() in content for _, _, content in self._files)

    def had_personal(self, path: str, content: bytes) -> bool:
        return any(kinds.stem(old) == kinds.stem(path) or data == content for old, data in self._personal)

    @cached_property
    def _personal(self) -> list[tuple[str, bytes]]:
        shared = ((path, data) for checkout, path, data in self._files if is_shared_memory(checkout, path))
        return [(path, data) for path, data in shared if is_personal(path, data)]

    @cached_property
    def _files(self) -> list[tuple[Checkout, str, bytes]]:
        return [
            (before.checkout, path, data)
            for before in self._befores
            for path, content in zip(self._paths, before.view.read_many(self._paths), strict=True)
            if (data := _whole(before.view, path, content)) is not None
        ]
