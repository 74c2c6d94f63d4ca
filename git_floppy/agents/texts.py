"""The texts that we install: the skills, and a section of AGENTS.md.

Each ends with a checksum of itself. A copy that no longer matches was edited, and is never overwritten.
"""

import os
import re

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import fingerprint
from git_floppy.base.text import command, redacted
from git_floppy.config.layers import Config
from git_floppy.formats.kinds import ROOT_INDEX

INSTRUCTIONS_FILE = "AGENTS.md"

_HERE = os.path.dirname(__file__)
_BEGIN = "<!-- git-floppy:begin -->\n"
_SEAL = r"<!-- git-floppy:end ([0-9a-f]{8}) -->"
_MARK = re.compile(rf"^(?:{_BEGIN.strip()}|{_SEAL})[ \t]*+(?:\n|\Z)", re.MULTILINE)


def skills() -> dict[str, str]:
    """The text of each skill, by its path below a skills folder."""
    names = sorted(name for name in os.listdir(f"{_HERE}/skills") if name.startswith("floppy-"))
    return {f"{name}/SKILL.md": _sealed(_packaged(f"skills/{name}/SKILL.md")) for name in names}


def section(config: Config) -> str:
    return _sealed(_BEGIN + _packaged("section.md").replace("{place}", _place(config)))


def _place(config: Config) -> str:
    folder = f"public/projects/{config.public_key}"
    if config.memory_branch:
        fetch = command("git", "fetch", "origin", config.memory_branch)
        return f"run `{fetch}`, and begin with `git show FETCH_HEAD:{folder}/{ROOT_INDEX}`"
    if config.public_repo:
        return f"begin with `{folder}/{ROOT_INDEX}` in `{redacted(config.spelling('public_repo'))}`"
    return f"begin with `{config.memory_dir}/{ROOT_INDEX}`; the newest are beside it, and not listed yet"


def is_unedited(text: str) -> bool:
    """Whether this is a text of ours, of any version, as it was installed."""
    match = re.fullmatch(rf"(.*\n){_SEAL}", text.rstrip(), re.DOTALL)
    return match is not None and _checksum(match[1]) == match[2]


def split_at_section(text: str) -> tuple[str, str, str]:
    """What comes before our section, the section, and what follows. The last two are empty without one."""
    marks = list(_MARK.finditer(text))
    if not marks:
        return text, "", ""
    if [mark[1] is None for mark in marks] != [True, False]:
        hint = "delete what is left of that section, then run the command again"
        raise FloppyError(
            f"the git-floppy markers in {INSTRUCTIONS_FILE} are not one begin and one end", hint
        )
    start, stop = marks[0].start(), marks[1].end()
    return text[:start], text[start:stop], text[stop:]


def with_section(text: str, config: Config) -> str:
    before, present, after = split_at_section(text)
    if before and not present:
        before += "\n" if before.endswith("\n") else "\n\n"
    return before + section(config) + after


def without_section(text: str) -> str:
    before, present, after = split_at_section(text)
    return (before[:-1] if present and before.endswith("\n\n") else before) + after


def _packaged(path: str) -> str:
    return files.read_text(f"{_HERE}/{path}") or ""


def _sealed(text: str) -> str:
    return f"{text}\n<!-- git-floppy:end {_checksum(text)} -->\n"


def _checksum(text: str) -> str:
    """Blind to white space, which formatters change."""
    return fingerprint("".join(text.split()))
