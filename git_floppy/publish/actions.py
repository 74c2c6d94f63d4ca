"""All that publishing does to a repository or its remote. `check` runs the same steps over a rehearsal."""

from collections.abc import Collection

from git_floppy.git.changes import History
from git_floppy.git.locking import move_head
from git_floppy.git.proposed import record_proposed
from git_floppy.memory.checkouts import Checkout
from git_floppy.privacy.audience import already_has, has_at_new_url, has_now, source_of
from git_floppy.publish import remote
from git_floppy.publish.checkout import check_out, plan_update
from git_floppy.publish.outgoing import push_policy
from git_floppy.publish.remote import Destination


class Actions:
    is_real = True

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self._timeout_s = checkout.config.network_timeout_s

    def head(self) -> str | None:
        return self.checkout.repo.commit()

    def update_records(self) -> None:
        """The shell plugin left no record of its wiring, and the code may have a new remote."""
        repo = self.checkout.repo
        for store in self.checkout.layout.stores:
            if not store.problem and store.clone and store.clone.top == repo.top:
                store.grant(repo)
                store.mark_held(repo, push_policy(self.checkout) == "never")

    def known_to(self, name: str) -> History:
        """Asked afresh, since what follows is a rewrite."""
        repo, timeout_s = self.checkout.repo, self._timeout_s
        return has_at_new_url(repo, name, timeout_s) or already_has(repo, name, ask_within_s=timeout_s)

    def last_known_to(self, name: str) -> History:
        """Not asked, if its tracking refs are its own."""
        repo = self.checkout.repo
        return has_at_new_url(repo, name, self._timeout_s) or already_has(repo, name)

    def present_at(self, name: str) -> History:
        return has_now(self.checkout.repo, name, self._timeout_s)

    def fetch(self, destination: Destination) -> tuple[Destination, str | None]:
        return remote.fetch(self.checkout, destination, self._timeout_s)

    def trunk_tips(self, remote: str, *, afresh: bool) -> list[str]:
        """Of the default branch that this remote's pull requests go to."""
        repo = self.checkout.repo
        source = source_of(repo, remote)
        if afresh and self.is_real and (name := repo.default_branch(source)):
            Destination(repo, source, name, None).fetch(self._timeout_s)
        return sorted(repo.default_tips(source))

    def push(self, destination: Destination, commit: str) -> None:
        destination.push(commit, self._timeout_s)
        name = destination.tracked_as or destination.branch
        record_proposed(self.checkout.repo, {name: commit}, destination.remote)

    def replace_head(self, old: str, new: str, reason: str) -> None:
        """With a commit that has the same files."""
        move_head(self.checkout.repo, old, new, reason)

    def check_out(self, old: str | None, new: str) -> None:
        check_out(self.checkout, old, new)

    def keep(self, commit: str, kind: str) -> str:
        """Returns a ref for a commit that the branch will lose. Unlike the reflog, that never expires."""
        ref = f"refs/floppy/{kind}/{commit[:12]}"
        if self.is_real:
            self.checkout.repo.git.run("update-ref", ref, commit)
        return ref


class Rehearsal(Actions):
    """Changes nothing, and takes the remote to be as it was at the last fetch."""

    is_real = False

    def __init__(self, checkout: Checkout, head: str | None, committed: Collection[str]) -> None:
        """`head` is the commit that a wrap would have made of the paths `committed`."""
        super().__init__(checkout)
        self._head, self._committed = head, committed
        self.pushed: str | None = None

    def head(self) -> str | None:
        return self._head

    def update_records(self) -> None:
        pass

    def known_to(self, name: str) -> History:
        return already_has(self.checkout.repo, name)

    present_at = last_known_to = known_to

    def fetch(self, destination: Destination) -> tuple[Destination, str | None]:
        return destination, destination.fetch(0) if destination.ref else destination.last_seen()

    def push(self, destination: Destination, commit: str) -> None:
        self.pushed = commit

    def replace_head(self, old: str, new: str, reason: str) -> None:
        self._head = new

    def check_out(self, old: str | None, new: str) -> None:
        plan_update(self.checkout, old, new, self._committed)
        self._head = new
