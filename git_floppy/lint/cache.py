"""A cache of the committed notes that lint found no error in, so that a commit need not read them all."""

from collections.abc import Collection
from contextlib import suppress

from git_floppy import __version__
from git_floppy.base import files
from git_floppy.base.errors import Unreadable
from git_floppy.base.paths import fingerprint, xdg_folder
from git_floppy.memory.corpus import Corpus

# Reading a few notes again is cheaper than writing the cache.
_WORTH_WRITING = 30


class LintCache:
    """Keyed by the id of a note's content, which is why an entry can never be out of date."""

    def __init__(self, repository: str, corpus: Corpus) -> None:
        name = fingerprint(f"{__version__} {repository} {corpus.folder}")
        self._file = f"{xdg_folder('XDG_CACHE_HOME', '.cache')}/sound/{name}"
        prefix = f"{corpus.folder}/" if corpus.folder else ""
        self._ids = {path: corpus.view.content_id(prefix + path) for path in corpus.note_paths}

    def sizes(self, changed: Collection[str]) -> dict[str, int]:
        """The characters in each note that is known to be sound and has not changed."""
        try:
            words = (files.read_bytes(self._file, limit=None) or b"").decode().split()
            known = dict(zip(words[::2], map(int, words[1::2]), strict=True))
        except (Unreadable, ValueError):
            return {}
        return {path: known[oid] for path, oid in self._ids.items() if oid in known and path not in changed}

    def record(self, corpus: Corpus, faulty: Collection[str | None]) -> None:
        """`faulty` has the typed paths of the notes with errors, which must be read and reported again."""
        if len(corpus.notes) >= _WORTH_WRITING:
            sizes = corpus.note_sizes.items()
            sound = ((self._ids[path], size) for path, size in sizes if corpus.typed_path(path) not in faulty)
            with suppress(OSError):
                lines = "".join(f"{oid} {size}\n" for oid, size in sound if oid)
                files.write_bytes(self._file, lines.encode(), private=True)
