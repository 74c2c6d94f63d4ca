"""What a verb has to say. Verbs fill it in; `cli` prints it as text or as JSON."""

from collections.abc import Iterable

from git_floppy.base.errors import Exit
from git_floppy.base.findings import Finding, errors_in


class Verbatim(str):
    """A result meant for a program: printed as it is, control characters included."""


class Outcome:
    def __init__(self) -> None:
        self.exit = Exit.OK
        self.data: dict[str, object] = {}
        self.results: list[str | Finding] = []
        self.notices: list[str | Finding] = []

    def say(self, *lines: str) -> None:
        """Results, for stdout. With --json only `data` is printed, so put the same facts there."""
        self.results.extend(lines)

    def notice(self, *lines: str | Finding) -> None:
        """Remarks, for stderr. With --json they are the `notices` and `findings` lists."""
        self.notices.extend(lines)

    def report(self, findings: Iterable[Finding]) -> None:
        """Findings as the result of the verb. An error among them makes it exit 1."""
        findings = list(findings)
        self.results.extend(findings)
        if errors_in(findings):
            self.exit = Exit.REFUSED
