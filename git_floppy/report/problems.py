"""What `lint` finds, grouped by rule."""

from itertools import groupby

from git_floppy.base.findings import Finding
from git_floppy.base.text import count, redacted
from git_floppy.report.markup import Html, folded, remark, section, tag


def problems_section(findings: list[Finding]) -> Html:
    ordered = sorted(findings, key=_kind)
    groups = [_group(*kind, list(group)) for kind, group in groupby(ordered, _kind)]
    return section("lint", "Lint", groups or remark("Nothing to report."))


def _kind(finding: Finding) -> tuple[str, str]:
    return finding.severity, finding.rule


def _group(severity: str, rule: str, findings: list[Finding]) -> Html:
    hints = dict.fromkeys(redacted(finding.hint) for finding in findings if finding.hint)
    items = (
        tag(
            "li",
            f"{each.path or ''}{f':{each.line}' if each.line else ''} ",
            tag("small", redacted(each.message)),
        )
        for each in findings
    )
    title = f"{rule}: {count(len(findings), severity)}"
    return folded(title, (remark(f"Hint: {hint}") for hint in hints), tag("ul", items, class_="list"))
