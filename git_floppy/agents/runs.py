"""What the hooks remember of one run of an application. It is a cache: losing it only repeats something."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.locks import locked
from git_floppy.base.paths import fingerprint, xdg_folder
from git_floppy.git.repo import Repo
from git_floppy.session.pinned import safe_name

_STATE = "run.json"
_WAIT_MS = 8000
_KEPT_SECONDS = 30 * 24 * 3600


class Run:
    def __init__(self) -> None:
        # The start block: a checksum of the last one given, when that was, and the prompts since.
        self.block = ""
        self.injected_at = 0.0
        self.prompts = 0
        self.was_compacted = False
        self.shown: list[str] = []
        # The turn: the application's id for it, when it began, and where the reflog stood then.
        self.turn = ""
        self.turn_began = 0.0
        self.reflog_mark = ""
        self.was_reminded = False


@contextmanager
def open_run(repo: Repo, session: str) -> Iterator[Run]:
    """Under a lock, so that of two copies of a hook the second sees what the first did."""
    run = Run()
    if not session:
        yield run
        return
    folder = f"{_runs_folder()}/{fingerprint(repo.top)}-{safe_name(session)}"
    with ExitStack() as stack:
        with suppress(OSError, FloppyError, ValueError):
            files.make_folder(folder, private=True)
            stack.enter_context(locked(folder, _WAIT_MS))
            _load(run, json.loads(files.read_text(f"{folder}/{_STATE}") or "{}"))
        yield run
        with suppress(OSError):
            files.write_bytes(f"{folder}/{_STATE}", json.dumps(vars(run)).encode(), private=True)


def forget_old_runs() -> None:
    with suppress(OSError):
        for name in os.listdir(_runs_folder()):
            folder = f"{_runs_folder()}/{name}"
            if os.stat(folder).st_mtime < time.time() - _KEPT_SECONDS:
                for file in os.listdir(folder):
                    os.unlink(f"{folder}/{file}")
                os.rmdir(folder)


def _load(run: Run, saved: object) -> None:
    for key, default in vars(run).items():
        if isinstance(saved, dict) and type(saved.get(key)) is type(default):
            setattr(run, key, saved[key])


def _runs_folder() -> str:
    return f"{xdg_folder('XDG_CACHE_HOME', '.cache')}/runs"
