"""Propose notes to merge, notes to drop, and skills to write. It changes nothing.

Room is in characters, as the quota counts them.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.text import listing, one_line
from git_floppy.catalog.catalog import ACTIVE
from git_floppy.catalog.entries import NOTE
from git_floppy.learning import consolidation
from git_floppy.verbs import _reading
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy consolidate --scope project"
_SHOWN = 25


def add_arguments(parser: ArgumentParser) -> None:
    _reading.add_scope(parser, "only this scope")
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    catalog = _reading.catalog_for(args)
    notes = catalog.select(catalog.in_view(args.scope).and_where(applies=True, archived=False, kind=NOTE))
    active = [entry for entry in notes if catalog.state(entry) == ACTIVE]
    merges = consolidation.merges(catalog, active)
    drops = consolidation.drops(catalog, notes)
    skills = consolidation.skills(catalog, active)
    out.data |= {
        "merges": [
            {"ids": [e.id for e in m.notes], "overlap": round(m.overlap, 2), "frees": m.frees} for m in merges
        ],
        "drops": [
            {"id": d.note.id, "path": d.note.path, "reasons": d.reasons, "frees": d.note.chars} for d in drops
        ],
        "skills": [
            {"tag": s.tag, "ids": [e.id for e in s.notes], "usefulness": s.usefulness} for s in skills
        ],
    }
    _section(
        out,
        "merge: put both facts in the first with `git floppy update FIRST TEXT --supersedes SECOND`",
        [
            f"{m.notes[0].id} + {m.notes[1].id}: {m.overlap:.0%} alike, frees about {m.frees:,} characters"
            for m in merges
        ],
    )
    _section(
        out,
        "drop with `git floppy forget ID`, or confirm with `git floppy update ID --verified`",
        [f"{d.note.id}: {'; '.join(d.reasons)}; frees {d.note.chars:,} characters" for d in drops],
    )
    _section(
        out,
        "skills to write, from facts that recur and keep helping",
        [f"{skill.tag}: {listing(entry.id for entry in skill.notes)}" for skill in skills],
    )
    out.say(*([] if merges or drops or skills else ["nothing to propose"]))
    out.notice(*catalog.left_out())


def _section(out: Outcome, title: str, lines: list[str]) -> None:
    if lines:
        out.say(title, *(f"  {one_line(line)}" for line in lines[:_SHOWN]))
    if len(lines) > _SHOWN:
        out.say(f"  and {len(lines) - _SHOWN:,} more, which --json lists")
