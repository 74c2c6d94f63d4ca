"""Show what is unwrapped or unpublished, how full each ceiling is, and how stores and hooks are wired.

It does not use the network, so "behind" is as of the last fetch.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.api.status import MemoryStatus, RepositoryStatus
from git_floppy.base.text import count, listing
from git_floppy.git.repo import discover
from git_floppy.lint.gauges import gauge_json, gauge_line
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy status"


def add_arguments(parser: ArgumentParser) -> None:
    pass


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    status = Memory(discover()).status()
    for repository in status.repositories:
        _repository(repository, out)
    out.say("wiring:")
    for store in status.stores:
        state = f"wired at {store.view}" if store.wired else f"NOT WIRED (run: git floppy {store.verb})"
        out.say(f"  {store.setting} {store.url}: {state}")
    out.say(*(f"  {typed}: {place}" for typed, place in status.places.items()))
    if status.memory:
        _memory(status.memory, out)
    out.say(f"hooks: {status.hooks}")
    out.data |= {
        "repositories": [repository._asdict() for repository in status.repositories],
        "stores": [
            {"setting": store.setting, "url": store.url, "wired": store.wired} for store in status.stores
        ],
        "hooks": status.hooks,
    }
    out.notice(*status.findings)


def _repository(each: RepositoryStatus, out: Outcome) -> None:
    place = f"on {each.branch}" if each.branch else "HEAD is detached"
    if each.upstream:
        place += f", {each.ahead:,} ahead of {each.upstream} and {each.behind:,} behind"
    else:
        place += ", not published yet" if each.remote else ", with no remote"
    out.say(f"{each.name}: {place}")
    if each.unwrapped:
        out.say(f"  unwrapped: {listing(each.unwrapped, 10)} (run: git floppy wrap)")
    if each.in_review:
        out.say(f"  in review: {listing(each.in_review, 10)} (on {each.review_branch})")
    if each.waiting:
        out.say(f"  waiting: {listing(each.waiting, 10)} (for your next push)")
    elif each.unpublished:
        advice = "set never to push" if each.push == "never" else "run: git floppy sync"
        out.say(f"  unpublished: {listing(each.unpublished, 10)} ({advice})")
    if each.other_changes:
        out.say(f"  {count(each.other_changes, 'change')} of other projects")


def _memory(memory: MemoryStatus, out: Outcome) -> None:
    if (days := memory.status_age_days) is None:
        age = "not committed yet" if memory.has_status_file else "missing"
    else:
        age = f"last changed {count(days, 'day')} ago" if days else "changed today"
    out.say(f"status file: {memory.status_file}, {age}")
    out.say(
        f"quota: {count(memory.notes, 'note')}" + ("" if memory.has_quota_lock else ", with no quota.lock")
    )
    out.say(*(f"  {gauge_line(use)}" for use in memory.quota))
    out.data |= {"notes": memory.notes, "status_age_days": days, "quota": list(map(gauge_json, memory.quota))}
