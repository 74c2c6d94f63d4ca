"""Between blobs and files in a working tree, through git's filters and its conversion of line ends."""

import os
from collections.abc import Mapping, Sequence

from git_floppy.git.repo import Repo


def blobs_of_files(repo: Repo, paths: Sequence[str], *, write: bool = False) -> list[str]:
    """The id that `git add` would give each regular file."""
    # Quoted as git reads it, since a name may hold a line break.
    quoted = (path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for path in paths)
    request = os.fsencode("".join(f'"{path}"\n' for path in quoted))
    options = ["-w"] if write else []
    return repo.git.text("hash-object", *options, "--stdin-paths", stdin=request).split() if paths else []


def files_of_blobs(repo: Repo, blobs: Mapping[str, str]) -> dict[str, bytes]:
    """What a checkout would write at each path, given its blob."""
    if not blobs:
        return {}
    # The size that git announces is the blob's and not the file's, so a random line parts the answers.
    divider = os.urandom(16).hex()
    lines = (f"{oid} {path}".replace("\n", "?") + "\n" for path, oid in blobs.items())
    answer = repo.git.run("cat-file", f"--batch={divider}", "--filters", stdin=os.fsencode("".join(lines)))
    contents = answer.split(f"{divider}\n".encode())[1:]
    return {path: content[:-1] for path, content in zip(blobs, contents, strict=True)}
