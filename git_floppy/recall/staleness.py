"""Whether the code that a note is about has changed since the note was last verified.

`verified` holds a digest of each path's content, so a rebase, a clone or a touch changes nothing.
"""

import os
import zlib
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, NamedTuple

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import fingerprint, is_within
from git_floppy.base.text import command
from git_floppy.git import changes
from git_floppy.git.run import literal
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON
from git_floppy.recall.entries import Entry, day_of, lines_of

if TYPE_CHECKING:
    from git_floppy.memory.corpus import Corpus

CHANGED = "changed"
VANISHED = "vanished"


class Stale(NamedTuple):
    path: str
    state: str

    def __str__(self) -> str:
        return f"{self.path} {self.state}"


class _Claim(NamedTuple):
    typed: str
    paths: list[str]
    verified: list[str]
    as_of: str


def stale_paths(layout: Layout, entries: Iterable[Entry]) -> dict[str, list[Stale]]:
    """By id, for the notes that have any."""
    claims = {
        e.id: _Claim(e.path, lines_of(e.paths), lines_of(e.verified), e.as_of) for e in entries if e.paths
    }
    return _judge(layout, claims)


def stale_path_findings(layout: Layout, corpus: "Corpus") -> list[Finding]:
    notes = {
        path: note for path, note in corpus.notes.items() if "paths" in note.text and note.field("paths")
    }
    claims = {
        path: _Claim(corpus.typed_path(path), note.values("paths"), note.values("verified"), day_of(note))
        for path, note in notes.items()
    }
    findings = []
    for path, stale in _judge(layout, claims).items():
        typed = claims[path].typed
        note_id = typed.removeprefix(f"{layout.config.memory_dir}/").removesuffix(".md")
        message = f"{', '.join(map(str, stale))} since this note was verified"
        hint = f"if it is still true, run: git floppy update {command(note_id)} --verified"
        findings.append(Finding("stale-path", WARNING, typed, message, hint, notes[path].line_of("paths")))
    return findings


def verify(layout: Layout, paths: Sequence[str]) -> list[str]:
    """The value of `verified` for paths as they are now. One that does not exist has no item."""
    return [f"{digest} {path}" for path, digest in _digests(layout, paths).items() if digest]


def _judge(layout: Layout, claims: dict[str, _Claim]) -> dict[str, list[Stale]]:
    # A common note's paths may be those of another project.
    common = f"{layout.config.memory_dir}/{COMMON}"
    claims = {key: claim for key, claim in claims.items() if not is_within(claim.typed, common)}
    now = _digests(layout, [path for claim in claims.values() for path in claim.paths])
    then = {key: {i.partition(" ")[2]: i.partition(" ")[0] for i in c.verified} for key, c in claims.items()}
    unverified = [c for key, c in claims.items() if any(now[p] and p not in then[key] for p in c.paths)]
    history = _History(layout, unverified)
    found = {}
    for key, claim in claims.items():
        stale = []
        for path in claim.paths:
            if not now[path]:
                stale.append(Stale(path, VANISHED))
            elif now[path] != then[key][path] if path in then[key] else history.is_newer(path, claim):
                stale.append(Stale(path, CHANGED))
        if stale:
            found[key] = stale
    return found


def _digests(layout: Layout, paths: Sequence[str]) -> dict[str, str | None]:
    """None for a path that leads to nothing in the working tree."""
    digests: dict[str, str | None] = dict.fromkeys(paths)
    top = layout.repo.top
    groups = []
    for path in digests:
        real = os.path.realpath(f"{top}/{path}") if _is_inner(path) else ""
        if not is_within(real, top):
            continue
        if os.path.isfile(real):
            digests[path] = _file_digest(real)
        elif os.path.isdir(real) or _is_pattern(path):
            groups.append(path)
    blobs = _blobs(layout, groups) if groups else {}
    for path in groups:
        members = sorted(f"{name}\0{oid}" for name, oid in blobs.items() if _covers(path, name))
        digests[path] = fingerprint("\0".join(members)) if members or not _is_pattern(path) else None
    return digests


def _file_digest(real: str) -> str:
    digest = 0
    try:
        with open(real, "rb") as file:
            while data := file.read(1 << 20):
                digest = zlib.crc32(data.replace(b"\r", b""), digest)
    except PermissionError:
        return "unreadable"
    return f"{digest:08x}"


def _blobs(layout: Layout, groups: list[str]) -> dict[str, str]:
    """The blob id that each file in these folders and patterns would have if it were added now."""
    git = layout.repo.git
    blobs: dict[str, str] = {}
    dirty = []
    for line in git.fields(
        "ls-files", "-z", "-t", "-s", "-m", "-o", "--exclude-standard", "--", *_specs(groups)
    ):
        summary, _, name = ("", "", line[2:]) if line[0] == "?" else line.partition("\t")
        if is_within(name, layout.config.memory_dir):
            continue
        if line[0] in "?C":
            blobs.pop(name, None)
            dirty.append(name)
        else:
            blobs[name] = summary.split()[2]
    places = {name: f"{layout.repo.top}/{name}" for name in dirty if "\n" not in name}
    names = [name for name, real in places.items() if os.path.isfile(real) and not os.path.islink(real)]
    if names:
        request = os.fsencode("".join(f"./{name}\n" for name in names))
        oids = git.attempt("hash-object", "--stdin-paths", stdin=request).stdout.decode().split()
        blobs |= zip(names, oids, strict=False)
    return blobs


class _History:
    """For paths written by hand, with no digest: whether git saw them change after the note."""

    def __init__(self, layout: Layout, claims: Collection[_Claim]) -> None:
        # For each file, its latest commit: how many came after it, and its day.
        self._latest: dict[str, tuple[int, str]] = {}
        self._dirty: Collection[str] = ()
        if not claims:
            return
        paths = {path for claim in claims for path in claim.paths if _is_inner(path)}
        notes = [claim.typed for claim in claims if layout.project.repo is layout.repo]
        oldest = min(claim.as_of for claim in claims)
        since = [f"--since={oldest} 00:00"] if oldest else []
        options = ("-z", "--name-only", "--no-renames", "--no-show-signature", "--format=%x00%cs", *since)
        log = layout.repo.git.lookup("log", *options, "--", *_specs(paths), *literal(notes)) or ""
        for age, commit in enumerate(f"\0{log}".split("\0\0")[1:]):
            day, _, names = commit.partition("\0")
            for name in names.removeprefix("\n").split("\0"):
                self._latest.setdefault(name, (age, day))
        self._dirty = changes.uncommitted(layout.repo, [*map(_fixed_part, paths), *notes])

    def is_newer(self, path: str, claim: _Claim) -> bool:
        written = None if claim.typed in self._dirty else self._latest.get(claim.typed)
        if written and any(_covers(path, name) for name in self._dirty):
            return True
        commits = (commit for name, commit in self._latest.items() if name and _covers(path, name))
        return any(
            (written and age < written[0] and day >= claim.as_of) or "" < claim.as_of < day
            for age, day in commits
        )


def _is_inner(path: str) -> bool:
    return path.isprintable() and not path.startswith(("/", ":")) and ".." not in path.split("/")


def _is_pattern(path: str) -> bool:
    return "*" in path or "?" in path


def _fixed_part(path: str) -> str:
    """The folder in which a pattern matches, or any other path as it is."""
    if _is_pattern(path):
        path = path.replace("?", "*").partition("*")[0].rpartition("/")[0]
    path = os.path.normpath(path)
    return "" if path == "." else path


def _specs(paths: Iterable[str]) -> list[str]:
    return literal(sorted(set(map(_fixed_part, paths))))


def _covers(path: str, name: str) -> bool:
    if _is_pattern(path):
        return fnmatchcase(name, os.path.normpath(path).replace("**/", "*"))
    return is_within(name, _fixed_part(path))
