"""Saving a checkpoint of 20,000 files after one edit, beside `git status`."""

import random
import time

from benchmarks.harness import BARE_START, Job, compare, print_table, sealed_world, sentence

FILES = 20_000
SAVE = ("git", "floppy", "checkpoint", "save")


def _path(number):
    return f"src/package-{number // 500:02}/module-{number // 20 % 25:02}/file-{number:05}.py"


def _workspace(world):
    rng = random.Random(1)
    repo = world.machine("laptop").new_repo()
    for number in range(FILES):
        repo.write(_path(number), sentence(rng, 280))
    repo.commit("Start")
    # A file as young as the index is read again by every `git status`, which would flatter us.
    time.sleep(1.1)
    repo.git("status")
    return repo


def _once(name, repo, *argv):
    began = time.perf_counter()
    repo.run(*argv)
    print(f"  {name:<52}{(time.perf_counter() - began) * 1000:>9.1f} ms")


def run() -> None:
    with sealed_world() as world:
        repo = _workspace(world)

        def edit():
            repo.append(_path(7), "# one more line\n")

        print(f"\nA checkpoint of {FILES:,} files, one run each")
        _once("first save", repo, *SAVE)
        jobs = {
            "git status": Job(repo, [("git", "status")], edit),
            "save after one edit": Job(repo, [SAVE], edit),
            "save with no change": Job(repo, [SAVE]),
            "start": Job(repo, [BARE_START]),
        }
        timings = compare(jobs)
        edit()
        _once("restore of one edit", repo, "git", "floppy", "checkpoint", "restore", "latest", "--yes")
        _once("verify", repo, "git", "floppy", "checkpoint", "verify")
        _once("gc", repo, "git", "floppy", "checkpoint", "gc")
        print_table(f"Saving {FILES:,} files (target: at most 4 x git status)", timings, "git status")


if __name__ == "__main__":
    run()
