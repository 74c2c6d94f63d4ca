"""Folders of notes that a repository has outside its memory."""

import os
from typing import NamedTuple

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import is_within
from git_floppy.base.text import command, count, listing
from git_floppy.catalog.catalog import open_catalog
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
    ".memory-bank", "docs/memory-bank",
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
    for folder, _, is_ignored in folders_of_notes(layout.repo):
        if is_within(folder, own) or is_within(own, folder) or folder == layout.project.folder:
            continue
        if not (notes := len(_not_imported(layout, folder))):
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
    repo, own, findings = layout.repo, layout.config.memory_dir, []
    names = list(dict.fromkeys([own, *_USUAL]))
    patterns = [f":(glob)*/**/{name}/**/*.md" for name in names]
    paths = repo.git.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *patterns)
    folders = {f"{x.partition(f'/{name}/')[0]}/{name}" for x in paths for name in names if f"/{name}/" in x}
    for folder in sorted(x for x in folders.difference(names) if not is_within(x, own)):
        if notes := _not_imported(layout, folder):
            message = f"nothing reads {listing(notes, 3)} here, as the memory is at the top of the repository"
            copy = command("git", "floppy", "import", f"{repo.top}/{folder}")
            findings.append(
                Finding("stray-memory", WARNING, folder, message, f"run `{copy}`, then remove the folder")
            )
    return findings


def _not_imported(layout: Layout, folder: str) -> list[str]:
    from git_floppy.importers.readers import Folder

    marks = {entry.imported for entry in open_catalog(layout).find()}
    source = Folder(f"{layout.repo.top}/{folder}")
    return [item.path for item in source.items() if item.mark not in marks] + list(source.faults)


def _notes_in(folder: str) -> int:
    return sum(kinds.is_note(name) for name, _ in walk(folder))
