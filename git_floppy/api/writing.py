"""`remember`, `update`, `forget` and `recover`."""

from datetime import date

from git_floppy.api.fields import Given, missing_paths, note_text
from git_floppy.api.notes import NoteInfo, catalog_in_focus
from git_floppy.api.opening import scope_named
from git_floppy.base.errors import UsageError
from git_floppy.base.findings import Finding
from git_floppy.base.paths import join
from git_floppy.base.text import command, listing, one_line
from git_floppy.catalog.catalog import ACTIVE, Catalog
from git_floppy.catalog.entries import MAIN, NOTE, Entry, lines_of
from git_floppy.catalog.history import history
from git_floppy.catalog.lookup import Lookup
from git_floppy.formats import kinds
from git_floppy.formats.note import BRANCH, BRANCH_WORK, Note
from git_floppy.git.branches import is_on_feature_branch
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE, NoteRef, Scope
from git_floppy.memory import focus as focuses
from git_floppy.memory.branch_work import branch_fields
from git_floppy.memory.digests import verify
from git_floppy.memory.withdrawals import WITHHELD
from git_floppy.notes import archive, derived, edit, mentions, move, outdated, twins
from git_floppy.notes import remember as capture
from git_floppy.notes.changeset import Changeset, changing
from git_floppy.notes.stand_ins import check_not_a_stand_in
from git_floppy.privacy.audience import may_name
from git_floppy.search.duplicates import is_a_redaction


class Written(NoteInfo):
    """`action` is created, reinforced, replaced, updated, recovered or unchanged."""

    def __init__(
        self,
        change: Changeset,
        action: str,
        ref: NoteRef,
        superseded: Entry | None = None,
        moved: Entry | None = None,
    ) -> None:
        super().__init__(change.catalog, change.entry_at(ref))
        self.action: str = action
        self.similar: list[NoteInfo] = []
        self.superseded: str | None = superseded and superseded.id
        self.previous_id: str | None = moved and moved.id
        # The other files whose links now follow it, and those in which a link became plain words.
        self.relinked: list[str] = change.followers.relinked
        self.unlinked: list[str] = sorted(change.followers.unlinked)
        self.findings: list[Finding] = [each for each in change.warnings if isinstance(each, Finding)]
        self.remarks: list[str] = _remarks(change, superseded or moved, superseded is not None)


class Forgotten(NoteInfo):
    """`action` is archived, purged or unchanged, and `path` is where the note is now, or was last."""

    def __init__(self, change: Changeset, action: str, entry: Entry, archived: NoteRef | None) -> None:
        super().__init__(change.catalog, change.entry_at(archived) if archived else entry)
        self.id = entry.id
        self.action: str = action
        self.unlinked: list[str] = sorted(change.followers.unlinked)
        self.remarks: list[str] = _remarks(change, entry)


def remember(
    layout: Layout,
    text: str,
    given: Given,
    machine: bool,
    workplace: bool,
    supersedes: str | None,
    key: str | None,
    replace: bool,
    focus: str | None,
) -> Written:
    if replace and key is None:
        raise UsageError("--replace needs --key", "to replace any other note, use --supersedes ID")
    text, catalog = note_text(text), catalog_in_focus(layout, focus)
    fields = {name: value for name, value in given.fields(layout).items() if value}
    if key is not None:
        fields["key"] = capture.checked_key(key)
    old = Lookup(catalog).to_supersede(supersedes) if supersedes else None
    if supersedes and old and not given.scope:
        Lookup(catalog).check_no_private_namesake(supersedes, old)
    holder = _private_holder(catalog, key) if key and replace and not given.scope else None
    scope = _scope(catalog, given, old or holder)
    # The folder of a private note was not named for other readers.
    folder = _folder(
        catalog, given, machine, workplace, old if old and may_name(scope.name, old.scope) else None
    )
    with changing(catalog, scope, layout.scopes[PRIVATE]) as change:
        if supersedes and old:
            check_not_a_stand_in(change, supersedes, old, "remember TEXT --supersedes")
        captured = capture.remember(
            change, capture.Draft(text, scope, folder, given.stem, fields, old, replace, not given.scope)
        )
        change.settle()
        written = captured_note(change, captured, old)
    written.remarks += missing_paths(fields.get("paths", []), fields.get("verified", []))
    if captured.ref.scope.is_private and not captured.ref.scope.repo:
        rest = "--migrate" if layout.config.private_repo else "URL"
        written.remarks.append(
            f"it stays on this machine only; to have it on your others: git floppy workplace {rest}"
        )
    stem = kinds.stem(captured.ref.path)
    if captured.action == capture.REINFORCED:
        if given.stem or fields.keys() - {"type", "key"} or fields.get("type", written.type) != written.type:
            written.remarks.append(
                f"its name and fields stay; to change them: git floppy update {command(written.id)}"
            )
    elif given.stem not in (None, stem):
        is_keyed = captured.action == capture.REPLACED
        why = "a key keeps its file" if is_keyed else f"the name {given.stem} was not free"
        written.remarks.append(f"{why}, so the note is {stem}")
    return written


def _private_holder(catalog: Catalog, key: str) -> Entry | None:
    """If only private notes have a key, its new value is private too."""
    focus, holders = catalog.focus.name if catalog.focus else "", catalog.find(key=key, archived=False)
    holders = [each for each in holders if each.focus == focus] or holders
    private = [each for each in holders if catalog.scope(each).is_private]
    if private and len(private) < len(holders):
        message = f"the key {key} is both shared and private: {listing(each.id for each in holders)}"
        raise UsageError(message, "say which to replace, with --scope")
    return next(iter(private), None)


def captured_note(change: Changeset, captured: capture.Captured, old: Entry | None = None) -> Written:
    written = Written(change, captured.action, captured.ref, old)
    if similar := captured.similar:
        fix = command("git", "floppy", "update", written.id, "--supersedes", similar.id)
        written.similar = [NoteInfo(change.catalog, similar)]
        written.remarks.append(one_line(f"similar to {similar.id}: {similar.description}"))
        written.remarks.append(one_line(f"both are kept; if the new one replaces it, run: {fix}"))
    return written


def update(
    layout: Layout,
    note_id: str,
    text: str | None,
    given: Given,
    verified: bool,
    supersedes: str | None,
    focus: str | None,
) -> Written:
    body, catalog = None if text is None else note_text(text), catalog_in_focus(layout, focus)
    fields = given.fields(layout)
    if not (body or fields or verified or supersedes or any(each is not None for each in given[:3])):
        raise UsageError("there is nothing to change", "see: git floppy update -h")
    target = scope_named(layout, given.scope) if given.scope else None
    with changing(catalog, *filter(None, [target]), layout.scopes[PRIVATE]) as change:
        entry = Lookup(catalog).to_change_live(note_id)
        if (body or fields) and not target:
            Lookup(catalog).check_no_private_namesake(note_id, entry)
        check_not_a_stand_in(change, note_id, entry, "update")
        scope, old = (
            target or catalog.scope(entry),
            Lookup(catalog).to_supersede(supersedes) if supersedes else None,
        )
        if supersedes and old:
            check_not_a_stand_in(change, supersedes, old, "update ID --supersedes")
        if old == entry:
            raise UsageError("a note cannot supersede itself", "give --supersedes the id of the older note")
        paths = fields.get("paths", lines_of(entry.paths) if verified else [])
        if verified:
            fields = {"as_of": date.today().isoformat(), "verified": verify(layout, paths), **fields}
            # It is true here, whatever becomes of the branch that it was written on.
            if entry.branch_work and not is_on_feature_branch(layout.repo):
                fields |= {BRANCH: "", BRANCH_WORK: ""}
        before = catalog.ref(entry)
        is_sharing = before.scope.is_private and not scope.is_private
        if body or paths or is_sharing:
            fields |= branch_fields(layout, scope, paths or lines_of(entry.paths))
        note, stem, fitting = change.read(before), given.stem, None
        fields |= archive.supersedes_field(change, scope, old, note.values("supersedes")) if old else {}
        fields |= {"name": stem} if stem else {}
        if target and not scope.is_private:
            twins.allow_private_sentences(change, edit.edited(note, body, fields))
        elif not scope.is_private:
            twins.check_no_private_sentence(change, body or "", str(fields.get("description", "")))
        if is_sharing:
            fields, renewed = edit.renewed_for_sharing(change, scope, note, body, fields, is_named=bool(stem))
            stem = stem or renewed
            change.warnings += [one_line(f"its key {entry.key} is shared with it")] if entry.key else []
        elif body or stem:
            if body and "description" not in fields:
                fields |= outdated.renewed_description(change, before, body, is_a_value=False)
            after = Note(note.path, edit.edited(note, body, fields))
            fitting = derived.fitting_stem(change.retraction.withdrawals, note, after)
            if fitting and stem != entry.stem and edit.name_tells_a_draft(change, before, after):
                stem = fields["name"] = stem or edit.free_stem(change, before.scope, note, fitting)
                change.retraction.withdraw_name(before, note)
            if body and not scope.is_private:
                _take_back_old_words(change, before, Note(f"{stem or entry.stem}.md", after.text))
        ref = move.new_place(layout, entry, scope, stem, given.checked_half(layout))
        if not (is_moving := ref != before):
            edit.edit(change, entry, body, fields)
        elif entry.kind == NOTE:
            move.move(change, entry, ref, body, fields)
        else:
            raise UsageError(f"{entry.id} is not a note, so it cannot be moved", "distill it into one")
        if old:
            archive.put_away(change, old, heir=ref)
        change.settle()
        written = Written(change, "updated", ref, old, entry if is_moving else None)
        if fitting and not stem:
            rename = command("git", "floppy", "update", written.id, "--name", fitting)
            written.remarks.append(
                one_line(f"its name still has the old words; to change that too: {rename}")
            )
        is_hidden_now = scope.is_private and not before.scope.is_private
        if is_hidden_now and before not in change.retraction.unnamed and history(catalog, entry):
            written.remarks.append(one_line(f"{entry.path} was pushed, and stays readable in the history"))
    written.remarks += missing_paths(paths, fields.get("verified", []))
    return written


def _take_back_old_words(change: Changeset, ref: NoteRef, new: Note) -> None:
    old = change.read(ref)
    if change.retraction.is_new(ref, old):
        outdated.renew_pointer(change, ref, new.body, is_a_value=False)
        outdated.name_telling_labels(change, ref, new)
    if is_a_redaction(old.body, new.body):
        change.retraction.withdraw_value(ref, old, Note(ref.path, new.text))


def forget(layout: Layout, note_id: str, purge: bool, focus: str | None) -> Forgotten:
    catalog = catalog_in_focus(layout, focus, orphaned=True)
    with changing(catalog, layout.scopes[PRIVATE]) as change:
        entry, archived = Lookup(catalog).to_change(note_id), None
        ref = catalog.ref(entry)
        check_not_a_stand_in(change, note_id, entry, "forget --purge" if purge else "forget")
        if purge:
            change.remove(ref)
        elif not entry.archived:
            archived = archive.put_away(change, entry)
        change.settle()
        forgotten = Forgotten(
            change, "purged" if purge else "archived" if archived else "unchanged", entry, archived
        )
    if archived and archived.scope != ref.scope:
        forgotten.remarks.append("the remote does not have it as it is, so its archive is private")
    if archived:
        forgotten.remarks.append(one_line(f"to bring it back: git floppy recover {command(entry.id)}"))
    elif not purge:
        forgotten.remarks.append("it was archived already; --purge deletes it")
    elif ref in change.retraction.unnamed:
        forgotten.remarks.append("it was never published, and no history of it will be")
    else:
        forgotten.remarks.append(
            "git history keeps every version that was pushed" if ref.scope.repo else "no history keeps it"
        )
    if purge and catalog.find(source=MAIN, uid=entry.uid):
        forgotten.remarks.append(
            one_line(f"the main checkout still has {entry.id}, so it shows here until this is merged")
        )
    return forgotten


def recover(layout: Layout, note_id: str, focus: str | None) -> Written:
    catalog = catalog_in_focus(layout, focus)
    with changing(catalog, layout.project, layout.scopes[PRIVATE]) as change:
        entry = Lookup(catalog).to_recover(note_id)
        is_active = catalog.state(entry) == ACTIVE
        ref = catalog.ref(entry) if is_active else archive.recover(change, entry)
        change.settle()
        written = Written(change, "unchanged" if is_active else "recovered", ref)
        if (
            not is_active
            and entry.scope != ref.scope.name
            and (unlinked := mentions.with_links_removed(change.files))
        ):
            written.remarks.append(
                f"any link to it does not come back; look for {WITHHELD} in {listing(unlinked)}"
            )
    written.remarks += ["it was active already"] if is_active else []
    return written


def _remarks(change: Changeset, gone: Entry | None, is_superseded: bool = False) -> list[str]:
    followers = change.followers
    remarks = [each for each in change.warnings if isinstance(each, str)]
    remarks += followers.remarks + _unguarded(change)
    for each in followers.reselections:
        news = (
            "no longer selects"
            if each.lost
            else "now selects the successor of"
            if is_superseded
            else "follows"
        )
        remarks.append(one_line(f"{each.typed} {news} {gone.id if gone else 'it'}"))
    return remarks


def _unguarded(change: Changeset) -> list[str]:
    repo, retraction = change.layout.repo, change.retraction
    if not any(ref.scope.repo is repo and retraction.is_in_a_commit(ref) for ref in retraction.drafts):
        return []
    from git_floppy.githooks.health import hook_state
    from git_floppy.githooks.site import Site

    if not hook_state(Site(repo), "pre-push").problem:
        return []
    return [
        "an unpushed commit still has it, and no hook here would stop `git push`; "
        "first run: git floppy wrap --squash --no-push"
    ]


def _scope(catalog: Catalog, given: Given, old: Entry | None) -> Scope:
    """A successor stays where its note was, so that a private fact does not become a shared one."""
    usual = old.scope if old else focuses.usual_scope(catalog.layout, catalog.focus).name
    if (given.type or "").lower() == "user" and not catalog.layout.scopes[usual].is_private:
        usual = PRIVATE
    return scope_named(catalog.layout, given.scope or usual)


def _folder(catalog: Catalog, given: Given, machine: bool, workplace: bool, old: Entry | None) -> str:
    if old and not (machine or workplace or given.half is not None):
        return old.within.rpartition("/")[0]
    config = catalog.layout.config
    if workplace and not config.workplace_key:
        raise UsageError(
            "--workplace needs a workplace_key", "run: git floppy config set --user workplace_key NAME"
        )
    return join(
        focuses.folder_of(catalog.focus.name) if catalog.focus else "",
        f"workplaces/{config.workplace_key}" if workplace else "",
        f"machines/{config.machine}" if machine else "",
        given.checked_half(catalog.layout) or "",
    )
