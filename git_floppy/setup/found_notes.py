"""Folders of notes that a repository has outside its memory."""

import os
from typing import NamedTuple

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import is_within
from git_floppy.base.text import command, count, listing
from git_floppy.config.schema import KEYS
from git_floppy.formats import kinds
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.views.disk import walk

DEFAULT_FOLDER = KEYS["memory_dir"].default
# Where agent applications and their add-ons keep notes.
_USUAL = (
    DEFAULT_FOLDER, ".claude/memory", ".claude/agent-memory", ".claude-memory", ".serena/memories",
    "memory-bank", "cline_docs", ".kilocode/rules/memory-bank", ".cursor/memory", ".cursor/memory-bank",
    ".codex/memory", ".gemini/memory", ".agents/memory", ".agent/memory", ".ai/memory", ".memory",
    ".memory-bank",
)  # fmt: skip
# Such a folder may as well be code, so it takes an index.
_WITH_AN_INDEX = ("memory", "memories", "docs/memory")


class Found(NamedTuple):
    folder: str
    notes: int
    is_ignored: bool


def folders_of_notes(repo: Repo) -> list[Found]:
    indexed = (x for x in _WITH_AN_INDEX if os.path.isfile(f"{repo.top}/{x}/{kinds.ROOT_INDEX}"))
    real = (x for x in (*_USUAL, *indexed) if repo.resolved(x) == x and not os.path.islink(f"{repo.top}/{x}"))
    sizes = {folder: notes for folder in real if (notes := _notes_in(f"{repo.top}/{folder}"))}
    ignored = repo.ignored(list(sizes))
    return [Found(folder, notes, folder in ignored) for folder, notes in sizes.items()]


def to_adopt(repo: Repo) -> Found | None:
    """The only one. What git ignores was not meant for the team."""
    found = folders_of_notes(repo)
    is_clear = (
        len(found) == 1 and not found[0].is_ignored and not os.path.lexists(f"{repo.top}/{DEFAULT_FOLDER}")
    )
    return found[0] if is_clear else None


def unread_folders(layout: Layout) -> list[Finding]:
    own, findings = layout.config.memory_dir, []
    may_adopt = layout.project.repo is layout.repo and not _notes_in(layout.project.root)
    for folder, notes, is_ignored in folders_of_notes(layout.repo):
        if is_within(folder, own) or is_within(own, folder) or folder == layout.project.folder:
            continue
        hint = f"to copy them in: {command('git', 'floppy', 'import', folder)}"
        if is_ignored:
            hint = f"git ignores them; to read them yourself: {command('git', 'floppy', 'import', folder)}"
        elif may_adopt:
            hint = f"to use that folder: {command('git', 'floppy', 'init', '--memory-dir', folder)}\n{hint}"
        message = f"this has {count(notes, 'note')}, which the memory in {own} does not read"
        findings.append(Finding("other-notes", WARNING, folder, message, hint))
    return findings


def package_folders(layout: Layout) -> list[Finding]:
    """An agent that works in one package of a monorepo takes that for the top."""
    repo, findings = layout.repo, []
    for name in dict.fromkeys([layout.config.memory_dir, DEFAULT_FOLDER]):
        pattern = f":(glob)*/**/{name}/**/*.md"
        notes: dict[str, list[str]] = {}
        for path in repo.git.fields(
            "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", pattern
        ):
            package, _, note = path.partition(f"/{name}/")
            if kinds.is_note(note) and not is_within(path, layout.config.memory_dir):
                notes.setdefault(f"{package}/{name}", []).append(note)
        for folder, names in notes.items():
            message = f"nothing reads {listing(names, 3)} here, as the memory is at the top of the repository"
            copy = command("git", "floppy", "import", f"{repo.top}/{folder}")
            findings.append(
                Finding("stray-memory", WARNING, folder, message, f"run `{copy}`, then remove the folder")
            )
    return findings


def _notes_in(folder: str) -> int:
    return sum(kinds.is_note(name) for name, _ in walk(folder))
