"""Starting git."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.locks import held_locks
from git_floppy.base.posix import short_answer

if TYPE_CHECKING:
    import subprocess

# As in subprocess, which is imported only by a verb that needs more of git than `ask`.
PIPE, DEVNULL = -1, -3

# What `git rev-parse --local-env-vars` lists, less GIT_CONFIG_COUNT, which CI systems set on purpose.
_REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_DIR",
    "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
)  # fmt: skip
_AUTHOR_VARIABLES = ("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE")
_PATHSPEC_VARIABLES = (
    "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
)  # fmt: skip


class GitError(FloppyError):
    pass


class Completed(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def complaint(self) -> str:
        """What git, or a hook that it ran, said about the failure."""
        lines = (self.stderr or self.stdout).decode(errors="replace").splitlines()
        return "\n".join(line.rstrip() for line in lines if line.strip() and not line.startswith("hint:"))


class Git:
    """Runs git in one folder.

    `foreign` is for any repository but the one that we were started in: the variables that git
    sets for a hook would otherwise redirect the call to the hook's own repository.
    """

    def __init__(self, folder: str, *, foreign: bool = False, env: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self._foreign = foreign
        self._env = dict(env or {})
        self._outlasts_us_with: int | None = None

    def with_env(self, **env: str) -> "Git":
        git = Git(self.folder, foreign=self._foreign, env=self._env | env)
        git._outlasts_us_with = self._outlasts_us_with
        return git

    def detached(self, descriptor: int | None) -> "Git":
        """A git that a signal to our process group does not reach, and that holds `descriptor` open."""
        git = self.with_env()
        git._outlasts_us_with = descriptor
        return git

    def start(
        self,
        args: Sequence[str],
        *,
        stdin: int | None = PIPE,
        stderr: int | None = PIPE,
        own_session: bool = False,
        own_group: bool = False,
    ) -> "subprocess.Popen[bytes]":
        import subprocess

        held = [] if self._outlasts_us_with is None else [self._outlasts_us_with]
        try:
            return subprocess.Popen(
                ["git", *args],
                cwd=self.folder,
                env=self._environment(),
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                pass_fds=held,
                start_new_session=own_session or bool(held),
                process_group=0 if own_group else None,
            )
        except FileNotFoundError as error:
            raise _not_installed() if error.filename == "git" else error from None

    def ask(self, *args: str) -> Completed:
        """For a question with no input and a short answer, in a verb that needs no more of git."""
        try:
            return Completed(*short_answer(["git", "-C", self.folder, *args], self._environment()))
        except FileNotFoundError:
            raise _not_installed() from None

    def attempt(self, *args: str, stdin: bytes = b"") -> Completed:
        """Run git, leaving it to the caller to judge the exit status."""
        with self.start(args) as process:
            stdout, stderr = process.communicate(stdin)
        return Completed(process.returncode, stdout, stderr)

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*args, stdin=stdin)
        if done.status:
            verb = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
            raise GitError(f"git {verb} failed in {self.folder}:\n{done.complaint}")
        return done.stdout

    def text(self, *args: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.run(*args, stdin=stdin)).removesuffix("\n")

    def lookup(self, *args: str, stdin: bytes = b"") -> str | None:
        """The answer to a question that may have none, such as `rev-parse -q --verify`."""
        done = self.attempt(*args, stdin=stdin)
        return None if done.status else os.fsdecode(done.stdout).removesuffix("\n")

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        """The NUL-terminated fields that a `-z` command prints."""
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    def _environment(self) -> dict[str, str]:
        env = dict(os.environ)
        dropped: tuple[str, ...] = _PATHSPEC_VARIABLES
        if self._foreign:
            dropped += _REPOSITORY_VARIABLES
            if "GIT_INDEX_FILE" in env:  # a commit hook: the author is that of the commit under way
                dropped += _AUTHOR_VARIABLES
        for name in dropped:
            env.pop(name, None)
        # Optional locks: `status` would otherwise rewrite the index from a read-only verb.
        return env | {"GIT_OPTIONAL_LOCKS": "0"} | held_locks() | self._env


def _not_installed() -> UsageError:
    return UsageError("git is not on PATH", "install git 2.31 or newer")


def literal(paths: Sequence[str]) -> list[str]:
    """Pathspecs that match exactly these paths, whatever characters they contain."""
    return [f":(literal){path}" if path else "." for path in paths]


def nul_terminated(fields: Sequence[str]) -> bytes:
    return b"".join(os.fsencode(field) + b"\0" for field in fields)
