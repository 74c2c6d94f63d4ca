import pytest

from support.sandbox import MEMORY
from support.scenes import CONFIG, token


def value(repo, key, *options):
    return repo.floppy("config", "get", key, *options).out.rstrip("\n")


def test_later_layers_win_but_the_person_beats_the_team_on_personal_keys(repo):
    for key in ("memory_language", "machine_key"):
        repo.floppy("config", "set", "--user", key, "user")
        repo.append(".floppy/config", f"{key}=team\n")
    assert (value(repo, "memory_language"), value(repo, "machine_key")) == ("team", "user")
    repo.floppy("config", "set", "--local", "machine_key", "clone")
    listed = repo.floppy("config", "--json").json["config"]
    assert listed["machine_key"] == {"value": "clone", "source": f"{repo.path}/.git/floppy/config:1"}
    assert listed["note_stale_days"] == {"value": "180", "source": "default"}
    repo.floppy("config", "unset", "--local", "machine_key")
    assert value(repo, "machine_key") == "user"


@pytest.mark.parametrize(
    "text",
    [
        "statuses_now=docs/C#/n.md\n",
        "\ufeff# title\r\n\r\n  Statuses_NOW  =  docs/C#/n.md  # why\r\n",
        'statuses_now = "docs/C#/n.md"',
        "statuses_now='./docs/C#/n.md' # it's here\nstatuses_now=./docs/C#/n.md\n",
    ],
)
def test_spelling_changes_nothing(repo, text):
    repo.write(CONFIG, text)
    assert value(repo, "statuses_now") == "docs/C#/n.md"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\nindex_chars_max=lots\n", ".floppy/config:2: index_chars_max must be a whole number"),
        ("memory_dir=a\nMemory_Dir=b\n", ".floppy/config:2: memory_dir already has another value on line 1"),
        ("[section]\n", ".floppy/config:1: this line is not key=value"),
        ("memory_dir=a\n".encode("utf-16"), ".floppy/config is not UTF-8 text"),
        ("#" * 300_000, "larger than the limit of 256 KiB"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_exit_2_with_its_place(repo, content, message):
    repo.write(CONFIG, content)
    assert message in repo.floppy("lint", code=2).err


def test_a_bad_value_can_be_mended_by_the_verb_and_is_never_written_by_it(repo):
    repo.write(CONFIG, "commit_push=sometimes\n")
    repo.floppy("config", "set", "commit_push", "never")
    repo.floppy("config", "set", "commit_push", "often", code=2)
    repo.floppy("config", "set", "public_repo", f"https://me:{token()}@example.com/notes.git", code=1)
    assert repo.read(CONFIG) == "commit_push=never\n"


def test_an_unknown_key_warns_with_the_nearest_name(repo):
    repo.write(CONFIG, "comit_push=never\n")
    assert "did you mean commit_push?" in repo.floppy("lint").out


def test_a_write_changes_one_line(repo):
    repo.write(CONFIG, "\ufeff# ours\r\nCommit_Push = auto  # for now\r\nwatched_dirs=a, b\r\n")
    repo.floppy("config", "set", "commit_push", "never")
    assert repo.read(CONFIG) == "\ufeff# ours\r\nCommit_Push = never  # for now\r\nwatched_dirs=a, b\r\n"


def test_only_a_leading_home_expands(repo):
    repo.write(CONFIG, "agents_memory_dir=$HOME/x/~/$USER\n")
    assert value(repo, "agents_memory_dir") == f"{repo.machine.home}/x/~/$USER"


def test_env_survives_eval_and_hides_credentials(repo):
    hostile = "a'; touch pwned; $(touch pwned) `touch pwned`"
    repo.floppy("config", "set", "start_header", hostile)
    repo.floppy("config", "set", "--local", "private_repo", "https://me:hunter2@example.com/x.git")
    shown = repo.run(
        "sh", "-c", 'eval "$(git floppy env)"; echo "$FLOPPY_START_HEADER|$FLOPPY_MEMORY_PATH"'
    ).out
    assert shown == f"{hostile}|{repo / MEMORY}\n"
    assert not (repo / "pwned").exists()
    for verb in ("env", "config", "status", "doctor", "lint"):
        assert (
            "hunter2" not in repo.floppy(verb, code=None).text + repo.floppy(verb, "--json", code=None).text
        )


def test_a_personal_key_stays_out_of_the_teams_file(repo):
    committed = repo.read(".floppy/config")

    repo.floppy("config", "set", "private_repo", "/srv/mine.git")

    assert repo.floppy("config", "get", "private_repo").out == "/srv/mine.git\n"
    assert repo.read(".floppy/config") == committed
    repo.floppy("config", "unset", "private_repo")
    assert "mine" not in repo.floppy("config").out


def test_a_personal_key_that_was_committed_can_be_unset(repo):
    repo.append(".floppy/config", "machine_key=laptop\n")
    repo.floppy("config", "unset", "machine_key")
    assert "laptop" not in repo.read(".floppy/config")
