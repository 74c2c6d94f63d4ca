"""Finding the clone of a store, and whether this repository was given access to it."""

import os
from collections.abc import Collection
from functools import cached_property

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.locks import locked
from git_floppy.base.paths import fingerprint
from git_floppy.base.text import redacted
from git_floppy.config.layers import Config
from git_floppy.git.repo import ONLY_BRANCH, Repo, open_clone
from git_floppy.layout import urls
from git_floppy.layout.identity import clone_id

Grant = tuple[str, str, str]


class Wiring:
    """One configured store: `public_repo`, a `memory_branch`, or `private_repo` when `private`."""

    def __init__(self, repo: Repo, config: Config, *, private: bool) -> None:
        self._code = repo
        self._config = config
        self.private = private
        self.branch = "" if private or config.public_repo else config.memory_branch
        self.setting = "private_repo" if private else "memory_branch" if self.branch else "public_repo"
        self.verb = "workplace" if private else "store"
        url = config.private_repo if private else config.public_repo
        if self.branch:
            from git_floppy.git.branches import remote_for

            url = repo.remotes.get(remote_for(repo, self.branch) or "", "")
        self.url = urls.absolute(url, repo.main_checkout or repo.top)
        self.key = config.private_key if private else config.public_key
        self.override_setting = "workplace_memory_dir" if private else "memory_repo_dir"
        self.override = config.workplace_memory_dir if private else config.memory_repo_dir
        side = "private" if private else "public"
        self.project_folder = f"{side}/projects/{self.key}"
        self.common_folder = f"{side}/common"
        name = self._name_of_branch if self.branch else config.project_key or self.key
        self.view = os.path.join(config.agents_memory_dir, name, "private" if private else "shared")

    def __str__(self) -> str:
        return f"the branch {self.branch} of {redacted(self.url)}" if self.branch else redacted(self.url)

    @property
    def _name_of_branch(self) -> str:
        return f"{urls.last_name(self.url)}-{fingerprint(f'{urls.canonical(self.url)} {self.branch}')}"

    @property
    def new_clone_paths(self) -> tuple[str, str]:
        """The usual place for a clone, and the one used when another store has taken that name."""
        name = self._name_of_branch if self.branch else urls.last_name(self.url)
        usual = os.path.join(self._config.agents_memory_dir, ".clones", name)
        return usual, f"{usual}-{fingerprint(urls.canonical(self.url))}"

    @cached_property
    def clone(self) -> Repo | None:
        parent = self._config.agents_memory_dir
        earlier_layouts = () if self.branch else (os.path.join(parent, urls.last_name(self.url)), parent)
        for path in (self.override,) if self.override else (*self.new_clone_paths, *earlier_layouts):
            if os.path.exists(os.path.join(path, ".git")):
                clone = open_clone(path)
                # The record spares every later command a git process; publishing checks again.
                if any(grant[0] == urls.canonical(self.url) for grant in grants(clone)) or self.is_origin(
                    clone
                ):
                    return clone
        return None

    def is_origin(self, clone: Repo) -> bool:
        origin = clone.remotes.get("origin")
        return origin is not None and urls.canonical(origin) == urls.canonical(self.url)

    @cached_property
    def problem(self) -> FloppyError | None:
        """Why this repository cannot use the store on this machine."""
        hint = f"run: git floppy {self.verb}"
        if not self.key:
            hint = f"run: git floppy config set project_key NAME && git floppy {self.verb}"
            return FloppyError(f"{self.setting} is set, but project_key is not", hint)
        if not self.private and self._config.public_repo and self._config.memory_branch:
            hint = "keep the one that has the notes, and remove the other with: git floppy config unset KEY"
            return FloppyError("both public_repo and memory_branch are set", hint)
        if self.branch and not self.url:
            return FloppyError(
                "memory_branch needs a remote", "run: git remote add origin URL && git floppy init"
            )
        if self.branch and self.clone is None:
            return FloppyError(f"{self} is not cloned on this machine", "run: git floppy init")
        if self.clone is None:
            return FloppyError(f"{self.setting} {redacted(self.url)} is not cloned on this machine", hint)
        if not self._is_granted(self.clone):
            message = f"this repository is not wired to {self.project_folder} of {redacted(self.url)}"
            return FloppyError(message, f"if you trust it with those notes, {hint}")
        return None

    def grant(self, clone: Repo) -> None:
        """Record that this clone of the code, and any other from the same remote, may use the project."""
        if not set(self._grants) <= set(grants(clone)):
            with locked(clone.common_dir, self._config.lock_timeout_ms):
                _write_grants(clone, grants(clone) + self._grants)

    def revoke(self, clone: Repo, *, but: Collection[Grant]) -> None:
        if added := set(self._grants).intersection(grants(clone)).difference(but):
            with locked(clone.common_dir, self._config.lock_timeout_ms):
                _write_grants(clone, [grant for grant in grants(clone) if grant not in added])

    @cached_property
    def _grants(self) -> list[Grant]:
        names = [f"clone {clone_id(self._code)}", f"remote {urls.canonical(self._code.top)}"]
        return [(urls.canonical(self.url), self.project_folder, name) for name in names + self._remote()]

    def mark_held(self, clone: Repo, is_held: bool) -> None:
        """Tell the other projects of the clone whether this one's commits may be published."""
        before = held_folders(clone)
        after = sorted({*before, self.project_folder} if is_held else set(before) - {self.project_folder})
        if after != before:
            files.write_text(f"{clone.state_dir}/held", "".join(f"{folder}\n" for folder in after))

    @property
    def earlier_folders(self) -> list[str]:
        """Where this clone of the code kept such notes under another key."""
        side, holder = os.path.dirname(self.project_folder), f"clone {clone_id(self._code)}"
        folders = (folder for _, folder, own in (grants(self.clone) if self.clone else ()) if own == holder)
        return [
            folder for folder in folders if os.path.dirname(folder) == side and folder != self.project_folder
        ]

    @property
    def earlier_clones(self) -> list[Repo]:
        """Of this memory branch, that this clone of the code used while its remote had another URL."""
        parent, holder = os.path.dirname(self.new_clone_paths[0]), f"clone {clone_id(self._code)}"
        paths = (f"{parent}/{name}" for name in (sorted(os.listdir(parent)) if os.path.isdir(parent) else ()))
        clones = (open_clone(path) for path in paths if os.path.isdir(f"{path}/.git"))
        used = (clone for clone in clones if any(grant[2] == holder for grant in grants(clone)))
        return [x for x in used if x.settings.get(ONLY_BRANCH) == self.branch and not self.is_origin(x)]

    def _is_granted(self, clone: Repo) -> bool:
        if self.branch:  # whoever has the code's remote has the branch
            return bool(grants(clone))
        holders = {holder for _, folder, holder in grants(clone) if folder == self.project_folder}
        if not holders:
            # The floppy shell plugin keeps no record, so its link is the only sign of consent.
            return os.path.realpath(self.view) == os.path.join(clone.top, self.project_folder)
        return f"clone {clone_id(self._code)}" in holders or not holders.isdisjoint(self._remote())

    def _remote(self) -> list[str]:
        remotes = self._code.remotes
        url = remotes.get("origin") or next(iter(remotes.values()), None)
        return [f"remote {urls.canonical(urls.absolute(url, self._code.top))}"] if url else []


def grants(clone: Repo) -> list[Grant]:
    """Who may use what in a store's clone: its URL, a project's folder, and a code clone or remote."""
    rows = (line.split("\t") for line in (files.read_text(f"{clone.state_dir}/wired") or "").split("\n"))
    return [(row[0], row[1], row[2]) for row in rows if len(row) == 3]


def _write_grants(clone: Repo, rows: list[Grant]) -> None:
    files.write_text(
        f"{clone.state_dir}/wired", "".join("\t".join(row) + "\n" for row in dict.fromkeys(rows))
    )


def held_folders(clone: Repo) -> list[str]:
    return (files.read_text(f"{clone.state_dir}/held") or "").splitlines()
