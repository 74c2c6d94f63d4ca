"""Installing the hooks. A committed or global file changes only with `write`."""

import os

from git_floppy.base.locks import locked
from git_floppy.git.repo import Repo
from git_floppy.githooks import blocks, configured, driver, health, lefthook, scripts, shared, shim
from git_floppy.githooks.site import Manager, Site
from git_floppy.layout.resolver import Layout


class Installation:
    def __init__(self) -> None:
        # What became of each shared file, and what may keep a hook from running later.
        self.shared_files: list[str] = []
        self.cautions: list[str] = []
        # By file, what the user has to add there.
        self.lines_to_add: dict[str, str] = {}


def install_hooks(layout: Layout, *, write: bool = False) -> Installation:
    """Install both hooks and the merge driver."""
    repo, done = layout.repo, Installation()
    with locked(repo.common_dir, layout.config.lock_timeout_ms):
        _forget_settings(repo)
        site = Site(repo)
        scripts.install(repo)
        driver.install(layout)
        for hook in scripts.HOOKS:
            _install(layout, site, hook, done, write)
        _forget_settings(repo)
    return done


def _install(layout: Layout, site: Site, hook: str, done: Installation, write: bool) -> None:
    repo, manager = site.repo, site.manager(hook)
    # With `local_only`, the working tree is someone else's.
    may_add_files = write or not layout.config.local_only
    may_take_slot = not site.is_shared and (may_add_files or not site.is_in_working_tree(site.folder))
    wants_lefthook = manager == Manager.LEFTHOOK or lefthook.will_take(repo.top, hook)
    # Unlike a job, a configured hook also reaches the worktrees that are made later.
    prefers_config = manager == Manager.LEFTHOOK and not lefthook.runs(repo.top, hook) and not write

    if site.is_switched_off:
        return
    if wants_lefthook and may_add_files and not (prefers_config and configured.is_supported(repo)):
        _add_lefthook_job(site, hook, done, write)
    if manager in (Manager.NONE, Manager.FRAMEWORK) and may_take_slot:
        if not shared.is_called_in(blocks.read(site.slot(hook)), hook):
            shim.install(site.slot(hook), hook)
    elif manager != Manager.LEFTHOOK and not health.is_called(site, hook):
        _offer_line(site, site.slot(hook), hook, done, write)
    if (
        manager != Manager.HUSKY
        and os.path.isdir(f"{repo.top}/.husky")
        and site.folder == site.default_folder
    ):
        _prepare_for_husky(site, hook, done, write)

    if health.file_state(site, hook).problem and configured.is_supported(repo):
        configured.install(repo, hook)
    else:
        configured.uninstall(repo, hook)


def _offer_line(site: Site, path: str, hook: str, done: Installation, write: bool) -> None:
    shown, line = site.shown(path), scripts.calling_line(hook)
    if not shared.accepts_line(path):
        advice = (
            f"{shown} is not a shell script; have it run this with sh, passing on its arguments and input:"
        )
    elif write and not site.leads_out(path):
        shared.add_line(path, hook)
        done.shared_files.append(
            f"added a line to {shown}" + ("; commit it" if site.is_in_working_tree(path) else "")
        )
        return
    else:
        advice = f"{shown} is shared, so it was not changed; it needs this line at the top:"
    done.shared_files += [advice, f"    {line}"]
    done.lines_to_add[shown] = line


def _prepare_for_husky(site: Site, hook: str, done: Installation, write: bool) -> None:
    """The project uses husky, which the next `npm install` will put in charge."""
    path = f"{site.repo.top}/.husky/{hook}"
    if not shared.is_called_in(blocks.read(path), hook):
        if write:
            _offer_line(site, path, hook, done, write)
        else:
            done.cautions.append(
                f"husky will replace the {hook} hook; to keep it, run: git floppy hooks install --write"
            )


def _add_lefthook_job(site: Site, hook: str, done: Installation, write: bool) -> None:
    for top in site.repo.worktrees():
        config = lefthook.personal_config(top)
        if any(os.path.realpath(path) != path for path in lefthook.written_paths(top, hook)):
            done.cautions.append(
                f"lefthook's personal files in {top} are symlinks, so no {hook} job was added"
            )
            continue
        lefthook.add_job(site.repo, top, hook)
        if lefthook.can_extend(top) and (write or not site.is_tracked(config)):
            lefthook.extend(top)
        elif not lefthook.runs(top, hook):
            done.shared_files.append(
                f"{site.shown(config)} was left as it is; for the {hook} check, it needs this setting:"
            )
            done.shared_files.append(f"    {lefthook.EXTENDS_LINE}")
            done.lines_to_add[site.shown(config)] = lefthook.EXTENDS_LINE


def _forget_settings(repo: Repo) -> None:
    repo.__dict__.pop("settings", None)
