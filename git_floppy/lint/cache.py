"""What lint has read of committed notes, so that a commit need not read them all again.

It holds facts about a note's content, by the id of that content, and no verdict: whether a link is
allowed depends on the other scopes, and is decided anew each time.
"""

import zlib
from collections.abc import Collection
from contextlib import suppress

from git_floppy import __version__
from git_floppy.base import files
from git_floppy.base.errors import Unreadable
from git_floppy.base.paths import fingerprint, xdg_folder
from git_floppy.layout.resolver import Layout
from git_floppy.lint.links import Links
from git_floppy.memory.corpus import Corpus

# Reading a few notes again is cheaper than writing the cache.
_WORTH_WRITING = 30


class LintCache:
    def __init__(self, layout: Layout, corpus: Corpus, links: Links) -> None:
        place = f"{__version__} {layout.repo.common_dir} {corpus.folder} {layout.config.memory_private_dir}"
        self._file = f"{xdg_folder('XDG_CACHE_HOME', '.cache')}/lint/{fingerprint(place)}"
        self._corpus, self._links = corpus, links
        prefix = f"{corpus.folder}/" if corpus.folder else ""
        self._ids = {path: corpus.view.content_id(prefix + path) for path in corpus.note_paths}
        # For each id: the characters of the note, and then the names that it links to.
        self._facts = self._read()

    def sizes(self, changed: Collection[str]) -> dict[str, int]:
        """The characters in each note that has not changed, and in which there is nothing to find."""
        known = ((path, self._facts[oid]) for path, oid in self._ids.items() if oid in self._facts)
        return {
            path: int(facts[0])
            for path, facts in known
            if path not in changed and not any(map(self._links.is_closed_name, facts[1:]))
        }

    def record(self, faulty: Collection[str | None]) -> None:
        """`faulty` has the typed paths of the notes with errors, which must be read and reported again."""
        fresh = {}
        for path, note in self._corpus.notes.items():
            oid, names = self._ids[path], self._links.wiki_names(note.text)
            if oid and names is not None and self._corpus.typed_path(path) not in faulty:
                fresh[oid] = [str(note.size), *names]
        if len(fresh) >= _WORTH_WRITING:
            kept = {oid: self._facts[oid] for oid in self._ids.values() if oid and oid in self._facts} | fresh
            # No name in a link has a bar in it.
            data = "\n".join("|".join([oid, *facts]) for oid, facts in kept.items()).encode()
            with suppress(OSError):
                files.write_bytes(self._file, _checksum(data) + data, private=True)

    def _read(self) -> dict[str | None, list[str]]:
        with suppress(Unreadable):
            saved = files.read_bytes(self._file, limit=None) or b""
            if saved[:8] == _checksum(saved[8:]):
                rows = (line.split("|") for line in saved[8:].decode().split("\n"))
                return {row[0]: row[1:] for row in rows}
        return {}


def _checksum(data: bytes) -> bytes:
    return b"%08x" % zlib.crc32(data)
