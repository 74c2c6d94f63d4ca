"""Connect agent applications, so that each of their runs begins with the memory.

install adds our hooks and skills and a short section of AGENTS.md, and keeps every other setting.
What Claude Code writes to its own memory folder stays there, unless you add --share. Without APP, an
action covers all four applications.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from git_floppy.agents import install, link
from git_floppy.agents.apps import APPS, CLAUDE, App
from git_floppy.agents.plan import InstallPlan
from git_floppy.api.opening import open_memory
from git_floppy.base.errors import Exit, UsageError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import nearest
from git_floppy.config.edit import write_settings
from git_floppy.config.layers import CLONE, USER
from git_floppy.layout.resolver import Layout
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy agents install claude codex"


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(action="status", apps=[])
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    adding = actions.add_parser("install", help="add the hooks, skills and instructions")
    removing = actions.add_parser("uninstall", help="take them out again")
    for each in (adding, removing, actions.add_parser("status", help="show what is installed (the default)")):
        each.add_argument("apps", nargs="*", metavar="APP", help=", ".join(APPS))
    for each in (adding, removing):
        each.add_argument("--local", action="store_true", help="change no tracked file, and add none")
    adding.add_argument("--checkpoints", action="store_true", help="save a checkpoint before each prompt")
    adding.add_argument("--share", action="store_true", help="give the team Claude Code's own notes too")


def writes(args: Namespace) -> bool:
    return args.action in ("install", "uninstall")


def run(args: Namespace, out: Outcome) -> None:
    apps = [_app(name) for name in dict.fromkeys(map(str.lower, args.apps))] or list(APPS.values())
    layout = open_memory(writing=writes(args))
    if args.action == "install":
        _install(layout, apps, args, out)
    elif args.action == "uninstall":
        _uninstall(layout, apps, args.local, out)
    else:
        _status(layout, apps, out)


def _app(name: str) -> App:
    if name not in APPS:
        guess = nearest(name, APPS)
        hint = f"did you mean {guess}?" if guess else f"choose from {', '.join(APPS)}"
        raise UsageError(f"{name} is not an application that git-floppy knows", hint)
    return APPS[name]


def _install(layout: Layout, apps: Sequence[App], args: Namespace, out: Outcome) -> None:
    if args.share and CLAUDE not in apps:
        raise UsageError(
            "--share is for Claude Code's notes", "run: git floppy agents install claude --share"
        )
    plan = install.plan_install(layout, apps, local=args.local or layout.config.local_only)
    _carry_out(plan, "the hooks and skills are already installed", out)
    if args.checkpoints:
        write_settings(layout.repo, CLONE, {"checkpoint_auto": "true"})
        out.say("set checkpoint_auto=true in this clone: a checkpoint is saved before each prompt")
    if CLAUDE in apps:
        _link_if_wanted(layout, args.share, out)
    steps = {app.name: app.last_step for app in apps if app.last_step}
    out.say(*(f"next, in {APPS[name].title}: {step}" for name, step in steps.items()))
    if plan.changes and not plan.local:
        out.say("commit the files that `git status` shows, to give them to every worktree and teammate")
    folders = install.writable_folders(layout)
    sandbox = {app.name: install.sandbox_setting(app, folders) for app in apps}
    out.say("", "a sandboxed agent needs this setting to write the private notes and the stores:")
    for app in apps:
        out.say(f"  {app.title}, in {app.sandbox_file}")
        out.say(*(f"    {line}" for line in sandbox[app.name].split("\n")))
    out.data |= {"next": steps, "sandbox": sandbox, "writable_folders": folders}


def _link_if_wanted(layout: Layout, share: bool, out: Outcome) -> None:
    if not share and layout.config.agent_link != "auto":
        out.data["link"] = state = link.link_state(layout)
        if state != link.LINKED:
            out.say("Claude Code's own notes stay on this machine; --share gives them to the team")
        return
    if share and write_settings(layout.repo, CLONE, {"agent_link": "auto"}):
        out.say("set agent_link=auto in this clone: Claude Code's own notes here are shared with the team")
    state, said = link.link(layout)
    out.data["link"] = state
    out.notice(*said)
    if state == link.TAKEN:
        out.notice(link.taken_advice(layout))
    elif error := layout.project.problem:
        message = f"Claude Code's memory folder is not linked yet, because {error.message}"
        out.notice(Finding("agent-link", WARNING, None, message, error.hint))
    elif state == link.NO_TARGET:
        out.notice("Claude Code's memory folder is not linked: only a linked worktree has this memory")


def _uninstall(layout: Layout, apps: Sequence[App], local: bool, out: Outcome) -> None:
    plan = install.plan_uninstall(layout, apps, local=local or layout.config.local_only)
    _carry_out(plan, "there are no hooks or skills to remove", out)
    if CLAUDE in apps:
        out.notice(*link.unlink(layout))
        if layout.config.agent_link == "auto":
            for layer in (USER, CLONE):
                write_settings(layout.repo, layer, {"agent_link": None})
            out.say("unset agent_link: no further project is linked, and the links of others stay")


def _carry_out(plan: InstallPlan, nothing: str, out: Outcome) -> None:
    plan.apply()
    changes = plan.changes
    out.say(*(f"{'wrote' if stays else 'removed'} {path}" for path, stays in changes.items()))
    out.data["changed"] = list(changes)
    out.notice(*plan.findings)
    if not plan.is_complete:
        out.exit = Exit.PARTIAL
    elif not changes:
        out.say(nothing)


def _status(layout: Layout, apps: Sequence[App], out: Outcome) -> None:
    states = {app.name: install.state(layout, app) for app in apps}
    out.say(*(f"{name:<8}hooks {each.hooks}, skills {each.skills}" for name, each in states.items()))
    out.data["apps"] = {name: {"hooks": each.hooks, "skills": each.skills} for name, each in states.items()}
    out.data["agents_md"] = has_section = install.has_section(layout)
    out.data["checkpoint_auto"] = layout.config.checkpoint_auto
    out.say(f"AGENTS.md {'has our section' if has_section else 'has no section of ours'}")
    out.say(f"checkpoints before prompts are {'on' if layout.config.checkpoint_auto else 'off'}")
    if CLAUDE in apps:
        out.data["link"] = state = link.link_state(layout)
        out.say(f"Claude Code's memory folder {link.memory_folder(layout)}: {state}")
        if state == link.TAKEN and layout.config.agent_link == "auto":
            out.report([link.taken_advice(layout)])
    out.report(finding for each in states.values() for finding in each.findings)
