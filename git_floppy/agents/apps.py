"""The agent applications, and where each keeps its hooks and skills."""

from typing import NamedTuple

# Our own names for the moments at which an application calls us.
START = "start"
PROMPT = "prompt"
STOP = "stop"
COMPACT = "compact"


class App(NamedTuple):
    name: str
    title: str
    hooks_file: str
    skills_folder: str
    # The application's name for each moment.
    events: dict[str, str]
    # What only the person can do before the hooks run.
    last_step: str
    # The setting that lets its sandbox write further folders, and where it goes. `FOLDERS` is a JSON array.
    sandbox_file: str
    sandbox_setting: str


_USUAL_EVENTS = {START: "SessionStart", PROMPT: "UserPromptSubmit", STOP: "Stop"}

# Hooks in the shared settings.json do not fire when Claude Code is started in a subfolder.
CLAUDE = App(
    "claude",
    "Claude Code",
    ".claude/settings.local.json",
    ".claude/skills",
    _USUAL_EVENTS,
    "",
    ".claude/settings.local.json",
    '"permissions": {"additionalDirectories": FOLDERS},\n"sandbox": {"filesystem": {"allowWrite": FOLDERS}}',
)
CODEX = App(
    "codex",
    "Codex",
    ".codex/hooks.json",
    ".agents/skills",
    _USUAL_EVENTS,
    "trust this project, and approve the hooks once in /hooks",
    "~/.codex/config.toml",
    "[sandbox_workspace_write]\nwritable_roots = FOLDERS",
)
GEMINI = App(
    "gemini",
    "Gemini CLI",
    ".gemini/settings.json",
    ".agents/skills",
    {START: "SessionStart", PROMPT: "BeforeAgent", STOP: "AfterAgent", COMPACT: "PreCompress"},
    "trust this folder",
    "~/.gemini/settings.json",
    '"context": {"includeDirectories": FOLDERS},\n"tools": {"sandboxAllowedPaths": FOLDERS}',
)
CURSOR = App(
    "cursor",
    "Cursor",
    ".cursor/hooks.json",
    ".agents/skills",
    {START: "sessionStart", PROMPT: "beforeSubmitPrompt", STOP: "stop", COMPACT: "preCompact"},
    "trust this workspace",
    "~/.cursor/sandbox.json",
    '"additionalReadwritePaths": FOLDERS',
)
APPS = {app.name: app for app in (CLAUDE, CODEX, GEMINI, CURSOR)}
