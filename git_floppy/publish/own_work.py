"""The user's own commits among those that a push would send, less what the default branch has of them."""

from collections.abc import Sequence

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command
from git_floppy.git import changes
from git_floppy.git.branches import is_on_feature_branch
from git_floppy.git.changes import Commit, History
from git_floppy.git.proposed import was_pushed
from git_floppy.publish import outgoing
from git_floppy.publish.actions import Actions
from git_floppy.publish.remote import Destination, find_destination


class OwnWork:
    def __init__(self, actions: Actions, *, may_go: bool) -> None:
        self._actions, self._may_go = actions, may_go
        self._checkout, self._repo = actions.checkout, actions.checkout.repo

    def own(self, destination: Destination, pending: Sequence[Commit], upstream: str | None) -> list[Commit]:
        """Those that hold a push back."""
        if self._may_go:
            return []
        trunk = self._trunk(destination) if destination.is_for_review else ()
        return outgoing.users_own(self._checkout, self._ours(destination, pending), upstream, trunk)

    def count(self, destination: Destination, pending: Sequence[Commit]) -> int:
        return len(self._ours(destination, pending)) or len(pending)

    def has_no_news(self, destination: Destination, pending: Sequence[Commit]) -> bool:
        """A pull request gains nothing from a merge that only brought the default branch level here."""
        if not pending[-1].is_merge:
            return False
        lacking = changes.commit_ids(self._repo, [pending[-1].oid], History(self._trunk(destination)))
        return all(each.is_merge and not each.changes for each in pending if each.oid in lacking)

    def has_landed(self, remote: str) -> bool:
        """All of this branch."""
        from git_floppy.merge.landed_work import landing_of

        if not (self._checkout.is_code and (head := self._actions.head())):
            return False
        return bool(landing_of(self._checkout, head, self._actions.trunk_tips(remote, afresh=True)))

    def past_landed_code(
        self, destination: Destination, pending: Sequence[Commit], last: Commit
    ) -> str | None:
        """If the default branch has the user's commits up to the `last`: the later wraps, on top of that."""
        if not self._checkout.is_code:
            return None
        from git_floppy.merge.landed_work import carried_onto, landing_of

        # Its files are the user's to move.
        is_feature = destination.local and is_on_feature_branch(self._repo)
        afresh = not destination.local or bool(is_feature and was_pushed(self._repo, last.oid))
        tips = self._actions.trunk_tips(destination.remote, afresh=afresh)
        rest = changes.commits(self._repo, [pending[-1].oid], History([last.oid, *tips]))
        landing = landing_of(self._checkout, last.oid, tips)
        if not landing and rest and tips and not destination.local and self._is_closed(last, destination):
            unsent = [commit for commit in rest if not was_pushed(self._repo, commit.oid)]
            # What went with the code was that review's to decide.
            return carried_onto(self._checkout, unsent or rest, tips[0])
        if not landing or landing == last.oid:
            return None
        if is_feature and rest and not destination.last_seen():
            other = command("git", "floppy", "wrap", "--branch", f"{destination.branch}-notes")
            message = f"the code of {destination.local} has landed, so no push of it will take the notes"
            raise FloppyError(message, f"publish them to a new branch: {other}")
        return None if is_feature else carried_onto(self._checkout, rest, landing)

    def _is_closed(self, last: Commit, destination: Destination) -> bool:
        """Its branch is gone from the remote. A reviewer's changes may hide that it has landed."""
        if not (is_on_feature_branch(self._repo) and was_pushed(self._repo, last.oid)):
            return False
        own = find_destination(self._checkout)[1]
        timeout_s = self._checkout.config.network_timeout_s
        return bool(own and own.is_upstream and own.branch not in destination.branches(timeout_s))

    def _ours(self, destination: Destination, pending: Sequence[Commit]) -> Sequence[Commit]:
        """A replay would make pulled commits anew, and only a branch for review takes them as they are."""
        if not destination.is_for_review:
            return pending
        return outgoing.without_pulled(self._checkout, destination.remote, pending)

    def _trunk(self, destination: Destination) -> list[str]:
        return self._actions.trunk_tips(destination.remote, afresh=False)
