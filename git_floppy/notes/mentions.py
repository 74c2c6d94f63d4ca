"""Where other files name a note without a link: by its id, in `quota.lock`, or in its words."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from git_floppy.base.errors import FloppyError
from git_floppy.config import syntax
from git_floppy.formats import compose, kinds
from git_floppy.formats.index import Index
from git_floppy.formats.phrases import quotations
from git_floppy.formats.quota import GRANDFATHERED
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory.withdrawals import WITHHELD, Withdrawals
from git_floppy.notes import labels
from git_floppy.notes.staged import StagedFiles
from git_floppy.privacy.audience import may_name

_QUOTE = re.compile(r"(?m)^ *>.*")


def prose(staged: StagedFiles, *, archived: bool) -> Iterator[tuple[str, str]]:
    """Each Markdown file but the indexes, as it is by now."""
    paths = [staged.layout.config.statuses_now, staged.layout.personal_status]
    for scope in staged.layout.usable_scopes:
        for path in staged.after(scope).files:
            inner = kinds.live(path) if archived else path
            if kinds.is_markdown(path) and not (kinds.is_index(path) or kinds.is_hidden(inner)):
                paths.append(scope.typed_path(path))
    for typed in dict.fromkeys(paths):
        with suppress(FloppyError):  # lint names what cannot be read
            if text := staged.text(typed):
                yield typed, text


def with_links_removed(staged: StagedFiles) -> list[str]:
    return [typed for typed, text in prose(staged, archived=False) if WITHHELD in text]


def follow_ids(
    staged: StagedFiles, moves: dict[NoteRef, NoteRef], unnamed: Collection[NoteRef], withdrawals: Withdrawals
) -> None:
    """Some fields name other notes by id."""
    renamed, gone = {old.id: new.id for old, new in moves.items()}, {ref.id for ref in unnamed}
    memory = staged.layout.config.memory_dir

    def may_stay(reader: Scope, note_id: str) -> bool:
        named = staged.layout.scope_of(f"{memory}/{note_id}.md")
        if reader.is_private or named is None:
            return True
        if note_id in gone or not may_name(reader.name, named.scope.name):
            return False
        return not withdrawals.has_name(note_id) or named.path in staged.after(named.scope).files

    def followed(reader: Scope, note_id: str) -> str | None:
        new = renamed.get(note_id, note_id)
        return new if may_stay(reader, new) else None

    for typed, text in list(prose(staged, archived=True)):
        ref = staged.layout.scope_of(typed)
        if ref and (new := compose.with_ids(text, partial(followed, ref.scope))) != text:
            staged.write(typed, new)


def move_exemption(staged: StagedFiles, old: NoteRef, new: NoteRef | None) -> None:
    quota = staged.after(old.scope).quota
    if quota and (names := quota.grandfathered & {old.path, old.path.rpartition("/")[2]}):
        typed = old.scope.typed_path(kinds.QUOTA_FILE)
        rest = ",".join(sorted(quota.grandfathered - names | ({new.path} if new else set()))) or None
        staged.write(typed, syntax.assign(staged.text(typed) or "", GRANDFATHERED, rest))


def quotations_of(
    staged: StagedFiles, said: Iterable[str], indexes: Mapping[str, Index]
) -> dict[str, set[str]]:
    """By file, their phrases in the status file, an index or a block quote. A shared note's own are free."""
    if not (lines := set(filter(quotations, said))):
        return {}
    project, status = staged.layout.project, staged.layout.config.statuses_now
    notes = {project.typed_path(path): note.text for path, note in staged.after(project).notes.items()}
    texts = {status: staged.text(status) or ""}
    texts |= {project.typed_path(path): index.text for path, index in indexes.items()}
    texts |= {typed: "\n".join(_QUOTE.findall(text)) for typed, text in notes.items()}
    found = {
        typed: said
        for typed, text in texts.items()
        if text and (said := labels.quoted_phrases(text, lines, ()))
    }
    free = labels.quoted_phrases(_QUOTE.sub("", "\n".join(notes.values())), lines, ()) if found else set()
    return {typed: phrases - free for typed, phrases in found.items() if phrases - free}
