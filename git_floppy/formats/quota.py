"""The file `quota.lock`: the ceilings on the size of a project's memory."""

from collections.abc import Iterable

from git_floppy.base.errors import Unreadable
from git_floppy.config import syntax, values

CHARS = "chars_max"
NOTE_CHARS = "note_chars_max"
POINTERS = "pointers_max"
POINTER_LINE = "pointer_line_max"
HALF_CHARS = "half_chars_max."
GRANDFATHERED = "grandfathered"
CEILINGS = (CHARS, NOTE_CHARS, POINTERS, POINTER_LINE)

DEFAULT_POINTER_LINE = 170


class Quota:
    def __init__(self, text: str | Unreadable) -> None:
        self.unreadable = text if isinstance(text, Unreadable) else None
        self.text = text if isinstance(text, str) else ""
        self.settings, self.bad_lines = syntax.parse(self.text)
        self.ceilings = {POINTER_LINE: DEFAULT_POINTER_LINE}
        self.unknown_keys = []
        for key, setting in self.settings.items():
            if key in CEILINGS or key.startswith(HALF_CHARS):
                try:
                    self.ceilings[key] = values.number(setting.value)
                except ValueError as error:
                    self.bad_lines.append(syntax.BadLine(setting.line, f"{key} {error}"))
            elif key != GRANDFATHERED:
                self.unknown_keys.append(key)
        listed = self.settings.get(GRANDFATHERED)
        self.grandfathered = frozenset(values.words(listed.value) if listed else ())

    def exempted(self, paths: Iterable[str]) -> set[str]:
        """The notes that may exceed `note_chars_max`. A bare file name still counts after a move."""
        if not self.grandfathered:
            return set()
        listed = self.grandfathered | {f"{name}.md" for name in self.grandfathered}

        def is_listed(name: str) -> bool:
            # A name with a comma in it is read back in pieces.
            return name in listed or ("," in name and listed.issuperset(values.words(name)))

        return {path for path in paths if is_listed(path) or is_listed(path.rpartition("/")[2])}
