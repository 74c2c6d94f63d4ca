"""A note's `uid`, which stays the same wherever the note moves."""

import os

from git_floppy.formats import kinds

# The first letter also keeps YAML from reading a uid as a number.
_RANDOM, _IMPLIED = "n", "p"
_BYTES = 6


def new_uid() -> str:
    return _RANDOM + os.urandom(_BYTES).hex()


def implied_uid(scope: str, path: str) -> str:
    """For a note that has none. Every machine derives the same one from its scope's name and its path."""
    import hashlib

    place = f"{scope}:{kinds.live(path).removesuffix('.md')}"
    return _IMPLIED + hashlib.sha256(os.fsencode(place)).digest()[:_BYTES].hex()


def is_random(uid: str) -> bool:
    """An implied uid is not unique: another project, or a later note at that path, implies it too."""
    return bool(uid) and not uid.startswith(_IMPLIED)
