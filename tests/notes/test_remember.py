from datetime import date

import pytest
import yaml

from support.sandbox import MEMORY, note_text
from support.scenes import teammate

FACT = "Staging is wiped each Monday at 03:00 UTC"
TOKEN = "ghp_" + "x7Qm2LpR9sTv4WbN8cJd5FhK1gZy6AeU3oXi"


def remember(repo, *args, **options):
    return repo.floppy("remember", "--json", *args, **options).json


def test_writes_a_dated_note_and_its_pointer_without_touching_git(repo):
    def gits_own():
        return {path: data for path, data in repo.at(".git").snapshot().items() if "floppy" not in path.parts}

    before = gits_own()
    made = remember(
        repo, FACT, "--type", "gotcha", "--name", "staging", "--tag", "ops,ci", "--evidence", "read"
    )
    assert (made["id"], made["path"], made["action"]) == ("staging", f"{MEMORY}/staging.md", "created")
    _, header, body = repo.read(made["path"]).split("---\n")
    metadata = {
        "uid": made["uid"],
        "type": "gotcha",
        "evidence": "read",
        "tags": ["ops", "ci"],
        "as_of": date.today(),
    }
    assert yaml.safe_load(header) == {"name": "staging", "description": FACT, "metadata": metadata}
    assert body == f"{FACT}\n"
    assert f"- [staging](staging.md) — {FACT}\n" in repo.read(f"{MEMORY}/MEMORY.md")
    assert gits_own() == before


def test_any_text_survives(repo):
    text = '---\nkey: "PR #42" [x](y.md) {z} \\n\n---\n\n  构建 сборка 🎉\t<!-- -->'
    made = repo.floppy("write", "-", "--json", "--description", 'a: "b" #c\n[d]', stdin=text).json
    shown = repo.floppy("show", made["id"], "--json").json
    assert (shown["text"], shown["description"]) == (text, 'a: "b" #c\n[d]')
    assert repo.floppy("lint", "--json").rules() == []


def test_never_overwrites_and_never_takes_a_reserved_name(repo):
    names = [("Same", "one"), ("same", "two"), ("memory", "three"), ("tasks", "four")]
    made = [remember(repo, f"Fact {text}", "--name", name)["id"] for name, text in names]
    assert made == ["Same", "same-2", "memory-2", "tasks-2"]
    repo.floppy("remember", "x", "--name", "../out", code=2)
    repo.floppy("remember", "x", "--half", "private", code=2)
    repo.floppy("remember", " \n", code=2)


def test_a_note_about_a_person_is_private(repo):
    made = remember(repo, "Prefers short answers", "--type", "user")
    assert made["id"] == "private/prefers-short-answers"
    assert repo.real(made["path"]).stat().st_mode & 0o077 == 0
    assert repo.git("status", "--porcelain") == ""
    successor = remember(repo, "Prefers long answers", "--supersedes", made["id"])
    assert successor["scope"] == "private"


def test_machine_notes_are_recalled_only_there(repo):
    repo.floppy("config", "set", "--user", "machine_key", "laptop")
    made = remember(repo, "Docker needs sudo", "--machine", "--half", "tools")
    assert made["id"] == "machines/laptop/tools/docker-needs-sudo"
    assert "docker" not in repo.read(f"{MEMORY}/MEMORY.md")
    assert made["id"] in repo.floppy("recall", "docker").out
    repo.floppy("config", "set", "--user", "machine_key", "desktop")
    assert repo.floppy("recall", "docker").out == ""
    assert "workplace_key" in repo.floppy("remember", "x", "--workplace", code=2).err


def test_a_near_duplicate_reinforces_and_a_differing_text_is_kept(repo):
    first = remember(repo, FACT)
    text = repo.read(first["path"])
    again = remember(repo, "staging is wiped every Monday, at 03:00 UTC.")
    assert (again["action"], again["id"], repo.read(first["path"])) == ("reinforced", first["id"], text)
    assert repo.floppy("show", first["id"], "--json").json["usage"]["usefulness"] == 1
    other = remember(repo, FACT.replace("03", "04"))
    assert (other["action"], other["similar"][0]["id"]) == ("created", first["id"])
    assert f"--supersedes {first['id']}" in other["notices"][-1]
    assert remember(repo, FACT, "--scope", "private")["action"] == "created"


def test_superseding_archives_the_old_note_and_leaks_no_private_id(repo):
    old = remember(repo, FACT, "--name", "old")
    repo.floppy("wrap")
    new = remember(repo, FACT.replace("Monday", "Friday"), "--supersedes", "old", "--name", "new")
    assert repo.floppy("list", "--ids").out == "new\n"
    assert "superseded_by: new" in repo.read(f"{MEMORY}/.archive/old.md")
    assert (new["superseded"], (repo / old["path"]).exists()) == ("old", False)
    remember(repo, "Staging is mine", "--supersedes", "new", "--scope", "private", "--name", "hush")
    assert not any(b"hush" in data for data in repo.at(MEMORY).snapshot().values())


@pytest.mark.parametrize(
    "args", [[f"Use {TOKEN}"], ["Fine", "--description", TOKEN], ["Fine", "--tag", TOKEN]]
)
def test_a_secret_is_refused(repo, args):
    run = repo.floppy("remember", *args, code=1)
    assert TOKEN[4:].lower() not in run.text.lower()
    assert repo.git("status", "--porcelain") == ""


def test_an_allowed_secret_stays_on_its_own_line(repo):
    made = remember(repo, f"The test token:\n{TOKEN} <!-- floppy:allow-secret -->")
    assert (made["id"], made["description"]) == ("the-test-token", "The test token:")


def test_a_key_has_one_value(repo):
    assert remember(repo, "--key", "review.format", "Decisions first")["id"] == "review.format"
    assert "--replace" in repo.floppy("remember", "--key", "review.format", "Blockers first", code=1).err
    assert remember(repo, "--key", "review.format", "Blockers first", "--replace")["action"] == "replaced"
    assert repo.floppy("show", "review.format", "--json").json["text"] == "Blockers first"
    assert "— Blockers first\n" in repo.read(f"{MEMORY}/MEMORY.md")


def test_twenty_at_once_give_twenty_notes_and_pointers(repo):
    text = "The one cache of this project has shard {}"
    writers = [repo.start("git", "floppy", "remember", text.format(number)) for number in range(20)]
    for writer in writers:
        assert writer.communicate() and writer.returncode == 0
    ids = repo.floppy("list", "--ids").out.split()
    index = repo.read(f"{MEMORY}/MEMORY.md")
    assert len(ids) == 20
    assert [index.count(f"({note_id}.md)") for note_id in ids] == [1] * 20


def test_one_changed_word_is_similar_in_the_shortest_text(repo):
    repo.floppy("remember", "The limit is 5", "--name", "five")
    assert "--supersedes five" in repo.floppy("remember", "The limit is 6").err


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("It accepts requests from the VPN", "It accepts GET requests from the VPN"),
        ("Compare with main..", "Compare with main..."),
        ("The method is get", "The method is note"),
        ("Test with `go test ./`", "Test with `go test ./...`"),
        ("The separator is `:`", "The separator is `;`"),
        ("Logins are in the `user` table", "Logins are in the `users` table"),
        ("curl reads $HTTP_PROXY", "curl reads $http_proxy"),
        ('The table is "users" now', 'The table is "user" now'),
        ("The file is Config.yml now", "The file is config.yml now"),
        ("The type is [int] for ports", "The type is int for ports"),
    ],
)
def test_code_is_compared_letter_for_letter(repo, first, second):
    repo.floppy("remember", first)
    assert repo.floppy("remember", second, "--json").json["action"] == "created"


def test_another_ending_is_another_value_for_a_key(repo):
    repo.floppy("remember", "make test", "--key", "test.command")
    assert "another value" in repo.floppy("remember", "make tests", "--key", "test.command", code=1).err


def test_a_new_text_points_out_a_name_made_of_the_old_one(repo):
    repo.floppy("remember", "Bob leaves")
    repo.floppy("wrap")
    assert "update bob-leaves --name ask-hr" in repo.floppy("update", "bob-leaves", "Ask HR").err


def test_a_reply_that_cannot_be_written_is_not_exit_1(repo):
    repo.run("sh", "-c", "git floppy remember Written >/dev/full", code=3)
    assert repo.floppy("list", "--ids").out == "written\n"


@pytest.mark.parametrize("options", [[], ["--key", "wipe"]])
def test_a_note_that_only_the_main_checkout_has_does_not_stand_in_for_a_fact(repo, options):
    repo.floppy("wrap")
    worktree = repo.worktree("feature")
    first = remember(repo, FACT, *options)
    again = remember(worktree, FACT, *options)
    assert (again["action"], again["similar"][0]["id"]) == ("created", first["id"])
    assert FACT in worktree.read(again["path"])


def test_a_description_that_its_text_has_outgrown_does_not_stand_in_for_a_fact(repo):
    repo.add_note("wipe", FACT.replace("Monday", "Friday"), description=FACT.replace(":", "."))
    again = remember(repo, FACT.replace(":", "."))
    assert (again["action"], again["similar"][0]["id"]) == ("created", "wipe")


@pytest.mark.parametrize("option", ["--description", "--half"])
def test_the_same_words_about_something_else_are_another_note(repo, option):
    actions = [
        remember(repo, "Ask Dana", option, about)["action"] for about in ("deploys", "refunds", "refunds")
    ]
    assert actions == ["created", "created", "reinforced"]


def test_a_note_that_git_ignores_does_not_stand_in_for_a_fact(repo):
    repo.write(".gitignore", "*.local.md\n")
    repo.add_note("mine.local", FACT)
    assert remember(repo, FACT)["action"] == "created"


def test_a_note_that_shared_a_line_of_the_index_with_a_forgotten_one_keeps_a_pointer(repo):
    for name in ("db", "web"):
        repo.write(f"{MEMORY}/{name}.md", note_text(name))
    repo.append(f"{MEMORY}/MEMORY.md", "- [db](db.md) — Postgres; [web](web.md) — behind nginx\n")
    assert "behind nginx" in repo.floppy("forget", "db", "--purge").err
    assert "(web.md)" in repo.read(f"{MEMORY}/MEMORY.md")


@pytest.mark.parametrize(
    ("one", "other", "action"),
    [
        ("pip", "pipes", "created"),
        ("not", "noted", "created"),
        ("car", "caring", "created"),
        ("kubectl pods", "kubectl get pods", "created"),
        ("patch", "patches", "reinforced"),
        ("cache", "caching", "reinforced"),
        ("test", "testing", "reinforced"),
    ],
)
def test_an_ending_counts_only_where_english_puts_it(repo, one, other, action):
    repo.floppy("remember", f"Avoid {one} in scripts")
    assert repo.floppy("remember", f"Avoid {other} in scripts", "--json").json["action"] == action


@pytest.mark.parametrize(
    "texts", [("Is staging wiped?", "Staging is wiped."), ("Ports [80, 90)", "Ports [80, 90]")]
)
def test_an_answer_or_another_interval_is_a_new_note(repo, texts):
    assert [repo.floppy("remember", text, "--json").json["action"] for text in texts] == ["created"] * 2


def test_a_note_that_a_sparse_checkout_leaves_out_keeps_its_name(repo):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.floppy("wrap")
    repo.git("sparse-checkout", "set", "src")
    assert remember(repo, "The profile is in the wiki", "--name", "vpn")["id"] == "vpn-2"


def test_a_key_that_two_notes_have_is_not_replaced_in_just_one(repo, world, origin):
    repo.floppy("wrap")
    other = teammate(world, origin)
    for each, name in ((other, "testing"), (repo, "checks")):
        each.floppy("remember", f"make {name}", "--key", "test.command", "--name", name)
        each.floppy("wrap")
    assert "repeated-key" in repo.floppy("lint", "--json").rules("warning")
    assert "several notes" in repo.floppy("remember", "tox", "--key", "test.command", "--replace", code=1).err
    repo.floppy("forget", "testing")
    repo.floppy("remember", "tox", "--key", "test.command", "--replace")


def test_a_key_in_one_half_is_not_replaced_from_another(repo):
    repo.floppy("remember", "pytest", "--key", "test.command", "--half", "api")
    repo.floppy("remember", "jest", "--key", "test.command", "--half", "web", "--replace", code=1)
    assert "pytest" in repo.floppy("show", "test.command").out


def test_the_same_words_about_other_code_are_a_new_note(repo):
    for folder in ("a", "b"):
        repo.write(f"{folder}/made.py", "")
    said = [repo.floppy("remember", "This is generated", "--path", path, "--json") for path in "aba"]
    assert [each.json["action"] for each in said] == ["created", "created", "reinforced"]


def test_note_is_a_filler_only_where_it_opens_the_text(repo):
    texts = ("The ID is a UUID", "The note ID is a UUID", "Please note: the ID is a UUID")
    said = [repo.floppy("remember", text, "--json").json["action"] for text in texts]
    assert said == ["created", "created", "reinforced"]


@pytest.mark.parametrize(
    ("label", "action"),
    [
        (("--name", "admin"), "created"),
        (("--tag", "admin"), "created"),
        (("--name", "api-port"), "reinforced"),
    ],
)
def test_a_name_or_a_tag_with_another_subject_makes_another_note(repo, label, action):
    repo.floppy("remember", "Listens on port 8080", "--name", "api")
    assert repo.floppy("remember", "Listens on port 8080", *label).out.startswith(action)


def test_replace_quotes_the_lines_that_go_with_a_value(repo):
    repo.floppy("remember", "pytest", "--key", "t")
    repo.append(repo.real() / "t.md", "Never on Fridays.\n")
    assert "Never on Fridays." in repo.floppy("remember", "tox", "--key", "t", "--replace").err
