"""A checkout's files at one moment: in a commit, in the index, or as a wrap would leave them."""

from collections.abc import Collection
from functools import cached_property

from git_floppy.base.errors import Unreadable
from git_floppy.base.findings import Finding
from git_floppy.base.paths import below
from git_floppy.config.layers import COMMITTED, CONFIG_PATH
from git_floppy.formats import kinds
from git_floppy.lint.rules import lint_change, lint_status
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.corpus import Corpus
from git_floppy.views.view import View

Identity = tuple[str, str | None, str]


class State:
    def __init__(self, checkout: Checkout, view: View) -> None:
        self.checkout = checkout
        self.view = view
        self._corpora = {area.scope: area.corpus(view) for area in checkout.areas}

    @property
    def project(self) -> Corpus | None:
        return self._corpora[self.checkout.project.scope] if self.checkout.project else None

    @cached_property
    def status(self) -> str | Unreadable | None:
        return self.view.text(self.checkout.status) if self.checkout.status else None

    def lint(self, changed: Collection[str]) -> list[Finding]:
        """What lint finds in the scopes and files that a change touches."""
        checkout = self.checkout
        is_reconfigured = checkout.is_code and CONFIG_PATH in changed
        findings = list(checkout.config.layers[COMMITTED].findings) if is_reconfigured else []
        for area in checkout.areas:
            inside = {
                name for path in changed if path != checkout.status and (name := below(path, area.folder))
            }
            if inside or is_reconfigured:
                findings += lint_change(checkout.layout, self._corpora[area.scope], inside)
        if self.project and (is_reconfigured or checkout.status in changed):
            findings += lint_status(checkout.layout, self.project, self.status)
        return findings

    def identify(self, finding: Finding) -> Identity:
        """What makes two findings the same problem, even after the memory has moved."""
        config = self.checkout.config
        path = finding.path or ""
        place = None if path == config.statuses_now else below(path, config.memory_dir) or path
        if place and kinds.is_note(place):
            place = kinds.stem(place)  # a note keeps its faults when it moves to another half
        return finding.rule, place, finding.subject
