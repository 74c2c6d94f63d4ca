"""Notes that plain git merged with no conflict, and wrongly, because it knows files and asked no driver."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats.uid import is_random
from git_floppy.git.changes import Commit
from git_floppy.guard.joins import Join
from git_floppy.guard.links_astray import links_astray
from git_floppy.guard.undone import Fault, skipped_in, undone_in
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import Version, text_lines


def mismerged_in_squash(checkout: Checkout, staged: str, sides: tuple[str, str]) -> Iterator[Finding]:
    join = Join(checkout, Commit(staged, sides, "", "", [], 0, 0), sides)
    yield from (*mismerged_notes(join, staged), *links_astray(join, staged))


def mismerged_notes(join: Join, tip: str) -> Iterator[Finding]:
    """Each holds until its file, or the wrong line in it, changes again."""
    whole = (*_doubled(join), *_swapped(join))
    standing = [
        each for each in whole if all(join.entry(join.commit.oid, p) == join.entry(tip, p) for p in each[0])
    ]
    return _findings(join, (*standing, *_lines_misplaced(join, tip), *undone_in(join, tip)))


def mismerged_in_rebase(rebase: Join, tip: str) -> Iterator[Finding]:
    return _findings(rebase, skipped_in(rebase, tip))


def _findings(join: Join, faults: Iterable[Fault]) -> Iterator[Finding]:
    for paths, message in faults:
        git, sides = command(*join.checkout.git_command), " and ".join(side[:9] for side in join.sides)
        hint = (
            f"move, edit or forget it as is right, and commit that; `{git} show` has the sides, {sides}\n"
            "if a note should stay where git has put it, any edit of it says so"
        )
        yield Finding("mismerged", ERROR, join.checkout.typed(paths[0]), message, hint, subject=paths[0])


def _doubled(join: Join) -> Iterator[Fault]:
    """git does not see that one side moved or forgot the note that it keeps from the other."""
    gains = []
    for before, after in (map(_uids, each) for each in join.differences):
        more = Counter(after.values()) - Counter(before.values())
        gains.append({path: uid for path, uid in after.items() if uid in more and before.get(path) != uid})
    for path, uid in gains[1].items():
        for other in (other for other in gains[0] if gains[0][other] == uid and other != path):
            yield [other, path], f"git has kept this note twice, also as {join.checkout.typed(path)}"


def _swapped(join: Join) -> Iterator[Fault]:
    """A move changes no byte, so git applies it to whichever note has the old name."""
    (first, arrived), (second, also_arrived) = (map(_uids, each) for each in join.differences)
    for path, uid in arrived.items():
        had = {first.get(path), second.get(path)} - {None}
        is_moved = any(uid in side.values() for side in (first, second))
        if also_arrived.get(path) == uid and had and uid not in had and is_moved:
            yield [path], "git has moved this note here in place of the one that had its name"


def _lines_misplaced(join: Join, tip: str) -> Iterator[Fault]:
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
        for was in (each for before, _ in join.differences for each in before if each.path == path):
            uids = {was.note.uid, result.note.uid}
            is_another = len(uids) == 2 and all(map(is_random, uids))
            if last and is_another and (lines := strange & text_lines(last.note) & text_lines(was.note)):
                yield [last.path], f"git has put a line of the earlier note of this name here: {min(lines)}"


def _uids(versions: Sequence[Version]) -> dict[str, str]:
    return {each.path: each.note.uid for each in versions if is_random(each.note.uid)}
