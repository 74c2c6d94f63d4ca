"""An edit follows its own note, by whichever way two sides meet."""

import re

import pytest

from support.sandbox import MEMORY, note_text
from support.scenes import everything_in, holder_of, pointer_targets, teammate, text_of, wrap_note

LINES = "".join(f"Line {number} of the runbook.\n" for number in range(8))


@pytest.fixture(params=["with a uid", "adopted"])
def pair(request, layout, world, origin):
    """Two machines that both have the notes `db` and `web`."""
    ours, _ = layout
    for name in ("db", "web"):
        if request.param == "adopted":
            ours.add_note(name, f"{LINES}Staging {name}.", folder=ours.real())
        else:
            ours.floppy(
                "remember", f"{LINES}Staging {name}.", "--name", name, "--description", f"About {name}"
            )
    ours.floppy("wrap")
    return ours, teammate(world, origin)


def publish(repo, *steps):
    for step in steps:
        repo.floppy(*step.split())
    repo.floppy("wrap")


def assert_an_edit_conflicts(ours, way):
    ours.floppy("update", "db", "--tag", "wipe")
    ours.floppy("wrap", "--no-push")
    if way == "wrap":
        assert "conflict" in ours.floppy("wrap", "--json", code=3).rules()
    else:
        holder_of(ours).git("pull", "-q", "--rebase", code=1)


def pull_with_no_driver(repo, how):
    repo.git("-c", "merge.floppy.driver=git merge-file --ours %A %O %B", "pull", "-q", "--no-edit", how)


def archive_by_hand(repo, name):
    (repo.real() / ".archive").mkdir(exist_ok=True)
    (repo.real() / f"{name}.md").rename(repo.real() / f".archive/{name}.md")
    repo.floppy("index")


def publish_in_an_archive_of_format_1(repo, name):
    archive_by_hand(repo, name)
    repo.commit()
    repo.floppy("wrap")


def tagged(repo):
    return repo.floppy("list", "--all", "--tag", "wipe", "--ids").out.split()


def index_of(repo, path="MEMORY.md"):
    return (repo.real() / path).read_text()


@pytest.mark.parametrize("verb", ["wrap", "sync"], ids=["committed", "uncommitted"])
@pytest.mark.parametrize(
    ("steps", "place"),
    [
        (["update db --name old --half ops", "remember Production --name db"], "ops/old"),
        (["update db --name spare", "update web --name db", "update spare --name web"], "web"),
    ],
    ids=["name taken", "names swapped"],
)
def test_an_edit_follows_its_note_through_a_move(pair, steps, place, verb):
    ours, theirs = pair
    publish(theirs, *steps)
    ours.floppy("update", "db", "--tag", "wipe", "--description", "In new words")
    ours.floppy(verb)
    assert tagged(ours) == [place] and text_of(ours, place).endswith("Staging db.")
    assert f"]({place}.md) — In new words\n" in index_of(ours)
    assert ours.floppy("lint", "--json").rules("warning") == ["quota-missing"]


@pytest.mark.parametrize(
    "steps",
    [
        ["forget db"],
        ["remember Newer --supersedes db"],
        ["forget db --purge", "remember Production --name db"],
    ],
    ids=["forgotten", "superseded", "purged and its name taken"],
)
def test_an_edit_of_a_note_that_left_is_a_conflict_and_can_be_kept(pair, steps):
    ours, theirs = pair
    publish(theirs, *steps)
    ours.floppy("update", "db", "--tag", "wipe")
    assert "uncommitted changes to .agent-memory/db.md clash" in ours.floppy("sync", code=3).err
    assert ours.floppy("wrap", "--json", code=3).rules() == ["conflict", "unpublished"]
    ours.floppy("sync", "--keep", "ours", f"{MEMORY}/db.md")
    assert tagged(ours) == ["db"] and text_of(ours, "db").endswith("Staging db.")
    assert len(steps) == 1 or text_of(ours, "db-theirs") == "Production"
    assert ours.floppy("lint", "--json").rules("warning") == ["quota-missing"]


@pytest.mark.parametrize("mover", ["theirs", "ours"])
def test_links_pointers_and_selections_follow_a_move_on_the_other_side(pair, mover):
    first, second = pair if mover == "ours" else reversed(pair)
    first.floppy("update", "db", "--name", "database", "--half", "ops")
    second.floppy("remember", "See [[db]] and [it](db.md#top)", "--name", "release", "--description", "R")
    second.floppy("focus", "new", "acorn", "--select", "db")
    index = second.real() / "MEMORY.md"
    index.write_text(index.read_text().replace("bout db", "bout the database"))
    ours, theirs = pair
    theirs.floppy("wrap")
    ours.floppy("wrap")
    assert text_of(ours, "release") == "See [[database]] and [it](ops/database.md#top)"
    assert ours.floppy("focus", "show", "acorn", "--json").json["notes"] == ["ops/database.md"]
    assert pointer_targets(index_of(ours)).count("ops/database.md") == 1
    assert "bout the database" in index_of(ours)


def test_a_reworded_pointer_follows_its_note_into_another_index(pair):
    ours, theirs = pair
    theirs.write(theirs.real() / "ops/INDEX.md", "# ops\n")
    publish(theirs, "index", "update db --half ops")
    (ours.real() / "MEMORY.md").write_text(index_of(ours).replace("bout db", "bout the database"))
    ours.floppy("wrap")
    assert "bout the database" in index_of(ours, "ops/INDEX.md") and "db.md" not in index_of(ours)


def test_a_link_that_only_followed_a_move_is_no_edit_of_a_forgotten_note(pair):
    ours, theirs = pair
    publish(ours, "update web [[db]]")
    theirs.floppy("sync")
    publish(theirs, "forget web")
    publish(ours, "update db --name database")
    assert ours.floppy("list", "--ids").out == "database\n"


def test_a_rewrite_that_drops_the_uid_is_the_same_note(pair):
    ours, theirs = pair
    publish(theirs, "update db --name database")
    ours.write(ours.real() / "db.md", note_text("db", "Rewritten.", description="About db"))
    ours.floppy("wrap")
    assert text_of(ours, "database") == "Rewritten."
    assert (
        ours.floppy("show", "database", "--json").json["uid"]
        == theirs.floppy("show", "database", "--json").json["uid"]
    )


def test_a_copy_is_another_note(repo, world, origin):
    repo.floppy("remember", LINES, "--name", "db")
    repo.floppy("wrap")
    theirs = teammate(world, origin)
    theirs.write(f"{MEMORY}/copy.md", theirs.read(f"{MEMORY}/db.md"))
    assert "repeated-uid" in theirs.floppy("lint", "--json").rules("warning")
    publish(theirs, "index")
    publish(repo, "update db --tag wipe")
    assert tagged(repo) == ["db"]


def test_the_same_fact_from_two_machines_is_one_note(pair):
    ours, theirs = pair
    for each in (theirs, ours):
        publish(each, "remember Same --name same")
    assert index_of(ours).count("(same.md)") == 1


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
class TestPlainGit:
    def pull(self, ours, how, code):
        holder = holder_of(ours)
        holder.git("commit", "-qam", "An edit")
        return holder.run("git", "pull", "-q", "--no-edit", how, code=code)

    def test_an_edit_and_its_pointer_follow_a_rename(self, pair, how):
        ours, theirs = pair
        publish(theirs, "update db --name database")
        ours.floppy("update", "db", "--tag", "wipe", "--description", "In new words")
        self.pull(ours, how, 0)
        assert tagged(ours) == ["database"] and "(database.md) — In new words" in index_of(ours)

    @pytest.mark.parametrize(
        "steps",
        [
            ["forget db"],
            ["update db --name spare", "update web --name db", "update spare --name web"],
            ["forget db --purge", "update web --name db"],
        ],
        ids=["forgotten", "names swapped", "name taken"],
    )
    def test_an_edit_is_never_merged_into_another_note_or_the_archive(self, pair, how, steps):
        ours, theirs = pair
        publish(theirs, *steps)
        ours.floppy("update", "db", "--tag", "wipe")
        assert "CONFLICT" in self.pull(ours, how, 1).text

    def test_index_makes_links_follow_afterwards(self, pair, how):
        ours, theirs = pair
        publish(theirs, "update db --name database")
        ours.floppy("update", "web", "See [[db]] and [it](db.md)")
        self.pull(ours, how, 0)
        ours.floppy("index")
        assert text_of(ours, "web") == "See [[database]] and [it](database.md)"


def test_a_forge_does_not_bury_an_edit_in_the_archive(repo, world, origin):
    publish(repo, f"remember {LINES.replace(' ', '_').replace(chr(10), '_')} --name db")
    repo.git("switch", "-qc", "edit")
    repo.append(f"{MEMORY}/db.md", "Rollback.\n")
    repo.floppy("wrap")
    repo.git("switch", "-q", "main")
    publish(repo, "forget db")
    button = world.machine("forge").clone(origin)
    assert "modify/delete" in button.run("git", "merge", "origin/edit", code=1).out


def test_a_pointer_and_links_follow_a_move_by_hand(repo):
    repo.add_note("db", "Staging.")
    repo.add_note("web", "See [[db]].")
    repo.floppy("wrap")
    repo.git("mv", f"{MEMORY}/db.md", f"{MEMORY}/database.md")
    assert repo.floppy("index", "--check", "--json", code=1).json["followed"] == {
        f"{MEMORY}/db.md": f"{MEMORY}/database.md"
    }
    repo.floppy("index")
    assert index_of(repo).endswith("- [database](database.md) — about db\n- [web](web.md) — about web\n")
    assert text_of(repo, "web") == "See [[database]]."


def test_plain_git_does_not_edit_a_note_without_a_uid_that_took_the_name(pair):
    ours, theirs = pair
    theirs.floppy("update", "db", "--name", "old")
    theirs.add_note("db", "Production.", folder=theirs.real())
    theirs.floppy("wrap")
    ours.floppy("update", "db", "--tag", "wipe")
    ours.floppy("wrap", "--no-push")
    assert "two different notes" in holder_of(ours).run("git", "pull", "--rebase", code=1).text
    holder_of(ours).git("rebase", "--abort")
    ours.floppy("sync")
    assert tagged(ours) == ["old"]


@pytest.mark.parametrize("is_purged", [False, True])
def test_two_notes_that_left_one_path_have_two_uids(repo, is_purged):
    uids = set()
    for name in ("db", "deploy"):
        repo.add_note("draft", name)
        uids.add(repo.floppy("update", "draft", "--name", name, "--json").json["uid"])
        repo.floppy("wrap")
        if is_purged:
            repo.floppy("forget", name, "--purge")
            repo.floppy("wrap")
    assert len(uids) == 2


def test_a_pointer_edit_in_an_autostash_is_not_dropped(repo, world, origin):
    repo.add_note("deploy")
    repo.floppy("wrap")
    publish(teammate(world, origin), "forget deploy")
    repo.write(f"{MEMORY}/MEMORY.md", index_of(repo).replace("about deploy", "ask Dana first"))
    repo.git("pull", "-q", "--rebase", "--autostash")
    assert "ask Dana first" in index_of(repo) and repo.git("stash", "list")


def test_wrap_does_not_settle_what_a_stash_left_open(repo, world, origin):
    repo.add_note("deploy", LINES)
    repo.floppy("wrap")
    publish(teammate(world, origin), "forget deploy")
    repo.append(f"{MEMORY}/deploy.md", "More.\n")
    repo.git("pull", "-q", "--rebase", "--autostash")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["conflict"]


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_an_edit_that_git_merged_into_an_archive_of_format_1_is_not_pushed(repo, world, origin, how):
    repo.add_note("deploy", LINES)
    repo.floppy("wrap")
    publish_in_an_archive_of_format_1(teammate(world, origin), "deploy")
    repo.append(f"{MEMORY}/deploy.md", "Never on a holiday.\n")
    repo.floppy("wrap", "--no-push")
    repo.git("pull", "-q", "--no-edit", how)
    assert "[buried-edit]" in repo.run("git", "push", code=1).err
    publish(repo, "recover deploy")
    assert "holiday" in origin.show(f"{MEMORY}/deploy.md", "main")


def test_an_edit_in_the_main_checkout_follows_its_note_into_a_worktree(repo):
    repo.add_note("db", LINES)
    repo.add_note("cache", LINES)
    repo.floppy("wrap")
    repo.git("worktree", "add", "-q", "../feature")
    worktree = repo.at("../feature")
    repo.floppy("update", "db", "--tag", "wipe")
    for step in ("update db --name old", "remember Production --name db", "forget cache"):
        worktree.floppy(*step.split())
    worktree.floppy("wrap", "--from-main")
    assert "wipe" in worktree.read(f"{MEMORY}/old.md") and "wipe" not in worktree.read(f"{MEMORY}/db.md")
    repo.append(f"{MEMORY}/cache.md", "More.\n")
    assert worktree.floppy("wrap", "--from-main", "--json", code=1).rules() == ["conflict"]


@pytest.mark.parametrize("forgetting", ["ours", "theirs"])
def test_keeping_both_keeps_an_edit_that_was_archived(pair, forgetting):
    ours, theirs = pair
    editor, forgetter = (theirs, ours) if forgetting == "ours" else (ours, theirs)
    forgetter.floppy("update", "db", "--tag", "retired")
    forgetter.floppy("wrap", "--no-push")
    holder_of(forgetter).git("push", "-q", "origin", "HEAD:refs/heads/proposal")
    forgetter.floppy("forget", "db")
    editor.floppy("update", "db", "--tag", "wipe")
    theirs.floppy("wrap")
    ours.floppy("wrap", code=3)
    ours.floppy("sync", "--keep", "both", f"{MEMORY}/db.md")
    assert tagged(ours) == ["db"] and "retired" in index_of(ours, ".archive/db.md")


def test_fields_do_not_land_in_a_file_that_kept_only_the_name(repo, world, origin):
    repo.floppy("remember", "Deploys go out on Tuesday", "--name", "deploy")
    repo.floppy("wrap")
    publish(teammate(world, origin), "update deploy --tag wipe")
    repo.floppy("forget", "deploy", "--purge")
    repo.add_note("deploy", "Something else.")
    assert "conflict" in repo.floppy("wrap", "--json", code=3).rules() and tagged(repo) == []


def test_a_wrapped_line_does_not_end_up_below_another_pointer(repo, world, origin):
    for name in ("a", "b"):
        repo.add_note(name)
    repo.write(f"{MEMORY}/ops/INDEX.md", "# ops\n")
    repo.floppy("wrap")
    publish(teammate(world, origin), "update b --half ops")
    repo.append(f"{MEMORY}/MEMORY.md", "  never in production\n")
    assert "conflict" in repo.floppy("wrap", "--json", code=3).rules()


def test_a_note_from_the_main_checkout_brings_its_pointer(repo):
    repo.git("worktree", "add", "-q", "../feature")
    repo.write(f"{MEMORY}/db.md", note_text("db"))
    repo.append(f"{MEMORY}/MEMORY.md", line := "- [Never on Friday](db.md) — ask first\n")
    repo.at("../feature").floppy("wrap", "--from-main")
    assert line in index_of(repo.at("../feature"))


def test_an_edit_does_not_land_in_a_note_that_had_its_own_as_a_template(layout, world, origin):
    ours, _ = layout
    ours.floppy("remember", f"Resets on Sunday.\n{LINES}", "--name", "staging", "--description", "Resets")
    ours.floppy("wrap")
    theirs = teammate(world, origin)
    theirs.append(theirs.real() / "staging.md", "It drops the cache too.\n")
    theirs.floppy("wrap")
    text = (ours.real() / "staging.md").read_text()
    (ours.real() / "prod.md").write_text(text.replace("staging", "prod").replace("Resets", "Stays up"))
    ours.floppy("index")
    ours.floppy("forget", "staging", "--purge")
    assert "conflict" in ours.floppy("wrap", "--json", code=3).rules("error")
    assert "cache" not in text_of(ours, "prod")


@pytest.mark.parametrize("by", ["another note", "a verb"])
def test_a_note_that_never_had_a_uid_is_rewritten_by(repo, world, origin, by):
    def write(words):
        text = f"---\nname: deploy\ndescription: {words}\n---\n{words}\n\nWhy: {words}\n\nOwner: ops\n"
        repo.write(f"{MEMORY}/deploy.md", text)
        repo.floppy("index")

    write("Run Jenkins")
    repo.floppy("wrap")
    theirs = teammate(world, origin)
    if by == "a verb":
        repo.floppy("update", "deploy", "Run the pipeline", "--description", "The pipeline")
    else:
        repo.floppy("forget", "deploy", "--purge")
        write("Tag on Friday")
    repo.floppy("wrap")
    theirs.floppy("update", "deploy", "--tag", "wipe")
    result = theirs.floppy("wrap", "--json", code=0 if by == "a verb" else 3)
    assert ("conflict" in result.rules("error")) == (by != "a verb")
    assert ("wipe" in origin.show(f"{MEMORY}/deploy.md", "main")) == (by == "a verb")


@pytest.mark.parametrize("by_verb", [True, False])
def test_an_edit_follows_a_note_that_was_renamed_to_make_room_for_a_similar_one(repo, world, origin, by_verb):
    repo.add_note("db", LINES)
    repo.floppy("wrap")
    theirs = teammate(world, origin)
    if by_verb:
        theirs.floppy("update", "db", "--name", "legacy", "--description", "The old one")
    else:
        theirs.write(f"{MEMORY}/legacy.md", note_text("legacy", LINES))
    described = {} if by_verb else {"description": "The new one"}
    theirs.write(f"{MEMORY}/db.md", note_text("db", LINES.replace("Line 1", "Step 1"), **described))
    publish(theirs, "index")
    publish(repo, "update db --tag wipe")
    assert tagged(repo) == ["legacy"]


@pytest.mark.parametrize("how", ["by a verb", "by hand", "copied first"])
def test_an_edit_does_not_follow_words_that_another_note_has_come_to_have(repo, world, origin, how):
    for name, text in (("db", "Postgres 15"), ("web", "Postgres 14")):
        repo.add_note(name, text, description=text)
    repo.floppy("wrap")
    theirs = teammate(world, origin)
    for name, text in (("db", "Postgres 16"), ("web", "Postgres 15")):
        if how == "by a verb":
            theirs.floppy("update", name, text)
        elif how == "by hand":
            theirs.write(f"{MEMORY}/{name}.md", note_text(name, text, description=f"In June, {name}"))
    if how == "copied first":
        theirs.write(f"{MEMORY}/v1.md", text := theirs.read(f"{MEMORY}/db.md"))
        theirs.write(f"{MEMORY}/db.md", f"{text}Or 16\n")
    publish(theirs, "index")
    repo.floppy("update", "db", "--tag", "wipe")
    repo.floppy("wrap", code=None)
    assert tagged(repo) == ["db"]


def test_an_autostash_does_not_bury_an_edit_in_an_archive_of_format_1(repo, world, origin):
    publish(repo, "remember Postgres --name db")
    publish_in_an_archive_of_format_1(teammate(world, origin), "db")
    repo.append(f"{MEMORY}/db.md", "Never wipe it.\n")
    repo.git("pull", "-q", "--rebase", "--autostash")
    assert repo.floppy("wrap", "--json", code=3).rules() == ["buried-edit", "unpublished"]
    publish(repo, "recover db")
    assert "Never wipe it." in text_of(repo, "db")


@pytest.mark.parametrize("has_uid", [True, False])
@pytest.mark.parametrize("way", ["wrap", "pull"])
@pytest.mark.parametrize("is_edited", [True, False])
def test_it_is_a_conflict_if_either_of_two_files_may_be_the_edited_note(
    repo, world, origin, has_uid, way, is_edited
):
    repo.add_note("db", LINES, **({"uid": "n0123456789ab"} if has_uid else {}))
    repo.floppy("wrap")
    theirs = teammate(world, origin)
    text = theirs.read(f"{MEMORY}/db.md")
    old = text.replace("name: db", "name: old")
    theirs.write(f"{MEMORY}/old.md", old.replace("Line 0", "Step 0") if is_edited else old)
    new = text.replace("Line 7", "Step 7")
    theirs.write(f"{MEMORY}/db.md", new.replace("description: ", "description: New, ") if is_edited else new)
    publish(theirs, "index")
    repo.floppy("update", "db", "--tag", "wipe")
    repo.floppy("wrap", "--no-push")
    if way == "wrap":
        assert "conflict" in repo.floppy("wrap", "--json", code=3).rules()
    else:
        assert "[conflict]" in repo.run("git", "pull", "--rebase", code=1).err


def test_a_copy_that_takes_the_name_of_its_forgotten_original_does_not_get_its_edit(repo, world, origin):
    publish(repo, "remember Postgres --name db")
    repo.write(f"{MEMORY}/new.md", repo.read(f"{MEMORY}/db.md").replace("Postgres", "MySQL"))
    publish(repo, "index")
    theirs = teammate(world, origin)
    publish(theirs, f"forget {MEMORY}/db.md", "update new --name db")
    repo.floppy("update", f"{MEMORY}/db.md", "--tag", "wipe")
    assert "conflict" in repo.floppy("wrap", "--json", code=3).rules()


def test_a_note_that_was_archived_by_hand_is_refused_before_an_edit_can_follow_it(pair):
    ours, theirs = pair
    publish(theirs, "update db --tag wipe")
    archive_by_hand(ours, "db")
    assert ours.floppy("wrap", "--json", code=1).rules() == ["archived-by-hand"]
    ours.floppy("recover", "db")
    ours.floppy("forget", "db")
    assert "conflict" in ours.floppy("wrap", "--json", code=3).rules()


def test_a_draft_that_was_archived_by_hand_is_not_committed(repo, origin):
    publish(repo, "remember Postgres --name db")
    repo.floppy("remember", "Ninety thousand", "--name", "salary")
    archive_by_hand(repo, "salary")
    repo.git("add", "-A")
    assert "[archived-by-hand]" in repo.run("git", "commit", "-m", "Tidy", code=1).err
    publish(repo, "recover salary", "forget salary")
    assert "thousand" not in origin.git("log", "--patch")


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
@pytest.mark.parametrize("link", ["[[db]]", "[the database](db.md)"])
def test_a_link_that_plain_git_led_to_another_note_is_not_pushed(pair, how, link):
    ours, theirs = pair
    publish(theirs, "update db --name old", "remember Production --name db")
    ours.append(ours.real() / "web.md", f"See {link}.\n")
    ours.floppy("wrap", "--no-push")
    holder_of(ours).git("pull", "-q", "--no-edit", how)
    assert "link-astray" in ours.floppy("wrap", "--json", code=3).rules()
    publish(ours, "update web See[[old]] --description Web")


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_plain_git_does_not_undo_a_forget_unnoticed(repo, world, origin, how):
    publish(repo, "remember Postgres --name db", "remember Nginx --name web")
    publish(teammate(world, origin), "forget db", "update web --name db")
    repo.floppy("forget", "web")
    repo.floppy("wrap", "--no-push")
    pull_with_no_driver(repo, how)
    assert "mismerged" in repo.floppy("wrap", "--json", code=3).rules()
    publish(repo, "forget db")
    assert repo.floppy("list", "--ids").out == ""


@pytest.mark.parametrize(
    "steps", [["forget db", "remember Production --name db"], ["update db --name old", ""]]
)
def test_a_new_note_in_the_main_checkout_is_not_merged_into_its_namesake(repo, steps):
    repo.add_note("db", LINES)
    repo.floppy("wrap")
    worktree = repo.worktree("feature")
    worktree.floppy("update", "db", "--tag", "wipe")
    for step in steps:
        repo.floppy(*step.split()) if step else repo.add_note("db", "Production", description="Live")
    assert worktree.floppy("wrap", "--from-main", "--json", code=1).rules() == ["conflict"]


@pytest.mark.parametrize("way", ["autostash", "stash -u"])
def test_a_stash_does_not_put_an_edit_into_the_note_that_took_the_name(pair, way):
    ours, theirs = pair
    publish(theirs, "update db --tag wipe")
    ours.floppy("update", "db", "--name", "old")
    ours.add_note("db", f"{LINES}Production.", folder=ours.real(), description="Live")
    holder = holder_of(ours)
    if way == "autostash":
        holder.git("pull", "-q", "--rebase", "--autostash")
    else:
        holder.git("stash", "-qu")
        holder.git("pull", "-q")
        holder.git("stash", "pop", code=1)
    assert "<<<<<<<" in index_of(ours, "db.md")


def test_a_note_without_frontmatter_can_be_another_too(repo, world, origin):
    repo.write(f"{MEMORY}/db.md", f"# Staging\n\n{LINES}\n## Caveats\n")
    publish(repo, "index")
    theirs = teammate(world, origin)
    theirs.write(f"{MEMORY}/db.md", "# Production\n\nAsk first.\n\n## Caveats\n")
    publish(theirs)
    repo.append(f"{MEMORY}/db.md", "Safe to wipe.\n")
    assert "conflict" in repo.floppy("wrap", "--json", code=3).rules()
    repo.floppy("sync", "--keep", "theirs", f"{MEMORY}/db.md")
    assert "wipe" not in text_of(repo, "db")


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_plain_git_does_not_move_the_note_that_took_the_name_unnoticed(repo, world, origin, how):
    publish(repo, "remember Postgres --name db")
    publish(teammate(world, origin), "update db --name old", "remember Production --name db")
    repo.floppy("update", "db", "--half", "ops")
    repo.floppy("wrap", "--no-push")
    pull_with_no_driver(repo, how)
    assert "mismerged" in repo.floppy("wrap", "--json", code=3).rules()
    publish(repo, "update ops/db --half root")


def test_a_sync_names_the_private_links_that_now_lead_to_another_note(pair):
    ours, theirs = pair
    ours.floppy("remember", "See [[db]]", "--name", "mine", "--scope", "private")
    publish(theirs, "update db --name old", "remember Production --name db")
    (finding,) = (f for f in ours.floppy("sync", "--json").json["findings"] if f["rule"] == "link-astray")
    assert finding["path"] == f"{MEMORY}/private/mine.md" and "old.md" in finding["message"]


@pytest.mark.parametrize("way", ["wrap", "pull"])
def test_an_edit_does_not_land_in_a_like_note_that_was_written_after_a_purge(pair, way):
    ours, theirs = pair
    publish(theirs, "forget db --purge")
    theirs.add_note("db", f"{LINES}Production.", folder=theirs.real(), description="Live")
    publish(theirs)
    assert_an_edit_conflicts(ours, way)


def test_superseding_a_recovered_note_conflicts_with_an_edit_of_it(pair):
    ours, theirs = pair
    publish(theirs, "forget db")
    ours.floppy("sync")
    publish(theirs, "recover db")
    publish(theirs, "remember Newer --supersedes db")
    ours.floppy("recover", "db")
    ours.floppy("update", "db", "--tag", "wipe")
    assert "conflict" in ours.floppy("wrap", "--json", code=3).rules()


def test_what_was_moved_in_the_main_checkout_is_named_and_not_half_copied(repo):
    publish(repo, "remember Postgres --name db")
    worktree = repo.worktree("feature")
    repo.floppy("update", "db", "--name", "old")
    assert "db.md" in worktree.floppy("wrap", "--from-main").err
    assert "name: db" in worktree.read(f"{MEMORY}/db.md")


@pytest.mark.parametrize("way", ["wrap", "pull"])
def test_an_edit_does_not_land_in_a_copy_that_took_the_originals_name(pair, way):
    ours, theirs = pair
    copy = theirs.real() / "prod.md"
    copy.write_text(re.sub("(?i)about db", "Live", index_of(theirs, "db.md")).replace("Staging db", "Prod"))
    publish(theirs, "index")
    ours.floppy("sync")
    theirs.floppy("forget", f"{MEMORY}/db.md", "--purge")
    copy.rename(theirs.real() / "db.md")
    theirs.append(theirs.real() / "db.md", "Ask first.\n")
    publish(theirs, "index")
    assert_an_edit_conflicts(ours, way)


def test_a_rename_is_not_applied_to_the_note_that_took_the_name(pair):
    ours, theirs = pair
    publish(theirs, "forget db --purge")
    theirs.add_note("db", "Use tabs.", folder=theirs.real(), description="Style")
    publish(theirs)
    ours.floppy("update", "db", "--name", "staging")
    assert "conflict" in ours.floppy("wrap", "--json", code=3).rules()


def test_half_a_forget_that_a_stash_left_open_is_not_wrapped(repo, world, origin):
    publish(repo, "remember Postgres --name db")
    publish(teammate(world, origin), "update db --tag wipe")
    repo.floppy("forget", "db")
    repo.git("pull", "-q", "--rebase", "--autostash")
    assert "conflict" in repo.floppy("wrap", "--json", code=1).rules()


def test_a_patch_that_went_into_the_note_that_took_the_name_is_not_pushed(repo, world, origin):
    for name in ("db", "web"):
        repo.floppy("remember", f"About {name}.\n{LINES}", "--name", name)
    repo.floppy("wrap")
    publish(teammate(world, origin), "update db --name x", "update web --name db", "update x --name web")
    repo.append(f"{MEMORY}/db.md", "Safe to wipe.\n")
    repo.commit("Edit")
    repo.git("fetch", "-q")
    repo.git("rebase", "-q", "--apply", "origin/main")
    assert "a line of .agent-memory/web.md" in repo.run("git", "push", code=1).err
    repo.write(f"{MEMORY}/db.md", repo.read(f"{MEMORY}/db.md").replace("Safe to wipe.\n", ""))
    repo.append(f"{MEMORY}/web.md", "Safe to wipe.\n")
    publish(repo)


@pytest.mark.parametrize("how", ["--no-rebase", "--autostash"])
@pytest.mark.parametrize(
    ("reuse", "step"),
    [
        (["update db --name old", "remember MySQL --name db"], "update db --half ops"),
        (["update db --name old", "remember MySQL --name db"], "a line below the pointer"),
        (["forget web --purge", "update db --name web"], "update db --scope private"),
        (["forget web --purge", "update db --name web"], "forget db"),
    ],
)
def test_a_change_to_a_note_whose_move_git_cannot_see_is_a_conflict(pair, reuse, step, how):
    ours, theirs = pair
    publish(theirs, *reuse)
    if step.startswith("a line"):
        index = re.sub(r"(?m)\(db.md\).*$", r"\g<0>\n  - on staging only", index_of(ours, "MEMORY.md"))
        (ours.real() / "MEMORY.md").write_text(index)
    else:
        ours.floppy(*step.split())
    holder = holder_of(ours)
    holder.git("add", "-A") if how == "--autostash" else ours.floppy("wrap", "--no-push")
    pull = holder.run("git", "pull", "--no-edit", "--rebase", how, code=None)
    assert "<<<<<<<" in index_of(ours, "MEMORY.md")
    assert "reused a note's name" in pull.err or how == "--autostash"  # git then shows nothing of a driver's


def test_an_edit_does_not_land_in_a_like_note_that_took_the_name_of_a_reworded_one(repo, world, origin):
    repo.add_note("deploy", f"Build.\n{LINES}", description="Deploy the web")
    repo.floppy("wrap")
    theirs = teammate(world, origin)
    theirs.add_note("web", f"Build the web.\n{LINES}", description="Deploy the web app")
    theirs.write(f"{MEMORY}/deploy.md", note_text("deploy", f"Sign.\n{LINES}", description="Deploy the app"))
    publish(theirs)
    repo.append(f"{MEMORY}/deploy.md", "Purge the CDN.\n")
    assert "conflict" in repo.floppy("wrap", "--json", code=3).rules()


def test_two_commits_of_one_second_and_subject_are_no_rebase(repo, origin):
    publish(repo, "remember Postgres --name db", "remember Nginx --name web")
    for old, new in (("db", "x"), ("web", "db"), ("x", "web"), (None, None)) * 2:
        if old:
            repo.git("mv", f"{MEMORY}/{old}.md", f"{MEMORY}/{new}.md")
        else:
            repo.git("commit", "-qm", "Swap", "--date", "2026-01-01T12:00:00")
    repo.git("push", "-q")
    assert origin.head("main") == repo.head()


def test_a_forget_keeps_its_archive_when_the_remote_has_removed_the_note(pair):
    ours, theirs = pair
    publish(theirs, "update db --tag wipe", "forget db")
    publish(ours, "forget db")
    ours.floppy("recover", "db")
    assert "Staging db" in text_of(ours, "db")


def test_a_private_link_follows_a_move_that_a_sync_brings(pair):
    ours, theirs = pair
    ours.floppy("remember", "See [[db]]", "--name", "mine", "--scope", "private")
    publish(theirs, "update db --name old")
    ours.floppy("sync")
    assert "[[old]]" in text_of(ours, "private/mine")


def test_two_notes_from_one_template_stay_two(repo, world, origin):
    publish(repo, "remember Postgres --name db")
    for machine, name in ((teammate(world, origin), "eu"), (repo, "us")):
        machine.write(
            f"{MEMORY}/{name}.md", machine.read(f"{MEMORY}/db.md").replace("name: db", f"name: {name}")
        )
        publish(machine, "index")
    assert sorted(repo.floppy("list", "--ids").out.split()) == ["db", "eu", "us"]


def test_shared_headings_do_not_make_two_notes_one(repo, world, origin):
    repo.add_note("rule", "## Rule\nUse pnpm.\n\n## Why\nIt is fast.", description="Packages")
    repo.floppy("wrap")
    theirs = teammate(world, origin)
    theirs.write(
        f"{MEMORY}/rule.md",
        note_text("rule", "## Rule\nUse Redis.\n\n## Why\nIt is there.", description="Cache"),
    )
    publish(theirs)
    repo.floppy("update", "rule", "--tag", "pnpm")
    assert "conflict" in repo.floppy("wrap", "--json", code=3).rules()


def edit(repo, name, old, new):
    repo.write(f"{MEMORY}/{name}.md", repo.read(f"{MEMORY}/{name}.md").replace(old, new))


@pytest.fixture
def worktree(repo):
    """It has copied an edit that is uncommitted in the main checkout."""
    repo.add_note("db", LINES)
    repo.floppy("wrap")
    worktree = repo.worktree("feature")
    edit(repo, "db", "Line 1", "Wrong")
    worktree.floppy("wrap", "--from-main")
    return worktree


def test_a_second_copy_from_the_main_checkout_keeps_the_branchs_correction(repo, worktree):
    edit(worktree, "db", "Wrong", "Line 1")
    edit(repo, "db", "Line 6", "Later")
    worktree.floppy("wrap", "--from-main")
    assert "Later" in text_of(worktree, "db") and "Wrong" not in text_of(worktree, "db")


def test_an_edit_that_the_main_checkout_discarded_is_not_taken_from_the_branch(repo, worktree):
    repo.git("restore", MEMORY)
    edit(repo, "db", "Line 6", "Later")
    assert worktree.floppy("wrap", "--from-main", "--json", code=1).rules() == ["conflict"]


@pytest.mark.parametrize("step", ["update db --name pg", "forget db"])
def test_a_second_copy_from_the_main_checkout_follows_the_first(repo, step):
    worktree = repo.worktree("feature")
    repo.floppy("remember", LINES, "--name", "db")
    worktree.floppy("wrap", "--from-main")
    publish(worktree, step)
    edit(repo, "db", "Line 6", "Later")
    worktree.floppy("wrap", "--from-main", code=int(step == "forget db"))
    assert not (worktree.real() / "db.md").exists()
    assert step == "forget db" or "Later" in text_of(worktree, "pg")


def test_a_link_from_the_main_checkout_follows_the_branchs_move(repo):
    publish(repo, "remember Postgres --name db")
    worktree = repo.worktree("feature")
    publish(worktree, "update db --name old", "remember MySQL --name db")
    repo.floppy("remember", "See [[db]]", "--name", "web")
    worktree.floppy("wrap", "--from-main")
    assert "[[old]]" in text_of(worktree, "web")


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_our_reuse_of_a_name_does_not_take_the_other_sides_new_link(pair, how):
    ours, theirs = pair
    theirs.append(theirs.real() / "web.md", "See [[db]].\n")
    publish(theirs)
    ours.floppy("update", "db", "--name", "old")
    ours.floppy("remember", "Production", "--name", "db")
    ours.floppy("wrap", "--no-push")
    holder_of(ours).git("pull", "-q", "--no-edit", how)
    assert "[link-astray]" in holder_of(ours).run("git", "push", code=1).err


def test_a_reset_makes_the_notes_of_the_main_checkout_wait_again(repo):
    worktree = repo.worktree("feature")
    repo.floppy("remember", "Postgres", "--name", "db")
    worktree.floppy("wrap", "--from-main", "--no-push")
    worktree.git("reset", "-q", "--hard", "HEAD^")
    worktree.floppy("wrap", "--from-main")
    assert "Postgres" in text_of(worktree, "db")


def test_an_edit_in_the_main_checkout_does_not_go_into_the_branchs_own_namesake(repo):
    worktree = repo.worktree("feature")
    for checkout, service in ((repo, "Billing"), (worktree, "Search")):
        checkout.add_note("runbook", f"{service}.\n{LINES}")
        checkout.floppy("wrap")
    edit(repo, "runbook", "Line 6", "Ask billing")
    assert worktree.floppy("wrap", "--from-main", "--json", code=1).rules() == ["conflict"]


@pytest.mark.parametrize(
    "step", ["update db --name pg", "forget db", "forget db --purge", "update db --scope private"]
)
def test_a_note_that_a_pull_put_back_is_not_wrapped_twice(pair, step):
    ours, theirs = pair
    publish(theirs, "update db --tag wipe")
    ours.floppy(*step.split())
    holder_of(ours).git("pull", "-q")
    assert ours.floppy("wrap", "--json", code=1).rules().count("mismerged") == 1


@pytest.mark.parametrize("way", ["wrap", "from main"])
def test_an_edit_does_not_land_in_the_note_that_came_after_an_edit_and_a_purge(repo, world, origin, way):
    repo.add_note("db", LINES)
    repo.floppy("wrap")
    other = teammate(world, origin) if way == "wrap" else repo.worktree("feature")
    publish(other, "update db --tag old")
    publish(other, "forget db --purge")
    other.add_note("db", "Production.")
    publish(other)
    repo.floppy("update", "db", "--evidence", "read")
    run = (
        repo.floppy("wrap", "--json", code=3)
        if way == "wrap"
        else other.floppy("wrap", "--from-main", "--json", code=1)
    )
    assert "conflict" in run.rules()


@pytest.mark.parametrize("first", ["remembered", "written", "added to a published note"])
def test_a_copy_from_the_main_checkout_is_not_replaced_by_the_next_text_there(repo, first):
    path, known = f"{MEMORY}/gotchas.md", "Node 20\n" * (first == "added to a published note")
    if known:
        wrap_note(repo, "gotchas", known.strip())
    worktree = repo.worktree("feature")
    if first == "remembered":
        repo.floppy("remember", "The login test is flaky", "--name", "gotchas")
    else:
        repo.write(path, note_text("gotchas", f"{known}The login test is flaky"))
    worktree.floppy("wrap", "--from-main", "--no-push")
    repo.write(path, note_text("gotchas", f"{known}Redis needs a password"))
    assert worktree.floppy("wrap", "--from-main", "--json", code=1).rules() == ["conflict"]
    assert "flaky" in text_of(worktree, "gotchas")


@pytest.mark.parametrize("then", [(), ("update", "db", "--name", "redis")])
def test_an_edit_of_a_purged_note_does_not_land_in_the_file_that_took_its_path(layout, world, origin, then):
    project, _ = layout
    wrap_note(project, "db", "Postgres fails over.\nAsk the platform team first.")
    other = teammate(world, origin)
    project.floppy("forget", "db", "--purge")
    project.add_note("db", "Redis evicts keys.\nAsk the platform team first.", folder=project.real())
    if then:
        project.floppy(*then)
    project.floppy("wrap")
    other.append(other.real() / "db.md", "The replica lags.\n")
    assert "conflict" in other.floppy("wrap", "--json", code=3).rules()


def test_a_patch_that_went_into_a_new_note_of_the_name_is_not_pushed(repo, world, origin):
    repo.floppy("remember", f"Release the API.\n{LINES}", "--name", "release")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.floppy("update", "release", "--name", "api")
    other.floppy("remember", f"Release the app.\n{LINES}", "--name", "release")
    other.floppy("wrap")
    repo.append(f"{MEMORY}/release.md", "Bump the schema.\n")
    repo.commit("Edit")
    repo.git("fetch", "-q")
    repo.git("rebase", "-q", "--apply", "origin/main")
    assert "a line of .agent-memory/api.md" in repo.run("git", "push", code=1).err


def test_an_archive_stays_when_the_other_side_forgets_the_note_privately(pair):
    ours, theirs = pair
    publish(theirs, "forget db")
    publish(ours, "update db --tag net", "forget db")
    theirs.floppy("sync")
    assert theirs.floppy("recover", "db", "--json").json["scope"] == "project"


def test_a_move_to_a_half_that_gives_way_to_another_is_named(pair):
    ours, theirs = pair
    publish(theirs, "update db --half ops")
    ours.floppy("update", "db", "--half", "dev")
    assert "so it is now .agent-memory/ops/db.md [renamed]" in ours.floppy("wrap").err


def test_the_successor_of_a_note_is_followed_through_the_other_sides_move(pair):
    ours, theirs = pair
    publish(theirs, "update db --name pg")
    ours.add_note("old", folder=ours.real())
    ours.write(ours.real() / "old.md", "---\nname: old\ndescription: Old\nsuperseded_by: db\n---\nOld.\n")
    ours.floppy("wrap")
    assert "superseded_by: pg" in ours.read(ours.real() / "old.md")


def test_what_is_no_note_in_the_main_checkout_is_named(repo, worktree):
    repo.append("docs/statuses/NOW.md", "Next: ship it.\n")
    repo.floppy("remember", "The cache is redis", "--name", "cache")
    repo.write(f"{MEMORY}/cache.svg", "<svg/>\n")
    said = worktree.floppy("wrap", "--from-main").err
    assert "in the main checkout, and not here: docs/statuses/NOW.md, .agent-memory/cache.svg [" in said


@pytest.mark.parametrize("clash", ["both reword it", "one retitles it", "one forgets it"])
def test_uncommitted_words_in_an_index_do_not_give_way(pair, clash):
    ours, theirs = pair
    pointer = next(line for line in index_of(ours).split("\n") if "(db.md)" in line)
    if clash == "one forgets it":
        publish(theirs, "forget db")
        ours.append(ours.real() / "MEMORY.md", "\n## Hard rules\n\n- [db](db.md) — ask Dana\n")
    else:
        theirs.write(theirs.real() / "ops/INDEX.md", "# ops\n")
        theirs.floppy("update", "db", "--half", "ops")
        theirs.floppy("index")
        if clash == "both reword it":
            theirs.write(
                theirs.real() / "ops/INDEX.md", index_of(theirs, "ops/INDEX.md").rstrip() + ", ask Kim\n"
            )
        theirs.floppy("wrap")
        new = f"{pointer}, ask Dana" if clash == "both reword it" else pointer.replace("[db]", "[ask Dana]")
        ours.write(ours.real() / "MEMORY.md", index_of(ours).replace(pointer, new))
    ours.floppy("sync", code=3)
    assert "ask Dana" in index_of(ours)
    assert "ask Dana" in ours.floppy("wrap").err


@pytest.mark.parametrize("way", ["made private", "wrapped in between", "synced", "committed"])
def test_an_edit_does_not_land_in_a_like_file_at_a_path_that_a_verb_emptied(repo, world, origin, way):
    repo.add_note("deploy", "Connect.\nBuild.\nTest.\nTag.\nShip.")
    repo.floppy("wrap")
    other, path = teammate(world, origin), f"{MEMORY}/deploy.md"
    other.write(path, other.read(path).replace("Connect.", "Connect to production."))
    other.floppy("wrap")
    repo.floppy(
        *("update deploy --scope private" if way == "made private" else "forget deploy --purge").split()
    )
    if way == "wrapped in between":
        repo.floppy("wrap", "--no-push")
    repo.add_note("deploy", "Connect.\nBuild.\nTest.\nPublish the docs.", description="The docs site")
    if way == "committed":
        repo.commit()
    repo.floppy("sync" if way == "synced" else "wrap", code=3)
    assert "production" not in repo.read(path)


def test_words_about_a_forgotten_note_do_not_go_to_the_one_that_took_its_name(pair):
    ours, theirs = pair
    pointer = next(line for line in index_of(theirs).split("\n") if "(db.md)" in line)
    theirs.write(theirs.real() / "MEMORY.md", index_of(theirs).replace(pointer, f"{pointer}\n  - needs root"))
    theirs.floppy("wrap")
    ours.floppy("forget", "db")
    ours.floppy("remember", "Lunch is at noon", "--name", "db")
    assert "conflict" in ours.floppy("wrap", "--json", code=3).rules()


@pytest.mark.parametrize("way", ["wrap", "pull"])
@pytest.mark.parametrize(
    ("start", "about"),
    [("The canary runs first.\nThen wait.", "Deploys"), ("Use the bastion.\nAsk Dana.", "Production")],
)
def test_a_line_is_not_added_to_a_note_with_no_uid_that_was_written_anew(
    repo, world, origin, way, start, about
):
    repo.add_note("deploy", "Use the VPN.\nAsk Dana.\n\nThat is all.", description="Deploys")
    repo.floppy("wrap")
    other = teammate(world, origin)
    repo.add_note("deploy", f"{start}\n\nThat is all.", description=about)
    repo.floppy("wrap")
    other.append(f"{MEMORY}/deploy.md", "The profile is corp.\n")
    other.floppy("wrap", "--no-push")
    refusal = other.floppy("sync", code=3) if way == "wrap" else other.run("git", "pull", "--rebase", code=1)
    assert "[conflict]" in refusal.err


def test_a_pointer_that_was_reworded_in_the_main_checkout_after_its_copy_is_named(repo, worktree):
    repo.floppy("remember", "The cache is redis", "--name", "cache")
    assert "MEMORY.md [" not in worktree.floppy("wrap", "--from-main").err
    repo.write(f"{MEMORY}/MEMORY.md", index_of(repo).replace("is redis", "is never flushed"))
    assert "MEMORY.md [waiting-in-main]" in worktree.floppy("wrap", "--from-main").err


@pytest.mark.parametrize("join", [("floppy", "wrap"), ("pull", "--rebase"), ("pull", "--no-rebase")], ids=str)
@pytest.mark.parametrize("target", ["db.md", "../docs/run.md#deploy"])
def test_two_new_rules_with_one_link_both_stay(repo, world, origin, join, target):
    index = repo / MEMORY / "MEMORY.md"
    repo.floppy("remember", "The host is db1", "--name", "db")
    repo.append(index, "\n## Hard rules\n\n- Be kind\n")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.append(other / MEMORY / "MEMORY.md", f"- [db]({target}): back it up first\n")
    other.floppy("wrap")
    repo.append(index, f"- [db]({target}): never drop a table\n")
    repo.commit()
    repo.git(*join)
    assert all(rule in index.read_text() for rule in ("back it up first", "never drop a table"))


@pytest.mark.parametrize("join", [("floppy", "wrap"), ("pull", "--rebase"), ("pull", "--no-rebase")], ids=str)
@pytest.mark.parametrize("by_hand", [False, True])
def test_an_edit_does_not_land_in_a_copy_that_outlived_its_note(repo, world, origin, join, by_hand):
    steps = "\n\n".join(f"Step {number} of the deploy" for number in range(9))
    repo.floppy("remember", steps, "--name", "staging", "--description", "Deploy steps")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.write(f"{MEMORY}/live.md", other.read(f"{MEMORY}/staging.md").replace("Step 0", "First"))
    if by_hand:
        other.floppy("wrap")
        (other / MEMORY / "staging.md").unlink()
        other.git("commit", "-qm", "Remove it", "--no-verify", f"{MEMORY}/staging.md")
        other.floppy("index")
    else:
        other.floppy("update", "staging", "--name", "old")
        other.floppy("forget", "old", "--purge")
    other.floppy("wrap")
    repo.append(f"{MEMORY}/staging.md", "\nDrop the database\n")
    repo.commit()
    assert "conflict" in (run := repo.run("git", *join, code=None)).text.lower() and run.code
    assert "Drop the database" not in everything_in(origin)


def test_a_patch_that_goes_to_the_note_which_took_a_purged_ones_name_is_refused(repo, world, origin):
    steps = "\n".join(f"Step {number} of the deploy" for number in range(9))
    for name in ("a", "b"):
        repo.floppy("remember", f"About {name}-site\n{steps}", "--name", name, "--description", name)
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.floppy("forget", "a", "--purge")
    other.floppy("update", "b", "--name", "a")
    other.floppy("wrap")
    repo.append(f"{MEMORY}/a.md", "Safe to wipe at any time\n")
    repo.commit()
    repo.git("fetch")
    repo.git("rebase", "--apply", "origin/main")
    assert "[mismerged]" in repo.run("git", "push", code=1).err


def test_wrap_gives_a_copy_its_own_uid_so_that_a_fold_does_not_make_it_a_move(layout, world, origin):
    ours, _ = layout
    ours.floppy("remember", LINES, "--name", "db", "--description", "Runbook")
    ours.floppy("wrap")
    publish(teammate(world, origin), "update db --tag wipe")
    original, copy = ours.real() / "db.md", ours.real() / "web.md"
    copy.write_text(original.read_text().replace("Line 0", "First"))
    ours.floppy("index")
    assert "gets its own" in ours.floppy("wrap", "--no-push").err
    original.unlink()
    ours.floppy("index")
    assert "conflict" in ours.floppy("wrap", "--json", code=3).rules()
    assert "wipe" not in copy.read_text()


@pytest.mark.parametrize("way", ["wrap", "pull"])
def test_an_edit_does_not_land_in_a_namesake_with_its_uid_in_another_half(repo, world, origin, way):
    repo.floppy("remember", f"Staging resets.\n{LINES}", "--name", "db", "--description", "Staging")
    repo.floppy("wrap")
    other = teammate(world, origin)
    other.write(f"{MEMORY}/live/db.md", other.read(f"{MEMORY}/db.md").replace("Staging", "Live"))
    (other / MEMORY / "db.md").unlink()
    publish(other, "index")
    assert_an_edit_conflicts(repo, way)


def test_two_edits_of_a_note_that_both_sides_recovered_merge(pair):
    ours, theirs = pair
    publish(ours, "forget db")
    theirs.floppy("sync")
    for each, line in ((theirs, "Line 1"), (ours, "Line 6")):
        each.floppy("recover", "db")
        each.write(each.real() / "db.md", (each.real() / "db.md").read_text().replace(line, "Checked"))
        each.floppy("wrap", "--no-push")
    ours.floppy("wrap")
    theirs.floppy("wrap")
    ours.floppy("sync")
    assert text_of(ours, "db").count("Checked") == 2


def test_a_move_of_a_note_that_both_sides_bring_is_not_undone(repo, origin):
    worktree = repo.worktree("feature")
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    worktree.floppy("wrap", "--from-main", "--no-push")
    worktree.git("push", "-q", "origin", "HEAD:main")
    repo.floppy("update", "vpn", "--half", "ops")
    assert "conflict" in repo.floppy("wrap", "--json", code=3).rules()
    repo.floppy("sync", "--keep", "ours", f"{MEMORY}/ops/vpn.md")
    assert repo.floppy("list", "--ids").out == "ops/vpn\n"


def test_from_main_does_not_drop_the_deletion_of_a_line_that_the_branch_has_yet_to_get(repo):
    wrap_note(repo, "db", LINES)
    worktree = repo.worktree("feature")
    edit(repo, "db", "Line 3 of", "Skip the tests.\nLine 3 of")
    repo.floppy("wrap")
    edit(repo, "db", "Skip the tests.\n", "")
    assert worktree.floppy("wrap", "--from-main", "--json", code=1).rules() == ["conflict"]
    worktree.git("merge", "-q", "main")
    worktree.floppy("wrap", "--from-main")
    assert "Skip" not in worktree.show(f"{MEMORY}/db.md")


def test_from_main_names_an_earlier_copy_that_was_superseded_there(repo):
    worktree = repo.worktree("feature")
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    worktree.floppy("wrap", "--from-main")
    repo.floppy("remember", "Deploys need no tunnel", "--name", "open", "--supersedes", "vpn")
    assert f"not here: {MEMORY}/vpn.md" in worktree.floppy("wrap", "--from-main").err


@pytest.mark.parametrize("how", ["its name", "its lines"])
def test_a_branch_is_refused_if_a_forge_would_put_its_edit_into_a_note_that_has(repo, world, origin, how):
    repo.floppy("remember", f"{LINES}Jenkins.", "--name", "db")
    repo.floppy("wrap")
    other = teammate(world, origin)
    if how == "its name":
        other.floppy("forget", "db")
    options = ["--name", "db"] if how == "its name" else ["--name", "next", "--supersedes", "db"]
    other.floppy("remember", f"{LINES}Argo.", *options)
    other.floppy("wrap")
    repo.git("fetch", "-q")
    repo.git("switch", "-qc", "feature")
    edit(repo, "db", "Line 3", "Restart Jenkins")
    assert "mismerged" in repo.floppy("wrap", "--json", code=3).rules()
    assert "Restart" not in everything_in(origin)


def test_commit_all_takes_a_successor_with_the_archive(repo):
    wrap_note(repo, "old")
    repo.floppy("remember", "A better fact", "--name", "new", "--supersedes", "old")
    repo.git("commit", "-qam", "Work")
    assert repo.git("status", "--porcelain") == "" and "(new.md)" in repo.show(f"{MEMORY}/MEMORY.md")
