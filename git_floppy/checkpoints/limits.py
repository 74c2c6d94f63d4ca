"""The `checkpoint_max_*` settings. They are checked before any file is read."""

import os
from collections import Counter

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import count, size
from git_floppy.config.layers import Config

_MIB = 1 << 20
# What a file list holds for each file beside its path: the mode, the object id and separators.
_ENTRY_BYTES = 49


def check_limits(config: Config, paths: list[str], sizes: list[int]) -> None:
    if paths:
        _check_paths(config, paths)
        _check_sizes(config, paths, sizes)


def _check_paths(config: Config, paths: list[str]) -> None:
    if len(paths) > config.checkpoint_max_entries:
        fact = f"the workspace has {count(len(paths), 'file')}, {_fullest(paths)}"
        raise _over(config, "checkpoint_max_entries", fact)
    # A character is at most four bytes and a component at least one, so short paths pass unseen.
    harmless = min(config.checkpoint_max_path_bytes // 4, config.checkpoint_max_path_components)
    for path in [path for path in paths if len(path) > harmless]:
        if (length := len(os.fsencode(path))) > config.checkpoint_max_path_bytes:
            raise _over(config, "checkpoint_max_path_bytes", f"the path {path} is {length:,} bytes long")
        if (depth := path.count("/") + 1) > config.checkpoint_max_path_components:
            raise _over(config, "checkpoint_max_path_components", f"the path {path} has {depth:,} components")
    manifest = len(os.fsencode("".join(paths))) + _ENTRY_BYTES * len(paths)
    if manifest > config.checkpoint_max_manifest_mib * _MIB:
        fact = f"the list of files takes {size(manifest)}, {_fullest(paths)}"
        raise _over(config, "checkpoint_max_manifest_mib", fact)


def _check_sizes(config: Config, paths: list[str], sizes: list[int]) -> None:
    most, total = max(sizes), sum(sizes)
    largest = paths[sizes.index(most)]
    if most > config.checkpoint_max_file_mib * _MIB:
        raise _over(config, "checkpoint_max_file_mib", f"{largest} takes {size(most)}")
    if total > config.checkpoint_max_snapshot_mib * _MIB:
        fact = f"the files take {size(total)}, and the largest is {largest}"
        raise _over(config, "checkpoint_max_snapshot_mib", fact)


def _fullest(paths: list[str]) -> str:
    tops = Counter("".join(path.partition("/")[:2]) for path in paths)
    name, number = tops.most_common(1)[0]
    return f"with {number:,} in {name}" if number > 1 else f"the last being {max(paths)}"


def _over(config: Config, key: str, fact: str) -> FloppyError:
    return FloppyError(
        f"no checkpoint was made: {fact}, and {key} is {getattr(config, key)}",
        f"ignore it in .gitignore, or raise the limit: git floppy config set --local {key} NUMBER",
    )
