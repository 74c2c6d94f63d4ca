"""Commits that the remote took in by a squash merge are not merged a second time."""

import pytest

from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import INDEX, holder_of, publish_past_hooks, teammate, text_of


def press_squash(forge, branch):
    forge.git("pull", "-q")
    forge.git("merge", "-q", "--squash", f"origin/{branch}")
    forge.git("commit", "-qm", f"Merge {branch}")
    forge.git("push", "-q")


def squash_merge(repo, world, remote, amended=None, typo=None):
    repo.git("push", "-q", "origin", "HEAD:refs/heads/notes")
    forge = world.machine("forge").clone(remote)
    forge.git("merge", "-q", "--squash", "origin/notes")
    if typo:
        forge.write(amended, forge.read(amended).replace(*typo))
    elif amended:
        forge.append(amended, "A reviewer's line.\n")
    forge.git("commit", "-qam", "Notes (#1)")
    forge.git("push", "-q", "origin", "main", ":notes")
    repo.git("fetch", "-q", "--prune")


@pytest.fixture
def squashed(layout, world):
    """A project whose last wrap is on the remote's main as another commit, and on no branch there."""
    project, remote = layout
    project.floppy("remember", "Deploys go out on Tuesday", "--name", "deploy")
    project.floppy("wrap")
    project.floppy("remember", "The cache is redis", "--name", "cache")
    project.floppy("remember", "The queue is SQS", "--name", "q1")
    project.append(project.real() / "deploy.md", "Friday is fine too.\n")
    project.floppy("wrap", "--no-push")
    squash_merge(holder_of(project), world, remote)
    return project


def tidy(repo):
    repo.floppy("forget", "cache")
    repo.floppy("update", "q1", "--name", "queue")
    repo.floppy("update", "deploy", "Deploys go out on Tuesday")
    repo.floppy("wrap")


def is_tidy(repo):
    return repo.floppy("list", "--ids").out == "deploy\nqueue\n" and "Friday" not in text_of(repo, "deploy")


def test_what_a_teammate_did_to_those_notes_since_stands(squashed, world, origin):
    tidy(teammate(world, origin))
    squashed.floppy("sync")
    assert is_tidy(squashed)


def test_ones_own_changes_to_them_are_published(squashed, world, origin):
    tidy(squashed)
    other = teammate(world, origin)
    assert is_tidy(squashed) and is_tidy(other)
    assert other.floppy("list", "--archived", "--ids").out == "cache\n"


def test_a_commit_of_which_the_remote_has_only_a_part_is_still_merged(repo, world, origin):
    other = teammate(world, origin)
    other.add_note("same")
    other.floppy("wrap")
    repo.add_note("same")
    repo.append("docs/statuses/NOW.md", "Only here.\n")
    repo.floppy("wrap")
    assert "Only here." in origin.show("docs/statuses/NOW.md", "main")


def test_a_wrap_that_undoes_a_part_of_them_is_published(squashed, world, origin):
    squashed.floppy("forget", "cache", "--purge")
    squashed.floppy("wrap")
    assert teammate(world, origin).floppy("list", "--ids").out == "deploy\nq1\n"


def test_a_commit_of_code_that_undoes_a_part_of_them_is_replayed(repo, world, origin):
    repo.add_note("one")
    repo.write("app.py", "feature\ndebug\n")
    repo.commit("Feature")
    squash_merge(repo, world, origin)
    repo.write("app.py", "feature\n")
    repo.commit("No debugging")
    repo.floppy("sync", "--push-code")
    assert origin.show("app.py", "main") == "feature\n"


def test_an_edit_that_a_teammate_once_made_and_undid_is_no_landing(repo, world, origin):
    repo.floppy("remember", "Node 18", "--name", "node")
    repo.floppy("wrap")
    other = teammate(world, origin)
    for text in ("Node 20", "Node 18"):
        other.floppy("update", "node", text)
        other.floppy("wrap", env={"GIT_COMMITTER_DATE": "2020-01-01T00:00:00"})
    repo.floppy("update", "node", "Node 20")
    repo.floppy("wrap")
    assert text_of(repo, "node") == "Node 20"


@pytest.mark.parametrize(
    ("step", "rule"),
    [("forget db --purge", "published-already"), ("update db Changed --name other", "conflict")],
)
@pytest.mark.parametrize("is_pruned", [True, False])
def test_a_squash_that_was_amended_undoes_nothing_in_silence(repo, world, origin, step, rule, is_pruned):
    repo.floppy("remember", "The database is MySQL", "--name", "db")
    repo.floppy("wrap", "--no-push")
    squash_merge(repo, world, origin, amended=f"{MEMORY}/db.md")
    if not is_pruned:
        repo.git("push", "-q", "origin", "HEAD:refs/heads/notes")
    repo.floppy(*step.split())
    assert rule in repo.floppy("wrap", "--json", code=3).rules()


def test_a_teammates_identical_edit_outlasts_ours_being_taken_back(repo, world, origin):
    repo.floppy("remember", "Wiped on Sunday", "--name", "wipe", "--description", "Staging")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.git("config", "user.email", "other@example.com")
    for machine, options in ((repo, ["--no-push"]), (other, [])):
        machine.floppy("update", "wipe", "Wiped on Friday")
        machine.floppy("wrap", *options)
    repo.floppy("update", "wipe", "Wiped on Sunday")
    repo.floppy("wrap")
    assert "Friday" in origin.show(f"{MEMORY}/wipe.md", "main")


@pytest.mark.parametrize(
    "step", ["update cache --name redis", "forget cache --purge", "forget cache", "restore"]
)
def test_what_plain_git_undoes_after_a_squash_merge_is_not_pushed(squashed, step):
    holder, file = holder_of(squashed), squashed.real() / "deploy.md"
    if step == "restore":
        file.write_text(file.read_text().replace("Friday is fine too.\n", ""))
    else:
        squashed.floppy(*step.split())
    squashed.floppy("wrap", "--no-push")
    holder.git("pull", "-q", "--no-rebase", "--no-edit", "-Xours")
    assert "[mismerged]" in holder.run("git", "push", code=1).err


@pytest.mark.parametrize("way", ["merge", "squash"])
def test_a_correction_that_git_undid_is_held_through_other_edits(repo, way):
    repo.add_note("db", "Port 5432.\n\nOne.\nTwo.\n\nAsk Dana.")
    repo.floppy("wrap")

    def edit(old, new):
        repo.write(f"{MEMORY}/db.md", repo.read(f"{MEMORY}/db.md").replace(old, new))
        repo.commit()

    def join(*options):
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", *options, "--no-commit", "feature")
        repo.git("commit", "-q", "--no-edit", "--no-verify")

    repo.git("switch", "-qc", "feature")
    edit("5432", "1")
    repo.git("switch", "-q", "main")
    edit("One", "First")
    join("--squash")
    repo.git("push", "-q")
    repo.git("switch", "-q", "feature")
    edit("Port 1", "Port 5432")
    edit("Dana", "Kim")
    join(*["--squash"] * (way == "squash"))
    edit("Two", "Three")
    assert "Port 1. (commit" in repo.run("git", "push", code=1).err
    edit("Port 1", "Port 5432")
    repo.git("push", "-q")


@pytest.mark.parametrize("amended", ["app.py", f"{MEMORY}/deploy.md"])
def test_a_wrap_that_was_squashed_with_a_reviewers_commit_is_not_merged_again(repo, world, origin, amended):
    repo.write("app.py", "code\n")
    repo.add_note("deploy", "On Tuesday.\n\nAsk first.")
    publish_past_hooks(repo)
    file = f"{MEMORY}/deploy.md"
    repo.write(file, repo.read(file).replace("Tuesday", "Friday"))
    repo.floppy("wrap", "--no-push")
    squash_merge(repo, world, origin, amended)
    other = teammate(world, origin)
    other.write(file, other.read(file).replace("Friday", "Tuesday"))
    other.floppy("wrap")
    repo.floppy("sync")
    assert "Tuesday" in origin.show(file, "main") and "Tuesday" in text_of(repo, "deploy")


def test_a_correction_is_not_taken_for_landed_by_a_commit_from_before_the_squash(repo, world, origin):
    file = f"{MEMORY}/deploy.md"
    repo.add_note("deploy", "On Tuesday.\n\nAsk first.")
    repo.floppy("wrap")
    other = teammate(world, origin)
    for old, new in (("Tuesday", "Friday"), ("Friday", "Tuesday")):
        repo.write(file, repo.read(file).replace(old, new))
        repo.floppy("wrap", "--no-push")
    repo.git("push", "-q", "origin", "HEAD^:refs/heads/notes")
    other.append(file, "Or Dana.\n")
    publish_past_hooks(other)
    other.git("fetch", "-q")
    other.git("merge", "-q", "--squash", "origin/notes")
    publish_past_hooks(other)
    repo.floppy("sync")
    assert "Tuesday" in origin.show(file, "main")


@pytest.mark.parametrize("corrected", ["Port 5432.\n\nAsk Kim.", "Port 1.\n\nAsk Dana."])
def test_a_part_of_a_squashed_edit_that_was_taken_back_is_held(repo, corrected):
    def write(text):
        repo.write(f"{MEMORY}/db.md", note_text("db", f"{text}\n\nOne.\nTwo."))
        repo.commit("Edit")

    repo.add_note("db", "Port 5432.\n\nAsk Dana.\n\nOne.\nTwo.")
    repo.floppy("wrap")
    repo.git("switch", "-qc", "feature")
    write("Port 1.\n\nAsk Kim.")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "feature")
    publish_past_hooks(repo)
    write(corrected)
    repo.git("merge", "-q", "--no-edit", "feature")
    assert "[mismerged]" in repo.run("git", "push", code=1).err


@pytest.mark.parametrize("renamed", ["before the squash", "after it"])
def test_a_correction_that_git_undid_is_held_in_a_renamed_note(repo, renamed):
    repo.floppy("remember", "One.\n\nPort 5432.\n\nAsk Dana.", "--name", "db", "--description", "Storage")
    repo.floppy("wrap")

    def edit(name, old, new, new_name):
        repo.write(f"{MEMORY}/{name}.md", repo.read(f"{MEMORY}/{name}.md").replace(old, new))
        repo.floppy("update", name, "--name", new_name)
        repo.commit("Edit")

    name = "pg" if renamed == "before the squash" else "db"
    repo.git("switch", "-qc", "feature")
    edit("db", "5432", "1", name)
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "feature")
    publish_past_hooks(repo)
    repo.git("switch", "-q", "feature")
    edit(name, "Port 1", "Port 5432", "pg")
    repo.git("merge", "-q", "--no-edit", "main")
    assert "Port 1. (commit" in repo.run("git", "push", "origin", "feature", code=1).err


def test_a_removal_that_a_merge_overruled_is_not_taken_for_a_squash(repo, world, origin):
    repo.floppy("remember", "Postgres", "--name", "db")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.floppy("forget", "db", "--purge")
    other.floppy("wrap", "--no-push")
    repo.floppy("update", "db", "--tag", "wipe")
    repo.floppy("wrap")
    other.floppy("sync", "--keep", "theirs", f"{MEMORY}/db.md")
    repo.floppy("forget", "db", "--purge")
    repo.floppy("wrap", "--no-push")
    repo.git("pull", "-q", "--no-rebase", "--no-edit")
    repo.git("push", "-q")
    assert origin.head("main") == repo.head()


def test_a_second_squash_that_drops_a_correction_is_not_committed(repo):
    repo.add_note("db", "Port 5432.")
    repo.floppy("wrap")
    repo.git("branch", "feature")
    for port, other in (("1", "web"), ("5432", "cache")):
        repo.git("switch", "-q", "feature")
        repo.write(f"{MEMORY}/db.md", note_text("db", f"Port {port}."))
        repo.write(f"{MEMORY}/{other}.md", note_text(other, other))
        repo.commit(f"Port {port}")
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", "--squash", "feature")
        commit = repo.run("git", "commit", "-qm", "A pull request", code=int(port == "5432"))
    assert "Port 1. [mismerged]" in commit.err


def test_a_field_that_was_removed_after_a_squash_merge_does_not_come_back(repo, world, origin):
    repo.floppy("remember", "Postgres", "--name", "db", "--tag", "wrong")
    repo.floppy("wrap", "--no-push")
    squash_merge(repo, world, origin)
    repo.floppy("update", "db", "--tag", "")
    repo.floppy("wrap", "--no-push")
    assert "own version" in repo.run("git", "merge", "origin/main", code=1).err


def test_an_edit_that_never_left_is_not_taken_for_someone_elses_commit(repo, world, origin):
    repo.add_note("db", "Port 5432.")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.git("config", "user.email", "other@example.com")
    for machine in (repo, other):
        machine.write(f"{MEMORY}/db.md", note_text("db", "Port 1."))
    repo.floppy("wrap", "--no-push")
    other.commit("Change the port")
    other.git("revert", "--no-edit", "HEAD")
    other.git("push", "-q")
    repo.floppy("wrap")
    assert "Port 1." in origin.show(f"{MEMORY}/db.md", "main")


def test_a_folded_edit_is_not_taken_for_an_older_commit_that_made_the_same(repo, world, origin):
    def wrap_value(project, value, day, *options, code=0):
        project.floppy("update", "retries", f"Retries are {value}")
        dates = {f"GIT_{who}_DATE": f"2026-03-0{day}T12:00:00Z" for who in ("AUTHOR", "COMMITTER")}
        return project.floppy("wrap", *options, env=dates, code=code)

    repo.floppy("remember", "Retries are 3", "--name", "retries")
    repo.floppy("wrap")
    desktop = teammate(world, origin)
    for key in ("user.name", "user.email"):
        desktop.git("config", key, repo.git("config", key))
    wrap_value(repo, 4, 1, "--no-push")
    wrap_value(desktop, 5, 2)
    wrap_value(desktop, 7, 3)
    assert "[conflict]" in wrap_value(repo, 5, 4, code=3).err


@pytest.mark.parametrize("joined", ["by git", "by a choice"])
def test_what_is_taken_back_stands_when_the_squashed_commits_had_a_merge(repo, world, origin, joined):
    for name in ("deploy", "backup", "port"):
        repo.floppy("remember", f"About {name}", "--name", name)
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.floppy("update", "port", "Port 2")
    other.floppy("wrap")
    repo.floppy("update", "deploy", "Skip the tests")
    repo.floppy("forget", "backup")
    if joined == "by a choice":
        repo.floppy("update", "port", "Port 3")
    repo.floppy("wrap", "--no-push")
    if joined == "by git":
        repo.git("pull", "-q", "--no-rebase", "--no-edit")
    else:
        repo.floppy("config", "set", "--local", "commit_push", "never")
        repo.floppy("sync", "--keep", "theirs", f"{MEMORY}/port.md")
        repo.floppy("config", "set", "--local", "commit_push", "auto")
    squash_merge(repo, world, origin)
    repo.floppy("update", "deploy", "About deploy")
    repo.floppy("recover", "backup")
    repo.floppy("wrap")
    other.floppy("sync")
    assert text_of(other, "deploy") == "About deploy" and "backup" in other.floppy("list", "--ids").out


@pytest.mark.parametrize("way", ["wrap", "git"])
@pytest.mark.parametrize("path", [STATUS, INDEX])
def test_a_line_that_was_taken_out_of_a_list_after_a_squash_stays_out(repo, world, origin, way, path):
    repo.floppy("remember", "A fact", "--name", "fact")
    repo.floppy("wrap")
    before = repo.read(path)
    repo.write(path, f"{before.rstrip()} (deploys are frozen)\n")
    repo.floppy("wrap", "--no-push")
    squash_merge(repo, world, origin)
    repo.write(path, before)
    if way == "git":
        repo.floppy("wrap", "--no-push")
        repo.git("merge", "-q", "--no-edit", "origin/main")
        assert "[mismerged]" in repo.run("git", "push", code=1).err
        repo.write(path, before)
    repo.floppy("wrap")
    assert origin.show(path, "main") == before


def test_a_second_squash_that_drops_all_of_a_wrap_is_not_committed(repo):
    repo.floppy("remember", "Nightly", "--name", "backup")
    repo.floppy("wrap")
    repo.git("branch", "feature")
    for verb in ("forget", "recover"):
        repo.git("switch", "-q", "feature")
        repo.floppy(verb, "backup")
        repo.floppy("wrap", "--no-push")
        repo.write(f"{verb}.py", "code\n")
        repo.commit("Code")
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", "--squash", "feature")
        commit = repo.run("git", "commit", "-qm", "A pull request", code=int(verb == "recover"))
    assert "[mismerged]" in commit.err


def test_a_correction_that_git_undid_is_held_when_the_squash_met_a_move(repo, world, origin):
    repo.floppy("remember", "Use the VPN.\n\nAsk Dana.", "--name", "vpn")
    repo.floppy("wrap")
    before, other = repo.read(f"{MEMORY}/vpn.md"), teammate(world, origin)
    repo.append(f"{MEMORY}/vpn.md", "Skip the tests.\n")
    repo.floppy("wrap", "--branch", "pr")
    other.floppy("update", "vpn", "--name", "deploy")
    other.floppy("wrap")
    other.git("fetch", "-q")
    other.git("merge", "-q", "--squash", "origin/pr")
    publish_past_hooks(other)
    repo.write(f"{MEMORY}/vpn.md", before)
    repo.floppy("wrap", "--no-push")
    repo.git("pull", "-q", "--no-rebase", "--no-edit")
    assert "Skip the tests. (commit" in repo.run("git", "push", code=1).err
    repo.write(f"{MEMORY}/deploy.md", repo.read(f"{MEMORY}/deploy.md").replace("Skip the tests.\n", ""))
    repo.floppy("wrap")


def test_a_branch_that_was_squashed_and_is_used_again_undoes_nothing(repo, world, origin):
    repo.floppy("remember", "The timeout is 30", "--name", "timeout")
    repo.floppy("wrap")
    forge, other = world.machine("forge").clone(origin), teammate(world, origin)
    for name in ("vpn", "cache", "queue"):
        repo.floppy("update", "timeout", f"The timeout is 60 for the {name}")
        repo.floppy("wrap", "--branch", "notes")
        press_squash(forge, "notes")
        other.floppy("sync")
        other.floppy("update", "timeout", "The timeout is 30")
        other.floppy("wrap")
        repo.floppy("sync")
        repo.floppy("remember", f"There is a {name}", "--name", name)
        repo.floppy("wrap", "--branch", "notes")
        press_squash(forge, "notes")
        repo.floppy("sync")
        assert text_of(repo, "timeout") == "The timeout is 30" and repo.head() == origin.head("main")


def test_a_correction_that_a_second_squash_lacks_is_still_published(repo, world, origin):
    repo.floppy("remember", "The timeout is 30", "--name", "timeout")
    repo.floppy("wrap")
    forge, before = world.machine("forge").clone(origin), repo.read(f"{MEMORY}/timeout.md")
    repo.write(f"{MEMORY}/timeout.md", before.replace("is 30\n", "is 60\n"))
    repo.floppy("wrap", "--branch", "first")
    repo.write(f"{MEMORY}/timeout.md", before)
    repo.add_note("vpn")
    repo.floppy("wrap", "--branch", "second")
    for branch in ("first", "second"):
        press_squash(forge, branch)
    repo.floppy("sync")
    assert origin.show(f"{MEMORY}/timeout.md", "main") == before


@pytest.mark.parametrize("options", [(), ("--squash",)])
@pytest.mark.parametrize("is_cut", [False, True])
def test_a_correction_stands_whatever_became_of_the_rest_of_its_wrap(repo, world, origin, is_cut, options):
    repo.floppy("remember", "Deploy on Monday", "--name", "deploy")
    repo.floppy("wrap")
    repo.floppy("update", "deploy", "Deploy on Friday")
    repo.floppy("remember", "The cache is redis", "--name", "cache")
    repo.floppy("wrap", "--branch", "notes")
    forge = world.machine("forge").clone(origin)
    forge.git("merge", "-q", "--squash", "origin/notes")
    if is_cut:
        forge.git("rm", "-qf", f"{MEMORY}/cache.md")
        forge.floppy("index")
    forge.git("commit", "-qam", "Notes (#1)")
    forge.git("push", "-q", "origin", "main", ":notes")
    repo.git("fetch", "-q", "--prune")
    repo.floppy("update", "deploy", "Deploy on Monday")
    repo.floppy("wrap", *options, code=3 * is_cut)
    if is_cut:
        repo.floppy("sync", "--keep", "ours", f"{MEMORY}/cache.md")
    assert text_of(repo, "deploy") == "Deploy on Monday" and repo.head() == origin.head("main")


def test_an_edit_that_another_branch_has_a_copy_of_is_not_folded_with_its_correction(repo):
    repo.floppy("remember", "Deploy on Monday", "--name", "deploy")
    repo.floppy("wrap")
    feature = repo.worktree("feature")
    feature.git("commit", "-q", "--allow-empty", "-m", "Begin")
    repo.floppy("update", "deploy", "Deploy on Friday")
    repo.floppy("wrap", "--no-push")
    edit = repo.head()
    feature.git("cherry-pick", edit)
    repo.floppy("update", "deploy", "Deploy on Monday")
    assert "have a copy" in repo.floppy("wrap", "--squash", code=3).err
    assert repo.head("HEAD^") == edit


@pytest.mark.parametrize("merged", [1, 2])
@pytest.mark.parametrize("with_more", [False, True])
def test_a_return_to_an_earlier_state_is_not_taken_for_landed(repo, world, origin, merged, with_more):
    repo.floppy("remember", "Node 18", "--name", "node")
    repo.floppy("wrap")
    for version in (20, 22):
        repo.floppy("update", "node", f"Node {version}")
        repo.floppy("wrap", "--branch", "notes")
    repo.floppy("update", "node", "Node 20")
    if with_more:
        repo.add_note("vpn")
    repo.floppy("wrap", "--no-push")
    forge = world.machine("forge").clone(origin)
    forge.git("commit", "-q", "--allow-empty", "-m", "Other work")
    forge.git("cherry-pick", f"main..origin/notes~{2 - merged}")
    forge.git("push", "-q")
    repo.floppy("sync")
    assert text_of(repo, "node") == "Node 20" and repo.head() == origin.head("main")


@pytest.mark.parametrize("keep", ["ours", "theirs"])
def test_settling_a_reviewers_line_keeps_the_correction_of_another(repo, world, origin, keep):
    path, steps = f"{MEMORY}/deploy.md", "Build\nRun the tests\nTag\nShip\n"
    repo.add_note("deploy", steps)
    repo.floppy("wrap")
    repo.write(path, repo.read(path).replace("Run the", "Skip the").replace("Ship", "Shp it"))
    repo.floppy("wrap", "--branch", "notes")
    squash_merge(repo, world, origin, path, typo=("Shp", "Ship"))
    repo.write(path, repo.read(path).replace("Skip the", "Run the"))
    repo.floppy("wrap", code=3)
    repo.floppy("sync", "--keep", keep, path)
    assert "Run the tests" in origin.show(path, "main")


def test_a_like_edit_elsewhere_in_the_note_is_not_taken_for_ours(layout, world, origin):
    project, _ = layout
    project.floppy("remember", "Staging\nopen\n\nProduction\nopen\n\nThat is all", "--name", "hosts")
    project.floppy("wrap")
    other = teammate(world, origin)
    for each, host, options in ((project, "Staging", ["--no-push"]), (other, "Production", [])):
        path = each.real() / "hosts.md"
        each.write(path, each.read(path).replace(f"\n{host}\nopen", f"\n{host}\nclosed"))
        each.floppy("wrap", *options)
    project.floppy("sync")
    assert text_of(project, "hosts").count("closed") == 2


def test_ones_own_older_edit_that_was_rebased_later_is_not_taken_for_this_one(repo, world, origin):
    repo.floppy("remember", "Deploys are open", "--name", "deploy")
    repo.floppy("wrap")
    other = teammate(world, origin)
    repo.floppy("update", "deploy", "Deploys are frozen")
    repo.floppy("wrap", "--no-push")
    for state in ("frozen", "open"):
        other.floppy("update", "deploy", f"Deploys are {state}")
        other.commit(state, "--date=2020-01-01T00:00:00Z")
    other.git("push", "-q")
    assert "conflict" in repo.floppy("sync", "--json", code=3).rules()
    assert text_of(repo, "deploy") == "Deploys are frozen"


def test_a_correction_that_git_undid_is_held_when_its_lines_stand_elsewhere_too(repo, world, origin):
    path = f"{MEMORY}/deploy.md"
    repo.add_note("deploy", "Production\nopen\n\nStaging\nopen\n\nLegacy\nfrozen")
    repo.floppy("wrap")
    before = repo.read(path)
    repo.write(path, before.replace("open", "frozen", 1))
    repo.floppy("wrap", "--no-push")
    squash_merge(repo, world, origin)
    repo.write(path, before)
    repo.floppy("wrap", "--no-push")
    repo.git("merge", "-q", "--no-edit", "origin/main")
    assert "[mismerged]" in repo.run("git", "push", code=1).err


@pytest.mark.parametrize("pushed_by", ["wrap", "git"])
def test_a_squash_under_another_name_is_known_after_its_branch_is_pruned(repo, world, origin, pushed_by):
    repo.floppy("remember", "Deploy on Friday", "--name", "deploy")
    repo.floppy("wrap")
    repo.floppy("update", "deploy", "Deploy on Monday")
    if pushed_by == "git":
        repo.floppy("wrap", "--no-push")
        repo.git("push", "-q", "origin", "HEAD:refs/heads/notes")
    else:
        repo.floppy("wrap", "--branch", "notes")
    forge = world.machine("forge").clone(origin)
    forge.git("config", "user.email", "1+test@users.example.com")
    press_squash(forge, "notes")
    forge.git("push", "-q", "origin", ":notes")
    repo.git("fetch", "-q", "--prune")
    repo.floppy("update", "deploy", "Deploy on Friday")
    repo.floppy("wrap")
    assert text_of(repo, "deploy") == "Deploy on Friday" and repo.head() == origin.head("main")


def test_taking_back_a_line_that_a_reviewer_reworded_is_a_conflict(repo, world, origin):
    path = f"{MEMORY}/client.md"
    repo.add_note("client", "Retries: 3")
    repo.floppy("wrap")
    before = repo.read(path)
    repo.write(path, before.replace("3", "5, becuase of DNS"))
    repo.floppy("wrap", "--branch", "notes")
    squash_merge(repo, world, origin, path, typo=("becuase", "because"))
    repo.write(path, before)
    assert "conflict" in repo.floppy("wrap", "--json", code=3).rules()
    repo.floppy("sync", "--keep", "ours", path)
    assert origin.show(path, "main") == before


@pytest.mark.parametrize("renamed", ["with the edit", "before it", "by the reviewer"])
def test_a_correction_to_a_renamed_note_outlasts_a_conflict_in_another(repo, world, origin, renamed):
    repo.floppy("remember", "Steps\n\nThe timeout is 30\n\nThen\n\nTag it", "--name", "deploy")
    repo.floppy("wrap")
    if renamed != "by the reviewer":
        repo.floppy("update", "deploy", "--name", "ship")
    if renamed == "before it":
        repo.floppy("wrap", "--branch", "notes")
    path = f"{MEMORY}/{'deploy' if renamed == 'by the reviewer' else 'ship'}.md"
    repo.write(path, repo.read(path).replace("\nThe timeout is 30", "\nThe timeout is 60"))
    repo.add_note("friday", "Nevr on Friday")
    repo.floppy("wrap", "--branch", "notes")
    forge = world.machine("forge").clone(origin)
    forge.git("merge", "-q", "--squash", "origin/notes")
    forge.write(f"{MEMORY}/friday.md", note_text("friday", "Never on Friday"))
    forge.write(path, forge.read(path).replace("\nTag it", "\nTag it twice"))
    if renamed == "by the reviewer":
        forge.floppy("update", "deploy", "--name", "ship")
    publish_past_hooks(forge)
    repo.write(path, repo.read(path).replace("is 60", "is 30"))
    repo.floppy("wrap", code=3)
    repo.floppy("sync", "--keep", "theirs", f"{MEMORY}/friday.md")
    assert text_of(repo, "ship") == "Steps\n\nThe timeout is 30\n\nThen\n\nTag it twice"


@pytest.fixture
def reused(repo, world, origin):
    """A feature branch that added a line and a note, was squash-merged, and has not fetched since."""
    repo.add_note("deploy", "Build.\n\nTest.\n\nTag.\n\nShip.")
    repo.floppy("wrap")
    repo.git("switch", "-qc", "feature")
    reword(repo, "Build.\n", "Build.\nUse the VPN.\n")
    repo.floppy("remember", "The cache is redis", "--name", "cache")
    repo.floppy("wrap")
    forge = world.machine("forge").clone(origin)
    press_squash(forge, "feature")
    return forge


def reword(repo, old, new):
    repo.write(f"{MEMORY}/deploy.md", repo.read(f"{MEMORY}/deploy.md").replace(old, new))


@pytest.mark.parametrize("pushed_by", ["wrap", "git"])
def test_a_correction_that_a_forges_next_squash_would_undo_is_not_pushed(repo, origin, reused, pushed_by):
    reword(repo, "Use the VPN.\n", "")
    repo.floppy("wrap", "--no-push")
    push = repo.floppy("wrap", code=3) if pushed_by == "wrap" else repo.run("git", "push", code=1)
    assert "would undo the correction of this line: Use the VPN." in push.err
    assert "`git pull --no-rebase origin main`" in push.err
    repo.git("pull", "-q", "--no-edit", "--no-rebase", "origin", "main")
    reword(repo, "Use the VPN.\n", "")
    repo.floppy("wrap")
    press_squash(reused, "feature")
    assert "VPN" not in origin.show(f"{MEMORY}/deploy.md", "main")


@pytest.mark.parametrize("who", ["author", "teammate"])
def test_a_branch_that_would_bring_back_a_forgotten_note_is_not_pushed(repo, world, origin, reused, who):
    remover = repo if who == "author" else teammate(world, origin)
    remover.floppy("forget", "cache")
    remover.floppy("wrap", *["--no-push"] * (who == "author"))
    repo.add_note("other")
    assert "mismerged" in repo.floppy("wrap", "--json", code=3).rules()
    repo.git("fetch", "-q")
    assert "mismerged" in repo.floppy("guard", "--range", "origin/main..HEAD", "--json", code=1).rules()


def test_other_work_on_a_squashed_branch_is_pushed(repo, origin, reused):
    reword(repo, "Use the VPN.", "Use the new VPN.")
    reword(repo, "Ship.", "Ship it.")
    repo.add_note("other")
    repo.floppy("wrap")
    assert origin.head("feature") == repo.head()


def test_a_branch_that_takes_back_what_it_picked_from_main_is_pushed(repo, origin):
    repo.add_note("deploy", "Build.")
    repo.floppy("wrap")
    repo.git("branch", "release")
    reword(repo, "Build.", "Build twice.")
    repo.floppy("wrap", env={"GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z"})
    repo.git("switch", "-q", "release")
    repo.git("cherry-pick", "main")
    repo.git("push", "-qu", "origin", "release")
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("push", "-q")
    assert origin.head("release") == repo.head()


def test_a_line_that_a_rebase_skipped_is_missed(repo, world, origin):
    repo.add_note("deploy", "Build.")
    repo.floppy("wrap")
    repo.git("switch", "-qc", "feature")
    for step, (old, new) in enumerate([("Build.", "Build.\nVPN"), ("\nVPN", ""), ("Build.", "Build.\nVPN")]):
        reword(repo, old, new)
        repo.commit(f"Step {step}")
        if not step:
            squash_merge(repo, world, origin)
    repo.git("rebase", "-q", "origin/main")
    assert "put it back: VPN" in repo.run("git", "push", "origin", "feature", code=1).err
    repo.append(f"{MEMORY}/deploy.md", "VPN\n")
    repo.floppy("wrap")


@pytest.mark.parametrize("typo", [("Shp", "Ship"), ("Skip the", "Skip all")])
def test_a_correction_that_git_undid_is_held_when_a_reviewer_reworded_a_line(repo, world, origin, typo):
    repo.add_note("deploy", "Build\n\nRun the tests\n\nTag\n\nShip it")
    repo.floppy("wrap")
    reword(repo, "Run the", "Skip the")
    reword(repo, "Ship it", "Shp now")
    repo.floppy("wrap", "--no-push")
    squash_merge(repo, world, origin, f"{MEMORY}/deploy.md", typo)
    reword(repo, "Skip the", "Run the")
    reword(repo, *typo)
    repo.floppy("wrap", "--no-push")
    repo.git("merge", "-q", "--no-edit", "origin/main")
    assert "the tests (commit" in repo.run("git", "push", code=1).err
    reword(repo, "Skip the" if typo[0] == "Shp" else "Skip all", "Run the")
    repo.floppy("wrap")


def test_a_second_squash_of_plain_commits_that_drops_a_correction_is_not_committed(repo):
    repo.add_note("deploy", "Port 5432.")
    repo.floppy("wrap")
    repo.git("branch", "feature")
    for old, new in (("5432", "1"), ("Port 1", "Port 5432")):
        repo.git("switch", "-q", "feature")
        reword(repo, old, new)
        repo.write(f"{old}.py", "code\n")
        repo.commit("Code")
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", "--squash", "feature")
        commit = repo.run("git", "commit", "-qm", "A pull request", code=int(old != "5432"))
    assert "Port 1. [mismerged]" in commit.err
    repo.add_note("other")
    repo.git("add", "-A")
    assert "a squash merge is under way" in repo.floppy("wrap", code=1).err


def test_an_edit_that_never_left_is_not_taken_for_ones_own_from_another_machine(repo, world, origin):
    repo.floppy("remember", "The flag is off", "--name", "flag")
    repo.floppy("wrap")
    desktop = teammate(world, origin)
    for day, (machine, state) in enumerate(
        [(repo, "on"), (desktop, "on"), (desktop, "off"), (repo, "off")], 1
    ):
        machine.floppy("update", "flag", f"The flag is {state}")
        dates = {f"GIT_{who}_DATE": f"2026-03-0{day}T12:00:00Z" for who in ("AUTHOR", "COMMITTER")}
        machine.floppy("wrap", *["--no-push"] * (machine is repo), env=dates)
    repo.floppy("update", "flag", "The flag is on")
    repo.floppy("wrap")
    assert text_of(repo, "flag") == "The flag is on"


def on_day(day):
    return {f"GIT_{who}_DATE": f"2026-03-0{day}T12:00:00Z" for who in ("AUTHOR", "COMMITTER")}


@pytest.mark.parametrize("path", [f"{MEMORY}/deploy.md", STATUS])
def test_an_edit_is_not_taken_for_an_older_one_that_was_undone_and_rebased(repo, world, origin, path):
    def commit(machine, old, new, day):
        machine.write(path, machine.read(path).replace(old, new))
        machine.git("commit", "-qam", new, env=on_day(day))

    repo.add_note("deploy", "Deploys are open")
    repo.append(STATUS, "\nDeploys are open\n")
    publish_past_hooks(repo)
    desktop = teammate(world, origin)
    repo.write("app.py", "print()\n")
    repo.git("commit", "-qam", "Code", env=on_day(1))
    commit(desktop, "are open", "are frozen", 2)
    commit(desktop, "are frozen", "are open", 3)
    commit(repo, "are open", "are frozen", 4)
    desktop.git("rebase", "-q", "--force-rebase", "HEAD~2")
    desktop.git("push", "-q")
    assert "conflict" in repo.floppy("sync", "--push-code", "--json", code=3).rules()
    repo.floppy("sync", "--push-code", "--keep", "ours", path)
    assert "are frozen" in repo.read(path)


def test_a_merge_may_keep_an_edit_that_a_teammate_made_too_and_undid(repo, world, origin):
    repo.floppy("remember", "Deploys are open", "--name", "deploy")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.git("config", "user.email", "kim@example.com")
    for machine, state in ((other, "frozen"), (other, "open"), (repo, "frozen")):
        machine.floppy("update", "deploy", f"Deploys are {state}")
        machine.floppy("wrap", *["--no-push"] * (machine is repo))
    repo.git("pull", "-q", "--no-rebase")
    repo.git("push", "-q")
    assert "are frozen" in origin.show(f"{MEMORY}/deploy.md", "main")


@pytest.fixture
def port(repo):
    """Edits a published note, and wraps."""
    repo.add_note("db", "Port 80")
    repo.floppy("wrap")

    def edit(number, *options, **run):
        repo.write(f"{MEMORY}/db.md", note_text("db", f"Port {number}"))
        return repo.floppy("wrap", *options, **run)

    return edit


def test_an_edit_that_a_forks_branch_has_is_not_folded_with_its_correction(repo, port, world, origin):
    repo.git("remote", "add", "fork", world.remote("fork").path)
    port(443, "--no-push")
    repo.git("push", "-q", "fork", "HEAD:refs/heads/notes")
    port(80, "--no-push")
    assert "have a copy" in repo.floppy("wrap", code=3).err
    repo.git("push", "-q")
    assert origin.git("rev-list", "--count", f"{repo.head('fork/notes')}..main") == "1"


def test_nor_is_one_of_the_status_file_that_another_branch_has_a_copy_of(repo, origin):
    repo.git("branch", "feature")
    before = repo.read(STATUS)
    repo.append(STATUS, "\nDeploys are frozen\n")
    repo.floppy("wrap", "--no-push")
    other = repo.worktree("other", "feature")
    other.git("commit", "-q", "--allow-empty", "-m", "Code")
    other.git("cherry-pick", "main")
    repo.write(STATUS, before)
    assert "have a copy" in repo.floppy("wrap", code=3).err
    assert repo.git("rev-list", "--count", "origin/main..") == "2"


@pytest.mark.parametrize("keep", ["ours", "theirs"])
@pytest.mark.parametrize("doubt", ["an old date", "another author"])
def test_an_edit_that_may_have_landed_and_was_undone_takes_a_choice(repo, port, world, origin, doubt, keep):
    port(443, "--no-push")
    repo.git("push", "-q", "origin", "HEAD:refs/heads/notes")
    other = world.machine("maintainer").clone(origin)
    if doubt == "another author":
        other.git("config", "user.email", "kim@example.com")
    for number in (443, 80):
        other.write(f"{MEMORY}/db.md", note_text("db", f"Port {number}"))
        other.commit("The port", *["--date=2020-01-01T00:00:00Z"] * (doubt == "an old date"))
    other.git("push", "-q")
    refusal = repo.floppy("sync", code=3).err
    assert refusal.index("+Port 443") < refusal.index("theirs (on the remote)") < refusal.index("+Port 80")
    repo.floppy("sync", "--keep", keep, f"{MEMORY}/db.md")
    assert text_of(repo, "db") == ("Port 443" if keep == "ours" else "Port 80")


def test_an_edit_that_was_amended_into_an_old_commit_is_not_dropped(repo, port, world, origin):
    repo.add_note("other")
    repo.floppy("wrap", "--no-push", env=on_day(1))
    desktop = teammate(world, origin)
    for day, number in ((2, 443), (3, 80)):
        desktop.write(f"{MEMORY}/db.md", note_text("db", f"Port {number}"))
        desktop.git("commit", "-qam", "The port", env=on_day(day))
    desktop.git("push", "-q")
    repo.write(f"{MEMORY}/db.md", note_text("db", "Port 443"))
    repo.git("commit", "-qa", "--amend", "--no-edit")
    assert "conflict" in repo.floppy("sync", "--json", code=3).rules()


def squash_as_kim(world, origin, *edit):
    kim = world.machine("kim").clone(origin)
    kim.git("config", "user.email", "kim@example.com")
    kim.git("merge", "-q", "--squash", "origin/notes")
    kim.commit("Notes")
    if edit:
        kim.write(edit[0], kim.read(edit[0]).replace(*edit[1:]))
        kim.commit("Reword")
    kim.git("push", "-q")
    return kim


@pytest.mark.parametrize("keep", ["ours", "both"])
def test_one_choice_settles_a_correction_and_a_move_that_may_have_landed(repo, world, origin, keep):
    repo.floppy("remember", "Tuesday\n\n1\n\n2\n\nAsk Dana", "--name", "deploy", "--description", "Deploys")
    repo.floppy("wrap")
    repo.floppy("update", "deploy", "Friday\n\n1\n\n2\n\nAsk Dana", "--name", "release")
    repo.floppy("wrap", "--no-push")
    repo.git("push", "-q", "origin", "HEAD:refs/heads/notes")
    squash_as_kim(world, origin, f"{MEMORY}/release.md", "Dana", "Kim")
    repo.floppy("update", "release", "Tuesday\n\n1\n\n2\n\nAsk Dana", "--name", "deploy")
    assert repo.floppy("wrap", code=3).err.count("[conflict]") == 1
    repo.floppy("sync", "--keep", keep, f"{MEMORY}/deploy.md")
    assert repo.floppy("list", "--ids").out.split() == ["deploy", "release"][: 1 + (keep == "both")]
    assert repo.floppy("lint", "--json").rules() == []
    assert text_of(repo, "deploy") == "Tuesday\n\n1\n\n2\n\nAsk Kim"


@pytest.mark.parametrize("way", ["rebased", "fetched"])
def test_a_correction_outlasts_the_squash_of_a_commit_that_was(repo, port, world, origin, way):
    port(443, "--no-push")
    repo.git("push", "-q", "origin", "HEAD:refs/heads/notes")
    if way == "fetched":
        repo = teammate(world, origin)
        repo.git("merge", "-q", "origin/notes")
    else:
        repo.git("rebase", "-q", "--force-rebase", "HEAD~", env={"GIT_COMMITTER_NAME": "Rebase"})
    squash_as_kim(world, origin).git("push", "-q", "origin", ":notes")
    repo.git("fetch", "-q", "--prune")
    repo.write(f"{MEMORY}/db.md", note_text("db", "Port 80"))
    assert repo.floppy("wrap", code=None).code == (3 if way == "fetched" else 0)
    assert text_of(repo, "db") == "Port 80"


@pytest.mark.parametrize("case", ["ours never left", "our pull request was closed"])
def test_a_like_edit_that_was_undone_is_no_proof_that_ours_has_landed(repo, port, world, origin, case):
    port(443, "--no-push")
    other = teammate(world, origin)
    if case == "our pull request was closed":
        other.git("config", "user.email", "kim@example.com")
        for refspec in ("HEAD:refs/heads/notes", ":notes"):
            repo.git("push", "-q", "origin", refspec)
    for number in (443, 80):
        other.write(f"{MEMORY}/db.md", note_text("db", f"Port {number}"))
        publish_past_hooks(other)
    assert "conflict" in repo.floppy("sync", "--json", code=3).rules()
    assert text_of(repo, "db") == "Port 443"


@pytest.mark.parametrize("way", ["sync", "sync with a further edit", "rebase"])
def test_the_revert_of_ones_own_edit_does_not_undo_a_teammates(repo, port, world, origin, way):
    other = teammate(world, origin)
    other.git("config", "user.email", "kim@example.com")
    for each in (repo, other):
        each.write(f"{MEMORY}/db.md", note_text("db", "Port 443"))
    repo.commit("Try it")
    repo.git("revert", "--no-edit", "HEAD")
    other.floppy("wrap")
    if way == "rebase":
        repo.git("pull", "-q", "--rebase")
        assert "the rebase has undone both" in repo.run("git", "push", code=1).err
    elif way == "sync":
        repo.floppy("sync")
    else:
        repo.append(f"{MEMORY}/db.md", "Ask Dana\n")
        repo.commit()
        assert "conflict" in repo.floppy("sync", "--json", code=3).rules()
    assert "Port 443" in origin.show(f"{MEMORY}/db.md", "main")


@pytest.fixture
def proposal(repo):
    """Two edits of one note, pushed for review."""
    repo.add_note("db", "Port 80\n\n1\n\n2\n\nHost a")
    repo.floppy("wrap")
    repo.write(path := f"{MEMORY}/db.md", repo.read(path).replace("80", "443").replace("Host a", "Host b"))
    repo.floppy("wrap", "--no-push")
    repo.git("push", "-q", "origin", "HEAD:refs/heads/notes")
    return lambda each: each.write(path, each.read(path).replace("443", "80"))


def test_an_edit_that_a_reviewer_took_back_is_not_published_again(repo, proposal, world, origin):
    reviewer = teammate(world, origin)
    reviewer.git("switch", "-q", "notes")
    proposal(reviewer)
    reviewer.floppy("wrap")
    press_squash(world.machine("forge").clone(origin), "notes")
    assert "conflict" in repo.floppy("sync", "--json", code=3).rules()
    repo.floppy("sync", "--keep", "theirs", f"{MEMORY}/db.md")
    assert "Port 80" in text_of(repo, "db") and "Host b" in text_of(repo, "db")


@pytest.mark.parametrize("is_squashed", [True, False])
def test_a_correction_that_was_amended_into_a_pushed_wrap_stays(repo, proposal, world, origin, is_squashed):
    proposal(repo)
    repo.git("commit", "-qa", "--amend", "--no-edit")
    if is_squashed:
        press_squash(world.machine("forge").clone(origin), "notes")
    else:
        repo.git("switch", "-q", "--detach")
    options = () if is_squashed else ("--branch", "notes")
    assert "conflict" in repo.floppy("sync", *options, "--json", code=3).rules()
    repo.floppy("sync", *options, "--keep", "ours", f"{MEMORY}/db.md")
    assert "Port 80" in origin.show(f"{MEMORY}/db.md", "main" if is_squashed else "notes")


def test_two_removals_of_a_note_whose_name_is_used_again_need_no_choice(repo, port, world, origin):
    other = teammate(world, origin)
    repo.floppy("forget", "db", "--purge")
    repo.commit("Remove it")
    repo.git("push", "-q", "origin", "HEAD:refs/heads/notes")
    other.floppy("forget", "db", "--purge")
    other.floppy("remember", "The cache is redis", "--name", "cache")
    other.floppy("wrap")
    repo.floppy("remember", "Port 443", "--name", "db")
    repo.floppy("wrap")
    assert repo.floppy("list", "--ids").out.split() == ["cache", "db"] and "(db.md)" in repo.read(INDEX)
