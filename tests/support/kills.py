"""Killing a command at a chosen step of its work, so that a failure can be repeated."""

import sys

# Counts what starts a program or changes a file. With -B, Python saves no compiled module that would count.
_LAUNCHER = """if True:
    import os, signal, sys
    from git_floppy.cli import main
    left = int(sys.argv[1])
    def count(event, args):
        global left
        is_write = event == "open" and isinstance(args[2], int) and args[2] & os.O_CREAT
        if is_write or event in ("subprocess.Popen", "os.rename", "os.remove", "os.mkdir", "os.rmdir"):
            left -= 1
            if left < 0:
                os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(count)
    sys.exit(main(sys.argv[2:]))
"""
KILLED = -9


def killed_at(repo, step, *words):
    """The run has the code KILLED, unless the command has fewer steps."""
    return repo.run(sys.executable, "-B", "-c", _LAUNCHER, step, *words, code=None)
