"""Change a note's text or fields, rename it, or move it to another half or scope.

Its pointer, the links to it and its usage follow. A link that shared memory may not have becomes plain text.
--tag and --path replace the whole list, and an empty value removes a field. Other keys stay as they are.
"""

from argparse import ArgumentParser, Namespace
from datetime import date

from git_floppy.base.errors import UsageError
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import listing, one_line
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import NOTE, Entry, lines_of
from git_floppy.catalog.history import history
from git_floppy.catalog.lookup import ID_FORMS, Lookup
from git_floppy.formats.frontmatter import Value
from git_floppy.layout.scope import SCOPE_NAMES
from git_floppy.notes import archive, edit, move
from git_floppy.notes.writing import memory_locks
from git_floppy.verbs import _foresight, _reading, _replies, _writing

EXAMPLE = """\
git floppy update staging-resets "Staging is wiped each Friday"
git floppy update my-editor --scope private"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_FORMS)
    _writing.add_text(parser, "the new text")
    _reading.add_scope(parser, f"move it to {', '.join(SCOPE_NAMES)}")
    _writing.add_fields(parser)
    parser.add_argument(
        "--verified", action="store_true", help="it is still true today, of the code as it is"
    )
    parser.add_argument("--supersedes", metavar="ID", help="archive the note that this one replaces")
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    body = _writing.text_of(args)
    catalog = _reading.catalog_for(args, writing=True)
    layout = catalog.layout
    fields = _writing.fields_of(layout, args, out)
    is_moving = any(value is not None for value in (args.scope, args.name, args.half))
    if not (body or fields or is_moving or args.verified or args.supersedes):
        raise UsageError("there is nothing to change", "see: git floppy update -h")
    entry = Lookup(catalog).to_change_live(args.id)
    scope = layout.scopes[args.scope or entry.scope]
    with memory_locks(layout, scope):
        catalog.refresh()
        entry = Lookup(catalog).to_change_live(entry.id)
        old = Lookup(catalog).to_supersede(args.supersedes) if args.supersedes else None
        if old == entry:
            raise UsageError("a note cannot supersede itself", "give --supersedes the id of the older note")
        if old:
            fields |= archive.supersedes_field(catalog, scope, old)
        if args.verified:
            fields = _renewal(catalog, entry, out) | fields
        updated = _apply(catalog, entry, body, fields, args, out)
        reselections = archive.supersede(catalog, old, updated) if old else []
    catalog.refresh()
    _replies.report(catalog, "updated", updated, out)
    _replies.report_superseded(old, reselections, out)


def _renewal(catalog: Catalog, entry: Entry, out: Outcome) -> dict[str, Value]:
    digests = _writing.verified(catalog.layout, lines_of(entry.paths), out)
    return {"as_of": date.today().isoformat(), "verified": digests}


def _apply(
    catalog: Catalog, entry: Entry, body: str | None, fields: dict[str, Value], args: Namespace, out: Outcome
) -> Entry:
    stem, half = _writing.stem_of(args), _writing.half_of(catalog.layout, args)
    scope, path = catalog.layout.scopes[args.scope or entry.scope], move.new_path(entry, stem, half)
    fields = fields | {"name": stem} if stem else fields
    if (scope.name, path) == (entry.scope, entry.within):
        _foresight.refuse_closed_links(catalog.layout, scope, path, body, fields.get("description"))
        return edit.edit(catalog, entry, body, fields)
    if entry.kind != NOTE:
        raise UsageError(f"{entry.id} is not a note, so it cannot be moved", "distill it into one")
    mover = move.move_note(catalog, entry, scope, path, body, fields)
    out.data |= {"previous_id": entry.id, "relinked": list(mover.relinked)}
    if followed := [typed for typed in mover.relinked if typed not in mover.relinker.unlinked]:
        out.notice(f"links now follow it in {listing(followed)}")
    _replies.report_unlinked(mover.relinker.unlinked, out)
    _replies.report_main_copy(catalog, entry, out)
    if scope.is_private and not catalog.scope(entry).is_private and history(catalog, entry):
        out.notice(one_line(f"{entry.path} was committed: what was pushed stays readable in the history"))
    return catalog.entry_at(scope, path)
