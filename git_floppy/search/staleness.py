"""Whether the code that a note is about has changed since the note was last verified."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import is_within
from git_floppy.base.text import command
from git_floppy.catalog.entries import Entry, day_of, lines_of
from git_floppy.git import changes
from git_floppy.git.run import literal
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON, NoteRef
from git_floppy.memory.digests import covers, digests_of, fixed_part, is_inner, pathspecs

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
    branch_work: str


def stale_paths(layout: Layout, entries: Iterable[Entry]) -> dict[str, list[Stale]]:
    """By id, for the notes that have any."""
    claims = {
        e.id: _Claim(e.path, lines_of(e.paths), lines_of(e.verified), e.as_of, e.branch_work)
        for e in entries
        if e.paths
    }
    return _judge(layout, claims)


def stale_path_findings(layout: Layout, corpus: "Corpus") -> list[Finding]:
    notes = {
        path: note for path, note in corpus.notes.items() if "paths" in note.text and note.field("paths")
    }
    claims = {
        path: _Claim(
            corpus.typed_path(path),
            note.values("paths"),
            note.values("verified"),
            day_of(note),
            note.branch_work,
        )
        for path, note in notes.items()
    }
    findings = []
    for path, stale in _judge(layout, claims).items():
        typed = claims[path].typed
        note_id = NoteRef(layout.scopes[corpus.scope], path).id
        message = f"{', '.join(map(str, stale))} since this note was verified"
        hint = f"if it is still true, run: git floppy update {command(note_id)} --verified"
        findings.append(Finding("stale-path", WARNING, typed, message, hint, notes[path].line_of("paths")))
    return findings


def _judge(layout: Layout, claims: dict[str, _Claim]) -> dict[str, list[Stale]]:
    # A common note's paths may be those of another project.
    common = f"{layout.config.memory_dir}/{COMMON}"
    claims = {key: claim for key, claim in claims.items() if not is_within(claim.typed, common)}
    now = digests_of(layout, [path for claim in claims.values() for path in claim.paths])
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
    if elsewhere := [key for key in found if claims[key].branch_work]:
        from git_floppy.memory.branch_work import BranchWork

        # A note about another branch's work says nothing of the files here.
        work = BranchWork(layout.repo)
        return {
            key: found[key] for key in found if key not in elsewhere or work.is_here(claims[key].branch_work)
        }
    return found


class _History:
    """For paths written by hand, with no digest: whether git saw them change after the note."""

    def __init__(self, layout: Layout, claims: Collection[_Claim]) -> None:
        # For each file, its latest commit: how many came after it, and its day.
        self._latest: dict[str, tuple[int, str]] = {}
        self._dirty: Collection[str] = ()
        if not claims:
            return
        paths = {path for claim in claims for path in claim.paths if is_inner(path)}
        notes = [claim.typed for claim in claims if layout.project.repo is layout.repo]
        oldest = min(claim.as_of for claim in claims)
        since = [f"--since={oldest} 00:00"] if oldest else []
        options = ("-z", "--name-only", "--no-renames", "--no-show-signature", "--format=%x00%cs", *since)
        log = layout.repo.git.lookup("log", *options, "--", *pathspecs(paths), *literal(notes)) or ""
        for age, commit in enumerate(f"\0{log}".split("\0\0")[1:]):
            day, _, names = commit.partition("\0")
            for name in names.removeprefix("\n").split("\0"):
                self._latest.setdefault(name, (age, day))
        self._dirty = changes.uncommitted(layout.repo, [*map(fixed_part, paths), *notes])

    def is_newer(self, path: str, claim: _Claim) -> bool:
        written = None if claim.typed in self._dirty else self._latest.get(claim.typed)
        if written and any(covers(path, name) for name in self._dirty):
            return True
        commits = (commit for name, commit in self._latest.items() if name and covers(path, name))
        return any(
            (written and age < written[0] and day >= claim.as_of) or "" < claim.as_of < day
            for age, day in commits
        )
