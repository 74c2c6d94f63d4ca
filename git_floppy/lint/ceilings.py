"""Rules about size: the ceilings of `quota.lock`, and what an agent application loads of the index."""

from collections.abc import Iterator

from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.text import count, listing
from git_floppy.config.layers import Config
from git_floppy.formats import kinds
from git_floppy.formats.quota import CHARS, HALF_CHARS, NOTE_CHARS, POINTER_LINE, POINTERS
from git_floppy.lint.notes import unreadable
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.sizes import (
    INDEX_CHARS,
    Sizes,
    Use,
    first_unloaded_line,
    in_band,
    loader_uses,
    status_use,
)

CEILING = "ceiling"
INDEX_SIZE = "index-size"
STATUS_SIZE = "status-size"
SIZE_RULES = (CEILING, INDEX_SIZE, STATUS_SIZE)

_RAISE = "make room with `git floppy wrap --raise` (or `git floppy quota raise`)"
_REMEDIES = {NOTE_CHARS: f"split or shorten the note, or {_RAISE}", POINTER_LINE: f"shorten it, or {_RAISE}"}


def quota_findings(corpus: Corpus) -> Iterator[Finding]:
    lock = corpus.typed_path(kinds.QUOTA_FILE)
    if corpus.quota is None:
        return
    yield from lock_faults(corpus)
    sizes = Sizes(corpus)
    for key, ceiling in sorted(corpus.quota.ceilings.items()):
        if key == POINTER_LINE:
            yield from _long_pointers(corpus, ceiling)
            continue
        for size, path in sizes.measures(key):
            if in_band(size, ceiling):
                use, typed = Use(key, size, ceiling, path), corpus.typed_path(path) if path else lock
                yield _finding(CEILING, typed, use, _measure(use, sizes), _REMEDIES.get(key, _RAISE))


def missing_lock(corpus: Corpus) -> Iterator[Finding]:
    if corpus.quota is None:
        message = "there is no quota.lock, so nothing bounds this memory"
        hint = "once it has notes, measure them with: git floppy quota raise"
        yield Finding("quota-missing", WARNING, corpus.typed_path(kinds.QUOTA_FILE), message, hint)


def index_size(corpus: Corpus, config: Config) -> Iterator[Finding]:
    if (index := corpus.indexes.get(kinds.ROOT_INDEX)) is None:
        return
    for use in loader_uses(index, config):
        if use.is_full:
            measure = f"{use.size:,} {'UTF-16 units' if use.key == INDEX_CHARS else 'lines'}"
            hint = "move notes into halves with: git floppy index --split"
            finding = _finding(INDEX_SIZE, corpus.typed_path(index.path), use, measure, hint)
            if use.is_over and (line := first_unloaded_line(index, config)):
                lost = dict.fromkeys(link.target for link in index.links if link.line >= line)
                message = (
                    f"{finding.message}; an agent would not load: {listing(lost, 20) or 'its last lines'}"
                )
                finding = finding._replace(message=message, line=line)
            yield finding


def status_size(typed: str, text: str, config: Config) -> Iterator[Finding]:
    use = status_use(text, config)
    if use.is_full:
        hint = "rewrite it to say where things stand now; what lasts belongs in notes"
        yield _finding(STATUS_SIZE, typed, use, f"{use.size:,} characters", hint)


def _finding(rule: str, typed: str, use: Use, measure: str, hint: str) -> Finding:
    if use.is_over:
        message = f"{measure}, past {use.key} ({use.ceiling:,})"
        return Finding(rule, ERROR, typed, message, hint, None, use.key, use.size - use.ceiling)
    message = f"{measure}, {use.percent}% of {use.key} ({use.ceiling:,})"
    return Finding(f"{rule}-near", WARNING, typed, message, hint, None, use.key)


def _measure(use: Use, sizes: Sizes) -> str:
    if use.key == CHARS:
        halves = listing((f"{half} {size:,}" for half, size in sizes.halves.most_common()), 12)
        return f"the notes have {use.size:,} characters ({halves})"
    if use.key.startswith(HALF_CHARS):
        return f"that half has {use.size:,} characters"
    return count(use.size, "pointer" if use.key == POINTERS else "character")


def _long_pointers(corpus: Corpus, ceiling: int) -> Iterator[Finding]:
    for path, index in corpus.indexes.items():
        for pointer in index.pointers:
            if pointer.length > ceiling:
                use = Use(POINTER_LINE, pointer.length, ceiling)
                measure = f"this pointer has {use.size:,} characters"
                finding = _finding(CEILING, corpus.typed_path(path), use, measure, _REMEDIES[POINTER_LINE])
                yield finding._replace(line=pointer.line, subject=f"{POINTER_LINE} {pointer.targets[0]}")


def lock_faults(corpus: Corpus) -> Iterator[Finding]:
    quota, lock = corpus.quota, corpus.typed_path(kinds.QUOTA_FILE)
    if quota is None:
        return
    if quota.unreadable:
        yield unreadable(lock, quota.unreadable)
    for line, problem in quota.bad_lines:
        yield Finding("quota-syntax", ERROR, lock, problem, "correct that line", line, problem)
    for key in quota.unknown_keys:
        hint = f"the keys are {CHARS}, {NOTE_CHARS}, {POINTERS}, {POINTER_LINE} and {HALF_CHARS}HALF"
        yield Finding(
            "quota-unknown-key", WARNING, lock, f"unknown key {key}", hint, quota.settings[key].line
        )
