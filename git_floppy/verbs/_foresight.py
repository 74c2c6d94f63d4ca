"""What `wrap` would refuse, said as the note is written and while its writer can still mend it."""

from collections.abc import Iterable

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding, condensed, errors_in
from git_floppy.base.outcome import Outcome
from git_floppy.base.paths import below
from git_floppy.base.text import command, one_line
from git_floppy.catalog.catalog import Catalog
from git_floppy.formats.note import Note
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT, Scope
from git_floppy.lint import ceilings
from git_floppy.lint.links import Links
from git_floppy.memory.corpus import open_corpus


def refuse_closed_links(layout: Layout, scope: Scope, path: str, *texts: object) -> None:
    """`texts` are the user's words for the file at `path`; None stands for any that were not given."""
    links, typed = Links(layout, scope.name, open_corpus(layout, scope)), scope.typed_path(path)
    for text in filter(None, texts):
        if findings := list(links.into_closed_scopes(typed, str(text))):
            message = f"{typed} was not written, because not all of its readers could follow its links"
            raise FloppyError(message, findings=findings)


def warn(catalog: Catalog, written: Iterable[tuple[Scope, Note]], out: Outcome) -> None:
    """These leave the notes written, since the choice of remedy is the user's."""
    shared = [(scope, note) for scope, note in written if not scope.is_private]
    for scope, note in shared:
        if note.is_personal:
            note_id = below(scope.typed_path(note.path[:-3]), catalog.layout.config.memory_dir) or ""
            fix = f"git floppy update {command(note_id)} --shared (or --scope private)"
            out.notice(one_line(f"a note about a person is committed only after: {fix}"))
    if any(scope.name == PROJECT for scope, _ in shared):
        _warn_of_size(catalog, out)


def warn_of_links_to(layout: Layout, stem: str, out: Outcome) -> None:
    """A project's `[[link]]` that led nowhere is an error once a note of another scope has that name."""
    corpus = open_corpus(layout, layout.project)
    links = Links(layout, PROJECT, corpus)
    for path, text in corpus.texts.items():
        if f"[[{stem}" in text:
            _warn_of(links.into_closed_scopes(corpus.typed_path(path), text), out)


def _warn_of_size(catalog: Catalog, out: Outcome) -> None:
    layout = catalog.layout
    corpus = open_corpus(layout, layout.project)
    if corpus.quota:
        corpus.leave_unread(
            {e.within: e.chars for e in catalog.everything() if e.source == PROJECT and not e.archived}
        )
    _warn_of([*ceilings.index_size(corpus, layout.config), *ceilings.quota_findings(corpus)], out)


def _warn_of(findings: Iterable[Finding], out: Outcome) -> None:
    out.notice(*condensed(error._replace(severity=WARNING) for error in errors_in(findings)))
