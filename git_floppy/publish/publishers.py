"""The two ways to join and send: one for the code's repository, and one for a store."""

from collections.abc import Sequence

from git_floppy.base.findings import ERROR, WARNING
from git_floppy.git.changes import Commit, between
from git_floppy.guard.retracted import Retracted
from git_floppy.publish.actions import Actions
from git_floppy.publish.checkout import Blocked
from git_floppy.publish.options import Options
from git_floppy.publish.publisher import Publisher, Push
from git_floppy.publish.remote import Destination


def publisher_for(
    actions: Actions, options: Options, retracted: Retracted, judged: str | None = None
) -> Publisher:
    """`judged` is a commit that the guard has just allowed, which need not be judged again."""
    kind = _CodePublisher if actions.checkout.is_code else _StorePublisher
    return kind(actions, options, retracted, judged)


class _CodePublisher(Publisher):
    """The history stays linear: our commits are replayed, and the branch moves before the push."""

    def _is_worth_a_fetch(self, destination: Destination) -> bool:
        if self._options.bring_in and self.checkout.layout.project.repo is self._repo:
            return True
        return self._has_something_to_send(destination.remote, destination.last_seen())

    def _joined(self, destination: Destination, pending: Sequence[Commit], upstream: str) -> str:
        from git_floppy.merge.rolling import merged_into
        from git_floppy.publish.reviewed import past_review

        if self._is_level and (tip := merged_into(self.checkout, pending, upstream)):
            return tip
        if not (self._review and (tip := past_review(self._actions, self._review, pending, upstream))):
            return self._replayed(destination, pending, upstream)
        written = {c.path for each in pending for c in each.changes if not self.checkout.is_index(c.path)}
        is_changed = any(change.path in written for change in between(self._repo, pending[-1].oid, tip))
        if is_changed and not self._repo.is_ancestor(pending[-1].oid, tip):
            ref = self._actions.keep(pending[-1].oid, "given-up")
            self.remarks.append(
                f"your wraps have landed, with changes by others; what you sent stays in {ref}"
            )
        return tip

    def _replayed(self, destination: Destination, pending: Sequence[Commit], upstream: str) -> str:
        from git_floppy.merge.commits import replay

        if not destination.local or self._is_in_review(pending, upstream):
            return self._merged(destination, pending, upstream)
        tip, warnings = replay(self.checkout, pending, upstream, self.choices)
        self._merge_warnings += warnings
        return tip

    def _is_in_review(self, pending: Sequence[Commit], upstream: str) -> bool:
        """Replayed, the commits of an open pull request would come to it twice. Gerrit wants just that."""
        from git_floppy.merge.landed import landed

        sent = self._review and not self._review.ref and self._review.last_seen()
        is_sent = sent and self._repo.is_ancestor(pending[0].oid, sent)
        return bool(is_sent) and not landed(self.checkout, pending, [upstream], in_doubt=True)

    def _send(self, destination: Destination, push: Push, is_pushing: bool) -> None:
        if destination.local and push.tip != push.head:
            # Pushed first, commits that were replayed would be replayed again.
            self._check_out(push.head, push.tip)
        if is_pushing:
            self._actions.push(destination, push.tip)
        self._report(destination, push, is_pushing)


class _StorePublisher(Publisher):
    """A true merge, pushed before the files move: another project's draft may keep those behind."""

    def _is_worth_a_fetch(self, destination: Destination) -> bool:
        seen = destination.last_seen()
        if self._options.bring_in or self._has_something_to_send(destination.remote, seen):
            return True
        head = self._actions.head()
        if seen and head != seen and (not head or self._repo.is_ancestor(head, seen)):
            self._catch_up(head, seen)  # an earlier run pushed, and got no further
        return False

    def _joined(self, destination: Destination, pending: Sequence[Commit], upstream: str) -> str:
        return self._merged(destination, pending, upstream)

    def _send(self, destination: Destination, push: Push, is_pushing: bool) -> None:
        if is_pushing:
            self._actions.push(destination, push.tip)
        self._report(destination, push, is_pushing)
        if destination.local and self._actions.head() != push.tip:
            self._catch_up(push.head, push.tip)

    def _catch_up(self, head: str | None, tip: str) -> None:
        try:
            self._check_out(head, tip)
        except Blocked as error:
            self.findings.append(self._finding("behind", ERROR if self._options.bring_in else WARNING, error))
            self.summary = f"{self.summary}, but " if self.is_published else ""
            self.summary += "the files here are behind the remote"
