"""The links in private notes, when the remote brings a move of a shared one. No merge sees those files."""

from git_floppy.base.findings import WARNING, Finding
from git_floppy.catalog.catalog import open_catalog
from git_floppy.formats import kinds, markdown
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import fates
from git_floppy.memory.whereabouts import corpora_of
from git_floppy.views.stored import CommitView


def follow_in_private_notes(checkout: Checkout, old: str, new: str) -> list[Finding]:
    """A link to a name that is in use again is only named: another machine may have mended it already."""
    layout, area = checkout.layout, checkout.project
    corpora = corpora_of(layout, private=True) if area else []
    if not (area and any("]" in note.text for corpus in corpora for note in corpus.notes.values())):
        return []
    before, after = (area.corpus(CommitView(checkout.repo, commit)) for commit in (old, new))
    moves = {
        checkout.typed(path): checkout.typed(now.path)
        for path, now in fates(checkout, old, new).items()
        if now and now.path != path and not (kinds.is_archived(path) or kinds.is_archived(now.path))
    }
    reused = moves.keys() & map(after.typed_path, after.files) if moves else set()
    if free := {path: moves[path] for path in moves.keys() - reused}:
        from git_floppy.notes.changeset import changing
        from git_floppy.notes.relink import Relinker

        with changing(open_catalog(layout)) as change:
            private = [change.files.before(scope) for scope in layout.usable_scopes if scope.is_private]
            relinker = Relinker([before, *private], free, layout.config.memory_dir)
            for typed, note in ((each.typed_path(p), n) for each in private for p, n in each.notes.items()):
                if (text := relinker.rewritten(typed, note.text)) != note.text:
                    change.files.write(typed, text)
    findings = []
    for corpus in corpora if reused else ():
        for path, note in corpus.notes.items():
            for name in dict.fromkeys(markdown.wiki_names(markdown.prose(note.text))):
                target = before.typed_path(before.resolve_wiki_link(name) or "")
                if target in reused and not corpus.resolve_wiki_link(name):
                    message = f"[[{name}]] now leads to another note; that one is {moves[target]}"
                    findings.append(
                        Finding("link-astray", WARNING, corpus.typed_path(path), message, subject=name)
                    )
    return findings
