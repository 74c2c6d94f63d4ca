"""Argument parsing and help."""

import argparse
from typing import NoReturn

from git_floppy import verbs
from git_floppy.base.errors import UsageError

EXIT_CODES = """\
exit codes:
  0  done, perhaps with warnings
  1  refused, or errors found; nothing changed
  2  the command line or a setting is wrong, or there is no repository
  3  stopped half way with your work intact; the message says how to go on
  4  timed out waiting for another process's lock"""


class HelpRequested(Exception):
    def __init__(self, text: str) -> None:
        self.text = text.rstrip()


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # A fixed width keeps generated pages stable, and spares every run the import of shutil.
        super().__init__(prog, max_help_position=28, width=100)


class Parser(argparse.ArgumentParser):
    """Raises where argparse would print and exit, so that --json covers usage errors too."""

    def __init__(self, **options: object) -> None:
        super().__init__(**options | {"formatter_class": _Formatter, "allow_abbrev": False})  # type: ignore[arg-type]

    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"see: {self.prog} -h")

    def print_help(self, file: object = None) -> NoReturn:
        raise HelpRequested(self.format_help())


def verb_parser(name: str) -> Parser:
    verb = verbs.load(name)
    example = "".join(f"  {line}\n" for line in verb.EXAMPLE.split("\n"))
    codes = "exit codes:\n  0  always" if name == "agent-hook" else EXIT_CODES
    epilog = f"example:\n{example}\n{codes}"
    parser = Parser(prog=f"git floppy {name}", description=verb.__doc__, epilog=epilog)
    verb.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def parse(name: str, arguments: list[str]) -> argparse.Namespace:
    """As in git, options may stand between paths."""
    parser: argparse.ArgumentParser = verb_parser(name)
    args, leftover = parser.parse_known_args(arguments)
    if not leftover:
        return args
    # argparse cannot intermix across a subcommand, so its own parser is given the rest.
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            if arguments[0] not in action.choices:
                parser.error(f"unrecognized arguments: {' '.join(leftover)}")
            parser, arguments = action.choices[arguments[0]], arguments[1:]
    vars(args).update(vars(parser.parse_intermixed_args(arguments)))
    return args


def overview() -> str:
    lines = [
        "usage: git floppy VERB [OPTIONS]",
        "",
        "Keeps a coding agent's memory as Markdown notes in git.",
    ]
    for title, group in verbs.GROUPS.items():
        lines += ["", title, *(f"  {name:<13}{summary}" for name, summary in group.items())]
    lines += ["", "example:", "  git floppy init", '  git floppy remember "Staging is wiped each Monday"']
    lines += [
        "  git floppy wrap",
        "",
        EXIT_CODES,
        "",
        "`git floppy help VERB` describes one verb. All take --json.",
    ]
    return "\n".join(lines)
