"""Turning a list of typed paths into what to commit to each repository, and judging that."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.findings import ERROR, Finding, errors_in
from git_floppy.base.paths import is_within, join
from git_floppy.base.text import count, listing
from git_floppy.git.run import literal
from git_floppy.guard.companions import take_companions
from git_floppy.guard.from_main import bring_from_main
from git_floppy.guard.judge import judge_change
from git_floppy.guard.leaks import private_file
from git_floppy.guard.main_checkout import waiting_findings
from git_floppy.guard.parcel import Parcel
from git_floppy.guard.territory import Territory
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT
from git_floppy.memory import kinds
from git_floppy.memory.sizes import Sizes
from git_floppy.store.health import wiring_findings


class Request(NamedTuple):
    paths: Sequence[str] = ()
    with_watched: bool = False
    raise_quota: bool = False
    from_main: bool = False
    # `guard` wants each named path changed; a wrap may be run again with the same list.
    must_be_changed: bool = False


class Plan:
    """`remarks` names what is taken unasked and what is left alone; `findings` is the verdict."""

    def __init__(self, layout: Layout, territories: Sequence[Territory], request: Request) -> None:
        layout.project.require()
        self._layout = layout
        self._request = request
        self.parcels = [Parcel(territory) for territory in territories]
        said: list[str | Finding] = [*layout.config.findings, *wiring_findings(layout)]
        for typed in request.paths:
            said += self._take_named(typed)
        for parcel in self.parcels:
            self._complete(parcel)
            said += [*_judge(parcel), *parcel.remarks, *parcel.unseen(), *_left_alone(parcel)]
        if not request.from_main:
            said += waiting_findings(layout)
        self.remarks = [item for item in said if isinstance(item, str)]
        self.findings = list(dict.fromkeys(item for item in said if isinstance(item, Finding)))

    @property
    def files(self) -> list[str]:
        return sorted(parcel.territory.typed(path) for parcel in self.parcels for path in parcel.taken)

    def _complete(self, parcel: Parcel) -> None:
        request, territory = self._request, parcel.territory
        if not request.paths:
            parcel.take(path for path in parcel.left if territory.is_memory(path))
        if request.with_watched:
            parcel.take(parcel.left)
        if request.paths:
            named = (territory.locate(typed) for typed in request.paths)
            take_companions(parcel, [*parcel.taken, *filter(None, named)])
        if self._layout.project.repo is parcel.repo:
            if request.from_main:
                bring_from_main(self._layout, parcel)
            if request.raise_quota:
                _raise_quota(parcel)

    def _take_named(self, typed: str) -> Iterator[str | Finding]:
        layout = self._layout
        scope, relative = layout.scope_of(typed) or (None, "")
        if scope and scope.name != PROJECT and self._is_real_file_here(typed):
            yield private_file(typed, typed)
            return
        if scope and scope.require().repo is None and os.path.lexists(scope.real_path(relative)):
            if scope.is_private:
                yield f"{typed} stays on this machine, as no private_repo is wired"
            return
        is_found = False
        for parcel in self.parcels:
            for path in sorted(parcel.changed):
                name = parcel.territory.typed(path)
                if name == typed or (is_within(name, typed) and not parcel.is_litter(path)):
                    parcel.take([path])
                    is_found = True
        if not is_found:
            yield from self._nothing_to_take(typed)

    def _is_real_file_here(self, typed: str) -> bool:
        path = f"{self._layout.repo.top}/{typed}"
        return os.path.exists(path) and os.path.realpath(path) == path

    def _nothing_to_take(self, typed: str) -> Iterator[Finding]:
        located = ((parcel, parcel.territory.locate(typed)) for parcel in self.parcels)
        places = [(p, path) for p, path in located if path is not None and _covers(p.territory, path)]
        if not (places or self._layout.scope_of(typed)):
            hint = "commit it with git, or add it to watched_dirs or watched_files"
            yield Finding(
                "outside", ERROR, typed, "this is not memory, a status file or a watched file", hint
            )
        elif any(
            p.head and p.repo.git.run("rev-list", "-1", p.head, "--", *literal([at])) for p, at in places
        ):
            if self._request.must_be_changed:
                yield Finding("unchanged", ERROR, typed, "this has not changed", "leave it off the list")
        elif os.path.lexists(self._layout.real_path(typed)):
            hint = "if git ignores it, remove that rule"
            yield Finding("unchanged", ERROR, typed, "git sees nothing here to commit", hint)
        else:
            hint = "paths are relative to the current folder"
            yield Finding("missing", ERROR, typed, "there is no such file", hint)


def _judge(parcel: Parcel) -> list[Finding]:
    if not parcel.taken:
        return []
    findings = judge_change(parcel.territory, [parcel.before], parcel.after, list(parcel.taken))
    if not any(finding.rule == "dead-pointer" for finding in errors_in(findings)):
        return findings
    # A writer with no lock may have added a note and its pointer since we listed the changes.
    parcel.look_again()
    take_companions(parcel, list(parcel.taken))
    return judge_change(parcel.territory, [parcel.before], parcel.after, list(parcel.taken))


def _covers(territory: Territory, path: str) -> bool:
    """Whether a path is ours to commit, or is a folder that holds something that is."""
    return territory.may_commit(path) or any(is_within(f, path) for f in territory.places)


def _raise_quota(parcel: Parcel) -> None:
    area = parcel.territory.project
    assert area
    path = join(area.folder, kinds.QUOTA_FILE)
    parcel.take({path} & parcel.changed)
    corpus = area.corpus(parcel.after)
    if not corpus.notes or (corpus.quota and corpus.quota.unreadable):
        return
    text = Sizes(corpus).fitting_lock()
    if corpus.quota is None or text != corpus.quota.text:
        parcel.draft(path, files.encode_like(text, files.read_bytes(f"{parcel.repo.top}/{path}")))
        parcel.remarks.append(
            f"{'raising' if corpus.quota else 'seeding'} {corpus.typed_path(kinds.QUOTA_FILE)}"
        )


def _left_alone(parcel: Parcel) -> Iterator[str]:
    territory = parcel.territory
    if memory := [territory.typed(path) for path in parcel.left if territory.is_memory(path)]:
        yield f"not named, so left alone: {listing(memory, 10)}"
    if watched := [path for path in parcel.left if not territory.is_memory(path)]:
        yield f"watched files left alone (name them, or use --all): {listing(watched, 10)}"
    if foreign := parcel.foreign:
        yield f"{count(len(foreign), 'change')} of other projects in {territory.name} left alone"
