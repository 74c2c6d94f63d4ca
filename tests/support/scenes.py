"""Situations that several test files start from."""

import os
import re

from support.sandbox import MEMORY

INDEX = f"{MEMORY}/MEMORY.md"
LOCK = f"{MEMORY}/quota.lock"
CONFIG = ".floppy/config"
PROJECT_FOLDER = "public/projects/acme"
PRIVATE_FOLDER = "private/projects/acme"
TRENDS = """\
# Now

| Metric | Value | Trend |
|---|---|---|
| coverage | 80 | worse |
| latency | 9 | better |
"""


def token(seed="a"):
    """Built here, so that no committed file holds one."""
    return "ghp" + "_" + (seed + "1B2c3D4e5F6g7H8i9J0kLmNoPqRsTuVwXyZ")[:36]


def script(repo, path, body, shebang="#!/bin/sh"):
    file = repo.write(path, f"{shebang}\n{body}\n")
    file.chmod(0o755)
    return file


def teammate(world, origin, name="desktop", *clone_options):
    repo = world.machine(name).clone(origin, "project", *clone_options)
    repo.floppy("init")
    return repo


def wrap_note(repo, name, body="A fact.", *options, **run):
    """Write a note wherever the project's memory is, and wrap it."""
    repo.add_note(name, body, folder=repo.real())
    return repo.floppy("wrap", *options, **run)


def pointer_targets(text):
    return re.findall(r"\]\(([^)]+)\)", text)


def clone_of(repo):
    """The store's clone that holds a repository's memory."""
    return repo.at(repo.real().parents[2])


def publish_past_hooks(repo):
    repo.commit()
    repo.git("push", "-q", "--no-verify")


def ids(repo, *args, **options):
    """What `recall` finds, best first."""
    return [result["id"] for result in repo.floppy("recall", "--json", *args, **options).json["results"]]


def holder_of(repo):
    """The working tree that has a project's shared notes."""
    return clone_of(repo) if repo.real().name == "acme" else repo


def everything_in(remote):
    """Every path, line and commit message that a remote has ever had."""
    return remote.git("log", "--all", "--patch", "-m", "--format=%B")


def text_of(repo, note):
    return repo.floppy("show", note, "--json").json["text"]


def as_a_user():
    """The start of a command that file permissions apply to, even when the tests run as root."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner"] if os.getuid() == 0 else []
