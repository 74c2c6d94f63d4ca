"""Notes, indexes and quotas: their formats, and how they are edited and merged."""
