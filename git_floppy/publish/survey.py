"""Where each repository stands, as far as can be told without the network."""

from contextlib import suppress
from functools import cached_property

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import count, listing
from git_floppy.commit.main_checkout import waiting_findings
from git_floppy.commit.next_commit import NextCommit
from git_floppy.git.changes import Commit, History, commit_ids
from git_floppy.git.proposed import branch_delivered_to, was_pushed
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import checkouts
from git_floppy.memory.discarded import discarded
from git_floppy.memory.reinforced import reinforced_meanwhile
from git_floppy.publish import outgoing
from git_floppy.publish.remote import Destination
from git_floppy.publish.route import find_route
from git_floppy.store.health import outside_git, wiring_findings


class RepositoryState:
    def __init__(self, next_commit: NextCommit) -> None:
        self.next_commit = next_commit
        self.checkout = next_commit.checkout
        self.repo = next_commit.repo
        self.branch = self.repo.branch()
        self.remote: str | None = next(iter(self.repo.remotes), None)
        self.destination: Destination | None = None
        self._review: Destination | None = None
        with suppress(FloppyError):  # publishing explains an unclear remote
            self.remote, self.destination, self._review, _ = find_route(self.checkout)

    @cached_property
    def upstream(self) -> str | None:
        return self.destination.last_seen() if self.destination else None

    @cached_property
    def review(self) -> Destination | None:
        """The usual one, or the branch that `wrap --branch` has sent our last commit to."""
        repo, remote = self.repo, self.remote
        if self._review or not (self.checkout.is_code and remote and self._memory_in(self._unlanded)):
            return self._review
        name = branch_delivered_to(repo, remote, self._unlanded[-1].oid)
        return Destination(repo, remote, name, None) if name and name != self.branch else None

    @cached_property
    def pending(self) -> list[Commit]:
        return outgoing.pending_commits(
            self.checkout, self.next_commit.head, self.remote or "", self.upstream
        )

    @cached_property
    def behind(self) -> int:
        if self.upstream in (None, self.next_commit.head):
            return 0
        ours = [f"^{self.next_commit.head}"] if self.next_commit.head else []
        return int(self.repo.git.text("rev-list", "--count", str(self.upstream), *ours))

    @property
    def unwrapped(self) -> list[str]:
        return [self.checkout.typed(path) for path in self.next_commit.left if self.checkout.is_memory(path)]

    @property
    def unpublished(self) -> list[str]:
        return self._memory_in(self._unsent)

    @property
    def in_review(self) -> list[str]:
        """What has gone to the branch for review, and has yet to land."""
        return self._memory_in([each for each in self._unlanded if each not in self._unsent])

    @cached_property
    def is_waiting(self) -> bool:
        """Whether what is unpublished stands behind the user's own commits."""
        if not self.checkout.is_code or outgoing.push_policy(self.checkout) != "auto" or not self.unpublished:
            return False
        return bool(outgoing.users_own(self.checkout, self._unsent, self.upstream))

    @cached_property
    def _unlanded(self) -> list[Commit]:
        checkout, pending = self.checkout, self.pending
        if not (checkout.is_code and self.remote and self._memory_in(pending)):
            return pending
        own = [commit for commit in pending if outgoing.is_users_own(checkout, commit)]
        tips = sorted(self.repo.default_tips(self.remote))
        is_pruned = not self.upstream and self.destination and self.destination.is_upstream
        for last in (x for x in (pending[-1], *own[-1:]) if is_pruned or was_pushed(self.repo, x.oid)):
            from git_floppy.merge.landed_work import landing_of

            if landing_of(checkout, last.oid, tips) not in (None, last.oid):
                return pending[pending.index(last) + 1 :]
        return pending

    @cached_property
    def _unsent(self) -> list[Commit]:
        if not (self._unlanded and self.review and (sent := self.review.last_seen())):
            return self._unlanded
        if not self._review:
            return []
        lacking = commit_ids(self.repo, [self._unlanded[-1].oid], History([sent]))
        return [commit for commit in self._unlanded if commit.oid in lacking and not commit.is_merge]

    def _memory_in(self, commits: list[Commit]) -> list[str]:
        paths = (change.path for commit in commits for change in commit.changes)
        return sorted({self.checkout.typed(path) for path in paths if self.checkout.is_memory(path)})


def standings(layout: Layout) -> list[RepositoryState]:
    return [RepositoryState(NextCommit(checkout)) for checkout in checkouts(layout)]


def open_problems(layout: Layout) -> list[Finding]:
    """What an agent should hear before it starts. Only a memory that cannot be read is an error."""
    findings = wiring_findings(layout) + outside_git(layout, WARNING)
    every = standings(layout)
    if unwrapped := [typed for standing in every for typed in standing.unwrapped]:
        message = f"{count(len(unwrapped), 'file')} not wrapped yet: {listing(unwrapped)}"
        findings.append(Finding("unwrapped", WARNING, None, message, "run: git floppy wrap"))
    for standing in filter(_is_expected_to_publish, every):
        if standing.is_waiting:
            message = f"waiting for your next push: {listing(standing.unpublished)}"
            findings.append(Finding("waiting", WARNING, None, message))
        elif unpublished := standing.unpublished:
            message = f"{standing.checkout.name} has unpublished commits: {listing(unpublished)}"
            findings.append(Finding("unpublished", WARNING, None, message, "run: git floppy sync"))
    for standing in every:
        findings += [*reinforced_meanwhile(standing.checkout), *discarded(standing.checkout)]
        findings += outgoing.carried_from_review(standing.checkout)
    return findings + waiting_findings(layout)


def _is_expected_to_publish(standing: RepositoryState) -> bool:
    return standing.remote is not None and outgoing.push_policy(standing.checkout) != "never"
