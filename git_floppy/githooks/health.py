"""Whether each hook would really run."""

import os
import re
from typing import NamedTuple

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import ancestors
from git_floppy.base.text import command
from git_floppy.config.layers import load_config
from git_floppy.githooks import blocks, configured, driver, lefthook, scripts, shared, shim
from git_floppy.githooks.site import Manager, Site
from git_floppy.layout.resolver import Layout

INSTALL = "run: git floppy hooks install"
CONFIGURED = "git config"
_FRAMEWORK_CONFIG = ".pre-commit-config.yaml"
_FRAMEWORK_IDS = {"pre-commit": "git-floppy", "pre-push": "git-floppy-push"}


class HookState(NamedTuple):
    hook: str
    # What starts the check, and the file that calls it.
    via: str
    path: str | None
    problem: str | None = None
    hint: str | None = None


def hook_findings(layout: Layout) -> list[Finding]:
    """A warning for each hook that would not run, and for an install that has gone stale."""
    site = Site(layout.repo)
    states = [hook_state(site, hook) for hook in scripts.HOOKS]
    stale = (
        each._replace(message=f"in {store.repo.top}, {each.message}")
        for store in hooked_stores(layout)
        for each in upkeep_findings(store, Site(store.repo))
    )
    return [*state_findings(states), *upkeep_findings(layout, site), *stale]


def jj_findings(folder: str) -> list[Finding]:
    top = next((x for x in (folder, *ancestors(folder)) if os.path.isdir(f"{x}/.jj")), None)
    if top is None or (top != folder and os.path.exists(f"{folder}/.git")):
        return []
    message = "this is a jj repository, and jj runs no git hook, so nothing checks what it commits or pushes"
    hint = (
        "publish notes with `git floppy wrap --branch NAME`; before `jj git push`, and in CI, run: "
        "git floppy guard --range origin/main..BOOKMARK"
    )
    if not os.path.exists(f"{top}/.git"):
        hint = f"git floppy needs a .git beside .jj: jj git colocation enable\nthen {hint}"
    return [Finding("jj", WARNING, None, message, hint)]


def hooked_stores(layout: Layout) -> list[Layout]:
    """The clones of a project's stores that have our hooks, each as it is seen from within."""
    clones = {store.clone.top: store.clone for store in layout.stores if store.clone}
    return [Layout(x, load_config(x, strict=False)) for x in clones.values() if scripts.are_present(x)]


def state_findings(states: list[HookState]) -> list[Finding]:
    return [
        Finding("hooks", WARNING, None, f"the {state.hook} check would not run: {state.problem}", state.hint)
        for state in states
        if state.problem
    ]


def upkeep_findings(layout: Layout, site: Site) -> list[Finding]:
    repo = layout.repo
    if not scripts.are_present(repo):
        return []
    problems = []
    if not os.access(program := scripts.recorded_program(repo), os.X_OK):
        problems.append(f"the hooks start {program or 'a program'}, which is gone, and so depend on PATH")
    shims = (shim.is_outdated(blocks.read(site.slot(hook)), hook) for hook in scripts.HOOKS)
    if not scripts.are_current(repo) or any(shims):
        problems.append("the hooks are those of another version of git-floppy")
    if not driver.is_registered(layout):
        problems.append("the merge driver is not registered for this memory's files")
    return [Finding("hooks", WARNING, None, problem, INSTALL) for problem in problems]


def hook_state(site: Site, hook: str) -> HookState:
    state = file_state(site, hook)
    if state.problem and _is_declared_to_framework(site, hook):
        return HookState(hook, Manager.FRAMEWORK.value, _FRAMEWORK_CONFIG)
    if state.problem and configured.runs(site.repo, hook):
        state = HookState(hook, CONFIGURED, None)
    if not state.problem and not scripts.are_present(site.repo):
        return state._replace(problem="it is not installed in this clone", hint=INSTALL)
    return state


def file_state(site: Site, hook: str) -> HookState:
    """The way from the file that git starts to our scripts."""
    manager = site.manager(hook)
    slot = lefthook.personal_config(site.repo.top) if manager == Manager.LEFTHOOK else site.slot(hook)
    problem, hint = _obstacle(site, hook, manager) or (None, None)
    return HookState(hook, manager.value, site.shown(slot), problem, hint)


def is_called(site: Site, hook: str) -> bool:
    text = blocks.read(site.slot(hook))
    return shim.is_run_in(text, hook) or shared.is_called_in(text, hook)


def _is_declared_to_framework(site: Site, hook: str) -> bool:
    """Whether the pre-commit framework runs a hook of .pre-commit-hooks.yaml, with its own git-floppy."""
    if site.manager(hook) != Manager.FRAMEWORK or not os.access(site.entry(hook), os.X_OK):
        return False
    config = blocks.read(f"{site.repo.top}/{_FRAMEWORK_CONFIG}")
    return bool(re.search(rf"(?m)^[^#\n]*\bid: *[\"']?{_FRAMEWORK_IDS[hook]}(?![\w-])", config))


def _obstacle(site: Site, hook: str, manager: Manager) -> tuple[str, str] | None:
    entry, slot = site.entry(hook), site.slot(hook)
    if site.is_switched_off:
        return (
            "core.hooksPath is not a folder",
            "run: git config --unset core.hooksPath && git floppy hooks install",
        )
    if manager == Manager.LEFTHOOK:
        if not lefthook.runs(site.repo.top, hook):
            return "lefthook has taken the hook, and has no job for it in this worktree", INSTALL
    elif not is_called(site, hook):
        hint = f"{INSTALL} --write" if manager == Manager.HUSKY or site.is_shared else INSTALL
        if manager == Manager.NONE and not os.path.lexists(slot):
            return f"{site.shown(slot)} is not installed", hint
        owner = "" if manager == Manager.NONE else f"{manager} has taken the hook, and "
        return f"{owner}{site.shown(slot)} does not call git-floppy", hint
    if manager == Manager.HUSKY and not os.path.exists(entry):
        return f"husky has not made {site.shown(site.folder)} in this worktree", "run: npx husky"
    # husky hands its file to sh, so only the entry needs the permission.
    for path in (entry,) if manager == Manager.HUSKY else (entry, slot):
        if not os.access(path, os.X_OK):
            return f"{site.shown(path)} is not executable", f"run: {command('chmod', '+x', path)}"
    return _manager_obstacle(site, hook, manager)


def _manager_obstacle(site: Site, hook: str, manager: Manager) -> tuple[str, str] | None:
    switch = manager.upper()
    if manager in (Manager.HUSKY, Manager.LEFTHOOK) and os.environ.get(switch) == "0":
        return f"{switch}=0 turns {manager} off", f"run: unset {switch}"
    if manager == Manager.HUSKY:
        startup = f"{os.environ.get('XDG_CONFIG_HOME') or os.path.expanduser('~/.config')}/husky/init.sh"
        if re.search(r"(?m)^(?:export +)?HUSKY=[\"']?0", blocks.read(startup)):
            return f"HUSKY=0 in {startup} turns husky off", "remove that line"
    if manager == Manager.LEFTHOOK and lefthook.is_gone(site.entry(hook), site.repo.top):
        return "lefthook has taken the hook, and is no longer installed", "install lefthook again"
    return None
