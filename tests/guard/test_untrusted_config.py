"""The committed config arrives with a clone, so it may be hostile."""

import pytest

from support.sandbox import MEMORY, STATUS, note_text
from support.scenes import CONFIG, PROJECT_FOLDER


@pytest.mark.parametrize(
    "line",
    [
        "memory_dir=../outside",
        "memory_dir=/etc",
        "memory_dir=.git/hooks",
        "statuses_now=~/.ssh/id_rsa",
        "statuses_personal=a/../../b",
        "watched_dirs=docs,..",
        "watched_files=/etc/passwd",
        "memory_private_dir=../x",
        "project_key=a/b",
        "project_key=--help",
        "machine_key=..",
        "public_repo=--upload-pack=touch pwned",
        "public_repo=ext::sh -c touch% pwned",
        "private_repo=ssh://-oProxyCommand=touch/x",
    ],
)
def test_a_value_that_escapes_is_refused_before_anything_is_written(code, line):
    code.write(CONFIG, f"{line}\n")
    before = code.machine.folder(".").snapshot()
    assert f"{CONFIG}:1: {line.partition('=')[0]} must" in code.floppy("init", code=2).err
    assert code.machine.folder(".").snapshot() == before


@pytest.mark.parametrize("link", [MEMORY, "docs", ".floppy"])
def test_a_committed_symlink_leads_nothing_out(code, link):
    outside = code.machine.folder("outside")
    outside.write("statuses/NOW.md", "confidential\n")
    before = outside.snapshot()
    (code / link).symlink_to(outside.path)
    code.commit()
    for verb in ("init", "start", "check", "status"):
        assert "confidential" not in code.floppy(verb, code=2 if verb == "init" else None).text
    assert outside.snapshot() == before


def test_a_symlink_among_the_notes_is_never_committed(repo):
    (repo / MEMORY / "key.md").symlink_to(repo.machine.home / ".gitconfig")
    assert repo.floppy("wrap", "--json", code=1).rules() == ["unreadable"]


def test_only_the_wiring_verbs_clone(code, store):
    code.write(CONFIG, f"public_repo={store.path}\nprivate_repo={store.path}\nproject_key=acme\n")
    for verb in ("start", "status", "wrap", "sync", "lint", "doctor", "check"):
        assert "git floppy store" in code.floppy(verb, code=None).text
    assert not (code.machine.home / "agents_memory/.clones").exists()


def test_a_committed_folder_setting_cannot_place_a_clone_among_the_dotfiles(code, store):
    code.write(CONFIG, f"public_repo={store.path}\nproject_key=acme\nmemory_repo_dir=~/.config/fish\n")
    assert "config set --local memory_repo_dir" in code.floppy("init", code=2).err
    assert not (code.machine.home / ".config/fish").exists()


def test_naming_a_wired_projects_key_does_not_get_its_notes(stored, world, store):
    stored.write(stored.real() / "plan.md", note_text("plan", "confidential"))
    stranger = stored.machine.new_repo("stranger", remote=world.remote("stranger"))
    stranger.write(CONFIG, stored.read(CONFIG))
    stranger.floppy("init")
    for words in (["start"], ["show", "plan"], ["path"], ["wrap"]):
        run = stranger.floppy(*words, code=1)
        assert "confidential" not in run.text and "git floppy store" in run.text
    stranger.floppy("store")
    assert str(stranger.real()).endswith(PROJECT_FOLDER)


def test_names_that_look_like_options_or_patterns_stay_names(repo, origin):
    names = [f"{MEMORY}/{name}.md" for name in ("--all", ":(glob)*", "$(touch pwned)", "a b\n\"c'")]
    repo.write(f"{MEMORY}/bystander.md", note_text("bystander"))
    for name in names:
        repo.write(name, note_text("odd"))
    repo.at(MEMORY).floppy("wrap", "--", *(name.removeprefix(f"{MEMORY}/") for name in names))
    assert set(origin.files("main")) - set(origin.files("main^")) == set(names)
    for branch in ("--force", "a:b", "+x..y"):
        repo.floppy("wrap", f"--branch={branch}", code=2)
    repo.floppy("guard", f"--range=--output={STATUS}..HEAD", code=2)
    assert not (repo / "pwned").exists()
