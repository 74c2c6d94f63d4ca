"""Which note of one state of the memory is which note of another.

git judges by similarity, and short notes are so alike that it would put an edit into another note.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from git_floppy.formats import compose, kinds
from git_floppy.formats.markdown import name_linked
from git_floppy.formats.note import Note
from git_floppy.formats.uid import implied_uid, is_random
from git_floppy.git import changes
from git_floppy.git.changes import Change
from git_floppy.memory.checkouts import Area, Checkout
from git_floppy.memory.corpus import TYPE_PREFIX
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View, as_text


class Version(NamedTuple):
    """A note as one state has it. `path` is from the top of the repository."""

    path: str
    area: Area
    note: Note

    @property
    def implied_uid(self) -> str:
        return implied_uid(self.area.scope, self.note.path)


# Shorter texts are often the same by chance.
_TELLING_LINES = 3
QUOTED_WORDS = 3
# What a note is known by; None if it has no such thing.
_Mark = Callable[[Version], Hashable | None]


def versions_in(checkout: Checkout, view: View, paths: Iterable[str]) -> list[Version]:
    """Of the notes that can be read at these paths."""
    places = {path: found for path in paths if (found := checkout.note_at(path))}
    texts = map(as_text, view.read_many(list(places)))
    return [
        Version(path, area, Note(within, text))
        for (path, (area, within)), text in zip(places.items(), texts, strict=True)
        if isinstance(text, str)
    ]


def versions_around(checkout: Checkout, changed: Sequence[Change]) -> tuple[list[Version], list[Version]]:
    """The notes that some changes concern, as they were before and as they are after."""
    paths = [change.path for change in changed]
    old = CommitView(checkout.repo, None, ((change.path, change.old) for change in changed))
    new = CommitView(checkout.repo, None, ((change.path, change.new) for change in changed))
    return versions_in(checkout, old, paths), versions_in(checkout, new, paths)


def same_notes(before: Sequence[Version], after: Sequence[Version]) -> list[tuple[Version, Version]]:
    """Each earlier version with the later one of the same note. The surest signs are tried first."""
    if len(before) == len(after) == 1:  # most commits; the signs would come to the same
        (was,), (now,) = before, after
        if was.path == now.path and now.note.uid in ("", was.note.uid):
            return [(was, now)]
    pairs = []
    old, new = {each.path: each for each in before}, {each.path: each for each in after}
    for old_mark, new_mark in _SIGNS:
        if not (old and new):
            break
        later = _grouped(new.values(), new_mark)
        for mark, earlier in _grouped(old.values(), old_mark).items():
            for was, now in _paired(earlier, later.get(mark, [])):
                if old_mark is _label_elsewhere and was.path == now.path:
                    continue
                if old_mark in (_words, _body) and was.path != now.path and _is_copy(was, now, old, new):
                    continue
                if old_mark in (_uid, _implied_with_summary, _implied) or _may_be_the_same(
                    was, now, by_words=old_mark is _words
                ):
                    pairs.append((old.pop(was.path), new.pop(now.path)))
    return pairs


def new_notes(before: Sequence[Version], after: Sequence[Version]) -> list[Version]:
    known = {now.path for _, now in same_notes(before, after)}
    return [each for each in after if each.path not in known]


def fates(checkout: Checkout, start: str, end: str) -> dict[str, Version | None]:
    """What each note that changes between two commits becomes, by its first path. None if it goes."""
    before, after = versions_around(checkout, changes.between(checkout.repo, start, end))
    return dict.fromkeys(was.path for was in before) | {
        was.path: now for was, now in same_notes(before, after)
    }


def lookalikes(before: Sequence[Version], after: Sequence[Version]) -> Iterator[tuple[Version, Version]]:
    """As `same_notes`, and those that may have been moved and edited by hand. Good only for holding back."""
    yield from (pairs := same_notes(before, after))
    old, new = ({pair[side].path for pair in pairs} for side in (0, 1))
    for now in (each for each in after if each.path not in new and not is_random(each.note.uid)):
        lines = text_lines(now.note)
        yield from ((was, now) for was in before if was.path not in old and lines & text_lines(was.note))


def text_lines(note: Note) -> set[str]:
    """Its description and the lines of its text, without headings and rules, which many notes share."""
    lines = map(str.strip, (note.description, *note.body.split("\n")))
    return {line for line in lines if not line.startswith("#") and any(map(str.isalnum, line))}


def names_of(note: Note) -> set[str]:
    """What a link may call it. An episode's name says only when it ran."""
    is_named = kinds.is_note(kinds.live(note.path))
    name = name_linked(note.path)
    return {name, re.sub(TYPE_PREFIX, "", name), name_linked(note.name)} - {""} if is_named else set()


def ids_of(note: Note) -> set[str]:
    """What a link or a command may call it."""
    return names_of(note) | ({name_linked(note.value("key"))} - {""})


def may_be_two(
    base: Note, ours: Note, theirs: Note, is_rivalled: Callable[[int], bool] = lambda _: False
) -> bool:
    """Whether one side changed a note that the other may have replaced with another.

    `is_rivalled` says whether on a side, 0 for ours, another file may just as well be the note.
    """
    return any(
        (may_be_another(base, own) and differs(base, other))
        or (_has_new_subject(base, own) and base.body != other.body != own.body)
        or (_is_edited_or_moved(base, other) and is_rivalled(side))
        for side, (own, other) in enumerate(((ours, theirs), (theirs, ours)))
    )


def rivalled_paths(before: Sequence[Version], after: Sequence[Version]) -> Iterator[str]:
    """Of the notes whose later file may be another note, or which may be another file now."""
    pairs = same_notes(before, after)
    paired = {was.path for was, _ in pairs}
    vanished = [each.note for each in before if each.path not in paired]
    groups = {mark: _grouped(after, mark) for mark in (_words, _description, _uid)}
    for was, now in (pair for pair in pairs if _words(pair[0]) != _words(pair[1])):
        is_known = now.note.uid or _description(was) == _description(now)
        marks = (_words, _uid) if is_known else (_words, _description, _uid)
        rivals = [each for mark in marks for each in groups[mark].get(mark(was), ()) if each.path != now.path]
        lines, later = _body_lines(was.note), text_lines(now.note)
        kept = len(lines & _body_lines(now.note))
        if lines and not now.note.uid and not (is_known and 2 * kept > len(lines)):
            shares = ((each, len(lines & _body_lines(each.note))) for each in after if each.path != now.path)
            rivals += (each for each, share in shares if share >= kept and 2 * share > len(lines))
        # A note that is gone, and that the file is more like, may have been moved onto it.
        movers = (each for each in vanished if not is_random(now.note.uid) or each.uid in ("", now.note.uid))
        if any(not is_random(each.note.uid) or each.note.uid == was.note.uid for each in rivals) or any(
            len(later & text_lines(each)) > len(later & text_lines(was.note)) for each in movers
        ):
            yield was.path


def differs(base: Note, other: Note) -> bool:
    was, now = (compose.without_fields(each.text, "name", "uid", "as_of") for each in (base, other))
    return was != now


def _is_edited_or_moved(base: Note, other: Note) -> bool:
    return differs(base, other) or (base.path, base.name) != (other.path, other.name)


def may_be_another(base: Note, rewritten: Note) -> bool:
    """Without a uid: if two are gone of its uid, its description and most of its lines.

    With the uid: if name or folder, description and text all differ, as the note may be its template.
    """
    is_described_alike = bool(base.description) and rewritten.description == base.description
    if rewritten.body == base.body or (is_described_alike and (rewritten.uid or not base.uid)):
        return False
    if rewritten.uid:
        return (rewritten.name, kinds.live(rewritten.path)) != (base.name, kinds.live(base.path))
    return (bool(base.uid) and not is_described_alike) or _is_rewritten(base, rewritten)


def _has_new_subject(base: Note, later: Note) -> bool:
    """With no uid, a note that was written after another's template looks just like an edit of that."""
    is_redescribed = later.description != base.description and later.body != base.body
    return not later.uid and (is_redescribed or _is_rewritten(base, later))


def _is_rewritten(base: Note, later: Note) -> bool:
    lines, kept = _body_lines(base), _body_lines(later)
    prose = {line for line in lines if not line.startswith("#")}  # notes of one template share their headings
    return any(2 * len(each & kept) < len(each) for each in (lines, prose))


def _paired(earlier: list[Version], later: list[Version]) -> list[tuple[Version, Version]]:
    """A copy has the marks of its original. Those that kept their path pair up, and then a sole rest."""
    staying = {each.path for each in earlier} & {each.path for each in later}
    by_path = {each.path: each for each in later}
    left, arrived = ([each for each in side if each.path not in staying] for side in (earlier, later))
    moved = [(left[0], arrived[0])] if len(left) == len(arrived) == 1 else []
    return [(each, by_path[each.path]) for each in earlier if each.path in staying] + moved


def _grouped(versions: Iterable[Version], mark_of: _Mark) -> dict[Hashable, list[Version]]:
    groups: dict[Hashable, list[Version]] = {}
    for version in versions:
        if mark := mark_of(version):
            groups.setdefault(mark, []).append(version)
    return groups


def _may_be_the_same(was: Version, now: Version, *, by_words: bool) -> bool:
    """A verb writes a uid only for a note that it creates or moves, so one that is new says another note."""
    if not now.note.uid:
        return True
    if by_words:
        return not (is_random(was.note.uid) and is_random(now.note.uid))
    return was.path != now.path and not is_random(now.note.uid)


def _is_copy(was: Version, now: Version, old: Mapping[str, Version], new: Mapping[str, Version]) -> bool:
    """Whether another file only has the words of a note, or has come to say the same."""
    if now.note.uid:
        return now.note.uid == now.implied_uid and now.path in old
    stayed = new.get(was.path)
    if now.path in old and _label(old[now.path]) == _label(now):
        return True
    if not stayed or stayed.note.uid or _label(stayed) != _label(was):
        return False
    lines = _body_lines(was.note)
    return len(lines) < _TELLING_LINES or 2 * len(lines & _body_lines(stayed.note)) >= len(lines)


def _body_lines(note: Note) -> set[str]:
    return {*filter(None, note.body.split("\n"))}


def _uid(version: Version) -> Hashable | None:
    uid = version.note.uid
    return uid if is_random(uid) else uid and (version.area.folder, uid)


def _implied(version: Version) -> Hashable:
    return version.area.folder, version.implied_uid


def _implied_with_summary(version: Version) -> Hashable:
    return _implied(version), version.note.summary


def _uid_with_summary(version: Version) -> Hashable:
    return _uid(version), version.note.summary


def _words(version: Version) -> Hashable:
    """The same in the archive, where its lines are indented."""
    return (
        version.area.folder,
        version.note.description,
        tuple(version.note.body.split()) or version.note.text,
    )


def _description(version: Version) -> Hashable | None:
    return version.note.description


def _label(version: Version) -> Hashable:
    return version.area.folder, version.note.title, version.note.summary


def _label_elsewhere(version: Version) -> Hashable:
    """At its own path, a new note may well have the label of the one that a verb has moved away."""
    return _label(version)


def _body(version: Version) -> Hashable | None:
    is_telling = len(_body_lines(version.note)) >= _TELLING_LINES and not is_random(version.note.uid)
    return (version.area.folder, tuple(version.note.body.split())) if is_telling else None


def _path(version: Version) -> Hashable:
    return version.path


_SIGNS: Sequence[tuple[_Mark, _Mark]] = (
    (_uid, _uid),
    (_implied_with_summary, _uid_with_summary),
    (_words, _words),
    (_label_elsewhere, _label),
    # Only now, as a verb may have taken a note from a path that it had just been moved to by hand.
    (_implied, _uid),
    (_label, _label),
    (_body, _body),
    (_path, _path),
)
