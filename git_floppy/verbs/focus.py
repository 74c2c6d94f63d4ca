"""Give one strand of work its own instructions, facts and choice of notes, in `focus/NAME/`.

Other verbs work within a focus when given --focus NAME, or FLOPPY_FOCUS. One is never guessed.
"""

from argparse import ArgumentParser, Namespace
from collections import Counter

from git_floppy.api.notes import NoteInfo
from git_floppy.api.opening import open_memory
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.text import count, one_line, shorten
from git_floppy.catalog.catalog import open_catalog
from git_floppy.catalog.lookup import Lookup
from git_floppy.formats import kinds
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT
from git_floppy.memory import focus
from git_floppy.notes.changeset import changing
from git_floppy.notes.edit import facts_of
from git_floppy.notes.selections import selection_text
from git_floppy.privacy.audience import may_name
from git_floppy.verbs import _reading, _writing
from git_floppy.verbs._outcome import Outcome

EXAMPLE = """\
git floppy focus new billing "Never rewrite a paid invoice."
git floppy remember --focus billing --key test.command "Run make test-ledger"
git floppy focus show billing"""


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    new = actions.add_parser("new", help="make a focus")
    new.add_argument("name", metavar="NAME", help="letters, digits, underscores and hyphens")
    new.add_argument("text", nargs="?", metavar="TEXT", help="its instructions; - reads standard input")
    _writing.add_ids(new, "--select", "the only general notes that it sees; '' for none")
    _reading.add_scope(new, "where to keep it (default: project)")
    actions.add_parser("list", help="name every focus, also those with only facts left")
    show = actions.add_parser("show", help="check a focus and print it")
    show.add_argument("name", nargs="?", metavar="NAME", help="default: $FLOPPY_FOCUS")


def writes(args: Namespace) -> bool:
    return bool(args.action == "new")


def run(args: Namespace, out: Outcome) -> None:
    layout = open_memory(writing=writes(args))
    if args.action == "new":
        _new(layout, args, out)
    elif args.action == "show":
        _show(layout, args.name, out)
    else:
        _list(layout, out)


def _new(layout: Layout, args: Namespace, out: Outcome) -> None:
    name, scope = focus.checked_name(args.name), layout.scopes[args.scope or PROJECT].require()
    path, listed = (f"{focus.folder_of(name)}/{file}" for file in (kinds.FOCUS_FILE, focus.SELECTION_FILE))
    text = f"# {name}\n" if args.text is None else f"{_writing.text_or_stdin(args.text)}\n"
    focus.check_size(scope.typed_path(path), len(text.encode()))
    catalog = open_catalog(layout)
    selected = Lookup(catalog).notes(args.select)
    if closed := [entry.id for entry in selected if not may_name(scope.name, entry.scope)]:
        raise FloppyError(f"a shared focus cannot select {closed[0]}", "add --scope private")
    selection = selection_text(entry.path[len(layout.config.memory_dir) + 1 :] for entry in selected)
    focus.check_selection(layout, name, focus.parse_selection(selection, "--select"), "--select")
    with changing(catalog, scope) as change:
        # Names that differ only in letter case are one folder on some file systems.
        for other in focus.names(layout):
            if other.casefold() == name.casefold() and (place := focus.locate(layout, other)):
                raise FloppyError(f"focus {other} exists already", f"edit {place[0]}/{kinds.FOCUS_FILE}")
        if args.select:
            change.files.write(scope.typed_path(listed), selection)
        change.files.write(scope.typed_path(path), text)
        if not scope.is_private:
            change.retraction.release_focus(path, text)
    out.data |= {"name": name, "path": scope.typed_path(path), "real_path": scope.real_path(path)}
    out.say(f"created focus {name}; its instructions are in {scope.typed_path(path)}")


def _show(layout: Layout, given: str | None, out: Outcome) -> None:
    if (name := focus.chosen_name(given)) is None:
        raise UsageError("focus show needs a name", "`git floppy focus list` gives the names")
    loaded = focus.load_focus(layout, name)
    catalog = open_catalog(layout, loaded)
    focus.check_facts(name, facts_of(catalog, name))
    facts = {entry: catalog.text(entry) for entry in catalog.focus_facts()}
    out.data |= {
        "name": name,
        "instructions": loaded.instructions,
        "notes": loaded.selection,
        "facts": [NoteInfo(catalog, entry).as_json() | {"text": text} for entry, text in facts.items()],
    }
    selection = "all general notes" if loaded.selection is None else ", ".join(loaded.selection) or "none"
    out.say(loaded.instructions.rstrip("\n"), "", f"notes: {selection}", "facts:" if facts else "facts: none")
    out.say(
        *(one_line(f"  {entry.key or entry.stem}: {shorten(text, 300)}") for entry, text in facts.items())
    )


def _list(layout: Layout, out: Outcome) -> None:
    facts = Counter(entry.focus for entry in open_catalog(layout).everything() if not entry.archived)
    listed = []
    for name in sorted({*focus.names(layout), *filter(None, facts)}):
        orphaned, problem = False, None
        try:
            orphaned = focus.locate(layout, name) is None
            if not orphaned:
                focus.load_focus(layout, name)
        except FloppyError as error:
            problem = error.message
        remark = (
            f"invalid: {problem}" if problem else "orphaned: its instructions are gone" if orphaned else ""
        )
        out.say(one_line(f"{name}  ({'; '.join(filter(None, [count(facts[name], 'fact'), remark]))})"))
        listed.append({"name": name, "facts": facts[name], "orphaned": orphaned, "problem": problem})
    out.data["focuses"] = listed
    out.notice(*([] if listed else ["there is no focus; `git floppy focus new NAME` makes one"]))
