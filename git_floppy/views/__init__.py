"""A working tree, an index or a commit, read through one interface."""
