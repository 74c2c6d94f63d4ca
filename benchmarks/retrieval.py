"""How often recall finds the right notes. It needs the reference data in ../shared.

LoCoMo (Maharana et al., CC BY-NC 4.0) has its authors' evidence labels. The real memories have none, so their
own index lines and links stand in for labels.
"""

import json
import math
import os
import re
import statistics
from contextlib import chdir
from unittest.mock import patch

from benchmarks.harness import sealed_world
from git_floppy.catalog.catalog import open_catalog
from git_floppy.formats import markdown
from git_floppy.layout.resolver import open_layout
from git_floppy.memory.corpus import Corpus
from git_floppy.search.ranking import recall
from git_floppy.views.disk import DiskView
from support.sandbox import MEMORY, SHARED, note_text


def ask(notes, queries, limit):
    """The hits for each query, from the function behind `git floppy recall`, in a memory of these notes."""
    with sealed_world() as world:
        repo = world.machine("reader").new_repo()
        for note_id, text in notes.items():
            repo.write(f"{MEMORY}/{note_id}.md", text)
        with patch.dict(os.environ, repo.machine.env, clear=True), chdir(repo.path):
            catalog = open_catalog(open_layout())
            hits = [recall(catalog, query, limit) for query in queries]
            catalog.refresh()
    return hits


def ids(hits):
    return [hit.entry.id for hit in hits]


def day_notes(conversation, with_context):
    """One note for each day of dialogue; the context is its date and the captions of its pictures."""
    notes = {}
    for key, turns in conversation.items():
        if match := re.fullmatch(r"session_(\d+)", key):
            lines = [conversation[f"{key}_date_time"]] if with_context else []
            for turn in turns:
                caption = turn.get("blip_caption", "") if with_context else ""
                lines.append(f"{turn['speaker']}: {turn['text']} {caption}")
            notes[f"d{match[1]}"] = note_text(f"d{match[1]}", "\n".join(lines), description="A conversation")
    return notes


def locomo(samples, with_context):
    """For each conversation, the share of each question's evidence days in the top five."""
    for sample in samples:
        questions = [qa for qa in sample["qa"] if qa["category"] <= 4]
        evidence = [set(re.findall(r"(d\d+):", " ".join(qa["evidence"]).lower())) for qa in questions]
        hits = ask(day_notes(sample["conversation"], with_context), [qa["question"] for qa in questions], 5)
        yield [
            len(days & set(ids(found))) / len(days)
            for days, found in zip(evidence, hits, strict=True)
            if days
        ]


def without_links(corpus):
    return {path[:-3]: re.sub(r"\[\[.*?\]\]", "", note.text) for path, note in corpus.notes.items()}


def hook_answers(corpus):
    """The hits for the hook of each pointer, and the note that it points to."""
    pointers = [
        p for index in corpus.indexes.values() for p in index.pointers if p.targets[0] in corpus.notes
    ]
    hits = ask(without_links(corpus), [p.text.partition(".md)")[2] for p in pointers], 3)
    return [(found, pointer.targets[0][:-3]) for found, pointer in zip(hits, pointers, strict=True)]


def linked_notes(corpus):
    """nDCG@10 for each note's description, where the other notes that it is linked with are the relevant."""
    related = {}
    for path, note in corpus.notes.items():
        for link in markdown.wiki_links(note.body):
            if (target := corpus.resolve_wiki_link(link.target)) in corpus.notes and target != path:
                related.setdefault(path, set()).add(target[:-3])
                related.setdefault(target, set()).add(path[:-3])
    hits = ask(without_links(corpus), [corpus.notes[path].description for path in related], 11)
    for (path, relevant), found in zip(related.items(), hits, strict=True):
        others = [note_id for note_id in ids(found) if note_id != path[:-3]][:10]
        gain = sum(1 / math.log2(rank + 2) for rank, note_id in enumerate(others) if note_id in relevant)
        yield gain / sum(1 / math.log2(rank + 2) for rank in range(min(10, len(relevant))))


def report(title, values, remark=""):
    values = list(values)
    print(f"  {title:<62}{statistics.mean(values):>7.3f}  of {len(values):,}{remark}", flush=True)


def run() -> None:
    if not SHARED.is_dir():
        print("\nretrieval: skipped, because the reference data in ../shared is not there")
        return
    samples = json.loads((SHARED / "locomo/dev.json").read_text())
    print("\nRetrieval")
    for title, with_context in (("with dates and captions", True), ("dialogue alone", False)):
        shares = list(locomo(samples, with_context))
        each = ", ".join(f"{statistics.mean(conversation):.3f}" for conversation in shares)
        report(f"LoCoMo R@5, {title}", (share for own in shares for share in own), f" ({each})")
    folders = sorted(path for path in (SHARED / "corpora").iterdir() if path.is_dir())
    corpora = [Corpus(DiskView(str(folder)), "", MEMORY) for folder in folders]
    report("real memories, nDCG@10 of linked notes", (gain for c in corpora for gain in linked_notes(c)))
    answers = [answer for corpus in corpora for answer in hook_answers(corpus)]
    report("real memories, right note first for its hook", (ids(found[:1]) == [to] for found, to in answers))
    clear = ([hit.entry.id for hit in found if hit.is_clear] for found, _ in answers)
    report("  and clearly relevant", (to in found for found, (_, to) in zip(clear, answers, strict=True)))
    unrelated = [qa["question"] for qa in samples[0]["qa"]]
    unrelated += [turn["text"] for turn in samples[1]["conversation"]["session_1"]]
    hits = (found for corpus in corpora for found in ask(without_links(corpus), unrelated, 3))
    report("real memories, a clear note for an unrelated prompt", (any(h.is_clear for h in f) for f in hits))


if __name__ == "__main__":
    run()
