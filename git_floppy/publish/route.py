"""Where a wrap goes: where `git push` would send it, unless a branch for review is asked for."""

from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import fingerprint
from git_floppy.git.branches import is_on_feature_branch
from git_floppy.git.repo import Repo
from git_floppy.layout import urls
from git_floppy.memory.checkouts import Checkout
from git_floppy.publish.remote import Destination, find_destination

_HEADS = "refs/heads/"


class Route(NamedTuple):
    remote: str | None
    # The remote's counterpart of this branch; None if HEAD is detached.
    usual: Destination | None
    # Where commits go in its place.
    review: Destination | None = None
    # Whether this is the default branch, which then has to be brought level apart from the push.
    is_trunk: bool = False


def find_route(checkout: Checkout, branch: str | None = None) -> Route:
    """`branch` is that of `--branch`."""
    repo, (remote, usual) = checkout.repo, find_destination(checkout)
    if not remote:
        return Route(None, None)
    url, ref = _other_push_url(repo, remote), _pushed_to(repo, remote, usual)
    setting = checkout.config.wrap_branch if checkout.is_code else ""
    pulled = usual.pulled_from if usual and checkout.is_code else None
    if not (url or ref or setting or branch or pulled):
        return Route(remote, usual)
    is_trunk = bool(usual) and not (checkout.is_code and is_on_feature_branch(repo))
    if ref and not ref.startswith(_HEADS):
        if branch:
            message = f"--branch would go round the review that remote.{remote}.push asks for"
            raise FloppyError(message, "leave it out")
        name = ref.removeprefix("refs/").partition("%")[0]
        # Each branch has changes of its own in review there.
        tracked_as = f"{name}-{fingerprint(repo.branch() or '')}"
        return Route(remote, usual, Destination(repo, remote, name, None, url, ref, tracked_as), is_trunk)
    name = branch or (setting if is_trunk else "") or ref.removeprefix(_HEADS)
    if usual and pulled and is_trunk:
        name = name or usual.branch
        return Route(
            pulled.remote, pulled, Destination(repo, remote, name, None, url, "", "" if url else name), True
        )
    if name and not (usual and name == usual.branch):
        return Route(remote, usual, Destination(repo, remote, name, None, url), is_trunk)
    if usual and url and is_trunk:
        return Route(
            remote, usual, usual._replace(local=None, url=url, tracked_as=f"pushed/{usual.branch}"), True
        )
    return Route(remote, usual and usual._replace(url=url))


def way_round(checkout: Checkout, usual: Destination) -> str:
    """The hint for a branch that the remote has declined."""
    once = "git floppy wrap --branch NAME"
    if not checkout.is_code or is_on_feature_branch(checkout.repo):
        return f"if {usual.branch} is protected, run: {once}"
    return (
        f"if {usual.branch} is protected, send its wraps to a branch, for one rolling pull request:\n"
        f"git floppy config set wrap_branch memory-updates && git floppy wrap\nor just this once: {once}"
    )


def _other_push_url(repo: Repo, remote: str) -> str:
    if not any(key.endswith((".pushurl", ".pushinsteadof")) for key in repo.settings):
        return ""
    fetched, pushed = (
        repo.git.text("remote", "get-url", *options, "--", remote).split("\n")
        for options in ((), ("--push", "--all"))
    )
    places = {urls.canonical(urls.absolute(url, repo.top)) for url in pushed}
    return "" if urls.canonical(urls.absolute(fetched[0], repo.top)) in places else pushed[0]


def _pushed_to(repo: Repo, remote: str, usual: Destination | None) -> str:
    """The ref that `remote.NAME.push` gives this branch; empty without that setting."""
    if f"remote.{remote}.push" not in repo.settings:
        return ""
    branch = usual.local if usual else None
    own = f"{_HEADS}{branch}" if branch else "HEAD"
    refspecs = repo.git.text("config", "--get-all", f"remote.{remote}.push").split("\n")
    for source, _, target in (each.removeprefix("+").partition(":") for each in refspecs):
        start, star, end = source.partition("*")
        if star and own.startswith(start) and own.endswith(end):
            return (target or source).replace("*", own[len(start) : len(own) - len(end)])
        if source in ("HEAD", "@", own, branch) or not (source or target):
            target = target or (own if branch else "")
            return target if target.startswith("refs/") or not target else _HEADS + target
    hint = f"add a refspec for it, or switch to a branch that has one: {', '.join(refspecs)}"
    raise FloppyError(f"by remote.{remote}.push, `git push` does not send {branch or 'HEAD'}", hint)
