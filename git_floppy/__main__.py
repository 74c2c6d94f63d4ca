"""The installed command."""

import atexit
import gc
import os
import sys


def run() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # Names on disk must read as they do in the links of an index, whatever the locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # A run is so short that collecting garbage and tearing down would take a sixth of it.
    gc.set_threshold(100_000)
    from git_floppy.cli import main

    status = main(sys.argv[1:])
    atexit._run_exitfuncs()
    os._exit(status)


if __name__ == "__main__":
    run()
