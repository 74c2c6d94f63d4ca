"""A description, a pointer, a name or a tag with words that a note's new text has taken out."""

from git_floppy.base.text import listing, one_line
from git_floppy.catalog.terms import COMMON, terms_of
from git_floppy.formats import kinds
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.note import Note
from git_floppy.layout.scope import NoteRef
from git_floppy.notes import derived, edit, naming
from git_floppy.notes.changeset import Changeset


def is_a_redaction(old: Note, text: str) -> bool:
    """Whether a text is the old one with words taken out, and little or nothing in their place."""
    was, now = _telling(old.body), _telling(text)
    return len(was - now) > 2 * len(now - was)


def renewed_description(change: Changeset, ref: NoteRef, text: str, *, is_a_value: bool) -> dict[str, Value]:
    """Someone's own gives way if it tells of a key's earlier value, or of words that nobody else has had."""
    old, retraction = change.read(ref), change.retraction
    if derived.has_made_description(old) or not old.description:
        return {}
    may_go = is_a_value or (
        is_a_redaction(old, text)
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
    words = _telling(lines) - _telling(old.path)
    if is_a_value or 2 * len(words & _telling(old.body) - _telling(text)) >= len(words):
        indexes.reset(old)


def name_telling_labels(change: Changeset, ref: NoteRef, new: Note) -> None:
    """The user chose the name and the tags, so they stay."""
    old = change.read(ref)
    lost = _telling(old.body) - _telling(f"{new.value('key')} {new.body}")
    telling = [each for each in (kinds.stem(new.path), *new.values("tags")) if lost & _telling(each)]
    if telling and not change.retraction.is_published(ref, old, ""):
        change.warnings.append(one_line(f"its name or tags still tell of the old text: {listing(telling)}"))


def _tells_of(words: str, old: Note, text: str) -> bool:
    return bool(_telling(words) & _telling(old.body) - _telling(f"{old.value('key')} {old.path} {text}"))


def _telling(text: str) -> set[str]:
    return {term for term in terms_of(text) if term[0] != COMMON}
