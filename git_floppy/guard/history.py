"""Judging the commits that a push would send, with a fixed number of git processes."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from git_floppy.base.findings import ERROR, Finding, errors_in
from git_floppy.base.text import command
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.git.changes import Commit
from git_floppy.git.objects import TreeEntry
from git_floppy.guard.judge import amounts, distinct, excused_by_merging, regressions, worsened
from git_floppy.guard.leaks import USER_NOTE, how_to_allow, is_personal, leaks
from git_floppy.guard.state import State
from git_floppy.lint.ceilings import SIZE_RULES
from git_floppy.memory.checkouts import Checkout
from git_floppy.views.stored import CommitView


def judge_commits(checkout: Checkout, commits: Sequence[Commit], tips: Sequence[str]) -> list[Finding]:
    """`commits` are those that the remote lacks, parents first; `tips` are what its refs would become."""
    history = _History(checkout, commits)
    return distinct(f for tip in dict.fromkeys(tips) if tip in history.commits for f in history.judge(tip))


def leaking_commits(checkout: Checkout, commits: Sequence[Commit]) -> set[str]:
    """Those that hold what must not leave. The last of `commits` is the tip."""
    if not commits:
        return set()
    history = _History(checkout, commits)
    tip = State(checkout, CommitView(checkout.repo, commits[-1].oid))
    return {commit.oid for commit in commits if history.leaks_in(commit, tip)}


class _History:
    def __init__(self, checkout: Checkout, commits: Sequence[Commit]) -> None:
        self._repo = checkout.repo
        self._current = checkout
        self._by_config: dict[TreeEntry, Checkout] = {}
        self._checkouts: dict[str | None, Checkout] = {}
        self._unconfigured: set[str | None] = set()
        self.commits = {commit.oid: commit for commit in commits}
        self._faults = {commit.oid: self._judge_alone(commit) for commit in commits}

    def judge(self, tip: str) -> Iterator[Finding]:
        commits = self._leading_to(tip)
        after = self._state(tip)
        for commit in commits:
            for finding in self.leaks_in(commit, after):
                yield self._in_commit(finding, commit)
            _, undone = self._faults[commit.oid]
            # What was committed before the project took up these rules is not held to them.
            if undone and (commit.oid not in self._unconfigured or tip in self._unconfigured):
                parents = [self._state(parent) for parent in commit.parents]
                standing = {(f.rule, f.subject) for f in regressions(parents, after, [CONFIG_PATH])}
                for finding in undone:
                    if (finding.rule, finding.subject) in standing:
                        yield finding._replace(message=f"{finding.message} (commit {commit.title})")
        yield from self._judge_tip(after, commits)

    def leaks_in(self, commit: Commit, tip: State) -> list[Finding]:
        leaked, _ = self._faults[commit.oid]
        return [finding for finding in leaked if not _is_shared_on_purpose(finding, tip)]

    def _judge_alone(self, commit: Commit) -> tuple[list[Finding], list[Finding]]:
        """The leaks and the regressions of one commit."""
        paths = [change.path for change in commit.changes]
        first, *others = commit.parents or (None,)
        old = CommitView(self._repo, first, ((change.path, change.old) for change in commit.changes))
        new = CommitView(self._repo, commit.oid, ((change.path, change.new) for change in commit.changes))
        befores = [State(self._checkout(first), old), *map(self._state, others)]
        after = State(self._checkout(commit.oid), new)
        return errors_in(leaks(befores, after, paths)), regressions(befores, after, paths)

    def _judge_tip(self, after: State, commits: Sequence[Commit]) -> Iterator[Finding]:
        changed = {change.path for commit in commits for change in commit.changes}
        bases = {parent for commit in commits for parent in commit.parents if parent not in self.commits}
        findings = worsened([self._state(base) for base in sorted(bases) or (None,)], after, changed)
        has_merges = any(len(commit.parents) > 1 for commit in commits)
        if not (has_merges and any(f.rule in SIZE_RULES for f in errors_in(findings))):
            yield from findings
            return
        grown = set()
        for start, end in self._stretches(commits):
            was, now = (amounts(after.checkout, self._state(oid), changed) for oid in (start, end))
            grown |= {identity for identity, amount in now.items() if amount > was.get(identity, -1)}
        for finding in findings:
            yield finding if after.identify(finding) in grown else excused_by_merging(finding)

    def _stretches(self, commits: Sequence[Commit]) -> Iterator[tuple[str | None, str]]:
        """Each run of ordinary commits between merges, as what it starts from and its last commit."""
        ends = {
            commits[-1].oid,
            *(p for commit in commits if len(commit.parents) > 1 for p in commit.parents),
        }
        for end in ends:
            start: str | None = end
            while start in self.commits and len(parents := self.commits[start].parents) < 2:
                start = parents[0] if parents else None
            if start != end:
                yield start, end

    @cached_property
    def _unpushed_here(self) -> set[str]:
        return set(self._repo.git.text("rev-list", "--ignore-missing", "HEAD", "--not", "--remotes").split())

    def _leading_to(self, tip: str) -> list[Commit]:
        wanted = {tip}
        found = []
        for commit in reversed(self.commits.values()):
            if commit.oid in wanted:
                wanted.update(commit.parents)
                found.append(commit)
        return found[::-1]

    def _state(self, oid: str | None) -> State:
        return State(self._checkout(oid), CommitView(self._repo, oid))

    def _checkout(self, oid: str | None) -> Checkout:
        """By the commit's own config or, where it has none, by its parent's."""
        if oid not in self._checkouts:
            view = CommitView(self._repo, oid)
            if entry := self._current.is_code and view.entry(CONFIG_PATH):
                if entry not in self._by_config:
                    self._by_config[entry] = self._current.configured_by(view)
                self._checkouts[oid] = self._by_config[entry]
            else:
                parents = self.commits[oid].parents if oid in self.commits else ()
                self._checkouts[oid] = self._checkout(parents[0]) if parents else self._current
                if not parents or parents[0] in self._unconfigured:
                    self._unconfigured.add(oid)
        return self._checkouts[oid]

    def _in_commit(self, finding: Finding, commit: Commit) -> Finding:
        git, name = command(*self._current.git_command), commit.oid[:9]
        rebase = f"`{git} rebase -i --rebase-merges {f'{name}^' if commit.parents else '--root'}`"
        if commit.oid in self._unpushed_here:
            lines = [
                "take it out of the files if it is still there, then out of the history:",
                f"run `git floppy wrap --squash`, or edit that commit with {rebase}",
            ]
        else:
            lines = [
                f"a later commit cannot take it back: switch to a branch that has it "
                f"(`{git} branch --contains {name}`),",
                f"and edit that commit with {rebase}",
            ]
        hint = "\n".join(filter(None, (*lines, how_to_allow(finding))))
        message = f"{finding.message} (commit {commit.title})"
        return finding._replace(
            severity=ERROR, message=message, hint=hint, subject=commit.oid + finding.subject
        )


def _is_shared_on_purpose(finding: Finding, tip: State) -> bool:
    content = tip.view.read(finding.subject) if finding.rule == USER_NOTE else None
    return isinstance(content, bytes) and not is_personal(finding.subject, content)
