"""Installing the git hooks, alone or beside a hook manager."""
