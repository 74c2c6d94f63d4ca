"""Three machines that work on one memory at random, with the verbs, by hand and with plain git."""

import contextlib
import random
import re

from support.kills import KILLED, killed_at
from support.ledger import Ledger, files_below, is_index, notes_below, number_of, words_in
from support.sandbox import MEMORY, note_text

# Few, so that they are used again and again.
COMMON_NAMES = ("alpha", "beta", "gamma", "delta")


class Member:
    def __init__(self, repo):
        self.repo = repo
        self.side = f"side-{repo.machine.home.name}"
        self.shared, self.private = repo.real(), repo.real(f"{MEMORY}/private")
        self.is_stored = self.shared.name == "acme"
        # The repository that has the shared notes.
        self.holder = repo.at(self.shared.parents[2]) if self.is_stored else repo

    def files(self):
        return files_below(self.shared), files_below(self.private)

    def notes(self, **which):
        """By the path that a verb takes, each with its path in its scope and its text."""
        scopes = ((MEMORY, self.shared), (f"{MEMORY}/private", self.private))
        return {
            f"{typed}/{path}": (path, text)
            for typed, folder in scopes
            for path, text in notes_below(folder, **which).items()
        }

    def branch(self):
        return self.holder.git("branch", "--show-current")

    def on_other_branch(self):
        other = self.side if self.branch() == "main" else "main"
        return self.holder.run("git", "grep", "-h", "", other, "--", code=None).out


class Team:
    def __init__(self, world, seed, is_stored):
        self.random, self.ledger, self.log = random.Random(seed), Ledger(), []
        self.origin, store, personal = map(world.remote, ("origin", "notes", "personal"))
        self.remote = store if is_stored else self.origin
        first = world.machine("m0").new_repo(remote=self.origin)
        first.floppy("init", *(["--memory-repo", store.path] if is_stored else []), "--memory-key", "acme")
        first.floppy("config", "set", "--user", "private_repo", personal.path)
        first.floppy("workplace")
        first.floppy("wrap")
        others = [world.machine(f"m{number}").clone(self.origin) for number in (1, 2)]
        for repo in others:
            repo.floppy("init")
        self.members = list(map(Member, (first, *others)))
        self.me = self.members[0]
        self._history = ("", "")
        for _ in range(2):
            self.write_by_hand()
            self.remember(is_safe=True)
        self.wrap(is_safe=True)
        for member in self.members[1:]:
            self.me = member
            self.sync(is_safe=True)

    def step(self):
        if self.random.random() < 0.4:
            self.me = self.random.choice(self.members)
        weights = {
            self.remember: 7, self.update: 5, self.rename: 4, self.swap: 2, self.change_scope: 4,
            self.forget: 4, self.supersede: 2, self.recover: 2, self.other_verb: 2,
            self.write_by_hand: 2, self.edit_by_hand: 5, self.move_by_hand: 3, self.hide_by_hand: 1,
            self.delete_by_hand: 1, self.drop_uid: 1,
            self.wrap: 10, self.wrap_without_pushing: 4, self.sync: 5,
            self.commit: 4, self.pull: 4, self.stash: 2, self.push: 3, self.switch: 2, self.merge_side: 2,
        }  # fmt: skip
        (step,) = self.random.choices(list(weights), list(weights.values()))
        self.log.append(f"-- m{self.members.index(self.me)} {step.__name__}")
        step()
        self.check()

    # Running commands

    def floppy(self, *words, is_safe=False):
        """One in eight is killed part of the way. Either way it is whole or not at all."""
        repo, before = self.me.repo, self.me.files()
        is_publishing = words[0] in ("wrap", "sync")
        if is_safe or self.random.random() > 1 / 8:
            run = repo.floppy(*words, "--json", code=None)
        else:
            faults = not is_publishing and self._pointer_faults()
            run = killed_at(repo, self.random.randrange(70 if is_publishing else 35), *words, "--json")
            if run.code == KILLED and not is_publishing:
                assert self._pointer_faults() <= faults, "half done"
            elif run.code == KILLED:
                repo.floppy("status")
        self.log.append(f"git floppy {' '.join(map(str, words))}  # {run.code} {run.out if run.code else ''}")
        assert run.code in (0, 1, 3, KILLED), run.text
        assert run.code != 1 or self.me.files() == before, "exit 1, but something changed"
        return run

    def git(self, *words):
        run = self.me.holder.run("git", *words, code=None)
        self.log.append(f"git {' '.join(words)}  # {run.code} {run.text if run.code else ''}")
        return run

    def _pointer_faults(self):
        findings = self.me.repo.floppy("lint", "--json", code=None).json["findings"]
        return len([each for each in findings if each["rule"] in ("dead-pointer", "orphan")])

    def history(self):
        refs = self.remote.git("for-each-ref")
        if refs != self._history[0]:
            self._history = refs, self.remote.git("log", "--all", "--patch", "-m", "--format=%B")
        return self._history[1]

    def pick(self, *, private=False, **which):
        notes = [each for each in self.me.notes(**which).items() if private in (None, "/private/" in each[0])]
        return self.random.choice(notes) if notes else (None, (None, None))

    def new_name(self):
        return self.random.choice(COMMON_NAMES) if self.random.random() < 0.5 else self.ledger.name()

    def _note_word(self, word, run=None):
        places = [typed for typed, (_, text) in self.me.notes().items() if word in text]
        assert places or run.code, f"exit 0, but {word} is nowhere"
        if places:
            self.ledger.wrote(word, is_shared="/private/" not in places[0])

    @contextlib.contextmanager
    def taking_back(self, typed, path, text, *, is_kept=True):
        """Around a step that may take a note out of the shared memory."""
        public, other = self.history(), self.me.on_other_branch()
        yield
        rest = self.me.notes()
        if rest.get(typed) != (path, text):
            # A copy that was kept beside it, or an edit that another branch has, is still meant to go out.
            copies = " ".join(f"{at} {each[1]}" for at, each in rest.items() if "/private/" not in at)
            is_published = f"w{number_of(min(words_in(text)))}x" in public
            self.ledger.took_back(
                text, public + copies + (other if is_published or "uid:" not in text else "")
            )
            names = re.findall(r"(?:^| )\S+\.md |name: \w+", copies)
            self.ledger.took_name_back(path, public + other + "".join(names))
            if not is_kept:
                self.ledger.dropped(text)

    # The verbs

    def remember(self, is_safe=False):
        word, (_, (linked, _)) = self.ledger.word(), self.pick()
        link = f" see [[{linked.stem}]]" if linked and self.random.random() < 0.3 else ""
        place = self.random.choice([(), (), (), ("--half", "ops"), ("--scope", "private")])
        self._note_word(
            word, self.floppy("remember", word + link, "--name", self.new_name(), *place, is_safe=is_safe)
        )

    def update(self):
        typed, (_, text) = self.pick(private=None)
        if typed:
            word, tags = self.ledger.word(text), "".join(re.findall(r"tags: \[(.*)\]", text))
            body = text.split("---\n", 2)[2]
            change = self.random.choice([("--tag", f"{tags},{word}"), (f"{word}\n{body}",)])
            self._note_word(word, self.floppy("update", typed, *change))

    def rename(self):
        typed, _ = self.pick()
        if typed:
            place = self.random.choice([("--name", self.new_name()), ("--half", "ops"), ("--half", "root")])
            self.floppy("update", typed, *place)

    def swap(self):
        (one, (a, _)), (other, (b, _)) = self.pick(), self.pick()
        if one != other and a.parent == b.parent:
            self.floppy("update", one, "--name", spare := self.ledger.name(), is_safe=True)
            self.floppy("update", other, "--name", a.stem, is_safe=True)
            self.floppy("update", spare, "--name", b.stem, is_safe=True)

    def change_scope(self):
        typed, (path, text) = self.pick(private=self.random.random() < 0.3)
        if typed and "/private/" in typed:
            self.floppy("update", typed, "--scope", "project")
            if typed not in self.me.notes():
                self.ledger.shared(path, text)
        elif typed:
            with self.taking_back(typed, path, text):
                self.floppy("update", typed, "--scope", "private")

    def forget(self):
        typed, (path, text) = self.pick()
        if typed:
            purge = ["--purge"] if self.random.random() < 0.4 else []
            with self.taking_back(typed, path, text, is_kept=not purge):
                self.floppy("forget", typed, *purge)

    def supersede(self):
        typed, (path, text) = self.pick()
        if typed:
            word, scope = self.ledger.word(), self.random.choice(["project", "project", "private"])
            with self.taking_back(typed, path, text):
                run = self.floppy(
                    "remember", word, "--name", self.new_name(), "--supersedes", typed, "--scope", scope
                )
            self._note_word(word, run)

    def recover(self):
        archived = [
            each["path"] for each in self.me.repo.floppy("list", "--archived", "--json").json["notes"]
        ]
        if archived:
            before = self.me.notes()
            self.floppy("recover", self.random.choice(archived))
            for typed, note in self.me.notes().items():
                if typed not in before and "/private/" not in typed:
                    self.ledger.shared(*note)

    def other_verb(self):
        typed, _ = self.pick()
        word = self.ledger.word()
        self.ledger.withheld.add(word)
        source = self.me.repo.write(f"../elsewhere/{word}/fact.md", note_text("fact", word)).parent
        choices = [("diary", word), ("task", "add", word), ("import", source), ("index",)]
        choices += [("focus", "new", word, "--scope", "private")]
        choices += [("feedback", "--used", typed, "--outcome", "pass")] if typed else []
        choices += [("episode", "--task", word, "--lesson", word, "--outcome", "pass")]
        waiting = self.me.repo.floppy("distill", "--json").json["episodes"]
        choices += [("distill", "--accept", each["id"]) for each in waiting[:1]]
        self.floppy(*self.random.choice(choices))

    # By hand

    def write_by_hand(self):
        word, name = self.ledger.word(), self.ledger.name()
        self.me.repo.append(self.me.shared / "MEMORY.md", f"- [{name}]({name}.md) — {word}\n")
        self.me.repo.write(self.me.shared / f"{name}.md", note_text(name, word, description=word))
        self._note_word(word)

    def edit_by_hand(self):
        typed, (path, text) = self.pick()
        if typed:
            (self.me.shared / path).write_text(f"{text}\n{(word := self.ledger.word(text))}\n")
            self._note_word(word)

    def move_by_hand(self):
        (typed, (path, text)), (_, (other, other_text)) = self.pick(), self.pick()
        if not typed:
            return
        if self.random.random() < 0.4:
            (self.me.shared / path).write_text(other_text)
            (self.me.shared / other).write_text(text)
        elif not (new := self.me.shared / f"{self.new_name()}.md").exists():
            (self.me.shared / path).rename(new)
            self.floppy("index", is_safe=True)

    def hide_by_hand(self):
        typed, (path, text) = self.pick()
        if typed and not (self.me.private / path.name).exists():
            public = self.history() + self.me.on_other_branch()
            self.me.private.mkdir(parents=True, exist_ok=True)
            (self.me.shared / path).rename(self.me.private / path.name)
            self.ledger.took_back(text, public + " ".join(notes_below(self.me.shared).values()))
            self.floppy("index", is_safe=True)

    def delete_by_hand(self):
        typed, (path, text) = self.pick()
        if typed:
            (self.me.shared / path).unlink()
            self.ledger.dropped(text)
            self.floppy("index", is_safe=True)

    def drop_uid(self):
        """Not at a name that another note has had: there it would be that note, by definition."""
        typed, (path, text) = self.pick()
        if (
            typed
            and f"name: {path.stem}\n" in text
            and path.stem.startswith("name")
            and not self._was_reused(path)
        ):
            (self.me.shared / path).write_text(re.sub(r"  uid: \w+\n", "", text))

    def _was_reused(self, path):
        return sum(path.stem in line for line in self.log if "--name" in line) > 1

    # Publishing

    def wrap(self, *options, is_safe=False):
        run = self.mended(self.floppy("wrap", *options, is_safe=is_safe), "wrap", *options)
        if run.code == 0:
            assert self.me.holder.git("status", "--porcelain", "--", self.me.shared) == ""
            if not options:
                assert words_in(" ".join(notes_below(self.me.shared).values())) <= words_in(self.history())
        return run

    def wrap_without_pushing(self):
        self.wrap("--no-push")

    def sync(self, is_safe=False):
        run = self.floppy("sync", is_safe=is_safe)
        if run.code == 0 and self.me.branch() == "main" and not self._has_unpushed_code():
            assert self.me.holder.head() == self.remote.head("main")
        elif run.code == 3 and self.random.random() < 0.5:
            self.wrap()

    def mended(self, run, *words):
        """Do what the findings say, as a user would, until the command goes through."""
        has_squashed = False
        for _ in range(12):
            if run.code in (0, KILLED):
                return run
            errors = [each for each in run.json["findings"] if each["severity"] == "error"]
            rules, again = {each["rule"] for each in errors}, words
            if conflicts := [each["path"] for each in errors if each["rule"] == "conflict"]:
                self.floppy("sync", "--keep", "both", *conflicts, *words[1:], is_safe=True)
            elif rules & {"made-private", "private-link"}:
                self._remove_what_is_refused(errors, has_squashed)
                has_squashed = True
                again = (*words, "--squash")
            elif "wrap again with --squash" in run.out and "--squash" not in words:
                again = words = ("wrap", *words[1:], "--squash")
            elif "dead-pointer" in rules:
                self.floppy("index", is_safe=True)
            elif "would go out too" in run.out:
                self._release_code()
                again = words = ("wrap", "--push-code")
            elif rules != {"published-already"}:  # that is said once, and the note may stay
                raise AssertionError(run.out)
            run = self.floppy(*again, is_safe=True)
        raise AssertionError("the hints lead nowhere")

    def _remove_what_is_refused(self, errors, has_squashed):
        for each in errors:
            path, text = self.me.notes().get(each["path"], (None, None))
            file = self.me.shared / (each["path"] or "").removeprefix(f"{MEMORY}/")
            if each["line"] and file.is_file() and not is_index(file):
                file.write_text(re.sub(r"\[\[.*?\]\]", "", file.read_text()))
            elif each["line"] and is_index(file):
                if has_squashed or "(commit" not in each["message"]:
                    lines = file.read_text().splitlines(keepends=True)
                    file.write_text("".join(lines[: each["line"] - 1] + lines[each["line"] :]))
                self.floppy("index", is_safe=True)
            elif path and (
                has_squashed
                or "(commit" not in each["message"]
                or any(w in text for w in self.ledger.withheld)
            ):
                self.floppy("forget", "--purge", each["path"], is_safe=True)
                self.ledger.dropped(text)

    def _has_unpushed_code(self):
        return "code.txt" in self.me.holder.git("log", "--name-only", "--format=", "origin/main..HEAD")

    def _release_code(self):
        self.ledger.withheld -= set(re.findall(r"code\d+x", self.me.holder.git("log", "--patch", "-m")))

    # Plain git

    def commit(self):
        if not self.me.is_stored and self.random.random() < 0.4:
            self.ledger.withheld.add(word := f"code{len(self.log)}x")
            self.me.repo.write(f"docs/{word}/code.txt", word)
            self.git("add", "docs")
        if self.random.random() < 0.6:
            self.git("add", "-A")
        self.git("commit", "-qam", "By hand")

    def pull(self):
        self._join(
            "pull",
            "-q",
            self.random.choice(["--rebase", "--no-rebase"]),
            "--no-edit",
            "origin",
            self.me.branch(),
        )

    def _join(self, *words):
        if self.git(*words).code:
            self.me.holder.run("git", "rebase", "--abort", code=None)
            if self.me.holder.run("git", "rev-parse", "-q", "--verify", "MERGE_HEAD", code=None).code == 0:
                self.me.holder.git("merge", "--abort")

    def stash(self):
        head = self.me.holder.head()
        if self.me.holder.git("status", "--porcelain") and self.git("stash", "-qu").code == 0:
            self.pull()
            if self.git("stash", "pop", "-q").code:
                for words in (("reset", "-q", "--hard", head), ("clean", "-qfd"), ("stash", "pop", "-q")):
                    assert self.git(*words).code == 0
                # Or the reset would read as a rewrite of what was pulled.
                self.git("reflog", "expire", "--expire=all", f"refs/heads/{self.me.branch()}")

    def push(self):
        self._release_code()
        self.git("push", "-q", "origin", "HEAD")

    def switch(self):
        if self.me.is_stored or self.me.holder.git("status", "--porcelain"):
            return
        if self.me.branch() != "main":
            self.git("switch", "-q", "main")
        elif self.git("switch", "-q", self.me.side).code:
            self.git("switch", "-qc", self.me.side)

    def merge_side(self):
        if (
            not self.me.is_stored
            and self.me.branch() == "main"
            and not self.me.holder.git("status", "--porcelain")
        ):
            self._join("merge", "-q", "--no-edit", self.me.side)

    # The promises

    def check(self):
        self.ledger.check_no_leak(self.history())
        self.ledger.check_no_mix({typed: text for typed, (_, text) in self.me.notes().items()})
        texts = (text for member in self.members for files in member.files() for text in files.values())
        if missing := self.ledger.kept - words_in(" ".join(texts)):
            elsewhere = " ".join(member.on_other_branch() for member in self.members) + self._at_remote_tips()
            assert not (lost := missing - words_in(elsewhere)), f"lost {lost}"

    def _at_remote_tips(self):
        tips = self.remote.git("for-each-ref", "--format=%(objectname)").split()
        return self.remote.run("git", "grep", "-h", "", *tips, "--", code=None).out

    def finish(self):
        """Everybody wraps and syncs. Then all have the same notes, with every edit that nobody took back."""
        self.log.append("-- the end")
        for member in self.members:
            self.me = member
            if self.me.branch() != "main":
                self.wrap("--no-push", is_safe=True)
                self.me.holder.git("switch", "-q", "main")
            self._release_code()
            self.mended(self.floppy("wrap", "--push-code", is_safe=True), "wrap", "--push-code")
            self.check()
        for member in self.members:
            self.me = member
            assert self.floppy("sync", is_safe=True).code == 0
            assert files_below(self.me.shared) == files_below(self.members[0].shared)
        self.check()
        on_side = " ".join(member.on_other_branch() for member in self.members)
        live = words_in(" ".join(notes_below(self.me.shared).values()) + on_side)
        assert not (buried := self.ledger.live - live), f"only in an archive, or in a private note: {buried}"
