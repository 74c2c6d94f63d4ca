"""Whether the wiring is whole. Reads only."""

import os

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.text import command, listing
from git_floppy.formats import kinds
from git_floppy.layout import urls
from git_floppy.layout.identity import key_by_remote, may_be_of_one_project
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE
from git_floppy.layout.wiring import Wiring
from git_floppy.store import links
from git_floppy.store.cloning import check_origin
from git_floppy.store.left import left_at_another_url, left_in_store
from git_floppy.store.strays import stray_findings
from git_floppy.views.disk import walk

UNWIRED = "store-unwired"


def wiring_findings(layout: Layout) -> list[Finding]:
    """What can be told at once. Only a project memory that cannot be used is an error."""
    findings = []
    if error := layout.project.problem:
        findings.append(Finding(UNWIRED, ERROR, None, error.message, error.hint))
    elif layout.project.repo is layout.repo and not (
        os.path.isdir(layout.project.root) or layout.main_memory or layout.repo.may_be_sparse
    ):
        hint = "if the notes are elsewhere, correct memory_dir; to start afresh, run: git floppy init"
        findings.append(
            Finding("memory-missing", WARNING, layout.project.typed, "there is no such folder", hint)
        )
    if layout.private_store and (error := layout.private_store.problem):
        findings.append(Finding(UNWIRED, WARNING, None, error.message, error.hint))
    return findings + stray_findings(layout) + (left_in_store(layout) if layout.config.left_store else [])


def other_clones_notes(layout: Layout) -> list[Finding]:
    """Private notes go by the clone, so a new one starts with none. Only the user knows whose these are."""
    own = layout.machine_root(PRIVATE)
    parent, name = os.path.split(os.path.dirname(own))
    names = sorted(os.listdir(parent)) if os.path.isdir(parent) else []
    others = (each for each in names if each != name and may_be_of_one_project(layout.repo, each))
    findings, present = [], _notes_in(layout.scopes[PRIVATE].root)
    if (
        layout.config.private_repo
        and not layout.private_store
        and (clone := layout.wiring(private=True).clone)
    ):
        keys = filter(None, (layout.config.private_key, key_by_remote(layout.repo)))
        if any(_notes_in(f"{clone.top}/private/projects/{key}") for key in keys):
            message = "your private_repo has notes of this project, which this clone does not read"
            findings.append(
                Finding("other-clone", WARNING, None, message, "run: git floppy workplace --migrate")
            )
    for folder in (f"{parent}/{each}/private" for each in others):
        if not (lacking := sorted(_notes_in(folder) - present)) or (
            present and not any(map(kinds.is_note, lacking))
        ):
            continue
        message = (
            f"another clone of this project or name has private notes in {folder}: {listing(lacking, 3)}"
        )
        copy = f"{command('mkdir', '-p', own)} && {command('cp', '-Rp', f'{folder}/.', own)}"
        if present:
            copy = command("git", "floppy", "import", folder, "--scope", PRIVATE)
        elif layout.private_store:
            copy += " && git floppy workplace --migrate"
        findings.append(Finding("other-clone", WARNING, None, message, f"if they belong here, run: {copy}"))
    return findings


def _notes_in(folder: str) -> set[str]:
    """One that was forgotten counts under its own name."""
    names = (name for name, _ in (walk(folder) if folder else ()))
    return {kinds.live(name) for name in names if kinds.is_markdown(name) and not kinds.is_index(name)}


def outside_git(layout: Layout, severity: str) -> list[Finding]:
    if layout.project.repo or layout.project.problem:
        return []
    message = f"the memory is in {layout.project.root}, outside any git repository, so nothing publishes it"
    return [Finding("outside-git", severity, None, message, "run `git init` there, or wire a store")]


def old_link(layout: Layout) -> list[Finding]:
    """The shell plugin once put a symlink at `memory_dir`. Removing it is the user's decision."""
    link, project = layout.memory_link, layout.project
    if not (link and layout.public_store) or project.problem:
        return []
    target = os.path.realpath(link)
    message = f"an old symlink to {target}; the store is found without it"
    if target != project.root:
        message = f"a symlink to {target}, which is not read: the memory is in {project.root}"
    return [Finding("old-link", WARNING, project.typed, message, f"to remove it: {command('rm', link)}")]


def store_findings(layout: Layout, store: Wiring) -> list[Finding]:
    """A closer look at one store, for `--check` and `doctor`."""
    try:
        check_audience(layout, store)
        if store.problem or not store.clone:
            raise store.problem or AssertionError
        check_origin(store, store.clone)
        links.check_layout(store, store.clone)
        links.check_link(layout, store, store.clone)
        if not os.path.islink(store.view):
            raise FloppyError(f"the link {store.view} is missing", f"run: git floppy {store.verb}")
        links.check_tracked(store, store.clone)
    except FloppyError as error:
        return [Finding(UNWIRED, ERROR, None, error.message, error.hint)]
    return left_elsewhere(store)


def left_elsewhere(store: Wiring) -> list[Finding]:
    """Under another key, or at another URL."""
    findings = list(left_at_another_url(store))
    for folder in store.earlier_folders:
        assert store.clone
        old, new = (f"{store.clone.top}/{name}" for name in (folder, store.project_folder))
        if any(walk(old)):
            message = f"this repository used to read {folder}, whose notes it no longer sees"
            copy = command("cp", "-Ri", f"{old}/.", new)
            hint = f"if they belong to it, change the key back, or copy them: {copy}"
            findings.append(Finding("old-key", WARNING, None, message, hint))
    return findings


def check_audience(layout: Layout, store: Wiring) -> None:
    """Private notes in a remote of the code would reach everyone who has the code."""
    if not store.private:
        return
    repo = layout.repo
    places = [urls.absolute(url, repo.top) for url in repo.remote_urls] + [repo.common_dir, repo.top]
    if urls.canonical(repo.git.text("ls-remote", "--get-url", "--", store.url)) in map(
        urls.canonical, places
    ):
        message = f"private_repo {store.url} is this repository or a remote of it, so it is not private"
        raise FloppyError(
            message, "set private_repo to a repository that only you, or your workplace, can read"
        )
