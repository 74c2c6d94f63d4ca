"""`start --offline` and the agent hooks, with 1,000 notes and a full status file."""

import random
import tempfile

from benchmarks.harness import BARE_START, Job, compare, print_table, repo_with_notes, sealed_world, sentence
from support.sandbox import STATUS

NOTES = 1000


def run() -> None:
    rng = random.Random(1)
    with sealed_world() as world, tempfile.NamedTemporaryFile("w") as prompt:
        repo = repo_with_notes(world, NOTES)
        repo.write(STATUS, "".join(f"- {sentence(rng, 14)}\n" for _ in range(120)))
        repo.commit("Fill the status file")
        repo.git("push", "-q", "--no-verify")
        query = sentence(rng, 12)
        print(f'{{"session_id": "bench", "prompt": "{query}"}}', file=prompt, flush=True)
        jobs = {
            "start": [BARE_START],
            "start --offline": [("git", "floppy", "start", "--offline")],
            "start --offline --query": [("git", "floppy", "start", "--offline", "--query", query)],
            "the start hook": [("git", "floppy", "agent-hook", "start")],
            "the prompt hook": [("sh", "-c", 'exec git floppy agent-hook prompt <"$0"', prompt.name)],
        }
        timings = compare({name: Job(repo, commands) for name, commands in jobs.items()})
        print_table(f"The start of work, {NOTES:,} notes and a full status file", timings, "start")


if __name__ == "__main__":
    run()
