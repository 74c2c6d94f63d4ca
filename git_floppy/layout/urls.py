"""Comparing and naming repository URLs."""

import os
import re

from git_floppy.base.paths import is_plain_segment


def is_local(url: str) -> bool:
    return url.startswith("file://") or ":" not in url.partition("/")[0]


def absolute(url: str, top: str) -> str:
    """A relative path is taken from the top of the code repository, whatever the current folder."""
    return os.path.normpath(os.path.join(top, url)) if url and is_local(url) and "://" not in url else url


def canonical(url: str) -> str:
    """One spelling for a repository, whatever the protocol, credentials or `.git` suffix."""
    if is_local(url):
        place = os.path.realpath(url.removeprefix("file://"))
    else:
        _, scheme, rest = url.partition("://")
        host, _, path = rest.partition("/") if scheme else url.partition(":")
        place = re.sub(r":(22|80|443)$", "", host.rpartition("@")[2].lower()) + "/" + path.strip("/")
    return place.removesuffix(".git").rstrip("/")


def last_name(url: str) -> str:
    """The folder name that `git clone` would choose."""
    name = re.split("[/:]", url.rstrip("/").removesuffix(".git").rstrip("/"))[-1]
    return name if is_plain_segment(name) and "@" not in name else "store"
