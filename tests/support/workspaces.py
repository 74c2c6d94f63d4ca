"""Looking at a workspace and its checkpoints from the outside."""

import os
import stat
from pathlib import Path


def checkpoint(repo, *args, **options):
    return repo.floppy("checkpoint", *args, **options)


def save(repo, *args):
    return checkpoint(repo, "save", "--json", *args).json["id"]


def restore(repo, *args, **options):
    return checkpoint(repo, "restore", "--yes", "--json", *args, **options).json


def ids(repo):
    return [row["id"] for row in checkpoint(repo, "list", "--json").json["checkpoints"]]


def store_of(repo):
    return repo.at(Path(checkpoint(repo, "list", "--json").json["store"]))


def configure(repo, **settings):
    """Set keys for this clone, in place of any that were set before."""
    repo.write(".git/floppy/config", "".join(f"{key}={value}\n" for key, value in settings.items()))


def files_of(repo):
    """The bytes and executable bit of each file, and the target of each symlink, outside the top `.git`."""
    found = {}
    for folder, folders, names in os.walk(repo.path):
        if folder == str(repo.path):
            folders[:] = [name for name in folders if name != ".git"]
        for path in (Path(folder, name) for name in folders + names):
            name, mode = str(path.relative_to(repo.path)), path.lstat().st_mode
            if stat.S_ISLNK(mode):
                found[name] = os.readlink(path)
            elif stat.S_ISREG(mode):
                found[name] = (path.read_bytes(), bool(mode & stat.S_IXUSR))
    return found
