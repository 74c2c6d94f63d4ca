"""Our check as a job in lefthook's personal configuration; lefthook replaces any hook file of ours."""

import os
import re
from contextlib import suppress

from git_floppy.git.repo import Repo
from git_floppy.githooks import blocks, scripts

_FOLDER = ".lefthook-local"
JOBS_FILE = f"{_FOLDER}/git-floppy.yml"
EXTENDS_LINE = f"extends: [{JOBS_FILE}]"
_BLOCK = "lefthook jobs"
_ENDINGS = ("yml", "yaml", "json", "jsonc", "toml")


def owns(text: str) -> bool:
    return "call_lefthook run" in text


def is_gone(entry: str, top: str) -> bool:
    """Whether lefthook's hook would not find lefthook, in which case it lets everything pass."""
    recorded = re.search(r"(?m)^\s*elif (/.*) -h >/dev/null", blocks.read(entry))
    if not recorded or os.environ.get("LEFTHOOK_BIN"):
        return False
    places = (
        recorded[1],
        f"{top}/node_modules/lefthook",
        *(f"{path}/lefthook" for path in os.get_exec_path()),
    )
    return not any(map(os.path.exists, places))


def _existing_config(top: str, stem: str) -> str | None:
    paths = (f"{top}/{start}{stem}.{ending}" for ending in _ENDINGS for start in ("", ".", ".config/"))
    return next(filter(os.path.isfile, paths), None)


def personal_config(top: str) -> str:
    return _existing_config(top, "lefthook-local") or f"{top}/lefthook-local.yml"


def will_take(top: str, hook: str) -> bool:
    """Whether the project's configuration has this hook, so that `lefthook install` will claim its file."""
    config = _existing_config(top, "lefthook")
    return config is not None and bool(re.search(rf'(?m)^\[?{hook}\b|"{hook}"', blocks.read(config)))


def runs(top: str, hook: str) -> bool:
    return _is_extended(top) and hook in _hooks_with_job(top) and os.path.isfile(_script(top, hook))


def can_extend(top: str) -> bool:
    """Whether one appended line is enough; merging into the user's own YAML would reformat it."""
    path = personal_config(top)
    has_list = re.search(r"(?m)^extends\s*:", blocks.read(path))
    return _is_extended(top) or (path.endswith((".yml", ".yaml")) and not has_list)


def written_paths(top: str, hook: str) -> tuple[str, ...]:
    return personal_config(top), f"{top}/{JOBS_FILE}", _script(top, hook)


def add_job(repo: Repo, top: str, hook: str) -> None:
    # A script, because lefthook skips a `run` job when it sees no changed file: for a commit that
    # only deletes, or a push of another branch than the current one.
    blocks.write(_script(top, hook), f"{scripts.SHEBANG}{scripts.calling_line(hook)}\n", mode=0o755)
    jobs = (
        f"{name}:\n  scripts:\n    git-floppy.sh:\n      runner: sh\n"
        + ("      use_stdin: true\n" if name == "pre-push" else "")
        for name in sorted({hook, *_hooks_with_job(top)})
    )
    blocks.write(f"{top}/{JOBS_FILE}", "".join(jobs))
    exclude = f"{repo.common_dir}/info/exclude"
    patterns = f"/lefthook-local.yml\n/{JOBS_FILE}\n/{_FOLDER}/*/git-floppy.sh\n"
    blocks.write(exclude, blocks.put(blocks.read(exclude), _BLOCK, patterns))


def extend(top: str) -> None:
    if not _is_extended(top):
        path = personal_config(top)
        blocks.write(path, blocks.put(blocks.read(path), _BLOCK, f"{EXTENDS_LINE}\n"))


def retract(top: str) -> None:
    blocks.remove(personal_config(top), _BLOCK)


def remove_jobs(repo: Repo, top: str) -> bool:
    if not os.path.isfile(f"{top}/{JOBS_FILE}"):
        return False
    os.unlink(f"{top}/{JOBS_FILE}")
    for hook in scripts.HOOKS:
        with suppress(OSError):
            os.unlink(_script(top, hook))
            os.rmdir(f"{top}/{_FOLDER}/{hook}")
    with suppress(OSError):
        os.rmdir(f"{top}/{_FOLDER}")
    blocks.remove(f"{repo.common_dir}/info/exclude", _BLOCK)
    return True


def _script(top: str, hook: str) -> str:
    return f"{top}/{_FOLDER}/{hook}/git-floppy.sh"


def _is_extended(top: str) -> bool:
    return bool(re.search(rf"(?m)^[^#\n]*{re.escape(JOBS_FILE)}", blocks.read(personal_config(top))))


def _hooks_with_job(top: str) -> list[str]:
    return re.findall(r"(?m)^(pre-commit|pre-push):", blocks.read(f"{top}/{JOBS_FILE}"))
