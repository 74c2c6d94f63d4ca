"""Which rules apply to which scope."""

from collections.abc import Collection, Iterator

from git_floppy.base.errors import Unreadable
from git_floppy.base.findings import ERROR, Finding
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT
from git_floppy.lint import ceilings, notes, pointers
from git_floppy.lint.links import Links
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.views.disk import read_file
from git_floppy.views.view import as_text


def lint_corpus(
    layout: Layout, scope: str, corpus: Corpus, changed: Collection[str] | None = None
) -> list[Finding]:
    """Errors anywhere in a scope, and warnings. With `changed`, only those files are warned about."""
    links = Links(layout, scope, corpus)
    chosen = [note for path, note in corpus.notes.items() if changed is None or path in changed]
    findings = [
        *notes.damage(corpus),
        *(
            f
            for path, text in corpus.texts.items()
            for f in links.into_closed_scopes(corpus.typed_path(path), text)
        ),
        *notes.flaws(corpus, chosen, layout.config.note_stale_days),
        *links.dangling(chosen),
    ]
    if scope != PROJECT:
        return findings
    findings += [
        *pointers.dead_pointers(corpus),
        *ceilings.index_size(corpus, layout.config),
        *ceilings.quota_findings(corpus),
    ]
    if changed is None:
        extra = (pointers.dead_outside_links(corpus), pointers.orphans(corpus), ceilings.missing_lock(corpus))
        return findings + [finding for found in extra for finding in found]
    if chosen:
        findings += pointers.orphans(corpus)
    untouched = {corpus.typed_path(path) for path in corpus.texts if path not in changed}
    return [finding for finding in findings if finding.severity == ERROR or finding.path not in untouched]


def lint_status(layout: Layout, corpus: Corpus, text: str | Unreadable | None) -> Iterator[Finding]:
    """The rules for the team's status file; `corpus` is the project's."""
    typed = layout.config.statuses_now
    if isinstance(text, Unreadable):
        yield notes.unreadable(typed, text)
    elif text:
        yield from notes.conflict_markers(typed, text)
        yield from ceilings.status_size(typed, text, layout.config)
        yield from Links(layout, PROJECT, corpus).into_closed_scopes(typed, text)


def lint_memory(layout: Layout) -> tuple[list[Finding], dict[str, Corpus]]:
    """Every rule over every scope as it is on disk. Also returns what was read, by scope."""
    corpora = {scope.name: open_corpus(layout, scope) for scope in layout.usable_scopes}
    findings = [f for name, corpus in corpora.items() for f in lint_corpus(layout, name, corpus)]
    findings += lint_status(layout, corpora[PROJECT], status_text(layout))
    return findings, corpora


def status_text(layout: Layout) -> str | Unreadable | None:
    return as_text(read_file(layout.real_path(layout.config.statuses_now)))
