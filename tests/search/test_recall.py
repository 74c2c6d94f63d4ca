import os
import sqlite3
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.catalog.catalog import open_catalog
from git_floppy.layout.resolver import open_layout
from git_floppy.search import ranking
from git_floppy.search.snippets import snippet
from support.sandbox import MEMORY, note_text
from support.scenes import ids

NOTES = {
    "staging": "Staging is wiped each Monday at 03:00 UTC, so seed it again.",
    "retries": "MAX_RETRY_COUNT is read by parseHTTPHeader in node:sqlite configuration.",
    "zh": "部署之前必须先运行数据库迁移，猫不行。",
    "ja": "キャッシュは毎週月曜日に削除されます。",
    "ko": "빌드가 실패하면 로그를 먼저 확인하세요.",
    "ru": "Миграции базы данных запускаются перед развёртыванием.",
    "cafe": "We bought the café's licence on 2026-03-08. It is up to them.",
}


@pytest.fixture
def catalog(repo, monkeypatch):
    for name, text in NOTES.items():
        repo.write(f"{MEMORY}/{name}.md", note_text(name, text, description=text))
    monkeypatch.chdir(repo.path)
    return open_catalog(open_layout())


def test_questions_identifiers_and_languages(catalog):
    queries = {
        "staging": ["When does staging get wiped, do you know?", 'wiped" OR NEAR( -seed* ^x:'],
        "retries": ["retry count", "maxRetryCount", "http header", "parsehttpheader", "sqlite", "config"],
        "zh": ["迁移", "怎么部署数据库？", "猫"],
        "ja": ["キャッシュはいつ削除？", "ｷｬｯｼｭ"],
        "ko": ["빌드는 왜 실패해요?"],
        "ru": ["когда запускается миграция?", "развертывание"],
        "cafe": ["cafe", "what did we buy?", "March 2026", "up to them"],
    }
    for name, asked in queries.items():
        for query in asked:
            assert [hit.entry.id for hit in ranking.recall(catalog, query, 1)] == [name], query
    assert ranking.recall(catalog, "what is the giraffe?") == []


def test_no_text_is_query_syntax(catalog):
    @given(st.text() | st.text('"*^():{}-+ AND NOT wiped猫\udc80'))
    def check(query):
        assert all(hit.score > 0 for hit in ranking.recall(catalog, query))

    check()


def test_only_a_plainly_relevant_note_is_clear(catalog):
    def clear(prompt):
        return [hit.entry.id for hit in ranking.recall(catalog, prompt) if hit.is_clear]

    assert clear("Why was staging empty on Monday morning?") == ["staging"]
    assert clear("数据库迁移怎么运行") == ["zh"]
    for prompt in (
        "ok, go ahead",
        "Write a poem about a rainy Monday in Paris",
        "Is the header of my essay on bees long?",
    ):
        assert clear(prompt) == [], prompt


@given(st.text("ab 猫", max_size=400), st.text("ab 猫", max_size=400))
def test_a_snippet_is_short_and_holds_the_match(before, after):
    found = snippet(f"{before} Zebras {after}", {"zebra": 1})
    assert "Zebras" in found and len(found) <= 200


def test_scopes_types_limits_and_snippets(repo):
    repo.add_note("long", "Filler words. " * 50 + "A zebra grazes here. " + "More filler. " * 50)
    repo.floppy("remember", "Zebra tea", "--type", "user")
    assert ids(repo, "zebra") == ["private/zebra-tea", "long"]
    assert ids(repo, "zebra", "--limit", "1") == ids(repo, "zebra", "--type", "user") == ["private/zebra-tea"]
    (result,) = repo.floppy("search", "zebra", "--scope", "project", "--json").json["results"]
    assert "A zebra grazes here." in result["snippet"]
    assert (result["path"], result["description"], result["score"]) == (
        f"{MEMORY}/long.md",
        "About long",
        0.7,
    )
    repo.floppy("recall", code=2)


def test_the_cache_follows_every_change_and_recall_writes_nothing_else(repo):
    file = repo.add_note("a", "zebra")
    before = repo.snapshot()
    assert ids(repo, "zebra", env={"FLOPPY_READONLY": "1"}) == ["a"]
    assert repo.snapshot() == before
    times = file.stat()
    file.write_text(file.read_text().replace("zebra", "tiger"))
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert (ids(repo, "zebra"), ids(repo, "tiger")) == ([], ["a"])
    file.unlink()
    assert ids(repo, "tiger") == []


def test_a_corrupt_locked_or_unwritable_cache_costs_no_result(repo):
    repo.add_note("a", "zebra")
    cache = repo / repo.floppy("resync", "--json").json["cache"]
    assert cache.stat().st_mode & 0o077 == cache.parent.stat().st_mode & 0o077 == 0
    data = cache.read_bytes()
    for damaged in (b"junk" * 999, data[:8192], data[:12288] + b"\xff" * (len(data) - 12288)):
        cache.write_bytes(damaged)
        assert ids(repo, "zebra") == ["a"]
    # Damage that SQLite cannot see.
    cache.write_bytes(cache.read_bytes().replace(b"zebra", b"zebrb"))
    assert ids(repo, "zebra") == ["a"]
    repo.add_note("b", "tiger")
    holder = sqlite3.connect(cache)
    holder.execute("BEGIN EXCLUSIVE")
    assert ids(repo, "tiger") == ["b"]
    holder.close()
    assert ids(repo, "tiger", env={"XDG_CACHE_HOME": str(repo / "app.py")}) == ["b"]


def test_unreadable_files_are_named(repo):
    repo.add_note("a", "zebra")
    repo.write(f"{MEMORY}/latin.md", b"caf\xe9")
    repo.write(f"{MEMORY}/.usage/bad.json", "[]")
    repo.write(os.fsdecode(MEMORY.encode() + b"/\xff.md"), "x")
    os.mkfifo(repo / MEMORY / "pipe.md")
    run = repo.floppy("recall", "zebra")
    assert "latin.md: it is not UTF-8" in run.err and run.out.startswith("a ")
    stats = repo.floppy("stats", "--json").json
    assert (stats["by_scope"]["project"], stats["by_type"], len(stats["unreadable"])) == (
        1,
        {"project": 1},
        4,
    )


def test_at_a_revision(repo):
    repo.add_note("a", "zebra")
    then = repo.commit()
    repo.floppy("update", "a", "tiger")
    repo.commit()
    assert (ids(repo, "zebra", "--at", then), ids(repo, "tiger", "--at", "HEAD~"), ids(repo, "zebra")) == (
        ["a"],
        [],
        [],
    )
    assert "    zebra\n" in repo.floppy("search", "zebra", "--at", then).out
    repo.floppy("recall", "zebra", "--at", "nowhere", code=2)


def test_a_worktree_also_reads_what_only_the_main_checkout_has(repo):
    repo.add_note("both", "zebra")
    repo.commit()
    tree = repo.worktree("tree")
    repo.add_note("late", "zebra")
    tree.floppy("forget", "both")
    assert ids(tree, "zebra") == ["late"]
    assert "from the main checkout" in tree.floppy("recall", "zebra").out
    assert str(repo.path) in tree.floppy("forget", "late", code=1).err


def test_a_sparse_checkout_is_not_an_empty_memory(repo):
    repo.add_note("a", "zebra")
    repo.commit()
    repo.git("sparse-checkout", "set", "src")
    assert ids(repo, "zebra") == ["a"]


def test_a_warm_recall_imports_little_and_starts_git_once(repo):
    repo.add_note("a", "zebra", paths="[app.py]", verified='["0 app.py"]')
    for _ in range(2):
        repo.floppy("recall", "zebra")
    run = repo.run(
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "git_floppy",
        "recall",
        "zebra",
        env={"GIT_TRACE": repo / "trace"},
    )
    imported = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert imported.isdisjoint({"yaml", "json", "pygit2", "hashlib", "git_floppy.formats.frontmatter"})
    assert repo.read("trace").count("built-in: git") <= 1


def test_stores_and_common_scopes_are_recalled_now_and_at_a_revision_of_the_code(code, world):
    code.floppy("init")
    settings = {"project_key": "app", "public_repo": world.remote("public").path}
    for key, value in (settings | {"private_repo": world.remote("private").path}).items():
        code.floppy("config", "set", key, value)
    code.floppy("store", "--migrate")
    assert "workplace" in code.floppy("recall", "zebra").err
    code.floppy("workplace")
    for scope in ("project", "private", "common/shared", "common/private"):
        code.floppy("remember", "Zebra", "--scope", scope)
    everywhere = ["common/private/zebra", "common/shared/zebra", "private/zebra", "zebra"]
    assert ids(code, "zebra") == everywhere
    code.floppy("wrap")
    code.write("app.py", "")
    release = code.commit("Release")
    code.floppy("forget", "private/zebra")
    assert ids(code, "zebra", "--at", release) == everywhere
    assert code.floppy("show", "zebra", "--json").json["authors"] == ["Test"]
