"""List the episodes that are not yet distilled, each with a draft fact, or accept or dismiss some.

An accepted draft becomes a note that cites its episode. It stays in the episode's scope, which is usually
private, unless --scope says otherwise.
"""

from argparse import ArgumentParser, Namespace
from itertools import zip_longest

from git_floppy.api.fields import Given, missing_paths
from git_floppy.api.reading import EpisodeInfo
from git_floppy.api.writing import captured_note
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.paths import join
from git_floppy.base.text import one_line, shorten
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.lookup import Lookup
from git_floppy.formats import kinds
from git_floppy.layout.scope import SCOPE_NAMES
from git_floppy.learning import episodes
from git_floppy.learning.episodes import Episode
from git_floppy.memory import focus
from git_floppy.notes import remember
from git_floppy.notes.changeset import changing
from git_floppy.verbs import _reading, _writing
from git_floppy.verbs._outcome import Outcome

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
    with changing(catalog, *catalog.layout.usable_scopes) as change:
        accepted, dismissed = _named(catalog, args.accept), _named(catalog, args.dismiss)
        if both := [episode.entry.id for episode in accepted if episode in dismissed]:
            raise UsageError(f"{both[0]} is both accepted and dismissed", "name it once")
        text = None if args.text is None else _writing.text_or_stdin(args.text)
        captured = [
            remember.remember(change, _draft(catalog, episode, text, args, out)) for episode in accepted
        ]
        for episode, note in zip_longest([*accepted, *dismissed], captured):
            episodes.settle(change, episode.entry, note and note.ref)
    made = [captured_note(change, each) for each in captured]
    for written in made:
        _writing.report(written, out)
    out.notices = list(dict.fromkeys(out.notices))
    out.say(*(one_line(f"dismissed {episode.entry.id}") for episode in dismissed))
    out.data["accepted"] = [
        note.as_json() | {"episode": episode.entry.id, "action": note.action}
        for episode, note in zip(accepted, made, strict=True)
    ]
    out.data["dismissed"] = [episode.entry.id for episode in dismissed]


def _list(catalog: Catalog, out: Outcome) -> None:
    waiting = [EpisodeInfo(catalog, episode.entry) for episode in episodes.undistilled(catalog)]
    out.data["episodes"] = [
        episode.as_json()
        | {"draft": {"type": _DRAFT_TYPE, "text": episode.lesson} if episode.lesson else None}
        for episode in waiting
    ]
    for each in waiting:
        out.say(_reading.heading(each, [each.as_of, each.outcome]), f"    task: {_reading.summary(each)}")
        out.say(f"    draft {_DRAFT_TYPE}: {shorten(each.lesson, 600)}" if each.lesson else "    no lesson")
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


def _draft(
    catalog: Catalog, episode: Episode, text: str | None, args: Namespace, out: Outcome
) -> remember.Draft:
    entry, layout = episode.entry, catalog.layout
    if not (text := text or episode.lesson):
        raise FloppyError(f"{entry.id} has no lesson", "give the fact with --text, or use --dismiss")
    given = Given(**_writing.options(args))
    fields = {key: value for key, value in given.fields(layout).items() if value}
    out.notice(*missing_paths(fields.get("paths", []), fields.get("verified", [])))
    return remember.Draft(
        text,
        layout.scopes[args.scope or entry.scope].require(),
        join(entry.focus and focus.folder_of(entry.focus), given.checked_half(layout) or ""),
        given.stem,
        {"type": _DRAFT_TYPE, **fields, "provenance": [kinds.citation_of_episode(entry.path)]},
    )
