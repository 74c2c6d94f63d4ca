"""Deciding what a push may send, and making the commit that the remote will accept."""

from git_floppy.base.findings import Finding
from git_floppy.git.changes import Commit
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge import commits
from git_floppy.merge.choices import Choices
from git_floppy.publish import holds
from git_floppy.publish.checkout import advance
from git_floppy.publish.options import Options
from git_floppy.publish.remote import Destination


class Joiner:
    """`judged` is a commit that the guard has just allowed, which need not be judged again."""

    def __init__(self, checkout: Checkout, options: Options, judged: str | None) -> None:
        self._checkout = checkout
        self._options = options
        self._judged = judged
        self._vetted: str | None = None
        self.may_push_code = options.push_code or holds.push_policy(checkout) == "all"
        self.choices = Choices(checkout, options.keep, options.sync_command)
        self.warnings: list[Finding] = []

    def tip(self, destination: Destination, head: str | None, upstream: str | None) -> tuple[str | None, int]:
        """The commit to push, and how many of ours it carries. None leaves the user's own code alone."""
        checkout = self._checkout
        pending = holds.pending_commits(checkout, head, destination.remote, upstream)
        if head is None or not (pending or (checkout.store and upstream is None)):
            return upstream, 0
        is_diverged = upstream is not None and not any(upstream in commit.parents for commit in pending)
        is_just_ours = [commit.oid for commit in pending] == [self._judged]
        if destination.local and (is_diverged or not (upstream and is_just_ours)):
            try:
                holds.check_not_rewritten(checkout, destination, head, upstream)
            except holds.Rewritten:
                if not (checkout.store and self._options.rejoin):
                    raise
                return self._rejoined(destination, head, upstream), 1
        if not is_diverged and holds.push_policy(checkout) == "never":
            return head, 0
        code = holds.code_commits(checkout, pending, upstream)
        if code and not self.may_push_code:
            if is_diverged or holds.concerns_memory(checkout, pending):
                raise holds.held_by_code(code)
            return None, 0
        if head != self._vetted and not is_just_ours:
            holds.check_none_held_back(checkout, pending)
            holds.check_outgoing(checkout, head, destination.remote)
        self._vetted = head
        if upstream and is_diverged:
            return self._joined(destination, upstream, pending, has_code=bool(code)), len(pending)
        return head, len(pending)

    def _joined(self, destination: Destination, upstream: str, pending: list[Commit], has_code: bool) -> str:
        checkout = self._checkout
        if not (checkout.is_code and destination.local):
            tip, self.warnings = commits.merge(checkout, pending[-1].oid, upstream, self.choices)
            return tip
        if has_code:
            self._vetted = self._joined_with_code(upstream, pending)
        else:
            self._vetted, warnings = commits.replay(checkout, pending, upstream, self.choices)
            self.warnings += warnings
        return self._vetted

    def _joined_with_code(self, upstream: str, pending: list[Commit]) -> str:
        from git_floppy.publish.rebase import rebase

        checkout = self._checkout
        if commits.is_safe_to_rebase(checkout, pending, upstream) and (tip := rebase(checkout, upstream)):
            return tip
        tip, self.warnings = commits.merge(checkout, pending[-1].oid, upstream, self.choices)
        return tip

    def _rejoined(self, destination: Destination, head: str, upstream: str | None) -> str:
        tip, self.warnings = commits.rejoin(self._checkout, head, upstream, self.choices)
        holds.check_outgoing(self._checkout, tip, destination.remote)
        self._checkout.repo.git.run("update-ref", f"refs/floppy/before-rejoin/{head[:12]}", head)
        advance(self._checkout, head, tip)
        return tip
