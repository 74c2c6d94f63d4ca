"""A small disk that can be filled."""

import os
import subprocess
from contextlib import contextmanager, suppress

import pytest

BLOCK = 4096


@contextmanager
def small_disk(folder):
    folder.mkdir(parents=True)
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder], capture_output=True
    ).returncode:
        pytest.skip("this needs the right to mount a tmpfs")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk, *, but_for):
    filler = disk / "filler"
    with open(filler, "wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(BLOCK))
    os.truncate(filler, filler.stat().st_size - but_for * BLOCK)
    try:
        yield
    finally:
        filler.unlink()
