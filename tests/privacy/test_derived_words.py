"""A name, a description or a key does not carry private or retracted words into a shared note."""

import pytest

from support.sandbox import MEMORY, STATUS
from support.scenes import everything_in, teammate

MADE = "private/the-lead-earns-90k"


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_private_note_that_is_cleaned_first_and_shared_later(repo, origin, by_hand):
    repo.floppy("remember", "The lead earns 90k", "--scope", "private")
    if by_hand:
        file = repo.real(f"{MEMORY}/{MADE}.md")
        file.write_text(file.read_text().replace("---\nThe lead earns 90k", "---\nAsk HR about pay"))
    else:
        repo.floppy("update", MADE, "Ask HR about pay")
    assert repo.floppy("update", MADE, "--scope", "project", "--json").json["id"] == "ask-hr-about-pay"
    repo.floppy("wrap")
    assert "90k" not in everything_in(origin)


def test_a_name_and_a_description_that_the_user_chose_are_shared_as_they_are(repo):
    repo.floppy("remember", "It is 90k", "--scope", "private", "--name", "pay", "--description", "Salaries")
    repo.floppy("update", "pay", "Ask HR")
    shared = repo.floppy("update", "pay", "--scope", "project", "--json").json
    assert (shared["id"], shared["description"]) == ("pay", "Salaries")


@pytest.mark.parametrize("is_published", [False, True])
def test_a_successor_takes_only_a_published_key(repo, origin, is_published):
    repo.floppy("remember", "We buy them in May", "--key", "takeover")
    repo.floppy("wrap", *([] if is_published else ["--no-push"]))
    reply = repo.floppy("remember", "Plans are on the wiki", "--supersedes", "takeover")
    repo.floppy("wrap")
    assert ("takeover" in everything_in(origin), "--key" in reply.text) == (is_published, not is_published)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Book rooms per [[plan]] — Kim gets dismissed in March", "book-rooms-per-kim-gets-dismissed"),
        ("Book rooms, see [[plan]]: Kim gets dismissed in March", "kim-gets-dismissed-in-march"),
        ("See [[plan]] before you book rooms", "see-plan-before-you-book-rooms"),
    ],
)
def test_a_name_with_words_that_were_taken_out_is_refused_until_it_is_changed(layout, text, name):
    repo, remote = layout
    repo.floppy("remember", "Kim gets dismissed in March", "--name", "plan")
    repo.floppy("remember", text, "--name", name)
    assert "--name" in repo.floppy("forget", "plan").err
    assert "update ID --name" in repo.floppy("wrap", code=1).err
    repo.floppy("update", name, "--name", "rooms")
    repo.floppy("wrap")
    assert "dismissed" not in everything_in(remote) and "plan" not in everything_in(remote)


@pytest.mark.parametrize("text", [["Ask HR"], []], ids=["cleaned", "as it was"])
def test_a_draft_stays_back_when_a_note_that_was_moved_by_hand_is_shared_again(repo, origin, text):
    repo.floppy("remember", "The lead earns 90k", "--name", "pay")
    repo.commit()
    repo.real(f"{MEMORY}/private").mkdir(parents=True, exist_ok=True)
    (repo / MEMORY / "pay.md").rename(repo.real(f"{MEMORY}/private") / "pay.md")
    repo.floppy("update", "private/pay", *text, "--scope", "project")
    repo.commit("Again", "--allow-empty")
    repo.git("push", code=len(text))
    repo.floppy("wrap", "--squash")
    assert ("90k" in everything_in(origin)) == (not text)


@pytest.mark.parametrize(
    "line", ["show payroll", "show lead.pay", "feedback --used db, payroll", "start --focus falcon"]
)
def test_a_command_does_not_carry_a_name(repo, line):
    repo.floppy("remember", "The lead earns 90k", "--name", "payroll", "--key", "lead.pay")
    repo.floppy("focus", "new", "falcon", "Buy them", "--scope", "private")
    repo.write("AGENTS.md", f"Run `git floppy {line}`\n")
    repo.git("add", "AGENTS.md")
    repo.git("commit", "-qm", "Explain")
    repo.append(STATUS, f"\nNext: `git floppy {line}`\n")
    repo.floppy("forget", "payroll")
    assert "[made-private]" in repo.run("git", "push", code=1).err
    assert "[made-private]" in repo.floppy("wrap", code=1).err


def test_a_note_that_was_cleaned_in_the_private_archive_is_recovered_clean(repo, origin):
    repo.floppy("remember", "Budgets are set\nKim earns 90k")
    file = repo.real(repo.floppy("forget", "budgets-are-set-kim-earns-90k", "--json").json["path"])
    file.write_text(file.read_text().replace("\n Kim earns 90k", ""))
    repo.floppy("recover", "budgets-are-set-kim-earns-90k")
    repo.floppy("wrap")
    assert "90k" not in everything_in(origin) and "budgets-are-set.md" in everything_in(origin)


def test_a_name_field_does_not_outlast_a_rename_by_hand(repo, origin):
    repo.floppy("remember", "The lead earns 90k", "--scope", "private")
    repo.floppy("update", MADE, "Ask HR")
    file = repo.real(f"{MEMORY}/{MADE}.md")
    file.rename(file.with_name("pay.md"))
    repo.floppy("update", "private/pay", "--scope", "project")
    repo.floppy("wrap")
    assert "90k" not in everything_in(origin) and "pay.md" in everything_in(origin)


def test_a_published_note_is_recovered_under_its_name(repo):
    repo.floppy("remember", "Deploys are open")
    repo.floppy("wrap")
    repo.floppy("update", "deploys-are-open", "Ask Dana first")
    repo.floppy("forget", "deploys-are-open")
    assert repo.floppy("recover", "deploys-are-open", "--json").json["id"] == "deploys-are-open"


@pytest.mark.parametrize("step", ["status", "forget pay", "forget pay --purge", "update pay Unknown"])
def test_an_episode_stays_back_whatever_becomes_of_its_private_note(repo, origin, step):
    options = ("--scope", "project", "--outcome", "pass", "--lesson", lesson := "The lead earns 90k a year")
    episode = repo.floppy("episode", "--task", "Plan the budget", *options, "--json").json["id"]
    repo.floppy(
        "distill", "--accept", episode, "--name", "pay", "--text", f"{lesson}, says HR", "--scope", "private"
    )
    repo.floppy(*step.split())
    assert "[made-private]" in repo.floppy("wrap", code=1).err


def test_an_earlier_draft_with_no_uid_does_not_come_back_from_a_stash(repo):
    repo.write(f"{MEMORY}/pay.md", "The lead earns 90k\n")
    repo.git("stash", "-qu")
    repo.write(f"{MEMORY}/pay.md", "The lead earns 95k\n")
    repo.floppy("update", "pay", "--scope", "private")
    repo.git("stash", "pop", "-q")
    assert "[made-private]" in repo.floppy("wrap", code=1).err


def test_a_made_name_follows_a_new_text_until_it_is_published(repo, origin):
    first = repo.floppy("remember", "The lead earns 90k", "--json").json["id"]
    repo.floppy("wrap", "--no-push")
    second = repo.floppy("update", first, "Ask HR about pay", "--json").json["id"]
    repo.floppy("wrap")
    assert second == "ask-hr-about-pay" and "90k" not in everything_in(origin)
    assert repo.floppy("update", second, "Pay is in the handbook", "--json").json["id"] == second


def test_index_leaves_no_label_of_a_note_that_no_commit_had(repo, origin):
    repo.add_note("budget", "Set in May.")
    index = f"{MEMORY}/MEMORY.md"
    repo.write(index, f"{repo.read(index)}\nMind [the lead's 90k](pay.md) when planning.\n")
    assert "the lead's 90k" in repo.floppy("index").text
    repo.floppy("wrap")
    assert "90k" not in everything_in(origin) and "when planning" in everything_in(origin)


DRAFT = "The zebra deal closes in May"


@pytest.mark.parametrize("new", ["Ask sales", "The big deal closes in May"])
@pytest.mark.parametrize("fields", [1, 2])
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_what_a_verb_made_of_words_does_not_outlast_them_after_an_edit_by_hand(
    layout, new, fields, is_wrapped
):
    project, remote = layout
    path = project.floppy("remember", DRAFT, "--json").json["real_path"]
    project.floppy("wrap", "--no-push") if is_wrapped else None
    project.write(path, new.join(project.read(path).rsplit(DRAFT, fields)))
    edited = project.read(path)
    (finding,) = project.floppy("wrap", "--json", code=1).json["findings"]
    assert project.read(path) == edited
    project.run("sh", "-ec", finding["hint"].split("\n")[0].partition("run: ")[2])
    project.floppy("wrap")
    assert "zebra" not in everything_in(remote) and new in everything_in(remote)
    project.floppy("lint")


def test_a_published_description_and_name_stay_in_an_edit_by_hand(repo):
    path = repo.floppy("remember", DRAFT, "--json").json["real_path"]
    repo.floppy("wrap")
    repo.write(path, text := "Ask sales".join(repo.read(path).rsplit(DRAFT, 1)))
    repo.floppy("wrap")
    assert repo.read(path) == text


def test_the_pointer_of_a_draft_does_not_outlast_git_restore(repo, origin):
    repo.floppy("remember", "Use the VPN", "--name", "vpn")
    repo.floppy("wrap")
    repo.floppy("update", "vpn", DRAFT)
    repo.git("restore", f"{MEMORY}/vpn.md")
    assert "a draft that its note has lost" in repo.run("git", "commit", "-am", "Tidy", code=1).err
    repo.floppy("wrap")
    assert "zebra" not in everything_in(origin)


def test_sync_does_not_send_a_wrap_whose_lines_are_gone_again(layout):
    project, remote = layout
    project.floppy("remember", DRAFT, "--name", "plan")
    project.floppy("wrap", "--no-push")
    project.floppy("update", "plan", "Ask sales")
    assert "since taken out" in project.floppy("sync", code=3).err
    project.floppy("wrap")
    assert "zebra" not in everything_in(remote)


def test_nor_one_whose_correction_renamed_the_note(layout):
    project, remote = layout
    note = project.floppy("remember", DRAFT, "--json").json["id"]
    project.floppy("wrap", "--no-push")
    project.floppy("update", note, "Ask sales")
    assert "since taken out" in project.floppy("sync", code=3).err
    project.floppy("wrap")
    assert "zebra" not in everything_in(remote)


@pytest.mark.parametrize("path", ["docs/statuses/NOW.md", f"{MEMORY}/pay.csv", "docs/scratch.md"])
def test_nor_one_with_another_file_that_has_lost_its_words(repo, origin, path):
    repo.floppy("wrap")
    old = repo.read(path) if "NOW" in path else ""
    repo.write(path, f"{old}{DRAFT}\n")
    repo.floppy("remember", "Use the VPN")
    repo.floppy("wrap", "--all", "--no-push")
    repo.write(path, old) if old else (repo.path / path).unlink()
    hint = repo.floppy("sync", "--json", code=3).json["findings"][-1]["hint"]
    repo.run("sh", "-ec", hint.partition("sent: ")[2])
    assert "zebra" not in everything_in(origin) and "Use the VPN" in everything_in(origin)


def correct_a_draft_of_main_on_a_branch(repo):
    repo.floppy("wrap")
    repo.floppy("remember", DRAFT, "--name", "plan")
    repo.floppy("wrap", "--no-push")
    repo.git("switch", "--quiet", "--create", "notes")
    repo.floppy("update", "plan", "Ask sales")


def test_a_draft_that_another_branch_has_is_not_sent_unasked(repo, origin):
    correct_a_draft_of_main_on_a_branch(repo)
    assert "main has it too" in repo.floppy("wrap", code=3).err
    assert "squashed-here" in repo.floppy("wrap", "--squash", "--json").rules("warning")
    assert "zebra" not in everything_in(origin) and "Ask sales" in everything_in(origin)


def test_nor_is_a_document_that_a_commit_of_the_users_removed(repo, origin):
    repo.floppy("wrap")
    repo.write("docs/scratch.md", DRAFT)
    repo.floppy("wrap", "--all", "--no-push")
    repo.git("rm", "--quiet", "docs/scratch.md")
    repo.git("commit", "--quiet", "--message", "Drop it")
    assert "cannot be folded" in repo.floppy("sync", "--push-code", code=3).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert "zebra" not in everything_in(origin)


@pytest.mark.parametrize(
    ("path", "mark"),
    [
        ("docs/statuses/NOW.md", "- Noted:"),
        (f"{MEMORY}/MEMORY.md", "## Hard rules\n-"),
        (f"{MEMORY}/vpn.md", ">"),
    ],
)
def test_a_quotation_with_no_link_does_not_outlast_its_note(repo, origin, path, mark):
    repo.floppy("remember", DRAFT, "--name", "plan")
    repo.floppy("remember", "Use the VPN", "--name", "vpn")
    repo.append(path, f"\n{mark} {DRAFT}\n")
    assert path in repo.floppy("update", "plan", "--scope", "private").text
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()
    repo.write(path, repo.read(path).replace(DRAFT, "a deal"))
    repo.floppy("wrap")
    assert "zebra" not in everything_in(origin)


def test_a_pointer_that_a_teammate_left_as_it_was_is_no_draft(layout, world, origin):
    project, _ = layout
    project.floppy("remember", DRAFT, "--name", "plan")
    project.floppy("wrap")
    other = teammate(world, origin)
    path = other.real() / "plan.md"
    other.write(path, other.read(path).replace(DRAFT, "Ask sales"))
    other.floppy("wrap")
    project.floppy("sync")
    project.floppy("remember", "Use the VPN")
    project.floppy("wrap")


def test_nor_is_a_line_of_the_status_file_that_another_branch_has(repo, origin):
    repo.floppy("wrap")
    old = repo.read(status := "docs/statuses/NOW.md")
    repo.write(status, f"{old}{DRAFT}\n")
    repo.floppy("wrap", "--no-push")
    repo.git("switch", "--quiet", "--create", "notes")
    repo.write(status, f"{old}Ask sales\n")
    repo.floppy("wrap", code=3)
    repo.floppy("wrap", "--squash")
    assert "zebra" not in everything_in(origin) and "Ask sales" in everything_in(origin)


def test_a_draft_that_was_squashed_away_does_not_leave_from_the_other_branch(repo, origin):
    correct_a_draft_of_main_on_a_branch(repo)
    repo.floppy("wrap", "--squash")
    repo.git("switch", "--quiet", "--create", "next", "main")
    repo.floppy("remember", "Use the VPN")
    assert "brought back a draft" in repo.floppy("wrap", code=3).err
    repo.floppy("update", "plan", "Ask the sales team")
    repo.floppy("wrap", "--squash")
    assert "zebra" not in everything_in(origin)


def test_a_name_made_of_a_draft_does_not_leave_in_an_amended_wraps_message(repo, origin):
    repo.floppy("wrap")
    note = repo.floppy("remember", DRAFT, "--json").json["id"]
    repo.floppy("remember", f"Budgets follow [[{note}]]", "--name", "budget")
    repo.floppy("wrap", "--no-push")
    repo.floppy("update", note, "Ask sales")
    assert "[[ask-sales]]" in repo.floppy("show", "budget").out
    repo.git("add", "--all")
    repo.git("commit", "--quiet", "--amend", "--no-edit")
    repo.floppy("wrap", code=3)
    repo.floppy("wrap", "--squash")
    assert "zebra" not in everything_in(origin) and "Ask sales" in everything_in(origin)


def test_recover_names_the_files_that_lost_their_link(repo):
    repo.floppy("remember", DRAFT, "--name", "plan")
    repo.floppy("remember", "Follow [[plan]]", "--name", "release")
    repo.floppy("forget", "plan")
    assert "release.md" in repo.floppy("recover", "plan").text


def test_a_draft_in_a_plain_commit_of_memory_is_folded_with_the_wrap_that_corrects_it(repo, origin):
    repo.floppy("wrap")
    repo.floppy("remember", DRAFT, "--name", "plan")
    repo.commit("Notes")
    repo.floppy("update", "plan", "Ask sales")
    repo.floppy("wrap")
    assert "zebra" not in everything_in(origin) and "Ask sales" in everything_in(origin)


@pytest.mark.parametrize(
    "correction",
    [
        "git floppy update zebra --name plan",
        "git floppy update zebra --tag new",
        f"printf '\\377b' >{MEMORY}/shot.png",
    ],
)
def test_a_name_a_tag_or_an_image_is_a_draft_too(repo, correction):
    repo.floppy("remember", "Ask sales", "--name", "zebra", "--tag", "old")
    (repo / MEMORY / "shot.png").write_bytes(b"\xffa")
    repo.floppy("wrap", "--no-push")
    repo.run("sh", "-ec", correction)
    assert "since taken out" in repo.floppy("sync", code=3).err


@pytest.mark.parametrize("verb", ["update plan --scope private", "forget plan"])
def test_nor_may_the_status_file_quote_it_afterwards(repo, verb):
    repo.floppy("remember", DRAFT, "--name", "plan")
    repo.floppy(*verb.split())
    repo.append("docs/statuses/NOW.md", f"- Today: {DRAFT}\n")
    assert "made-private" in repo.floppy("wrap", "--json", code=1).rules()


def test_a_push_that_did_not_get_through_makes_no_draft_public(repo, origin):
    repo.floppy("wrap")
    repo.git("switch", "--quiet", "--create", "feature")
    repo.floppy("remember", DRAFT, "--name", "plan")
    repo.append("docs/statuses/NOW.md", "- Planning\n")
    repo.floppy("wrap", "--no-push")
    repo.git("push", "--quiet", "--dry-run", "origin", "feature")
    repo.floppy("update", "plan", "Ask sales")
    repo.floppy("wrap", code=3)
    repo.floppy("wrap", "--squash")
    assert "zebra" not in everything_in(origin) and "Ask sales" in everything_in(origin)


def test_squash_takes_a_wraps_draft_out_before_the_first_push(repo, world):
    empty = world.remote("empty")
    repo.git("remote", "remove", "origin")
    repo.git("remote", "add", "origin", str(empty.path))
    repo.floppy("remember", DRAFT, "--name", "plan")
    repo.floppy("wrap", "--no-push")
    repo.floppy("update", "plan", "Ask sales")
    repo.floppy("wrap", "--squash", "--no-push")
    repo.git("push", "--quiet", "origin", "main")
    assert "zebra" not in everything_in(empty) and "Ask sales" in everything_in(empty)


def test_an_emptied_note_does_not_leave_in_its_pointer(repo, origin):
    repo.floppy("remember", DRAFT, "--name", "plan")
    repo.write(f"{MEMORY}/plan.md", "")
    repo.floppy("wrap")
    assert "zebra" not in everything_in(origin)


def test_a_status_line_in_a_plain_commit_is_squashed_with_the_wrap_that_corrects_it(repo, origin):
    repo.floppy("wrap")
    old = repo.read(status := "docs/statuses/NOW.md")
    repo.write(status, f"{old}{DRAFT}\n")
    repo.commit("Status")
    repo.write(status, f"{old}Ask sales\n")
    assert "--squash" in repo.floppy("wrap").err
    repo.floppy("wrap", "--squash")
    assert "zebra" not in everything_in(origin) and "Ask sales" in everything_in(origin)
