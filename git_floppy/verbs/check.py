"""Show what `wrap` would do: the diff that would go out, lint, the guard, and what would hold the push.

Nothing changes, and the network is not used. It exits 1 if `wrap` would refuse.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from git_floppy.base.findings import ERROR, WARNING, Finding, condensed, errors_in
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import count, one_line
from git_floppy.git.patch import changed_lines
from git_floppy.guard.judge import distinct
from git_floppy.guard.leaks import holds_a_secret
from git_floppy.guard.parcel import Parcel
from git_floppy.guard.plan import Plan, Request
from git_floppy.layout.resolver import open_layout
from git_floppy.lint.rules import lint_memory
from git_floppy.store.health import outside_git
from git_floppy.sync.survey import Standing
from git_floppy.sync.wrap import available_territories

EXAMPLE = "git floppy check"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="as for wrap")
    parser.add_argument("--all", action="store_true", help="also take the changed watched files")


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    layout = open_layout()
    request = Request(list(map(layout.typed_path, args.paths)), args.all)
    plan = Plan(layout, available_territories(layout), request)
    out.data["repositories"] = [_show(parcel, out) for parcel in plan.parcels]
    out.say(*plan.remarks)
    rest = [
        f.as_warning("not part of this change") if f.severity == ERROR else f for f in lint_memory(layout)[0]
    ]
    holds = [*outside_git(layout, WARNING), *(hold for parcel in plan.parcels for hold in _holds(parcel))]
    out.report(condensed(distinct([*plan.findings, *rest]) + holds))
    if errors := errors_in(plan.findings):
        out.say(f"wrap would refuse, for {count(len(errors), 'error')}")
    else:
        out.say(
            f"wrap would commit {count(len(plan.files), 'file')}" + (", but not publish" if holds else "")
        )


def _show(parcel: Parcel, out: Outcome) -> dict[str, object]:
    territory = parcel.territory
    diff = [line for path in sorted(parcel.taken) for line in _diff(parcel, path)]
    if diff:
        out.say(f"to commit to {territory.name}:", *diff, "")
    return {
        "name": territory.name,
        "path": parcel.repo.top,
        "files": sorted(map(territory.typed, parcel.taken)),
        "diff": "".join(f"{line}\n" for line in diff),
        "other_changes": len(parcel.foreign),
    }


def _diff(parcel: Parcel, path: str) -> list[str]:
    typed = one_line(parcel.territory.typed(path))
    old, new = parcel.before.read(path), parcel.taken[path]
    header = [f"--- {'/dev/null' if old is None else typed}", f"+++ {'/dev/null' if new is None else typed}"]
    if not (isinstance(old, bytes | None) and isinstance(new, bytes | None)):
        return [*header, "(not shown)"]
    if holds_a_secret(old, new):
        return [*header, "(not shown, as it holds a secret)"]
    return header + changed_lines(old, new)


def _holds(parcel: Parcel) -> Iterator[Finding]:
    for error in Standing(parcel).obstacles(is_committing=bool(parcel.taken)):
        yield from (finding._replace(severity=WARNING) for finding in error.findings)
        yield Finding("would-hold", WARNING, None, f"{parcel.territory.name}: {error.message}", error.hint)
