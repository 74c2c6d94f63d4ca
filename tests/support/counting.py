"""Counting what a command starts and imports, which is steadier than timing it."""

import json
import re


def git_calls(repo, *argv):
    """The name of each git command that runs below `argv`, sorted."""
    trace = repo.machine.home / "trace.json"
    trace.unlink(missing_ok=True)
    repo.run(*argv, env={"GIT_TRACE2_EVENT": str(trace)})
    events = map(json.loads, trace.read_text().splitlines())
    return sorted(
        event["name"] for event in events if event["event"] == "cmd_name" and event["name"][0] != "_"
    )


def imports(repo, *words, stdin=""):
    """The modules that a verb imports beyond those of a bare interpreter."""

    def imported(*argv):
        report = repo.run(*argv, env={"PYTHONPROFILEIMPORTTIME": "1"}, stdin=stdin).err
        return set(re.findall(r"^import time:.*\| +(\S+)$", report, re.MULTILINE))

    return imported("git", "floppy", *words) - imported("python", "-c", "pass")
