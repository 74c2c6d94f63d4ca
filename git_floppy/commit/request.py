"""What the paths and options of a wrap ask it to commit."""

from collections.abc import Sequence
from typing import NamedTuple


class Request(NamedTuple):
    paths: Sequence[str] = ()
    with_watched: bool = False
    raise_quota: bool = False
    from_main: bool = False
    # `guard` wants each named path changed; a wrap may be run again with the same list.
    must_be_changed: bool = False
