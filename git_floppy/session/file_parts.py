"""The parts of the start block that come from files: status files, lifted sections and the index."""

import os
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache, cached_property

from git_floppy.base import files
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import join
from git_floppy.base.text import command
from git_floppy.formats import kinds, markdown
from git_floppy.formats.index import LIFTED_HEADINGS, Index, pointer_line
from git_floppy.formats.note import Note
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import contained
from git_floppy.memory.corpus import Corpus, excluded_from, open_corpus
from git_floppy.memory.outdated_pointers import renewals
from git_floppy.memory.pending_pointers import owed, pending
from git_floppy.memory.pointers import renewed
from git_floppy.personal import diary
from git_floppy.personal.files import read_private
from git_floppy.session import anchors, sections
from git_floppy.session.block import Part, Rank
from git_floppy.session.problems import reported
from git_floppy.session.source import Source
from git_floppy.views.disk import DiskView

_DIARY_DAYS = 4000


class FileParts:
    """Ask for `lifted_sections` before `index`, which leaves out what was lifted from it."""

    def __init__(self, layout: Layout, findings: list[Finding], today: date) -> None:
        self._layout = layout
        self._findings = findings
        self._today = today
        self._index = layout.project.typed_path(kinds.ROOT_INDEX)
        self._lifted: set[int] = set()
        self._file = cache(self._read)
        self._diary = cache(self._read_diary)

    @cached_property
    def _corpus(self) -> Corpus:
        return open_corpus(self._layout, self._layout.project)

    def status(self) -> Iterator[Part]:
        yield self._whole(Rank.STATUS, "the status file", "Status", self._layout.config.statuses_now)

    def personal_status(self) -> Iterator[Part]:
        yield self._whole(
            Rank.PERSONAL, "the personal status", "Personal status", self._layout.personal_status
        )

    def lifted_sections(self) -> Iterator[Part]:
        setting = self._layout.config.start_sections
        for entry in sections.split_setting(setting) or LIFTED_HEADINGS:
            try:
                wanted = sections.parse_entry(entry)
            except ValueError as error:
                self._warn("start_sections", None, f"{entry}: {error}", "correct the start_sections setting")
                continue
            with reported(self._findings, f"the section {wanted.heading}" if wanted.file else "the index"):
                yield from self._section(wanted, required=bool(setting))

    def index(self) -> Iterator[Part]:
        file = self._file(self._index)
        if file.text is None:
            self._warn("index_missing", self._index, "there is no index", "run: git floppy index")
        lines = sections.visible_lines(file.text or "")
        kept = sections.tidy([line for number, line in enumerate(lines) if number not in self._lifted])
        yield Part(Rank.INDEX, "the index", file.cat, f"Index: {file.name}", self._as_of_now(kept))

    def _as_of_now(self, lines: list[str]) -> list[str]:
        """With the code, a pointer may be behind its note. In a store, a note may be ahead of the code."""
        if (repo := self._layout.project.repo) in (None, self._layout.repo):
            return renewed(lines, renewals(repo, self._corpus)) if repo else lines
        from git_floppy.catalog.catalog import open_catalog

        branches, labelled = open_catalog(self._layout).unlanded_branches(), list(lines)
        for pointer in Index(kinds.ROOT_INDEX, "\n".join(lines)).pointers if branches else ():
            if branch := branches.get(pointer.subject or ""):
                labelled[pointer.line - 1] = f"{pointer.text.rstrip()} (branch {branch})"
        return labelled

    def pending_pointers(self) -> Iterator[Part]:
        if self._layout.project.repo is self._layout.repo:
            lines = _pointers_to(pending(self._layout, self._corpus))
            yield Part(
                Rank.NEW_NOTES, "the new notes", "git floppy list", "New, and not in the index yet", lines
            )

    def main_checkout_index(self) -> Iterator[Part]:
        """The pointers of the main checkout to notes that this worktree lacks."""
        if (root := self._layout.main_memory) and not self._file(self._index).is_from_main:
            path = contained(root, kinds.ROOT_INDEX, f"{root}/{kinds.ROOT_INDEX}")
            here = self._layout.project.root
            pointers = Index(kinds.ROOT_INDEX, files.read_text(path) or "").pointers
            lines = [each.text for each in pointers if not os.path.lexists(f"{here}/{each.targets[0]}")]
            new = owed(Corpus(DiskView(root), "", "", excluded_from(self._layout, self._layout.project)))
            lines += _pointers_to(note for note in new if not os.path.lexists(f"{here}/{note.path}"))
            title = f"Only in the main checkout: {root}"
            yield Part(Rank.INDEX, "the main checkout's index", command("cat", path), title, lines)

    def _whole(self, rank: Rank, name: str, title: str, typed: str) -> Part:
        file = self._file(typed)
        return Part(
            rank, name, file.cat, f"{title}: {file.name}", sections.tidy((file.text or "").split("\n"))
        )

    def _section(self, wanted: sections.Wanted, *, required: bool) -> Iterator[Part]:
        typed = self._locate(wanted.file) if wanted.file else self._index
        file = self._file(typed)
        lines = sections.visible_lines(file.text or "")
        heading = sections.find(lines, wanted.heading)
        body = lines[heading.start + 1 : heading.stop] if heading else []
        if required and not sections.tidy(body):
            self._report_absent(
                wanted.heading, typed, has_file=file.text is not None, has_heading=bool(heading)
            )
        if heading is None:
            return
        if typed == self._index:
            self._lifted.update(range(heading.start, heading.stop))
        config = self._layout.config
        budget = wanted.budget or config.start_section_chars
        stretch = not wanted.budget and not config.source("start_section_chars")
        lifted = sections.lift(body, budget, config.anchor_cap, self._diary, self._today, stretch=stretch)
        rest = [f"(left out: {', '.join(lifted.left_out)}; {file.cat})"] if lifted.left_out else []
        label = wanted.label or wanted.heading
        title = f"{label} (from {file.name})"
        yield Part(Rank.SECTION, f"the section {label}", file.cat, title, lifted.lines + rest)

    def _report_absent(self, heading: str, typed: str, *, has_file: bool, has_heading: bool) -> None:
        hint = "correct the file or the start_sections setting"
        if has_heading:
            self._warn("section_empty", typed, f'the section "{heading}" is empty', hint)
        elif has_file:
            self._warn("heading_not_found", typed, f'no heading is exactly "{heading}"', hint)
        else:
            self._warn("file_not_found", typed, f'there is no such file to lift "{heading}" from', hint)

    def _locate(self, file: str) -> str:
        """A section's file is in the memory, or else its path is from the top of the working tree."""
        in_memory = join(self._layout.config.memory_dir, file)
        is_there = not self._layout.project.problem and self._file(in_memory).text is not None
        return in_memory if is_there else file

    def _read_diary(self) -> anchors.Diary:
        texts = []
        for day, path in diary.days(self._layout)[:_DIARY_DAYS]:
            with reported(self._findings, "the diary"):
                texts.append((day, anchors.folded(read_private(self._layout, path))))
        return texts

    def _read(self, typed: str) -> Source:
        file = Source(self._layout, typed)
        if line := markdown.conflict_marker(file.text or ""):
            self._warn("conflict-markers", file.name, f"line {line} is a conflict marker", "finish the merge")
        return file

    def _warn(self, rule: str, typed: str | None, message: str, hint: str) -> None:
        self._findings.append(Finding(rule, WARNING, typed, message, hint))


def _pointers_to(notes: Iterable[Note]) -> list[str]:
    general = (note for note in notes if not kinds.subscope(note.path))
    return [pointer_line(kinds.ROOT_INDEX, note.path, note.title, note.summary) for note in general]
