"""Running a git that talks to a remote: within a time limit, and leaving no process behind."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from git_floppy.base.shield import shielded
from git_floppy.base.terminal import is_interactive
from git_floppy.git.run import Completed, Git, GitError

# Upkeep started by a fetch would outlive it, and could be killed half way by our time limit.
_SETTINGS = ("-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.logAllRefUpdates=true")
_GRACE_S = 1
_POLL_S = 0.2


class TimedOut(GitError):
    pass


def run_remote(git: Git, args: Sequence[str], timeout_s: float, *, show_progress: bool = False) -> Completed:
    """Shielded, so that the time limit holds and no ref stays locked even if we are killed."""
    return shielded(lambda: _run(git, args, timeout_s, show_progress))


def _run(git: Git, args: Sequence[str], timeout_s: float, show_progress: bool) -> Completed:
    at_terminal = is_interactive()
    if at_terminal:
        signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # a suspended git would keep the terminal
    else:
        git = git.with_env(GIT_TERMINAL_PROMPT="0", SSH_ASKPASS_REQUIRE="never", GCM_INTERACTIVE="never")
    process = git.start(
        [*_SETTINGS, *args],
        stdin=subprocess.DEVNULL,
        stderr=None if show_progress and at_terminal else subprocess.PIPE,
        own_session=not at_terminal,
        own_group=at_terminal,
    )
    try:
        with _in_foreground(process.pid):
            stdout, stderr = _output(process, timeout_s)
    except subprocess.TimeoutExpired:
        _stop(process)
        hint = "check the network and your ssh agent, or raise network_timeout_s"
        raise TimedOut(f"git {args[0]} timed out after {timeout_s:.3g} s", hint) from None
    except KeyboardInterrupt:
        _stop(process)
        raise
    if process.returncode == -signal.SIGINT:
        raise KeyboardInterrupt
    return Completed(process.returncode, stdout, stderr or b"")


def _output(process: "subprocess.Popen[bytes]", timeout_s: float) -> tuple[bytes, bytes | None]:
    """Waits for git, not for its pipes: a job that a hook left in the background keeps those open."""
    deadline = time.monotonic() + timeout_s
    while True:
        has_ended = process.poll() is not None
        try:
            return process.communicate(timeout=_POLL_S)
        except subprocess.TimeoutExpired as waiting:
            if has_ended:
                return waiting.stdout or b"", waiting.stderr
            if time.monotonic() > deadline:
                raise


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """End git and its ssh or helper; SIGTERM first lets git remove its lock files."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, number)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_S)


@contextmanager
def _in_foreground(group: int) -> Iterator[None]:
    """Lend the terminal to git's process group, so that ssh can still ask for a passphrase."""
    try:
        is_ours = is_interactive() and os.tcgetpgrp(0) == os.getpgrp()
    except OSError:  # a terminal, but not the one that controls us
        is_ours = False
    if not is_ours:
        yield
        return
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    try:
        with suppress(OSError):  # git has finished already
            os.tcsetpgrp(0, group)
            os.killpg(group, signal.SIGCONT)
        yield
    finally:
        os.tcsetpgrp(0, os.getpgrp())
