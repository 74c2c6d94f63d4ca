"""All that only POSIX has: flock, fork, process groups, and paths relative to an open folder."""

import fcntl
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO

_SIGPIPE = 13


def try_lock(descriptor: int, *, shared: bool = False) -> bool:
    """The lock lasts until every copy of the descriptor is closed."""
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def host_name() -> str:
    return os.uname().nodename


def short_answer(argv: list[str], env: Mapping[str, str]) -> tuple[int, bytes, bytes]:
    """The status, output and errors of a program that says little, without the import of subprocess."""
    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    actions = [(os.POSIX_SPAWN_DUP2, out_end, 1), (os.POSIX_SPAWN_DUP2, err_end, 2)]
    with open(out, "rb") as stdout, open(err, "rb") as stderr:
        try:
            child = os.posix_spawnp(argv[0], argv, env, file_actions=actions, setsigdef=[_SIGPIPE])
        finally:
            os.close(out_end)
            os.close(err_end)
        errors, output = stderr.read(), stdout.read()
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), output, errors


@contextmanager
def forked(work: Callable[[], str]) -> Iterator[IO[bytes]]:
    """Do `work` in a copy of this process, and give what it returns to be read."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(reader)
            with open(writer, "w") as pipe:
                pipe.write(work())
        finally:
            os._exit(0)
    os.close(writer)
    try:
        with open(reader, "rb") as answer:
            yield answer
    finally:
        os.waitpid(child, 0)


def signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def owns_terminal() -> bool:
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:  # no terminal, or not the one that controls us
        return False


@contextmanager
def terminal_lent(group: int) -> Iterator[None]:
    """Put another process group in the foreground, so that its ssh can ask for a passphrase."""
    import signal

    before = signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    try:
        with suppress(OSError):  # it has finished already
            os.tcsetpgrp(0, group)
            os.killpg(group, signal.SIGCONT)
        yield
    finally:
        os.tcsetpgrp(0, os.getpgrp())
        signal.signal(signal.SIGTTOU, before)


class OpenFolder:
    """Names are looked up from here, which is faster than a whole path and passes through no symlink."""

    def __init__(self, path: str, parent: "OpenFolder | None" = None) -> None:
        flags = os.O_RDONLY | os.O_DIRECTORY | (os.O_NOFOLLOW if parent else 0)
        descriptor = os.open(path, flags, dir_fd=parent._descriptor if parent else None)
        self._descriptor: int = descriptor
        self.lstat = partial(os.lstat, dir_fd=descriptor)
        self.open = partial(os.open, dir_fd=descriptor)
        self.mkdir = partial(os.mkdir, dir_fd=descriptor)
        self.rmdir = partial(os.rmdir, dir_fd=descriptor)
        self.unlink = partial(os.unlink, dir_fd=descriptor)
        self.symlink = partial(os.symlink, dir_fd=descriptor)
        self.replace = partial(os.replace, src_dir_fd=descriptor, dst_dir_fd=descriptor)

    def names(self) -> list[str]:
        return os.listdir(self._descriptor)

    def __enter__(self) -> "OpenFolder":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
