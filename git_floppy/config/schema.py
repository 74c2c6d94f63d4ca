"""Every setting, with its type, default and help. The table in docs/configuration.md comes from here."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, Self, TypeVar, cast, overload

from git_floppy.config import values

T = TypeVar("T")

# Who decides a key when several files set it.
TEAM = "team"  # the later layer wins
PERSONAL = "personal"  # the person's file beats the committed one
UNCOMMITTED = "uncommitted"  # the committed file is not heeded at all

KEYS: "dict[str, Key[Any]]" = {}


class _Chosen(Protocol):
    chosen: dict[str, object]


class Key(Generic[T]):
    """A setting, read as a typed attribute of `Settings`. An empty value is the same as none."""

    def __init__(self, read: Callable[[str], T], default: str, help: str, owner: str = TEAM) -> None:
        self.read = read
        self.default = default
        self.help = help
        self.owner = owner

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name
        KEYS[name] = self

    @property
    def may_be_empty(self) -> bool:
        """An empty list is a value of its own: `watched_dirs=` watches nothing."""
        return self.read in (values.words, values.inner_paths)

    @overload
    def __get__(self, settings: None, _: type) -> Self: ...
    @overload
    def __get__(self, settings: _Chosen, _: type) -> T: ...
    def __get__(self, settings: _Chosen | None, _: type) -> T | Self:
        if settings is None:
            return self
        if self.name in settings.chosen:
            return cast(T, settings.chosen[self.name])
        return self.read(self.default) if self.default or self.may_be_empty else cast(T, "")


class Settings:
    chosen: dict[str, object]

    # The memory
    memory_dir = Key(values.inner_path, ".agent-memory", "The path that you type for the memory.")
    memory_private_dir = Key(values.segment, "private", "The name of the private scope below `memory_dir`.")
    memory_language = Key(values.text, "en", "The language for notes; `start` passes it on to the agent.")
    index_chars_max = Key(
        values.number_in(1), "24500", "The size of `MEMORY.md` that an agent loads, in UTF-16 units."
    )
    index_lines_max = Key(values.number_in(1), "200", "The lines of `MEMORY.md` that an agent loads.")
    note_stale_days = Key(values.number, "180", "The age of `as_of` past which `lint` warns.")

    # Status files
    statuses_now = Key(
        values.inner_path,
        "docs/statuses/NOW.md",
        "The team's status file. With `memory_branch`: `NOW.md` in `memory_dir`.",
    )
    statuses_now_chars_max = Key(values.number_in(1), "12000", "The size limit of the status file.")
    statuses_personal = Key(
        values.inner_path,
        "",
        "Your own status file. Unset: `machines/<machine>/NOW.md` in the private scope.",
    )
    statuses_regress_marks = Key(
        values.words, "", "Words that protect a table row when its last cell has one. Unset: every row."
    )

    # Committing and publishing
    watched_dirs = Key(values.inner_paths, "docs", "Other folders that `wrap` may commit.")
    watched_files = Key(values.inner_paths, "AGENTS.md", "Other files that `wrap` may commit; `*` matches.")
    commit_push = Key(
        values.choice("auto", "all", "never"),
        "auto",
        "After a commit: `auto` publishes memory, `all` unpushed code as well, `never` nothing.",
    )
    wrap_branch = Key(
        values.branch, "", "Wraps on the default branch go to this one, for one rolling pull request."
    )
    commit_prefix = Key(
        values.subject_prefix, "docs(memory)", "Opens the subject of a wrap that has no `-m`."
    )
    store_push = Key(values.choice("auto", "all", "never"), "", "Overrides `commit_push` for stores.")
    network_timeout_s = Key(values.number_in(1, 86400), "60", "The time allowed for one fetch or push.")
    lock_timeout_ms = Key(values.number, "30000", "How long to wait for another process's lock.")

    # Stores
    public_repo = Key(values.url, "", "The repository that holds the project's memory in place of this one.")
    memory_branch = Key(
        values.branch, "", "The branch of this repository's own remote that holds it instead."
    )
    left_store = Key(
        values.segment, "", "The store's last commit when the memory moved out; set by `store --leave`."
    )
    private_repo = Key(values.url, "", "The repository that holds the private scopes.", PERSONAL)
    project_key = Key(values.segment, "", "The project's name in both stores and in `agents_memory_dir`.")
    memory_project_key = Key(values.segment, "", "Overrides `project_key` in `public_repo`.")
    workplace_project_key = Key(values.segment, "", "Overrides `project_key` in `private_repo`.")
    machine_key = Key(
        values.segment, "", "This machine's folder in `machines/`. Unset: its host name.", PERSONAL
    )
    workplace_key = Key(values.segment, "", "This workplace's folder in `workplaces/`.", PERSONAL)
    agents_memory_dir = Key(
        values.folder, "~/agents_memory", "Holds the clones, their links and machine-only notes.", PERSONAL
    )
    memory_repo_dir = Key(values.folder, "", "Where `public_repo` is cloned, if not in `.clones/`.", PERSONAL)
    workplace_memory_dir = Key(values.folder, "", "The same for `private_repo`.", PERSONAL)
    local_only = Key(
        values.switch, "false", "Leave the code repository untouched; set by `init --local`.", UNCOMMITTED
    )

    # The start of work
    start_header = Key(values.text, "", "Replaces the first line of the start block.")
    start_sections = Key(
        values.text, "", "Headings to lift into the start block. Unset: Hard rules, Oft-told."
    )
    start_section_chars = Key(values.number_in(1), "600", "The budget of a lifted section that sets none.")
    anchor_cap = Key(values.number, "8", "Bold-titled bullets kept in view in a lifted section; 0 keeps all.")
    diary_cadence = Key(values.choice("daily", "weekly", "off"), "daily", "How often an entry is expected.")
    diary_check = Key(values.switch, "true", "Whether `start` remarks on the shape of today's entry.")
    diary_summary_from = Key(values.time_of_day, "17:30", "From this time, `start` asks for a summary.")
    diary_sections_max = Key(values.number, "0", "Sections a day before `start` remarks on it; 0 is off.")
    diary_required_line = Key(values.text, "", "Text that must begin a line in every diary section.")
    detour_chars_max = Key(values.number, "3000", "The size of `detours.md` before a reminder; 0 is off.")
    task_stale_days = Key(values.number, "30", "The age of an open task before a reminder; 0 is off.")

    # Agent applications
    agent_link = Key(
        values.choice("auto", "never"),
        "never",
        "`auto` makes Claude Code's memory folder a link to this memory.",
        UNCOMMITTED,
    )
    refresh_after_prompts = Key(values.number, "0", "Inject the start block again after so many; 0 is off.")
    refresh_interval_ms = Key(values.number, "0", "Inject the start block again after so long; 0 is off.")

    # Checkpoints
    checkpoint_auto = Key(values.switch, "false", "Save a checkpoint before each agent prompt.", UNCOMMITTED)
    checkpoint_dir = Key(
        values.folder, "", "Holds the checkpoints. Unset: `$XDG_DATA_HOME/floppy/checkpoints`.", UNCOMMITTED
    )
    checkpoint_max_file_mib = Key(values.number_in(1), "50", "The largest file in a checkpoint.", UNCOMMITTED)
    checkpoint_max_snapshot_mib = Key(
        values.number_in(1), "2048", "The total size of a checkpoint's files.", UNCOMMITTED
    )
    checkpoint_max_entries = Key(
        values.number_in(1, 1_000_000), "100000", "The files in a checkpoint; at most 1000000.", UNCOMMITTED
    )
    checkpoint_max_manifest_mib = Key(
        values.number_in(1, 256), "64", "The size of a checkpoint's file list; at most 256.", UNCOMMITTED
    )
    checkpoint_max_path_bytes = Key(
        values.number_in(1, 1_048_576), "65536", "The bytes in one path; at most 1048576.", UNCOMMITTED
    )
    checkpoint_max_path_components = Key(
        values.number_in(1, 4096), "256", "The components in one path; at most 4096.", UNCOMMITTED
    )
    checkpoint_gc_interval_ms = Key(
        values.number, "86400000", "The least time between automatic clean-ups; 0 is never.", UNCOMMITTED
    )
