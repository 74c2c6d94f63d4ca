"""Count the notes by scope, type and state, and name the files that cannot be read."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from git_floppy.api.opening import open_memory
from git_floppy.base.text import count, one_line
from git_floppy.catalog.catalog import STATES, open_catalog
from git_floppy.catalog.entries import EPISODE
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy stats"


def add_arguments(parser: ArgumentParser) -> None:
    pass


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    catalog = open_catalog(open_memory())
    everything = catalog.everything()
    notes = [entry for entry in everything if not entry.archived]
    episodes = len(catalog.find(kind=EPISODE, archived=False))
    tables = {
        "scope": {s.name: sum(e.scope == s.name for e in notes) for s in catalog.layout.usable_scopes},
        "type": dict(Counter(entry.type or "untyped" for entry in notes).most_common()),
        "state": dict.fromkeys(STATES, 0) | dict(Counter(map(catalog.state, everything))),
    }
    out.say(f"{count(len(notes), 'note')}, {count(episodes, 'episode')}")
    for name, table in tables.items():
        out.say(one_line(f"by {name}: {', '.join(f'{key} {n:,}' for key, n in table.items()) or 'none'}"))
        out.data[f"by_{name}"] = table
    out.data |= {
        "notes": len(notes),
        "episodes": episodes,
        "unreadable": [f.path for f in catalog.unreadable()],
    }
    out.report(catalog.left_out())
