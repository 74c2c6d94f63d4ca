"""FLOPPY_TEST_KILLS=100 runs the long version of the kill test."""

import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.scenes import clone_of, pointer_targets, teammate, wrap_note

KILLS = int(os.environ.get("FLOPPY_TEST_KILLS", "8"))


@pytest.fixture(params=["repo", "stored"])
def first(request):
    return request.getfixturevalue(request.param)


def test_three_machines_with_two_writers_each_lose_no_note(first, world, origin):
    machines = [first, teammate(world, origin, "second"), teammate(world, origin, "third")]

    def write(writer):
        repo = machines[writer // 2]
        for number in range(10):
            name = f"w{writer}-{number}"
            repo.floppy("remember", "--name", name, f"Writer {writer} learned fact {number}")
            repo.floppy("wrap", *[f".agent-memory/{name}.md"] * (writer % 2))

    for repo in machines:
        repo.floppy("config", "set", "--local", "lock_timeout_ms", "150000")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
    published = teammate(world, origin, "fresh").real()
    expected = sorted(f"w{writer}-{number}.md" for writer in range(6) for number in range(10))
    assert sorted(pointer_targets((published / "MEMORY.md").read_text())) == expected
    assert sorted(path.name for path in published.glob("w*.md")) == expected
    for repo in machines:
        repo.floppy("sync")
        assert (repo.real() / "MEMORY.md").read_bytes() == (published / "MEMORY.md").read_bytes()
        assert sorted(path.name for path in repo.real().glob("w*.md")) == expected


def test_a_wrap_killed_at_any_moment_is_finished_by_a_plain_rerun(first, world, origin):
    rng = random.Random(3)
    other = teammate(world, origin)
    for repo in (first, other):
        repo.floppy("config", "set", "--local", "index_lines_max", 3 * KILLS)
    is_stored = first.real().name == "acme"
    holder = clone_of(first) if is_stored else first
    draft = holder.write("public/projects/other/draft.md" if is_stored else "draft.py", "half writ")
    wrap_note(other, "theirs")
    began = time.monotonic()
    wrap_note(first, "ours")
    duration = time.monotonic() - began

    for number in range(KILLS):
        wrap_note(other, f"theirs-{number}")
        first.add_note(f"ours-{number}", folder=first.real())
        with first.start("git", "floppy", "wrap", start_new_session=True) as process:
            time.sleep(rng.uniform(0, duration))
            os.killpg(process.pid, signal.SIGKILL)
        first.floppy("wrap")
        assert holder.head() == holder.git("ls-remote", "origin", "main").split()[0]
        assert holder.git("status", "--porcelain", "-uall") == f"?? {draft.relative_to(holder.path)}"
    assert draft.read_text() == "half writ"
    targets = pointer_targets((first.real() / "MEMORY.md").read_text())
    assert len(set(targets)) == len(targets) == 2 * KILLS + 2
    assert all((first.real() / target).exists() for target in targets)
