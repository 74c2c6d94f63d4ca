"""Show what is unwrapped or unpublished, how full each ceiling is, and how stores and hooks are wired.

It does not use the network, so "behind" is as of the last fetch.
"""

import time
from argparse import ArgumentParser, Namespace

from git_floppy.base.findings import WARNING
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import count, listing, redacted
from git_floppy.commit.main_checkout import waiting_findings
from git_floppy.git.run import literal
from git_floppy.githooks.health import hook_findings
from git_floppy.layout.resolver import Layout, open_layout
from git_floppy.layout.scope import PRIVATE
from git_floppy.lint.gauges import gauge_json, gauge_line, gauges
from git_floppy.lint.rules import status_text
from git_floppy.memory.corpus import open_corpus
from git_floppy.publish.holds import push_policy
from git_floppy.publish.survey import Standing, standings
from git_floppy.store.health import old_link, outside_git, wiring_findings

EXAMPLE = "git floppy status"


def add_arguments(parser: ArgumentParser) -> None:
    pass


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    layout = open_layout()
    every = standings(layout)
    out.data["repositories"] = [_repository(standing, out) for standing in every]
    _wiring(layout, out)
    if not layout.project.problem:
        _memory(layout, every, out)
    hooks = [] if layout.config.local_only else hook_findings(layout)
    state = "left alone" if layout.config.local_only else "need attention" if hooks else "installed"
    out.say(f"hooks: {state}")
    out.data["hooks"] = state
    findings = [*layout.config.findings, *wiring_findings(layout), *outside_git(layout, WARNING), *hooks]
    findings += [
        *old_link(layout),
        *waiting_findings(layout),
        *(f for s in every for f in s.next_commit.unseen()),
    ]
    out.notice(*(finding._replace(severity=WARNING) for finding in findings))


def _repository(standing: Standing, out: Outcome) -> dict[str, object]:
    ahead, behind = len(standing.pending), standing.behind
    place = f"on {standing.branch}" if standing.branch else "HEAD is detached"
    if standing.upstream:
        place += f", {ahead:,} ahead of {standing.destination} and {behind:,} behind"
    else:
        place += ", not published yet" if standing.remote else ", with no remote"
    out.say(f"{standing.checkout.name}: {place}")
    unpublished = standing.unpublished if standing.remote else []
    for label, names, verb in (
        ("unwrapped", standing.unwrapped, "wrap"),
        ("unpublished", unpublished, "sync"),
    ):
        if names:
            is_held = verb == "sync" and push_policy(standing.checkout) == "never"
            advice = "set never to push" if is_held else f"run: git floppy {verb}"
            out.say(f"  {label}: {listing(names, 10)} ({advice})")
    if foreign := standing.next_commit.foreign:
        out.say(f"  {count(len(foreign), 'change')} of other projects")
    return {
        "name": standing.checkout.name,
        "path": standing.repo.top,
        "branch": standing.branch,
        "upstream": standing.upstream and str(standing.destination),
        "ahead": ahead,
        "behind": behind,
        "unwrapped": standing.unwrapped,
        "unpublished": unpublished,
    }


def _wiring(layout: Layout, out: Outcome) -> None:
    out.say("wiring:")
    stores = []
    for store in layout.stores:
        state = f"NOT WIRED (run: git floppy {store.verb})" if store.problem else f"wired at {store.view}"
        out.say(f"  {store.setting} {redacted(store.url)}: {state}")
        stores.append({"setting": store.setting, "url": redacted(store.url), "wired": not store.problem})
    if not layout.public_store and not layout.project.problem:
        out.say(f"  {layout.project.typed}: in {layout.project.root}")
    if not layout.private_store:
        inactive = "; private_repo is not wired here (run: git floppy workplace)" * bool(
            layout.config.private_repo
        )
        out.say(f"  {layout.scopes[PRIVATE].typed}: on this machine only{inactive}")
    out.data["stores"] = stores


def _memory(layout: Layout, every: list[Standing], out: Outcome) -> None:
    corpus = open_corpus(layout, layout.project)
    uses = gauges(layout, corpus)
    days = _status_age(every)
    age = (
        "not committed yet"
        if days is None
        else f"last changed {count(days, 'day')} ago"
        if days
        else "changed today"
    )
    if not (status_text(layout) is not None or layout.repo.may_be_sparse):
        days, age = None, "missing"
    out.say(f"status file: {layout.config.statuses_now}, {age}")
    out.say(
        f"quota: {count(len(corpus.note_paths), 'note')}" + ("" if corpus.quota else ", with no quota.lock")
    )
    out.say(*(f"  {gauge_line(use)}" for use in uses))
    out.data |= {
        "notes": len(corpus.note_paths),
        "status_age_days": days,
        "quota": list(map(gauge_json, uses)),
    }


def _status_age(every: list[Standing]) -> int | None:
    """From git's history: a clone or a checkout resets the time of a file."""
    for standing in every:
        path, head = standing.checkout.status, standing.next_commit.head
        if path and head:
            if path in standing.next_commit.changed:
                return 0
            listed = standing.repo.git.text(
                "rev-list", "-1", "--encoding=UTF-8", "--format=%at", head, "--", *literal([path])
            )
            return max(0, int(time.time() - int(listed.split()[-1])) // 86400) if listed else None
    return None
