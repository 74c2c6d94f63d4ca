"""The settings that the options of `init` ask for."""

import os
from typing import NamedTuple

from git_floppy.base.errors import UsageError
from git_floppy.base.text import command, count
from git_floppy.config.edit import check_value
from git_floppy.config.layers import COMMITTED, CONFIG_PATH, WIRING, Config
from git_floppy.config.schema import KEYS
from git_floppy.formats import kinds
from git_floppy.git.branches import home_remote, remote_for
from git_floppy.git.network import remote_refs
from git_floppy.git.repo import Repo
from git_floppy.git.run import GitError
from git_floppy.layout import urls
from git_floppy.privacy.secrets import refuse_secrets
from git_floppy.setup.found_notes import to_adopt
from git_floppy.store.branch_clone import remotes_with_memory
from git_floppy.views.stored import CommitView

MEMORY_BRANCH = "floppy-memory"
_ASKING_S = 10


class Wishes(NamedTuple):
    memory_dir: str | None
    language: str | None
    memory_repo: str | None
    memory_key: str | None
    memory_branch: str | None
    local: bool


def teams_branch(wishes: Wishes, repo: Repo, before: Config) -> tuple[Config, list[str]]:
    """The team's memory branch may be ahead of its setting, which a file written here would keep out."""
    if not _is_open(wishes, before) or not (remote := remote_for(repo, MEMORY_BRANCH)):
        return before, []
    try:
        timeout_s = min(before.network_timeout_s, _ASKING_S)
        is_known = remotes_with_memory(repo, MEMORY_BRANCH)
        if not (is_known or f"refs/heads/{MEMORY_BRANCH}" in remote_refs(repo.git, remote, timeout_s)):
            return before, []
    except GitError:
        return before, [
            f"{remote} did not answer, so a memory on its branch {MEMORY_BRANCH} was not looked for"
        ]
    said = f"the remote has a memory on {MEMORY_BRANCH}"
    return before.assuming(WIRING, {"memory_branch": MEMORY_BRANCH}), [said]


def _is_open(wishes: Wishes, before: Config) -> bool:
    return not (
        before.exists or before.public_home or wishes.memory_dir or wishes.memory_repo or wishes.memory_branch
    )


def with_what_is_there(wishes: Wishes, repo: Repo, before: Config) -> tuple[Wishes, list[str]]:
    """A first `init` takes up the notes that the repository has. Also says so."""
    if not _is_open(wishes, before):
        return wishes, []
    remote = home_remote(repo) or ""
    trunk = f"{remote}/{repo.default_branch(remote)}"
    if CommitView(repo, repo.objects.commit(f"refs/remotes/{trunk}")).exists(CONFIG_PATH):
        hint = f"run: {command('git', 'merge', trunk)} && git floppy init"
        raise UsageError(f"{trunk} has a memory already, which this branch is older than", hint)
    if not (found := to_adopt(repo)):
        return wishes, []
    said = f"adopting {found.folder}, which has {count(found.notes, 'note')}"
    if not repo.is_tracked(found.folder):
        said += "; no commit has them yet, and a wrap will publish them"
    return wishes._replace(memory_dir=found.folder), [said]


def settings_for(wishes: Wishes, repo: Repo, before: Config, layer: str) -> dict[str, str]:
    url = wishes.memory_repo
    if url and urls.is_local(url) and "://" not in url and not url.startswith(("~/", "$HOME/", "-")):
        url = os.path.abspath(url)
    asked = {
        "memory_dir": wishes.memory_dir,
        "memory_language": wishes.language,
        "public_repo": url,
        "memory_branch": wishes.memory_branch,
        "project_key": wishes.memory_key,
        "local_only": "true" if wishes.local else None,
    }
    settings = {key: value for key, value in asked.items() if value}
    for key, value in settings.items():
        check_value(layer, key, value)
    if (url or before.public_repo) and (wishes.memory_branch or before.memory_branch):
        hint = "give one of them; to change from one to the other, first run: git floppy store --leave"
        raise UsageError("a memory is in a store or on a memory branch, and not both", hint)
    if wishes.memory_branch == "":
        raise UsageError("the name of the memory branch is empty", "give one, or leave it out")
    if wishes.memory_branch and not home_remote(repo):
        raise UsageError("a memory branch needs a remote", "first run: git remote add origin URL")
    if url and not (wishes.memory_key or before.public_key):
        raise UsageError(
            "--memory-repo needs --memory-key", "add --memory-key NAME: this project's name there"
        )
    if wishes.local and not (url or wishes.memory_branch or before.public_home):
        raise UsageError("--local needs a store for the notes", "add --memory-repo URL --memory-key KEY")
    if url and layer == COMMITTED:
        refuse_secrets(url, "--memory-repo")
    memory_dir = KEYS["memory_dir"].read(wishes.memory_dir or before.memory_dir)
    if before.exists:
        check_memory_follows(repo, before, memory_dir)
    if wishes.memory_dir or not (before.exists or (before.public_home and not settings)):
        settings["memory_dir"] = memory_dir
    has_status = before.source("statuses_now") or (
        before.exists and os.path.exists(f"{repo.top}/{before.statuses_now}")
    )
    if (url and not has_status) or wishes.local:
        settings["statuses_now"] = f"{memory_dir}/{kinds.STATUS_FILE}"
    return settings


def check_memory_follows(repo: Repo, before: Config, memory_dir: str) -> None:
    """Naming another folder would leave the notes behind, and give everyone an empty memory."""
    old, new = (f"{repo.top}/{folder}" for folder in (before.memory_dir, memory_dir))
    if os.path.lexists(old) and not os.path.lexists(new) and not before.public_home:
        move = command("git", "mv", before.memory_dir, memory_dir)
        hint = f"to move it: {move} && {command('git', 'floppy', 'config', 'set', 'memory_dir', memory_dir)}"
        raise UsageError(f"this repository has its memory in {before.memory_dir}", hint)
