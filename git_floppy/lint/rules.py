"""Which rules apply to which scope."""

from collections.abc import Collection, Iterator

from git_floppy.base.errors import Unreadable
from git_floppy.base.findings import ERROR, Finding, errors_in
from git_floppy.base.paths import below
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON_SHARED, PROJECT
from git_floppy.lint import ceilings, notes, pointers
from git_floppy.lint.cache import LintCache
from git_floppy.lint.links import Links
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.memory.interrupted import steady_memory
from git_floppy.views.disk import read_file
from git_floppy.views.view import as_text


def lint_corpus(layout: Layout, corpus: Corpus) -> list[Finding]:
    findings = _note_findings(layout, Links(layout, corpus), corpus, list(corpus.notes.values()))
    findings += notes.repeated_uids(corpus)
    findings += notes.repeated_keys(corpus)
    findings += notes.damage_beside_the_notes(corpus, set(corpus.files).difference(corpus.note_paths))
    if corpus.scope == PROJECT:
        findings += [*_project_findings(layout, corpus), *pointers.dead_outside_links(corpus)]
        findings += ceilings.missing_lock(corpus)
    return findings


def lint_change(layout: Layout, corpus: Corpus, changed: Collection[str]) -> list[Finding]:
    """The errors anywhere in a scope, but only the warnings that concern the changed files or the whole."""
    links = Links(layout, corpus)
    cache = LintCache(layout, corpus, links)
    corpus.leave_unread(cache.sizes(changed))
    findings = _note_findings(
        layout, links, corpus, [n for path, n in corpus.notes.items() if path in changed]
    )
    findings += notes.damage_beside_the_notes(corpus, changed)
    cache.record({finding.path for finding in errors_in(findings)})
    if corpus.scope == PROJECT:
        findings += _project_findings(layout, corpus)
    elif corpus.scope == COMMON_SHARED:  # a pointer would publish what its note was about
        findings += pointers.dead_pointers(corpus, layout.repo.top)

    def is_relevant(finding: Finding) -> bool:
        path = below(finding.path or "", corpus.typed)
        return finding.severity == ERROR or path in changed or path == kinds.QUOTA_FILE

    return list(filter(is_relevant, findings))


def _note_findings(layout: Layout, links: Links, corpus: Corpus, to_advise: list[Note]) -> list[Finding]:
    findings = list(notes.damage(corpus))
    for path, text in corpus.texts.items():
        findings += links.into_closed_scopes(corpus.typed_path(path), text)
    return [
        *findings,
        *notes.flaws(corpus, to_advise, layout.config.note_stale_days),
        *links.dangling(to_advise),
    ]


def _project_findings(layout: Layout, corpus: Corpus) -> list[Finding]:
    return [
        *pointers.dead_pointers(corpus, layout.repo.top),
        *pointers.orphans(layout, corpus),
        *ceilings.index_size(corpus, layout.config),
        *ceilings.quota_findings(corpus),
    ]


def lint_status(layout: Layout, corpus: Corpus, text: str | Unreadable | None) -> Iterator[Finding]:
    """The rules for the team's status file; `corpus` is the project's."""
    typed = layout.config.statuses_now
    if isinstance(text, Unreadable):
        yield notes.unreadable(typed, text)
    elif text:
        yield from notes.conflict_markers(typed, text)
        yield from ceilings.status_size(typed, text, layout.config)
        yield from Links(layout, corpus).into_closed_scopes(typed, text)


def lint_memory(layout: Layout) -> tuple[list[Finding], dict[str, Corpus]]:
    """Every rule over every scope as it is on disk. Also returns what was read, by scope."""
    with steady_memory(layout):
        corpora = {scope.name: open_corpus(layout, scope) for scope in layout.usable_scopes}
        findings = [f for corpus in corpora.values() for f in lint_corpus(layout, corpus)]
        findings += lint_status(layout, corpora[PROJECT], status_text(layout))
    return findings, corpora


def status_text(layout: Layout) -> str | Unreadable | None:
    return as_text(read_file(layout.real_path(layout.config.statuses_now)))
