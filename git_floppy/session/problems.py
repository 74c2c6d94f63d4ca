"""Findings as lines of the start block, and carrying on past a part that is broken."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import one_line, redacted

_MOST_OF_A_RULE = 8


@contextmanager
def reported(findings: list[Finding], part: str) -> Iterator[None]:
    """A failure inside becomes a finding, once for each cause, so that the rest of the block still prints."""
    try:
        yield
    except FloppyError as error:
        if not any(error.message in finding.message for finding in findings):
            findings.append(Finding("part_broken", WARNING, None, f"{part}: {error.message}", error.hint))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        findings.append(Finding("part_broken", WARNING, None, f"{part}: {place}{error.strerror}"))


def finding_lines(findings: Sequence[Finding], command: str) -> list[str]:
    """A line each. Past the first few of a rule they are counted, and `command` shows them."""
    by_rule: dict[str, list[Finding]] = {}
    for finding in findings:
        by_rule.setdefault(finding.rule, []).append(finding)
    lines: list[str] = []
    for rule, alike in by_rule.items():
        lines += map(_line, alike[:_MOST_OF_A_RULE])
        if len(alike) > _MOST_OF_A_RULE:
            lines.append(f"- and {len(alike) - _MOST_OF_A_RULE:,} more [{rule}]: {command}")
    return lines


def _line(finding: Finding) -> str:
    place = f"{finding.path}: " if finding.path else ""
    hint = f"; {finding.hint}" if finding.hint else ""
    return one_line(redacted(" ".join(f"- {place}{finding.message} [{finding.rule}]{hint}".split("\n"))))
