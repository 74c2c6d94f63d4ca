"""Writing one checkpoint through `git fast-import`, which needs no index and moves the ref last."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from git_floppy.base.errors import FloppyError
from git_floppy.checkpoints.blobs import object_id
from git_floppy.checkpoints.catalog import Checkpoint, Details, ref_for, root_tree
from git_floppy.checkpoints.store import Store
from git_floppy.git.objects import TreeEntry
from git_floppy.git.run import Completed


class Writer:
    """git is started only when there is something to write. Leaving without `commit` adds no checkpoint."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Writer":
        return self

    def __exit__(self, *_: object) -> None:
        if self._process and self._process.returncode is None:
            self._process.kill()
            with suppress(BrokenPipeError):
                self._process.communicate()
            self._store.remove_files("objects/pack", (), ("tmp_",))

    def add_blob(self, size: int, chunks: Iterable[bytes]) -> str:
        self._send(b"blob\ndata %d\n" % size)
        return object_id(size, self._sending(chunks))

    def commit(
        self, base: Checkpoint | None, changes: Mapping[str, TreeEntry | None], details: Details
    ) -> Checkpoint:
        """Add the checkpoint that is `base` with these changes; None removes a path."""
        message = json.dumps(details._asdict()).encode() + b"\n"
        self._send(f"commit {ref_for(details.number)}\nmark :1\n".encode())
        self._send(b"committer git-floppy <> %d +0000\ndata %d\n%s" % (time.time(), len(message), message))
        if base:
            self._send(f'M 040000 {root_tree(self._store, base)} ""\n'.encode())
        # Removals first: a file may be making way for a folder, or a folder for a file.
        for path, entry in sorted(changes.items(), key=lambda change: change[1] is not None):
            command = f"M {entry.mode} {entry.oid} " if entry else "D "
            self._send(command.encode() + _quoted(path) + b"\n")
        return Checkpoint(details.number, self._finish(b"\nget-mark :1\ndone\n"))

    def _sending(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._send(chunk)
            yield chunk

    def _send(self, data: bytes) -> None:
        if self._process is None:
            # --done: a stream that ends early, because we were killed, moves no ref.
            options = ["--quiet", "--done", "--big-file-threshold=1m"]
            self._process = self._store.git.with_env(LC_ALL="C").start(["fast-import", *options])
        assert self._process.stdin
        try:
            self._process.stdin.write(data)
        except BrokenPipeError:
            self._finish(b"")

    def _finish(self, last: bytes) -> str:
        assert self._process
        stdout, stderr = self._process.communicate(last)
        if self._process.returncode:
            raise self._failure(Completed(self._process.returncode, b"", stderr).complaint)
        return stdout.decode().strip()

    def _failure(self, complaint: str) -> FloppyError:
        cause = complaint.partition("\n")[0].removeprefix("fatal: ") or "it was killed"
        if cause.startswith("invalid path"):
            message = f"no checkpoint was made: git reserves a name that the workspace uses: {cause}"
            return FloppyError(message, "rename it, or ignore it in .gitignore")
        return FloppyError(
            f"no checkpoint was made: git cannot write to {self._store.folder}: {cause}",
            "check the room on that disk, then run: git floppy checkpoint verify",
        )


def _quoted(path: str) -> bytes:
    return b'"%s"' % re.sub(rb'["\\\n]', lambda match: b"\\%03o" % match[0][0], os.fsencode(path))
