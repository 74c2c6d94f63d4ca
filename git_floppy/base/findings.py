"""One problem that a rule found, at one place."""

from collections.abc import Iterable
from typing import NamedTuple

from git_floppy.base.text import redacted

ERROR = "error"
WARNING = "warning"


class Finding(NamedTuple):
    rule: str
    severity: str
    path: str | None
    message: str
    hint: str | None = None
    line: int | None = None
    # These two let the guard recognise a problem after lines have moved, and see that it grew.
    subject: str = ""
    amount: int = 0

    def as_warning(self, reason: str) -> "Finding":
        return self._replace(severity=WARNING, message=f"{self.message} ({reason})")

    def as_json(self) -> dict[str, object]:
        return {
            key: getattr(self.redacted(), key)
            for key in ("rule", "severity", "path", "line", "message", "hint")
        }

    def redacted(self) -> "Finding":
        return self._replace(message=redacted(self.message), hint=self.hint and redacted(self.hint))


def errors_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == ERROR]


def condensed(findings: Iterable[Finding], most: int = 3) -> list[Finding]:
    """The first few warnings of each rule and a count of the rest, then every error, where it is seen."""
    findings = list(findings)
    by_rule: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.severity != ERROR:
            by_rule.setdefault(finding.rule, []).append(finding)
    shown = []
    for rule, alike in by_rule.items():
        if len(alike) > most + 1:
            rest = f"and {len(alike) - most:,} more like that; `git floppy lint` lists them"
            alike[most:] = [Finding(rule, WARNING, None, rest, alike[most - 1].hint)]
        shown += alike
    return shown + errors_in(findings)
