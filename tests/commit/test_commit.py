import shutil

import pytest

from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import CONFIG, INDEX, everything_in, script, token, wrap_note


def committed(repo):
    return repo.git("show", "--name-only", "--format=", "HEAD").split("\n")


def test_it_takes_the_memory_and_leaves_other_work_exactly_as_it_was(repo, origin):
    repo.write("staged.py", "staged\n")
    repo.git("add", "staged.py")
    repo.append("staged.py", "and more\n")
    repo.write("app.py", "unstaged\n")
    repo.write("docs/guide.md", "watched\n")
    repo.write(f"{MEMORY}/.DS_Store", "litter")
    before = [repo.git(*words) for words in (["status", "--porcelain"], ["diff"], ["diff", "--cached"])]
    repo.append(STATUS, "More.\n")
    repo.append(CONFIG, "memory_language=de\n")
    run = wrap_note(repo, "one")
    assert committed(repo) == [INDEX, f"{MEMORY}/one.md", CONFIG, STATUS]
    assert [
        repo.git(*words) for words in (["status", "--porcelain"], ["diff"], ["diff", "--cached"])
    ] == before
    assert "docs/guide.md" in run.err
    assert run.out.splitlines()[-1] == "this repository: published 1 commit to origin/main"
    assert origin.git("log", "-1", "--format=%s", "main") == "docs(memory): add one"


def test_watched_files_are_taken_when_named_or_with_all(repo):
    repo.append(CONFIG, "watched_files=AGENTS.md, plans/*.txt\n")
    for path in ("AGENTS.md", "docs/guide.md", "plans/a.txt", "plans/b.py"):
        repo.write(path, "text\n")
    repo.floppy("commit", "-m", "Guide", "docs")
    assert committed(repo) == ["docs/guide.md"]
    repo.floppy("wrap", "--all")
    assert committed(repo) == [CONFIG, "AGENTS.md", "plans/a.txt"]


def test_a_named_index_brings_what_it_newly_points_to(repo):
    wrap_note(repo, "old")
    (repo / MEMORY / "old.md").unlink()
    repo.write(INDEX, "# Index\n")
    repo.add_note("mine")
    repo.add_note("theirs")
    repo.write(f"{MEMORY}/draft.md", "half")
    words = ("wrap", "mine.md", "-m", "Mine", "old.md", "MEMORY.md")
    assert f"also taking {MEMORY}/theirs.md" in repo.at(MEMORY).floppy(*words).err
    assert repo.git("status", "--porcelain") == f"?? {MEMORY}/draft.md"
    assert "nothing new to commit" in repo.at(MEMORY).floppy(*words).out


def test_an_unfinished_note_is_not_taken(repo):
    repo.add_note("mine")
    repo.add_note("theirs").write_text("---\nname: the")
    assert "unfinished" in repo.floppy("wrap", INDEX, "--json", code=1).rules()
    repo.floppy("wrap", f"{MEMORY}/mine.md")


def test_a_named_note_leaves_other_new_ones_behind_unless_it_links_to_them(layout):
    project, remote = layout
    for name, text in (
        ("pay", "The zebra earns 90k"),
        ("ci", "CI runs nightly"),
        ("lint", "Lint as in [[ci]]"),
    ):
        project.floppy("remember", text, "--name", name)
    for _ in range(2):
        project.floppy("wrap", f"{MEMORY}/lint.md")
    assert "zebra" not in everything_in(remote) and "](ci.md)" in everything_in(remote)
    project.floppy("wrap", f"{MEMORY}/pay.md")
    assert "](pay.md)" in everything_in(remote) and "orphan" not in project.floppy("lint").text


def test_a_change_that_was_staged_and_undone_is_nothing_to_commit(repo):
    repo.write(f"{MEMORY}/gone.md", "x")
    repo.git("add", ".")
    (repo / MEMORY / "gone.md").unlink()
    assert "nothing new to commit" in repo.floppy("wrap").out


def test_a_machine_only_note_is_said_to_stay_here(repo):
    repo.write(repo.real(f"{MEMORY}/private") / "mine.md", note_text("mine"))
    assert "stays on this machine" in repo.floppy("wrap", f"{MEMORY}/private/mine.md").err


def test_a_refusal_by_the_users_hook_leaves_everything_as_it_was(repo):
    script(repo, ".git/hooks/commit-msg", "echo 'needs a ticket' >&2; exit 1")
    repo.add_note("one")
    before = repo.git("status", "--porcelain")
    assert "needs a ticket" in repo.floppy("wrap", "--raise", code=1).err
    assert repo.git("status", "--porcelain") == before


def test_work_that_a_hook_sweeps_in_is_left_out(code, origin):
    script(code, ".git/hooks/pre-commit", "git add -u")
    code.floppy("init")
    code.write("app.py", "unfinished\n")
    code.floppy("wrap")
    assert origin.show("app.py", "main") == "print('hello')\n"
    assert code.git("status", "--porcelain") == " M app.py"


def test_a_secret_that_arrives_after_the_check_is_not_pushed(code, origin):
    script(code, ".git/hooks/pre-commit", f"echo {token()} >>{STATUS}; git add {STATUS}")
    code.floppy("init")
    assert "[secret]" in code.floppy("wrap", code=3).err
    assert STATUS not in origin.files("main")


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="ssh-keygen is not installed")
def test_commits_are_signed_even_when_replayed(repo, world, origin):
    if repo.git("version") < "git version 2.34":
        pytest.skip("this git cannot sign with ssh")
    repo.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", repo.machine.home / "key")
    for key, value in {
        "gpg.format": "ssh",
        "user.signingKey": repo.machine.home / "key",
        "commit.gpgSign": "true",
    }.items():
        repo.git("config", key, value)
    wrap_note(world.machine("desktop").clone(origin), "theirs")
    wrap_note(repo, "ours")
    assert "gpgsig" in origin.git("cat-file", "commit", "main")


def test_it_refuses_during_a_merge(repo):
    repo.git("switch", "-q", "-c", "side")
    repo.commit("side", "--allow-empty")
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    assert "a merge is under way" in wrap_note(repo, "one", code=1).err


def test_check_shows_the_diff_and_what_would_hold_the_push(repo):
    repo.write("app.py", "unpushed\n")
    repo.commit("My code")
    repo.add_note("one", "The new fact.")
    out = repo.floppy("check").out
    assert f"+++ {MEMORY}/one.md" in out and "+The new fact." in out
    assert out.endswith("wrap would commit 2 files, to go out with your next push\n")
    out = repo.floppy("check", "--branch", "notes").out
    assert "My code" in out and out.endswith("wrap would commit 2 files, but not publish\n")


def test_status_tells_unwrapped_from_unpublished(repo):
    wrap_note(repo, "one", "A fact.", "--no-push")
    repo.write(f"{MEMORY}/two.md", note_text("two"))
    (standing,) = repo.floppy("status", "--json").json["repositories"]
    assert standing["unwrapped"] == [f"{MEMORY}/two.md"]
    assert standing["unpublished"] == [INDEX, f"{MEMORY}/one.md"]
    assert (standing["ahead"], standing["behind"]) == (1, 0)


def test_the_age_of_the_status_file_comes_from_history(repo):
    repo.append(STATUS, "Old.\n")
    repo.commit("old", "--date=40 days ago")
    (repo / STATUS).touch()
    assert repo.floppy("status", "--json").json["status_age_days"] in (39, 40)


def test_a_squash_keeps_its_message_and_log_settings_change_nothing(repo):
    repo.git("switch", "-q", "-c", "side")
    repo.write("app.py", "changed\n")
    repo.commit("To be squashed")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    repo.git("config", "i18n.logOutputEncoding", "UTF-16")
    wrap_note(repo, "one")
    repo.floppy("status")
    assert "To be squashed" in repo.read(".git/SQUASH_MSG")


def test_a_forgotten_note_that_is_named_goes_with_its_archived_copy(repo):
    wrap_note(repo, "one")
    repo.floppy("forget", "one")
    repo.floppy("wrap", f"{MEMORY}/one.md")
    assert f"{MEMORY}/.archive/one.md" in repo.files()


def test_naming_one_note_of_a_swap_takes_both(repo):
    for name in ("x", "y", "other"):
        repo.floppy("remember", f"About {name}", "--name", name)
    repo.floppy("wrap")
    for old, new in ("xt", "yx", "ty"):
        repo.floppy("update", old, "--name", new)
    repo.append(f"{MEMORY}/other.md", "A draft.\n")
    repo.floppy("wrap", f"{MEMORY}/x.md")
    assert repo.git("status", "--porcelain") == f" M {MEMORY}/other.md"


@pytest.fixture
def port(layout):
    layout[0].floppy("remember", "The API is on 80", "--name", "port")
    layout[0].floppy("wrap")
    return layout


@pytest.mark.parametrize("others", [["Traffic goes through 8443 now"], ["--name", "api"]])
def test_a_named_note_does_not_disturb_a_change_of_another(port, others):
    project, _ = port
    project.floppy("update", "port", *others)
    project.floppy("remember", "Use the VPN", "--name", "vpn")
    index = project.read(project.real() / "MEMORY.md")
    project.floppy("wrap", f"{MEMORY}/vpn.md")
    project.floppy("wrap")
    assert project.read(project.real() / "MEMORY.md") == index


def test_a_named_successor_takes_its_predecessor_to_the_archive(port):
    project, remote = port
    project.floppy("remember", "The API is on 8443", "--name", "api", "--supersedes", "port")
    project.floppy("wrap", f"{MEMORY}/api.md")
    (path,) = (each for each in remote.files("main") if each.endswith("port.md"))
    assert path.endswith(".archive/port.md")


def test_a_note_from_the_main_checkout_brings_its_new_pointer(repo):
    repo.floppy("remember", "The API is on 80", "--name", "port")
    repo.floppy("wrap")
    feature = repo.worktree("feature")
    repo.floppy("update", "port", "The API is on 8443")
    feature.floppy("wrap", "--from-main")
    assert "8443" in feature.git("show", f"HEAD:{INDEX}")


def test_commit_all_takes_a_successor_though_the_archive_is_private(repo):
    repo.floppy("remember", "The API is on 80", "--name", "port")
    repo.floppy("wrap")
    repo.floppy("update", "port", "The API is on 81")
    repo.floppy("remember", "The API is on 8443", "--name", "api", "--supersedes", "port")
    repo.git("commit", "--quiet", "--all", "--message", "Work")
    assert repo.git("status", "--porcelain") == "" and "8443" in repo.git("show", f"HEAD:{MEMORY}/api.md")
