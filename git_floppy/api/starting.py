"""`start`."""

from typing import NamedTuple

from git_floppy.base.errors import UsageError
from git_floppy.base.findings import Finding, errors_in
from git_floppy.base.readonly import is_readonly
from git_floppy.layout.resolver import Layout
from git_floppy.publish.survey import open_problems
from git_floppy.session.block import Budget, Cut, render
from git_floppy.session.pinned import pin, session_focus
from git_floppy.session.problems import reported
from git_floppy.session.start import Start

_REFRESH_SECONDS = 3


class Started(NamedTuple):
    text: str
    repository: str
    memory_path: str | None
    personal_status: str
    memory_language: str
    focus: str | None
    left_out: list[Cut]
    # The problems and the reminders, which `text` has too.
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        return not errors_in(self.findings)


def start(
    layout: Layout, query: str, budget: int | None, offline: bool, focus_name: str | None, session: str | None
) -> Started:
    if session == "":
        raise UsageError("the session id is empty", "give one, or leave out --session")
    problems = survey(layout, refresh=not offline)
    focus = session_focus(layout, focus_name, session)
    gathered = Start(layout, problems, focus, query)
    block = render(gathered.parts, None if budget is None else Budget(budget))
    if focus and session:
        pin(layout, session, focus)
    places = (layout.repo.top, layout.project.root or None, layout.personal_status)
    findings = [*gathered.problems, *gathered.reminders]
    return Started(
        block.text, *places, layout.config.memory_language, focus and focus.name, block.cuts, findings
    )


def survey(layout: Layout, refresh: bool) -> list[Finding]:
    """What is wrong with the memory, after the stores have been brought up to date."""
    findings: list[Finding] = []
    if refresh and not is_readonly() and (layout.stores or layout.memory_link):
        from git_floppy.publish.refresh import refresh_stores

        with reported(findings, "refreshing the stores"):
            findings += refresh_stores(layout, _REFRESH_SECONDS)
    with reported(findings, "looking for unpublished work"):
        findings += open_problems(layout)
    return findings
