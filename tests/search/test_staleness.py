def stale(repo, name="a"):
    return {item["path"]: item["state"] for item in repo.floppy("show", name, "--json").json["stale"]}


def test_changed_and_vanished_paths_are_named_until_verified(repo):
    for path in ("src/a.py", "lib/b.py", "lib/c.txt", "gone.py"):
        repo.write(path, "one\n")
    paths = ("../app.py", ".", "../lib/*.py", "../gone.py")
    repo.at("src").floppy("remember", "Zebra", "--name", "a", *(f"--path={path}" for path in paths))
    repo.commit()
    repo.write("app.py", "print('hello')\r\n")
    repo.write("lib/c.txt", "two\n")
    assert stale(repo) == {}
    repo.write("app.py", "two\n")
    repo.write("src/new.py", "two\n")
    (repo / "lib/b.py").unlink()
    (repo / "gone.py").unlink()
    assert stale(repo) == {
        "app.py": "changed",
        "src": "changed",
        "lib/*.py": "vanished",
        "gone.py": "vanished",
    }
    assert "stale: app.py changed" in repo.floppy("recall", "zebra").out
    assert "stale-path" in repo.floppy("lint", "--json").rules("warning")
    repo.floppy("update", "a", "--verified")
    assert stale(repo) == {"lib/*.py": "vanished", "gone.py": "vanished"}


def test_paths_written_by_hand_are_judged_by_history(repo):
    repo.add_note("a", paths="\n    - app.py")
    repo.add_note("dated", paths="app.py", as_of="2001-01-01")
    repo.commit()
    assert (stale(repo), stale(repo, "dated")) == ({}, {"app.py": "changed"})
    repo.write("app.py", "two\n")
    assert stale(repo) == {"app.py": "changed"}
    repo.commit()
    assert stale(repo) == {"app.py": "changed"}
    repo.floppy("update", "a", "--verified")
    assert stale(repo) == {}


def test_a_path_outside_the_repository_is_never_read(repo):
    repo.floppy("remember", "x", "--path", "../.gitconfig", code=2)
    repo.add_note("a", paths="../.gitconfig")
    assert stale(repo) == {"../.gitconfig": "vanished"}
