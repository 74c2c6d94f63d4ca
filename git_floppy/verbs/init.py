"""Start a memory in this repository, or adopt the notes that it has. Safe to repeat.

It writes .floppy/config, the index, the status file and the ignore rules, and installs the hooks.
A folder of notes that is there already, such as .claude/memory, is adopted: its notes are measured for
quota.lock and never rewritten. In a teammate's clone, it only installs the hooks and wires the store.
"""

from argparse import ArgumentParser, Namespace
from collections import Counter

from git_floppy.base.errors import PartlyDone
from git_floppy.base.findings import ERROR, WARNING
from git_floppy.base.text import command, count, one_line, redacted
from git_floppy.commit.next_commit import NextCommit
from git_floppy.config.edit import write_settings
from git_floppy.config.layers import CLONE, COMMITTED, CONFIG_PATH, load_config
from git_floppy.config.schema import KEYS
from git_floppy.git.repo import discover
from git_floppy.layout.resolver import Layout, check_same_wiring
from git_floppy.layout.scope import PROJECT
from git_floppy.lint.rules import lint_memory
from git_floppy.memory.checkouts import checkouts
from git_floppy.setup.connect import NeedsMigration
from git_floppy.setup.found_notes import package_folders, unread_folders
from git_floppy.setup.scaffold import clear_unused, lay_out, widen_sparse_checkout
from git_floppy.setup.settings import MEMORY_BRANCH, Wishes, settings_for, teams_branch, with_what_is_there
from git_floppy.store.health import other_clones_notes, wiring_findings
from git_floppy.verbs import _hooks, _wiring
from git_floppy.verbs._outcome import Outcome

EXAMPLE = """git floppy init
git floppy init --memory-branch
git floppy init --memory-repo git@example.com:team/notes.git --memory-key acme"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--memory-dir", metavar="D", help="the memory's folder, from the top of the repository"
    )
    parser.add_argument("--language", metavar="L", help="the language to write notes in")
    parser.add_argument("--no-hooks", action="store_true", help="do not install the git hooks")
    parser.add_argument(
        "--memory-branch",
        nargs="?",
        const=MEMORY_BRANCH,
        metavar="NAME",
        help=f"keep the memory on a branch of its own (default: {MEMORY_BRANCH})",
    )
    parser.add_argument("--memory-repo", metavar="URL", help="keep the memory in this store")
    parser.add_argument("--memory-key", metavar="KEY", help="this project's name in the store")
    parser.add_argument(
        "--local", action="store_true", help="with a store: leave a checkout that is not yours untouched"
    )


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    repo = discover()
    wishes = Wishes(*(getattr(args, name) for name in Wishes._fields))
    before, branch_found = teams_branch(wishes, repo, load_config(repo))
    layer = CLONE if args.local or before.local_only else COMMITTED
    wishes, found = with_what_is_there(wishes, repo, before)
    out.notice(*branch_found, *found)
    settings = settings_for(wishes, repo, before, layer)
    layout = Layout(repo, before.assuming(layer, settings))
    store = layout.public_store
    # A store that is cloned already may be another repository's: only asking for it grants access.
    if store and (args.memory_repo or store.branch or store.clone is None):
        try:
            _wiring.wire(layout, out)
        except NeedsMigration as error:
            write_settings(repo, layer, settings)
            message = "the store is configured, but not wired while notes stand here"
            raise PartlyDone(message, "after moving them, run: git floppy init", error.findings) from None
    else:
        check_same_wiring(layout)
        if not store:
            layout.project.require()
            layout.real_path(layout.config.statuses_now)
    written = []
    if settings and write_settings(repo, layer, settings):
        written.append(CONFIG_PATH if layer == COMMITTED else f"{repo.state_dir}/config")

    layout = Layout(repo, load_config(repo))
    layout.prepare_to_write()
    if before.exists and before.memory_dir != layout.config.memory_dir:
        clear_unused(repo, before.memory_dir)
    if not layout.config.local_only:
        out.say(*widen_sparse_checkout(layout))
    if not layout.project.problem:
        written += lay_out(layout)
    out.say(*(f"wrote {one_line(typed)}" for typed in written))
    out.data["written"] = written
    if not (args.no_hooks or layout.config.local_only):
        _hooks.install(layout, out)
    _report(layout, bool(written), out)


def _report(layout: Layout, has_written: bool, out: Outcome) -> None:
    ignored = (finding for checkout in checkouts(layout) for finding in NextCommit(checkout).unseen())
    problems = [*layout.config.findings, *wiring_findings(layout), *other_clones_notes(layout), *ignored]
    problems += [] if layout.project.problem else [*package_folders(layout), *unread_folders(layout)]
    out.notice(*(finding._replace(severity=WARNING) for finding in problems))
    if layout.project.problem:
        return
    findings, corpora = lint_memory(layout)
    if notes := len(corpora[PROJECT].note_paths):
        kinds_found = Counter((finding.severity, finding.rule) for finding in findings)
        out.say(f"the memory has {count(notes, 'note')}; lint finds" + (":" if findings else " nothing"))
        for (severity, rule), number in sorted(kinds_found.items(), key=lambda k: (k[0][0] != ERROR, -k[1])):
            first = next(finding for finding in findings if finding.rule == rule)
            out.say(one_line(f"{number:>6,} {severity} {rule}, such as {first.path}: {first.message}"))
        out.data["lint"] = {rule: number for (_, rule), number in kinds_found.items()}
    config = layout.config
    if config.local_only and layout.public_store:
        options = ["--memory-repo", redacted(layout.public_store.url), "--memory-key", config.public_key]
        options = ["--memory-branch", config.memory_branch] if config.memory_branch else options
        if config.memory_dir != KEYS["memory_dir"].default:
            options += ["--memory-dir", config.memory_dir]
        out.say(f"on a second machine, run: {command('git', 'floppy', 'init', '--local', *options)}")
    if has_written:
        out.say("next, run: git floppy wrap")
