"""What the benchmarks share: a sealed world, a generated memory, and whole processes timed side by side."""

import itertools
import os
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from support.sandbox import MEMORY, World, note_text

BARE_START = (sys.executable, "-c", "pass")
NOTES_PER_HALF = 100

_SYLLABLES = [onset + vowel for onset in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS = ["".join(parts) for parts in itertools.product(_SYLLABLES, repeat=3)][::17]
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


class Job(NamedTuple):
    """Commands timed as one piece of work. `prepare` runs before each round, off the clock."""

    place: object
    commands: list
    prepare: Callable = lambda: None
    env: dict | None = None


class Timing(NamedTuple):
    ms: float
    megabytes: float


@contextmanager
def sealed_world():
    with tempfile.TemporaryDirectory(prefix="floppy-bench-") as folder:
        yield World(Path(folder))


def sentence(rng, words):
    return " ".join(rng.choices(WORDS, cum_weights=_ZIPF, k=words))


def write_notes(repo, count, seed=1):
    """Notes of about 2,300 bytes, the median of real ones, in halves that each have an index."""
    rng = random.Random(seed)
    for start in range(0, count, NOTES_PER_HALF):
        half = f"half-{start // NOTES_PER_HALF:03}"
        pointers = []
        for number in range(start, min(start + NOTES_PER_HALF, count)):
            name, description = f"note-{number:05}", sentence(rng, 14)
            body = "\n\n".join(f"{sentence(rng, 60)}." for _ in range(5))
            body += f" See [[note-{rng.randrange(count):05}]]."
            repo.write(f"{MEMORY}/{half}/{name}.md", note_text(name, body, description=description))
            pointers.append(f"- [{name}]({name}.md) — {description}\n")
        repo.write(f"{MEMORY}/{half}/INDEX.md", f"# {half}\n\n" + "".join(pointers))
        repo.append(f"{MEMORY}/MEMORY.md", f"- [{half}]({half}/INDEX.md) — {sentence(rng, 5)}\n")


def repo_with_notes(world, count, name="project", *init_options):
    """A repository on a machine of its own, with `count` notes committed and pushed to a local remote."""
    repo = world.machine(name).new_repo(remote=world.remote(name))
    repo.write("app.py", "print('hello')\n")
    write_notes(repo, count)
    repo.floppy("init", *init_options)
    if count:  # room for the notes that a benchmark adds
        lock = f"{MEMORY}/quota.lock"
        repo.write(lock, re.sub(r"pointers_max=\d+", "pointers_max=200", repo.read(lock)))
    repo.commit("Start")
    repo.git("push", "-q", "--no-verify", "-u", "origin", "main")
    return repo


def compare(jobs, rounds=21):
    """The median time and the peak memory of each job, by name. Rounds are interleaved, after a warm-up."""
    samples = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            job.prepare()
            samples[name].append(_time(job))
    return {
        name: Timing(statistics.median(t.ms for t in timings[1:]), max(t.megabytes for t in timings[1:]))
        for name, timings in samples.items()
    }


def print_table(title, timings, unit):
    """Each timing in milliseconds, and as a multiple of the one named `unit`."""
    print(f"\n{title}")
    for name, timing in timings.items():
        print(f"  {name:<52}{timing.ms:>9.1f} ms{timing.ms / timings[unit].ms:>8.2f} x {unit}", flush=True)


def _time(job):
    peak = 0
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        for argv in job.commands:
            with job.place.start(*argv, env=job.env, stdout=log, stderr=log) as process:
                process.stdin.close()
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                log.seek(0)
                raise RuntimeError(f"{argv} exited {process.returncode}\n{log.read().decode()}")
            peak = max(peak, usage.ru_maxrss)
        elapsed = time.perf_counter() - began
    return Timing(elapsed * 1000, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10))
