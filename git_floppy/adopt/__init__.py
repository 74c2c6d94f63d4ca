"""Starting a memory in a repository: its settings and its first files."""
