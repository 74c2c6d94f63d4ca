"""The agent application whose shell started us."""

import os

# What each one sets for the commands that it runs.
_VARIABLES = {
    "CLAUDECODE": "claude",
    "CODEX_THREAD_ID": "codex",
    "CODEX_SANDBOX": "codex",
    "GEMINI_CLI": "gemini",
    "CURSOR_AGENT": "cursor",
}


def running_application() -> str | None:
    return next((name for variable, name in _VARIABLES.items() if os.environ.get(variable)), None)
