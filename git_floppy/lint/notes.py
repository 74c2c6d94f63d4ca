"""Rules about one file at a time: that it can be read, its frontmatter and its age."""

from collections.abc import Iterable, Iterator

from git_floppy.base import limits
from git_floppy.base.errors import Unreadable
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.paths import join
from git_floppy.base.text import shorten
from git_floppy.formats import frontmatter, kinds, markdown
from git_floppy.formats.note import Note
from git_floppy.memory.corpus import Corpus
from git_floppy.views.view import as_text


def unreadable(typed: str, error: Unreadable) -> Finding:
    return Finding("unreadable", ERROR, typed, error.message, error.hint)


def conflict_markers(typed: str, text: str) -> Iterator[Finding]:
    if line := markdown.conflict_marker(text):
        hint = "keep the right text and remove the markers"
        yield Finding("conflict-markers", ERROR, typed, "a merge left conflict markers here", hint, line)


def damage(corpus: Corpus) -> Iterator[Finding]:
    for path, error in corpus.unreadable.items():
        yield unreadable(corpus.typed_path(path), error)
    for path, text in corpus.texts.items():
        yield from conflict_markers(corpus.typed_path(path), text)
    for path, note in corpus.notes.items():
        # Only a long note can be past the limit, and parsing the rest would slow every commit.
        is_long = len(note.text) * 4 > limits.FRONTMATTER_BYTES
        if is_long and note.frontmatter and frontmatter.is_oversized(note.frontmatter.source):
            message = f"its frontmatter is larger than the limit of {limits.FRONTMATTER_BYTES >> 10} KiB"
            yield unreadable(corpus.typed_path(path), Unreadable(message, "move the text into the body"))


def damage_beside_the_notes(corpus: Corpus, paths: Iterable[str]) -> Iterator[Finding]:
    """Logs and attachments must be within the guard's sight too. They need not be text."""
    others = [p for p in sorted(paths) if not (kinds.is_note(p) or kinds.is_index(p) or kinds.is_hidden(p))]
    others = [path for path in others if not (kinds.is_litter(path) or corpus.is_excluded(path))]
    contents = corpus.view.read_many([join(corpus.folder, path) for path in others])
    for path, content in zip(others, contents, strict=True):
        if isinstance(content, Unreadable):
            yield unreadable(corpus.typed_path(path), content)
        elif kinds.is_markdown(path) and isinstance(text := as_text(content), str):
            yield from conflict_markers(corpus.typed_path(path), text)


def repeated_uids(corpus: Corpus) -> Iterator[Finding]:
    first: dict[str, str] = {}
    for path, note in corpus.notes.items():
        if (uid := note.uid) and first.setdefault(uid, path) != path:
            message = (
                f"{corpus.typed_path(first[uid])} has the same uid, so the two share their counts of use"
            )
            hint = "delete the uid line from the one that is a copy"
            yield Finding(
                "repeated-uid", WARNING, corpus.typed_path(path), message, hint, note.line_of("uid")
            )


def repeated_keys(corpus: Corpus) -> Iterator[Finding]:
    """Two machines may give one key to notes of different names, which merge without a conflict."""
    first: dict[tuple[str, str], str] = {}
    for path, note in corpus.notes.items():
        key = "key" in note.text and note.value("key")
        if key and (other := first.setdefault((kinds.subscope(path), key), path)) != path:
            message, hint = f"{corpus.typed_path(other)} has the key {key} too", "forget one of the two"
            yield Finding(
                "repeated-key", WARNING, corpus.typed_path(path), message, hint, note.line_of("key")
            )


def flaws(corpus: Corpus, notes: Iterable[Note], stale_days: int) -> Iterator[Finding]:
    for note in notes:
        typed = corpus.typed_path(note.path)
        yield from _frontmatter(typed, note)
        yield from _age(typed, note, stale_days)


def _frontmatter(typed: str, note: Note) -> Iterator[Finding]:
    header = note.frontmatter
    if header is None:
        hint = "start it with `name:` and `description:` lines between two `---` lines"
        yield Finding("frontmatter-missing", WARNING, typed, "this note has no frontmatter", hint, 1)
    elif not frontmatter.is_oversized(header.source) and (problem := frontmatter.yaml_problem(header.source)):
        message = f"git floppy reads this frontmatter, but a YAML reader would not: {problem[0]}"
        line = header.first_line + problem[1] + 1
        yield Finding("frontmatter-yaml", WARNING, typed, message, "put the value in double quotes", line)


def _age(typed: str, note: Note, stale_days: int) -> Iterator[Finding]:
    if not (written := note.value("as_of")):
        return
    from git_floppy.base.dates import days_since

    try:
        age = days_since(written)
    except ValueError as error:
        message = f"as_of `{shorten(written, 40)}` cannot be read: {error}"
        yield Finding("date", WARNING, typed, message, "write it as YYYY-MM-DD", note.line_of("as_of"))
        return
    if age > stale_days:
        message = f"last verified {age:,} days ago, past note_stale_days ({stale_days:,})"
        hint = "if it is still true, run: git floppy update ID --verified"
        yield Finding("stale", WARNING, typed, message, hint, note.line_of("as_of"))
