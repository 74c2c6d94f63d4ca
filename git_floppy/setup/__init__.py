"""Starting a memory in a repository, and connecting its stores."""
