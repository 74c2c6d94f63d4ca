"""Where a merge that knows only paths, as a forge's does, would put a branch's edits."""

from collections.abc import Iterator

from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import same_notes, text_lines, versions_around


def edits_bound_for_another(
    checkout: Checkout, base: str, tip: str, target: str
) -> Iterator[tuple[str, str]]:
    """Each edited path, with the other note that has it in `target`, or that is much like one gone there."""
    pairs = same_notes(*versions_around(checkout, changes.between(checkout.repo, base, tip)))
    edited = [was for was, now in pairs if was.path == now.path]
    before, after = versions_around(checkout, changes.between(checkout.repo, base, target) if edited else [])
    later, changed = {was.path: now for was, now in same_notes(before, after)}, {was.path for was in before}
    for was in (each for each in edited if each.path in changed):
        own, lines = later.get(was.path), text_lines(was.note)
        is_gone = not own or kinds.is_archived(own.path)
        for other in (each for each in after if each is not own and not kinds.is_archived(each.path)):
            is_alike = other.path not in changed and 2 * len(lines & text_lines(other.note)) > len(lines)
            if other.path == was.path or (is_gone and is_alike):
                yield was.path, other.path
