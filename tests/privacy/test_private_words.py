"""Words of a private note that someone writes in a shared place."""

import pytest

from support.sandbox import MEMORY
from support.scenes import everything_in, text_of

PAY = "Dana earns ninety thousand and is leaving for Zebra in May"


@pytest.mark.parametrize("path", ["docs/statuses/NOW.md", "AGENTS.md"])
def test_a_line_of_a_private_note_is_refused_in_what_a_wrap_takes(repo, path):
    repo.floppy("remember", PAY, "--scope", "private")
    repo.write(path, f"# Now\n\n- {PAY}.\n")
    assert repo.floppy("wrap", "--all", "--json", code=1).rules() == ["made-private"]
    repo.write(path, "# Now\n\n- Dana earns ninety thousand and is leaving us.\n")
    repo.floppy("wrap", "--all")


def test_a_command_that_a_private_note_has_too_is_not(repo, origin):
    words = "pytest -q -n auto --dist worksteal tests"
    repo.floppy("remember", f"On this laptop:\n\n```\n{words}\n```", "--scope", "private")
    repo.append("docs/statuses/NOW.md", f"{words}\n")
    repo.floppy("wrap")
    assert words in everything_in(origin)


def test_a_line_that_moved_to_a_private_note_holds_back_the_commit_that_has_it(repo, origin):
    repo.add_note("team", f"The standup is at ten.\n{PAY}", description="The team")
    repo.write("app.py", "code\n")
    repo.commit("Code")
    repo.write(f"{MEMORY}/team.md", repo.read(f"{MEMORY}/team.md").replace(PAY, ""))
    repo.floppy("remember", PAY, "--scope", "private")
    repo.commit("Trim the note")
    assert "made-private" in repo.run("git", "push", code=1).err
    repo.floppy("wrap", "--squash", "--push-code")
    assert "standup" in everything_in(origin) and "Zebra" not in everything_in(origin)


@pytest.mark.parametrize("is_published", [False, True])
def test_saying_it_again_in_private_takes_back_a_note_that_the_remote_lacks(repo, origin, is_published):
    repo.floppy("remember", PAY, "--name", "pay")
    repo.floppy("wrap", *([] if is_published else ["--no-push"]))
    reply = repo.floppy("remember", PAY, "--scope", "private", "--name", "dana").err
    repo.floppy("wrap")
    assert ("forget pay" if is_published else "recover pay") in reply and PAY in text_of(repo, "private/dana")
    assert ("Zebra" in everything_in(origin)) == (repo / f"{MEMORY}/pay.md").exists() == is_published


@pytest.mark.parametrize("has_hooks", [False, True])
def test_a_verb_says_when_no_hook_would_stop_the_push(repo, origin, has_hooks):
    if not has_hooks:
        repo.floppy("hooks", "uninstall")
    repo.floppy("remember", PAY, "--name", "pay")
    repo.write("app.py", "code\n")
    repo.commit("Code")
    assert ("no hook here" in repo.floppy("update", "pay", "--scope", "private").err) != has_hooks
    repo.floppy("wrap", "--squash", "--no-push")
    repo.git("push", "-q")
    assert "Zebra" not in everything_in(origin)


def test_it_does_so_under_another_description(repo, origin):
    repo.floppy("remember", PAY, "--name", "pay")
    repo.floppy("remember", PAY, "--scope", "private", "--description", "What the lead is paid")
    repo.floppy("wrap")
    assert "Zebra" not in everything_in(origin)


@pytest.mark.parametrize("place", ["worktree", "branch"])
def test_it_holds_back_a_draft_that_is_elsewhere(repo, origin, place):
    repo.floppy("remember", PAY, "--name", "pay")
    if place == "branch":
        repo.floppy("wrap", "--no-push")
        repo.git("switch", "-qc", "other", "origin/main")
    here = repo.worktree("other") if place == "worktree" else repo
    assert "held back" in here.floppy("remember", PAY, "--scope", "private").err
    repo.git("switch", "-q", "main")
    assert "made-private" in repo.floppy("wrap", code=None).err and "Zebra" not in everything_in(origin)


def test_a_text_with_a_line_of_a_private_note_needs_a_scope(repo):
    repo.floppy("remember", PAY, "--scope", "private", "--name", "pay")
    text = f"Budgets are set in May.\n{PAY}"
    assert "private/pay" in repo.floppy("remember", text, code=2).err
    repo.floppy("remember", "Budgets are set in June", "--name", "budget")
    assert "private/pay" in repo.floppy("update", "budget", text, code=2).err
    repo.floppy("update", "budget", text, "--scope", "project")
    repo.floppy("wrap")


def test_a_private_line_is_refused_as_a_rule_in_the_index(repo):
    repo.append(f"{MEMORY}/MEMORY.md", f"\n## Hard rules\n- {PAY}\n")
    repo.floppy("remember", PAY, "--scope", "private")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_a_note_may_be_forgotten_once_a_document_has_its_words(repo, origin):
    repo.floppy("remember", "Run the linter before you push any branch", "--name", "lint")
    repo.write("AGENTS.md", "- Run the linter before you push any branch\n")
    repo.floppy("forget", "lint")
    repo.floppy("wrap", "--all")
    assert "linter" in origin.show("AGENTS.md", "main")


def test_a_twin_is_taken_back_wherever_it_is_filed(repo, origin):
    repo.floppy("remember", PAY, "--machine")
    repo.floppy("remember", PAY, "--scope", "private")
    repo.floppy("wrap")
    assert "Zebra" not in everything_in(origin)


def test_a_note_that_only_began_with_those_words_is_no_twin(repo, origin):
    other = repo.worktree("other")
    other.floppy("remember", "Install with pnpm, never npm", "--name", "tools")
    other.floppy("wrap", "--no-push")
    other.floppy("update", "tools", "Builds need Node 22")
    other.floppy("wrap", "--no-push")
    repo.floppy("remember", "Install with pnpm, never npm", "--scope", "private")
    other.floppy("wrap")
    assert "Node 22" in everything_in(origin)


def test_a_message_may_not_name_a_note_that_was_always_private(repo):
    repo.floppy("remember", PAY, "--scope", "private", "--name", "zebra-deal")
    repo.floppy("remember", "Builds use make", "--name", "builds")
    assert "names a private note" in repo.floppy("wrap", "-m", "Add builds and zebra-deal", code=1).err


def test_the_fact_of_a_private_focus_does_not_stand_in_for_a_general_note(repo):
    repo.floppy("focus", "new", "spike", "--scope", "private")
    repo.floppy("remember", "Redis needs a password here", "--focus", "spike")
    assert "--scope" in repo.floppy("remember", "Redis needs a password here", code=2).err


@pytest.mark.parametrize("path", ["docs/statuses/NOW.md", f"{MEMORY}/MEMORY.md"])
@pytest.mark.parametrize("way", [("forget", "team"), ("update", "team", "Two join in June")])
def test_a_quotation_of_an_edit_that_is_taken_back_waits_too(repo, origin, path, way):
    repo.floppy("remember", "Two join in June", "--name", "team")
    repo.floppy("wrap")
    repo.append(f"{MEMORY}/team.md", f"{PAY}\n")
    repo.append(path, f"\n## Hard rules\n- {PAY}\n")
    assert f"reword them in {path}" in repo.floppy(*way).err
    assert set(repo.floppy("wrap", "--json", code=1).rules()) == {"made-private"}
    repo.write(path, repo.read(path).replace(PAY, "Ask HR"))
    repo.floppy("wrap")
    assert "Zebra" not in everything_in(origin)


@pytest.mark.parametrize("is_new", [True, False])
def test_a_private_sentence_in_a_shared_note_waits_to_be_shared_on_purpose(layout, is_new):
    repo, _ = layout
    repo.floppy("remember", "Budgets are set in May", "--name", "budget")
    repo.floppy("wrap", *["--no-push"] * is_new)
    repo.floppy("remember", f"Keep this quiet. {PAY}. The price may rise.", "--scope", "private")
    repo.append(repo.real() / "budget.md", f"{PAY}\n")

    assert "update budget --scope project" in repo.floppy("wrap", code=1).err
    repo.floppy("update", "budget", "--scope", "project")
    repo.floppy("wrap")


def test_so_does_one_that_was_there_before_its_note_went_private(repo):
    repo.floppy("remember", PAY, "--name", "pay")
    repo.floppy("remember", f"The plan. {PAY}. Hiring stops.", "--name", "plan", "--description", "Plan")
    repo.floppy("update", "pay", "--scope", "private")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


def test_a_private_note_may_quote_a_published_one(repo, world):
    repo.floppy("remember", PAY, "--name", "pay")
    repo.floppy("wrap")
    repo.floppy("remember", f"{PAY}. Ask her why.", "--scope", "private")
    repo.floppy("update", "pay", "--name", "dana")
    repo.add_note("team", f"Two join in June.\n{PAY}")
    repo.floppy("wrap")
    repo.append(".floppy/config", f"public_repo={world.remote('store').path}\nproject_key=acme\n")
    repo.floppy("store", "--migrate")
    repo.floppy("wrap")


def test_a_description_or_a_focus_may_not_have_a_private_sentence(repo):
    repo.floppy("remember", PAY, "--scope", "private")
    assert "--scope" in repo.floppy("remember", "Budgets are set in May", "--description", PAY, code=2).err
    repo.floppy("focus", "new", "plan", f"Plan the year.\n{PAY}")
    assert set(repo.floppy("wrap", "--json", code=1).rules()) == {"made-private"}


@pytest.mark.parametrize("way", ["forget", "purge", "rm"])
def test_the_status_file_may_not_quote_a_note_that_was_taken_back(repo, way):
    repo.floppy("remember", PAY, "--name", "pay")
    repo.floppy("wrap", "--no-push")
    if way == "rm":
        (repo / f"{MEMORY}/pay.md").unlink()
    else:
        repo.floppy("forget", "pay", *["--purge"] * (way == "purge"))
    repo.append("docs/statuses/NOW.md", f"Done: dropped the note that {PAY}\n")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["made-private"]


@pytest.mark.parametrize(
    ("words", "steps"),
    [
        (PAY, [("remember", "Ask HR", "--description", PAY)]),
        (PAY, [("focus", "new", "pay", PAY)]),
        (
            PAY,
            [("remember", PAY, "--name", "pay"), ("remember", "Dana stays", "--supersedes", "private/pay")],
        ),
        ("Zebra pays her 90k", [("remember", "Zebra pays her 90k")]),
    ],
)
def test_a_description_a_focus_the_archive_and_a_short_note_are_private_too(repo, words, steps):
    for step in steps:
        repo.floppy(*step, "--scope", "private")
    repo.append("docs/statuses/NOW.md", f"{words}\n")
    assert f"quotes {MEMORY}/private/" in repo.floppy("wrap", code=1).err
