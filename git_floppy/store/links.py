"""The links in `agents_memory_dir` that lead into the clones, and the proof that they work."""

import os

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE, PROJECT, contained
from git_floppy.layout.wiring import Wiring


def check_layout(store: Wiring, clone: Repo) -> None:
    """The shell plugin once kept scopes under other names. Moving them here could fork the memory."""
    old = f"projects/{store.key}"
    if not os.path.isdir(f"{clone.top}/{old}"):
        return
    git = ("git", "-C", clone.top)
    sides = {"shared": "public", "memory": "public", "private": "private", "local": "private"}
    names = sorted(os.listdir(f"{clone.top}/{old}"))
    moves = [(f"{old}/{name}", f"{sides[name]}/projects/{store.key}") for name in names if name in sides]
    if len(moves) != len(names) or len({new for _, new in moves}) != len(moves):
        moves = [(old, store.project_folder)]
    lines = [command("mkdir", "-p", f"{clone.top}/{os.path.dirname(new)}") for _, new in moves]
    lines += [command(*git, "mv", source, new) for source, new in moves]
    lines += [command(*git, "commit", "-m", "Move the scopes"), command(*git, "push")]
    hint = "update every machine first, then move them once:\n" + "\n".join(lines)
    raise FloppyError(f"{clone.top} keeps this project under the old name {old}", hint)


def check_link(layout: Layout, store: Wiring, clone: Repo) -> None:
    """Whatever resolves somewhere real may be someone's only copy, so it is never repointed."""
    target, actual = f"{clone.top}/{store.project_folder}", os.path.realpath(store.view)
    if os.path.exists(store.view) and actual != target:
        if os.path.islink(store.view):
            message = f"{store.view} leads to {actual}, not to {target}"
            inbox = f"{layout.repo.top}/{layout.scopes[PRIVATE if store.private else PROJECT].typed}"
            copy = f"{command('mkdir', '-p', inbox)} && {command('cp', '-R', f'{actual}/.', inbox)}"
            hint = (
                f"if some of those notes are unpublished, first copy them: {copy}\n"
                f"then run: {command('rm', store.view)} && git floppy {store.verb} --migrate"
            )
        else:
            message = f"{store.view} should be a link to {target}, but is a real folder or file"
            hint = f"move it away, then run: git floppy {store.verb}"
        raise FloppyError(message, hint)


def make_link(store: Wiring, clone: Repo) -> None:
    target = contained(clone.top, store.project_folder, store.project_folder)
    files.make_folder(target)
    if not os.path.exists(store.view):
        folder = os.path.dirname(store.view)
        files.make_folder(folder)
        draft = f"{store.view}.{os.getpid()}"
        # Relative, so that agents_memory_dir can move as a whole.
        os.symlink(os.path.relpath(target, os.path.realpath(folder)), draft)
        os.replace(draft, store.view)


def prove_link(store: Wiring, clone: Repo) -> None:
    """Every other step can look right while a write lands where nothing publishes it."""
    name = f".floppy-probe-{os.getpid()}"
    files.write_text(f"{store.view}/{name}", "")
    has_arrived = os.path.exists(f"{clone.top}/{store.project_folder}/{name}")
    os.unlink(f"{store.view}/{name}")
    if not has_arrived:
        raise FloppyError(f"a file written to {store.view} did not arrive in {clone.top}", "remove that link")
    check_tracked(store, clone)


def check_tracked(store: Wiring, clone: Repo) -> None:
    samples = [f"./{store.project_folder}/{name}" for name in (kinds.ROOT_INDEX, "a-note.md")]
    if rule := clone.git.lookup("check-ignore", "--no-index", "--", *samples):
        why = command("git", "-C", clone.top, "check-ignore", "-v", "--no-index", rule.split("\n")[0])
        message = f"git ignores {store.project_folder} in {clone.top}, so its notes would never be committed"
        raise FloppyError(message, f"remove the ignore rule; this shows it: {why}")
