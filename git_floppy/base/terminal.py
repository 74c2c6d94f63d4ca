"""Whether a person is there to answer."""

import os
import threading


def is_interactive() -> bool:
    """Only the main thread may hand the terminal to git, or ask a question itself."""
    return os.isatty(0) and os.isatty(2) and threading.current_thread() is threading.main_thread()
