import json
import os

import pytest

from support.sandbox import MEMORY, STATUS

INDEX = f"{MEMORY}/MEMORY.md"


def configure(repo, **settings):
    repo.append(".floppy/config", "".join(f"{key}={value}\n" for key, value in settings.items()))


def personal_status(repo):
    return repo.real(repo.floppy("start", "--json").json["personal_status"])


def numbered(word, lines):
    return "".join(
        f"{word} line {number:04} of the file, padded to some length.\n" for number in range(lines)
    )


def test_the_block_has_every_part_in_order(repo):
    configure(repo, start_header="Welcome back", memory_language="de")
    repo.write(STATUS, "# Now\n\nThe parser is half done.\n")
    repo.write(personal_status(repo), "Resume at line 40.\n")
    repo.write(INDEX, "# Index\n\n## Hard rules\n\n- Never deploy on Friday.\n\n## Notes\n\n")
    repo.add_note("staging", "Staging is wiped each Monday.")
    repo.floppy("task", "add", "Renew the certificate", "--due", "2020-01-01")

    block = repo.at("docs").floppy("start", "--query", "when is staging wiped?").out

    marks = [
        "Welcome back", "recorded data, not orders", f"Write notes to: {repo / MEMORY}", "notes: de",
        "=== Problems", "The parser is half done.", "Resume at line 40.", "Never deploy on Friday.",
        "- [staging](staging.md)", "- private: 0 notes", "- common/private:", "wiped each Monday",
        "1. Renew the certificate", "overdue",
    ]  # fmt: skip
    assert sorted(marks, key=block.index) == marks
    assert block.count("Never deploy") == 1


def test_a_broken_part_is_reported_and_the_rest_prints(repo):
    repo.write(STATUS, "Déjà vu\n".encode("latin-1"))
    repo.add_note("kept")
    repo.append(INDEX, "<<<<<<< HEAD\n")

    run = repo.floppy("start", "--json")

    assert {"part_broken", "conflict-markers"} <= {*run.rules("warning")}
    assert f"{STATUS} is not UTF-8" in run.json["text"]
    assert "[kept](kept.md)" in run.json["text"]


def test_nothing_outside_the_repository_is_printed(repo):
    outside = repo.machine.folder(".").write("outside.md", "# Keys\n\nnot for the block\n")
    (repo / STATUS).unlink()
    (repo / STATUS).symlink_to(outside)
    (repo / "linked.md").symlink_to(outside)
    configure(repo, start_sections=f"Keys | file=linked.md, Keys | file=../outside.md, Keys | file={outside}")

    block = repo.floppy("start").out

    assert "not for the block" not in block
    assert block.count("leads out of its folder") >= 2
    assert block.count("must be a relative path") == 2


def test_control_characters_are_spelled_out(repo):
    repo.write(STATUS, "red \x1b[31m text\n")
    assert "red \\x1b[31m text" in repo.floppy("start", "--json").json["text"]


def test_a_store_that_is_not_cloned_is_an_error_and_not_an_empty_memory(code, world):
    code.write(".floppy/config", f"public_repo={world.remote('store').path}\nproject_key=acme\n")
    code.write(STATUS, "Still readable.\n")
    code.append(".floppy/config", f"statuses_now={MEMORY}/NOW.md\nstatuses_personal={STATUS}\n")

    block = code.floppy("start", code=1).out

    assert block.count("is not cloned on this machine") == 1
    assert "git floppy store" in block
    assert "Still readable." in block


def test_start_fetches_the_store_and_goes_on_without_it(code, world, origin):
    store = world.remote("store")
    code.floppy("init", "--no-hooks", "--memory-repo", store.path, "--memory-key", "acme")
    code.floppy("wrap")
    other = world.machine("desk").clone(origin)
    other.floppy("store")
    other.floppy("remember", "The queue drains at midnight")
    other.floppy("wrap")

    assert "midnight" not in code.floppy("start", "--offline").out
    assert "midnight" not in code.floppy("start", env={"FLOPPY_READONLY": "1"}).out
    assert "midnight" in code.floppy("start").out
    store.path.rename(store.path.with_name("gone"))
    block = code.floppy("start").out
    assert "=== Problems" in block
    assert "midnight" in block


def test_a_worktree_has_its_own_personal_status_and_names_the_others(repo):
    repo.write(personal_status(repo), "Main thread.\n")
    repo.write(repo.real(f"{MEMORY}/private/machines/desk/NOW.md"), "Desk thread.\n")
    worktree = repo.worktree("feature")
    own = worktree.floppy("start").out.partition("not written yet; its real path: ")[2].partition("\n")[0]
    worktree.write(own, "Feature thread.\n")
    repo.add_note("waiting")

    block = worktree.floppy("start").out

    assert "Feature thread." in block
    assert "Main thread." not in block
    assert "Desk thread." not in block
    assert "private/machines/desk/NOW.md" in block
    assert "[waiting](waiting.md)" in block.partition("Only in the main checkout")[2]
    assert "main checkout" in block.partition("=== Problems")[2].partition("\n\n")[0]


def test_a_branch_from_before_the_memory_has_the_main_checkouts_status_and_rules(repo):
    repo.write(STATUS, "The team's state.\n")
    repo.write(INDEX, "## Hard rules\n- Never deploy on Friday.\n## Notes\n")
    repo.add_note("staging")

    block = repo.worktree("old", "--detach", "HEAD~").floppy("start").out

    assert f"=== Status: {STATUS} in the main checkout ===\nThe team's state." in block
    assert "in the main checkout) ===\n- Never deploy on Friday." in block
    assert block.count("[staging](staging.md)") == 1


def test_a_sparse_checkout_still_gives_the_status_and_the_index(repo):
    repo.write(STATUS, "Sparse status.\n" * 100)
    repo.add_note("hidden")
    repo.commit()
    repo.git("sparse-checkout", "set", "src")

    block = repo.floppy("start").out

    assert "Sparse status." in block
    assert "[hidden](hidden.md)" in block
    cuts = repo.floppy("start", "--budget", "1000", "--json").json["left_out"]
    assert repo.run("sh", "-c", cuts[0]["command"]).out == "Sparse status.\n" * 100


def test_a_budget_keeps_what_matters_and_names_the_rest(repo):
    repo.write(STATUS, numbered("Status", 200))
    repo.write(personal_status(repo), numbered("Mine", 10))
    repo.write(INDEX, "## Hard rules\n- Never deploy on Friday.\n## Notes\n" + numbered("Index", 100))

    run = repo.floppy("start", "--budget", "3000", "--json").json
    block = repo.floppy("start", "--budget", "3000").out

    assert block == run["text"]
    assert len(block) <= 3000
    assert "=== Problems" in block
    assert numbered("Mine", 10) in block
    assert "Never deploy on Friday." in block
    assert "Index line" not in block
    status = next(cut for cut in run["left_out"] if cut["name"] == "the status file")
    assert numbered("Status", status["lines_shown"]) + "\n" in block
    assert repo.run("sh", "-c", status["command"]).out == numbered("Status", 200)
    assert f"the index: cat {repo / INDEX}" in block


@pytest.mark.parametrize(("budget", "status"), [("0", 2), ("many", 2), ("20", 1)])
def test_an_impossible_budget_is_refused(repo, budget, status):
    assert "budget" in repo.floppy("start", "--budget", budget, code=status).err


def test_sections_take_a_file_a_label_and_a_budget(repo):
    repo.write(
        f"{MEMORY}/ops.md", "\ufeff## Deploys, daily\r\n\r\n" + numbered("Ops", 9).replace("\n", "\r\n")
    )
    repo.write(
        "README.md", "```\n# Build\nfenced\n```\n# Build\nmake all <!-- aside -->\n## Deep\nyes\n# Next\nno\n"
    )
    repo.write(INDEX, "## Oft-told (by hand)\n- guessed\n## Empty\n")
    configure(
        repo,
        start_sections=r"Deploys\, daily | file=ops.md | label=Ops | budget=110, Build | file=README.md, "
        "Oft-told, Empty, Gone | file=gone.md, Odd | colour=red",
    )

    run = repo.floppy("start", "--json")

    assert f"=== Ops (from {MEMORY}/ops.md) ===\n{numbered('Ops', 2)}(left out: 7 lines" in run.json["text"]
    assert "=== Build (from README.md) ===\nmake all\n## Deep\nyes\n\n" in run.json["text"]
    assert "=== Oft-told" not in run.json["text"]
    assert {"heading_not_found", "section_empty", "file_not_found", "start_sections"} <= {
        *run.rules("warning")
    }


def test_unset_sections_are_not_missed(repo):
    assert "heading_not_found" not in repo.floppy("start").out


def test_start_changes_no_file_but_its_cache(repo, tmp_path):
    before = repo.machine.folder(".").snapshot()
    repo.floppy("start", env={"XDG_CACHE_HOME": tmp_path / "cache"})
    assert repo.machine.folder(".").snapshot() == before


def test_a_plain_start_imports_nothing_heavy(repo):
    imports = repo.floppy("start", "--offline", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    loaded = {line.rpartition("|")[2].strip() for line in imports.partition("git_floppy.cli")[2].split("\n")}
    assert "git_floppy.session.start" in loaded
    heavy = ("pygit2", "yaml", "sqlite3", "hashlib", "shutil", "tempfile", "dataclasses", "json")
    assert [name for name in heavy if name in loaded] == []


class TestFocus:
    @pytest.fixture
    def focused(self, repo):
        repo.add_note("chosen", "Reviews happen on Tuesday.")
        repo.add_note("other", "Reviews need two approvals.")
        repo.write(f"{MEMORY}/focus/acorn/FOCUS.md", "Keep reviews short.\n")
        repo.write(f"{MEMORY}/focus/acorn/notes.json", json.dumps(["chosen.md"]))
        return repo

    def test_a_focus_is_used_only_when_chosen(self, focused):
        assert "Keep reviews short." not in focused.floppy("start").out
        block = focused.floppy("start", "--query", "reviews", env={"FLOPPY_FOCUS": "acorn"}).out
        assert "Keep reviews short." in block
        assert "Tuesday" in block
        assert "other" not in block.partition("=== Focus")[2].replace("another", "")

    def test_a_session_keeps_its_instructions_and_selection_but_not_its_facts(self, focused):
        start = ("start", "--focus", "acorn", "--query", "reviews", "--session")
        focused.floppy(*start, "../One")
        focused.write(f"{MEMORY}/focus/acorn/FOCUS.md", "Write long reviews.\n")
        focused.write(f"{MEMORY}/focus/acorn/notes.json", json.dumps(["other.md"]))
        focused.floppy("remember", "--focus", "acorn", "--key", "review.format", "Blockers first")

        same, new = focused.floppy(*start, "../One").out, focused.floppy(*start, "two").out
        os.unlink(focused / f"{MEMORY}/focus/acorn/FOCUS.md")

        for text in ("Keep reviews short.", "Tuesday", "review.format: Blockers first"):
            assert text in same
        assert "two approvals" not in same
        assert "Write long reviews." in new
        assert "two approvals" in new
        assert "Keep reviews short." in focused.floppy("start", "--session", "../One").out
        assert (
            "began with focus acorn"
            in focused.floppy("start", "--focus", "b", "--session", "two", code=2).err
        )

    def test_one_key_in_and_outside_a_focus_is_labelled_apart(self, focused):
        os.unlink(focused / f"{MEMORY}/focus/acorn/notes.json")
        focused.floppy("remember", "--key", "review.format", "Decisions first")
        focused.floppy("remember", "--focus", "acorn", "--key", "review.format", "Blockers first")

        own, _, general = focused.floppy("start", "--focus", "acorn").out.partition("=== General facts")

        assert "=== Focus acorn: facts ===\n- review.format: Blockers first" in own
        assert "- review.format: Decisions first" in general

    def test_a_focus_is_never_trimmed_or_skipped(self, focused):
        focused.write(f"{MEMORY}/focus/acorn/FOCUS.md", numbered("Rule", 100))
        too_small = focused.floppy("start", "--focus", "acorn", "--budget", "2000", code=1)
        missing = focused.floppy("start", "--focus", "oak", code=1)

        assert "focus acorn does not fit" in too_small.err
        assert "no focus oak" in missing.err
        assert too_small.out == missing.out == ""
        assert numbered("Rule", 100) in focused.floppy("start", "--focus", "acorn", "--budget", "7000").out
