"""What the verbs that write notes share: their options, and making a note of them."""

import os
from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import UsageError
from git_floppy.base.outcome import Outcome
from git_floppy.base.paths import below
from git_floppy.base.text import one_line
from git_floppy.catalog.catalog import Catalog
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.note import EVIDENCE, TYPES
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT
from git_floppy.memory.digests import verify
from git_floppy.notes import naming
from git_floppy.notes import remember as capture
from git_floppy.notes.writing import text_or_stdin, typed_text
from git_floppy.verbs import _foresight, _replies


def add_text(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("body", nargs="?", metavar="TEXT", help=f"{what}; - reads it from standard input")
    parser.add_argument("--text", help="the same, as an option")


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


def text_of(args: Namespace) -> str | None:
    texts = [text for text in (args.body, args.text) if text is not None]
    if len(texts) > 1:
        raise UsageError("the text is given twice", "give TEXT or --text")
    return text_or_stdin(texts[0]) if texts else None


def stem_of(args: Namespace) -> str | None:
    return None if args.name is None else naming.stem_for(typed_text(args.name))


def half_of(layout: Layout, args: Namespace) -> str | None:
    return None if args.half is None else naming.checked_half(layout, typed_text(args.half))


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
        given = (
            part for path in args.path for part in ([path] if os.path.lexists(path) else path.split(","))
        )
        paths = list(dict.fromkeys(_code_path(layout, path) for path in given if path.strip()))
        fields |= {"paths": paths, "verified": verified(layout, paths, out)}
    return fields | {"shared": "true"} if args.shared else fields


def verified(layout: Layout, paths: list[str], out: Outcome) -> list[str]:
    digests = verify(layout, paths)
    present = {item.partition(" ")[2] for item in digests}
    out.notice(
        *(f"{one_line(path)} does not exist, so the note is stale" for path in paths if path not in present)
    )
    return digests


def remember(catalog: Catalog, draft: capture.Draft, out: Outcome) -> capture.Captured:
    words = (draft.text, draft.fields.get("description"))
    _foresight.refuse_closed_links(catalog.layout, draft.scope, draft.path, *words)
    captured = capture.remember(catalog, draft)
    _replies.report_capture(catalog, captured, out)
    if draft.stem and draft.scope.name != PROJECT:
        _foresight.warn_of_links_to(catalog.layout, captured.entry.stem, out)
    return captured


def _code_path(layout: Layout, argument: str) -> str:
    typed = layout.typed_path(typed_text(argument).strip())
    if not typed.isprintable() or below(typed, ".git") is not None:
        raise UsageError(f"{one_line(argument)} is not a path of the code", "give --path a file or a folder")
    return typed or "."
