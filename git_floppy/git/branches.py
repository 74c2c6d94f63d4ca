"""The default branch, and the feature branches beside it."""

from git_floppy.git.repo import DEFAULT_BRANCHES, Repo


def home_remote(repo: Repo) -> str | None:
    """The remote that the team's work comes from."""
    pulled = (repo.settings.get(f"branch.{name}.remote") for name in DEFAULT_BRANCHES)
    names = (*pulled, "origin", *(repo.remotes if len(repo.remotes) == 1 else ()))
    return next((name for name in names if name in repo.remotes), None)


def trunk_tips(repo: Repo) -> list[str]:
    """Of the default branch, as the remotes had it at the last fetch or, without any, as it is here."""
    tips = sorted({tip for remote in repo.remotes for tip in repo.default_tips(remote)})
    return tips or [tip for name in DEFAULT_BRANCHES if (tip := repo.objects.commit(f"refs/heads/{name}"))]


def is_on_feature_branch(repo: Repo) -> bool:
    """Or on none. Where nothing shows a default branch, this one is it."""
    if (branch := repo.branch()) in DEFAULT_BRANCHES or not trunk_tips(repo):
        return False
    return not any(branch == repo.default_branch(remote) for remote in repo.remotes if branch)


def branch_point(repo: Repo, commit: str | None) -> str | None:
    """Where the history of a commit left the default branch."""
    bases = [base for tip in trunk_tips(repo) if commit for base in repo.merge_bases(commit, tip)]
    return next(iter(repo.newest_of(bases)), None)


def remote_for(repo: Repo, branch: str) -> str | None:
    """For a branch that the team shares, whether or not this clone has it."""
    chosen = repo.settings.get(f"branch.{branch}.remote")
    return chosen if chosen in repo.remotes else home_remote(repo)
