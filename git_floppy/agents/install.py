"""What installing, removing and inspecting an application's hooks, skills and instructions comes to."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from git_floppy.agents import settings, texts
from git_floppy.agents.apps import APPS, CLAUDE, CODEX, App
from git_floppy.agents.plan import File, InstallPlan
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.paths import is_within, xdg_folder
from git_floppy.layout.resolver import Layout

INSTALLED = "installed"
PARTLY = "partly installed"
ABSENT = "not installed"
UNREADABLE = "unreadable"


class State(NamedTuple):
    hooks: str
    skills: str
    findings: list[Finding]


def plan_install(layout: Layout, apps: Sequence[App], *, local: bool) -> InstallPlan:
    plan = InstallPlan(layout.repo, local=local)
    for app in apps:
        for file in _hooks_files(layout, app):
            plan.put(file, settings.with_hooks(app, file.read()))
            plan.hide(file, local or app is CLAUDE)
        plan.findings += _objections(layout, app)
    for file, text in _skill_files(layout, apps).items():
        if _may_replace(plan, file, file.read()):
            plan.put(file, text)
            plan.hide(file, local)
    file = _instructions_file(layout)
    if not local and _may_replace(plan, file, texts.split_at_section(file.read() or "")[1]):
        plan.put(file, texts.with_section(file.read() or "", layout.config))
    return plan


def plan_uninstall(layout: Layout, apps: Sequence[App], *, local: bool) -> InstallPlan:
    """The skills and the section stay for as long as another application uses them."""
    plan = InstallPlan(layout.repo, local=local)
    for app in apps:
        for file in _hooks_files(layout, app):
            rest = settings.without_hooks(app, file.read())
            plan.put(file, rest)
            if settings.installed_moments(app, rest):
                _keep_edited(plan, file)
            elif rest is None or app is not CLAUDE:  # what stays in its local settings is personal
                plan.release(file)
    staying = [app for app in APPS.values() if app not in apps and state(layout, app).hooks != ABSENT]
    in_use = _skill_files(layout, staying)
    for file in _skill_files(layout, apps):
        if file not in in_use and _may_replace(plan, file, file.read()):
            plan.put(file, None)
            plan.release(file)
    if not (local or staying) and has_section(layout):
        file = _instructions_file(layout)
        text = file.read() or ""
        if _may_replace(plan, file, texts.split_at_section(text)[1]):
            rest = texts.without_section(text)
            plan.put(file, rest if rest or file.inner != file.path else None)
    return plan


def state(layout: Layout, app: App) -> State:
    try:
        moments = [settings.installed_moments(app, file.read()) for file in _hooks_files(layout, app)]
        hooks = _extent(sum(map(len, moments)), len(moments) * len(app.events))
        skills = _skill_files(layout, [app])
        present = _extent(sum(each.read() is not None for each in skills), len(skills))
    except FloppyError as error:
        return State(
            UNREADABLE, UNREADABLE, [Finding("agents-settings", ERROR, None, error.message, error.hint)]
        )
    if hooks == ABSENT:
        return State(hooks, present, [])
    findings = _objections(layout, app)
    if (hooks, present) != (INSTALLED, INSTALLED):
        hint = f"run: git floppy agents install {app.name}"
        findings.append(
            Finding("agents-partial", WARNING, None, f"{app.title} lacks a hook or a skill", hint)
        )
    return State(hooks, present, findings)


def has_section(layout: Layout) -> bool:
    return bool(texts.split_at_section(_instructions_file(layout).read() or "")[1])


def renew_section(layout: Layout) -> list[str]:
    """It says where the notes are, so it follows a move. Returns the file, if that was written."""
    plan, file = InstallPlan(layout.repo, local=layout.config.local_only), _instructions_file(layout)
    with suppress(FloppyError):
        if texts.is_unedited(texts.split_at_section(text := file.read() or "")[1]):
            plan.put(file, texts.with_section(text, layout.config))
            plan.apply()
    return list(plan.changes)


def writable_folders(layout: Layout) -> list[str]:
    """The folders outside the working tree that writing and finding notes needs."""
    parent = layout.config.agents_memory_dir
    homes = (scope.repo.top if scope.repo else scope.root for scope in layout.scopes.values() if scope.root)
    others = (home for home in homes if home != layout.repo.top and not is_within(home, parent))
    return list(dict.fromkeys([parent, *others, xdg_folder("XDG_CACHE_HOME", ".cache")]))


def sandbox_setting(app: App, folders: Sequence[str]) -> str:
    return app.sandbox_setting.replace("FOLDERS", json.dumps(folders, ensure_ascii=False))


def _may_replace(plan: InstallPlan, file: File, present: str | None) -> bool:
    if not present or texts.is_unedited(present):
        return True
    _keep_edited(plan, file)
    return False


def _keep_edited(plan: InstallPlan, file: File) -> None:
    hint = "delete the edited text if you no longer want it, then run the command again"
    plan.leave("agents-edited", file, "our text in it was edited, and so is kept", hint)


def _objections(layout: Layout, app: App) -> list[Finding]:
    file = _hooks_files(layout, app)[0]
    cause = settings.objection(app, file.read())
    return [Finding("agents-settings", WARNING, file.path, cause, "remove that setting")] if cause else []


def _extent(present: int, wanted: int) -> str:
    return INSTALLED if present == wanted else PARTLY if present else ABSENT


def _hooks_files(layout: Layout, app: App) -> list[File]:
    """The one that is read comes first.

    In a linked worktree Claude Code reads the main checkout's. So does Codex, but only if the worktree
    has a `.codex` folder too.
    """
    here, main = layout.repo.top, layout.repo.main_checkout
    tops = [main] if main and app is CLAUDE else [main, here] if main and app is CODEX else [here]
    return [File(top, app.hooks_file) for top in tops]


def _instructions_file(layout: Layout) -> File:
    return File(layout.repo.top, texts.INSTRUCTIONS_FILE)


def _skill_files(layout: Layout, apps: Iterable[App]) -> dict[File, str]:
    """By where they really are: one skills folder is often a symlink to the other."""
    top = layout.repo.top
    return {
        File(top, File(top, f"{app.skills_folder}/{path}").inner): text
        for app in apps
        for path, text in texts.skills().items()
    }
