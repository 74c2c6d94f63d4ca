"""List what was added, changed, moved and removed, note by note and newest first.

Each line has the day and the author and, where a commit or the note tells, the branch and the agent
application. With an id it follows that note through its renames, and back into the code's history if
the memory has moved to a store. What is not committed yet is in `git floppy status`.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.base.text import one_line, shorten
from git_floppy.git.repo import discover
from git_floppy.verbs._outcome import Outcome

EXAMPLE = 'git floppy log --since "2 weeks ago"\ngit floppy log staging-resets -p'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="only this note, which may be gone")
    parser.add_argument("--since", metavar="WHEN", help='a date, yesterday, or a span such as "3 days"')
    parser.add_argument("-p", "--patch", action="store_true", help="show the lines that changed")
    parser.add_argument("--incoming", action="store_true", help="ask the remote what a sync would bring")


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    log = Memory(discover()).log(args.id, since=args.since, patch=args.patch, incoming=args.incoming)
    for each in log:
        name = f"{each.previous_id} -> {each.id}" if each.previous_id else each.id
        labels = [each.author, each.branch and f"branch {each.branch}", each.agent and f"with {each.agent}"]
        who = "; ".join(filter(None, [*labels, each.commit[:9]]))
        out.say(one_line(f"{each.date[:10]} {each.action:<7} {name}  ({who})"))
        out.say(*([one_line(f"    {shorten(each.description, 120)}")] if each.description else []))
        if each.patch is not None:
            out.say(
                one_line(f"    commit: {each.subject}"),
                *(f"    {x}" for x in each.patch.split("\n")[:-1]),
                "",
            )
    out.data["changes"] = [each._asdict() for each in log]
    out.notice(
        *log.findings,
        *([] if log else ["nothing is incoming" if args.incoming else "no commit changes a note"]),
    )
