"""Where the page may be written. A private one must not be where it would be published."""

import os

from git_floppy.base import files
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import below, fingerprint, is_within, xdg_folder
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import code_checkout

_ELSEWHERE = "choose another place, or leave out -o"


def default_path(layout: Layout, *, private: bool) -> str:
    """In the cache, where no commit can pick it up."""
    top = layout.repo.top
    name = f"{os.path.basename(top)[:40]}-{fingerprint(top)}{'-private' if private else ''}.html"
    return f"{xdg_folder('XDG_CACHE_HOME', '.cache')}/reports/{name}"


def check_destination(layout: Layout, given: str, *, private: bool) -> list[Finding]:
    """Refuses a place that is wrong, and warns of one that is risky."""
    if os.path.isdir(given) or given.endswith("/") or not given:
        raise UsageError(f"{given or '-o'} is not the name of a file", "name one, as in: -o report.html")
    real, repo = os.path.realpath(given), layout.repo
    scopes = layout.usable_scopes
    stores = [scope.repo.top for scope in scopes if scope.repo and scope.repo is not repo]
    if any(is_within(real, folder) for folder in (*stores, *(scope.root for scope in scopes))):
        raise FloppyError(f"{given} is inside the memory", _ELSEWHERE)
    path = below(real, repo.top)
    if not private or path is None or repo.git.attempt("check-ignore", "-q", f"./{path}").status == 0:
        return []
    if code_checkout(layout).is_watched(path) or repo.is_tracked(path):
        raise FloppyError(f"{given} is a shared file, and this page would hold private notes", _ELSEWHERE)
    message = "this page holds private notes, and git does not ignore it"
    return [Finding("private-report", WARNING, path, message, "move it away before you run `git add`")]


def write_page(path: str, html: str, *, private: bool) -> None:
    data = html.encode("utf-8", "backslashreplace")
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device is written to, not replaced.
        with open(path, "wb") as stream:
            stream.write(data)
    else:
        files.write_bytes(os.path.realpath(path), data, private=private, mode=0o600 if private else None)
