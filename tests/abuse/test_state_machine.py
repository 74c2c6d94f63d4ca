"""Random work on two machines and a worktree, checked against the promises in the README.

Each piece of text is a unique word, so the model need only know which words must exist, and where.
"""

import itertools
import os
import re
import signal
import time

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from support.sandbox import MEMORY, World
from support.scenes import pointer_targets

RUNS = int(os.environ.get("FLOPPY_TEST_RUNS", "2"))
PLACES = st.sampled_from(["laptop", "worktree", "desktop"])
PICK = st.integers(0, 5)


def words_in(text):
    return set(re.findall(r"(?:shared|private)word\d+x", text))


def words_below(folder):
    return words_in("\n".join(path.read_text() for path in folder.rglob("*.md")))


def history(remote):
    return remote.git("log", "--patch", "--diff-merges=first-parent", "--all")


class Team(RuleBasedStateMachine):
    def __init__(self, root, is_stored):
        super().__init__()
        world = World(root)
        self.is_stored = is_stored
        self.origin, self.store, self.personal = map(world.remote, ("origin", "notes", "personal"))
        laptop = world.machine("laptop").new_repo(remote=self.origin)
        laptop.write(".floppy/config", f"project_key=acme\nprivate_repo={self.personal.path}\n")
        laptop.floppy("init", *["--memory-repo", self.store.path] * is_stored)
        laptop.floppy("workplace")
        laptop.floppy("wrap")
        desktop = world.machine("desktop").clone(self.origin)
        desktop.floppy("init")
        desktop.floppy("workplace")
        self.places = {"laptop": laptop, "worktree": laptop.worktree("feature"), "desktop": desktop}
        self.folders = {
            (name, scope): repo.real(f"{MEMORY}/private" if scope == "private" else MEMORY)
            for name, repo in self.places.items()
            for scope in ("shared", "private")
        }
        self.numbers = itertools.count()
        self.written = set()

    def word(self, scope):
        word = f"{scope}word{next(self.numbers)}x"
        self.written.add(word)
        return word

    def note(self, place, scope, pick):
        notes = sorted(self.folders[place, scope].glob("n*.md"))
        return notes[pick % len(notes)] if notes else None

    @rule(place=PLACES, scope=st.sampled_from(["shared", "shared", "private"]), then_wrap=st.booleans())
    def remember(self, place, scope, then_wrap):
        word = self.word(scope)
        self.places[place].floppy(
            "remember", "--name", f"n-{word}", *["--scope=private"] * (scope == "private"), word
        )
        if then_wrap:
            self.wrap(place)

    @rule(place=PLACES, scope=st.sampled_from(["shared", "private"]), pick=PICK)
    def edit(self, place, scope, pick):
        if note := self.note(place, scope, pick):
            note.write_text(f"{note.read_text()}{self.word(scope)}\n")

    @rule(place=PLACES, pick=PICK)
    def forget(self, place, pick):
        if note := self.note(place, "shared", pick):
            self.places[place].floppy("forget", note.stem)

    @rule(place=PLACES)
    def wrap(self, place):
        repo = self.places[place]
        run = repo.floppy("wrap", "--json", code=None)
        assert run.code in (0, 3), run.out
        if run.code == 3:
            self.settle(repo, run)
        for scope, remote in (
            ("shared", self.store if self.is_stored else self.origin),
            ("private", self.personal),
        ):
            assert words_below(self.folders[place, scope]) <= words_in(history(remote))

    @rule(place=PLACES)
    def sync(self, place):
        run = self.places[place].floppy("sync", "--json", code=None)
        assert run.code == 0 or (
            run.code == 3 and set(run.rules()) <= {"conflict", "unpublished", "behind"}
        ), run.out

    @rule(place=PLACES, delay=st.floats(0.05, 0.6))
    def kill(self, place, delay):
        with self.places[place].start("git", "floppy", "wrap", start_new_session=True) as process:
            time.sleep(delay)
            os.killpg(process.pid, signal.SIGKILL)
        self.wrap(place)

    @rule()
    def merge(self):
        laptop = self.places["laptop"]
        self.wrap("worktree")
        self.wrap("laptop")
        if laptop.run("git", "merge", "--no-edit", "feature", code=None).code:
            assert "MEMORY.md" not in laptop.git("diff", "--name-only", "--diff-filter=U")
            laptop.git("merge", "--abort")
        laptop.floppy("index")

    def settle(self, repo, run):
        """Exit 3 must be a real conflict, and its hint must end it."""
        conflicts = [finding["path"] for finding in run.json["findings"] if finding["rule"] == "conflict"]
        assert conflicts, run.out
        repo.floppy("sync", "--keep", "both", *conflicts)

    @invariant()
    def nothing_is_lost_or_marked(self):
        texts = "\n".join(
            path.read_text() for folder in set(self.folders.values()) for path in folder.rglob("*.md")
        )
        assert self.written <= words_in(texts) and "<<<<<<<" not in texts

    @invariant()
    def no_note_is_listed_twice(self):
        for index in filter(os.path.exists, (folder / "MEMORY.md" for folder in self.folders.values())):
            targets = pointer_targets(index.read_text())
            assert len(targets) == len(set(targets))

    def teardown(self):
        for remote in (self.origin, self.store):
            assert "privateword" not in history(remote)


@pytest.mark.parametrize("is_stored", [False, True], ids=["in the repository", "in a store"])
def test_the_promises_hold(tmp_path, is_stored):
    roots = (tmp_path / str(number) for number in itertools.count())
    options = settings(max_examples=RUNS, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Team(next(roots), is_stored), settings=options)
