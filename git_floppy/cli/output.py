"""Printing an outcome, as text or as one JSON object."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import TextIO

from git_floppy.base.errors import Exit, FloppyError
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.text import one_line, printable, redacted
from git_floppy.verbs._outcome import Outcome, Verbatim

_COLOURS = {ERROR: "31", WARNING: "33", "hint": "36"}


def print_outcome(out: Outcome, failure: FloppyError | None, *, as_json: bool) -> None:
    if failure:
        out.notice(*failure.findings)
    if as_json:
        _write(sys.stdout, _json(out, failure))
        return
    _write(sys.stderr, _text(out.notices, sys.stderr))
    _write(sys.stdout, _text(out.results, sys.stdout))
    if failure:
        _write(sys.stderr, _text([Finding("", ERROR, None, failure.message, failure.hint)], sys.stderr))


def _json(out: Outcome, failure: FloppyError | None) -> str:
    import json

    document: dict[str, object] = {"ok": out.exit == Exit.OK, **out.data}
    findings = [item for item in out.results + out.notices if isinstance(item, Finding)]
    document["findings"] = [finding.as_json() for finding in findings]
    if notices := [redacted(item) for item in out.notices if isinstance(item, str)]:
        document["notices"] = notices
    if failure:
        document |= {"error": redacted(failure.message), "hint": failure.hint and redacted(failure.hint)}
    return json.dumps(document, ensure_ascii=False) + "\n"


def _text(items: Sequence[str | Finding], stream: TextIO | None) -> str:
    coloured = bool(items and stream and stream.isatty()) and not os.environ.get("NO_COLOR")
    return "".join(f"{line}\n" for line in _lines(items, coloured and os.environ.get("TERM") != "dumb"))


def _lines(items: Sequence[str | Finding], coloured: bool) -> Iterator[str]:
    def label(word: str) -> str:
        return f"\x1b[{_COLOURS[word]}m{word}:\x1b[0m" if coloured else f"{word}:"

    for item, following in zip(items, [*items[1:], None], strict=False):
        if isinstance(item, str):
            yield item if isinstance(item, Verbatim) else printable(item)
            continue
        finding = item.redacted()
        place = (
            f"{one_line(finding.path)}{f':{finding.line}' if finding.line else ''}: " if finding.path else ""
        )
        message = printable(finding.message).replace("\n", "\n    ")
        yield f"{label(finding.severity)} {place}{message}{f' [{finding.rule}]' if finding.rule else ''}"
        # A run of findings with one remedy states it once, at the end.
        if finding.hint and not (isinstance(following, Finding) and following.hint == item.hint):
            yield f"  {label('hint')} " + printable(finding.hint).replace("\n", "\n        ")


def _write(stream: TextIO | None, text: str) -> None:
    if not text or stream is None:
        return
    try:
        stream.buffer.write(text.encode("utf-8", "backslashreplace"))
        stream.buffer.flush()
    except BrokenPipeError:
        # The reader has left. Without this, the interpreter would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
