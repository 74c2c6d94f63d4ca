"""Removing the hooks, and putting back those that they displaced."""

from git_floppy.base.locks import locked
from git_floppy.base.outcome import Outcome
from git_floppy.githooks import configured, driver, lefthook, scripts, shared, shim
from git_floppy.githooks.site import Site
from git_floppy.layout.resolver import Layout


def uninstall_hooks(layout: Layout, out: Outcome, *, write: bool = False) -> None:
    repo = layout.repo
    site = Site(repo)
    with locked(repo.common_dir, layout.config.lock_timeout_ms):
        removed = [scripts.are_present(repo), driver.uninstall(repo)]
        for hook in scripts.HOOKS:
            removed += [configured.uninstall(repo, hook), _remove_shims(site, hook, out)]
            removed.append(_remove_lines(site, hook, out, write))
        for top in repo.worktrees():
            if write or not site.is_tracked(lefthook.personal_config(top)):
                lefthook.retract(top)
            removed.append(lefthook.remove_jobs(repo, top))
        scripts.uninstall(repo)
    out.say("removed the hooks and the merge driver" if any(removed) else "the hooks were not installed")
    out.data["removed"] = any(removed)


def _remove_shims(site: Site, hook: str, out: Outcome) -> bool:
    removed = False
    # A manager that came later may have pointed git elsewhere, or renamed our file.
    for folder in dict.fromkeys((site.folder, site.default_folder)):
        if folder == site.default_folder or not site.is_shared:
            for ending in ("", ".legacy", ".old"):
                removed |= shim.uninstall(f"{folder}/{hook}{ending}", hook)
            for path in shim.saved_hooks(folder, hook):
                out.notice(f"an earlier {hook} hook no longer runs; it is kept as {site.shown(path)}")
    return removed


def _remove_lines(site: Site, hook: str, out: Outcome, write: bool) -> bool:
    removed = False
    for path in dict.fromkeys((site.slot(hook), f"{site.repo.top}/.husky/{hook}")):
        if write and not site.leads_out(path):
            removed |= shared.remove_line(path, hook)
        elif shared.has_added_line(path, hook):
            out.notice(f"the line in {site.shown(path)} now does nothing here; --write removes it")
    return removed
