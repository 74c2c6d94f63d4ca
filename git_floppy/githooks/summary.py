"""The state of each hook, in words and as JSON."""

from git_floppy.base.outcome import Outcome
from git_floppy.githooks import blocks, health, scripts, shim
from git_floppy.githooks.site import Manager, Site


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
