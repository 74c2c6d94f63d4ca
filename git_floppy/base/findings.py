"""One problem that a rule found, at one place."""

from collections.abc import Iterable
from typing import NamedTuple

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
        return {key: getattr(self, key) for key in ("rule", "severity", "path", "line", "message", "hint")}


def errors_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == ERROR]
