"""Find the best notes for a task, in all wired scopes.

Ask in your own words; punctuation is never syntax. A note scores relevance × confidence × (1 + usefulness).
`--mode prime` needs no query, and gives the most useful notes and the latest episodes.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.api.reading import Hits
from git_floppy.base.text import shorten
from git_floppy.git.repo import discover
from git_floppy.search import ranking
from git_floppy.verbs import _reading
from git_floppy.verbs._outcome import Outcome

EXAMPLE = 'git floppy recall "why is staging empty?" --limit 3'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="a question, or a few words")
    parser.add_argument("--mode", choices=("query", "prime"), default="query", help="default: query")
    _reading.add_query_options(parser, ranking.LIMIT)


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    hits = present(args, out, mode=args.mode)
    if args.mode == "prime":
        out.data["episodes"] = [episode.as_json() for episode in hits.episodes]
    for episode in hits.episodes:
        out.say(
            _reading.heading(episode, ["episode", episode.as_of, episode.outcome]),
            f"    {_reading.summary(episode)}",
        )
        out.say(*([f"    lesson: {shorten(episode.lesson, 300)}"] if episode.lesson else []))


def present(args: Namespace, out: Outcome, *, mode: str = "query", snippets: bool = False) -> Hits:
    query = " ".join(args.query) if args.query else None
    options = {name: getattr(args, name) for name in ("limit", "scope", "type", "at", "focus")}
    hits = Memory(discover()).recall(query, mode=mode, snippets=snippets, **options)
    results = []
    for hit in hits:
        out.say(_reading.full_heading(hit, hit.stale), f"    {hit.snippet or _reading.summary(hit)}")
        result = hit.as_json() | {
            "stale": [path._asdict() for path in hit.stale],
            "score": round(hit.score, 4),
        }
        results.append(result | {"snippet": hit.snippet} if snippets else result)
    out.data["results"] = results
    out.notice(*hits.findings, *hits.remarks, *([] if hits else ["no note matches"]))
    return hits
