"""Write one fact as a note, dated today, and add its pointer to the index.

Text that a note of the same scope already says reinforces that note. No other note is ever overwritten.
A note of type `user` goes to the private scope unless --scope says otherwise.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import UsageError
from git_floppy.base.outcome import Outcome
from git_floppy.base.paths import join
from git_floppy.base.text import command
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.catalog.lookup import Lookup
from git_floppy.layout.scope import PRIVATE, SCOPE_NAMES, Scope
from git_floppy.memory import focus
from git_floppy.notes import remember
from git_floppy.verbs import _reading, _writing

EXAMPLE = 'git floppy remember "A cron job wipes staging each Sunday" --type gotcha --path ops/reset.sh'


def add_arguments(parser: ArgumentParser) -> None:
    _writing.add_text(parser, "the fact")
    _reading.add_scope(parser, f"{', '.join(SCOPE_NAMES)} (default: project)")
    _writing.add_fields(parser)
    parser.add_argument("--machine", action="store_true", help="it is true only on this machine")
    parser.add_argument("--workplace", action="store_true", help="it is true only at this workplace")
    parser.add_argument("--supersedes", metavar="ID", help="archive the note that this one replaces")
    parser.add_argument("--key", help="make it the one value of a key, such as test.command")
    parser.add_argument("--replace", action="store_true", help="with --key: change the value that it has")
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    if args.replace and args.key is None:
        raise UsageError("--replace needs --key", "to replace any other note, use --supersedes ID")
    if (text := _writing.text_of(args)) is None:
        raise UsageError("remember needs a text", "give the fact as an argument, or - to read standard input")
    catalog = _reading.catalog_for(args, writing=True)
    fields = {key: value for key, value in _writing.fields_of(catalog.layout, args, out).items() if value}
    if args.key is not None:
        fields["key"] = remember.checked_key(args.key)
    stem = _writing.stem_of(args)
    old = Lookup(catalog).to_supersede(args.supersedes) if args.supersedes else None
    scope, folder = _scope(catalog, args, old), _folder(catalog, args, old)
    draft = remember.Draft(text, scope, folder, stem, fields, old, args.replace)
    captured = _writing.remember(catalog, draft, out)
    entry = captured.entry
    if captured.action == remember.REINFORCED:
        if stem or fields.keys() - {"type", "key"} or args.type not in (None, entry.type):
            out.notice(f"its name and fields stay; to change them: git floppy update {command(entry.id)}")
    elif stem and stem != entry.stem:
        why = (
            "a key keeps its file"
            if captured.action == remember.REPLACED
            else f"the name {stem} was not free"
        )
        out.notice(f"{why}, so the note is {entry.stem}")


def _scope(catalog: Catalog, args: Namespace, old: Entry | None) -> Scope:
    """A successor stays where its note was, so that a private fact does not become a shared one."""
    usual = old.scope if old else focus.usual_scope(catalog.layout, catalog.focus).name
    if args.type == "user" and not catalog.layout.scopes[usual].is_private:
        usual = PRIVATE
    return catalog.layout.scopes[args.scope or usual].require()


def _folder(catalog: Catalog, args: Namespace, old: Entry | None) -> str:
    if old and not (args.machine or args.workplace or args.half is not None):
        return old.within.rpartition("/")[0]
    config = catalog.layout.config
    if args.workplace and not config.workplace_key:
        raise UsageError(
            "--workplace needs a workplace_key", "run: git floppy config set --user workplace_key NAME"
        )
    return join(
        focus.folder_of(catalog.focus.name) if catalog.focus else "",
        f"workplaces/{config.workplace_key}" if args.workplace else "",
        f"machines/{config.machine}" if args.machine else "",
        _writing.half_of(catalog.layout, args) or "",
    )
