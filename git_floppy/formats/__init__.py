"""The formats of the memory's files: reading, editing and merging their text."""
