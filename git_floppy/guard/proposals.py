"""Judging a branch by what a forge will make of it, when it merges that into the default branch."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.git import changes
from git_floppy.git.changes import History
from git_floppy.git.network import present_tip
from git_floppy.git.proposed import was_pushed
from git_floppy.git.run import GitError
from git_floppy.guard.undone import undone_by_merging
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import text_lines
from git_floppy.privacy.audience import source_of
from git_floppy.views.stored import CommitView


def judge_proposals(
    checkout: Checkout, remote: str, tips: Mapping[str, str], *, may_ask: bool
) -> list[Finding]:
    """`tips` are what some branches of a remote would become, by name."""
    repo, source = checkout.repo, source_of(checkout.repo, remote)
    default = repo.default_branch(source)
    target = default and repo.objects.commit(f"refs/remotes/{source}/{default}")
    if not (default and target) or (source == remote and default in tips):
        return []
    if may_ask and any(_may_have_landed(checkout, tip, target) for tip in tips.values()):
        with suppress(GitError):
            target = present_tip(repo, source, default, checkout.config.network_timeout_s) or target
    pull = command(*checkout.git_command, "pull", "--no-rebase", source, default)
    findings: list[Finding] = []
    for name, tip in tips.items():
        findings += undone_by_merging(checkout, tip, target, pull)
        below = changes.remote_branches_between(repo, remote, target, tip)
        for other in sorted(below.keys() - {name}):
            findings += _corrections_of(checkout, other, below[other], tip, target)
    return findings


def _corrections_of(checkout: Checkout, name: str, open_tip: str, tip: str, target: str) -> Iterator[Finding]:
    """What `tip` takes back of a branch below it. After a squash of that one, git sees no change here."""
    repo = checkout.repo
    paths = [each.path for each in changes.between(repo, open_tip, tip) if checkout.note_at(each.path)]
    for base in repo.merge_bases(open_tip, target)[:1] if paths else ():
        for path in (each for each in paths if not kinds.is_archived(each)):
            was, proposed, now = (_lines(CommitView(repo, oid), path) for oid in (base, open_tip, tip))
            if (was ^ proposed) & (proposed ^ now):
                message = (
                    f"this takes back a change of {name}; squash-merged one by one, the two would keep it"
                )
                hint = (
                    f"merge this branch in place of {name} or, once that has landed, pull it in here and wrap"
                )
                yield Finding("stacked", WARNING, checkout.typed(path), message, hint, subject=path)


def _lines(view: CommitView, path: str) -> set[str]:
    text = view.text(path)
    return text_lines(Note(path, text)) if isinstance(text, str) else set()


def _may_have_landed(checkout: Checkout, tip: str, target: str) -> bool:
    own = changes.commits(checkout.repo, [tip], History([target]), checkout.places_in_code)
    first = next((commit for commit in own if commit.changes), None)
    return first is not None and was_pushed(checkout.repo, first.oid)
