"""The time of a whole `recall` with a warm cache, beside a bare interpreter and the peers in .tools."""

import json
import time

from benchmarks.harness import BARE_START, WORDS, Job, compare, print_table, repo_with_notes, sealed_world
from git_floppy.formats.note import Note
from support import tools
from support.sandbox import MEMORY

BARE = "python -c pass"
# The result is near its target, and fewer rounds put it on either side by chance.
ROUNDS = 101
# From a word that every note has to one that a few have.
QUERY = " ".join(WORDS[rank] for rank in (3, 40, 400, 4000))

OLDHAND_NOTE = """\
---
schema_version: 1
id: {note.name}
type: lesson
status: current
importance: normal
scope: subsystem
risk: low
durability: situational
evidence: documented
topics: [general]
created_at: 2026-01-01T00:00:00+00:00
updated_at: 2026-01-01T00:00:00+00:00
expires_at: null
relations: {{}}
---

# {note.name}

## Summary

{note.description}

## Knowledge

{note.body}
## Verification

None.

## References

-
"""


def ctxmem(program, place, notes):
    place.run(program, "init")
    records = (
        {"id": note.name, "ts": "2026-01-01", "type": "note", "title": note.description, "content": note.body}
        for note in notes
    )
    place.write(".ctxmem/memory.jsonl", "".join(f"{json.dumps(record)}\n" for record in records))
    place.run(program, "sync")
    return [program, "recall", QUERY, "--limit", "5"]


def oldhand(program, place, notes):
    place.run(program, "init", ".")
    for note in notes:
        place.write(f"memory/lessons/{note.name}.md", OLDHAND_NOTE.format(note=note))
    place.run(program, "rebuild")
    return [program, "search", QUERY, "--limit", "5"]


def peer_jobs(repo):
    """Each peer that is installed, with the same notes in its own format."""
    notes = [Note(file.name, file.read_text()) for file in sorted((repo / MEMORY).glob("*/note-*.md"))]
    for name, prepare in (("ctxmem", ctxmem), ("oldhand", oldhand)):
        if program := next(tools.TOOLS.glob(f"*/bin/{name}"), None):
            place = repo.machine.new_repo(name)
            command = prepare(program, place, notes)
            assert WORDS[0] in place.run(*command).out, f"{name} found nothing"
            yield name, Job(place, [command])
        else:
            print(f"{name} is left out; install it from PyPI into a virtual environment below .tools")


def run() -> None:
    for count in (1_000, 10_000):
        with sealed_world() as world:
            repo = repo_with_notes(world, count)
            began = time.perf_counter()
            assert repo.floppy("recall", QUERY, "--json").json["results"]
            cold = time.perf_counter() - began
            jobs = {
                BARE: Job(repo, [BARE_START]),
                "git-floppy recall": Job(repo, [["git-floppy", "recall", QUERY]]),
                "git floppy recall --json": Job(repo, [["git", "floppy", "recall", QUERY, "--json"]]),
                "git-floppy path (the start that every verb has)": Job(repo, [["git-floppy", "path"]]),
                **dict(peer_jobs(repo) if count == 1_000 else ()),
            }
            print_table(f"Recall, {count:,} notes (with no cache: {cold:.1f} s)", compare(jobs, ROUNDS), BARE)


if __name__ == "__main__":
    run()
