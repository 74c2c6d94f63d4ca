"""The stated limits on input. Anything past one is refused by name."""

NOTE_BYTES = 1024 * 1024
CONFIG_BYTES = 256 * 1024
FRONTMATTER_BYTES = 64 * 1024
NOTES = 100_000
FOLDER_LEVELS = 32
