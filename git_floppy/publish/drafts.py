"""What unpushed commits hold that is neither published nor meant to be."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple
from zlib import crc32

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command, listing
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.formats import kinds
from git_floppy.formats.index import split_pointer
from git_floppy.formats.note import Note
from git_floppy.git.changes import Commit, History, bases, changes_in, uncommitted
from git_floppy.guard.removed import made_here
from git_floppy.guard.trailer import is_wraps
from git_floppy.memory.checkouts import Checkout
from git_floppy.publish.outgoing import is_users_own
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View, as_text

_POINTER = re.compile(r"\W*\[.*\]\(")


class DraftFile(NamedTuple):
    """A file with a name, or with `lines`, that neither the last commit nor the remote has."""

    commit: Commit
    path: str
    lines: list[bytes]


def check_none_replaced(checkout: Checkout, pending: Sequence[Commit]) -> None:
    """What a wrap would send that is gone from the files by now. The next wrap folds it away."""
    repo = checkout.repo
    own = made_by_us(checkout, pending)
    wrapped = {
        change.path
        for commit in pending
        for change in commit.changes
        if change.new
        and (is_wraps(checkout, commit) or (commit.oid in own and checkout.is_guarded(change.path)))
    }
    watched = sorted(filter(checkout.is_code_path, wrapped)) if checkout.is_code else []
    # A push from a store's clone sends the wraps of its other projects too.
    dirty = uncommitted(repo, [*checkout.places, *watched] if checkout.is_code else ["."]) if wrapped else {}
    if not (edited := sorted(wrapped & dirty.keys())):
        return
    paths = {*dirty, *(change.path for commit in pending for change in commit.changes)}
    kept = _kept(checkout, DiskView(repo.top), pending, paths)
    sent = CommitView(repo, pending[-1].oid)
    if replaced := [path for path in edited if _said(checkout, sent, path) - kept]:
        typed = list(map(checkout.typed, replaced))
        wrap = command("git", "floppy", "wrap", *(["--all"] if set(watched) & set(replaced) else []))
        message = f"an unpushed commit has lines that you have since taken out of {listing(typed)}"
        place = "" if checkout.is_code else " in its own project"
        raise FloppyError(message, f"wrap that too{place}, and they are never sent: {wrap}")


def made_by_us(checkout: Checkout, commits: Sequence[Commit]) -> set[str]:
    """Those whose drafts are ours to hold back. Where nothing was ever pushed, all the past would count."""
    is_new, own = not all(commit.parents for commit in commits), made_here(checkout.repo, commits)
    return {each.oid for each in commits if each.oid in own and (not is_new or is_wraps(checkout, each))}


def corrected(checkout: Checkout, commits: Sequence[Commit], known: History | None = None) -> list[DraftFile]:
    """Our drafts with words that the later commits have taken out, and that `known` never had.

    What the user both wrote and corrected in commits of code is a part of the history of that code.
    """
    last = {change.path: each for each in commits for change in each.changes}
    drafts = [
        each
        for each in drafts_in(checkout, commits)
        if not (is_users_own(checkout, each.commit) and is_users_own(checkout, last[each.path]))
    ]
    if not drafts:
        return []
    view, ours = partial(CommitView, checkout.repo), made_by_us(checkout, commits)
    kept = _kept(checkout, view(commits[-1].oid), commits, last)
    for path, _, new in changes_in(checkout.repo, known, sorted({x.path for x in drafts})) if known else ():
        kept |= _said(checkout, view(None, [(path, new)]), path)
    return [x for x in drafts if x.commit.oid in ours and _said(checkout, view(x.commit.oid), x.path) - kept]


def _kept(checkout: Checkout, now: View, commits: Sequence[Commit], paths: Collection[str]) -> set[str]:
    """What stands `now`, or did before these commits. Not by path, as a correction may rename its note."""
    views = [now, *(CommitView(checkout.repo, oid) for oid in bases(checkout.repo, commits))]
    return {line for view in views for path in paths for line in _said(checkout, view, path)}


def _said(checkout: Checkout, view: View, path: str) -> set[str]:
    """A file's lines, less the bookkeeping: settings, most of a frontmatter, and the link of a pointer."""
    if path == CONFIG_PATH or path.rpartition("/")[2] == kinds.QUOTA_FILE:
        return set()
    content = view.read(path)
    if not isinstance(text := as_text(content), str):  # an image, say
        checksum = crc32(content) if isinstance(content, bytes) else ""
        return {f"{path} {checksum}"} if view.exists(path) else set()
    if checkout.note_at(path):
        note = Note(path, text)
        text = "\n".join([kinds.stem(path), note.description, *note.values("tags"), note.body])
    lines = text.split("\n")
    if checkout.is_index(path):
        lines = [split_pointer(line)[1] if _POINTER.match(line) else line for line in lines]
    return {" ".join(line.split()) for line in lines} - {""}


def drafts_in(checkout: Checkout, commits: Sequence[Commit]) -> Iterator[DraftFile]:
    """In the memory, and in the watched files of wraps. `commits` have their parents first."""
    if len(commits) < 2:
        return
    ends = [CommitView(checkout.repo, oid) for oid in (commits[-1].oid, *bases(checkout.repo, commits))]
    for commit in commits[:-1]:
        is_ours = is_wraps(checkout, commit)
        for path, _, new in commit.changes:
            if new and new.is_file and (is_ours or checkout.is_guarded(path)):
                kept = [text for view in ends if (text := view.read_whole(path)) is not None]
                known = {line for text in kept for line in text.splitlines()}
                lines = [
                    line for line in checkout.repo.objects.read(new.oid).splitlines() if line not in known
                ]
                if lines or not kept:
                    yield DraftFile(commit, path, lines)
