"""Choosing where in a scope a new note goes."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import count

from git_floppy.base.errors import UsageError
from git_floppy.base.paths import is_plain_segment, join
from git_floppy.base.text import one_line, shorten
from git_floppy.formats import kinds
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory.corpus import excluded_from
from git_floppy.privacy.secrets import ALLOW_MARKER
from git_floppy.views.disk import worktree_view

_SLUG_WORDS = 6
_SLUG_CHARS = 60
_NAME_BYTES = 200
_DESCRIPTION_CHARS = 160
_LOOSE_ENDS = ("a", "an", "and", "at", "by", "for", "in", "is", "of", "on", "or", "the", "to", "with")
_OUR_FOLDERS = (kinds.EPISODES_FOLDER, kinds.DIARY_FOLDER, kinds.FOCUS_FOLDER, "machines", "workplaces")


def slug(text: str, most_words: int | None = _SLUG_WORDS) -> str:
    """The first words of a text, in any script, as a file stem."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", unicodedata.normalize("NFKC", text[:1000]).lower()))
    if most_words and len(words) > most_words:
        words = words[:most_words]
        while len(words) > 1 and words[-1] in _LOOSE_ENDS:
            words.pop()
    return "-".join(words).encode()[:_SLUG_CHARS].decode(errors="ignore").strip("-") or "note"


def stem_from(description: str) -> str:
    """Not from links and paths, which would keep the name of a note that is made private later."""
    return slug(
        re.sub(
            r"\[\[[^\[\]]*+\]\]|\[(?:[^\[\]\\]|\\.)*+\](?:\([^()]*+\)|\[[^\[\]]*+\]|: *+\S++)"
            r"|\S*[^\s/]\.md\b",
            " ",
            description,
        )
    )


def stem_for(name: str) -> str:
    """A name that the user chose: kept as it is where that makes a good file name."""
    name = name.strip().removesuffix(".md")
    if not name or "/" in name or "\\" in name:
        raise UsageError(
            f"'{one_line(name)}' is not a name for a note", "give one name; --half picks a folder"
        )
    return name if is_stem(name) else slug(name, None)


def is_stem(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*", name)) and len(name.encode()) <= _NAME_BYTES


def described(text: str) -> str:
    """A description for a note that was given none: the start of its first paragraph."""
    # A shortened copy of such a line would have the value without its marker.
    text = "\n".join(line for line in text.split("\n") if ALLOW_MARKER not in line)
    paragraphs = (part for part in re.split(r"\n\s*\n", text) if part.strip())
    words = shorten(re.sub(r"^#+ ", "", next(paragraphs, "Note").strip()), _DESCRIPTION_CHARS)
    # Half a link could not follow its note, or be taken out with it.
    return re.sub(r" ?(?:\[\[?[^\[\]]*|\[[^\[\]]*\]\([^()]*)…\Z", "…", words)


def is_half(layout: Layout, name: str) -> bool:
    taken = (*_OUR_FOLDERS, *layout.nested_folders, kinds.QUOTA_FILE)
    is_free = name.casefold() not in map(str.casefold, taken)
    return is_free and is_plain_segment(name) and not kinds.is_markdown(name)


def checked_half(layout: Layout, name: str) -> str:
    name = name.strip("/")
    if name in ("", kinds.ROOT_HALF):
        return ""
    if not is_half(layout, name):
        hint = "give one plain folder name; --scope, --machine, --workplace and --focus choose the others"
        raise UsageError(f"'{one_line(name)}' cannot be a half", hint)
    return name


def can_hold_note(layout: Layout, scope: Scope, path: str) -> bool:
    """False for the names of indexes, status files and logs, in any letter case."""
    folder, _, name = path.rpartition("/")
    spellings = (name, name.lower(), f"{name[:-3].upper()}.md")
    return path not in excluded_from(layout, scope) and all(kinds.is_note(join(folder, s)) for s in spellings)


def free_path(layout: Layout, scope: Scope, folder: str, stem: str, taken: Collection[str] = ()) -> str:
    """A path that no file has, on a file system that ignores case as well. `taken` adds paths to avoid."""
    real = scope.real_path(folder)
    present = [join(folder, name) for name in os.listdir(real)] if os.path.isdir(real) else []
    if scope.repo and scope.repo.may_be_sparse:
        present += worktree_view(scope.repo, scope.folder).paths(scope.folder)
    used = {path.casefold() for path in (*present, *taken)}
    return next(path for path in paths_for(layout, scope, folder, stem) if path.casefold() not in used)


def paths_for(layout: Layout, scope: Scope, folder: str, stem: str) -> Iterator[str]:
    """`stem.md`, `stem-2.md` and so on without end."""
    paths = (join(folder, f"{stem}-{number}.md" if number > 1 else f"{stem}.md") for number in count(1))
    return (path for path in paths if can_hold_note(layout, scope, path))
