"""Whether a person is there to answer."""

import os


def is_interactive() -> bool:
    return os.isatty(0) and os.isatty(2)
