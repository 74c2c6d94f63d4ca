"""Running a git that talks to a remote: within a time limit, and leaving no process behind."""

import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from git_floppy.base import posix
from git_floppy.base.terminal import is_interactive
from git_floppy.git.repo import Repo
from git_floppy.git.run import Completed, Git, GitError

# Upkeep started by a fetch would outlive it, and could be killed half way by our time limit.
_SETTINGS = ("-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.logAllRefUpdates=true")
_GRACE_S = 1
_POLL_S = 0.2


class TimedOut(GitError):
    pass


class Unreachable(GitError):
    pass


def remote_refs(git: Git, remote: str, timeout_s: float) -> dict[str, str]:
    """The id of each branch and tag that a remote has now, its default branch first."""
    query = ["ls-remote", "--symref", "--", remote, "HEAD", "refs/heads/*", "refs/tags/*"]
    done = run_remote(git, query, timeout_s)
    if done.status:
        raise Unreachable(f"{remote} cannot be reached:\n{done.complaint}")
    rows = [line.split("\t") for line in os.fsdecode(done.stdout).split("\n") if "\t" in line]
    default = [value.removeprefix("ref: ") for value, name in rows if name == "HEAD"]
    refs = {name: value for value, name in rows if name != "HEAD" and not value.startswith("ref: ")}
    return dict(sorted(refs.items(), key=lambda ref: ref[0] not in default))


def fetch_objects(git: Git, remote: str, refspecs: Sequence[str], timeout_s: float) -> Completed:
    """Moves only the refs that `refspecs` name."""
    options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap=")
    return run_remote(git, ["fetch", *options, "--", remote, *refspecs], timeout_s)


def run_remote(git: Git, args: Sequence[str], timeout_s: float, *, show_progress: bool = False) -> Completed:
    at_terminal = is_interactive()
    with ExitStack() as stack:
        if at_terminal:
            # git inherits this; suspended, it would keep the terminal.
            stack.callback(signal.signal, signal.SIGTSTP, signal.signal(signal.SIGTSTP, signal.SIG_IGN))
        else:
            git = git.with_env(GIT_TERMINAL_PROMPT="0", SSH_ASKPASS_REQUIRE="never", GCM_INTERACTIVE="never")
        process = git.start(
            [*_SETTINGS, *args],
            stdin=subprocess.DEVNULL,
            stderr=None if show_progress and at_terminal else subprocess.PIPE,
            own_session=not at_terminal,
            own_group=at_terminal,
        )
        stack.enter_context(process)
        if at_terminal and posix.owns_terminal():
            stack.enter_context(posix.terminal_lent(process.pid))
        try:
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
        posix.signal_group(process.pid, number)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_S)


def present_tip(repo: Repo, remote: str, branch: str, timeout_s: float) -> str | None:
    """A remote's branch, fetched. No tracking ref moves, as that would defeat `--force-with-lease`."""
    ref = f"refs/heads/{branch}"
    oid = remote_refs(repo.git, remote, timeout_s).get(ref)
    if (
        oid
        and not repo.objects.commit(oid)
        and (done := fetch_objects(repo.git, remote, [ref], timeout_s)).status
    ):
        raise Unreachable(f"{remote} cannot be reached:\n{done.complaint}")
    return oid and repo.objects.commit(oid)
