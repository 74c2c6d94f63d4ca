"""What may stay of the words in and after a link, when its note or a draft of that is taken back."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from git_floppy.base.text import spaced
from git_floppy.catalog.languages import FILLERS, STOP_WORDS
from git_floppy.formats import markdown
from git_floppy.formats.index import quotes
from git_floppy.formats.note import Note
from git_floppy.formats.phrases import PHRASE_WORDS, QUOTATION_WORDS, runs_or_whole, words_in
from git_floppy.memory.identity import QUOTED_WORDS, text_lines
from git_floppy.memory.withdrawals import WITHHELD


def without_note(label: str, versions: Sequence[Note], is_withdrawn: Callable[[str], bool]) -> str:
    """Without any name or description that the note has had, and no quotation from it."""
    words = markdown.folded_name(" ".join(label.split()))
    known_as = (each for note in versions for each in (note.summary, note.path, note.name))
    names = list(filter(None, dict.fromkeys(map(markdown.name_linked, known_as))))
    if not words or is_withdrawn(words) or words in (name[:60] for name in names):
        return ""
    if _is_long(label) and any(words in markdown.folded_name(note.text) for note in versions):
        return ""
    lines = (line for note in versions for line in text_lines(note))
    label = _without(label, [*filter(_is_long, lines), *names], WITHHELD)
    words = markdown.folded_name(label.replace(WITHHELD, ""))
    return label if words and not any(f"-{name}-" in f"-{words}-" for name in names) else ""


def without_lines(label: str, lines: Collection[str]) -> str:
    return "" if is_quoted(label, lines, QUOTED_WORDS) else _without(label, filter(_is_long, lines), "…")


def is_quoted(words: str, lines: Iterable[str], least: int) -> bool:
    """As a whole line or, if they are at `least` so many, as a part of one."""
    is_long = len(words.split()) >= least
    return any(spaced(words) == spaced(x) or (is_long and spaced(words) in spaced(x)) for x in lines)


def without_hooks(line: str, summaries: Iterable[str]) -> str:
    """A pointer that was copied to another file has the note's description after its link."""
    for summary in filter(None, summaries):
        hooks = re.finditer(r" *+[—–:：|-]++ *+(?=([^|]*?)\.?\"?\s*+(?:\||$))", line)
        if hook := next((each for each in hooks if _is_summary(each[1], summary)), None):
            start = hook.end() if "|" in hook[0] else hook.start()
            line = line[:start] + line[hook.end(1) :]
    return line


def telling_phrases(label: str) -> set[str]:
    """Those that say more than "the reason" or "this note" does."""
    pieces = map(words_in, label.split(WITHHELD))
    return {run for words in pieces for run in runs_or_whole(words) if _says_something(run)}


def quoted_phrases(line: str, lines: Iterable[str], summaries: Iterable[str]) -> set[str]:
    """Where a line has one of the others whole, or enough of its words in a row."""
    said = f" {' '.join(words_in(line))} "
    sources = [*((x, QUOTATION_WORDS) for x in lines), *((x, PHRASE_WORDS) for x in summaries)]
    found = (run for x, length in sources for run in runs_or_whole(words_in(x), length) if f" {run} " in said)
    return {phrase for run in found for phrase in telling_phrases(run)}


def _says_something(run: str) -> bool:
    return len(set(run.split()) - STOP_WORDS - FILLERS) > 1


def _is_long(words: str) -> bool:
    return len(words.split()) >= QUOTED_WORDS


def _without(label: str, phrases: Iterable[str], mark: str) -> str:
    """With a mark in place of each phrase. The user's other words stay."""
    for words in filter(None, (spaced(each).split() for each in phrases)):
        spelled = r"[\W_]+".join(map(re.escape, words))
        label = re.sub(rf"(?<![^\W_]){spelled}(?![^\W_])", mark, label, flags=re.IGNORECASE)
    return label


def _is_summary(words: str, summary: str) -> bool:
    """As it is, or as a pointer has it."""
    spellings = summary, summary.rstrip(".")
    return words in spellings or any(quotes(f"[]() — {words}", each) for each in spellings)
