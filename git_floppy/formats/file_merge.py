"""Merging two versions of a memory file, by what kind of file it is."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from git_floppy.base import files
from git_floppy.base.errors import Unreadable
from git_floppy.base.paths import fingerprint
from git_floppy.config import syntax, values
from git_floppy.formats import kinds, tables
from git_floppy.formats.copied_lines import is_edited_at_a_copy, merged_in_place
from git_floppy.formats.index import Index, split_pointer
from git_floppy.formats.keyed_merge import BOTH, OURS, THEIRS, Conflict, Settle, Version, merge_keyed
from git_floppy.formats.note_merge import merge_note, merge_text
from git_floppy.formats.quota import GRANDFATHERED
from git_floppy.formats.sections import has_a_row_in_doubt, has_a_row_without_a_column, sections_of
from git_floppy.formats.stray_lines import has_a_stray_line, without_orphans
from git_floppy.formats.task import read_task

INDEX = "index"
QUOTA = "quota"
CONFIG = "config"
STATUS = "status"
TASKS = "tasks"
LOG = "log"
NOTE = "note"
TEXT = "text"


def merge_kind(path: str) -> str:
    """How a file merges, going by its path within a scope."""
    name = path.rpartition("/")[2]
    if kinds.is_index(path):
        return INDEX
    if name == kinds.QUOTA_FILE:
        return QUOTA
    if name == kinds.STATUS_FILE:
        return STATUS
    if name == kinds.TASKS_FILE and kinds.is_log(path):
        return TASKS
    if kinds.has_identity(path):
        return NOTE
    return LOG if kinds.is_log(path) else TEXT


class Preferences:
    """How to settle what both sides changed, and a record of the pointer lines that gave way unasked."""

    def __init__(
        self,
        keep: str | None = None,
        kept_notes: Mapping[str, str] | None = None,
        *,
        are_moves_followed: bool = False,
        outdated: Callable[[str], Collection[str]] = lambda target: (),
    ) -> None:
        # For a link target, the fingerprints of the pointers that its note has left behind.
        self.outdated = outdated
        # If so, a pointer with another link is another note's.
        self.are_moves_followed = are_moves_followed
        self.keep = keep
        # In an index, the side that was chosen for single link targets.
        self.kept_notes = kept_notes or {}
        # Each with what it was in the base.
        self.dropped: dict[str, str | None] = {}


def merge_bytes(
    kind: str, sides: tuple[bytes, bytes, bytes], preferences: Preferences | None = None
) -> bytes:
    """Merge (base, ours, theirs), or raise Conflict."""
    preferences = preferences or Preferences()
    keep = preferences.keep
    try:
        base, ours, theirs = texts = [files.decode(side, "it") for side in sides]
    except Unreadable:
        if keep is None:
            raise Conflict from None
        return sides[2] if keep == THEIRS else sides[1]
    favour = OURS if keep == BOTH else keep
    if kind == NOTE:
        merged = merge_note(base, ours, theirs, favour)
    elif kind == TEXT:
        merged = merge_text(base, ours, theirs, favour)
    elif (kind in (INDEX, STATUS) and is_edited_at_a_copy(texts)) or (
        kind == STATUS and (has_a_row_in_doubt(texts) or (not keep and has_a_row_without_a_column(texts)))
    ):
        merged = merged_in_place(texts, keep)
    else:
        by_key = {QUOTA: _settle_ceiling, CONFIG: _settle_setting, TASKS: _settle_task}.get(kind, _settle_row)
        settle: Settle = partial(by_key, keep)
        keys = _keys(kind, texts, preferences)
        was, mine, other = map(Version, texts, keys)
        if kind == INDEX:
            rules = _made_rules_of(texts, keys)
            was.keyed |= {(key,): "" for key in rules}  # so that each counts as edited
            disputed = _in_new_sentences(texts) | {key.partition("\n")[0] for key in rules}
            settle = partial(_settle_pointer, preferences, disputed)
        for key in _moved_apart(texts, keys) if kind in (INDEX, STATUS) else ():
            if not keep:
                raise Conflict
            (mine if keep == THEIRS else other).tokens.remove((key,))
        merged = merge_keyed(was, mine, other, settle, keep)
        if kind in (INDEX, STATUS, TASKS, LOG) and not keep and has_a_stray_line(texts, merged):
            raise Conflict
        if kind == STATUS and keep:
            merged = without_orphans(texts, merged, keep)
    return files.encode_like(merged, sides[1])


def _moved_apart(texts: list[str], keys: list[dict[int, str]]) -> list[str]:
    """The lines that the two sides took from their section to different ones."""
    was, mine, other = (
        {key: places[line] for line, key in own.items()}
        for own, places in zip(keys, sections_of(texts), strict=True)
    )
    return [
        key for key in was.keys() & mine.keys() & other.keys() if len({was[key], mine[key], other[key]}) == 3
    ]


def _made_rules_of(texts: list[str], keys: list[dict[int, str]]) -> set[str]:
    """The pointers that one side took to a section such as "Hard rules", and the other out of this index."""
    was, mine, other = (
        {key: is_lifted[line - 1] for line, key in own.items()}
        for own, is_lifted in zip(keys, (Index("", text).is_lifted for text in texts), strict=True)
    )
    return {key for key in mine.keys() ^ other.keys() if was.get(key) is False and (mine | other)[key]}


def _keys(kind: str, texts: list[str], preferences: Preferences) -> list[dict[int, str]]:
    """A name that several lines share is qualified by its section; if that fails too, they are prose."""
    names = [_NAMES[kind](text) for text in texts]
    if kind == INDEX:
        names[1:] = [_targets_as_before(texts, names, side, preferences) for side in (1, 2)]
    sections = sections_of(texts)
    shared = {name for own in names for name, uses in Counter(own.values()).items() if uses > 1}
    if kind in (STATUS, TASKS):  # each side may have added the same words to another table or list
        was, mine, other = (
            {own[n]: places[n] for n in own} for own, places in zip(names, sections, strict=True)
        )
        shared |= {name for name in mine.keys() & other.keys() - was.keys() if mine[name] != other[name]}
    keys = [
        {line: f"{name}\n{places[line]}" if name in shared else name for line, name in own.items()}
        for own, places in zip(names, sections, strict=True)
    ]
    if kind == TASKS:  # one that is done may be added again
        return list(map(_numbered, keys))
    repeated = {key for own in keys for key, uses in Counter(own.values()).items() if uses > 1}
    return [{line: key for line, key in own.items() if key not in repeated} for own in keys]


def _numbered(keys: dict[int, str]) -> dict[int, str]:
    found, uses = {}, Counter[str]()
    for line, key in keys.items():
        uses[key] += 1
        found[line] = f"{key}\n{uses[key]}"
    return found


def _targets_as_before(
    texts: list[str], names: list[dict[int, str]], side: int, preferences: Preferences
) -> dict[int, str]:
    """A pointer that has only a new link is the same pointer, to a note that moved."""

    def by_hook(version: int, absent_from: Sequence[int]) -> dict[str, str]:
        lines, others = texts[version].split("\n"), {t for each in absent_from for t in names[each].values()}
        hooks = {t: split_pointer(lines[n - 1])[1] for n, t in names[version].items() if t not in others}
        uses = Counter(hooks.values())
        return {hook: target for target, hook in hooks.items() if hook and uses[hook] == 1}

    gone, new = by_hook(0, [side]), by_hook(side, [0, 3 - side])
    if preferences.are_moves_followed:  # only those of notes are
        gone = {hook: target for hook, target in gone.items() if not kinds.is_note(target)}
    earlier = {target: gone[hook] for hook, target in new.items() if hook in gone}
    return {line: earlier.get(target, target) for line, target in names[side].items()}


def _pointer_names(text: str) -> dict[int, str]:
    """A sentence that merely has links merges as prose."""
    pointers = Index("", text).pointers
    return {p.line: p.targets[0] for p in pointers if len(p.targets) == 1 and p.starts_with_its_link}


def _in_new_sentences(texts: Sequence[str]) -> set[str]:
    """The files that a side names in a new line which is no plain pointer."""
    base, *sides = (text.split("\n") for text in texts)
    new = {line for side in sides for line in side}.difference(base)
    return {target for line in new if not _pointer_names(line) for target in Index("", line).mentions}


def _task_names(text: str) -> dict[int, str]:
    """A task is known by its words, and the day on which it was added."""
    lines = enumerate(text.split("\n"), start=1)
    return {number: f"{task.since} {task.text}" for number, line in lines if (task := read_task(line))}


def _setting_names(text: str) -> dict[int, str]:
    return {setting.line: key for key, setting in syntax.parse(text)[0].items()}


_NAMES: dict[str, Callable[[str], dict[int, str]]] = {
    INDEX: _pointer_names,
    QUOTA: _setting_names,
    CONFIG: _setting_names,
    STATUS: lambda text: {row.line: row.key for row in tables.rows(text) if row.key},
    TASKS: _task_names,
    LOG: lambda text: {},
}


def _settle_task(
    keep: str | None, key: str, base: str | None, ours: str | None, theirs: str | None
) -> str | None:
    """A tick outweighs the rest, but for a new due date: that may be the next task of its kind."""
    tasks = {line: task for line in (theirs, ours) if line and (task := read_task(line))}
    if not (ticked := next((line for line, task in tasks.items() if task.is_done), None)):
        return _settle_row(keep, key, base, ours, theirs)
    days = None, tasks[ticked].due
    later = (line for line, task in tasks.items() if not (task.is_done or task.due in days))
    return "\n".join([ticked, *later])


def _settle_row(
    keep: str | None, key: str, base: str | None, ours: str | None, theirs: str | None
) -> str | None:
    """An edit outweighs a deletion, as it may be what makes the row a protected one."""
    if ours is None or theirs is None:
        is_realigned = base and "".join(base.split()) == "".join((ours or theirs or "").split())
        return None if is_realigned else ours or theirs
    if keep is None:
        raise Conflict
    return {OURS: ours, THEIRS: theirs, BOTH: f"{ours}\n{theirs}"}[keep]


def _settle_pointer(
    preferences: Preferences,
    disputed: Collection[str],
    target: str,
    base: str | None,
    ours: str | None,
    theirs: str | None,
) -> str | None:
    """A deletion outweighs an edit, as the note has usually gone too."""
    if target in preferences.kept_notes:
        return theirs if preferences.kept_notes[target] == THEIRS else ours
    if ours is None or theirs is None:
        if target.partition("\n")[0] in disputed:  # it only looks deleted, or has become a rule
            if preferences.keep is None:
                raise Conflict
            return {OURS: ours, THEIRS: theirs, BOTH: ours or theirs}[preferences.keep]
        preferences.dropped |= dict.fromkeys(filter(None, (ours, theirs)), base)
        return None
    if base and (line := pointer_by_halves(base, ours, theirs)):
        return line
    outdated = () if preferences.keep else preferences.outdated(target.partition("\n")[0])
    if len(present := [x for x in (ours, theirs) if fingerprint(x) not in outdated]) == 1:
        return present[0]
    if base is None and preferences.keep is None:
        return _of_two_new_pointers(preferences, target, ours, theirs)
    return _settle_row(preferences.keep, target, base, ours, theirs)


def _of_two_new_pointers(preferences: Preferences, target: str, ours: str, theirs: str) -> str:
    """Both stay, unless one says all that the other does, or they only list the notes of a folder."""
    shorter, longer = sorted((ours, theirs), key=len)
    if longer.startswith(f"{shorter} "):
        return longer
    if kinds.is_index(target):
        preferences.dropped[ours] = None
        return theirs
    is_its_only_entry = "\n" not in target and not target.startswith("../")
    if is_its_only_entry and not preferences.are_moves_followed:  # each may mean another note of that name
        raise Conflict
    return f"{theirs}\n{ours}"


def pointer_by_halves(base: str, ours: str, theirs: str) -> str | None:
    """One side's link with the other's hook. A hook that was only cut to fit a longer link is unchanged."""
    link, hook = split_pointer(base)
    for moved, reworded in ((ours, theirs), (theirs, ours)):
        (new_link, cut), (old_link, new_hook) = split_pointer(moved), split_pointer(reworded)
        is_same = cut == hook or any(
            a.endswith("…") and b.startswith(a[:-1]) for a, b in ((cut, hook), (hook, cut))
        )
        has_moved = new_link.rpartition("](")[2] != link.rpartition("](")[2]
        if old_link == link and is_same and (cut == hook or has_moved):
            return new_link + new_hook
    return None


def _settle_ceiling(
    keep: str | None, key: str, base: str | None, ours: str | None, theirs: str | None
) -> str | None:
    if ours is None or theirs is None:
        return ours or theirs
    was, mine, other = (syntax.parse(line)[0][key].value if line else "" for line in (base, ours, theirs))
    if key == GRANDFATHERED:
        before, *after = (set(values.words(value)) for value in (was, mine, other))
        names = (after[0] & after[1]) | ((after[0] | after[1]) - before)
        return syntax.assign(ours, key, ",".join(sorted(names))).removesuffix("\n")
    try:
        return ours if values.number(mine) > values.number(other) else theirs
    except ValueError:
        return _settle_setting(keep, key, base, ours, theirs)


def _settle_setting(
    keep: str | None, key: str, base: str | None, ours: str | None, theirs: str | None
) -> str | None:
    """A key can have only one value, so `both` keeps ours."""
    if ours and theirs and syntax.parse(ours)[0] == syntax.parse(theirs)[0]:
        return theirs
    return _settle_row(OURS if keep == BOTH else keep, key, base, ours, theirs)
