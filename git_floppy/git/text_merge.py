"""git's own three-way merge of text."""

from git_floppy.git.run import Git, GitError


def merge_lines(base: str, ours: str, theirs: str, favour: str | None = None) -> tuple[str, bool]:
    """The merged text, and whether it is free of markers. `favour` is "ours" or "theirs"."""
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("ours", ours), ("base", base), ("theirs", theirs)):
            with open(f"{folder}/{name}", "wb") as file:
                file.write(text.encode())
        options = [f"--{favour}"] if favour else []
        done = Git(folder, foreign=True).attempt("merge-file", "-p", *options, "ours", "base", "theirs")
    if not 0 <= done.status < 128:
        raise GitError(f"git merge-file failed: {done.complaint}")
    return done.stdout.decode(), done.status == 0
