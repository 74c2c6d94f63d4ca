"""Turning a list of typed paths into what to commit to each repository, and judging that."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, Finding, errors_in
from git_floppy.base.paths import is_within
from git_floppy.base.text import count, listing
from git_floppy.commit.behind_head import left_behind_by_a_reset
from git_floppy.commit.companions import take_companions, take_departed_status
from git_floppy.commit.main_checkout import left_in_main, named_in_main, waiting_findings
from git_floppy.commit.next_commit import NextCommit
from git_floppy.commit.overwritten import overwritten
from git_floppy.commit.owed_pointers import is_short_of_room, owed_in
from git_floppy.commit.request import Request
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.formats import kinds
from git_floppy.git.changes import last_changed
from git_floppy.guard.judge import judge_change
from git_floppy.guard.leaks import private_file
from git_floppy.guard.owners import judged_by_owners
from git_floppy.guard.removed import redactions
from git_floppy.guard.retracted import Retracted
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import may_be_another, same_notes, versions_in
from git_floppy.store.health import wiring_findings

if TYPE_CHECKING:
    from git_floppy.notes.changeset import Changeset


class Plan:
    """`remarks` names what is taken unasked and what is left alone; `findings` is the verdict."""

    def __init__(self, layout: Layout, checkouts: Sequence[Checkout], request: Request) -> None:
        layout.project.require()
        self._layout = layout
        self._request = request
        self.commits = [NextCommit(checkout) for checkout in checkouts]
        said: list[str | Finding] = [*layout.config.findings, *wiring_findings(layout)]
        self.change: Changeset | None = None
        if closed := [finding for each in self.commits for finding in each.unreadable_folders()]:
            raise FloppyError("a part of the memory cannot be read, so nothing was committed", None, closed)
        self.moved_from_main = named_in_main(layout, request.paths) if request.from_main else []
        for typed in request.paths:
            is_in_main = any(is_within(layout.project.typed_path(x), typed) for x in self.moved_from_main)
            remarks = list(self._take_named(typed))
            said += [] if is_in_main else remarks
        for next_commit in self.commits:
            self._complete(next_commit)
        if behind := [finding for each in self.commits for finding in left_behind_by_a_reset(each)]:
            raise FloppyError("the files lag behind the branch, so nothing was committed", None, behind)
        if unseen := [finding for each in self.commits for finding in overwritten(each)]:
            raise FloppyError("a file was written over unseen, so nothing was committed", None, unseen)
        self._amend()
        self.retracted = Retracted(layout, self.change and self.change.retraction.withdrawals)
        for next_commit in self.commits:
            said += [
                *next_commit.unsettled(),
                *self._judge(next_commit),
                *next_commit.remarks,
                *next_commit.unseen(),
                *_left_alone(next_commit),
            ]
        if request.from_main and not request.paths:
            said += left_in_main(layout)
        else:
            said += waiting_findings(layout, but=self.moved_from_main)
        self.remarks = [item for item in said if isinstance(item, str)]
        self.findings = list(dict.fromkeys(item for item in said if isinstance(item, Finding)))

    @property
    def files(self) -> list[str]:
        return sorted(
            next_commit.checkout.typed(path) for next_commit in self.commits for path in next_commit.taken
        )

    def _complete(self, next_commit: NextCommit) -> None:
        request, checkout = self._request, next_commit.checkout
        if not request.paths:
            next_commit.take(path for path in next_commit.left if checkout.is_memory(path))
        if CONFIG_PATH in next_commit.taken and checkout.config.memory_branch:
            take_departed_status(next_commit)
        if request.with_watched:
            next_commit.take(next_commit.left)
        if request.paths:
            named = (checkout.locate(typed) for typed in request.paths)
            take_companions(next_commit, [*next_commit.taken, *filter(None, named)])

    def _amend(self) -> None:
        request = self._request
        has_work = (
            _may_remove_a_note(x)
            or is_short_of_room(x)
            or x.stale_pointers
            or x.copies
            or x.outworded
            or x.without_branch
            for x in self.commits
        )
        owed = next(filter(None, map(owed_in, self.commits)), None)
        if request.from_main or request.raise_quota or owed or any(has_work):
            from git_floppy.commit.amending import amend

            self.change = amend(self._layout, self.commits, request, owed, self.moved_from_main)

    def _judge(self, next_commit: NextCommit) -> list[Finding]:
        def judged() -> list[Finding]:
            parents, changed = [next_commit.before], list(next_commit.taken)
            checkout, after = next_commit.checkout, next_commit.after
            own = judge_change(checkout, parents, after, changed, self.retracted, is_wraps=True)
            return judged_by_owners(checkout, parents, after, changed, own)

        findings = judged() if next_commit.taken else []
        if not any(finding.rule == "dead-pointer" for finding in errors_in(findings)):
            return findings
        # A writer with no lock may have added a note and its pointer since we listed the changes.
        next_commit.look_again()
        take_companions(next_commit, list(next_commit.taken))
        return judged()

    def _take_named(self, typed: str) -> Iterator[str | Finding]:
        layout = self._layout
        scope, relative = layout.scope_of(typed) or (None, "")
        if scope and scope.name != PROJECT and self._is_real_file_here(typed):
            yield private_file(typed, typed)
            return
        if scope and scope.require().repo is None and os.path.lexists(scope.real_path(relative)):
            if scope.is_private:
                yield f"{typed} stays on this machine, as no private_repo is wired"
            return
        is_found = False
        for next_commit in self.commits:
            for path in sorted(next_commit.changed):
                name = next_commit.checkout.typed(path)
                if name == typed or (is_within(name, typed) and not next_commit.is_litter(path)):
                    next_commit.take([path])
                    is_found = True
        if not is_found:
            yield from self._nothing_to_take(typed)

    def _is_real_file_here(self, typed: str) -> bool:
        path = f"{self._layout.repo.top}/{typed}"
        return os.path.exists(path) and os.path.realpath(path) == path

    def _nothing_to_take(self, typed: str) -> Iterator[Finding]:
        located = ((next_commit, next_commit.checkout.locate(typed)) for next_commit in self.commits)
        places = [(p, path) for p, path in located if path is not None and _covers(p.checkout, path)]
        if not (places or self._layout.scope_of(typed)):
            hint = "commit it with git, or add it to watched_dirs or watched_files"
            yield Finding(
                "outside", ERROR, typed, "this is not memory, a status file or a watched file", hint
            )
        elif any(p.head and last_changed(p.repo, p.head, at) is not None for p, at in places):
            if self._request.must_be_changed:
                yield Finding("unchanged", ERROR, typed, "this has not changed", "leave it off the list")
        elif os.path.lexists(self._layout.real_path(typed)):
            hint = "if git ignores it, remove that rule"
            yield Finding("unchanged", ERROR, typed, "git sees nothing here to commit", hint)
        else:
            hint = "paths are relative to the current folder"
            yield Finding("missing", ERROR, typed, "there is no such file", hint)


def _may_remove_a_note(next_commit: NextCommit) -> bool:
    """Or a focus. By deleting its file, by putting another note there, or by cutting its words."""
    checkout, paths = next_commit.checkout, next_commit.taken
    if next_commit.removals or any(kinds.is_focus(p) and not next_commit.after.exists(p) for p in paths):
        return True
    before, after = (versions_in(checkout, view, paths) for view in (next_commit.before, next_commit.after))
    staying = sum(not may_be_another(was.note, now.note) for was, now in same_notes(before, after))
    return staying < len(before) or bool(
        redactions(before, after) or next_commit.successors_of_purged(before, after)
    )


def _covers(checkout: Checkout, path: str) -> bool:
    """Whether a path is ours to commit, or is a folder that holds something that is."""
    return checkout.may_commit(path) or any(is_within(f, path) for f in checkout.places)


def _left_alone(next_commit: NextCommit) -> Iterator[str]:
    checkout = next_commit.checkout
    if memory := [checkout.typed(path) for path in next_commit.left if checkout.is_memory(path)]:
        yield f"not named, so left alone: {listing(memory, 10)}"
    if watched := [path for path in next_commit.left if not checkout.is_memory(path)]:
        yield f"watched files left alone (name them, or use --all): {listing(watched, 10)}"
    if foreign := next_commit.foreign:
        yield f"{count(len(foreign), 'change')} of other projects in {checkout.name} left alone"
