"""Show what `wrap` would do: the diff that would go out, lint, the guard, and what would hold the push.

Nothing changes, and the network is not used. It exits 1 if `wrap` would refuse.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from git_floppy.base.findings import ERROR, WARNING, Finding, condensed, errors_in
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import count, one_line
from git_floppy.commit.next_commit import NextCommit
from git_floppy.commit.plan import Plan, Request
from git_floppy.git.patch import changed_lines
from git_floppy.guard.judge import distinct
from git_floppy.guard.leaks import holds_a_secret
from git_floppy.layout.resolver import open_layout
from git_floppy.lint.rules import lint_memory
from git_floppy.publish.survey import Standing
from git_floppy.publish.wrap import available_checkouts
from git_floppy.store.health import outside_git

EXAMPLE = "git floppy check"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="as for wrap")
    parser.add_argument("--all", action="store_true", help="also take the changed watched files")


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    layout = open_layout()
    request = Request(list(map(layout.typed_path, args.paths)), args.all)
    plan = Plan(layout, available_checkouts(layout), request)
    out.data["repositories"] = [_show(next_commit, out) for next_commit in plan.commits]
    out.say(*plan.remarks)
    rest = [
        f.as_warning("not part of this change") if f.severity == ERROR else f for f in lint_memory(layout)[0]
    ]
    holds = [
        *outside_git(layout, WARNING),
        *(hold for next_commit in plan.commits for hold in _holds(next_commit)),
    ]
    out.report(condensed(distinct([*plan.findings, *rest]) + holds))
    if errors := errors_in(plan.findings):
        out.say(f"wrap would refuse, for {count(len(errors), 'error')}")
    else:
        out.say(
            f"wrap would commit {count(len(plan.files), 'file')}" + (", but not publish" if holds else "")
        )


def _show(next_commit: NextCommit, out: Outcome) -> dict[str, object]:
    checkout = next_commit.checkout
    diff = [line for path in sorted(next_commit.taken) for line in _diff(next_commit, path)]
    if diff:
        out.say(f"to commit to {checkout.name}:", *diff, "")
    return {
        "name": checkout.name,
        "path": next_commit.repo.top,
        "files": sorted(map(checkout.typed, next_commit.taken)),
        "diff": "".join(f"{line}\n" for line in diff),
        "other_changes": len(next_commit.foreign),
    }


def _diff(next_commit: NextCommit, path: str) -> list[str]:
    typed = one_line(next_commit.checkout.typed(path))
    old, new = next_commit.before.read(path), next_commit.taken[path]
    header = [f"--- {'/dev/null' if old is None else typed}", f"+++ {'/dev/null' if new is None else typed}"]
    if not (isinstance(old, bytes | None) and isinstance(new, bytes | None)):
        return [*header, "(not shown)"]
    if holds_a_secret(old, new):
        return [*header, "(not shown, as it holds a secret)"]
    return header + changed_lines(old, new)


def _holds(next_commit: NextCommit) -> Iterator[Finding]:
    for error in Standing(next_commit).obstacles(is_committing=bool(next_commit.taken)):
        yield from (finding._replace(severity=WARNING) for finding in error.findings)
        yield Finding(
            "would-hold", WARNING, None, f"{next_commit.checkout.name}: {error.message}", error.hint
        )
