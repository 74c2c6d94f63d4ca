"""What each repository holds of the memory, and what it must never hold."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.errors import Unreadable
from git_floppy.base.paths import below, is_within, join
from git_floppy.config.layers import COMMITTED, CONFIG_PATH, Config, parse_layer, unreadable_layer
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.git.repo import Repo
from git_floppy.githooks.driver import is_store_clone
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON_PRIVATE, COMMON_SHARED, PRIVATE, PROJECT, Scope
from git_floppy.layout.wiring import Wiring, grants
from git_floppy.memory.corpus import Corpus, excluded_from
from git_floppy.views.view import Content, View, as_text

_LOCATION_KEYS = ("memory_dir", "memory_private_dir", "statuses_now")
_SCOPE_IN_A_STORE = re.compile(r"((?:public|private)/(?:common|projects))(?:(?<=common)|/[^/]+)(?=/)")
_SCOPE_NAMES = {
    "public/projects": PROJECT,
    "private/projects": PRIVATE,
    "public/common": COMMON_SHARED,
    "private/common": COMMON_PRIVATE,
}


class Area(NamedTuple):
    """One scope, as a repository holds it."""

    scope: str
    folder: str
    typed: str
    excluded: list[str]

    @property
    def is_private(self) -> bool:
        return self.scope in (PRIVATE, COMMON_PRIVATE)

    def corpus(self, view: View) -> Corpus:
        return Corpus(view, self.folder, self.typed, self.excluded, self.scope)


class Checkout:
    """One repository under one configuration. Paths are relative to the top of that repository."""

    def __init__(self, layout: Layout, repo: Repo, scopes: list[Scope], store: Wiring | None = None) -> None:
        self.layout = layout
        self.config = layout.config
        self.repo = repo
        self.store = store
        self.areas = [Area(s.name, s.folder, s.typed, excluded_from(layout, s)) for s in scopes]
        self.project = next((area for area in self.areas if area.scope == PROJECT), None)

    @cached_property
    def is_code(self) -> bool:
        return self.repo is self.layout.repo and not self.is_store

    @cached_property
    def is_store(self) -> bool:
        """Whether the repository exists to hold memory, so that all of it is ours to guard and publish."""
        return self.store is not None or (self.repo is self.layout.repo and is_store_clone(self.layout))

    @property
    def name(self) -> str:
        if self.store and self.store.branch:
            return "the memory branch"
        if self.store:
            return f"the {'private' if self.store.private else 'public'} store"
        return "this repository" if self.repo is self.layout.repo else self.repo.top

    @property
    def git_command(self) -> tuple[str, ...]:
        """How a hint starts git here."""
        return ("git",) if self.repo is self.layout.repo else ("git", "-C", self.repo.top)

    @cached_property
    def status(self) -> str | None:
        """The team's status file, if it is in this repository."""
        typed = self.config.statuses_now
        if self.is_code and self.config.public_home and is_within(typed, self.config.memory_dir):
            return None
        return self.locate(typed)

    @cached_property
    def lone_files(self) -> list[str]:
        """The memory's files that need not be in a scope."""
        personal = self.config.statuses_personal and self.locate(self.config.statuses_personal)
        return list(filter(None, (self.status, personal, self.locate(CONFIG_PATH))))

    @property
    def places(self) -> list[str]:
        """The folders and files that hold the memory."""
        return [*(area.folder for area in self.areas), *self.lone_files]

    @property
    def places_in_code(self) -> list[str]:
        """What to narrow a walk of the history to. A store has other projects' memory too, so nothing."""
        return self.places if self.is_code else []

    @cached_property
    def watched_dirs(self) -> list[str]:
        return list(map(self.repo.resolved, self.config.watched_dirs))

    def locate(self, typed: str) -> str | None:
        """Where a typed path is in this repository, if it is."""
        for area in reversed(self.areas):
            if (relative := below(typed, area.typed)) is not None:
                path = join(area.folder, relative)
                return None if self.is_forbidden(path) else path
        return self.repo.resolved(typed) if self.is_code else None

    def area_of(self, path: str) -> tuple[Area, str] | None:
        for area in self.areas:
            if relative := below(path, area.folder):
                return area, relative
        return None

    def typed(self, path: str) -> str:
        """What to call a path. Another project's file has no typed path, and goes by its real one."""
        if found := self.area_of(path):
            return join(found[0].typed, found[1])
        if path == self.status:
            return self.config.statuses_now
        return path if self.repo is self.layout.repo else f"{self.repo.top}/{path}"

    def id_at(self, path: str) -> str:
        """For a hint. Another project's note has no id here."""
        ref = self.layout.scope_of(self.typed(path))
        return ref.id if ref else "ID"

    def any_area_of(self, path: str) -> tuple[Area, str] | None:
        """As `area_of`, but in a store also for the scopes of other projects."""
        match = _SCOPE_IN_A_STORE.match(path) if self.is_store else None
        if (found := self.area_of(path)) or not match:
            return found
        return Area(_SCOPE_NAMES[match[1]], match[0], match[0], []), path[match.end() + 1 :]

    def note_at(self, path: str) -> tuple[Area, str] | None:
        """The same, if a path is that of a note or an episode, archived or not."""
        found = self.any_area_of(path)
        if not found or not kinds.has_identity(found[1]) or path in self.lone_files:
            return None
        return None if self.is_forbidden(path) else found

    def is_list(self, path: str) -> bool:
        """The status file or an index, whose lines each stand by themselves."""
        return path == self.status or self.is_index(path)

    def is_index(self, path: str) -> bool:
        return bool((found := self.any_area_of(path)) and kinds.is_index(found[1]))

    def without_pointers(
        self, path: str, content: Content, is_absent: Callable[[str], bool], before: View
    ) -> bytes | None:
        """An index without its pointers to files that a commit leaves out; None if it has no such."""
        found, text = self.any_area_of(path), as_text(content)
        if not (found and kinds.is_index(found[1]) and isinstance(content, bytes) and isinstance(text, str)):
            return None
        index = Index(path, text)
        inside = (
            link.target
            for link in (*index.links, *index.wiki_links)
            if is_within(link.target, found[0].folder)
        )
        absent = {target for target in inside if not self.is_forbidden(target) and is_absent(target)}
        if not absent:
            return None
        known = earlier.split("\n") if isinstance(earlier := before.text(path), str) else []
        thinned = Index(path, index.without_entries(absent, known)).without_targets(absent, may_name=False)
        return None if thinned == text else files.encode_like(thinned, content)

    def is_code_path(self, path: str) -> bool:
        """Whether a path is the user's own to publish: no memory of this project or, in a store, of any."""
        return not (self.is_memory(path) or (self.is_store and path.startswith(("public/", "private/"))))

    def is_memory(self, path: str) -> bool:
        return path in self.lone_files or self.area_of(path) is not None

    def may_commit(self, path: str) -> bool:
        return self.is_memory(path) or self.is_watched(path)

    def is_guarded(self, path: str) -> bool:
        return self.is_store or self.is_memory(path) or self.is_forbidden(path)

    def is_watched(self, path: str) -> bool:
        return self.is_code and (
            any(is_within(path, folder) for folder in self.watched_dirs)
            or any(fnmatchcase(path, pattern) or path == pattern for pattern in self.config.watched_files)
        )

    def is_forbidden(self, path: str) -> bool:
        """Whether a path stands for a scope that this repository's readers must not get."""
        return f"{path.casefold()}/".startswith(self._forbidden)

    @cached_property
    def _forbidden(self) -> tuple[str, ...]:
        parents = [self.project.folder] if self.project else []
        if self.is_code:
            parents.append(self.config.memory_dir)
        folders = [join(parent, name) for parent in parents for name in self.layout.nested_folders]
        if self.is_store and not any(area.is_private for area in self.areas):
            sides = {folder.partition("/")[0] for _, folder, _ in grants(self.repo)}
            folders += ["private"] if sides == {"public"} else []
        return tuple(f"{folder.casefold()}/" for folder in folders)

    @property
    def locations(self) -> tuple[str, ...]:
        return tuple(getattr(self.config, key) for key in _LOCATION_KEYS)

    def configured_by(self, view: View) -> "Checkout":
        """This checkout under the `.floppy/config` of a commit or an index. Without one it is unchanged."""
        text = view.text(CONFIG_PATH) if self.is_code else None
        if text is None:
            return self
        if isinstance(text, Unreadable):
            return self._under(self.config.with_layer(unreadable_layer(COMMITTED, CONFIG_PATH, text)))
        layer = parse_layer(COMMITTED, CONFIG_PATH, text)
        return self if layer == self.config.layers[COMMITTED] else self._under(self.config.with_layer(layer))

    def located_as(self, other: "Checkout") -> "Checkout":
        """This checkout's limits, over the files that another one names."""
        if self.locations == other.locations:
            return self
        return self._under(self.config.borrowing(other.config, _LOCATION_KEYS))

    def _under(self, config: Config) -> "Checkout":
        return code_checkout(Layout(self.repo, config))


def code_checkout(layout: Layout) -> Checkout:
    """The repository that we were started in. Its `memory_dir` is guarded even if a store has the memory."""
    repo, typed = layout.repo, layout.config.memory_dir
    if is_store_clone(layout):
        return Checkout(layout, repo, [])
    folder = repo.resolved(typed)
    return Checkout(layout, repo, [Scope(PROJECT, typed, f"{repo.top}/{folder}", repo, folder)])


def checkouts(layout: Layout) -> list[Checkout]:
    """Every repository that a wrap may commit to: this one first, unless it is not ours to touch."""
    by_top: dict[str, list[Scope]] = {}
    for scope in layout.scopes.values():
        if scope.repo and scope.repo is not layout.repo:
            by_top.setdefault(scope.repo.top, []).append(scope)
    found = [] if layout.config.local_only else [code_checkout(layout)]
    for top, scopes in by_top.items():
        store = next((s for s in layout.stores if not s.problem and s.clone and s.clone.top == top), None)
        assert scopes[0].repo
        found.append(Checkout(layout, scopes[0].repo, scopes, store))
    return found


def checkout_of(layout: Layout, scope: Scope) -> Checkout | None:
    """The repository that publishes a scope."""
    return next((each for each in checkouts(layout) if scope.repo and each.repo.top == scope.repo.top), None)
