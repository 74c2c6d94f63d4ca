"""The newest checkpoint, for records that refer to it."""

from git_floppy.base.errors import FloppyError
from git_floppy.checkpoints.catalog import checkpoints
from git_floppy.checkpoints.store import Store
from git_floppy.config.layers import Config
from git_floppy.git.repo import Repo


def latest_checkpoint_id(repo: Repo, config: Config) -> str | None:
    """None when there is no checkpoint that we can read. Without a store, git is not started."""
    try:
        return next((checkpoint.id for checkpoint in checkpoints(Store(repo, config))), None)
    except FloppyError:
        return None
