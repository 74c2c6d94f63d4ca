"""Print every setting as a FLOPPY_* variable, quoted for `eval` in a POSIX shell.

FLOPPY_ROOT is the top of the working tree, and FLOPPY_MEMORY_PATH the real folder of the memory.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.opening import open_memory
from git_floppy.base.text import command
from git_floppy.config.schema import KEYS
from git_floppy.verbs._outcome import Outcome

EXAMPLE = 'eval "$(git floppy env)"'


def add_arguments(parser: ArgumentParser) -> None:
    pass


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    layout = open_memory()
    config = layout.config
    values = {name: config.shown(name) for name in KEYS} | {
        "memory_project_key": config.public_key,
        "workplace_project_key": config.private_key,
        "statuses_personal": layout.personal_status,
        "root": layout.repo.top,
        "memory_path": layout.project.root,
    }
    variables = {f"FLOPPY_{name.upper()}": value for name, value in values.items()}
    out.notice(*config.findings)
    out.say(*(f"export {name}={command(value)}" for name, value in variables.items()))
    out.data["env"] = variables
