"""The search cache: a SQLite mirror of the memory that is checked on every call, and may be deleted."""

import os
import time
import zlib

# Not `sqlite3`, which adds only adapters for dates, and takes longer to import than a query to run.
from _sqlite3 import Connection, Error, connect
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from git_floppy.base import files
from git_floppy.base.operation import close_at_the_end
from git_floppy.base.paths import fingerprint, xdg_folder
from git_floppy.catalog.sources import Source, Stamps
from git_floppy.layout.resolver import Layout

# Raise it whenever the tables or the terms change.
_FORMAT = 4
_PATIENCE_S = 1.0
_UNUSED_S = 60 * 24 * 3600
IN_MEMORY = ":memory:"


class Cache:
    """Whatever goes wrong with the file, the answer then comes from a new file or from memory."""

    def __init__(self, layout: Layout, sources: Sequence[Source], path: str) -> None:
        self._layout = layout
        self._sources = sources
        self.path = path
        self._db: Connection | None = None
        self._was_replaced = False
        close_at_the_end(self.refresh)

    @property
    def is_saved(self) -> bool:
        return self.path != IN_MEMORY

    def rows(self, sql: str, *values: object) -> list[Any]:
        while True:
            try:
                self._db = self._db or self._open()
                return self._db.execute(sql, values).fetchall()
            except (Error, _Unusable) as error:
                if not self.is_saved:
                    raise
                is_busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                if is_busy or self._was_replaced:
                    self.path = IN_MEMORY
                self.discard()

    def refresh(self) -> None:
        """Check the files again before the next answer."""
        if self._db:
            self._db.close()
        self._db = None

    def discard(self) -> None:
        self.refresh()
        self._was_replaced = True
        for suffix in ("", "-journal") if self.is_saved else ():
            with suppress(OSError):
                os.unlink(self.path + suffix)

    def _open(self) -> Connection:
        if self.is_saved and not os.path.isfile(self.path):
            _create(self.path)
        db = connect(self.path, timeout=_PATIENCE_S, isolation_level=None)
        try:
            if self._trusted_digest(db) != _digest(self._scan()):
                self._update(db)
        except BaseException:
            db.close()
            raise
        return db

    def _update(self, db: Connection) -> None:
        from git_floppy.catalog import indexing

        db.execute("PRAGMA secure_delete = ON")
        db.execute("BEGIN IMMEDIATE")
        if self._trusted_digest(db) is None:
            indexing.create_tables(db)
        # Scanned again under the lock, so that an older view never replaces a newer one.
        stamps = self._scan()
        indexing.update(db, self._layout, list(zip(self._sources, stamps, strict=True)))
        seal = int(time.time()) // 2 * 2 - 2
        db.execute(
            "UPDATE state SET settings = ?, digest = ?, seal = ?", (self._settings(), _digest(stamps), seal)
        )
        # Keeps the lock past the commit, until the seal is on; the read at the end releases it.
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("COMMIT")
        if self.is_saved:
            with suppress(OSError):
                os.utime(self.path, (seal, seal))
        db.execute("PRAGMA locking_mode = NORMAL")
        db.execute("SELECT 1 FROM state").fetchall()

    def _trusted_digest(self, db: Connection) -> str | None:
        """None for tables that are missing, made with other settings, or written to by anything else.

        SQLite misses some damage, so we seal the file with a time in the past, which any write moves.
        """
        if not self.is_saved or not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchall():
            return None
        with suppress(OSError):
            wanted = (self._settings(), os.stat(self.path).st_mtime)
            for (digest,) in db.execute(
                "SELECT digest FROM state WHERE settings = ? AND seal = ?", wanted
            ).fetchall():
                return str(digest)
        return None

    def _scan(self) -> list[Stamps]:
        return [source.stamps() for source in self._sources]

    def _settings(self) -> str:
        """Everything but the files that decides what the tables hold."""
        config = self._layout.config
        places = [(source.name, source.scope.typed, source.scope.root) for source in self._sources]
        statuses = (config.statuses_now, config.statuses_personal)
        return ascii((_FORMAT, places, statuses, config.machine, config.workplace_key))


class _Unusable(Exception):
    pass


def cache_path(layout: Layout) -> str:
    return f"{xdg_folder('XDG_CACHE_HOME', '.cache')}/search/{fingerprint(layout.repo.top)}.sqlite"


def _create(path: str) -> None:
    """Make the file closed to other users, and clear away the caches that nothing has changed for long."""
    try:
        files.make_folder(os.path.dirname(path), private=True)
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NONBLOCK, 0o600))
    except OSError as error:
        raise _Unusable from error
    with suppress(OSError), os.scandir(os.path.dirname(path)) as caches:
        for cache in caches:
            if cache.name.endswith(".sqlite") and cache.stat().st_mtime < time.time() - _UNUSED_S:
                os.unlink(cache.path)


def _digest(scanned: list[Stamps]) -> str:
    names = (zlib.crc32(os.fsencode("\0".join(stamps))) for stamps in scanned)
    return ascii([*names, *(hash(tuple(stamps.values())) for stamps in scanned)])
