"""Showing what the two sides did to a file that cannot be merged."""

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.text import command, count, shorten
from git_floppy.git.patch import changed_lines
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.choices import Choices
from git_floppy.privacy.secrets import holds_a_secret

_SHOWN_LINES = 20


class Unmerged(FloppyError):
    """There are real conflicts; the findings show both sides of each."""


def conflict(typed: str, ours: list[str], theirs: list[str], sync: str) -> Finding:
    """`sync` is the command that would make the same merge again."""
    lines = ["both sides changed this", "ours (made here):", *(f"  {line}" for line in ours)]
    lines += ["theirs (on the remote):", *(f"  {line}" for line in theirs)]
    hint = f"settle it with one of: {sync} --keep ours|theirs|both {command(typed)}"
    return Finding("conflict", ERROR, typed, "\n".join(lines), hint)


def shown_edit(old: bytes | None, new: bytes | None) -> list[str]:
    if new is None:
        return ["(removed)" if old is not None else "(a folder or another file is in its place)"]
    if holds_a_secret(old, new):
        return ["(not shown, as it holds a secret)"]
    lines = [line for line in changed_lines(old or b"", new, 0) if line[0] != "@"]
    more = [f"(and {count(len(lines) - _SHOWN_LINES, 'more line')})"] if len(lines) > _SHOWN_LINES else []
    return [line[0] + shorten(line[1:], 400) for line in lines[:_SHOWN_LINES]] + more


def dropped_pointer(typed: str, line: str) -> Finding:
    cause = "the other side removed, moved or also wrote this pointer, so it gave way"
    return Finding("pointer-dropped", WARNING, typed, f"{cause}: {line}")


def left_to_the_user(checkout: Checkout, cause: str, choices: Choices | None) -> Unmerged:
    pull = command(*checkout.git_command, "pull", "--no-rebase")
    hint = f"run `{pull}` and settle it, then: {choices.command if choices else 'git floppy sync'}"
    return Unmerged(f"{cause}; your commits are as they were", hint)
