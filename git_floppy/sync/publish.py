"""Bringing one repository level with its remote: fetch, join, push. Never a stash, never a force."""

import random
import time
from collections.abc import Mapping
from typing import NamedTuple

from git_floppy.base.errors import FloppyError, LockTimeout
from git_floppy.base.findings import ERROR, WARNING, Finding, errors_in
from git_floppy.base.locks import locked
from git_floppy.base.paths import join
from git_floppy.base.text import count
from git_floppy.git.changes import Commit
from git_floppy.guard.judge import BY_MERGING
from git_floppy.guard.state import State
from git_floppy.guard.territory import Territory
from git_floppy.lint.ceilings import SIZE_RULES
from git_floppy.memory import kinds
from git_floppy.store.cloning import check_origin
from git_floppy.store.health import check_audience
from git_floppy.sync import holds
from git_floppy.sync.advance import Blocked, advance
from git_floppy.sync.choices import Choices
from git_floppy.sync.fetching import fetch
from git_floppy.sync.remote import Destination, Refused, choose_remote, usual_destination
from git_floppy.views.stored import CommitView

_ATTEMPTS = 40
_RETRY = "run: git floppy sync"


class Options(NamedTuple):
    no_push: bool = False
    push_code: bool = False
    branch: str | None = None
    # `sync` fetches even with nothing to send.
    bring_in: bool = False
    rejoin: bool = False
    keep: Mapping[str, str] = {}


class Publication:
    """One run for one repository. `summary` says what happened; an error in `findings` means exit 3."""

    def __init__(self, territory: Territory, options: Options, judged: str | None = None) -> None:
        self.territory = territory
        self._repo = territory.repo
        self._options = options
        self._timeout_s = territory.config.network_timeout_s
        self._policy = holds.push_policy(territory)
        # A commit that the guard has just allowed.
        self._judged = judged
        self._vetted: str | None = None
        self.choices = Choices(territory, options.keep)
        self.is_published = False
        self.summary = "nothing to publish"
        self.findings: list[Finding] = []

    def run(self) -> None:
        try:
            with locked(self._repo.common_dir, self.territory.config.lock_timeout_ms):
                self._run()
        except FloppyError as error:
            if isinstance(error, LockTimeout) and self._options.bring_in:
                raise
            self.findings += [*error.findings, self._finding("unpublished", ERROR, error)]
            if not self.is_published:
                self.summary = "not in sync" if self._options.bring_in else "not published"

    def _run(self) -> None:
        territory, options = self.territory, self._options
        branch = self._repo.branch()
        if (options.no_push or self._policy == "never") and not options.bring_in:
            self.summary = f"nothing published ({self._why_not()})"
            return
        remote = choose_remote(self._repo, branch)
        if remote is None:
            self.summary = "nothing published (no remote)"
            return
        if territory.store:
            check_origin(territory.store, self._repo)
            check_audience(territory.layout, territory.store)
        usual = branch and usual_destination(
            self._repo, remote, branch, follow_upstream=not territory.is_code
        )
        aside = options.branch and Destination(self._repo, remote, options.branch, None)
        if aside and (not usual or (territory.is_code and usual.branch != aside.branch)):
            self._exchange(aside)
        elif not usual:
            if self._has_something_to_send(remote, None):
                raise holds.detached_head(territory)
        elif self._is_worth_a_fetch(usual):
            try:
                self._exchange(usual)
            except Refused as refusal:
                if not aside or aside.branch == usual.branch:
                    hint = f"if {usual.branch} is protected, run: git floppy wrap --branch NAME"
                    raise Refused(refusal.message, hint) from None
                self._exchange(aside)

    def _why_not(self) -> str:
        if not self._options.no_push:
            is_store_setting = self.territory.config.store_push and not self.territory.is_code
            return "store_push=never" if is_store_setting else "commit_push=never"
        if self.territory.store:
            return "--no-push only delays it: the next wrap of any project in this clone publishes it"
        return "--no-push"

    def _is_worth_a_fetch(self, destination: Destination) -> bool:
        territory, seen = self.territory, destination.last_seen()
        if self._options.bring_in and (not territory.is_code or territory.layout.project.repo is self._repo):
            return True
        if self._judged or self._has_something_to_send(destination.remote, seen):
            return True
        head = self._repo.commit()
        if (
            seen
            and head != seen
            and not territory.is_code
            and (not head or self._repo.is_ancestor(head, seen))
        ):
            self._catch_up(head, seen)  # an earlier run pushed, and got no further
        return False

    def _has_something_to_send(self, remote: str, upstream: str | None) -> bool:
        pending = holds.pending_commits(self.territory, self._repo.commit(), remote, upstream)
        return holds.concerns_memory(self.territory, pending) or (bool(pending) and self._may_push_code)

    @property
    def _may_push_code(self) -> bool:
        return self._options.push_code or self._policy == "all"

    def _exchange(self, destination: Destination) -> None:
        for attempt in range(_ATTEMPTS):
            destination, upstream = fetch(self.territory, destination, self._timeout_s, self._options.rejoin)
            head = self._repo.commit()
            pending = holds.pending_commits(self.territory, head, destination.remote, upstream)
            tip = self._joined(destination, head, upstream, pending) if head and pending else upstream
            if tip is None:
                return
            is_pushing = tip != upstream and self._policy != "never"
            if self.territory.is_code and destination.local and self._repo.commit() != tip:
                # Pushed first, commits that were replayed would be replayed again.
                advance(self.territory, head, tip)
            if not is_pushing or destination.push(tip, self._timeout_s):
                self._finish(destination, head, tip, len(pending) if is_pushing else 0)
                return
            time.sleep(random.uniform(0, min(0.05 * 2**attempt, 1.5)))
        raise FloppyError(f"others kept pushing to {destination} first, {_ATTEMPTS} times", _RETRY)

    def _joined(
        self, destination: Destination, head: str, upstream: str | None, pending: list[Commit]
    ) -> str | None:
        """The commit to push; None when there is only the user's code, which is theirs to push."""
        territory = self.territory
        is_diverged = upstream is not None and not any(upstream in commit.parents for commit in pending)
        if upstream and destination.local and (is_diverged or [c.oid for c in pending] != [self._judged]):
            try:
                holds.check_not_rewritten(territory, destination, head, upstream)
            except holds.Rewritten:
                if not (territory.store and self._options.rejoin):
                    raise
                return self._rejoined(destination, head, upstream)
        code = holds.code_commits(territory, pending, upstream)
        if code and not self._may_push_code:
            if is_diverged or holds.concerns_memory(territory, pending):
                raise holds.held_by_code(code)
            return None
        if head != self._vetted and [commit.oid for commit in pending] != [self._judged]:
            holds.check_outgoing(territory, head, destination.remote)
        self._vetted = head
        if upstream is None or not is_diverged:
            return head
        from git_floppy.sync import integrate, rebase

        if not (territory.is_code and destination.local):
            return integrate.merge(territory, head, upstream, self.choices)
        if code:
            self._vetted = rebase.rebase(territory, upstream)
        else:
            self._vetted = integrate.replay(territory, pending, upstream, self.choices)
        return self._vetted

    def _rejoined(self, destination: Destination, head: str, upstream: str) -> str:
        from git_floppy.sync import integrate

        tip = integrate.rejoin(self.territory, head, upstream, self.choices)
        holds.check_outgoing(self.territory, tip, destination.remote)
        self._repo.git.run("update-ref", f"refs/floppy/before-rejoin/{head[:12]}", head)
        advance(self.territory, head, tip)
        return tip

    def _finish(self, destination: Destination, head: str | None, tip: str, sent: int) -> None:
        self.choices.forget()
        self.is_published = sent > 0
        if sent:
            self.summary = f"published {count(sent, 'commit')} to {destination}"
        elif self._policy == "never":
            self.summary = f"brought in {destination}; nothing published ({self._why_not()})"
        else:
            self.summary = f"{'up to date with' if tip == head else 'brought in'} {destination}"
        if destination.local and tip != head:
            if sent:
                self.findings += _passed_by_merging(self.territory, tip)
            if not self.territory.is_code and self._repo.commit() != tip:
                self._catch_up(head, tip)

    def _catch_up(self, head: str | None, tip: str) -> None:
        try:
            advance(self.territory, head, tip)
        except Blocked as error:
            self.findings.append(self._finding("behind", ERROR if self._options.bring_in else WARNING, error))
            self.summary = f"{self.summary}, but " if self.is_published else ""
            self.summary += "the files here are behind the remote"

    def _finding(self, rule: str, severity: str, error: FloppyError) -> Finding:
        hint = error.hint or (None if error.findings else f"the commits are safe here; later, {_RETRY}")
        return Finding(rule, severity, None, f"{self.territory.name}: {error.message}", hint)


def _passed_by_merging(territory: Territory, tip: str) -> list[Finding]:
    if territory.project is None:
        return []
    touched = [join(territory.project.folder, kinds.QUOTA_FILE), territory.status or ""]
    findings = errors_in(State(territory, CommitView(territory.repo, tip)).lint(touched))
    return [finding.as_warning(BY_MERGING) for finding in findings if finding.rule in SIZE_RULES]
