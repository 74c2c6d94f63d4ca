"""Bringing one repository level with its remote: fetch, join, push. Never a stash, never a force."""

import random
import time

from git_floppy.base.errors import FloppyError, LockTimeout
from git_floppy.base.findings import ERROR, WARNING, Finding, errors_in
from git_floppy.base.locks import locked
from git_floppy.base.paths import join
from git_floppy.base.text import count
from git_floppy.formats import kinds
from git_floppy.guard.judge import BY_MERGING
from git_floppy.guard.state import State
from git_floppy.lint.ceilings import SIZE_RULES
from git_floppy.memory.checkouts import Checkout
from git_floppy.publish import holds
from git_floppy.publish.checkout import Blocked, advance
from git_floppy.publish.fetching import fetch
from git_floppy.publish.joining import Joiner
from git_floppy.publish.options import Options
from git_floppy.publish.remote import Destination, Refused, find_destination
from git_floppy.store.cloning import check_origin
from git_floppy.store.health import check_audience
from git_floppy.views.stored import CommitView

_ATTEMPTS = 40


class Publication:
    """One run for one repository. `summary` says what happened; an error in `findings` means exit 3."""

    def __init__(self, checkout: Checkout, options: Options, judged: str | None = None) -> None:
        self.checkout = checkout
        self._repo = checkout.repo
        self._options = options
        self._timeout_s = checkout.config.network_timeout_s
        self._policy = holds.push_policy(checkout)
        self._has_committed = judged is not None
        self._joiner = Joiner(checkout, options, judged)
        self.choices = self._joiner.choices
        self.is_published = False
        self.summary = "nothing to publish"
        self.findings: list[Finding] = []

    def run(self) -> None:
        try:
            with locked(self._repo.common_dir, self.checkout.config.lock_timeout_ms):
                self._update_records()
                self._run()
        except FloppyError as error:
            if isinstance(error, LockTimeout) and self._options.bring_in:
                raise
            self.findings += [*error.findings, self._finding("unpublished", ERROR, error)]
            if not self.is_published:
                self.summary = "not in sync" if self._options.bring_in else "not published"

    def _update_records(self) -> None:
        """The shell plugin left no record of its wiring, and the code may have a new remote."""
        for store in self.checkout.layout.stores:
            if not store.problem and store.clone and store.clone.top == self._repo.top:
                store.grant(self._repo)
                store.mark_held(self._repo, self._policy == "never")

    def _run(self) -> None:
        checkout, options = self.checkout, self._options
        if (options.no_push or self._policy == "never") and not options.bring_in:
            self.summary = f"nothing published ({self._why_not()})"
            return
        if checkout.store:
            check_origin(checkout.store, self._repo)
            check_audience(checkout.layout, checkout.store)
        remote, usual = find_destination(checkout)
        if remote is None:
            self.summary = "nothing published (no remote)"
            return
        aside = options.branch and Destination(self._repo, remote, options.branch, None)
        if aside and (not usual or (checkout.is_code and usual.branch != aside.branch)):
            self._exchange(aside)
        elif not usual:
            if self._has_something_to_send(remote, None):
                raise holds.detached_head(checkout)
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
            is_store_setting = self.checkout.config.store_push and not self.checkout.is_code
            return "store_push=never" if is_store_setting else "commit_push=never"
        if self.checkout.store:
            return "--no-push only delays it: the next wrap of any project in this clone publishes it"
        return "--no-push"

    def _is_worth_a_fetch(self, destination: Destination) -> bool:
        checkout, seen = self.checkout, destination.last_seen()
        if self._options.bring_in and (not checkout.is_code or checkout.layout.project.repo is self._repo):
            return True
        if self._has_committed or self._has_something_to_send(destination.remote, seen):
            return True
        head = self._repo.commit()
        if (
            seen
            and head != seen
            and not checkout.is_code
            and (not head or self._repo.is_ancestor(head, seen))
        ):
            self._catch_up(head, seen)  # an earlier run pushed, and got no further
        return False

    def _has_something_to_send(self, remote: str, upstream: str | None) -> bool:
        pending = holds.pending_commits(self.checkout, self._repo.commit(), remote, upstream)
        return holds.concerns_memory(self.checkout, pending) or (bool(pending) and self._joiner.may_push_code)

    def _exchange(self, destination: Destination) -> None:
        for attempt in range(_ATTEMPTS):
            destination, upstream = fetch(self.checkout, destination, self._timeout_s)
            head = self._repo.commit()
            tip, sent = self._joiner.tip(destination, head, upstream)
            if tip is None:
                return
            is_pushing = tip != upstream and self._policy != "never"
            if self.checkout.is_code and destination.local and self._repo.commit() != tip:
                # Pushed first, commits that were replayed would be replayed again.
                advance(self.checkout, head, tip)
            if not is_pushing or destination.push(tip, self._timeout_s):
                self._finish(destination, head, tip, sent if is_pushing else 0)
                return
            time.sleep(random.uniform(0, min(0.05 * 2**attempt, 1.5)))
        raise FloppyError(f"others kept pushing to {destination} first, {_ATTEMPTS} times")

    def _finish(self, destination: Destination, head: str | None, tip: str, sent: int) -> None:
        self.choices.forget()
        self.findings += self._joiner.warnings
        self.is_published = sent > 0
        if sent:
            self.summary = f"published {count(sent, 'commit')} to {destination}"
        elif self._policy == "never":
            self.summary = f"brought in {destination}; nothing published ({self._why_not()})"
        else:
            self.summary = f"{'up to date with' if tip == head else 'brought in'} {destination}"
        if destination.local and tip != head:
            if sent:
                self.findings += _faults_after_merging(self.checkout, tip)
            if not self.checkout.is_code and self._repo.commit() != tip:
                self._catch_up(head, tip)

    def _catch_up(self, head: str | None, tip: str) -> None:
        try:
            advance(self.checkout, head, tip)
        except Blocked as error:
            self.findings.append(self._finding("behind", ERROR if self._options.bring_in else WARNING, error))
            self.summary = f"{self.summary}, but " if self.is_published else ""
            self.summary += "the files here are behind the remote"

    def _finding(self, rule: str, severity: str, error: FloppyError) -> Finding:
        hint = error.hint or (
            None if error.findings else f"the commits are safe here; later, run: {self._options.sync_command}"
        )
        return Finding(rule, severity, None, f"{self.checkout.name}: {error.message}", hint)


def _faults_after_merging(checkout: Checkout, tip: str) -> list[Finding]:
    if checkout.project is None:
        return []
    touched = [join(checkout.project.folder, kinds.QUOTA_FILE), checkout.status or ""]
    findings = errors_in(State(checkout, CommitView(checkout.repo, tip)).lint(touched))
    return [f.as_warning(BY_MERGING if f.rule in SIZE_RULES else "after merging") for f in findings]
