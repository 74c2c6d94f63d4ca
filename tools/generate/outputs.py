"""Every generated file. None depends on the date, the terminal or the version of Python."""

from generate import completions, manual, reference, settings

from support.sandbox import PROJECT_ROOT

CONFIGURATION = "docs/configuration.md"


def outputs():
    """The text that each file should have, by its path from the top of the checkout."""
    return {
        "docs/git-floppy.1": manual.page(),
        "docs/commands.md": reference.page(),
        CONFIGURATION: settings.with_table((PROJECT_ROOT / CONFIGURATION).read_text(encoding="utf-8")),
        "docs/completions/git-floppy.bash": completions.bash(),
        "docs/completions/_git-floppy": completions.zsh(),
    }
