"""Closing work: guard every repository, then commit to each, then publish each."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from git_floppy.base.errors import FloppyError, UsageError, as_failure
from git_floppy.base.findings import ERROR, WARNING, Finding, condensed, errors_in
from git_floppy.base.text import count, listing
from git_floppy.commit.making import is_as_judged, make_commit, reserve_message
from git_floppy.commit.plan import Plan
from git_floppy.commit.removals import record_removals
from git_floppy.commit.request import Request
from git_floppy.config.layers import load_config
from git_floppy.git.changes import uncommitted
from git_floppy.git.committing import reveal_sparse_files
from git_floppy.githooks import driver
from git_floppy.guard.retracted import Retracted
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import Checkout, checkouts
from git_floppy.memory.discarded import discarded
from git_floppy.memory.interrupted import locked_memory
from git_floppy.memory.reinforced import reinforced_meanwhile
from git_floppy.privacy.secrets import refuse_secrets
from git_floppy.publish import outgoing
from git_floppy.publish.actions import Actions
from git_floppy.publish.checkout import locked_repositories
from git_floppy.publish.options import Options
from git_floppy.publish.publisher import Publisher
from git_floppy.publish.publishers import publisher_for
from git_floppy.store.health import outside_git

# A writer that takes no lock can change a file between the check and the commit; it is then wrapped again.
_ROUNDS = 4


class Publication(NamedTuple):
    """What became of one repository. `commit` and `files` are what a wrap committed to it."""

    name: str
    path: str
    published: bool
    summary: str
    commit: str | None
    files: list[str]


class Published(NamedTuple):
    """An error among `findings` means that the work stopped half way, and says how to go on."""

    repositories: list[Publication]
    findings: list[Finding]
    remarks: list[str]
    # One line that says, for each repository, what was published.
    summary: str

    @property
    def ok(self) -> bool:
        return not errors_in(self.findings)


class _Commits:
    """What this wrap committed to one repository."""

    def __init__(self) -> None:
        self.last: str | None = None
        self.files: set[str] = set()
        self.is_as_judged = True


def wrap(layout: Layout, request: Request, message: str | None, options: Options) -> Published:
    """Raises, with nothing changed, if the guard refuses."""
    if message is not None:
        if not message.strip():
            raise UsageError("the commit message is empty", "write one, or leave out -m")
        refuse_secrets(message, "the commit message")
    made = {checkout: _Commits() for checkout in available_checkouts(layout)}
    said: list[str | Finding] = []
    with locked_repositories(list(made), layout.config.lock_timeout_ms), locked_memory(layout):
        try:
            _commit_all(layout, request, message, made, said)
        except (FloppyError, OSError) as error:
            if not any(commits.last for commits in made.values()):
                raise
            failure = as_failure(error)
            said += [*failure.findings, Finding("uncommitted", ERROR, None, failure.message, failure.hint)]
    return _publish_all(layout, options, made, said)


def sync(layout: Layout, options: Options) -> Published:
    made = {checkout: _Commits() for checkout in available_checkouts(layout)}
    for checkout in made:
        record_removals(checkout, checkout.repo.commit())
    return _publish_all(layout, options, made, [])


def available_checkouts(layout: Layout) -> list[Checkout]:
    """Refuses while a repository that holds memory is in the middle of a merge or a rebase."""
    layout.project.require()
    found = checkouts(layout)
    for checkout in found:
        if operation := checkout.repo.operation_under_way():
            states = uncommitted(checkout.repo, checkout.places).items()
            hint = f"finish it, or run: {' '.join(checkout.git_command)} {operation} --abort"
            if edited := [checkout.typed(path) for path, code in states if code in (" M", "MM", "AM")]:
                hint = f"finish it; --abort could discard your uncommitted edits of {listing(edited)}"
            raise FloppyError(f"a {operation} is under way in {checkout.name}", hint)
    return found


def planned(layout: Layout, every: Sequence[Checkout], request: Request) -> Plan:
    """All that can refuse a wrap is raised here, or is an error of the plan. `check` asks the same."""
    plan = Plan(layout, every, request)
    for next_commit in plan.commits if not errors_in(plan.findings) else ():
        if next_commit.taken:
            outgoing.check_may_hold_back(next_commit.checkout)
            # Our commit would take half of it, and git would forget what it had squashed.
            is_staged = any(next_commit.codes.get(path, " ")[0] in "AMD" for path in next_commit.taken)
            if is_staged and next_commit.repo.staged_squash():
                hint = f"finish it first: {' '.join(next_commit.checkout.git_command)} commit"
                raise FloppyError(f"a squash merge is under way in {next_commit.checkout.name}", hint)
    return plan


def obstacles(layout: Layout, publishers: Sequence[Publisher]) -> list[Finding]:
    """All that held back a part of the memory, and the warnings beside that."""
    return [*(finding for each in publishers for finding in each.findings), *outside_git(layout, ERROR)]


def _commit_all(
    layout: Layout,
    request: Request,
    message: str | None,
    made: dict[Checkout, _Commits],
    said: list[str | Finding],
) -> None:
    for checkout in made:
        reveal_sparse_files(checkout.repo, checkout.places)
    for round_number in range(_ROUNDS):
        plan = planned(layout, list(made), request)
        if errors := errors_in(plan.findings):
            summary = (
                f"{count(len(errors), 'error')}, so nothing {'more ' if round_number else ''}was committed"
            )
            raise FloppyError(summary, None, condensed(plan.findings))
        if message:
            _refuse_telling_message(plan, message)
        if round_number == 0:
            said += [*condensed(plan.findings), *plan.remarks]
        if _commit(plan, message, made):
            return


def _refuse_telling_message(plan: Plan, message: str) -> None:
    shared = (each for each in plan.commits if not (each.checkout.store and each.checkout.store.private))
    if not any(each.taken for each in shared):
        return
    if names := plan.retracted.messages.names_in(message):
        cause = f"the message names what was taken back before it was published: {listing(names)}"
        raise FloppyError(cause, "reword it, or leave out -m")
    if names := plan.retracted.messages.private_names_in(message):
        raise FloppyError(f"the message names a private note: {listing(names)}", "reword it, or leave out -m")
    if words := plan.retracted.messages.quotation_in(message):
        cause = f'the message quotes a note that is private or was taken back: "{words}"'
        raise FloppyError(cause, "reword it, or leave out -m")


def _commit(plan: Plan, message: str | None, made: dict[Checkout, _Commits]) -> bool:
    """Returns whether the commits hold just what was judged."""
    if plan.change:
        plan.change.apply()
    if message and any(each.taken for each in plan.commits):
        reserve_message(plan.commits, message)
    are_as_judged = True
    for next_commit in (each for each in plan.commits if each.taken):
        checkout, commits = next_commit.checkout, made[next_commit.checkout]
        try:
            commits.last = make_commit(next_commit, message)
        except (FloppyError, OSError):
            if checkout.repo.commit() != next_commit.head:  # it was made, and could not be mended
                commits.last, commits.is_as_judged = checkout.repo.commit(), False
            elif plan.change and not any(each.last for each in made.values()):
                plan.change.undo()
            raise
        commits.files.update(map(checkout.typed, next_commit.taken))
        if not is_as_judged(next_commit, commits.last):
            commits.is_as_judged = are_as_judged = False
    if plan.moved_from_main:
        from git_floppy.commit.bringing import unstage_in_main

        unstage_in_main(plan.commits[0].checkout.layout, plan.moved_from_main)
    return are_as_judged


def _publish_all(
    layout: Layout, options: Options, made: dict[Checkout, _Commits], said: list[str | Finding]
) -> Published:
    by_checkout: dict[Checkout, Publisher] = {}
    # A private store may bring in what another machine has made private, so it goes first.
    for checkout in sorted(made, key=lambda each: not (each.store and each.store.private)):
        judged = made[checkout].last if made[checkout].is_as_judged else None
        by_checkout[checkout] = publisher = publisher_for(
            Actions(checkout), options, Retracted(layout), judged
        )
        try:
            with locked_repositories([checkout], layout.config.lock_timeout_ms):
                _update_merge_driver(checkout)
                publisher.run()
                for old, new in publisher.brought_in:
                    from git_floppy.publish.private_links import follow_in_private_notes

                    publisher.findings += follow_in_private_notes(checkout, old, new)
                publisher.findings += reinforced_meanwhile(checkout, once=True)
                publisher.findings += discarded(checkout, once=True)
        except (FloppyError, OSError) as error:
            publisher.fail(as_failure(error))
    publishers, records = [by_checkout[checkout] for checkout in made], []
    for publisher, (checkout, commits) in zip(publishers, made.items(), strict=True):
        commit = commits.last
        while commit in publisher.replaced:
            commit = publisher.replaced[commit]
        said += publisher.remarks
        place = (checkout.name, checkout.repo.top)
        records.append(
            Publication(*place, publisher.is_published, publisher.summary, commit, sorted(commits.files))
        )
    for typed in sorted(set(options.keep).difference(*(each.choices.used for each in publishers))):
        said.append(Finding("no-conflict", WARNING, typed, "--keep found no conflict here to settle"))
    for typed in sorted(typed for each in publishers for typed in each.choices.outdated):
        message = "the remote has changed this since the conflict was shown, so choose again"
        said.append(Finding("changed-again", WARNING, typed, message))
    parts = [f"{record.name}: {record.summary}" for record in records]
    parts += ["the memory: not published"] if outside_git(layout, ERROR) else []
    findings = [*(each for each in said if isinstance(each, Finding)), *obstacles(layout, publishers)]
    return Published(records, findings, [each for each in said if isinstance(each, str)], "; ".join(parts))


def _update_merge_driver(checkout: Checkout) -> None:
    """Its patterns follow `memory_dir`, and an install of an earlier version gives it no notes."""
    repo = checkout.repo
    if (checkout.is_code or checkout.store) and driver.is_installed(repo):
        with suppress(OSError):
            driver.assign_files(
                checkout.layout if checkout.is_code else Layout(repo, load_config(repo, strict=False))
            )
