"""Find the best notes for a task, in all wired scopes.

Ask in your own words; punctuation is never syntax. A note scores relevance × confidence × (1 + usefulness).
`--mode prime` needs no query, and gives the most useful notes and the latest episodes.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from git_floppy.base.errors import UsageError
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import shorten
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.search import ranking
from git_floppy.verbs import _reading

EXAMPLE = 'git floppy recall "why is staging empty?" --limit 3'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="a question, or a few words")
    parser.add_argument("--mode", choices=("query", "prime"), default="query", help="default: query")
    _reading.add_query_options(parser, ranking.LIMIT)


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    query = " ".join(args.query)
    if args.mode == "query" and not args.query:
        raise UsageError("recall needs a query", "give a question, or use --mode prime")
    catalog = _reading.catalog_for(args)
    if query.strip() or args.mode == "query":
        hits = ranking.recall(catalog, query, args.limit, args.scope, args.type)
    else:
        hits = ranking.prime(catalog, args.limit, args.scope, args.type)
    present(catalog, hits, args, out)
    if args.mode == "prime":
        _present_episodes(catalog, args, out)


def present(
    catalog: Catalog,
    hits: list[ranking.Hit],
    args: Namespace,
    out: Outcome,
    snippet: Callable[[Entry], str] | None = None,
) -> None:
    results = []
    described = _reading.described(catalog, [hit.entry for hit in hits], current=args.at is None)
    for hit, (heading, result) in zip(hits, described, strict=True):
        text = snippet(hit.entry) if snippet else _reading.summary(hit.entry)
        out.say(heading, f"    {text}")
        results.append(result | {"score": round(hit.score, 4)} | ({"snippet": text} if snippet else {}))
    out.data["results"] = results
    _reading.name_what_is_left_out(catalog, args, out)
    if not hits:
        out.notice("no note matches")


def _present_episodes(catalog: Catalog, args: Namespace, out: Outcome) -> None:
    from git_floppy.learning import episodes

    latest = [episodes.read(catalog, entry) for entry in ranking.latest_episodes(catalog, scope=args.scope)]
    out.data["episodes"] = [episode.as_json() for episode in latest]
    for entry, outcome, lesson, _ in latest:
        out.say(_reading.heading(entry, ["episode", entry.as_of, outcome]), f"    {_reading.summary(entry)}")
        out.say(*([f"    lesson: {shorten(lesson, 300)}"] if lesson else []))
