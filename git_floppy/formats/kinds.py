"""What each file of a scope is, going by its path within the scope."""

ROOT_INDEX = "MEMORY.md"
FOLDER_INDEX = "INDEX.md"
INDEX_NAMES = (FOLDER_INDEX, "index.md", ROOT_INDEX)
STATUS_FILE = "NOW.md"
QUOTA_FILE = "quota.lock"
ROOT_HALF = "root"

# Forgotten notes and counts of use: committed with their scope, but hidden from readers of notes.
ARCHIVE_FOLDER = ".archive"
USAGE_FOLDER = ".usage"

EPISODES_FOLDER = "episodes"
DIARY_FOLDER = "diary"
FOCUS_FOLDER = "focus"
FOCUS_FILE = "FOCUS.md"
TASKS_FILE = "tasks.md"
DETOURS_FILE = "detours.md"

_NEVER_NOTES = frozenset((*INDEX_NAMES, STATUS_FILE, "README.md", FOCUS_FILE))
_SUBSCOPE_PARENTS = ("machines/", "workplaces/", f"{FOCUS_FOLDER}/")
_LOG_FOLDERS = (f"{EPISODES_FOLDER}/", f"{DIARY_FOLDER}/")
_OUR_DOTFILES = (".gitignore", ".gitattributes", ARCHIVE_FOLDER, USAGE_FOLDER)


def is_hidden(path: str) -> bool:
    return path.startswith(".") or "/." in path


def is_archived(path: str) -> bool:
    return f"/{ARCHIVE_FOLDER}/" in f"/{path}"


def is_markdown(path: str) -> bool:
    return path[-3:].lower() == ".md"


def is_document(path: str) -> bool:
    """Among the code: Markdown by any of its endings, or an editor's copy of it."""
    return is_markdown(original_of(path)) or ".markdown" in path.rpartition("/")[2]


def is_index(path: str) -> bool:
    return path.rpartition("/")[2] in INDEX_NAMES and not is_hidden(path)


def is_log(path: str) -> bool:
    """Episodes, the diary, tasks and detours: records of what happened, rather than facts."""
    inner = path[len(subscope(path)) :]
    return inner in (TASKS_FILE, DETOURS_FILE) or inner.startswith(_LOG_FOLDERS)


def is_note(path: str) -> bool:
    name = path.rpartition("/")[2]
    return is_markdown(name) and name not in _NEVER_NOTES and not is_hidden(path) and not is_log(path)


def is_episode(path: str) -> bool:
    in_folder = path.startswith(f"{subscope(path)}{EPISODES_FOLDER}/")
    return in_folder and is_markdown(path) and not is_hidden(path) and not is_index(path)


def is_focus(path: str) -> bool:
    return path.endswith(f"/{FOCUS_FILE}")


def has_identity(path: str) -> bool:
    """A note or an episode, archived or not: what stays itself when it moves."""
    return is_note(live(path)) or is_episode(live(path))


def live(path: str) -> str:
    """Where an archived file was, and would come back to."""
    return path.removeprefix(f"{ARCHIVE_FOLDER}/")


def is_litter(path: str) -> bool:
    """What editors, merges and agent applications leave lying about; committed only when named."""
    if path.endswith(("~", ".bak", ".orig", ".rej", ".swp", ".tmp")):
        return True
    return any(part.startswith(".") and part not in _OUR_DOTFILES for part in path.split("/"))


def subscope(path: str) -> str:
    """The leading `machines/KEY/`, `workplaces/KEY/` and `focus/NAME/` folders of a path, or "".

    Their notes are not for every reader, so they have an index that the main one does not point to.
    """
    rest = path
    while rest.startswith(_SUBSCOPE_PARENTS) and rest.count("/") > 1:
        rest = rest.split("/", 2)[2]
    return path[: len(path) - len(rest)]


def applies_here(path: str, machine: str, workplace: str) -> bool:
    """False for a file that is true only on another machine or at another workplace."""
    parts = subscope(path).split("/")
    here = {"machines": machine, "workplaces": workplace}
    return all(here.get(kind, key) == key for kind, key in zip(parts[::2], parts[1::2], strict=False))


def half(path: str) -> str:
    folder, slash, _ = path.partition("/")
    return folder if slash else ROOT_HALF


def stem(path: str) -> str:
    return path.rpartition("/")[2][:-3]


def original_of(path: str) -> str:
    """Any file may be a copy of a Markdown file, as the `pay.md.bak` of an editor is."""
    folder, slash, name = path.rpartition("/")
    stem, ending, _ = name.partition(".md")
    return path if is_markdown(path) else folder + slash + stem + ending


def citation_of_episode(path: str) -> str:
    """As it stands in the `provenance` of a note that was distilled from it."""
    return f"episode {stem(path)}"
