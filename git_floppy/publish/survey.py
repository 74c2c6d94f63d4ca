"""Where each repository stands, as far as can be told without the network."""

from contextlib import suppress
from functools import cached_property

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import count, listing
from git_floppy.commit.main_checkout import waiting_findings
from git_floppy.commit.next_commit import NextCommit
from git_floppy.git.changes import Commit
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import checkouts
from git_floppy.memory.discarded import discarded
from git_floppy.memory.reinforced import reinforced_meanwhile
from git_floppy.publish import outgoing
from git_floppy.publish.remote import Destination, find_destination
from git_floppy.store.health import outside_git, wiring_findings


class RepositoryState:
    def __init__(self, next_commit: NextCommit) -> None:
        self.next_commit = next_commit
        self.checkout = next_commit.checkout
        self.repo = next_commit.repo
        self.branch = self.repo.branch()
        self.remote: str | None = next(iter(self.repo.remotes), None)
        self.destination: Destination | None = None
        with suppress(FloppyError):  # publishing explains an unclear remote
            self.remote, self.destination = find_destination(self.checkout)

    @cached_property
    def upstream(self) -> str | None:
        return self.destination.last_seen() if self.destination else None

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
        paths = (change.path for commit in self.pending for change in commit.changes)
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
        if unpublished := standing.unpublished:
            message = f"{standing.checkout.name} has unpublished commits: {listing(unpublished)}"
            findings.append(Finding("unpublished", WARNING, None, message, "run: git floppy sync"))
    for standing in every:
        findings += [*reinforced_meanwhile(standing.checkout), *discarded(standing.checkout)]
    return findings + waiting_findings(layout)


def _is_expected_to_publish(standing: RepositoryState) -> bool:
    return standing.remote is not None and outgoing.push_policy(standing.checkout) != "never"
