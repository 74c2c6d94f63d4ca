"""Bringing one repository level with its remote: fetch, fold, join, push. Never a stash, never a force."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.base.errors import FloppyError, LockTimeout, as_failure
from git_floppy.base.findings import ERROR, Finding, errors_in
from git_floppy.base.paths import join
from git_floppy.base.text import count
from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.network import TimedOut, Unreachable
from git_floppy.git.proposed import was_pushed
from git_floppy.git.reflog import FOLD, SQUASH
from git_floppy.git.repo import DEFAULT_BRANCHES
from git_floppy.guard.judge import BY_MERGING
from git_floppy.guard.retracted import Retracted
from git_floppy.guard.state import State
from git_floppy.lint.ceilings import SIZE_RULES
from git_floppy.memory.withdrawals import MADE_PRIVATE
from git_floppy.merge.choices import Choices
from git_floppy.merge.conflicts import Unmerged
from git_floppy.publish import outgoing, rewrites
from git_floppy.publish.actions import Actions
from git_floppy.publish.checkout import Blocked
from git_floppy.publish.drafts import check_none_replaced, drafts_in
from git_floppy.publish.options import Options
from git_floppy.publish.own_work import OwnWork
from git_floppy.publish.refusals import Declined, Raced, Refused
from git_floppy.publish.remote import Deleted, Destination, find_destination
from git_floppy.publish.route import Route, find_route, way_round
from git_floppy.publish.spent import is_spent
from git_floppy.store.cloning import check_origin
from git_floppy.store.health import check_audience
from git_floppy.views.stored import CommitView

_ATTEMPTS = 40
# For a remote that only ever says that another push is under way.
_BUSY_ATTEMPTS = 6


class Push(NamedTuple):
    # The commit that the branch is at, the one to push, and how many of ours that carries.
    head: str | None
    tip: str
    commits: int
    # Our commits as they were, if they had to be joined with the remote's.
    joined: Sequence[Commit] = ()


class Publisher(ABC):
    """One run for one repository. `summary` says what happened; an error in `findings` means exit 3."""

    def __init__(self, actions: Actions, options: Options, retracted: Retracted, judged: str | None) -> None:
        self.checkout = checkout = actions.checkout
        self._actions = actions
        self._repo = checkout.repo
        self._branch: str | None = None
        self._options = options
        self._retracted = retracted
        self._judged = judged
        self._policy = outgoing.push_policy(checkout)
        self._may_push_code = options.push_code or self._policy == "all"
        self._work = OwnWork(actions, may_go=self._may_push_code)
        self._merge_warnings: list[Finding] = []
        # While the default branch is only brought level: where its commits go afterwards.
        self._review: Destination | None = None
        self._is_level = self._may_send_again = False
        self.choices = Choices(checkout, options.keep, options.sync_command, is_real=actions.is_real)
        self.is_published = self.is_waiting = False
        self.summary = "nothing to publish"
        self.findings: list[Finding] = []
        self.remarks: list[str] = []
        # The commit that each fold or squash put in place of another.
        self.replaced: dict[str, str] = {}
        # From which commit to which the files went.
        self.brought_in: list[tuple[str, str]] = []

    def run(self) -> None:
        """Hold the repository's lock."""
        try:
            self._actions.update_records()
            self._run()
        except outgoing.Waiting as waiting:
            self.summary, self.is_waiting = waiting.message, True
            self.findings += waiting.findings
        except (FloppyError, OSError) as error:
            self.fail(as_failure(error))

    def fail(self, error: FloppyError) -> None:
        if isinstance(error, LockTimeout) and self._options.bring_in:
            raise error
        self.findings += [*error.findings, self._finding("unpublished", ERROR, error)]
        if not self.is_published:
            self.summary = "not in sync" if self._options.bring_in else "not published"

    @abstractmethod
    def _joined(self, destination: Destination, pending: Sequence[Commit], upstream: str) -> str:
        """The commit that has our work and the remote's."""

    @abstractmethod
    def _send(self, destination: Destination, push: Push, is_pushing: bool) -> None:
        """Push, and bring the files level."""

    @abstractmethod
    def _is_worth_a_fetch(self, destination: Destination) -> bool: ...

    def _run(self) -> None:
        checkout, options = self.checkout, self._options
        if options.squash:
            self._squash()
        if (options.no_push or self._policy == "never") and not options.bring_in:
            self.summary = f"nothing published ({self._why_not()})"
            if self._judged and not self._repo.branch():
                self.findings.append(outgoing.on_no_branch(checkout))
            return
        if checkout.store:
            check_origin(checkout.store, self._repo)
            check_audience(checkout.layout, checkout.store)
        route = find_route(checkout, options.branch)
        if route.remote is None:
            self.summary = "nothing published (no remote)"
            return
        self._branch = route.usual.local if route.usual else None
        self.findings += outgoing.carried_from_review(checkout)
        try:
            self._follow(route, route.remote)
        except (Unreachable, TimedOut):
            if destination := route.review or route.usual:
                self._wait_if_behind_own(destination, destination.last_seen())
            raise

    def _follow(self, route: Route, remote: str) -> None:
        usual, review, options = route.usual, route.review, self._options
        if review and not (options.branch and usual and not self.checkout.is_code):
            self._propose(route, review)
        elif not usual:
            if self._has_something_to_send(remote, None):
                raise outgoing.detached_head(self.checkout)
        elif self._is_worth_a_fetch(usual):
            try:
                self._exchange(usual)
            except Deleted:
                if not self._has_all_landed(remote):
                    raise
            except Declined as refusal:
                if not review:
                    raise Refused(refusal.message, way_round(self.checkout, usual)) from None
                self._exchange(review)

    def _propose(self, route: Route, review: Destination) -> None:
        usual, options = route.usual, self._options
        if not (options.branch or options.bring_in or self._has_something_to_send(review.remote, None)):
            return
        if usual and route.is_trunk and (options.bring_in or not options.branch):
            self._review = review
            try:
                self._exchange(usual)
                self._is_level = True
            except Blocked:
                if options.bring_in:
                    raise
            finally:
                self._review = None
            if (upstream := usual.last_seen()) and not options.branch and self._policy != "never":
                self._settle_turned_down(review, upstream)
            if self._actions.head() == upstream or self._policy == "never":
                return
        self._exchange(review)

    def _settle_turned_down(self, review: Destination, upstream: str) -> None:
        from git_floppy.publish.reviewed import turned_down, without_turned_down

        if not ((head := self._actions.head()) and (found := turned_down(self._actions, review, upstream))):
            return
        if tip := without_turned_down(self._actions, review, upstream, found, self.choices):
            self._keep_given_up(head)
            self._check_out(head, tip)
        self._may_send_again = not tip

    def _why_not(self) -> str:
        if not self._options.no_push:
            is_store_setting = self.checkout.config.store_push and not self.checkout.is_code
            return "store_push=never" if is_store_setting else "commit_push=never"
        if self.checkout.store:
            return "--no-push only delays it: the next wrap of any project in this clone publishes it"
        return "--no-push"

    def _has_something_to_send(self, remote: str, upstream: str | None) -> bool:
        if self._judged:
            return True
        pending = outgoing.pending_commits(self.checkout, self._actions.head(), remote, upstream)
        return outgoing.concerns_memory(self.checkout, pending) or (bool(pending) and self._may_push_code)

    def _exchange(self, destination: Destination) -> None:
        race, tried_on, busy = None, None, 0
        for attempt in range(_ATTEMPTS):
            seen = destination.last_seen() if self._may_be_forced(destination) else None
            destination, upstream = self._actions.fetch(destination)
            self.choices.remote_was_fetched()
            if race and upstream == tried_on:
                busy += 1
                if not race.is_under_way or busy >= _BUSY_ATTEMPTS:
                    raise race
            try:
                push = self._prepare(destination, upstream)
            except FloppyError as error:
                # `git push --force-with-lease` takes what was fetched for seen, and would erase it.
                if seen and upstream and seen != upstream and not isinstance(error, Unmerged):
                    destination.unsee(upstream)
                raise
            if not push:
                return
            is_pushing = push.tip != upstream and self._is_sending
            if is_pushing:
                self._judge_proposal(destination, push.tip)
            try:
                self._send(destination, push, is_pushing)
            except Raced as error:
                race, tried_on = error, upstream
                time.sleep(os.urandom(1)[0] / 255 * min(0.05 * 2**attempt, 1.5))
            else:
                return
        raise FloppyError(f"others kept pushing to {destination} first, {_ATTEMPTS} times")

    @property
    def _is_sending(self) -> bool:
        return self._policy != "never" and not self._review

    @property
    def _may_wait(self) -> bool:
        """`sync`, and a wrap that names a branch, were asked for proof that the notes are out."""
        is_asked = self._options.bring_in or self._options.branch
        return self.checkout.is_code and not (is_asked or self._may_push_code or self._policy == "never")

    def _may_be_forced(self, destination: Destination) -> bool:
        return self.checkout.is_code and destination.branch not in DEFAULT_BRANCHES

    def _prepare(self, destination: Destination, upstream: str | None) -> Push | None:
        """None leaves the user's own commits alone."""
        checkout, head = self.checkout, self._actions.head()
        if head != self._judged and self._repo.branch() != self._branch:
            hint = f"switch back, and run: {self._options.sync_command}"
            raise FloppyError(f"someone switched away from {self._branch or 'the commit'} meanwhile", hint)
        # A new branch takes along all that the remote lacks.
        present = self._actions.present_at(destination.remote) if checkout.is_code and not upstream else None
        pending = outgoing.pending_commits(checkout, head, destination.remote, upstream, present)
        if head is None or not (pending or (checkout.store and upstream is None)):
            if destination.local and head and upstream and head != upstream:
                rewrites.check_branch_not_rewritten(checkout, destination, head, upstream, has_commits=False)
            return Push(head, upstream, 0) if upstream else None
        is_diverged = upstream is not None and not any(upstream in commit.parents for commit in pending)
        is_just_ours = [commit.oid for commit in pending] == [self._judged]
        # With a push URL, a plain `git push` has the tracking ref stand for two places in turn.
        is_twofold = self._review and self._review.url
        if destination.local and not is_twofold and not (is_just_ours and upstream in pending[0].parents):
            try:
                rewrites.check_remote_not_rewritten(checkout, destination, head, upstream)
            except rewrites.Rewritten as rewritten:
                if not (checkout.store and self._options.rejoin):
                    raise
                return self._rejoined(destination, head, upstream, rewritten.last)
            if upstream and is_diverged and not self._waits_for_force(destination, pending):
                rewrites.check_branch_not_rewritten(checkout, destination, head, upstream, has_commits=True)
        if len(pending) > 1 and self._policy != "never":
            rewrites.check_none_dropped(checkout, destination.remote, pending)
            if not (self._review or self._may_send_again):
                rewrites.check_no_note_purged(checkout, destination.remote, pending)
            outgoing.check_none_held_back(checkout, pending)
            if not self._has_sent_some(pending) and self._fold((self._review or destination).remote, pending):
                return self._prepare(destination, upstream)
        if upstream and destination.local and not is_diverged and is_spent(checkout, pending, head, upstream):
            return Push(head, upstream, 0)
        if not (is_diverged or self._is_sending):
            return Push(head, head, 0)
        is_sent_again = destination.is_for_review and not upstream and was_pushed(self._repo, head)
        if is_sent_again and self._has_all_landed(destination.remote):
            return None
        start = head
        if own := self._work.own(destination, pending, upstream):
            if not (carried := self._work.past_landed_code(destination, pending, own[-1])):
                if is_diverged or outgoing.concerns_memory(checkout, pending):
                    raise self._held_by(own, pending, destination.remote)
                return None
            start = carried
            pending = outgoing.pending_commits(checkout, start, destination.remote, upstream, present)
            if not pending:
                return Push(head, upstream, 0) if upstream else None
            is_diverged = upstream is not None and not any(upstream in each.parents for each in pending)
        if (
            upstream
            and destination.is_for_review
            and not self._options.branch
            and self._work.has_no_news(destination, pending)
        ):
            return Push(head, upstream, 0)
        if self._is_sending and (not is_just_ours or self._needs_judging_again(pending[0])):
            outgoing.check_none_held_back(checkout, pending)
            self._judge(start, destination.remote, upstream, present)
        if self._is_sending and not is_just_ours:
            from git_floppy.publish.folding import check_none_unfolded

            check_none_replaced(checkout, pending)
            check_none_unfolded(checkout, pending, lambda: self._actions.known_to(destination.remote))
        if not (upstream and is_diverged):
            return Push(head, start, self._work.count(destination, pending))
        tip = self._joined(destination, pending, upstream)
        if destination.local and tip != upstream and is_spent(checkout, pending, tip, upstream):
            if self.choices.has_any or self._merge_warnings:
                self._keep_given_up(head)
            tip = upstream
        elif self.choices.has_any and self._policy != "never":
            tip = self._without_given_up(destination, head, tip)
        # A replay leaves out what the remote has already.
        sent = len(changes.commit_ids(self._repo, [tip], History([upstream])))
        return Push(head, tip, min(self._work.count(destination, pending), sent), pending)

    def _has_sent_some(self, pending: Sequence[Commit]) -> bool:
        """Folded, those would no longer show that a review has seen them."""
        if not self._review:
            return False
        from git_floppy.publish.reviewed import was_sent

        return bool(was_sent(self._actions, self._review, pending))

    def _waits_for_force(self, destination: Destination, pending: Sequence[Commit]) -> bool:
        """As a feature branch with code does, after a rebase."""
        is_own = any(outgoing.is_users_own(self.checkout, commit) for commit in pending)
        return is_own and self._may_wait and self._may_be_forced(destination)

    def _has_all_landed(self, remote: str) -> bool:
        """For a branch that the remote has deleted, or would have to make anew."""
        if has_landed := self._actions.head() != self._judged and self._work.has_landed(remote):
            self.summary = "nothing to publish, as this work has landed in the default branch"
        return has_landed

    def _held_by(self, own: Sequence[Commit], pending: Sequence[Commit], remote: str) -> FloppyError:
        # Either answer would advise a push, which no hook may be there to stop.
        if self._policy != "never" and self._retracted.withdrawals:
            self.findings += self._retractions_in(pending[-1].oid, remote)
        has_drafts = any(each.lines for each in drafts_in(self.checkout, pending))
        if self._may_wait and not errors_in(self.findings):
            return outgoing.Waiting(has_drafts=has_drafts)
        return outgoing.held_by(self.checkout, own, has_drafts=has_drafts)

    def _wait_if_behind_own(self, destination: Destination, upstream: str | None) -> None:
        """Notes that would have waited anyway have no need of the network."""
        pending = outgoing.pending_commits(self.checkout, self._actions.head(), destination.remote, upstream)
        if self._may_wait and pending and (own := self._work.own(destination, pending, upstream)):
            raise self._held_by(own, pending, destination.remote) from None

    def _keep_given_up(self, head: str) -> None:
        ref = self._actions.keep(head, "given-up")
        self.remarks.append(f"what you gave up is not sent, and stays on this machine in {ref}")

    def _without_given_up(self, destination: Destination, head: str, merge: str) -> str:
        from git_floppy.publish.squash import without_given_up

        known = self._actions.last_known_to(destination.remote)
        # Where the push goes elsewhere, the files here keep our side.
        tip = without_given_up(
            self.checkout, merge, known, self._retracted, with_drafts=bool(destination.local)
        )
        if tip != merge:
            self._keep_given_up(head)
        return tip

    def _needs_judging_again(self, commit: Commit) -> bool:
        """If it may bury an edit in the archive, or a note was taken back while the fetch ran."""
        notes = {c.path: c for c in commit.changes if c.new and self.checkout.note_at(c.path)}
        if any(c.old and kinds.is_archived(path) for path, c in notes.items()):
            return True
        is_asked = self._actions.is_real and notes
        return bool(is_asked and notes.keys() & changes.uncommitted(self._repo, self.checkout.places))

    def _fold(self, remote: str, pending: Sequence[Commit]) -> bool:
        """The user's commits are made anew for it only where they may be replayed anyway."""
        from git_floppy.guard.history import faults_of_plain_git
        from git_floppy.publish.folding import foldable, folded, only_here
        from git_floppy.publish.squash import buried_drafts, lifted

        checkout, head = self.checkout, pending[-1].oid
        if not (foldable(checkout, pending) or (self._may_push_code and buried_drafts(checkout, pending))):
            return False
        # Folded, the commits would no longer show how git joined them.
        _refuse(list(faults_of_plain_git(checkout, pending, head)))
        unpushed = only_here(checkout, pending, self._actions.known_to(remote))
        if self._may_push_code and (buried := buried_drafts(checkout, unpushed)):
            tip, has_all_words = lifted(checkout, unpushed, buried, self._retracted), False
        elif run := foldable(checkout, unpushed):
            tip, has_all_words = folded(checkout, run, self._retracted)
        else:
            return False
        if not has_all_words:
            self.remarks.append(
                f"folded the unpushed memory of {checkout.name}, leaving out its drafts and their messages; "
                f"the reflog keeps {head[:9]}"
            )
        return self._replace(head, tip, FOLD)

    def _squash(self) -> None:
        from git_floppy.publish.squash import left_on_other_branches, squashed

        remote, head = find_destination(self.checkout)[0], self._actions.head()
        if not head:
            return
        # The remote is asked only if there is something to rewrite.
        known = self._actions.last_known_to(remote) if remote else History()
        tip = squashed(self.checkout, head, known, self._retracted)
        if remote and tip != head:
            tip = squashed(self.checkout, head, self._actions.known_to(remote), self._retracted)
        if self._replace(head, tip, SQUASH):
            self.remarks.append(
                f"squashed the unpushed memory of {self.checkout.name}; the reflog keeps {head[:9]}"
            )
            self.findings += left_on_other_branches(self.checkout, head, tip)

    def _replace(self, head: str, tip: str, reason: str) -> bool:
        if tip != head:
            self._actions.replace_head(head, tip, reason)
            self.replaced[head] = tip
        return tip != head

    def _judge(self, head: str, remote: str, upstream: str | None, present: History | None = None) -> None:
        """Commits may have been made past the hooks, so they are judged as pre-push would judge them."""
        from git_floppy.guard.push import judge_outgoing

        replaced = [upstream] if upstream else []
        retracted = Retracted(self.checkout.layout) if self._actions.is_real else self._retracted
        findings = judge_outgoing(
            self.checkout,
            [head],
            remote,
            replaced,
            retracted,
            may_ask=self._actions.is_real,
            present=present,
        )
        _refuse(findings)

    def _retractions_in(self, head: str, remote: str) -> list[Finding]:
        from git_floppy.guard.push import judge_outgoing

        findings = judge_outgoing(self.checkout, [head], remote, [], self._retracted, may_ask=False)
        return [each for each in findings if each.rule == MADE_PRIVATE]

    def _judge_proposal(self, destination: Destination, tip: str) -> None:
        if destination.branch not in DEFAULT_BRANCHES and not destination.ref:
            from git_floppy.guard.proposals import judge_proposals

            tips, may_ask = {destination.branch: tip}, self._actions.is_real
            findings = judge_proposals(self.checkout, destination.remote, tips, may_ask=may_ask)
            _refuse(findings)
            self.findings += [each for each in findings if each not in self.findings]

    def _merged(self, destination: Destination, pending: Sequence[Commit], upstream: str) -> str:
        from git_floppy.merge.commits import merge

        tip, self._merge_warnings = merge(
            self.checkout, pending, upstream, self.choices, is_proposal=not destination.local
        )
        return tip

    def _rejoined(self, destination: Destination, head: str, upstream: str | None, last: str) -> Push:
        from git_floppy.merge.commits import rejoin

        tip, self._merge_warnings = rejoin(self.checkout, head, upstream, last, self.choices)
        self._judge(tip, destination.remote, upstream)
        self._actions.keep(head, "before-rejoin")
        self._check_out(head, tip)
        return Push(head, tip, 1)

    def _check_out(self, head: str | None, tip: str) -> None:
        self._actions.check_out(head, tip)
        if head:
            self.brought_in.append((head, tip))

    def _report(self, destination: Destination, push: Push, is_pushed: bool) -> None:
        if self._actions.is_real:
            self.choices.forget()
        self.findings += self._merge_warnings
        if destination.local and push.head and push.tip != push.head:
            from git_floppy.merge.landed import returning_notes

            self.findings += returning_notes(
                self.checkout, push.joined, push.head, push.tip, self._retracted.has_uid
            )
        self.is_published = is_pushed and push.commits > 0
        if self.is_published:
            self.summary = f"published {count(push.commits, 'commit')} to {destination}"
            if destination.local and push.tip != push.head:
                self.findings += self._faults_after_merging(push.tip)
        elif self._policy == "never":
            self.summary = f"brought in {destination}; nothing published ({self._why_not()})"
        elif destination.is_for_review and push.head != push.tip:
            self.summary = f"nothing new for {destination}"
        else:
            self.summary = f"{'up to date with' if push.tip == push.head else 'brought in'} {destination}"

    def _faults_after_merging(self, tip: str) -> list[Finding]:
        checkout = self.checkout
        if checkout.project is None:
            return []
        touched = [join(checkout.project.folder, kinds.QUOTA_FILE), checkout.status or ""]
        findings = errors_in(State(checkout, CommitView(checkout.repo, tip)).lint(touched))
        return [f.as_warning(BY_MERGING if f.rule in SIZE_RULES else "after merging") for f in findings]

    def _finding(self, rule: str, severity: str, error: FloppyError) -> Finding:
        later = "try again later" if self._options.bring_in else f"later, run: {self._options.sync_command}"
        if isinstance(error, Refused):
            later = "the same push would be refused again, so mend that first"
        hint = error.hint or (None if error.findings else f"the commits are safe here; {later}")
        return Finding(rule, severity, None, f"{self.checkout.name}: {error.message}", hint)


def _refuse(findings: Sequence[Finding]) -> None:
    if errors := errors_in(findings):
        raise FloppyError("the guard refuses what would be pushed", "mend that, then wrap again", errors)
