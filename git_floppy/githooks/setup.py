"""Installing the hooks. A committed or global file changes only with `write`."""

import os

from git_floppy.base.locks import locked
from git_floppy.base.outcome import Outcome
from git_floppy.git.repo import Repo
from git_floppy.githooks import blocks, configured, driver, health, lefthook, scripts, shared, shim
from git_floppy.githooks.site import Manager, Site
from git_floppy.githooks.summary import report_states
from git_floppy.layout.resolver import Layout


def install_hooks(layout: Layout, out: Outcome, *, write: bool = False) -> None:
    """Install both hooks and the merge driver. A hook that would still not run is a warning."""
    repo = layout.repo
    with locked(repo.common_dir, layout.config.lock_timeout_ms):
        _forget_settings(repo)
        site = Site(repo)
        scripts.install(repo)
        driver.install(layout)
        for hook in scripts.HOOKS:
            _install(layout, site, hook, out, write)
        _forget_settings(repo)
    states = report_states(site, out)
    out.notice(*health.state_findings(states))


def _install(layout: Layout, site: Site, hook: str, out: Outcome, write: bool) -> None:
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
        _add_lefthook_job(site, hook, out, write)
    if manager in (Manager.NONE, Manager.FRAMEWORK) and may_take_slot:
        if not shared.is_called_in(blocks.read(site.slot(hook)), hook):
            shim.install(site.slot(hook), hook)
    elif manager != Manager.LEFTHOOK and not health.is_called(site, hook):
        _offer_line(site, site.slot(hook), hook, out, write)
    if (
        manager != Manager.HUSKY
        and os.path.isdir(f"{repo.top}/.husky")
        and site.folder == site.default_folder
    ):
        _prepare_for_husky(site, hook, out, write)

    if health.file_state(site, hook).problem and configured.is_supported(repo):
        configured.install(repo, hook)
    else:
        configured.uninstall(repo, hook)


def _offer_line(site: Site, path: str, hook: str, out: Outcome, write: bool) -> None:
    shown, line = site.shown(path), scripts.calling_line(hook)
    if not shared.accepts_line(path):
        advice = (
            f"{shown} is not a shell script; have it run this with sh, passing on its arguments and input:"
        )
    elif write and not site.leads_out(path):
        shared.add_line(path, hook)
        out.say(f"added a line to {shown}" + ("; commit it" if site.is_in_working_tree(path) else ""))
        return
    else:
        advice = f"{shown} is shared, so it was not changed; it needs this line at the top:"
    out.say(advice, f"    {line}")
    _record_line(out, shown, line)


def _record_line(out: Outcome, path: str, line: str) -> None:
    lines = out.data.setdefault("lines_to_add", {})
    assert isinstance(lines, dict)
    lines[path] = line


def _prepare_for_husky(site: Site, hook: str, out: Outcome, write: bool) -> None:
    """The project uses husky, which the next `npm install` will put in charge."""
    path = f"{site.repo.top}/.husky/{hook}"
    if not shared.is_called_in(blocks.read(path), hook):
        if write:
            _offer_line(site, path, hook, out, write)
        else:
            out.notice(
                f"husky will replace the {hook} hook; to keep it, run: git floppy hooks install --write"
            )


def _add_lefthook_job(site: Site, hook: str, out: Outcome, write: bool) -> None:
    for top in site.repo.worktrees():
        config = lefthook.personal_config(top)
        if any(os.path.realpath(path) != path for path in lefthook.written_paths(top, hook)):
            out.notice(f"lefthook's personal files in {top} are symlinks, so no {hook} job was added")
            continue
        lefthook.add_job(site.repo, top, hook)
        if lefthook.can_extend(top) and (write or not site.is_tracked(config)):
            lefthook.extend(top)
        elif not lefthook.runs(top, hook):
            out.say(f"{site.shown(config)} was left as it is; for the {hook} check, it needs this setting:")
            out.say(f"    {lefthook.EXTENDS_LINE}")
            _record_line(out, site.shown(config), lefthook.EXTENDS_LINE)


def _forget_settings(repo: Repo) -> None:
    repo.__dict__.pop("settings", None)
