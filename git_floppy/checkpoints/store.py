"""The bare repository, outside the workspace, that holds one workspace's checkpoints."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from git_floppy.base import files
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.locks import locked
from git_floppy.base.paths import is_within, xdg_folder
from git_floppy.config.layers import Config
from git_floppy.git.objects import ObjectReader
from git_floppy.git.repo import Repo
from git_floppy.git.run import Git

FORMAT = 1
REFS = "refs/checkpoints"
GC_STAMP = "last-gc"

_SETTINGS = {
    "core.ignoreCase": "false",
    "core.protectHFS": "false",
    "core.protectNTFS": "false",
    "core.fsync": "committed,reference",
    "pack.compression": "1",
    # Every save stays one pack, which git syncs to disk before it moves a ref.
    "fastimport.unpackLimit": "0",
}


class Store:
    """The store of a workspace. It need not exist yet."""

    def __init__(self, repo: Repo, config: Config) -> None:
        self.repo = repo
        self.config = config
        self.folder = _folder(repo, config)
        self.git = Git(self.folder, foreign=True).with_env(
            GIT_DIR=self.folder, GIT_DEFAULT_REF_FORMAT="files", **_sealed_settings()
        )

    @cached_property
    def objects(self) -> ObjectReader:
        return ObjectReader(self.git)

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def exists(self) -> bool:
        """Refuses a store in a format that this version does not know."""
        version = files.read_text(self.path("format"))
        if version is not None and version.strip() != str(FORMAT):
            raise FloppyError(
                f"the checkpoints in {self.folder} have format {version.strip()[:20] or '(none)'}, "
                f"and this git-floppy knows only format {FORMAT}",
                "install a newer git-floppy, or set checkpoint_dir to another folder",
            )
        return version is not None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Hold the workspace's lock, and change nothing."""
        if not self.exists():
            raise FloppyError("this workspace has no checkpoint yet", "run: git floppy checkpoint save")
        with locked(self.folder, self.config.lock_timeout_ms):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the workspace's lock, with the store made and cleared of a killed git's lock files."""
        files.make_folder(self.folder, private=True)
        with locked(self.folder, self.config.lock_timeout_ms):
            exists = self.exists()
            self.remove_files("", (".lock", "packed-refs.new"))
            self.remove_files(REFS, (".lock",))
            if not exists:
                self._create()
            yield

    def write(self, name: str, data: bytes) -> None:
        files.write_bytes(self.path(name), data, private=True)

    def remove_files(self, folder: str, endings: tuple[str, ...], beginnings: tuple[str, ...] = ()) -> None:
        if os.path.isdir(self.path(folder)):
            for name in os.listdir(self.path(folder)):
                if name.endswith(endings) or name.startswith(beginnings):
                    os.unlink(self.path(f"{folder}/{name}"))

    def stamp_gc(self) -> None:
        self.write(GC_STAMP, b"%d\n" % (time.time() * 1000))

    def _create(self) -> None:
        self.git.run("init", "--quiet", "--bare", "--template=", "--shared=0600", "--object-format=sha1")
        self.write("workspace", os.fsencode(self.repo.top) + b"\n")
        self.stamp_gc()
        # Last, so that a store whose making was cut short is made again.
        self.write("format", b"%d\n" % FORMAT)


def _folder(repo: Repo, config: Config) -> str:
    parent = config.checkpoint_dir or f"{xdg_folder('XDG_DATA_HOME', '.local/share')}/checkpoints"
    parent = os.path.realpath(parent)
    if is_within(parent, repo.top):
        raise UsageError(
            f"checkpoints would be kept in {parent}, inside the workspace that they protect",
            "choose a folder outside it: git floppy config set --local checkpoint_dir FOLDER",
        )
    return os.path.join(parent, hashlib.sha256(os.fsencode(repo.top)).hexdigest())


def _sealed_settings() -> dict[str, str]:
    """An environment in which git heeds our settings, and none of the user's."""
    env = {
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_COUNT": str(len(_SETTINGS)),
    }
    for number, (key, value) in enumerate(_SETTINGS.items()):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env
