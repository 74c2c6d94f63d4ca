"""Making the commit that was planned, and seeing to it that it holds just that."""

import os
from collections.abc import Sequence

from git_floppy.base.application import running_application
from git_floppy.commit.message import default_message
from git_floppy.commit.next_commit import NextCommit
from git_floppy.formats.kinds import is_focus
from git_floppy.git import changes
from git_floppy.git.changes import History
from git_floppy.git.committing import commit_only, commit_tree, copy_commit
from git_floppy.git.locking import move_head, uninterrupted
from git_floppy.git.objects import FILE, TreeEntry
from git_floppy.git.tree_merge import edited_tree, set_index_entries, write_blob
from git_floppy.guard import trailer
from git_floppy.memory.identity import versions_in
from git_floppy.memory.transaction import apply
from git_floppy.memory.withdrawals import Withdrawals
from git_floppy.views.stored import CommitView
from git_floppy.views.view import as_text


def make_commit(next_commit: NextCommit, message: str | None) -> str:
    repo, checkout = next_commit.repo, next_commit.checkout
    commit_only(repo, next_commit.taken, next_commit.untracked, _message(next_commit, message))
    parents = tuple(filter(None, [next_commit.head]))
    made = changes.commits(repo, ["HEAD"], History(parents))[-1]
    # A hook of the user's that runs `git add -u` sweeps their unfinished work into our commit.
    edits = {change.path: change.old for change in made.changes if change.path not in next_commit.taken}
    thinned = {
        path: TreeEntry(FILE, write_blob(repo, data, path)) for path, data in next_commit.thinned.items()
    }
    if made.parents != parents or not (edits or thinned or not trailer.is_wraps(checkout, made)):
        return made.oid
    tree = edited_tree(repo, made.oid, edits | thinned)
    words = trailer.stamped(checkout, made.message, changes.between(repo, next_commit.head, tree))
    mended = copy_commit(repo, made.oid, tree, parents, words)
    move_head(repo, made.oid, mended, "commit only what was checked")
    with uninterrupted(repo) as git:
        set_index_entries(git, thinned, repo.id_length)
    return mended


def reserve_message(commits: Sequence[NextCommit], message: str) -> None:
    """Someone's own words may tell of any note in a wrap, and git carries them into other commits."""
    layout = commits[0].checkout.layout
    withdrawals = Withdrawals(layout)
    versions = (version for each in commits for version in versions_in(each.checkout, each.after, each.taken))
    notes = [version.note for version in versions if not version.area.is_private]
    signs = [sign for note in notes for sign in (withdrawals.of_note(note), withdrawals.of_text(note.text))]
    signs += map(withdrawals.of_words, notes)
    focuses = (each.after.text(path) for each in commits for path in each.taken if is_focus(path))
    signs += (withdrawals.of_text(text) for text in focuses if isinstance(text, str))
    lines = {line for line in message.split("\n") if line.strip()}.difference(trailer.trailers(message))
    records = set(map(withdrawals.of_message_line, lines))
    # Words that are said anew may go out.
    withdrawals.staged |= dict.fromkeys(records, False)
    withdrawals.reserves.keep(signs, records)
    apply([*withdrawals.steps, *withdrawals.reserves.steps()], layout.config.lock_timeout_ms)


def rehearse_commit(next_commit: NextCommit) -> str:
    """The same commit as a bare object, with no hook run and no ref moved."""
    repo, entries = next_commit.repo, dict[str, TreeEntry | None]()
    for path, content in next_commit.taken.items():
        mode = old.mode if (old := next_commit.before.entry(path)) and old.is_file else FILE
        if content is None or isinstance(content, bytes):
            entries[path] = None if content is None else TreeEntry(mode, write_blob(repo, content, path))
    tree = edited_tree(repo, changes.tree_of(repo, next_commit.head), entries)
    checkout, made = next_commit.checkout, changes.between(repo, next_commit.head, tree)
    message = trailer.stamped(checkout, default_message(checkout, made), made)
    return commit_tree(repo, tree, list(filter(None, [next_commit.head])), os.fsencode(message))


def is_as_judged(next_commit: NextCommit, commit: str) -> bool:
    """A writer that takes no lock, or a hook, can change a file between the check and the commit."""
    judged = {
        path: content for path, content in next_commit.taken.items() if isinstance(content, bytes | None)
    }
    view = CommitView(next_commit.repo, commit)
    return all(
        (found := view.read_whole(path)) == content
        or (isinstance(text := as_text(found), str) and text == as_text(content))
        for path, content in judged.items()
    )


def _message(next_commit: NextCommit, message: str | None) -> str:
    checkout, planned = next_commit.checkout, next_commit.changes
    words, application = message or default_message(checkout, planned), running_application()
    if application:
        words = trailer.with_trailers(words, [f"{trailer.AGENT_KEY}: {application}"])
    return trailer.stamped(checkout, words, planned)
