"""Judging one change: what it brings in or makes worse is an error, and what was there is a warning."""

from collections.abc import Collection, Iterable, Sequence

from git_floppy.base.findings import ERROR, Finding, errors_in
from git_floppy.base.paths import join
from git_floppy.base.text import command
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.formats import kinds
from git_floppy.guard.buried import archived_by_hand
from git_floppy.guard.leaks import ALREADY_THERE, leaks
from git_floppy.guard.put_back import put_back
from git_floppy.guard.regressions import dropped_rows, ratchet
from git_floppy.guard.retracted import Retracted
from git_floppy.guard.state import Identity, State
from git_floppy.lint.ceilings import SIZE_RULES
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.withdrawals import MADE_PRIVATE
from git_floppy.views.view import View

BY_MERGING = "passed only by merging"


def judge_change(
    checkout: Checkout,
    parents: Sequence[View],
    view: View,
    changed: Sequence[str],
    retracted: Retracted,
    *,
    is_wraps: bool = False,
) -> list[Finding]:
    befores = [State(checkout.configured_by(parent), parent) for parent in parents]
    inherited = befores[0].checkout if CONFIG_PATH in changed else checkout
    after = State(inherited.configured_by(view), view)
    findings = worsened(befores, after, changed)
    if len(parents) > 1:
        findings = [excused_by_merging(finding) for finding in findings]
    leaked = leaks(befores, after, changed, retracted, is_wraps=is_wraps)
    undone = [*regressions(befores, after, changed), *archived_by_hand(befores, after, changed)]
    undone += put_back(befores[0], after, changed, retracted.withdrawals) if len(befores) == 1 else ()
    return distinct([*(_with_way_out(f) if f.subject in changed else f for f in leaked), *undone, *findings])


def _with_way_out(finding: Finding) -> Finding:
    """For a file that no commit holds yet, and so needs only to be left out."""
    if finding.rule != MADE_PRIVATE or finding.line:
        return finding
    remove = command("git", "rm", "-f", "--ignore-unmatch", "--", f":(top,literal){finding.subject}")
    hint = f"remove it with `git floppy forget --purge ID`, or unstage this copy: {remove}"
    return finding._replace(hint="\n".join(filter(None, (hint, finding.hint))))


def regressions(befores: Sequence[State], after: State, changed: Collection[str]) -> list[Finding]:
    """For a merge, only what no parent accounts for."""
    findings = []
    for reading in _readings(befores, after):
        checkout = reading.checkout
        is_reconfigured = CONFIG_PATH in changed
        lock = checkout.project and join(checkout.project.folder, kinds.QUOTA_FILE)
        rules = [ratchet] if is_reconfigured or lock in changed else []
        if (is_reconfigured or checkout.status in changed) and (reading is after or reading.status):
            rules.append(dropped_rows)
        for rule in rules:
            first, *others = ({f.subject: f for f in rule(before, reading)} for before in befores)
            findings += [f for subject, f in first.items() if all(subject in other for other in others)]
    return findings


def worsened(befores: Sequence[State], after: State, changed: Collection[str]) -> list[Finding]:
    """Lint's findings, with each error that a parent had as badly turned into a warning."""
    findings = [
        (reading, finding) for reading in _readings(befores, after) for finding in reading.lint(changed)
    ]
    old: dict[Identity, int] = {}
    if any(finding.severity == ERROR for _, finding in findings):
        for before in befores:
            for identity, amount in amounts(after.checkout, before, changed).items():
                old[identity] = max(amount, old.get(identity, 0))
    return [
        finding.as_warning(ALREADY_THERE)
        if finding.severity == ERROR and finding.amount <= old.get(reading.identify(finding), -1)
        else finding
        for reading, finding in findings
    ]


def amounts(limits: Checkout, state: State, changed: Collection[str]) -> dict[Identity, int]:
    """How bad each error of a state is under later limits, since changing a limit is an allowed act."""
    judged = State(limits.located_as(state.checkout), state.view)
    findings = errors_in(judged.lint(changed))
    if CONFIG_PATH in changed:  # the faults of a config are its own, whatever the limits
        findings = [f for f in findings if f.path != CONFIG_PATH] + errors_in(state.checkout.config.findings)
    return {judged.identify(finding): finding.amount for finding in findings}


def excused_by_merging(finding: Finding) -> Finding:
    is_too_large = finding.severity == ERROR and finding.rule in SIZE_RULES
    return finding.as_warning(BY_MERGING) if is_too_large else finding


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Each problem once, errors first."""
    unique: dict[tuple[object, ...], Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.severity != ERROR):
        unique.setdefault((finding.rule, finding.path, finding.line, finding.subject), finding)
    closed = {(f.path, f.line) for f in errors_in(unique.values()) if f.rule == "private-link"}
    return [f for f in unique.values() if f.rule != MADE_PRIVATE or (f.path, f.line) not in closed]


def _readings(befores: Sequence[State], after: State) -> list[State]:
    """The new files under their own configuration, and at any other place that a parent's named."""
    places = {before.checkout.locations: before.checkout for before in befores}
    places.pop(after.checkout.locations, None)
    return [after, *(State(after.checkout.located_as(place), after.view) for place in places.values())]
