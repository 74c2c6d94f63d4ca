"""The whole page: what is read for it, and the frame round its sections."""

import base64
import hashlib
import os
from datetime import date
from importlib.resources import files
from typing import NamedTuple

from git_floppy import __version__
from git_floppy.base.findings import Finding, errors_in
from git_floppy.catalog.catalog import open_catalog
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT, Scope
from git_floppy.lint.rules import lint_corpus, lint_status
from git_floppy.memory.corpus import open_corpus
from git_floppy.report.cards import make_cards
from git_floppy.report.gauges import quota_section
from git_floppy.report.graph import graph_section
from git_floppy.report.growth import growth_section
from git_floppy.report.history import growth
from git_floppy.report.loading import FALLS_OFF, UNREACHABLE, Loading
from git_floppy.report.markup import Html, remark, tag
from git_floppy.report.notes import notes_section
from git_floppy.report.problems import problems_section
from git_floppy.report.stale_notes import stale_section
from git_floppy.search.staleness import stale_path_findings
from git_floppy.views.disk import read_file
from git_floppy.views.view import as_text

_SECTIONS = {
    "quota": "Quota",
    "growth": "Growth",
    "loading": "Loading",
    "care": "Stale and unused",
    "lint": "Lint",
    "links": "Links",
    "notes": "Notes",
}


class Page(NamedTuple):
    html: str
    scopes: list[str]
    notes: int
    # What could not be read, and so is missing from the page.
    left_out: list[Finding]


def build_page(layout: Layout, *, private: bool) -> Page:
    """Every section reads only from `corpora` and `cards`, which hold no other scope than those shown."""
    config = layout.config
    scopes = [scope for scope in layout.usable_scopes if private or not scope.is_private]
    corpora = {scope.name: open_corpus(layout, scope) for scope in scopes}
    catalog = open_catalog(layout)
    entries = [entry for entry in catalog.everything() if entry.scope in corpora]
    cards = make_cards(catalog, [entry for entry in entries if not entry.archived], corpora)
    every = list(cards.values())
    status = as_text(read_file(layout.real_path(config.statuses_now)))
    findings = [finding for corpus in corpora.values() for finding in lint_corpus(layout, corpus)]
    findings += lint_status(layout, corpora[PROJECT], status)
    findings += [finding for corpus in corpora.values() for finding in stale_path_findings(layout, corpus)]
    loading = Loading(corpora[PROJECT], config)
    figures = [
        _figure("notes", len(cards), "Notes", is_bad=False),
        _figure("loading", len(loading.groups[FALLS_OFF] + loading.groups[UNREACHABLE]), "Out of reach"),
        _figure("care", sum(bool(card.stale) for card in every), "Stale"),
        _figure("care", sum(card.is_unused for card in every), "Unused"),
        _figure("lint", len(errors_in(findings)), "Lint errors"),
    ]
    sections = [
        tag("div", figures, class_="figures"),
        quota_section(corpora[PROJECT], config, status if isinstance(status, str) else None),
        growth_section(growth([(scope.repo, corpora[scope.name]) for scope in scopes if scope.repo])),
        loading.section(cards),
        stale_section(every, config.note_stale_days),
        problems_section(findings),
        graph_section(every),
        notes_section(cards, len(entries) - len(cards)),
    ]
    left_out = [each.as_warning("left out of the page") for each in findings if each.rule == "unreadable"]
    if private:
        left_out += [each for each in catalog.left_out() if each.rule != "unreadable"]
    return Page(_document(layout, scopes, sections), list(corpora), len(cards), left_out)


def _figure(anchor: str, number: int, label: str, *, is_bad: bool = True) -> Html:
    return tag(
        "a", tag("b", f"{number:,}"), label, href=f"#{anchor}", class_="bad" if is_bad and number else None
    )


def _document(layout: Layout, scopes: list[Scope], sections: list[Html]) -> str:
    repo = layout.repo
    key = layout.config.project_key if layout.config.memory_branch else layout.config.public_key
    title = f"Memory of {key or os.path.basename(repo.main_checkout or repo.top)}"
    style, script = (
        Html(files(__package__).joinpath(name).read_text("utf-8")) for name in ("page.css", "page.js")
    )
    # The browser itself then refuses any request, and any script or style but these two.
    policy = f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", name="generator", content=f"git-floppy {__version__}"),
        tag("title", title),
        tag("link", rel="icon", href="data:,"),
        tag("style", style),
    ]
    names = ", ".join(scope.name for scope in scopes)
    is_private = any(scope.is_private for scope in scopes)
    header = tag(
        "header",
        tag("h1", title),
        remark(f"{date.today()} · branch {repo.branch() or '(none)'} · scopes: {names}"),
        tag("p", "This page holds private notes. Do not share it.", class_="private") if is_private else None,
        tag("nav", (tag("a", label, href=f"#{anchor}") for anchor, label in _SECTIONS.items())),
    )
    body = tag("body", header, tag("main", sections), tag("script", script))
    return f"<!DOCTYPE html>\n{tag('html', tag('head', head), body, lang='en')}\n"


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
