"""The trailer by which `wrap` knows its own commits.

Its value is "memory", or a digest of the other files and the changed settings in the commit. A commit that
someone amended with more, or squashed with their code, thus still has a trailer but is theirs.
"""

import re
from collections.abc import Iterable

from git_floppy.base.paths import fingerprint
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.git.changes import Change, Commit
from git_floppy.memory.checkouts import Checkout

KEY = "Floppy-Wrap"
# Names the agent application in whose shell a wrap ran.
AGENT_KEY = "Floppy-Agent"
# The whole message of a merge that we made. commitlint knows a merge by "Merge ... into ...".
OUR_MERGE = "Merge memory from the remote into this branch"
OUR_MERGES = (OUR_MERGE, "Merge memory from another machine")
_OURS = re.compile(rf"^{KEY}: *(\S*).*\n?", re.MULTILINE)
_BLOCK = re.compile(r"\n\n((?:[\w-]++: .*+\n?)++)\Z")


def stamped(checkout: Checkout, message: str, changes: Iterable[Change]) -> str:
    return with_trailers(_OURS.sub("", message), [f"{KEY}: {_value(checkout, changes)}"])


def is_wraps(checkout: Checkout, commit: Commit) -> bool:
    return KEY in commit.message and _value(checkout, commit.changes) in _OURS.findall(commit.message)


def trailers(message: str) -> list[str]:
    block = _BLOCK.search(message.rstrip())
    return block[1].split("\n") if block else []


def with_trailers(message: str, lines: list[str]) -> str:
    """In the last paragraph, where git looks for them all."""
    message = message.rstrip()
    return "\n".join([message if trailers(message) or not lines else f"{message}\n", *lines, ""])


def _value(checkout: Checkout, changes: Iterable[Change]) -> str:
    beside = (c for c in changes if checkout.is_code_path(c.path) or (c.path == CONFIG_PATH and c.old))
    others = sorted(f"{c.path}\0{c.new and c.new.oid}" for c in beside)
    return fingerprint("\0".join(others)) if others else "memory"
