"""The actions of `checkpoint` that change no file of the workspace, each telling its outcome."""

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.text import count, one_line, shorten, size
from git_floppy.checkpoints import catalog, upkeep
from git_floppy.checkpoints.catalog import Checkpoint, Details
from git_floppy.checkpoints.progress import on_stderr
from git_floppy.checkpoints.save import save_checkpoint
from git_floppy.checkpoints.snapshot import survey, take_snapshot
from git_floppy.checkpoints.store import Store
from git_floppy.verbs import _checkpoint_wording as wording
from git_floppy.verbs._outcome import Outcome


def save(store: Store, label: str, out: Outcome) -> None:
    saved = save_checkpoint(store.repo, store.config, label, on_stderr)
    details, nested = saved.details, saved.snapshot.nested
    out.data |= wording.as_json(saved.checkpoint, details) | {"created": saved.created, "nested": nested}
    out.notice(*wording.left_alone("nested repositories", nested), *saved.findings)
    if saved.created:
        out.say(f"saved checkpoint {saved.id}: {count(details.files, 'file')}, {size(details.bytes)}")
        return
    out.say(f"nothing changed since checkpoint {saved.id}")
    if label and label != details.label:
        out.notice(f'the label "{shorten(label, 72)}" was not recorded')


def show_list(store: Store, out: Outcome) -> None:
    out.data |= {"store": store.folder, "checkpoints": []}
    if store.exists():
        with store.reading():
            described = [(each, _readable_details(store, each)) for each in catalog.checkpoints(store)]
        out.data["checkpoints"] = [wording.as_json(*pair) for pair in described]
        out.say(*(wording.as_row(*pair) for pair in described))
    if not out.results:
        out.notice("this workspace has no checkpoint; make one with: git floppy checkpoint save")


def diff(store: Store, old_name: str, new_name: str | None, with_patch: bool, out: Outcome) -> None:
    from git_floppy.checkpoints.compare import differences, kind_of, patch

    with store.reading():
        known = catalog.checkpoints(store)
        old = catalog.find(known, old_name)
        new = None if new_name is None else catalog.find(known, new_name)
        after = catalog.contents(store, new) if new else take_snapshot(survey(store)).records.entries()
        changes = differences(catalog.contents(store, old), after)
        rows = [{"path": change.path, "change": kind_of(change)} for change in changes]
        for row, change in zip(rows, changes, strict=True):
            out.say(f"{row['change']:<9} {one_line(change.path)}")
            if with_patch:
                row["patch"] = patch(store, change, on_disk=new is None)
                out.say(row["patch"])
    out.data |= {"from": old.id, "to": new.id if new else None, "changes": rows}
    if not changes:
        out.notice(f"no difference between {old.id} and {new.id if new else 'the workspace'}")


def prune(
    store: Store, names: list[str], keep: int | None, days: int | None, dry_run: bool, out: Outcome
) -> None:
    if not names and keep is None and days is None:
        raise UsageError("prune needs an ID, --keep or --older-than", "see: git floppy checkpoint prune -h")
    chosen = []
    if names or store.exists():
        with store.reading():
            chosen = upkeep.select(store, names, keep, days)
            if chosen and not dry_run:
                upkeep.prune(store, chosen)
    out.data |= {"pruned": [each.id for each in chosen], "dry_run": dry_run}
    out.say(*(f"{'would prune' if dry_run else 'pruned'} {each.id}" for each in chosen))
    if not chosen:
        out.say("nothing to prune")
    elif not dry_run:
        out.notice("to free the space now, run: git floppy checkpoint gc")


def gc(store: Store, out: Outcome) -> None:
    before = after = 0
    if store.exists():
        with store.writing():
            before = upkeep.disk_usage(store)
            upkeep.collect(store)
            after = upkeep.disk_usage(store)
    freed = max(0, before - after)
    out.data |= {"freed_bytes": freed, "bytes": after}
    out.say(f"freed {size(freed)}; the checkpoints take {size(after)}")


def verify(store: Store, out: Outcome) -> None:
    from git_floppy.checkpoints.verify import find_damage

    known, damage = [], {}
    if store.exists():
        with store.reading():
            known = catalog.checkpoints(store)
            damage = find_damage(store, known)
    out.data |= {"checked": len(known), "damaged": [each.id for each in damage]}
    out.report(damage.values())
    out.say(f"{count(len(known), 'checkpoint')} checked, {len(damage) or 'none'} damaged")


def _readable_details(store: Store, checkpoint: Checkpoint) -> Details | None:
    try:
        return catalog.details(store, checkpoint)
    except FloppyError:
        del store.objects  # git may have died on it
        return None
