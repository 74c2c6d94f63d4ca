"""What a wrap would commit to one repository."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.paths import ancestors, is_within, join
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.git.changes import IGNORED, UNTRACKED, uncommitted
from git_floppy.git.objects import SUBMODULE
from git_floppy.memory.checkouts import Checkout
from git_floppy.views.disk import read_file
from git_floppy.views.stored import CommitView
from git_floppy.views.view import Content, Overlay, View


class NextCommit:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.repo = checkout.repo
        self.head = self.repo.commit()
        self.before = CommitView(self.repo, self.head)
        # The content to commit, by path; None deletes.
        self.taken: dict[str, Content] = {}
        # Content that is not on disk yet, and is written only once the guard has allowed it.
        self.drafts: dict[str, bytes] = {}
        self.remarks: list[str | Finding] = []

    @cached_property
    def codes(self) -> dict[str, str]:
        """git's status of everything that could concern us."""
        checkout, config = self.checkout, self.checkout.config
        places = [""] if checkout.is_store else checkout.places
        if checkout.is_code:
            patterns = (re.sub(r"/?[^/]*[*?\[].*", "", pattern) for pattern in config.watched_files)
            places += [*checkout.watched_dirs, *patterns]
        codes = uncommitted(self.repo, places, ignored=True)
        # Many projects ignore `*.lock`, with no thought of this one.
        for lock in (join(area.folder, kinds.QUOTA_FILE) for area in checkout.areas):
            if codes.get(lock) == IGNORED:
                codes[lock] = UNTRACKED
        return codes

    @cached_property
    def changed(self) -> set[str]:
        """The files of ours that differ from the last commit."""
        paths = [path for path in self.codes if self._is_ours(path)]
        # A file can be staged and then put back, which leaves nothing to commit.
        doubtful = [path for path in paths if self.codes[path][0] != " "]
        committed = zip(doubtful, self.before.read_many(doubtful), strict=True)
        unchanged = {path for path, content in committed if self._is_on_disk(path, content)}
        return set(paths) - unchanged

    @property
    def left(self) -> list[str]:
        return sorted(path for path in self.changed if path not in self.taken and not self.is_litter(path))

    @property
    def foreign(self) -> list[str]:
        """In a store, the changes of other projects."""
        paths = (path for path, code in self.codes.items() if code != IGNORED)
        return [path for path in paths if self.checkout.is_store and not self.checkout.is_memory(path)]

    @property
    def after(self) -> View:
        return Overlay(self.before, self.taken)

    def is_litter(self, path: str) -> bool:
        found = self.checkout.area_of(path)
        return bool(found and kinds.is_litter(found[1])) and self.codes.get(path) == UNTRACKED

    def look_again(self) -> None:
        """See the files that were written since git's status was read."""
        del self.codes, self.changed

    def take(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path not in self.taken:
                self.taken[path] = read_file(f"{self.repo.top}/{path.rstrip('/')}")

    def draft(self, path: str, content: bytes) -> None:
        self.drafts[path] = self.taken[path] = content

    def unseen(self) -> Iterator[Finding]:
        """What git cannot see of the memory. A whole scope is an error; single files may be meant."""
        checkout = self.checkout
        areas = [area for area in checkout.areas if checkout.layout.scopes[area.scope].repo]
        areas = [area for area in areas if not checkout.is_code or checkout.layout.project.repo is self.repo]
        indexes = [join(area.folder, kinds.ROOT_INDEX) for area in areas]
        for path in (*indexes, *checkout.lone_files):
            if nested := self._submodule_above(path):
                message = f"this is inside {nested}, another repository, so it is never committed here"
                hint = f"check it out with `{command('git', 'submodule', 'update', '--init', '--', nested)}`"
                if path not in indexes:
                    hint = "set statuses_now to a file of this repository"
                yield Finding(
                    "nested", ERROR if path in indexes else WARNING, checkout.typed(path), message, hint
                )
        for path in (path.rstrip("/") for path, code in self.codes.items() if code == IGNORED):
            found = checkout.area_of(path)
            why = command(*checkout.git_command, "check-ignore", "-v", "--no-index", "--", path)
            hint = f"remove the ignore rule; this shows it: {why}"
            if checkout.is_forbidden(path):
                continue
            if any(is_within(file, path) for file in indexes):
                message = "git ignores this, so the memory would never be committed"
                yield Finding("ignored", ERROR, checkout.typed(path), message, hint)
            elif any(is_within(file, path) for file in checkout.lone_files) or (
                found and found[0] in areas and not kinds.is_litter(found[1])
            ):
                yield Finding(
                    "ignored", WARNING, checkout.typed(path), "git ignores this; it is left out", hint
                )

    def _submodule_above(self, path: str) -> str | None:
        if (
            self.checkout.is_code
            and self.checkout.area_of(path)
            and self.checkout.layout.project.repo is not self.repo
        ):
            return None  # the memory is that other repository's, which is wrapped too
        entries = ((folder, self.before.entry(folder)) for folder in ancestors(path) if folder)
        return self.repo.nested_at(path) or next((f for f, e in entries if e and e.mode == SUBMODULE), None)

    def _is_ours(self, path: str) -> bool:
        checkout, code = self.checkout, self.codes[path]
        if code == IGNORED or (code == UNTRACKED and checkout.is_forbidden(path)):
            return False
        return checkout.may_commit(path)

    def _is_on_disk(self, path: str, committed: Content) -> bool:
        if committed is None and self.codes[path] == UNTRACKED:
            return False
        return read_file(f"{self.repo.top}/{path}") == committed
