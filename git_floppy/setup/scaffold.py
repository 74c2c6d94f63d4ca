"""The first files of a memory. Nothing that exists is rewritten."""

import os
import re
import shutil
from collections.abc import Sequence

from git_floppy.base import files
from git_floppy.base.paths import is_within
from git_floppy.catalog.catalog import open_catalog
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.formats import kinds
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.lint.repair import repair
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.sizes import Sizes, loader_uses
from git_floppy.notes.changeset import Changeset, changing
from git_floppy.views.stored import CommitView

_STATUS = "# Now\n\nWhere the work stands, and what comes next. Rewrite this at each wrap.\n"
_IGNORE_COMMENT = "# git floppy keeps these scopes elsewhere; they must never be committed here"


def lay_out(layout: Layout) -> list[str]:
    """Returns the typed paths that were written."""
    scope, repo = layout.project, layout.repo
    if not layout.config.local_only:
        _exclude_other_scopes(layout)
    with changing(open_catalog(layout), scope) as change:
        corpus = change.files.before(scope)
        has_index = kinds.ROOT_INDEX in corpus.files
        is_set_up = has_index and (
            scope.repo is not repo or CommitView(repo, repo.commit()).exists(CONFIG_PATH)
        )
        if not is_set_up:
            _first_files(change, has_index)
        if not (is_set_up and (scope.repo is repo or layout.public_store)):
            _status_file(change)
    return list(change.files.changed)


def clear_unused(repo: Repo, folder: str) -> None:
    """The first files of a memory that was never used or committed, once another folder is chosen."""
    root = f"{repo.top}/{folder}"
    names = set(os.listdir(root)) if os.path.isdir(root) and not os.path.islink(root) else set()
    is_bare = names == {kinds.ROOT_INDEX, ".gitignore"} and not repo.is_tracked(folder)
    if is_bare and files.read_text(f"{root}/{kinds.ROOT_INDEX}") == "# Memory index\n":
        shutil.rmtree(root)


def ignore_other_scopes(layout: Layout) -> list[str]:
    """For a memory that has just come to the code. Returns the typed path, if it was written."""
    _exclude_other_scopes(layout)
    path = layout.project.real_path(".gitignore")
    if rules := _with_ignored(files.read_bytes(path), layout.nested_folders):
        files.write_bytes(path, rules)
    return [layout.project.typed_path(".gitignore")] if rules else []


def _exclude_other_scopes(layout: Layout) -> None:
    scope, repo = layout.project, layout.repo
    folder = scope.folder if scope.repo is repo else scope.typed
    exclude = os.path.realpath(f"{repo.common_dir}/info/exclude")
    if rules := _with_ignored(files.read_bytes(exclude), [f"{folder}/{x}" for x in layout.nested_folders]):
        files.write_bytes(exclude, rules)


def _first_files(change: Changeset, has_index: bool) -> None:
    layout, scope = change.layout, change.layout.project
    if not has_index:
        change.files.write(scope.typed_path(kinds.ROOT_INDEX), _index(layout, change.files.before(scope)))
    if scope.repo is layout.repo:
        present = files.read_bytes(scope.real_path(".gitignore"))
        if not (rules := _with_ignored(present, layout.nested_folders)):
            return
        change.files.write_bytes(scope.typed_path(".gitignore"), rules)
    if (corpus := change.files.after(scope)).notes and corpus.quota is None:
        change.files.write(scope.typed_path(kinds.QUOTA_FILE), Sizes(corpus).fitting_lock())


def widen_sparse_checkout(layout: Layout) -> list[str]:
    """An agent that does not see the index would write a new one over it."""
    repo, config = layout.repo, layout.config
    if not (repo.may_be_sparse and repo.is_enabled("core.sparsecheckout")):
        return []
    folders = [os.path.dirname(CONFIG_PATH), *([config.memory_dir] if layout.project.repo is repo else ())]
    if not is_within(config.statuses_now, config.memory_dir):
        folders += filter(None, [os.path.dirname(config.statuses_now)])
    listed = repo.git.text("sparse-checkout", "list").split("\n")
    missing = [folder for folder in folders if not any(is_within(folder, name) for name in listed if name)]
    if missing:
        repo.git.run("sparse-checkout", "add", "--stdin", stdin=os.fsencode("\n".join(missing)))
    return [f"added {folder} to the sparse checkout" for folder in missing]


def _index(layout: Layout, corpus: Corpus) -> str:
    """Points to every sub-index, and to the notes that have no pointer if an agent could load them all."""
    for without in ((), corpus.notes):
        editor = IndexEditor(corpus)
        repair(editor, corpus, layout.repo.top, without)
        index = editor.open(kinds.ROOT_INDEX)
        if not any(use.is_over for use in loader_uses(index, layout.config)):
            break
    return index.text


def _status_file(change: Changeset) -> None:
    typed = change.layout.config.statuses_now
    if not os.path.lexists(change.layout.real_path(typed)):
        change.files.write(typed, _STATUS)


def _with_ignored(present: bytes | None, paths: Sequence[str]) -> bytes | None:
    """An ignore file with the rules that it lacks; None if it has them all."""
    lines = (present or b"").splitlines()
    rules = [os.fsencode("/" + re.sub(r"[*?\[\\]| $", r"\\\g<0>", path)) for path in paths]
    missing = [rule for rule in rules if rule not in lines]
    return (
        b"".join(line + b"\n" for line in (*lines, _IGNORE_COMMENT.encode(), *missing)) if missing else None
    )
