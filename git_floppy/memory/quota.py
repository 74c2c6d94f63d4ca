"""The file `quota.lock`: the ceilings on the size of a project's memory."""

from git_floppy.base.errors import Unreadable
from git_floppy.config import syntax, values
from git_floppy.memory import kinds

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

    def exempts(self, path: str) -> bool:
        """Whether a note may exceed `note_chars_max`. A bare file name still counts after a move."""
        names = (path, path[:-3], path.rpartition("/")[2], kinds.stem(path))
        return any(self.grandfathered.issuperset(values.words(name)) for name in names if name)
