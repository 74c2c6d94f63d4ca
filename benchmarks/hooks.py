"""What the hooks add to plain git, beside hook managers that run one hook that does nothing."""

import itertools

from benchmarks.harness import BARE_START, Job, compare, print_table, repo_with_notes, sealed_world
from support import tools
from support.sandbox import MEMORY

NO_HOOK, OURS, FRAMEWORK = "no hook", "git-floppy", "pre-commit"
MANAGERS = {
    "lefthook": (
        "lefthook.yml",
        "".join(
            f"{hook}:\n  commands:\n    nothing:\n      run: 'true'\n" for hook in ("pre-commit", "pre-push")
        ),
    ),
    FRAMEWORK: (
        ".pre-commit-config.yaml",
        "default_install_hook_types: [pre-commit, pre-push]\nrepos:\n  - repo: local\n    hooks:\n"
        "      - {id: nothing, name: nothing, entry: 'true', language: system}\n",
    ),
}
START = "start"
COMMIT = ("git", "commit", "-q", "-m", "work")
PUSH = ("git", "push", "-q")
_serial = itertools.count()


def run() -> None:
    for notes in (0, 1000):
        with sealed_world() as world:
            repos = {name: _repo(world, name, notes) for name in _contenders()}
            size = f"{notes:,} notes"
            _measure(f"A commit of code, {size}", repos, COMMIT, _stage_code, 41)
            _measure(f"A push of one commit of code, {size}", repos, PUSH, _commit_code, 21)
            if notes:
                _measure(f"A commit of one note, {size}", repos, COMMIT, _stage_note, 41, unit=START)
            else:
                # The hardest case for the ratio: git then starts no process of its own.
                for repo in repos.values():
                    repo.git("config", "maintenance.auto", "false")
                _measure(f"A commit of code, {size}, maintenance.auto=false", repos, COMMIT, _stage_code, 41)


def _contenders():
    for name in MANAGERS:
        if not tools.find(name):
            print(f"{name} is left out; .ci/install-tools installs it")
    return [NO_HOOK, OURS, *filter(tools.find, MANAGERS)]


def _repo(world, name, notes):
    repo = repo_with_notes(world, notes, name.replace(" ", "-"), *([] if name == OURS else ["--no-hooks"]))
    # git's default, which the sealed HOME turns off. With gc.auto=0 it finds nothing to do.
    repo.git("config", "maintenance.auto", "true")
    if name in MANAGERS:
        tools.provide(repo.machine, name)
        repo.write(*MANAGERS[name])
        repo.commit()
        repo.run(name, "install")
    return repo


def _measure(title, repos, command, prepare, rounds, unit=NO_HOOK):
    jobs = {name: Job(repo, [command], lambda repo=repo: prepare(repo)) for name, repo in repos.items()}
    if unit == START:
        jobs[START] = Job(repos[OURS], [BARE_START])
    print_table(title, compare(jobs, rounds), unit)


def _stage_code(repo):
    repo.write("app.py", f"print({next(_serial)})\n")
    repo.git("add", "app.py")


def _commit_code(repo):
    _stage_code(repo)
    repo.git(*COMMIT[1:], "--no-verify")


def _stage_note(repo):
    repo.append(f"{MEMORY}/half-000/note-00001.md", f"Seen again, {next(_serial)}.\n")
    repo.git("add", MEMORY)


if __name__ == "__main__":
    run()
