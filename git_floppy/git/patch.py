"""The difference between two versions of a file, for people to read."""


def changed_lines(old: bytes | None, new: bytes | None, context: int = 3) -> list[str]:
    """The hunks of a unified diff, whatever the line ends. None is a file that is not there."""
    import pygit2

    old, new = (side and side.replace(b"\r\n", b"\n") for side in (old, new))
    if old == new:
        return []
    patch = pygit2.Patch.create_from(old, new, context_lines=context)
    if patch.delta.is_binary:
        return ["(not text)"]
    lines = []
    for hunk in patch.hunks:
        lines.append(hunk.header.rstrip())
        lines += (
            line.origin + line.raw_content.decode(errors="replace").removesuffix("\n")
            for line in hunk.lines
            if line.origin in " +-"
        )
    return lines
