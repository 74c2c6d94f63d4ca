"""Bringing pointers and links back in step after changes by hand, or by plain git."""

from collections.abc import Collection

from git_floppy.base.paths import join
from git_floppy.formats import markdown
from git_floppy.formats.index import describes, quotes
from git_floppy.git import changes
from git_floppy.git.changes import History
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.lint.pointers import dead_links, unlisted
from git_floppy.lint.repair import Repair, repair
from git_floppy.memory.checkouts import checkout_of
from git_floppy.memory.corpus import Corpus
from git_floppy.memory.identity import same_notes, versions_around, versions_in
from git_floppy.memory.pending_pointers import are_put_off, owed
from git_floppy.notes.changeset import Changeset
from git_floppy.views.stored import CommitView


def follow_earlier_moves(change: Changeset, scope: Scope) -> None:
    """Links that lead nowhere follow the notes that git shows to have been there."""
    corpus, checkout = change.files.before(scope), checkout_of(change.layout, scope)
    head = checkout and checkout.repo.commit()
    if not (missed := _missed_names(change)):
        return
    if not (checkout and head):
        _follow_by_name(change, scope, ())
        return
    repo = checkout.repo
    paths = (
        path for path in changes.uncommitted(repo, [scope.folder]) if markdown.name_linked(path) in missed
    )
    gone = {each.path: each for each in versions_in(checkout, CommitView(repo, head), paths)}
    removals = changes.changes_in(repo, History([head]), [scope.folder], "--diff-filter=D")
    for removal in (each for each in removals if markdown.name_linked(each.path) in missed):
        for version in versions_around(checkout, [removal])[0]:
            gone.setdefault(version.path, version)
    present = versions_in(checkout, corpus.view, (join(scope.folder, path) for path in corpus.note_paths))
    for was in gone.values():
        if was.note.path not in corpus.files and not NoteRef(scope, was.note.path).is_archived:
            for _, now in same_notes([was], present):
                change.followers.moved_already[NoteRef(scope, was.note.path)] = NoteRef(scope, now.note.path)
    _follow_by_name(change, scope, {was.note.path for was in gone.values()})


def _follow_by_name(change: Changeset, scope: Scope, committed: Collection[str]) -> None:
    """No commit shows the move of a new note, but it keeps its `name`, file name or description.

    A pointer with a private note's description is not given to a namesake. The guard judges the others.
    """
    corpus, whereabouts = change.files.before(scope), change.retraction.withdrawals.whereabouts
    strays = [corpus.notes[path] for path in unlisted(corpus) if path in corpus.notes]
    for target in {link.target for _, link in dead_links(corpus, change.layout.repo.top)}.difference(
        committed
    ):
        name = markdown.name_linked(target)
        lines = [line for index in corpus.indexes.values() if (line := index.line_by_target.get(target))]
        found = [note for note in strays if name in map(markdown.name_linked, (note.name, note.path))]
        found = found or [note for note in strays if any(describes(line, note) for line in lines)]
        if len(found) == 1 and (
            scope.is_private
            or all(
                quotes(x, found[0].summary) or not whereabouts.private_notes_described_in(x) for x in lines
            )
        ):
            change.followers.moved_already[NoteRef(scope, target)] = NoteRef(scope, found[0].path)


def repair_pointers(change: Changeset, scope: Scope, *, with_owed: bool = True) -> Repair:
    """A note that git ignores gets none, since no other reader would have it."""
    moves = {old.path: new.path for old, new in change.followers.moved_already.items()}
    corpus = change.files.before(scope)
    # A pointer to a note that moved is not dead: it is about to follow.
    if pointed := {link.target for _, link in dead_links(corpus, change.layout.repo.top)} & moves.keys():
        corpus = corpus.with_notes_back(
            {old: moves[old] for old in pointed if moves[old] not in corpus.mentioned}
        )
    ignored = scope.ignored(unlisted(corpus))
    if scope.repo is change.layout.repo and (not with_owed or are_put_off(change.layout, scope)):
        ignored += (note.path for note in owed(corpus))
    repaired = repair(
        change.followers.indexes(scope),
        corpus,
        change.layout.repo.top,
        ignored,
        _never_named(change, scope, corpus),
    )
    if scope.is_private:
        listed = [corpus.notes[path] for path in repaired.added if path in corpus.notes]
        change.hand_moves.withdraw_pointers_left_by(listed)
    for path in sorted(corpus.mentioned.difference(corpus.files)):
        change.hand_moves.withdraw_if_private(NoteRef(scope, path))
        if path not in moves:
            change.hand_moves.withdraw_name_if_never_committed(NoteRef(scope, path))
    return repaired


def _never_named(change: Changeset, scope: Scope, corpus: Corpus) -> set[str]:
    """The missing notes of which no published index tells."""
    missing = corpus.mentioned.difference(corpus.files)
    work = (
        change.retraction.unpublished(scope, everywhere=False) if missing and not scope.is_private else None
    )
    return (
        missing.difference(*(corpus.seen_in(view).mentioned for view in work.last_pushed)) if work else set()
    )


def _missed_names(change: Changeset) -> set[str]:
    corpora = [change.files.before(scope) for scope in change.layout.usable_scopes]
    return {name for corpus in corpora for name in _dangling(corpus, corpora)}


def _dangling(corpus: Corpus, corpora: list[Corpus]) -> set[str]:
    names, files = set(), set(corpus.files)
    for path, text in corpus.texts.items():
        prose = markdown.prose(text) if "]" in text else ""
        names |= {link.target for link in markdown.links(prose, path) if link.target not in files}
        wanted = (link.target for link in markdown.wiki_links(prose))
        names |= {name for name in wanted if not any(each.resolve_wiki_link(name) for each in corpora)}
    return set(map(markdown.name_linked, names))
