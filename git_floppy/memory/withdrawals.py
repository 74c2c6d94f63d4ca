"""What was taken back before it was published, and so may not be committed or pushed.

Each record is an empty file named by a digest. They are kept for the whole machine: any branch, worktree
or project that shares a clone could send the note, whatever has become of its private copy since.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from git_floppy.formats import kinds
from git_floppy.formats.markdown import Link, folders_in, ids_below, ids_in_commands, name_linked, paths_below
from git_floppy.formats.note import Note
from git_floppy.formats.phrases import runs, runs_or_whole, words_in
from git_floppy.formats.uid import implied_uid, is_random
from git_floppy.layout.identity import clone_id
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import COMMON_SHARED, Scope
from git_floppy.memory.identity import text_lines
from git_floppy.memory.records import Records
from git_floppy.memory.whereabouts import Whereabouts

if TYPE_CHECKING:
    from git_floppy.memory.reserves import Reserves
    from git_floppy.memory.transaction import Step

MADE_PRIVATE = "made-private"
# In place of a link whose words would give away a note that its readers do not have.
WITHHELD = "(link removed)"
_TELLING_LETTERS = 6
_HEADING_WORDS = 4


class Withdrawals:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.records = Records(layout, "withdrawn")
        self.whereabouts = Whereabouts(layout)
        # For each record that is about to be made or deleted, whether it is there afterwards.
        self.staged: dict[str, bool] = {}

    def __bool__(self) -> bool:
        return bool(self.staged or self.records.names)

    def __contains__(self, record: str) -> bool:
        return self.staged.get(record, record in self.records.names)

    @property
    def steps(self) -> list["Step"]:
        """Those that write what is staged."""
        changes = (each for each in self.staged.items() if each[1] != (each[0] in self.records.names))
        return list(self.records.steps({record: b"" if stays else None for record, stays in changes}))

    def of_text(self, text: str) -> str:
        return _digest(text)

    def of_uid(self, uid: str) -> str:
        return _digest(f"uid\0{uid}")

    def of_name(self, link_target: str) -> str:
        """For this project alone: in another, the name means another note."""
        return _digest(f"name\0{self._project}\0{name_linked(link_target)}")

    def of_name_in(self, scope: Scope, link_target: str) -> list[str]:
        """Every project can link to a common note."""
        common = [_of_common_name(link_target)] if scope.name == COMMON_SHARED else []
        return [self.of_name(link_target), *common]

    def of_lines(self, note: Note, lines: Iterable[str]) -> list[str]:
        """For this note alone. Unlike `of_note`, these stored digests take a uid as it is."""
        key = note.uid if is_random(note.uid) else self.of_name(note.path)
        return [_digest(f"line\0{key}\0{line}") for line in lines]

    def of_version(self, note: Note) -> list[str]:
        """Its text, and each line."""
        return [self.of_text(note.text), *self.of_lines(note, lines_of(note))]

    def of_index_line(self, line: str) -> str:
        """Without its links, which may go on to follow other notes."""
        words = re.sub(r"\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\]\([^()]*+\)", "", line)
        return _digest(f"index\0{self._project}\0{(words if _is_telling(words) else line).strip()}")

    def keys_of_file(self, typed: str, text: str) -> list[str]:
        """Its path and, so that a move changes nothing, its uid."""
        ref = self._layout.scope_of(typed)
        uid = ref and (Note("", text).uid or implied_uid(ref.scope.name, ref.path))
        return [typed, uid] if uid else [typed]

    def of_telling(self, keys: list[str], phrases: Iterable[str]) -> list[str]:
        """Words that stood at a link to a withdrawn note, for one file alone. "" says that it has any."""
        return [_digest(f"telling\0{self._project}\0{x}\0{phrase}") for phrase in phrases for x in keys]

    def of_phrases(self, name: str, lines: Iterable[str]) -> set[str]:
        """Each run of a few words, for where it stands beside a link to this note."""
        key = self.of_name(name)
        return {_digest(f"phrase\0{key}\0{run}") for line in lines for run in runs(words_in(line))}

    def of_note(self, note: Note) -> str:
        """By its uid or, if it has none of its own, by its name."""
        return self.of_uid(note.uid) if is_random(note.uid) else self.of_name(note.path)

    def of_words(self, note: Note) -> str:
        """In reserve, for what may be said again once a note is shared with these very words."""
        return _digest(f"words\0{note.summary}\0{note.body.strip()}")

    def of_focus(self, path: str, text: str = "") -> str:
        """Its name, which `focus new` releases, or one of its texts."""
        return _digest(f"focus\0{self._project}\0{path.split('/')[-2]}\0{text}")

    def has_focus(self, path: str, text: str = "") -> bool:
        return bool(self) and kinds.is_focus(path) and self.of_focus(path, text) in self

    def of_purge(self, path: str, text: str) -> str:
        """This holds nothing back. It says that a text, a uid, or "" for any with none, left its scope."""
        return _digest(f"purge\0{self.of_name(path)}\0{text}")

    def of_removal(self, text: str) -> str:
        """Nor does this. It says that a text was taken back once, whether or not that still holds."""
        return _digest(f"removal\0{text}")

    def of_made(self, field: str, words: str) -> str:
        """Nor does this. In reserve, it says that a verb made this field of a note's words."""
        return _digest(f"{field}\0{words}")

    def of_allowed(self, sentence: str) -> str:
        """Nor does this. In reserve, it says that a verb was told to share this private sentence."""
        return _digest(f"allowed\0{self._project}\0{sentence}")

    def of_unsaid(self, run: str) -> str:
        """In reserve, for a few words in a row of a note that the remote never had."""
        return _digest(f"unsaid\0{self._project}\0{run}")

    def of_move(self, uid: str, new: str, old: str = "") -> str:
        """Nor does this. In reserve, it says that a verb moved a note to a path, from this one or any."""
        return _digest(f"move\0{uid}\0{new}\0{old}")

    def of_attachment(self, typed: str) -> str:
        """A file that is no note, and that only a withdrawn note linked to."""
        return _digest(f"attachment\0{self._project}\0{typed}")

    def of_source(self, path: str) -> str:
        """A file that `import` copied, by its path within the other tool's folder."""
        return _digest(f"source\0{self._project}\0{path}")

    def of_message_line(self, line: str) -> str:
        """The same wherever a squash, a revert or a fixup has quoted it."""
        words = re.sub(r'^(?:[\s*]|\w+! |Revert ")*+|["\s]+$', "", line)
        return _digest(f"message\0{words}")

    def of_quotation(self, line: str) -> str:
        """A line of a message that has a line of a note."""
        return _digest(f"quotation\0{self.of_message_line(line)}")

    def follows_a_purge(self, committed: Note | None, now: Note) -> bool:
        """Whether a file with no uid has the path of a purged note, and is not that one restored."""
        if now.uid or not self or self.of_purge(now.path, committed.text if committed else "") not in self:
            return False
        return not (committed and text_lines(committed) <= text_lines(now))

    def has_name(self, link_target: str) -> bool:
        return bool(self) and (self.of_name(link_target) in self or _of_common_name(link_target) in self)

    def may_have_name(self, link_target: str) -> bool:
        """Or a private note has or had it, as after a move by hand. That is ground to refuse, not to edit."""
        return self._was_shared_as(link_target) or bool(self.whereabouts.private_namesakes(link_target))

    def may_give_away(self, path: str) -> bool:
        """For a path in the shared memory."""
        return self.may_have_name(path) and not self.whereabouts.is_shared_name(path)

    def is_telling_link(self, name: str) -> bool:
        """The user may name a note that a verb wrote as private. One placed by hand may have been moved."""
        whereabouts = self.whereabouts
        is_placed = any(note in whereabouts.placed_by_hand for note in whereabouts.private_namesakes(name))
        return self.holds_name(name) or (is_placed and self.may_give_away(name))

    def spelled_in(self, text: str, folder: str) -> Iterator[Link]:
        """The paths and commands in a text that give away a private or withdrawn focus, or such a note."""
        whereabouts = self.whereabouts
        paths = (each for each in paths_below(text, folder) if kinds.is_note(each.target.rpartition("/")[2]))
        ids = ids_below(text, self._layout.config.memory_private_dir)
        yield from (each for each in (*paths, *ids) if self.may_give_away(each.target))
        yield from (each for each in ids_in_commands(text) if self.holds_name(each.target))
        for each in folders_in(text, kinds.FOCUS_FOLDER):
            name, path = name_linked(each.target), f"{kinds.FOCUS_FOLDER}/{each.target}/{kinds.FOCUS_FILE}"
            if name in whereabouts.private_focus_names or (
                self.has_focus(path) and name not in whereabouts.shared_focus_names
            ):
                yield each

    def holds_name(self, name: str) -> bool:
        """Whether a word is surely the name of a private focus, or of a note that was taken back."""
        is_private = self._was_shared_as(name) or name_linked(name) in self.whereabouts.private_focus_names
        return is_private and not self.whereabouts.is_shared_name(name)

    def _was_shared_as(self, name: str) -> bool:
        return self.has_name(name) or (bool(self.of_hand_moves) and self.of_name(name) in self.of_hand_moves)

    @cached_property
    def of_hand_moves(self) -> set[str]:
        """What is in reserve for them. A move by hand withdraws nothing if git has no version of the file."""
        whereabouts = self.whereabouts
        if not whereabouts.has_private_notes:
            return set()
        notes = list(filter(whereabouts.is_private_now, whereabouts.placed_by_hand))
        texts = [*(note.text for note in notes), *whereabouts.private_instructions]
        return self.reserves.last_said_of([*map(self.of_note, notes), *map(self.of_text, texts)])

    @cached_property
    def reserves(self) -> "Reserves":
        from git_floppy.memory.reserves import Reserves

        return Reserves(Records(self._layout, "reserved"))

    @property
    def has_names(self) -> bool:
        return bool(self) or self.whereabouts.has_private_notes

    @cached_property
    def _project(self) -> str:
        return clone_id(self._layout.repo)


def lines_of(note: Note) -> set[str]:
    """Those that say something, and so would show in a draft that has since been edited or rebased."""
    lines = (line.strip() for line in (note.description, *note.body.split("\n")))
    # Notes of one template share their short headings.
    return {x for x in lines if _is_telling(x) and not (x[0] == "#" and len(x.split()) <= _HEADING_WORDS)}


def lines_quoting(episode: Note, note: Note) -> set[str]:
    """The lines of an episode that have one of a note's, or a few of its words in a row."""
    said = {run for line in lines_of(note) for run in runs_or_whole(words_in(line))}
    spaced = ((line, f" {' '.join(words_in(line))} ") for line in lines_of(episode))
    return {line for line, words in spaced if any(f" {run} " in words for run in said)}


def _of_common_name(link_target: str) -> str:
    return _digest(f"name\0{COMMON_SHARED}\0{name_linked(link_target)}")


def _is_telling(line: str) -> bool:
    return sum(map(str.isalnum, line)) >= _TELLING_LETTERS


def _digest(text: str) -> str:
    import hashlib

    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()
