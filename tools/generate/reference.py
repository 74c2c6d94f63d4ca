"""docs/commands.md."""

import re

from generate.commands import CONVENTIONS, EXITS, NOTICE, commands_of, meaning, spelling

from git_floppy import verbs


def page():
    blocks = [f"<!-- {NOTICE} -->\n# Commands", CONVENTIONS, table(("Exit code", "Meaning"), EXITS.items())]
    for title, group in verbs.GROUPS.items():
        rows = [(f"[`{verb}`](#{verb})", summary) for verb, summary in group.items()]
        blocks += [f"## {title}", table(("Verb", "Use it to"), rows)]
        blocks += [block for verb in group for command in commands_of(verb) for block in _blocks(command)]
    return "\n\n".join(blocks) + "\n"


def table(heads, rows):
    lines = [" | ".join(_inert(cell).replace("|", "\\|") for cell in row) for row in (heads, *rows)]
    return "\n".join([f"| {lines[0]} |", "|---" * len(heads) + "|", *(f"| {line} |" for line in lines[1:])])


def _blocks(command):
    yield f"{'####' if ' ' in command.name else '###'} {command.name}"
    yield f"```text\n{command.usage}\n```"
    yield from map(_inert, command.paragraphs)
    if command.arguments:
        yield table(("Argument", "Meaning"), [(f"`{spelling(a)}`", meaning(a)) for a in command.arguments])
    if command.example:
        yield f"```sh\n{command.example}\n```"


def _inert(text):
    """Help is plain text, apart from its code spans."""
    return re.sub(r"(`[^`]*`)|([*<])", lambda match: match[1] or f"\\{match[2]}", text)
