"""The bash and zsh completions, through shtab."""

import argparse

import shtab
from generate.commands import NOTICE, SUMMARY, actions_of, is_switchboard

from git_floppy import verbs
from git_floppy.agents.apps import APPS
from git_floppy.cli.parser import verb_parser
from git_floppy.config.schema import KEYS

# What prints the candidates of each kind, after `git floppy`.
_LISTERS = {
    "notes": "list --ids",
    "archived": "list --ids --archived",
    "episodes": "list --ids --type episode",
    "checkpoints": "checkpoint list | cut -d' ' -f1",
}
# What an ID is, where it is not a note.
_KINDS = {"recover": "archived", "distill": "episodes", "checkpoint": "checkpoints", "start": None}

# Not shtab.cmd: it hands the candidates to `compgen -W`, which would run a `$(...)` in a note's name.
_BASH_HELPERS = r"""
_git_floppy_ask() {
  git ${__git_C_args+"${__git_C_args[@]}"} floppy "$@" 2>/dev/null
}
_git_floppy_offer() {
  local typed=${1//\\/} line
  while IFS= read -r line; do
    if [[ $line == "$typed"* ]]; then printf '%q\n' "$line"; fi
  done
}
"""
_BASH_ENTRY = r"""
# git's own completion calls this for `git floppy`, with the command line in `words`.
_git_floppy() {
  local word first=${__git_cmd_idx:-1} typed=()
  for word in "${words[@]:first:cword-first+1}"; do
    if [[ $word == --*=* ]]; then typed+=("${word%%=*}" "${word#*=}"); else typed+=("$word"); fi
  done
  local COMP_WORDS=("${typed[@]}") COMP_CWORD=$((${#typed[@]} - 1))
  compopt +o nospace 2>/dev/null
  _shtab_git_floppy
}
"""
_ZSH_HELPERS = r"""
_git_floppy_ask() {
  git floppy "$@" 2>/dev/null
}
_git_floppy_offer() {
  local -a expl
  _wanted ids expl id compadd -- ${(f)1}
}
"""


def bash():
    listers = [
        f'_git_floppy_{kind}() {{ _git_floppy_ask {words} | _git_floppy_offer "$1"; }}'
        for kind, words in _LISTERS.items()
    ]
    script = shtab.complete(_parser(), "bash", preamble=_BASH_HELPERS + "\n".join(listers))
    return f"# {NOTICE}\n{_without_header(script)}\n{_BASH_ENTRY}"


def zsh():
    listers = [
        f'_git_floppy_{kind}() {{ _git_floppy_offer "$(_git_floppy_ask {words})" }}'
        for kind, words in _LISTERS.items()
    ]
    script = shtab.complete(_parser(), "zsh", preamble=_ZSH_HELPERS + "\n".join(listers))
    # zsh's completion for git lists a command by the description on the second line.
    return f"#compdef git-floppy\n#description {SUMMARY}\n# {NOTICE}\n{_without_header(script)}"


def _without_header(script):
    """shtab's credit stays; its advice on installing does not fit a command of git's."""
    head, _, rest = script.partition("# Usage:")
    return head[head.index("# AUTOMATICALLY") :] + "\n" + rest.partition("\n\n")[2]


def _parser():
    summaries = {verb: summary for group in verbs.GROUPS.values() for verb, summary in group.items()}
    root = argparse.ArgumentParser(prog="git-floppy")
    root.add_argument("--version", action="store_true", help="print the version")
    board = root.add_subparsers()
    helper = board.add_parser("help", help="describe a verb")
    helper.add_argument("verb", nargs="?", choices=list(summaries))
    for verb, summary in summaries.items():
        parser = verb_parser(verb)
        parser.description = summary
        _spread_lists(parser)
        _annotate(verb, parser)
        for _, action_summary, inner in actions_of(parser):
            inner.description = action_summary
            inner.add_argument("--json", action="store_true", help="print one JSON object")
            _annotate(verb, inner)
        board.choices[verb] = parser
    return root


def _spread_lists(parser):
    """Past the first value of `--used IDS...`, shtab offers no ids in zsh and no options in bash."""
    lists = [action for action in parser._get_optional_actions() if action.nargs == "+"]
    if lists and not parser._get_positional_actions():
        parser.add_argument("more", nargs="*", metavar=lists[0].metavar)
        for action in lists:
            action.nargs = None


def _annotate(verb, parser):
    """Say what completes each value, going by its name."""
    for action in parser._actions:
        if action.nargs == 0 or action.choices or is_switchboard(action):
            continue
        name = action.metavar or action.dest.upper()
        kind = _KINDS.get(verb, "notes")
        if name in ("ID", "IDS") and kind:
            action.complete = dict.fromkeys(("bash", "zsh"), f"_git_floppy_{kind}")
        elif name in ("PATH", "FILE", "TYPED"):
            action.complete = shtab.FILE
        elif name == "APP":
            action.choices = list(APPS)
        elif (verb, name) == ("config", "KEY"):
            action.choices = list(KEYS)
