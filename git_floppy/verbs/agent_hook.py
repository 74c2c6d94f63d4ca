"""Run as a hook of an agent application: read its JSON on stdin, and answer in its format.

`git floppy agents install` sets this up. It always exits 0, since another status would block the
agent, and it never pushes.
"""

import json
import os
import sys
from argparse import ArgumentParser, Namespace

from git_floppy.agents.apps import COMPACT, PROMPT, START, STOP
from git_floppy.agents.hook import Hook
from git_floppy.agents.link import link_if_allowed
from git_floppy.agents.protocol import Call, Reply, answer, message_of, read_call
from git_floppy.api.opening import open_memory
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.findings import Finding
from git_floppy.base.text import redacted, shorten
from git_floppy.config.layers import load_config
from git_floppy.git.repo import discover
from git_floppy.layout.resolver import Layout
from git_floppy.verbs._outcome import Outcome, Verbatim

EXAMPLE = """echo '{"session_id": "demo"}' | git floppy agent-hook start"""

_MOMENTS = (START, PROMPT, STOP, COMPACT)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("moment", nargs="?", metavar="MOMENT", help=", ".join(_MOMENTS))


def writes(args: Namespace) -> bool:
    """Under FLOPPY_READONLY a hook still answers, and leaves out the steps that write."""
    return False


def run(args: Namespace, out: Outcome) -> None:
    if args.moment not in _MOMENTS:
        out.notice(f"agent-hook takes one of {', '.join(_MOMENTS)}; run: git floppy agents install")
        return
    call = read_call(args.moment, b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read())
    try:
        reply = _reply(call)
    except Exception as error:  # even a bug of ours must not block the agent, nor pass in silence
        reply = _failure(call, error)
    if reply.message:
        out.notice(reply.message)
    if fields := answer(call, reply):
        out.say(Verbatim(json.dumps(fields, ensure_ascii=False)))
        out.data |= fields


def _reply(call: Call) -> Reply:
    if os.path.isdir(call.folder):
        os.chdir(call.folder)
    try:
        layout = open_memory()
    except UsageError:
        if _is_configured():
            raise
        return Reply()
    reply = Hook(layout, call, _survey).reply()
    if call.moment != START:
        return reply
    # An application shows a hook's message, and not its stderr.
    return reply._replace(message=message_of(link_if_allowed(layout)))


def _is_configured() -> bool:
    try:
        return load_config(discover(), strict=False).exists
    except UsageError:
        return False


def _survey(layout: Layout, refresh: bool) -> list[Finding]:
    from git_floppy.api.starting import survey

    return survey(layout, refresh)


def _failure(call: Call, error: Exception) -> Reply:
    cause = f"{error}; {error.hint}" if isinstance(error, FloppyError) and error.hint else str(error)
    cause = shorten(redacted(cause or type(error).__name__), 700)
    if call.moment != START:
        return Reply(message=message_of([f"the {call.moment} hook failed: {cause}"]))
    message = message_of([f"the memory could not be loaded: {cause}"])
    return Reply(f"{message}\nDo not take the memory to be empty. Tell the user.", message=message)
