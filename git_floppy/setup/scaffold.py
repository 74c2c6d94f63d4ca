"""The first files of a memory. Nothing that exists is rewritten."""

import os
import re
from collections.abc import Sequence

from git_floppy.base import files
from git_floppy.base.paths import is_within
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.formats import kinds
from git_floppy.layout.resolver import Layout
from git_floppy.lint.repair import plan_repair
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.memory.pointers import scope_lock
from git_floppy.memory.sizes import Sizes, loader_uses
from git_floppy.views.stored import CommitView

_STATUS = "# Now\n\nWhere the work stands, and what comes next. Rewrite this at each wrap.\n"
_IGNORE_COMMENT = "# git floppy keeps these scopes elsewhere; they must never be committed here"


def lay_out(layout: Layout) -> list[str]:
    """Returns the typed paths that were written."""
    scope, repo = layout.project, layout.repo
    if not layout.config.local_only:
        folder = scope.folder if scope.repo is repo else scope.typed
        _ignore(f"{repo.common_dir}/info/exclude", [f"{folder}/{name}" for name in layout.nested_folders])
    with scope_lock(layout, scope):
        corpus = open_corpus(layout, scope)
        has_index = kinds.ROOT_INDEX in corpus.files
        if has_index and (scope.repo is not repo or CommitView(repo, repo.commit()).exists(CONFIG_PATH)):
            return [] if scope.repo is repo or layout.public_store else _status_file(layout)
        written = [] if has_index else _index(layout, corpus)
        is_first = scope.repo is not repo or _ignore(scope.real_path(".gitignore"), layout.nested_folders)
        if is_first and scope.repo is repo:
            written.append(scope.typed_path(".gitignore"))
        if is_first and corpus.notes and corpus.quota is None:
            files.write_text(
                scope.real_path(kinds.QUOTA_FILE), Sizes(open_corpus(layout, scope)).fitting_lock()
            )
            written.append(scope.typed_path(kinds.QUOTA_FILE))
        return written + _status_file(layout)


def widen_sparse_checkout(layout: Layout) -> list[str]:
    """An agent that does not see the index would write a new one over it."""
    repo, config = layout.repo, layout.config
    if not (repo.may_be_sparse and repo.is_enabled("core.sparsecheckout")):
        return []
    folders = [os.path.dirname(CONFIG_PATH)] + [config.memory_dir] * (layout.project.repo is repo)
    if not is_within(config.statuses_now, config.memory_dir):
        folders += filter(None, [os.path.dirname(config.statuses_now)])
    listed = repo.git.text("sparse-checkout", "list").split("\n")
    missing = [folder for folder in folders if not any(is_within(folder, name) for name in listed if name)]
    if missing:
        repo.git.run("sparse-checkout", "add", "--stdin", stdin=os.fsencode("\n".join(missing)))
    return [f"added {folder} to the sparse checkout" for folder in missing]


def _index(layout: Layout, corpus: Corpus) -> list[str]:
    """Points to every sub-index, and to the notes that have no pointer if an agent could load them all."""
    for with_notes in (True, False):
        editor = plan_repair(corpus, layout.repo.top, with_notes=with_notes).editor
        index = editor.open(kinds.ROOT_INDEX)
        if not any(use.is_over for use in loader_uses(index, layout.config)):
            break
    files.write_text(layout.project.real_path(kinds.ROOT_INDEX), index.text)
    return [layout.project.typed_path(kinds.ROOT_INDEX)]


def _status_file(layout: Layout) -> list[str]:
    typed = layout.config.statuses_now
    if os.path.lexists(path := layout.real_path(typed)):
        return []
    files.write_text(path, _STATUS)
    return [typed]


def _ignore(file: str, paths: Sequence[str]) -> bool:
    """Add the rules that the file lacks. Returns whether there were any."""
    file = os.path.realpath(file)
    data = files.read_bytes(file) or b""
    rules = [os.fsencode("/" + re.sub(r"[*?\[\\]| $", r"\\\g<0>", path)) for path in paths]
    if missing := [rule for rule in rules if rule not in data.splitlines()]:
        lines = [*data.splitlines(), _IGNORE_COMMENT.encode(), *missing]
        files.write_bytes(file, b"".join(line + b"\n" for line in lines))
    return bool(missing)
