"""Notes that plain git merged with no conflict, and wrongly, because it knows files and asked no driver."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats import compose
from git_floppy.formats.index import Index
from git_floppy.formats.keyed_merge import Conflict
from git_floppy.formats.note_merge import merge_note
from git_floppy.formats.uid import is_random
from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.git.objects import TreeEntry
from git_floppy.guard.joins import Join, squash_in
from git_floppy.guard.links_astray import links_astray
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import Version, same_notes, text_lines, versions_around
from git_floppy.views.stored import CommitView

# The files that are wrong, and how.
_Fault = tuple[list[str], str]


def mismerged_in_squash(checkout: Checkout, head: str, message: str) -> Iterator[Finding]:
    """For the index. Only git's own `message` says what was squashed, and the commit may get another."""
    git = checkout.repo.git
    staged = git.text("commit-tree", "--no-gpg-sign", "-m", "Staged", git.text("write-tree"))
    for join in squash_in(checkout, Commit(staged, (head,), "", message, [], 0, 0)):
        yield from (*mismerged_notes(join, staged), *links_astray(join, staged))


def mismerged_notes(join: Join, tip: str) -> Iterator[Finding]:
    """Each holds until its file, or the wrong line in it, changes again."""
    whole = (*_doubled(join), *_swapped(join), *_undone(join))
    standing = [
        each for each in whole if all(join.entry(join.commit.oid, p) == join.entry(tip, p) for p in each[0])
    ]
    for paths, message in (
        *standing,
        *_lines_misplaced(join, tip),
        *_lines_undone(join, tip),
        *_entries_undone(join, tip),
    ):
        git, sides = command(*join.checkout.git_command), " and ".join(side[:9] for side in join.sides)
        hint = f"move, edit or forget it as is right, and commit that; `{git} show` has the sides, {sides}"
        yield Finding("mismerged", ERROR, join.checkout.typed(paths[0]), message, hint, subject=paths[0])


def _doubled(join: Join) -> Iterator[_Fault]:
    """git does not see that one side moved or forgot the note that it keeps from the other."""
    gains = []
    for before, after in (map(_uids, each) for each in join.differences):
        more = Counter(after.values()) - Counter(before.values())
        gains.append({path: uid for path, uid in after.items() if uid in more and before.get(path) != uid})
    for path, uid in gains[1].items():
        for other in (other for other in gains[0] if gains[0][other] == uid and other != path):
            yield [other, path], f"git has kept this note twice, also as {join.checkout.typed(path)}"


def _swapped(join: Join) -> Iterator[_Fault]:
    """A move changes no byte, so git applies it to whichever note has the old name."""
    (first, arrived), (second, also_arrived) = (map(_uids, each) for each in join.differences)
    for path, uid in arrived.items():
        had = {first.get(path), second.get(path)} - {None}
        is_moved = any(uid in side.values() for side in (first, second))
        if also_arrived.get(path) == uid and had and uid not in had and is_moved:
            yield [path], "git has moved this note here in place of the one that had its name"


def _undone(join: Join) -> Iterator[_Fault]:
    """After a squash merge both sides have a change. git does not see that one has taken it back."""
    for path, entry in join.on_both_sides.items():
        was, now = join.entry(join.base, path), join.entry(join.commit.oid, path)
        is_taken_back = any(
            join.entry(side, path) == was and (path, was) in written
            for side, written in zip(join.sides, join.written, strict=True)
        )
        if now != was and is_taken_back and not (was and entry):
            yield [path], "one side renamed, removed or recovered this, and git has undone that"


def _lines_misplaced(join: Join, tip: str) -> Iterator[_Fault]:
    """A patch, as of `rebase --apply`, goes to a path. So does a merge with no driver."""
    pairs = join.pairs
    gained = [
        {now.path: text_lines(now.note) for now in after}
        | {now.path: text_lines(now.note) - text_lines(was.note) for was, now in each}
        for (_, after), each in zip(join.differences, pairs, strict=True)
    ]
    for path, result in {now.path: now for now in join.differences[0][1]}.items():
        if not (strange := gained[0][path] & gained[1].get(path, set())):
            continue
        last = join.followed(result, join.commit.oid, tip)
        for was, now in (pair for each in pairs for pair in each if pair[1].path != path):
            if last and (
                lines := strange & text_lines(last.note) & text_lines(was.note) - text_lines(now.note)
            ):
                owner = join.checkout.typed(now.path)
                yield [last.path], f"git has put a line of {owner} into this note: {min(lines)}"


def _lines_undone(join: Join, tip: str) -> Iterator[_Fault]:
    """The same within a note: where merging from what both sides had gives other lines than git's."""
    for path, entry in join.on_both_sides.items():
        if not (common := join.version(path, entry)):
            continue
        ours, theirs, last = (join.followed(common, join.base, each) for each in (*join.sides, tip))
        if not (ours and theirs and last and (base := _at_the_base(join, common))):
            continue
        with suppress(Conflict):  # someone has then seen it
            by_git, meant = (
                _lines(merge_note(each.note.text, ours.note.text, theirs.note.text))
                for each in (base, common)
            )
            wrong, right, present = set(by_git), set(meant), _lines(last.note.text)
            if kept := (wrong - right).intersection(present):
                yield [last.path], f"git has undone one side's correction of this line: {min(kept)}"
            elif wrong <= right and (lost := right - wrong - set(present)):
                yield [last.path], f"git has dropped a line that one side restored; put it back: {min(lost)}"
            elif present == by_git != meant:  # the same lines, in other places
                line = next(mine or other for mine, other in zip_longest(by_git, meant) if mine != other)
                yield [last.path], f"git has undone one side's correction at this line: {line}"


def _entries_undone(join: Join, tip: str) -> Iterator[_Fault]:
    """The same in an index or the status file: both sides added or removed a line, and one took that back."""
    repo = join.checkout.repo

    def lines(path: str, entry: TreeEntry | None) -> set[str]:
        text = CommitView(repo, None, [(path, entry)]).text(path)
        return (
            {x for x in text.split("\n") if " " in x.strip() and x[0] != "#"}
            if isinstance(text, str)
            else set()
        )

    on_both = set.intersection(*({path for path, _ in side} for side in join.made))
    for path in sorted(filter(join.checkout.is_list, on_both)):
        base = lines(path, join.entry(join.base, path))
        ours, theirs, result, last = (
            lines(path, join.entry(each, path)) ^ base for each in (*join.sides, join.commit.oid, tip)
        )
        wrong = (ours ^ theirs) & result & last
        for side in join.made if wrong else ():
            wrong &= {x for each, entry in side if each == path for x in lines(path, entry) ^ base}
        for line in sorted(wrong):
            # A pointer comes and goes with its note, which is judged by itself.
            targets = Index(path, line).line_by_target
            if (
                all(join.entry(each, t) for t in targets for each in (join.base, *join.sides))
                and line not in base
            ):
                yield [path], f"git has brought back a line that one side took out: {line}"
                break
            if not targets and line in base:
                yield [path], f"git has dropped a line that one side restored; put it back: {line}"
                break


def _at_the_base(join: Join, version: Version) -> Version | None:
    if in_place := join.version(version.path, join.entry(join.base, version.path)):
        return in_place
    checkout = join.checkout
    before, _ = versions_around(checkout, changes.between(checkout.repo, join.base, join.commit.oid))
    return next((was for was, _ in same_notes(before, [version])), None)


def _uids(versions: Sequence[Version]) -> dict[str, str]:
    return {each.path: each.note.uid for each in versions if is_random(each.note.uid)}


def _lines(text: str) -> list[str]:
    return list(filter(None, compose.without_fields(text, "as_of", "uid").split("\n")))
