"""What came with a note, and outlasts it: its attachment, its title in a hook, a commit's message."""

import pytest

from support.sandbox import MEMORY, Checkout, note_text
from support.scenes import INDEX, everything_in, holder_of, teammate, token


@pytest.mark.parametrize("step", ["update pay --scope private", "forget pay", "forget pay --purge"])
def test_a_file_that_only_a_retracted_note_linked_to_is_held_back(layout, step):
    project, remote = layout
    project.floppy("remember", "See ![all](pay.png) and ![the logo](logo.png)", "--name", "pay")
    project.floppy("remember", "Ours is ![this](logo.png)", "--name", "brand")
    for name in ("pay", "logo"):
        (project.real() / f"{name}.png").write_bytes(b"\x89PNG\xff")
    project.floppy("wrap", "--no-push")
    project.floppy(*step.split())
    assert project.floppy("wrap", "--json", code=3).rules() == ["made-private", "unpublished"]
    (project.real() / "pay.png").unlink()
    project.floppy("wrap")
    assert "pay.png" not in everything_in(remote) and "logo.png" in everything_in(remote)


@pytest.mark.parametrize(
    "steps", [("forget pay", "recover pay"), ("update pay --scope private", "update pay --scope project")]
)
def test_it_goes_out_when_its_note_does(repo, origin, steps):
    repo.floppy("remember", "See [all](pay.csv)", "--name", "pay")
    repo.write(f"{MEMORY}/pay.csv", "lead,90\n")
    for step in (*steps, "wrap"):
        repo.floppy(*step.split())
    assert f"{MEMORY}/pay.csv" in origin.files("main")


@pytest.mark.parametrize("then", ["committed", "retitled by hand"])
def test_a_title_does_not_stay_in_the_hook_of_a_folder(repo, origin, then):
    repo.write(f"{MEMORY}/hr/a.md", note_text("Lead salary"))
    repo.write(f"{MEMORY}/hr/leave.md", note_text("leave", "Thirty days."))
    repo.write(f"{MEMORY}/hr/INDEX.md", "- [Lead salary](a.md) — pay\n- [leave](leave.md) — days\n")
    repo.append(INDEX, "- [hr](hr/INDEX.md) — Lead salary, leave\n")
    if then == "committed":
        repo.git("add", f"{MEMORY}/hr/leave.md")
        repo.write(f"{MEMORY}/hr/INDEX.md", "- [leave](leave.md) — days\n")
        repo.git("add", f"{MEMORY}/hr/INDEX.md")
        repo.git("commit", "-qam", "Work")
        repo.floppy("forget", "hr/a")
        assert "Lead salary" in repo.run("git", "push", code=1).err
    else:
        repo.write(f"{MEMORY}/hr/a.md", note_text("Pay"))
        repo.floppy("forget", "hr/a")
    repo.floppy("wrap", "--squash")
    assert "salary" not in everything_in(origin)


def test_a_secret_in_the_message_of_a_commit_that_wrap_would_push_is_refused(repo, origin):
    repo.floppy("remember", "The token was rotated", "--name", "rotated")
    repo.commit(f"Rotate to {token()}")
    refusal = repo.floppy("wrap", "--json", code=3)
    assert "secret" in refusal.rules() and token() not in refusal.text
    repo.floppy("wrap", "--squash")
    assert token() not in everything_in(origin) and "was rotated" in everything_in(origin)


@pytest.mark.parametrize("where", ["worktree", "main"])
@pytest.mark.parametrize("step", ["update pay --scope private", "forget pay", "forget pay --purge"])
def test_a_note_with_no_uid_is_held_back_on_both_sides_of_a_copy_from_main(repo, origin, where, step):
    worktree = repo.worktree("feature")
    repo.add_note("pay", "The lead earns 90k.")
    worktree.floppy("wrap", "--from-main", "--no-push")
    retracting, wrapping = (worktree, repo) if where == "worktree" else (repo, worktree)
    if where == "main":
        repo.write(f"{MEMORY}/pay.md", note_text("pay", "The lead earns 95k."))
    retracting.floppy(*step.split())
    assert "made-private" in wrapping.floppy("wrap", "--json", code=None).rules()
    assert "earns" not in everything_in(origin)


def test_a_spare_copy_of_a_purged_note_is_held_back(repo):
    repo.floppy("remember", "The lead earns 90k", "--name", "pay")
    repo.write(f"{MEMORY}/pay copy.md", repo.read(f"{MEMORY}/pay.md"))
    repo.floppy("forget", "pay", "--purge")
    assert set(repo.floppy("wrap", "--json", code=1).rules()) == {"made-private"}


def test_a_new_heading_that_only_had_the_note_and_has_its_name_is_refused(repo):
    repo.write(f"{MEMORY}/lead-pay.md", note_text("lead-pay", "Ninety"))
    repo.append(INDEX, "\n## Lead pay\n\n- [Lead pay](lead-pay.md) — how much\n\n## Later\n")
    repo.floppy("update", "lead-pay", "--scope", "private")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]
    repo.write(INDEX, repo.read(INDEX).replace("## Lead pay\n", ""))
    repo.floppy("wrap")


def test_a_secret_is_refused_as_the_value_of_a_key(repo):
    value = token()[4:]
    assert repo.floppy("remember", "--key", "db.password", value, "--json", code=1).rules() == ["secret"]
    repo.floppy("remember", "--key", "db.password", "It is in the vault")
    assert value not in repo.floppy("update", "db.password", value, code=1).text


@pytest.mark.parametrize("with_code", [False, True])
def test_accepting_a_removal_does_not_send_ones_draft(layout, world, origin, with_code):
    project, remote = layout
    project.floppy("remember", "Ask HR", "--name", "pay")
    project.floppy("wrap")
    other = teammate(world, origin)
    other.floppy("update", "pay", "--scope", "private")
    other.floppy("wrap")
    project.floppy("update", "pay", "The lead earns 90k")
    project.floppy("remember", "Lunch is at noon", "--name", "lunch")
    project.floppy("wrap", code=3)
    if with_code:
        project.write("app.py", "print(2)\n")
        project.commit()
    project.floppy("sync", "--keep", "theirs", f"{MEMORY}/pay.md", "--push-code")
    project.floppy("sync")
    assert "90k" not in everything_in(remote) and "noon" in everything_in(remote)
    assert project.floppy("list", "--ids").out == "lunch\n" and holder_of(project).git("status", "-s") == ""


def test_replacing_a_value_that_was_never_published_holds_back_its_drafts_on_other_branches(repo):
    worktree = repo.worktree("feature")
    repo.floppy("remember", "The lead earns 90k", "--key", "pay")
    worktree.floppy("wrap", "--from-main", "--no-push")
    repo.floppy("update", "pay", "The lead earns 95k")
    repo.floppy("remember", "Ask HR", "--key", "pay", "--replace")
    assert "made-private" in worktree.floppy("wrap", "--json", code=3).rules()


def test_index_leaves_no_name_in_place_of_a_link_to_a_note_that_left_by_hand(repo, origin):
    repo.floppy("remember", "Ninety", "--name", "lead-pay")
    repo.append(INDEX, "- Staffing: see [lead-pay](lead-pay.md) first\n")
    (repo / f"{MEMORY}/lead-pay.md").unlink()
    repo.floppy("index")
    repo.floppy("wrap")
    assert "lead-pay" not in everything_in(origin) and "Staffing" in everything_in(origin)


@pytest.mark.parametrize("lines", ["- [[pay]]\n  - {}\n", "## [[pay]]\n\n{}\n"])
def test_a_quotation_below_the_link_is_refused(repo, lines):
    repo.floppy("remember", "The lead earns ninety a year", "--name", "pay")
    repo.append("docs/statuses/NOW.md", lines.format("The lead earns ninety a year"))
    repo.floppy("update", "pay", "--scope", "private")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


@pytest.mark.parametrize("link", ["![[pay.csv]]", '<img src="pay.csv">'])
@pytest.mark.parametrize("step", ["forget sheet", "remember Gone --key sheet --replace"])
def test_an_embedded_file_is_held_back_too(repo, link, step):
    repo.floppy("remember", f"See {link}", "--key", "sheet")
    repo.write(f"{MEMORY}/pay.csv", "lead,90\n")
    repo.floppy(*step.split())
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_replace_names_a_tag_and_a_name_that_tell_of_an_unpublished_value(repo):
    repo.floppy(
        "remember", "We buy from Zenith", "--key", "vendor", "--name", "zenith-deal", "--tag", "zenith"
    )
    assert "zenith-deal, zenith" in repo.floppy("remember", "Undecided", "--key", "vendor", "--replace").text


@pytest.mark.parametrize(
    "words",
    [
        "The password for the staging db is {}",
        "Password (admin): {}",
        "The password is now {}",
        "curl -u bob:{}",
        "login bob password {}",
    ],
)
def test_a_password_in_a_sentence_is_refused(repo, words):
    assert repo.floppy("remember", words.format(token()[4:]), "--json", code=1).rules() == ["secret"]


def test_a_token_as_the_name_of_a_file_is_refused(repo):
    repo.write(f"{MEMORY}/{token()}.txt", "Hello\n")
    refusal = repo.floppy("wrap", "--json", code=1)
    assert refusal.rules() == ["secret"] and token() not in refusal.text


def test_the_original_of_a_copy_that_was_taken_back_is_held_after_an_edit(repo):
    worktree = repo.worktree("feature")
    repo.add_note("pay", "Ninety.", description="What the lead earns")
    worktree.floppy("wrap", "--from-main", "--no-push")
    repo.write(
        f"{MEMORY}/pay.md", note_text("pay", "Ninety, and a bonus.", description="What the lead earns")
    )
    worktree.floppy("update", "pay", "--scope", "private")
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


def test_a_short_replaced_value_does_not_leave_in_a_committed_pointer(repo, origin):
    repo.floppy("remember", "Unknown", "--key", "door")
    repo.floppy("wrap")
    repo.floppy("remember", "Pin zebra4711", "--key", "door", "--replace")
    repo.write("app.py", "print(2)\n")
    repo.git("commit", "-qm", "Work", "app.py", INDEX)
    repo.floppy("remember", "Ask ops", "--key", "door", "--replace")
    assert "made-private" in repo.floppy("wrap", "--push-code", "--json", code=3).rules()
    repo.floppy("wrap", "--push-code", "--squash")
    assert "zebra" not in everything_in(origin)


@pytest.mark.parametrize("is_back", [False, True])
def test_what_is_taken_back_holds_in_a_container_that_uses_the_same_clone(repo, world, origin, is_back):
    container = Checkout(world.machine("container"), repo.path)
    repo.floppy("remember", "The lead earns 90k", "--name", "pay")
    repo.floppy("wrap", "--no-push", "-m", "Ninety for the lead")
    repo.git("branch", "feature")
    container.floppy("forget", "pay")
    container.git("commit", "-a", "--amend", "--no-edit", "--allow-empty", "--no-verify")
    if is_back:
        container.floppy("recover", "pay")
    for branch in ["feature"] if is_back else ["feature", "main"]:
        repo.git("push", "origin", branch, code=0 if is_back else 1)
    assert ("90k" in everything_in(origin)) == is_back


@pytest.mark.parametrize("words", [["See `pay.csv`"], ["The numbers", "--path", f"{MEMORY}/pay.csv"]])
def test_a_file_that_a_retracted_note_named_without_a_link(repo, words):
    repo.write(f"{MEMORY}/pay.csv", "lead,90k\n")
    repo.floppy("remember", *words, "--name", "pay")
    repo.floppy("update", "pay", "--scope", "private")
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


@pytest.mark.parametrize("is_committed", [False, True])
def test_the_selection_of_a_deleted_focus_does_not_carry_its_name_out(repo, origin, is_committed):
    repo.floppy("remember", "Budgets are set in May", "--name", "budget")
    repo.floppy("focus", "new", "layoffs", "Plan them", "--select", "budget")
    repo.floppy("wrap", "--no-push") if is_committed else None
    repo.run("rm", f"{MEMORY}/focus/layoffs/FOCUS.md")
    assert "made-private" in repo.floppy("wrap", "--json", code=None).rules()
    repo.run("rm", "-r", f"{MEMORY}/focus")
    repo.floppy("wrap")
    assert "layoffs" not in everything_in(origin)


def test_a_note_is_personal_whichever_of_its_two_types_says_so(repo):
    repo.write(f"{MEMORY}/me.md", "---\nname: me\ntype: user\nmetadata:\n  type: project\n---\nI am ill.\n")
    repo.floppy("index")
    assert "user-note" in repo.floppy("wrap", "--json", code=1).rules()


def test_a_heading_in_the_words_of_its_only_note(repo):
    repo.floppy("remember", "The zebra deal closes in May", "--name", "pay")
    repo.write(INDEX, repo.read(INDEX).replace("- [pay]", "\n## Zebra deal\n\n- [pay]"))
    repo.floppy("update", "pay", "--scope", "private")
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


def test_a_long_id_in_plain_text(repo):
    note = repo.floppy("remember", "The zebra deal closes in May", "--json").json["id"]
    repo.floppy("remember", f"Budgets follow {note}, and are set end-to-end", "--name", "budget")
    repo.floppy("forget", note)
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()
    repo.floppy("update", "budget", "Budgets are set end-to-end")
    repo.floppy("wrap")


def test_an_unpushed_raise_goes_with_the_note_that_it_was_for(layout):
    project, remote = layout
    project.floppy("remember", "Budgets are set in May")
    project.floppy("wrap", "--raise")
    lock = project.read(project.real() / "quota.lock")
    project.floppy("remember", "The zebra deal. " * 3000, "--name", "big")
    project.floppy("wrap", "--raise", "--no-push")
    assert project.read(project.real() / "quota.lock") != lock
    project.floppy("forget", "big")
    project.floppy("wrap")
    assert "zebra" not in everything_in(remote)
