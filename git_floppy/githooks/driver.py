"""The merge driver for notes, indexes, `quota.lock`, status files and the config, in this clone only."""

import os
import re

from git_floppy.config.layers import CONFIG_PATH
from git_floppy.git.repo import Repo
from git_floppy.githooks import blocks, scripts
from git_floppy.layout.resolver import Layout

_BLOCK = "merge driver"
_SETTING = "merge.floppy.driver"
_MERGED_NAMES = ("*.[mM][dD]", "quota.lock")
_STORE_SIGNS = ("public/projects", "public/common", "private/projects", "private/common")
# A driver that cannot start leaves only our side, with no markers.
_COMMAND = (
    f'{scripts.locate("merge.sh")}; if [ -f "$floppy" ]; then /bin/sh "$floppy" %O %A %B %P; '
    "else git merge-file -L ours -L base -L theirs %A %O %B; fi"
)


def is_store_clone(layout: Layout) -> bool:
    """The same test as in gate.sh: no configuration, and the folders of a store or a record of wiring."""
    signs = (f"{layout.repo.state_dir}/wired", *(f"{layout.repo.top}/{sign}" for sign in _STORE_SIGNS))
    return not layout.config.exists and any(map(os.path.exists, signs))


def install(layout: Layout) -> None:
    repo = layout.repo
    if repo.settings.get(_SETTING) != _COMMAND:
        repo.git.run("config", "--local", _SETTING, _COMMAND)
    assign_files(layout)


def assign_files(layout: Layout) -> None:
    path = _attributes_file(layout.repo)
    # First, so that the user's own lines in this file win.
    blocks.write(path, blocks.put(blocks.read(path), _BLOCK, attributes(layout), at=0))


def is_installed(repo: Repo) -> bool:
    return blocks.find(blocks.read(_attributes_file(repo)), _BLOCK) is not None


def uninstall(repo: Repo) -> bool:
    if _SETTING in repo.settings:
        repo.git.attempt("config", "--local", "--remove-section", "merge.floppy")
    return blocks.remove(_attributes_file(repo), _BLOCK)


def is_registered(layout: Layout) -> bool:
    block = blocks.wrap(_BLOCK, attributes(layout))
    return _SETTING in layout.repo.settings and block in blocks.read(_attributes_file(layout.repo))


def _attributes_file(repo: Repo) -> str:
    return f"{repo.common_dir}/info/attributes"


def attributes(layout: Layout) -> str:
    """The lines of a gitattributes file that hand our files to the driver."""
    if is_store_clone(layout):
        folders, lone_files = ["public", "private"], []
    else:
        project = layout.project
        folders = [project.folder if project.repo is layout.repo else project.typed]
        lone_files = [layout.config.statuses_now, CONFIG_PATH]
    patterns = [f"/{_escaped(folder)}/**/{name}" for folder in folders for name in _MERGED_NAMES]
    patterns += [f"/{_escaped(path)}" for path in lone_files]
    return "".join(f"{_quoted(pattern)} merge=floppy\n" for pattern in patterns)


def _escaped(path: str) -> str:
    return re.sub(r"[*?\[\\]", r"\\\g<0>", path)


def _quoted(pattern: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", pattern) + '"' if " " in pattern else pattern
