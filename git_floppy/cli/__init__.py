"""The command line: parses, runs one verb, prints and exits."""

from collections.abc import Sequence
from contextlib import suppress

from git_floppy import __version__, verbs
from git_floppy.base.errors import Exit, FloppyError, UsageError
from git_floppy.base.operation import operation
from git_floppy.base.readonly import refuse_if_readonly
from git_floppy.base.text import nearest
from git_floppy.cli.output import print_outcome
from git_floppy.cli.parser import HelpRequested, overview, parse, verb_parser
from git_floppy.config.layers import load_config
from git_floppy.git.repo import discover
from git_floppy.layout.resolver import open_layout
from git_floppy.verbs._outcome import Outcome

_INTERRUPTED = 130


def main(argv: Sequence[str]) -> int:
    words = list(argv)
    options = words[: words.index("--")] if "--" in words else words
    as_json = "--json" in options
    if as_json:
        words.remove("--json")
    out = Outcome()
    failure = None
    try:
        with operation():
            _dispatch(words, as_json, out)
    except HelpRequested as request:
        out.say(request.text)
        out.data["help"] = request.text
    except FloppyError as error:
        failure = error
    except KeyboardInterrupt:
        return _INTERRUPTED
    if failure and out.exit != Exit.PARTIAL:
        out.exit = failure.exit
    try:
        print_outcome(out, failure, as_json=as_json)
    except OSError:  # a full disk, say; the work itself stands
        out.exit = out.exit or Exit.PARTIAL
    # Any other status from a hook blocks the agent that ran it.
    return Exit.OK if words[:1] == ["agent-hook"] else out.exit


def _dispatch(words: list[str], as_json: bool, out: Outcome) -> None:
    match words:
        case [] | ["help" | "-h" | "--help"] | ["help", "help" | "-h" | "--help"]:
            raise HelpRequested(overview())
        case ["help", name, *_]:
            raise HelpRequested(verb_parser(_known(name)).format_help())
        case ["version" | "--version" | "-V"]:
            out.say(f"git-floppy {__version__}")
            out.data["version"] = __version__
        case [name, *arguments]:
            name = _known(name)
            args = parse(name, arguments)
            args.json = as_json
            verb = verbs.load(name)
            if verb.writes(args):
                refuse_if_readonly(name)
            verb.run(args, out)
            if verb.writes(args) and name not in verbs.PLUMBING:
                _link_agent_memory(out)


def _link_agent_memory(out: Outcome) -> None:
    # Read afresh, as the verb may have changed the wiring; and it may not have needed a memory at all.
    with suppress(FloppyError, OSError):
        if load_config(discover()).agent_link == "auto":
            from git_floppy.agents.link import link_if_allowed

            out.notice(*link_if_allowed(open_layout()))


def _known(name: str) -> str:
    name = verbs.ALIASES.get(name, name)
    if name not in verbs.SUMMARIES:
        guess = nearest(name, verbs.SUMMARIES.keys() - verbs.PLUMBING.keys())
        hint = f"did you mean `git floppy {guess}`?" if guess else "`git floppy help` lists the verbs"
        raise UsageError(f"{name} is not a verb", hint)
    return name
