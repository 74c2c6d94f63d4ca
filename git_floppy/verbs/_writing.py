"""What the verbs that write notes share: the options for a note's fields, and saying what was written."""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import UsageError
from git_floppy.base.outcome import Outcome
from git_floppy.base.paths import below
from git_floppy.base.text import command, one_line
from git_floppy.layout.resolver import Layout
from git_floppy.memory.frontmatter import Value
from git_floppy.memory.notes import EVIDENCE, TYPES
from git_floppy.memory.writing import typed_text
from git_floppy.recall import capture, staleness
from git_floppy.recall.catalog import Catalog
from git_floppy.recall.entries import Entry


def add_fields(parser: ArgumentParser) -> None:
    parser.add_argument("--type", choices=TYPES, type=str.lower, metavar="TYPE", help=", ".join(TYPES))
    parser.add_argument("--name", help="the file's name, without .md")
    parser.add_argument("--description", metavar="TEXT", help="one line for the index and for recall")
    parser.add_argument("--tag", action="append", help="a tag; repeat it, or use commas")
    parser.add_argument(
        "--evidence", choices=EVIDENCE, type=str.lower, metavar="KIND", help=", ".join(EVIDENCE)
    )
    parser.add_argument("--half", help="a first-level folder of the scope")
    parser.add_argument("--path", action="append", help="a file, folder or pattern that the note is about")
    parser.add_argument("--shared", action="store_true", help="allow a note of type user in a shared scope")


def add_ids(parser: ArgumentParser, option: str, help: str) -> None:
    parser.add_argument(option, action="extend", nargs="+", default=[], metavar="IDS", help=help)


def fields_of(layout: Layout, args: Namespace, out: Outcome) -> dict[str, Value]:
    """The fields that were given. An empty one is there too, for `update` to remove it."""
    fields: dict[str, Value] = {}
    if args.description is not None:
        fields["description"] = typed_text(args.description).strip()
    fields |= {key: value for key in ("type", "evidence") if (value := getattr(args, key))}
    if args.tag is not None:
        tags = (" ".join(tag.split()) for given in args.tag for tag in typed_text(given).split(","))
        fields["tags"] = list(dict.fromkeys(filter(None, tags)))
    if args.path is not None:
        paths = list(dict.fromkeys(_code_path(layout, path) for path in args.path if path.strip()))
        fields |= {"paths": paths, "verified": verified(layout, paths, out)}
    return fields | {"shared": "true"} if args.shared else fields


def verified(layout: Layout, paths: list[str], out: Outcome) -> list[str]:
    digests = staleness.verify(layout, paths)
    present = {item.partition(" ")[2] for item in digests}
    out.notice(
        *(f"{one_line(path)} does not exist, so the note is stale" for path in paths if path not in present)
    )
    return digests


def report(catalog: Catalog, action: str, entry: Entry, out: Outcome) -> None:
    out.data |= entry.as_json() | {"action": action, "real_path": catalog.real_path(entry)}
    out.say(one_line(f"{action} {entry.id}  ({entry.path})"))


def report_capture(catalog: Catalog, captured: capture.Captured, out: Outcome) -> None:
    entry, similar, old = captured.entry, captured.similar, captured.superseded
    report(catalog, captured.action, entry, out)
    out.data |= {"similar": [similar.as_json()] if similar else [], "superseded": old and old.id}
    if old:
        out.say(one_line(f"archived {old.id}, which it supersedes"))
    if similar:
        fix = command("git", "floppy", "update", entry.id, "--supersedes", similar.id)
        out.notice(one_line(f"similar to {similar.id}: {similar.description}"))
        out.notice(one_line(f"both are kept; if the new one replaces it, run: {fix}"))


def _code_path(layout: Layout, argument: str) -> str:
    typed = layout.typed_path(typed_text(argument).strip())
    if not typed.isprintable() or below(typed, ".git") is not None:
        raise UsageError(f"{one_line(argument)} is not a path of the code", "give --path a file or a folder")
    return typed or "."
