"""Merging the memory of two commits, note by note."""
