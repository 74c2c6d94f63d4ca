"""The guard's rules, applied as a note is written and while its writer can still mend it."""

from collections.abc import Iterator, Sequence

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, WARNING, Finding, condensed, errors_in
from git_floppy.base.paths import join
from git_floppy.base.text import command, one_line
from git_floppy.catalog.catalog import Catalog
from git_floppy.formats import kinds
from git_floppy.formats.markdown import conflict_marker
from git_floppy.formats.note import Note
from git_floppy.formats.quota import POINTERS
from git_floppy.git.branches import is_on_feature_branch
from git_floppy.layout.scope import PROJECT
from git_floppy.lint import ceilings
from git_floppy.lint.links import Links
from git_floppy.memory.withdrawals import MADE_PRIVATE, Withdrawals
from git_floppy.notes.note_change import NoteChange
from git_floppy.notes.staged import StagedFiles
from git_floppy.privacy.secrets import find_secrets


def refuse_faults(staged: StagedFiles, notes: Sequence[NoteChange], withdrawals: Withdrawals) -> None:
    """As in the guard, only what the change brings in counts: a note keeps its old faults when it moves."""
    layout = staged.layout
    corpora = {scope.name: staged.after(scope) for scope in layout.usable_scopes}
    links = {name: Links(layout, corpus, corpora) for name, corpus in corpora.items()}
    earlier = {n.new.typed: n.before.text for n in notes if n.new and n.before and not n.is_being_shared}
    for typed, data in staged.changed.items():
        ref = layout.scope_of(typed)
        if data is None or not kinds.is_markdown(typed) or (ref and kinds.is_index(ref.path)):
            continue
        judge = None if ref and ref.is_archived else links[ref.scope.name if ref else PROJECT]
        if found := list(faults(typed, staged.text(typed) or "", judge, withdrawals)):
            old = earlier.get(typed) or staged.text_before(typed) or ""
            known = {(f.rule, f.subject) for f in faults(typed, old, judge, withdrawals)}
            new = [finding for finding in found if (finding.rule, finding.subject) not in known]
            closed = {finding.line for finding in new if finding.rule == "private-link"}
            refuse(typed, [f for f in new if f.rule != MADE_PRIVATE or f.line not in closed])
    _refuse_ignored(notes)
    _refuse_unignored(notes)
    _refuse_edits_in_a_rebase(notes)


def faults(
    typed: str, text: str, links: Links | None = None, withdrawals: Withdrawals | None = None
) -> Iterator[Finding]:
    yield from find_secrets(text, typed) or _secret_value(typed, Note("", text))
    if line := conflict_marker(text):
        hint = "remove them or, if they are an example, put them in a code fence"
        yield Finding("conflict-markers", ERROR, typed, "these are conflict markers", hint, line)
    if links:
        yield from links.into_closed_scopes(typed, text)
        yield from links.to_withdrawn_notes(typed, text, withdrawals) if withdrawals is not None else ()


def _secret_value(typed: str, note: Note) -> list[Finding]:
    """A keyed fact assigns its text to its key."""
    key = note.value("key")
    return (
        [each._replace(line=None) for each in find_secrets(f"{key}: {note.body.strip()}", typed)]
        if key
        else []
    )


def refuse(typed: str, findings: Sequence[Finding]) -> None:
    causes = {"secret": "it would hold a secret", "conflict-markers": "it would hold conflict markers"}
    if findings:
        cause = causes.get(findings[0].rule, "not all of its readers could follow its links")
        raise FloppyError(f"{typed} was not written, because {cause}", findings=findings)


def _refuse_ignored(notes: Sequence[NoteChange]) -> None:
    arrivals = [ref for each in notes if (ref := each.is_at) and ref != each.old]
    for scope in {ref.scope for ref in arrivals}:
        for path in scope.ignored([ref.path for ref in arrivals if ref.scope == scope]):
            assert scope.repo
            options = ("-v", "--no-index", "--", join(scope.folder, path))
            why = command("git", "-C", scope.repo.top, "check-ignore", *options)
            hint = f"choose another --name or --half, or remove the ignore rule; this shows it: {why}"
            finding = Finding("ignored", ERROR, scope.typed_path(path), "git ignores this path", hint)
            raise FloppyError(
                f"{finding.path} was not written, because no commit would take it", None, [finding]
            )


def _refuse_unignored(notes: Sequence[NoteChange]) -> None:
    """A move would take a note out from under the rule that keeps it here."""
    moves = ((each.was_at, each.is_at) for each in notes if each.was_at and each.is_at)
    sources = [old for old, new in moves if old != new and not (old.scope.is_private or new.scope.is_private)]
    for scope in {ref.scope for ref in sources}:
        for path in scope.ignored([ref.path for ref in sources if ref.scope == scope]):
            hint = "to share it, remove the ignore rule first; to keep it to yourself, use --scope private"
            finding = Finding("ignored", ERROR, scope.typed_path(path), "git ignores this path", hint)
            raise FloppyError(
                f"{finding.path} was not moved, because a wrap would then take it", None, [finding]
            )


def _refuse_edits_in_a_rebase(notes: Sequence[NoteChange]) -> None:
    """`git rebase --abort` would discard it without a word. One that settles a conflict belongs there."""
    repos = {each.is_at.scope.repo for each in notes if each.is_at}
    rebasing = {repo for repo in repos if repo and repo.operation_under_way() == "rebase"}
    for each in notes:
        if not ((ref := each.is_at) and (repo := ref.scope.repo) and repo in rebasing):
            continue
        if each.before and conflict_marker(each.before.text):
            continue
        # A new note may take the path of one that has just been removed. A move leaves no other copy.
        is_move = each.was_at and not ref.scope.is_private and each.was_at != ref
        if is_move or repo.is_tracked(join(ref.scope.folder, ref.path)):
            hint = "finish the rebase first; if the change is a part of it, edit the file"
            raise FloppyError(f"{ref.typed} was not written, as aborting the rebase would undo that", hint)


def warnings(catalog: Catalog, staged: StagedFiles, notes: Sequence[NoteChange]) -> Iterator[Finding | str]:
    """What `wrap` would refuse, but is left written since the choice of remedy is the user's."""
    layout = catalog.layout
    written = [(ref, each.after) for each in notes if (ref := each.is_at) and each.after]
    project = staged.after(layout.project)
    errors: list[Finding] = []
    for ref, note in written:
        if note.is_personal and not ref.scope.is_private:
            fix = f"git floppy update {command(ref.id)} --shared (or --scope private)"
            yield one_line(f"a note about a person is committed only after: {fix}")
    if any(ref.scope.name == PROJECT for ref, _ in written):
        changed = staged.changed
        sizes = {
            e.within: e.chars for e in catalog.find(source=PROJECT, archived=False) if e.path not in changed
        }
        project.leave_unread({path: sizes[path] for path in project.note_paths if path in sizes})
        errors += [*ceilings.index_size(project, layout.config), *ceilings.quota_findings(project)]
        if any(each.subject == POINTERS for each in errors) and is_on_feature_branch(layout.repo):
            errors = [each for each in errors if each.subject != POINTERS]  # a wrap makes room for those
    elif names := [f"[[{kinds.stem(n.new.path)}" for n in notes if n.new and n.is_at and not n.old]:
        # A project's link that led nowhere is an error once a note of another scope has that name.
        links = Links(layout, project, {scope.name: staged.after(scope) for scope in layout.usable_scopes})
        for path, text in project.texts.items():
            if "[[" in text and any(name in text for name in names):
                errors += links.into_closed_scopes(project.typed_path(path), text)
    yield from condensed(error._replace(severity=WARNING) for error in errors_in(errors))
