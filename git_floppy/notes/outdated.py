"""A description, a pointer, a name or a tag with words that a note's new text has taken out."""

from git_floppy.base.text import listing, one_line
from git_floppy.formats import kinds
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.note import Note
from git_floppy.layout.scope import NoteRef
from git_floppy.notes import derived, edit, naming
from git_floppy.notes.changeset import Changeset
from git_floppy.search.duplicates import is_a_redaction, telling_terms


def renewed_description(change: Changeset, ref: NoteRef, text: str, *, is_a_value: bool) -> dict[str, Value]:
    """Someone's own gives way if it tells of a key's earlier value, or of words that nobody else has had."""
    old, retraction = change.read(ref), change.retraction
    if derived.has_made_description(old) or not old.description:
        return {}
    may_go = is_a_value or (
        is_a_redaction(old.body, text)
        if ref.scope.is_private
        else not retraction.has_published(ref, old, "description")
    )
    if may_go and any(_tells_of(old.description, x, text) for x in (old, *retraction.drafts_of(ref, old))):
        remark = f"this description gave way, as it tells of the old text: {old.description}"
        change.warnings.append(one_line(remark))
        return {"description": naming.described(text)}
    return edit.renewed_description(change, old, text, is_sharing=False)


def renew_pointer(change: Changeset, ref: NoteRef, text: str, *, is_a_value: bool) -> None:
    """One word may be all of a key's value, but is no ground to drop other pointers. A rule always stays."""
    old, indexes = change.read(ref), change.followers.indexes(ref.scope)
    lines = indexes.line_for(ref.path)
    if not _tells_of(lines, old, text) or indexes.section_of(ref.path):
        return
    words = telling_terms(lines) - telling_terms(old.path)
    if is_a_value or 2 * len(words & telling_terms(old.body) - telling_terms(text)) >= len(words):
        indexes.reset(old)


def name_telling_labels(change: Changeset, ref: NoteRef, new: Note) -> None:
    """The user chose the name and the tags, so they stay."""
    old = change.read(ref)
    lost = telling_terms(old.body) - telling_terms(f"{new.value('key')} {new.body}")
    telling = [each for each in (kinds.stem(new.path), *new.values("tags")) if lost & telling_terms(each)]
    if telling and not change.retraction.is_published(ref, old, ""):
        change.warnings.append(one_line(f"its name or tags still tell of the old text: {listing(telling)}"))


def _tells_of(words: str, old: Note, text: str) -> bool:
    return bool(
        telling_terms(words)
        & telling_terms(old.body) - telling_terms(f"{old.value('key')} {old.path} {text}")
    )
