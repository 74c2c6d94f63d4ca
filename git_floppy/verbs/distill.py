"""List the episodes that are not yet distilled, each with a draft fact, or accept or dismiss some.

An accepted draft becomes a note that cites its episode. It stays in the episode's scope, which is usually
private, unless --scope says otherwise.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import Exit, FloppyError, UsageError
from git_floppy.base.outcome import Outcome
from git_floppy.base.paths import join
from git_floppy.base.text import one_line, shorten
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.lookup import Lookup
from git_floppy.layout.scope import SCOPE_NAMES
from git_floppy.learning import episodes
from git_floppy.learning.episodes import Episode
from git_floppy.memory import focus
from git_floppy.notes import remember
from git_floppy.notes.writing import text_or_stdin
from git_floppy.verbs import _reading, _writing

EXAMPLE = "git floppy distill\ngit floppy distill --accept 20261201-093000-412a7c1 --scope project"
_DRAFT_TYPE = "gotcha"


def add_arguments(parser: ArgumentParser) -> None:
    _writing.add_ids(parser, "--accept", "make notes of these episodes' drafts")
    _writing.add_ids(parser, "--dismiss", "mark these episodes as having nothing to keep")
    parser.add_argument("--text", help="with --accept: the fact, in place of the draft")
    _reading.add_scope(parser, f"with --accept: {', '.join(SCOPE_NAMES)}")
    _writing.add_fields(parser)
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return bool(args.accept or args.dismiss)


def run(args: Namespace, out: Outcome) -> None:
    if args.text is not None and not args.accept:
        raise UsageError("--text needs --accept", "give --accept the episode that the fact comes from")
    catalog = _reading.catalog_for(args, writing=writes(args))
    if not writes(args):
        _list(catalog, out)
        return
    accepted, dismissed = _named(catalog, args.accept), _named(catalog, args.dismiss)
    if both := [episode.entry.id for episode in accepted if episode in dismissed]:
        raise UsageError(f"{both[0]} is both accepted and dismissed", "name it once")
    drafts = [_draft(catalog, episode, args, out) for episode in accepted]
    made: list[dict[str, object]] = []
    for episode, draft in zip(accepted, drafts, strict=True):
        # Should this one be refused, the ones before it stay accepted.
        out.exit = Exit.PARTIAL if made else Exit.OK
        captured = _writing.remember(catalog, draft, out)
        episodes.settle(catalog, episode.entry, captured.entry)
        made.append(captured.entry.as_json() | {"episode": episode.entry.id, "action": captured.action})
    out.exit = Exit.OK
    for episode in dismissed:
        episodes.settle(catalog, episode.entry, None)
        out.say(one_line(f"dismissed {episode.entry.id}"))
    out.data |= {"accepted": made, "dismissed": [episode.entry.id for episode in dismissed]}


def _list(catalog: Catalog, out: Outcome) -> None:
    waiting = episodes.undistilled(catalog)
    out.data["episodes"] = [
        episode.as_json()
        | {"draft": {"type": _DRAFT_TYPE, "text": episode.lesson} if episode.lesson else None}
        for episode in waiting
    ]
    for entry, outcome, lesson, _ in waiting:
        out.say(_reading.heading(entry, [entry.as_of, outcome]), f"    task: {_reading.summary(entry)}")
        out.say(f"    draft {_DRAFT_TYPE}: {shorten(lesson, 600)}" if lesson else "    no lesson")
    if waiting:
        out.say("next: git floppy distill --accept ID [--scope project], or --dismiss ID")
    out.notice(*catalog.left_out(), *([] if waiting else ["no episode is waiting"]))


def _named(catalog: Catalog, lists: list[str]) -> list[Episode]:
    lookup = Lookup(catalog)
    entries = dict.fromkeys(lookup.episode(given) for ids in lists for given in ids.replace(",", " ").split())
    found = [episodes.read(catalog, lookup.to_change_live(entry.id)) for entry in entries]
    for episode in found:
        if episode.distilled == episodes.ACCEPTED:
            raise FloppyError(
                f"{episode.entry.id} is distilled already", "`git floppy distill` lists the others"
            )
    return found


def _draft(catalog: Catalog, episode: Episode, args: Namespace, out: Outcome) -> remember.Draft:
    entry, layout = episode.entry, catalog.layout
    text = episode.lesson if args.text is None else text_or_stdin(args.text)
    if not text:
        raise FloppyError(f"{entry.id} has no lesson", "give the fact with --text, or use --dismiss")
    given = {key: value for key, value in _writing.fields_of(layout, args, out).items() if value}
    return remember.Draft(
        text,
        layout.scopes[args.scope or entry.scope].require(),
        join(entry.focus and focus.folder_of(entry.focus), _writing.half_of(layout, args) or ""),
        _writing.stem_of(args),
        {"type": _DRAFT_TYPE, **given, "provenance": [f"episode {entry.stem}"]},
    )
