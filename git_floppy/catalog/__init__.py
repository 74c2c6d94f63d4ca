"""The SQLite index of the notes, and every line of SQL."""
