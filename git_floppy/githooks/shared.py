"""Our line in a hook that is not this clone's alone: one that is committed, or global."""

import os
import re

from git_floppy.githooks import blocks, scripts

# git-lfs installs no hook where it finds one, so a pre-push file that we create has to call it.
_LFS_LINE = '[ ! -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git lfs pre-push "$@"'
_SHELL = r"#![^\n]*\b(?:ba|da|a|k|z)?sh\b[^\n]*\n?"
# husky before version 9 starts the hook a second time from this line.
_OLD_HUSKY = r"\s*\. [^\n]*/husky\.sh\"?\n"


def _name(hook: str) -> str:
    return f"{hook} check"


def is_called_in(text: str, hook: str) -> bool:
    """Whether a script has our line, and does not plainly end before it."""
    call = re.search(rf"(?m)^[^#\n]*floppy/hooks/{hook}\.sh", text)
    return call is not None and blocks.is_reached(text, call.start())


def accepts_line(path: str) -> bool:
    """Whether the file is a shell script, or yet to be made. One with no `#!` is run by sh."""
    text = blocks.read(path)
    return bool(re.match(_SHELL, text)) if text.startswith("#!") else "\0" not in text


def add_line(path: str, hook: str) -> None:
    """At the top, where nothing has yet exited or used up git's ref lines."""
    lines = scripts.calling_line(hook) + "\n"
    if os.path.exists(path):
        text = blocks.without(blocks.read(path), _name(hook))
        header = re.match(f"(?:{_SHELL})?(?:{_OLD_HUSKY})?", text)
        blocks.write(path, blocks.put(text, _name(hook), lines, at=header.end() if header else 0))
    else:
        lines += f"{_LFS_LINE}\n" if hook == "pre-push" else ""
        blocks.write(path, scripts.SHEBANG + blocks.wrap(_name(hook), lines), mode=0o755)


def has_added_line(path: str, hook: str) -> bool:
    return blocks.find(blocks.read(path), _name(hook)) is not None


def remove_line(path: str, hook: str) -> bool:
    return blocks.remove(path, _name(hook), bare=scripts.SHEBANG)
