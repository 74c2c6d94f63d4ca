"""lint and wrap, and how the work grows with ten times the notes, commits or line length."""

import itertools

from benchmarks.harness import BARE_START, Job, compare, print_table, repo_with_notes, sealed_world
from support.sandbox import MEMORY, note_text

LINT = [("git", "floppy", "lint")]
BY_HAND = [
    ("git", "add", MEMORY),
    ("git", "commit", "-qm", "Add a note"),
    ("git", "pull", "-q", "--rebase"),
    ("git", "push", "-q"),
]


def adding_a_note(repo):
    numbers = itertools.count()
    return lambda: repo.add_note(f"new-{next(numbers)}")


def remembering(repo):
    """Unlike a note written by hand, this has a uid and leaves records, and wrap checks both."""
    numbers = itertools.count()
    return lambda: repo.floppy("remember", f"Fact {next(numbers)}")


def lint(small, large):
    jobs = {
        "start": Job(small, [BARE_START]),
        "1,000 notes": Job(small, LINT),
        "10,000 notes": Job(large, LINT),
    }
    timings = compare(jobs, rounds=61)
    print_table("lint", timings, "start")
    for name in ("1,000 notes", "10,000 notes"):
        print(f"  peak memory, {name}: {timings[name].megabytes:.0f} MB")


def wrap(world, small, large):
    plain = repo_with_notes(world, 1000, "plain", "--no-hooks")
    by_verb = repo_with_notes(world, 1000, "by-verb")
    jobs = {
        "start": Job(small, [BARE_START]),
        "by hand, 1,000 notes": Job(plain, BY_HAND, adding_a_note(plain)),
        "wrap, 1,000 notes": Job(small, [("git", "floppy", "wrap")], adding_a_note(small)),
        "wrap after remember, 1,000 notes": Job(by_verb, [("git", "floppy", "wrap")], remembering(by_verb)),
        "wrap, 10,000 notes": Job(large, [("git", "floppy", "wrap")], adding_a_note(large)),
    }
    print_table("one note to a local remote", compare(jobs), "start")


def commits(repo):
    def commit(number):
        text = note_text(f"n{number}")
        header = f"commit refs/heads/long\ncommitter T <t@example.com> {number} +0000\ndata 0\n"
        start = "from refs/heads/main\n" if number == 0 else ""
        return f"{header}{start}M 100644 inline {MEMORY}/n{number % 50}.md\ndata {len(text)}\n{text}\n"

    repo.run("git", "fast-import", "--quiet", stdin="".join(map(commit, range(10_000))))
    ranges = {"1,000 commits": "main..long~9000", "10,000 commits": "main..long"}
    jobs = {name: Job(repo, [("git", "floppy", "guard", "--range", span)]) for name, span in ranges.items()}
    print_table("guard --range", compare({"start": Job(repo, [BARE_START])} | jobs, rounds=3), "start")


def long_lines(world):
    jobs = {}
    for length in (100_000, 1_000_000):
        repo = repo_with_notes(world, 0, f"lines-{length}")
        for number in range(10):
            repo.add_note(f"n{number}", "see [[n0]] `code` [a](n1.md) token = x, " * (length // 40))
        jobs["start"] = Job(repo, [BARE_START])
        jobs[f"ten notes of one line of {length:,}"] = Job(repo, [("git", "floppy", "guard")])
    print_table("guard", compare(jobs, rounds=3), "start")


def run() -> None:
    with sealed_world() as world:
        small, large = (repo_with_notes(world, count, f"notes-{count}") for count in (1000, 10_000))
        lint(small, large)
        wrap(world, small, large)
        commits(small)
        long_lines(world)


if __name__ == "__main__":
    run()
