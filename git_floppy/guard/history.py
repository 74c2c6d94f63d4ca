"""Judging the commits that a push would send, in one walk of the history."""

from collections.abc import Collection, Iterator, Sequence

from git_floppy.base import limits
from git_floppy.base.findings import ERROR, Finding, errors_in
from git_floppy.base.paths import is_within
from git_floppy.base.text import command
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.git.changes import Change, Commit, History, changes_in, commit_ids, leading_to
from git_floppy.git.objects import TreeEntry
from git_floppy.guard import trailer
from git_floppy.guard.buried import buried_edits
from git_floppy.guard.folded_away import returning_drafts
from git_floppy.guard.joins import joins, rebases
from git_floppy.guard.judge import amounts, distinct, excused_by_merging, regressions, worsened
from git_floppy.guard.leaks import USER_NOTE, is_personal, is_shared_memory, leaks, leaks_in_message
from git_floppy.guard.links_astray import links_astray
from git_floppy.guard.mismerged import mismerged_in_rebase, mismerged_notes
from git_floppy.guard.removed import came_and_went, may_remove, never_shared
from git_floppy.guard.retracted import Retracted
from git_floppy.guard.state import State
from git_floppy.lint.ceilings import SIZE_RULES
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.withdrawals import MADE_PRIVATE
from git_floppy.privacy.audience import already_has, team_remotes
from git_floppy.privacy.secrets import find_secrets, secrets_in_file
from git_floppy.views.stored import CommitView


def faults_of_plain_git(checkout: Checkout, commits: Sequence[Commit], tip: str) -> Iterator[Finding]:
    """What a merge or a rebase got wrong with no conflict, and `tip` still has."""
    yield from buried_edits(checkout, commits, tip)
    yield from returning_drafts(checkout, commits, tip)
    for join in joins(checkout, commits):
        yield from links_astray(join, tip)
        for finding in mismerged_notes(join, tip):
            yield finding._replace(message=f"{finding.message} (commit {join.commit.title})")
    for rebase in rebases(checkout, commits):
        yield from mismerged_in_rebase(rebase, tip)


class HistoryJudge:
    """`commits` are those that a remote lacks, parents first. Each is read and judged once."""

    def __init__(
        self, checkout: Checkout, commits: Sequence[Commit], retracted: Retracted, answered: str = ""
    ) -> None:
        """`answered` is that remote's name, if it was asked, and so its tracking refs have no say."""
        self._answered = answered
        self._repo = checkout.repo
        self._current = checkout
        self._retracted = retracted
        self._by_config: dict[TreeEntry, Checkout] = {}
        self._checkouts: dict[str | None, Checkout] = {}
        self._unconfigured: set[str | None] = set()
        self.commits = {commit.oid: commit for commit in commits}
        self._faults = {commit.oid: self._judge_alone(commit) for commit in commits}

    def narrow_to(self, lacking: Collection[str]) -> None:
        self.commits = {oid: commit for oid, commit in self.commits.items() if oid in lacking}

    def findings(self, tips: Sequence[str], known: History, replaced: Sequence[str] = ()) -> list[Finding]:
        """`tips` are what the remote's branches would become, and `replaced` what they are now."""
        tips = [tip for tip in dict.fromkeys(tips) if tip in self.commits]
        leaked = self.leaks(tips, known)
        here = commit_ids(self._repo, ["HEAD"], known) if leaked else set()
        findings = [self._in_commit(finding, commit, commit.oid in here) for commit, finding in leaked]
        earlier = [self._state(oid) for oid in replaced if self._repo.objects.commit(oid)]
        return distinct(
            [*findings, *(finding for tip in tips for finding in self._judge_branch(tip, earlier))]
        )

    def leaks(self, tips: Sequence[str], known: History) -> list[tuple[Commit, Finding]]:
        """What must not leave, less what the readers of `known` have in another commit, as after a rebase."""
        found = [
            (commit, finding) for commit in self.commits.values() for finding in self._faults[commit.oid][0]
        ]
        refused = {(commit.oid, finding.subject) for commit, finding in found}
        found += (each for each in self._removed_again(tips) if (each[0].oid, each[1].subject) not in refused)
        team = team_remotes(self._repo) if any(each[1].rule == MADE_PRIVATE for each in found) else []
        if team and self._answered not in team:
            # What the team has cannot be taken back, and may go to a backup or a new home too.
            lacking = set().union(
                *(commit_ids(self._repo, tips, already_has(self._repo, name)) for name in team)
            )
            found = [each for each in found if each[1].rule != MADE_PRIVATE or each[0].oid in lacking]
        found = [each for each in found if not any(self._is_shared_on_purpose(each[1], tip) for tip in tips)]
        changes = [self._change_behind(commit, finding) for commit, finding in found]
        published: dict[str, set[str]] = {}
        for change in changes_in(self._repo, known, sorted({c.path for c in changes})) if found else ():
            published.setdefault(change.path, set()).update(entry.oid for entry in change[1:] if entry)
        pairs = zip(found, changes, strict=True)
        return [
            each
            for each, change in pairs
            if not self._is_in(each[1], change, published.get(change.path, set()))
        ]

    def _removed_again(self, tips: Sequence[str]) -> Iterator[tuple[Commit, Finding]]:
        """In our own commits to a shared memory, while that stays where it is."""
        commits, message = (
            list(self.commits.values()),
            "this, or words of it, were removed before it was published",
        )
        if not any(may_remove(self._current, each) for each in commits):
            return
        own, found = never_shared(self._repo, commits), set[tuple[str, str]]()
        for tip in tips:
            history = leading_to(list(self.commits.values()), tip)
            for place, commit in enumerate(history):
                checkout = self._checkout(commit.oid)
                is_adopted = not (checkout.is_code and commit.oid in self._unconfigured)
                stays = self._checkout(tip).locations == checkout.locations
                if not (commit.oid in own and is_adopted and stays and commit.changes):
                    continue
                for path in sorted(came_and_went(checkout, commit, history[place + 1 :])):
                    if is_shared_memory(checkout, path) and (commit.oid, path) not in found:
                        found.add((commit.oid, path))
                        yield (
                            commit,
                            Finding(MADE_PRIVATE, ERROR, checkout.typed(path), message, subject=path),
                        )

    def _change_behind(self, commit: Commit, finding: Finding) -> Change:
        checkout = self._checkout(commit.oid)
        own = (c for c in commit.changes if finding.path in (c.path, checkout.typed(c.path)))
        return next(own, Change(finding.subject, None, None))

    def _is_in(self, finding: Finding, change: Change, blobs: set[str]) -> bool:
        if change.new and change.new.oid in blobs:
            return True
        if not (change.old or change.new):  # only its message has this path
            return bool(blobs)
        contents = filter(None, self._repo.objects.read_many(sorted(blobs), limits.NOTE_BYTES))
        if finding.rule == USER_NOTE:
            return any(is_personal(change.path, content) for content in contents)
        return finding.rule == "secret" and any(
            finding.subject == f.subject for c in contents for f in secrets_in_file(c)
        )

    def _is_shared_on_purpose(self, finding: Finding, tip: str) -> bool:
        content = CommitView(self._repo, tip).read(finding.subject) if finding.rule == USER_NOTE else None
        return isinstance(content, bytes) and not is_personal(finding.subject, content)

    def _judge_branch(self, tip: str, earlier: Sequence[State]) -> Iterator[Finding]:
        commits, after = leading_to(list(self.commits.values()), tip), self._state(tip)
        for commit in commits:
            _, undone = self._faults[commit.oid]
            # What was committed before the project took up these rules is not held to them.
            if undone and (commit.oid not in self._unconfigured or tip in self._unconfigured):
                parents = [*map(self._state, commit.parents), *earlier]
                standing = {(f.rule, f.subject) for f in regressions(parents, after, [CONFIG_PATH])}
                for finding in undone:
                    if (finding.rule, finding.subject) in standing:
                        yield finding._replace(message=f"{finding.message} (commit {commit.title})")
        yield from faults_of_plain_git(after.checkout, commits, tip)
        yield from self._judge_tip(after, commits, earlier)

    def _judge_alone(self, commit: Commit) -> tuple[list[Finding], list[Finding]]:
        """The leaks and the regressions of one commit."""
        paths = [change.path for change in commit.changes]
        first, *others = commit.parents or (None,)
        old = CommitView(self._repo, first, ((change.path, change.old) for change in commit.changes))
        new = CommitView(self._repo, commit.oid, ((change.path, change.new) for change in commit.changes))
        befores = [State(self._checkout(first), old), *map(self._state, others)]
        after = State(self._checkout(commit.oid), new)
        is_wraps = trailer.is_wraps(after.checkout, commit)
        leaked = leaks(befores, after, paths, self._retracted, is_wraps=is_wraps)
        named = leaks_in_message(after.checkout, new, commit, self._retracted)
        return errors_in([*leaked, *named]), regressions(befores, after, paths)

    def _judge_tip(
        self, after: State, commits: Sequence[Commit], earlier: Sequence[State]
    ) -> Iterator[Finding]:
        changed = {change.path for commit in commits for change in commit.changes}
        bases = {parent for commit in commits for parent in commit.parents if parent not in self.commits}
        findings = worsened(
            [*(self._state(base) for base in sorted(bases) or (None,)), *earlier], after, changed
        )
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

    def _is_own(self, typed: str) -> bool:
        """Another project's file goes by its real path."""
        return not any(
            is_within(typed, f"{self._repo.top}/{side}/projects") for side in ("public", "private")
        )

    def _in_commit(self, finding: Finding, commit: Commit, is_here: bool) -> Finding:
        git, name = command(*self._current.git_command), commit.oid[:9]
        rebase = f"`{git} rebase -i --rebase-merges {f'{name}^' if commit.parents else '--root'}`"
        message = f"{finding.message} (commit {name if find_secrets(commit.subject, '') else commit.title})"
        if self._current.store and not self._is_own(finding.path or ""):
            hint = "this is another project's; there, run: git floppy wrap --squash"
            return finding._replace(message=message, hint=hint)
        checkout = self._checkout(commit.oid)
        is_code = any(c.path == finding.path and not checkout.is_guarded(c.path) for c in commit.changes)
        if is_code and not trailer.is_wraps(checkout, commit):
            lines = [f"that file is yours, so edit its commit with {rebase}"]
        elif is_here:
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
        if finding.rule == USER_NOTE:
            lines.append("if everyone may read it, add `shared: true` under its `metadata:` in a new commit")
        elif finding.rule == MADE_PRIVATE and finding.hint and not finding.line:
            lines.append(finding.hint)
        hint = "\n".join(lines)
        return finding._replace(
            severity=ERROR, message=message, hint=hint, subject=commit.oid + finding.subject
        )
