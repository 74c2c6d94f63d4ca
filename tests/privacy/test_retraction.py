"""A note that is taken back before the remote has it sends nothing."""

import re

import pytest

from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import everything_in, holder_of, publish_past_hooks, teammate, text_of, token, wrap_note

TELLTALES = ("salary", "wages", "thousand", "earns")


def by_hand(project):
    private = project.real(f"{MEMORY}/private")
    private.mkdir(parents=True, exist_ok=True)
    (project.real() / "salary.md").rename(private / "salary.md")


def to_the_typed_path(project):
    (project / MEMORY / "private").mkdir(parents=True)
    (project.real() / "salary.md").rename(project / MEMORY / "private/salary.md")


WAYS = {
    "made private": lambda project: project.floppy("update", "salary", "--scope", "private"),
    "made private by hand": by_hand,
    "moved to the typed path": to_the_typed_path,
    "forgotten": lambda project: project.floppy("forget", "salary"),
    "purged": lambda project: project.floppy("forget", "salary", "--purge"),
    "superseded": lambda project: project.floppy(
        "remember", "Ask HR", "--name", "hr", "--supersedes", "salary"
    ),
}


def draft(project, commit):
    """A note with an earlier text and an earlier name, which other files link to."""
    project.floppy("remember", "The lead earns eighty thousand", "--name", "wages")
    commit()
    project.floppy("update", "wages", "The lead earns ninety thousand", "--name", "salary")
    project.floppy(
        "remember",
        "Budget: [[salary]], [salary](salary.md), [wages](salary.md), [[salary|the reason]]",
        "--name",
        "budget",
    )
    project.floppy("episode", "--task", "Plan", "--outcome", "pass", "--used", "salary", "--scope", "project")
    project.append(
        project.real(project.floppy("config", "get", "statuses_now").out.strip()), "See [[salary]].\n"
    )
    commit()


def leaked(remote):
    history = everything_in(remote)
    return [word for word in TELLTALES if word in history]


@pytest.mark.parametrize("take_back", WAYS.values(), ids=WAYS)
def test_wrap_folds_it_away(layout, take_back):
    project, remote = layout
    before = remote.head("main")
    draft(project, lambda: project.floppy("wrap", "--no-push", "-m", "What the lead earns"))
    take_back(project)
    project.floppy("wrap")
    assert leaked(remote) == [] and remote.head("main^") == before
    assert "the reason" in text_of(project, "budget") and "budget.md" in everything_in(remote)


@pytest.mark.parametrize("take_back", WAYS.values(), ids=WAYS)
def test_in_commits_of_code_it_is_refused_until_squashed(repo, origin, take_back):
    def commit():
        repo.append("app.py", "print('more')\n")
        repo.commit("Work")

    draft(repo, commit)
    take_back(repo)
    assert "[made-private]" in repo.run("git", "push", code=1).err
    assert "made-private" in repo.floppy("wrap", "--push-code", "--json", code=3).rules()
    repo.floppy("wrap", "--squash", "--no-push")
    repo.git("push", "-q")
    assert leaked(origin) == [] and origin.git("log", "--format=%s", "--", "app.py") == "Work\nWork\nStart"


def test_its_archive_is_private_and_recover_shares_it_again(layout):
    project, remote = layout
    project.floppy("remember", "The lead earns ninety thousand", "--name", "salary")
    written = (project.real() / "salary.md").read_text()
    holder_of(project).commit()
    assert project.floppy("forget", "salary", "--json").json["path"] == f"{MEMORY}/private/.archive/salary.md"
    assert project.floppy("list", "--archived", "--ids").out == "salary\n"
    assert project.floppy("recover", "salary", "--json").json["scope"] == "project"
    project.floppy("wrap")
    assert (project.real() / "salary.md").read_text() == written and "thousand" in everything_in(remote)


@pytest.mark.parametrize("edit", [("Ninety thousand",), ("--name", "salary")])
def test_an_unpublished_edit_of_a_published_note_stays_out_of_the_shared_archive(repo, origin, edit):
    wrap_note(repo, "pay", "Ask the lead.")
    repo.floppy("forget", repo.floppy("update", "pay", *edit, "--json").json["id"])
    repo.floppy("wrap")
    assert leaked(origin) == [] and f"{MEMORY}/pay.md" not in origin.files("main")


def test_it_is_refused_by_uid_in_a_version_that_was_never_seen(repo):
    repo.floppy("remember", "The lead earns ninety thousand", "--name", "salary")
    copy = repo.read(f"{MEMORY}/salary.md")
    repo.floppy("forget", "salary", "--purge")
    repo.write(f"{MEMORY}/other.md", copy.replace("ninety", "eighty"))
    refusal = repo.floppy("wrap", "--json", code=1)
    assert refusal.rules() == ["made-private"]
    repo.run("sh", "-c", refusal.json["findings"][-1]["hint"].rpartition("run: ")[2])
    repo.floppy("wrap")


def test_purging_a_copy_does_not_hold_back_its_original(repo, origin):
    repo.floppy("remember", "A fact", "--name", "original")
    repo.write(f"{MEMORY}/copy.md", repo.read(f"{MEMORY}/original.md"))
    repo.floppy("forget", "copy", "--purge")
    repo.floppy("wrap")
    assert f"{MEMORY}/original.md" in origin.files("main")


def test_a_pointer_or_a_link_that_was_committed_without_it_is_refused(repo, origin):
    repo.floppy("remember", "The lead earns ninety thousand", "--name", "salary")
    repo.append(STATUS, "See [[salary]].\n")
    repo.git("commit", "-qam", "Past the hooks", "--no-verify")
    repo.floppy("forget", "salary")
    assert "made-private" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash")
    assert leaked(origin) == []


def test_its_name_is_free_for_another_note(repo, origin):
    repo.floppy("remember", "Ninety thousand", "--name", "pay")
    repo.floppy("forget", "pay", "--purge")
    assert repo.floppy("remember", "See [[pay]]", "--json", code=1).rules() == ["made-private"]
    repo.floppy("remember", "Pay day is the 25th", "--name", "pay")
    repo.floppy("remember", "See [[pay]]", "--name", "payroll")
    repo.floppy("wrap")
    assert "[[pay]]" in everything_in(origin)


def test_the_summary_of_a_folder_stops_naming_it(repo, origin):
    for name in ("salary", "lunch", "vpn"):
        repo.add_note(name)
    repo.write(f"{MEMORY}/quota.lock", "pointers_max=3\ngrandfathered=salary.md\nnote_chars_max=5000\n")
    repo.floppy("index", "--split")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert leaked(origin) == []


@pytest.mark.parametrize(
    "steps",
    [
        [("remember", "CSV needs UTF-8", "--scope", "project")],
        [("remember", "CSV needs UTF-8", "--name", "csv"), ("update", "csv", "--scope", "project")],
        [("episode", "--task", "CSV needs UTF-8", "--outcome", "pass", "--scope", "project")],
    ],
    ids=["remembered", "moved", "an episode"],
)
def test_a_private_focus_keeps_its_name(repo, origin, steps):
    repo.floppy("focus", "new", "initech", "--scope", "private")
    for step in steps:
        repo.floppy(*step, "--focus", "initech")
    repo.floppy("wrap")
    assert "CSV needs" in everything_in(origin) and "initech" not in everything_in(origin)
    repo.write(f"{MEMORY}/focus/initech/by-hand.md", note_text("by-hand"))
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_a_backup_does_not_make_it_public(repo, world, origin):
    repo.git("remote", "add", "backup", world.remote("backup").path)
    draft(repo, lambda: repo.floppy("wrap", "--no-push"))
    repo.git("push", "-q", "backup", "main")
    repo.floppy("forget", "salary")
    repo.run("git", "push", "origin", "main", code=1)
    repo.floppy("wrap")
    assert leaked(origin) == []


def test_a_fork_is_not_refused_for_what_its_upstream_has(repo, world, origin):
    machine = world.machine("contributor")
    mine = machine.clone(machine.clone(origin, "fork.git", "--bare"))
    repo.add_note("leak", token())
    publish_past_hooks(repo)
    mine.floppy("init")
    mine.git("remote", "add", "upstream", origin.path)
    mine.git("pull", "-q", "upstream", "main")
    mine.git("push", "-q", "origin", "main")


def test_a_rebased_branch_is_not_refused_for_what_it_had_pushed(repo):
    repo.git("switch", "-qc", "feature")
    repo.add_note("leak", token())
    repo.commit()
    repo.git("push", "-q", "--no-verify", "-u", "origin", "feature")
    repo.git("commit", "-q", "--amend", "--no-verify", "-m", "Reworded")
    repo.git("push", "-q", "--force")
    repo.add_note("another", token("b"))
    repo.commit("Another", "--amend")
    assert "another.md" in repo.run("git", "push", "--force", code=1).err


def test_a_squash_asks_the_remote_what_a_single_branch_clone_has_pushed(repo, world, origin):
    narrow = world.machine("narrow").clone(origin, "project", "--single-branch")
    narrow.floppy("init")
    narrow.git("switch", "-qc", "feature")
    narrow.floppy("remember", "Ninety thousand", "--name", "salary")
    narrow.commit()
    narrow.git("push", "-q", "origin", "feature")
    repo.git("fetch", "-q")
    repo.git("switch", "-q", "feature")
    wrap_note(repo, "on-top")
    pushed = narrow.head()
    narrow.floppy("update", "salary", "--scope", "private")
    narrow.floppy("wrap", "--squash")
    assert pushed in narrow.git("rev-list", "HEAD")


def test_a_pointer_that_another_note_inherited_by_hand_stops_quoting_it(repo, origin):
    wrap_note(repo, "lunch", "Lunch is at noon.")
    repo.floppy("remember", "The lead earns ninety thousand", "--name", "pay")
    pay, lunch = (repo.read(f"{MEMORY}/{name}.md") for name in ("pay", "lunch"))
    repo.write(f"{MEMORY}/pay.md", lunch)
    repo.write(f"{MEMORY}/lunch.md", pay)
    repo.floppy("forget", f"{MEMORY}/lunch.md", "--purge")
    repo.floppy("wrap")
    assert leaked(origin) == [] and "(pay.md)" in repo.read(f"{MEMORY}/MEMORY.md")


def test_a_description_is_not_cut_inside_a_link(repo, origin):
    repo.floppy("remember", "The lead earns ninety thousand", "--name", "salary")
    repo.floppy("remember", f"Budget: [[salary|{'for the reason ' * 20}]]", "--name", "budget")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert leaked(origin) == []


@pytest.mark.parametrize("how", ["amended", "squashed"])
def test_a_wraps_message_that_outlived_it_is_refused_until_squashed(repo, origin, how):
    wrap_note(repo, "make", "Use make")
    repo.git("switch", "-qc", "feature")
    repo.floppy("remember", "The lead earns ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.floppy("forget", "salary")
    repo.append("app.py", "more\n")
    repo.git("commit", "-qa", *(["--amend", "--no-edit"] if how == "amended" else ["-m", "Tidy"]))
    if how == "squashed":
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", "--squash", "feature")
        repo.git("commit", "-q", "--no-edit")
    assert "[made-private]" in repo.run("git", "push", "origin", "HEAD", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert leaked(origin) == [] and "more" in everything_in(origin)


def test_its_id_in_a_field_or_a_selection_is_refused_until_squashed(repo, origin):
    repo.floppy("remember", "Ask the lead", "--name", "pay")
    repo.floppy("focus", "new", "work", "Be careful", "--select", "pay")
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety thousand", "--name", "salary", "--supersedes", "pay")
    repo.append("app.py", "more\n")
    repo.git("commit", "-qam", "Code")
    repo.floppy("update", "salary", "--scope", "private")
    assert "made-private" in repo.floppy("wrap", "--push-code", "--json", code=3).rules()
    repo.floppy("wrap", "--squash", "--push-code")
    assert leaked(origin) == []


def test_a_move_by_hand_on_one_branch_holds_it_back_on_another(repo, origin):
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    repo.git("switch", "-qc", "feature")
    by_hand(repo)
    repo.floppy("index")
    repo.git("commit", "-qam", "Private")
    repo.git("switch", "-q", "main")
    assert "made-private" in repo.floppy("wrap", "--json", code=3).rules() and leaked(origin) == []


def test_another_project_of_the_store_does_not_publish_what_was_moved_by_hand(stored, store):
    blog = stored.machine.new_repo("blog")
    blog.floppy("init", "--memory-repo", store.path, "--memory-key", "blog")
    wrap_note(stored, "salary", "Ninety thousand", "--no-push")
    by_hand(stored)
    assert "another project's" in blog.floppy("wrap", code=3).err
    stored.floppy("wrap", "--squash")
    blog.floppy("wrap")
    assert leaked(store) == []


def test_a_focus_that_was_made_private_by_hand_is_refused(repo):
    repo.floppy("focus", "new", "initech", "Tell nobody")
    repo.commit()
    (private := repo.real(f"{MEMORY}/private/focus")).mkdir(parents=True)
    (repo / MEMORY / "focus/initech").rename(private / "initech")
    repo.commit()
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_every_kind_of_link_and_pointer_lets_go_of_it(repo, origin):
    wrap_note(repo, "make")
    repo.write(f"{MEMORY}/salary.md", note_text("salary"))
    repo.append(f"{MEMORY}/MEMORY.md", "- [salary](salary.md) — ninety thousand (see [make](make.md))\n")
    repo.append(STATUS, f"[Not the salary](/{MEMORY}/salary.md)\n")
    repo.append(STATUS, f"\n[Top]({MEMORY}/salary.md), [salary] and [more][salary]\n\n| [[salary\\|x]] |\n")
    repo.append(STATUS, f"\n[salary]: ../../{MEMORY}/salary.md\n")
    repo.floppy("remember", "Frozen: [[salary]]")
    repo.write("docs/plan.md", f"[The plan](../{MEMORY}/salary.md)\n")
    repo.floppy("update", "salary", "--scope", "private")
    assert repo.floppy("wrap", "--all", "--json", code=1).rules() == ["made-private"]
    repo.floppy("wrap")
    assert leaked(origin) == [] and "Not the (link removed)" in repo.read(STATUS)
    assert "ninety thousand (see" in repo.real(f"{MEMORY}/private/MEMORY.md").read_text()


@pytest.mark.parametrize("step", ["update salary --scope private", "forget salary"])
def test_an_edited_copy_of_a_note_without_a_uid_is_refused(repo, origin, step):
    wrap_note(repo, "salary", "The lead earns ninety thousand", "--no-push")
    repo.git("worktree", "add", "-q", "../feature")
    repo.append(f"../feature/{MEMORY}/salary.md", "And a bonus.\n")
    repo.floppy(*step.split())
    assert "made-private" in repo.at("../feature").floppy("wrap", "--json", code=None).rules()
    assert leaked(origin) == []


def test_a_forgotten_edit_is_refused_after_a_rebase_changed_its_text(repo, world, origin):
    wrap_note(repo, "pay", "".join(f"Line {number}.\n" for number in range(8)))
    other = teammate(world, origin)
    other.floppy("update", "pay", "--tag", "theirs")
    other.floppy("wrap")
    repo.append(f"{MEMORY}/pay.md", "Ninety thousand\n")
    edit = repo.commit("Edit")
    repo.floppy("forget", "pay")
    repo.git("reset", "-q", "--hard", edit)
    repo.git("pull", "-q", "--rebase")
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_a_note_without_a_uid_that_wrap_saw_deleted_is_refused(repo):
    repo.add_note("salary", "Ninety thousand")
    repo.append("app.py", "more\n")
    repo.commit("Code")
    (repo / MEMORY / "salary.md").unlink()
    repo.floppy("index")
    repo.floppy("wrap", "--no-push")
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_an_old_commit_on_a_backup_that_the_branch_tracks_does_not_make_it_public(repo, world):
    repo.git("remote", "add", "backup", world.remote("backup").path)
    repo.git("switch", "-qc", "work")
    wrap_note(repo, "salary", "Ninety thousand", "--no-push")
    repo.git("push", "-qu", "backup", "work")
    repo.git("commit", "-q", "--amend", "-m", "Reworded")
    assert "/private/" in repo.floppy("forget", "salary", "--json").json["path"]


def test_forgetting_it_after_a_move_by_hand_does_not_free_it(layout):
    project, remote = layout
    wrap_note(project, "salary", "Ninety thousand", "--no-push")
    by_hand(project)
    project.floppy("forget", "private/salary", "--purge")
    project.floppy("sync", code=3)
    project.floppy("index")
    project.floppy("wrap")
    assert leaked(remote) == []


def test_a_purged_private_note_does_not_reach_the_private_store(stored, world):
    personal = world.remote("mine")
    stored.floppy("config", "set", "--user", "private_repo", personal.path)
    stored.floppy("workplace")
    stored.floppy("remember", "Ninety thousand", "--name", "salary", "--scope", "private")
    stored.floppy("wrap", "--no-push")
    stored.floppy("forget", "private/salary", "--purge")
    stored.floppy("sync", code=3)
    stored.floppy("wrap")
    assert leaked(personal) == []


def test_a_shared_successor_does_not_take_a_private_notes_folder(repo):
    repo.floppy("remember", "Bob leaves", "--name", "bob", "--scope", "private", "--half", "layoffs")
    words = ("We are five", "--name", "team", "--supersedes", "bob", "--scope", "project")
    assert repo.floppy("remember", *words, "--json").json["id"] == "team"


def test_notes_that_move_into_a_store_are_not_taken_back(repo, world):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.floppy("wrap")
    repo.floppy("config", "set", "public_repo", (store := world.remote("notes")).path)
    repo.floppy("config", "set", "project_key", "shop")
    repo.floppy("store", "--migrate")
    repo.floppy("wrap")
    assert "need the VPN" in everything_in(store)


def written_by_hand(project):
    project.add_note("salary", "Ninety thousand", folder=project.real())


def written_from_a_template(project):
    project.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    project.floppy("wrap")
    text = (project.real() / "vpn.md").read_text()
    (project.real() / "salary.md").write_text(
        text.replace("vpn", "salary").replace("Deploys need the VPN", "Ninety thousand")
    )
    project.floppy("index")


@pytest.mark.parametrize("write", [written_by_hand, written_from_a_template])
@pytest.mark.parametrize("edit", ["none", "by hand", "by a verb"])
def test_a_note_with_no_uid_of_its_own_is_known_after_a_move_by_hand(layout, write, edit):
    project, remote = layout
    write(project)
    holder_of(project).commit("Work")
    by_hand(project)
    if edit == "by hand":
        file = project.real(f"{MEMORY}/private") / "salary.md"
        file.write_text(
            file.read_text().replace("Ninety", "Eighty").replace("description: ", "description: A ")
        )
    elif edit == "by a verb":
        project.floppy("update", "private/salary", "More in May", "--name", "pay", "--description", "Pay")
    project.floppy("index")
    holder_of(project).git("commit", "-qam", "Tidy")
    holder_of(project).git("push", code=1)
    project.floppy("wrap")
    assert leaked(remote) == []


def test_a_link_loses_the_name_of_a_private_note_that_is_forgotten(layout):
    project, remote = layout
    project.floppy("remember", "Ninety thousand", "--name", "salary")
    project.floppy("remember", "Budgets are set in May.[^1]\n\n[^1]: See [[salary]].", "--name", "budget")
    by_hand(project)
    project.floppy("index")
    project.floppy("forget", "salary")
    project.floppy("wrap")
    assert leaked(remote) == [] and text_of(project, "budget").endswith("[^1]: See (link removed).")


def test_what_is_indented_below_its_pointer_goes_with_it_and_comes_back(repo, origin):
    repo.floppy("remember", "Pay of the lead", "--name", "salary")
    repo.append(f"{MEMORY}/MEMORY.md", "  - ninety thousand\n")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert leaked(origin) == []
    repo.floppy("recover", "salary")
    assert "lead\n  - ninety thousand\n" in repo.read(f"{MEMORY}/MEMORY.md")


@pytest.mark.parametrize("way", ["renamed first", "by hand"])
def test_the_hook_of_a_folders_index_loses_its_title(repo, origin, way):
    for name in ("deploy-a", "deploy-b", "deploy-c", "hr-a", "hr-b", "hr-c"):
        repo.floppy("remember", f"Fact {name}", "--name", name)
    repo.floppy("remember", "Ninety thousand", "--name", "hr-salary")
    repo.write(f"{MEMORY}/quota.lock", "pointers_max=6\n")
    repo.floppy("index", "--split")
    assert "hr-salary" in repo.read(f"{MEMORY}/MEMORY.md")
    if way == "by hand":
        (repo / MEMORY / "private").mkdir()
        next(repo.real().glob("*/hr-salary.md")).rename(repo / MEMORY / "private/hr-salary.md")
        repo.floppy("index")
    else:
        repo.floppy("update", "hr-salary", "--name", "hr-pay")
        assert "hr-pay" in repo.read(f"{MEMORY}/MEMORY.md")
        repo.floppy("forget", "hr-pay")
    repo.floppy("wrap", "--raise")
    assert leaked(origin) == [] and "hr-c" in origin.show(f"{MEMORY}/MEMORY.md", "main")


@pytest.mark.parametrize(
    "entry",
    [
        "- [[salary]] — ninety thousand, see also [budget](budget.md) and README.md",
        "- **Pay**: [note](salary.md) — ninety thousand",
        "- [[salary]] ninety thousand",
        "- Ninety thousand ([details](salary.md))",
        "\n[Pay](salary.md) — ninety thousand",
        "- `salary.md` — ninety thousand",
        "\n| Topic | Note | Gist |\n|---|---|---|\n| Pay | [note](salary.md) | ninety thousand |",
    ],
)
@pytest.mark.parametrize("is_committed", [False, True], ids=["by wrap", "by commit -a"])
def test_a_line_that_may_be_its_entry_is_neither_published_nor_removed(repo, origin, entry, is_committed):
    wrap_note(repo, "budget")
    index = repo.read(f"{MEMORY}/MEMORY.md")
    repo.write(f"{MEMORY}/salary.md", note_text("salary", "A lot"))
    repo.append(f"{MEMORY}/MEMORY.md", f"{entry}\n")
    if is_committed:
        repo.append("app.py", "print('more')\n")
        repo.git("commit", "-qam", "Work")
    repo.floppy("update", "salary", "--scope", "private")
    repo.floppy("index")
    assert "may be about a note that was taken back" in repo.floppy("wrap", "--push-code", code=None).err
    assert "thousand" in repo.read(f"{MEMORY}/MEMORY.md")
    repo.write(f"{MEMORY}/MEMORY.md", index)
    repo.floppy("wrap", "--push-code", "--squash")
    assert leaked(origin) == []


def test_its_text_alone_shows_that_it_was_moved_by_hand(repo, origin):
    repo.add_note("salary", "Ninety thousand")
    repo.commit("Work")
    (repo / MEMORY / "salary.md").unlink()
    repo.write(f"{MEMORY}/private/mine.md", note_text("mine", "Ninety thousand"))
    repo.floppy("index")
    repo.git("commit", "-qam", "Tidy")
    assert "made-private" in repo.run("git", "push", code=1).err


def test_links_lose_the_name_of_a_note_that_wrap_saw_deleted(layout):
    project, remote = layout
    project.floppy("remember", "Ninety thousand", "--name", "salary")
    project.floppy("remember", "Budgets are set in May, see [[salary]]", "--name", "budget")
    project.floppy("wrap", "--no-push")
    (project.real() / "salary.md").unlink()
    project.floppy("remember", "Deploys need the VPN")
    project.floppy("index")
    assert "taken out of .agent-memory/budget.md" in project.floppy("wrap").text
    assert leaked(remote) == []


def test_a_published_note_may_be_forgotten_while_a_private_one_has_its_words(layout):
    project, remote = layout
    wrap_note(project, "vpn", "Deploys need the VPN")
    project.floppy("remember", "I use vim", "--name", "editor", "--scope", "private")
    (project.real(f"{MEMORY}/private") / "mine.md").write_text((project.real() / "vpn.md").read_text())
    project.floppy("index", "--scope", "private")
    project.floppy("forget", f"{MEMORY}/vpn.md")
    project.floppy("update", "editor", "--tag", "tools")
    project.floppy("wrap")
    assert ".archive/vpn.md" in everything_in(remote)


@pytest.mark.parametrize("way", ["purged", "superseded"])
def test_lines_of_the_index_that_are_not_its_own_stay(repo, origin, way):
    wrap_note(repo, "vpn")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    index = repo.read(f"{MEMORY}/MEMORY.md").replace("thousand\n", "thousand\n  - first read [[vpn]]\n")
    repo.write(
        f"{MEMORY}/MEMORY.md",
        f"{index}\nBefore a raise ask Gus, see [[salary]].\n\n## Hard rules\n- [[salary]]: not on Friday\n",
    )
    WAYS[way](repo)
    repo.floppy("wrap")
    published = origin.show(f"{MEMORY}/MEMORY.md", "main")
    assert leaked(origin) == [] and all(words in published for words in ("first read", "Gus", "Friday"))


def test_a_move_by_hand_of_an_uncommitted_note_holds_back_a_worktrees_copy(repo, origin):
    repo.git("worktree", "add", "-q", "../side", "-b", "side")
    side = repo.at(repo.path.parent / "side")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    side.floppy("wrap", "--from-main", "--no-push")
    by_hand(repo)
    repo.floppy("index")
    assert "made-private" in side.floppy("wrap", code=3).err
    assert leaked(origin) == []


@pytest.mark.parametrize(
    "pointer",
    [
        "- [Pay](salary.md) — pay\n  - see [budget](budget.md)\n  - ninety thousand",
        "- [Pay](salary.md) (ninety thousand, see [budget](budget.md))",
    ],
)
def test_a_pointer_that_refers_to_other_notes_goes_with_it(repo, origin, pointer):
    wrap_note(repo, "budget")
    repo.write(f"{MEMORY}/salary.md", note_text("salary", "A lot"))
    repo.append(f"{MEMORY}/MEMORY.md", f"{pointer}\n")
    repo.floppy("update", "salary", "--scope", "private")
    repo.floppy("wrap")
    assert leaked(origin) == [] and "thousand" in repo.real(f"{MEMORY}/private/MEMORY.md").read_text()


@pytest.mark.parametrize("way", ["made private", "forgotten", "purged"])
def test_the_pointer_that_a_move_by_hand_left_behind_goes_too(layout, way):
    project, remote = layout
    project.floppy("remember", "Ninety thousand", "--name", "salary")
    (project.real() / "hr").mkdir()
    (project.real() / "salary.md").rename(project.real() / "hr/salary.md")
    WAYS[way](project)
    project.floppy("wrap")
    assert leaked(remote) == []


def test_a_purged_note_without_a_uid_is_held_back_where_it_was_edited_since(repo, origin):
    repo.git("worktree", "add", "-q", "../side", "-b", "side")
    side = repo.at(repo.path.parent / "side")
    repo.add_note("salary", "Ninety thousand")
    side.floppy("wrap", "--from-main", "--no-push")
    side.floppy("update", "salary", "Eighty thousand")
    side.floppy("wrap", "--no-push")
    repo.floppy("forget", "salary", "--purge")
    assert "made-private" in side.floppy("wrap", code=3).err
    assert leaked(origin) == []


def test_links_to_a_deleted_draft_that_may_have_become_another_note_are_left_to_the_user(repo, origin):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("remember", "Budgets are set in May, see [[salary]]", "--name", "budget")
    repo.floppy("wrap", "--no-push")
    (repo / MEMORY / "salary.md").unlink()
    repo.add_note("pay", "Ask HR")
    repo.floppy("index")
    assert "made-private" in repo.floppy("wrap", code=3).err
    assert "[[salary]]" in text_of(repo, "budget") and leaked(origin) == []
    repo.floppy("update", "budget", "Budgets are set in May, see [[pay]]")
    repo.floppy("wrap")
    assert leaked(origin) == [] and "[[pay]]" in everything_in(origin)


def test_a_row_beside_its_pointer_is_held_even_after_another_link_in_it_has_moved(repo, origin):
    wrap_note(repo, "budget")
    repo.floppy("remember", "A lot", "--name", "salary")
    repo.append(f"{MEMORY}/MEMORY.md", "\n| [Pay](salary.md) | ninety thousand, see [[budget]] |\n")
    repo.floppy("update", "salary", "--scope", "private")
    repo.floppy("update", "budget", "--name", "budgets")
    lifting = repo.floppy("wrap", code=1).err.partition("after all, run: ")[2].partition("\n")[0]
    assert leaked(origin) == []
    repo.run("sh", "-c", lifting)
    repo.floppy("wrap")
    assert leaked(origin) == ["thousand"]


def test_a_bare_name_in_the_index_shows_a_move_by_hand(repo):
    repo.write(f"{MEMORY}/salary.md", note_text("salary", "A lot"))
    repo.append(f"{MEMORY}/MEMORY.md", "- salary.md: ninety thousand\n")
    by_hand(repo)
    repo.floppy("index")
    assert "remove or reword it" in repo.floppy("wrap", code=1).err


@pytest.mark.parametrize(
    "naming",
    [
        ("remember", "The rota changes, see [why](salary.md)"),
        ("episode", "--task", "Plan", "--outcome", "pass", "--used", "salary", "--scope", "project"),
        ("focus", "new", "work", "Plan the rota", "--select", "salary"),
    ],
    ids=["a link", "an episode", "a selection"],
)
def test_its_name_is_refused_when_only_the_private_file_shows_the_move(layout, naming):
    project, remote = layout
    project.floppy("remember", "Ninety thousand", "--name", "salary")
    project.floppy(*naming)
    by_hand(project)
    lines = (index := project.real() / "MEMORY.md").read_text().splitlines(keepends=True)
    index.write_text("".join(line for line in lines if "Ninety" not in line))
    assert "made-private" in project.floppy("wrap", code=1).err
    assert leaked(remote) == []


@pytest.mark.parametrize("save", [("floppy", "wrap"), ("commit", "-qam", "Tidy")], ids=["wrap", "commit"])
def test_a_published_note_moved_by_hand_holds_back_its_draft_on_another_branch(repo, origin, save):
    index = repo.read(f"{MEMORY}/MEMORY.md")
    repo.floppy("remember", "Ask HR", "--name", "salary")
    repo.floppy("wrap")
    repo.git("switch", "-qc", "feature")
    repo.floppy("update", "salary", "Ninety thousand")
    repo.floppy("wrap", "--no-push")
    repo.git("switch", "-q", "main")
    by_hand(repo)
    repo.write(f"{MEMORY}/MEMORY.md", index)
    repo.git(*save)
    repo.git("switch", "-q", "feature")
    assert "made-private" in repo.run("git", "push", "origin", "feature", code=1).err


@pytest.mark.parametrize("heir", ["remembered", "a namesake", "written in its place"])
def test_its_pointer_does_not_pass_to_another_note_after_a_move_by_hand(layout, heir):
    project, remote = layout
    project.floppy("remember", "Ninety thousand", "--name", "salary")
    if heir == "written in its place":
        project.floppy("wrap", "--no-push")
    by_hand(project)
    if heir == "remembered":
        project.floppy("remember", "Paid on the 25th", "--name", "salary")
    else:
        name = "payday" if heir == "a namesake" else "salary"
        project.write(project.real() / f"{name}.md", note_text("salary", "Paid on the 25th"))
        project.floppy("index")
    if heir == "written in its place":
        project.floppy("wrap", code=None)
        index = project.real() / "MEMORY.md"
        index.write_text(index.read_text().replace("Ninety thousand", "Payday"))
    project.floppy("wrap")
    assert "thousand" not in everything_in(remote) and "25th" in everything_in(remote)


@pytest.mark.parametrize(
    "pointer",
    [
        "- [Pay](salary.md) — ninety thousand",
        "- [Ninety thousand](salary.md) — Paid on the 25th",
        "- [salary](salary.md)\n  - ninety thousand",
    ],
)
@pytest.mark.parametrize(
    "step",
    [
        "index",
        f"update {MEMORY}/salary.md --name payday",
        f"update {MEMORY}/private/salary.md --name lead",
        f"forget {MEMORY}/private/salary.md --purge",
    ],
)
def test_nor_does_a_pointer_that_shares_no_word_with_it(repo, origin, pointer, step):
    repo.write(f"{MEMORY}/salary.md", note_text("salary", "A lot", description="Much"))
    repo.append(f"{MEMORY}/MEMORY.md", f"{pointer}\n")
    by_hand(repo)
    repo.write(f"{MEMORY}/salary.md", note_text("salary", "Paid on the 25th"))
    repo.floppy(*step.split())
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]
    repo.write(f"{MEMORY}/MEMORY.md", "# Memory index\n")
    repo.floppy("index")
    repo.floppy("wrap")
    assert "25th" in everything_in(origin) and "thousand" not in everything_in(origin)


def test_listing_the_private_note_does_not_free_the_pointer_that_it_left(repo):
    repo.floppy("remember", "A lot", "--name", "salary")
    repo.write(f"{MEMORY}/MEMORY.md", "- [Pay](salary.md) — ninety thousand\n")
    by_hand(repo)
    repo.write(f"{MEMORY}/salary.md", note_text("salary", "Paid on the 25th"))
    repo.floppy("index", "--scope", "private")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_a_new_note_with_a_private_namesake_keeps_its_pointer_through_a_move_by_hand(repo, origin):
    repo.write(
        repo.real(f"{MEMORY}/private/deploy.md"), note_text("deploy", "My alias is dd", description="Mine")
    )
    repo.write(f"{MEMORY}/ops/deploy.md", note_text("deploy", "Use Argo"))
    repo.append(f"{MEMORY}/MEMORY.md", "- [Deploy](deploy.md) — never on Fridays\n")
    repo.floppy("index")
    assert "add its words to the note" in repo.floppy("wrap", code=1).err
    repo.append(f"{MEMORY}/ops/deploy.md", "Never on Fridays.\n")
    repo.floppy("wrap")
    assert "(ops/deploy.md) — never on Fridays" in everything_in(origin)


def test_a_private_namesake_does_not_cost_a_published_note_that_moved_its_pointer_or_links(repo):
    repo.floppy("remember", "I use ccache, never the farm", "--name", "build", "--scope", "private")
    repo.floppy("remember", "Run make", "--name", "build", "--scope", "project")
    repo.floppy("remember", "Old", "--name", "junk")
    repo.floppy("remember", "See [the steps](build.md)", "--name", "guide")
    index = f"{MEMORY}/MEMORY.md"
    repo.write(index, repo.read(index).replace("Run make", "never in parallel"))
    repo.floppy("wrap")
    (repo / MEMORY / "dev").mkdir()
    (repo / MEMORY / "build.md").rename(repo / MEMORY / "dev/build.md")
    repo.floppy("update", "junk", "--name", "rubbish")
    repo.floppy("index")
    repo.floppy("wrap")
    assert "(dev/build.md) — never in parallel" in repo.read(index)
    assert text_of(repo, "guide") == "See [the steps](dev/build.md)"


@pytest.mark.parametrize("words", ["ninety thousand", "Ask HR\n  - ninety thousand"], ids=["hook", "below"])
@pytest.mark.parametrize("is_undone", [False, True])
def test_unpublished_words_in_a_published_notes_pointer_are_held_back_too(repo, origin, words, is_undone):
    repo.floppy("remember", "Ask HR", "--name", "pay")
    repo.floppy("wrap")
    index = repo.read(f"{MEMORY}/MEMORY.md")
    repo.write(f"{MEMORY}/MEMORY.md", index.replace("Ask HR", words))
    repo.append("app.py", "print('more')\n")
    repo.commit("Work")
    if is_undone:
        repo.write(f"{MEMORY}/MEMORY.md", index)
    repo.floppy("update", "pay", "--scope", "private")
    repo.floppy("wrap", "--no-push")
    assert "made-private" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert leaked(origin) == []


@pytest.mark.parametrize("way", ["forgotten", "superseded"])
def test_a_draft_is_held_back_even_if_the_note_is_as_published_again(layout, way):
    project, remote = layout
    project.floppy("remember", "Ask HR", "--name", "salary")
    project.floppy("wrap")
    published = (file := project.real() / "salary.md").read_text()
    file.write_text(f"{published}It is ninety thousand.\n")
    holder_of(project).commit("Work")
    file.write_text(published)
    WAYS[way](project)
    assert "made-private" in holder_of(project).run("git", "push", code=1).err
    project.floppy("wrap")
    assert "thousand" not in everything_in(remote) and ".archive/salary.md" in everything_in(remote)


def test_another_pointer_with_the_same_hook_is_not_held(repo):
    for name in ("one", "two"):
        repo.floppy("remember", f"Fact {name}", "--name", name)
    repo.write(
        f"{MEMORY}/MEMORY.md",
        "- [1](one.md) — read before deploying\n- [2](two.md) — read before deploying\n",
    )
    repo.floppy("forget", "one")
    assert "published 1 commit" in repo.floppy("wrap").out


def test_taking_out_a_reference_link_leaves_code_alone(repo):
    code = "`argv[1]` or argv[1]\n\n```\nlist = [1]\n```\n"
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.add_note("cli", f"See [the plan][1] on {code}\n[1]: salary.md")
    repo.floppy("forget", "salary")
    assert f"See the plan on {code}" in repo.read(f"{MEMORY}/cli.md")


@pytest.mark.parametrize(("folder", "text"), [("", "Paid on the 25th"), ("private/", "Ninety thousand")])
def test_recover_asks_which_of_two_archives_is_meant(repo, world, origin, folder, text):
    repo.floppy("remember", "Ninety thousand", "--name", "pay")
    repo.floppy("forget", "pay")
    other = teammate(world, origin)
    wrap_note(other, "pay", "Paid on the 25th")
    other.floppy("forget", "pay")
    other.floppy("wrap")
    repo.floppy("sync")
    path = f"{MEMORY}/{folder}.archive/pay.md"
    assert path in repo.floppy("recover", "pay", code=2).err
    repo.floppy("recover", path)
    assert text_of(repo, "pay") == text


def test_a_note_that_was_kept_private_is_recovered_as_private(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "pay")
    repo.floppy("forget", "pay")
    private = repo.real(f"{MEMORY}/private")
    (private / ".archive/pay.md").rename(private / "pay.md")
    repo.floppy("forget", "private/pay")
    assert repo.floppy("recover", "pay", "--json").json["scope"] == "private"


@pytest.mark.parametrize("step", ["forget adr", "remember MySQL --supersedes adr"])
@pytest.mark.parametrize("status", ["accepted on 3 May", "superseded"])
def test_recover_gives_a_note_its_own_status_back(repo, step, status):
    repo.add_note("adr", status=status, superseded_by="RFC-12")
    written = repo.read(f"{MEMORY}/adr.md")
    repo.floppy(*step.split())
    repo.floppy("recover", "adr")
    assert repo.read(f"{MEMORY}/adr.md") == written


def test_a_new_branch_does_not_trust_the_tracking_refs_of_an_earlier_url(repo, origin):
    repo.floppy("wrap")
    repo.append("app.py", "more\n")
    repo.commit("WIP do not push")
    agent = repo.machine.clone(repo, "agent")
    agent.git("remote", "set-url", "origin", origin.path)
    agent.floppy("init")
    agent.git("switch", "-qc", "task")
    agent.floppy("remember", "A fact")
    assert "wait behind" in agent.floppy("wrap").out and "WIP" not in everything_in(origin)


def test_an_editors_backup_of_it_is_refused(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.write(f"{MEMORY}/salary.md.bak", repo.read(f"{MEMORY}/salary.md").replace("Ninety", "Eighty"))
    repo.floppy("forget", "salary")
    repo.git("add", "-A")
    assert "[made-private]" in repo.run("git", "commit", "-m", "Work", code=1).err


def test_the_subject_of_a_fixup_does_not_keep_its_name(repo, origin):
    wrap_note(repo, "make")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.append(f"{MEMORY}/make.md", "More.\n")
    repo.git("commit", "-qa", "--fixup", "HEAD")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert leaked(origin) == [] and "More." in everything_in(origin)


def test_it_holds_if_it_is_taken_back_while_the_wrap_fetches(repo, origin):
    wrap_note(repo, "make")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    meanwhile = f"git -C {repo.path} floppy update salary --scope private >&2"
    repo.git("config", "remote.origin.uploadpack", f"{meanwhile}; git-upload-pack")
    assert "made-private" in repo.floppy("wrap", code=3).err
    repo.floppy("wrap")
    assert leaked(origin) == []


def test_a_link_definition_in_a_quote_is_refused(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.add_note("budget", "> See [this][p].\n>\n> [p]: salary.md")
    repo.floppy("forget", "salary")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_a_backup_does_not_make_it_public_where_no_remote_is_called_origin(repo, world):
    repo.floppy("wrap")
    repo.git("remote", "rename", "origin", "forge")
    repo.git("remote", "add", "backup", world.remote("backup").path)
    repo.git("switch", "-qc", "feature")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.commit()
    repo.git("push", "-qu", "backup", "feature")
    repo.floppy("forget", "salary")
    repo.commit()
    assert "[made-private]" in repo.run("git", "push", "forge", "feature", code=1).err


@pytest.mark.parametrize(
    ("line", "is_committed"),
    [
        ("See [salary](salary.md)", False),
        ("See [[salary|salary]]", False),
        ("See [the salary note](salary.md)", True),
        ("See [Ninety thousand](salary.md)", True),
        ("See [thousand a year](salary.md)", True),
        ("- [salary](salary.md) — Ninety thousand", True),
    ],
)
def test_the_words_around_a_link_tell_nothing_of_what_its_note_once_was(repo, origin, line, is_committed):
    repo.floppy("remember", "Ninety thousand a year", "--name", "salary", "--description", "Ninety thousand")
    repo.add_note("budget", line)
    if is_committed:
        repo.floppy("wrap", "--no-push")
    repo.floppy("update", "salary", "More", "--name", "pay", "--description", "Raised")
    repo.floppy("forget", "pay")
    repo.floppy("wrap")
    assert "budget" in (sent := everything_in(origin)) and "salary" not in sent and "thousand" not in sent


@pytest.mark.parametrize(
    "steps",
    [
        ["floppy forget salary", "add -A", "commit -q --amend --no-edit"],
        ["add app.py", "commit -q --amend --no-edit", "floppy forget salary"],
        ["reset -q --soft HEAD~", "floppy update salary --scope private", "add -A", "commit -qC ORIG_HEAD"],
        ["add app.py", "commit -q --fixup HEAD", "floppy forget salary"],
        [
            "branch old",
            "reset -q --keep HEAD~",
            "merge -q --squash old",
            "floppy forget salary",
            "add -A",
            "commit -q --no-edit",
        ],
    ],
    ids=["amended away", "amended with code", "reused", "fixup", "squashed"],
)
def test_a_wraps_message_does_not_outlast_its_note(repo, origin, steps):
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push", "-m", "The lead earns ninety")
    repo.write("app.py", "code")
    for step in steps:
        repo.git(*step.split())
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert "app.py" in origin.files("main") and "ninety" not in everything_in(origin).lower()


def test_a_message_that_every_wrap_has_holds_nothing_back(repo, origin):
    for name in ("salary", "lunch"):
        repo.floppy("remember", f"About {name}", "--name", name)
        repo.floppy("wrap", "--no-push", "-m", "Save notes")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    wrap_note(repo, "vpn", "A fact.", "-m", "Save notes")
    assert origin.git("log", "-1", "--format=%s", "main") == "Save notes"


def test_an_amended_wrap_does_not_name_a_focus_that_became_private(repo):
    repo.floppy("focus", "new", "layoffs", "Plan them")
    repo.floppy("wrap", "--no-push")
    (repo / MEMORY / "private").mkdir()
    (repo / MEMORY / "focus").rename(repo / MEMORY / "private/focus")
    repo.add_note("other")
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_sync_does_not_send_a_wrapped_draft_that_was_deleted_by_hand(layout):
    project, remote = layout
    project.floppy("wrap")
    project.floppy("remember", "Ninety thousand", "--name", "salary")
    project.floppy("wrap", "--no-push")
    (project.real() / "salary.md").unlink()
    assert "made-private" in project.floppy("sync", "--json", code=3).rules()
    project.floppy("wrap")
    assert "thousand" not in everything_in(remote)


def test_a_published_note_can_be_forgotten_recovered_and_forgotten_again(repo, origin):
    repo.add_note("vpn")
    repo.floppy("wrap")
    repo.floppy("forget", "vpn")
    repo.commit()
    repo.floppy("recover", "vpn")
    repo.floppy("forget", "vpn")
    repo.floppy("wrap")
    assert f"{MEMORY}/.archive/vpn.md" in origin.files("main")


@pytest.mark.parametrize(("team", "own"), [("upstream", "origin"), ("team", "backup")])
def test_what_only_ones_own_remote_has_can_still_be_kept_from_the_team(repo, world, origin, team, own):
    repo.floppy("wrap")
    repo.git("remote", "rename", "origin", team)
    repo.git("remote", "add", own, world.remote("own").path)
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.git("push", "-qu", own, "main")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert "[made-private]" in repo.run("git", "push", team, "main", code=1).err
    assert "thousand" not in everything_in(origin)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_committed_link_does_not_send_the_first_name_of_a_note_that_never_was(repo, origin, by_hand):
    repo.add_note("budget")
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.append(f"{MEMORY}/budget.md", "See [[salary]].\n")
    repo.git("commit", "-qam", "Notes")
    if by_hand:
        repo.write(f"{MEMORY}/private/pay.md", repo.read(f"{MEMORY}/salary.md").replace("salary", "pay"))
        (repo / MEMORY / "salary.md").unlink()
        repo.floppy("index")
    else:
        repo.floppy("update", "salary", "--name", "pay")
        repo.floppy("update", "pay", "--scope", "private")
    assert "made-private" in repo.run("git", "push", code=1).err
    repo.floppy("wrap")
    assert "salary" not in everything_in(origin)


@pytest.mark.parametrize("is_deleted", [True, False])
def test_wrap_folds_away_what_the_user_committed_and_then_deleted_or_replaced(repo, origin, is_deleted):
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety thousand", "--key", "pay")
    repo.commit()
    if is_deleted:
        repo.git("rm", "-q", f"{MEMORY}/pay.md")
        repo.floppy("index")
        repo.commit()
    else:
        repo.floppy("remember", "Ask the lead", "--key", "pay", "--replace")
    wrap_note(repo, "other")
    assert "other" in everything_in(origin) and "thousand" not in everything_in(origin)


def test_an_amended_wrap_does_not_send_a_notes_first_name(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("remember", "Lunch is at noon", "--name", "lunch")
    repo.floppy("wrap", "--no-push")
    for step in ("salary --name pay", "pay --scope private"):
        repo.floppy("update", *step.split())
        repo.git("add", "-A")
        repo.git("commit", "-q", "--amend", "--no-edit")
    assert "[made-private]" in repo.run("git", "push", code=1).err


@pytest.mark.parametrize("words", ["See [[lead-pay]]", "Follows lead-pay.", "Cf. .agent-memory/lead-pay.md"])
def test_no_wraps_message_names_a_note_that_was_taken_back(repo, origin, words):
    repo.floppy("remember", "Ninety thousand", "--name", "lead-pay")
    repo.floppy("wrap", "--no-push")
    wrap_note(repo, "lunch", "At noon.", "--no-push", "-m", words)
    repo.floppy("update", "lead-pay", "--scope", "private")
    assert "lead-pay" in repo.floppy("wrap", "-m", words, code=1).err
    repo.floppy("wrap", "-m", "Pay the lead")
    assert "lunch" in everything_in(origin) and "lead-pay" not in everything_in(origin)


def test_a_wraps_list_of_files_is_known_under_another_subject(repo, origin):
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.floppy("forget", "salary")
    repo.write("app.py", "code")
    repo.commit(f"Add the app\n\n{repo.git('log', '-1', '--format=%b')}", "--amend")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert "Add the app" in everything_in(origin) and "salary" not in everything_in(origin)


@pytest.mark.parametrize("backup", ["origin", "a second push URL"])
def test_a_backup_does_not_make_a_note_published_once_the_team_has_moved_on(repo, world, origin, backup):
    repo.floppy("wrap")
    wrap_note(teammate(world, origin), "lunch")
    spare = world.remote("spare").path
    if backup == "origin":
        repo.git("remote", "rename", "origin", "team")
        repo.git("remote", "add", "origin", spare)
    for url in (origin.path, spare) if backup != "origin" else ():
        repo.git("remote", "set-url", "--add", "--push", "origin", url)
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.run("git", "push", "-q", "origin", "main", code=None)
    if backup == "origin":
        repo.git("pull", "-q", "--rebase")
    assert "/private/" in repo.floppy("forget", "salary", "--json").json["path"]


def test_a_replaced_value_is_held_back_like_a_superseded_note(repo, origin):
    repo.floppy("wrap")
    for value in ("Ninety thousand", "Ask the lead"):
        repo.floppy("remember", value, "--key", "pay", "--replace")
        repo.floppy("wrap", "--no-push")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap")
    assert "Ask the lead" in everything_in(origin) and "thousand" not in everything_in(origin)


@pytest.mark.parametrize("copy", ["MEMORY.md.bak", "MEMORY.bak"])
def test_an_editors_copy_of_the_index_does_not_send_the_pointer(repo, copy):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.write(f"{MEMORY}/{copy}", repo.read(f"{MEMORY}/MEMORY.md"))
    repo.floppy("update", "salary", "--scope", "private")
    repo.git("add", "-A")
    assert copy in repo.run("git", "commit", "-m", "Work", code=1).err


@pytest.mark.parametrize("mention", ["https://example.com/o/r/blob/main/{}", "`{}`"])
def test_its_path_does_not_leave_in_a_url_or_as_code(repo, mention):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("remember", f"Budgets.\n\nSee {mention.format(f'{MEMORY}/salary.md')}", "--name", "budget")
    repo.floppy("forget", "salary")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_its_words_on_the_line_of_another_pointer_are_refused(repo):
    repo.floppy("remember", "Use make", "--name", "make")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.write(
        f"{MEMORY}/MEMORY.md", "- [make](make.md) — how to build; [pay](salary.md) — the lead earns most\n"
    )
    repo.floppy("update", "salary", "--scope", "private")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


@pytest.mark.parametrize(("description", "stays"), [("Zebra charges 12k", False), ("Whom we buy from", True)])
def test_a_description_that_tells_of_a_replaced_value_goes_with_it(repo, origin, description, stays):
    repo.floppy("remember", "It is Zebra, at 12k", "--key", "supplier", "--description", description)
    repo.floppy("wrap", "--no-push")
    reply = repo.floppy("remember", "Ask purchasing", "--key", "supplier", "--replace")
    repo.floppy("wrap")
    assert (description in everything_in(origin)) == stays != (description in reply.err)


def test_a_squash_may_list_a_focus_that_the_remote_has_had(repo, origin):
    repo.floppy("focus", "new", "mine", "My own", "--scope", "private")
    repo.git("switch", "-qc", "feature")
    repo.floppy("focus", "new", "billing", "Invoices")
    repo.floppy("wrap")
    repo.git("rm", "-rq", f"{MEMORY}/focus/billing")
    wrap_note(repo, "make")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "feature")
    repo.git("commit", "-q", "--no-edit")
    repo.git("push", "-q")
    assert origin.head("main") == repo.head()


@pytest.mark.parametrize(
    ("path", "link"),
    [
        ("AGENTS.md", "[[salary]]"),
        ("AGENTS.md", f"[it]({MEMORY}/private/salary.md)"),
        (f"{MEMORY}/make.md", "<!-- [[salary]] -->"),
    ],
)
def test_a_link_that_lint_does_not_read_is_refused_while_the_note_is_private(repo, path, link):
    wrap_note(repo, "make")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.append(path, f"See {link}\n")
    repo.floppy("update", "salary", "--scope", "private")
    assert repo.floppy("wrap", "--all", "--json", code=1).rules() == ["made-private"]


def test_a_link_in_an_earlier_commit_is_refused_while_the_note_is_private(repo):
    wrap_note(repo, "make")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.append(f"{MEMORY}/make.md", "See [[salary]]\n")
    repo.git("commit", "-qam", "Link")
    repo.floppy("update", "salary", "--scope", "private")
    repo.commit("Unlink")
    assert "[made-private]" in repo.run("git", "push", code=1).err


def test_a_short_value_is_held_back_until_it_is_given_again(repo):
    repo.floppy("remember", "90k", "--key", "pay")
    repo.floppy("wrap", "--no-push")
    repo.floppy("remember", "Ask HR", "--key", "pay", "--replace")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("remember", "90k", "--key", "pay", "--replace")
    repo.git("push", "-q")


@pytest.mark.parametrize("named", ["[[lead-salary]]", "lead-salary"])
def test_a_squash_takes_its_name_out_of_a_users_message(repo, origin, named):
    repo.floppy("remember", "Ninety thousand", "--name", "lead-salary")
    repo.write("payroll.py", "code\n")
    repo.commit(f"Add the pay-run, see {named}")
    repo.floppy("update", "lead-salary", "--scope", "private")
    repo.floppy("wrap", "--squash", "--push-code")
    assert leaked(origin) == [] and "Add the pay-run, see" in everything_in(origin)


def test_a_fold_drops_the_message_of_another_wrap_that_has_its_name(repo, origin):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.floppy("remember", "Use make", "--name", "make")
    repo.floppy("wrap", "--no-push", "-m", "Build notes; the salary is settled")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert leaked(origin) == []


def test_its_name_does_not_stay_in_an_unpushed_pointer_that_is_out_of_date(repo, origin):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("remember", "Budget in May, see [[salary]]", "--name", "budget")
    repo.floppy("wrap", "--no-push")
    repo.write(f"{MEMORY}/budget.md", repo.read(f"{MEMORY}/budget.md").replace("May", "June"))
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert leaked(origin) == []


def test_a_message_about_taking_it_back_may_not_have_its_name(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("remember", "Use make", "--name", "make")
    repo.floppy("forget", "salary")
    assert "salary" in repo.floppy("wrap", "-m", "Forget the salary", code=1).err
    repo.floppy("wrap", "-m", "Note how to build the app that pays a salary")


def test_a_note_that_came_and_went_by_hand_is_not_pushed(repo, origin):
    repo.add_note("salary", "Ninety thousand")
    repo.write("app.py", "code\n")
    repo.commit("Add the app, and what the salary is")
    repo.git("rm", "-q", f"{MEMORY}/salary.md")
    repo.floppy("index")
    repo.commit("Tidy")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert "thousand" not in everything_in(origin) and "app.py" in everything_in(origin)


def test_the_label_of_a_reference_link_does_not_keep_its_name(repo, origin):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("remember", "Budgets.\n\nSee [salary][1].\n\n[1]: salary.md", "--name", "budget")
    repo.floppy("remember", r"Read [the \[x\] note](salary.md) first")
    repo.floppy("update", "salary", "--scope", "private")
    repo.floppy("wrap")
    assert leaked(origin) == []


def test_an_editors_swap_file_of_it_is_refused(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    (repo.real() / ".salary.md.swp").write_bytes(b"\0\xff\0Ninety thousand")
    repo.floppy("forget", "salary")
    repo.git("add", "-A")
    assert "[made-private]" in repo.run("git", "commit", "-m", "Work", code=1).err


@pytest.mark.parametrize("way", ["by hand", "by the verb"])
def test_a_link_does_not_keep_the_first_name_of_a_note_that_was_never_committed(repo, origin, way):
    repo.write(f"{MEMORY}/salary.md", note_text("Lead pay", "Ninety thousand", description="What he gets"))
    repo.append(f"{MEMORY}/MEMORY.md", "- [Lead pay](salary.md) — in other words\n")
    repo.floppy("remember", "Budgets.\n\nSee [[salary]].", "--name", "budget")
    folder = repo.real(f"{MEMORY}/private") if way == "by hand" else repo.real()
    folder.mkdir(parents=True, exist_ok=True)
    (repo.real() / "salary.md").rename(folder / "mine.md")
    repo.floppy("index")
    if way == "by the verb":
        repo.floppy("update", "mine", "--scope", "private")
    repo.floppy("wrap")
    assert leaked(origin) == []


def test_a_focus_that_came_and_went_by_hand_is_not_published(repo, origin):
    repo.floppy("focus", "new", "salary", "Ninety thousand")
    repo.commit("Plan")
    repo.git("rm", "-rq", f"{MEMORY}/focus/salary")
    wrap_note(repo, "make")
    assert leaked(origin) == []


def test_a_wraps_message_does_not_name_a_private_focus(repo):
    repo.floppy("focus", "new", "lead-salary", "Ninety thousand", "--scope", "private")
    repo.floppy("remember", "Use make", "--name", "make")
    assert "lead-salary" in repo.floppy("wrap", "-m", "Learned in lead-salary", code=1).err


def test_what_is_nested_below_its_pointer_after_a_blank_line_goes_with_it(repo, origin):
    wrap_note(repo, "make")
    repo.floppy("remember", "The pay", "--name", "salary")
    repo.append(f"{MEMORY}/MEMORY.md", "\n  - Ninety thousand\n")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert leaked(origin) == []
    repo.floppy("recover", "salary")
    assert "\n  - Ninety thousand\n" in repo.read(f"{MEMORY}/MEMORY.md")


def test_a_link_does_not_outlast_a_note_that_a_users_commit_deleted(repo, origin):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("remember", "Budgets.\n\nSee [[salary]].", "--name", "budget")
    repo.floppy("wrap", "--no-push")
    repo.git("rm", "-q", f"{MEMORY}/salary.md")
    repo.write(f"{MEMORY}/MEMORY.md", "- [budget](budget.md) — Budgets.\n")
    repo.git("commit", "-qam", "Tidy")
    assert "made-private" in repo.floppy("wrap", "--json", code=3).rules()
    assert leaked(origin) == []


def test_its_name_does_not_stay_in_a_pointer_of_another_worktree(repo, origin):
    wrap_note(repo, "make")
    repo.git("switch", "-qc", "feature")
    worktree = repo.worktree("trunk", "main")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    worktree.floppy("remember", "Budgets, see [[salary]]", "--name", "budget")
    repo.floppy("forget", "salary")
    worktree.write(
        f"{MEMORY}/budget.md", worktree.read(f"{MEMORY}/budget.md").replace(", see [[salary]]", "")
    )
    worktree.git("add", "-A")
    assert "[made-private]" in worktree.run("git", "commit", "-m", "Budgets", code=1).err
    worktree.floppy("wrap")
    assert leaked(origin) == [] and "Budgets" in everything_in(origin)


def test_a_link_that_was_pasted_from_another_folder_is_refused(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.append(STATUS, "See [why](salary.md).\n")
    repo.floppy("forget", "salary")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_a_note_that_was_taken_out_of_git_is_not_published(repo, origin):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.git("rm", "-q", "--cached", f"{MEMORY}/salary.md")
    repo.append(".git/info/exclude", "salary.md\n")
    assert "ignored" in repo.floppy("wrap", "--json", code=1).rules()
    repo.write(f"{MEMORY}/MEMORY.md", "# Memory index\n")
    repo.git("commit", "-qam", "Keep it here")
    wrap_note(repo, "make")
    assert leaked(origin) == []


@pytest.mark.parametrize("way", ["wrap", "git"])
def test_a_note_is_not_published_for_being_at_the_url_that_was_cloned(repo, origin, way):
    repo.floppy("wrap")
    repo.git("switch", "-qc", "task")
    repo.floppy("remember", "The lead earns ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    agent = repo.machine.clone(repo, "agent")
    agent.git("remote", "set-url", "origin", origin.path)
    agent.floppy("init")
    agent.floppy("hooks", "install")
    assert "/private/" in agent.floppy("forget", "salary", "--json").json["path"]
    agent.floppy("remember", "A fact", "--name", "fact")
    if way == "git":
        assert "[made-private]" in agent.run("git", "push", "origin", "HEAD:other", code=1).err
        agent.floppy("wrap", "--squash", "--no-push")
        agent.git("push", "-q", "origin", "HEAD:other")
    else:
        agent.floppy("wrap", "--branch", "other")
    assert leaked(origin) == [] and f"{MEMORY}/fact.md" in origin.files("other")


@pytest.mark.parametrize(
    ("kind", "path", "link"),
    [
        ("repo", "docs/plan.md", f"[pay](../{MEMORY}/salary.md)"),
        ("stored", "docs/plan.md", f"`{MEMORY}/salary.md`"),
        ("stored", "docs/plan.md", "[[salary]]"),
        ("repo", f"{STATUS}.bak", "[[salary]]"),
    ],
)
def test_a_link_to_it_in_a_document_of_ones_own_is_not_pushed(request, origin, kind, path, link):
    project = request.getfixturevalue(kind)
    project.floppy("remember", "The lead earns ninety thousand", "--name", "salary")
    project.write(path, f"See {link}.\n")
    project.git("add", path)
    project.git("commit", "-qm", "Plan")
    project.floppy("forget", "salary")
    refusal = project.run("git", "push", code=1).err
    assert "[made-private]" in refusal and "that file is yours" in refusal and leaked(origin) == []


def test_other_links_in_a_document_of_ones_own_are_pushed(repo, origin):
    repo.floppy("wrap")
    repo.floppy("remember", "Short answers", "--name", "style", "--scope", "private")
    repo.floppy("remember", "Ninety", "--name", "salary")
    repo.floppy("forget", "salary")
    repo.write("docs/salary.md", "How it is worked out.\n")
    repo.write(
        "docs/plan.md", f"See [[salary]], [[style]], {MEMORY}/private/style.md and {MEMORY}/MEMORY.md.\n"
    )
    repo.commit("Plan")
    repo.git("push", "-q")
    assert "docs/plan.md" in origin.files("main")


@pytest.mark.parametrize("way", ["forgotten", "made private by hand"])
def test_its_first_name_is_held_back_after_a_rename_by_hand_before_any_commit(layout, way):
    project, remote = layout
    project.floppy("remember", "Ninety", "--name", "wages")
    project.floppy("remember", "Budgets are set in May, see [[wages]]", "--name", "budget")
    first, index = project.real() / "wages.md", project.real() / "MEMORY.md"
    project.write(project.real() / "salary.md", first.read_text().replace("wages", "salary"))
    first.unlink()
    index.write_text("".join(x for x in index.read_text().splitlines(True) if "(wages.md)" not in x))
    WAYS[way](project)
    if (refused := project.floppy("wrap", code=None)).code:
        assert "budget.md" in refused.err and "[made-private]" in refused.err
    assert leaked(remote) == []


@pytest.mark.parametrize("take_back", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize("message", ["Freeze hiring, see [[salary]]", "Keep the salary private"])
def test_a_commit_of_code_alone_may_not_name_it(layout, origin, take_back, message):
    project, _ = layout
    project.floppy("remember", "Ninety", "--name", "salary")
    project.append("app.py", "more\n")
    project.git("commit", "-qm", message, "app.py")
    take_back(project)
    assert "[made-private]" in project.run("git", "push", code=1).err and leaked(origin) == []


@pytest.mark.parametrize("way", ["made private", "made private by hand", "forgotten"])
def test_a_users_message_does_not_outlast_the_note_that_was_amended_out(repo, origin, way):
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety", "--name", "salary")
    repo.append("app.py", "more\n")
    repo.commit("Record the salary")
    WAYS[way](repo)
    repo.git("checkout", "origin/main", "--", f"{MEMORY}/MEMORY.md")
    repo.git("commit", "-qa", "--amend", "--no-edit")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert leaked(origin) == [] and "Record the …" in everything_in(origin)


def test_a_commit_of_code_may_share_its_name(repo, origin):
    repo.floppy("remember", "Ninety", "--name", "salary")
    repo.floppy("forget", "salary")
    repo.append("app.py", "more\n")
    repo.commit("Remove the salary column\n\nNote that it is unused.")
    repo.git("push", "-q")
    assert "Remove the salary column" in everything_in(origin)


def test_a_squash_takes_a_private_focus_out_of_a_users_message(repo, origin):
    repo.floppy("wrap")
    repo.write(f"{MEMORY}/focus/salary/FOCUS.md", "Go through the figures.\n")
    repo.append("app.py", "more\n")
    repo.commit("Start on salary")
    (private := repo.real(f"{MEMORY}/private") / "focus").mkdir(parents=True)
    (repo / MEMORY / "focus/salary").rename(private / "salary")
    repo.floppy("wrap", "--squash", "--push-code")
    assert leaked(origin) == [] and "Start on …" in everything_in(origin)


@pytest.mark.parametrize("link", ["`[[salary]]`", "this:\n```\n[[salary]]\n```"])
def test_a_link_to_it_that_is_set_as_code_is_refused(repo, link):
    repo.floppy("remember", "Ninety", "--name", "salary")
    repo.floppy("remember", f"Budgets follow {link}", "--name", "budget")
    repo.floppy("forget", "salary")
    assert "[made-private]" in repo.floppy("wrap", code=1).err


@pytest.mark.parametrize("is_recovered", [False, True])
def test_a_users_message_does_not_quote_it(repo, origin, is_recovered):
    repo.floppy("remember", "The lead earns ninety thousand.", "--name", "pay")
    repo.append("app.py", "more\n")
    repo.commit("Add payroll\n\nRecord that the lead earns ninety thousand")
    repo.floppy("forget", "pay")
    if is_recovered:
        repo.floppy("recover", "pay")
    repo.floppy("wrap", "--squash", "--push-code")
    messages = origin.git("log", "--format=%B")
    assert "Add payroll" in messages and ("ninety" in messages) == is_recovered


def test_a_name_is_not_made_from_the_path_of_another_note(repo):
    assert repo.floppy("remember", f"See {MEMORY}/salary.md first", "--json").json["id"] == "see-first"


@pytest.mark.parametrize("amend", [(), ("--amend", "--no-edit")])
def test_a_users_change_of_the_settings_stays_theirs_through_a_squash(repo, origin, amend):
    repo.floppy("wrap")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.floppy("wrap", "--no-push")
    repo.append(".floppy/config", "# an experiment\n")
    repo.git("commit", "-qa", *(amend or ("-m", "WIP do not push")))
    repo.floppy("forget", "salary")
    repo.floppy("remember", "A fact")
    assert "wait behind" in repo.floppy("wrap", "--squash").out
    assert "experiment" not in everything_in(origin)


@pytest.mark.parametrize("place", [":12", ":12-14", "?plain=1#L3"])
def test_a_link_to_a_place_in_it_follows_it_and_goes_with_it(repo, origin, place):
    repo.floppy("remember", "Ninety", "--name", "wages")
    repo.floppy("remember", f"Budgets.\n\nSee [this](wages.md{place}).", "--name", "budget")
    repo.floppy("update", "wages", "--name", "salary")
    assert f"[this](salary.md{place})" in text_of(repo, "budget")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert leaked(origin) == []


def test_a_new_copy_of_a_note_that_was_made_private_is_refused(repo):
    repo.floppy("remember", "The lead earns ninety thousand", "--name", "salary")
    repo.write(f"{MEMORY}/salary-copy.md", repo.read(f"{MEMORY}/salary.md"))
    repo.floppy("update", f"{MEMORY}/salary.md", "--scope", "private")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


@pytest.mark.parametrize("way_out", ["forget the episode", "recover the note"])
def test_the_episode_of_a_distilled_note_does_not_send_its_words(repo, origin, way_out):
    lesson = ("--lesson", "The lead earns ninety thousand", "--scope", "project")
    episode = repo.floppy("episode", "--task", "Plan", "--outcome", "pass", *lesson, "--json").json["id"]
    repo.floppy("distill", "--accept", episode, "--name", "salary")
    repo.floppy("forget", "salary")
    assert f"git floppy forget {episode}" in repo.floppy("wrap", code=1).err
    repo.floppy(
        *{"forget the episode": ("forget", episode), "recover the note": ("recover", "salary")}[way_out]
    )
    repo.floppy("wrap")
    assert bool(leaked(origin)) == (way_out == "recover the note")


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_archive_of_format_1_does_not_send_a_note_that_was_never_published(repo, origin, is_committed):
    repo.add_note("budget")
    repo.floppy("wrap")
    repo.write(f"{MEMORY}/.archive/salary.md", note_text("salary", "Ninety thousand"))
    if is_committed:
        repo.commit()
    refusal = repo.floppy("wrap", code=3 if is_committed else 1).err
    assert "git floppy recover salary && git floppy forget salary" in refusal
    repo.floppy("recover", "salary")
    repo.floppy("forget", "salary")
    repo.floppy("wrap")
    assert leaked(origin) == []


def test_another_projects_link_does_not_send_the_name_of_a_common_note(stored, store):
    blog = stored.machine.new_repo("blog")
    blog.floppy("init", "--memory-repo", store.path, "--memory-key", "blog")
    stored.floppy("remember", "Ninety thousand", "--name", "salary", "--scope", "common/shared")
    stored.floppy("update", "common/shared/salary", "--scope", "private")
    blog.add_note("budget", "See [[salary]]", folder=blog.real(f"{MEMORY}/common/shared"))
    assert "made-private" in blog.floppy("wrap", "--json", code=1).rules() and leaked(store) == []
    stored.floppy("update", "private/salary", "--scope", "common/shared")
    blog.floppy("wrap")


@pytest.mark.parametrize("team", ["upstream", "team"])
def test_the_remote_that_main_pulls_from_is_no_fork_of_ones_own(repo, world, origin, team):
    repo.floppy("wrap")
    repo.git("remote", "rename", "origin", team)
    repo.git("remote", "add", "origin", world.remote("own").path)
    repo.git("config", "remote.pushDefault", team)
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.commit()
    repo.git("push", "-q", "origin", "main")
    repo.floppy("forget", "salary")
    repo.floppy("wrap", "--no-push")
    assert "[made-private]" in repo.run("git", "push", code=1).err and leaked(origin) == []


@pytest.mark.parametrize(
    "pointer", ["- [Ninety thousand](pay.md) — Pay", "- [Pay](pay.md) — Pay\n  ninety thousand since May"]
)
def test_a_pointer_in_other_words_does_not_keep_a_replaced_value(repo, origin, pointer):
    repo.floppy("remember", "Ninety thousand", "--key", "pay", "--description", "Pay")
    repo.write(f"{MEMORY}/MEMORY.md", f"# Memory\n\n{pointer}\n")
    assert "gave way" in repo.floppy("remember", "Ask HR", "--key", "pay", "--replace").text
    repo.floppy("wrap")
    assert leaked(origin) == [] and "(pay.md)" in origin.show(f"{MEMORY}/MEMORY.md", "main")


@pytest.mark.parametrize("path", [f"{MEMORY}/MEMORY.md", f"{MEMORY}/budget.md", STATUS])
def test_its_bare_file_name_is_refused_unless_the_code_has_such_a_file(repo, origin, path):
    wrap_note(repo, "budget")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    repo.append(path, "\nSee `team/salary.md`.\n")
    repo.floppy("forget", "salary")
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()
    repo.write("team/salary.md", "Public bands\n")
    repo.floppy("wrap")


def test_saying_it_again_in_private_names_the_shared_note(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    assert "git floppy forget salary" in repo.floppy("remember", "Ninety thousand", "--scope", "private").text


@pytest.mark.parametrize("options", [(), ("--purge",)])
def test_a_note_that_is_shared_does_not_name_a_private_one_that_is_gone(repo, origin, options):
    repo.floppy("remember", "Ninety thousand", "--name", "salary", "--scope", "private")
    repo.floppy("remember", "Set in May, see [[salary]]", "--name", "budget", "--scope", "private")
    repo.floppy("forget", "private/salary", *options)
    repo.floppy("update", "private/budget", "--scope", "project")
    repo.floppy("wrap")
    assert leaked(origin) == [] and "Set in May" in everything_in(origin)


def test_a_note_that_was_only_staged_is_not_in_the_next_wraps_message(layout):
    project, remote = layout
    project.floppy("remember", "Ninety thousand", "--name", "salary", "--half", "hr")
    project.floppy("remember", "Ask the lead", "--name", "budget", "--half", "hr")
    holder_of(project).git("add", "--intent-to-add", ".")  # as a killed wrap leaves it
    project.floppy("forget", "salary")
    project.floppy("wrap")
    assert leaked(remote) == []


def test_the_new_value_of_a_private_key_is_private(repo, origin):
    repo.floppy("remember", "Ninety an hour", "--key", "rate", "--scope", "private")
    repo.floppy("remember", "Seventy an hour", "--key", "rate", "--replace")
    repo.floppy("wrap")
    assert repo.floppy("list", "--ids").out == "private/rate\n" and "Seventy" not in everything_in(origin)


@pytest.mark.parametrize(
    "link",
    [
        "[zebra]\n\n[zebra]: zebra.md",
        "[[zebra#Okapi is let go]]",
        "[the plan](zebra.md#okapi-is-let-go)",
        '[the plan](zebra.md "Okapi is let go")',
        "[the other\nplan](zebra.md)",
    ],
)
@pytest.mark.parametrize("step", ["remember Wages --supersedes zebra", "update zebra --scope private"])
def test_no_part_of_a_link_tells_of_its_note(repo, origin, link, step):
    repo.floppy("remember", "Staff\n\n## Okapi is let go\n\nIn March.", "--name", "zebra")
    repo.add_note("budget", f"See {link}")
    repo.floppy(*step.split())
    repo.floppy("wrap")
    assert not re.search("zebra|okapi", everything_in(origin), re.IGNORECASE)


def test_a_path_in_a_watched_file_of_any_kind_is_refused(repo):
    repo.floppy("remember", "Ninety thousand", "--name", "zebra")
    repo.write("docs/guide.rst", f"See `pay <../{MEMORY}/zebra.md>`_\n")
    repo.floppy("forget", "zebra")
    assert "made-private" in repo.floppy("wrap", "--all", "--json", code=1).rules()


def test_an_uncommitted_edit_in_another_worktree_is_held_once_its_note_is_private(repo):
    repo.floppy("remember", "Hiring is open", "--name", "hiring")
    repo.floppy("wrap")
    feature = repo.worktree("feature")
    feature.floppy("update", "hiring", "Okapi is let go in March")
    repo.floppy("update", "hiring", "--scope", "private")
    assert "made-private" in feature.floppy("wrap", "--json", code=1).rules()


@pytest.mark.parametrize("step", ["update plan --scope private", "forget plan --purge"])
def test_an_episode_that_says_more_than_its_note_is_held(repo, step):
    lesson = "Okapi is let go in March."
    repo.floppy(
        "episode",
        "--task",
        "Rota",
        "--outcome",
        "pass",
        "--lesson",
        f"{lesson} Plan for it.",
        "--scope",
        "project",
    )
    (episode,) = repo.floppy("distill", "--json").json["episodes"]
    repo.floppy("distill", "--accept", episode["id"], "--name", "plan", "--text", lesson)
    repo.floppy(*step.split())
    assert "this episode has words" in repo.floppy("wrap", code=1).err


@pytest.mark.parametrize(
    "fact", ["Okapi goes when `make fire` runs", "Okapi is let go, " + "and so on " * 20]
)
@pytest.mark.parametrize("step", ["forget plan", "remember Stay --supersedes plan"])
@pytest.mark.parametrize("shape", ["{link} — {hook}", "| {link} | {hook} | open |"])
def test_a_copy_of_a_pointer_loses_its_hook(repo, origin, fact, step, shape):
    repo.floppy("remember", fact, "--name", "plan")
    link, _, hook = repo.read(f"{MEMORY}/MEMORY.md").rstrip().rpartition("\n- ")[2].partition(" — ")
    repo.add_note("hiring", shape.format(link=link, hook=hook))
    repo.floppy(*step.split())
    repo.floppy("wrap")
    assert "Okapi" not in everything_in(origin)


def test_a_bare_file_name_does_not_stop_a_note_from_becoming_private(repo):
    repo.floppy("remember", "Okapi is let go", "--name", "plan")
    repo.floppy("remember", "Read plan.md first, see [[plan]]")
    repo.floppy("update", "plan", "--scope", "private")
    assert repo.floppy("list", "--ids").out.split() == ["private/plan", "read-first-see"]
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


@pytest.mark.parametrize(
    "link", ["- [plan](plan.md) — Okapi is let go", "[[plan#Okapi is]]", "[why Okapi is let go](plan.md)"]
)
@pytest.mark.parametrize("step", ["forget plan", "forget plan --purge", "remember Stay --key plan --replace"])
def test_a_link_to_a_published_note_tells_nothing_of_its_draft(repo, origin, link, step):
    repo.floppy("remember", "Hiring is open", "--key", "plan")
    repo.floppy("wrap")
    repo.floppy("update", "plan", "Okapi is let go")
    repo.add_note("hiring", link)
    repo.floppy(*step.split())
    repo.floppy("wrap")
    assert "Okapi" not in everything_in(origin) and "plan" in origin.show(f"{MEMORY}/hiring.md", "main")


def test_a_name_is_held_without_its_type_too(repo):
    repo.add_note("project_zebra", "Okapi is let go")
    repo.floppy("forget", "project_zebra")
    repo.add_note("hiring", "See [[zebra]]")
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


@pytest.mark.parametrize("path", ["docs/statuses/NOW.md", "README.md"])
def test_a_committed_link_that_quotes_a_draft_is_held_until_that_is_shared(repo, origin, path):
    repo.floppy("remember", "Hiring is open", "--name", "plan")
    repo.floppy("wrap")
    repo.floppy("update", "plan", "Okapi is let go in March")
    repo.append(path, f"See [Okapi is let go]({MEMORY}/plan.md)\n")
    repo.git("add", path)
    repo.git("commit", "-qm", "Plans")
    repo.floppy("forget", "plan")
    assert "this quotes a draft" in repo.run("git", "push", code=1).err
    repo.floppy("recover", "plan")
    repo.git("push", "-q")


@pytest.mark.parametrize("line", ["- [[plan]] — Okapi is let go (new)", "- Okapi is let go ([[plan]])"])
def test_a_description_beside_a_link_that_was_taken_out_is_refused(repo, line):
    repo.floppy("remember", "Okapi is let go", "--name", "plan")
    repo.append("docs/statuses/NOW.md", f"{line}\n")
    repo.floppy("update", "plan", "--scope", "private")
    assert "this quotes a draft" in repo.floppy("wrap", code=1).err


@pytest.mark.parametrize("step", ["forget vpn", "remember Bastion --supersedes vpn"])
@pytest.mark.parametrize("is_published", [False, True])
def test_a_label_keeps_the_words_that_its_note_never_had(repo, origin, step, is_published):
    repo.floppy("remember", "Connect first", "--name", "vpn")
    if is_published:
        repo.floppy("wrap")
    repo.floppy("update", "vpn", "Use the okapi tunnel")
    repo.add_note("release", "First [[vpn|use the okapi tunnel and ask Ann]], then tag")
    repo.floppy(*step.split())
    repo.floppy("wrap", code=0 if is_published else 1)
    assert "and ask Ann" in text_of(repo, "release")
    assert "okapi" not in text_of(repo, "release") + everything_in(origin)
