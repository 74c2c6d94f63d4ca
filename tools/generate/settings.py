"""The table of keys in docs/configuration.md."""

from generate.commands import NOTICE
from generate.reference import table

from git_floppy.config.schema import KEYS, PERSONAL, TEAM, UNCOMMITTED

BEGIN = "<!-- BEGIN KEYS -->"
END = "<!-- END KEYS -->"

OWNERS = {TEAM: "any file", PERSONAL: "yours wins", UNCOMMITTED: "not committed"}
LEGEND = (
    "`any file`: the later file wins. `yours wins`: your own file beats the committed one. "
    "`not committed`: the key is not read from the committed file."
)


def with_table(page):
    before, begin, rest = page.partition(BEGIN)
    _, end, after = rest.partition(END)
    assert begin and end, f"docs/configuration.md needs the lines {BEGIN} and {END}"
    rows = [
        (f"`{name}`", key.default and f"`{key.default}`", OWNERS[key.owner], key.help)
        for name, key in KEYS.items()
    ]
    keys = table(("Key", "Default", "Set in", "Meaning"), rows)
    return f"{before}{BEGIN}\n<!-- {NOTICE} -->\n\n{LEGEND}\n\n{keys}\n\n{END}{after}"
