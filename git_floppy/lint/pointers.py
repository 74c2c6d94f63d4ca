"""Rules about indexes: every pointer leads to a file, and every note has a pointer."""

import os
import posixpath
from collections.abc import Iterator

from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.paths import below, join
from git_floppy.formats import kinds
from git_floppy.formats.markdown import Link
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.pending_pointers import pending

_REINDEX = "run: git floppy index"


def dead_links(corpus: Corpus, code_top: str) -> Iterator[tuple[str, Link]]:
    """Each link to a file that the scope does not have, with the index that holds it."""
    present = set(corpus.files)
    for path, index in corpus.indexes.items():
        for link in index.links:
            if link.target in present or _leaves_scope(link) or corpus.is_excluded(link.target):
                continue
            # People also link to the code's documents from the top of the repository.
            if not os.path.isfile(f"{code_top}/{below(link.target, posixpath.dirname(path)) or link.target}"):
                yield path, link


def dead_pointers(corpus: Corpus, code_top: str) -> Iterator[Finding]:
    spellings: dict[str, str] = {}
    for path, link in dead_links(corpus, code_top):
        spellings = spellings or {name.casefold(): name for name in corpus.files}
        message = f"points to {link.target}, which is missing"
        hint = "write that note, or drop the pointer with: git floppy index"
        hint += "" if corpus.scope == PROJECT else f" --scope {corpus.scope}"
        if actual := spellings.get(link.target.casefold()):
            message, hint = f"points to {link.target}, but the file is spelled {actual}", "correct the link"
        yield Finding("dead-pointer", ERROR, corpus.typed_path(path), message, hint, link.line, link.target)


def dead_outside_links(corpus: Corpus) -> Iterator[Finding]:
    """Only a warning: the code may move a file in a commit that no memory hook sees."""
    if corpus.folder != corpus.typed:
        return  # a store does not hold the code that such a link means
    for path, index in corpus.indexes.items():
        for link in filter(_leaves_scope, index.links):
            target = posixpath.normpath(posixpath.join(corpus.folder, link.target)).lstrip("/")
            if not target.startswith("../") and "~/" not in target and not corpus.view.exists(target):
                message = f"points to {target}, which is missing"
                typed = corpus.typed_path(path)
                yield Finding("dead-link", WARNING, typed, message, "correct or remove the link", link.line)


def unlisted(corpus: Corpus) -> list[str]:
    """The notes that no index mentions, and the indexes that the main one does not lead to."""
    linked = {link.target for index in corpus.indexes.values() for link in index.links}
    main = corpus.indexes.get(kinds.ROOT_INDEX)
    from_main = {kinds.ROOT_INDEX, *(link.target for link in (main.links if main else ()))}
    if linked.issuperset(corpus.notes) and from_main.issuperset(corpus.indexes):
        return []  # the usual case, which spares the search for bare names
    mentioned = corpus.mentioned
    reached = {kinds.ROOT_INDEX, *(corpus.reached_from(main) if main else ())}
    notes = [path for path in corpus.notes if path not in mentioned]
    return notes + [path for path in corpus.indexes if path not in reached and not kinds.subscope(path)]


def orphans(layout: Layout, corpus: Corpus) -> Iterator[Finding]:
    paths = unlisted(corpus)
    waiting = {note.path for note in pending(layout, corpus, paths)} if paths else ()
    for path in paths:
        if kinds.is_index(path):
            message = f"{join(corpus.typed, kinds.ROOT_INDEX)} does not lead to this index"
            yield Finding("orphan", WARNING, corpus.typed_path(path), message, _REINDEX)
        elif not kinds.subscope(path) and path not in waiting:
            yield Finding(
                "orphan", WARNING, corpus.typed_path(path), "no index points to this note", _REINDEX
            )


def _leaves_scope(link: Link) -> bool:
    return link.target.startswith(("../", "/", "~/")) or "/~/" in link.target
