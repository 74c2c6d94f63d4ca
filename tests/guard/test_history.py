import pytest

from support.counting import git_calls
from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import LOCK, TRENDS, publish_past_hooks, token

LEAK = f"{MEMORY}/leak.md"


def leak_and_remove(repo, path=LEAK, content=None):
    repo.write(path, content or note_text("leak", token()))
    repo.git("add", "--force", path)
    commit = repo.commit("the leak")
    repo.git("rm", "-q", path)
    repo.commit("tidy")
    return commit


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (LEAK, None),
        (LEAK, token().encode("utf-16")),
        (f"{MEMORY}/scratch.txt", token()),
        (f"{MEMORY}/private/mine.md", "Mine."),
        (f"{MEMORY}/me.md", note_text("me", type="user")),
    ],
    ids=["note", "utf-16", "other file", "private", "user"],
)
def test_a_leak_that_a_later_commit_removed_still_blocks(repo, path, content):
    commit = leak_and_remove(repo, path, content)
    refusal = repo.run("git", "push", code=1).err
    assert f"{commit[:9]} the leak" in refusal and f"--rebase-merges {commit[:9]}^" in refusal
    assert token() not in refusal and "wrap --squash" in refusal
    repo.floppy("wrap", "--squash", "--push-code")
    assert repo.head() == repo.head("origin/main") and repo.git("log", "--", path) == ""


@pytest.mark.parametrize("route", ["merge", "cherry-pick", "second ref", "tag", "url"])
def test_a_leak_blocks_by_any_route(repo, origin, route):
    repo.git("switch", "-q", "-c", "side")
    leak_and_remove(repo)
    repo.git("tag", "-a", "-m", "tag", "v1")
    repo.git("switch", "-q", "main")
    repo.write("app.py", "more\n")
    repo.commit()
    if route == "merge":
        repo.git("merge", "-q", "--no-edit", "side")
    elif route == "cherry-pick":
        repo.git("cherry-pick", "main..side")
    refs = {"second ref": ["origin", "main", "side"], "tag": ["origin", "v1"], "url": [origin.path, "side"]}
    assert "[secret]" in repo.run("git", "push", *refs.get(route, []), code=1).err


def test_a_secret_added_by_the_merge_commit_itself_blocks(repo):
    repo.git("switch", "-q", "-c", "side")
    repo.commit("side", "--allow-empty")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "side")
    repo.write(LEAK, token())
    repo.commit()
    assert "[secret]" in repo.run("git", "push", code=1).err


def test_what_the_remote_has_is_not_judged_again_but_another_remote_lacks_it(repo, world):
    repo.add_note("leak", token())
    publish_past_hooks(repo)
    repo.git("switch", "-q", "-c", "feature", "HEAD^")
    repo.write(STATUS, "Feature.\n")
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "main")
    repo.git("push", "origin", "feature")
    repo.git("remote", "add", "public", world.remote("public").path)
    repo.run("git", "push", "public", "feature", code=1)


def test_odd_pushes_are_judged_by_their_commits_alone(repo, world, origin):
    repo.add_note("one")
    repo.commit()
    repo.write(STATUS, "x" * 13000)
    repo.git("tag", "blob", repo.head("HEAD:app.py"))
    repo.git("push", "origin", "blob", "HEAD~0:refs/heads/other")
    repo.git("push", "origin", ":other")
    other = world.machine("desktop").clone(origin)
    other.commit("unknown here", "--allow-empty")
    other.git("push", "-q")
    repo.git("push", "--force")
    repo.git("push")
    assert origin.head("main") == repo.head()


def test_sizes_rows_and_ceilings_pass_once_the_tip_has_put_them_right(repo):
    repo.write(STATUS, TRENDS)
    repo.write(LOCK, "chars_max=1000\n")
    publish_past_hooks(repo)
    repo.write(STATUS, "x" * 13000)
    repo.write(LOCK, "chars_max=9000\n")
    repo.add_note("me", type="user")
    faulty = repo.commit()
    repo.write(STATUS, "Short.\n")
    repo.commit()
    run = repo.floppy("guard", "--range", "origin/main..HEAD", "--json", code=1)
    assert run.rules() == ["ratchet", "trend-row", "user-note"] and faulty[:9] in run.out
    repo.write(STATUS, TRENDS)
    repo.write(LOCK, "chars_max=1000\n")
    repo.write(f"{MEMORY}/me.md", note_text("me", type="user", shared="true"))
    repo.git("commit", "-am", "put right")
    repo.git("push")


def test_a_ceiling_passed_only_by_merging_warns(repo):
    repo.write(LOCK, "chars_max=1000\n")
    publish_past_hooks(repo)
    for branch, size in (("a", 500), ("b", 500), ("huge", 2000)):
        repo.git("switch", "-q", "-c", branch, "main")
        repo.add_note(branch, "x" * size)
        repo.commit()
    for other, code in (("b", 0), ("huge", 1)):
        repo.git("switch", "-q", "-c", f"with-{other}", "a")
        repo.git("merge", "-q", "--no-edit", other)
        assert ("only by merging" in repo.run("git", "push", "origin", "HEAD", code=code).err) == (code == 0)


def test_a_thousand_commits_take_no_more_git_processes_than_ten(repo):
    def commit(number):
        text, path = note_text(f"n{number}"), f"{MEMORY}/n{number % 50}.md"
        header = f"commit refs/heads/long\ncommitter T <t@example.com> {number} +0000\ndata 0\n"
        start = "from refs/heads/main\n" if number == 0 else ""
        return f"{header}{start}M 100644 inline {path}\ndata {len(text)}\n{text}\n"

    repo.run("git", "fast-import", "--quiet", stdin="".join(map(commit, range(1000))))
    repo.git("push", "-q", "--dry-run", "origin", "long~990:refs/heads/long")  # a first push asks less
    few = git_calls(repo, "git", "push", "--dry-run", "origin", "long~990:refs/heads/long")
    many = git_calls(repo, "git", "push", "--dry-run", "origin", "long")
    assert many == few and "diff-tree" in many


def test_a_squash_is_offered_only_for_the_branch_that_is_checked_out(repo):
    repo.git("switch", "-q", "-c", "side")
    leak_and_remove(repo)
    repo.git("switch", "-q", "main")
    refusal = repo.run("git", "push", "origin", "side", code=1).err
    assert "--squash" not in refusal and "branch --contains" in refusal


def test_a_fork_that_was_never_fetched_is_asked_what_it_has(repo, machine, origin):
    repo.add_note("me", type="user")
    publish_past_hooks(repo)
    fork = machine.clone(origin, "fork.git", "--bare")
    repo.git("remote", "add", "fork", fork.path)
    repo.commit("Code", "--allow-empty")
    repo.git("push", "fork", "HEAD:refs/heads/feature")
    assert fork.head("feature") == repo.head()


def test_rows_dropped_before_the_project_had_a_config_are_history(code):
    for text in (TRENDS, "Rewritten.\n"):
        code.write(STATUS, text)
        code.commit()
    code.floppy("init")
    code.commit()
    assert code.floppy("guard", "--range", f"{'0' * 40}..HEAD", "--json").rules() == []
