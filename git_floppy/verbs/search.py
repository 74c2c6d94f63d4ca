"""Find notes as `recall` does, and show the text of each that matches."""

from argparse import ArgumentParser, Namespace

from git_floppy.base.outcome import Outcome
from git_floppy.catalog.entries import Entry
from git_floppy.search import ranking
from git_floppy.search.relevance import Query
from git_floppy.search.snippets import snippet
from git_floppy.verbs import _reading
from git_floppy.verbs.recall import present

EXAMPLE = "git floppy search MAX_RETRIES"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="a question, or a few words")
    _reading.add_query_options(parser, 10)


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    catalog = _reading.catalog_for(args)
    query = " ".join(args.query)
    weights = Query(catalog.cache, query).weights

    def matching_text(entry: Entry) -> str:
        body = catalog.text(entry)
        return snippet(body, weights) or snippet(entry.description, weights) or _reading.summary(entry)[:200]

    present(
        catalog, ranking.recall(catalog, query, args.limit, args.scope, args.type), args, out, matching_text
    )
