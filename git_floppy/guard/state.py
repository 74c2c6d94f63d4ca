"""A territory's files at one moment: in a commit, in the index, or as a wrap would leave them."""

from collections.abc import Collection
from functools import cached_property

from git_floppy.base.errors import Unreadable
from git_floppy.base.findings import Finding
from git_floppy.base.paths import below
from git_floppy.config.layers import COMMITTED, CONFIG_PATH
from git_floppy.guard.territory import Territory
from git_floppy.lint.rules import lint_change, lint_status
from git_floppy.memory import kinds
from git_floppy.memory.corpus import Corpus
from git_floppy.views.view import View

Identity = tuple[str, str | None, str]


class State:
    def __init__(self, territory: Territory, view: View) -> None:
        self.territory = territory
        self.view = view
        self._corpora = {area.scope: area.corpus(view) for area in territory.areas}

    @property
    def project(self) -> Corpus | None:
        return self._corpora[self.territory.project.scope] if self.territory.project else None

    @cached_property
    def status(self) -> str | Unreadable | None:
        return self.view.text(self.territory.status) if self.territory.status else None

    def lint(self, changed: Collection[str]) -> list[Finding]:
        """What lint finds in the scopes and files that a change touches."""
        territory = self.territory
        is_reconfigured = territory.is_code and CONFIG_PATH in changed
        findings = list(territory.config.layers[COMMITTED].findings) if is_reconfigured else []
        for area in territory.areas:
            inside = {
                name for path in changed if path != territory.status and (name := below(path, area.folder))
            }
            if inside or is_reconfigured:
                findings += lint_change(territory.layout, area.scope, self._corpora[area.scope], inside)
        if self.project and (is_reconfigured or territory.status in changed):
            findings += lint_status(territory.layout, self.project, self.status)
        return findings

    def identify(self, finding: Finding) -> Identity:
        """What makes two findings the same problem, even after the memory has moved."""
        config = self.territory.config
        path = finding.path or ""
        place = None if path == config.statuses_now else below(path, config.memory_dir) or path
        if place and kinds.is_note(place):
            place = kinds.stem(place)  # a note keeps its faults when it moves to another half
        return finding.rule, place, finding.subject
