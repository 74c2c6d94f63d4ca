"""Three people, a protected main and twelve open pull requests. Every command must exit 0."""

import random
import shutil

import pytest

from support.forge import WAYS, Forge, commit_code, person
from support.sandbox import MEMORY
from support.scenes import INDEX, ids, pointer_targets

SUBJECTS = [
    f"{x}{y}"
    for x in ("amber", "birch", "coral", "dune", "elm", "fern")
    for y in ("cat", "dog", "fox", "hen", "owl", "ram")
]
ROLLING = "memory-updates"


def adopt(repo, forge, layout, store):
    """In a pull request, as main is protected."""
    options = {
        "code": (),
        "branch": ("--memory-branch",),
        "store": ("--memory-repo", store.path, "--memory-key", "acme"),
    }[layout]
    repo.git("switch", "-qc", "adopt")
    if options and (repo / MEMORY).exists():
        repo.floppy("init")
        settings = (
            {"memory_branch": "floppy-memory"}
            if layout == "branch"
            else {"public_repo": store.path, "project_key": "acme"}
        )
        for key, value in settings.items():
            repo.floppy("config", "set", key, value)
        repo.floppy("store", "--migrate")
    else:
        repo.floppy("init", *options)
    if layout == "code":
        repo.floppy("config", "set", "wrap_branch", ROLLING)
    repo.floppy("wrap")
    forge.land("adopt")


def open_pull_request(repo, branch, subjects, chance):
    tree = repo
    if chance.random() < 0.3:
        tree = repo.worktree(branch, "--no-track", "-b", branch, "origin/main")
    else:
        repo.git("switch", "-qc", branch, "--no-track", "origin/main")
    commit_code(tree, branch)
    for subject in subjects:
        fact = f"The {subject} service drains its queue before a deploy"
        tree.floppy("remember", fact, "--name", subject, "--path", f"{branch}.py")
        if chance.random() < 0.5:
            tree.floppy("wrap")
    tree.floppy("wrap")
    tree.git("push", "-qu", "origin", branch)
    return tree


def back_on_main(repo):
    repo.git("switch", "-q", "main")
    repo.floppy("sync")
    repo.git("pull", "-q", "--prune", "--no-rebase", "--no-edit")
    repo.floppy("start")
    repo.floppy("wrap")


@pytest.mark.parametrize("start", ["corpus", "empty"])
@pytest.mark.parametrize("layout", ["code", "branch", "store"])
def test_a_week(request, world, code, origin, store, layout, start):
    chance, subjects = random.Random(f"{layout} {start}"), list(SUBJECTS)
    if start == "corpus":
        shutil.copytree(request.getfixturevalue("shared") / "corpora/backstop", code / MEMORY)
        code.commit("Keep the notes")
        code.git("push", "-q")
    forge = Forge(world, origin)
    adopt(code, forge, layout, store)
    people = [person(world, origin, name) for name in ("ada", "bo", "cy")]
    chance.shuffle(subjects)
    notes = {f"feature{n}": [subjects.pop() for _ in range(chance.randint(1, 3))] for n in range(12)}
    for number, (branch, own) in enumerate(notes.items()):
        tree = open_pull_request(people[number % 3], branch, own, chance)
        files = [f"{MEMORY}/{subject}.md" for subject in own] if layout == "code" else []
        assert tree.git("diff", "--name-only", "origin/main...HEAD").split() == [
            *sorted(files),
            f"{branch}.py",
        ]

    for number, branch in enumerate(chance.sample(list(notes), 12)):
        forge.land(branch, "squash" if number % 2 else chance.choice(WAYS), delete=chance.random() < 0.7)
        back_on_main(chance.choice(people))
        if number % 4 == 3 and forge.has(ROLLING):
            forge.land(ROLLING, chance.choice(("squash", "merge")))
    for repo in people:
        back_on_main(repo)
    if forge.has(ROLLING):
        forge.land(ROLLING)

    written = [subject for own in notes.values() for subject in own]
    for repo in people:
        back_on_main(repo)
        assert repo.head() == origin.head("main") and repo.git("status", "--porcelain") == ""
        assert [x for x in written if ids(repo, f"{x} service queue")[0] != x] == []
        targets = pointer_targets(repo.real(INDEX).read_text())
        assert [x for x in written if targets.count(f"{x}.md") != 1] == []
        assert not any(note["branch"] for note in repo.floppy("list", "--json").json["notes"])
        assert repo.floppy("lint", "--json").rules() == []
    assert not forge.has(ROLLING)
