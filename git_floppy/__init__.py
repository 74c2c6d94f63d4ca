"""A coding agent's memory, kept as Markdown notes in git."""

__version__ = "0.1.0"
