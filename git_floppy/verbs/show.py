"""Show a note or an episode: its text, its use, whether its code has changed, and its history from git."""

from argparse import ArgumentParser, Namespace

from git_floppy.base.outcome import Outcome
from git_floppy.base.text import count, one_line
from git_floppy.catalog.catalog import ACTIVE
from git_floppy.catalog.history import history
from git_floppy.catalog.lookup import ID_FORMS, Lookup
from git_floppy.memory import usage
from git_floppy.verbs import _reading

EXAMPLE = "git floppy show staging-resets"
_SHOWN_COMMITS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_FORMS)
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    catalog = _reading.catalog_for(args, orphaned=True)
    entry = Lookup(catalog).any(args.id)
    note, state, standing = catalog.read(entry), catalog.state(entry), catalog.standing(entry)
    ((heading, described),) = _reading.described(catalog, [entry])
    changes = history(catalog, entry)
    authors = list(dict.fromkeys(change.author for change in changes))
    wordings = [event.detail for event in standing.of(usage.REINFORCED) if event.detail]
    fields = note.frontmatter.fields if note.frontmatter else {}
    out.data |= described | {
        "name": note.name,
        "text": note.body.strip("\n"),
        "metadata": {
            key.removeprefix("metadata."): field.value
            for key, field in fields.items()
            if key.startswith("metadata.")
        },
        "real_path": catalog.real_path(entry),
        "state": state,
        "usage": standing.as_json() | {"wordings": wordings},
        "authors": authors,
        "history": [change._asdict() for change in changes],
    }
    out.say(heading, one_line(entry.path), "", note.text.rstrip("\n"), "")
    if state != ACTIVE:
        out.say(f"state: {state}; `git floppy recover` brings it back")
    out.say(
        f"usage: recalled {count(standing.recalled, 'time')}, used {standing.used}; "
        f"confidence {standing.confidence:g}, usefulness {standing.usefulness:g}"
    )
    out.say(*(one_line(f"also said as: {wording}") for wording in dict.fromkeys(wordings)))
    out.say(one_line(f"history, by {', '.join(authors)}:") if changes else "history: none in git")
    out.say(
        *(one_line(f"  {c.commit[:9]} {c.date} {c.author}: {c.subject}") for c in changes[:_SHOWN_COMMITS])
    )
    if len(changes) > _SHOWN_COMMITS:
        out.say(f"  and {len(changes) - _SHOWN_COMMITS:,} earlier")
    if catalog.focus and not entry.focus:
        namesakes = (fact for fact in catalog.focus_facts() if fact.stem == entry.stem)
        out.notice(*(f"focus {fact.focus} has its own: {fact.id}" for fact in namesakes))
