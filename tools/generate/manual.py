"""The man page, through argparse-manpage."""

import argparse
import copy
import re

from argparse_manpage.manpage import Manpage
from generate.commands import CONVENTIONS, EXITS, NOTICE, SUMMARY, commands_of, meaning
from generate.settings import LEGEND, OWNERS

from git_floppy import __version__, verbs
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.config.schema import KEYS

# The library doubles every backslash, so this stands for one until it has finished.
_ESCAPE = "\x01"
_GLYPHS = {"'": "(aq", "`": "(ga", "~": "(ti", "^": "(ha", "\\": "e"}

_INTRODUCTION = (
    "git-floppy keeps what a coding agent has learned as Markdown notes in git, so that the next run has it "
    "in any worktree, on any machine and for any teammate. Start with `git floppy init`, write a note with "
    "`git floppy remember`, and publish it with `git floppy wrap`."
)
_FILES = {
    "$XDG_CONFIG_HOME/floppy/config": "Your settings, for every repository.",
    CONFIG_PATH: "The team's settings, committed.",
    ".git/floppy/config": "The settings of one clone and its worktrees.",
}
_ENVIRONMENT = {
    "FLOPPY_READONLY": "Set to 1, refuses every verb that would change a file, the cache apart.",
    "FLOPPY_FOCUS": "The focus to work within, where --focus is not given.",
    "NO_COLOR": "Turns colour off.",
}


def page():
    data = {"description": SUMMARY, "version": __version__, "manual_title": "Git Manual", "date": " "}
    manpage = Manpage(_parser(), data | {"project_name": "git-floppy"}, format="single-commands-section")
    manpage.prog = "git-floppy"
    manpage.add_section("synopsis", "=", _text("`git floppy` VERB [OPTIONS]"))
    keys = {f"{name}={key.default}": f"{key.help} ({OWNERS[key.owner]})" for name, key in KEYS.items()}
    sections = {
        "configuration": f"{_text(f'Each key is shown with its default. {LEGEND}')}\n{_terms(keys)}",
        "files": _terms(_FILES),
        "environment": _terms(_ENVIRONMENT),
        "exit status": _terms(EXITS),
        "see also": ".BR git (1),\n.BR githooks (5)",
    }
    for heading, content in sections.items():
        manpage.add_section(heading, "=", content.replace("-", "\\-"))
    # Ragged right and no hyphenation, as in git's own pages.
    roff = re.sub(r"\n+", "\n", str(manpage)).replace("\n.SH NAME", "\n.nh\n.ad l\n.SH NAME")
    roff = roff.replace("\n.SH\n", "\n.SH ").replace("\nusage: ", "\n").replace(_ESCAPE, "\\")
    return f'.\\" {NOTICE}\n' + re.sub(r"\n(arguments|options):\n\.RS 7", _heading, roff)


def _heading(match):
    return f"\n.PP\n{match[1].capitalize()}:\n.RS 4"


def _parser():
    """A parser that is only for printing: flat, and with its words already in roff."""
    groups = [f".SS {title}\n.PD 0\n{_terms(group, 14)}\n.PD" for title, group in verbs.GROUPS.items()]
    description = "\n".join([_text(_INTRODUCTION), ".PP", _text(CONVENTIONS), *groups])
    root = _Printable(prog="git floppy", description=description)
    board = root.add_subparsers(title="commands")
    for command in (each for group in verbs.GROUPS.values() for verb in group for each in commands_of(verb)):
        blocks = [*map(_text, command.paragraphs), *_example(command.example)]
        description = "".join(f".PP\n{block}\n" for block in blocks)
        parser = board.add_parser(command.name, usage=_text(command.usage), description=description)
        for action in map(copy.copy, command.arguments):
            action.help = _text(meaning(action)).replace("%", "%%")
            parser._add_action(action)
    return root


class _Printable(argparse.ArgumentParser):
    def _get_formatter(self):
        return _Unwrapped(self.prog, width=10_000)

    def format_usage(self):
        return f"usage: {self.usage}"


class _Unwrapped(argparse.HelpFormatter):
    def _format_text(self, text):
        return text


def _example(lines):
    return [f"Example:\n.RS 4\n.EX\n{_literal(lines)}\n.EE\n.RE"] if lines else []


def _terms(terms, indent=7):
    return "\n".join(f".TP {indent}\n{_bold(term)}\n{_text(text)}" for term, text in terms.items())


def _text(text):
    """Code spans become bold."""
    parts = text.split("`")
    return "".join(_bold(part) if number % 2 else _literal(part) for number, part in enumerate(parts))


def _bold(text):
    return f"{_ESCAPE}fB{_literal(text)}{_ESCAPE}fR"


def _literal(text):
    """Nothing that roff would take for a request, or set as another character than was typed."""
    glyphs = (
        _ESCAPE + _GLYPHS[char]
        if char in _GLYPHS
        else char
        if char.isascii()
        else f"{_ESCAPE}[u{ord(char):04X}]"
        for char in text
    )
    return re.sub(r"(?m)^\.", f"{_ESCAPE}&.", "".join(glyphs))
