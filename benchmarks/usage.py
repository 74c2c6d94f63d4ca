"""Whether `recall` slows down as feedback piles up."""

import contextlib
import io
import os
import random
from unittest import mock

from benchmarks.harness import Job, compare, print_table, repo_with_notes, sealed_world
from benchmarks.recall import QUERY, ROUNDS
from git_floppy.cli import main

CALLS = 20_000
NOTES = 1_000


def give_feedback(repo):
    """The real verb, but in this process: 20,000 starts of the interpreter would add ten minutes."""
    rng, ids = random.Random(1), repo.floppy("list", "--ids").out.split()
    with mock.patch.dict(os.environ, repo.machine.env, clear=True), contextlib.chdir(repo.path):
        for _ in range(CALLS):
            recalled = rng.sample(ids, 5)
            words = ["--recalled", ",".join(recalled), "--used", ",".join(recalled[:3]), "--outcome", "pass"]
            with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
                assert main(["feedback", *words]) == 0


def run() -> None:
    with sealed_world() as world:
        fresh, used = (repo_with_notes(world, NOTES, name) for name in ("fresh", "used"))
        give_feedback(used)
        command = [["git-floppy", "recall", QUERY]]
        jobs = {"none": Job(fresh, command), f"{CALLS:,} calls of feedback": Job(used, command)}
        print_table(f"Recall, {NOTES:,} notes", compare(jobs, ROUNDS), "none")


if __name__ == "__main__":
    run()
