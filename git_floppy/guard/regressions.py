"""What one commit may not undo: a ceiling that its notes do not need raised, or a protected table row."""

from collections.abc import Iterator

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import shorten
from git_floppy.formats import kinds, tables
from git_floppy.formats.quota import GRANDFATHERED, NOTE_CHARS, Quota
from git_floppy.guard.state import State
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.sizes import BAND_PERCENT, Sizes, in_band
from git_floppy.privacy.secrets import find_secrets

RATCHET = "ratchet"
TREND_ROW = "trend-row"


def ratchet(before: State, after: State) -> Iterator[Finding]:
    corpus = after.project
    old = before.project.quota if before.project else None
    if old is None or corpus is None or not any(kinds.is_index(p) or kinds.is_note(p) for p in corpus.files):
        return  # a memory that was removed or moved whole takes its ceilings along
    new = corpus.quota
    if new and new.unreadable:
        return
    lock = corpus.typed_path(kinds.QUOTA_FILE)
    hint = "put the old value back; `git floppy quota raise` lifts a ceiling when it is full"
    sizes = Sizes(corpus)
    for key, ceiling in old.ceilings.items():
        now = new.ceilings.get(key) if new else None
        if now is None and new and key in new.settings:
            continue  # lint refuses a value that is not a number
        if (now is None or now > ceiling) and not in_band(size := sizes.use(key).size, ceiling):
            change = "is removed" if now is None else f"rises to {now:,}"
            message = (
                f"{key} {change}, but the notes do not need the room: "
                f"{size:,} is under {BAND_PERCENT}% of {ceiling:,}"
            )
            line = new.settings[key].line if new and key in new.settings else None
            yield Finding(RATCHET, ERROR, lock, message, hint, line, key)
    if new and new.grandfathered - old.grandfathered:
        yield from _needless_exemptions(corpus, old, new, lock)


def _needless_exemptions(corpus: Corpus, old: Quota, new: Quota, lock: str) -> Iterator[Finding]:
    """Exempting a note raises its ceiling, so the note must need that too."""
    sizes = corpus.note_sizes
    for path in sorted(new.exempted(sizes) - old.exempted(sizes)):
        if not in_band(sizes[path], min(_note_ceilings(old, new), default=0)):
            message = f"{path} is grandfathered, but it fits within {NOTE_CHARS}"
            line = new.settings[GRANDFATHERED].line
            yield Finding(RATCHET, ERROR, lock, message, "take it off that list", line, path)


def _note_ceilings(*quotas: Quota) -> list[int]:
    return [quota.ceilings[NOTE_CHARS] for quota in quotas if NOTE_CHARS in quota.ceilings]


def dropped_rows(before: State, after: State) -> Iterator[Finding]:
    if not isinstance(before.status, str) or after.checkout.status is None:
        return
    if not isinstance(after.status, str | None):
        return  # lint refuses an unreadable file, and its rows may well be there
    config = after.checkout.config
    marks = config.statuses_regress_marks
    hint = "put the row back"
    if not marks:
        hint += "; to protect only the rows that mark a regression, set statuses_regress_marks"
    kept = _by_key(after.status or "")
    for key, rows in _by_key(before.status).items():
        was, now = ([row for row in some if row.is_protected(marks)] for some in (rows, kept.get(key, [])))
        if len(kept.get(key, [])) < len(rows) and len(now) < len(was):
            gone = next((row for row in was if all(row.cells != other.cells for other in now)), was[0])
            text = f"| {' | '.join(gone.cells)} |"
            if not find_secrets(text, ""):  # such a row should go, and must not be quoted
                message = f"a protected table row is gone: {shorten(text, 100)}"
                yield Finding(TREND_ROW, ERROR, config.statuses_now, message, hint, None, key)


def _by_key(text: str) -> dict[str, list[tables.Row]]:
    """A first cell counts once in each table that has it; an empty one counts every time."""
    found: dict[str, list[tables.Row]] = {}
    for row in tables.rows(text):
        alike = found.setdefault(row.key, [])
        if not (row.key and alike and alike[-1].table == row.table and alike[-1].cells[-1] == row.cells[-1]):
            alike.append(row)
    return found
