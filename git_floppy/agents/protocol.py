"""What an application sends to a hook, and the shape of the answer that it accepts."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from git_floppy.agents.apps import CLAUDE, GEMINI, STOP
from git_floppy.base.findings import Finding
from git_floppy.base.text import printable, redacted
from git_floppy.session.block import Budget


def _bytes_as_json(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode("utf-8", "backslashreplace")) - len('""')


# 9,000 bytes are under every application's cap. The text is counted as JSON, and room is left for the
# object round it.
BUDGET = Budget(8850, "bytes", _bytes_as_json)


class Call(NamedTuple):
    moment: str
    # The application's own name for the moment.
    event: str
    session: str
    turn: str
    folder: str
    source: str
    prompt: str
    is_cursor: bool
    # The turn was interrupted, or is already going on because of a hook.
    is_unusual_stop: bool


class Reply(NamedTuple):
    context: str = ""
    # Makes the agent go on after the end of its turn.
    follow_up: str = ""
    # For the person rather than the model.
    message: str = ""


def read_call(moment: str, data: bytes) -> Call:
    """Input that is not a JSON object counts as an empty one: the memory is still worth giving."""
    try:
        sent = json.loads(data)
    except (ValueError, RecursionError):
        sent = None
    fields = sent if isinstance(sent, dict) else {}

    def text(*keys: str) -> str:
        return next((fields[key] for key in keys if isinstance(fields.get(key), str) and fields[key]), "")

    roots = fields.get("workspace_roots")
    return Call(
        moment=moment,
        event=text("hook_event_name") or CLAUDE.events.get(moment, ""),
        session=text("conversation_id", "session_id"),
        turn=text("prompt_id", "turn_id", "generation_id"),
        folder=text("cwd") or (str(roots[0]) if isinstance(roots, list) and roots else ""),
        source=text("source"),
        prompt=text("prompt"),
        is_cursor="cursor_version" in fields,
        is_unusual_stop=bool(fields.get("stop_hook_active")) or text("status") in ("aborted", "error"),
    )


def answer(call: Call, reply: Reply) -> dict[str, object]:
    """Only keys that the application knows: Codex rejects an answer with any other."""
    fields: dict[str, object]
    if call.is_cursor:
        fields = {"additional_context": reply.context, "followup_message": reply.follow_up}
    else:
        verdict = "deny" if call.event == GEMINI.events[STOP] else "block"
        nested = {"hookEventName": call.event, "additionalContext": reply.context}
        fields = {
            "hookSpecificOutput": reply.context and nested,
            "decision": reply.follow_up and verdict,
            "reason": reply.follow_up,
            "systemMessage": reply.message,
        }
    return {key: value for key, value in fields.items() if value}


def message_of(notices: Iterable[str | Finding]) -> str:
    said = (
        each if isinstance(each, str) else "; ".join(filter(None, (each.message, each.hint)))
        for each in notices
    )
    return "\n".join(f"git-floppy: {printable(redacted(line))}" for line in said)
