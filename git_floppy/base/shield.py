"""Running a short step to its end even if this process is killed."""

import os
import signal
from collections.abc import Callable
from typing import TypeVar, cast

from git_floppy.base.errors import FloppyError
from git_floppy.base.terminal import is_interactive

T = TypeVar("T")


def shielded(step: Callable[[], T]) -> T:
    """Run `step` in a forked child, which inherits our locks, and return or raise what it did.

    A git that is killed while it updates an index or a ref leaves a lock file that only a person may
    remove. Away from a terminal the child therefore has a session of its own, out of reach of a signal
    to our process group. At a terminal it stays attached, so that gpg and ssh can ask their questions.
    """
    import pickle

    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(reader)
            if not is_interactive():
                os.setsid()
            try:
                outcome: tuple[bool, object] = (True, step())
            except BaseException as error:
                outcome = (False, error)
            with open(writer, "wb") as pipe:
                pickle.dump(outcome, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    try:
        with open(reader, "rb") as pipe:
            answer = pipe.read()
    except KeyboardInterrupt:
        if not is_interactive():
            os.kill(child, signal.SIGINT)
        raise
    finally:
        os.waitpid(child, 0)
    if not answer:
        raise FloppyError("a git step was killed before it finished", "run the command again")
    succeeded, value = pickle.loads(answer)
    if not succeeded:
        raise value
    return cast(T, value)
