"""Reading any number of objects through one git process."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import IO, NamedTuple

from git_floppy.base.operation import close_at_the_end
from git_floppy.git.run import DEVNULL, Git, GitError

FILE = "100644"
EXECUTABLE = "100755"
SYMLINK = "120000"
SUBMODULE = "160000"
TREE = "40000"

# A batch of requests must fit in a pipe's buffer, or both sides would wait for the other to read.
_BATCH = 200


class TreeEntry(NamedTuple):
    mode: str
    oid: str

    @property
    def is_file(self) -> bool:
        return self.mode in (FILE, EXECUTABLE)


class ObjectReader:
    def __init__(self, git: Git) -> None:
        # A push sends the real objects, so replacements must not hide them from the guard.
        self._git = git.with_env(GIT_NO_REPLACE_OBJECTS="1")
        self.tree = lru_cache(maxsize=64)(self._read_tree)

    def read(self, oid: str) -> bytes:
        (data,) = self.read_many([oid])
        assert data is not None
        return data

    def read_many(self, oids: Sequence[str], limit: int | None = None) -> Iterator[bytes | None]:
        """The content of each object in turn, or None for one larger than `limit`."""
        requests, _ = self._pipes
        for start in range(0, len(oids), _BATCH):
            batch = oids[start : start + _BATCH]
            with suppress(BrokenPipeError):  # a dead git is reported by the missing answer
                requests.write("".join(f"{oid}\n" for oid in batch).encode())
                requests.flush()
            yield from [self._answer(oid, limit) for oid in batch]

    def commit(self, name: str) -> str | None:
        """The commit that a ref names, for a caller that reads objects anyway and can spare `rev-parse`."""
        requests, answers = self._pipes
        requests.write(f"{name}^{{commit}}\n".encode())
        requests.flush()
        header = answers.readline().split()
        if len(header) != 3:
            return None
        answers.read(int(header[2]) + 1)
        return header[0].decode()

    def root_tree(self, commit: str) -> str:
        return self.read(commit).split(b"\n", 1)[0].removeprefix(b"tree ").decode()

    def entry(self, tree: str, path: str) -> TreeEntry | None:
        found: TreeEntry | None = TreeEntry(TREE, tree)
        for name in path.split("/") if path else ():
            found = self.tree(found.oid).get(name) if found and found.mode == TREE else None
        return found

    def _answer(self, oid: str, limit: int | None) -> bytes | None:
        _, answers = self._pipes
        header = answers.readline().split()
        if len(header) != 3:
            raise GitError(
                f"git cannot read object {oid} in {self._git.folder}",
                "in a partial clone, try again when the remote can be reached; otherwise run `git fsck`",
            )
        size = int(header[2])
        data = None
        if limit is None or size <= limit:
            data = answers.read(size)
        else:
            for offset in range(0, size, 1 << 20):
                answers.read(min(1 << 20, size - offset))
        answers.read(1)
        return data

    def _read_tree(self, oid: str) -> dict[str, TreeEntry]:
        data = self.read(oid)
        width = len(oid) // 2
        entries = {}
        position = 0
        while position < len(data):
            end = data.index(b"\0", position)
            mode, _, name = os.fsdecode(data[position:end]).partition(" ")
            position = end + 1 + width
            entries[name] = TreeEntry(mode.lstrip("0"), data[end + 1 : position].hex())
        return entries

    @cached_property
    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        process = self._git.start(["cat-file", "--batch"], stderr=DEVNULL)
        close_at_the_end(process.communicate)
        assert process.stdin and process.stdout
        return process.stdin, process.stdout
