"""Wire `public_repo` or `memory_branch`, which holds this project's memory in place of the code's.

Run it once on each machine; worktrees and further clones need no step of their own. It clones or
updates the store, links the project's folder into `agents_memory_dir`, and proves that a write arrives.
--leave copies the notes back into this repository and unsets the store, which keeps their history.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.opening import open_memory
from git_floppy.base.text import count, redacted
from git_floppy.setup.leave import leave
from git_floppy.verbs import _wiring
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy store\ngit floppy store --migrate\ngit floppy store --leave"


def add_arguments(parser: ArgumentParser) -> None:
    _wiring.add_options(parser, may_leave=True)


def writes(args: Namespace) -> bool:
    return not args.check


def run(args: Namespace, out: Outcome) -> None:
    if not args.leave:
        _wiring.wire_or_check(args, out, private=False)
        return
    store, written = leave(open_memory(writing=True))
    out.say(f"copied {count(len(written), 'file')} out of {store}, which keeps its copy and their history")
    _wiring.say_next_step(open_memory(), out)
    out.data |= {"written": written, "url": redacted(store.url)}
