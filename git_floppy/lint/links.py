"""Rules about links: none leads from shared memory to a scope that its readers may not have."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.paths import below, is_within
from git_floppy.formats import kinds, markdown
from git_floppy.formats.note import Note
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON, COMMON_PRIVATE, COMMON_SHARED, PRIVATE, PROJECT
from git_floppy.memory import focus
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.memory.withdrawals import MADE_PRIVATE, Withdrawals

_CLOSED_TO = {PROJECT: (PRIVATE, COMMON_PRIVATE, COMMON_SHARED), COMMON_SHARED: (PRIVATE, COMMON_PRIVATE)}
_IN_A_STORE = {PRIVATE: "private", COMMON_PRIVATE: "private", COMMON_SHARED: "public/common"}


class Links:
    """Judges the links in the files of one scope."""

    def __init__(self, layout: Layout, corpus: Corpus, scopes: Mapping[str, Corpus] | None = None) -> None:
        """`scopes` stand in for the other scopes as they are on disk."""
        self._layout = layout
        self._corpus = corpus
        self._scopes = scopes
        self._closed = _CLOSED_TO.get(corpus.scope, ())
        config = layout.config
        folders = {PRIVATE: config.memory_private_dir, COMMON_PRIVATE: COMMON_PRIVATE, COMMON_SHARED: COMMON}
        self._closed_folders = [folders[name].casefold() for name in self._closed]
        self._telltales = {"private", COMMON, config.memory_private_dir.casefold()}

    def into_closed_scopes(self, typed: str, text: str) -> Iterator[Finding]:
        if not self._closed or not self._may_hold_one(text):
            return
        prose = markdown.prose(text)
        found = [link for link in markdown.links(prose) if self._is_closed_path(typed, link.target)]
        found += [link for link in markdown.wiki_links(prose) if self.is_closed_name(link.target)]
        for target, line in found:
            message = f"links to {target}, in a private or common scope that other readers do not have"
            hint = "remove the link, also from the pointer; or run: git floppy update ID --scope project"
            yield Finding("private-link", ERROR, typed, message, hint, line, target)

    def to_withdrawn_notes(self, typed: str, text: str, withdrawals: Withdrawals) -> Iterator[Finding]:
        """A link that leads nowhere would still publish the name. So would one that lint does not read."""
        corpus = self._corpus
        folders = kinds.FOCUS_FOLDER, self._layout.config.memory_private_dir
        has_links = any(sign in text for sign in ("]", "href=", ".md", *(f"{each}/" for each in folders)))
        has_ids = markdown.may_have_a_command(text) or (withdrawals and any(markdown.long_names(text)))
        if not (self._closed and (has_links or has_ids) and withdrawals.has_names):
            return
        # A comment goes out too.
        prose = markdown.prose(text.replace("<!--", ""))

        def is_telling(path: str) -> bool:
            name = focus.focus_of(path)
            if withdrawals.may_have_name(path) or withdrawals.has_focus(path):
                return True
            if name and focus.is_private(self._layout, name):
                return True
            # A focus that is nowhere may be a private one under another name.
            return path == focus.instructions_of(name) and bool(withdrawals.whereabouts.private_instructions)

        missing = [link for link in markdown.wiki_links(prose) if not corpus.resolve_wiki_link(link.target)]
        found = [link for link in missing if is_telling(link.target)]
        in_code = set(markdown.wiki_links(text)) - set(markdown.wiki_links(prose))
        found += (
            link
            for link in in_code
            if withdrawals.is_telling_link(link.target) and not corpus.resolve_wiki_link(link.target)
        )
        for link in {*markdown.links(prose, typed), *markdown.links(prose, "")}:
            path = below(link.target.lstrip("/"), corpus.typed)
            if path and path not in corpus.files and is_telling(path):
                found.append(link)
        lines = {each.line for each in found}
        found += (each for each in withdrawals.spelled_in(text, corpus.typed) if each.line not in lines)
        lines, bare = {each.line for each in found}, markdown.long_names(text) if withdrawals else ()
        withdrawn = (each for each in bare if each.line not in lines and withdrawals.has_name(each.target))
        found += (
            x
            for x in withdrawn
            if withdrawals.holds_name(x.target) and not corpus.resolve_wiki_link(x.target)
        )
        # A bare file name, or a link that was pasted from a file in another folder.
        for link in (*markdown.links(prose), *markdown.file_names(text)):
            is_suspect = kinds.is_markdown(link.target) and withdrawals.is_telling_link(link.target)
            if is_suspect and not any(_is_same_name(link, each) for each in found):
                name = markdown.name_linked(link.target)
                found += [] if corpus.resolve_wiki_link(name) or name in self._documents else [link]
        for target, line in sorted(found):
            message = "this names a note that is private, or was taken back before it was published"
            hint = "remove the name, or write a note of that name first"
            yield Finding(MADE_PRIVATE, ERROR, typed, message, hint, line, withdrawals.of_name(target))

    @cached_property
    def _documents(self) -> set[str]:
        """The names of the code's own Markdown files."""
        repo, memory = self._layout.repo, self._layout.config.memory_dir
        paths = repo.git.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*.md")
        return {markdown.name_linked(path) for path in paths if not is_within(path, memory)}

    def wiki_names(self, text: str) -> list[str] | None:
        """What decides whether a text links to a closed scope, unless it has a path that might."""
        if self._may_hold_a_closed_path(text):
            return None
        return markdown.wiki_names(text)

    def dangling(self, notes: Iterable[Note]) -> Iterator[Finding]:
        for note in notes:
            for target, line in markdown.wiki_links(markdown.prose(note.text)) if "[" in note.text else ():
                is_known = self._corpus.resolve_wiki_link(target) or self._scope_holding(target)
                if not (is_known or self.is_closed_name(target)):
                    typed, message = self._corpus.typed_path(note.path), f"[[{target}]] is not a note"
                    hint = "write that note, or correct the link"
                    yield Finding("dangling-link", WARNING, typed, message, hint, line, target)

    def _may_hold_one(self, text: str) -> bool:
        """A quick test that spares most notes the parsing of their Markdown."""
        names = self.wiki_names(text)
        return names is None or any(map(self.is_closed_name, names))

    def _may_hold_a_closed_path(self, text: str) -> bool:
        after_brackets = {piece[:1] for piece in text.split("]")[1:]}
        if not (after_brackets & {"(", ":"} or ("=" in text and "href=" in text)):
            return False
        folded = text.casefold()
        return "%" in text or "\\" in text or any(name in folded for name in self._telltales)

    def _is_closed_path(self, typed: str, target: str) -> bool:
        memory = self._layout.config.memory_dir
        closed = [f"{memory.casefold()}/{folder}" for folder in self._closed_folders]
        # A path is relative to its file, but people also write it from the top of the repository.
        readings = [markdown.resolve(typed, target), posixpath.normpath(target).lstrip("/")]
        if any(is_within(path.casefold(), folder) for path in readings for folder in closed):
            return True
        path = below(typed, self._corpus.typed)
        if path is None or self._corpus.folder == self._corpus.typed:
            return False
        in_clone = markdown.resolve(f"{self._corpus.folder}/{path}", target)
        beside_view = markdown.resolve(f"shared/{path}", target)
        folders = [_IN_A_STORE[name] for name in self._closed]
        return any(is_within(place, folder) for place in (in_clone, beside_view) for folder in folders)

    def is_closed_name(self, target: str) -> bool:
        if "/" in target:
            path = posixpath.normpath(target).casefold().lstrip("./")
            path = path.removeprefix(self._layout.config.memory_dir.casefold().lstrip("./") + "/")
            if any(is_within(path, folder) for folder in self._closed_folders):
                return True
        return self._scope_holding(target, self._closed) and not self._corpus.resolve_wiki_link(target)

    def _scope_holding(self, target: str, names: Sequence[str] | None = None) -> bool:
        if not self._others:
            return False
        others = (corpus for name, corpus in self._others.items() if names is None or name in names)
        memory = self._layout.config.memory_dir
        return any(
            corpus.resolve_wiki_link(below(f"{memory}/{target}", corpus.typed) or target) for corpus in others
        )

    @cached_property
    def _others(self) -> dict[str, Corpus]:
        scopes = (s for s in self._layout.scopes.values() if s.name != self._corpus.scope and not s.problem)
        corpora = {
            s.name: self._scopes[s.name] if self._scopes else open_corpus(self._layout, s) for s in scopes
        }
        return {name: corpus for name, corpus in corpora.items() if any(map(kinds.is_markdown, corpus.files))}


def _is_same_name(one: markdown.Link, other: markdown.Link) -> bool:
    return one.line == other.line and markdown.name_linked(one.target) == markdown.name_linked(other.target)
