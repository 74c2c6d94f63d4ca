"""Our merge, as the driver of a plain `git merge`, `rebase` or `pull`."""

from git_floppy.base import files
from git_floppy.base.errors import Exit
from git_floppy.base.findings import Finding
from git_floppy.formats.file_merge import Preferences, merge_bytes
from git_floppy.formats.keyed_merge import Conflict
from git_floppy.git.text_merge import merge_lines
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.files import dropped_pointers, kind_of


def merge_for_git(
    checkout: Checkout, base: str, ours: str, theirs: str, path: str
) -> tuple[Exit, list[Finding]]:
    """Writes the result over `ours`. On a conflict it has git's markers, which the user expects here."""
    was, mine, other = (files.read_bytes(file, limit=None) or b"" for file in (base, ours, theirs))
    preferences = Preferences()
    try:
        merged, is_clean = merge_bytes(kind_of(checkout, path), (was, mine, other), preferences), True
    except Conflict:
        text, is_clean = merge_lines(
            files.decode(was, path), files.decode(mine, path), files.decode(other, path)
        )
        merged = files.encode_like(text, mine)
    files.write_bytes(ours, merged)
    return (Exit.OK, dropped_pointers(checkout.typed(path), preferences)) if is_clean else (Exit.REFUSED, [])
