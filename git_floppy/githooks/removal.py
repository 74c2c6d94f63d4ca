"""Removing the hooks, and putting back those that they displaced."""

from git_floppy.base.locks import locked
from git_floppy.githooks import configured, driver, lefthook, scripts, shared, shim
from git_floppy.githooks.site import Site
from git_floppy.layout.resolver import Layout


def uninstall_hooks(layout: Layout, *, write: bool = False) -> tuple[bool, list[str]]:
    """Whether anything was installed, and a line about each thing that is left."""
    repo, left = layout.repo, list[str]()
    site = Site(repo)
    with locked(repo.common_dir, layout.config.lock_timeout_ms):
        removed = [scripts.are_present(repo), driver.uninstall(repo)]
        for hook in scripts.HOOKS:
            removed += [configured.uninstall(repo, hook), _remove_shims(site, hook, left)]
            removed.append(_remove_lines(site, hook, left, write))
        for top in repo.worktrees():
            if write or not site.is_tracked(lefthook.personal_config(top)):
                lefthook.retract(top)
            removed.append(lefthook.remove_jobs(repo, top))
        scripts.uninstall(repo)
    return any(removed), left


def _remove_shims(site: Site, hook: str, left: list[str]) -> bool:
    removed = False
    # A manager that came later may have pointed git elsewhere, or renamed our file.
    for folder in dict.fromkeys((site.folder, site.default_folder)):
        if folder == site.default_folder or not site.is_shared:
            for ending in ("", ".legacy", ".old"):
                removed |= shim.uninstall(f"{folder}/{hook}{ending}", hook)
            for path in shim.saved_hooks(folder, hook):
                left.append(f"an earlier {hook} hook no longer runs; it is kept as {site.shown(path)}")
    return removed


def _remove_lines(site: Site, hook: str, left: list[str], write: bool) -> bool:
    removed = False
    for path in dict.fromkeys((site.slot(hook), f"{site.repo.top}/.husky/{hook}")):
        if write and not site.leads_out(path):
            removed |= shared.remove_line(path, hook)
        elif shared.has_added_line(path, hook):
            left.append(f"the line in {site.shown(path)} now does nothing here; --write removes it")
    return removed
