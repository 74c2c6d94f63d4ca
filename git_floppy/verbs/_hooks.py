"""What `hooks` and `init` say about the hooks."""

from git_floppy.githooks import blocks, health, scripts, shim
from git_floppy.githooks.setup import install_hooks
from git_floppy.githooks.site import Manager, Site
from git_floppy.layout.resolver import Layout
from git_floppy.verbs._outcome import Outcome


def install(layout: Layout, out: Outcome, *, write: bool = False) -> None:
    """A hook that would still not run is a warning."""
    done = install_hooks(layout, write=write)
    for store in health.hooked_stores(layout):
        install_hooks(store)
    out.say(*done.shared_files)
    out.data |= {"lines_to_add": done.lines_to_add} if done.lines_to_add else {}
    out.notice(*done.cautions, *health.state_findings(report_states(Site(layout.repo), out)))


def report_states(site: Site, out: Outcome) -> list[health.HookState]:
    states = [health.hook_state(site, hook) for hook in scripts.HOOKS]
    described: dict[str, object] = {}
    for state in states:
        chained = shim.is_run_in(blocks.read(site.slot(state.hook)), state.hook)
        saved = [site.shown(path) for path in shim.saved_hooks(site.folder, state.hook) if chained]
        out.say(f"{state.hook}: {_description(state)}" + "".join(f"; also runs {path}" for path in saved))
        described[state.hook] = {
            "runs": not state.problem,
            "via": state.via,
            "path": state.path,
            "problem": state.problem,
            "chained": saved,
        }
    out.data["hooks"] = described
    return states


def _description(state: health.HookState) -> str:
    if state.problem:
        return "would not run"
    if state.via == health.CONFIGURED:
        return "runs from git's configuration, which a git older than 2.54 ignores"
    return f"runs from {state.path}" + ("" if state.via == Manager.NONE else f", through {state.via}")
