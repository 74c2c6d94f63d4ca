import shutil

import pytest

from support.sandbox import MEMORY

INDEX = f"{MEMORY}/MEMORY.md"


def test_an_edit_keeps_line_ends_unknown_keys_and_a_chosen_title(repo):
    text = (
        "\ufeff---\r\nname: a\r\ndescription: PR #42: old\r\nmetadata: \r\n  origin: kept\r\n---\r\nOld.\r\n"
    )
    repo.write(f"{MEMORY}/a.md", text)
    repo.append(INDEX, "- [My title](a.md) — my hook\n")
    repo.floppy("update", "a", "--type", "gotcha")
    assert repo.read(f"{MEMORY}/a.md") == text.replace("kept\r\n", "kept\r\n  type: gotcha\r\n")
    assert repo.read(INDEX).endswith("- [My title](a.md) — my hook\n")
    repo.floppy("update", f"{MEMORY}/a.md", "New.", "--description", "Now this")
    assert repo.read(f"{MEMORY}/a.md").endswith("---\r\nNew.\r\n")
    assert repo.read(INDEX).endswith("- [My title](a.md) — Now this\n")


def test_pointers_links_and_usage_follow_a_rename(repo):
    repo.add_note("old", "See [b](b.md#top).")
    repo.add_note("b", '[[old]], [[Old|that]], [x](old.md#top "t"), `[[old]]`, [[older]]\n```\n[[old]]\n```')
    repo.floppy("remember", "Mine: [[old]]", "--scope", "private", "--name", "mine")
    repo.floppy("feedback", "--used", "old", "--outcome", "pass")
    assert repo.floppy("update", "old", "--name", "new", "--half", "ops", "--json").json["id"] == "ops/new"
    assert repo.read(f"{MEMORY}/b.md").endswith(
        '[[new]], [[new|that]], [x](ops/new.md#top "t"), `[[old]]`, [[older]]\n```\n[[old]]\n```\n'
    )
    assert "- [new](ops/new.md) — about old\n" in repo.read(INDEX)
    assert repo.floppy("show", "mine", "--json").json["text"] == "Mine: [[new]]"
    shown = repo.floppy("show", "new", "--json").json
    assert (shown["name"], shown["text"], shown["usage"]["used"]) == ("new", "See [b](../b.md#top).", 1)
    assert not (repo / MEMORY / "old.md").exists()
    repo.floppy("update", "new", "--name", "b", "--half", "root", code=1)


def test_moving_to_private_leaves_no_link_and_no_usage_behind(repo):
    repo.add_note("about-me", "Likes tea.", type="user")
    repo.add_note("other", "See [[about-me|the user]] and [them](about-me.md).")
    repo.floppy("remember", "likes tea")
    repo.floppy("feedback", "--used", "about-me,other", "--outcome", "pass")
    repo.floppy("update", "about-me", "--scope", "private")
    assert repo.read(f"{MEMORY}/other.md").endswith("See the user and them.\n")
    assert not any(b"about-me" in data or b"tea" in data for data in repo.at(MEMORY).snapshot().values())
    assert "(about-me.md) — about about-me" in repo.real(f"{MEMORY}/private/MEMORY.md").read_text()
    assert [repo.floppy("show", name, "--json").json["usage"]["used"] for name in ("about-me", "other")] == [
        1,
        1,
    ]


def test_sharing_a_note_shares_no_other_private_thing(repo):
    repo.floppy("remember", "Hidden", "--scope", "private", "--name", "hush")
    repo.floppy(
        "remember",
        "Builds need [[hush|a flag]]",
        "--scope",
        "private",
        "--name",
        "builds",
        "--description",
        "B",
    )
    repo.floppy("remember", "builds need [[hush|a flag]].", "--scope", "private")
    repo.floppy("update", "builds", "--scope", "project")
    assert not any(b"hush" in data for data in repo.at(MEMORY).snapshot().values())
    assert repo.floppy("list", "--ids").out == "builds\nprivate/hush\n"


def test_real_notes_about_a_person_move_to_private(repo, shared):
    shutil.copytree(shared / "corpora/orchestrator", repo / MEMORY, dirs_exist_ok=True)
    before = repo.floppy("lint", "--json", code=None).rules()
    for name in ("user-profile", "user_working_style"):
        assert repo.floppy("update", name, "--scope", "private", "--json").json["scope"] == "private"
    assert repo.floppy("lint", "--json", code=None).rules() == before
    assert "user-profile" not in repo.read(f"{MEMORY}/code-reviewer/MEMORY.md")


@pytest.mark.parametrize("is_published", [False, True])
def test_forget_and_recover_give_back_the_same_bytes(repo, is_published):
    repo.add_note("a", "Zebras graze.")
    repo.add_note("b")
    if is_published:
        repo.floppy("wrap")
    before = repo.read(INDEX), repo.read(f"{MEMORY}/a.md")
    repo.floppy("forget", "a")
    assert "a.md" not in repo.read(INDEX)
    assert repo.floppy("recall", "zebras").out == ""
    assert repo.floppy("list", "--ids").out == "b\n"
    assert repo.floppy("list", "--archived", "--ids").out == "a\n"
    assert "recover a" in repo.floppy("update", "a", "x", code=1).err
    repo.floppy("recover", "a")
    assert (repo.read(INDEX), repo.read(f"{MEMORY}/a.md")) == before


@pytest.mark.parametrize("wrapped", [(), ("First.",), ("Second.",), ("First.", "Second.")])
def test_two_notes_of_one_id_both_survive_the_archive(repo, wrapped):
    for text in ("First.", "Second."):
        repo.add_note("a", text)
        if text == "Second.":
            assert "--name" in repo.floppy("recover", "a", code=1).err
        if text in wrapped:
            repo.floppy("wrap")
        repo.floppy("forget", "a")
    repo.floppy("recover", "a")
    repo.floppy("update", "a", "--name", "latest")
    repo.floppy("recover", earlier := repo.floppy("list", "--archived", "--ids").out.strip())
    assert [repo.floppy("show", name, "--json").json["text"] for name in (earlier, "latest")] == [
        "First.",
        "Second.",
    ]


def test_purge_deletes_the_note_and_its_other_wordings(repo):
    repo.floppy("remember", "Zebras graze", "--name", "a")
    repo.floppy("remember", "zebras graze!")
    assert "history" in repo.floppy("forget", "a", "--purge").err
    assert repo.git("status", "--porcelain", "--", f":!{INDEX}") == ""
    assert "ebras" not in repo.read(INDEX)


def test_show_has_history_and_authors_and_refuses_an_ambiguous_stem(repo):
    repo.add_note("a")
    repo.commit("Add a", "--author", "Ada <ada@example.com>")
    repo.floppy("update", "a", "--type", "gotcha")
    repo.commit("Retype a")
    shown = repo.floppy("show", "a", "--json").json
    assert shown["authors"] == ["Test", "Ada"]
    assert [change["subject"] for change in shown["history"]] == ["Retype a", "Add a"]
    repo.write(f"{MEMORY}/x/twin.md", "One\n")
    repo.write(f"{MEMORY}/y/twin.md", "Two \x1b[2J\n")
    assert "x/twin, y/twin" in repo.floppy("show", "twin", code=2).err
    assert "\x1b" not in repo.floppy("show", "y/twin").out + repo.floppy("list").out
    assert "did you mean x/twin?" in repo.floppy("show", "x/twine", code=1).err


def test_a_worktree_sees_a_note_that_it_moved_once_and_is_told_of_one_that_it_purged(repo):
    repo.add_note("a")
    repo.add_note("c", "Another.")
    repo.commit()
    side = repo.worktree("side")
    side.floppy("update", "a", "--name", "b")
    assert side.floppy("list", "--ids").out == "b\nc\n"
    assert "main checkout still has c" in side.floppy("forget", "c", "--purge").err


def test_other_spellings_of_an_id_and_of_a_list_of_paths(repo):
    repo.write(f"{MEMORY}/Loud.MD", "A fact.\n")
    repo.write("b.py", "")
    repo.floppy("update", "loud", "--path", "app.py,b.py")
    assert "paths: [app.py, b.py]" in repo.read(f"{MEMORY}/Loud.MD")


def test_a_comment_outlasts_a_new_value_of_its_field(repo):
    repo.write(f"{MEMORY}/db.md", "---\nname: db\ntype: project  # not sure\n---\n\nThe host is db1.\n")
    repo.floppy("update", "db", "--type", "gotcha")
    assert "type: gotcha  # not sure\n" in repo.read(f"{MEMORY}/db.md")


def test_the_comments_in_a_list_outlast_its_new_items(repo):
    repo.add_note("db", tags="\n    # Dana's\n    - old # until May")
    repo.floppy("update", "db", "--tag", "new")
    assert "  # Dana's\n  # until May\n  tags: [new]\n" in repo.read(f"{MEMORY}/db.md")


def test_a_field_is_not_put_below_a_metadata_that_has_a_value(repo):
    repo.write(f"{MEMORY}/db.md", text := "---\nname: db\nmetadata: none\n---\nText\n")
    assert "`metadata:` has a value" in repo.floppy("update", "db", "--tag", "new", code=1).err
    assert repo.read(f"{MEMORY}/db.md") == text


def test_a_large_note_keeps_its_exemption_under_a_new_name(repo):
    repo.floppy("remember", "word " * 3000, "--name", "large", "--description", "Many words")
    repo.floppy("quota", "raise")
    repo.floppy("wrap")
    repo.floppy("update", "large", "--name", "long")
    assert "grandfathered=long.md" in repo.read(f"{MEMORY}/quota.lock")
    assert repo.floppy("wrap", "--json").rules("warning") == []


@pytest.mark.parametrize("step", ["update deploy --name docker", "forget deploy"])
def test_a_new_note_does_not_take_the_links_to_its_namesake(repo, step):
    repo.floppy("remember", "By pipeline", "--name", "deploy", "--half", "ops")
    repo.floppy(
        "remember", "See [[deploy|how]] and `[[deploy]]`", "--name", "release", "--description", "Releases"
    )
    assert "whole id" in repo.floppy("remember", "With docker", "--name", "deploy").text
    repo.floppy(*step.split())
    assert "See [[ops/deploy|how]] and `[[deploy]]`" in repo.read(f"{MEMORY}/release.md")


def test_keys_with_a_space_or_a_dot_stay(repo):
    own = ["approved by: Dana", "see also:", "  - wiki", "  jira.ticket: OPS-12"]
    lines = ["name: one", own[0], "description: Old", *own[1:3], "metadata:", "  as_of: 2020-01-01", own[3]]
    repo.write(f"{MEMORY}/one.md", "\n".join(["---", *lines, "---", "Text\n"]))
    repo.floppy("update", "one", "New text", "--name", "uno", "--description", "New")
    assert set(own) <= set(repo.read(f"{MEMORY}/uno.md").split("\n"))


def test_a_file_name_means_the_file_in_the_current_folder(repo):
    repo.floppy("remember", "At the root", "--name", "deploy")
    repo.floppy("remember", "Of the database", "--name", "deploy", "--half", "db")
    assert (
        repo.at(repo / f"{MEMORY}/db").floppy("update", "deploy.md", "New", "--json").json["id"]
        == "db/deploy"
    )


def test_the_id_of_an_unreadable_note_does_not_fall_to_its_namesake(repo):
    repo.floppy("remember", "By pipeline", "--name", "deploy", "--half", "ops")
    (repo / f"{MEMORY}/deploy.md").write_bytes(b"caf\xe9\n")
    assert f"{MEMORY}/deploy.md" in repo.floppy("update", "deploy", "New", code=1).err


@pytest.mark.parametrize("key", ["date created", '"title"'])
def test_a_new_text_keeps_a_header_whatever_its_first_key(repo, key):
    repo.write(f"{MEMORY}/a.md", f"---\n{key}: 2026-01-02\nowner: sam\n---\nOld.\n")
    repo.floppy("update", "a", "New.")
    assert all(each in repo.read(f"{MEMORY}/a.md") for each in (f"{key}: 2026", "owner: sam", "New."))


def test_a_new_text_does_not_replace_a_toml_header(repo):
    repo.write(f"{MEMORY}/a.md", text := '+++\nowner = "sam"\n+++\nOld.\n')
    assert "TOML" in repo.floppy("update", "a", "New.", code=1).err
    assert repo.read(f"{MEMORY}/a.md") == text


def test_a_note_can_supersede_one_after_another(repo):
    for name in ("one", "two", "heir"):
        repo.floppy("remember", f"Fact {name}", "--name", name)
    repo.floppy("wrap")
    for name in ("one", "two"):
        repo.floppy("update", "heir", "--supersedes", name)
    assert "supersedes: one, two" in repo.read(f"{MEMORY}/heir.md")
