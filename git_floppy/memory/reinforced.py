"""Facts that were said again here after a teammate had taken them out. No merge sees a reinforcement."""

from collections.abc import Iterator

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.layout.scope import PRIVATE
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import same_notes, text_lines, versions_around
from git_floppy.memory.usage import Tallies


def reinforced_meanwhile(checkout: Checkout, old: str, new: str) -> Iterator[Finding]:
    repo, tallies = checkout.repo, Tallies(checkout.layout.scopes[PRIVATE].root)
    before, after = versions_around(checkout, changes.between(repo, old, new)) if tallies else ([], [])
    later = {was.path: now for was, now in same_notes(before, after)}
    for was in (each for each in before if not kinds.is_archived(each.path)):
        times = [each.at for each in tallies.of(was.note.uid or was.implied_uid) if each.gain.reinforced]
        now = later.get(was.path)
        is_kept = now and not kinds.is_archived(now.path) and text_lines(was.note) <= text_lines(now.note)
        if times and not is_kept and max(times) > 1000 * (changes.last_changed(repo, new, was.path) or 0):
            message = "someone changed or removed this before you last remembered or used it"
            show = command(*checkout.git_command, "show", f"{old[:12]}:{was.path}")
            hint = f"if it still holds, remember it again; `{show}` has its words"
            yield Finding("reinforced-meanwhile", WARNING, checkout.typed(was.path), message, hint)
