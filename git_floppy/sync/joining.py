"""Deciding what a push may send, and making the commit that the remote will accept."""

from git_floppy.base.findings import Finding
from git_floppy.git.changes import Commit
from git_floppy.guard.territory import Territory
from git_floppy.sync import holds, integrate
from git_floppy.sync.advance import advance
from git_floppy.sync.choices import Choices
from git_floppy.sync.options import Options
from git_floppy.sync.remote import Destination


class Joiner:
    """`judged` is a commit that the guard has just allowed, which need not be judged again."""

    def __init__(self, territory: Territory, options: Options, judged: str | None) -> None:
        self._territory = territory
        self._options = options
        self._judged = judged
        self._vetted: str | None = None
        self.may_push_code = options.push_code or holds.push_policy(territory) == "all"
        self.choices = Choices(territory, options.keep, options.sync_command)
        self.warnings: list[Finding] = []

    def tip(self, destination: Destination, head: str | None, upstream: str | None) -> tuple[str | None, int]:
        """The commit to push, and how many of ours it carries. None leaves the user's own code alone."""
        territory = self._territory
        pending = holds.pending_commits(territory, head, destination.remote, upstream)
        if head is None or not (pending or (territory.store and upstream is None)):
            return upstream, 0
        is_diverged = upstream is not None and not any(upstream in commit.parents for commit in pending)
        is_just_ours = [commit.oid for commit in pending] == [self._judged]
        if destination.local and (is_diverged or not (upstream and is_just_ours)):
            try:
                holds.check_not_rewritten(territory, destination, head, upstream)
            except holds.Rewritten:
                if not (territory.store and self._options.rejoin):
                    raise
                return self._rejoined(destination, head, upstream), 1
        if not is_diverged and holds.push_policy(territory) == "never":
            return head, 0
        code = holds.code_commits(territory, pending, upstream)
        if code and not self.may_push_code:
            if is_diverged or holds.concerns_memory(territory, pending):
                raise holds.held_by_code(code)
            return None, 0
        if head != self._vetted and not is_just_ours:
            holds.check_none_held_back(territory, pending)
            holds.check_outgoing(territory, head, destination.remote)
        self._vetted = head
        if upstream and is_diverged:
            return self._joined(destination, upstream, pending, has_code=bool(code)), len(pending)
        return head, len(pending)

    def _joined(self, destination: Destination, upstream: str, pending: list[Commit], has_code: bool) -> str:
        territory = self._territory
        if not (territory.is_code and destination.local):
            tip, self.warnings = integrate.merge(territory, pending[-1].oid, upstream, self.choices)
            return tip
        if has_code:
            self._vetted = self._joined_with_code(upstream, pending)
        else:
            self._vetted, warnings = integrate.replay(territory, pending, upstream, self.choices)
            self.warnings += warnings
        return self._vetted

    def _joined_with_code(self, upstream: str, pending: list[Commit]) -> str:
        from git_floppy.sync.rebase import rebase

        territory = self._territory
        if integrate.is_safe_to_rebase(territory, pending, upstream) and (tip := rebase(territory, upstream)):
            return tip
        tip, self.warnings = integrate.merge(territory, pending[-1].oid, upstream, self.choices)
        return tip

    def _rejoined(self, destination: Destination, head: str, upstream: str | None) -> str:
        tip, self.warnings = integrate.rejoin(self._territory, head, upstream, self.choices)
        holds.check_outgoing(self._territory, tip, destination.remote)
        self._territory.repo.git.run("update-ref", f"refs/floppy/before-rejoin/{head[:12]}", head)
        advance(self._territory, head, tip)
        return tip
