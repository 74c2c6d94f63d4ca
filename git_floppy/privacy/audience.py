"""Who may read what: which scope may name which, and what a remote's readers have already."""

from contextlib import suppress

from git_floppy.config.layers import CONFIG_PATH
from git_floppy.git.changes import History
from git_floppy.git.repo import DEFAULT_BRANCHES, ONLY_BRANCH, Repo
from git_floppy.git.run import GitError
from git_floppy.layout import urls
from git_floppy.layout.scope import COMMON_PRIVATE, COMMON_SHARED, PRIVATE, PROJECT
from git_floppy.views.stored import CommitView


def may_name(source: str, target: str) -> bool:
    """Whether every reader of one scope has the other too."""
    return source in (PRIVATE, COMMON_PRIVATE, target) or (source, target) == (COMMON_SHARED, PROJECT)


def already_has(repo: Repo, remote: str, *, ask_within_s: float | None = None) -> History:
    """The history that the readers of a remote, given by name or URL, have.

    Without `ask_within_s` that is as of the last fetch or push, which misses a push from a single-branch
    clone or to a URL. What only other remotes have is not public, but a fork's readers have its origin.
    """
    place = _place(repo, repo.remotes.get(remote, remote))
    names = [name for name, url in repo.remotes.items() if _place(repo, url) == place]
    tips = [] if ask_within_s is None else _tips_at(repo, remote, ask_within_s)
    origins = _forked_from(repo, names)
    # An empty repository is nobody's fork yet.
    return History(tips, names + origins if origins and (tips or repo.has_fetched(names)) else names)


def has_now(repo: Repo, remote: str, timeout_s: float) -> History:
    """Without what only stale tracking refs say: of deleted or rewritten branches, or an earlier URL."""
    from git_floppy.git.network import fetch_objects

    def is_tracked(ref: str) -> bool:
        return bool(repo.objects.commit(f"refs/remotes/{remote}/{ref.removeprefix('refs/heads/')}"))

    refs = _refs_at(repo, remote, timeout_s)
    if moved := [ref for ref, oid in refs.items() if not repo.objects.commit(oid) and is_tracked(ref)]:
        fetch_objects(repo.git, remote, moved, timeout_s)
    tips = map(repo.objects.commit, refs.values())
    others = [name for name in already_has(repo, remote).remotes if name != remote]
    return History(list(dict.fromkeys(filter(None, tips))), others)


def has_at_new_url(repo: Repo, remote: str, timeout_s: float) -> History | None:
    """For a remote that began with the tracking refs of another URL. None for any other, or if it is away."""
    first = repo.cloned_from(remote) if remote in repo.remotes else None
    if first and _place(repo, first) != _place(repo, repo.remotes[remote]):
        with suppress(GitError):
            return has_now(repo, remote, timeout_s)
    return None


def team_remotes(repo: Repo) -> list[str]:
    """The remotes that a note must have reached to count as published."""
    # Without an origin, nothing tells the team's remote from a backup.
    unknown = () if "origin" in repo.remotes else (name for name in repo.remotes if repo.has_fetched([name]))
    homes = [*unknown, *_pulled_into_main(repo), "origin"]
    tips = repo.default_tips("upstream") if "upstream" in repo.remotes else ()
    # The source of a fork is where the notes are going, if it has a memory.
    if any(CommitView(repo, tip).exists(CONFIG_PATH) for tip in tips):
        homes.append("upstream")
    names = dict.fromkeys([repo.push_remote(repo.branch()), *homes])
    return [name for name in names if name and name in repo.remotes]


def team_histories(repo: Repo, timeout_s: float) -> list[History]:
    """What each of them has. One with several push URLs is asked, as any of those moves its tracking refs."""
    found = []
    for name in team_remotes(repo):
        found.append(has_at_new_url(repo, name, timeout_s) or already_has(repo, name))
        places = (repo.git.lookup("remote", "get-url", "--push", "--all", name) or "").split("\n")
        for url in places if len(places) > 1 else ():
            with suppress(GitError):
                tips = map(repo.objects.commit, _tips_at(repo, url, timeout_s))
                found.append(History(list(filter(None, tips))))
    return found


def source_of(repo: Repo, remote: str) -> str:
    """Where the pull requests of a remote's branches go."""
    return next(iter(_forked_from(repo, [remote])), remote)


def _pulled_into_main(repo: Repo) -> list[str | None]:
    return [repo.settings.get(f"branch.{name}.remote") for name in DEFAULT_BRANCHES]


def _place(repo: Repo, url: str) -> str:
    return urls.canonical(urls.absolute(url, repo.top))


def _forked_from(repo: Repo, names: list[str]) -> list[str]:
    """By git's settings for pulling from one remote and pushing to another, and by the usual names."""
    setting, branch = repo.settings.get, repo.branch()
    sources = {"upstream", *_pulled_into_main(repo)}
    # Where the team's work comes from is no fork, whatever is pushed there.
    if len(repo.remotes) < 2 or sources.intersection(names) - {"origin", "fork"}:
        return []
    pushed_to = {"fork", setting(f"branch.{branch}.pushremote"), setting("remote.pushdefault")}
    pulled_from = ["origin"] if not pushed_to.isdisjoint(names) else []
    return [name for name in ("upstream", *pulled_from) if name in repo.remotes and name not in names]


def _tips_at(repo: Repo, remote: str, timeout_s: float) -> list[str]:
    from git_floppy.git.network import TimedOut, fetch_objects

    refs = _refs_at(repo, remote, timeout_s)
    # A branch that has moved on shows what it was built on only once its commits are here.
    branches = (ref for ref in refs if ref.startswith("refs/heads/"))
    if unknown := [ref for ref in branches if not repo.objects.commit(refs[ref])]:
        with suppress(TimedOut):
            fetch_objects(repo.git, remote, unknown, timeout_s)
    return list(refs.values())


def _refs_at(repo: Repo, remote: str, timeout_s: float) -> dict[str, str]:
    """To the clone of a memory branch, the code is none of its business."""
    from git_floppy.git.network import remote_refs

    refs, only = remote_refs(repo.git, remote, timeout_s), repo.settings.get(ONLY_BRANCH)
    return {ref: oid for ref, oid in refs.items() if ref == f"refs/heads/{only}"} if only else refs
