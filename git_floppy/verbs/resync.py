"""Throw the search cache away and build it again from the files.

It is never needed: every call checks the cache against the files.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.opening import open_memory
from git_floppy.base.errors import FloppyError
from git_floppy.base.text import count
from git_floppy.catalog.cache import cache_path
from git_floppy.catalog.catalog import open_catalog
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy resync"


def add_arguments(parser: ArgumentParser) -> None:
    pass


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    catalog = open_catalog(open_memory())
    catalog.cache.discard()
    notes = sum(not entry.archived for entry in catalog.everything())
    path = cache_path(catalog.layout)
    out.data |= {"notes": notes, "cache": path if catalog.cache.is_saved else None}
    out.notice(*catalog.left_out())
    if not catalog.cache.is_saved:
        raise FloppyError(
            f"{path} cannot be written, so each search reads every note",
            "set XDG_CACHE_HOME to a folder that can",
        )
    out.say(f"indexed {count(notes, 'note')} in {path}")
